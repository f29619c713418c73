//! The formulas that define every value, each written once over [`Real`].
//!
//! This crate is an implementation detail of `noiseloom` and has no stable API of its own.

#![forbid(unsafe_code)]

#[cfg(all(target_arch = "x86", not(target_feature = "sse2")))]
compile_error!("x87 arithmetic rounds differently, and would change the values; enable SSE2");

pub mod arithmetic;
pub mod atlas;
mod boxed_simplex;
pub mod cellular;
mod cubic;
pub mod curve;
pub mod data;
mod distribution;
pub mod dual;
pub mod elementary;
pub mod factored;
pub mod fastnoise_lite;
pub mod fractal;
pub mod functions;
pub mod interval;
pub mod lanes;
pub mod lattice;
pub mod matrix;
pub mod noise4;
pub mod olsen;
pub mod patterns;
mod perlin;
pub mod place;
pub mod position;
pub mod rounding;
pub mod scatter;
pub mod seed;
pub mod separable;
mod simplex;
mod smooth_simplex;
pub mod surface;
pub mod tile;
mod value;

#[cfg(test)]
mod derivations;

use noiseloom_graph::{Basis, Noise};

use crate::lanes::{Int, Real};
use cellular::Cells;
use distribution::Distribution;
use factored::Factored;
use lattice::{LatticeCoordinate, Span};
use separable::Separable;

/// One octave of one basis in one number of dimensions.
pub trait Kernel: Copy {
    /// 2 or 3.
    const DIMENSIONS: usize;
    /// Whether it is so short that two copies in step, or one on dual numbers, are worth building
    /// for the widest lanes.
    const IS_SMALL: bool = false;
    /// Whether it is used so much that the CPU builds it into loops of its own. Each adds to every
    /// user's build time, so the others are built once and called.
    const IS_COMMON: bool = Self::IS_SMALL;
    /// Whether it is [`Separable`].
    const IS_SEPARABLE: bool = false;

    /// What the compiler needs to know about the function.
    fn facts(self) -> Facts;

    /// The noise times `scale`. Its magnitude never exceeds `scale`. 2D ignores `cell[2]`.
    fn sample_cell<F: Real>(self, cell: &[Span<F>; 3], scale: F) -> F;

    /// The hashes of the corners, if the kernel finds them in a step of its own. A loop can then
    /// take that step a turn early, which halves its longest chain of operations.
    #[inline(always)]
    fn hashes<F: Real>(_cell: &[Span<F>; 3]) -> [F::Int; 4] {
        [F::Int::splat(0); 4]
    }

    /// [`sample_cell`](Self::sample_cell), given the [`hashes`](Self::hashes).
    #[inline(always)]
    fn sample_hashed<F: Real>(self, cell: &[Span<F>; 3], _hashes: [F::Int; 4], scale: F) -> F {
        self.sample_cell(cell, scale)
    }

    /// The cell that holds a lattice position.
    #[inline(always)]
    fn locate<F: Real>(at: &[LatticeCoordinate<F>; 3]) -> [Span<F>; 3] {
        let (x, y) = (at[0].locate(0), at[1].locate(1));
        [x, y, if Self::DIMENSIONS == 2 { y } else { at[2].locate(2) }]
    }

    /// [`sample_cell`](Self::sample_cell) at a lattice position.
    #[inline(always)]
    fn sample<F: Real>(self, at: &[LatticeCoordinate<F>; 3], scale: F) -> F {
        self.sample_cell(&Self::locate(at), scale)
    }
}

/// Properties of a [`Kernel`] at scale 1. The tests in `derivations` derive the numbers.
#[derive(Clone, Copy, Debug)]
pub struct Facts {
    /// Lattice coordinates are `p + skew * (sum of p's coordinates)`.
    pub skew: f64,
    /// No gradient is steeper than this, per unit of `p`. A function with jumps has no limit.
    pub slope: Option<f32>,
    /// How its values are distributed.
    pub distribution: Distribution,
}

/// Code that is generic over the kernel, for [`KernelId::dispatch`].
pub trait WithKernel: Sized {
    /// What the code returns.
    type Output;

    /// Runs with kernel `K`.
    fn with<K: Kernel>(self, kernel: K) -> Self::Output;

    /// Runs with a kernel that has a grid path along any axis.
    #[inline(always)]
    fn with_factored<K: Factored>(self, kernel: K) -> Self::Output {
        self.with(kernel)
    }

    /// Runs with a kernel that also has a quicker one along y.
    #[inline(always)]
    fn with_separable<K: Separable>(self, kernel: K) -> Self::Output {
        self.with_factored(kernel)
    }

    /// Runs with the one cellular kernel that has a grid path.
    #[inline(always)]
    fn with_nearest<const D: usize>(self, kernel: cellular::Nearest<D>) -> Self::Output {
        self.with(kernel)
    }
}

/// Names a [`Kernel`] at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KernelId {
    /// The function.
    pub basis: Basis,
    /// 2 or 3.
    pub dimensions: usize,
    /// The settings of [`Basis::Cellular`]. No other basis has any.
    pub cells: Option<Cells>,
    /// Whether it is [`Basis::OpenSimplex2`] on boxes, as a tile needs.
    pub is_boxed: bool,
}

impl KernelId {
    /// The kernel of a noise node.
    pub fn new(noise: &Noise, dimensions: usize) -> Self {
        let cells = (noise.basis == Basis::Cellular).then(|| Cells::new(noise, dimensions));
        Self { basis: noise.basis, dimensions, cells, is_boxed: false }
    }

    /// The kernel that takes its place in a tile.
    pub fn for_tiles(self) -> Self {
        Self { is_boxed: self.basis == Basis::OpenSimplex2, ..self }
    }

    /// The sides of an unskewed cell, at frequency 1.
    pub fn sides(self) -> [f64; 3] {
        let [width, height] = boxed_simplex::RECTANGLE.map(f64::from);
        if self.is_boxed && self.dimensions == 2 { [width, height, 1.0] } else { [1.0; 3] }
    }

    /// Part of a GLSL identifier, which differs for every two kernels.
    pub fn identifier(self) -> String {
        let settings = self.cells.map(|cells| format!("_{}", cells.identifier()));
        let settings = settings.or(self.is_boxed.then(|| "_boxed".into()));
        format!("{}{}_{}d", self.basis, settings.unwrap_or_default(), self.dimensions)
    }

    /// The mean of a function of the noise, given its mean between any two values of one sign.
    pub fn mean_of(self, mean_between: impl Fn(f64, f64) -> f64) -> f64 {
        self.facts().distribution.mean_of(mean_between)
    }

    /// Runs `code` with the kernel that this names.
    #[inline(always)]
    pub fn dispatch<W: WithKernel>(self, code: W) -> W::Output {
        match (self.basis, self.dimensions) {
            (_, 2) if self.is_boxed => code.with(boxed_simplex::BoxedSimplex2),
            _ if self.is_boxed => code.with(boxed_simplex::BoxedSimplex3),
            (Basis::OpenSimplex2, 2) => code.with(simplex::Simplex2),
            (Basis::OpenSimplex2, _) => code.with(simplex::Simplex3),
            (Basis::Perlin, 2) => code.with_separable(perlin::Perlin::<2>),
            (Basis::Perlin, _) => code.with_separable(perlin::Perlin::<3>),
            (Basis::Value, 2) => code.with_separable(value::Value::<2>),
            (Basis::Value, _) => code.with_separable(value::Value::<3>),
            (Basis::OpenSimplex2S, 2) => code.with(smooth_simplex::SmoothSimplex2),
            (Basis::OpenSimplex2S, _) => code.with(smooth_simplex::SmoothSimplex3),
            (Basis::CubicValue, 2) => code.with_factored(cubic::Cubic::<2>),
            (Basis::CubicValue, _) => code.with_factored(cubic::Cubic::<3>),
            (basis, dimensions) => match self.cells {
                Some(cells) if dimensions == 2 => cells.dispatch::<2, W>(code),
                Some(cells) => cells.dispatch::<3, W>(code),
                None => {
                    unreachable!("{basis} has no kernel; `every_basis_has_kernels` catches this")
                }
            },
        }
    }

    /// The kernel's [`Facts`].
    pub fn facts(self) -> Facts {
        struct GetFacts;
        impl WithKernel for GetFacts {
            type Output = Facts;

            fn with<K: Kernel>(self, kernel: K) -> Facts {
                kernel.facts()
            }
        }
        self.dispatch(GetFacts)
    }

    /// The kernel's [`Kernel::IS_SMALL`].
    pub fn is_small(self) -> bool {
        struct IsSmall;
        impl WithKernel for IsSmall {
            type Output = bool;

            fn with<K: Kernel>(self, _: K) -> bool {
                K::IS_SMALL
            }
        }
        self.dispatch(IsSmall)
    }

    /// What neighbouring samples of a grid can share.
    pub fn grid_path(self) -> Option<GridPath> {
        struct Find;
        impl WithKernel for Find {
            type Output = Option<GridPath>;

            fn with<K: Kernel>(self, _: K) -> Self::Output {
                None
            }

            fn with_factored<K: Factored>(self, _: K) -> Self::Output {
                Some(GridPath::Factored { last_axes: K::LAST_AXES, is_separable: K::IS_SEPARABLE })
            }

            fn with_nearest<const D: usize>(self, _: cellular::Nearest<D>) -> Self::Output {
                Some(GridPath::Nearest)
            }
        }
        self.dispatch(Find)
    }
}

/// The kinds of kernel that are cheaper on a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GridPath {
    /// A [`Factored`] kernel.
    Factored {
        /// See [`Factored::LAST_AXES`].
        last_axes: [usize; 2],
        /// Whether it is also [`Separable`].
        is_separable: bool,
    },
    /// The distance to the nearest point.
    Nearest,
}
