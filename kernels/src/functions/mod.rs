//! The functions of values, each defined in one place with its value, bounds and derivative.
//!
//! Its cost needs no number: a back end that wants it counts the operations of the value.
//!
//! Bounds apply the function itself to the ends of its inputs. Rounding, flushing and saturating
//! never reverse an order, so the result bounds the computed value with no margin. Only the
//! polynomials of [`elementary`](crate::elementary) need one.

mod algebra;
pub mod binary;
mod choices;
pub mod unary;

pub use algebra::{Algebra, Moving};
pub use binary::{BinaryFunction, binary, binary_bounds};
pub use choices::{confine, confine_bounds, fade, fade_bounds, select, select_bounds};
pub use unary::{UnaryFunction, unary, unary_bounds};
