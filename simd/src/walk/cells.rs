//! The grid path of the distance to the nearest point.
//!
//! A column of a tile meets the same points for as long as its rows stay in one cell. It keeps what
//! does not depend on y for the points of three tiers of cells, and gets a new tier only when a
//! row enters a new cell. A sample then costs four operations for each point.

use noiseloom_compiler::request::ActiveField;
use noiseloom_graph::from_fixed;
use noiseloom_kernels::arithmetic::flush;
use noiseloom_kernels::cellular::{Nearest, Tier};
use noiseloom_kernels::fractal::{Shape, Sum};
use noiseloom_kernels::lanes::Int;
use noiseloom_kernels::lattice::Span;

use crate::block::line::{Line, first_lane};
use crate::block::{Destination, Tile};
use crate::lanes::{Simd, reserve, vectorize};

/// The steps from a sample's cell to those whose points can be nearest.
const STEPS: [i32; 3] = [-1, 0, 1];
/// The most rows that are walked at once, which bounds the memory.
const ROWS: u32 = 64;

/// The three tiers around a vector of samples along one axis. Keys are kept by their bits.
#[derive(Clone, Copy)]
struct Tiers<L> {
    keys: [L; 3],
    offsets: [L; 3],
}

/// What the walk reuses.
pub struct CellColumns<L> {
    lines: [Line<L>; 3],
    /// Along each lattice axis, for the current octave.
    tiers: [Vec<Tiers<L>>; 3],
    /// For each column and row, the total and the weight.
    sums: Vec<[L; 2]>,
}

impl<L> Default for CellColumns<L> {
    fn default() -> Self {
        Self { lines: Default::default(), tiers: Default::default(), sums: Vec::new() }
    }
}

/// Whether the walk is faster than sampling each point, by the operations of both for each vector.
pub fn pays<L: Simd>(active: &ActiveField<'_>, tile: &Tile, rows: usize) -> bool {
    let ([width, ..], along) = (tile.shape(), tile.axes[1]);
    let (points, scattered) =
        if active.field.kernel.dimensions == 2 { (3.0, 135.0) } else { (9.0, 420.0) };
    let cells_per_row =
        active.field.map.local[1][along].abs() * from_fixed(tile.section.step[along]) as f32;
    let cost = |ratio: f32| {
        30.0 + points * (12.0 + 20.0 * (cells_per_row * ratio + 3.0 / rows as f32).min(3.0))
    };
    let grid: f32 = active.octaves.iter().map(|octave| cost(octave.ratio)).sum();
    grid * (width.next_multiple_of(L::LANES) as f32)
        < scattered * (active.octaves.len() * width) as f32
}

impl<L: Simd> Tiers<L> {
    #[inline(always)]
    fn new(span: &Span<L>) -> Self {
        let mut tiers = Self { keys: [span.offset; 3], offsets: [span.offset; 3] };
        for (index, steps) in STEPS.into_iter().enumerate() {
            let Tier { key, offset } = Tier::stepped(span, steps);
            (tiers.keys[index], tiers.offsets[index]) = (L::from_bits(key), offset);
        }
        tiers
    }

    #[inline(always)]
    fn get(&self, index: usize) -> Tier<L> {
        Tier { key: self.keys[index].to_bits(), offset: self.offsets[index] }
    }

    /// One sample's key and offset in a tier.
    #[inline(always)]
    fn lane(&self, index: usize, sample: usize) -> (i32, f32) {
        let lane = sample % L::LANES;
        (self.keys[index].lanes()[lane].to_bits() as i32, self.offsets[index].lanes()[lane])
    }
}

impl<L: Simd> CellColumns<L> {
    /// Computes a field on a tile.
    pub fn fill<const D: usize>(
        &mut self,
        kernel: Nearest<D>,
        (active, displacement): (&ActiveField<'_>, [f32; 3]),
        tile: &Tile,
        into: Destination<'_>,
    ) {
        self.lines.iter_mut().for_each(|line| line.displacement = displacement);
        let ([width, _, slices], along) = (tile.shape(), tile.axes[1]);
        for part in tile.pieces(along, ROWS) {
            let (shape @ [_, rows, _], above) =
                (part.shape(), (part.first[along] - tile.first[along]) as usize);
            for (line, world) in self.lines.iter_mut().zip(part.axes).take(D) {
                line.set(
                    &part.section,
                    world,
                    part.first[world],
                    part.size[world],
                    &active.field.map,
                );
            }
            let sums = reserve(&mut self.sums, width.div_ceil(L::LANES) * slices * rows);
            vectorize!(L, || sums.fill([L::splat(active.start), L::splat(1.0)]),);
            for octave in 0..active.octaves.len() {
                for axis in 0..D {
                    self.locate(active, octave, axis, part.axes[axis], shape[axis]);
                }
                vectorize!(L, || self.add_octave(kernel, active, octave, shape),);
            }
            vectorize!(L, || {
                for (column, sums) in
                    self.sums.chunks(rows).take(width.div_ceil(L::LANES) * slices).enumerate()
                {
                    let first = first_lane::<L>(column / slices, width)
                        + column % slices * into.slice_stride;
                    for (row, &[total, _]) in (above..).zip(sums) {
                        flush(total).store_some(
                            &mut into.samples[first + row * into.row_stride..]
                                [..width.min(L::LANES)],
                        );
                    }
                }
            },);
        }
    }

    fn locate(
        &mut self,
        active: &ActiveField<'_>,
        octave: usize,
        axis: usize,
        world: usize,
        count: usize,
    ) {
        let (line, tiers) = (&self.lines[axis], &mut self.tiers[axis]);
        tiers.clear();
        vectorize!(L, || {
            for vector in 0..count.div_ceil(L::LANES) {
                let first =
                    if axis == 0 { first_lane::<L>(vector, count) } else { vector * L::LANES };
                tiers.push(Tiers::new(&line.span(active, octave, (axis, world), first)));
            }
        },);
    }

    #[inline(always)]
    fn add_octave<const D: usize>(
        &mut self,
        kernel: Nearest<D>,
        active: &ActiveField<'_>,
        octave: usize,
        [_, rows, slices]: [usize; 3],
    ) {
        let (shape, coefficients) = (active.field.shape, active.coefficients[octave].splat::<L>());
        let (points, [along_x, along_y, along_z]) = (if D == 2 { 3 } else { 9 }, &self.tiers);
        // For each of three slots: the key of the tier in it, and what its points keep.
        let mut kept = [[[L::splat(0.0); 2]; 9]; 3];
        for (column, sums) in self.sums.chunks_mut(rows).take(along_x.len() * slices).enumerate() {
            let (x, slice) = (&along_x[column / slices], column % slices);
            let (mut held, mut turn) = ([None; 3], 0);
            for (row, [total, weight]) in sums.iter_mut().enumerate() {
                let y = &along_y[row / L::LANES];
                // After a step into the next cell, two of the tiers are there already.
                let own = Some(y.lane(1, row).0);
                if held[(turn + 1) % 3] != own {
                    turn = (turn + if held[turn] == own { 2 } else { 1 }) % 3;
                    for tier in 0..3 {
                        let (slot, key) = ((turn + tier) % 3, y.lane(tier, row).0);
                        if held[slot].replace(key) == Some(key) {
                            continue;
                        }
                        for point in 0..points {
                            let (z_key, z_offset) = if D == 2 {
                                (0, 0.0)
                            } else {
                                along_z[slice / L::LANES].lane(point / 3, slice)
                            };
                            let z = Tier { key: L::Int::splat(z_key), offset: L::splat(z_offset) };
                            kept[slot][point] =
                                kernel.along_column(x.get(point % 3), L::Int::splat(key), z);
                        }
                    }
                }
                let mut least = [L::splat(f32::MAX); 3];
                for tier in 0..3 {
                    let (kept, offset) = (&kept[(turn + tier) % 3], L::splat(y.lane(tier, row).1));
                    for point in 0..points {
                        let squared = Nearest::<D>::on_row(kept[point], offset);
                        least[tier] = if point == 0 { squared } else { least[tier].min(squared) };
                    }
                }
                let noise = kernel.finish(least[0].min(least[1]).min(least[2]), coefficients.scale);
                let sum = Sum { total: *total, weight: *weight }.add(shape, noise, &coefficients);
                *total = sum.total;
                if let Shape::Weighted(_) = shape {
                    *weight = sum.weight;
                }
            }
        }
    }
}
