//! Which cells of a [`Pyramid`] a region keeps in the workspace.
//!
//! A region has room for about one cell per sample. It keeps a box on each level, from the coarsest
//! down to the last that fits, and a sample goes down the remaining levels on its own. So one
//! shader serves every step and warp, and the size of a workspace depends on sizes alone.

use std::array;
use std::num::Wrapping;

use noiseloom_graph::from_fixed;

use noiseloom_compiler::bounds::Cuboid;
use noiseloom_compiler::program::Program;
use noiseloom_compiler::program::query::{Location, Subject};
use noiseloom_compiler::request::Grid;
use noiseloom_compiler::schedule::Pyramid;
use noiseloom_kernels::olsen::Place;
use noiseloom_kernels::position::ANCHOR_SPACING;

use super::Work;
use super::records::LevelBox;

/// The scratch words to set aside for a region: enough for neighbouring cells as its samples.
pub fn room(pyramid: &Pyramid, program: &Program, work: Work, grid: &Grid) -> u64 {
    let (axes, dimensions) =
        (program.axes[pyramid.value.index()], program.code.sources[pyramid.source].dimensions);
    let mut size =
        [0, 1, 2].map(|axis| u64::from(if axes.contains(axis) { grid.size[axis] } else { 1 }));
    size.sort_unstable();
    // Culling skips most of a chunk's samples, so the last level of a volume would not pay.
    let skipped = usize::from(work.finds_signs() && dimensions == 3);
    let cells =
        |shift| size[3 - dimensions..].iter().map(|size| (size >> shift) + 4).product::<u64>();
    if grid.is_empty() { 0 } else { (skipped..pyramid.levels.len()).map(cells).sum() }
}

/// A region's box on each level, in at most `room` scratch words from `start` on. Those that
/// do not fit are empty.
pub fn boxes(
    pyramid: &Pyramid,
    program: &Program,
    grid: &Grid,
    start: u32,
    room: u64,
) -> Vec<LevelBox> {
    let source = &program.code.sources[pyramid.source];
    let ladder = source.ladder().expect("only Olsen noise has a pyramid");
    let (mut boxes, mut used) = (Vec::new(), 0);
    let reach = reach(pyramid, program, grid, ladder.periods);
    for level in 0..source.detail(program.nyquist * grid.spacing).active {
        let (numbers, mut cells) = (ladder.level(level, 0), 1u64);
        let mut own = LevelBox { shift: numbers.shift(), size: [1; 3], ..LevelBox::default() };
        for axis in 0..source.dimensions {
            let ([low, high], last) =
                (reach[axis].map(|next| next >> own.shift), numbers.last[axis].0 as u32);
            cells = cells.saturating_mul((high - low + 3) as u64);
            own.first[axis] = (low - 1).rem_euclid(i64::from(last) + 1) as u32;
            (own.size[axis], own.last[axis]) = ((high - low + 3) as u32, last);
        }
        if cells > room - used {
            break;
        }
        boxes.push(LevelBox { level: level as u32, cells: start + used as u32, ..own });
        used += cells;
    }
    let depth = boxes.len() as u32;
    boxes.resize(pyramid.levels.len(), LevelBox::default());
    boxes.into_iter().map(|own| LevelBox { depth, ..own }).collect()
}

/// About the lowest and highest [`Place::next`] of a region's samples along each axis, before
/// they wrap. A sample that is outside them only takes longer.
fn reach(pyramid: &Pyramid, program: &Program, grid: &Grid, periods: [u32; 4]) -> [[i64; 2]; 3] {
    let (source, extent) = (&program.code.sources[pyramid.source], grid.extent());
    let operands = program.code.instructions[pyramid.value.index()].operands();
    let displacement = array::from_fn(|axis| program.bounds[operands[axis].index()]);
    let probe = Cuboid::<Wrapping<i32>>::splat(&extent).probe::<f32>(
        &program.code,
        Subject::Source(pyramid.source),
        Location::new(displacement, None),
    );
    let centre = source.site(&probe.anchors, &probe.local).at;
    let length = |input: usize| match input.checked_sub(3) {
        None => from_fixed(extent.high[input]) - from_fixed(extent.low[input]),
        Some(axis) => f64::from(displacement[axis].high) - f64::from(displacement[axis].low),
    };
    array::from_fn(|axis| {
        let rounding = f64::from(ANCHOR_SPACING) / f64::from(1 << 22);
        let share = |(input, factor): (usize, f32)| {
            f64::from(factor).abs() * (length(input) / 2.0 + rounding)
        };
        let radius: f64 = source.map.local[axis].into_iter().enumerate().map(share).sum();
        let Place { next, fraction } = Place::new(centre[axis], periods[axis]);
        // No box of 2^40 cells fits, and the limit keeps the integers from overflowing.
        let radius = radius.min((1u64 << 40) as f64);
        [-radius, radius].map(|by| i64::from(next.0) + (f64::from(fraction) + by).floor() as i64)
    })
}

#[cfg(test)]
mod tests {
    use noiseloom_graph::{Compose, Graph, Lod, Node, Olsen, Region3, Warp};

    use super::*;
    use noiseloom_compiler::schedule::Schedule;
    use noiseloom_compiler::{Passes, Target, compile};

    fn depth(node: impl Into<Node>, region: Region3) -> u32 {
        let graph = Graph::builder().output("out", node).build().unwrap();
        let program = compile(&graph, Target::Volume(&[0]), Passes::default()).unwrap();
        let (schedule, grid) =
            (Schedule::new(&program, true), Grid::new(&region, program.space, Lod::Off).unwrap());
        let pyramid = &schedule.pyramids[0];
        boxes(pyramid, &program, &grid, 0, room(pyramid, &program, Work::Fields, &grid))[0].depth
    }

    #[test]
    fn a_region_keeps_the_levels_whose_cells_its_samples_share() {
        let olsen = Olsen::new();
        for origin in [0.0, -63.0, 0.3, 2e9 + 1.5] {
            for size in [[64; 3], [1, 500, 37], [1; 3]] {
                assert_eq!(depth(olsen, Region3::new([origin; 3], size, 1.0)), 8);
            }
        }
        let cube = |step| Region3::new([0.0; 3], [64; 3], step);
        assert_eq!([4.0, 1e4].map(|step| depth(olsen, cube(step))), [6, 0]);
        assert_eq!(depth(olsen, cube(4.0).with_lod(Lod::Spacing(16.0))), 4);
        assert_eq!(depth(olsen.warp(Warp::SUBTLE), cube(1.0)), 7);
    }
}
