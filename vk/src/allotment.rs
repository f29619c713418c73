//! Writes a batch's table, and gives everything that its passes share a place in scratch.

use std::collections::HashMap;
use std::ops::Range;

use noiseloom_compiler::program::{Detail, Program};
use noiseloom_compiler::request::Grid;
use noiseloom_compiler::schedule::Schedule;
use noiseloom_graph::Axes;
use noiseloom_shader::passes::records::{
    BLOCK_BRICKS, Constants, LAUNCH_WIDTH, LAUNCH_WORDS, LevelBox, MeshPlace, Region,
    SAMPLES_PER_INVOCATION, Share, WIDE_GROUP, WORK_ITEM_WORDS,
};
use noiseloom_shader::passes::{Pass, PassKind, pyramids};
use noiseloom_shader::{substituted, table};

use crate::batch::GROUPS_PER_AXIS;
use crate::compaction::{self, Place};
use crate::scratch::Scratch;
use crate::slot::product;
use crate::split::tile_bits;
use crate::{GpuError, Job, Part, Shape, Slot, coarse};

/// Also the most rows of the indirect dispatch.
const MAX_GROUPS: u64 = GROUPS_PER_AXIS as u64 * LAUNCH_WIDTH as u64;

/// The samples or the Olsen cells of a workgroup.
const TILE: u32 = WIDE_GROUP * SAMPLES_PER_INVOCATION;

/// The regions of a coarse stage's corners, after their offset in the table.
type CornerRegions = (u32, Vec<Region>);

pub fn size_along(grid: &Grid, axes: Axes) -> [u32; 3] {
    let others = u32::from(!grid.is_empty());
    [0, 1, 2].map(|axis| if axes.contains(axis) { grid.size[axis] } else { others })
}

/// A batch in a workspace.
#[derive(Default)]
pub struct Allotment {
    pub table: Vec<u32>,
    pub scratch: Scratch,
    pub passes: Vec<(Pass, Constants)>,
    /// The table words that regions save by having the same LOD.
    pub shared_details: usize,
    storage_range: u64,
}

impl Allotment {
    /// `outputs` has each slot's bytes in the output.
    pub fn new(
        job: &Job<'_>,
        slots: &[Slot],
        outputs: &[Range<u64>],
        storage_range: u64,
    ) -> Result<Self, GpuError> {
        let mut this = Self { storage_range, ..Self::default() };
        let constants = Constants {
            region_count: slots.len() as u32,
            datum: job.parts[0].instance.datum as u32,
            ..compaction::write_settings(job, &mut this.table)
        };
        let regions = Vec::from_iter(slots.iter().zip(outputs).map(|(slot, output)| {
            let mut region = placed(slot.grid(), output);
            let place = compaction::place(job, slot, &mut region, &mut this.scratch);
            (region, place)
        }));

        let place = |(part, index): (&Part<'_>, u32)| {
            let constants = Constants { launch: index * LAUNCH_WORDS, ..constants };
            this.place_part(part, slots, &regions, constants)
        };
        let constants = job.parts.iter().zip(0..).map(place).collect::<Result<Vec<_>, _>>()?;
        // Olsen cells take what is left, so they come after every part's other scratch.
        for (part, constants) in job.parts.iter().zip(constants) {
            this.place_passes(job, part, slots, constants)?;
        }
        this.check_table(0)?;
        let scratch = this.scratch.0.saturating_mul(4);
        GpuError::check_limit("the batch's scratch in bytes", scratch, storage_range)?;
        Ok(this)
    }

    /// Appends whole quads to the table, and gives their offset.
    fn append(&mut self, words: impl IntoIterator<Item = u32>) -> u32 {
        let start = self.table.len() as u32;
        table::append(&mut self.table, words);
        start
    }

    fn check_table(&self, more_words: usize) -> Result<(), GpuError> {
        let bytes = (self.table.len() + more_words) as u64 * 4;
        GpuError::check_limit("the batch's table in bytes", bytes, self.storage_range)
    }

    /// Places a program's numbers, and its own copy of the regions.
    fn place_part(
        &mut self,
        &Part { ref instance, schedule, work, .. }: &Part<'_>,
        slots: &[Slot],
        regions: &[(Region, Place)],
        mut constants: Constants,
    ) -> Result<(Constants, Vec<CornerRegions>), GpuError> {
        let program = instance.program;
        constants.stack = self.table.len() as u32;
        table::write_stack(instance, &mut self.table);
        if work.culls() {
            let blocks = slots.iter().map(|slot| slot.bricks() / u64::from(BLOCK_BRICKS)).sum();
            GpuError::check_limit("the batch's number of workgroups", blocks, MAX_GROUPS)?;
            constants.work_list = self.scratch.take(1 + blocks * u64::from(WORK_ITEM_WORDS));
        }
        let droppable = (work.finds_signs() && work.culls())
            .then(|| substituted(program, schedule.last_stage()).len() as u64);

        let (mut details, mut detail_words) = (HashMap::new(), 0);
        let (mut detail, mut records) = (Detail::default(), Vec::new());
        let (mut corners, mut places) = (vec![Vec::new(); schedule.coarse.len()], Vec::new());
        let mut uses = 0;
        for (slot, &(mut region, place)) in slots.iter().zip(regions) {
            let mut detail_at = |spacing: f64| {
                uses += 1;
                *details.entry(spacing.to_bits()).or_insert_with(|| {
                    let (start, detail) = (self.table.len(), program.detail(spacing, &mut detail));
                    table::write_detail(&program.code, detail, &mut self.table);
                    detail_words = self.table.len() - start;
                    start as u32
                })
            };
            let grid = slot.grid();
            region.detail = detail_at(grid.spacing);
            match (place, slot.shape) {
                (Place::Mesh(place), Shape::Chunk(chunk, _)) => {
                    let coarse_detail = detail_at(chunk.coarse_spacing);
                    MeshPlace { coarse_detail, ..place }.write(&mut places)
                }
                (Place::Plot(place), _) => place.write(&mut places),
                (Place::Nothing | Place::Mesh(_), _) => {}
            }
            let sizes;
            (region.buffers, sizes) = self.place_buffers(program, schedule, grid)?;
            for (regions, size) in corners.iter_mut().zip(sizes) {
                regions.push(Region { size, ..region });
            }
            if let Some(droppable) = droppable {
                region.substitutes = self.scratch.take(slot.bricks() * droppable);
            }
            region.write(&mut records);
            self.check_table(records.len())?;
        }
        self.shared_details += (uses - details.len()) * detail_words;
        let corners = corners.into_iter().map(|regions| {
            let mut words = Vec::new();
            regions.iter().for_each(|region| region.write(&mut words));
            (self.append(words), regions)
        });
        let corners = corners.collect();
        constants.places = self.append(places);
        Ok((Constants { regions: self.append(records), ..constants }, corners))
    }

    /// Places a region's buffers. Gives the list of their offsets, and the size of each coarse stage.
    fn place_buffers(
        &mut self,
        program: &Program,
        schedule: &Schedule,
        grid: &Grid,
    ) -> Result<(u32, Vec<[u32; 3]>), GpuError> {
        let (mut offsets, mut sizes) = (vec![0; schedule.buffers.len()], Vec::new());
        for own in &schedule.coarse {
            self.check_table(grid.size.iter().map(|&side| 6 * side as usize).sum())?;
            let corners = coarse::write(program, own, grid, &mut self.table, &mut offsets);
            // This is enough for any region of the size, unless its step is longer than a cell.
            let usual =
                product(size_along(grid, own.stage.axes).map(|side| side.saturating_add(1)));
            let start = self.scratch.take(product(corners.size).max(usual));
            (self.table[corners.record], offsets[own.stage.saves[0]]) = (start, start);
            sizes.push(corners.size);
        }
        for &buffer in schedule.stages.iter().flat_map(|stage| &stage.saves) {
            let axes = program.axes[schedule.buffers[buffer].index()];
            offsets[buffer] = self.scratch.take(product(size_along(grid, axes)));
        }
        Ok((self.append(offsets), sizes))
    }

    /// Places a program's Olsen cells, and each region's share of each pass.
    fn place_passes(
        &mut self,
        job: &Job<'_>,
        part: &Part<'_>,
        slots: &[Slot],
        (mut constants, corners): (Constants, Vec<CornerRegions>),
    ) -> Result<(), GpuError> {
        let boxes: Vec<_> = slots.iter().map(|slot| self.level_boxes(part, slot.grid())).collect();
        let mut box_words = Vec::new();
        boxes.iter().flatten().for_each(|own| own.write(&mut box_words));
        constants.level_boxes = self.append(box_words);
        constants.level_box_count = boxes.first().map_or(0, Vec::len) as u32;

        for pass in part.passes() {
            let level = match pass.kind {
                PassKind::Level(pyramid, level) => {
                    part.schedule.pyramids[pyramid].levels.start + level
                }
                _ => 0,
            };
            let (shares, mut groups) = (self.table.len() as u32, 0);
            let corners =
                if let PassKind::Corners(index) = pass.kind { Some(&corners[index]) } else { None };
            for (index, (slot, boxes)) in slots.iter().zip(&boxes).enumerate() {
                let (own, tile_bits) = match (pass.kind, corners) {
                    (_, Some((_, regions))) => tiles(regions[index].size),
                    (PassKind::Stage(stage), _) => {
                        tiles(size_along(slot.grid(), part.schedule.stages[stage].axes))
                    }
                    (PassKind::Level(..), _) => {
                        (product(boxes[level].size).div_ceil(TILE.into()), [0; 3])
                    }
                    (kind, None) => (compaction::groups(job, part.work, kind, slot), [0; 3]),
                };
                Share { first_group: groups as u32, tile_bits }.write(&mut self.table);
                groups += own;
            }
            GpuError::check_limit("the batch's number of workgroups", groups, MAX_GROUPS)?;
            let (groups, level) = (groups as u32, level as u32);
            let regions = corners.map_or(constants.regions, |(offset, _)| *offset);
            self.passes.push((pass, Constants { shares, groups, level, regions, ..constants }));
        }
        Ok(())
    }

    /// A region's boxes of Olsen cells. They take what is left of a storage range, and where that
    /// is too little their samples compute more levels themselves.
    fn level_boxes(&mut self, part: &Part<'_>, grid: &Grid) -> Vec<LevelBox> {
        let program = part.instance.program;
        let boxes = part.schedule.pyramids.iter().flat_map(|pyramid| {
            let left = (self.storage_range / 4).saturating_sub(self.scratch.0);
            let room = pyramids::room(pyramid, program, part.work, grid).min(left);
            pyramids::boxes(pyramid, program, grid, self.scratch.take(room), room)
        });
        boxes.collect()
    }
}

/// The most scratch that a region's Olsen cells take.
pub fn pyramid_bytes(part: &Part<'_>, grid: &Grid) -> u64 {
    let pyramids = part.schedule.pyramids.iter();
    pyramids
        .map(|pyramid| pyramids::room(pyramid, part.instance.program, part.work, grid) * 4)
        .sum()
}

/// A region's record, without its places in the workspace.
fn placed(grid: &Grid, output: &Range<u64>) -> Region {
    let (whole, fraction) = (|fixed: i64| (fixed >> 32) as u32, |fixed: i64| fixed as u32);
    Region {
        origin_whole: grid.origin.map(whole),
        origin_fraction: grid.origin.map(fraction),
        step_whole: grid.step.map(whole),
        step_fraction: grid.step.map(fraction),
        size: grid.size,
        destination: (output.start / 4) as u32,
        capacity: ((output.end - output.start) / 4) as u32,
        ..Region::default()
    }
}

/// The workgroups of a stage over a box of this size, and the shape of their tiles.
fn tiles(size: [u32; 3]) -> (u64, [u32; 3]) {
    let bits = tile_bits(size, TILE);
    (product([0, 1, 2].map(|axis| size[axis].div_ceil(1 << bits[axis]))), bits)
}
