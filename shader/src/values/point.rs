//! Traces a stage's values at an entry's parameter `nl_Position at`.
//!
//! Noise sits in a branch or a loop that its guard leads past. A subgroup skips it if none of its
//! invocations passes, and they are neighbours. Arithmetic is always computed.

use noiseloom_compiler::program::query::{Ask, Query, Sample, Subject, VALUE};
use noiseloom_compiler::program::{Inputs, Value};
use noiseloom_compiler::schedule::Stage;
use noiseloom_compiler::schedule::agenda::{Guard, Task};
use noiseloom_kernels::atlas::Atlas;
use noiseloom_kernels::curve::Curve;
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::{Int, Real};
use noiseloom_kernels::position::{altitude, coordinate_value};

use super::conditions::Conditions;
use super::order::{Group, groups};
use super::{Library, Position, buffer_operands, coarse, datum, position};
use crate::ir::print::MASKED_SITES;
use crate::ir::trace::{self, Wanted};
use crate::ir::{Flag, Float, Host, Integer};

/// The substitute of noise that has to be computed. As a float it is NaN, which no bound is.
pub const NEEDED: i32 = -1;

/// What an entry leaves out.
#[derive(Clone, Copy)]
pub enum Skips<'a> {
    Nothing,
    /// What the position's own values rule out, and those of these noises for which the host's
    /// `int nl_substitute(int slot)` gives the bits of a stand-in.
    ByValueAnd(&'a [Value]),
}

impl Library<'_> {
    /// Defines `nl_stage`, which gives a stage's results at a position. Of a density's, only the
    /// sign is right.
    pub fn define_stage(self, stage: &Stage, skips: Skips<'_>) {
        trace::entry("nl_stage", "nl_Position at", || {
            let len = self.program.code.instructions.len();
            let mut tracer = Tracer {
                point: Point { library: self, at: position!("at") },
                guards: &stage.agenda.guards,
                skips,
                values: vec![Float::splat(0.0); len],
                is_known: vec![false; len],
                conditions: Conditions::default(),
            };
            for group in groups(&self.program.code, &stage.agenda, MASKED_SITES, &|_| false) {
                let found = match group {
                    Group::Cheap(task) => vec![(task.value, tracer.cheap(task))],
                    Group::Query(tasks) => {
                        tasks.iter().map(|it| it.value).zip(tracer.query(tasks)).collect()
                    }
                    Group::Loop(tasks) => {
                        tasks.iter().map(|it| it.value).zip(tracer.fields(&tasks)).collect()
                    }
                };
                for (value, lane) in found {
                    (tracer.values[value.index()], tracer.is_known[value.index()]) = (lane, true);
                }
            }
            stage.results.iter().map(|&result| tracer.value(result)).collect()
        });
    }
}

struct Tracer<'a> {
    point: Point<'a>,
    guards: &'a [Guard],
    skips: Skips<'a>,
    /// Indexed by value, as is `is_known`.
    values: Vec<Float>,
    is_known: Vec<bool>,
    conditions: Conditions,
}

impl Tracer<'_> {
    fn cheap(&mut self, task: &Task) -> Float {
        let program = self.point.library.program;
        let instruction = &program.code.instructions[task.value.index()];
        if let Some(buffer) = task.buffer.get() {
            let lane = match self.point.library.coarse_of(buffer) {
                Some(coarse) => coarse::blended(coarse),
                None => {
                    Host::Function("nl_load").read(&buffer_operands(program, buffer, task.value))
                }
            };
            self.conditions.note(task.value, instruction, lane);
            return lane;
        }
        for &operand in instruction.operands() {
            self.values[operand.index()] = self.value(operand);
        }
        instruction.evaluate(&self.values, program.may_overflow(task.value), &mut self.point)
    }

    fn value(&self, value: Value) -> Float {
        self.conditions.unpacked(value).unwrap_or(self.values[value.index()])
    }

    fn known(&self, value: Value) -> Option<Float> {
        self.is_known[value.index()].then(|| self.value(value))
    }

    fn sample(&self, task: &Task) -> Sample<Float> {
        let instruction = &self.point.library.program.code.instructions[task.value.index()];
        instruction.sample().expect("the task samples").map(|operand| self.values[operand.index()])
    }

    /// Where each guard of `tasks` is passed, as far as the values so far can tell.
    fn passed<'t>(&self, tasks: impl Iterator<Item = &'t Task>) -> Vec<Option<Flag>> {
        let mut is_wanted = vec![false; self.guards.len()];
        if let Skips::ByValueAnd(_) = self.skips {
            tasks.filter_map(|task| task.guard.get()).for_each(|guard| is_wanted[guard] = true);
        }
        for (index, guard) in self.guards.iter().enumerate().rev() {
            guard.parts().iter().for_each(|&part| is_wanted[part] |= is_wanted[index]);
        }
        let mut passed: Vec<Option<Flag>> = Vec::new();
        for (guard, is_wanted) in self.guards.iter().zip(is_wanted) {
            passed.push(match *guard {
                _ if !is_wanted => None,
                Guard::Passes(within, test) => both(
                    within.and_then(|it| passed[it]),
                    self.known(test.value).map(|it| test.passes(it)),
                ),
                Guard::Either([a, b]) => passed[a].zip(passed[b]).map(|(a, b)| a | b),
            });
        }
        passed
    }

    /// Where a noise is computed, and what it is elsewhere.
    fn wanted<A>(&self, task: &Task, passed: &[Option<Flag>], arguments: A) -> Wanted<A, Float> {
        let condition = task.guard.get().and_then(|guard| passed[guard]);
        let stand_in = Float::splat(self.point.library.program.stand_in(task.value));
        let slot = match self.skips {
            Skips::ByValueAnd(droppable) => droppable.iter().position(|&it| it == task.value),
            Skips::Nothing => None,
        };
        let Some(slot) = slot else { return Wanted { arguments, condition, otherwise: stand_in } };
        let word: Integer = Host::Function("nl_substitute").read(&[Integer::index(slot)]);
        let is_needed = word.equal(Integer::splat(NEEDED));
        let otherwise = Float::select(is_needed, stand_in, Float::from_bits(word));
        Wanted { arguments, condition: both(condition, Some(is_needed)), otherwise }
    }

    fn query(&self, tasks: &[Task]) -> Vec<Float> {
        let (Point { library, at }, passed) = (self.point, self.passed(tasks.iter()));
        let samples = Vec::from_iter(tasks.iter().map(|task| self.sample(task)));
        if let ([task], Some((subject, displacement))) = (tasks, samples[0].plain()) {
            let Wanted { condition, otherwise, .. } = self.wanted(task, &passed, ());
            let compute = || match (subject, self.thresholds(task)) {
                (Subject::Field(field), Some(thresholds)) => {
                    let range = library.program.bounds[task.value.index()];
                    library.sum_between(
                        field,
                        library.site(field, at, displacement),
                        thresholds,
                        range,
                    )
                }
                _ => library.respond(samples[0].query, at)[VALUE],
            };
            return vec![trace::only_if(condition, compute, otherwise)];
        }
        let ask = samples
            .iter()
            .map(|it| it.query.ask)
            .find(|&ask| ask != Ask::Value)
            .unwrap_or(Ask::Value);
        let mut stand_ins = [Float::splat(0.0); 6];
        for (task, sample) in tasks.iter().zip(&samples) {
            stand_ins[sample.part] = Float::splat(library.program.stand_in(task.value));
        }
        let respond = || library.respond(Query { ask, ..samples[0].query }, at);
        let results = trace::only_if(
            tasks[0].guard.get().and_then(|guard| passed[guard]),
            respond,
            stand_ins,
        );
        samples.iter().map(|sample| sample.settle(results[sample.part])).collect()
    }

    /// The sizes of a noise between which it matters, if it has a sequel whose operands are known.
    fn thresholds(&self, task: &Task) -> Option<Interval<Float>> {
        let sequel = task.sequel.as_ref().filter(|_| matches!(self.skips, Skips::ByValueAnd(_)))?;
        sequel.links.iter().try_rfold(sequel.last_thresholds().splat(), |after, link| {
            Some(link.map(|operand| self.known(operand)).transpose()?.undo(after))
        })
    }

    fn fields(&mut self, tasks: &[&Task]) -> Vec<Float> {
        let passed = self.passed(tasks.iter().copied());
        self.conditions.pack();
        let wanted = |task: &&Task| match self.sample(task).plain() {
            Some((Subject::Field(field), displacement)) => {
                self.wanted(task, &passed, (field, displacement))
            }
            Some((Subject::Source(_), _)) | None => unreachable!("only fields share a loop"),
        };
        self.point.library.sums(self.point.at, tasks.iter().map(wanted).collect())
    }
}

/// Where both are set. `None` is set everywhere.
fn both(a: Option<Flag>, b: Option<Flag>) -> Option<Flag> {
    a.into_iter().chain(b).reduce(|a, b| a & b)
}

/// What instructions read at the position.
#[derive(Clone, Copy)]
struct Point<'a> {
    library: Library<'a>,
    at: Position,
}

impl Inputs<Float> for Point<'_> {
    fn param(&mut self, index: usize) -> Float {
        self.library.table.param(index)
    }

    fn coordinate(&mut self, axis: usize, offset: i64) -> Float {
        coordinate_value(self.at[axis].shifted(offset))
    }

    fn altitude(&mut self) -> Float {
        altitude(self.at[1], datum())
    }

    fn leeway(&mut self, field: usize) -> Float {
        self.library.table.leeway(field)
    }

    fn presence(&mut self, layer: usize) -> Float {
        self.library.table.presence(layer)
    }

    fn atlas(&self, index: usize) -> &Atlas {
        &self.library.program.code.atlases[index]
    }

    fn curve(&self, index: usize) -> &Curve {
        &self.library.program.code.curves[index]
    }

    fn sample(&mut self, _: &Sample<Value>, _: &[Float]) -> Float {
        unreachable!("noise is traced with its guard")
    }
}
