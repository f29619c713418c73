//! Runs a stage over a section of a grid, in tiles that fit in L1.

use noiseloom_compiler::request::Grid;
use noiseloom_graph::Axes;

use crate::block::prefetch::Address;
use crate::block::{Block, COLUMNS, Tile};
use crate::context::Context;
use crate::lanes::{MAX_LANES, Simd, reserve};
use crate::machine::Machine;
use crate::tape::{Step, Tape};

/// An array that a stage writes, and where the section starts in it.
#[derive(Clone, Copy)]
pub struct Array {
    pub size: [u32; 3],
    pub section: [u32; 3],
}

impl Array {
    /// The whole of a section that varies along `varying`.
    fn tile(self, section: &Grid, varying: Axes) -> Tile {
        let size =
            [0, 1, 2].map(|axis| if varying.contains(axis) { section.size[axis] } else { 1 });
        let mut axes = [0; 3];
        let order = varying.iter().chain((0..3).filter(|&axis| !varying.contains(axis)));
        axes.iter_mut().zip(order).for_each(|(place, axis)| *place = axis);
        // Lanes run along the first axis that the array has several samples of.
        let thin = axes
            .iter()
            .take_while(|&&axis| !varying.contains(axis) || self.size[axis] == 1)
            .count();
        axes[..varying.count()].rotate_left(thin % 3);
        Tile { section: *section, first: [0; 3], size, axes }
    }
}

/// The samples of each array that a stage writes.
pub enum Results<'a, 'b> {
    Outputs(&'a mut [&'b mut [f32]]),
    Buffers(&'a mut [Vec<f32>]),
}

impl Results<'_, '_> {
    fn get(&mut self, index: usize) -> &mut [f32] {
        match self {
            Self::Outputs(outputs) => outputs[index],
            Self::Buffers(buffers) => &mut buffers[index],
        }
    }
}

impl<L: Simd> Machine<L> {
    /// Runs those stages before the last whose axes `wanted` accepts.
    pub fn fill_buffers(
        &mut self,
        context: &Context<'_>,
        section: &Grid,
        wanted: &dyn Fn(Axes) -> bool,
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
                Results::Buffers(&mut saved),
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
        let first = part.first_column(COLUMNS.min(tape.block()));
        self.walks.pays(context, step, &first)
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

    /// Runs one stage, and puts its results in their arrays.
    pub fn run_stage(
        &mut self,
        context: &Context<'_>,
        tape: &Tape,
        section: &Grid,
        array: Array,
        mut results: Results<'_, '_>,
    ) {
        let whole = array.tile(section, tape.axes);
        whole.split_at_anchors(self.scattered_offset(context, tape, whole), &mut |mut part| {
            let mut samples = COLUMNS.min(tape.block());
            if !tape.steps.iter().any(|step| self.walks_grid(context, tape, step, part)) {
                // Blocks in the order of the array are quicker to lay out and store.
                part.axes.swap(1, 2);
                samples = tape.block();
            }
            part.for_each_column(samples, &mut |column| {
                self.run_column(context, tape, column, array, &mut results)
            });
        });
    }

    fn run_column(
        &mut self,
        context: &Context<'_>,
        tape: &Tape,
        column: Tile,
        array: Array,
        results: &mut Results<'_, '_>,
    ) {
        let [lanes, rows, slices] = column.axes;
        // A lone field needs no register, and goes straight to its place.
        if let ([step], [_]) = (&tape.steps[..], &tape.results[..])
            && self.walks.pays(context, step, &column)
        {
            self.walks.fill(
                context,
                &mut self.wanted,
                step,
                &column,
                column.place(results.get(0), array.size, tape.axes, array.section),
            );
            return;
        }
        for tile in
            column.pieces(rows, (tape.block() / (column.size[lanes] * column.size[slices])).max(1))
        {
            let first = tile.place(results.get(0), array.size, tape.axes, array.section);
            self.wanted.tile = Some(first.lookahead());
            let run = tile.is_one_run(&first).then(|| Address::of(first.samples));
            self.wanted.runs.extend(run);
            if tape.results.len() == 1 {
                self.run_into(context, tape, &tile, first);
            } else {
                self.run(context, tape, &Block::Tile(tile), &[]);
                for (index, &result) in tape.results.iter().enumerate() {
                    self.registers.store(
                        result,
                        &tile,
                        tile.place(results.get(index), array.size, tape.axes, array.section),
                    );
                }
            }
            self.wanted.clear();
        }
    }
}
