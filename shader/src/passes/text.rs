//! The complete text of a pass's compute shader.

use noiseloom_compiler::CompileError;
use noiseloom_compiler::explain::list;
use noiseloom_compiler::program::Program;
use noiseloom_compiler::request::bricks::{self, ChunkState};
use noiseloom_compiler::request::ids::SECTION_SIDE;
use noiseloom_compiler::schedule::{Schedule, Stage};
use noiseloom_kernels::olsen::MEAN;

use super::compaction::{RUNS, SCAN, bricks_of, constants};
use super::hosting::{HOST, PYRAMID, hoisting, hosted, hosted_with};
use super::records::{
    self, BRICK_GROUP, Constants, LevelBox, Region, SAMPLES_PER_INVOCATION, Share, WIDE_GROUP,
};
use super::{PassKind, Work, formulas, pointwise};
use crate::ir::ShaderLanguage::Glsl;
use crate::ir::print;
use crate::values::culling::{define_classify, define_output_bounds, substituted};
use crate::values::{Library, PRELUDE, Skips};

/// The shader of one pass of `work`.
pub fn source(
    program: &Program,
    schedule: &Schedule,
    work: Work,
    pass: PassKind,
) -> Result<String, CompileError> {
    let (group, body) = match work {
        Work::Triangles | Work::Vertices => {
            (WIDE_GROUP, pointwise::mesh(program, schedule, work, pass)?)
        }
        Work::Candidates | Work::Points { .. } => {
            (WIDE_GROUP, pointwise::scatter(program, schedule, work, pass)?)
        }
        Work::Fields
        | Work::Terrain { .. }
        | Work::Signs { .. }
        | Work::Materials { .. }
        | Work::Ids { .. } => over_grid(program, schedule, work, pass)?,
    };
    let records = [Region::glsl(), LevelBox::glsl(), Share::glsl(), Constants::glsl()].concat();
    Ok([&header(group), BINDINGS, &records, PRELUDE, GRID, BATCH, &body].concat())
}

/// The invocations and the text of a pass of work whose program runs over a grid.
fn over_grid(
    program: &Program,
    schedule: &Schedule,
    work: Work,
    pass: PassKind,
) -> Result<(u32, String), CompileError> {
    let (has_pyramids, coarse) = (!schedule.pyramids.is_empty(), &schedule.coarse[..]);
    let library = Library { has_pyramids, coarse, ..hoisting(program) };
    let last = schedule.last_stage();
    let droppable =
        if work.finds_signs() && work.culls() { substituted(program, last) } else { Vec::new() };
    let (bricks, paints_ids) = (bricks_of(work), matches!(work, Work::Ids { .. }));
    let blocks = format!(
        "#define CULLING {}\n#define DROPPABLE {}\n{BLOCKS}",
        u8::from(work.culls()),
        droppable.len(),
    );
    let over_blocks = |values: String, main| [&bricks, HOST, &blocks, &values, main].concat();
    let over_runs = |main| [&bricks, PAYLOAD, RUNS, main].concat();
    let skips = if work.culls() { Skips::ByValueAnd(&droppable) } else { Skips::Nothing };
    let last_stage = || library.define_stage(last, skips);

    Ok(match pass {
        PassKind::Level(pyramid, _) => {
            let source = &program.code.sources[schedule.pyramids[pyramid].source];
            (WIDE_GROUP, level(Library::new(program), source.dimensions)?)
        }
        PassKind::Corners(index) => {
            // The corners' cells are listed in the table, and their anchors are not the world's.
            let text = stage(Library::new(program), &coarse[index].stage)?;
            (WIDE_GROUP, format!("#define LOADS_FROM_TABLE\n{text}"))
        }
        PassKind::Stage(index) => (WIDE_GROUP, stage(library, &schedule.stages[index])?),
        PassKind::Bound => {
            let library = Library { coarse, ..Library::new(program) };
            let define = || match work.finds_signs() {
                true => define_classify(library, last),
                false => {
                    define_output_bounds(library, last);
                    formulas::define_paint(paints_ids);
                }
            };
            let values = hosted_with(
                library,
                define,
                [EXTREMES, if coarse.is_empty() { "" } else { COARSE_EXTREMES }],
            )?;
            (BRICK_GROUP, over_blocks(values, BOUND))
        }
        PassKind::Evaluate => (BRICK_GROUP, over_blocks(hosted(library, last_stage)?, EVALUATE)),
        PassKind::Paint => {
            let define = || {
                last_stage();
                formulas::define_paint(paints_ids);
            };
            (BRICK_GROUP, over_blocks(hosted(library, define)?, PAINT))
        }
        PassKind::Count => (WIDE_GROUP, over_runs(COUNT)),
        PassKind::Scan => (WIDE_GROUP, over_runs(SCAN)),
        PassKind::Write if paints_ids => (WIDE_GROUP, bricks + IDS),
        PassKind::Write => (WIDE_GROUP, over_runs(WRITE)),
        PassKind::Border | PassKind::Conform | PassKind::Sow | PassKind::Place => {
            unreachable!("no such work has that pass")
        }
    })
}

const BINDINGS: &str = include_str!("../glsl/bindings.glsl");
pub(crate) const GRID: &str = include_str!("../glsl/grid.glsl");
const BATCH: &str = include_str!("../glsl/batch.glsl");
const LEVEL: &str = include_str!("../glsl/level.glsl");
const STAGE: &str = include_str!("../glsl/stage.glsl");
const BLOCKS: &str = include_str!("../glsl/blocks.glsl");
const EXTREMES: &str = include_str!("../glsl/extremes.glsl");
const COARSE_EXTREMES: &str = include_str!("../glsl/coarse_extremes.glsl");
const BOUND: &str = include_str!("../glsl/bound.glsl");
const EVALUATE: &str = include_str!("../glsl/evaluate.glsl");
const PAINT: &str = include_str!("../glsl/paint.glsl");
const PAYLOAD: &str = include_str!("../glsl/payload.glsl");
const COUNT: &str = include_str!("../glsl/count.glsl");
const IDS: &str = include_str!("../glsl/ids.glsl");
const WRITE: &str = include_str!("../glsl/write.glsl");

fn header(group: u32) -> String {
    let all = [
        ("GROUP", group),
        ("BLOCK_BRICKS", records::BLOCK_BRICKS),
        ("CELL_BIT_WORDS", records::CELL_BIT_WORDS),
        ("WORK_ITEM_WORDS", records::WORK_ITEM_WORDS),
        ("MATERIAL_WORDS", records::MATERIAL_WORDS),
        ("ID_WORDS", records::ID_WORDS),
        ("SECTION_SIDE", SECTION_SIDE),
        ("COUNT_WORDS", records::COUNT_WORDS),
        ("STATUS_WORDS", records::STATUS_WORDS),
        ("LAUNCH_WIDTH", records::LAUNCH_WIDTH),
        ("BRICK_SIDE", bricks::BRICK_SIDE),
        ("HEADER_WORDS", bricks::HEADER_WORDS),
        ("CELL_WORDS", bricks::CELL_WORDS),
        ("MIXED_BRICK_WORDS", bricks::MIXED_BRICK_WORDS),
        ("PALETTE_ENTRY_WORDS", bricks::PALETTE_ENTRY_WORDS),
        ("UNIFORM", bricks::UNIFORM),
        ("EMPTY", ChunkState::Empty as u32),
        ("SOLID", ChunkState::Solid as u32),
        ("MIXED", ChunkState::Mixed as u32),
        ("OVERFLOW", ChunkState::Overflow as u32),
    ];
    format!("#version 450\n{}layout(local_size_x = {group}) in;\n", constants(&all))
}

fn level(library: Library<'_>, dimensions: usize) -> Result<String, CompileError> {
    let module = library.module(|| library.define_olsen_cell(dimensions))?;
    let defines = format!(
        "#define SAMPLES {SAMPLES_PER_INVOCATION}\n#define PARENTS {}\n#define MEAN {}\n",
        1 << dimensions,
        Glsl.literal(MEAN),
    );
    Ok([&defines, HOST, PYRAMID, &print::functions(&module, Glsl), LEVEL].concat())
}

fn stage(library: Library<'_>, stage: &Stage) -> Result<String, CompileError> {
    let (results, define) =
        (&stage.results, || library.define_stage(stage, Skips::ByValueAnd(&[])));
    let values = hosted(library, define)?;
    let stores: String = (0..results.len())
        .map(|result| match stage.saves.get(result) {
            Some(buffer) => format!(" save({buffer}, results[{result}]);"),
            None => format!(" put_output({result}, results[{result}]);"),
        })
        .collect();
    let defines = format!(
        "#define AXES uvec3({})\n#define SAMPLES {SAMPLES_PER_INVOCATION}\n#define RESULTS {}\n\
         #define WRITES_OUTPUT {}\n#define STORE_RESULTS{stores}\n",
        list([0, 1, 2].map(|axis| u32::from(stage.axes.contains(axis)))),
        results.len(),
        u8::from(stage.saves.is_empty()),
    );
    Ok([&defines, HOST, &values, STAGE].concat())
}
