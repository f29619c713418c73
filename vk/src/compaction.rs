//! What a compaction needs besides its programs: its settings, its scratch and its workgroups.

use noiseloom_compiler::request::bricks::{self, Materials};
use noiseloom_kernels::surface::cube::CASES;
use noiseloom_shader::passes::records::{
    BLOCK_BRICKS, BRICK_GROUP, CELL_BIT_WORDS, COUNT_WORDS, Constants, ID_WORDS, MATERIAL_WORDS,
    MESH_BRICK_WORDS, MeshPlace, PLOT_CELL_WORDS, PlotPlace, Region, SITE_WORDS, Sowing,
    WIDE_GROUP,
};
use noiseloom_shader::passes::{PassKind, Work};
use noiseloom_shader::table;

use crate::scratch::Scratch;
use crate::{Goal, Job, Shape, Slot};

/// Appends the settings of a job's goal to the table, and gives the constants that lead to them.
pub fn write_settings(job: &Job<'_>, table: &mut Vec<u32>) -> Constants {
    let (start, mut words) = (table.len() as u32, Vec::new());
    let mut constants = Constants { floats: job.floats() as u32, ..Constants::default() };
    match job.goal {
        Goal::Fields => {}
        Goal::Terrain(terrain) => {
            words
                .extend(bricks::solid_cell(terrain, 0).into_iter().chain(bricks::palette(terrain)));
            constants.palette = start;
            constants.material_count = Materials::of(terrain).count().into();
        }
        Goal::Ids(palette) => {
            (constants.material_count, constants.id_width) =
                (palette.last.into(), palette.width as u32);
        }
        Goal::Mesh => {
            words.extend(CASES.iter().flat_map(|case| [case.0 as u32, (case.0 >> 32) as u32]));
            constants.cases = start;
        }
        Goal::Points(sowing) => {
            let record = Sowing {
                seed_low: sowing.seed as u32,
                seed_high: (sowing.seed >> 32) as u32,
                side: sowing.side as u32,
                sides: sowing.sides().map(i32::cast_unsigned),
                unit_whole: (sowing.unit >> 32) as u32,
                unit_fraction: sowing.unit as u32,
                density: sowing.density.unwrap_or(0) as u32,
            };
            record.write(&mut words);
            constants.sowing = start;
        }
    }
    table::append(table, words);
    constants
}

/// What a region has besides its [`Region`].
#[derive(Clone, Copy)]
pub enum Place {
    Nothing,
    /// Each part adds its own detail words.
    Mesh(MeshPlace),
    Plot(PlotPlace),
}

/// Gives a slot's region the scratch that the parts of a job share.
pub fn place(job: &Job<'_>, slot: &Slot, region: &mut Region, scratch: &mut Scratch) -> Place {
    let has =
        |is_work: fn(Work) -> bool| u32::from(job.parts.iter().any(|part| is_work(part.work)));
    let mut take = |count: u64, words: u32| scratch.take(count.saturating_mul(words.into()));
    let paint = has(|work| matches!(work, Work::Materials { .. })) * MATERIAL_WORDS
        + has(|work| matches!(work, Work::Ids { .. })) * ID_WORDS;
    region.cells = take(slot.bricks(), has(Work::finds_signs) * CELL_BIT_WORDS);
    region.paint = take(slot.bricks(), paint);
    if job.status_bytes() > 0 {
        region.counts = take(slot.items().div_ceil(WIDE_GROUP.into()) + 1, COUNT_WORDS);
    }
    match slot.shape {
        Shape::Grid(_) => Place::Nothing,
        Shape::Chunk(chunk, first_instance) => Place::Mesh(MeshPlace {
            coarser: chunk.coarser,
            coarse_detail: 0,
            border: take(slot.border_samples(), 1),
            records: take(slot.bricks(), MESH_BRICK_WORDS),
            sites: take(job.most_vertices(slot), SITE_WORDS),
            first_instance,
        }),
        Shape::Plot(plot) => Place::Plot(PlotPlace {
            cells: plot.cells,
            first: plot.first.map(i32::cast_unsigned),
            last_cell: plot.last_cell,
            last: plot.last.map(i32::cast_unsigned),
            records: take(slot.items(), PLOT_CELL_WORDS),
        }),
    }
}

/// A slot's workgroups in a pass that is no stage or level.
pub fn groups(job: &Job<'_>, work: Work, pass: PassKind, slot: &Slot) -> u64 {
    let (count, each) = match (pass, work) {
        (PassKind::Level(..) | PassKind::Corners(_) | PassKind::Stage(_), _) => {
            unreachable!("those follow from the schedule")
        }
        (PassKind::Bound, _) => (slot.bricks(), BRICK_GROUP * BLOCK_BRICKS),
        (PassKind::Evaluate | PassKind::Paint, _) => (slot.bricks(), BLOCK_BRICKS),
        (PassKind::Border, _) => (slot.seam_samples(), WIDE_GROUP),
        (PassKind::Conform, _) => (slot.seam_samples().min(1) * slot.bricks(), WIDE_GROUP),
        (PassKind::Scan, _) => (1, 1),
        (PassKind::Place, _) | (PassKind::Write, Work::Vertices) => {
            (job.most_vertices(slot), WIDE_GROUP)
        }
        (PassKind::Write, Work::Ids { .. }) => (job.least_bytes(slot) / 4, WIDE_GROUP),
        (PassKind::Sow | PassKind::Count | PassKind::Write, _) => (slot.items(), WIDE_GROUP),
    };
    count.div_ceil(each.into())
}
