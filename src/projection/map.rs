//! Where the columns and rows of a whole map lie on a sphere.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use super::angle::Angle;
use super::face::CubeFace;
use crate::Position;

/// In every projection, a column is one angle and a row is another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Projection {
    /// Samples are the centres of pixels. Past its edges it goes on around the sphere.
    Equirectangular { width: i64, height: i64 },
    /// A face that is cut into `cells` equal angles both ways, with samples on the cuts.
    Cube { face: CubeFace, cells: i64 },
}

/// All the samples of an equirectangular map, or of one level of a cube's face.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Map {
    pub projection: Projection,
    pub radius: f64,
}

impl Map {
    /// The smaller of the two steps at the middle of the map, along the sphere.
    pub fn spacing(self) -> f64 {
        self.radius
            * match self.projection {
                Projection::Equirectangular { width, height } => {
                    (TAU / width as f64).min(PI / height as f64)
                }
                Projection::Cube { cells, .. } => FRAC_PI_2 / cells as f64,
            }
    }

    /// Whether a column or row of this index has a place on the sphere.
    pub fn reaches(self, index: i64) -> bool {
        match self.projection {
            Projection::Equirectangular { .. } => true,
            // Less than a quarter turn from the middle of the face.
            Projection::Cube { cells, .. } => (2 * index - cells).abs() < 2 * cells,
        }
    }

    /// The longitude, or the angle to the right of the middle of the face.
    pub fn column(self, index: i64) -> Angle {
        match self.projection {
            Projection::Equirectangular { width, .. } => {
                Angle::of_turns(2 * index + 1 - width, 2 * width)
            }
            Projection::Cube { cells, .. } => Angle::of_turns(2 * index - cells, 8 * cells),
        }
    }

    /// The angle down from the north pole, or from the middle of the face.
    pub fn row(self, index: i64) -> Angle {
        match self.projection {
            Projection::Equirectangular { height, .. } => {
                Angle::of_turns(2 * index + 1, 4 * height)
            }
            Projection::Cube { .. } => self.column(index),
        }
    }

    /// Where a column and a row cross.
    #[inline]
    pub fn position(self, column: Angle, row: Angle) -> Position<3> {
        let coordinates = match self.projection {
            Projection::Equirectangular { .. } => {
                [row.sin * column.sin, row.cos, row.sin * column.cos].map(|it| it * self.radius)
            }
            Projection::Cube { face, .. } => {
                let direction @ [x, y, z] =
                    face.in_world(column.sin * row.cos, column.cos * row.sin, column.cos * row.cos);
                // The sum is in the world's order and not the face's, so that it rounds alike on
                // both sides of an edge.
                let scale = self.radius / (x * x + y * y + z * z).sqrt();
                direction.map(|it| it * scale)
            }
        };
        coordinates.try_into().expect("the largest sphere lies well inside the world")
    }
}
