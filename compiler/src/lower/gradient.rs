//! Derivatives, by the chain rule over the instructions of a node.
//!
//! A gradient node lowers its source in a domain with a differential. There each leaf notes how
//! its position depends on the node's coordinates, and everything else follows from the operands.
//! The optimiser then merges these instructions with those of the plain value.

use noiseloom_graph::{Axis, Entry, Op, Unary};
use noiseloom_kernels::functions::{BinaryFunction, Moving, UnaryFunction};
use noiseloom_kernels::matrix::Vector;
use noiseloom_kernels::{with_binary, with_unary};

use super::domain::{Domain, ZERO};
use super::emitter::{Emitter, Leaf};
use super::plane::normal_of;
use super::problem::{Problem, unsupported};
use crate::CompileError;
use crate::program::query::{Ask, Query, Sample, Subject};
use crate::program::source::{Source, SourceKind};
use crate::program::{Instruction, Value};

impl Emitter {
    /// A gradient, slope or normal node in the domain with index `of`, whose source is lowered.
    pub fn differentiate(
        &mut self,
        entry: &Entry,
        of: usize,
        domain: &Domain,
        source: Value,
    ) -> Result<Value, CompileError> {
        let mut along = |axis: usize| match domain.axes.contains(axis) {
            true => self.derivative(entry, of, axis, source),
            false => Ok(ZERO),
        };
        let result = if let Op::Gradient(axis) = entry.op {
            along(axis as usize)?
        } else {
            let gradient = [along(0)?, along(1)?, along(2)?];
            match entry.op {
                Op::Normal { axis, up } => {
                    self.normal(gradient, axis, normal_of(domain.axes).unwrap_or(up as usize))
                }
                _ => self.length(gradient),
            }
        };
        let own = self.add(result, ZERO);
        Ok(self.note_leaf(domain, own, |_| Leaf::Derivative))
    }

    pub fn length(&mut self, vector: [Value; 3]) -> Value {
        let squared =
            vector.into_iter().fold(ZERO, |sum, part| self.scale_and_offset(part, part, sum));
        self.unary(Unary::Sqrt, squared)
    }

    fn normal(&mut self, gradient: [Value; 3], axis: Axis, up: usize) -> Value {
        let [one, minus_one] = [1.0, -1.0].map(|number| self.constant(number));
        let across = [0, 1, 2]
            .map(|other| self.subtract(if other == up { one } else { ZERO }, gradient[other]));
        let length = self.length(across);
        // Rounding can pass 1, and bounds would not see that the quotient is small.
        let unit = self.divide(across[axis as usize], length);
        let unit = self.max(unit, minus_one);
        self.min(unit, one)
    }

    /// A work list stands in for recursion, which a deep graph would overflow.
    pub fn derivative(
        &mut self,
        entry: &Entry,
        of: usize,
        axis: usize,
        root: Value,
    ) -> Result<Value, CompileError> {
        let first = self.derivatives.first.get(&of).copied().unwrap_or(Value(u32::MAX));
        let known = |emitter: &Self, value: Value| match value < first {
            true => Some(ZERO),
            false => emitter.derivatives.known.get(&(of, axis, value)).copied(),
        };
        let mut pending = vec![root];
        while let Some(&value) = pending.last() {
            let leaf = self.derivatives.leaves.get(&(of, value)).copied();
            let operands = moving_operands(self.code.instructions[value.index()], leaf);
            if known(self, value).is_some() {
                pending.pop();
            } else if let Some(&missing) =
                operands.iter().find(|&&operand| known(self, operand).is_none())
            {
                pending.push(missing);
            } else {
                let of_operands = operands.map(|operand| known(self, operand).unwrap_or(ZERO));
                let derivative = match leaf {
                    Some(Leaf::Derivative) => {
                        return Err(unsupported(entry)(
                            "its source uses a gradient, and second derivatives are not available; take the gradient of a node below that one",
                        ));
                    }
                    Some(Leaf::Like(_)) => of_operands[0],
                    Some(Leaf::Coordinate(row)) => self.constant(row[axis]),
                    Some(Leaf::Sampled(linear)) => self
                        .of_sample(value, linear.column(axis), of_operands)
                        .map_err(unsupported(entry))?,
                    None => self.of_arithmetic(value, of_operands),
                };
                self.derivatives.known.insert((of, axis, value), derivative);
                self.check_size()?;
            }
        }
        Ok(known(self, root).unwrap_or(ZERO))
    }

    fn of_sample(
        &mut self,
        value: Value,
        direct: Vector,
        [dx, dy, dz, of_fourth]: [Value; 4],
    ) -> Result<Value, Problem> {
        let instruction = self.code.instructions[value.index()];
        let Query { subject, location, .. } =
            instruction.sample().expect("the leaf was sampled").query;
        let (local, of_displacement) = (self.code.map_of(subject).0.local, [dx, dy, dz]);
        let limit = match subject {
            Subject::Field(index) => self.code.fields[index].slope(),
            Subject::Source(index) => self.code.sources[index].slope(),
        };
        let Some(limit) = limit else { return Ok(ZERO) };
        if limit > MAX_SLOPE {
            return Err(
                "its source has octaves that are too fine for a derivative; use fewer of them",
            );
        }
        let slope_of = |subject, part| {
            let query = Query { subject, ask: Ask::Slopes, location };
            Instruction::Sample(Sample { query, part, limit: limit.to_bits() })
        };
        let mut sum = ZERO;
        if let Subject::Source(index) = subject
            && let SourceKind::Noise4(noise, _) = self.code.sources[index].kind
            && of_fourth != ZERO
        {
            // A query has three slopes, so the fourth is the first of another source.
            let turned = Source {
                kind: SourceKind::Noise4(noise, true),
                ..self.code.sources[index].clone()
            };
            let turned = self.code.push_source(turned, self.code.source_names[index].clone());
            let slope = self.code.push(slope_of(Subject::Source(turned), 0));
            sum = self.multiply(slope, of_fourth);
        }
        for (part, row) in local.into_iter().enumerate() {
            let direct = self.constant(direct[part]);
            let rate =
                self.add_terms(direct, [row[3], row[4], row[5]].map(f64::from), of_displacement);
            if rate != ZERO {
                let slope = self.code.push(slope_of(subject, part));
                sum = self.scale_and_offset(slope, rate, sum);
            }
        }
        Ok(sum)
    }

    fn of_arithmetic(&mut self, value: Value, [da, db, of_share, _]: [Value; 4]) -> Value {
        if [da, db, of_share] == [ZERO; 3] {
            return ZERO;
        }
        match self.code.instructions[value.index()] {
            Instruction::Unary(function, a) => {
                let a = Moving { value: a, rate: da };
                with_unary!(function, Function => Function::derivative(self, a, value))
            }
            Instruction::Binary(function, [a, b]) => {
                let operands = [Moving { value: a, rate: da }, Moving { value: b, rate: db }];
                with_binary!(function, Function => Function::derivative(self, operands, value))
            }
            Instruction::Select([condition, ..]) => self.select(condition, da, db),
            Instruction::Blend([share, from, to]) => {
                let (of_ends, rise) = (self.blend(share, da, db), self.subtract(to, from));
                if of_share == ZERO {
                    of_ends
                } else {
                    self.scale_and_offset(rise, of_share, of_ends)
                }
            }
            Instruction::Fade(layer, _) => self.code.push(Instruction::Fade(layer, [da, db])),
            _ => ZERO,
        }
    }
}

/// A kernel's intermediate derivatives stay far from overflowing below this.
const MAX_SLOPE: f32 = 1e24;

/// The operands whose derivatives count, padded with 0.
fn moving_operands(instruction: Instruction, leaf: Option<Leaf>) -> [Value; 4] {
    match (leaf, instruction.sample()) {
        (Some(Leaf::Sampled(_)), Some(Sample { query: Query { location, .. }, .. })) => {
            let [x, y, z] = location.displacement();
            return [x, y, z, location.fourth().unwrap_or(ZERO)];
        }
        (Some(Leaf::Like(other)), _) => return [other, ZERO, ZERO, ZERO],
        (Some(Leaf::Sampled(_) | Leaf::Coordinate(_) | Leaf::Derivative), _) => return [ZERO; 4],
        (None, _) => {}
    }
    let (is_stepped, [a, b, c]) = match instruction {
        Instruction::Unary(function, a) => {
            (with_unary!(function, Function => Function::IS_STEPPED), [a, ZERO, ZERO])
        }
        Instruction::Binary(function, [a, b]) => {
            (with_binary!(function, Function => Function::IS_STEPPED), [a, b, ZERO])
        }
        Instruction::Fade(_, [a, b]) | Instruction::Select([_, a, b]) => (false, [a, b, ZERO]),
        Instruction::Blend([share, a, b]) => (false, [a, b, share]),
        _ => return [ZERO; 4],
    };
    if is_stepped { [ZERO; 4] } else { [a, b, c, ZERO] }
}
