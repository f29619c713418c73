//! The WebAssembly module under the JavaScript package, whose interface is in `ts/`.
//!
//! Samples cross as typed arrays. Descriptions cross as JSON, and so does an error.

mod catalogue;
mod graph;
mod images;
mod problem;
mod region;
mod rust_code;
mod stack;
mod syntax;

use noiseloom::{FastNoiseLite, GodotNoise};
use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

use problem::{Problem, Result};

/// A stack file with each noise of a Godot file, and their names and remarks.
#[wasm_bindgen]
pub fn import_godot(file: &[u8]) -> Result<String> {
    let noises = FastNoiseLite::from_godot(file)?;
    let text = GodotNoise::to_toml(&noises)?;
    let noises = noises.iter().map(|it| json!({ "name": it.name, "remarks": it.remarks }));
    Ok(json!({ "text": text, "noises": Vec::from_iter(noises) }).to_string())
}

/// Reads a keyword of the library, such as a plane.
fn keyword<T: std::str::FromStr<Err: std::fmt::Display>>(text: &str) -> Result<T> {
    text.parse().map_err(Problem::new)
}
