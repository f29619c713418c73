//! Shaders that skip give the bits of the CPU when it skips nothing.

use noiseloom::prelude::*;
use noiseloom::verify::{Random, branching_graph};
use noiseloom::vulkan::Gpu;

use crate::lab::Lab;
use crate::support::*;

fn assert_is_plain(gpu: &mut Gpu, stack: &Stack, regions: &[Region3]) {
    let expected = cpu_bits(&stack.without_skipping().unwrap(), regions);
    assert_same_words(&gpu_bits(gpu, stack, regions), &expected, stack);
}

#[test]
fn branching_graphs_give_the_same_fields_and_terrain() {
    let lab = Lab::new();
    let mut gpu = lab.gpu();
    for seed in 0..16 {
        let (stack, mut random) =
            (branching_graph(seed).unwrap().compile().unwrap(), Random::new(seed));
        let place = |_| Region3::new([random.between(-900.0..900.0), -30.0, 500.0], [16; 3], 3.0);
        let regions = Vec::from_iter((0..6).map(place));
        assert_is_plain(&mut gpu, &stack, &regions);
        if seed % 4 < 2 {
            assert_same_terrain(&mut gpu, &stack, &painted(1 + seed as u8 % 2 * 3), &regions);
        }
    }
}

#[test]
fn the_example_worlds_give_the_same_fields_and_terrain() {
    let lab = Lab::new();
    let mut gpu = lab.gpu();
    let places = [[-9000.0, 4000.0], [500.0, -70.0], [17_000.0, 12_000.0]];
    let columns = places.map(|[x, z]| Region3::new([x, -64.0, z], [16, 96, 8], 3.0));
    for name in ["overworld", "overworld-40", "biomes"] {
        assert_is_plain(&mut gpu, &example(name), &columns);
    }
    let chunks = places.map(|[x, z]| Region3::new([x, -20.0, z], [32; 3], 4.0));
    let cells = example("overworld").outputs(&["filled", "block"]).unwrap();
    assert_same_terrain(&mut gpu, &cells, &painted(14), &chunks);
}

#[test]
fn more_guarded_fields_than_registers_hold_give_the_same_bits() {
    let choose =
        |rest: Node, index: u64| x().less(index as f64).select(Noise::value().seed(index), rest);
    let stack = (0..110).rev().fold(Node::from(0.0), choose).compile().unwrap();
    let lab = Lab::new();
    assert_is_plain(&mut lab.gpu(), &stack, &[Region3::new([-9.0; 3], [130, 3, 2], 1.0)]);
}
