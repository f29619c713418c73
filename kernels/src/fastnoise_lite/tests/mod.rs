//! Random settings and positions, and what the tests compare at those.

mod bounds;
mod oracle;
mod values;

use std::num::Wrapping;

use noiseloom_graph::Rotation;

use super::cell::STRIDES;
use super::{
    Basis, Cells, Fractal, Metric, Returns, Sampler, Settings, State, Warp, WarpBasis, WarpFractal,
};
use crate::arithmetic::flush;
use crate::interval::Interval;
use crate::seed::mix;
use oracle::oracle;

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
    offset: [0.0; 3],
    warp: None,
};

const ONE_OCTAVE: Settings = Settings { fractal: Fractal::None, frequency: 1.0, ..REFERENCE };

const CELLS: Cells = Cells { metric: Metric::Euclidean, returns: Returns::First, jitter: 1.0 };

const GODOT_WARP: Warp = Warp {
    basis: WarpBasis::OpenSimplex2,
    dimensions: 3,
    rotation: Rotation::None,
    fractal: WarpFractal::Progressive,
    amplitude: 30.0,
    frequency: 0.05,
    octaves: 5,
    lacunarity: 6.0,
    gain: 0.5,
};

const SMOOTH_BASES: [Basis; 5] =
    [Basis::OpenSimplex2, Basis::Perlin, Basis::Value, Basis::OpenSimplex2S, Basis::CubicValue];
const WARP_BASES: [WarpBasis; 3] = [WarpBasis::OpenSimplex2, WarpBasis::Reduced, WarpBasis::Grid];
const METRICS: [Metric; 4] =
    [Metric::Euclidean, Metric::Squared, Metric::Manhattan, Metric::Hybrid];
const RETURNS: [Returns; 7] = [
    Returns::CellValue,
    Returns::First,
    Returns::Second,
    Returns::Sum,
    Returns::Difference,
    Returns::Product,
    Returns::Ratio,
];

fn in_both_dimensions(basis: Basis) -> [Settings; 2] {
    [2, 3].map(|dimensions| Settings { basis, dimensions, ..ONE_OCTAVE })
}

fn smooth_kernels() -> impl Iterator<Item = Settings> {
    SMOOTH_BASES.into_iter().flat_map(in_both_dimensions)
}

/// One octave of each basis, and of each warp before a noise that shows where it moves to.
fn kernels() -> impl Iterator<Item = Settings> {
    // Without jitter, points are often equally near.
    let tied = Cells { returns: Returns::CellValue, jitter: 0.0, ..CELLS };
    let cellular = [CELLS, tied].map(Basis::Cellular).map(in_both_dimensions);
    let warped = |basis| {
        in_both_dimensions(Basis::OpenSimplex2).map(|noise| {
            let (dimensions, fractal) = (noise.dimensions, WarpFractal::None);
            let warp = Warp { basis, dimensions, fractal, frequency: 1.0, ..GODOT_WARP };
            Settings { warp: Some(warp), frequency: 0.3, ..noise }
        })
    };
    smooth_kernels().chain(cellular.concat()).chain(WARP_BASES.map(warped).concat())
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

    /// The crate adds up to 1.3 million to a seed, and panics in a test if that overflows.
    fn seed(&mut self) -> i32 {
        self.bits().min(i32::MAX - 2_000_000)
    }

    fn basis(&mut self) -> Basis {
        let (any, smooth) = (self.signed(), self.pick(&SMOOTH_BASES));
        let jitter = self.pick(&[1.0, 1.0, 0.45, 0.0, 3.0, 4.0, any, 20.0 * any]);
        let cells = Cells { metric: self.pick(&METRICS), returns: self.pick(&RETURNS), jitter };
        self.pick(&[smooth, smooth, Basis::Cellular(cells)])
    }

    /// Any settings, of which some have an offset or a warp.
    fn settings(&mut self) -> Settings {
        let noise @ Settings { dimensions, rotation, .. } = self.plain_settings();
        let [a, b, c, d] = [(); 4].map(|()| self.signed());
        let warp = Warp {
            basis: self.pick(&WARP_BASES),
            dimensions,
            rotation,
            fractal: self.pick(&[
                WarpFractal::None,
                WarpFractal::Progressive,
                WarpFractal::Independent,
            ]),
            amplitude: self.pick(&[30.0, 1.0, 0.0, 200.0 * a]),
            frequency: self.pick(&[0.05, 0.002, 1.0, 0.0, b]),
            octaves: self.pick(&[1, 2, 3, 5]),
            lacunarity: self.pick(&[6.0, 2.0, 0.0, 14.0 * c]),
            gain: self.pick(&[0.5, 1.0, 0.0, 2.0 * d]),
        };
        let offset =
            [0, 1, 2].map(|axis| if axis < dimensions { self.signed() * 1e3 } else { 0.0 });
        Settings {
            offset: self.pick(&[[0.0; 3], offset]),
            warp: self.pick(&[None, Some(warp)]),
            ..noise
        }
    }

    fn plain_settings(&mut self) -> Settings {
        let [a, b, c, d, e] = [(); 5].map(|()| self.signed());
        Settings {
            basis: self.basis(),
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
            offset: [0.0; 3],
            warp: None,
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
        let most = (reach / settings.reach(1.0)).min(reach * 1e3) as f32;
        let scale = self.pick(&[1.0, 3.0, 1e3, 1e5, most / 100.0, most]).min(most);
        [(); 3].map(|()| self.coordinate(scale).clamp(-most, most))
    }
}

/// The position after the offset and after each octave of the warp.
fn warped(settings: &Settings, seed: i32, at: [f32; 3]) -> Vec<[f32; 3]> {
    let mut positions = vec![settings.shifted(at)];
    if let Some(warp) = settings.warp {
        let mut step = warp.first_step(Wrapping(seed), warp.first_amplitude());
        for octave in 0..warp.octave_count() as usize {
            positions.push(warp.moved(positions[0], positions[octave], &step));
            step = warp.next_step(step);
        }
    }
    positions
}

/// The state before each octave, and after the last.
fn states(settings: &Settings, seed: i32, at: [f32; 3]) -> impl Iterator<Item = State<f32>> {
    let at = warped(settings, seed, at).pop().unwrap();
    let start = settings.start(at, Wrapping(seed), settings.first_amplitude());
    let later = (0..settings.noise_octaves()).scan(start, |state, _| {
        *state = settings.octave(*state);
        Some(*state)
    });
    std::iter::once(start).chain(later)
}

/// The half turn of 3D OpenSimplex2, which is its own inverse.
fn turned(at: [f32; 3]) -> [f32; 3] {
    ONE_OCTAVE.start(at, Wrapping(0), 1.0).position
}

fn value(settings: &Settings, seed: i32, at: [f32; 3]) -> f32 {
    Sampler::new(settings, seed).value(at)
}

fn bounds(settings: &Settings, seed: i32, low: [f32; 3], high: [f32; 3]) -> Interval<f32> {
    let position = [0, 1, 2].map(|axis| Interval { low: low[axis], high: high[axis] });
    Sampler::new(settings, seed).bounds(position)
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
