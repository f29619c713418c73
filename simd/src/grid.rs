//! Fills a grid: sections that bound the stages' buffers, and tiles that fit in L1.

use std::num::Wrapping;

use noiseloom_compiler::request::{Grid, Instance};
use noiseloom_graph::Axes;
use noiseloom_kernels::position::{ANCHOR_BITS, Fixed, anchor_of};

use crate::lanes::{MAX_LANES, Simd, WithLanes, reserve};
use crate::machine::{Address, Block, Context, Machine, Tile};
use crate::plan::{MANY_BUFFERS, Plan};
use crate::scalar::Reference;
use crate::tape::{Step, Tape};

/// The most samples of a section along each axis. A buffer has at most two of them.
const SECTION: [u32; 3] = [256, 256, 64];
/// The same for a program with so many buffers that those would be large.
const SMALL_SECTION: [u32; 3] = [64, 64, 64];
/// The same for a program with more than [`MANY_BUFFERS`].
const TINY_SECTION: [u32; 3] = [32, 32, 32];
/// The same for a program with none, where a block of whole rows is one run of the output.
const WIDE_SECTION: [u32; 3] = [2048, 1024, 64];
/// The columns of a tile. The grid path keeps 16 bytes for each, per octave.
const COLUMNS: u32 = 256;
/// The width of a tile that has slices.
const WIDTH: u32 = 64;

/// Fills one slice for each output, on this thread.
pub struct FillGrid<'a, 'b> {
    pub instance: &'a Instance<'a>,
    pub plan: &'a Plan,
    pub grid: &'a Grid,
    pub outputs: &'a mut [&'b mut [f32]],
}

impl WithLanes for FillGrid<'_, '_> {
    type Output = ();

    fn scalar(self) {
        let Self { instance, grid, outputs, .. } = self;
        let [width, height, _] = grid.size.map(|size| size as usize);
        let index = |sample: usize| {
            [sample % width, sample / width % height, sample / width / height]
                .map(|index| index as u32)
        };
        Reference::new(instance, grid.spacing)
            .fill(outputs, |sample| grid.part(index(sample), [1; 3]).origin);
    }

    fn simd<L: Simd>(self) {
        let Self { instance, plan, grid, outputs } = self;
        L::with_scratch(|scratch| {
            let context = Context {
                instance,
                plan,
                detail: instance.program.detail(grid.spacing, &mut scratch.detail),
            };
            let machine = &mut scratch.machine;
            machine.start(&context);
            if machine.fill_lone_source(&context, grid, outputs) {
                return;
            }
            let limit = match plan.buffers.len() {
                0 if instance.program.code.level_count() == 0 => WIDE_SECTION,
                ..=8 => SECTION,
                9..=MANY_BUFFERS => SMALL_SECTION,
                _ => TINY_SECTION,
            };
            // y runs innermost, so that a heightmap's buffers serve a whole column.
            for (z, depth) in pieces(grid.size[2], limit[2]) {
                for (x, width) in pieces(grid.size[0], limit[0]) {
                    for (y, height) in pieces(grid.size[1], limit[1]) {
                        let section = grid.part([x, y, z], [width, height, depth]);
                        machine.fill_buffers(&context, &section, |axes| y == 0 || axes.contains(1));
                        let array = Array { size: grid.size, section: [x, y, z] };
                        machine.run_stage(&context, plan.last_stage(), &section, array, outputs);
                    }
                }
            }
        });
    }
}

/// The starts and lengths of nearly equal pieces of about `target` samples, in whole vectors.
fn pieces(len: u32, target: u32) -> impl Iterator<Item = (u32, u32)> + Clone {
    let count = (len.saturating_add(target / 2) / target).max(1);
    let unit = if target >= 2 * MAX_LANES as u32 { MAX_LANES as u32 } else { 1 };
    let size = len.div_ceil(count).next_multiple_of(unit).max(1);
    (0..len).step_by(size as usize).map(move |start| (start, size.min(len - start)))
}

/// An array that a stage writes, and where the section starts in it.
#[derive(Clone, Copy)]
struct Array {
    size: [u32; 3],
    section: [u32; 3],
}

impl<L: Simd> Machine<L> {
    /// Runs those stages before the last whose axes `wanted` accepts.
    pub fn fill_buffers(
        &mut self,
        context: &Context<'_>,
        section: &Grid,
        wanted: impl Fn(Axes) -> bool,
    ) {
        let plan = context.plan;
        for (tape, saves) in plan
            .stages
            .iter()
            .zip(&plan.saves)
            .filter(|(tape, saves)| !saves.is_empty() && wanted(tape.axes))
        {
            let len: usize = tape.axes.iter().map(|axis| section.size[axis] as usize).product();
            let mut saved = std::mem::take(&mut self.saved);
            saved.extend(saves.iter().map(|&buffer| std::mem::take(&mut self.buffers[buffer])));
            for buffer in &mut saved {
                reserve(buffer, len + MAX_LANES);
            }
            self.run_stage(
                context,
                tape,
                section,
                Array { size: section.size, section: [0; 3] },
                &mut saved,
            );
            saves
                .iter()
                .zip(saved.drain(..))
                .for_each(|(&buffer, samples)| self.buffers[buffer] = samples);
            self.saved = saved;
        }
    }

    /// Whether a step gains from the grid's regularity here, judged by the part's first column.
    fn walks_grid(&mut self, context: &Context<'_>, tape: &Tape, step: &Step, part: Tile) -> bool {
        if step.grid_path().is_none() {
            return step.on_grid;
        }
        let first = part.columns(COLUMNS.min(tape.block())).next().unwrap_or(part);
        self.grid_path_pays(context, step, &first)
    }

    /// The offset of the first noise that is computed point by point and has the grid's anchors.
    fn scattered_offset(
        &mut self,
        context: &Context<'_>,
        tape: &Tape,
        whole: Tile,
    ) -> Option<[i64; 3]> {
        let noise = tape.steps.iter().filter(|step| step.instruction.is_noise());
        noise
            .filter(|step| !self.walks_grid(context, tape, step, whole))
            .filter_map(|step| context.instance.program.code.sampling(&step.instruction))
            .find(|sampling| sampling.anchors.is_none() && sampling.map.period == [0; 3])
            .map(|sampling| sampling.map.offset)
    }

    /// Without a grid path, blocks in the order of the array are quicker to lay out and store.
    fn choose_columns(
        &mut self,
        context: &Context<'_>,
        tape: &Tape,
        part: Tile,
    ) -> impl Iterator<Item = Tile> + use<L> {
        if tape.steps.iter().any(|step| self.walks_grid(context, tape, step, part)) {
            return part.columns(COLUMNS.min(tape.block()));
        }
        let [lanes, rows, slices] = part.axes;
        Tile { axes: [lanes, slices, rows], ..part }.columns(tape.block())
    }

    fn run_stage(
        &mut self,
        context: &Context<'_>,
        tape: &Tape,
        section: &Grid,
        array: Array,
        results: &mut [impl AsMut<[f32]>],
    ) {
        let size =
            [0, 1, 2].map(|axis| if tape.axes.contains(axis) { section.size[axis] } else { 1 });
        // Lanes run along the first axis that the array has several samples of.
        let mut axes = [0, 1, 2];
        axes.sort_by_key(|&axis| !tape.axes.contains(axis));
        let thin = axes
            .iter()
            .take_while(|&&axis| !tape.axes.contains(axis) || array.size[axis] == 1)
            .count();
        axes[..tape.axes.count()].rotate_left(thin % 3);
        let whole = Tile { section: *section, first: [0; 3], size, axes };

        for part in whole.split_at_anchors(self.scattered_offset(context, tape, whole)) {
            for column in self.choose_columns(context, tape, part) {
                let [lanes, rows, slices] = column.axes;
                // A lone field needs no register, and goes straight to its place.
                if let ([step], [into]) = (&tape.steps[..], &mut *results)
                    && self.grid_path_pays(context, step, &column)
                {
                    self.grid_noise(
                        context,
                        step,
                        &column,
                        column.place(into.as_mut(), array.size, tape.axes, array.section),
                    );
                    continue;
                }
                for tile in column.pieces(
                    rows,
                    (tape.block() / (column.size[lanes] * column.size[slices])).max(1),
                ) {
                    let first =
                        tile.place(results[0].as_mut(), array.size, tape.axes, array.section);
                    self.wanted.tile = Some(first.target());
                    let run = tile.is_one_run(&first).then(|| Address::of(first.samples));
                    self.wanted.runs.extend(run);
                    if tape.results.len() == 1 {
                        self.run_into(context, tape, &tile, first);
                    } else {
                        self.run(context, tape, &Block::Tile(tile), &[]);
                        for (&result, into) in tape.results.iter().zip(&mut *results) {
                            self.store(
                                result,
                                &tile,
                                tile.place(into.as_mut(), array.size, tape.axes, array.section),
                            );
                        }
                    }
                    self.wanted.clear();
                }
            }
        }
    }
}

impl Tile {
    fn slab(mut self, axis: usize, (start, len): (u32, u32)) -> Self {
        self.first[axis] += start;
        self.size[axis] = len;
        self
    }

    /// Cuts across the rows, into pieces of about `samples` in each row.
    fn columns(self, samples: u32) -> impl Iterator<Item = Self> + Clone {
        let [lanes, _, slices] = self.axes;
        let width = (samples / self.size[slices]).max(WIDTH * samples / COLUMNS);
        self.pieces(slices, (samples / width.min(self.size[lanes])).max(1))
            .flat_map(move |slab| slab.pieces(lanes, width))
    }

    /// Cuts along `axis`, into pieces of about `target` samples.
    pub fn pieces(self, axis: usize, target: u32) -> impl Iterator<Item = Self> + Clone {
        pieces(self.size[axis], target).map(move |piece| self.slab(axis, piece))
    }

    /// Cuts where the anchor of noise with this offset changes, because a block that shares its
    /// anchors is much faster. Anchors that change every few samples are not worth it.
    fn split_at_anchors(self, offset: Option<[i64; 3]>) -> impl Iterator<Item = Self> {
        const LONGEST_STEP: i64 = 1 << (ANCHOR_BITS + 32 - 4);
        let split = move |tile: Self, axis: usize| {
            let (step, mut start) = (tile.section.step[axis], 0);
            std::iter::from_fn(move || {
                let mut len = Some(tile.size[axis] - start).filter(|&rest| rest > 0)?;
                if let Some(offset) = offset.filter(|_| step <= LONGEST_STEP) {
                    let here = tile
                        .section
                        .coordinate(axis, tile.first[axis] + start)
                        .wrapping_add(offset[axis]);
                    let Wrapping(anchor) = anchor_of(Fixed::splat(here));
                    let edge = (2 * i64::from(anchor) + 1).wrapping_shl(ANCHOR_BITS + 31);
                    len = (edge.wrapping_sub(here) as u64).div_ceil(step as u64).min(len.into())
                        as u32;
                }
                start += len;
                Some(tile.slab(axis, (start - len, len)))
            })
        };
        split(self, 2).flat_map(move |tile| split(tile, 1)).flat_map(move |tile| split(tile, 0))
    }
}
