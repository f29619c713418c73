//! `noiseloom terrain`.

use std::path::PathBuf;

use noiseloom::{Bricks, ChunkState};

use crate::area::Area;
use crate::backend::Choice;
use crate::options::{Chunk, RegionFlags};
use crate::source::Source;
use crate::{Result, messages, output, preview};

#[derive(Clone, Copy)]
enum Format {
    Bricks,
    Png,
}

#[derive(clap::Args)]
#[command(mut_arg("plane", |plane| plane.hide(true)))]
pub struct Args {
    /// The file to write: .bricks for the payload, .png for a picture of it
    #[arg(short = 'o', value_name = "FILE")]
    file: PathBuf,
    #[command(flatten)]
    chunk: Chunk,
    #[command(flatten)]
    placement: RegionFlags,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    backend: Choice,
}

impl Args {
    pub fn run(self) -> Result {
        let formats = [("bricks", Format::Bricks), ("png", Format::Png)];
        let format = output::format_of(&self.file, &formats)?;
        let (terrain, side) = (self.chunk.terrain()?, self.chunk.side);
        let region = self.placement.volume([side; 3])?;
        self.source.check_plane(Area::Volume(region))?;
        self.source.check_destination(&self.file)?;
        let stack = self.source.load_terrain(&self.chunk)?;
        stack.density_bounds(&terrain, region).map_err(|error| self.source.blame(error))?;

        let mut chunks = [Bricks::default()];
        self.backend.open()?.fill_terrain(&stack, &mut chunks, &terrain, &[region])?;
        let [bricks] = chunks;
        let contents = match format {
            Format::Bricks => bricks.to_bytes(),
            Format::Png => preview::terrain::png(&bricks, self.chunk.has_palette())?,
        };
        output::write_bytes(&self.file, &contents)?;

        let content = match bricks.state() {
            ChunkState::Empty => "all air; the surface may be below --origin",
            ChunkState::Solid => "all solid; the surface may be above the chunk",
            _ => "air and solid",
        };
        let (file, bytes) = (self.file.display(), size_of_val(bricks.words()));
        messages::note(format_args!("wrote {file} ({side}³ cells in {bytes} bytes, {content})"));
        Ok(())
    }
}
