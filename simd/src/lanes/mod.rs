//! The lane types, and the choice between them at run time.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod pair;
mod portable;
#[cfg(test)]
mod tests;

use bytemuck::Pod;
use noiseloom_graph::{Keyword, keywords};
use noiseloom_kernels::lanes::Real;
use noiseloom_kernels::position::Fixed;

use crate::machine::Scratch;
pub use pair::{Pair, Turn};

/// The most lanes of any type. Buffers that vectors may overrun have this much slack.
pub const MAX_LANES: usize = 16;

/// A SIMD register of `f32`. Buffers of these hold integers too, by their bits.
pub trait Simd: Real + Pod {
    const LANES: usize;
    /// Whether gradients run in these lanes. They go point by point in those that stand in only for
    /// the oldest CPUs, which are not worth everyone's build time.
    const HAS_DUALS: bool = true;

    /// The lanes for large kernels that are seldom used. Whatever runs these runs them too.
    type Narrow: Simd;

    /// Runs `code` as a function that may use this type's instructions. The closure, and all that
    /// it does with lanes, must be `#[inline(always)]`.
    fn vectorize<R>(code: impl FnOnce() -> R) -> R;

    /// Runs `code` with this thread's scratch memory.
    fn with_scratch<R>(code: impl FnOnce(&mut Scratch<Self>) -> R) -> R;

    /// Bit `i` is lane `i`.
    fn bitmask(mask: Self::Mask) -> u32;

    /// The lanes of both in turn, starting with the first of `self`.
    fn interleave(self, other: Self) -> [Self; 2];

    /// The lowest lane.
    fn least(self) -> f32;

    #[inline(always)]
    fn load(from: &[f32]) -> Self {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&from[..Self::LANES]))
    }

    #[inline(always)]
    fn store(self, into: &mut [f32]) {
        into[..Self::LANES].copy_from_slice(self.lanes());
    }

    /// Stores the lowest eight bits of each lane.
    #[inline(always)]
    fn store_bytes(lanes: Self::Int, into: &mut [u8]) {
        for (byte, lane) in into[..Self::LANES].iter_mut().zip(Self::from_bits(lanes).lanes()) {
            *byte = lane.to_bits() as u8;
        }
    }

    /// Stores as many lanes as `into` holds, which is at most all.
    #[inline(always)]
    fn store_some(self, into: &mut [f32]) {
        into.copy_from_slice(&self.lanes()[..into.len()]);
    }

    #[inline(always)]
    fn lanes(&self) -> &[f32] {
        floats(std::slice::from_ref(self))
    }
}

#[inline(always)]
pub fn floats<L: Simd>(vectors: &[L]) -> &[f32] {
    bytemuck::cast_slice(vectors)
}

#[inline(always)]
pub fn floats_mut<L: Simd>(vectors: &mut [L]) -> &mut [f32] {
    bytemuck::cast_slice_mut(vectors)
}

/// A vector of fixed-point coordinates, from the first of `coordinates`.
#[inline(always)]
pub fn fixed_lanes<L: Simd>(coordinates: &[i64; MAX_LANES]) -> Fixed<L::Int> {
    let (mut whole, mut fraction) = ([0.0; MAX_LANES], [0.0; MAX_LANES]);
    for lane in 0..L::LANES {
        whole[lane] = f32::from_bits((coordinates[lane] >> 32) as u32);
        fraction[lane] = f32::from_bits(coordinates[lane] as u32);
    }
    Fixed { whole: L::load(&whole).to_bits(), fraction: L::load(&fraction).to_bits() }
}

/// Makes `buffer` at least `len` long. It never shrinks, so the steady state allocates nothing.
#[inline(always)]
pub fn reserve<T: Pod>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    if buffer.len() < len {
        buffer.resize(len, T::zeroed());
    }
    &mut buffer[..len]
}

/// Implements the operators of a lane type, each from one expression.
macro_rules! operators {
    ($type:ty: $($trait:ident::$method:ident($($parameters:tt)*) = $body:expr;)+) => {$(
        impl std::ops::$trait for $type {
            type Output = Self;

            #[inline(always)]
            fn $method($($parameters)*) -> Self {
                $body
            }
        }
    )+};
}
use operators;

/// Implements [`Simd::with_scratch`], since a thread-local cannot be generic.
macro_rules! thread_scratch {
    ($type:ty) => {
        fn with_scratch<R>(code: impl FnOnce(&mut crate::machine::Scratch<Self>) -> R) -> R {
            thread_local!(static SCRATCH: std::cell::Cell<Option<Box<crate::machine::Scratch<$type>>>> = const { std::cell::Cell::new(None) });
            // A thread that is shutting down has no thread-locals, and uses fresh memory.
            let mut scratch = SCRATCH.try_with(std::cell::Cell::take).ok().flatten().unwrap_or_default();
            let result = code(&mut scratch);
            if scratch.is_worth_keeping() {
                SCRATCH.try_with(|slot| slot.set(Some(scratch))).ok();
            }
            result
        }
    };
}
use thread_scratch;

keywords! {
    /// A way to run on the CPU. All give the same bits.
    #[non_exhaustive]
    pub enum InstructionSet {
        /// The plain reference, one position at a time. It is far slower than the others.
        Scalar = "scalar",
        /// Four lanes of what the build targets: SSE2, NEON or WebAssembly SIMD.
        Portable = "portable",
        /// Eight lanes, on x86-64.
        Avx2 = "avx2",
        /// Sixteen lanes, on x86-64.
        Avx512 = "avx512",
    }
}

impl InstructionSet {
    /// Those that this CPU can run, from slowest to fastest.
    pub fn available() -> impl DoubleEndedIterator<Item = Self> {
        Self::ALL.iter().copied().filter(|&set| Supported::new(set).is_some())
    }
}

/// An instruction set that this CPU can run. It is the only way to reach a lane type, which is
/// what makes their safe functions sound.
#[derive(Clone, Copy, Debug)]
pub struct Supported(InstructionSet);

/// Code that is generic over the lane type, for [`Supported::dispatch`].
pub trait WithLanes {
    type Output;

    fn scalar(self) -> Self::Output;
    fn simd<L: Simd>(self) -> Self::Output;
}

impl Supported {
    /// `None` if this CPU cannot run `set`.
    pub fn new(set: InstructionSet) -> Option<Self> {
        let supported = match set {
            InstructionSet::Scalar | InstructionSet::Portable => true,
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => {
                is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")
            }
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => {
                // Enabling AVX-512 lets the compiler use F16C too.
                Self::new(InstructionSet::Avx2).is_some()
                    && is_x86_feature_detected!("f16c")
                    && is_x86_feature_detected!("avx512f")
                    && is_x86_feature_detected!("avx512dq")
            }
            #[cfg(not(target_arch = "x86_64"))]
            _ => false,
        };
        supported.then_some(Self(set))
    }

    /// The fastest that this CPU can run.
    pub fn best() -> Self {
        Self(InstructionSet::available().next_back().unwrap_or(InstructionSet::Portable))
    }

    /// Which one this is.
    pub fn get(self) -> InstructionSet {
        self.0
    }

    /// The same, with at most eight lanes: where few lanes have work, wider ones only add latency.
    #[inline(always)]
    pub(crate) fn narrow(self) -> Self {
        if self.0 == InstructionSet::Avx512 { Self(InstructionSet::Avx2) } else { self }
    }

    #[inline(always)]
    pub(crate) fn dispatch<W: WithLanes>(self, code: W) -> W::Output {
        match self.0 {
            InstructionSet::Scalar => code.scalar(),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => code.simd::<avx2::Floats>(),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => code.simd::<avx512::Floats>(),
            _ => code.simd::<portable::Floats>(),
        }
    }

    /// Runs plain loops so that the compiler may vectorise them with this instruction set.
    #[inline(always)]
    pub(crate) fn vectorize<R>(self, code: impl FnOnce() -> R) -> R {
        struct Run<C>(C);
        impl<R, C: FnOnce() -> R> WithLanes for Run<C> {
            type Output = R;

            fn scalar(self) -> R {
                self.0()
            }

            fn simd<L: Simd>(self) -> R {
                L::vectorize(self.0)
            }
        }
        self.dispatch(Run(code))
    }
}

/// Calls an intrinsic of the enclosing module's instruction set.
#[cfg(target_arch = "x86_64")]
macro_rules! intrinsic {
    ($call:expr) => {
        // SAFETY: only `Supported::dispatch` names these lane types, after detecting their
        // instructions, and the intrinsics called this way touch no memory.
        unsafe { $call }
    };
}
#[cfg(target_arch = "x86_64")]
use intrinsic;
