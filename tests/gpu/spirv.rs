//! What shaders and recordings contain. A software driver gives the right bits even from a shader
//! that would let hardware fuse or reorder, so these read the SPIR-V.

use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::process::Command;

use noiseloom::prelude::*;
use noiseloom::verify::cases;
use noiseloom_compiler::program::Program;
use noiseloom_compiler::request::{Grid, Instance};
use noiseloom_compiler::schedule::Schedule;
use noiseloom_compiler::{Passes, Target};
use noiseloom_shader::passes::barriers::Hazards;
use noiseloom_shader::passes::text::source;
use noiseloom_shader::passes::{Work, passes};
use noiseloom_shader::spirv::fenced;
use noiseloom_vk::commands::Command as Step;
use noiseloom_vk::{Batch, FloatControls, Goal, Job, Part, Rounding, Shape, Slot, compile};

use crate::support::*;

const CULLED: Work = Work::Terrain { culling: true };

fn plan(stack: &Stack, work: Work) -> (Program, Schedule) {
    let outputs: Vec<usize> = (0..stack.output_names().len()).collect();
    let is_terrain = matches!(work, Work::Terrain { .. });
    let target = if is_terrain { Target::Density(0) } else { Target::Volume(&outputs) };
    let program = noiseloom_compiler::compile(stack.graph(), target, Passes::default()).unwrap();
    let schedule = Schedule::new(&program, true);
    (program, schedule)
}

pub fn sources(stack: &Stack, work: Work) -> Vec<String> {
    let (program, schedule) = plan(stack, work);
    let kinds = passes(&schedule, work).into_iter().map(|pass| pass.kind);
    kinds.map(|kind| source(&program, &schedule, work, kind).unwrap()).collect()
}

/// The disassembly of a shader that `spirv-val` accepts.
fn validated(module: &[u32]) -> String {
    let controls = FloatControls { round_to_even: Rounding::EveryWidth, preserve_specials: true };
    disassembly(&controls.declared_in(module))
}

/// [`validated`], of a shader as a device is given it.
pub fn disassembly(words: &[u32]) -> String {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(&words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>()).unwrap();
    let run = |tool: &str, flags: &[&str]| {
        let output = Command::new(tool).args(flags).arg(file.path()).output();
        let output = output.expect("run scripts/install-test-deps");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    run("spirv-val", &["--target-env", "vulkan1.0"]);
    run("spirv-dis", &[])
}

fn instructions(text: &str) -> Vec<Vec<&str>> {
    text.lines().map(|line| line.split_whitespace().collect()).collect()
}

/// Checks that a shader is valid and leaves a driver no choice of result, and counts its float operations.
pub fn assert_exact(module: &[u32]) -> usize {
    let mut operations = 0;
    let text = validated(module);
    assert!(text.contains("RoundingModeRTE 32") && text.contains("SignedZeroInfNanPreserve 32"));
    let mut precise = HashSet::new();
    for instruction in instructions(&text) {
        match instruction[..] {
            ["OpDecorate", id, "NoContraction"] => assert!(precise.insert(id)),
            [id, "=", "OpFAdd" | "OpFSub" | "OpFMul", ..] => {
                assert!(precise.contains(id), "{instruction:?}");
                operations += 1;
            }
            [_, "=", "OpExtInst", _, _, function, ..] => {
                let exact =
                    ["FAbs", "Floor", "SMin", "SMax", "UMin", "UMax", "FindUMsb", "FindILsb"];
                // A root is only an estimate, which integers then correct.
                assert!(exact.contains(&function) || function == "Sqrt", "{function}");
            }
            [_, "=", operation, ..] => {
                assert!(!["OpDot", "OpVectorTimesScalar", "OpFMod"].contains(&operation));
                // Vulkan leaves these undefined for negative operands.
                assert!(!["OpSMod", "OpSRem"].contains(&operation), "{instruction:?}");
            }
            ["OpDecorate", _, "RelaxedPrecision"] => panic!("{instruction:?}"),
            ["OpCapability", capability] => assert!(!capability.contains("64"), "{capability}"),
            _ => {}
        }
    }
    operations
}

#[test]
fn every_shader_is_valid_and_no_float_operation_may_be_contracted() {
    let mut all = HashSet::new();
    for stack in cases().unwrap().into_iter().map(|case| case.stack).chain([example("world")]) {
        // The sum of all outputs brings every node into the bounds and the density.
        let nodes = stack.output_names().map(|name| stack.graph().node(name).unwrap());
        let sum = nodes.reduce(|sum, node| sum + node).unwrap().compile().unwrap();
        all.extend([sources(&stack, Work::Fields), sources(&sum, CULLED)].concat());
    }
    let materials = [true, false].map(|culling| Work::Materials { culling });
    for work in [Work::Terrain { culling: false }].into_iter().chain(materials) {
        all.extend(sources(&example("world"), work));
    }
    let verified = noiseloom::vulkan::internal::verified_sources().unwrap().into_iter();
    let compactions = ["block ids", "a mesh", "scattered points"];
    all.extend(verified.filter(|it| compactions.contains(&&*it.1)).map(|it| it.0));

    let mut modules: Vec<_> = all.iter().map(|text| compile(text).unwrap().to_vec()).collect();
    modules.push(example("world").to_spirv::<3>().unwrap());

    let operations: usize = modules.iter().map(|module| assert_exact(module)).sum();
    assert!(operations > 5000, "{operations}");
    // The shorter ones have every kind of pass.
    for module in modules.iter().filter(|module| module.len() < 30_000) {
        assert!(!validated(&fenced(module)).contains("NoContraction"));
    }
}

#[test]
fn noise_that_meets_more_values_than_a_function_has_parameters_is_valid() {
    let node = (1..300).fold(Node::from(Noise::value().fbm(2)), |node, by| node + by as f32);
    for source in sources(&node.compile().unwrap(), CULLED) {
        assert_exact(&compile(&source).unwrap());
    }
}

#[test]
fn no_name_seed_or_parameter_value_reaches_a_shader() {
    let stack = |name: &str, seed, default| {
        let node = Noise::perlin().named(&format!("{name}1"))
            * Param::new(&format!("{name}2"), default, 0.0..=1.0);
        let node = layers([Layer::new(node).named(&format!("{name}3")).feature_size(9.0)]);
        Graph::builder().output(name, node).seed(seed).compile().unwrap()
    };
    for work in [Work::Fields, CULLED] {
        assert_eq!(
            sources(&stack("a", 1, 0.25), work),
            sources(&stack("*/ }\n#error é", 2, 0.75), work)
        );
    }
}

#[test]
fn dispatches_and_barriers_depend_on_stages_and_storage_ranges_and_not_on_chunks() {
    let (program, schedule) = plan(&example("world"), CULLED);
    let (origins, terrain) = (program.lattice_origins(0), Terrain::new());
    let instance = Instance {
        program: &program,
        origins: &origins,
        params: &[1.0; 3],
        data: &[],
        seed: 0,
        datum: 0,
    };
    let main = Part { instance, schedule: &schedule, costs: &Default::default(), work: CULLED };
    let job = Job { goal: Goal::Terrain(&terrain), parts: vec![main] };
    let count = |chunks: u64, capacity: u64| {
        let slot = |index: u64| Slot {
            shape: Shape::Grid(Grid {
                origin: [0; 3],
                step: [1 << 32; 3],
                size: [32; 3],
                spacing: index as f64,
            }),
            offset: index * capacity,
            capacity: Some(capacity),
        };
        let batch = Batch::new(&job, &(0..chunks).map(slot).collect::<Vec<_>>(), STORAGE_RANGE);
        let steps = batch.unwrap().commands(STORAGE_RANGE);
        let dispatches = steps.iter().filter(|step| matches!(step, Step::Dispatch { .. })).count();
        (dispatches, steps.iter().filter(|step| matches!(step, Step::Barrier(_))).count())
    };
    assert_eq!([count(1, 4096), count(1000, 4096), count(300, 1 << 20)], [(6, 8), (6, 8), (8, 8)]);
}

/// The arithmetic, logic and selects of each function, with those of the functions that it calls.
/// An operation on a vector counts once for each component.
fn operations_by_function(text: &str) -> HashMap<&str, usize> {
    const FREE: [&str; 8] = [
        "Load",
        "Variable",
        "AccessChain",
        "Composite",
        "Bitcast",
        "Label",
        "Parameter",
        "Shuffle",
    ];
    let (mut bodies, mut current) = (HashMap::<&str, (usize, Vec<&str>)>::new(), None);
    for instruction in instructions(text) {
        match (&instruction[..], current) {
            (&[name, "=", "OpFunction", ..], _) => current = Some(name),
            (&[_, "=", "OpFunctionCall", _, callee, ..], Some(name)) => {
                bodies.entry(name).or_default().1.push(callee)
            }
            (&[_, "=", operation, kind, ..], Some(name))
                if !FREE.iter().any(|free| operation.contains(free)) =>
            {
                let width = kind.strip_prefix("%v").map_or(1, |rest| rest[..1].parse().unwrap());
                bodies.entry(name).or_default().0 += width;
            }
            _ => {}
        }
    }
    fn total(bodies: &HashMap<&str, (usize, Vec<&str>)>, name: &str) -> usize {
        bodies.get(name).map_or(0, |(own, calls)| {
            own + calls.iter().map(|call| total(bodies, call)).sum::<usize>()
        })
    }
    bodies.keys().map(|&name| (name, total(&bodies, name))).collect()
}

/// Run with `--nocapture` to see the figures.
#[test]
fn the_reference_terrain_noise_stays_within_its_operations_per_sample() {
    let text = validated(&compile(&sources(&example("terrain"), Work::Fields)[0]).unwrap());
    let counts = operations_by_function(&text);
    let of = |prefix: &str| *counts.iter().find(|(name, _)| name.starts_with(prefix)).unwrap().1;
    let anchors = of("%nl_map_anchors");
    let octave = of("%nl_sum_") - anchors;
    let once = of("%position_of") + of("%nl_stage") + of("%put_output") - octave - anchors;
    let (hoisted, plain) = (once + 6 * octave, once + 6 * (octave + anchors));
    println!("{once} a sample, {octave} an octave, {anchors} to map an octave's anchors");
    println!("six octaves: {hoisted} with hoisted anchors, {plain} without");
    assert!(hoisted <= 1100, "{hoisted}");
}

#[test]
fn every_stage_that_samples_olsen_noise_waits_for_its_levels() {
    let (olsen, bumps) = (Olsen::new().iterations(2).on_xz(), Noise::value());
    let node = olsen.displace(bumps, 0.0, 0.0) + olsen.displace(bumps.on_xz(), 0.0, 0.0);
    let (_, schedule) = plan(&node.compile().unwrap(), Work::Fields);
    let (passes, mut hazards) = (passes(&schedule, Work::Fields), Hazards::default());
    assert_eq!([schedule.pyramids.len(), schedule.stages.len()], [1, 2]);
    assert!(passes.iter().all(|pass| hazards.barrier_before(pass).is_some()), "{passes:?}");
}
