//! How code reaches a lane type's instructions.

/// Calls a closure as a function that may use the instructions of the lanes `$L`. All that it does
/// with lanes must be `#[inline(always)]`.
///
/// The function is declared in place, so a profile names it after the one around it.
macro_rules! vectorize {
    ($L:ty, || $body:expr $(,)?) => {
        $crate::lanes::as_function!(
            $L,
            #[inline(always)]
            || $body
        )
    };
    ($L:ty, move || $body:expr $(,)?) => {
        $crate::lanes::as_function!(
            $L,
            #[inline(always)]
            move || $body
        )
    };
}
pub(crate) use vectorize;

/// [`vectorize`], for a closure that is `#[inline(always)]` already.
#[cfg(target_arch = "x86_64")]
macro_rules! as_function {
    ($L:ty, $code:expr) => {{
        /// A vector with an address makes the compiler align the frame. In one that is not aligned,
        /// half of all spilled registers cross a cache line, which slows a large kernel by a third.
        #[inline(always)]
        fn align_frame<V>() {
            std::hint::black_box(&mut std::mem::MaybeUninit::<V>::uninit());
        }
        #[target_feature(enable = "popcnt,avx2,fma,avx512f,avx512dq")]
        #[inline(never)]
        fn avx512<R>(code: impl FnOnce() -> R) -> R {
            align_frame::<std::arch::x86_64::__m512>();
            code()
        }
        #[target_feature(enable = "popcnt,avx2,fma")]
        #[inline(never)]
        fn avx2<R>(code: impl FnOnce() -> R) -> R {
            align_frame::<std::arch::x86_64::__m256>();
            code()
        }
        #[inline(never)]
        fn portable<R>(code: impl FnOnce() -> R) -> R {
            code()
        }
        #[inline(always)]
        #[expect(unsafe_code, reason = "calls functions with target features")]
        fn choose<L: $crate::lanes::Simd, R>(code: impl FnOnce() -> R) -> R {
            // The conditions are constants, so only one of the three functions is built.
            if const { matches!(L::SET, $crate::lanes::InstructionSet::Avx512) } {
                // SAFETY: only `Supported` names a lane type, after detecting its instructions.
                unsafe { avx512(code) }
            } else if const { matches!(L::SET, $crate::lanes::InstructionSet::Avx2) } {
                // SAFETY: only `Supported` names a lane type, after detecting its instructions.
                unsafe { avx2(code) }
            } else {
                portable(code)
            }
        }
        choose::<$L, _>($code)
    }};
}

/// [`vectorize`], for a closure that is `#[inline(always)]` already.
#[cfg(not(target_arch = "x86_64"))]
macro_rules! as_function {
    ($L:ty, $code:expr) => {{
        #[inline(never)]
        fn portable<L: $crate::lanes::Simd, R>(code: impl FnOnce() -> R) -> R {
            const { assert!(matches!(L::SET, $crate::lanes::InstructionSet::Portable)) };
            code()
        }
        portable::<$L, _>($code)
    }};
}
pub(crate) use as_function;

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
pub(super) use operators;

/// Calls an intrinsic of the enclosing module's instruction set.
#[cfg(target_arch = "x86_64")]
macro_rules! intrinsic {
    ($call:expr) => {
        // SAFETY: only `Supported` names these lane types, after detecting their
        // instructions, and the intrinsics called this way touch no memory.
        unsafe { $call }
    };
}
#[cfg(target_arch = "x86_64")]
pub(super) use intrinsic;
