//! `noiseloom export`.

use std::io::Write;
use std::path::PathBuf;

use crate::backend::vulkan;
use crate::source::Source;
use crate::{Result, messages, output};

#[derive(Clone, Copy)]
enum Format {
    Artifact,
    Glsl,
    Spirv,
}

#[derive(clap::Args)]
#[command(mut_arg("output", |arg| arg.help("The one output to export [default: all]")))]
pub struct Args {
    /// The file to write: .noiseloom for an artifact, .glsl for functions, .spv for a compute shader
    /// (the last two are 2D with --plane)
    #[arg(short = 'o', value_name = "FILE")]
    file: PathBuf,
    /// What the names in a .glsl file start with [default: stack]
    #[arg(long, value_name = "NAME")]
    prefix: Option<String>,
    #[command(flatten)]
    source: Source,
}

impl Args {
    pub fn run(self) -> Result {
        let formats =
            [("noiseloom", Format::Artifact), ("glsl", Format::Glsl), ("spv", Format::Spirv)];
        let format = output::format_of(&self.file, &formats)?;
        if self.prefix.is_some() && !matches!(format, Format::Glsl) {
            return Err("--prefix needs a .glsl file".into());
        }
        let (stack, prefix) = (self.source.load_all()?, self.prefix.as_deref().unwrap_or("stack"));
        let spinner = messages::spinner("compiling");
        let bytes = match format {
            Format::Artifact => vulkan::artifact(&stack),
            Format::Glsl => {
                let text = if self.source.plane.is_some() {
                    stack.to_glsl::<2>(prefix)
                } else {
                    stack.to_glsl::<3>(prefix)
                };
                text.map(String::into_bytes).map_err(Into::into)
            }
            Format::Spirv => vulkan::spirv(&stack, self.source.plane.is_some()),
        };
        drop(spinner);
        let bytes = bytes.map_err(|error| self.source.blame(error))?;
        output::write(&self.file, bytes.len() as u64, |file| file.write_all(&bytes))?;
        messages::note(format_args!("wrote {} ({} bytes)", self.file.display(), bytes.len()));
        Ok(())
    }
}
