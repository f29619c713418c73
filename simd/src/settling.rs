//! Which results of arithmetic are settled already, so that a step need not flush them.
//!
//! Only the CPU may rely on this: some drivers fold `0 - a` to `-a`, which gives -0.

use noiseloom_compiler::program::{Instruction, Program};
use noiseloom_graph::{Binary, FIXED_ONE};
use noiseloom_kernels::arithmetic::SMALLEST;

/// What a step has to do to its result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Settling {
    Nothing,
    Flush,
    SaturateAndFlush,
}

/// One for each value.
pub fn settling(program: &Program) -> Vec<Settling> {
    // No magnitude of a value lies between 0 and this.
    let mut least: Vec<f32> = Vec::new();
    let settling = program.code.values().map(|(value, instruction)| {
        let unflushed = match *instruction {
            Instruction::Constant(bits) => f32::from_bits(bits).abs(),
            Instruction::Coordinate(..) | Instruction::Altitude => 1.0 / FIXED_ONE as f32,
            // What cancels leaves at least the last place of half the larger term.
            Instruction::Binary(Binary::Add | Binary::Subtract, [a, b]) => {
                let (a, b) = (least[a.index()], least[b.index()]);
                (a.max(b) / (1 << 25) as f32).min(a.min(b))
            }
            // A negative factor would turn 0 into -0.
            Instruction::Binary(Binary::Multiply, [a, b])
                if [a, b].iter().any(|factor| program.bounds[factor.index()].low > 0.0) =>
            {
                least[a.index()] * least[b.index()]
            }
            _ => 0.0,
        };
        least.push(unflushed.clamp(SMALLEST, f32::MAX));
        match program.may_overflow(value) {
            true => Settling::SaturateAndFlush,
            false if unflushed < SMALLEST => Settling::Flush,
            false => Settling::Nothing,
        }
    });
    settling.collect()
}
