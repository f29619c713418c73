//! `noiseloom render`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use noiseloom::Stack;

use crate::area::{Area, Dimensions, Size};
use crate::backend::{Backend, Choice};
use crate::options::RegionFlags;
use crate::render::{
    Bands, Canvas, Format, IdFlags, Ids, Layout, Projected, ProjectionFlags, Style, range,
};
use crate::source::Source;
use crate::watch::watch;
use crate::{Result, messages, output, parse};

#[derive(clap::Args)]
pub struct Args {
    /// The file to write: .png, .r16, .f32, .npy, .tif or .exr
    #[arg(short = 'o', value_name = "FILE")]
    file: PathBuf,
    /// The number of samples along each axis [default: 512x512, or as suits the --projection]
    #[arg(long, value_name = "WxH[xD]", value_parser = parse::size, allow_hyphen_values = true)]
    size: Option<Size>,
    #[command(flatten)]
    placement: RegionFlags,
    #[command(flatten)]
    source: Source,
    /// The values that .png and .r16 span [default: the output's range]
    #[arg(long, value_name = "LOW,HIGH", value_parser = parse::range, allow_hyphen_values = true)]
    range: Option<RangeInclusive<f32>>,
    /// Draw a vertical slice with y up, and with x or z to the right
    #[arg(long, conflicts_with_all = ["flip", "projection"])]
    y_up: bool,
    /// Write the file again whenever the stack file, an import or a file of data is saved
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    sphere: ProjectionFlags,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    blocks: IdFlags,
    #[command(flatten)]
    backend: Choice,
}

/// What the flags ask for, as far as that is known without the stack.
#[derive(Clone, Copy)]
enum Request {
    Grid(Area),
    Sphere(Projected),
}

impl Args {
    pub fn run(self) -> Result {
        let format = output::format_of(&self.file, Format::EXTENSIONS)?;
        let ids = self.blocks.ids(format)?;
        let request = match self.sphere.projected(self.size)? {
            Some(map) => {
                format.check(map.size())?;
                self.backend.check_for_spheres()?;
                Request::Sphere(map)
            }
            None => {
                let area = self.placement.area(self.size.unwrap_or(Size::Flat([512; 2])))?;
                format.check(area.size())?;
                self.source.check_plane(area)?;
                Request::Grid(area)
            }
        };
        self.source.check_destination(&self.file)?;
        if self.range.is_some() && !format.is_integer() {
            return Err(
                "--range is for .png and .r16; other formats hold the values as they are".into()
            );
        }
        if let Some(flag) = self.style.first_flag().filter(|_| format != Format::Png) {
            return Err(format!("{flag} is for .png files only").into());
        }
        self.style.check(self.range.is_some())?;
        let mut backend = self.backend.open()?;
        let mut draw = || self.draw(format, ids, request, &mut backend);
        if self.watch { watch(&self.source, draw) } else { draw() }
    }

    fn draw(
        &self,
        format: Format,
        ids: Option<Ids>,
        request: Request,
        backend: &mut Backend,
    ) -> Result {
        let (stack, canvas) = self.load(request)?;
        let layout = match self.y_up {
            true => Layout::with_y_up(canvas.size(), stack.plane())?,
            false => Layout::new(canvas.size(), self.style.flip),
        };
        canvas.check(&stack).map_err(|error| self.source.blame(error))?;
        let apron = self.style.needs_apron();
        if apron {
            canvas.with_apron(canvas.size()).check(&stack).map_err(|error| {
                format!("{} (slopes need one more sample on each side)", self.source.blame(error))
            })?;
        }
        let range = match (self.range.clone(), format.least_share_of_range(&self.style)) {
            (Some(range), _) => range,
            (None, Some(share)) => {
                range::of_stack(&stack, canvas, share).map_err(|error| self.source.blame(error))?
            }
            (None, None) => stack.image_range(),
        };
        let painter = self.style.painter(range.into(), self.placement.step);
        let bands = Bands { stack: &stack, backend, canvas, layout, apron };
        let size = canvas.size();
        let least_bytes = ids.map_or_else(|| format.least_bytes(size), |ids| ids.least_bytes(size));
        output::write(&self.file, least_bytes, |file| match ids {
            Some(ids) => ids.write(bands, file),
            None => format.write(bands, &painter, file),
        })?;
        let description = canvas.describe(&stack)?;
        messages::note(format_args!("wrote {} ({description})", self.file.display()));
        Ok(())
    }

    fn load(&self, request: Request) -> Result<(Stack, Canvas)> {
        match request {
            Request::Grid(area) => {
                Ok((self.source.load_one(None, area.dimensions())?, Canvas::Grid(area)))
            }
            Request::Sphere(map) => {
                let stack = self.source.load_one(None, Dimensions::Three)?;
                let region = map.region(stack.graph())?;
                Ok((stack, Canvas::Sphere(region)))
            }
        }
    }
}
