//! Traces functions that decide a density's sign with less work than computing it.
//!
//! [`noiseloom_compiler::schedule::culling`] says why each shortcut is exact. A host of `nl_density` also
//! provides `int nl_substitute(int slot)`: what `nl_classify` gave for a box around the position.

use noiseloom_compiler::bounds::{Cuboid, Probe};
use noiseloom_compiler::program::query::{Sample, Subject};
use noiseloom_compiler::program::{Inputs, Value};
use noiseloom_compiler::schedule::Schedule;
use noiseloom_compiler::schedule::culling::{Culling, find_needed, solid_and_air};
use noiseloom_kernels::arithmetic::flush;
use noiseloom_kernels::fractal::Sum;
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::{Int, Mask, Real};

use super::fields::{FieldSite, Turn};
use super::order::{Group, groups};
use super::{Library, Point, datum, position};
use crate::ir::{Flag, Float, Host, Integer, trace};

/// The substitute of noise that has to be computed. As a float it is NaN, which no bound is.
const NEEDED: i32 = -1;

const BOX_PARAMETERS: &str = "nl_Position low, nl_Position high";

/// Defines `nl_classify`. For a box, it gives 1 or 0 for whether all is solid, the same for air,
/// and then the substitute of each droppable noise.
pub fn define_classify(library: Library<'_>, culling: &Culling) {
    trace::entry("nl_classify", BOX_PARAMETERS, || {
        let (code, bounds, mut needed) = (&library.program.code, bound_all(library), Vec::new());
        find_needed(code, &bounds, &mut needed);
        let (solid, air) = solid_and_air(bounds[code.outputs[0].index()]);
        let number = |flag| Integer::select(flag, Integer::splat(1), Integer::splat(0));
        let substitutes = culling.droppable.iter().map(|value| {
            let low = bounds[value.index()].low.to_bits();
            Integer::select(needed[value.index()], Integer::splat(NEEDED), low)
        });
        [solid, air].map(number).into_iter().chain(substitutes).collect()
    });
}

/// Defines `nl_output_bounds`, which gives the low and the high bound on the output in a box.
pub fn define_output_bounds(library: Library<'_>) {
    trace::entry("nl_output_bounds", BOX_PARAMETERS, || {
        let Interval { low, high } = bound_all(library)[library.program.code.outputs[0].index()];
        vec![low, high]
    });
}

/// Bounds on every value, in the box of an entry's [`BOX_PARAMETERS`].
fn bound_all(library: Library<'_>) -> Vec<Interval<Float>> {
    let code = &library.program.code;
    let mut sources = InBox(library, Cuboid { low: position!("low"), high: position!("high") });
    let values: Vec<Value> = code.values().map(|(value, _)| value).collect();
    let mut bounds = vec![Interval::default().splat(); values.len()];
    for group in groups(code, &values, &[]) {
        sources.bound(group, &mut bounds);
    }
    bounds
}

/// Defines `nl_density`, which gives a value that is above 0 exactly where the density is.
pub fn define_density(library: Library<'_>, schedule: &Schedule, culling: &Culling) {
    trace::entry("nl_density", "nl_Position at", || {
        let (code, mut point) = (&library.program.code, Point::new(library, Default::default()));
        let mut values = library.loaded(schedule, schedule.last_stage());
        let last = culling.deciding.iter().chain(&culling.tail).copied().map(Group::One);
        for group in groups(code, &culling.head, &culling.droppable).into_iter().chain(last) {
            if let Group::One(value) = group
                && let Some((Subject::Field(field), displacement)) =
                    code.instructions[value.index()].plain_sample()
            {
                let site = library.site(field, point.at, displacement.map(|it| values[it.index()]));
                let noise =
                    unless_dropped(culling, value, || match culling.deciding == Some(value) {
                        true => deciding_noise(&point, culling, field, site, &values),
                        false => library.sums(&code.fields[field], vec![site])[0],
                    });
                values[value.index()] = noise;
            } else {
                point.evaluate(group, &mut values);
            }
        }
        vec![values[code.outputs[0].index()]]
    });
}

fn unless_dropped(culling: &Culling, value: Value, noise: impl FnOnce() -> Float) -> Float {
    let Some(slot) = culling.droppable.iter().position(|&other| other == value) else {
        return noise();
    };
    let word: Integer = Host::Function("nl_substitute").read(&[Integer::index(slot)]);
    trace::branch(word.equal(Integer::splat(NEEDED)), noise, || Float::from_bits(word))
}

/// The deciding noise, or another value that leads to the same sign. `values` has all that does
/// not depend on it.
fn deciding_noise(
    &Point { library, at, .. }: &Point<'_>,
    culling: &Culling,
    field: usize,
    site: FieldSite,
    values: &[Float],
) -> Float {
    let code = &library.program.code;
    // Whether the octaves from `next` on cannot change the sign, and the total to go on with.
    let outlook = |sum: Sum<Float>, next: Integer| {
        let noise = sum.outlook(&library.table.coefficients(next)).flushed();
        let mut bounds = Vec::from_iter(values.iter().copied().map(Interval::point));
        culling.deciding.iter().for_each(|deciding| bounds[deciding.index()] = noise);
        for &value in &culling.tail {
            InBox(library, Cuboid { low: at, high: at }).bound(Group::One(value), &mut bounds);
        }
        let (solid, air) = solid_and_air(bounds[code.outputs[0].index()]);
        (solid | air, Float::select(solid | air, noise.low, sum.total))
    };
    let add = |sum, turn: Turn| {
        let sum = library.add_octave(&code.fields[field], sum, turn);
        let (next, undecided) = (turn.octave + Integer::splat(1), (Flag::splat(false), sum.total));
        let (is_decided, total) =
            trace::branch(next.less(turn.end), || outlook(sum, next), || undecided);
        (Sum { total, ..sum }, Some(is_decided))
    };
    flush(library.over_octaves(site, Sum::new, add).total)
}

/// Bounds on what instructions read inside a box.
struct InBox<'a>(Library<'a>, Cuboid<Integer>);

impl InBox<'_> {
    /// Traces a group into its places in `bounds`.
    fn bound(&mut self, group: Group, bounds: &mut [Interval<Float>]) {
        let code = &self.0.program.code;
        match group {
            Group::One(value) => {
                bounds[value.index()] = code.instructions[value.index()].bound(bounds, self);
            }
            Group::Loop(noises) => {
                let sites = noises.iter().map(|&(_, field, displacement)| {
                    self.site(field, displacement.map(|operand| bounds[operand.index()]))
                });
                let found = self.0.sum_bounds(&code.fields[noises[0].1], sites.collect());
                noises.iter().zip(found).for_each(|(noise, own)| bounds[noise.0.index()] = own);
            }
        }
    }

    /// The centre of the box as a field sees it, and the radius.
    fn site(&self, field: usize, displacement: [Interval<Float>; 3]) -> (FieldSite, Float) {
        let map = &self.0.program.code.fields[field].map;
        let Probe { anchors, local, radius, .. } = self.1.probe(map, &displacement);
        (FieldSite::away(field, anchors, local), radius)
    }
}

impl Inputs<Interval<Float>> for InBox<'_> {
    fn param(&mut self, index: usize) -> Interval<Float> {
        Interval::point(self.0.table.param(index))
    }

    fn coordinate(&mut self, axis: usize, offset: i64) -> Interval<Float> {
        self.1.coordinate(axis, offset)
    }

    fn altitude(&mut self) -> Interval<Float> {
        self.1.altitude(datum())
    }

    fn leeway(&mut self, field: usize) -> Interval<Float> {
        Interval::point(self.0.table.leeway(field))
    }

    fn presence(&mut self, layer: usize) -> Interval<Float> {
        Interval::point(self.0.table.presence(layer))
    }

    fn sample(&mut self, sample: &Sample<Value>, values: &[Interval<Float>]) -> Interval<Float> {
        let (code, sample) = (&self.0.program.code, sample.map(|operand| values[operand.index()]));
        match sample.plain() {
            Some((Subject::Field(index), displacement)) => {
                self.0.sum_bounds(&code.fields[index], vec![self.site(index, displacement)])[0]
            }
            Some((Subject::Source(index), displacement)) => self
                .0
                .bound_source(index, &self.1.probe_source(&code.sources[index], &displacement)),
            None => sample.range().splat(),
        }
    }
}
