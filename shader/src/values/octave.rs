//! Traces one octave of a kernel. Each kernel is inlined here and nowhere else in this crate,
//! which keeps its build short.

use noiseloom_compiler::program::field::{Placed, SlopedSum, add_slopes};
use noiseloom_kernels::fractal::{Coefficients, Shape};
use noiseloom_kernels::{Kernel, KernelId, WithKernel};

use crate::ir::Float;

/// One octave at one place.
pub struct Octave {
    pub kernel: KernelId,
    pub placed: Placed<Float>,
    pub local: [Float; 3],
}

impl Octave {
    /// The kernel's result, times `scale`.
    pub fn noise(self, scale: Float) -> Float {
        struct Noise(Octave, Float);
        impl WithKernel for Noise {
            type Output = Float;

            #[inline(never)]
            fn with<K: Kernel>(self, kernel: K) -> Float {
                let Self(Octave { placed: (finder, bases), local, .. }, scale) = self;
                kernel.sample_cell(&finder.cell::<K>(bases, &local), scale)
            }
        }
        self.kernel.dispatch(Noise(self, scale))
    }

    /// `sum` with this octave and its derivatives added.
    pub fn add_slopes(
        self,
        sum: SlopedSum<Float>,
        shape: Shape,
        coefficients: Coefficients<Float>,
    ) -> SlopedSum<Float> {
        struct Add(Octave, SlopedSum<Float>, Shape, Coefficients<Float>);
        impl WithKernel for Add {
            type Output = SlopedSum<Float>;

            #[inline(never)]
            fn with<K: Kernel>(self, kernel: K) -> Self::Output {
                let Self(Octave { placed, local, .. }, sum, shape, coefficients) = self;
                add_slopes(kernel, sum, shape, placed, local, &coefficients)
            }
        }
        self.kernel.dispatch(Add(self, sum, shape, coefficients))
    }
}
