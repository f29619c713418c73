//! `noiseloom render`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use crate::area::{Area, Size};
use crate::backend::{Backend, Choice};
use crate::options::RegionFlags;
use crate::render::{Bands, Format, Style, range};
use crate::source::Source;
use crate::watch::watch;
use crate::{Result, messages, output, parse};

#[derive(clap::Args)]
pub struct Args {
    /// The file to write: .png, .r16, .f32, .npy, .tif or .exr
    #[arg(short = 'o', value_name = "FILE")]
    file: PathBuf,
    /// The number of samples along each axis
    #[arg(long, value_name = "WxH[xD]", default_value = "512x512")]
    #[arg(value_parser = parse::size, allow_hyphen_values = true)]
    size: Size,
    #[command(flatten)]
    placement: RegionFlags,
    #[command(flatten)]
    source: Source,
    /// The values that .png and .r16 span [default: the output's range]
    #[arg(long, value_name = "LOW,HIGH", value_parser = parse::range, allow_hyphen_values = true)]
    range: Option<RangeInclusive<f32>>,
    /// Write the file again whenever the stack file is saved
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    backend: Choice,
}

impl Args {
    pub fn run(self) -> Result {
        let format = output::format_of(&self.file, Format::EXTENSIONS)?;
        let area = self.placement.area(self.size)?;
        format.check(area)?;
        self.source.check_plane(area)?;
        self.source.check_destination(&self.file)?;
        if self.range.is_some() && !format.is_integer() {
            return Err(
                "--range is for .png and .r16; other formats hold the values as they are".into()
            );
        }
        if let Some(flag) = self.style.first_flag().filter(|_| format != Format::Png) {
            return Err(format!("{flag} is for .png files only").into());
        }
        let mut backend = self.backend.open()?;
        let mut draw = || self.draw(format, area, &mut backend);
        if self.watch { watch(&self.source.path, draw) } else { draw() }
    }

    fn draw(&self, format: Format, area: Area, backend: &mut Backend) -> Result {
        let stack = self.source.load_one(None, area.dimensions())?;
        // This refuses a bad region before any band of it is computed.
        area.bounds(&stack).map_err(|error| self.source.blame(error))?;
        let apron = self.style.needs_apron();
        if apron {
            area.with_apron(area).bounds(&stack).map_err(|error| {
                format!("{} (slopes need one more sample on each side)", self.source.blame(error))
            })?;
        }
        let range = match (self.range.clone(), format.least_share_of_range(&self.style)) {
            (Some(range), _) => range,
            (None, Some(share)) => {
                range::of_stack(&stack, area, share).map_err(|error| self.source.blame(error))?
            }
            (None, None) => stack.image_range(),
        };
        let painter = self.style.painter(range.into(), self.placement.step);
        let bands = Bands { stack: &stack, backend, area, apron, flip: self.style.flip };
        output::write(&self.file, format.least_bytes(area), |file| {
            format.write(bands, &painter, file)
        })?;
        messages::note(format_args!("wrote {} ({})", self.file.display(), area.describe(&stack)));
        Ok(())
    }
}
