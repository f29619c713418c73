//! The position, seed and dimensions that a node is evaluated with.

use noiseloom_graph::limits::TILE_PERIODS;
use noiseloom_graph::{Axes, POSITION_LIMIT, Plane, from_fixed, to_fixed};
use noiseloom_kernels::matrix::{Matrix, Vector};
use noiseloom_kernels::seed;

use super::problem::Problem;
use crate::program::Value;

/// The constant 0, which is every program's first instruction.
pub const ZERO: Value = Value(0);

/// Marks a domain below a gradient node.
#[derive(Clone, Copy, Debug)]
pub struct Differential {
    /// Which coordinates derivatives are taken along: those of the domain with this index.
    pub of: usize,
    /// The derivatives of the domain's undisplaced position along those.
    pub linear: Matrix,
}

/// Whether octaves fade with the level of detail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fading {
    On,
    /// Inside a folded fractal. Noise that fades to 0 there would be folded to an extreme, so the
    /// fractal fades its folded octaves itself.
    Deferred,
    Off,
}

/// A node at world position `p` reads
/// `linear * ((p + offset) mod wrap) + translation + displacement_linear * displacement`.
#[derive(Clone, Copy, Debug)]
pub struct Domain {
    /// The axes that noise spans. The rows of any other axis are 0.
    pub axes: Axes,
    /// In fixed point, so that translating the world is exact.
    pub offset: [i64; 3],
    /// In fixed point, and 0 where the world is not wrapped.
    pub wrap: [i64; 3],
    /// Below a node that reads somewhere else, `p` is these anchors with no remainder.
    pub anchors: Option<[Value; 3]>,
    pub linear: Matrix,
    /// How far `p` moves for a unit step of the world's position, as far as it follows that.
    pub magnification: f64,
    pub translation: Vector,
    pub displacement: [Value; 3],
    pub displacement_linear: Matrix,
    pub seed: u64,
    /// The fractal nodes around it.
    pub fractals: u32,
    /// Whether every octave is absent.
    pub flat: bool,
    pub fading: Fading,
    /// What noise must repeat after along each of the node's axes, or 0.
    pub periods: Vector,
    pub differential: Option<Differential>,
}

impl Domain {
    pub const WORLD: Self = Self {
        axes: Axes::ALL,
        offset: [0; 3],
        linear: Matrix::IDENTITY,
        magnification: 1.0,
        translation: [0.0; 3],
        displacement: [ZERO; 3],
        displacement_linear: Matrix::ZERO,
        seed: 0,
        fractals: 0,
        flat: false,
        wrap: [0; 3],
        anchors: None,
        fading: Fading::On,
        periods: [0.0; 3],
        differential: None,
    };

    /// `None` if a number overflows.
    pub fn translated(mut self, by: Vector) -> Option<Self> {
        for axis in self.axes.iter() {
            let unit = Matrix::IDENTITY.0[axis];
            if self.anchors.is_none()
                && self.linear.0[axis] == unit
                && self.linear.column(axis) == unit
            {
                let fixed = (by[axis] < POSITION_LIMIT).then(|| to_fixed(by[axis]))?;
                self.offset[axis] = self.offset[axis].checked_add(fixed)?;
            } else {
                self.translation[axis] += by[axis];
            }
        }
        Some(self)
    }

    /// `None` if a number overflows.
    pub fn transformed(self, matrix: Matrix) -> Option<Self> {
        self.mapped(projection(self.axes) * matrix).if_finite()
    }

    /// Whether `matrix` takes each axis that repeats to a single one.
    pub fn keeps_tiles(&self, matrix: Matrix) -> bool {
        let matrix = projection(self.axes) * matrix;
        (0..3).all(|axis| {
            self.periods[axis] == 0.0
                || single_entry(matrix.column(axis)).is_some()
                || matrix.column(axis) == [0.0; 3]
        })
    }

    pub fn is_tiled(&self) -> bool {
        self.periods != [0.0; 3]
    }

    pub fn tiled(mut self, periods: Vector) -> Result<Self, Problem> {
        for axis in self.axes.iter().filter(|&axis| periods[axis] > 0.0) {
            let (mut period, outer) = (from_fixed(to_fixed(periods[axis])), self.periods[axis]);
            if outer > 0.0 {
                // Both periods were rounded, and 0.1 should still divide 1.
                let count = (outer / period).round().max(1.0);
                if (outer / count - period).abs() > from_fixed(1) {
                    return Err("its period must divide that of the tile around it");
                }
                period = outer / count;
            }
            self.periods[axis] = period;
            // The world itself repeats if one of its axes moves only this one, by an exact period.
            for world in (0..3).filter(|_| self.anchors.is_none()) {
                if let Some((row, scale)) = single_entry(self.linear.column(world))
                    && row == axis
                    && (TILE_PERIODS[0]..=TILE_PERIODS[1]).contains(&(period / scale.abs()))
                    && let wrap = to_fixed(period / scale.abs())
                    && from_fixed(wrap) * scale.abs() == period
                {
                    self.wrap[world] = wrap;
                }
            }
        }
        Ok(self)
    }

    /// The domain at `linear * (1024 * anchors + displacement)`. `None` if a number overflows.
    pub fn at_point(
        self,
        linear: Matrix,
        displacement: [Value; 3],
        anchors: [Value; 3],
    ) -> Option<Self> {
        let Self { axes, seed, fractals, flat, periods, .. } = self;
        let place = Self {
            linear,
            displacement,
            displacement_linear: linear,
            anchors: Some(anchors),
            ..Self::WORLD
        };
        Self { axes, seed, fractals, flat, periods, fading: Fading::Off, ..place }.if_finite()
    }

    /// Like [`at_point`](Self::at_point), for a point that stays near this domain's position. So it
    /// keeps the level of detail.
    pub fn near(
        self,
        linear: Matrix,
        displacement: [Value; 3],
        anchors: [Value; 3],
    ) -> Option<Self> {
        let magnification = self.stretch() / linear.stretch();
        let there = self.at_point(linear, displacement, anchors)?;
        Self { fading: self.fading, magnification, ..there }.if_finite()
    }

    /// The domain below a gradient node that is above `outer`, if any is. Its position moves only
    /// with its displacement.
    pub fn following(self, outer: &Self) -> Self {
        let differential = outer.differential.map(|it| Differential { linear: Matrix::ZERO, ..it });
        Self { differential, ..self }
    }

    /// The most that a unit step in the world moves the position.
    pub fn stretch(&self) -> f64 {
        self.linear.stretch() * self.magnification
    }

    /// The domain below a gradient node in this one, which has the index `own`.
    pub fn differentiated(self, own: usize) -> Self {
        Self { differential: Some(Differential { of: own, linear: projection(self.axes) }), ..self }
    }

    fn if_finite(self) -> Option<Self> {
        self.numbers().all(|number| (number as f32).is_finite()).then_some(self)
    }

    pub fn restricted(self, plane: Plane) -> Self {
        Self { axes: Axes::of(plane), ..self.mapped(projection(Axes::of(plane))) }
    }

    pub fn reseeded(self, salt: u64) -> Self {
        Self { seed: seed::combine(self.seed, salt), ..self }
    }

    /// An octave of a fractal node, at `ratio` times the frequency. The first keeps the seed.
    pub fn octave(self, index: u32, ratio: f64) -> Option<Self> {
        let inside = Self { fractals: self.fractals + 1, ..self };
        if index == 0 {
            return Some(inside);
        }
        // Without the depth, octaves (0, 1) and (1, 0) of nested fractals would be one field.
        let salt = seed::salted(u64::from(self.fractals) << 32 | u64::from(index), "octave");
        Some(inside.transformed(Matrix::diagonal([ratio; 3]))?.reseeded(salt))
    }

    /// The domain below a folded fractal.
    pub fn folded(self) -> Self {
        let fading = if self.fading == Fading::Off { Fading::Off } else { Fading::Deferred };
        Self { fading, flat: false, ..self }
    }

    /// Equal exactly for equal domains.
    pub fn key(&self) -> Vec<u64> {
        let mut key =
            vec![self.seed, self.flat.into(), self.axes.iter().map(|axis| 1 << axis).sum()];
        key.extend([
            self.fractals.into(),
            self.fading as u64,
            self.anchors.is_some().into(),
            self.differential.map_or(u64::MAX, |it| it.of as u64),
        ]);
        key.extend(self.offset.iter().chain(&self.wrap).map(|&fixed| fixed as u64));
        key.extend(
            self.displacement
                .iter()
                .chain(self.anchors.iter().flatten())
                .map(|value| u64::from(value.0)),
        );
        key.extend(self.numbers().map(|number| (number + 0.0).to_bits()));
        key
    }

    fn mapped(self, matrix: Matrix) -> Self {
        Self {
            linear: matrix * self.linear,
            translation: matrix.apply(self.translation),
            displacement_linear: matrix * self.displacement_linear,
            periods: matrix.apply(self.periods).map(f64::abs),
            differential: self
                .differential
                .map(|it| Differential { linear: matrix * it.linear, ..it }),
            ..self
        }
    }

    fn numbers(&self) -> impl Iterator<Item = f64> {
        self.linear
            .0
            .into_iter()
            .chain(self.displacement_linear.0)
            .chain(self.differential.into_iter().flat_map(|it| it.linear.0))
            .chain([self.translation, self.periods])
            .flatten()
            .chain([self.magnification])
    }
}

/// Keeps the coordinates along `axes` and zeroes the others.
pub fn projection(axes: Axes) -> Matrix {
    Matrix::diagonal([0, 1, 2].map(|axis| f64::from(axes.contains(axis))))
}

/// The index and the value of a vector's one entry that is not 0, if it has exactly one.
fn single_entry(vector: Vector) -> Option<(usize, f64)> {
    let mut entries = vector.into_iter().enumerate().filter(|entry| entry.1 != 0.0);
    entries.next().filter(|_| entries.next().is_none())
}
