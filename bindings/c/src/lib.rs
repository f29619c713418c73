//! Noiseloom's C interface. The comments of public items become `include/noiseloom.h`, so they
//! speak of C.
//!
//! A pointer to one thing is an `Option` of a reference, which is safe to use. Arrays and text are
//! raw pointers, which the module `argument` checks. No enum or `bool` comes in, as a value that
//! it cannot hold would be undefined behaviour before any check.

#![expect(unsafe_code, reason = "this is the C boundary")]
#![expect(clippy::missing_safety_doc, reason = "the top of the header has the rules of all calls")]

mod argument;
pub mod bricks;
pub mod catalogue;
pub mod export;
mod few;
pub mod fields;
pub mod ids;
pub mod info;
pub mod mesh;
pub mod node;
pub mod rays;
pub mod region;
pub mod scatter;
pub mod stack;
pub mod status;
pub mod vulkan;
