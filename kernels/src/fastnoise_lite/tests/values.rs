//! The kernels against the `fastnoise-lite` crate.

use super::super::simplex::SECOND_LATTICE;
use super::super::transform::Transform;
use super::*;

/// Whether an octave reads where rounding takes the crate out of the kernel's range, or where the
/// crate's integers overflow, which panics in a test.
fn is_exempt(settings: &Settings, seed: i32, at: [f32; 3]) -> bool {
    let extrapolates = |at: &f32| *at < 0.0 && at - (at - 1.0) == 2.0;
    let is_coarse = |at: &f32| at.abs() >= 16_777_216.0;
    let dimensions = settings.dimensions;
    let mut octaves = states(settings, seed, at).take(settings.noise_octaves() as usize);
    let in_noise = octaves.any(|State { position, .. }| match settings.basis {
        Basis::OpenSimplex2 => false,
        Basis::Cellular(Cells { returns: Returns::CellValue | Returns::First, .. }) => false,
        Basis::Cellular(_) => position[..dimensions].iter().any(is_coarse),
        Basis::Perlin | Basis::Value | Basis::OpenSimplex2S | Basis::CubicValue => {
            position[..dimensions].iter().any(extrapolates)
        }
    });
    let Some(warp) = settings.warp else { return in_noise };
    let positions = warped(settings, seed, at);
    let transform = Transform::new(dimensions, warp.basis != WarpBasis::Grid, warp.rotation);
    let frequencies = std::iter::successors(Some(warp.frequency), |it| Some(it * warp.lacunarity));
    let in_warp = frequencies.take(positions.len() - 1).enumerate().any(|(octave, frequency)| {
        let read = positions[if warp.fractal == WarpFractal::Independent { 0 } else { octave }];
        transform.map(read)[..dimensions].iter().map(|at| at * frequency).any(|at| {
            let is_past_integers = at.abs() >= 2_147_483_648.0 && (at < 0.0 || dimensions == 3);
            is_past_integers || warp.basis == WarpBasis::Grid && extrapolates(&at)
        })
    });
    in_noise || in_warp
}

#[test]
fn values_match_for_all_settings_near_and_far() {
    let (mut random, mut compared) = (Random(0), 0);
    for _ in 0..12_000 {
        let (settings, seed) = (random.settings(), random.seed());
        // Only a large jitter takes a weighted amplitude that far.
        if !settings.is_finite() {
            assert!(matches!(settings.basis, Basis::Cellular(cells) if cells.jitter.abs() > 1.0));
            continue;
        }
        for _ in 0..80 {
            let at = random.position(&settings, 2e9);
            assert_within(settings.range(), &settings, seed, at);
            if !is_exempt(&settings, seed, at) {
                assert_matches(&settings, seed, at);
                compared += 1;
            }
        }
    }
    assert!(compared > 800_000, "{compared}");
}

#[test]
fn an_octave_of_a_simplex_warp_that_leaves_the_lattice_moves_nothing() {
    let mut random = Random(8 << 40);
    for basis in [WarpBasis::OpenSimplex2, WarpBasis::Reduced] {
        for dimensions in [2, 3] {
            let warp = Warp { basis, dimensions, octaves: 10, lacunarity: 15.0, ..GODOT_WARP };
            let settings = Settings { dimensions, warp: Some(warp), ..REFERENCE };
            assert!(settings.reach(1e6) < 1e6);
            for _ in 0..2000 {
                let (seed, at) = (random.seed(), [(); 3].map(|()| 3e3 + random.signed() * 500.0));
                let positions = warped(&settings, seed, at);
                assert!(positions[1] != positions[0] && positions[10] == positions[7]);
                // In 3D the crate's saturated integers give numbers without meaning.
                if dimensions == 2 {
                    assert_matches(&settings, seed, at);
                }
            }
        }
    }
}

#[test]
fn values_match_on_ties_and_borders() {
    let mut coordinates = vec![0.0, -0.0];
    for size in [2.0f32.powi(-25), 0.25, 0.5, 0.75, 1.0, 1.5, 3.0, 8_388_609.0] {
        coordinates.extend([size.next_down(), size, size.next_up()].map(|at| [at, -at]).concat());
    }
    let kernels = Vec::from_iter(kernels());
    for (index, &x) in (0..).zip(&coordinates) {
        for (&y, &z) in coordinates.iter().flat_map(|y| coordinates.iter().map(move |z| (y, z))) {
            for settings in &kernels {
                assert_matches(settings, index, [x, y, z]);
                // The half turn keeps many of these exact.
                if settings.dimensions == 3 && Transform::of(settings) == Transform::HalfTurn {
                    assert_matches(settings, index, turned([x, y, z]));
                }
            }
        }
    }
}

#[test]
fn every_gradient_matches() {
    let number = |seed: i32| {
        let hash = seed.wrapping_mul(0x27d4_eb2d);
        (hash ^ hash >> 15) & 0xff
    };
    for byte in 0..256 {
        // The origin's key is the seed.
        let seed = (0..).find(|&seed| number(seed) == byte).unwrap();
        for at in [[0.1, 0.0, 0.0], [0.0, 0.1, 0.0], [0.0, 0.0, 0.1], [0.03, 0.11, 0.07]] {
            kernels().for_each(|settings| assert_matches(&settings, seed, at));
        }
    }
}

#[test]
fn every_direction_matches() {
    let kernels = Vec::from_iter(kernels());
    // The origin's key is the seed, so these give its hash every value of the low sixteen bits.
    for seed in 0..1 << 16 {
        for settings in
            kernels.iter().filter(|it| !SMOOTH_BASES.contains(&it.basis) || it.warp.is_some())
        {
            assert_matches(settings, seed, [0.03, 0.11, 0.07]);
        }
    }
}

#[test]
fn the_extreme_seeds_match_and_the_next_seed_wraps() {
    let at = [12.3, -45.6, 7.8];
    for seed in [i32::MIN, -1, 0, STRIDES[0], i32::MAX - 6] {
        assert_matches(&REFERENCE, seed, at);
    }
    for settings in kernels() {
        // The crate's sum for the second lattice's seed would panic.
        let adds = settings.basis == Basis::OpenSimplex2S || settings.warp.is_some();
        assert_matches(&settings, i32::MAX - if adds { SECOND_LATTICE } else { 0 }, at);
    }
    assert_eq!(states(&REFERENCE, i32::MAX, at).nth(1).unwrap().seed.0, i32::MIN);
}

#[test]
fn many_octaves_match_although_amplitudes_underflow() {
    let mut random = Random(1 << 40);
    for _ in 0..2000 {
        let (gain, weighted_strength) = (random.pick(&[0.1, 0.5, 1.2]), random.pick(&[0.0, 0.7]));
        let long = Settings { octaves: 128, lacunarity: 1.05, gain, ..random.plain_settings() };
        let long = Settings { basis: random.pick(&SMOOTH_BASES), ..long };
        let settings = Settings { weighted_strength, ping_pong_strength: 2.0, ..long };
        assert_matches(&settings, random.bits() / 2, random.position(&settings, 1e7));
    }
}

#[test]
fn tiny_coordinates_count_as_zero() {
    for settings in smooth_kernels().map(|kernel| Settings { fractal: Fractal::Fbm, ..kernel }) {
        for tiny in [1e-45, -1e-45, -1e-38, -1e-31] {
            assert_eq!(
                value(&settings, 5, [tiny, 0.3, tiny]),
                oracle(&settings, 5, [0.0, 0.3, 0.0])
            );
        }
        assert_matches(&settings, 5, [-1e-30, 0.3, -1e-30]);
    }
}

#[test]
fn values_stay_in_range_where_the_crate_extrapolates() {
    let (at, second) =
        ([-16_777_218.0; 3], Cells { returns: Returns::Second, jitter: 0.1, ..CELLS });
    for basis in [Basis::Value, Basis::CubicValue, Basis::Cellular(second)] {
        let settings = Settings { basis, ..ONE_OCTAVE };
        let is_outside = oracle(&settings, 1, at).abs() > 2.0 * settings.range().high;
        assert!(is_exempt(&settings, 1, at) && is_outside, "{basis:?}");
        assert_within(settings.range(), &settings, 1, at);
    }
}

#[test]
fn a_ratio_of_two_distances_of_zero_is_its_least_value() {
    let cells = Cells { returns: Returns::Ratio, jitter: 0.0, ..CELLS };
    let (settings, at) = (Settings { basis: Basis::Cellular(cells), ..ONE_OCTAVE }, [1e9; 3]);
    assert!(oracle(&settings, 1, at).is_nan());
    assert!((value(&settings, 1, at) + 1.0).abs() < 1e-3);
}

#[test]
fn slopes_come_with_the_value_and_are_its_derivatives() {
    let (mut random, mut agreed, mut tried) = (Random(9 << 40), 0, 0);
    while tried < 20_000 {
        let (settings, seed) = (Settings { offset: [0.0; 3], ..random.settings() }, random.seed());
        let steepest = settings.slope() / settings.range().magnitude();
        let at = [(); 3].map(|()| random.signed() * 3.0);
        if !settings.is_finite() || !(1e-3..30.0).contains(&steepest) {
            continue;
        }
        let slopes = Sampler::new(&settings, seed).slopes(at);
        assert_eq!(flush(slopes[3]), value(&settings, seed, at));
        let (axis, step) = (random.pick(&[0, 1, 2]), 0.003 / steepest.max(0.1));
        let ends = [-step, step].map(|by| {
            let mut moved = at;
            moved[axis] += by;
            value(&settings, seed, moved)
        });
        let error = (ends[1] - ends[0]) / (2.0 * step) - slopes[axis];
        agreed += u32::from(error.abs() < 0.02 * slopes[axis].abs() + 0.001 * settings.slope());
        tried += 1;
    }
    // The rest lie across a crease or a jump, or have an octave that rounding blurs.
    assert!(agreed > 19_400, "{agreed}");
}
