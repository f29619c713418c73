//! The program: a stack as a flat list of instructions.
//!
//! Each instruction defines one [`Value`], an `f32` at every position, from earlier ones. There is
//! no control flow and no current domain: an instruction that needs the position says how it
//! reads it.

use std::collections::HashSet;
use std::num::Wrapping;

use noiseloom_graph::{Axes, Binary, Graph, Unary};

use crate::detail::Detail;
use crate::field::{Field, LatticeOrigin, Map, lattice_origin};
use crate::kernel::arithmetic;
use crate::kernel::interval::Interval;
use crate::kernel::position::WideCoordinate;
use crate::lanes::Real;
use crate::optimize::{Passes, optimize};
use crate::query::{Answer, Ask, Query, Respond, Subject};
use crate::seed::Seed;
use crate::source::{Source, SourceKind};
use crate::{CompileError, Target, bounds, lower, reach};

/// The result of the instruction with this index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(pub u32);

impl Value {
    /// The index into anything that has one entry per instruction.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// One step of a program, with operands of type `V`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Instruction<V = Value> {
    /// The bits of a settled `f32`.
    Constant(u32),
    /// The parameter with this index.
    Param(usize),
    /// The position along an axis, after adding a fixed-point offset.
    Coordinate(usize, i64),
    /// A function of one value.
    Unary(Unary, V),
    /// A function of two values.
    Binary(Binary, [V; 2]),
    /// The second operand where the first is above 0, else the third.
    Select([V; 3]),
    /// From the first operand to the second, by the presence of the layer with this index.
    Fade(usize, [V; 2]),
    /// The field with this index, at the position displaced by the operands.
    Noise(usize, [V; 3]),
    /// The source with this index, at the position displaced by the operands.
    Source(usize, [V; 3]),
    /// One result of a query.
    Answer(Answer, [V; 6]),
}

impl<V: Copy> Instruction<V> {
    /// The values that it reads.
    #[inline(always)]
    pub fn operands(&self) -> &[V] {
        match self {
            Self::Constant(_) | Self::Param(_) | Self::Coordinate(..) => &[],
            Self::Answer(_, operands) => operands,
            Self::Unary(_, operand) => std::slice::from_ref(operand),
            Self::Binary(_, operands) | Self::Fade(_, operands) => operands,
            Self::Select(operands) | Self::Noise(_, operands) | Self::Source(_, operands) => {
                operands
            }
        }
    }

    /// The same instruction on other operands.
    pub fn map<W>(self, mut change: impl FnMut(V) -> W) -> Instruction<W> {
        match self {
            Self::Constant(bits) => Instruction::Constant(bits),
            Self::Param(index) => Instruction::Param(index),
            Self::Coordinate(axis, offset) => Instruction::Coordinate(axis, offset),
            Self::Unary(function, operand) => Instruction::Unary(function, change(operand)),
            Self::Binary(function, operands) => Instruction::Binary(function, operands.map(change)),
            Self::Select(operands) => Instruction::Select(operands.map(change)),
            Self::Fade(layer, operands) => Instruction::Fade(layer, operands.map(change)),
            Self::Noise(field, operands) => Instruction::Noise(field, operands.map(change)),
            Self::Source(index, operands) => Instruction::Source(index, operands.map(change)),
            Self::Answer(answer, operands) => Instruction::Answer(answer, operands.map(change)),
        }
    }

    /// Whether it samples a field or a source, which costs as much as hundreds of other instructions.
    pub fn is_noise(&self) -> bool {
        self.subject().is_some()
    }

    /// What it samples.
    #[inline(always)]
    pub fn subject(&self) -> Option<Subject> {
        match *self {
            Self::Noise(field, _) => Some(Subject::Field(field)),
            Self::Source(source, _) => Some(Subject::Source(source)),
            Self::Answer(answer, _) => Some(answer.query.subject),
            _ => None,
        }
    }

    /// The same instruction on another index for its subject.
    pub(crate) fn renumbered(mut self, change: impl FnOnce(Subject) -> usize) -> Self {
        let Some(subject) = self.subject() else { return self };
        if let Self::Noise(index, _)
        | Self::Source(index, _)
        | Self::Answer(
            Answer {
                query: Query { subject: Subject::Field(index) | Subject::Source(index), .. },
                ..
            },
            _,
        ) = &mut self
        {
            *index = change(subject);
        }
        self
    }
}

/// What instructions read besides other values. `T` is a value or bounds on one.
pub trait Sources<T> {
    /// A parameter.
    fn param(&mut self, index: usize) -> T;
    /// A coordinate of the position, after adding `offset`.
    fn coordinate(&mut self, axis: usize, offset: i64) -> T;
    /// A layer's presence.
    fn presence(&mut self, layer: usize) -> T;
    /// A field at the displaced position.
    fn noise(&mut self, field: usize, displacement: [T; 3]) -> T;
    /// A source at the displaced position.
    fn source(&mut self, index: usize, displacement: [T; 3]) -> T;
}

impl Instruction {
    /// The instruction that gives `value`, settled.
    pub fn constant(value: f32) -> Self {
        Self::Constant(arithmetic::settle(value, true).to_bits())
    }

    /// What the instruction gives. `values` holds its operands at their indices.
    #[inline(always)]
    pub fn evaluate<F: Real>(
        &self,
        values: &[F],
        may_overflow: bool,
        sources: &mut (impl Sources<F> + Respond<F>),
    ) -> F {
        match *self {
            Self::Constant(bits) => F::splat(f32::from_bits(bits)),
            Self::Param(index) => sources.param(index),
            Self::Coordinate(axis, offset) => sources.coordinate(axis, offset),
            Self::Unary(function, a) => arithmetic::unary(function, values[a.index()]),
            Self::Binary(function, [a, b]) => {
                arithmetic::binary(function, values[a.index()], values[b.index()], may_overflow)
            }
            Self::Select([a, b, c]) => {
                arithmetic::select(values[a.index()], values[b.index()], values[c.index()])
            }
            Self::Fade(layer, [a, b]) => {
                arithmetic::fade(sources.presence(layer), values[a.index()], values[b.index()])
            }
            Self::Answer(answer, operands) => {
                let operands = operands.map(|operand| values[operand.index()]);
                answer.settle(sources.respond(answer.query, operands)[answer.part])
            }
            Self::Source(index, [a, b, c]) => {
                sources.source(index, [values[a.index()], values[b.index()], values[c.index()]])
            }
            Self::Noise(field, [a, b, c]) => {
                sources.noise(field, [values[a.index()], values[b.index()], values[c.index()]])
            }
        }
    }
}

/// One layer of a layers node, in one domain.
#[derive(Clone, Debug)]
pub struct Layer {
    /// How `explain` refers to it.
    pub description: String,
    /// Its feature size in world units. It is infinite for a layer that never fades.
    pub wavelength: f64,
}

/// Where an instruction samples a field or a source.
#[derive(Clone, Copy, Debug)]
pub struct Sampling<'a, V> {
    /// What it samples.
    pub subject: Subject,
    /// The subject's map.
    pub map: &'a Map,
    /// 2 or 3.
    pub dimensions: usize,
    /// Added to the position.
    pub displacement: [V; 3],
    /// Set if these take the place of the position.
    pub anchors: Option<[V; 3]>,
}

/// Instructions with the tables that they index.
#[derive(Clone, Debug, Default)]
pub struct Code {
    /// Each reads only earlier ones.
    pub instructions: Vec<Instruction>,
    /// Indexed by [`Instruction::Noise`].
    pub fields: Vec<Field>,
    /// How messages refer to each field.
    pub field_names: Vec<String>,
    /// Indexed by [`Instruction::Source`].
    pub sources: Vec<Source>,
    /// How messages refer to each source.
    pub source_names: Vec<String>,
    /// Indexed by [`Instruction::Fade`].
    pub layers: Vec<Layer>,
    /// The results, in order.
    pub outputs: Vec<Value>,
}

impl Code {
    /// Every value, in the order of evaluation.
    pub fn values(
        &self,
    ) -> impl DoubleEndedIterator<Item = (Value, &Instruction)> + ExactSizeIterator {
        self.instructions
            .iter()
            .enumerate()
            .map(|(index, instruction)| (Value(index as u32), instruction))
    }

    /// The octaves of all fields together.
    pub fn octave_count(&self) -> usize {
        self.fields.last().map_or(0, |field| field.octave_range().end)
    }

    /// The levels of all sources together.
    pub fn level_count(&self) -> usize {
        self.sources.iter().map(Source::levels).sum()
    }

    /// The most octaves and levels that one run loops over. Slopes are a loop of their own.
    pub fn loop_turns(&self) -> usize {
        let turns = |subject| match subject {
            Subject::Field(index) => self.fields[index].octaves.len(),
            Subject::Source(index) => match &self.sources[index].kind {
                SourceKind::Lite(settings) => settings.octave_count() as usize,
                _ => self.sources[index].levels(),
            },
        };
        let sloped = self.instructions.iter().filter_map(|instruction| match instruction {
            Instruction::Answer(Answer { query, .. }, _) if query.ask == Ask::Slopes => {
                Some(query.subject)
            }
            _ => None,
        });
        let others = (0..self.sources.len()).map(Subject::Source);
        let others = others.chain(sloped.collect::<HashSet<_>>());
        self.octave_count() + others.map(turns).sum::<usize>()
    }

    /// A subject's map and dimensions.
    #[inline]
    pub fn map_of(&self, subject: Subject) -> (&Map, usize) {
        match subject {
            Subject::Field(index) => {
                (&self.fields[index].map, self.fields[index].kernel.dimensions)
            }
            Subject::Source(index) => (&self.sources[index].map, self.sources[index].dimensions),
        }
    }

    /// Where an instruction samples, if it does.
    #[inline]
    pub fn sampling<V: Copy>(&self, instruction: &Instruction<V>) -> Option<Sampling<'_, V>> {
        let subject = instruction.subject()?;
        let ((map, dimensions), operands) =
            (self.map_of(subject), instruction.operands().as_chunks().0);
        let is_anchored =
            matches!(instruction, Instruction::Answer(answer, _) if answer.query.anchored);
        Some(Sampling {
            subject,
            map,
            dimensions,
            displacement: operands[0],
            anchors: is_anchored.then(|| operands[1]),
        })
    }

    /// The fixed-point offsets that an instruction adds to the position.
    pub fn offsets(&self, instruction: &Instruction) -> [i64; 3] {
        match *instruction {
            Instruction::Coordinate(axis, offset) => {
                [0, 1, 2].map(|other| if other == axis { offset } else { 0 })
            }
            _ => self.sampling(instruction).map_or([0; 3], |sampling| sampling.map.offset),
        }
    }

    pub(crate) fn push(&mut self, instruction: Instruction) -> Value {
        self.instructions.push(instruction);
        Value(self.instructions.len() as u32 - 1)
    }

    pub(crate) fn push_field(&mut self, field: Field, name: String) -> usize {
        self.fields.push(Field { first_octave: self.octave_count(), ..field });
        self.field_names.push(name);
        self.fields.len() - 1
    }

    pub(crate) fn push_source(&mut self, source: Source, name: String) -> usize {
        self.sources.push(source);
        self.source_names.push(name);
        self.sources.len() - 1
    }

    /// The world axes that each value can vary along.
    pub(crate) fn axes(&self) -> Vec<Axes> {
        let mut axes: Vec<Axes> = Vec::with_capacity(self.instructions.len());
        for instruction in &self.instructions {
            let own = match (instruction, self.sampling(instruction)) {
                (Instruction::Coordinate(axis, _), _) => Axes::only(*axis),
                (_, Some(Sampling { map, anchors: None, .. })) => {
                    (0..3).filter(|&axis| map.reads(axis)).collect()
                }
                _ => Axes::NONE,
            };
            axes.push(
                instruction.operands().iter().fold(own, |all, operand| all | axes[operand.index()]),
            );
        }
        axes
    }
}

/// Optimised code, with what is known about each value.
#[derive(Clone, Debug)]
pub struct Program {
    /// The instructions and their tables.
    pub code: Code,
    /// The axes of a request: all three, or those of a plane.
    pub space: Axes,
    /// The axes that each value varies along.
    pub axes: Vec<Axes>,
    /// Bounds on each value, for every position, seed, parameter value and level of detail.
    pub bounds: Vec<Interval<f32>>,
    /// The range of each parameter.
    pub param_ranges: Vec<Interval<f32>>,
    /// Samples per wavelength at which an octave is gone.
    pub nyquist: f64,
    /// The level of detail at spacing 0.
    pub full_detail: Detail,
    /// A request whose coordinates are all smaller than this needs no further range check.
    pub safe_radius: f64,
}

impl Program {
    /// Compiles what `target` asks of `graph`.
    pub fn compile(
        graph: &Graph,
        target: Target<'_>,
        passes: Passes,
    ) -> Result<Self, CompileError> {
        let code = optimize(lower::lower(graph, target)?, passes);
        let mut param_ranges: Vec<_> = graph
            .params()
            .iter()
            .map(|param| {
                let (low, high) = param.range().into_inner();
                Interval { low, high }.flushed()
            })
            .collect();
        if let Target::Density(_) = target {
            param_ranges.extend([Interval { low: f32::MIN, high: f32::MAX }; 3]);
        }
        let bounds = bounds::loose(&code, &param_ranges);
        let mut full_detail = Detail::default();
        full_detail.resolve(&code, 0.0);
        Ok(Self {
            space: target.space(),
            axes: code.axes(),
            safe_radius: reach::safe_radius(&code, &param_ranges, &full_detail),
            nyquist: graph.nyquist(),
            code,
            bounds,
            param_ranges,
            full_detail,
        })
    }

    /// Whether `value` has to saturate.
    #[inline(always)]
    pub fn may_overflow(&self, value: Value) -> bool {
        self.bounds[value.index()].magnitude() == f32::MAX
    }

    /// The lattice origin of every octave, for a stack with this seed.
    pub fn lattice_origins(&self, stack_seed: u64) -> Vec<LatticeOrigin> {
        let octaves = self.code.fields.iter().flat_map(|field| &field.octaves);
        let origins = octaves.map(|octave| {
            let bias = octave.bias.map(WideCoordinate::splat::<Wrapping<i32>>);
            lattice_origin(bias, Seed::splat(octave.seed), Seed::splat(stack_seed))
        });
        origins
            .map(|origin| {
                origin.map(|at| WideCoordinate { cell: at.cell.0, fraction: at.fraction.0 })
            })
            .collect()
    }

    /// The level of detail for samples `spacing` apart. It is written to `scratch` unless it is full.
    #[inline]
    pub fn detail<'a>(&'a self, spacing: f64, scratch: &'a mut Detail) -> &'a Detail {
        if spacing == 0.0 {
            return &self.full_detail;
        }
        scratch.resolve(&self.code, self.nyquist * spacing);
        scratch
    }
}
