//! `noiseloom terrain`.

use std::io::Write;
use std::path::PathBuf;

use noiseloom::{Bricks, ChunkState};

use crate::area::Area;
use crate::backend::Choice;
use crate::options::{Chunk, Placement};
use crate::source::Source;
use crate::{Result, messages, output, preview};

#[derive(Clone, Copy)]
enum Format {
    Bricks,
    Png,
}

#[derive(clap::Args)]
pub struct Args {
    /// The file to write: .bricks for the payload, .png for a picture of it
    #[arg(short = 'o', value_name = "FILE")]
    file: PathBuf,
    #[command(flatten)]
    chunk: Chunk,
    #[command(flatten)]
    placement: Placement,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    backend: Choice,
}

impl Args {
    pub fn run(self) -> Result {
        let formats = [("bricks", Format::Bricks), ("png", Format::Png)];
        let format = output::format_of(&self.file, &formats)?;
        let (terrain, side) = (self.chunk.terrain(), self.chunk.side);
        let region = self.placement.volume([side; 3])?;
        let stack = self.source.load_terrain(Area::Volume(region), &self.chunk)?;
        stack.density_bounds(&terrain, region).map_err(|error| self.source.blame(error))?;

        let mut chunks = [Bricks::default()];
        self.backend.open()?.fill_terrain(&stack, &mut chunks, &terrain, &[region])?;
        let [bricks] = chunks;
        let payload = bricks.to_bytes();
        output::write(&self.file, 0, |file| match format {
            Format::Bricks => file.write_all(&payload),
            Format::Png => preview::write_png(&bricks, !terrain.palette.is_empty(), file),
        })?;

        let content = match bricks.state() {
            ChunkState::Empty => "all air; the surface may be below --origin",
            ChunkState::Solid => "all solid; the surface may be above the chunk",
            _ => "air and solid",
        };
        let (file, bytes) = (self.file.display(), payload.len());
        messages::note(format_args!("wrote {file} ({side}³ cells in {bytes} bytes, {content})"));
        Ok(())
    }
}
