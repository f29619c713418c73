//! `stacks/overworld.toml` and `stacks/biomes.toml`, with every field computed at every sample.
//!
//! Heightmaps are computed once per column, Perlin noise takes the grid path, and the arithmetic is
//! in loops without branches, which the compiler vectorises. The cost does not depend on the place.

use std::array::from_fn;

use quick_noise::{BatchNoise, Billow, Fbm, Grid, Perlin, PingPong, Ridged, Simplex};

const SIDE: usize = 16;
const HEIGHT: usize = 384;
const COLUMNS: usize = SIDE * SIDE;

/// One number for each column.
type Map = [f32; COLUMNS];

macro_rules! simplex {
    ($grid:expr, $fractal:ty, $seed:expr, $frequency:expr, $octaves:expr, $out:expr) => {
        BatchNoise::<2, $fractal, Simplex>::builder($grid.x_iter(), $grid.y_iter())
            .seed($seed as i64)
            .octaves($octaves)
            .frequency($frequency)
            .fill($out)
    };
}

#[inline(always)]
fn pick(condition: bool, then: f32, otherwise: f32) -> f32 {
    std::hint::select_unpredictable(condition, then, otherwise)
}

#[inline(always)]
fn min(a: f32, b: f32) -> f32 {
    pick(a < b, a, b)
}

#[inline(always)]
fn max(a: f32, b: f32) -> f32 {
    pick(a > b, a, b)
}

#[inline(always)]
fn smoothstep(low: f32, high: f32, value: f32) -> f32 {
    let t = min(max((value - low) * (1.0 / (high - low)), 0.0), 1.0);
    t * t * t.mul_add(-2.0, 3.0)
}

/// A cubic between each two points.
#[inline(always)]
fn curve<const N: usize>(inputs: [f32; N], outputs: [f32; N], value: f32) -> f32 {
    let mut result = outputs[0];
    for index in 1..N {
        let share = smoothstep(inputs[index - 1], inputs[index], value);
        result = share.mul_add(outputs[index] - outputs[index - 1], result);
    }
    result
}

/// Each biome's temperature, humidity, frequency, relief, top block and filler.
const BIOMES: [[f32; 6]; 10] = [
    [0.0, -0.1, 0.008, 4.0, 4.0, 3.0],
    [0.05, 0.3, 0.012, 8.0, 4.0, 3.0],
    [0.55, -0.45, 0.015, 6.0, 5.0, 5.0],
    [0.35, -0.1, 0.007, 10.0, 4.0, 3.0],
    [0.5, 0.45, 0.014, 14.0, 4.0, 3.0],
    [0.15, 0.65, 0.04, 2.0, 13.0, 3.0],
    [-0.3, 0.25, 0.01, 10.0, 4.0, 3.0],
    [-0.55, -0.3, 0.006, 4.0, 6.0, 3.0],
    [0.2, -0.6, 0.008, 16.0, 12.0, 12.0],
    [-0.65, 0.5, 0.011, 18.0, 6.0, 6.0],
];

/// The height, the top block and the filler.
fn surface() -> [Map; 3] {
    let (grid, mut climate) = (Grid::<2>::new(SIDE, SIDE), [[0.0; COLUMNS]; 5]);
    for (index, frequency) in [0.0005, 0.0009, 0.0016, 0.0007, 0.0009].into_iter().enumerate() {
        simplex!(
            grid,
            Fbm,
            1 + index,
            frequency,
            if index == 0 { 6 } else { 4 },
            &mut climate[index]
        );
    }
    let [continents, erosion, weirdness, heat, humidity] = &climate;
    let distances: [Map; 10] = BIOMES.map(|[own_heat, own_humidity, ..]| {
        from_fn(|at| ((heat[at] - own_heat).powi(2) + (humidity[at] - own_humidity).powi(2)).sqrt())
    });
    let nearest: Map = from_fn(|at| distances.iter().map(|all| all[at]).fold(f32::MAX, min));

    let [mut relief, mut weights, mut top, mut filler, mut noise] = [[0.0; COLUMNS]; 5];
    for (index, [_, _, frequency, size, own_top, own_filler]) in BIOMES.into_iter().enumerate() {
        match index {
            2 | 9 => simplex!(grid, Ridged, 13 + index, frequency, 4, &mut noise),
            4 => simplex!(grid, Billow, 13 + index, frequency, 4, &mut noise),
            8 => simplex!(grid, PingPong, 13 + index, frequency, 4, &mut noise),
            _ => simplex!(grid, Fbm, 13 + index, frequency, 4, &mut noise),
        }
        for at in 0..COLUMNS {
            let weight = smoothstep(0.0, 0.12, 0.12 + nearest[at] - distances[index][at]);
            relief[at] = (weight * size).mul_add(noise[at], relief[at]);
            weights[at] += weight;
            top[at] = pick(distances[index][at] == nearest[at], own_top, top[at]);
            filler[at] = pick(distances[index][at] == nearest[at], own_filler, filler[at]);
        }
    }
    let mut height = [0.0; COLUMNS];
    for at in 0..COLUMNS {
        let peaks = 1.0 - (weirdness[at] * 1.4).abs().mul_add(3.0, -2.0).abs();
        let by_peaks = |[a, b, c]: [f32; 3]| curve([-1.0, -0.4, 0.3, 1.0], [66.0, a, b, c], peaks);
        let by_erosion =
            |heights: [[f32; 3]; 3]| curve([-0.5, -0.05, 0.4], heights.map(by_peaks), erosion[at]);
        let near = by_erosion([[77.0, 103.0, 130.0], [70.7, 79.9, 88.0], [68.6, 72.2, 74.0]]);
        let far = by_erosion([[90.5, 152.5, 220.0], [74.8, 94.8, 115.0], [69.5, 75.5, 80.0]]);
        let base =
            curve([-0.6, -0.25, -0.12, 0.05, 0.4], [15.0, 45.0, 64.0, near, far], continents[at]);
        let land = (relief[at] / weights[at]).mul_add(smoothstep(-0.2, 0.0, continents[at]), base);
        let bed = min(land, 58.0);
        height[at] = (land - bed).mul_add(smoothstep(0.012, 0.07, weirdness[at].abs()), bed);
    }
    [height, top, filler]
}

/// The overworld's blocks in a column of 16×384×16. `scratch` has room for seven such columns.
#[unsafe(no_mangle)]
pub fn quick_overworld(scratch: &mut [f32], out: &mut [f32]) {
    let ([height, top, filler], grid) = (surface(), Grid::<3>::new(SIDE, HEIGHT, SIDE));
    let (fields, _) = scratch.as_chunks_mut::<{ COLUMNS * HEIGHT }>();
    let perlin = [(0.016, 3), (0.012, 3), (0.11, 1), (0.14, 1), (0.23, 1)];
    for ((seed, (frequency, octaves)), field) in (6..).zip(perlin).zip(&mut *fields) {
        grid.builder::<Fbm, Perlin>().seed(seed).octaves(octaves).frequency(frequency).fill(field);
    }
    for (seed, field) in (11..).zip(&mut fields[5..7]) {
        let tunnels =
            BatchNoise::<3, Fbm, Simplex>::builder(grid.x_iter(), grid.y_iter(), grid.z_iter());
        tunnels.seed(seed).octaves(1).frequency(0.011).fill(field);
    }
    for (row, out) in out.as_chunks_mut::<SIDE>().0.iter_mut().enumerate() {
        let (y, z) = ((row % HEIGHT) as f32 - 64.0, row / HEIGHT);
        let [overhang, cheese, coal, iron, diamond, tunnel, other]: [[f32; SIDE]; 7] =
            from_fn(|field| fields[field].as_chunks().0[row]);
        let [height, top, filler]: [[f32; SIDE]; 3] =
            [&height, &top, &filler].map(|map| map.as_chunks().0[z]);
        for x in 0..SIDE {
            let depth =
                overhang[x].mul_add(min(max((height[x] - 70.0) * 0.5, 0.0), 24.0), height[x] - y);
            let caves = (0.27 - cheese[x]).mul_add(80.0, min(max(20.0 - depth, 0.0), 20.0));
            let tunnels = (max(tunnel[x].abs(), other[x].abs()) - 0.075) * 50.0;
            let density = max(min(depth, min(caves, tunnels)), -60.0 - y);
            let ore = pick((coal[x] > 0.58) & (y > 0.0), 7.0, pick(y < 0.0, 10.0, 1.0));
            let ore = pick(
                (diamond[x] > 0.68) & (y < -16.0),
                9.0,
                pick((iron[x] > 0.62) & (y < 64.0), 8.0, ore),
            );
            let cover = pick(y < 65.0, 5.0, pick(y > 160.0, 6.0, pick(y > 125.0, 1.0, top[x])));
            let inside = pick(depth < 4.0, pick(y > 125.0, 1.0, filler[x]), ore);
            let solid = pick(y < -62.0, 11.0, pick(depth < 1.0, cover, inside));
            out[x] = pick(
                density > 0.0,
                solid,
                pick((depth <= 0.0) & (y < 63.0), 2.0, pick(y < -54.0, 14.0, 0.0)),
            );
        }
    }
}

/// The sixteen biomes on 128². `scratch` has room for two such squares.
#[unsafe(no_mangle)]
pub fn quick_biomes(scratch: &mut [f32], out: &mut [f32]) {
    let (grid, (climate, rest)) = (Grid::<2>::new(128, 128), scratch.split_at_mut(out.len()));
    let noise = &mut rest[..out.len()];
    simplex!(grid, Fbm, 0, 0.0002, 2, &mut *climate);
    for biome in 0..16 {
        let (frequency, size) = (0.003 + 0.001 * biome as f32, 20.0 + 5.0 * biome as f32);
        match biome % 2 {
            0 => simplex!(grid, Fbm, 1 + biome, frequency, 6, &mut *noise),
            _ => simplex!(grid, Ridged, 1 + biome, frequency, 6, &mut *noise),
        }
        let edge = if biome == 0 { -2.0 } else { 0.0875 * (biome as f32 - 8.0) };
        for ((out, climate), noise) in out.iter_mut().zip(&*climate).zip(&*noise) {
            *out =
                smoothstep(edge - 0.01, edge + 0.01, *climate).mul_add(noise * size - *out, *out);
        }
    }
}
