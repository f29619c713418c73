//! Bounds on a program's values, with one box in each lane.

use noiseloom_compiler::bounds::Cuboid;
use noiseloom_compiler::program::Value;
use noiseloom_compiler::program::field::CellFinder;
use noiseloom_compiler::request::{InBoxes, Runner};
use noiseloom_kernels::KernelId;
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lattice::LatticeCoordinate;

use crate::context::Context;
use crate::lanes::{Simd, as_function, vectorize};
use crate::scattered::kernels;

/// Sets the `bounds` of these values, or of all. Those of their other operands must be there.
#[inline(never)]
pub fn bound_values<L: Simd>(
    context: &Context<'_>,
    cuboid: &Cuboid<L::Int>,
    values: Option<&[Value]>,
    bounds: &mut [Interval<L>],
) {
    let instructions = &context.instance.program.code.instructions;
    vectorize!(L, move || {
        let mut inputs = InBoxes::<L, InLanes>::new(context.instance, context.detail, cuboid);
        for turn in 0..values.map_or(instructions.len(), <[Value]>::len) {
            let index = values.map_or(turn, |values| values[turn].index());
            bounds[index] = instructions[index].bound(bounds, &mut inputs);
        }
    });
}

struct InLanes;

impl<L: Simd> Runner<L> for InLanes {
    #[inline(always)]
    fn run<R>(code: impl FnOnce() -> R) -> R {
        as_function!(L, code)
    }

    #[inline(always)]
    fn any(mask: L::Mask) -> bool {
        L::bitmask(mask) != 0
    }

    #[inline(always)]
    fn noise(
        kernel: KernelId,
        finder: &CellFinder<L>,
        at: &[LatticeCoordinate<L>; 3],
        scale: &L,
    ) -> L {
        let mut noise = [L::splat(0.0)];
        kernels::sample(kernel, finder, std::slice::from_ref(at), scale, &mut noise);
        noise[0]
    }
}
