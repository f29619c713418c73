//! Runs the binary, and decodes what it writes.

mod artifacts;
mod blocks;
mod errors;
mod files;
mod images;
mod import;
mod manual;
mod meshes;
mod ranges;
mod remarks;
mod reports;
mod scatter;
mod support;
mod values;
#[cfg(feature = "vulkan")]
mod vulkan;
