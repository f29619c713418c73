//! The curve node.

use noiseloom_graph::{Binary, NodeId};
use noiseloom_kernels::curve::{Arithmetic, Curve, along_piece};
use noiseloom_kernels::functions::BinaryFunction;

use super::domain::Domain;
use super::emitter::Emitter;
use crate::program::{Instruction, Value};

impl Emitter {
    /// All calls with the same `table` have the same points.
    pub fn curve(
        &mut self,
        table: (NodeId, usize),
        domain: &Domain,
        points: &[[f64; 2]],
        value: Value,
    ) -> Value {
        let curves = &mut self.code.curves;
        let index = *self.curves.entry(table).or_insert_with(|| {
            curves.push(Curve::new(points));
            curves.len() - 1
        });
        self.along_curve(index, domain, value)
    }

    /// Below a gradient node each step is an instruction, so that the chain rule reaches it.
    pub fn along_curve(&mut self, index: usize, domain: &Domain, value: Value) -> Value {
        if domain.differential.is_none() {
            return self.code.push(Instruction::Curve(index, value));
        }
        let piece =
            std::array::from_fn(|place| self.code.push(Instruction::Piece([index, place], value)));
        let inside = along_piece(self, &piece, value);
        let [input, output] =
            self.code.curves[index].first_point().map(|it| self.constant(it.into()));
        let is_before = self.binary(Binary::Less, value, input);
        self.select(is_before, output, inside)
    }
}

impl Arithmetic<Value> for Emitter {
    fn apply<B: BinaryFunction>(&mut self, name: Binary, a: Value, b: Value) -> Value {
        self.binary(name, a, b)
    }
}
