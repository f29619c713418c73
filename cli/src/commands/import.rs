//! `noiseloom import`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use noiseloom::{Compile, FastNoiseLite, GodotNoise};

use crate::{Result, messages, output};

/// A scene may hold meshes and images as text. A larger file is surely something else.
const MOST_MEBIBYTES: u64 = 256;

/// A noise that cannot be sampled this far out gets a warning.
const USUAL_DISTANCE: f64 = 1024.0;

#[derive(clap::Args)]
pub struct Args {
    /// A resource (.tres) or a scene (.tscn) of Godot 4
    #[arg(value_name = "GODOT_FILE")]
    path: PathBuf,
    /// The stack file to write, a .toml [default: standard output]
    #[arg(short = 'o', value_name = "FILE")]
    file: Option<PathBuf>,
    /// The id of the noise to take from a file that has several
    #[arg(long, value_name = "ID")]
    resource: Option<String>,
    /// Take every noise, each as an output
    #[arg(long, conflicts_with = "resource")]
    all: bool,
}

impl Args {
    pub fn run(self) -> Result {
        if let Some(file) = &self.file {
            output::format_of(file, &[("toml", ())])?;
            if file
                .canonicalize()
                .is_ok_and(|it| self.path.canonicalize().is_ok_and(|own| own == it))
            {
                return Err(format!("cannot write {}: it is the Godot file", file.display()).into());
            }
        }
        let text = self.convert().map_err(|error| format!("{}: {error}", self.path.display()))?;
        let Some(file) = &self.file else { return messages::print(text.trim_end()) };
        output::write_bytes(file, text.as_bytes())?;
        messages::note(format_args!("wrote {}", file.display()));
        Ok(())
    }

    fn convert(&self) -> Result<String> {
        let bytes = read(&self.path).map_err(|error| format!("cannot read the file: {error}"))?;
        let noises = self.choose(FastNoiseLite::from_godot(bytes)?)?;
        let text = GodotNoise::to_toml(&noises)?;
        for GodotNoise { name, noise, remarks, .. } in &noises {
            let stack = noise.compile().map_err(|error| format!("{name}: {error}"))?;
            remarks
                .iter()
                .for_each(|remark| messages::note(format_args!("note: {name}: {remark}")));
            if stack.sample([USUAL_DISTANCE; 3]).is_err() {
                messages::note(format_args!(
                    "warning: {name}: its finest octave leaves the 32-bit lattice within \
                     {USUAL_DISTANCE} units of the origin, and requests past that are refused"
                ));
            }
        }
        Ok(text)
    }

    fn choose(&self, noises: Vec<GodotNoise>) -> Result<Vec<GodotNoise>> {
        let problem = match &self.resource {
            Some(id) => match noises.iter().find(|it| it.name == *id) {
                Some(chosen) => return Ok(vec![chosen.clone()]),
                None => format!("it has no noise {id:?}"),
            },
            None if self.all || noises.len() == 1 => return Ok(noises),
            None => format!("it has {} noises", noises.len()),
        };
        // An id says little, so each is shown with what uses it.
        noises.iter().for_each(|noise| messages::note(format_args!("found {noise}")));
        let ids = Vec::from_iter(noises.iter().map(|it| it.name.as_str())).join(", ");
        Err(format!("{problem}; pass --all, or --resource with one of {ids}").into())
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let (mut bytes, most) = (Vec::new(), MOST_MEBIBYTES << 20);
    let file = File::open(path)?;
    // A pipe tells no length.
    if file.metadata()?.len() > most || file.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
        return Err(io::Error::other(format!("it is larger than {MOST_MEBIBYTES} MiB")));
    }
    Ok(bytes)
}
