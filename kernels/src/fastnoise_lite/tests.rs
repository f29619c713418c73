//! The kernels against the `fastnoise-lite` crate, and the bounds against the kernels.

use std::num::Wrapping;

use ::fastnoise_lite::{FastNoiseLite, FractalType, NoiseType, RotationType3D};
use noiseloom_graph::Rotation;

use super::cell::STRIDES;
use super::{Basis, Fractal, Settings, State};
use crate::arithmetic::flush;
use crate::interval::Interval;
use crate::seed::mix;

const REFERENCE: Settings = Settings {
    basis: Basis::OpenSimplex2,
    dimensions: 3,
    rotation: Rotation::None,
    fractal: Fractal::Fbm,
    frequency: 0.003,
    octaves: 6,
    lacunarity: 2.0,
    gain: 0.5,
    weighted_strength: 0.0,
    ping_pong_strength: 2.0,
};

const ONE_OCTAVE: Settings = Settings { fractal: Fractal::None, frequency: 1.0, ..REFERENCE };

const BASES: [Basis; 3] = [Basis::OpenSimplex2, Basis::Perlin, Basis::Value];

fn kernels() -> impl Iterator<Item = Settings> {
    let both = |basis| [2, 3].map(|dimensions| Settings { basis, dimensions, ..ONE_OCTAVE });
    BASES.into_iter().flat_map(both)
}

struct Random(u64);

impl Random {
    fn bits(&mut self) -> i32 {
        self.0 += 1;
        mix(self.0) as i32
    }

    /// From -1 to 1.
    fn signed(&mut self) -> f32 {
        self.bits() as f32 / 2_147_483_648.0
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.bits() as u32 as usize % items.len()]
    }

    fn settings(&mut self) -> Settings {
        let [a, b, c, d, e] = [(); 5].map(|()| self.signed());
        Settings {
            basis: self.pick(&BASES),
            dimensions: self.pick(&[2, 3]),
            rotation: self.pick(&[
                Rotation::None,
                Rotation::ImproveXyPlanes,
                Rotation::ImproveXzPlanes,
            ]),
            fractal: self.pick(&[Fractal::None, Fractal::Fbm, Fractal::Ridged, Fractal::PingPong]),
            frequency: self.pick(&[1.0, 0.25, 0.003, a]),
            octaves: self.pick(&[1, 2, 3, 6, 9]),
            lacunarity: self.pick(&[2.0, 2.0, 0.5, 2.0 + b, 3.0 * b]),
            gain: self.pick(&[0.5, 0.5, 0.0, 1.0, 2.0 * c]),
            weighted_strength: self.pick(&[0.0, 0.0, 1.0, d.abs(), 3.0 * d]),
            ping_pong_strength: self.pick(&[2.0, 1.0, 0.0, 3.0 * e.abs(), 9.0 * e]),
        }
    }

    /// Near or far, and often at or next to a multiple of a quarter, where the ties are.
    fn coordinate(&mut self, scale: f32) -> f32 {
        let any = self.signed() * scale;
        let tie = (any * 4.0).round() / 4.0;
        let beside = if tie == 0.0 { self.signed() * 1e-7 } else { tie.next_up() };
        let below = if tie == 0.0 { -f32::EPSILON / 4.0 } else { tie.next_down() };
        self.pick(&[any, any, any, any.round(), tie, tie, beside, below])
    }

    /// A position whose lattice coordinates stay below `reach`.
    fn position(&mut self, settings: &Settings, reach: f64) -> [f32; 3] {
        let most = (reach / settings.reach(1.0)) as f32;
        let scale = self.pick(&[1.0, 3.0, 1e3, 1e5, most / 100.0, most]).min(most);
        [(); 3].map(|()| self.coordinate(scale).clamp(-most, most))
    }
}

fn oracle(settings: &Settings, seed: i32, [x, y, z]: [f32; 3]) -> f32 {
    let mut noise = FastNoiseLite::with_seed(seed);
    noise.set_noise_type(Some(match settings.basis {
        Basis::OpenSimplex2 => NoiseType::OpenSimplex2,
        Basis::Perlin => NoiseType::Perlin,
        Basis::Value => NoiseType::Value,
    }));
    noise.set_rotation_type_3d(Some(match settings.rotation {
        Rotation::ImproveXyPlanes => RotationType3D::ImproveXYPlanes,
        Rotation::ImproveXzPlanes => RotationType3D::ImproveXZPlanes,
        _ => RotationType3D::None,
    }));
    noise.set_fractal_type(Some(match settings.fractal {
        Fractal::None => FractalType::None,
        Fractal::Fbm => FractalType::FBm,
        Fractal::Ridged => FractalType::Ridged,
        Fractal::PingPong => FractalType::PingPong,
    }));
    noise.set_frequency(Some(settings.frequency));
    noise.set_fractal_octaves(Some(settings.octaves as i32));
    noise.set_fractal_lacunarity(Some(settings.lacunarity));
    noise.set_fractal_gain(Some(settings.gain));
    noise.set_fractal_weighted_strength(Some(settings.weighted_strength));
    noise.set_fractal_ping_pong_strength(Some(settings.ping_pong_strength));
    if settings.dimensions == 2 { noise.get_noise_2d(x, y) } else { noise.get_noise_3d(x, y, z) }
}

/// The state before each octave, and after the last.
fn states(settings: &Settings, seed: i32, at: [f32; 3]) -> impl Iterator<Item = State<f32>> {
    let start = settings.start(at, Wrapping(seed));
    let later = (0..settings.octave_count()).scan(start, |state, _| {
        *state = settings.octave(*state);
        Some(*state)
    });
    std::iter::once(start).chain(later)
}

fn value(settings: &Settings, seed: i32, at: [f32; 3]) -> f32 {
    settings.finish(states(settings, seed, at).last().unwrap())
}

fn bounds(settings: &Settings, seed: i32, low: [f32; 3], high: [f32; 3]) -> Interval<f32> {
    let position = [0, 1, 2].map(|axis| Interval { low: low[axis], high: high[axis] });
    let start = settings.start_box(position, Wrapping(seed));
    let end = (0..settings.octave_count()).fold(start, |state, _| settings.octave_box(state));
    settings.finish_box(end)
}

#[track_caller]
fn assert_matches(settings: &Settings, seed: i32, at: [f32; 3]) {
    let (ours, theirs) = (value(settings, seed, at), oracle(settings, seed, at));
    assert!(!theirs.is_nan());
    assert_eq!(
        ours.to_bits(),
        flush(theirs).to_bits(),
        "{ours} {theirs} {settings:?} {seed} {at:?}"
    );
}

#[track_caller]
fn assert_within(bounds: Interval<f32>, settings: &Settings, seed: i32, at: [f32; 3]) {
    let value = value(settings, seed, at);
    let holds = bounds.low <= value && value <= bounds.high;
    assert!(holds, "{value} is outside {bounds:?}: {settings:?} {seed} {at:?}");
}

/// Whether an octave of Perlin or Value noise reads where the crate extrapolates.
fn extrapolates(settings: &Settings, at: [f32; 3]) -> bool {
    let mut coordinates = states(settings, 0, at)
        .take(settings.octave_count() as usize)
        .flat_map(|state| state.position.into_iter().take(settings.dimensions));
    settings.basis != Basis::OpenSimplex2
        && coordinates.any(|at| at < 0.0 && at - (at - 1.0) == 2.0)
}

#[test]
fn values_match_for_all_settings_near_and_far() {
    let mut random = Random(0);
    for _ in 0..4000 {
        let (settings, seed) = (random.settings(), random.bits());
        assert!(settings.is_finite());
        for _ in 0..150 {
            let at = random.position(&settings, 2e9);
            assert_within(settings.range(), &settings, seed, at);
            if !extrapolates(&settings, at) {
                assert_matches(&settings, seed, at);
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
    // The half turn is its own inverse, and keeps many of these exact.
    let turn = |at: [f32; 3]| ONE_OCTAVE.start(at, Wrapping(0)).position;
    for (index, &x) in (0..).zip(&coordinates) {
        for (&y, &z) in coordinates.iter().flat_map(|y| coordinates.iter().map(move |z| (y, z))) {
            kernels().for_each(|settings| assert_matches(&settings, index, [x, y, z]));
            assert_matches(&ONE_OCTAVE, index, turn([x, y, z]));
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
fn the_extreme_seeds_match_and_the_next_seed_wraps() {
    let at = [12.3, -45.6, 7.8];
    for seed in [i32::MIN, -1, 0, STRIDES[0], i32::MAX - 6] {
        assert_matches(&REFERENCE, seed, at);
    }
    kernels().for_each(|settings| assert_matches(&settings, i32::MAX, at));
    assert_eq!(states(&REFERENCE, i32::MAX, at).nth(1).unwrap().seed.0, i32::MIN);
}

#[test]
fn many_octaves_match_although_amplitudes_underflow() {
    let mut random = Random(1 << 40);
    for _ in 0..2000 {
        let (gain, weighted_strength) = (random.pick(&[0.1, 0.5, 1.2]), random.pick(&[0.0, 0.7]));
        let long = Settings { octaves: 128, lacunarity: 1.05, gain, ..random.settings() };
        let settings = Settings { weighted_strength, ping_pong_strength: 2.0, ..long };
        assert_matches(&settings, random.bits() / 2, random.position(&settings, 1e7));
    }
}

#[test]
fn tiny_coordinates_count_as_zero() {
    for settings in kernels().map(|kernel| Settings { fractal: Fractal::Fbm, ..kernel }) {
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
    let (settings, at) = (Settings { basis: Basis::Value, ..ONE_OCTAVE }, [-16_777_218.0; 3]);
    assert!(extrapolates(&settings, at) && oracle(&settings, 1, at).abs() > 2.0);
    assert_within(settings.range(), &settings, 1, at);
}

#[test]
fn ranges_are_close_to_one_for_usual_settings() {
    for fractal in [Fractal::None, Fractal::Fbm, Fractal::Ridged, Fractal::PingPong] {
        for (kernel, weighted_strength) in kernels().flat_map(|one| [(one, 0.0), (one, 1.0)]) {
            let Interval { low, high } = Settings { fractal, weighted_strength, ..kernel }.range();
            assert!((low + 1.0).abs() < 0.01 && (high - 1.0).abs() < 0.01, "{low} {high}");
        }
    }
}

#[test]
fn only_settings_that_can_overflow_are_not_finite() {
    for (gain, octaves) in [(0.0, 128), (2.0, 128), (1e30, 2), (f32::MAX, 2), (f32::MAX, 128)] {
        assert!(Settings { gain, octaves, weighted_strength: 1.0, ..REFERENCE }.is_finite());
    }
    assert!(!Settings { weighted_strength: 1e10, ..REFERENCE }.is_finite());
    assert!(!Settings { ping_pong_strength: f32::MAX, ..REFERENCE }.is_finite());
    assert!(!Settings { frequency: f32::NAN, ..REFERENCE }.is_finite());
}

#[test]
fn boxes_hold_every_value() {
    let mut random = Random(2 << 40);
    for _ in 0..30_000 {
        let (settings, seed) = (random.settings(), random.bits());
        let low = random.position(&settings, 1e9);
        let width = random.pick(&[0.0, 1e-6, 1e-3, 0.02, 0.3]) / settings.frequency.abs();
        let high = low.map(|low| {
            let wide = low + width * random.signed().abs();
            random.pick(&[low, low.next_up(), wide, wide])
        });
        let bounds = bounds(&settings, seed, low, high);
        for sample in 0..16 {
            let at = [0, 1, 2].map(|axis| {
                let inside = low[axis] + (high[axis] - low[axis]) * random.signed().abs();
                let corner = [low[axis], high[axis]][sample >> axis & 1];
                if sample < 8 { corner } else { inside.min(high[axis]) }
            });
            assert_within(bounds, &settings, seed, at);
        }
    }
}

#[test]
fn boxes_hold_the_jumps_of_3d_simplex() {
    let (mut random, mut largest) = (Random(3 << 40), 0.0f32);
    for _ in 0..30_000 {
        // The most bumps are left out at the middle of a cell's face or edge.
        let mut lattice = [0.5, 0.5, 0.0];
        lattice.rotate_left(random.pick(&[0, 1, 2]));
        let (shift, seed) = (random.pick(&[0.0, 0.5, -2.0]), random.bits());
        let centre = ONE_OCTAVE.start(lattice.map(|at| at + shift), Wrapping(0)).position;
        let (low, high) = (centre.map(|at| at - 1e-6), centre.map(|at| at + 1e-6));
        let bounds = bounds(&ONE_OCTAVE, seed, low, high);
        for corner in 0..8 {
            let at = [0, 1, 2].map(|axis| [low, high][corner >> axis & 1][axis]);
            assert_within(bounds, &ONE_OCTAVE, seed, at);
            let step = value(&ONE_OCTAVE, seed, at) - value(&ONE_OCTAVE, seed, centre);
            largest = largest.max(step.abs());
        }
    }
    assert!(largest > 0.006, "the largest jump was {largest}");
}

#[test]
fn boxes_without_limits_give_the_range() {
    let mut random = Random(4 << 40);
    for settings in (0..2000).map(|_| random.settings()) {
        for (low, high) in [(f32::MIN, f32::MAX), (0.0, f32::MAX), (f32::MAX, f32::MAX)] {
            let (bounds, range) = (bounds(&settings, 1, [low; 3], [high; 3]), settings.range());
            assert!(range.low <= bounds.low && bounds.high <= range.high, "{settings:?}");
            assert!(settings.lacunarity.abs() < 0.5 || bounds == range, "{settings:?}");
        }
    }
}

#[test]
fn boxes_are_narrow_on_the_reference_terrain() {
    let mut random = Random(5 << 40);
    for (width, distance, most) in [(3.0, 1e3, 0.32), (3.0, 1e5, 0.33), (15.0, 1e3, 1.05)] {
        let mut total = 0.0;
        for _ in 0..1000 {
            let low = [(); 3].map(|()| random.signed() * distance);
            let bounds = bounds(&REFERENCE, 1337, low, low.map(|low| low + width));
            total += bounds.high - bounds.low;
        }
        assert!(total / 1000.0 < most, "{width} wide: {}", total / 1000.0);
    }
}

#[test]
fn slopes_stay_within_the_limit() {
    let (mut random, mut closest) = (Random(6 << 40), 0.0f32);
    for _ in 0..100_000 {
        let any = random.settings();
        // A negative phase makes ping-pong jump.
        let settings = Settings { ping_pong_strength: any.ping_pong_strength.abs(), ..any };
        let (cell, seed) = (1.0 / settings.reach(1.0) as f32, random.bits());
        let (from, axis) =
            ([(); 3].map(|()| random.signed() * 20.0 * cell), random.pick(&[0, 1, 2]));
        let mut to = from;
        to[axis] += 0.1 * cell;
        let rise = (value(&settings, seed, to) - value(&settings, seed, from)).abs();
        let limit = settings.slope() * (to[axis] - from[axis]);
        assert!(rise <= limit + 1e-6 * settings.range().magnitude(), "{rise} {limit} {settings:?}");
        closest = closest.max(if limit > 0.01 { rise / limit } else { 0.0 });
    }
    assert!(closest > 0.85, "{closest}");
}

#[test]
fn reach_is_the_largest_lattice_coordinate() {
    let mut random = Random(7 << 40);
    for _ in 0..5000 {
        let (settings, size) = (random.settings(), random.signed().abs() * 1e6);
        let corners = (0..8).map(|corner| [0, 1, 2].map(|axis| [size, -size][corner >> axis & 1]));
        let largest = corners
            .flat_map(|at| states(&settings, 0, at).take(settings.octave_count() as usize))
            .flat_map(|state| state.position.into_iter().take(settings.dimensions))
            .fold(0.0, |largest, at| f64::from(at.abs()).max(largest));
        let reach = settings.reach(size.into());
        assert!(largest <= reach && reach < largest * 1.0001, "{largest} {reach} {settings:?}");
    }
}
