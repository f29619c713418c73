//! From a stack's values to a file: [`Bands`] computes them, a painter turns them into pixels, and a
//! [`Format`] encodes those.

mod bands;
mod colormap;
mod encode;
mod format;
mod paint;
pub mod range;
mod scale;
mod survey;

pub use bands::Bands;
pub use format::Format;
pub use paint::Style;
