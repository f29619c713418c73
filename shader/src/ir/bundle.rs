//! Rust values that are a fixed list of locals, and so can pass through a call, a branch or a loop.

use std::array;

use noiseloom_kernels::fractal::{Sum, SumBounds};
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lattice::LatticeCoordinate;

use super::{Float, Local, Type};

pub trait Bundle: Sized {
    /// Appends its locals.
    fn unpack(&self, locals: &mut Vec<Local>);

    /// Takes its locals from `next`, in the order of [`unpack`](Self::unpack).
    fn pack(next: &mut dyn FnMut(Type) -> Local) -> Self;

    fn locals(&self) -> Vec<Local> {
        let mut locals = Vec::new();
        self.unpack(&mut locals);
        locals
    }
}

impl<T: Bundle, const N: usize> Bundle for [T; N] {
    fn unpack(&self, locals: &mut Vec<Local>) {
        self.iter().for_each(|element| element.unpack(locals));
    }

    fn pack(next: &mut dyn FnMut(Type) -> Local) -> Self {
        array::from_fn(|_| T::pack(next))
    }
}

macro_rules! tuple {
    ($($member:ident $index:tt),+) => {
        impl<$($member: Bundle),+> Bundle for ($($member,)+) {
            fn unpack(&self, locals: &mut Vec<Local>) {
                $(self.$index.unpack(locals);)+
            }

            fn pack(next: &mut dyn FnMut(Type) -> Local) -> Self {
                ($($member::pack(next),)+)
            }
        }
    };
}

tuple!(A 0, B 1);
tuple!(A 0, B 1, C 2);
tuple!(A 0, B 1, C 2, D 3);

/// Implements [`Bundle`] for a struct with these members.
macro_rules! bundle {
    ($name:ty: $($member:ident),+) => {
        impl $crate::ir::Bundle for $name {
            fn unpack(&self, locals: &mut Vec<$crate::ir::Local>) {
                $($crate::ir::Bundle::unpack(&self.$member, locals);)+
            }

            fn pack(next: &mut dyn FnMut($crate::ir::Type) -> $crate::ir::Local) -> Self {
                Self { $($member: $crate::ir::Bundle::pack(next)),+ }
            }
        }
    };
}

pub(crate) use bundle;

bundle!(Interval<Float>: low, high);
bundle!(LatticeCoordinate<Float>: cell, offset);
bundle!(Sum<Float>: total, weight);
bundle!(SumBounds<Float>: total, weight);
