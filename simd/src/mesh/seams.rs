//! A chunk's samples beside coarser neighbours.

use std::num::Wrapping;

use noiseloom_compiler::request::bricks::BRICK_SIDE;
use noiseloom_compiler::request::mesh::Chunk;
use noiseloom_graph::{Position, fixed_position};
use noiseloom_kernels::surface::seam::{self, Edge, Seams};

use crate::compaction::Signs;
use crate::cpu::Cpu;
use crate::lanes::reserve;
use crate::plan::Planned;

type Lane = Wrapping<i32>;

/// An edge, as its first sample and its axis.
pub type Way = ([u32; 3], usize);

#[inline(always)]
fn lanes(at: [u32; 3]) -> [Lane; 3] {
    at.map(|sample| Wrapping(sample as i32))
}

#[inline(always)]
fn samples(at: [Lane; 3]) -> [u32; 3] {
    at.map(|sample| sample.0 as u32)
}

#[inline(always)]
fn edge((start, axis): Way) -> Edge<Lane> {
    Edge { start: lanes(start), unit: [0, 1, 2].map(|own| Wrapping((own == axis).into())) }
}

/// A chunk's outside, with the coarser neighbours' densities on it.
#[derive(Default)]
pub struct Border {
    cells: [u32; 3],
    coarser: u32,
    face_samples: [u32; 3],
    /// In the order of [`Chunk::face_samples`].
    densities: Vec<f32>,
    /// The samples that touch a coarser neighbour.
    touching: Vec<[u32; 3]>,
    list: (Vec<Position<3>>, Vec<f32>),
}

impl Border {
    #[inline(always)]
    fn seams(&self) -> Seams<Lane> {
        Seams { size: lanes(self.cells), coarser: Wrapping(self.coarser as i32) }
    }

    /// Whether a cell of the brick with this first sample may touch a coarser neighbour.
    #[inline(always)]
    pub fn is_near(&self, first: [u32; 3]) -> bool {
        let is_outer =
            |axis: usize| first[axis] == 0 || first[axis] + BRICK_SIDE >= self.cells[axis];
        self.coarser != 0 && (0..3).any(is_outer)
    }

    /// Whether a cell lies at the chunk's outside.
    #[inline(always)]
    pub fn touches(&self, cell: [u32; 3]) -> bool {
        (0..3).any(|axis| cell[axis] == 0 || cell[axis] + 1 == self.cells[axis])
    }

    /// Whether an edge is half of a coarser neighbour's.
    #[inline(always)]
    pub fn is_outer(&self, own: Way) -> bool {
        self.seams().is_outer(edge(own))
    }

    /// The outer edges of both ends of a triangle's side, if that may leave a gap.
    #[inline]
    pub fn across_gap(&self, signs: &Signs, ends: [Way; 2]) -> Option<[Way; 2]> {
        let outer = |own: Way| {
            let Edge { start, unit } = edge(own).outer(|at| signs.is_solid(samples(at)));
            (samples(start), (unit[1].0 + 2 * unit[2].0) as usize)
        };
        self.seams().leaves_gap(edge(ends[0]), edge(ends[1])).then(|| ends.map(outer))
    }

    /// The density of a sample, if it touches a coarser neighbour.
    #[inline]
    pub fn density(&self, at: [u32; 3]) -> Option<f32> {
        let coarse = |at| self.densities[self.place(samples(at))];
        self.seams().holds_sample(lanes(at)).then(|| seam::density(lanes(at), coarse))
    }

    /// Where an even sample of the outside is stored: in the first of its faces.
    fn place(&self, at: [u32; 3]) -> usize {
        let is_outer = |&axis: &usize| at[axis] == 0 || at[axis] == self.cells[axis];
        let axis = (0..2).find(is_outer).unwrap_or(2);
        let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
        let face = 2 * self.face_samples[..axis].iter().sum::<u32>()
            + at[axis].min(1) * self.face_samples[axis];
        (face + at[u] / 2 + at[v] / 2 * (self.cells[u] / 2 + 1)) as usize
    }

    /// Begins a chunk, and gives the samples that touch its coarser neighbours their signs.
    pub fn conform(&mut self, cpu: Cpu, density: Planned<'_>, chunk: &Chunk, signs: &mut Signs) {
        (self.cells, self.coarser) = (chunk.cells(), chunk.coarser);
        if self.coarser == 0 {
            return;
        }
        self.face_samples = chunk.face_samples();
        self.touching.clear();
        let ([width, height, depth], seams) = (self.cells, self.seams());
        for (z, y) in (0..=depth).flat_map(|z| (0..=height).map(move |y| (z, y))) {
            let is_in_face = z == 0 || z == depth || y == 0 || y == height;
            let row = (0..=width).step_by(if is_in_face { 1 } else { width as usize });
            self.touching
                .extend(row.map(|x| [x, y, z]).filter(|&at| seams.holds_sample(lanes(at))));
        }

        let (mut positions, mut results) = std::mem::take(&mut self.list);
        let even = self.touching.iter().filter(|at| at.iter().all(|sample| sample % 2 == 0));
        positions.clear();
        positions.extend(even.clone().map(|&at| fixed_position(chunk.grid.position(at))));
        reserve(&mut self.densities, 2 * self.face_samples.iter().sum::<u32>() as usize);
        let found = cpu.list(density, chunk.coarse_spacing, &positions, &mut results);
        for (&at, &density) in even.zip(found) {
            let place = self.place(at);
            self.densities[place] = density;
        }
        let is_solid = found.first().is_some_and(|&first| first > 0.0);
        let are_alike = found.iter().all(|&density| (density > 0.0) == is_solid);
        for &at in &self.touching {
            signs.set(at, if are_alike { is_solid } else { self.density(at) > Some(0.0) });
        }
        self.list = (positions, results);
    }
}
