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
use crate::program::query::{Ask, Location, Query, Sample, Subject};
use crate::program::{Instruction, Sampling, Value};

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
        of_displacement: [Value; 3],
    ) -> Result<Value, Problem> {
        let instruction = self.code.instructions[value.index()];
        let Sampling { subject, map, displacement, anchors, .. } =
            self.code.sampling(&instruction).expect("the leaf was sampled");
        let local = map.local;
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
        let query =
            Query { subject, ask: Ask::Slopes, location: Location::new(displacement, anchors) };
        let mut sum = ZERO;
        for (part, row) in local.into_iter().enumerate() {
            let direct = self.constant(direct[part]);
            let rate =
                self.add_terms(direct, [row[3], row[4], row[5]].map(f64::from), of_displacement);
            if rate != ZERO {
                let slope = self.code.push(Instruction::Sample(Sample {
                    query,
                    part,
                    limit: limit.to_bits(),
                }));
                sum = self.scale_and_offset(slope, rate, sum);
            }
        }
        Ok(sum)
    }

    fn of_arithmetic(&mut self, value: Value, [da, db, _]: [Value; 3]) -> Value {
        if [da, db] == [ZERO; 2] {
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
            Instruction::Fade(layer, _) => self.code.push(Instruction::Fade(layer, [da, db])),
            _ => ZERO,
        }
    }
}

/// A kernel's intermediate derivatives stay far from overflowing below this.
const MAX_SLOPE: f32 = 1e24;

/// The operands whose derivatives count, padded with 0.
fn moving_operands(instruction: Instruction, leaf: Option<Leaf>) -> [Value; 3] {
    match leaf {
        Some(Leaf::Sampled(_)) => return [0, 1, 2].map(|index| instruction.operands()[index]),
        Some(Leaf::Like(other)) => return [other, ZERO, ZERO],
        Some(Leaf::Coordinate(_) | Leaf::Derivative) => return [ZERO; 3],
        None => {}
    }
    let (is_stepped, operands) = match instruction {
        Instruction::Unary(function, a) => {
            (with_unary!(function, Function => Function::IS_STEPPED), [a, ZERO, ZERO])
        }
        Instruction::Binary(function, [a, b]) => {
            (with_binary!(function, Function => Function::IS_STEPPED), [a, b, ZERO])
        }
        Instruction::Fade(_, [a, b]) | Instruction::Select([_, a, b]) => (false, [a, b, ZERO]),
        _ => return [ZERO; 3],
    };
    if is_stepped { [ZERO; 3] } else { operands }
}
