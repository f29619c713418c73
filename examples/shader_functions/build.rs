//! Exports the stacks, and puts the shader where it can include them.

use std::path::PathBuf;
use std::{env, fs};

use noiseloom::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let load = |path: &str| {
        println!("cargo::rerun-if-changed={path}");
        Graph::load(path)?.compile()
    };
    let climate = load("../../stacks/climate.toml")?.with_plane(Plane::Xz);
    fs::write(out.join("climate.glsl"), climate.to_glsl::<2>("climate")?)?;
    fs::write(out.join("clouds.glsl"), load("../../stacks/clouds.toml")?.to_glsl::<3>("clouds")?)?;

    println!("cargo::rerun-if-changed=src/weather.comp");
    fs::copy("src/weather.comp", out.join("weather.comp"))?;
    Ok(())
}
