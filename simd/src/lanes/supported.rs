//! Which lane types this CPU can run.

use noiseloom_graph::Keyword;

#[cfg(not(target_arch = "x86_64"))]
use super::portable::Floats as Baseline;
use super::{InstructionSet, Simd, as_function};
#[cfg(target_arch = "x86_64")]
use super::{avx2, avx512, sse2::Floats as Baseline};

impl InstructionSet {
    /// The sets that this CPU can run, from slowest to fastest.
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
                is_x86_feature_detected!("avx2")
                    && is_x86_feature_detected!("fma")
                    && is_x86_feature_detected!("popcnt")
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
            InstructionSet::Avx2 | InstructionSet::Avx512 => false,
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

    /// Dispatches to at most eight lanes: where few lanes have work, wider ones only add latency.
    #[inline(always)]
    pub(crate) fn dispatch_narrow<W: WithLanes>(self, code: W) -> W::Output {
        match self.0 {
            InstructionSet::Scalar => code.scalar(),
            InstructionSet::Portable => code.simd::<Baseline>(),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 | InstructionSet::Avx512 => code.simd::<avx2::Floats>(),
            #[cfg(not(target_arch = "x86_64"))]
            InstructionSet::Avx2 | InstructionSet::Avx512 => code.simd::<Baseline>(),
        }
    }

    #[inline(always)]
    pub(crate) fn dispatch<W: WithLanes>(self, code: W) -> W::Output {
        match self.0 {
            InstructionSet::Scalar => code.scalar(),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => code.simd::<avx2::Floats>(),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => code.simd::<avx512::Floats>(),
            #[cfg(not(target_arch = "x86_64"))]
            InstructionSet::Avx2 | InstructionSet::Avx512 => code.simd::<Baseline>(),
            InstructionSet::Portable => code.simd::<Baseline>(),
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
                as_function!(L, self.0)
            }
        }
        self.dispatch(Run(code))
    }
}
