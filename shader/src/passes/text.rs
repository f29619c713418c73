//! The complete text of a pass's compute shader.

use noiseloom_compiler::CompileError;
use noiseloom_compiler::explain::list;
use noiseloom_compiler::program::Program;
use noiseloom_compiler::request::bricks::{self, ChunkState, choose_material};
use noiseloom_compiler::schedule::{Schedule, Stage};
use noiseloom_kernels::lanes::Real;
use noiseloom_kernels::olsen::MEAN;

use super::records::{
    self, BRICK_GROUP, Constants, LevelBox, Region, SAMPLES_PER_INVOCATION, Share, WIDE_GROUP,
};
use super::{PassKind, Work};
use crate::ir::glsl::{self, literal, table_name};
use crate::ir::{Float, Host, trace};
use crate::values::culling::{define_classify, define_output_bounds, substituted};
use crate::values::{Library, PRELUDE, Skips};

/// The most octaves whose anchors a workgroup maps for all its samples. They take at most half
/// of the 16 KiB of shared memory that every device has.
const MAX_HOISTED_OCTAVES: usize = 256;

/// The longest table that is copied into shared memory. Gradient tables are this long.
const MAX_SHARED_ENTRIES: usize = 16;

/// The library of a shader whose workgroups map anchors for all their samples.
pub(crate) fn hoisting(program: &Program) -> Library<'_> {
    let hoisted_octaves = program.code.octave_count().min(MAX_HOISTED_OCTAVES);
    Library { hoisted_octaves, ..Library::new(program) }
}

/// The shader of one pass of `work`.
pub fn source(
    program: &Program,
    schedule: &Schedule,
    work: Work,
    pass: PassKind,
) -> Result<String, CompileError> {
    let (has_pyramids, coarse) = (!schedule.pyramids.is_empty(), &schedule.coarse[..]);
    let library = Library { has_pyramids, coarse, ..hoisting(program) };
    let last = schedule.last_stage();
    let droppable = if work == (Work::Terrain { culling: true }) {
        substituted(program, last)
    } else {
        Vec::new()
    };
    let materials = u8::from(matches!(work, Work::Materials { .. }));
    let bricks = format!("#define MATERIALS {materials}\n{BRICKS}");
    let blocks = format!(
        "#define CULLING {}\n#define DROPPABLE {}\n{BLOCKS}",
        u8::from(work.culls()),
        droppable.len(),
    );
    let over_blocks = |values: String, main| [&bricks, HOST, &blocks, &values, main].concat();
    let over_runs = |main| [&bricks, RUNS, main].concat();
    let skips = if work.culls() { Skips::ByValueAnd(&droppable) } else { Skips::Nothing };
    let last_stage = || library.define_stage(last, skips);

    let (group, body) = match pass {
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
            let define = || match work {
                Work::Terrain { .. } => define_classify(library, last),
                Work::Materials { .. } | Work::Fields => {
                    define_output_bounds(library, last);
                    define_material();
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
                define_material();
            };
            (BRICK_GROUP, over_blocks(hosted(library, define)?, PAINT))
        }
        PassKind::Count => (WIDE_GROUP, over_runs(COUNT)),
        PassKind::Scan => (WIDE_GROUP, over_runs(SCAN)),
        PassKind::Write => (WIDE_GROUP, over_runs(WRITE)),
    };
    let records = [Region::glsl(), LevelBox::glsl(), Share::glsl(), Constants::glsl()].concat();
    Ok([&header(group), BINDINGS, &records, PRELUDE, GRID, BATCH, &body].concat())
}

const BINDINGS: &str = include_str!("../glsl/bindings.glsl");
pub(crate) const GRID: &str = include_str!("../glsl/grid.glsl");
const BATCH: &str = include_str!("../glsl/batch.glsl");
const HOST: &str = include_str!("../glsl/host.glsl");
const PYRAMID: &str = include_str!("../glsl/pyramid.glsl");
const LEVEL: &str = include_str!("../glsl/level.glsl");
const STAGE: &str = include_str!("../glsl/stage.glsl");
const BRICKS: &str = include_str!("../glsl/bricks.glsl");
const BLOCKS: &str = include_str!("../glsl/blocks.glsl");
const EXTREMES: &str = include_str!("../glsl/extremes.glsl");
const COARSE: &str = include_str!("../glsl/coarse.glsl");
const COARSE_EXTREMES: &str = include_str!("../glsl/coarse_extremes.glsl");
const BOUND: &str = include_str!("../glsl/bound.glsl");
const EVALUATE: &str = include_str!("../glsl/evaluate.glsl");
const PAINT: &str = include_str!("../glsl/paint.glsl");
const RUNS: &str = include_str!("../glsl/runs.glsl");
const COUNT: &str = include_str!("../glsl/count.glsl");
const SCAN: &str = include_str!("../glsl/scan.glsl");
const WRITE: &str = include_str!("../glsl/write.glsl");

fn header(group: u32) -> String {
    let mut text = String::from("#version 450\n");
    let constants = [
        ("GROUP", group),
        ("BLOCK_BRICKS", records::BLOCK_BRICKS),
        ("CELL_BIT_WORDS", records::CELL_BIT_WORDS),
        ("WORK_ITEM_WORDS", records::WORK_ITEM_WORDS),
        ("MATERIAL_WORDS", records::MATERIAL_WORDS),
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
    text.extend(constants.map(|(name, value)| format!("const uint {name} = {value}u;\n")));
    text + &format!("layout(local_size_x = {group}) in;\n")
}

/// Defines `nl_material`, which gives the material that a value chooses.
fn define_material() {
    trace::entry("nl_material", "float value", || {
        let [value, count]: [Float; 2] =
            ["value", "constants.material_count"].map(|name| Host::Variable(name).read(&[]));
        vec![choose_material(value, count).to_int()]
    });
}

fn level(library: Library<'_>, dimensions: usize) -> Result<String, CompileError> {
    let module = library.module(|| library.define_olsen_cell(dimensions))?;
    let defines = format!(
        "#define SAMPLES {SAMPLES_PER_INVOCATION}\n#define PARENTS {}\n#define MEAN {}\n",
        1 << dimensions,
        literal(MEAN),
    );
    Ok([&defines, HOST, PYRAMID, &glsl::functions(&module), LEVEL].concat())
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

/// The entries that `define` traces, with the shared memory that they read, and `set_up`, which a
/// workgroup calls first to fill that.
pub(crate) fn hosted(library: Library<'_>, define: impl FnOnce()) -> Result<String, CompileError> {
    hosted_with(library, define, ["", ""])
}

/// [`hosted`], with more functions of the host.
fn hosted_with(
    library: Library<'_>,
    define: impl FnOnce(),
    more: [&str; 2],
) -> Result<String, CompileError> {
    let module = library.module(define)?;
    let (mut arrays, mut fill) = (String::new(), String::new());
    // Invocations that index a constant array differently take turns; in shared memory they don't.
    for (index, table) in module.tables.iter().enumerate() {
        if table.len() > MAX_SHARED_ENTRIES {
            arrays += &glsl::table(index, table);
            continue;
        }
        let name = table_name(index);
        arrays += &format!("shared float {name}[{}];\n", table.len());
        for (index, &entry) in table.iter().enumerate() {
            fill += &format!(" {name}[{index}] = {};", literal(entry));
        }
    }
    let (coarse, more) = (if library.coarse.is_empty() { "" } else { COARSE }, more.concat());
    Ok(format!(
        "{coarse}{more}#define HOISTED_OCTAVES {}\n#define FILL_TABLES{fill}\n{}{arrays}{}{}{}",
        library.hoisted_octaves,
        if library.has_pyramids { PYRAMID } else { "" },
        include_str!("../glsl/home.glsl"),
        glsl::functions(&module),
        include_str!("../glsl/set_up.glsl"),
    ))
}
