//! The bounds and limits against the kernels.

use super::*;

#[test]
fn ranges_are_close_to_one_for_usual_settings() {
    for fractal in [Fractal::None, Fractal::Fbm, Fractal::Ridged, Fractal::PingPong] {
        for (kernel, weighted_strength) in smooth_kernels().flat_map(|one| [(one, 0.0), (one, 1.0)])
        {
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
    for _ in 0..120_000 {
        let (settings, seed) = (random.settings(), random.bits());
        if !settings.is_finite() {
            continue;
        }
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
        let centre = turned(lattice.map(|at| at + shift));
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
    for settings in (0..4000).map(|_| random.settings()).filter(Settings::is_finite) {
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
        let any = Settings { basis: random.pick(&SMOOTH_BASES), ..random.plain_settings() };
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
        let (settings, size) = (random.plain_settings(), random.signed().abs() * 1e6);
        let corners = (0..8).map(|corner| [0, 1, 2].map(|axis| [size, -size][corner >> axis & 1]));
        let largest = corners
            .flat_map(|at| states(&settings, 0, at).take(settings.noise_octaves() as usize))
            .flat_map(|state| state.position.into_iter().take(settings.dimensions))
            .fold(0.0, |largest, at| f64::from(at.abs()).max(largest));
        let reach = settings.reach(size.into());
        assert!(largest <= reach && reach < largest * 1.0001, "{largest} {reach} {settings:?}");
    }
}

#[test]
fn derivatives_stay_within_the_limit() {
    let mut random = Random(10 << 40);
    for _ in 0..100_000 {
        let (settings, seed) = (random.settings(), random.bits());
        if settings.is_finite() && settings.slope() < 1e24 {
            let at = random.position(&settings, 1e6);
            let [x, y, z, _] = Sampler::new(&settings, seed).slopes(at);
            assert!(
                x.hypot(y).hypot(z) <= settings.slope(),
                "{x} {y} {z} {settings:?} {seed} {at:?}"
            );
        }
    }
}

#[test]
fn an_offset_and_a_warp_stay_on_the_lattice_and_cost_only_their_share_of_it() {
    let mut random = Random(11 << 40);
    for settings in (0..5000).map(|_| random.settings()) {
        let most = (2_147_483_000.0 / settings.reach(1.0)) as f32;
        for corner in 0..8 {
            let at = [0, 1, 2].map(|axis| [most, -most][corner >> axis & 1]);
            for state in states(&settings, 0, at).take(settings.noise_octaves() as usize) {
                let coordinates = &state.position[..settings.dimensions];
                assert!(coordinates.iter().all(|at| at.abs() < 2_147_483_648.0), "{settings:?}");
            }
        }
    }
    let moved = Settings { offset: [1e5; 3], warp: Some(GODOT_WARP), ..REFERENCE };
    assert!(moved.reach(1.0) < 1.001 * REFERENCE.reach(1.0) && !moved.is_moved_off_the_lattice());
    assert!(Settings { offset: [1e11; 3], ..REFERENCE }.is_moved_off_the_lattice());
}

/// The mean width of the bounds of boxes this wide, as a share of the range.
fn mean_share(settings: &Settings, width: f32) -> f32 {
    let (mut random, range) = (Random(12 << 40), settings.range());
    let share = |_| {
        let low = [(); 3].map(|()| random.signed() * 1e3);
        let bounds = bounds(settings, 1337, low, low.map(|low| low + width));
        (bounds.high - bounds.low) / (range.high - range.low)
    };
    (0..1000).map(share).sum::<f32>() / 1000.0
}

#[test]
fn small_boxes_are_narrow_for_cells_and_warps() {
    for (metric, returns) in METRICS.into_iter().flat_map(|metric| RETURNS.map(|it| (metric, it))) {
        for jitter in [1.0, 4.0] {
            let basis = Basis::Cellular(Cells { metric, returns, jitter });
            let share = mean_share(&Settings { basis, frequency: 0.01, ..ONE_OCTAVE }, 1.0);
            assert!(share < 0.2, "{basis:?}: {share}");
        }
    }
    for basis in WARP_BASES {
        let warp = Warp { basis, frequency: 0.005, lacunarity: 2.0, octaves: 2, ..GODOT_WARP };
        let share = mean_share(&Settings { warp: Some(warp), ..REFERENCE }, 1.0);
        assert!(share < 0.35, "{basis:?}: {share}");
    }
}
