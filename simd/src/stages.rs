//! Runs a stage over a section of a grid, in tiles that fit in L1.

use noiseloom_compiler::request::Grid;
use noiseloom_graph::Axes;

use crate::block::prefetch::Address;
use crate::block::{Block, COLUMNS, Tile};
use crate::context::Context;
use crate::forecast::Part;
use crate::lanes::{MAX_LANES, Simd, reserve};
use crate::machine::{Machine, Skips};
use crate::tape::{Step, Tape};
use crate::walk::Walks;

/// Fewer samples than this do not pay for being bounded.
const LEAST_FORECAST: u32 = 2048;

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
    /// Runs the stages before the last, unless their buffers already hold this section.
    pub fn fill_buffers(&mut self, context: &Context<'_>, section: &Grid) {
        for coarse in &context.plan.coarse {
            if !self.buffers.hold(section, coarse.tape.axes) {
                self.fill_coarse(context, coarse, section);
            }
        }
        for (tape, saves) in context.plan.stages.iter().zip(&context.plan.saves) {
            if saves.is_empty() || self.buffers.hold(section, tape.axes) {
                continue;
            }
            let len: usize = tape.axes.iter().map(|axis| section.size[axis] as usize).product();
            let mut saved = std::mem::take(&mut self.saved);
            saved.extend(saves.iter().map(|&buffer| self.buffers.all[buffer].take()));
            for buffer in &mut saved {
                reserve(buffer, len + MAX_LANES);
            }
            let array = Array { size: section.size, section: [0; 3] };
            self.run_stage(context, tape, section, array, Results::Buffers(&mut saved));
            for (&buffer, samples) in saves.iter().zip(saved.drain(..)) {
                self.buffers.all[buffer].samples = samples;
            }
            self.saved = saved;
        }
        self.buffers.now_hold(context, section);
    }

    /// Visits tiles of one section, a few at a time, each with its lane of the forecast.
    pub fn forecast_each(
        &mut self,
        context: &Context<'_>,
        tape: &Tape,
        tiles: &mut dyn Iterator<Item = Tile>,
        visit: &mut dyn FnMut(&mut Self, Tile, usize),
    ) {
        while let Some(first) = tiles.next() {
            let (mut parts, mut count) = ([Part::default(); MAX_LANES], 0);
            for tile in [first].into_iter().chain((&mut *tiles).take(L::LANES - 1)) {
                parts[count] = Part { first: tile.first, size: tile.size };
                count += 1;
            }
            self.bound(context, tape, &first.section, &parts[..count]);
            self.forecast.find_needed(context, tape);
            for (lane, part) in parts[..count].iter().enumerate() {
                visit(self, Tile { first: part.first, size: part.size, ..first }, lane);
            }
        }
    }

    /// Whether a step gains from the grid's regularity here, judged by the part's first column.
    fn walks_grid(
        &mut self,
        context: &Context<'_>,
        step: &Step,
        (part, samples): (Tile, u32),
    ) -> bool {
        if step.grid_path().is_none() {
            return step.on_grid;
        }
        let first = part.first_column(samples);
        self.walks.pays(context, step, &first)
    }

    /// The offset of the first noise that is computed point by point and has the grid's anchors.
    fn scattered_offset(
        &mut self,
        context: &Context<'_>,
        tape: &Tape,
        whole: (Tile, u32),
    ) -> Option<[i64; 3]> {
        let noise = tape.steps.iter().filter(|step| step.instruction.is_noise());
        noise
            .filter(|step| !self.walks_grid(context, step, whole))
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
        let (mut whole, mut row) = (array.tile(section, tape.axes), COLUMNS);
        // The first field that has a grid path turns the tiles, unless flat ones skip more.
        let favourite =
            tape.steps.iter().find_map(|step| Walks::<L>::favourite_rows(context, step, &whole));
        if let Some((rows, keeps)) =
            favourite.filter(|_| !tape.has_choices || whole.shape()[1] == 1)
        {
            if rows == whole.axes[2] {
                whole.axes.swap(1, 2);
            }
            // With nothing kept from tile to tile, each should have many rows.
            row = if keeps { COLUMNS } else { COLUMNS / 4 };
        }
        // The samples of a compact tile are likely to need the same steps.
        if tape.has_choices && whole.shape()[2] == 1 {
            row = COLUMNS / 4;
        }
        let row = row.min(tape.block());
        whole.split_at_anchors(
            self.scattered_offset(context, tape, (whole, row)),
            &mut |mut part| {
                let mut samples = row;
                if !tape.has_choices
                    && !tape.steps.iter().any(|step| self.walks_grid(context, step, (part, row)))
                {
                    // Blocks in the order of the array are quicker to lay out and store.
                    part.axes[1..].sort_by_key(|&axis| std::cmp::Reverse(axis));
                    samples = tape.block();
                }
                part.for_each_column(samples, &mut |column| {
                    self.run_column(context, tape, column, array, &mut results)
                });
            },
        );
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
        let row = column.size[lanes] * column.size[slices];
        let mut tiles = column.pieces(rows, (tape.block() / row).max(1));
        if !tape.has_choices || row * column.size[rows] < LEAST_FORECAST {
            return tiles.for_each(|tile| {
                self.run_tile(context, tape, &tile, Skips::ByValue, array, results)
            });
        }
        self.forecast_each(context, tape, &mut tiles, &mut |machine, tile, lane| {
            machine.run_tile(context, tape, &tile, Skips::AsForecast(lane), array, results)
        });
    }

    fn run_tile(
        &mut self,
        context: &Context<'_>,
        tape: &Tape,
        tile: &Tile,
        skips: Skips,
        array: Array,
        results: &mut Results<'_, '_>,
    ) {
        let first = tile.place(results.get(0), array.size, tape.axes, array.section);
        if let (Skips::AsForecast(lane), &[result]) = (skips, &tape.result_values[..])
            && self.forecast.needed(result) >> lane & 1 == 0
        {
            return tile.fill::<L>(self.forecast.stand_in(result, lane), first);
        }
        self.wanted.tile = Some(first.lookahead());
        let run = tile.is_one_run(&first).then(|| Address::of(first.samples));
        self.wanted.runs.extend(run);
        if tape.results.len() == 1 {
            self.run_into(context, tape, tile, skips, first);
        } else {
            self.run(context, tape, &Block::Tile(*tile), skips);
            for (index, &result) in tape.results.iter().enumerate() {
                let into = tile.place(results.get(index), array.size, tape.axes, array.section);
                self.registers.store(result, tile, into);
            }
        }
        self.wanted.clear();
    }
}
