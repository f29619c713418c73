//! The erosion nodes against the formulas of the manual in plain `f64`, near the origin and far out.

use std::f64::consts::TAU;
use std::num::Wrapping;

use noiseloom::prelude::*;
use noiseloom::verify::Random;
use noiseloom::{DampedNoise, Gullies, RidgedMulti};
use noiseloom_kernels::patterns::white;
use noiseloom_kernels::seed::{Seed, combine, salted};

use crate::oracle;
use crate::support::*;

const STACK_SEED: u64 = 11;

#[track_caller]
fn assert_matches<const D: usize>(node: Node, tolerance: f64, truth: impl Fn([f64; D]) -> f64)
where
    [f64; D]: noiseloom::Point,
{
    let (stack, mut random) = ((&node).compile().unwrap().with_seed(STACK_SEED), Random::new(2));
    for centre in [0.0, FAR_EDGE, -FAR_EDGE] {
        for _ in 0..40 {
            let point = [(); D].map(|()| random.between(centre - 2000.0..centre + 2000.0));
            let (found, expected) = (f64::from(stack.sample(point).unwrap()), truth(point));
            assert!(
                (found - expected).abs() < tolerance,
                "{node:?} at {point:?}: {found} and not {expected}"
            );
        }
    }
}

fn octave(first: Noise, salt: &str, lacunarity: f64, index: i32) -> Noise {
    let seed = combine(salted(first.seed, salt), index as u64);
    first.seed(seed).frequency(first.frequency * lacunarity.powi(index))
}

fn gradient<const D: usize>(of: impl Fn([f64; D]) -> f64, at: [f64; D], step: f64) -> [f64; D] {
    std::array::from_fn(|axis| {
        let [mut before, mut after] = [at; 2];
        (before[axis], after[axis]) = (at[axis] - step, at[axis] + step);
        (of(after) - of(before)) / (2.0 * step)
    })
}

fn damped<const D: usize>(settings: DampedNoise, point: [f64; D]) -> f64 {
    let first = Noise::new(settings.basis).seed(settings.seed).frequency(settings.frequency);
    let (mut sum, mut amplitudes, mut slope) = (0.0, 0.0, [0.0; D]);
    for index in 0..settings.octaves as i32 {
        let octave = octave(first, "damped", settings.lacunarity, index);
        let noise = |at: [f64; D]| oracle::noise(&octave, STACK_SEED, &at);
        let amplitude = settings.gain.powi(index);
        for (slope, own) in slope.iter_mut().zip(gradient(noise, point, 1.0 / 32.0)) {
            *slope += amplitude * own / settings.frequency;
        }
        let squared: f64 = slope.iter().map(|it| it * it).sum();
        sum += amplitude * noise(point) / (1.0 + settings.damping * squared);
        amplitudes += amplitude;
    }
    sum / amplitudes
}

#[test]
fn damped_noise_follows_its_formula() {
    for &basis in LATTICE_BASES {
        let plain = DampedNoise::new(basis).frequency(0.002).octaves(4);
        for noise in [plain, plain.seed(3).lacunarity(2.3).gain(0.6).damping(0.7)] {
            assert_matches::<2>(noise.into(), 1e-4, |point| damped(noise, point));
            assert_matches::<3>(noise.into(), 1e-4, |point| damped(noise, point));
        }
    }
}

/// The sum as libnoise has it, given each octave's noise.
fn ridged_sum(settings: RidgedMulti, noise: impl Fn(i32) -> f64) -> f64 {
    let (mut sum, mut weight) = (0.0, 1.0);
    for index in 0..settings.octaves as i32 {
        let signal = weight * (settings.offset - noise(index).abs()).powi(2);
        sum += signal * settings.lacunarity.powi(index).powf(-settings.exponent);
        weight = (signal * settings.feedback).clamp(0.0, 1.0);
    }
    sum
}

fn ridged<const D: usize>(settings: RidgedMulti, point: [f64; D]) -> f64 {
    let first = Noise::new(settings.basis).seed(settings.seed).frequency(settings.frequency);
    let octave = |index| octave(first, "ridged", settings.lacunarity, index);
    let highest = ridged_sum(settings, |_| 0.0).max(ridged_sum(settings, |_| 1.0));
    let sum = ridged_sum(settings, |index| oracle::noise(&octave(index), STACK_SEED, &point));
    2.0 * sum / highest - 1.0
}

#[test]
fn a_ridged_multifractal_follows_its_formula() {
    for &basis in LATTICE_BASES {
        let plain = RidgedMulti::new(basis).frequency(0.002);
        let odd = plain.seed(3).lacunarity(2.3).offset(0.8).feedback(1.2).exponent(0.7);
        for noise in [plain, odd, plain.offset(0.3), plain.octaves(1)] {
            assert_matches::<2>(noise.into(), 1e-4, |point| ridged(noise, point));
            assert_matches::<3>(noise.into(), 1e-4, |point| ridged(noise, point));
        }
    }
}

/// The cosine and the sine of the waves along `across`, blended at a position in cells.
fn stripes(at: [f64; 2], across: [f64; 2], seed: u64) -> [f64; 2] {
    let Seed { low, high } = Seed::<Wrapping<i32>>::splat(combine(STACK_SEED, combine(0, seed)));
    let mut sum = [0.0; 2];
    for [right, above] in [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]] {
        let corner = [at[0].floor() + right, at[1].floor() + above];
        let jitter: f32 = white(&corner.map(|it| Wrapping(it as i32)), [low, high]);
        let [x, y] = [at[0] - corner[0], at[1] - corner[1]];
        let angle = TAU * (x * across[0] + y * across[1] + f64::from(jitter) / 2.0);
        let [wide, tall] = [x, y].map(|it| 1.0 - it * it * (3.0 - 2.0 * it.abs()));
        sum = [sum[0] + wide * tall * angle.cos(), sum[1] + wide * tall * angle.sin()];
    }
    sum
}

/// The highest sum of the octaves, by trying heights for each.
fn highest_sum(settings: Gullies) -> f64 {
    (0..settings.octaves).fold(0.0, |later, _| {
        let heights = (0..=10_000).map(|step| f64::from(step) / 13_000.0);
        heights.map(|it| it + settings.gain * (1.0 - it * it) * later).fold(0.0, f64::max)
    })
}

/// What gullies add to a height with this slope, in the plane xy.
fn relief(settings: Gullies, depth: f64, mut slope: [f64; 2], point: [f64; 2]) -> f64 {
    let highest = highest_sum(settings);
    let wanted = settings.steepness * slope[0].hypot(slope[1]) / (4.0 * settings.frequency);
    let mut amplitude = depth * wanted / depth.hypot(wanted * highest);
    let first = Noise::value().seed(settings.seed).frequency(settings.frequency);
    let mut sum = 0.0;
    for index in 0..settings.octaves as i32 {
        let Noise { seed, frequency, .. } = octave(first, "gullies", settings.lacunarity, index);
        let stagger = [0.819_172_513, 0.671_043_607].map(|it| (it * f64::from(index + 1)).fract());
        let across = [-slope[1], slope[0]].map(|it| it / slope[0].hypot(slope[1]));
        let at = [0, 1].map(|axis| point[axis] * frequency + stagger[axis]);
        let [cosine, sine] = stripes(at, across, seed);
        let height = cosine / (cosine.abs() + sine.abs() + 0.3);
        sum += amplitude * height;
        let side = amplitude * 4.0 * frequency * sine / (sine.abs() + 0.4);
        slope = [0, 1].map(|axis| slope[axis] - side * across[axis]);
        amplitude *= settings.gain * (1.0 - height * height);
    }
    sum
}

#[test]
fn gullies_follow_their_formula() {
    let hills = Noise::open_simplex2().frequency(0.001);
    let height = |at: [f64; 2]| 200.0 * oracle::noise(&hills, STACK_SEED, &at);
    let odd = Gullies::new().seed(4).frequency(0.004).lacunarity(2.4).gain(0.7).steepness(0.8);
    for (settings, depth) in [(Gullies::new(), 20.0), (odd.octaves(3), 60.0)] {
        assert_matches((hills * 200.0).gullies(depth, settings), 0.01, |point| {
            let slope = gradient(height, point, 0.25 / settings.frequency);
            height(point) + relief(settings, depth, slope, point)
        });
    }
}
