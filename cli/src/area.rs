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

    /// Its size along three axes, of which a flat one has no third.
    pub fn extent(self) -> [u32; 3] {
        match self.size() {
            Size::Flat([width, height]) => [width, height, 1],
            Size::Volume(size) => size,
        }
    }

    pub fn samples(self) -> u64 {
        self.extent().map(u64::from).iter().product()
    }

    /// Its width and height as an image, if it is one sample thick on some axis.
    pub fn image_size(self) -> Option<[u32; 2]> {
        let (thin, [x, y, z]) = (self.thin_axis()?, self.extent());
        Some([[y, z], [x, z], [x, y]][thin])
    }

    /// This part of an image, with one more sample on each of its four sides.
    pub fn with_apron(self, of_image: Self) -> Self {
        let (mut first, mut size) = ([0; 3], self.extent().map(|size| size + 2));
        if let Some(thin) = of_image.thin_axis() {
            (first[thin], size[thin]) = (1, 1);
        }
        match self {
            Self::Flat(region) => Self::Flat(region.padded(1)),
            Self::Volume(region) => Self::Volume(region.padded(1).subregion(first, size)),
        }
    }

    /// Parts of at most `limit` samples, in memory order. They are whole rows if a row fits.
    pub fn bands(self, limit: u32) -> impl Iterator<Item = Self> {
        let extent = self.extent();
        let mut room = limit;
        let band = extent.map(|size| {
            let taken = size.min(room);
            room = if taken == size { room / size } else { 1 };
            taken
        });
        let starts = move |axis: usize| (0..extent[axis]).step_by(band[axis] as usize);
        starts(2)
            .flat_map(move |z| starts(1).flat_map(move |y| starts(0).map(move |x| [x, y, z])))
            .map(move |first| {
                self.part(first, [0, 1, 2].map(|axis| band[axis].min(extent[axis] - first[axis])))
            })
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

    fn thin_axis(self) -> Option<usize> {
        self.extent().iter().rposition(|&size| size == 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn positions(area: Area) -> Vec<[f64; 3]> {
        let Area::Volume(region) = area else { panic!("the test's areas are 3D") };
        region.positions().unwrap().map(|position| position.to_f64()).collect()
    }

    #[test]
    fn bands_cover_an_area_in_memory_order_within_any_limit() {
        for size in [[5, 4, 3], [1, 7, 4], [7, 1, 4], [9, 1, 1]] {
            let area = Area::Volume(Region3::new([-1.0, 2.0, 0.3], size, 0.1));
            for limit in 1..70 {
                assert!(area.bands(limit).all(|band| band.samples() <= limit.into()));
                let joined: Vec<_> = area.bands(limit).flat_map(positions).collect();
                assert_eq!(joined, positions(area), "{size:?} by {limit}");
            }
        }
    }

    #[test]
    fn a_band_of_one_row_is_padded_in_the_plane_of_its_image() {
        let image = Area::Volume(Region3::new([0.0; 3], [5, 1, 4], 1.0));
        let padded = image.bands(5).next().unwrap().with_apron(image);
        assert_eq!((padded.extent(), positions(padded)[0]), ([7, 1, 3], [-1.0, 0.0, -1.0]));
    }
}
