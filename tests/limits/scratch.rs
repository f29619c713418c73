//! What requests allocate.

use noiseloom::prelude::*;
use noiseloom::{Bricks, ChunkState, Mesh, Scatter, ScatteredPoints, Threads};

use crate::allocator::{measure, measure_under};

/// The most bytes that `work` holds at once.
fn peak_bytes(work: impl FnOnce()) -> usize {
    measure(work).peak
}

fn example(name: &str) -> Stack {
    let graph = Graph::load(format!("{}/stacks/{name}.toml", env!("CARGO_MANIFEST_DIR"))).unwrap();
    graph.compile().unwrap().with_threads(Threads::One)
}

#[test]
fn the_steady_state_allocates_nothing() {
    let long = (0..100).fold(x(), |node, _| node.sin() + Noise::value()).compile().unwrap();
    let examples = ["world", "warped", "fbm-perlin"].map(example);
    for stack in examples.into_iter().chain([long.with_threads(Threads::One)]) {
        let (mut buffer, points) =
            (vec![0.0; 16 * 16 * 16], vec![[1.5, -2.0, 900.0]; 16 * 16 * 16]);
        let mut work = |index: i32| {
            stack.fill(&mut buffer, Region3::chunk([index, 0, 1], 16, 1.0)).unwrap();
            stack.fill_points(&mut buffer, &points).unwrap();
            stack.sample([f64::from(index), 0.0, 0.0]).unwrap();
        };
        work(0);
        assert_eq!(peak_bytes(|| work(1)), 0);
    }
}

#[test]
fn scratch_does_not_grow_with_the_region() {
    let (stack, mut buffer) = (example("world"), vec![0.0; 1 << 24]);
    let scratch =
        |size| peak_bytes(|| stack.fill(&mut buffer, Region3::new([0.0; 3], size, 1.0)).unwrap());
    let total: usize = [[256; 3], [4096, 1, 4096], [1, 1 << 24, 1]].map(scratch).iter().sum();
    assert!(total < 512 << 10, "{total} bytes");
}

#[test]
fn terrain_needs_little_more_than_its_payload() {
    let (stack, mut payload) = (example("terrain"), 0);
    for culling in [true, false] {
        let terrain = Terrain::new().height(64.0).amplitude(96.0).culling(culling);
        let region = Region3::new([0.0, -64.0, 0.0], [256; 3], 1.0);
        let peak =
            peak_bytes(|| payload = stack.terrain(&terrain, region).unwrap().words().len() * 4);
        // Growing the payload holds its directory twice. A dense volume would be 64 MiB.
        assert!(peak < payload + (2 << 20), "{peak} bytes for a payload of {payload}");
    }
}

#[test]
fn materials_need_at_most_a_quarter_of_the_payload_more() {
    let (stack, mut payload) = (example("strata"), 0);
    let terrain = Terrain::from_density().palette([[0; 3]; 5]);
    let region = Region3::new([0.0, -90.0, 0.0], [256; 3], 1.0);
    let peak = peak_bytes(|| payload = stack.terrain(&terrain, region).unwrap().words().len() * 4);
    assert!(peak < payload + payload / 4 + (2 << 20), "{peak} bytes for a payload of {payload}");
}

#[test]
fn ids_meshes_and_points_need_little_more_than_their_output() {
    let noise = example("terrain").graph().node("field").unwrap();
    let stack = (noise * 96.0 + 64.0 - y()).compile().unwrap().with_threads(Threads::One);
    let (cube, mut output) = (Region3::new([0.0, -64.0, 0.0], [256; 3], 1.0), 0);
    let mut ids = vec![0u8; cube.len()];
    let peak = peak_bytes(|| _ = stack.fill_ids(&mut ids, 2, cube).unwrap());
    assert!(peak < 1 << 20, "{peak} bytes for ids");

    let peak = peak_bytes(|| {
        let mesh = stack.mesh(cube).unwrap();
        output = 4 * (mesh.vertices().len() + mesh.indices().len());
    });
    // A bit and a half for each cell, and the bricks on the surface. Floats would take 64 MiB.
    assert!(output > 4 << 20 && peak < output + (5 << 20), "{peak} bytes for a mesh of {output}");

    let scatter = Scatter::new(1.0);
    let square = Region2::new([0.0; 2], [1000; 2], 1.0);
    let peak = peak_bytes(|| output = 4 * stack.scatter(&scatter, square).unwrap().words().len());
    // This allocator holds both blocks while a vector grows.
    assert!(
        output > 8 << 20 && peak < 9 * output / 4 + (2 << 20),
        "{peak} bytes for {output} of points"
    );
    let peak = peak_bytes(|| output = 4 * stack.scatter(&scatter, cube).unwrap().words().len());
    assert!(
        output > 1 << 20 && peak < 9 * output / 4 + (2 << 20),
        "{peak} bytes for {output} on a surface"
    );
}

#[test]
fn ten_times_the_points_allocate_about_ten_times_as_much() {
    let (stack, scatter) = (example("fbm-value"), Scatter::new(1.0));
    let total = |height| {
        measure(|| {
            _ = stack.scatter(&scatter, Region2::new([0.0; 2], [1000, height], 1.0)).unwrap()
        })
        .total
    };
    let [few, many] = [280, 2800].map(total);
    assert!(many < 14 * few, "{few} and {many} bytes");
}

#[test]
fn a_mesh_or_points_that_find_no_memory_are_an_error() {
    let stack = noiseloom::White::new().compile().unwrap().with_threads(Threads::One);
    let (regions, scatter) =
        ([4, 96].map(|side| Region3::chunk([0; 3], side, 1.0)), Scatter::new(1.0));
    let expected = (stack.mesh(regions[0]).unwrap(), stack.scatter(&scatter, regions[0]).unwrap());
    for cap in [100 << 10, 1 << 20, 6 << 20] {
        let (mut meshes, mut points): ([Mesh; 2], [ScatteredPoints<3>; 2]) = Default::default();
        measure_under(cap, || {
            let outcomes = [
                stack.fill_meshes(&mut meshes, &regions),
                stack.fill_scatter(&mut points, &scatter, &regions),
            ];
            for error in outcomes.map(Result::unwrap_err) {
                assert!(matches!(error, noiseloom::Error::OutOfMemory { chunk: 1, .. }), "{error}");
            }
        });
        assert!(meshes[0] == expected.0 && points[0] == expected.1 && points[1].is_empty());
        assert_eq!((meshes[1].state(), meshes[1].vertex_count()), (ChunkState::Overflow, 0));
    }
}

#[test]
fn a_chunk_that_finds_no_memory_is_an_error() {
    let white = noiseloom::White::new();
    let stack = Graph::builder().output("density", white).output("material", white.seed(1) * 9.0);
    let stack = stack.compile().unwrap().with_threads(Threads::One);
    let terrain = Terrain::from_density().palette([[0; 3]; 5]);
    let regions = [8, 128].map(|side| Region3::chunk([0; 3], side, 1.0));
    let expected = stack.terrain(&terrain, regions[0]).unwrap();
    stack.terrain(&terrain, regions[1]).unwrap();
    // These leave no room for the directory, the masks, the materials and the cells.
    for cap in [64 << 10, 200 << 10, 1 << 20, 8 << 20] {
        let mut chunks = [Bricks::default(), Bricks::default()];
        measure_under(cap, || {
            let error = stack.fill_terrain(&mut chunks, &terrain, &regions).unwrap_err();
            assert!(matches!(error, noiseloom::Error::OutOfMemory { chunk: 1, .. }), "{error}");
        });
        assert_eq!(chunks[0], expected);
        assert_eq!(chunks[1].state(), ChunkState::Overflow);
        assert_eq!(chunks[1].words(), Bricks::default().words());
    }
}

#[test]
fn a_program_with_very_many_live_values_leaves_no_scratch_behind() {
    let stack =
        (0..20_000).fold(x(), |rest, index| (x() * y() + z() * index) - rest).compile().unwrap();
    let (stack, mut buffer) = (stack.with_threads(Threads::One), vec![0.0; 16 * 16 * 16]);
    let usage = measure(|| stack.fill(&mut buffer, Region3::chunk([0; 3], 16, 1.0)).unwrap());
    assert!(usage.peak < 32 << 20 && usage.held < 1 << 20, "{usage:?}");
}
