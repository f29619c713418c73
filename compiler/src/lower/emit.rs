//! The instructions of each kind of node.

use std::collections::HashMap;

use noiseloom_graph::{Arena, Binary, Blend, Entry, Graph, LayerSettings, NodeId, Op, quoted};

use super::domain::{Domain, Fading, projection};
use super::fractal::PlainOctave;
use super::gradient::{Derivatives, Leaf};
use crate::CompileError;
use crate::limits::{self, MAX_EXPANDED_NODES, MAX_LAYERS};
use crate::program::{Code, Instruction, Layer, Value};
use noiseloom_kernels::matrix::Vector;
use noiseloom_kernels::position::ANCHOR_SPACING;

/// The constant 0, which is every program's first instruction.
pub const ZERO: Value = Value(0);

pub struct Emitter {
    pub code: Code,
    pub derivatives: Derivatives,
    /// The values inside folded fractals that are one plain octave.
    pub plain_octaves: HashMap<Value, PlainOctave>,
}

impl Emitter {
    pub fn new() -> Self {
        Self {
            code: Code { instructions: vec![Instruction::constant(0.0)], ..Code::default() },
            derivatives: Derivatives::default(),
            plain_octaves: HashMap::new(),
        }
    }

    /// Emits a node whose inputs are ready. A node that changes the domain is just its source.
    pub fn node(
        &mut self,
        graph: &Graph,
        node: NodeId,
        (domain_id, domain): (usize, &Domain),
        inputs: &[Value],
    ) -> Result<Value, CompileError> {
        let entry = &graph[node];
        Ok(match &entry.op {
            Op::Constant(value) => self.constant(*value),
            Op::Param(param) => {
                let index =
                    graph.param_index(param.name()).expect("a graph lists every parameter in it");
                self.code.push(Instruction::Param(index))
            }
            Op::Coordinate(axis) if domain.periods[*axis as usize] > 0.0 => {
                return Err(unsupported(entry)(
                    "a coordinate cannot be tiled along its own axis; use it outside the tile",
                ));
            }
            Op::Gradient(_) | Op::Slope | Op::Normal { .. } => {
                self.differentiate(entry, domain_id, domain, inputs[0])?
            }
            Op::Coordinate(axis) => self.coordinate(domain, *axis as usize),
            Op::Unary(function) => self.code.push(Instruction::Unary(*function, inputs[0])),
            Op::Binary(function) => self.binary(*function, inputs[0], inputs[1]),
            Op::Shaping(function) => self.shaping(*function, inputs),
            Op::Curve(points) => self.curve(points, inputs[0]),
            Op::Fractal(settings) => self.fractal(entry, domain, settings, inputs),
            Op::Select => self.code.push(Instruction::Select([inputs[0], inputs[1], inputs[2]])),
            Op::Noise(settings) => self.noise(entry, domain, settings, 0.0, None)?,
            Op::Source(settings) => self.source(entry, domain, settings)?,
            Op::Layers(layers) => self.layers(entry, domain, layers, inputs),
            Op::Warp { .. }
            | Op::Displace
            | Op::Translate(_)
            | Op::Scale(_)
            | Op::Rotate { .. }
            | Op::Restrict(_)
            | Op::Reseed(_)
            | Op::Tile(_)
            | Op::Lookup(_) => inputs[0],
        })
    }

    /// Refuses code that has grown past a limit.
    pub fn check_size(&self) -> Result<(), CompileError> {
        limits::check("uses of nodes", self.code.instructions.len(), MAX_EXPANDED_NODES)?;
        limits::check("layers", self.code.layers.len(), MAX_LAYERS)
    }

    pub fn binary(&mut self, function: Binary, a: Value, b: Value) -> Value {
        self.code.push(Instruction::Binary(function, [a, b]))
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

    /// `inputs` has each layer's own inputs, and then each layer's flat source.
    fn layers(
        &mut self,
        entry: &Entry,
        domain: &Domain,
        layers: &[LayerSettings],
        inputs: &[Value],
    ) -> Value {
        let (inputs, flat_sources) = inputs.split_at(entry.inputs.len());
        let mut below = ZERO;
        for (index, (layer, &[mut source, amplitude, offset, factor])) in
            layers.iter().zip(inputs.as_chunks().0).enumerate()
        {
            if !domain.flat {
                let name =
                    layer.name.as_ref().map_or(String::new(), |name| format!(" {}", quoted(name)));
                let description = format!("{}, layer {}{name}", entry.describe(), index + 1);
                let mut wavelength = layer
                    .feature_size
                    .filter(|_| domain.fading != Fading::Off)
                    .map_or(f64::INFINITY, |size| size / domain.linear.stretch());
                self.defer(domain, &mut wavelength);
                if layer.feature_size.is_some() {
                    source = self.code.push(Instruction::Fade(
                        self.code.layers.len(),
                        [flat_sources[index], source],
                    ));
                }
                self.code.layers.push(Layer { description, wavelength });
            }
            let value = self.scale_and_offset(source, amplitude, offset);
            below = match Binary::of_blend(layer.blend) {
                Some(function) if index > 0 => self.binary(function, below, value),
                None if index > 0 && layer.blend == Blend::Lerp => self.lerp(below, value, factor),
                _ => value,
            };
        }
        below
    }
}

/// Why a node cannot be lowered. It completes a sentence about that node.
pub type Problem = &'static str;

/// Makes a problem with a node an error.
pub fn unsupported(entry: &Entry) -> impl Fn(Problem) -> CompileError {
    |problem| CompileError::Unsupported { node: entry.describe(), problem }
}
