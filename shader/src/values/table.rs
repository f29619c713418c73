//! The numbers that a shader reads at run time, so that seed, parameters and level of detail need
//! no new one.
//!
//! The *stack words* are a record for each octave, one for each level of a source, each source's
//! seed, each field's map, the words of each grid of data, and then the parameters. The *detail words* of one LOD spacing are a record for each
//! field, one for each octave, one for each source, and then the layers' presences. Writer and
//! reader go through the same list of a record's members.
//!
//! Shaders load four words, a *quad*, at a time. So each record starts on one, and each writer
//! starts and ends on one.

use std::num::Wrapping;
use std::ops::Range;

use noiseloom_compiler::CompileError;
use noiseloom_compiler::explain::list;
use noiseloom_compiler::program::Code;
use noiseloom_compiler::program::Detail;
use noiseloom_compiler::program::field::{CellFinder, Repetition, lattice_origin};
use noiseloom_compiler::program::source::Source;
use noiseloom_compiler::program::source::level_salts;
use noiseloom_compiler::request::Instance;
use noiseloom_kernels::data;
use noiseloom_kernels::fractal::Coefficients;
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::{Int, Real};
use noiseloom_kernels::olsen::Level;
use noiseloom_kernels::position::{Fixed, Stride, WideCoordinate};
use noiseloom_kernels::seed::Seed;
use noiseloom_kernels::tile::Period;

use super::limits;
use crate::ir::{Float, Host, Integer, Number, Quad, ShaderLanguage};

const OCTAVE_QUADS: usize = size_of::<OctaveRecord<i32>>().div_ceil(16);
const LEVEL_QUADS: usize = size_of::<Level<f32>>().div_ceil(16);
const MAP_QUADS: usize = size_of::<[[f32; 6]; 3]>().div_ceil(16);
const COEFFICIENT_QUADS: usize = size_of::<Coefficients<f32>>().div_ceil(16);

/// What places an octave's lattice in the world.
pub(crate) struct OctaveRecord<I> {
    /// The bits of [`Octave::ratio`](noiseloom_compiler::program::field::Octave::ratio).
    pub ratio: I,
    pub origin: [WideCoordinate<I>; 3],
    pub strides: [[Stride<I>; 3]; 3],
    /// Its field's [`Map::offset`](noiseloom_compiler::program::field::Map::offset).
    pub offset: [Fixed<I>; 3],
    /// Read only in a tile: for each axis, the members of a [`Repetition`].
    tile: [[I; 4]; 3],
}

impl OctaveRecord<Integer> {
    pub fn cell_finder(&self, is_tiled: bool) -> CellFinder<Float> {
        let axis = |[ratio, cells, inverse, start]: [Integer; 4]| Repetition {
            ratio: Float::from_bits(ratio),
            period: Period { cells, inverse },
            start,
        };
        CellFinder {
            ratio: Float::from_bits(self.ratio),
            tile: is_tiled.then(|| self.tile.map(axis)),
        }
    }
}

impl<I> OctaveRecord<I> {
    fn members(&mut self) -> impl Iterator<Item = &mut I> {
        let origin = self.origin.iter_mut().flat_map(|at| [&mut at.cell, &mut at.fraction]);
        let strides = self.strides.as_flattened_mut().iter_mut();
        let strides = strides.flat_map(|by| [&mut by.cells, &mut by.fraction, &mut by.fine]);
        let offset = self.offset.iter_mut().flat_map(|by| [&mut by.whole, &mut by.fraction]);
        [&mut self.ratio]
            .into_iter()
            .chain(origin)
            .chain(strides)
            .chain(offset)
            .chain(self.tile.as_flattened_mut())
    }
}

fn coefficient_members<F>(coefficients: &mut Coefficients<F>) -> [&mut F; 7] {
    let Coefficients { scale, gain, bias, damp, keep, rest: Interval { low, high } } = coefficients;
    [scale, gain, bias, damp, keep, low, high]
}

fn level_members<F: Real>(
    level: &mut Level<F>,
) -> (impl Iterator<Item = &mut F::Int>, [&mut F; 2]) {
    let Level { salts, last, half_worth, width, scale } = level;
    (salts.iter_mut().chain(last).chain([width]), [half_worth, scale])
}

/// Appends words, and zeros up to the next quad.
pub fn append(words: &mut Vec<u32>, more: impl IntoIterator<Item = u32>) {
    words.extend(more);
    words.resize(words.len().next_multiple_of(4), 0);
}

/// Appends the stack words.
pub fn write_stack(instance: &Instance<'_>, words: &mut Vec<u32>) {
    for field in &instance.program.code.fields {
        for (octave, origin) in field.octaves.iter().zip(&instance.origins[field.octave_range()]) {
            let mut record = OctaveRecord::<Wrapping<i32>> {
                ratio: Real::to_bits(octave.ratio),
                origin: origin.map(WideCoordinate::splat),
                strides: octave.strides.map(|row| row.map(Stride::splat)),
                offset: field.map.offset.map(Fixed::splat),
                tile: octave.cell_finder::<f32>(origin).tile.map_or_else(
                    Default::default,
                    |axes| {
                        axes.map(|Repetition { ratio, period, start }| {
                            [Real::to_bits(ratio), period.cells, period.inverse, start]
                        })
                    },
                ),
            };
            append(words, record.members().map(|member| member.0 as u32));
        }
    }
    let sources = (0..instance.program.code.sources.len())
        .map(|index| instance.source(index, &instance.program.full_detail));
    for active in sources.clone() {
        let Some(ladder) = active.source.ladder() else { continue };
        for mut level in (0..ladder.levels()).map(|level| ladder.level(level, active.seed)) {
            let (integers, floats) = level_members(&mut level);
            append(
                words,
                integers
                    .map(|member| member.0 as u32)
                    .chain(floats.map(|member| f32::to_bits(*member))),
            );
        }
    }
    sources.for_each(|active| append(words, [active.seed as u32, (active.seed >> 32) as u32]));
    for field in &instance.program.code.fields {
        let columns = (0..6).flat_map(|input| field.map.local.map(|row| row[input]));
        append(words, columns.map(f32::to_bits));
    }
    for (grid, size) in instance.program.code.data_grids() {
        // Only a run that warms shaders up has data that is not bound.
        let own = instance.words(grid).iter().map(|word| word.to_bits());
        append(words, own.chain(std::iter::repeat(0)).take(data::word_count(size)));
    }
    append(words, instance.params.iter().map(|&param| param.to_bits()));
}

/// Appends a quad for each octave and each level: the seed that combines with the stack's, and the
/// level's index.
pub fn write_own_seeds(code: &Code, words: &mut Vec<u32>) {
    let octaves =
        code.fields.iter().flat_map(|field| &field.octaves).map(|octave| (octave.seed, 0));
    let levels = code
        .sources
        .iter()
        .flat_map(|source| (0..source.levels()).map(|level| (source.lattice.seed, level)));
    for (seed, level) in octaves.chain(levels) {
        append(words, [seed as u32, (seed >> 32) as u32, level as u32]);
    }
}

/// The stack words followed by the detail words of one spacing, and the quad where those start.
pub(crate) fn at_spacing(instance: &Instance<'_>, spacing: f64) -> (Vec<u32>, usize) {
    let (program, mut words) = (instance.program, Vec::new());
    write_stack(instance, &mut words);
    let detail_start = words.len() / 4;
    write_detail(&program.code, &program.detail_at(spacing), &mut words);
    (words, detail_start)
}

/// The definition of an array of whole quads.
pub(crate) fn constant(
    name: &str,
    mut words: Vec<u32>,
    language: ShaderLanguage,
) -> Result<String, CompileError> {
    // An instruction of SPIR-V has at most 65,535 words, and compilers do not check that.
    // Chromium takes half as many elements in an array of WGSL.
    limits::check(
        "rows in an exported table, where an octave takes 14 and two values of data take 1",
        words.len() / 4,
        language.choose([65_000, 32_000, 65_000]),
    )?;
    // No language has empty arrays.
    words.resize(words.len().max(4), 0);
    let element = language.vector(Number::Unsigned, 4);
    let quads = words.chunks(4).map(|quad| {
        format!("\n    {element}({})", list(quad.iter().map(|word| format!("{word:#x}u"))))
    });
    Ok(language.table(&element, name, &Vec::from_iter(quads)))
}

/// Appends the detail words.
pub fn write_detail(code: &Code, detail: &Detail, words: &mut Vec<u32>) {
    for (field, own) in code.fields.iter().zip(&detail.fields) {
        let [first, end] = [own.active.start, own.active.end].map(|at| field.first_octave + at);
        append(words, [first as u32, end as u32, own.start.to_bits(), own.leeway.to_bits()]);
    }
    for mut coefficients in detail.octaves.iter().copied() {
        append(words, coefficient_members(&mut coefficients).map(|member| member.to_bits()));
    }
    for (source, own) in code.sources.iter().zip(&detail.sources) {
        let reach = source.ladder().map_or(0.0, |ladder| ladder.reach(own.active));
        let [presence, reach] = [own.presence, reach].map(f32::to_bits);
        append(words, [own.active as u32, own.whole() as u32, presence, reach]);
    }
    append(words, detail.layers.iter().map(|&presence| presence.to_bits()));
}

/// The functions of the host that give a quad of each part of the table.
const STACK: Host = Host::Function("nl_stack_quad");
const DETAIL: Host = Host::Function("nl_detail_quad");
const SEEDS: Host = Host::Function("nl_seeds_quad");

/// A source's levels at one level of detail.
#[derive(Clone, Copy)]
pub(crate) struct ActiveLevels {
    /// How many to compute.
    pub count: Integer,
    /// How many of those count in full.
    pub whole: Integer,
    /// How much the last one counts.
    pub presence: Float,
    /// How far they all can move a cell.
    pub reach: Float,
}

/// Traces reads of a program's tables.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    pub code: &'a Code,
    /// Whether the table knows neither seed nor parameters. They are then `ivec2 nl_seed` and
    /// `float nl_params[]`, and `nl_seeds_quad` reads what [`write_own_seeds`] wrote.
    pub derives_seeds: bool,
}

impl Reader<'_> {
    pub fn octave(self, octave: Integer) -> OctaveRecord<Integer> {
        let mut record = OctaveRecord {
            ratio: Integer::splat(0),
            origin: [WideCoordinate::default().splat(); 3],
            strides: [[Stride::new(0.0).splat(); 3]; 3],
            offset: [Fixed::splat(0); 3],
            tile: [[Integer::splat(0); 4]; 3],
        };
        let words = words(STACK, octave * Integer::index(OCTAVE_QUADS));
        record.members().zip(words).for_each(|(member, word)| *member = word);
        if self.derives_seeds {
            let bias = record.origin;
            record.origin = lattice_origin(bias, own_seed(octave).0, stack_seed());
            for (axis, [.., start]) in record.tile.iter_mut().enumerate() {
                *start = record.origin[axis].scatter_from::<Float>(bias[axis]).0;
            }
        }
        record
    }

    pub fn param(self, index: usize) -> Float {
        match self.derives_seeds {
            true => Host::Element("nl_params", index).read(&[]),
            false => float(STACK, self.after_data(usize::MAX), index),
        }
    }

    /// A field's [`Map::local`](noiseloom_compiler::program::field::Map::local).
    pub fn map(self, field: Integer) -> [[Float; 6]; 3] {
        let start = Integer::index(self.first_map()) + field * Integer::index(MAP_QUADS);
        let columns = Vec::from_iter(words(STACK, start).take(18).map(Float::from_bits));
        std::array::from_fn(|row| std::array::from_fn(|input| columns[3 * input + row]))
    }

    /// A word of the graph's grid of data with this index.
    pub fn data(self, grid: usize, word: Integer) -> Float {
        let [a, b, c, d] = quad(STACK, Integer::index(self.after_data(grid)) + word.shift_right(2));
        let is_clear = |bit| (word & Integer::splat(bit)).equal(Integer::splat(0));
        let pair = |even, odd| Integer::select(is_clear(1), even, odd);
        Float::from_bits(Integer::select(is_clear(2), pair(a, b), pair(c, d)))
    }

    /// The first quad after the maps, and after the grids of data with a lower index than this.
    fn after_data(self, grid: usize) -> usize {
        let grids = self.code.data_grids();
        let words = grids.range(..grid).map(|(_, &size)| data::word_count(size).div_ceil(4));
        self.first_map() + self.code.fields.len() * MAP_QUADS + words.sum::<usize>()
    }

    fn first_map(self) -> usize {
        self.after_levels() + self.code.sources.len()
    }

    pub fn source_seed(self, source: usize) -> Seed<Integer> {
        if self.derives_seeds {
            return self.code.sources[source].seed(stack_seed());
        }
        let [low, high, ..] = quad(STACK, Integer::index(self.after_levels() + source));
        Seed { low, high }
    }

    /// The first quad of the stack words that is not an octave's or a level's.
    fn after_levels(self) -> usize {
        self.code.octave_count() * OCTAVE_QUADS + self.code.level_count() * LEVEL_QUADS
    }

    /// The index of a source's first level among the program's.
    pub fn first_level(self, source: usize) -> usize {
        self.code.sources[..source].iter().map(Source::levels).sum()
    }

    pub fn level(self, level: Integer) -> Level<Float> {
        let (int, float) = (Integer::splat(0), Float::splat(0.0));
        let mut record =
            Level { salts: [int; 4], last: [int; 4], half_worth: float, width: int, scale: float };
        let octaves = self.code.octave_count();
        let start = Integer::index(octaves * OCTAVE_QUADS) + level * Integer::index(LEVEL_QUADS);
        let ((integers, floats), mut words) = (level_members(&mut record), words(STACK, start));
        integers.zip(&mut words).for_each(|(member, word)| *member = word);
        floats.into_iter().zip(words).for_each(|(member, word)| *member = Float::from_bits(word));
        if self.derives_seeds {
            let (own, index) = own_seed(Integer::index(octaves) + level);
            record.salts = level_salts(stack_seed().combine(own), index);
        }
        record
    }

    pub fn source(self, source: Integer) -> ActiveLevels {
        let [count, whole, rest @ ..] = quad(DETAIL, Integer::index(self.after_octaves()) + source);
        let [presence, reach] = rest.map(Float::from_bits);
        ActiveLevels { count, whole, presence, reach }
    }

    /// A field's active octaves as indices into the program's, and the total before them.
    pub fn field(self, field: Integer) -> (Range<Integer>, Float) {
        let [first, end, start, _] = quad(DETAIL, field);
        (first..end, Float::from_bits(start))
    }

    pub fn leeway(self, field: usize) -> Float {
        float(DETAIL, field, 3)
    }

    pub fn coefficients(self, octave: Integer) -> Coefficients<Float> {
        let mut coefficients = Coefficients::default().splat();
        let first = Integer::index(self.code.fields.len());
        let words = words(DETAIL, first + octave * Integer::index(COEFFICIENT_QUADS));
        for (member, word) in coefficient_members(&mut coefficients).into_iter().zip(words) {
            *member = Float::from_bits(word);
        }
        coefficients
    }

    pub fn presence(self, layer: usize) -> Float {
        float(DETAIL, self.after_octaves() + self.code.sources.len(), layer)
    }

    /// The first quad of the detail words that is not a field's or an octave's.
    fn after_octaves(self) -> usize {
        self.code.fields.len() + self.code.octave_count() * COEFFICIENT_QUADS
    }
}

fn quad(part: Host, index: Integer) -> [Integer; 4] {
    part.read::<Quad>(&[index]).components()
}

/// The words of a part of the table, from quad `start` on.
fn words(part: Host, start: Integer) -> impl Iterator<Item = Integer> {
    (0..).flat_map(move |index| quad(part, start + Integer::index(index)))
}

/// Word `index` after quad `start` of a part of the table.
fn float(part: Host, start: usize, index: usize) -> Float {
    Float::from_bits(quad(part, Integer::index(start + index / 4))[index % 4])
}

fn stack_seed() -> Seed<Integer> {
    let [low, high] = Host::elements("nl_seed");
    Seed { low, high }
}

/// An entry of [`write_own_seeds`].
fn own_seed(entry: Integer) -> (Seed<Integer>, Integer) {
    let [low, high, level, _] = quad(SEEDS, entry);
    (Seed { low, high }, level)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_that_spirv_cannot_hold_is_refused() {
        assert!(constant("table", vec![0; 4 * 65_000]).is_ok());
        let refusal = constant("table", vec![0; 4 * 65_001]).unwrap_err();
        assert!(refusal.to_string().contains("exported table"), "{refusal}");
    }
}
