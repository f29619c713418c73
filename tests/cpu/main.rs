//! The CPU back end and the facade. One target, so that it links once.

mod agreement;
mod cache_keys;
mod cellular;
mod definition;
mod displacements;
mod frozen;
mod gradients;
mod grid_paths;
mod idle;
mod image_ranges;
mod lod;
mod lookup;
mod manual;
mod olsen;
mod oracle;
mod planes;
mod quality;
mod refusals;
mod shaping;
mod skipping;
mod sources;
mod support;
mod terrain;
mod tiles;
