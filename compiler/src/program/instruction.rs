//! One instruction of a program, and what it evaluates to.

use noiseloom_graph::limits::MAX_CLIMATE_INPUTS;
use noiseloom_graph::{Binary, Unary};
use noiseloom_kernels::atlas::{Atlas, Question};
use noiseloom_kernels::curve::Curve;
use noiseloom_kernels::elementary::LONG_DIVIDEND;
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::Real;
use noiseloom_kernels::{arithmetic, functions};

use super::Few;
use super::query::{Ask, Query, Sample, Subject};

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

/// A question about the biomes of an atlas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BiomeQuery<V> {
    /// The atlas's index.
    pub atlas: usize,
    /// What is asked.
    pub question: Question,
    /// The climate, and what else the question takes.
    pub operands: Few<V, { MAX_CLIMATE_INPUTS + 2 }>,
}

/// One operation of a program, with operands of type `V`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Instruction<V = Value> {
    /// The bits of a settled `f32`.
    Constant(u32),
    /// The parameter with this index. In a list it may have a value for each point.
    Param(usize),
    /// The position along an axis, after adding a fixed-point offset.
    Coordinate(usize, i64),
    /// How far the position is above the datum of a terrain.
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
    /// From the second operand to the third, by the first, which is from 0 to 1.
    Blend([V; 3]),
    /// An answer about biomes.
    Biome(BiomeQuery<V>),
    /// The curve with this index, at a value.
    Curve(usize, V),
    /// One number of the piece that a value lies in: the curve's index, and the number's place.
    Piece([usize; 2], V),
    /// One result of sampling a field or a source.
    Sample(Sample<V>),
}

impl<V: Copy> Instruction<V> {
    /// The values that it reads.
    #[inline(always)]
    pub fn operands(&self) -> &[V] {
        match self {
            Self::Constant(_) | Self::Param(_) | Self::Coordinate(..) | Self::Altitude => &[],
            Self::Sample(sample) => sample.query.location.operands(),
            Self::Unary(_, operand)
            | Self::Confine(_, operand)
            | Self::Curve(_, operand)
            | Self::Piece(_, operand) => std::slice::from_ref(operand),
            Self::Binary(_, operands) | Self::Fade(_, operands) => operands,
            Self::Select(operands) | Self::Blend(operands) => operands,
            Self::Biome(query) => query.operands.as_slice(),
        }
    }

    /// The same instruction on other operands.
    pub fn map<W: Copy>(self, mut change: impl FnMut(V) -> W) -> Instruction<W> {
        match self {
            Self::Constant(bits) => Instruction::Constant(bits),
            Self::Param(index) => Instruction::Param(index),
            Self::Coordinate(axis, offset) => Instruction::Coordinate(axis, offset),
            Self::Altitude => Instruction::Altitude,
            Self::Confine(leeway, operand) => Instruction::Confine(leeway, change(operand)),
            Self::Unary(function, operand) => Instruction::Unary(function, change(operand)),
            Self::Binary(function, operands) => Instruction::Binary(function, operands.map(change)),
            Self::Select(operands) => Instruction::Select(operands.map(change)),
            Self::Blend(operands) => Instruction::Blend(operands.map(change)),
            Self::Biome(BiomeQuery { atlas, question, operands }) => {
                Instruction::Biome(BiomeQuery { atlas, question, operands: operands.map(change) })
            }
            Self::Fade(layer, operands) => Instruction::Fade(layer, operands.map(change)),
            Self::Curve(curve, operand) => Instruction::Curve(curve, change(operand)),
            Self::Piece(number, operand) => Instruction::Piece(number, change(operand)),
            Self::Sample(sample) => Instruction::Sample(sample.map(change)),
        }
    }

    /// Whether it samples a field or a source, which costs as much as hundreds of other instructions.
    pub fn is_noise(&self) -> bool {
        self.subject().is_some()
    }

    /// Whether it compares two values, and so gives 0 or 1.
    pub fn is_comparison(&self) -> bool {
        use Binary::{Equal, Less, LessOrEqual, NotEqual};
        matches!(self, Self::Binary(Less | LessOrEqual | Equal | NotEqual, _))
    }

    /// Its sample, if it is one.
    #[inline(always)]
    pub fn sample(&self) -> Option<&Sample<V>> {
        if let Self::Sample(sample) = self { Some(sample) } else { None }
    }

    /// What it samples.
    #[inline(always)]
    pub fn subject(&self) -> Option<Subject> {
        Some(self.sample()?.query.subject)
    }

    /// The subject and the displacement, if it is a [plain](Sample::plain) sample.
    #[inline(always)]
    pub fn plain_sample(&self) -> Option<(Subject, [V; 3])> {
        self.sample()?.plain()
    }

    /// The field whose slopes it asks for, unless that is under a lookup.
    pub fn sloped_field(&self) -> Option<usize> {
        let Query { subject: Subject::Field(field), ask: Ask::Slopes, location } =
            self.sample()?.query
        else {
            return None;
        };
        location.anchors().is_none().then_some(field)
    }

    /// The same instruction on another index for its subject.
    pub(crate) fn renumbered(mut self, change: impl FnOnce(Subject) -> usize) -> Self {
        if let Self::Sample(Sample { query: Query { subject, .. }, .. }) = &mut self {
            let number = change(*subject);
            let (Subject::Field(index) | Subject::Source(index)) = subject;
            *index = number;
        }
        self
    }
}

/// What instructions read besides other values. `T` is a value or bounds on one.
pub trait Inputs<T> {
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
    /// A curve of the program.
    fn curve(&self, index: usize) -> &Curve;
    /// An atlas of the program.
    fn atlas(&self, index: usize) -> &Atlas;
    /// A settled sample. `values` holds its operands at their indices.
    fn sample(&mut self, sample: &Sample<Value>, values: &[T]) -> T;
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
        inputs: &mut impl Inputs<F>,
    ) -> F {
        match *self {
            Self::Constant(bits) => F::splat(f32::from_bits(bits)),
            Self::Param(index) => inputs.param(index),
            Self::Coordinate(axis, offset) => inputs.coordinate(axis, offset),
            Self::Altitude => inputs.altitude(),
            Self::Confine(leeway, a) => {
                let leeway = match leeway {
                    Leeway::Fixed(bits) => F::splat(f32::from_bits(bits)),
                    Leeway::OfField(field) => inputs.leeway(field),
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
                functions::fade(inputs.presence(layer), values[a.index()], values[b.index()])
            }
            Self::Blend([t, a, b]) => {
                functions::fade(values[t.index()], values[a.index()], values[b.index()])
            }
            Self::Biome(BiomeQuery { atlas, question, ref operands }) => {
                let (atlas, operands) =
                    (inputs.atlas(atlas), operands.map(|it| values[it.index()]));
                atlas.answer(question, operands.as_slice())
            }
            Self::Curve(curve, a) => inputs.curve(curve).value(values[a.index()]),
            Self::Piece([curve, place], a) => inputs.curve(curve).piece(values[a.index()])[place],
            Self::Sample(ref sample) => inputs.sample(sample, values),
        }
    }

    /// Whether it is a remainder that the short formula could get wrong, within these bounds.
    pub(crate) fn may_divide_long(&self, bounds: &[Interval<f32>]) -> bool {
        let Self::Binary(Binary::Modulo, [a, b]) = *self else { return false };
        let (a, b) = (bounds[a.index()], functions::unary_bounds(Unary::Abs, bounds[b.index()]));
        // Products with a power of two are exact.
        let is_power_of_two = b.low == b.high && b.low.to_bits().trailing_zeros() >= 23;
        !is_power_of_two && a.magnitude() >= b.low.min(1.0) * LONG_DIVIDEND
    }
}
