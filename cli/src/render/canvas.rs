//! The samples that a render covers.

use noiseloom::{Error, SphereRegion, Stack};

use crate::Result;
use crate::area::{Area, Size};
use crate::backend::Backend;

#[derive(Clone, Copy, Debug)]
pub enum Canvas {
    Grid(Area),
    Sphere(SphereRegion),
}

impl Canvas {
    pub fn size(self) -> Size {
        match self {
            Self::Grid(area) => area.size(),
            Self::Sphere(region) => Size::Flat(region.size()),
        }
    }

    /// Its size, and where `stack` samples it.
    pub fn describe(self, stack: &Stack) -> Result<String, Error> {
        Ok(match self {
            Self::Grid(area) => area.describe(stack),
            Self::Sphere(region) => {
                // Its rounding errors would be noise to a reader.
                let (radius, spacing) = (region.radius()?, region.spacing()? as f32);
                format!("{} on a sphere of radius {radius}, {spacing} apart", self.size())
            }
        })
    }

    /// Refuses a bad region before any band of it is computed. On a sphere, only sampling finds the
    /// places where the stack is not defined.
    pub fn check(self, stack: &Stack) -> Result<(), Error> {
        match self {
            Self::Grid(area) => area.bounds(stack).map(drop),
            Self::Sphere(region) => Ok(region.check()?),
        }
    }

    pub fn part(self, first @ [x, y, _]: [u32; 3], size @ [width, height, _]: [u32; 3]) -> Self {
        match self {
            Self::Grid(area) => Self::Grid(area.part(first, size)),
            Self::Sphere(region) => Self::Sphere(region.subregion([x, y], [width, height])),
        }
    }

    /// This part of an image of the size `image`, with one more sample on each of its four sides.
    pub fn with_apron(self, image: Size) -> Self {
        match self {
            Self::Grid(Area::Flat(region)) => Self::Grid(Area::Flat(region.padded(1))),
            Self::Grid(Area::Volume(region)) => {
                let padded = region.padded(1);
                let (mut first, mut size) = ([0; 3], padded.size());
                if let Some([_, _, thin]) = image.image_axes() {
                    (first[thin], size[thin]) = (1, 1);
                }
                Self::Grid(Area::Volume(padded.subregion(first, size)))
            }
            Self::Sphere(region) => Self::Sphere(region.padded(1)),
        }
    }

    /// Fills `values` with the stack's one output.
    pub fn fill(self, backend: &mut Backend, stack: &Stack, values: &mut [f32]) -> Result {
        match self {
            Self::Grid(area) => backend.fill(stack, &mut [values], area),
            Self::Sphere(region) => backend.fill_sphere(stack, values, region),
        }
    }
}

#[cfg(test)]
mod tests {
    use noiseloom::Region3;

    use super::*;

    #[test]
    fn a_band_of_one_row_is_padded_in_the_plane_of_its_image() {
        let image = Canvas::Grid(Area::Volume(Region3::new([0.0; 3], [5, 1, 4], 1.0)));
        let padded = image.part([0; 3], [5, 1, 1]).with_apron(image.size());
        let Canvas::Grid(Area::Volume(region)) = padded else { panic!("it is still 3D") };
        assert_eq!((region.size(), region.origin()), ([7, 1, 3], Ok([-1.0, 0.0, -1.0])));
    }
}
