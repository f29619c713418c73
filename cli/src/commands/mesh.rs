//! `noiseloom mesh`.

use std::path::PathBuf;

use noiseloom::{ChunkState, Mesh, Plane, Stack};

use crate::area::{Area, Dimensions};
use crate::backend::Choice;
use crate::glb::Glb;
use crate::options::RegionFlags;
use crate::source::Source;
use crate::{Result, messages, output, parse, preview};

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Glb,
    Png,
}

#[derive(clap::Args)]
#[command(mut_arg("plane", |plane| plane.hide(true)))]
#[command(mut_arg("origin", |it| it.help("The first corner of the first cell [default: 0,0,0]")))]
#[command(mut_arg("step", |it| it.help("The side of a cell, in world units")))]
#[command(mut_arg("output", |it| it.help(
    "The density, which is solid above 0: an output, or any named node [default: the first output]"
)))]
pub struct Args {
    /// The file to write: .glb for the mesh, .png for a picture of it
    #[arg(short = 'o', value_name = "FILE")]
    file: PathBuf,
    /// The number of cells along each axis
    #[arg(long, value_name = "WxHxD", default_value = "64x64x64")]
    #[arg(value_parser = parse::volume, allow_hyphen_values = true)]
    size: [u32; 3],
    #[command(flatten)]
    placement: RegionFlags,
    #[command(flatten)]
    source: Source,
    /// Leave out the stack's other outputs, which a .glb holds as vertex attributes named _NAME
    #[arg(long)]
    no_attributes: bool,
    #[command(flatten)]
    backend: Choice,
}

impl Args {
    pub fn run(self) -> Result {
        let format = output::format_of(&self.file, &[("glb", Format::Glb), ("png", Format::Png)])?;
        let region = self.placement.volume(self.size)?;
        let area = Area::Volume(region);
        self.source.check_plane(area)?;
        self.source.check_destination(&self.file)?;
        let stack = match format == Format::Png || self.no_attributes {
            true => self.source.load_one(None, Dimensions::Three)?,
            false => self.source.load_all(None, Dimensions::Three)?,
        };

        let mut meshes = [Mesh::default()];
        let filled = self.backend.open()?.fill_meshes(&stack, &mut meshes, &[region]);
        filled.map_err(|error| self.source.blame_request(error))?;
        let [mesh] = meshes;
        match format {
            Format::Glb => {
                let glb = Glb::new(&mesh, stack.output_names().skip(1))?;
                output::write(&self.file, glb.bytes.into(), |file| glb.write(file))?;
            }
            Format::Png => output::write_bytes(&self.file, &preview::mesh::png(&mesh)?)?,
        }

        let content = match mesh.state() {
            ChunkState::Empty => "no triangles: all air; the surface may be below --origin".into(),
            ChunkState::Solid => "no triangles: all solid; the surface may be above the box".into(),
            _ => {
                format!("{} vertices, {} triangles", mesh.vertex_count(), mesh.indices().len() / 3)
            }
        };
        let (file, size) = (self.file.display(), area.size());
        let density = surface_name(&stack);
        messages::note(format_args!("wrote {file} ({size} cells of {density:?}, {content})"));
        remark_on_heightmap(&stack);
        Ok(())
    }
}

fn surface_name(stack: &Stack) -> &str {
    stack.output_names().next().unwrap_or_default()
}

/// A heightmap passes 0 along upright walls, which is seldom the surface that was meant.
pub fn remark_on_heightmap(stack: &Stack) {
    if stack.plane() == Plane::Xz {
        messages::note(format_args!(
            "{:?} looks like a heightmap, and was taken as a density; for its ground, subtract y from it",
            surface_name(stack)
        ));
    }
}
