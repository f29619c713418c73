//! Groups a program's values into the stages that every back end runs.
//!
//! Everything fuses into one stage over the request's axes, except noise that varies along fewer:
//! that, with what depends on it alone, is computed over its own axes and kept in a buffer. A
//! heightmap under a 3D density thus costs one sample per column. Cheap values are computed again
//! in each stage that reads them.

use std::ops::Range;

use noiseloom_graph::Axes;

use super::agenda::Agenda;
use crate::program::query::Subject;
use crate::program::{Instruction, InterpolatedAxis, Interpolation, Program, Value};

/// The most pyramids of a schedule, which bounds a batch's passes. Later sources go point by point.
const MAX_PYRAMIDS: usize = 16;

/// The most buffers of a schedule, which bounds scratch memory. Further values are computed in the
/// stage that reads them.
const MAX_BUFFERS: usize = 1 << 12;

/// The most coarse stages of a schedule. Later interpolations compute all corners for each sample.
const MAX_COARSE: usize = 16;

/// Stages in the order that they run.
#[derive(Clone, Debug)]
pub struct Schedule {
    /// Each reads only buffers of stages over a subset of its axes. The last one runs over all
    /// axes of the request, and there the program's outputs are available.
    pub stages: Vec<Stage>,
    /// The value that each buffer holds, with one float per sample along that value's axes.
    pub buffers: Vec<Value>,
    /// They read no value, so they run before the stages.
    pub pyramids: Vec<Pyramid>,
    /// They read no other stage's buffer, so they too run first.
    pub coarse: Vec<Coarse>,
}

/// An interpolation whose source runs once for each corner. Stages load its result.
#[derive(Clone, Debug)]
pub struct Coarse {
    /// The buffer of its result.
    pub buffer: usize,
    /// Runs the source over the corners, and saves it.
    pub stage: Stage,
    /// In the order in which they are blended, each with the buffers of its corners' anchors and
    /// cells, as far as the stage reads those.
    pub axes: Vec<(InterpolatedAxis, [Option<usize>; 2])>,
}

/// The level stages of an Olsen source, each of which makes a box of cells from the one above.
#[derive(Clone, Debug)]
pub struct Pyramid {
    /// The first plain sample of the source, whose positions decide which cells are kept.
    pub value: Value,
    /// Every sample of the source, in order. Each may read the cells.
    pub readers: Vec<Value>,
    /// The index of the source.
    pub source: usize,
    /// Its levels, among those of all sources.
    pub levels: Range<usize>,
}

impl Pyramid {
    /// Whether `stage` has one of its readers.
    pub fn is_read_by(&self, stage: &Stage) -> bool {
        self.readers.iter().any(|reader| stage.values.contains(reader))
    }
}

/// One pass over the samples along some axes.
#[derive(Clone, Debug)]
pub struct Stage {
    /// The axes that it runs over.
    pub axes: Axes,
    /// The buffers that it reads.
    pub loads: Vec<usize>,
    /// The values that it computes, in the program's order. Their operands are here or among the
    /// loads.
    pub values: Vec<Value>,
    /// The buffers that it writes.
    pub saves: Vec<usize>,
    /// What it saves, or else the program's outputs.
    pub results: Vec<Value>,
    /// The order of its loads and values, and where each can be skipped.
    pub agenda: Agenda,
}

impl Stage {
    /// The stage that finds `results`, and loads each value that `buffer` gives a buffer for.
    fn new(
        program: &Program,
        axes: Axes,
        saves: Vec<usize>,
        results: Vec<Value>,
        mut buffer: impl FnMut(Value) -> Option<usize>,
    ) -> Self {
        let mut wanted = vec![false; program.code.instructions.len()];
        results.iter().for_each(|result| wanted[result.index()] = true);
        let (mut loaded, mut values) = (Vec::new(), Vec::new());
        for (value, instruction) in program.code.values().rev() {
            if !wanted[value.index()] {
                continue;
            } else if let Some(buffer) = buffer(value) {
                loaded.push((value, buffer));
            } else {
                values.push(value);
                instruction.operands().iter().for_each(|operand| wanted[operand.index()] = true);
            }
        }
        values.reverse();
        let agenda = Agenda::new(program, &values, &loaded, &results, saves.is_empty());
        let loads = loaded.into_iter().map(|load| load.1).collect();
        Self { axes, loads, values, saves, results, agenda }
    }
}

impl Schedule {
    /// The schedule of a grid. Without `hoist` it has one stage, as a point list needs.
    pub fn new(program: &Program, hoist: bool) -> Self {
        let code = &program.code;
        let mut costly = Vec::with_capacity(code.instructions.len());
        for instruction in &code.instructions {
            costly.push(
                instruction.is_noise()
                    || instruction.operands().iter().any(|operand| costly[operand.index()]),
            );
        }
        let is_buffered = |value: Value, stage: Axes| {
            let axes = program.axes[value.index()];
            hoist && costly[value.index()] && axes != stage && axes != Axes::NONE
        };

        let mut subsets: Vec<Axes> = (0..8)
            .map(|bits| program.space.iter().filter(|axis| bits >> axis & 1 == 1).collect())
            .collect();
        subsets.sort_by_key(|axes| (axes.count(), *axes));
        subsets.dedup();

        let mut schedule = Self {
            stages: Vec::new(),
            buffers: Vec::new(),
            pyramids: if hoist { pyramids(program) } else { Vec::new() },
            coarse: Vec::new(),
        };
        let mut buffer_of = vec![None; code.instructions.len()];
        for interpolation in code.interpolations.iter().filter(|_| hoist) {
            let own = &mut buffer_of[interpolation.result.index()];
            if own.is_none() && schedule.coarse.len() < MAX_COARSE {
                *own = schedule.add_coarse(program, interpolation);
            }
        }
        let first_own = schedule.buffers.len();
        // From the last stage back, so that every reader of a stage is known when its turn comes.
        for axes in subsets.into_iter().rev() {
            let saves: Vec<usize> = (first_own..schedule.buffers.len())
                .filter(|&buffer| program.axes[schedule.buffers[buffer].index()] == axes)
                .collect();
            let results = if axes == program.space {
                code.outputs.clone()
            } else {
                saves.iter().map(|&buffer| schedule.buffers[buffer]).collect()
            };
            if results.is_empty() {
                continue;
            }
            let buffer = |value: Value| match buffer_of[value.index()] {
                Some(buffer) => (buffer < first_own || is_buffered(value, axes)).then_some(buffer),
                None if is_buffered(value, axes) && schedule.buffers.len() < MAX_BUFFERS => {
                    buffer_of[value.index()] = Some(schedule.add_buffer(value));
                    buffer_of[value.index()]
                }
                None => None,
            };
            let stage = Stage::new(program, axes, saves, results, buffer);
            schedule.stages.push(stage);
        }
        schedule.stages.reverse();
        schedule
    }

    fn add_buffer(&mut self, value: Value) -> usize {
        self.buffers.push(value);
        self.buffers.len() - 1
    }

    /// Gives the buffer of the result, unless there is nothing to blend.
    fn add_coarse(&mut self, program: &Program, interpolation: &Interpolation) -> Option<usize> {
        let &Interpolation { result, corner, ref axes } = interpolation;
        let varying = program.axes[result.index()];
        if result == corner || program.axes[corner.index()] != varying {
            return None;
        }
        let (buffer, saves) = (self.add_buffer(result), vec![self.add_buffer(corner)]);
        let blended = axes.iter().filter(|axis| varying.contains(axis.world));
        let mut axes = Vec::from_iter(blended.map(|&axis| (axis, [None; 2])));
        let stage = Stage::new(program, varying, saves, vec![corner], |value| {
            let (buffers, part) = axes.iter_mut().find_map(|(axis, buffers)| {
                Some((buffers, axis.cells.iter().position(|&it| it == Some(value))?))
            })?;
            Some(*buffers[part].insert(self.add_buffer(value)))
        });
        self.coarse.push(Coarse { buffer, stage, axes });
        Some(buffer)
    }

    /// The coarse stages, and then the others.
    pub fn all_stages(&self) -> impl Iterator<Item = &Stage> {
        self.coarse.iter().map(|coarse| &coarse.stage).chain(&self.stages)
    }

    /// The stage that writes the outputs.
    pub fn last_stage(&self) -> &Stage {
        self.stages.last().expect("a program has an output, so it has a stage")
    }
}

/// Levels index a table of them all, so the pyramids are those of the first Olsen sources, with no
/// gap. One that is only read for its slopes or under a lookup has none.
fn pyramids(program: &Program) -> Vec<Pyramid> {
    let (code, mut first) = (&program.code, 0);
    let with_levels = (0..code.sources.len()).filter(|&source| code.sources[source].levels() > 0);
    let pyramid = |source: usize| {
        let reads = |instruction: &Instruction| matches!(instruction.plain_sample(), Some((Subject::Source(index), _)) if index == source);
        let value = Value(code.instructions.iter().position(reads)? as u32);
        let levels = first..first + code.sources[source].levels();
        first = levels.end;
        let samples = code.values().filter(|it| it.1.subject() == Some(Subject::Source(source)));
        Some(Pyramid { value, readers: samples.map(|it| it.0).collect(), source, levels })
    };
    with_levels.take(MAX_PYRAMIDS).map_while(pyramid).collect()
}
