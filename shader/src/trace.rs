//! Lanes that write GLSL instead of computing.
//!
//! Each operation becomes one local. Float locals are all `precise`, because the qualifier does
//! not reach into the functions that a result came from. A traced function has no side effects,
//! so equal expressions share a local and unused locals are left out.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::fmt::{self, Display, Formatter};
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Not, Sub};

use noiseloom_graph::Hasher;

use crate::limits::MAX_STATEMENTS;
use noiseloom_kernels::lanes::{Int, Mask, Real, SignedTable};
use noiseloom_kernels::rounding;

/// Tables that traced code reads, by the name of the array that must hold each.
pub type Gradients = BTreeMap<String, &'static SignedTable>;

/// The locals at which a trace gives up, which bounds its memory. Most locals are used, so such a
/// function would be past [`MAX_STATEMENTS`].
const MAX_LOCALS: usize = 2 * MAX_STATEMENTS;

#[derive(Default)]
struct Trace {
    /// The type and expression of each local.
    locals: Vec<(String, String)>,
    by_expression: HashMap<String, usize>,
    gradients: Gradients,
}

thread_local! {
    /// The function being traced. Lanes are `Copy` and `splat` takes no context to carry it in.
    static TRACE: RefCell<Trace> = RefCell::default();
}

/// Traces `body`, which gives the expression to return, into statements, unless it is too long.
///
/// It may trace other functions meanwhile, but no lane may pass from one to another.
pub fn statements(body: impl FnOnce() -> String) -> Option<(String, Gradients)> {
    let outer = TRACE.take();
    let result = body();
    let Trace { locals, gradients, .. } = TRACE.replace(outer);
    if locals.len() == MAX_LOCALS {
        return None;
    }

    let mut used = vec![false; locals.len()];
    locals_in(&result).for_each(|local| used[local] = true);
    let mut lines = vec![format!("    return {result};\n")];
    for (index, (kind, expression)) in locals.iter().enumerate().rev() {
        if used[index] {
            locals_in(expression).for_each(|local| used[local] = true);
            lines.push(format!("    {kind} t{index} = {expression};\n"));
        }
    }
    Some((lines.into_iter().rev().collect(), gradients))
}

/// The operations that it takes to compute what `body` traces. Inputs and constants are none.
pub fn operations(body: impl FnOnce() -> Vec<Float>) -> usize {
    let Some((text, _)) = statements(|| noiseloom_compiler::explain::list(body())) else {
        return MAX_LOCALS;
    };
    let expressions = text.lines().filter_map(|line| Some(line.split_once(" = ")?.1));
    expressions.filter(|expression| locals_in(expression).next().is_some()).count()
}

fn local(kind: &str, expression: String) -> usize {
    TRACE.with_borrow_mut(|Trace { locals, by_expression, .. }| {
        if locals.len() == MAX_LOCALS {
            return 0;
        }
        *by_expression.entry(expression).or_insert_with_key(|expression| {
            locals.push((kind.into(), expression.clone()));
            locals.len() - 1
        })
    })
}

/// The name of a local of any type that holds `expression`.
pub fn named(kind: &str, expression: String) -> String {
    format!("t{}", local(kind, expression))
}

/// The first `len` floats of a GLSL array or vector.
pub fn elements(array: &str, len: usize) -> Vec<Float> {
    (0..len).map(|index| Float::of(format!("{array}[{index}]"))).collect()
}

/// The names and numbers in GLSL.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
}

fn locals_in(expression: &str) -> impl Iterator<Item = usize> {
    words(expression).filter_map(|word| word.strip_prefix('t')?.parse().ok())
}

/// A float as its bits, since glslang can misround a decimal.
pub fn literal(value: f32) -> String {
    format!("uintBitsToFloat({:#010x}u)", value.to_bits())
}

/// Implements trait methods that are one expression each. Inlining them into the kernels would
/// only make this crate slow to build.
macro_rules! methods {
    ($(fn $name:ident($($parameters:tt)*) -> $result:ty = $body:expr;)+) => {$(
        #[inline(never)]
        fn $name($($parameters)*) -> $result {
            $body
        }
    )+};
}

macro_rules! lane {
    ($(#[$doc:meta])* $name:ident = $kind:literal; $($trait:ident $method:ident $symbol:literal),*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name(usize);

        impl $name {
            /// The local that holds `expression`, which may display other lanes.
            pub fn of(expression: impl Into<String>) -> Self {
                Self(local($kind, expression.into()))
            }
        }

        impl Display for $name {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                write!(f, "t{}", self.0)
            }
        }

        $(impl $trait for $name {
            type Output = Self;

            #[inline(never)]
            fn $method(self, other: Self) -> Self {
                Self::of(format!("{self} {} {other}", $symbol))
            }
        })*
    };
}

lane! {
    /// A `float`.
    Float = "precise float"; Add add "+", Sub sub "-", Mul mul "*"
}
lane! {
    /// An `int`.
    Integer = "int"; BitAnd bitand "&", BitOr bitor "|", BitXor bitxor "^"
}
lane! {
    /// A `bool`.
    Flag = "bool"; BitAnd bitand "&&", BitOr bitor "||"
}

/// Hashes overflow, and Metal, which MoltenVK translates to, defines that only without a sign.
macro_rules! wrapping {
    ($($trait:ident $method:ident $symbol:literal),+) => {$(
        impl $trait for Integer {
            type Output = Self;

            #[inline(never)]
            fn $method(self, other: Self) -> Self {
                Self::of(format!("int(uint({self}) {} uint({other}))", $symbol))
            }
        }
    )+};
}

wrapping!(Add add "+", Sub sub "-", Mul mul "*");

impl Neg for Float {
    type Output = Self;

    fn neg(self) -> Self {
        Self::of(format!("-{self}"))
    }
}

impl Not for Flag {
    type Output = Self;

    fn not(self) -> Self {
        Self::of(format!("!{self}"))
    }
}

impl Mask for Flag {
    fn splat(value: bool) -> Self {
        Self::of(value.to_string())
    }
}

impl Int for Integer {
    type Mask = Flag;

    methods! {
        fn splat(value: i32) -> Self = Self::of(format!("{value:#x}"));
        fn shift_left(self, bits: u32) -> Self = Self::of(format!("int(uint({self}) << {bits})"));
        fn shift_right(self, bits: u32) -> Self = Self::of(format!("{self} >> {bits}"));
        fn shift_right_unsigned(self, bits: u32) -> Self = Self::of(format!("int(uint({self}) >> {bits})"));
        fn multiply_high(self, other: Self) -> Self = Self::of(format!("nl_multiply_high({self}, {other})"));
        fn less(self, other: Self) -> Flag = Flag::of(format!("{self} < {other}"));
        fn equal(self, other: Self) -> Flag = Flag::of(format!("{self} == {other}"));
        fn select(mask: Flag, then: Self, otherwise: Self) -> Self = Self::of(format!("{mask} ? {then} : {otherwise}"));
    }
}

impl Integer {
    /// The components of an expression that gives an `ivec4`.
    pub fn quad(expression: String) -> [Self; 4] {
        let vector = named("ivec4", expression);
        ["x", "y", "z", "w"].map(|component| Self::of(format!("{vector}.{component}")))
    }
}

impl Float {
    /// The components of an expression that gives a `vec2`.
    pub fn pair(expression: String) -> [Self; 2] {
        let vector = named("vec2", expression);
        ["x", "y"].map(|component| Self::of(format!("{vector}.{component}")))
    }

    fn estimate_quotient(self, divisor: Self) -> Self {
        Self::of(format!("{self} / {divisor}"))
    }

    fn estimate_root(self) -> Self {
        Self::of(format!("sqrt({self})"))
    }
}

impl Real for Float {
    type Mask = Flag;
    type Int = Integer;

    methods! {
        fn splat(value: f32) -> Self = Self::of(literal(value));
        fn abs(self) -> Self = Self::of(format!("abs({self})"));
        fn floor(self) -> Self = Self::of(format!("floor({self})"));
        fn less(self, other: Self) -> Flag = Flag::of(format!("{self} < {other}"));
        fn less_or_equal(self, other: Self) -> Flag = Flag::of(format!("{self} <= {other}"));
        fn equal(self, other: Self) -> Flag = Flag::of(format!("{self} == {other}"));
        fn select(mask: Flag, then: Self, otherwise: Self) -> Self = Self::of(format!("{mask} ? {then} : {otherwise}"));
        fn to_int(self) -> Integer = Integer::of(format!("int({self})"));
        fn from_int(value: Integer) -> Self = Self::of(format!("float({value})"));
        fn to_bits(self) -> Integer = Integer::of(format!("floatBitsToInt({self})"));
        fn from_bits(bits: Integer) -> Self = Self::of(format!("intBitsToFloat({bits})"));
        fn divide(self, divisor: Self) -> Self = rounding::divide(self, divisor, Self::estimate_quotient);
        fn sqrt(self) -> Self = rounding::sqrt(self, Self::estimate_root, Self::estimate_quotient);
    }

    fn pick(table: &'static SignedTable, hash: Integer) -> Self {
        // A name made from the entries is the same in every function, with nothing to coordinate.
        let mut hasher = Hasher::default();
        table.entries().iter().for_each(|entry| hasher.write(&entry.to_le_bytes()));
        let name = format!("nl_gradients_{:016x}", (u128::from(hasher.finish()) >> 64) as u64);
        let entry = Self::of(format!("{name}[{}]", hash.shift_right_unsigned(28)));
        TRACE.with_borrow_mut(|trace| trace.gradients.insert(name, table));
        entry
    }

    #[inline(never)]
    fn grouped<R>(code: impl FnOnce() -> R) -> R {
        code()
    }

    fn gather(table: &[f32], index: Integer) -> Self {
        let first = Self::splat(table.first().copied().unwrap_or(0.0));
        table.iter().zip(0..).skip(1).fold(first, |below, (&entry, place)| {
            Self::select(index.less(Integer::splat(place)), below, Self::splat(entry))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_expressions_merge_and_unused_ones_are_left_out() {
        let (text, _) = statements(|| {
            let (a, b) = (Float::of("a"), Float::splat(0.1));
            let _unused = a * b;
            ((a + b) - (a + b)).to_string()
        })
        .unwrap();
        let expected = [
            "precise float t0 = a;",
            "precise float t1 = uintBitsToFloat(0x3dcccccdu);",
            "precise float t3 = t0 + t1;",
            "precise float t4 = t3 - t3;",
            "return t4;",
        ];
        assert_eq!(text.lines().map(str::trim).collect::<Vec<_>>(), expected);
    }
}
