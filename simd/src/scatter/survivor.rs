//! A candidate that no other crowds out.

use std::num::Wrapping;

use noiseloom_compiler::request::scatter::{Plot, Sowing};
use noiseloom_kernels::position::Fixed;
use noiseloom_kernels::scatter::Draw;
use noiseloom_kernels::seed::Seed;
use noiseloom_kernels::surface::Passage;

#[derive(Clone, Copy)]
pub struct Survivor {
    pub position: [i64; 3],
    pub draw: Draw<Wrapping<i32>>,
    /// The line on which it met a surface.
    pub passage: Option<Passage<f32>>,
}

/// What is random in a plot's cell.
#[inline(always)]
pub fn draw(sowing: &Sowing, plot: &Plot, cell: [u32; 3]) -> Draw<Wrapping<i32>> {
    Draw::new(Seed::splat(sowing.seed), plot.grid.position(cell).map(Fixed::splat))
}

/// The position of a place in a plot's cell.
#[inline(always)]
pub fn position(sowing: &Sowing, plot: &Plot, cell: [u32; 3], place: [i32; 3]) -> [i64; 3] {
    let (corner, along) =
        (plot.grid.position(cell), |axis: usize| sowing.unit * i64::from(place[axis]));
    [corner[0] + along(0), corner[1] + along(1), corner[2] + along(2)]
}
