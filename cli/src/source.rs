//! The stack file or artifact, and the flags that change what it computes.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use noiseloom::{Compile, Graph, Loader, Lod, MeshError, Plane, ScatterError, Stack};

use crate::area::{Area, Dimensions};
use crate::options::Chunk;
use crate::{Error, Result, data, messages, parse};

/// One more than an artifact may have, so that the library refuses a longer file.
const MOST_BYTES: u64 = (64 << 20) + 1;

#[derive(clap::Args)]
pub struct Source {
    /// The stack file, or an artifact (.noiseloom)
    #[arg(value_name = "STACK")]
    pub path: PathBuf,
    /// The output to use, or any named node of a stack file [default: the first output]
    #[arg(long, value_name = "NAME")]
    output: Option<String>,
    /// The seed, from 0 to 2^64 - 1 [default: the file's]
    #[arg(long, value_name = "N", value_parser = parse::seed, allow_hyphen_values = true)]
    seed: Option<u64>,
    /// Set a parameter of the stack; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse::assignment)]
    set: Vec<(String, f32)>,
    #[command(flatten)]
    pub data: data::Args,
    /// Level of detail: off, auto, or a spacing in world units [default: the file's]
    #[arg(long, value_parser = parse::lod, allow_hyphen_values = true)]
    lod: Option<Lod>,
    /// The plane of a 2D region: xy, xz or yz [default: the output's own, such as xz for a heightmap]
    #[arg(long)]
    pub plane: Option<Plane>,
    /// Compute every node at every sample; the values are the same
    #[arg(long)]
    no_skip: bool,
}

impl Source {
    /// The graph of a stack file, with the nodes that `--output` and `flag` name as outputs.
    fn graph(&self, flag: &str, second: Option<&str>) -> Result<Graph> {
        let output = self.output.as_deref();
        let mut loader = output.into_iter().chain(second).fold(Loader::new(), Loader::output);
        loader.load(&self.path).map_err(|error| match error.unknown_output() {
            Some(name) if Some(name) == output => format!("--output: {}", error.message()).into(),
            Some(_) => format!("{flag}: {}", error.message()).into(),
            None => error.into(),
        })
    }

    fn as_saved(&self, flag: &str, second: Option<&str>) -> Result<Stack> {
        let stack = if self.path.extension().is_some_and(|it| it.eq_ignore_ascii_case("noiseloom"))
        {
            let unreadable = |error| self.blame(format_args!("cannot read the file: {error}"));
            Stack::from_artifact(&head(&self.path).map_err(unreadable)?)
        } else {
            self.graph(flag, second)?.compile()
        };
        Ok(stack.map_err(|error| self.blame(error))?)
    }

    fn open(&self, material: Option<&str>) -> Result<Stack> {
        let mut stack = self.as_saved("--material", material)?;
        if let Some(name) = &self.output {
            stack = stack.output(name).map_err(|error| format!("--output: {error}"))?;
        }
        self.with_settings(stack)
    }

    fn with_settings(&self, mut stack: Stack) -> Result<Stack> {
        if self.no_skip {
            stack = stack.without_skipping().map_err(|error| self.blame(error))?;
        }
        for (name, value) in &self.set {
            stack = stack.with_param(name, *value).map_err(|error| format!("--set: {error}"))?;
        }
        for (name, values) in self.data.read(stack.graph().data())? {
            stack = stack.with_data(&name, &values).map_err(|error| format!("--data: {error}"))?;
        }
        stack = stack.with_seed(self.seed.unwrap_or(stack.seed()));
        stack = stack.with_lod(self.lod.unwrap_or(stack.lod()));
        Ok(self.plane.map_or(stack.clone(), |plane| stack.with_plane(plane)))
    }

    /// The stack, with every output unless one was chosen.
    pub fn load(&self, dimensions: Dimensions) -> Result<Stack> {
        Ok(with_warnings(self.open(None)?, dimensions))
    }

    /// The stack with just the chosen output, and with `material` as a second.
    pub fn load_one(&self, material: Option<&str>, dimensions: Dimensions) -> Result<Stack> {
        Ok(with_warnings(first_output_and(&self.open(material)?, material)?, dimensions))
    }

    /// The stack with the chosen output first, then its others, and the node that `--density` names.
    pub fn load_all(&self, density: Option<&str>, dimensions: Dimensions) -> Result<Stack> {
        let mut stack = self.as_saved("--density", density)?;
        if let Some(first) = self.output.as_deref() {
            let others = stack.output_names().filter(|&name| name != first);
            let names: Vec<&str> = [first].into_iter().chain(others).collect();
            stack = stack.outputs(&names).map_err(|error| format!("--output: {error}"))?;
        }
        Ok(with_warnings(self.with_settings(stack)?, dimensions))
    }

    /// The stack with the density's output, and that of the materials if `chunk` has several.
    pub fn load_terrain(&self, chunk: &Chunk) -> Result<Stack> {
        let has_several = chunk.terrain()?.materials() > 1;
        let stack = self.open(chunk.material.as_deref())?;
        let density = stack.output_names().next();
        // An artifact may have been saved with its outputs in another order than its graph's.
        let mut names = stack.output_names().chain(stack.graph().output_names());
        let other = names.find(|&name| has_several && Some(name) != density);
        let stack = first_output_and(&stack, chunk.material.as_deref().or(other))?;
        Ok(with_warnings(stack, Dimensions::Three))
    }

    /// Refuses a `--plane` that would have no effect.
    pub fn check_plane(&self, area: Area) -> Result {
        match (self.plane, area) {
            (Some(_), Area::Volume(_)) => {
                Err("--plane needs a 2D region, and this one is 3D".into())
            }
            _ => Ok(()),
        }
    }

    /// Refuses to write over the stack file or a file of data, under its own name or through a link.
    pub fn check_destination(&self, file: &Path) -> Result {
        let Ok(destination) = file.canonicalize() else { return Ok(()) };
        let data = self.data.paths().map(|path| (path, "read as data"));
        let mut inputs = [(self.path.as_path(), "the stack file")].into_iter().chain(data);
        match inputs.find(|input| input.0.canonicalize().is_ok_and(|it| it == destination)) {
            Some((_, role)) => Err(format!("cannot write {}: it is {role}", file.display()).into()),
            None => Ok(()),
        }
    }

    /// Puts the flag that is at fault before an error of a mesh or a scatter, or else this file.
    pub fn blame_request(&self, error: Error) -> Error {
        use noiseloom::Error::{Mesh, Range, Scatter};
        let flags = match error.downcast_ref() {
            Some(Mesh(MeshError::Size(_))) => "--size",
            Some(Scatter(ScatterError::Spacing(_))) => "--spacing",
            Some(Scatter(ScatterError::Size(_))) => "--size and --spacing",
            Some(Scatter(ScatterError::Density { .. })) => "--density",
            Some(noiseloom::Error::Region(_)) => "the box that --origin, --size and --step give",
            Some(Range(_)) => return self.blame(error).into(),
            _ => return error,
        };
        format!("{flags}: {error}").into()
    }

    /// A message that names this file as the place of `error`.
    pub fn blame(&self, error: impl Display) -> String {
        format!("{}: {error}", self.path.display())
    }
}

/// Prints a line for each setting that does nothing in requests with these dimensions.
fn with_warnings(stack: Stack, dimensions: Dimensions) -> Stack {
    let idle = match dimensions {
        Dimensions::Two => stack.idle_settings::<2>(),
        Dimensions::Three => stack.idle_settings::<3>(),
    };
    idle.iter().for_each(|setting| messages::note(format_args!("warning: {setting}")));
    stack
}

/// The stack of its first output, and of `material` as the second.
fn first_output_and(stack: &Stack, material: Option<&str>) -> Result<Stack> {
    let names: Vec<&str> = stack.output_names().take(1).chain(material).collect();
    if stack.output_names().eq(names.iter().copied()) {
        return Ok(stack.clone());
    }
    let flag = if material.is_some() { "--material" } else { "--output" };
    Ok(stack.outputs(&names).map_err(|error| format!("{flag}: {error}"))?)
}

/// The bytes of a stack file, unless it is missing or is a pipe, which can be read only once.
pub fn contents(path: &Path) -> Option<Vec<u8>> {
    path.is_file().then(|| head(path))?.ok()
}

fn head(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MOST_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}
