//! Places the vertices on their edges, and gives them their normals and attributes.

use std::collections::TryReserveError;
use std::num::Wrapping;

use noiseloom_compiler::request::mesh::Chunk;
use noiseloom_graph::{Position, fixed_position};
use noiseloom_kernels::position::Fixed;
use noiseloom_kernels::surface::{TICKS, coordinate, crossing, normal_or, offset, tick_length};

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
}

impl Site {
    fn ends(&self) -> [[u32; 3]; 2] {
        let length = |axis: usize| u32::from(axis == self.axis) << u32::from(self.is_coarse);
        [self.start, [0, 1, 2].map(|axis| self.start[axis] + length(axis))]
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
        for (brick, axis) in bricks.iter().flat_map(|brick| (0..3).map(move |axis| (brick, axis))) {
            for mut start in Signs::bits(brick.edges[axis]).map(|it| Signs::sample(brick.first, it))
            {
                let is_coarse = border.is_near(brick.first) && border.is_outer((start, axis));
                start[axis] &= !u32::from(is_coarse);
                let site = Site { start, axis, is_coarse, ticks: 0, is_solid_at_start: false };
                positions
                    .extend(site.ends().map(|end| fixed_position(grid.part(end, [1; 3]).origin)));
                sites.push(site);
            }
        }
        let densities = cpu.list(surface.density, grid.spacing, positions, results);
        for (site, &(mut ends)) in sites.iter_mut().zip(densities.as_chunks::<2>().0) {
            for (density, at) in ends.iter_mut().zip(site.ends()) {
                if border.is_near(at) {
                    *density = border.density(at).unwrap_or(*density);
                }
            }
            site.ticks = crossing(ends[0], ends[1]).0 << u32::from(site.is_coarse);
            site.is_solid_at_start = ends[0] > 0.0;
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
            positions.extend(sites.iter().filter(|site| is_own(site)).map(|site| {
                let along =
                    |axis: usize| coordinate(origin[axis], step[axis], site.ticks_along(axis));
                fixed_position([along(0).get(), along(1).get(), along(2).get()])
            }));
            let (results, len) =
                (cpu.list(surface.shading, spacing, positions, results), positions.len());
            let own = sites.iter().zip(into.chunks_exact_mut(stride)).filter(|it| is_own(it.0));
            for (index, (site, vertex)) in own.enumerate() {
                let mut outwards = [0.0; 3];
                outwards[site.axis] = if site.is_solid_at_start { 1.0 } else { -1.0 };
                let normal = normal_or([0, 1, 2].map(|axis| results[axis * len + index]), outwards);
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
