//! Runs the binary, and decodes what it writes.

mod artifacts;
mod errors;
mod files;
mod images;
mod import;
mod manual;
mod ranges;
mod remarks;
mod reports;
mod support;
mod values;
#[cfg(feature = "vulkan")]
mod vulkan;
