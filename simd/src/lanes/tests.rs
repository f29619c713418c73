//! Each primitive of each lane type against the scalar one.

use std::num::Wrapping;

use noiseloom_kernels::lanes::{Int, Real, SignedTable};
use noiseloom_kernels::lattice::{DIRECTIONS_3D, gradient_table};

use super::{InstructionSet, MAX_LANES, Simd, Supported, WithLanes, floats, portable};

/// A table that has no number twice.
const fn counting<const WIDTH: usize>() -> [[f32; WIDTH]; 256] {
    let (mut rows, mut place) = ([[0.0; WIDTH]; 256], 0);
    while place < 256 * WIDTH {
        rows[place / WIDTH][place % WIDTH] = place as f32;
        place += 1;
    }
    rows
}

static NARROW_ROWS: [[f32; 2]; 256] = counting();
static WIDE_ROWS: [[f32; 4]; 256] = counting();

static TABLE: SignedTable = gradient_table(&DIRECTIONS_3D, 0, 0.0);

static TABLES: [SignedTable; 2] =
    [gradient_table(&DIRECTIONS_3D, 1, 0.0), gradient_table(&DIRECTIONS_3D, 2, 0.0)];

#[rustfmt::skip]
const AWKWARD: [f32; 2 * MAX_LANES] = [
    -2.5, -1.0, -1e-9, -0.0, 0.0, 0.5, 1.0, 2.5, 1e-40, -1e-40, f32::MIN_POSITIVE, 0.999_999_94, -0.999_999_94, 8_388_607.5, -8_388_607.5,
    16_777_216.0, 2_147_483_520.0, -2_147_483_648.0, 4e9, -4e9, 1e30, -1e30, f32::MAX, f32::MIN, 1.0 / 7.0, 43_758.547, 1e-30, 3.0, -3.0, 1.5, -1.5, 511.999_97,
];

/// The result of every primitive, with integers as their halves and -0 as +0.
fn primitives<F: Real>(a: F, b: F) -> Vec<F> {
    let (zero, one, i, j) = (F::splat(0.0), F::splat(1.0), a.to_bits(), b.to_bits());
    let in_range = a.max(F::splat(-2_147_483_648.0)).min(F::splat(2_147_483_520.0));
    let (cell, floor) = in_range.floor_to_int();
    let masks = [
        a.less(b),
        a.less_or_equal(b),
        a.equal(b),
        i.less(j),
        !a.less(b) & j.less(i) | a.equal(one),
    ];
    let ints = [
        i + j,
        i - j,
        i * j,
        i & j,
        i | j,
        i ^ j,
        i.multiply_high(j),
        i.shift_left(9),
        i.shift_right(9),
        i.shift_right_unsigned(9),
    ];
    let ints = ints.into_iter().chain([in_range.to_int(), cell, F::Int::select(masks[0], i, j)]);
    let reals = [
        a + b,
        a.min(one).max(-one).add_exact_product(F::splat(-4.0), b),
        a - b,
        a * b,
        -a,
        a.abs(),
        a.negated_by(i * j),
        a.floor(),
        floor,
        a.min(b),
        a.max(b),
        a.abs().sqrt(),
        F::pick(&TABLE, i * j),
        F::gather(&AWKWARD, i),
        F::gather(&AWKWARD, (i * j + i).shift_right(25)),
        F::gather(&AWKWARD[..1], j),
        F::gather(&[], i),
        F::dot_picks(&TABLES, i * j, [a.min(one).max(-one), b.min(one).max(-one)]),
    ];
    reals
        .into_iter()
        .chain(F::gather_rows(AWKWARD.as_chunks().0, (i * j + i).shift_right(28)))
        .chain(F::look_up::<2, 2>(&NARROW_ROWS, i * j + i))
        .chain(F::look_up::<3, 4>(&WIDE_ROWS, i * j + i))
        // These differ only in bits that do not count, so all lanes read one row.
        .chain(F::look_up::<2, 2>(&NARROW_ROWS, i.shift_left(8) | F::Int::splat(201)))
        .chain(F::look_up::<4, 4>(&WIDE_ROWS, i.shift_left(8) | F::Int::splat(255)))
        .chain([a.divide(F::select(b.equal(zero), one, b))])
        .chain(masks.map(|mask| F::select(mask, one, zero)))
        .chain(
            ints.flat_map(|int| [int.shift_right(16), int & F::Int::splat(0xffff)])
                .map(F::from_int),
        )
        .map(|result| result + zero)
        .collect()
}

#[test]
fn every_lane_type_moves_its_lanes_at_any_alignment_and_no_further() {
    struct Compare;
    impl WithLanes for Compare {
        type Output = ();

        fn scalar(self) {}

        fn simd<L: Simd>(self) {
            let numbers: Vec<f32> = (1..=3 * MAX_LANES).map(|number| number as f32).collect();
            for (start, len) in
                (0..L::LANES).flat_map(|at| (0..=L::LANES).map(move |len| (at, len)))
            {
                let (mut stored, mut expected) = ([0.0; 3 * MAX_LANES], [0.0; 3 * MAX_LANES]);
                L::load(&numbers[start..]).store_some(&mut stored[start..][..len]);
                expected[start..][..len].copy_from_slice(&numbers[start..][..len]);
                assert_eq!(stored, expected, "{} lanes", L::LANES);
            }
            let (first, second) = (L::load(&numbers), L::load(&numbers[L::LANES..]));
            let in_turn = first.lanes().iter().zip(second.lanes()).flat_map(|(&a, &b)| [a, b]);
            assert_eq!(floats(&first.interleave(second)), in_turn.collect::<Vec<_>>());

            let mut bytes = [0; MAX_LANES + 2];
            L::store_bytes(first.to_int() - L::Int::splat(256), &mut bytes[1..]);
            let expected = std::array::from_fn(|at| if at <= L::LANES { at as u8 } else { 0 });
            assert_eq!(bytes, expected);
        }
    }
    InstructionSet::available().filter_map(Supported::new).for_each(|set| set.dispatch(Compare));
    Compare.simd::<portable::Floats>();
}

#[test]
fn every_lane_type_matches_the_scalar_primitives() {
    struct Compare;
    impl WithLanes for Compare {
        type Output = ();

        fn scalar(self) {
            assert_eq!(Real::floor_to_int(-1e-9f32), (Wrapping(-1), -1.0));
            let gather = |index| f32::gather(&[1.0, 2.0, 3.0], Wrapping(index));
            assert_eq!(
                [i32::MIN, -1, 1, 2, 3, i32::MAX].map(gather),
                [1.0, 1.0, 2.0, 3.0, 3.0, 3.0]
            );
            assert_eq!(f32::gather(&[], Wrapping(0)), 0.0);
        }

        fn simd<L: Simd>(self) {
            for (first, b) in AWKWARD.chunks(L::LANES).flat_map(|first| AWKWARD.map(|b| (first, b)))
            {
                let (lanes, results) = (L::load(first), primitives(L::load(first), L::splat(b)));
                for (lane, &a) in first.iter().enumerate() {
                    let actual: Vec<u32> =
                        results.iter().map(|result| result.lanes()[lane].to_bits()).collect();
                    let expected: Vec<u32> =
                        primitives(a, b).into_iter().map(f32::to_bits).collect();
                    assert_eq!(actual, expected, "{} lanes: {a:e} and {b:e}", L::LANES);
                    assert_eq!(L::bitmask(lanes.less(L::splat(b))) >> lane & 1 == 1, a < b);
                }
                for bits in (0..1 << L::LANES).step_by(1 + L::LANES / 16 * 36) {
                    let is_set = |lane: &usize| bits >> lane & 1 == 1;
                    let (packed, rest) = (lanes.compress(bits), L::splat(7.0));
                    let kept = (0..L::LANES).filter(is_set).map(|lane| first[lane]);
                    assert!(kept.zip(packed.lanes()).all(|(kept, &lane)| kept == lane));
                    let back = (0..L::LANES).map(|at| if is_set(&at) { first[at] } else { 7.0 });
                    assert_eq!(packed.expand(bits, rest).lanes(), Vec::from_iter(back));
                }
                let index =
                    lanes.to_bits().shift_right(20) & L::Int::splat(2 * L::LANES as i32 - 1);
                assert_eq!(
                    L::gather_near(&AWKWARD, index).lanes(),
                    L::gather(&AWKWARD, index).lanes()
                );
            }
        }
    }
    InstructionSet::available().filter_map(Supported::new).for_each(|set| set.dispatch(Compare));
    Compare.simd::<portable::Floats>();
}
