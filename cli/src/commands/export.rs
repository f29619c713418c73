//! `noiseloom export`.

use std::path::PathBuf;

use noiseloom::{ShaderLanguage, Stack};

use crate::area::Dimensions;
use crate::backend::vulkan;
use crate::source::Source;
use crate::{Result, messages, output};

#[derive(Clone, Copy)]
enum Format {
    Artifact,
    Text(ShaderLanguage),
    Spirv,
}

#[derive(clap::Args)]
#[command(mut_arg("output", |arg| arg.help("The one output to export [default: all]")))]
pub struct Args {
    /// The file to write: .noiseloom for an artifact, .glsl, .wgsl or .hlsl for functions, .spv for a
    /// compute shader (a shader is 2D with --plane)
    #[arg(short = 'o', value_name = "FILE")]
    file: PathBuf,
    /// What the names in a .glsl, .wgsl or .hlsl file start with [default: stack]
    #[arg(long, value_name = "NAME")]
    prefix: Option<String>,
    /// Add a compute shader that fills a region to the functions of such a file
    #[arg(long)]
    compute: bool,
    /// Export two outputs for terrain: --output or the first as the density, and this as the material
    #[arg(long, value_name = "NAME")]
    material: Option<String>,
    #[command(flatten)]
    source: Source,
}

impl Args {
    pub fn run(self) -> Result {
        let formats = [
            ("noiseloom", Format::Artifact),
            ("glsl", Format::Text(ShaderLanguage::Glsl)),
            ("wgsl", Format::Text(ShaderLanguage::Wgsl)),
            ("hlsl", Format::Text(ShaderLanguage::Hlsl)),
            ("spv", Format::Spirv),
        ];
        let format = output::format_of(&self.file, &formats)?;
        for (flag, is_given) in [("--prefix", self.prefix.is_some()), ("--compute", self.compute)] {
            if is_given && !matches!(format, Format::Text(_)) {
                return Err(format!("{flag} needs a .glsl, .wgsl or .hlsl file").into());
            }
        }
        self.source.check_destination(&self.file)?;
        let dimensions = match (format, self.source.plane) {
            (Format::Text(_) | Format::Spirv, Some(_)) => Dimensions::Two,
            (Format::Artifact, _) | (_, None) => Dimensions::Three,
        };
        let stack = match self.material.as_deref() {
            Some(material) => self.source.load_one(Some(material), dimensions)?,
            None => self.source.load(dimensions)?,
        };
        let bytes = self.compile(&stack, format).map_err(|error| match error.downcast_ref() {
            Some(noiseloom::Error::Prefix { .. }) => format!("--prefix: {error}"),
            _ => self.source.blame(error),
        })?;
        output::write_bytes(&self.file, &bytes)?;
        let space = match (format, dimensions) {
            (Format::Artifact, _) => format!("3D, and 2D in the plane {}", stack.plane()),
            (_, Dimensions::Two) => format!("2D in the plane {}", stack.plane()),
            (_, Dimensions::Three) => "3D".into(),
        };
        let (file, length) = (self.file.display(), bytes.len());
        messages::note(format_args!("wrote {file} ({length} bytes, {space})"));
        Ok(())
    }

    fn compile(&self, stack: &Stack, format: Format) -> Result<Vec<u8>> {
        let _spinner = messages::spinner("compiling");
        let (prefix, is_flat) =
            (self.prefix.as_deref().unwrap_or("stack"), self.source.plane.is_some());
        match format {
            Format::Artifact => vulkan::artifact(stack),
            Format::Text(language) => {
                let text = match (self.compute, is_flat) {
                    (false, true) => stack.to_shader::<2>(language, prefix),
                    (false, false) => stack.to_shader::<3>(language, prefix),
                    (true, true) => stack.to_compute_shader::<2>(language, prefix),
                    (true, false) => stack.to_compute_shader::<3>(language, prefix),
                };
                Ok(text?.into())
            }
            Format::Spirv => vulkan::spirv(stack, is_flat),
        }
    }
}
