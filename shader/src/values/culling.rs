//! Traces bounds on the last stage over a box, and what follows from them.
//!
//! [`noiseloom_compiler::schedule::culling`] says why each shortcut is exact. The host provides
//! `ivec4 nl_extremes(int buffer, int x, int y, int z)`, which starts with the bits of the least and
//! the greatest value that a buffer has in the box.

use noiseloom_compiler::bounds::{Cuboid, Probe};
use noiseloom_compiler::program::query::{Ask, Location, Query, Sample, Subject};
use noiseloom_compiler::program::{Inputs, Program, Value};
use noiseloom_compiler::schedule::Stage;
use noiseloom_compiler::schedule::agenda::{Task, is_decided};
use noiseloom_compiler::schedule::culling::{droppable, solid_and_air, wanted_operands};
use noiseloom_kernels::atlas::Atlas;
use noiseloom_kernels::curve::Curve;
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::{Int, Mask, Real};

use super::fields::FieldSite;
use super::order::{Group, groups};
use super::point::NEEDED;
use super::{Library, buffer_operands, datum, position};
use crate::ir::{Flag, Float, Host, Integer, Quad, trace};

const BOX_PARAMETERS: &str = "nl_Position low, nl_Position high";

/// The most noises that can have a substitute. Each costs a word for every brick, and registers.
const MAX_SUBSTITUTES: usize = 16;

/// The most fields whose bounds pass through one loop in registers, of which each takes six.
const LOOP_WIDTH: usize = 8;

/// The noise that has a substitute in each brick, in the order of their slots. Those that fewer
/// guards hide come first, since the others are often skipped anyway.
pub fn substituted(program: &Program, stage: &Stage) -> Vec<Value> {
    let (mut depths, mut of_values) = (Vec::<usize>::new(), vec![0; program.bounds.len()]);
    for guard in &stage.agenda.guards {
        depths.push(1 + guard.parts().iter().map(|&part| depths[part]).min().unwrap_or(0));
    }
    for task in &stage.agenda.tasks {
        of_values[task.value.index()] = task.guard.get().map_or(0, |guard| depths[guard]);
    }
    let mut noises = droppable(program, stage);
    noises.sort_by_key(|value| of_values[value.index()]);
    noises.truncate(MAX_SUBSTITUTES);
    noises
}

/// Defines `nl_classify`. For a box, it gives 1 or 0 for whether all is solid, the same for air,
/// and then each substitute.
pub fn define_classify(library: Library<'_>, stage: &Stage) {
    trace::entry("nl_classify", BOX_PARAMETERS, || {
        let Bounded { bounds, needs, substituted } = Bounded::new(library, stage);
        let mut needed = vec![Flag::splat(false); bounds.len()];
        needed[stage.results[0].index()] = Flag::splat(true);
        for task in stage.agenda.tasks.iter().rev().filter(|task| task.buffer.get().is_none()) {
            let (index, (is_open, wanted)) = (task.value.index(), needs[task.value.index()]);
            needed[index] = needed[index] & is_open;
            for (place, operand) in
                library.program.code.instructions[index].operands().iter().enumerate()
            {
                let here =
                    wanted.get(place).map_or(needed[index], |&wanted| needed[index] & wanted);
                needed[operand.index()] = needed[operand.index()] | here;
            }
        }
        let (solid, air) = solid_and_air(bounds[stage.results[0].index()]);
        let number = |flag| Integer::select(flag, Integer::splat(1), Integer::splat(0));
        let substitutes = substituted.into_iter().map(|value| {
            let low = bounds[value.index()].low.to_bits();
            Integer::select(needed[value.index()], Integer::splat(NEEDED), low)
        });
        [solid, air].map(number).into_iter().chain(substitutes).collect()
    });
}

/// Defines `nl_output_bounds`, which gives the low and the high bound on the output in a box.
pub fn define_output_bounds(library: Library<'_>, stage: &Stage) {
    trace::entry("nl_output_bounds", BOX_PARAMETERS, || {
        let Interval { low, high } = Bounded::new(library, stage).bounds[stage.results[0].index()];
        vec![low, high]
    });
}

/// A stage's values in the box of an entry's [`BOX_PARAMETERS`].
struct Bounded {
    bounds: Vec<Interval<Float>>,
    /// Whether each is open, and which of its operands can affect it. Finding these at once lets the
    /// bounds leave their registers early.
    needs: Vec<(Flag, [Flag; 3])>,
    /// See [`substituted`].
    substituted: Vec<Value>,
}

impl Bounded {
    fn new(library: Library<'_>, stage: &Stage) -> Self {
        let (program, never) = (library.program, Flag::splat(false));
        let (code, substituted) = (&program.code, substituted(program, stage));
        let mut inputs = InBox(library, Cuboid { low: position!("low"), high: position!("high") });
        let mut bounds = vec![Interval::default().splat(); code.instructions.len()];
        let mut needs = vec![(never, [never; 3]); bounds.len()];
        // Guarded noise without a substitute is taken at its whole range, which bounds the work.
        let is_loose = |task: &Task| {
            let is_noise = code.instructions[task.value.index()].is_noise();
            is_noise && task.guard.get().is_some() && !substituted.contains(&task.value)
        };
        // A buffer is read just before its first use, so that many do not wait in registers.
        let mut unread = vec![None; bounds.len()];
        for group in groups(code, &stage.agenda, LOOP_WIDTH, &is_loose) {
            let tasks = group.tasks();
            if tasks[0].buffer.get().is_some() && !stage.results.contains(&tasks[0].value) {
                unread[tasks[0].value.index()] = Some(tasks[0]);
                continue;
            }
            let computed = tasks.iter().filter(|task| task.buffer.get().is_none());
            let operands =
                computed.flat_map(|task| code.instructions[task.value.index()].operands());
            for task in operands.filter_map(|operand| unread[operand.index()].take()) {
                bounds[task.value.index()] = inputs.extremes(task);
            }
            let mut one = |task: &&Task| match task.buffer.get() {
                Some(_) => inputs.extremes(task),
                None if is_loose(task) => program.bounds[task.value.index()].splat(),
                None => code.instructions[task.value.index()].bound(&bounds, &mut inputs),
            };
            let found = match group {
                Group::Cheap(_) | Group::Query(_) => tasks.iter().map(&mut one).collect(),
                Group::Loop(_) => inputs.fields(&tasks, &bounds),
            };
            for (task, own) in tasks.into_iter().zip(found) {
                let index = task.value.index();
                bounds[index] = own;
                needs[index] = (
                    !is_decided(own, task.window),
                    wanted_operands(&code.instructions[index], &bounds),
                );
            }
        }
        Self { bounds, needs, substituted }
    }
}

/// Bounds on what instructions read inside a box.
struct InBox<'a>(Library<'a>, Cuboid<Integer>);

impl InBox<'_> {
    /// The least and the greatest value that a task's buffer has in the box.
    fn extremes(&self, task: &Task) -> Interval<Float> {
        let buffer = task.buffer.get().expect("the task reads a buffer");
        let (program, is_coarse) = (self.0.program, self.0.coarse_of(buffer).is_some());
        let ends: Quad =
            Host::Function(if is_coarse { "nl_corner_extremes" } else { "nl_extremes" })
                .read(&buffer_operands(program, buffer, task.value));
        let [low, high, is_found, _] = ends.components();
        let found = Interval { low: Float::from_bits(low), high: Float::from_bits(high) };
        match is_coarse {
            true => Interval::choose(
                Integer::splat(0).less(is_found),
                found,
                program.bounds[task.value.index()].splat(),
            ),
            false => found,
        }
    }

    /// Bounds on fields with the same formula.
    fn fields(&self, tasks: &[&Task], bounds: &[Interval<Float>]) -> Vec<Interval<Float>> {
        let code = &self.0.program.code;
        let field = |task: &&Task| match code.instructions[task.value.index()].plain_sample() {
            Some((Subject::Field(field), displacement)) => (field, displacement),
            Some((Subject::Source(_), _)) | None => unreachable!("only fields share a loop"),
        };
        let sites = tasks.iter().map(field).map(|(field, by)| {
            self.site(field, Location::new(by.map(|it| bounds[it.index()]), None))
        });
        self.0.sum_bounds(&code.fields[field(&tasks[0]).0], sites.collect())
    }

    /// The centre of the box as a field sees it, and the radius.
    fn site(&self, field: usize, location: Location<Interval<Float>>) -> (FieldSite, Float) {
        let Probe { anchors, local, radius, .. } =
            self.1.probe(&self.0.program.code, Subject::Field(field), location);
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

    fn atlas(&self, index: usize) -> &Atlas {
        &self.0.program.code.atlases[index]
    }

    fn curve(&self, index: usize) -> &Curve {
        &self.0.program.code.curves[index]
    }

    fn sample(&mut self, sample: &Sample<Value>, values: &[Interval<Float>]) -> Interval<Float> {
        let (code, sample) = (&self.0.program.code, sample.map(|operand| values[operand.index()]));
        let Query { subject, ask, location } = sample.query;
        let found = match subject {
            _ if ask != Ask::Value => return sample.range().splat(),
            Subject::Field(index) => {
                self.0.sum_bounds(&code.fields[index], vec![self.site(index, location)])[0]
            }
            Subject::Source(index) => {
                self.0.bound_source(index, &self.1.probe(code, subject, location))
            }
        };
        match sample.plain() {
            Some(_) => found,
            None => Interval { low: sample.settle(found.low), high: sample.settle(found.high) },
        }
    }
}
