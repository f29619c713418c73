//! A region whose number of dimensions is known only at run time.

use std::fmt;
use std::ops::RangeInclusive;

use noiseloom::{Error, Region2, Region3, Stack};

/// The number of samples along each axis. None is 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Size {
    Flat([u32; 2]),
    Volume([u32; 3]),
}

impl Size {
    /// Along three axes, of which a flat one has no third.
    pub fn extent(self) -> [u32; 3] {
        match self {
            Self::Flat([width, height]) => [width, height, 1],
            Self::Volume(size) => size,
        }
    }

    pub fn samples(self) -> u64 {
        self.extent().map(u64::from).iter().product()
    }

    /// The axes that run right, down and through an image, if it is one sample thick on some axis.
    pub fn image_axes(self) -> Option<[usize; 3]> {
        let thin = self.extent().iter().rposition(|&size| size == 1)?;
        Some([[1, 2, 0], [0, 2, 1], [0, 1, 2]][thin])
    }

    /// Its width and height as an image, if it is one sample thick on some axis.
    pub fn image_size(self) -> Option<[u32; 2]> {
        let [right, down, _] = self.image_axes()?;
        Some([right, down].map(|axis| self.extent()[axis]))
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

/// Whether a request is in a plane or in space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dimensions {
    Two,
    Three,
}

#[derive(Clone, Copy, Debug)]
pub enum Area {
    Flat(Region2),
    Volume(Region3),
}

impl Area {
    pub fn size(self) -> Size {
        match self {
            Self::Flat(region) => Size::Flat(region.size()),
            Self::Volume(region) => Size::Volume(region.size()),
        }
    }

    pub fn flat(self) -> Option<Region2> {
        if let Self::Flat(region) = self { Some(region) } else { None }
    }

    pub fn volume(self) -> Option<Region3> {
        if let Self::Volume(region) = self { Some(region) } else { None }
    }

    pub fn dimensions(self) -> Dimensions {
        match self {
            Self::Flat(_) => Dimensions::Two,
            Self::Volume(_) => Dimensions::Three,
        }
    }

    /// Its size, and the plane in which `stack` samples it if it is flat.
    pub fn describe(self, stack: &Stack) -> String {
        match self {
            Self::Flat(_) => format!("{} in the plane {}", self.size(), stack.plane()),
            Self::Volume(_) => self.size().to_string(),
        }
    }

    pub fn samples(self) -> u64 {
        self.size().samples()
    }

    /// Part of the same grid, which may extend past this area.
    pub fn part(self, first @ [x, y, _]: [u32; 3], size @ [width, height, _]: [u32; 3]) -> Self {
        match self {
            Self::Flat(region) => Self::Flat(region.subregion([x, y], [width, height])),
            Self::Volume(region) => Self::Volume(region.subregion(first, size)),
        }
    }

    /// Bounds on the stack's values. It fails exactly if sampling the area would.
    pub fn bounds(self, stack: &Stack) -> Result<RangeInclusive<f32>, Error> {
        match self {
            Self::Flat(region) => stack.bounds_in(region),
            Self::Volume(region) => stack.bounds_in(region),
        }
    }
}
