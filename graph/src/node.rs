//! Free-standing expressions, and the operators that combine them.

use std::fmt;
use std::ops::{
    Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Rem, RemAssign, Sub, SubAssign,
};
use std::sync::Arc;

use crate::compose::Sealed;
use crate::{
    Axis, Binary, Compose, Data, FastNoiseLite, Noise, Olsen, Op, Param, Source, Unary, White,
};

/// A value at every position. Cloning is cheap, and a node that is used twice is computed once.
///
/// Combine nodes with `+ - * / %` and the methods of [`Compose`]. Numbers, [`Noise`],
/// the other sources and [`Param`] convert into nodes. A number on the left of an operator must be
/// an `f64`.
#[derive(Clone)]
#[must_use]
pub struct Node(pub(crate) Arc<Definition>);

#[derive(Clone)]
pub(crate) struct Definition {
    pub op: Op,
    pub inputs: Vec<Node>,
    pub label: Option<Arc<str>>,
}

impl Node {
    /// `inputs` must be those of [`Op::inputs`].
    pub(crate) fn new(op: Op, inputs: impl Into<Vec<Node>>) -> Self {
        Self(Arc::new(Definition { op, inputs: inputs.into(), label: None }))
    }
}

/// Frees inputs in a loop, because the derived recursion overflows the stack on a deep graph.
impl Drop for Definition {
    fn drop(&mut self) {
        let mut pending = std::mem::take(&mut self.inputs);
        while let Some(node) = pending.pop() {
            if let Some(mut definition) = Arc::into_inner(node.0) {
                pending.append(&mut definition.inputs);
            }
        }
    }
}

/// Leaves out the inputs, which may be too deep to print.
impl fmt::Debug for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Node")
            .field("op", &self.0.op)
            .field("name", &self.0.label)
            .finish_non_exhaustive()
    }
}

/// The same value everywhere, rounded to `f32`.
pub fn constant(value: f64) -> Node {
    Node::new(Op::Constant(value), [])
}

/// The x coordinate of the position, as an `f32`.
pub fn x() -> Node {
    Node::new(Op::Coordinate(Axis::X), [])
}

/// The y coordinate of the position, as an `f32`.
pub fn y() -> Node {
    Node::new(Op::Coordinate(Axis::Y), [])
}

/// The z coordinate of the position, as an `f32`.
pub fn z() -> Node {
    Node::new(Op::Coordinate(Axis::Z), [])
}

macro_rules! conversions {
    ($($value:ident: $type:ty => $node:expr,)+) => {$(
        impl From<$type> for Node {
            fn from($value: $type) -> Self {
                $node
            }
        }
    )+};
}

conversions! {
    value: f64 => constant(value),
    value: f32 => constant(value.into()),
    value: i32 => constant(value.into()),
    noise: Noise => Self::new(Op::Noise(noise), []),
    olsen: Olsen => Self::new(Op::Source(Source::Olsen(olsen)), []),
    white: White => Self::new(Op::Source(Source::White(white)), []),
    noise: FastNoiseLite => Self::new(Op::Source(Source::FastNoiseLite(Box::new(noise))), []),
    data: Data => Self::new(Op::Source(Source::Data(Box::new(data))), []),
    param: Param => Self::new(Op::Param(param), []),
}

macro_rules! operator {
    ($type:ty, $trait:ident, $method:ident, $function:ident) => {
        impl<T: Into<Node>> $trait<T> for $type {
            type Output = Node;

            fn $method(self, other: T) -> Node {
                Node::new(Op::Binary(Binary::$function), [self.into(), other.into()])
            }
        }

        // Only `f64`: with a second number type, `(1.0 - a).abs()` could not infer its literal.
        impl $trait<$type> for f64 {
            type Output = Node;

            fn $method(self, other: $type) -> Node {
                constant(self).$method(other)
            }
        }
    };
}

macro_rules! operators {
    ($($type:ty),+) => {$(
        operator!($type, Add, add, Add);
        operator!($type, Sub, sub, Subtract);
        operator!($type, Mul, mul, Multiply);
        operator!($type, Div, div, Divide);
        operator!($type, Rem, rem, Modulo);

        impl Neg for $type {
            type Output = Node;

            fn neg(self) -> Node {
                Node::new(Op::Unary(Unary::Negate), [self.into()])
            }
        }
    )+};
}

macro_rules! composable {
    ($($type:ty),+) => {$(
        operators!($type, &$type);

        impl From<&$type> for Node {
            fn from(value: &$type) -> Self {
                value.to_node()
            }
        }

        impl Compose for $type {}

        impl Sealed for $type {
            fn to_node(&self) -> Node {
                self.clone().into()
            }
        }
    )+};
}

composable!(Node, Noise, Olsen, White, FastNoiseLite, Data, Param);
composable!(crate::DampedNoise, crate::RidgedMulti);

macro_rules! assignments {
    ($($trait:ident, $method:ident, $operator:tt;)+) => {$(
        impl<T: Into<Node>> $trait<T> for Node {
            fn $method(&mut self, other: T) {
                *self = &*self $operator other;
            }
        }
    )+};
}

assignments! {
    AddAssign, add_assign, +;
    SubAssign, sub_assign, -;
    MulAssign, mul_assign, *;
    DivAssign, div_assign, /;
    RemAssign, rem_assign, %;
}
