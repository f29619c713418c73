//! Places the vertices on their edges, and gives them their normals and attributes.

use std::collections::TryReserveError;
use std::num::Wrapping;

use noiseloom_compiler::request::mesh::Chunk;
use noiseloom_graph::{Position, fixed_position};
use noiseloom_kernels::position::Fixed;
use noiseloom_kernels::surface::{
    Passage, TICKS, coordinate, crossing, half_drop, normal, offset, tick_length,
};

use super::edges::{Brick, Edges};
use super::seams::Border;
use crate::compaction::Signs;
use crate::cpu::Cpu;
use crate::scratch::{Scratch, with_scratch};
use crate::surface::Surface;
use crate::threads;

/// The bricks whose vertices are computed together, which is usually a thousand or two.
const BRICKS: usize = 96;

/// The edge of a vertex.
struct Site {
    start: [u32; 3],
    axis: usize,
    /// Whether it is a coarser neighbour's, and so two cells long.
    is_coarse: bool,
    /// From the start to the vertex.
    ticks: i32,
    is_solid_at_start: bool,
    half_drop: f32,
}

impl Site {
    #[inline(always)]
    fn end(&self) -> [u32; 3] {
        let along = |axis: usize| {
            self.start[axis] + (u32::from(axis == self.axis) << u32::from(self.is_coarse))
        };
        [along(0), along(1), along(2)]
    }

    /// From the chunk's first sample to the vertex.
    fn ticks_along(&self, axis: usize) -> Wrapping<i32> {
        Wrapping(self.start[axis] as i32 * TICKS + if axis == self.axis { self.ticks } else { 0 })
    }
}

#[derive(Default)]
struct Workspace {
    sites: Vec<Site>,
    positions: Vec<Position<3>>,
    results: Vec<f32>,
}

impl Scratch for Workspace {}

pub fn write(
    cpu: Cpu,
    surface: &Surface<'_>,
    (chunk, border): (&Chunk, &Border),
    edges: &Edges,
    vertices: &mut Vec<f32>,
) -> Result<(), TryReserveError> {
    let stride = 3 + surface.shading.instance.program.code.outputs.len();
    vertices.try_reserve_exact(edges.count.saturating_mul(stride))?;
    vertices.resize(edges.count * stride, 0.0);
    let mut rest = &mut vertices[..];
    let groups = edges.bricks.chunks(BRICKS).map(|bricks| {
        let count: u32 = bricks.iter().flat_map(|brick| brick.edges).map(u64::count_ones).sum();
        (bricks, rest.split_off_mut(..count as usize * stride).unwrap_or_default())
    });
    let time = surface.shading.plan.list_time(edges.count);
    threads::for_each_if(cpu.threads.tasks(time) > 1, groups, |(bricks, into)| {
        with_scratch(|workspace: &mut Workspace| {
            workspace.place(cpu, surface, (chunk, border), bricks);
            workspace.shade(cpu, surface, chunk, (into, stride));
        })
    });
    Ok(())
}

impl Workspace {
    fn place(
        &mut self,
        cpu: Cpu,
        surface: &Surface<'_>,
        (Chunk { grid, .. }, border): (&Chunk, &Border),
        bricks: &[Brick],
    ) {
        let Self { sites, positions, results } = self;
        sites.clear();
        positions.clear();
        for brick in bricks {
            let is_near_seam = border.is_near(brick.first);
            for axis in 0..3 {
                for bit in Signs::bits(brick.edges[axis]) {
                    let mut start = Signs::sample(brick.first, bit);
                    let is_coarse = is_near_seam && border.is_outer((start, axis));
                    if is_coarse {
                        start[axis] &= !1;
                    }
                    let site = Site {
                        start,
                        axis,
                        is_coarse,
                        ticks: 0,
                        is_solid_at_start: false,
                        half_drop: 0.0,
                    };
                    positions.push(fixed_position(grid.position(start)));
                    positions.push(fixed_position(grid.position(site.end())));
                    sites.push(site);
                }
            }
        }
        let densities = cpu.list(surface.density, grid.spacing, positions, results);
        for (site, &(mut ends)) in sites.iter_mut().zip(densities.as_chunks::<2>().0) {
            if border.is_near(site.start) {
                for (density, at) in ends.iter_mut().zip([site.start, site.end()]) {
                    *density = border.density(at).unwrap_or(*density);
                }
            }
            site.ticks = crossing(ends[0], ends[1]).0 << u32::from(site.is_coarse);
            (site.is_solid_at_start, site.half_drop) = (ends[0] > 0.0, half_drop(ends[0], ends[1]));
        }
    }

    fn shade(
        &mut self,
        cpu: Cpu,
        surface: &Surface<'_>,
        &Chunk { ref grid, coarse_spacing, .. }: &Chunk,
        (into, stride): (&mut [f32], usize),
    ) {
        let Self { sites, positions, results } = self;
        let (origin, step) = (grid.origin.map(Fixed::splat), grid.step.map(Fixed::splat));
        let lengths = step.map(tick_length::<f32>);
        // A coarser neighbour's vertex has that one's level of detail.
        for (is_coarse, spacing) in [(false, grid.spacing), (true, coarse_spacing)] {
            let is_own = |site: &Site| site.is_coarse == is_coarse;
            positions.clear();
            for site in sites.iter().filter(|site| is_own(site)) {
                let axis = site.axis;
                let moved = coordinate(origin[axis], step[axis], site.ticks_along(axis)).get();
                let along = |own: usize| {
                    if own == axis { moved } else { grid.coordinate(own, site.start[own]) }
                };
                positions.push(fixed_position([along(0), along(1), along(2)]));
            }
            let (results, len) =
                (cpu.list(surface.shading, spacing, positions, results), positions.len());
            let own = sites.iter().zip(into.chunks_exact_mut(stride)).filter(|it| is_own(it.0));
            for (index, (site, vertex)) in own.enumerate() {
                let sign = if site.is_solid_at_start { 1.0 } else { -1.0 };
                let out = |axis: usize| if axis == site.axis { sign } else { 0.0 };
                let found = [results[index], results[len + index], results[2 * len + index]];
                let length = offset(Wrapping(TICKS << u32::from(is_coarse)), lengths[site.axis]);
                let passage = Passage {
                    outwards: [out(0), out(1), out(2)],
                    length,
                    half_drop: site.half_drop,
                };
                let normal = normal(found, passage);
                for axis in 0..3 {
                    vertex[axis] = offset(site.ticks_along(axis), lengths[axis]);
                    vertex[3 + axis] = normal[axis];
                }
                for output in 3..stride - 3 {
                    vertex[3 + output] = results[output * len + index];
                }
            }
        }
    }
}
