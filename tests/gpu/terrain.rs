//! Terrain payloads have the CPU's bytes.

use std::collections::HashSet;

use noiseloom::prelude::*;
use noiseloom::verify::{Random, with_random_data};
use noiseloom::{Bricks, ChunkState};

use crate::lab::Lab;
use crate::support::*;

const REFERENCE: Terrain = Terrain::new().height(64.0).amplitude(96.0);

#[test]
fn air_rock_and_surface_chunks_of_any_side_and_lod_share_a_batch() {
    let lab = Lab::new();
    let regions = [
        Region3::new([0.0, 400.0, 0.0], [16; 3], 1.0),
        Region3::new([-90.0, -400.0, 7.0], [32; 3], 2.0),
        Region3::new([480.0, 0.0, -530.0], [64; 3], 2.0),
        Region3::new([FAR_EDGE - 30.0, -60.0, -FAR_EDGE - 9.0], [32; 3], 8.1),
        Region3::new([-999.0, -200.0, 0.0], [8; 3], 64.0),
        Region3::with_steps([0.0, -40.0, 0.0], [16; 3], [30.0, 14.0, 0.1])
            .with_lod(Lod::Spacing(50.0)),
    ];
    for culling in [true, false] {
        let terrain = REFERENCE.sky(17).color([1, 2, 3]).culling(culling);
        let chunks = assert_same_terrain(&mut lab.gpu(), &example("terrain"), &terrain, &regions);
        let states: Vec<_> = chunks.iter().map(Bricks::state).collect();
        assert_eq!(states[..2], [ChunkState::Empty, ChunkState::Solid]);
        assert_eq!(states[2..], [ChunkState::Mixed; 4]);
    }
}

#[test]
fn interpolations_data_biomes_and_planets_have_the_bytes_of_the_cpu() {
    let lab = Lab::new();
    let map = Node::from(Data::new("map", [40, 30]).spacing([9.0; 3]).edge(Edge::Repeat));
    let relief = Biomes::new([&map], [[-0.3], [0.0], [0.4]]).blend([
        constant(3.0),
        &map * 20.0,
        constant(-9.0),
    ]);
    let caves = Noise::open_simplex2().frequency(0.02).fbm(2).interpolate([4.0, 8.0, 4.0]);
    let planet = (Noise::value().on_sphere(6.371e6) * 30.0 - distance([0.0; 3], 6.371e6))
        .translate([0.0, 6.371e6, 0.0]);
    let regions = [(0.0, 1.0), (FAR_EDGE - 30.0, 2.5), (-700.0, 9.0)]
        .map(|(x, step)| Region3::new([x, -16.0 * step, 5.0], [32; 3], step));
    for (density, regions) in [(caves * 14.0 + relief - y(), &regions[..]), (planet, &regions[2..])]
    {
        let chunks = assert_same_terrain(
            &mut lab.gpu(),
            &with_random_data(density.compile().unwrap()).unwrap(),
            &Terrain::from_density(),
            regions,
        );
        assert!(chunks.iter().all(|chunk| chunk.state() == ChunkState::Mixed));
    }
}

#[test]
fn a_batch_with_nothing_to_evaluate_is_written() {
    let lab = Lab::new();
    let regions = [900, -900].map(|y| Region3::chunk([0, y, 0], 8, 1.0));
    assert_same_terrain(&mut lab.gpu(), &example("terrain"), &REFERENCE, &regions);
}

#[test]
fn a_world_with_a_heightmap_and_caves_has_the_bytes_of_the_cpu() {
    let lab = Lab::new();
    let regions =
        [1.0, 4.0, 16.0].map(|step| Region3::new([500.0, 64.0 - 40.0 * step, 0.0], [64; 3], step));
    assert_same_terrain(&mut lab.gpu(), &example("world"), &Terrain::from_density(), &regions);
}

#[test]
fn culling_changes_no_byte_of_random_graphs() {
    let lab = Lab::new();
    let (mut gpu, mut states) = (lab.gpu(), HashSet::new());
    for (seed, stack) in random_stacks(100).take(8) {
        let mut random = Random::new(seed);
        let regions =
            [(0.0, 0.3), (-530.0, 1.0), (FAR_EDGE - 20.0, 1.0), (70.0, 6.0)].map(|(at, step)| {
                let lod = random.pick(&[Lod::Off, Lod::Auto]);
                Region3::new([at, -16.0 * step, at], [32; 3], step).with_lod(lod)
            });
        for terrain in
            [Terrain::from_density(), Terrain::new().amplitude(-9.0), Terrain::new().amplitude(3.0)]
        {
            let chunks = assert_same_terrain(&mut gpu, &stack, &terrain, &regions);
            states.extend(chunks.iter().map(Bricks::state));
            // The CPU culls too, so the plain field is a second witness.
            for (chunk, &region) in chunks.iter().zip(&regions) {
                assert_eq!(*chunk, stack.terrain(&terrain.clone().culling(false), region).unwrap());
            }
        }
        if seed % 4 == 0 {
            assert_same_terrain(&mut gpu, &stack, &Terrain::new().culling(false), &regions);
        }
    }
    assert_eq!(states.len(), 3);
}

#[test]
fn fields_that_share_a_loop_have_the_bytes_of_the_cpu() {
    let lab = Lab::new();
    let noise = |seed| Noise::value().frequency(0.02).fbm(2).seed(seed);
    let warped = |seed| noise(seed).warp(Warp::SUBTLE.basis(Basis::Value));
    let sum = (0..5).fold(constant(0.0), |sum, seed| sum + warped(seed) * 0.3);
    let stack = sum.max(noise(9) - 0.5).compile().unwrap();
    let regions = [Region3::new([490.0, -32.0, 0.0], [64; 3], 1.0)];
    for culling in [true, false] {
        let chunks =
            assert_same_terrain(&mut lab.gpu(), &stack, &Terrain::new().culling(culling), &regions);
        assert_eq!(chunks[0].state(), ChunkState::Mixed);
    }
}

#[test]
fn materials_have_the_bytes_of_the_cpu() {
    let lab = Lab::new();
    let regions = [
        Region3::new([0.0, 400.0, 0.0], [16; 3], 1.0),
        Region3::new([-90.0, -80.0, 7.0], [32; 3], 1.0),
        Region3::new([480.0, -150.0, -530.0], [128; 3], 2.0),
        Region3::new([FAR_EDGE - 30.0, -99.0, -FAR_EDGE], [8; 3], 30.0),
    ];
    let (mut gpu, stack) = (lab.gpu(), example("strata"));
    for (materials, culling) in [(5, true), (1, true), (2, true), (5, false)] {
        let chunks =
            assert_same_terrain(&mut gpu, &stack, &painted(materials).culling(culling), &regions);
        let states: Vec<_> = chunks.iter().map(Bricks::state).collect();
        assert_eq!(states[..3], [ChunkState::Empty, ChunkState::Solid, ChunkState::Mixed]);
    }
}

#[test]
fn a_full_palette_is_chosen_from_by_olsen_noise_beside_another_in_the_density() {
    let lab = Lab::new();
    let olsen = Olsen::new().iterations(3);
    let graph = Graph::builder().output("density", olsen * 20.0 - y());
    let stack = graph.output("material", olsen.reseed(1) * 300.0 + 128.0).compile().unwrap();
    let regions = [8, 32].map(|side| Region3::new([500.0, -20.0, 0.0], [side; 3], 1.0));
    let chunks = assert_same_terrain(&mut lab.gpu(), &stack, &painted(255), &regions);
    let cells = chunks[1].bricks().flat_map(|brick| brick.cells().collect::<Vec<_>>());
    assert!(cells.map(|(_, cell)| cell.material()).collect::<HashSet<_>>().len() > 200);
}

#[test]
fn the_largest_chunk_has_the_bytes_of_the_cpu() {
    let lab = Lab::new();
    let region = Region3::new([0.0, -64.0, 0.0], [256; 3], 1.0);
    assert_same_terrain(&mut lab.gpu(), &example("terrain"), &REFERENCE, &[region]);
}

#[test]
fn the_largest_payload_spans_two_storage_ranges() {
    let lab = Lab::lavapipe();
    let sum = x() + y() + z();
    let checkers = (&sum - (&sum * 0.5).floor() * 2.0).compile().unwrap();
    let region = Region3::chunk([0; 3], 256, 1.0);
    let chunks =
        assert_same_terrain(&mut lab.gpu(), &checkers, &Terrain::from_density(), &[region]);
    let bytes = size_of_val(chunks[0].words()) as u64;
    assert!(bytes == Bricks::required_bytes(256, 1).unwrap() && bytes > STORAGE_RANGE);
}

#[test]
fn more_chunks_than_one_submission_takes_are_generated() {
    let lab = Lab::new();
    let regions: Vec<_> =
        (0..700).map(|index| Region3::chunk([index, index % 3 - 1, 0], 8, 2.0)).collect();
    assert_same_terrain(&mut lab.gpu(), &small_stack(), &Terrain::new(), &regions);
}

#[test]
fn explain_shows_the_passes_with_their_buffers_and_barriers() {
    let region = Region3::chunk([0; 3], 32, 1.0);
    let text = example("world").explain_terrain(&Terrain::from_density(), region).unwrap();
    let passes = text.lines().skip_while(|line| !line.starts_with("passes on a GPU")).skip(1);
    let expected = [
        "barrier: earlier use of the workspace, then the upload",
        "upload the table",
        "barrier: upload, then compute",
        "stage 0; writes buffer 0",
        "barrier: compute, then compute",
        "bound blocks, then bricks; reads buffer 0; writes cell bits, work list, substitutes",
        "barrier: compute, then indirect dispatch",
        "evaluate and classify cells; reads buffer 0, work list, substitutes; writes cell bits",
        "barrier: compute, then compute",
        "count bricks; reads cell bits; writes brick counts",
        "barrier: compute, then compute",
        "scan the counts; reads brick counts; writes brick counts, status",
        "barrier: compute, then compute",
        "write directory, cells and palette; reads cell bits, brick counts; writes output",
        "barrier: compute, then every reader",
    ];
    assert_eq!(passes.map(str::trim).collect::<Vec<_>>(), expected);
}
