//! One step of a program, and what it evaluates to.

use noiseloom_graph::{Binary, Unary};

use crate::query::{Answer, Ask, Query, Respond, Subject};
use noiseloom_kernels::lanes::Real;
use noiseloom_kernels::{arithmetic, functions};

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

/// How far a displacement may go before the float part of a lattice position leaves an `i32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Leeway {
    /// The bits of a settled `f32`.
    Fixed(u32),
    /// That of the active octaves of the field with this index.
    OfField(usize),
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
    /// How far the position is above the [datum](crate::request::Instance::datum) of a terrain.
    Altitude,
    /// A displacement, held within its leeway.
    Confine(Leeway, V),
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
            Self::Constant(_) | Self::Param(_) | Self::Coordinate(..) | Self::Altitude => &[],
            Self::Answer(_, operands) => operands,
            Self::Unary(_, operand) | Self::Confine(_, operand) => std::slice::from_ref(operand),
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
            Self::Altitude => Instruction::Altitude,
            Self::Confine(leeway, operand) => Instruction::Confine(leeway, change(operand)),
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

    /// The field whose slopes it asks for, unless that is under a lookup.
    pub fn sloped_field(&self) -> Option<usize> {
        let Self::Answer(answer, _) = self else { return None };
        match answer.query {
            Query { subject: Subject::Field(field), ask: Ask::Slopes, anchored: false } => {
                Some(field)
            }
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
    /// The position's height above the datum.
    fn altitude(&mut self) -> T;
    /// The [`Leeway`] of a field's active octaves.
    fn leeway(&mut self, field: usize) -> T;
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
            Self::Altitude => sources.altitude(),
            Self::Confine(leeway, a) => {
                let leeway = match leeway {
                    Leeway::Fixed(bits) => F::splat(f32::from_bits(bits)),
                    Leeway::OfField(field) => sources.leeway(field),
                };
                functions::confine(values[a.index()], leeway)
            }
            Self::Unary(function, a) => functions::unary(function, values[a.index()]),
            Self::Binary(function, [a, b]) => {
                functions::binary(function, values[a.index()], values[b.index()], may_overflow)
            }
            Self::Select([a, b, c]) => {
                functions::select(values[a.index()], values[b.index()], values[c.index()])
            }
            Self::Fade(layer, [a, b]) => {
                functions::fade(sources.presence(layer), values[a.index()], values[b.index()])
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
