//! The stack file, and the flags that change what it computes.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use noiseloom::{Compile, Graph, Lod, Plane, Stack};

use crate::Result;
use crate::area::Area;
use crate::options::{self, Chunk};

/// No stack file is longer than this.
const MOST_BYTES: u64 = 16 << 20;

#[derive(clap::Args)]
pub struct Source {
    /// The stack file
    #[arg(value_name = "STACK")]
    pub path: PathBuf,
    /// The stack's output to use [default: its first]
    #[arg(long, value_name = "NAME")]
    output: Option<String>,
    /// The seed, from 0 to 2^64 - 1 [default: the file's]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Set a parameter of the stack; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = options::assignment)]
    set: Vec<(String, f32)>,
    /// Level of detail: off, auto, or a spacing in world units [default: the file's]
    #[arg(long, value_parser = options::lod, allow_negative_numbers = true)]
    lod: Option<Lod>,
    /// The plane of a 2D region: xy, xz or yz [default: xz for a heightmap, else xy]
    #[arg(long)]
    pub plane: Option<Plane>,
}

impl Source {
    /// The stack with just the chosen output, to be sampled in `area`.
    pub fn load(&self, area: Area) -> Result<Stack> {
        let stack = self.load_outputs(area)?;
        // Other outputs would have a say in the default plane.
        match stack.output_names().collect::<Vec<_>>()[..] {
            [first, _, ..] => Ok(stack.output(first)?),
            _ => Ok(stack.clone()),
        }
    }

    /// Like [`load`](Self::load), with the output of the materials too if `chunk` has several.
    pub fn load_terrain(&self, area: Area, chunk: &Chunk) -> Result<Stack> {
        let stack = self.load(area)?;
        let density = stack.output_names().next().expect("a stack has an output");
        let mut others = stack.graph().output_names().filter(|&name| name != density);
        let has_several = chunk.terrain().materials() > 1;
        match chunk.material.as_deref().or_else(|| others.next().filter(|_| has_several)) {
            Some(material) => {
                Ok(stack.outputs(&[density, material]).map_err(|e| format!("--material: {e}"))?)
            }
            None => Ok(stack.clone()),
        }
    }

    /// Like [`load`](Self::load), with every output unless one was chosen.
    pub fn load_outputs(&self, area: Area) -> Result<Stack> {
        if self.plane.is_some() && matches!(area, Area::Volume(_)) {
            return Err("--plane needs a 2D region (--size WxH), and this one is 3D".into());
        }
        self.load_all()
    }

    /// Like [`load_outputs`](Self::load_outputs), for any region.
    pub fn load_all(&self) -> Result<Stack> {
        let graph = Graph::load(&self.path)?;
        let mut stack = graph.compile().map_err(|error| self.blame(error))?;
        if let Some(name) = &self.output {
            stack = stack.output(name).map_err(|error| format!("--output: {error}"))?;
        }
        for (name, value) in &self.set {
            stack = stack.with_param(name, *value).map_err(|error| format!("--set: {error}"))?;
        }
        stack = stack.with_seed(self.seed.unwrap_or(stack.seed()));
        stack = stack.with_lod(self.lod.unwrap_or(stack.lod()));
        Ok(self.plane.map_or(stack.clone(), |plane| stack.with_plane(plane)))
    }

    /// A message that names this file as the place of `error`.
    pub fn blame(&self, error: impl Display) -> String {
        format!("{}: {error}", self.path.display())
    }
}

/// The bytes of a stack file, unless it is missing or is a pipe, which can be read only once.
pub fn contents(path: &Path) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    let file = path.is_file().then(|| File::open(path))?.ok()?;
    file.take(MOST_BYTES).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
