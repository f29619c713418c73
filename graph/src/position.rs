//! Positions in 32.32 fixed point.

use std::fmt;

use crate::RegionError;

/// A coordinate is valid from `-POSITION_LIMIT` up to, and not including, `POSITION_LIMIT`.
pub const POSITION_LIMIT: f64 = 2_147_483_648.0;

/// One world unit in fixed point.
pub const FIXED_ONE: i64 = 1 << 32;

/// Rounds a valid coordinate to the nearest fixed-point one, ties to even.
#[inline(always)]
pub fn to_fixed(coordinate: f64) -> i64 {
    // Adding a large number rounds to its last place and leaves the result in the low bits. Unlike
    // a cast, this vectorises on every instruction set, which point lists depend on.
    const UNITS: f64 = (3u64 << 51) as f64;
    const FRACTIONS: f64 = (3u64 << 19) as f64;
    let whole = coordinate + UNITS;
    let fraction = (coordinate - (whole - UNITS)) + FRACTIONS;
    (whole.to_bits() << 32).wrapping_add(fraction.to_bits().wrapping_sub(FRACTIONS.to_bits()))
        as i64
}

/// The `f64` nearest to a fixed-point coordinate.
#[inline(always)]
pub fn from_fixed(fixed: i64) -> f64 {
    fixed as f64 / FIXED_ONE as f64
}

#[inline(always)]
pub(crate) fn is_valid(coordinate: f64) -> bool {
    (-POSITION_LIMIT..POSITION_LIMIT).contains(&coordinate)
}

/// An exact position, such as that of a region's sample. Far from the origin it has more digits
/// than an `f64`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position<const D: usize>(pub(crate) [i64; D]);

impl<const D: usize> Position<D> {
    /// The nearest `f64` coordinates.
    pub fn to_f64(self) -> [f64; D] {
        self.0.map(from_fixed)
    }

    /// The exact coordinates, in units of 2^-32.
    #[inline(always)]
    pub fn to_fixed(self) -> [i64; D] {
        self.0
    }
}

/// The position with these fixed-point coordinates.
#[inline(always)]
pub fn fixed_position<const D: usize>(coordinates: [i64; D]) -> Position<D> {
    Position(coordinates)
}

impl<const D: usize> TryFrom<[f64; D]> for Position<D> {
    type Error = RegionError;

    /// The position at which a stack samples these coordinates, if they are in the world.
    #[inline]
    fn try_from(coordinates: [f64; D]) -> Result<Self, RegionError> {
        match coordinates.into_iter().find(|&coordinate| !is_valid(coordinate)) {
            Some(coordinate) => Err(RegionError::Position(coordinate)),
            None => Ok(Self(coordinates.map(to_fixed))),
        }
    }
}

impl<const D: usize> fmt::Debug for Position<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Position").field(&self.to_f64()).finish()
    }
}

/// A 2D or 3D position: an array of `f64` or `f32`, or an exact [`Position`].
pub trait Point: Copy + Sync + sealed::Coordinates {}

mod sealed {
    pub trait Coordinates {
        const DIMENSIONS: usize;

        /// The coordinate as given, for error messages.
        fn coordinate(&self, index: usize) -> f64;

        #[inline(always)]
        fn is_valid(&self, index: usize) -> bool {
            super::is_valid(self.coordinate(index))
        }

        /// Meaningless unless the coordinate is valid.
        #[inline(always)]
        fn fixed(&self, index: usize) -> i64 {
            super::to_fixed(self.coordinate(index))
        }
    }
}

macro_rules! points {
    ($($dimensions:literal),+) => {$(
        points!(@array f32, $dimensions);
        points!(@array f64, $dimensions);

        impl Point for Position<$dimensions> {}

        impl sealed::Coordinates for Position<$dimensions> {
            const DIMENSIONS: usize = $dimensions;

            #[inline(always)]
            fn coordinate(&self, index: usize) -> f64 {
                from_fixed(self.0[index])
            }

            #[inline(always)]
            fn is_valid(&self, _: usize) -> bool {
                true
            }

            #[inline(always)]
            fn fixed(&self, index: usize) -> i64 {
                self.0[index]
            }
        }
    )+};
    (@array $float:ty, $dimensions:literal) => {
        impl Point for [$float; $dimensions] {}

        impl sealed::Coordinates for [$float; $dimensions] {
            const DIMENSIONS: usize = $dimensions;

            #[inline(always)]
            fn coordinate(&self, index: usize) -> f64 {
                self[index].into()
            }
        }
    };
}

points!(2, 3);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_coordinates_in_the_world_make_a_position() {
        assert_eq!(Position::try_from([0.5, -2.0]), Ok(Position([FIXED_ONE / 2, -2 * FIXED_ONE])));
        let outside = Position::try_from([0.0, POSITION_LIMIT]);
        assert_eq!(outside, Err(RegionError::Position(POSITION_LIMIT)));
    }

    #[test]
    fn to_fixed_rounds_to_nearest_even() {
        let ulp = 1.0 / FIXED_ONE as f64;
        let near_limit = POSITION_LIMIT.next_down();
        for magnitude in
            [0.0, 0.1, 0.5, 1.5, 2.5, 0.5 * ulp, 1.5 * ulp, 7.5 + 2.5 * ulp, 2e9 + 0.1, near_limit]
        {
            for value in [magnitude, -magnitude, -POSITION_LIMIT] {
                assert_eq!(to_fixed(value), (value / ulp).round_ties_even() as i64, "{value}");
            }
        }
    }
}
