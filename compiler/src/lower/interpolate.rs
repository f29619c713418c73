//! The node that computes its source at the corners of cells, and blends between them.

use noiseloom_graph::{Binary, Entry};
use noiseloom_kernels::matrix::{Matrix, Vector};
use noiseloom_kernels::place::Part;
use noiseloom_kernels::position::ANCHOR_SPACING;

use super::domain::{Domain, ZERO, projection};
use super::emitter::Emitter;
use super::problem::{overflow, unsupported};
use crate::CompileError;
use crate::program::{InterpolatedAxis, Interpolation, Value};

/// The order of the blends. The last runs for every sample, and columns are tall.
const ORDER: [usize; 3] = [0, 2, 1];

/// The cell that holds a sample.
pub struct Cell {
    /// The anchor, the cell and the fraction along each axis of the domain, in the order of blending.
    places: Vec<[Value; 3]>,
}

impl Emitter {
    /// The sample's cell, and the domain of each corner. The first axis of blending runs fastest.
    pub fn corners(
        &mut self,
        entry: &Entry,
        domain: &Domain,
        size: Vector,
    ) -> Result<(Cell, Vec<Domain>), CompileError> {
        if domain.is_tiled() {
            return Err(unsupported(entry)("it cannot be inside a tile; put it around the tile"));
        }
        // Counting corners in units near 1 gives those of a power of two the very bits of the source.
        let powers = size.map(|size| f64::from(1 << (size as u32).max(1).ilog2()));
        let units = Matrix::diagonal([0, 1, 2].map(|axis| size[axis] / powers[axis]));
        let (mut places, mut corners) = (Vec::new(), vec![[[ZERO; 3]; 2]]);
        for axis in ORDER.into_iter().filter(|&axis| domain.axes.contains(axis)) {
            let mut place = |part| self.place(entry, domain, (axis, size[axis]), part);
            let (anchor, cell) = (place(Part::Anchor)?, place(Part::Cell)?);
            places.push([anchor, cell, place(Part::Fraction)?]);
            let sides = [[anchor, cell], self.next_cell(anchor, cell)];
            let sides = sides.map(|side| self.in_units(side, powers[axis]));
            let with_side = |[anchor, remainder]: [Value; 2]| {
                corners.iter().map(move |&[mut anchors, mut displacement]| {
                    (anchors[axis], displacement[axis]) = (anchor, remainder);
                    [anchors, displacement]
                })
            };
            corners = sides.into_iter().flat_map(with_side).collect();
        }
        let domains = corners.into_iter().map(|[anchors, displacement]| {
            let linear = projection(domain.axes) * units;
            domain.near(linear, displacement, anchors).ok_or_else(|| overflow(entry))
        });
        Ok((Cell { places }, domains.collect::<Result<_, _>>()?))
    }

    /// The anchor and the cell that a sample in the next cell has.
    fn next_cell(&mut self, anchor: Value, cell: Value) -> [Value; 2] {
        let (next, half) = (self.line(cell, 1.0, 1.0), f64::from(ANCHOR_SPACING) / 2.0);
        let [end, start] = [half, -half].map(|number| self.constant(number));
        let carry = self.binary(Binary::LessOrEqual, end, next);
        [self.add(anchor, carry), self.select(carry, start, next)]
    }

    /// The anchor and the remainder of a corner, where a cell has `units`, a power of two.
    fn in_units(&mut self, [anchor, cell]: [Value; 2], units: f64) -> [Value; 2] {
        let (offset, half) = (self.line(cell, units, 0.0), f64::from(ANCHOR_SPACING) / 2.0);
        let [more, start] = self.nearest_anchor(offset);
        let (anchor, remainder) = (self.line(anchor, units, 0.0), self.subtract(offset, start));
        [self.add(anchor, more), self.within(remainder, -half, half)]
    }

    /// Blends the source's values at the [`corners`](Self::corners).
    pub fn interpolate(&mut self, cell: &Cell, corners: &[Value]) -> Value {
        let mut values = corners.to_vec();
        for &[.., fraction] in &cell.places {
            values = values.chunks(2).map(|pair| self.blend(fraction, pair[0], pair[1])).collect();
        }
        let axes = cell.places.iter().map(|&[anchor, cell, fraction]| {
            let sampling = self.code.sampling(&self.code.instructions[fraction.index()])?;
            let mut read = (0..6).filter(|&input| sampling.map.reads(input));
            let world = read
                .next()
                .filter(|&it| it < 3 && read.next().is_none() && sampling.anchors.is_none())?;
            Some(InterpolatedAxis { world, fraction, cells: [Some(anchor), Some(cell)] })
        });
        if let Some(axes) = axes.collect::<Option<Vec<_>>>()
            && (1..axes.len())
                .all(|last| axes[..last].iter().all(|it| it.world != axes[last].world))
        {
            self.code.interpolations.push(Interpolation {
                result: values[0],
                corner: corners[0],
                axes,
            });
        }
        values[0]
    }
}
