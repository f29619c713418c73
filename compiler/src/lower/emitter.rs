//! The code that is being written, and the arithmetic that all nodes are made of.

use std::collections::HashMap;

use noiseloom_graph::{Basis, Binary, NodeId, Unary};
use noiseloom_kernels::KernelId;
use noiseloom_kernels::fractal::Shape;
use noiseloom_kernels::functions::Algebra;
use noiseloom_kernels::matrix::{Matrix, Vector};
use noiseloom_kernels::position::ANCHOR_SPACING;

use super::domain::{Differential, Domain, Fading, ZERO, projection};
use crate::CompileError;
use crate::limits::{self, MAX_EXPANDED_NODES, MAX_LAYERS};
use crate::program::field::Field;
use crate::program::{Code, Instruction, Value};

/// How a value depends on the coordinates other than through its operands.
#[derive(Clone, Copy)]
pub enum Leaf {
    /// It is a coordinate with these derivatives.
    Coordinate(Vector),
    /// It is sampled at a lattice position with these derivatives.
    Sampled(Matrix),
    /// It has the derivatives of this other value.
    Like(Value),
    /// It is itself a derivative.
    Derivative,
}

#[derive(Default)]
pub struct Derivatives {
    /// By [`Differential::of`] and value.
    pub leaves: HashMap<(usize, Value), Leaf>,
    /// For each [`Differential::of`], its first leaf. No earlier value depends on one.
    pub first: HashMap<usize, Value>,
    /// By [`Differential::of`], axis and value.
    pub known: HashMap<(usize, usize, Value), Value>,
}

/// One octave of a kernel as it is: the only source whose distribution is known.
#[derive(Clone, Copy)]
pub struct PlainOctave {
    pub kernel: KernelId,
    pub wavelength: f64,
}

impl PlainOctave {
    pub fn of(field: &Field) -> Option<Self> {
        match (&field.octaves[..], field.shape) {
            ([only], Shape::Plain) => {
                Some(Self { kernel: field.kernel, wavelength: only.wavelength })
            }
            _ => None,
        }
    }
}

/// Declares a method for each function of two values.
macro_rules! functions {
    ($($method:ident => $function:ident),+) => {$(
        pub fn $method(&mut self, a: Value, b: Value) -> Value {
            self.binary(Binary::$function, a, b)
        }
    )+};
}

pub struct Emitter {
    pub code: Code,
    pub derivatives: Derivatives,
    /// The values inside folded fractals that are one plain octave.
    pub plain_octaves: HashMap<Value, PlainOctave>,
    /// The index of each curve's table, which all copies of its node share. A node whose curve
    /// depends on the dimensions has those beside it.
    pub curves: HashMap<(NodeId, usize), usize>,
    /// The index of the curve that spreads 4D noise, by its basis.
    pub spreads: HashMap<Basis, usize>,
    /// The index of each biomes node's atlas.
    pub atlases: HashMap<NodeId, usize>,
}

impl Emitter {
    pub fn new() -> Self {
        Self {
            code: Code { instructions: vec![Instruction::constant(0.0)], ..Code::default() },
            derivatives: Derivatives::default(),
            plain_octaves: HashMap::new(),
            curves: HashMap::new(),
            spreads: HashMap::new(),
            atlases: HashMap::new(),
        }
    }

    /// Refuses code that has grown past a limit.
    pub fn check_size(&self) -> Result<(), CompileError> {
        limits::check("uses of nodes", self.code.instructions.len(), MAX_EXPANDED_NODES)?;
        limits::check("layers", self.code.layers.len(), MAX_LAYERS)
    }

    pub fn binary(&mut self, function: Binary, a: Value, b: Value) -> Value {
        self.code.push(Instruction::Binary(function, [a, b]))
    }

    functions!(add => Add, subtract => Subtract, multiply => Multiply, divide => Divide, min => Min, max => Max);

    pub fn unary(&mut self, function: Unary, value: Value) -> Value {
        self.code.push(Instruction::Unary(function, value))
    }

    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.code.push(Instruction::Select([condition, then, otherwise]))
    }

    /// From `from` to `to` by a `share` from 0 to 1. An end that has no share is not computed.
    pub fn blend(&mut self, share: Value, from: Value, to: Value) -> Value {
        self.code.push(Instruction::Blend([share, from, to]))
    }

    /// `value`, with the derivatives of `like` if the domain is below a gradient node.
    pub fn moving_like(&mut self, domain: &Domain, value: Value, like: Value) -> Value {
        let own = self.add(value, ZERO);
        self.note_leaf(domain, own, |_| Leaf::Like(like))
    }

    pub fn scale_and_offset(&mut self, value: Value, scale: Value, offset: Value) -> Value {
        let scaled = self.binary(Binary::Multiply, value, scale);
        self.binary(Binary::Add, scaled, offset)
    }

    /// The domain moved by `by`. Moving by the literal 0 leaves it exactly as it is.
    pub fn displaced(&mut self, domain: Domain, by: [Value; 3]) -> Domain {
        if by == [ZERO; 3] {
            return domain;
        }
        let displacement = [0, 1, 2].map(|axis| {
            self.add_terms(by[axis], domain.displacement_linear.0[axis], domain.displacement)
        });
        Domain { displacement, displacement_linear: projection(domain.axes), ..domain }
    }

    pub fn constant(&mut self, value: f64) -> Value {
        match Instruction::constant(value as f32) {
            Instruction::Constant(0) => ZERO,
            instruction => self.code.push(instruction),
        }
    }

    /// `sum + Σ values * factors`, without the terms that are 0, which would add false axes.
    pub fn add_terms(&mut self, sum: Value, factors: Vector, values: [Value; 3]) -> Value {
        factors.into_iter().zip(values).fold(sum, |sum, (factor, value)| {
            let factor = self.constant(factor);
            if factor == ZERO || value == ZERO {
                sum
            } else {
                self.scale_and_offset(value, factor, sum)
            }
        })
    }

    pub fn coordinate(&mut self, domain: &Domain, axis: usize) -> Value {
        let world = [0, 1, 2].map(|axis| match domain.anchors {
            Some(anchors) => {
                let spacing = self.constant(ANCHOR_SPACING.into());
                self.multiply(anchors[axis], spacing)
            }
            None => self.code.push(Instruction::Coordinate(axis, domain.offset[axis])),
        });
        let translation = self.constant(domain.translation[axis]);
        let undisplaced = self.add_terms(translation, domain.linear.0[axis], world);
        let undisplaced = self.add(undisplaced, ZERO);
        self.note_leaf(domain, undisplaced, |linear| Leaf::Coordinate(linear.0[axis]));
        self.add_terms(undisplaced, domain.displacement_linear.0[axis], domain.displacement)
    }

    /// Notes that `value` is a leaf, if the domain is below a gradient node. It must be new, since
    /// the note holds for all who use it. Adding 0 makes a value new, and folds away.
    pub fn note_leaf(
        &mut self,
        domain: &Domain,
        value: Value,
        leaf: impl FnOnce(Matrix) -> Leaf,
    ) -> Value {
        if let Some(Differential { of, linear }) = domain.differential {
            self.derivatives.leaves.insert((of, value), leaf(linear));
            self.derivatives.first.entry(of).or_insert(value);
        }
        value
    }

    /// Keeps what has this wavelength from fading by itself, if it is inside a folded fractal.
    pub fn defer(&mut self, domain: &Domain, wavelength: &mut f64) {
        if domain.fading == Fading::Deferred {
            self.code.corrections.note_folded(std::mem::replace(wavelength, f64::INFINITY));
        }
    }
}

impl Algebra for Emitter {
    type Term = Value;

    const ZERO: Value = ZERO;

    fn unary(&mut self, function: Unary, a: Value) -> Value {
        self.unary(function, a)
    }

    fn binary(&mut self, function: Binary, a: Value, b: Value) -> Value {
        self.binary(function, a, b)
    }

    fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.select(condition, then, otherwise)
    }
}
