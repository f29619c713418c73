//! The candidates on a surface.
//!
//! Only a cell with corners of both kinds can have one. Three lines cross it at its random place, one
//! along each axis, and the candidate moves along the steepest that meets the surface.

use std::collections::TryReserveError;
use std::num::Wrapping;

use noiseloom_compiler::request::scatter::{Plot, Sowing};
use noiseloom_graph::{Position, fixed_position};
use noiseloom_kernels::position::{Fixed, coordinate_value};
use noiseloom_kernels::scatter::{Candidate, HALVINGS, between, steepness};
use noiseloom_kernels::surface::Passage;

use super::survivor::{Survivor, draw, position};
use crate::compaction::Signs;
use crate::context::BatchId;
use crate::cpu::Cpu;
use crate::scratch::{Scratch, with_scratch};
use crate::surface::Surface;

/// The cells whose lines are followed together.
const PROBES: usize = 1024;

/// A cell's candidate, and the part of its line that holds the surface.
#[derive(Clone, Copy)]
struct Probe {
    cell: [u32; 3],
    candidate: Candidate<Wrapping<i32>>,
    axis: usize,
    ends: [i32; 2],
    densities: [f32; 2],
    /// That of the whole line, or -1 if none meets the surface.
    steepness: f32,
}

impl Probe {
    fn place(&self) -> [i32; 3] {
        self.candidate.place.map(|units| units.0)
    }

    /// The cell's place in the order of points.
    fn key(&self) -> [u32; 3] {
        [self.cell[2], self.cell[1], self.cell[0]]
    }
}

#[derive(Default)]
struct Workspace {
    signs: Signs,
    probes: Vec<Probe>,
    positions: Vec<Position<3>>,
    results: Vec<f32>,
}

impl Scratch for Workspace {
    fn is_worth_keeping(&self) -> bool {
        self.signs.masks.capacity().max(self.probes.capacity()) <= 1 << 15
    }
}

/// Appends the survivors of a plot.
pub fn on_surface(
    cpu: Cpu,
    surface: &Surface<'_>,
    (sowing, plot): (&Sowing, &Plot),
    into: &mut Vec<Survivor>,
) -> Result<(), TryReserveError> {
    with_scratch(|Workspace { signs, probes, positions, results }| {
        signs.compute(cpu, BatchId::ALONE, surface.signs, &plot.grid)?;
        probes.clear();
        signs.each_crossed(|brick| {
            probes.try_reserve(brick.cells().count_ones() as usize)?;
            for cell in Signs::bits(brick.cells()).map(|bit| Signs::sample(brick.first, bit)) {
                let candidate = draw(sowing, plot, cell).candidate(sowing.sides().map(Wrapping));
                let ends = [0, sowing.side];
                probes.push(Probe {
                    cell,
                    candidate,
                    axis: 0,
                    ends,
                    densities: [0.0; 2],
                    steepness: -1.0,
                });
            }
            Ok::<_, TryReserveError>(())
        })?;
        probes.sort_unstable_by_key(Probe::key);

        let at = |probe: &Probe, axis: usize, units: i32| {
            let mut place = probe.place();
            place[axis] = units;
            fixed_position(position(sowing, plot, probe.cell, place))
        };
        for probes in probes.chunks_mut(PROBES) {
            positions.clear();
            for probe in &*probes {
                positions.extend((0..6).map(|end| at(probe, end / 2, probe.ends[end % 2])));
            }
            let found = cpu.list(surface.density, plot.grid.spacing, positions, results);
            for (probe, lines) in probes.iter_mut().zip(found.as_chunks().0.chunks(3)) {
                for (axis, &line @ [from, to]) in lines.iter().enumerate() {
                    if steepness(from, to) > probe.steepness {
                        (probe.axis, probe.densities, probe.steepness) =
                            (axis, line, steepness(from, to));
                    }
                }
            }
        }
        probes.retain(|probe| probe.steepness >= 0.0);
        let middle = |probe: &Probe| (probe.ends[0] + probe.ends[1]) / 2;
        for probes in probes.chunks_mut(PROBES) {
            for _ in 0..HALVINGS {
                positions.clear();
                positions.extend(probes.iter().map(|probe| at(probe, probe.axis, middle(probe))));
                let found = cpu.list(surface.density, plot.grid.spacing, positions, results);
                for (probe, &density) in probes.iter_mut().zip(found) {
                    let end = usize::from((density > 0.0) != (probe.densities[0] > 0.0));
                    (probe.ends[end], probe.densities[end]) = (middle(probe), density);
                }
            }
            for probe in probes {
                probe.candidate.place[probe.axis] =
                    between(probe.ends.map(Wrapping), probe.densities);
            }
        }
        into.try_reserve(probes.len())?;
        keep_apart(sowing, plot, probes, into);
        Ok(())
    })
}

fn keep_apart(sowing: &Sowing, plot: &Plot, probes: &[Probe], into: &mut Vec<Survivor>) {
    // The probes are in order, so the search in each row of neighbours only moves forwards.
    let mut cursors = [0; 9];
    for own in probes.iter().filter(|probe| plot.holds(probe.cell, probe.place())) {
        let [x, y, z] = own.cell;
        let is_crowded = (0..).zip(&mut cursors).any(|(row, cursor)| {
            let [first, last] = [x - 1, x + 1].map(|x| [z + row / 3 - 1, y + row % 3 - 1, x]);
            *cursor += probes[*cursor..].iter().take_while(|it| it.key() < first).count();
            probes[*cursor..].iter().take_while(|it| it.key() <= last).any(|other| {
                let away = |axis: usize| Wrapping(other.cell[axis] as i32 - own.cell[axis] as i32);
                let (cells, side) = ([0, 1, 2].map(away), Wrapping(sowing.side));
                other.cell != own.cell && own.candidate.yields_to(&other.candidate, cells, side)
            })
        });
        if !is_crowded {
            let mut outwards = [0.0; 3];
            outwards[own.axis] = if own.densities[0] > 0.0 { 1.0 } else { -1.0 };
            let length = coordinate_value(Fixed::splat(plot.grid.step[own.axis]));
            let passage = Some(Passage { outwards, length, half_drop: own.steepness });
            let position = position(sowing, plot, own.cell, own.place());
            into.push(Survivor { position, draw: draw(sowing, plot, own.cell), passage });
        }
    }
}
