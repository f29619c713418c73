//! From a stack's values to a file: [`Bands`] computes those of a [`Canvas`] in the order of a
//! [`Layout`], a painter turns them into pixels, and a [`Format`] encodes those.

mod bands;
mod blocks;
mod canvas;
mod colormap;
mod encode;
mod format;
mod ids;
mod layout;
mod paint;
mod projection;
pub mod range;
mod scale;
mod slope;
mod survey;

pub use bands::Bands;
pub use blocks::{IdFlags, IdType, Ids};
pub use canvas::Canvas;
pub use format::Format;
pub use layout::Layout;
pub use paint::Style;
pub use projection::{Projected, ProjectionFlags};
pub use scale::Scale;
