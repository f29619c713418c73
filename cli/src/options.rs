//! Flags that several commands share.

use noiseloom::{Region2, Region3, Terrain};

use crate::area::{Area, Size};
use crate::{Result, parse};

/// Where a region lies.
#[derive(clap::Args, Clone, Copy)]
pub struct RegionFlags {
    /// The position of the first sample [default: 0,0,0]
    #[arg(long, value_name = "X,Y[,Z]", value_parser = parse::origin, allow_hyphen_values = true)]
    origin: Option<([f64; 2], Option<f64>)>,
    /// The distance between samples, in world units
    #[arg(long, value_name = "S", default_value = "1")]
    #[arg(value_parser = parse::finite::<f64>, allow_hyphen_values = true)]
    pub step: f64,
}

impl RegionFlags {
    /// A valid region of this size.
    pub fn area(&self, size: Size) -> Result<Area> {
        match (size, self.origin.unwrap_or_default()) {
            (Size::Volume(size), _) => self.volume(size).map(Area::Volume),
            (Size::Flat(size), (origin, None)) => {
                checked(Region2::new(origin, size, self.step)).map(Area::Flat)
            }
            (Size::Flat([width, height]), (_, Some(_))) => Err(format!(
                "--origin has three coordinates, but the region is 2D; \
                 give two, or take a slice of 3D noise with --size {width}x{height}x1"
            )
            .into()),
        }
    }

    /// A valid 3D region.
    pub fn volume(&self, size: [u32; 3]) -> Result<Region3> {
        let ([x, y], z) = self.origin.unwrap_or_default();
        checked(Region3::new([x, y, z.unwrap_or(0.0)], size, self.step))
    }

    /// The same grid, moved along both axes of a plane, or else along x and z.
    pub fn moved(&self, size: Size, [a, b]: [f64; 2]) -> Self {
        let ([x, y], z) = self.origin.unwrap_or_default();
        let origin = match size {
            Size::Flat(_) => ([x + a, y + b], z),
            Size::Volume(_) => ([x + a, y], Some(z.unwrap_or(0.0) + b)),
        };
        Self { origin: Some(origin), ..*self }
    }

    /// The same grid, starting this many samples lower.
    pub fn lowered(&self, samples: u32) -> Self {
        let ([x, y], z) = self.origin.unwrap_or_default();
        Self { origin: Some(([x, y - f64::from(samples) * self.step], z)), ..*self }
    }
}

fn checked<const D: usize>(region: noiseloom::Region<D>) -> Result<noiseloom::Region<D>> {
    let flags = |error| match error {
        noiseloom::RegionError::Step(_) => "--step",
        noiseloom::RegionError::TooLarge => "--size",
        _ => "the region that --origin, --size and --step give",
    };
    region.check().map_err(|error| format!("{}: {error}", flags(error)))?;
    Ok(region)
}

/// A cell is solid where `value * amplitude + height - y * vertical_scale` is above 0.
#[derive(clap::Args)]
#[group(id = "chunk", multiple = true)]
pub struct Chunk {
    /// Cells along each side of a chunk: a power of two from 8 to 256
    #[arg(long, value_name = "N", default_value = "32")]
    #[arg(value_parser = parse::side, allow_negative_numbers = true)]
    pub side: u32,
    /// The ground level where the stack's value is 0
    #[arg(long, value_name = "H", default_value_t = Terrain::new().height)]
    #[arg(value_parser = parse::height, allow_hyphen_values = true)]
    height: f32,
    /// Multiplies the stack's value
    #[arg(long, value_name = "A", default_value_t = Terrain::new().amplitude)]
    #[arg(value_parser = parse::finite::<f32>, allow_hyphen_values = true)]
    amplitude: f32,
    /// How fast the density falls with y; 0 gives thresholded 3D noise
    #[arg(long, value_name = "V", default_value_t = Terrain::new().vertical_scale)]
    #[arg(value_parser = parse::finite::<f32>, allow_hyphen_values = true)]
    vertical_scale: f32,
    /// The colours of materials 1, 2 and so on, up to 255; with several, --material chooses
    #[arg(long, value_name = "RRGGBB,...", value_parser = parse::color, value_delimiter = ',')]
    palette: Vec<[u8; 3]>,
    /// The output whose value is a solid cell's material [default: the first other than --output]
    #[arg(long, value_name = "NAME", requires = "palette")]
    pub material: Option<String>,
    /// Evaluate every cell in full; the payload is the same
    #[arg(long)]
    no_cull: bool,
}

impl Chunk {
    pub fn has_palette(&self) -> bool {
        !self.palette.is_empty()
    }

    pub fn terrain(&self) -> Result<Terrain> {
        let colors = self.palette.len();
        if colors > u8::MAX.into() {
            return Err(format!("--palette has at most {} colours, not {colors}", u8::MAX).into());
        }
        Ok(Terrain::new()
            .height(self.height)
            .amplitude(self.amplitude)
            .vertical_scale(self.vertical_scale)
            .palette(self.palette.clone())
            .culling(!self.no_cull))
    }
}
