//! The Vulkan back end, on lavapipe with synchronization validation.
//!
//! `scripts/install-test-deps` installs what these tests need. They fail without it.

mod api;
mod artifact;
mod bounds;
mod compactions;
mod compilers;
mod drivers;
mod example;
mod failures;
mod fields;
mod functions;
mod hardware;
mod lab;
mod languages;
mod limits;
mod olsen;
mod producers;
mod radeon;
mod raw;
mod readers;
mod recording;
mod refusals;
mod shim;
mod skipping;
mod spirv;
mod standalone;
mod support;
mod terrain;
