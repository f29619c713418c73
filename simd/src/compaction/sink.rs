//! What receives the cells of a grid.

use noiseloom_kernels::interval::Interval;

use crate::forecast::Part;
use crate::lanes::Supported;

/// The most values that a sink takes at once.
pub const MOST_VALUES: usize = 16 * 16 * 16;

/// Receives each cell once. Every part starts at a multiple of four cells.
pub trait Sink {
    /// The class of all values within these bounds, if they have only one.
    fn class(&self, bounds: Interval<f32>) -> Option<u16>;

    /// Gives a whole part one class.
    fn fill(&mut self, part: Part, class: u16);

    /// Takes the values of one part up to 16 cells wide, or of several bricks. In each, x runs
    /// fastest and y slowest. Any numbers follow them, up to a multiple of the most lanes.
    fn take(&mut self, set: Supported, parts: &[Part], values: &[f32]);
}

/// The first samples of the cubes of this side that cover a box.
pub fn corners(size: [u32; 3], side: u32) -> impl Iterator<Item = [u32; 3]> {
    let along = move |axis: usize| (0..size[axis]).step_by(side as usize);
    along(0).flat_map(move |x| along(2).flat_map(move |z| along(1).map(move |y| [x, y, z])))
}
