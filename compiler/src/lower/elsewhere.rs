//! The domains of the nodes that read their source somewhere else: on a sphere, or at a position.
//!
//! The new position is split into anchors and a displacement, as the world's is, so noise is as
//! precise there as anywhere.

use noiseloom_graph::{Axes, Entry, POSITION_LIMIT, Source, Unary};
use noiseloom_kernels::matrix::Matrix;
use noiseloom_kernels::place::Part;
use noiseloom_kernels::position::ANCHOR_SPACING;

use super::domain::{Domain, ZERO, projection};
use super::emitter::Emitter;
use super::problem::{overflow, unsupported};
use crate::CompileError;
use crate::program::Value;

impl Emitter {
    /// The anchor nearest to a coordinate, and that as a coordinate.
    pub fn nearest_anchor(&mut self, coordinate: Value) -> [Value; 2] {
        let anchors = self.line(coordinate, 1.0 / f64::from(ANCHOR_SPACING), 0.5);
        let anchor = self.unary(Unary::Floor, anchors);
        [anchor, self.line(anchor, ANCHOR_SPACING.into(), 0.0)]
    }

    /// The domain whose position is these three values.
    pub fn at(
        &mut self,
        entry: &Entry,
        outer: &Domain,
        position: [Value; 3],
    ) -> Result<Domain, CompileError> {
        let split = position.map(|coordinate| {
            let coordinate = self.within(coordinate, -POSITION_LIMIT, POSITION_LIMIT);
            let [anchor, start] = self.nearest_anchor(coordinate);
            let remainder = self.subtract(coordinate, start);
            // This changes nothing, but intervals cannot see that the two cancel.
            [anchor, self.within(remainder, -1024.0, 1024.0)]
        });
        let whole = Domain { axes: Axes::ALL, periods: [0.0; 3], ..*outer };
        let there = whole.at_point(Matrix::IDENTITY, split.map(|it| it[1]), split.map(|it| it[0]));
        Ok(there.ok_or_else(|| overflow(entry))?.following(outer))
    }

    /// The domain whose position is the point of a sphere in the direction of the outer one.
    ///
    /// Scaling by a factor of 12 bits is exact, and lands near the sphere on the same ray. The exact
    /// distance from there is small, so a float covers the rest of the way.
    pub fn sphere(
        &mut self,
        entry: &Entry,
        outer: &Domain,
        radius: f64,
    ) -> Result<Domain, CompileError> {
        if outer.is_tiled() {
            return Err(unsupported(entry)("it cannot be tiled; put the tile inside it"));
        }
        let (mut position, mut rests) = ([ZERO; 3], [ZERO; 3]);
        for axis in outer.axes.iter() {
            position[axis] = self.place(entry, outer, (axis, 1.0), Part::Rounded)?;
            rests[axis] = self.place(entry, outer, (axis, 1.0), Part::Rest)?;
        }
        let length = self.length(position);
        let directions = position.map(|coordinate| {
            let direction = self.divide(coordinate, length);
            self.within(direction, -1.0, 1.0)
        });
        let size = self.constant(radius);
        let factor = self.divide(size, length);
        let [factor, _] = self.halves(factor);

        let (mut anchors, mut near, mut rough) = ([ZERO; 3], [ZERO; 3], [ZERO; 3]);
        for axis in outer.axes.iter() {
            let (point, start) = (self.multiply(directions[axis], size), self.constant(-1.0));
            let [anchor, from] = self.nearest_anchor(point);
            let [high, low] = self.halves(position[axis]);
            let start = self.multiply(from, start);
            let terms = [high, low, rests[axis]].into_iter();
            let sum = terms.fold(start, |sum, term| self.scale_and_offset(term, factor, sum));
            // The factor is right to 2^-12.
            let reach = f64::from(ANCHOR_SPACING).min(2.0 * radius) + radius / 2048.0;
            near[axis] = self.within(sum, -reach, reach);
            (anchors[axis], rough[axis]) = (anchor, self.subtract(point, from));
        }
        let domain_at = |displacement| {
            outer.near(projection(outer.axes), displacement, anchors).ok_or_else(|| overflow(entry))
        };
        let to_surface = Source::Distance { point: [0.0; 3], radius };
        let altitude = self.pattern(entry, &domain_at(near)?, &to_surface)?;
        let mut displacement = [ZERO; 3];
        for axis in outer.axes.iter() {
            let way = self.multiply(altitude, directions[axis]);
            let exact = self.subtract(near[axis], way);
            // The rough point has the tight bounds and the derivatives, and is right to 2^-21.
            let [low, high] = [-1.0, 1.0]
                .map(|side| self.line(rough[axis], 1.0, side * radius / f64::from(1 << 21)));
            let exact = self.clamp(exact, low, high);
            let reach = f64::from(ANCHOR_SPACING).min(radius) + radius / f64::from(1 << 20);
            let exact = self.within(exact, -reach, reach);
            displacement[axis] = self.moving_like(outer, exact, rough[axis]);
        }
        Ok(domain_at(displacement)?.following(outer))
    }

    /// Two numbers of 12 bits each whose sum is the value.
    fn halves(&mut self, value: Value) -> [Value; 2] {
        let spread = self.line(value, 4097.0, 0.0);
        let excess = self.subtract(spread, value);
        let high = self.subtract(spread, excess);
        [high, self.subtract(value, high)]
    }
}
