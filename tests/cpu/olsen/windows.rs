//! Windows of bytes.

use approx::abs_diff_eq;
use noiseloom::{Error, RegionError, Threads};

use super::plain::Plain;
use super::*;

fn check_against_plain<const D: usize>(windows: u64) {
    for seed in 0..windows {
        let mut random = Random::new(seed);
        let (settings, (origin, size)) =
            (random_settings::<D>(&mut random), random_window::<D>(&mut random, 0));
        let dropped = random.pick(&[0, 0, 1, 5]).min(settings.iterations);
        let (mut plain, level) =
            (Plain::new(settings, SEED), (settings.iterations - dropped) as usize);
        let window = bytes(field(settings).with_dropped_levels(dropped), origin, size);
        for (byte, cell) in window.into_iter().zip(cells(origin, size)) {
            // The slack lets a tie go either way.
            let expected = (plain.value(level, cell) + 1.0) * 127.5;
            assert!(
                abs_diff_eq!(f64::from(byte), expected, epsilon = 0.5001),
                "{byte} and not {expected} at {cell:?}: {settings:?}"
            );
        }
    }
}

#[test]
fn windows_equal_the_plain_recursion() {
    check_against_plain::<1>(100);
    check_against_plain::<2>(150);
    check_against_plain::<3>(100);
    check_against_plain::<4>(40);
}

/// Checks random parts of a window that is large enough to be cut into pieces and slabs.
fn check_parts<const D: usize>(origin: [i32; D], size: [u32; D]) {
    let (field, mut random) = (field(Olsen::new()), Random::new(0));
    let whole = bytes(field, origin, size);
    assert!(whole == bytes(field.with_threads(Threads::One), origin, size));
    for _ in 0..30 {
        let part = size.map(|size| if random.below(3) == 0 { 1 } else { 1 + random.below(size) });
        let first = std::array::from_fn(|axis| {
            origin[axis] + random.below(size[axis] - part[axis] + 1) as i32
        });
        let index = |cell: [i64; D]| {
            (0..D).rfold(0, |index, axis| {
                index * i64::from(size[axis]) + cell[axis] - i64::from(origin[axis])
            })
        };
        let expected = cells(first, part).map(|cell| whole[index(cell) as usize]);
        assert!(expected.eq(bytes(field, first, part)), "{first:?}, {part:?}");
    }
}

#[test]
fn overlapping_windows_agree() {
    check_parts([-300_001], [700_003]);
    check_parts([-1001, 1_999_999_777], [2501, 777]);
    check_parts([-70, 5, -33], [151, 97, 101]);
    check_parts([3, -9, 1 << 30, -2], [45, 33, 29, 31]);
    check_parts([7, -300, -1], [1, 1001, 2]);
}

#[test]
fn perpendicular_slices_meet_without_a_seam() {
    let [x, y, z] = [[1, 500, 500], [500, 1, 500], [500, 500, 1]]
        .map(|size| bytes(field(Olsen::new()), [-77, 31, -250], size));
    for along in 0..500 {
        assert_eq!(
            [x[500 * along], y[along], z[500 * along]],
            [y[500 * along], z[along], x[along]]
        );
    }
}

#[test]
fn wrapped_axes_repeat_and_the_others_do_not() {
    let field = field(Olsen::new().iterations(4).wrap([48, 0, 16, 3 << 28]));
    let window = |origin| bytes(field, origin, [20, 9, 20, 3]);
    let first = window([-5, 0, 3, -1]);
    for origin in [[43, 0, 3, -1], [-5 - 48 * 40_000_000, 0, 19, -1], [-5, 0, -13, (3 << 29) - 1]] {
        assert!(window(origin) == first, "{origin:?}");
    }
    for origin in [[19, 0, 3, -1], [-5, 48, 3, -1], [-5, 1 << 30, 3, -1], [-5, 0, 11, -1]] {
        assert!(window(origin) != first, "{origin:?}");
    }
}

#[test]
fn past_the_iterations_a_window_is_flat() {
    for levels in [8, u32::MAX] {
        assert_eq!(
            bytes(field(Olsen::new()).with_dropped_levels(levels), [3, 4], [2, 2]),
            [128; 4]
        );
    }
}

#[test]
fn bad_settings_are_refused_with_the_reason() {
    let olsen = Olsen::new();
    for (settings, reason) in [
        (olsen.iterations(17), "`iterations` must be from 0 to 16, not 17"),
        (olsen.iterations(u32::MAX).wrap([5]), "`iterations` must be from 0 to 16"),
        (olsen.wrap([256, 300]), "not 300; the nearest valid periods are 256 and 384"),
        (olsen.wrap([0, 0, 100]), "not 100; the nearest valid period is 128"),
        (olsen.wrap([u32::MAX]), "the nearest valid period is 1073741824"),
    ] {
        for error in [OlsenBytes::new(settings).unwrap_err(), settings.compile().unwrap_err()] {
            assert!(error.to_string().contains(reason), "{error}");
        }
    }
    let error = olsen.wrap([0, 0, 0, 128]).compile().unwrap_err();
    assert!(error.to_string().contains("more periods than a node's 3 axes"), "{error}");
}

#[test]
fn a_bad_window_is_refused_and_nothing_is_written() {
    let (field, mut buffer) = (field(Olsen::new()), [7; 4]);
    let too_large = field.fill(&mut buffer, [i32::MIN; 4], [u32::MAX; 4]);
    assert!(matches!(too_large, Err(Error::Region(RegionError::TooLarge))));
    let outside = field.fill(&mut buffer, [0, i32::MAX], [2, 2]);
    assert!(matches!(outside, Err(Error::Region(RegionError::Position(2_147_483_648.0)))));
    let short = field.fill(&mut buffer, [0, 0], [2, 3]);
    assert!(matches!(short, Err(Error::BufferLength { expected: 6, found: 4, .. })));
    assert_eq!(buffer, [7; 4]);
    field.fill(&mut [], [0, 0, i32::MIN], [5, 0, 0]).unwrap();
}
