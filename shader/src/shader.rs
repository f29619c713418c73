//! The complete text of a pass's compute shader.

use crate::culling::{define_classify, define_density, define_output_bounds};
use crate::library::{Library, PRELUDE, axes_mask};
use crate::olsen::define_cell;
use crate::passes::{PassKind, Work, pyramids};
use crate::records::{
    self, BRICK_GROUP, Constants, LevelBox, Region, SAMPLES_PER_INVOCATION, Share, WIDE_GROUP,
};
use crate::trace::{Float, literal};
use noiseloom_compiler::CompileError;
use noiseloom_compiler::program::{Program, Value};
use noiseloom_compiler::request::bricks::{self, ChunkState, choose_material};
use noiseloom_compiler::schedule::Schedule;
use noiseloom_compiler::schedule::culling::Culling;
use noiseloom_kernels::olsen::MEAN;

/// The most octaves whose anchors a workgroup maps for all its samples. They take at most half
/// of the 16 KiB of shared memory that every device has.
const MAX_HOISTED_OCTAVES: usize = 256;

pub(crate) fn hoisted_octaves(program: &Program) -> usize {
    program.code.octave_count().min(MAX_HOISTED_OCTAVES)
}

/// The samples that each invocation of a stage takes.
pub fn samples_per_invocation(work: Work) -> u32 {
    if work == Work::BaselineFields { 1 } else { SAMPLES_PER_INVOCATION }
}

/// The shader of one pass of `work`.
pub fn source(
    program: &Program,
    schedule: &Schedule,
    work: Work,
    pass: PassKind,
) -> Result<String, CompileError> {
    let hoists = work != Work::BaselineFields && pass != PassKind::Bound;
    let mut library = Library::new(program, if hoists { hoisted_octaves(program) } else { 0 })?;
    library.has_pyramids = pass != PassKind::Bound && !pyramids(schedule, work).is_empty();
    let culling =
        (work == Work::Terrain { culling: true }).then(|| Culling::new(program, schedule));
    let droppable = culling.as_ref().map_or(0, |culling| culling.droppable.len());
    let culling_defines =
        format!("#define CULLING {}\n#define DROPPABLE {droppable}\n", u8::from(work.culls()));
    let has_materials = matches!(work, Work::Materials { .. });
    let bricks = format!("#define MATERIALS {}\n{BRICKS}", u8::from(has_materials));

    let (group, body) = match pass {
        PassKind::Level(pyramid, _) => {
            let source = &program.code.sources[schedule.pyramids[pyramid].source];
            (WIDE_GROUP, level(library, source.dimensions)?)
        }
        PassKind::Stage(index) => (WIDE_GROUP, stage(library, schedule, index, work)?),
        PassKind::Bound => {
            if let Some(culling) = &culling {
                define_classify(&mut library, culling);
            } else {
                define_output_bounds(&mut library);
                define_material(&mut library);
            }
            (BRICK_GROUP, [&*culling_defines, &bricks, &hosted_by(HOST, library)?, BOUND].concat())
        }
        PassKind::Evaluate => {
            match &culling {
                Some(culling) => define_density(&mut library, schedule, culling),
                None => {
                    library.define_stage(schedule, schedule.last_stage(), &program.code.outputs)
                }
            }
            (
                BRICK_GROUP,
                [&*culling_defines, &bricks, &hosted_by(HOST, library)?, EVALUATE].concat(),
            )
        }
        PassKind::Paint => {
            library.define_stage(schedule, schedule.last_stage(), &program.code.outputs);
            define_material(&mut library);
            (BRICK_GROUP, [&*culling_defines, &bricks, &hosted_by(HOST, library)?, PAINT].concat())
        }
        PassKind::Count => (WIDE_GROUP, [&bricks, RUNS, COUNT].concat()),
        PassKind::Scan => (WIDE_GROUP, [&bricks, RUNS, SCAN].concat()),
        PassKind::Write => (WIDE_GROUP, [&bricks, RUNS, WRITE].concat()),
    };
    let records = [Region::glsl(), LevelBox::glsl(), Share::glsl(), Constants::glsl()].concat();
    Ok([&header(group), BINDINGS, &records, PRELUDE, GRID, BATCH, &body].concat())
}

const BINDINGS: &str = include_str!("shaders/bindings.glsl");
pub(crate) const GRID: &str = include_str!("shaders/grid.glsl");
const BATCH: &str = include_str!("shaders/batch.glsl");
const HOST: &str = include_str!("shaders/host.glsl");
const PYRAMID: &str = include_str!("shaders/pyramid.glsl");
const LEVEL: &str = include_str!("shaders/level.glsl");
const STAGE: &str = include_str!("shaders/stage.glsl");
const BRICKS: &str = include_str!("shaders/bricks.glsl");
const BOUND: &str = include_str!("shaders/bound.glsl");
const EVALUATE: &str = include_str!("shaders/evaluate.glsl");
const PAINT: &str = include_str!("shaders/paint.glsl");
const RUNS: &str = include_str!("shaders/runs.glsl");
const COUNT: &str = include_str!("shaders/count.glsl");
const SCAN: &str = include_str!("shaders/scan.glsl");
const WRITE: &str = include_str!("shaders/write.glsl");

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
    text + "layout(local_size_x = GROUP) in;\n"
}

/// Defines `nl_material`, which gives the material that a value chooses.
fn define_material(library: &mut Library<'_>) {
    library.traced("uint nl_material(float value)", |_| {
        let count = Float::of("float(constants.material_count)");
        format!("uint({})", choose_material(Float::of("value"), count))
    });
}

fn level(mut library: Library<'_>, dimensions: usize) -> Result<String, CompileError> {
    define_cell(&mut library, dimensions);
    let defines = format!(
        "#define SAMPLES {SAMPLES_PER_INVOCATION}\n#define PARENTS {}\n#define MEAN {}\n",
        1 << dimensions,
        literal(MEAN),
    );
    Ok([&defines, HOST, PYRAMID, library.text()?, LEVEL].concat())
}

fn stage(
    mut library: Library<'_>,
    schedule: &Schedule,
    index: usize,
    work: Work,
) -> Result<String, CompileError> {
    let stage = &schedule.stages[index];
    let is_last = index + 1 == schedule.stages.len();
    let saved: Vec<Value> = stage.saves.iter().map(|&buffer| schedule.buffers[buffer]).collect();
    let results = if is_last { &library.program.code.outputs } else { &saved };
    library.define_stage(schedule, stage, results);

    let stores: String = (0..results.len())
        .map(|result| match stage.saves.get(result) {
            Some(buffer) => format!(" save({buffer}, results[{result}]);"),
            None => format!(" put_output({result}, results[{result}]);"),
        })
        .collect();
    let defines = format!(
        "#define AXES {}\n#define SAMPLES {}\n#define RESULTS {}\n#define WRITES_OUTPUT {}\n\
         #define STORE_RESULTS{stores}\n",
        axes_mask(stage.axes),
        samples_per_invocation(work),
        results.len(),
        u8::from(is_last),
    );
    Ok([&defines, &hosted_by(HOST, library)?, STAGE].concat())
}

/// The library with what it needs from its host, and `set_up`, which a workgroup calls first.
pub(crate) fn hosted_by(host: &str, mut library: Library<'_>) -> Result<String, CompileError> {
    let hoisted = library.hoisted_octaves;
    let (mut hoist, mut arrays, mut fill) = ("", String::new(), String::new());
    if hoisted > 0 {
        library.define_base_at();
        arrays += "nl_Position nl_home;\nshared nl_Base nl_home_bases[HOISTED_OCTAVES];\n";
        hoist = "
    nl_home = position_of(home);
    for (int octave = int(LANE); octave < HOISTED_OCTAVES; octave += int(GROUP)) {
        nl_home_bases[octave] = nl_base_at(octave, nl_home);
    }";
    }
    // Invocations that index a constant array differently take turns; in shared memory they don't.
    for (name, table) in &library.gradients {
        arrays += &format!("shared float {name}[{}];\n", table.entries().len());
        for (index, &entry) in table.entries().iter().enumerate() {
            fill += &format!("        {name}[{index}] = {};\n", literal(entry));
        }
    }
    let pyramid = if library.has_pyramids { PYRAMID } else { "" };
    Ok(format!(
        "#define HOISTED_OCTAVES {hoisted}\n{host}{pyramid}{arrays}{}
void set_up(uvec3 home) {{
    if (LANE == GROUP - 1) {{\n{fill}    }}{hoist}
    barrier();
}}
",
        library.text()?
    ))
}
