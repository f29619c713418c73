//! The Vulkan back end, on lavapipe with synchronization validation.
//!
//! `scripts/install-test-deps` installs what these tests need. They fail without it.

mod artifact;
mod drivers;
mod example;
mod fields;
mod functions;
mod lab;
mod olsen;
mod raw;
mod readers;
mod recording;
mod refusals;
mod spirv;
mod standalone;
mod support;
mod terrain;
