//! Flags that several commands share, and the parsers of flags' values.

use std::fmt;
use std::str::FromStr;

use noiseloom::{Bricks, Lod, Region2, Region3, Terrain};

use crate::Result;
use crate::area::Area;

/// The number of samples along each axis. None is 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Size {
    Flat([u32; 2]),
    Volume([u32; 3]),
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let count = |part: &str| {
            part.trim().parse().ok().filter(|&count| count > 0).ok_or_else(|| {
                format!("expected WxH or WxHxD, each from 1 to {}, not {part:?}", u32::MAX)
            })
        };
        match text.split(['x', 'X', '×']).map(count).collect::<Result<Vec<u32>, _>>()?[..] {
            [width, height] => Ok(Self::Flat([width, height])),
            [width, height, depth] => Ok(Self::Volume([width, height, depth])),
            _ => Err("expected WxH or WxHxD, such as 512x512".into()),
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flat([width, height]) => write!(f, "{width}x{height}"),
            Self::Volume([width, height, depth]) => write!(f, "{width}x{height}x{depth}"),
        }
    }
}

/// Where a region lies.
#[derive(clap::Args, Clone, Copy)]
pub struct Placement {
    /// The position of the first sample [default: 0,0,0]
    #[arg(long, value_name = "X,Y[,Z]", value_parser = origin, allow_hyphen_values = true)]
    origin: Option<([f64; 2], Option<f64>)>,
    /// The distance between samples, in world units
    #[arg(long, value_name = "S", default_value = "1")]
    #[arg(value_parser = finite::<f64>, allow_hyphen_values = true)]
    pub step: f64,
}

impl Placement {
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
        _ => "the region that --origin and --step give",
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
    #[arg(value_parser = side, allow_negative_numbers = true)]
    pub side: u32,
    /// The ground level where the stack's value is 0
    #[arg(long, value_name = "H", default_value_t = Terrain::new().height)]
    #[arg(value_parser = finite::<f32>, allow_hyphen_values = true)]
    height: f32,
    /// Multiplies the stack's value
    #[arg(long, value_name = "A", default_value_t = Terrain::new().amplitude)]
    #[arg(value_parser = finite::<f32>, allow_hyphen_values = true)]
    amplitude: f32,
    /// How fast the density falls with y; 0 gives thresholded 3D noise
    #[arg(long, value_name = "V", default_value_t = Terrain::new().vertical_scale)]
    #[arg(value_parser = finite::<f32>, allow_hyphen_values = true)]
    vertical_scale: f32,
    /// The colours of materials 1, 2 and so on, up to 255; with several, --material chooses
    #[arg(long, value_name = "RRGGBB,...", value_parser = color, value_delimiter = ',')]
    palette: Vec<[u8; 3]>,
    /// The output whose value is a solid cell's material [default: the first other than --output]
    #[arg(long, value_name = "NAME", requires = "palette")]
    pub material: Option<String>,
    /// Evaluate every cell in full; the payload is the same
    #[arg(long)]
    no_cull: bool,
}

impl Chunk {
    pub fn terrain(&self) -> Terrain {
        Terrain::new()
            .height(self.height)
            .amplitude(self.amplitude)
            .vertical_scale(self.vertical_scale)
            .palette(self.palette.clone())
            .culling(!self.no_cull)
    }
}

pub fn finite<T: FromStr + Copy + Into<f64>>(text: &str) -> Result<T, String> {
    match text.trim().parse::<T>() {
        Ok(number) if number.into().is_finite() => Ok(number),
        Ok(_) => Err(format!("{text:?} is too large, or not a number")),
        Err(_) if text.contains(',') => Err(format!("{text:?} needs a point, not a comma")),
        Err(_) => Err(format!("{text:?} is not a number")),
    }
}

pub fn list<T: FromStr + Copy + Into<f64>>(text: &str) -> Result<Vec<T>, String> {
    text.split(',').map(finite).collect()
}

fn origin(text: &str) -> Result<([f64; 2], Option<f64>), String> {
    match list(text)?[..] {
        [x, y] => Ok(([x, y], None)),
        [x, y, z] => Ok(([x, y], Some(z))),
        _ => Err("expected two or three numbers, such as -256,128".into()),
    }
}

fn side(text: &str) -> Result<u32, &'static str> {
    let side = text.parse().ok().filter(|&side| Bricks::required_bytes(side).is_ok());
    side.ok_or("expected a power of two from 8 to 256")
}

fn color(text: &str) -> Result<[u8; 3], &'static str> {
    let digits = text.trim().strip_prefix('#').unwrap_or(text.trim());
    let is_valid = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    let number = u32::from_str_radix(digits, 16).ok().filter(|_| is_valid);
    let [_, color @ ..] = number.ok_or("expected six hex digits, such as 508060")?.to_be_bytes();
    Ok(color)
}

pub fn assignment(text: &str) -> Result<(String, f32), String> {
    // A name may hold `=`, and a number cannot.
    let (name, value) = text.rsplit_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.into(), finite(value)?))
}

pub fn lod(text: &str) -> Result<Lod, &'static str> {
    match (text.to_lowercase().as_str(), finite(text)) {
        ("off", _) => Ok(Lod::Off),
        ("auto", _) => Ok(Lod::Auto),
        (_, Ok(spacing)) if spacing >= 0.0 => Ok(Lod::Spacing(spacing)),
        _ => Err("expected off, auto, or a spacing that is not negative"),
    }
}
