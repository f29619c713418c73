//! A shader's bounds are the CPU's, whose soundness the CPU's tests show.
//!
//! Noise is seldom as steep as its limit, so bounds that are only half as wide as they should be
//! still leave no hole in a few million cells. This reads the bounds themselves.

use noiseloom::prelude::*;
use noiseloom::verify::Random;
use noiseloom_compiler::request::over_extent;
use noiseloom_compiler::request::{Grid, Instance};
use noiseloom_compiler::schedule::Schedule;
use noiseloom_compiler::{Passes, Target};
use noiseloom_shader::passes::text::source;
use noiseloom_shader::passes::{PassKind, Work};
use noiseloom_vk::{Backend, Job, Part, Runner, compile};

use crate::lab::Lab;
use crate::support::*;

/// Takes the place of the bounding pass's own, and writes a region's bounds as its first samples.
const MAIN: &str = "void main() {
    if (!enter_share()) return;
    set_up(uvec3(0));
    if (LANE > 0 || group_in_region > 0) return;
    float[2] bounds = nl_output_bounds(position_of(uvec3(0)), position_of(region.size - 1));
    put(0, floatBitsToUint(bounds[0]));
    put(1, floatBitsToUint(bounds[1]));
}";

fn assert_has_cpu_bounds(runner: &mut Runner, stack: &Stack, random: &mut Random) {
    // With skipping, a shader takes some guarded noise at its whole range.
    let passes = Passes { skip: false, ..Passes::default() };
    let program =
        &noiseloom_compiler::compile(stack.graph(), Target::Volume(&[0]), passes).unwrap();
    let (schedule, origins) = (&Schedule::new(program, false), &program.lattice_origins(5));
    let params = &Vec::from_iter(program.param_ranges.iter().map(|range| range.high));
    let instance = Instance { program, seed: 5, origins, params, data: &[], datum: 0 };
    let text =
        source(program, schedule, Work::Materials { culling: true }, PassKind::Bound).unwrap();
    let module = compile(&[text.split_once("void main()").unwrap().0, MAIN].concat()).unwrap();
    let pipelines = [runner.context.pipeline(&module).unwrap()].into();

    let grid = |_| {
        let centre = random.pick(&[0.0, -512.0, FAR_EDGE]);
        let origin = random.vector(-40.0..40.0).map(|by| centre + by);
        let region = Region3::new(origin, [random.pick(&[4, 8]); 3], random.pick(&[0.1, 1.0, 6.0]));
        Grid::new(&region, program.space, random.pick(&[Lod::Off, Lod::Auto])).unwrap()
    };
    let grids = Vec::from_iter((0..100).map(grid));
    let mut values = Vec::from_iter(grids.iter().map(|grid| vec![0.0; grid.len() as usize]));
    let mut buffers = Vec::from_iter(values.iter_mut().map(Vec::as_mut_slice));
    let main = Part { instance, schedule, costs: &Default::default(), work: Work::Fields };
    runner
        .fill(
            &Job { goal: noiseloom_vk::Goal::Fields, parts: vec![main] },
            &pipelines,
            &grids,
            &mut buffers,
        )
        .unwrap();
    for (grid, values) in grids.iter().zip(values) {
        let bounds = over_extent(&instance, &grid.extent(), grid.spacing)[0];
        assert_eq!(values[..2], [bounds.low, bounds.high], "{stack:?} in {grid:?}");
    }
}

#[test]
fn the_bounds_of_random_graphs_in_random_boxes_are_those_of_the_cpu() {
    let lab = Lab::new();
    let mut runner = Runner::new(lab.queue.clone()).unwrap();
    let others = Olsen::new().iterations(2).on_xz() + FastNoiseLite::new(Basis::Value);
    let chosen = [(0, example("world")), (1, others.compile().unwrap())];
    for (seed, stack) in chosen.into_iter().chain(random_stacks(200).take(6)) {
        assert_has_cpu_bounds(&mut runner, &stack, &mut Random::new(seed));
    }
}

#[test]
fn the_bounds_of_fastnoise_lite_and_the_nodes_of_worlds_are_those_of_the_cpu() {
    let of_worlds = ["biomes", "pieces", "elsewhere", "4D", "simplex tiles", "eroded fractals"];
    let lab = Lab::new();
    let mut runner = Runner::new(lab.queue.clone()).unwrap();
    for case in noiseloom::verify::cases().unwrap() {
        let is_lite = case.name.starts_with("fastnoise_lite ") && !case.name.ends_with("gradients");
        if is_lite || of_worlds.contains(&case.name.as_str()) {
            for name in case.stack.output_names() {
                let alone = case.stack.output(name).unwrap().to_graph().unwrap().compile().unwrap();
                assert_has_cpu_bounds(&mut runner, &alone, &mut Random::new(1));
            }
        }
    }
}
