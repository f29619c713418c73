//! What a back end is asked to compute: a program with its seed, a level of detail and a place.
//!
//! None of these is compiled in, so one program serves every request. [`AtPosition`] computes one
//! with no shortcuts.

mod active_field;
mod active_source;
pub mod bricks;
mod corrections;
mod data;
pub mod density;
mod detail;
pub mod formulas;
mod grid;
pub mod ids;
mod in_boxes;
mod instance;
mod line;
mod lite;
pub mod mesh;
pub mod olsen;
mod reach;
mod reference;
mod runner;
pub mod scatter;
mod source_kernel;

pub use active_field::ActiveField;
pub use active_source::ActiveSource;
pub use data::Words;
pub use grid::{Grid, lod_spacing};
pub use in_boxes::{InBoxes, over_extent};
pub use instance::Instance;
pub use line::Line;
pub(crate) use reach::safe_radius;
pub use reference::AtPosition;
pub use runner::Runner;
pub use source_kernel::{SourceKernel, WithSource};
