//! A window on a map of a sphere.

use std::ops::RangeInclusive;

use noiseloom_graph::POSITION_LIMIT;
use noiseloom_graph::limits::MAX_REGION_SAMPLES;

use super::angle::Angle;
use super::error::ProjectionError;
use super::face::CubeFace;
use super::map::{Map, Projection};
use crate::{Lod, Position};

/// The same as those of a `sphere` node.
const RADII: RangeInclusive<f64> = 1.0 / 1024.0..=POSITION_LIMIT / 2.0;
const SIDES: RangeInclusive<u32> = 2..=1 << 20;
const MAX_LEVEL: u32 = 30;
// A whole turn is 8 half faces, and an `f64` must count their cells exactly.
const _: () = assert!((8 * *SIDES.end() as u64) << MAX_LEVEL <= 1 << 53);

/// The most columns whose angles a [`Locator`] keeps, in 1 MiB.
const KEPT_COLUMNS: u32 = 1 << 16;

/// A 2D grid of samples on a sphere around the origin, whose north pole is on +y.
///
/// Rows run to the right and follow each other downwards, as seen from outside. Positions have the
/// same bits on every platform, and lie within a micrometre of the true ones at the Earth's radius
/// in metres. Constructors never fail: a fault is reported when the region is used, or by
/// [`check`](Self::check).
///
/// ```
/// use noiseloom::prelude::*;
/// use noiseloom::{CubeFace, SphereRegion};
///
/// let stack = Noise::open_simplex2().frequency(1e-6).fbm(12).compile()?.with_lod(Lod::Auto);
/// let tile = SphereRegion::cube_tile(6_371_000.0, CubeFace::PositiveZ, 3, [7, 2], 33);
/// let neighbour = SphereRegion::cube_tile(6_371_000.0, CubeFace::PositiveX, 3, [0, 2], 33);
///
/// let (mut left, mut right) = (vec![0.0; tile.len()], vec![0.0; neighbour.len()]);
/// stack.fill_sphere(&mut left, tile)?;
/// stack.fill_sphere(&mut right, neighbour)?;
/// assert_eq!(left[32], right[0]);
/// # Ok::<(), noiseloom::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct SphereRegion {
    map: Result<Map, ProjectionError>,
    /// The map's column and row of the first sample.
    first: [i64; 2],
    size: [u32; 2],
    lod: Option<Lod>,
}

impl SphereRegion {
    /// The whole sphere in `size` columns of longitude and rows of latitude, north first.
    ///
    /// Samples are the centres of the pixels, so none is repeated or lies on a pole. The middle of
    /// the map is on +z, and east of it is +x. Only a [`subregion`](Self::subregion) of it need be
    /// within the limit on a region's samples.
    pub fn equirectangular(radius: f64, size: [u32; 2]) -> Self {
        let [width, height] = size.map(i64::from);
        let projection = match size.contains(&0) {
            true => Err(ProjectionError::EmptyMap),
            false => Ok(Projection::Equirectangular { width, height }),
        };
        Self::new(radius, projection, [0; 2], size)
    }

    /// One of the `2^level` by `2^level` tiles of a face, with `side` by `side` samples. `index` is
    /// its column and row, from the top left.
    ///
    /// Columns and rows are equal angles apart. The outer ones lie on the tile's edges, and are
    /// exactly those of its neighbours, also on other faces. Every sample is also one of the next
    /// level.
    pub fn cube_tile(radius: f64, face: CubeFace, level: u32, index: [u32; 2], side: u32) -> Self {
        let fault = if !SIDES.contains(&side) {
            ProjectionError::Side(side)
        } else if level > MAX_LEVEL {
            ProjectionError::Level(level)
        } else if index.iter().any(|index| index >> level != 0) {
            ProjectionError::Tile { level, index }
        } else {
            let cells = i64::from(side - 1);
            let projection = Projection::Cube { face, cells: cells << level };
            let first = index.map(|index| i64::from(index) * cells);
            return Self::new(radius, Ok(projection), first, [side; 2]);
        };
        Self::new(radius, Err(fault), [0; 2], [side; 2])
    }

    /// The region with `samples` more on each of its four sides, as normals need.
    ///
    /// An equirectangular map goes on around the sphere and over the poles. A tile goes on over its
    /// neighbours. Past the edge of its face, its samples are not those of the next face.
    pub fn padded(self, samples: u32) -> Self {
        match self.size.map(|size| u32::try_from(u64::from(size) + 2 * u64::from(samples))) {
            [Ok(width), Ok(height)] => self.shifted([-i64::from(samples); 2], [width, height]),
            _ => Self { map: self.map.and(Err(ProjectionError::TooLarge)), ..self },
        }
    }

    /// `size` samples of the same map, starting at column and row `first` of this region. They keep
    /// their positions and their level of detail. It may extend past this region, as
    /// [`padded`](Self::padded) does.
    pub fn subregion(self, first: [u32; 2], size: [u32; 2]) -> Self {
        self.shifted(first.map(i64::from), size)
    }

    /// The region with its own level of detail, in place of the stack's.
    pub fn with_lod(self, lod: Lod) -> Self {
        Self { lod: Some(lod), ..self }
    }

    /// The region's own level of detail, if it has one.
    pub fn lod(&self) -> Option<Lod> {
        self.lod
    }

    /// The sphere's radius.
    pub fn radius(&self) -> Result<f64, ProjectionError> {
        Ok(self.map?.radius)
    }

    /// The distance along the sphere that [`Lod::Auto`] takes as the spacing: the smaller step at
    /// the equator, or the step at the middle of a face. It is the same for every part of a map and
    /// every tile of a level, so that they meet.
    pub fn spacing(&self) -> Result<f64, ProjectionError> {
        Ok(self.map?.spacing())
    }

    /// The number of columns and of rows.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The number of samples, or `usize::MAX` if there are more than that.
    pub fn len(&self) -> usize {
        (self.size[0] as usize).saturating_mul(self.size[1] as usize)
    }

    /// Whether it has no columns or no rows.
    pub fn is_empty(&self) -> bool {
        self.size.contains(&0)
    }

    /// Checks that the region can be sampled.
    pub fn check(&self) -> Result<(), ProjectionError> {
        self.checked_map().map(drop)
    }

    /// The exact [`Position`] of the sample in one column and row.
    pub fn position(&self, sample: [u32; 2]) -> Result<Position<3>, ProjectionError> {
        let map = self.checked_map()?;
        if sample[0] >= self.size[0] || sample[1] >= self.size[1] {
            return Err(ProjectionError::NoSample { sample, size: self.size });
        }
        let [column, row] = [0, 1].map(|axis| self.first[axis] + i64::from(sample[axis]));
        Ok(map.position(map.column(column), map.row(row)))
    }

    /// The exact [`Position`] of every sample, in memory order.
    pub fn positions(
        &self,
    ) -> Result<impl ExactSizeIterator<Item = Position<3>> + use<>, ProjectionError> {
        let locator = self.locator()?;
        let mut cursor = locator.cursor(0);
        Ok((0..self.len()).map(move |_| locator.advance(&mut cursor)))
    }

    pub(super) fn locator(&self) -> Result<Locator, ProjectionError> {
        let (map, first, width) = (self.checked_map()?, self.first, self.size[0]);
        let columns = (0..width.min(KEPT_COLUMNS)).map(|x| map.column(first[0] + i64::from(x)));
        Ok(Locator { map, first, width: width as usize, columns: columns.collect() })
    }

    fn new(
        radius: f64,
        projection: Result<Projection, ProjectionError>,
        first: [i64; 2],
        size: [u32; 2],
    ) -> Self {
        let map = match RADII.contains(&radius) {
            true => projection.map(|projection| Map { projection, radius }),
            false => Err(ProjectionError::Radius(radius)),
        };
        Self { map, first, size, lod: None }
    }

    fn shifted(self, by: [i64; 2], size: [u32; 2]) -> Self {
        Self { first: [0, 1].map(|axis| self.first[axis] + by[axis]), size, ..self }
    }

    fn checked_map(&self) -> Result<Map, ProjectionError> {
        let (map, [width, height]) = (self.map?, self.size.map(u64::from));
        let fits = |(first, size): (i64, u32)| {
            map.reaches(first) && map.reaches(first + i64::from(size.saturating_sub(1)))
        };
        if width * height > MAX_REGION_SAMPLES {
            Err(ProjectionError::TooLarge)
        } else if !self.first.into_iter().zip(self.size).all(fits) {
            Err(ProjectionError::BeyondFace)
        } else {
            Ok(map)
        }
    }
}

/// Finds the positions of a valid region's samples in memory order, with one angle for each column
/// and each row in place of two for each sample.
pub(super) struct Locator {
    map: Map,
    first: [i64; 2],
    width: usize,
    columns: Vec<Angle>,
}

/// The next sample that a [`Locator`] finds.
pub(super) struct Cursor {
    /// In the region.
    column: usize,
    /// In the map.
    row: i64,
    row_angle: Angle,
}

impl Locator {
    /// A cursor at the sample that has this index in memory.
    pub fn cursor(&self, index: usize) -> Cursor {
        let width = self.width.max(1);
        let row = self.first[1] + (index / width) as i64;
        Cursor { column: index % width, row, row_angle: self.map.row(row) }
    }

    /// The position at the cursor, which then moves on.
    #[inline]
    pub fn advance(&self, cursor: &mut Cursor) -> Position<3> {
        if cursor.column == self.width {
            let row = cursor.row + 1;
            *cursor = Cursor { column: 0, row, row_angle: self.map.row(row) };
        }
        let column_angle = match self.columns.get(cursor.column) {
            Some(&angle) => angle,
            None => self.map.column(self.first[0] + cursor.column as i64),
        };
        cursor.column += 1;
        self.map.position(column_angle, cursor.row_angle)
    }
}
