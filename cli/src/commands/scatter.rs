//! `noiseloom scatter`.

use std::path::PathBuf;

use noiseloom::{Region, Scatter, ScatteredPoints, Stack};

use crate::area::{Area, Size};
use crate::backend::Choice;
use crate::options::RegionFlags;
use crate::source::Source;
use crate::{Result, messages, output, parse, points};

#[derive(clap::Args)]
#[command(mut_arg("origin", |it| it.help("The first corner of the box [default: 0,0,0]")))]
#[command(mut_arg("step", |it| it.help("The world units in each unit of --size")))]
#[command(mut_arg("output", |it| it.help(
    "The surface in 3D, or the first value in 2D: an output, or any named node [default: the first output]"
)))]
pub struct Args {
    /// The file to write: .csv
    #[arg(short = 'o', value_name = "FILE")]
    file: PathBuf,
    /// The least distance between two points, in world units
    #[arg(long, value_name = "D", value_parser = parse::finite::<f64>, allow_hyphen_values = true)]
    spacing: f64,
    /// The box, in steps: WxH scatters in a plane, and WxHxD on the surface where the output is 0
    #[arg(long, value_name = "WxH[xD]", default_value = "512x512")]
    #[arg(value_parser = parse::size, allow_hyphen_values = true)]
    size: Size,
    /// The output or named node that gives the share of points to keep, from 0 to 1 [default: keep all]
    #[arg(long, value_name = "NAME")]
    density: Option<String>,
    /// Chooses another set of points in the same world
    #[arg(long, value_name = "N", default_value = "0")]
    #[arg(value_parser = parse::seed, allow_hyphen_values = true)]
    scatter_seed: u64,
    #[command(flatten)]
    placement: RegionFlags,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    backend: Choice,
}

impl Args {
    pub fn run(self) -> Result {
        output::format_of(&self.file, &[("csv", ())])?;
        let area = self.placement.area(self.size)?;
        self.source.check_plane(area)?;
        self.source.check_destination(&self.file)?;
        let stack = self.source.load_all(self.density.as_deref(), area.dimensions())?;
        let count = match area {
            Area::Flat(region) => self.write(&stack, region)?,
            Area::Volume(region) => self.write(&stack, region)?,
        };
        let (file, place) = (self.file.display(), area.describe(&stack));
        let noun = if count == 1 { "point" } else { "points" };
        messages::note(format_args!("wrote {file} ({place}, {count} {noun})"));
        if let Area::Volume(_) = area {
            super::mesh::remark_on_heightmap(&stack);
        }
        Ok(())
    }

    /// Gives the number of points.
    fn write<const D: usize>(&self, stack: &Stack, region: Region<D>) -> Result<usize> {
        let mut scatter = Scatter::new(self.spacing).seed(self.scatter_seed);
        scatter.density.clone_from(&self.density);
        let mut found = [ScatteredPoints::default()];
        let filled = self.backend.open()?.fill_scatter(stack, &mut found, &scatter, &[region]);
        filled.map_err(|error| self.source.blame_request(error))?;
        let [found] = found;
        // Its id alone gives a row about this many.
        let least_bytes = 20 * found.len() as u64;
        output::write(&self.file, least_bytes, |file| points::write_csv(&found, stack, file))?;
        Ok(found.len())
    }
}
