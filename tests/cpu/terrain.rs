//! Terrain payloads, culling and the decoder.

mod materials;

use noiseloom::prelude::*;
use noiseloom::verify::{Random, cases, random_graph};
use noiseloom::{DecodeError, Error, TerrainError, Threads};
use noiseloom_graph::Keyword;

use crate::support::*;

fn reference_terrain() -> Terrain {
    Terrain::new().height(64.0).amplitude(96.0)
}

/// Checks every cell against the thresholded float field, computed here in plain `f32`.
fn assert_matches_field(stack: &Stack, terrain: &Terrain, region: Region3, bricks: &Bricks) {
    let side = region.size()[0];
    let heights = values(&y().compile().unwrap(), region);
    for (index, (noise, y)) in (0..).zip(values(stack, region).into_iter().zip(heights)) {
        let position = [index % side, index / side % side, index / side / side];
        let density = noise * terrain.amplitude + terrain.height - y * terrain.vertical_scale;
        assert_eq!(
            bricks.cell(position).unwrap().is_solid(),
            density > 0.0,
            "{position:?} of {region:?}"
        );
    }
}

#[test]
fn cells_equal_the_thresholded_field_at_every_side_and_lod() {
    let (mut states, mut uniform, mut mixed) = (Vec::new(), 0, 0);
    for (name, terrain) in [
        ("terrain", reference_terrain()),
        ("world", Terrain::from_density()),
        ("warped", Terrain::new()),
        ("fbm-perlin", Terrain::new()),
    ] {
        let stack = example(name).with_lod(Lod::Auto);
        let places = [
            (8, 30.0, -60.0),
            (16, 16.0, -64.0),
            (32, 8.0, -64.0),
            (64, 2.0, -20.0),
            (128, 1.0, -30.0),
            (16, 1.0, 400.0),
            (32, 1.0, -400.0),
        ];
        for (side, step, bottom) in places {
            let region = Region3::new([490.0, bottom, -7.5], [side; 3], step);
            let bricks = stack.terrain(&terrain, region).unwrap();
            assert_matches_field(&stack, &terrain, region, &bricks);
            assert_eq!(
                Bricks::from_bytes(&bricks.to_bytes(), side, 1).unwrap().state(),
                bricks.state()
            );
            states.push(bricks.state());
            for brick in bricks.bricks() {
                assert!(brick.cells().all(|(position, cell)| bricks.cell(position) == Some(cell)));
                let solid = brick.cells().filter(|(_, cell)| cell.is_solid()).count();
                assert!(solid > 0 && (solid == 64) == brick.uniform().is_some());
                *(if solid == 64 { &mut uniform } else { &mut mixed }) += 1;
            }
        }
    }
    assert!(
        [ChunkState::Empty, ChunkState::Solid, ChunkState::Mixed]
            .iter()
            .all(|state| states.contains(state))
    );
    assert!(uniform > 1000 && mixed > 1000);
}

#[test]
fn the_largest_chunk_is_the_same_on_one_thread_and_without_culling() {
    let (stack, region) = (example("terrain"), Region3::new([0.0, -64.0, 0.0], [256; 3], 1.0));
    let bricks = stack.terrain(&reference_terrain(), region).unwrap();
    assert_eq!(
        bricks,
        stack.with_threads(Threads::One).terrain(&reference_terrain(), region).unwrap()
    );
    assert_eq!(bricks, stack.terrain(&reference_terrain().culling(false), region).unwrap());
}

#[test]
fn the_payload_has_the_documented_words() {
    // Solid where x < 4 and y < 4, and in the cell at (5, 2, 7).
    let cell = x().equal(5.0) * y().equal(2.0) * z().equal(7.0);
    let stack = (x().less(4.0) * y().less(4.0) + cell).compile().unwrap();
    let terrain = Terrain::from_density().sky(0x12).color([1, 2, 3]);
    let solid = [0xff00_0001, 0xff12_0000];
    let mut mixed = [0; 128];
    mixed[2 * ((4 + 2) * 4 + 3)..][..2].copy_from_slice(&solid);
    let directory = [12 | 1 << 31, 14 | 1 << 31, 0, 0, 0, 16, 0, 0];
    let expected = [
        &[144, 0, 0, 0][..],
        &directory,
        &solid,
        &solid,
        &mixed,
        &[0; 24],
        &[0xff03_0201, 0, 0, 0].repeat(6),
    ]
    .concat();
    assert_eq!(stack.terrain(&terrain, Region3::chunk([0; 3], 8, 1.0)).unwrap().words(), expected);
    assert_eq!(Bricks::default().words()[12 + 24], 0xff60_8050);
}

#[test]
fn the_worst_case_fills_the_required_bytes() {
    let stripes = (x() * 0.5 - (x() * 0.5).floor()).compile().unwrap();
    let bricks =
        stripes.terrain(&Terrain::from_density(), Region3::chunk([0; 3], 16, 1.0)).unwrap();
    assert_eq!(bricks.to_bytes().len() as u64, Bricks::required_bytes(16, 1).unwrap());
    assert_eq!(
        Bricks::required_bytes(256, 1).unwrap(),
        (4 + 64 * 64 * 64 + 2 * 256 * 256 * 256 + 48) * 4
    );
}

/// Each output of the cases, and random graphs.
fn varied_stacks(random_graphs: u64) -> impl Iterator<Item = Stack> {
    let outputs = |stack: Stack| {
        stack.output_names().map(|name| stack.output(name).unwrap()).collect::<Vec<_>>()
    };
    let random = (0..random_graphs).map(|seed| random_graph(seed).unwrap().compile().unwrap());
    cases().unwrap().into_iter().flat_map(move |case| outputs(case.stack)).chain(random)
}

#[test]
fn culling_changes_no_byte() {
    let (mut random, mut mixed) = (Random::new(3), 0);
    for (index, stack) in varied_stacks(500).enumerate() {
        let (step, side) =
            (random.pick(&[0.1, 0.5, 1.0, 1.0, 4.0, 20.0]), random.pick(&[8, 16, 32, 32]));
        let centre = random.pick(&[0.0, 512.0, 100_000.0, FAR_EDGE]);
        let origin = [centre, 0.0, centre]
            .map(|centre| centre - step * f64::from(side) * random.between(0.2..0.8));
        let region = Region3::new(origin, [side; 3], step).with_lod(random.pick(&[
            Lod::Off,
            Lod::Auto,
            Lod::Spacing(9.0),
        ]));
        // The surface passes through the chunk's first column.
        let Ok(level) = stack.sample([origin[0], 0.0, origin[2]]) else { continue };
        let amplitude = random.pick(&[1.0, 30.0, -30.0, 200.0]);
        let terrain = Terrain::new()
            .amplitude(amplitude)
            .height(-level.clamp(-1e30, 1e30) * amplitude)
            .vertical_scale(random.pick(&[0.0, 1.0, -0.3]));
        let expected = stack.terrain(&terrain.clone().culling(false), region).unwrap();
        mixed += usize::from(expected.state() == ChunkState::Mixed);
        if side == 8 {
            assert_eq!(
                scalar(&stack).terrain(&terrain, region).unwrap(),
                expected,
                "stack {index}"
            );
        }
        for stack in on_each_simd(&stack) {
            assert_eq!(
                stack.terrain(&terrain, region).unwrap(),
                expected,
                "stack {index} on {}",
                stack.instruction_set()
            );
        }
    }
    assert!(mixed > 400, "only {mixed} chunks had a surface");
}

#[test]
fn every_sample_is_inside_its_bounds() {
    let mut random = Random::new(4);
    for (index, stack) in varied_stacks(1000).enumerate() {
        for _ in 0..6 {
            let origin = random
                .vector(-3.0..3.0)
                .map(|offset| offset + random.pick(&[0.0, 510.0, -70_000.0, 1e8]));
            let step = random.pick(&[1e-6, 0.01, 0.3, 1.0, 7.0]);
            let lod = random.pick(&[Lod::Off, Lod::Spacing(4.0), Lod::Spacing(30.0)]);
            let volume =
                Region3::new(origin, [(); 3].map(|()| 1 + random.below(5)), step).with_lod(lod);
            let plane = Region2::new([origin[0], origin[1]], [5, 3], step).with_lod(lod);
            for (bounds, values) in [
                (stack.bounds_in(volume), values(&stack, volume)),
                (stack.bounds_in(plane), values(&stack, plane)),
            ] {
                let (bounds, everywhere) = (bounds.unwrap(), stack.bounds());
                assert!(
                    values.iter().all(|value| bounds.contains(value) && everywhere.contains(value)),
                    "stack {index}: {bounds:?}, {values:?}"
                );
            }
        }
    }
}

#[test]
fn bounds_hold_where_rounding_outweighs_the_slope() {
    let mut random = Random::new(5);
    for &basis in Basis::ALL {
        let stack = Noise::new(basis).frequency(1e-8).compile().unwrap();
        for seed in 0..500 {
            let region = Region3::new(random.vector(-400.0..400.0), [4; 3], 0.3);
            let (stack, bounds) = (stack.with_seed(seed), stack.with_seed(seed).bounds_in(region));
            let (values, bounds) = (values(&stack, region), bounds.unwrap());
            assert!(values.iter().all(|value| bounds.contains(value)), "{basis}, seed {seed}");
        }
    }
}

#[test]
fn bounds_decide_air_and_rock_that_the_amplitude_alone_does_not() {
    let field = example("terrain").graph().node("field").unwrap();
    for (name, node, least) in
        [("plain", field.clone(), 36), ("warped", field.warp(Warp::DEFAULT), 16)]
    {
        let (stack, mut decided) = (node.compile().unwrap(), 0);
        // 48 bricks between -32 and 160, all of which a value in [-1, 1] could reach.
        for region in (-8..40).map(|y| Region3::chunk([0, y, 0], 4, 1.0)) {
            let bounds = stack.density_bounds(&reference_terrain(), region).unwrap();
            decided += usize::from(*bounds.start() > 0.0 || *bounds.end() <= 0.0);
        }
        assert!(decided >= least, "{name}: {decided}");
    }
}

#[test]
fn a_batch_reuses_chunks_and_equals_them_one_by_one() {
    let stack = example("terrain");
    let regions: Vec<Region3> = (0..40)
        .map(|index| {
            Region3::chunk([index, index % 3, 0], 8 << (index % 4), f64::from(1 + index % 5))
        })
        .collect();
    let mut chunks =
        vec![
            stack.terrain(&Terrain::new(), Region3::chunk([0, -1, 0], 64, 1.0)).unwrap();
            regions.len()
        ];
    stack.fill_terrain(&mut chunks, &reference_terrain(), &regions).unwrap();
    for (chunk, &region) in chunks.iter().zip(&regions) {
        assert_eq!(*chunk, stack.terrain(&reference_terrain(), region).unwrap());
    }
}

#[test]
fn a_bad_chunk_is_refused_before_any_is_written() {
    let (stack, good) = (example("terrain"), Region3::chunk([0; 3], 16, 8.0));
    for size in [[4; 3], [512; 3], [24; 3], [16, 16, 32], [0; 3]] {
        let mut chunks = [Bricks::default(), Bricks::default()];
        let error = stack
            .fill_terrain(&mut chunks, &Terrain::new(), &[good, Region3::new([0.0; 3], size, 1.0)])
            .unwrap_err();
        assert!(matches!(error, Error::Terrain(TerrainError::Size(found)) if found == size));
        assert_eq!(chunks[0], Bricks::default());
    }
    assert_eq!(
        stack.terrain(&Terrain::new().height(f32::NAN), good).unwrap_err().to_string(),
        "the terrain's height must be finite, not NaN"
    );
}

#[test]
fn the_decoder_refuses_damage_and_never_panics() {
    let bricks = example("terrain")
        .terrain(&reference_terrain(), Region3::new([0.0, -64.0, 0.0], [16; 3], 16.0))
        .unwrap();
    let decode = |word: usize, value: u32| {
        let mut bytes = bricks.to_bytes();
        bytes[word * 4..][..4].copy_from_slice(&value.to_le_bytes());
        Bricks::from_bytes(&bytes, 16, 1)
    };
    assert!(matches!(
        decode(0, bricks.words()[0] + 1),
        Err(Error::Decode(DecodeError::Truncated { .. }))
    ));
    assert!(matches!(decode(0, u32::MAX), Err(Error::Decode(DecodeError::Header { .. }))));
    assert!(matches!(decode(0, 5), Err(Error::Decode(DecodeError::Header { .. }))));
    assert!(matches!(decode(2, 1), Err(Error::Decode(DecodeError::Header { .. }))));
    assert!(matches!(
        decode(5, bricks.words()[0] - 2),
        Err(Error::Decode(DecodeError::Directory { origin: [0, 0, 4], .. }))
    ));
    assert!(matches!(
        decode(68, 0xff00_0002),
        Err(Error::Decode(DecodeError::Cell { position: [0, 0, 0], .. }))
    ));

    let bytes = bricks.to_bytes();
    assert!((0..bytes.len()).all(|len| Bricks::from_bytes(&bytes[..len], 16, 1).is_err()));
    assert!(
        Bricks::from_bytes(&bytes, 8, 1).is_err() && Bricks::from_bytes(&bytes, 32, 1).is_err()
    );
    assert_eq!(Bricks::from_bytes(&[&bytes[..], &[7; 9]].concat(), 16, 1).unwrap(), bricks);
    let mut random = Random::new(5);
    for _ in 0..2000 {
        let value = (random.bits() >> random.below(64)) as u32;
        if let Ok(damaged) = decode(random.below(80) as usize, value) {
            assert!(
                damaged
                    .bricks()
                    .flat_map(|brick| brick.cells().collect::<Vec<_>>())
                    .all(|(position, cell)| damaged.cell(position) == Some(cell))
            );
        }
    }
}

#[test]
fn high_ground_has_the_cells_of_ground_at_0() {
    let stack = Noise::open_simplex2().frequency(0.03).on_xz().compile().unwrap();
    for vertical_scale in [1.0, 0.25, -2.0] {
        let chunk = |stack: &Stack, ground: f32, culling: bool| {
            let terrain = Terrain::new().amplitude(20.0).vertical_scale(vertical_scale);
            let region = Region3::new([0.0, f64::from(ground) - 15.75, 0.0], [64; 3], 0.5);
            stack
                .terrain(&terrain.height(ground * vertical_scale).culling(culling), region)
                .unwrap()
        };
        let expected = chunk(&stack, 0.0, true);
        assert_eq!(expected.state(), ChunkState::Mixed);
        for ground in [16_384.0, 1e6, 16_777_216.0, 1e9, -2e9] {
            for stack in on_each_simd(&stack).chain([scalar(&stack)]) {
                for culling in [true, false] {
                    assert!(
                        chunk(&stack, ground, culling) == expected,
                        "{ground} {vertical_scale}"
                    );
                }
            }
        }
    }
}
