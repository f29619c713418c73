//! Noiseloom's shaders: from a program to GLSL, WGSL, HLSL and SPIR-V.
//!
//! 1. `values` runs the kernels on lanes that record what is done to them. That gives the typed
//!    functions of `ir`, which turn a position and a [`table`] into values, or a box into a verdict.
//! 2. [`passes`] joins those functions with the text under `glsl/`, which knows of buffers and
//!    workgroups. [`standalone`] and [`export`] wrap them for other engines.
//! 3. `spirv` translates a whole shader, with the feature of that name.
//!
//! Only numbers go into a pass. [`export`] is the one place where a name from a stack can appear.
//!
//! This crate is an implementation detail of `noiseloom` and has no stable API of its own.

#![forbid(unsafe_code)]

pub mod cost;
pub mod export;
mod ir;
pub mod passes;
#[cfg(feature = "spirv")]
pub mod spirv;
pub mod standalone;
mod values;

pub use ir::ShaderLanguage;
pub use values::culling::substituted;
pub use values::table;
