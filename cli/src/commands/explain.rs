//! `noiseloom explain`.

use crate::area::{Area, Size};
use crate::options::{Chunk, RegionFlags};
use crate::source::Source;
use crate::{Result, messages, parse};

#[derive(clap::Args)]
#[command(mut_group("chunk", |group| group.requires("terrain")))]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// The number of samples along each axis
    #[arg(long, value_name = "WxH[xD]", default_value = "32x32x32")]
    #[arg(value_parser = parse::size, allow_hyphen_values = true)]
    size: Size,
    #[command(flatten)]
    placement: RegionFlags,
    /// Explain a terrain chunk in place of a field
    #[arg(long, conflicts_with = "size", help_heading = "Terrain")]
    terrain: bool,
    #[command(flatten, next_help_heading = "Terrain")]
    chunk: Chunk,
}

impl Args {
    pub fn run(self) -> Result {
        let size = if self.terrain { Size::Volume([self.chunk.side; 3]) } else { self.size };
        let area = self.placement.area(size)?;
        self.source.check_plane(area)?;
        let stack = match self.terrain {
            true => self.source.load_terrain(&self.chunk)?,
            false => self.source.load(area.dimensions())?,
        };
        let text = match area {
            Area::Volume(region) if self.terrain => {
                stack.explain_terrain(&self.chunk.terrain()?, region)
            }
            Area::Volume(region) => stack.explain(region),
            Area::Flat(region) => stack.explain(region),
        };
        let text = text.map_err(|error| self.source.blame(error))?;
        if let Area::Flat(_) = area {
            messages::note(format_args!("explaining {}", area.describe(&stack)));
        }
        messages::print(text.trim_end())
    }
}
