//! GLSL functions that sample and bound Olsen noise, and compute the cells of its pyramids.
//!
//! They take the steps of [`noiseloom_compiler::request::olsen`], with the loop over the levels written out here so that
//! the level of detail needs no new shader.

use std::array;

use crate::library::{Library, components};
use crate::trace::{Float, Integer, literal};
use noiseloom_compiler::explain::list;
use noiseloom_compiler::program::source::Ladder;
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::{Int, Real};
use noiseloom_kernels::lattice::LatticeCoordinate;
use noiseloom_kernels::olsen::{Level, MEAN, Patch, Place, between, blur, key, value, with_bit};

/// Traces the call that gives the source with this index at a lattice position.
pub fn sample(
    library: &mut Library<'_>,
    source: usize,
    ladder: &Ladder,
    at: &[LatticeCoordinate<Float>; 3],
) -> Float {
    let function = match ladder.dimensions {
        2 => define_sample::<9>(library),
        _ => define_sample::<27>(library),
    };
    let places: [_; 3] = array::from_fn(|axis| Place::new(at[axis], ladder.periods[axis]));
    let (next, fraction) = (list(places.map(|at| at.next)), list(places.map(|at| at.fraction)));
    let first = library.table.first_level(source);
    let cell = Float::of(format!("{function}({source}, {first}, ivec3({next}), vec3({fraction}))"));
    value(cell, Float::splat(ladder.gain))
}

/// Traces the call that bounds it within `radius` of a lattice position.
pub fn bound(
    library: &mut Library<'_>,
    source: usize,
    ladder: &Ladder,
    centre: &[LatticeCoordinate<Float>; 3],
    radius: Float,
) -> Interval<Float> {
    let function = match ladder.dimensions {
        2 => define_bound::<16>(library),
        _ => define_bound::<64>(library),
    };
    let lowest: [_; 3] =
        array::from_fn(|axis| Place::lowest(centre[axis], radius, ladder.periods[axis]));
    let (next, span) = (list(lowest.map(|it| it.0.next)), list(lowest.map(|it| it.1)));
    let first = library.table.first_level(source);
    let cells = Float::pair(format!("{function}({source}, {first}, ivec3({next}), ivec3({span}))"));
    let [low, high] = cells.map(|cell| value(cell, Float::splat(ladder.gain)));
    Interval { low, high }
}

/// Defines `nl_olsen_cell`, which gives a cell from its parents. Bit `k` of a parent's number is
/// set if it is the far one along axis `k`.
pub fn define_cell(library: &mut Library<'_>, dimensions: usize) {
    let count = 1 << dimensions;
    library.traced(
        &format!("float nl_olsen_cell(float parents[{count}], int level, ivec3 index)"),
        |library| {
            let (level, index) = (library.table.level("level"), components("index", Integer::of));
            let mut cells: Vec<_> =
                (0..count).map(|corner| Float::of(format!("parents[{corner}]"))).collect();
            let mut keys = Integer::splat(0);
            for axis in 0..dimensions {
                cells = cells.chunks(2).map(|pair| blur(pair[0], pair[1])).collect();
                keys = keys ^ key(index[axis], level.salts[axis]);
            }
            with_bit(cells[0], keys, level.half_worth).to_string()
        },
    );
}

/// Defines a function that gives the cells around a place, from a box that has them.
fn define_load<const LEN: usize>(library: &mut Library<'_>) -> String {
    library.written(&format!("float[{LEN}] nl_olsen_load_{LEN}(int level, ivec3 next)"), |_| {
        let cell = |at: usize| {
            format!("box_cell(box, corner + uvec3({}, {}, {}))", at % 3, at / 3 % 3, at / 9)
        };
        format!(
            "    LevelBox box = level_box(level);
    uvec3 corner = patch_corner(box, next);
    return float[{LEN}]({});
",
            list((0..LEN).map(cell))
        )
    })
}

fn define_sample<const LEN: usize>(library: &mut Library<'_>) -> String {
    let signature =
        format!("float nl_olsen_{LEN}(int source, int first, ivec3 next, vec3 fraction)");
    library.written(&signature, |library| {
        let parameters = "int level, ivec3 next, vec3 fraction, float cell, float presence";
        let read = format!("float nl_olsen_read_{LEN}(float cells[{LEN}], {parameters})");
        let read = library.traced(&read, |library| {
            let places = places(components("fraction", Float::of));
            let read = patch::<3, LEN>().read(&places, &library.table.level("level"));
            between(Float::of("cell"), read, Float::of("presence")).to_string()
        });
        let step = format!(
            "if (index + 1 >= levels.whole) {{
            float presence = index < levels.whole ? 1.0 : levels.presence;
            cell = {read}(cells, first + index, next, fraction, cell, presence);
        }}"
        );
        let start = format!("float cell = {}", literal(MEAN));
        over_levels::<3, LEN>(library, "levels.count", &start, &step, "cell")
    })
}

fn define_bound<const LEN: usize>(library: &mut Library<'_>) -> String {
    let signature = format!("vec2 nl_olsen_{LEN}(int source, int first, ivec3 next, ivec3 span)");
    library.written(&signature, |library| {
        let parameters = "int level, ivec3 next, ivec3 span, vec3 bounds";
        let narrow = format!("vec3 nl_olsen_narrow_{LEN}(float cells[{LEN}], {parameters})");
        let narrow = library.traced(&narrow, |library| {
            let (level, [low, high, rest]) =
                (library.table.level("level"), components("bounds", Float::of));
            let (places, spans) = (places([Float::splat(0.0); 3]), components("span", Integer::of));
            let (lowest, rest) =
                (array::from_fn(|axis| (places[axis], spans[axis])), rest - level.half_worth);
            let bounds = patch::<4, LEN>().narrow(Interval { low, high }, &lowest, &level, rest);
            format!("vec3({}, {}, {rest})", bounds.low, bounds.high)
        });
        // These are whole numbers below 2^24, so no driver can round them.
        let mean = literal(MEAN);
        let start = format!(
            "precise vec3 bounds = vec3({mean} - levels.reach, {mean} + levels.reach, levels.reach)"
        );
        let step = format!("bounds = {narrow}(cells, first + index, next, span, bounds);");
        over_levels::<4, LEN>(library, "levels.whole", &start, &step, "bounds.xy")
    })
}

/// The statements of a function of `source`, `first` and `next` that goes down `count` levels.
/// `step` can read `levels`, `index` and `cells`.
fn over_levels<const SIDE: usize, const LEN: usize>(
    library: &mut Library<'_>,
    count: &str,
    start: &str,
    step: &str,
    result: &str,
) -> String {
    let active = library.traced("nl_Levels nl_active_levels(int source)", |library| {
        let (count, whole, presence, reach) = library.table.source("source");
        format!("nl_Levels({count}, {whole}, {presence}, {reach})")
    });
    let parameters = format!("float cells[{LEN}], int level, ivec3 next");
    let descend = format!("float[{LEN}] nl_olsen_descend_{LEN}({parameters})");
    let descend = library.traced(&descend, |library| {
        let (mut patch, level): (_, Level<Float>) =
            (patch::<SIDE, LEN>(), library.table.level("level"));
        let second = |next| Integer::of(format!("int(uint({next}) >> findLSB({}))", level.width));
        patch.descend(&components("next", Integer::of).map(second), &level);
        format!("float[{LEN}]({})", list(patch.0))
    });
    let mut advance = format!("cells = {descend}(cells, first + index, next);");
    let (mut kept, mut from) = (String::new(), "0");
    if library.has_pyramids && SIDE == 3 {
        let load = define_load::<LEN>(library);
        kept = format!(
            "int kept = nl_kept_levels(first, next, uvec3(3, 3, {}));
    int skipped = (kept < levels.whole ? kept : levels.whole) - 1;
    ",
            LEN / 9
        );
        from = "skipped < 0 ? 0 : skipped";
        advance = format!(
            "if (index < kept) cells = {load}(first + index, next);\n        else {advance}"
        );
    }
    let flat = list([literal(MEAN)].iter().cycle().take(LEN));
    format!(
        "    nl_Levels levels = {active}(source);
    float cells[{LEN}] = float[{LEN}]({flat});
    {start};
    {kept}for (int index = {from}; index < {count}; ++index) {{
        {advance}
        {step}
    }}
    return {result};
"
    )
}

/// The parameter `cells`.
fn patch<const SIDE: usize, const LEN: usize>() -> Patch<Float, SIDE, LEN> {
    Patch(array::from_fn(|cell| Float::of(format!("cells[{cell}]"))))
}

/// The places of the parameter `next`.
fn places(fractions: [Float; 3]) -> [Place<Float>; 3] {
    let next = components("next", Integer::of);
    array::from_fn(|axis| Place { next: next[axis], fraction: fractions[axis] })
}
