//! A second output that chooses each solid cell's palette entry.

use noiseloom::prelude::*;
use noiseloom::verify::{Random, random_graph};
use noiseloom::{Bricks, ChunkState, DecodeError, Error, TerrainError, Threads};

use crate::support::*;

fn painted(materials: u8) -> Terrain {
    Terrain::from_density().palette((1..=materials).map(|red| [red, 2, 3]).collect::<Vec<_>>())
}

fn stack(density: impl Into<Node>, material: impl Into<Node>) -> Stack {
    Graph::builder().output("density", density).output("material", material).compile().unwrap()
}

/// Checks every cell against the two float fields, and that only equal cells make a uniform brick.
fn assert_matches_fields(stack: &Stack, materials: u8, region: Region3, bricks: &Bricks) {
    let (side, fields) = (region.size()[0], outputs(stack, region));
    for (index, (&density, &value)) in (0..).zip(fields[0].iter().zip(&fields[1])) {
        let position = [index % side, index / side % side, index / side / side];
        let material = f64::from(value).round().clamp(1.0, materials.into()) as u32;
        let shape = if density > 0.0 { 0xff00_0000 | material } else { 0 };
        assert_eq!(bricks.cell(position).unwrap().shape, shape, "{position:?} of {region:?}");
    }
    for brick in bricks.bricks() {
        let first = bricks.cell(brick.origin()).unwrap();
        assert_eq!(brick.cells().all(|(_, cell)| cell == first), brick.uniform().is_some());
    }
    let decoded = Bricks::from_bytes(&bricks.to_bytes(), side, materials.into());
    assert_eq!(
        decoded.map(|decoded| (decoded.state(), decoded)).unwrap(),
        (bricks.state(), bricks.clone())
    );
}

#[test]
fn cells_have_the_materials_of_the_field_with_and_without_culling() {
    let (stack, mut states) = (example("strata"), Vec::new());
    for (side, step, bottom) in
        [(128, 2.0, -150.0), (8, 30.0, -99.0), (32, 1.0, -80.0), (16, 1.0, 99.0)]
    {
        let region = Region3::new([490.0, bottom, -7.5], [side; 3], step);
        let bricks = stack.terrain(&painted(5), region).unwrap();
        assert_matches_fields(&stack, 5, region, &bricks);
        let alone = stack.with_threads(Threads::One);
        assert_eq!(alone.terrain(&painted(5).culling(false), region).unwrap(), bricks);
        let mixed = bricks.bricks().any(|brick| brick.uniform().is_none());
        states.push((bricks.state(), mixed));
    }
    use ChunkState::{Empty, Mixed, Solid};
    assert_eq!(states, [(Mixed, true), (Mixed, true), (Solid, true), (Empty, false)]);
}

#[test]
fn random_materials_are_the_same_on_every_instruction_set() {
    let (mut random, mut varied) = (Random::new(8), 0);
    let ground = Noise::perlin().frequency(0.05) * 9.0 - y();
    for seed in 0..120 {
        let graph = random_graph(seed).unwrap();
        let node = graph.node(graph.output_names().next().unwrap()).unwrap();
        let stack = stack(&ground, node * random.pick(&[2.0, 9.0, 200.0]) + 4.0);
        let (side, materials) = (random.pick(&[8, 16, 32]), random.pick(&[2, 7, 255]));
        let (at, step) =
            (random.pick(&[0.0, 500.0, FAR_EDGE - 9.0]), random.pick(&[0.3, 1.0, 5.0]));
        let region = Region3::new([at, -0.7 * step * f64::from(side), at], [side; 3], step)
            .with_lod(random.pick(&[Lod::Off, Lod::Auto]));
        let expected = stack.terrain(&painted(materials).culling(false), region).unwrap();
        assert_matches_fields(&stack, materials, region, &expected);
        for stack in on_each_simd(&stack).chain((side == 8).then(|| scalar(&stack))) {
            assert_eq!(stack.terrain(&painted(materials), region).unwrap(), expected, "{seed}");
        }
        let mut cells = expected.bricks().flat_map(|brick| Vec::from_iter(brick.cells()));
        let first = cells.find(|(_, cell)| cell.is_solid()).map(|(_, cell)| cell);
        varied += usize::from(cells.any(|(_, cell)| cell.is_solid() && Some(cell) != first));
    }
    assert!(varied > 20, "{varied}");
}

#[test]
fn a_value_is_rounded_to_nearest_with_halves_upwards_and_clamped() {
    let value = Param::new("value", 0.0, f32::MIN..=f32::MAX);
    let stack = stack(1.0, &value);
    for (value, material) in [
        (f32::MIN, 1),
        (0.0, 1),
        (1.5f32.next_down(), 1),
        (1.5, 2),
        (2.0f32.next_down(), 2),
        (2.5, 3),
        (127.5f32.next_down(), 127),
        (254.5, 255),
        (256.0, 255),
        (f32::MAX, 255),
    ] {
        for culling in [true, false] {
            let (stack, terrain) = (stack.with_param("value", value).unwrap(), painted(255));
            let bricks = stack.terrain(&terrain.culling(culling), Region3::chunk([0; 3], 8, 1.0));
            assert_eq!(bricks.unwrap().cell([7; 3]).unwrap().material(), material, "{value}");
        }
    }
}

#[test]
fn the_palette_and_the_worst_case_grow_by_24_words_a_material() {
    let region = Region3::chunk([0; 3], 8, 1.0);
    let bricks = stack(1.0, x() - (x() / 4.0).floor() * 4.0).terrain(&painted(3), region).unwrap();
    let entry = |color: u32| [color, 0, 0, 0].repeat(6);
    let palette = [0, 0xff03_0201, 0xff03_0202, 0xff03_0203].map(entry).concat();
    assert_eq!(bricks.words()[bricks.words()[0] as usize..], palette);
    assert_eq!([bricks.color(3), bricks.color(4)], [Some([3, 2, 3, 255]), None]);
    let worst = Bricks::required_bytes(8, 3).unwrap();
    assert_eq!(
        [worst, worst - 2 * 96],
        [bricks.to_bytes().len() as u64, Bricks::required_bytes(8, 1).unwrap()]
    );

    let decode = |materials| Bricks::from_bytes(&bricks.to_bytes(), 8, materials);
    assert!(matches!(decode(2), Err(Error::Decode(DecodeError::Cell { shape: 0xff00_0003, .. }))));
    assert!(matches!(decode(4), Err(Error::Decode(DecodeError::Truncated { .. }))));
    assert!(matches!(decode(0), Err(Error::Terrain(TerrainError::Materials(0)))));
}

#[test]
fn a_palette_of_one_is_the_plain_colour_and_others_have_their_own_keys() {
    let (stack, region) = (example("strata"), Region3::chunk([0, -1, 0], 16, 4.0));
    let plain = Terrain::from_density().color([1, 2, 3]);
    assert_eq!(stack.terrain(&painted(1), region).unwrap(), stack.terrain(&plain, region).unwrap());
    let keys = [plain, painted(1), painted(2), painted(3), painted(2).palette([[1, 2, 3]; 2])]
        .map(|terrain| stack.terrain_cache_key(&terrain, region).unwrap());
    assert_eq!(keys[0], keys[1]);
    assert!((2..keys.len()).all(|index| !keys[..index].contains(&keys[index])));
}

#[test]
fn bad_materials_are_refused_by_name() {
    let region = Region3::chunk([0; 3], 8, 1.0);
    let refusal = |stack: Stack, terrain, region| stack.terrain(&terrain, region).unwrap_err();
    assert_eq!(
        refusal(stack(1.0, 1.0), Terrain::new().palette([[0; 3]; 256]), region).to_string(),
        "a palette must have from 1 to 255 materials, not 256"
    );
    assert!(matches!(
        refusal(example("terrain"), painted(2), region),
        Error::Terrain(TerrainError::NoMaterialOutput)
    ));
    let (fine, far) =
        (stack(1.0, Noise::value().frequency(9.0)), Region3::new([2e9; 3], [8; 3], 1.0));
    assert!(fine.terrain(&painted(1), far).is_ok());
    assert!(matches!(refusal(fine, painted(2), far), Error::Range(_)));
}

#[test]
fn explain_shows_the_program_of_the_materials() {
    let text = example("strata").explain_terrain(&painted(5), Region3::chunk([0; 3], 8, 1.0));
    let (_, text) = text.as_ref().unwrap().split_once("\nmaterials\n").unwrap();
    assert!(text.contains("among 5") && text.contains("\"material\" = "), "{text}");
    assert!(text.contains("paint solid cells with their materials; reads buffer 0"), "{text}");
}
