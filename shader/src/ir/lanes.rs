//! Lanes that [`trace`] operations instead of computing them.

use std::array;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Not, Sub};

use noiseloom_kernels::lanes::{Int, Mask, Real, SignedTable, index_within};
use noiseloom_kernels::rounding;

use super::trace::{self, operation};
use super::{Bundle, Host, Local, Operation, Type};

/// Implements trait methods that are one operation each. Inlining them into the kernels would only
/// make this crate slow to build.
macro_rules! methods {
    ($(fn $name:ident($($parameters:tt)*) -> $result:ty = $operation:expr, [$($operand:expr),*];)+) => {$(
        #[inline(never)]
        fn $name($($parameters)*) -> $result {
            operation($operation, &[$($operand.0),*])
        }
    )+};
}

macro_rules! lane {
    ($name:ident is $kind:ident $(, $trait:ident $method:ident $operation:ident)*) => {
        #[derive(Clone, Copy, Debug)]
        pub struct $name(pub(super) Local);

        impl Bundle for $name {
            fn unpack(&self, locals: &mut Vec<Local>) {
                locals.push(self.0);
            }

            fn pack(next: &mut dyn FnMut(Type) -> Local) -> Self {
                Self(next(Type::$kind))
            }
        }

        $(impl $trait for $name {
            type Output = Self;

            methods! { fn $method(self, other: Self) -> Self = Operation::$operation, [self, other]; }
        })*
    };
}

lane!(Float is Float, Add add Add, Sub sub Subtract, Mul mul Multiply);
lane!(Integer is Int, Add add Add, Sub sub Subtract, Mul mul Multiply, BitAnd bitand And, BitOr bitor Or, BitXor bitxor Xor);
lane!(Flag is Bool, BitAnd bitand And, BitOr bitor Or);
lane!(Quad is Quad);

impl Host {
    /// The lane that it gives for these operands.
    pub fn read<T: Bundle>(self, operands: &[Integer]) -> T {
        operation(Operation::Host(self), &Vec::from_iter(operands.iter().map(|it| it.0)))
    }

    /// The first elements of an array or a vector.
    pub fn elements<T: Bundle, const N: usize>(name: &'static str) -> [T; N] {
        array::from_fn(|index| Self::Element(name, index).read(&[]))
    }
}

impl Quad {
    /// A row of a constant table. The index must be inside it.
    pub fn gather(rows: &[[u32; 4]], index: Integer) -> Self {
        operation(Operation::GatherQuad(trace::quad_table(rows)), &[index.0])
    }

    pub fn components(self) -> [Integer; 4] {
        array::from_fn(|index| operation(Operation::Component(index), &[self.0]))
    }
}

impl Integer {
    /// A constant, from an index or a count that the limits on a shader keep small.
    pub fn index(index: usize) -> Self {
        Self::splat(index as i32)
    }
}

impl Float {
    methods! {
        fn estimate_quotient(self, by: Self) -> Self = Operation::EstimateQuotient, [self, by];
        fn estimate_root(self) -> Self = Operation::EstimateRoot, [self];
    }
}

impl Neg for Float {
    type Output = Self;

    methods! { fn neg(self) -> Self = Operation::Negate, [self]; }
}

impl Not for Flag {
    type Output = Self;

    methods! { fn not(self) -> Self = Operation::Not, [self]; }
}

impl Mask for Flag {
    methods! { fn splat(value: bool) -> Self = Operation::Constant(value.into()), []; }
}

impl Int for Integer {
    type Mask = Flag;

    methods! {
        fn splat(value: i32) -> Self = Operation::Constant(value as u32), [];
        fn shift_left(self, bits: u32) -> Self = Operation::ShiftLeft(bits), [self];
        fn shift_right(self, bits: u32) -> Self = Operation::ShiftRight(bits), [self];
        fn shift_right_unsigned(self, bits: u32) -> Self = Operation::ShiftRightUnsigned(bits), [self];
        fn multiply_high(self, other: Self) -> Self = Operation::Host(Host::Function("nl_multiply_high")), [self, other];
        fn less(self, other: Self) -> Flag = Operation::Less, [self, other];
        fn equal(self, other: Self) -> Flag = Operation::Equal, [self, other];
        fn select(mask: Flag, then: Self, otherwise: Self) -> Self = Operation::Select, [mask, then, otherwise];
    }
}

impl Real for Float {
    type Mask = Flag;
    type Int = Integer;

    methods! {
        fn splat(value: f32) -> Self = Operation::Constant(value.to_bits()), [];
        fn abs(self) -> Self = Operation::Abs, [self];
        fn floor(self) -> Self = Operation::Floor, [self];
        fn less(self, other: Self) -> Flag = Operation::Less, [self, other];
        fn less_or_equal(self, other: Self) -> Flag = Operation::LessOrEqual, [self, other];
        fn equal(self, other: Self) -> Flag = Operation::Equal, [self, other];
        fn select(mask: Flag, then: Self, otherwise: Self) -> Self = Operation::Select, [mask, then, otherwise];
        fn to_int(self) -> Integer = Operation::Convert, [self];
        fn from_int(value: Integer) -> Self = Operation::Convert, [value];
        fn to_bits(self) -> Integer = Operation::Reinterpret, [self];
        fn from_bits(bits: Integer) -> Self = Operation::Reinterpret, [bits];
        fn pick(table: &'static SignedTable, hash: Integer) -> Self = Operation::Gather(trace::table(table.entries())), [hash.shift_right_unsigned(28)];
    }

    fn gather(table: &[f32], index: Integer) -> Self {
        match table {
            [] => Self::splat(0.0),
            _ => operation(Operation::Gather(trace::table(table)), &[index_within(index, table).0]),
        }
    }

    /// Both parts convert exactly, so the sum is the only rounding.
    #[inline(never)]
    fn from_wide_int(value: Integer) -> Self {
        Self::from_int(value & Integer::splat(!0xff)) + Self::from_int(value & Integer::splat(0xff))
    }

    /// Each column is a table of its own, so a shader has none of the padding.
    #[inline(never)]
    fn look_up<const N: usize, const WIDTH: usize>(
        table: &'static [[f32; WIDTH]; 256],
        byte: Integer,
    ) -> [Self; N] {
        let index = byte & Integer::splat(0xff);
        array::from_fn(|place| {
            operation(Operation::Gather(trace::table(&table.map(|row| row[place]))), &[index.0])
        })
    }

    #[inline(never)]
    fn grouped<R>(code: impl FnOnce() -> R) -> R {
        code()
    }

    #[inline(never)]
    fn divide(self, divisor: Self) -> Self {
        rounding::divide(self, divisor, Self::estimate_quotient)
    }

    fn rough_inverse(self) -> Self {
        Self::splat(1.0).estimate_quotient(self)
    }

    #[inline(never)]
    fn sqrt(self) -> Self {
        rounding::sqrt(self, Self::estimate_root, Self::estimate_quotient)
    }
}
