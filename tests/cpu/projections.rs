//! Maps of a sphere.

use std::collections::HashMap;
use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, TAU};

use noiseloom::prelude::*;
use noiseloom::{CubeFace, Error, Position, ProjectionError, SphereRegion, Threads};

use crate::support::{assert_same_bits, guarded, on_each_simd, scalar};

const EARTH: f64 = 6_371_000.0;

fn planet() -> Stack {
    Noise::open_simplex2().frequency(2e-7).fbm(20).compile().unwrap().with_lod(Lod::Auto)
}

fn values(stack: &Stack, region: SphereRegion) -> Vec<f32> {
    guarded(stack, region.len(), |buffers| stack.fill_sphere(buffers[0], region)).unwrap().remove(0)
}

fn positions(region: SphereRegion) -> Vec<Position<3>> {
    region.positions().unwrap().collect()
}

fn place(region: SphereRegion, sample: [u32; 2]) -> [f64; 3] {
    region.position(sample).unwrap().to_f64()
}

fn minus(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    [0, 1, 2].map(|axis| a[axis] - b[axis])
}

fn length(vector: [f64; 3]) -> f64 {
    vector.iter().map(|it| it * it).sum::<f64>().sqrt()
}

/// Every tile of a level, on every face.
fn tiles(level: u32, side: u32) -> impl Iterator<Item = SphereRegion> {
    CubeFace::ALL.into_iter().flat_map(move |face| {
        (0..1 << (2 * level)).map(move |tile: u32| {
            SphereRegion::cube_tile(EARTH, face, level, [tile % (1 << level), tile >> level], side)
        })
    })
}

#[test]
fn an_equirectangular_sample_is_within_a_micrometre_of_its_pixels_centre() {
    for size @ [width, height] in [[1, 1], [360, 180], [37, 53], [u32::MAX, u32::MAX - 1]] {
        let map = SphereRegion::equirectangular(EARTH, size);
        for step in 0..500 {
            let sample = size.map(|size| (u64::from(size - 1) * step / 499) as u32);
            let longitude = (f64::from(sample[0]) + 0.5) / f64::from(width) * TAU - PI;
            let latitude = FRAC_PI_2 - (f64::from(sample[1]) + 0.5) / f64::from(height) * PI;
            let ring = latitude.cos();
            let direction = [ring * longitude.sin(), latitude.sin(), ring * longitude.cos()];
            let found = place(map.subregion(sample, [1, 1]), [0, 0]);
            let error = length(minus(found, direction.map(|it| it * EARTH)));
            assert!(error < 1e-6, "{sample:?} of {size:?} is {error} off");
        }
    }
}

/// The face, and the place on it from -1 to 1, that a GPU reads for a direction.
fn cube_map_lookup([x, y, z]: [f64; 3]) -> (usize, [f64; 2]) {
    let faces = [(x, -z, -y), (-x, z, -y), (y, x, z), (-y, x, -z), (z, x, -y), (-z, -x, -y)];
    let face = (0..6).max_by(|&a, &b| faces[a].0.total_cmp(&faces[b].0)).unwrap();
    let (major, s, t) = faces[face];
    (face, [s / major, t / major])
}

#[test]
fn a_tiles_sample_is_within_a_micrometre_of_its_angles_on_a_cube_map() {
    for (layer, face) in CubeFace::ALL.into_iter().enumerate() {
        for (level, index, side) in [(0, [0, 0], 12), (3, [7, 2], 17), (30, [5, 1 << 29], 9)] {
            let tile = SphereRegion::cube_tile(EARTH, face, level, index, side);
            for sample in (1..side - 1).flat_map(|y| (1..side - 1).map(move |x| [x, y])) {
                let position = place(tile, sample);
                let (found_layer, found) = cube_map_lookup(position);
                assert!(found_layer == layer && (length(position) - EARTH).abs() < 1e-6);
                for axis in 0..2 {
                    let tiles =
                        f64::from(index[axis]) + f64::from(sample[axis]) / f64::from(side - 1);
                    let angle = tiles / f64::from(1 << level) * FRAC_PI_2 - FRAC_PI_4;
                    assert!((found[axis].atan() - angle).abs() * EARTH < 1e-6, "{tile:?}");
                }
            }
        }
    }
}

#[test]
fn no_map_is_mirrored_as_seen_from_outside() {
    for region in tiles(0, 9).chain([SphereRegion::equirectangular(EARTH, [16, 8])]) {
        let here = place(region, [3, 3]);
        let [right, up] = [[4, 3], [3, 2]].map(|sample| minus(place(region, sample), here));
        // Right, up and towards the viewer are a right-handed frame.
        let cross = |a: usize, b: usize| right[a] * up[b] - right[b] * up[a];
        assert!(cross(1, 2) * here[0] + cross(2, 0) * here[1] + cross(0, 1) * here[2] > 0.0);
    }
}

#[test]
fn the_tiles_of_a_level_share_the_bits_of_all_their_edges_and_corners() {
    let stack = planet();
    for (level, side) in [(0, 2), (0, 8), (1, 4), (2, 11), (2, 17)] {
        let mut seen = HashMap::new();
        for tile in tiles(level, side) {
            for (position, value) in positions(tile).into_iter().zip(values(&stack, tile)) {
                assert_eq!(*seen.entry(position).or_insert(value.to_bits()), value.to_bits());
            }
        }
        // A closed surface of quads has two more vertices than quads. Any crack would add some.
        let cells = (side as usize - 1) << level;
        assert_eq!(seen.len(), 6 * cells * cells + 2, "level {level}, side {side}");
    }
}

#[test]
fn the_deepest_tiles_meet_across_faces() {
    let (last, side) = ((1 << 30) - 1, 1000);
    let tile = |face, index| SphereRegion::cube_tile(EARTH, face, 30, index, side);
    let right = tile(CubeFace::PositiveX, [12345, 0]).subregion([0, 0], [side, 1]);
    let top = tile(CubeFace::PositiveY, [last, last - 12345]).subregion([side - 1, 0], [1, side]);
    assert!(positions(right).into_iter().eq(positions(top).into_iter().rev()));
}

#[test]
fn every_sample_of_a_tile_is_one_of_each_finer_level() {
    let (stack, side) = (planet().with_lod(Lod::Off), 7);
    for face in CubeFace::ALL {
        for (level, finer) in [(0, 1), (2, 5), (11, 30)] {
            let index = [0, (1 << level) - 1];
            let coarse = SphereRegion::cube_tile(EARTH, face, level, index, side);
            let coarse_values = values(&stack, coarse);
            for (at, position) in positions(coarse).into_iter().enumerate() {
                let cell = [at as u32 % side, at as u32 / side]
                    .map(|sample| u64::from(sample) << (finer - level));
                let within = cell.map(|cell| (cell.max(1) - 1) / u64::from(side - 1));
                let fine_index = [0, 1].map(|i| (index[i] << (finer - level)) + within[i] as u32);
                let sample = [0, 1].map(|i| (cell[i] - within[i] * u64::from(side - 1)) as u32);
                let fine = SphereRegion::cube_tile(EARTH, face, finer, fine_index, side);
                assert_eq!(fine.position(sample), Ok(position));
                let value = values(&stack, fine.subregion(sample, [1, 1]));
                assert_same_bits(&value, &coarse_values[at..=at], fine);
            }
        }
    }
}

#[test]
fn a_window_has_the_bits_of_the_whole_map() {
    let stack = planet();
    let tile = SphereRegion::cube_tile(EARTH, CubeFace::NegativeY, 4, [3, 9], 150);
    for whole in [SphereRegion::equirectangular(EARTH, [201, 100]), tile] {
        let all = values(&stack, whole);
        for ([x, y], [width, height]) in
            [([0, 37], [150, 60]), ([149, 0], [1, 99]), ([5; 2], [0; 2])]
        {
            let rows = all.chunks(whole.size()[0] as usize).skip(y as usize).take(height as usize);
            let expected = rows.flat_map(|row| &row[x as usize..][..width as usize]).copied();
            let window = whole.subregion([x, y], [width, height]);
            assert_same_bits(&values(&stack, window), &Vec::from_iter(expected), window);
        }
    }
}

#[test]
fn padding_goes_around_the_sphere_and_onto_the_next_tile() {
    let map = SphereRegion::equirectangular(EARTH, [10, 7]);
    for (padded, own) in [([0, 3], [9, 2]), ([11, 3], [0, 2]), ([2, 0], [6, 0]), ([2, 8], [6, 6])] {
        assert_eq!(map.padded(1).position(padded), map.position(own));
    }
    let tile = |index| SphereRegion::cube_tile(EARTH, CubeFace::NegativeZ, 2, index, 9);
    assert_eq!(tile([1, 1]).padded(2).position([0, 12]), tile([0, 2]).position([6, 2]));
    let past_the_face = tile([0, 0]).padded(1).position([0, 5]).unwrap().to_f64();
    assert_eq!(CubeFace::ALL[cube_map_lookup(past_the_face).0], CubeFace::PositiveX);
}

#[test]
fn each_output_has_the_values_of_its_points_on_every_back_end() {
    let height = Noise::perlin().frequency(1e-5).fbm(3);
    let stack = Graph::builder().output("height", height).output("north", y()).compile().unwrap();
    // The second is wider than the columns whose angles are kept.
    for size @ [width, height] in [[170, 101], [70_001, 2]] {
        let map = SphereRegion::equirectangular(EARTH, size);
        let samples = (0..height).flat_map(|y| (0..width).map(move |x| [x, y]));
        let points = Vec::from_iter(samples.map(|sample| map.position(sample).unwrap()));
        assert!(points == positions(map));
        let expected =
            guarded(&stack, map.len(), |buffers| stack.fill_points_outputs(buffers, &points));
        let expected = expected.unwrap();
        for stack in on_each_simd(&stack).chain([scalar(&stack), stack.with_threads(Threads::One)])
        {
            let found =
                guarded(&stack, map.len(), |buffers| stack.fill_sphere_outputs(buffers, map));
            for (found, expected) in found.unwrap().iter().zip(&expected) {
                assert_same_bits(found, expected, stack.instruction_set());
            }
        }
        let mut first = vec![0.0; map.len()];
        stack.fill_sphere(&mut first, map).unwrap();
        assert_same_bits(&first, &expected[0], size);
    }
}

#[test]
fn lod_follows_the_distance_between_samples() {
    let stack = planet();
    let tile = SphereRegion::cube_tile(EARTH, CubeFace::PositiveY, 5, [16, 16], 33);
    let map = |size| SphereRegion::equirectangular(EARTH, size);
    for (region, next) in [
        (tile, [1, 0]),
        (map([4000, 1001]).subregion([0, 500], [40, 40]), [1, 0]),
        (map([1000, 1001]).subregion([0, 500], [40, 40]), [0, 1]),
    ] {
        let spacing = region.spacing().unwrap();
        let distance = length(minus(place(region, next), place(region, [0, 0])));
        assert!((spacing / distance - 1.0).abs() < 1e-5, "{spacing} and {distance}");

        let mut expected = vec![0.0; region.len()];
        let spaced = stack.with_lod(Lod::Spacing(spacing));
        spaced.fill_points(&mut expected, &positions(region)).unwrap();
        assert_same_bits(&values(&stack, region), &expected, region);

        let full_detail = values(&stack.with_lod(Lod::Off), region);
        assert!(full_detail != expected);
        assert_same_bits(&values(&stack, region.with_lod(Lod::Off)), &full_detail, region);
    }
}

#[test]
fn a_tiles_steps_are_from_seven_tenths_of_its_spacing_to_all_of_it() {
    let face = SphereRegion::cube_tile(EARTH, CubeFace::PositiveX, 0, [0, 0], 65);
    for [x, y] in (0..65).flat_map(|y| (0..64).map(move |x| [x, y])) {
        let step = length(minus(place(face, [x + 1, y]), place(face, [x, y])));
        assert!((0.7..=1.0).contains(&(step / face.spacing().unwrap())), "at {x}, {y}");
    }
}

/// A change here moves every sample of every planet.
#[test]
fn positions_are_frozen() {
    let regions = tiles(1, 12).chain([SphereRegion::equirectangular(EARTH, [61, 29])]);
    let bits = regions.flat_map(positions).flat_map(Position::to_f64).map(f64::to_bits);
    let hash = bits.fold(0, |hash: u64, bits| (hash.rotate_left(5) ^ bits).wrapping_mul(0x1_0001));
    assert_eq!(hash, 14_201_939_012_981_346_073);
}

#[test]
fn a_bad_region_is_refused_with_its_cause() {
    let tile = |level, index, side| {
        SphereRegion::cube_tile(EARTH, CubeFace::PositiveX, level, index, side)
    };
    let map = |radius, size| SphereRegion::equirectangular(radius, size);
    for (region, cause) in [
        (map(0.0, [2, 1]), "a radius must be from 2^-10 to 2^30, not 0.0"),
        (map(f64::NAN, [2, 1]), "not NaN"),
        (map(2e9, [2, 1]).subregion([0, 0], [1, 1]), "not 2000000000.0"),
        (map(1.0, [0, 1]).padded(1), "at least one column"),
        (map(1.0, [u32::MAX; 2]), "at most 1099511627776 samples"),
        (map(1.0, [2, 1]).padded(u32::MAX), "fewer than 2^32"),
        (tile(0, [0, 0], 1), "on a side, not 1"),
        (tile(30, [0, 0], u32::MAX), "on a side, not 4294967295"),
        (tile(u32::MAX, [0, 0], 2), "from 0 to 30, not 4294967295"),
        (tile(2, [0, 4], 2), "below 2^2, not [0, 4]"),
        (tile(0, [0, 0], 3).padded(1), "half a face"),
        (tile(0, [0, 0], 9).subregion([0, 12], [1, 1]), "half a face"),
    ] {
        let error = planet().fill_sphere(&mut [], region).unwrap_err();
        assert!(matches!(error, Error::Projection(_)) && region.positions().is_err(), "{cause}");
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(region.check().unwrap_err().to_string(), error.to_string());
    }
    assert!(matches!(map(1.0, [2, 1]).position([0, 1]), Err(ProjectionError::NoSample { .. })));
    for radius in [1.0 / 1024.0, f64::from(1 << 30)] {
        let far = values(&y().compile().unwrap(), map(radius, [128, 128]));
        assert!((f64::from(far[0]) / radius - 1.0).abs() < 1e-3);
    }
}

#[test]
fn a_refused_call_writes_nothing() {
    let (stack, map) = (planet(), SphereRegion::equirectangular(EARTH, [256, 128]));
    let short = guarded(&stack, 7, |buffers| stack.fill_sphere(buffers[0], map));
    assert!(matches!(short, Err(Error::BufferLength { expected: 32768, found: 7, .. })));
    let two = stack.fill_sphere_outputs(&mut [[0.0; 1]; 2], map);
    assert!(matches!(two, Err(Error::BufferCount { expected: 1, found: 2, .. })));
    let bad_lod = map.with_lod(Lod::Spacing(-1.0));
    let refused = guarded(&stack, map.len(), |buffers| stack.fill_sphere(buffers[0], bad_lod));
    assert!(matches!(refused, Err(Error::Region(_))));

    // One hemisphere of this leaves the world.
    let mut halves = [1.0, -1.0].map(|sign| {
        let moved = Noise::value().translate([0.0, sign * 2_147_000_000.0, 0.0]);
        let stack = moved.compile().unwrap();
        let whole = guarded(&stack, map.len(), |buffers| stack.fill_sphere(buffers[0], map));
        assert!(matches!(whole, Err(Error::Range(_))));
        let north = map.subregion([0, 0], [256, 64]);
        guarded(&stack, north.len(), |buffers| stack.fill_sphere(buffers[0], north)).is_ok()
    });
    halves.sort();
    assert_eq!(halves, [false, true]);
}
