//! The candidates of a plane, a vector of cells at a time.

use noiseloom_compiler::request::scatter::{Plot, Sowing};
use noiseloom_kernels::lanes::{Int, Mask, Real};
use noiseloom_kernels::position::Fixed;
use noiseloom_kernels::scatter::{Candidate, Draw};
use noiseloom_kernels::seed::Seed;

use super::survivor::{Survivor, position};
use crate::block::line::Progression;
use crate::compaction::Signs;
use crate::lanes::{InstructionSet, MAX_LANES, Simd, Supported, WithLanes, reserve, vectorize};
use crate::scratch::{Scratch, with_scratch};

/// The bits of the last three rows of cells: the three parts of each place, the rank, and the draw.
#[derive(Default)]
struct Rows([[Vec<f32>; 6]; 3]);

impl Scratch for Rows {
    fn is_worth_keeping(&self) -> bool {
        self.0[0][0].len() <= 1 << 14
    }
}

/// Appends the survivors of a plot.
pub struct InPlane<'a> {
    pub sowing: &'a Sowing,
    pub plot: &'a Plot,
    pub into: &'a mut Vec<Survivor>,
}

#[inline(always)]
fn candidate<L: Simd>(row: &[Vec<f32>; 6], first: usize) -> Candidate<L::Int> {
    Candidate {
        place: [
            L::load(&row[0][first..]).to_bits(),
            L::load(&row[1][first..]).to_bits(),
            L::load(&row[2][first..]).to_bits(),
        ],
        rank: L::load(&row[3][first..]).to_bits(),
    }
}

impl WithLanes for InPlane<'_> {
    type Output = ();

    fn scalar(self) {
        // All of it is in integers, which no kind of lane can round differently.
        Supported::new(InstructionSet::Portable).expect("every CPU has those").dispatch(self);
    }

    fn simd<L: Simd>(self) {
        let Self { sowing, plot, into } = self;
        let mut axes = sowing.space.iter();
        let (along, across) = axes.next().zip(axes.next()).expect("a plane has two axes");
        let (width, grid, sides) = (plot.cells[along] as usize, &plot.grid, sowing.sides());
        with_scratch(|Rows(rows)| {
            rows.iter_mut().flatten().for_each(|part| _ = reserve(part, width + 2 * MAX_LANES));
            for row in 0..plot.cells[across] {
                rows.rotate_left(1);
                vectorize!(L, || {
                    let (int, mut cells) = (
                        L::Int::splat,
                        Progression::<L>::new(grid.origin[along], grid.step[along]),
                    );
                    let mut corner = [Fixed::splat(0); 3];
                    corner[across] = Fixed::splat(grid.coordinate(across, row));
                    for first in (0..width).step_by(L::LANES) {
                        let here = cells.next();
                        let [x, y, z] = corner;
                        // With x along the rows, all but the last step is done once for a row.
                        let draw = match along {
                            0 => Draw::new(Seed::splat(sowing.seed), [here, y, z]),
                            _ => Draw::new(Seed::splat(sowing.seed), [x, here, z]),
                        };
                        let Candidate { place: [x, y, z], rank } =
                            draw.candidate([int(sides[0]), int(sides[1]), int(sides[2])]);
                        for (part, into) in
                            [x, y, z, rank, draw.0.low, draw.0.high].into_iter().zip(&mut rows[2])
                        {
                            L::from_bits(part).store(&mut into[first..]);
                        }
                    }
                });
                if row < 2 {
                    continue;
                }
                vectorize!(L, || {
                    for first in (1..width - 1).step_by(L::LANES) {
                        let (own, mut yields) =
                            (candidate::<L>(&rows[1], first), L::Mask::splat(false));
                        for other in [0, 1, 2, 3, 5, 6, 7, 8] {
                            let mut cells = [0; 3];
                            (cells[along], cells[across]) =
                                (other as i32 % 3 - 1, other as i32 / 3 - 1);
                            let int = L::Int::splat;
                            let cells = [int(cells[0]), int(cells[1]), int(cells[2])];
                            let other = candidate::<L>(&rows[other / 3], first + other % 3 - 1);
                            yields = yields | own.yields_to(&other, cells, int(sowing.side));
                        }
                        for lane in Signs::bits(L::bitmask(!yields).into()) {
                            let (at, mut cell) = (first + lane as usize, [0; 3]);
                            (cell[along], cell[across]) = (at as u32, row - 1);
                            let part = |index: usize| Real::to_bits(rows[1][index][at]);
                            let place = [part(0).0, part(1).0, part(2).0];
                            if plot.holds(cell, place) {
                                into.push(Survivor {
                                    position: position(sowing, plot, cell, place),
                                    draw: Draw(Seed { low: part(4), high: part(5) }),
                                    passage: None,
                                });
                            }
                        }
                    }
                });
            }
        });
    }
}
