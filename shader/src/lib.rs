//! A program as GLSL compute passes.
//!
//! There are two layers:
//!
//! - *Values.* `library` turns a position and a [`table`] into values, and `culling` a box into a
//!   verdict. Their arithmetic is the kernels' own, recorded by `trace`. They know nothing of
//!   buffers or workgroups.
//! - *Passes.* [`passes`] lists the dispatches and barriers of a batch, [`records`] is what they
//!   read about it, and [`shader`] wraps the values in the text under `shaders/`.
//!
//! Only numbers go into a pass, and into the one shader of [`standalone`]. [`export`] wraps the
//! values for the user's own shader, and is the one place where a name from a stack can appear.

pub mod cost;
mod culling;
pub mod export;
mod fields;
mod library;
mod limits;
mod olsen;
mod order;
pub mod passes;
pub mod pyramids;
mod queries;
pub mod records;
pub mod shader;
mod sources;
pub mod standalone;
pub mod table;
mod trace;
