//! Sine, exponential, logarithm and remainder from our own polynomials, since libraries and GPUs
//! each have theirs. All take settled values, and give finite ones.

use std::f32::consts::{FRAC_1_PI, FRAC_PI_2, LOG2_E, SQRT_2};

use super::arithmetic::SMALLEST;
use super::rounding::unpack;
use crate::lanes::{Int, Real, grouped};

/// `coefficients[0] + x * (coefficients[1] + ...)`.
#[inline(always)]
fn polynomial<F: Real, const N: usize>(x: F, coefficients: [f32; N]) -> F {
    let mut sum = F::splat(coefficients[N - 1]);
    for index in (0..N - 1).rev() {
        sum = sum * x + F::splat(coefficients[index]);
    }
    sum
}

#[inline(always)]
fn within<F: Real>(value: F, low: f32, high: f32) -> F {
    value.max(F::splat(low)).min(F::splat(high))
}

/// Beyond this an angle's own rounding is many turns. The limit keeps its half turns in an `i32`.
const LARGEST_ANGLE: f32 = (1u64 << 32) as f32;

/// How far [`sin`] and [`cos`] can be from the truth, for angles up to `size`.
#[inline(always)]
pub fn wave_error<F: Real>(size: F) -> F {
    F::splat(1.0 / (1 << 21) as f32) + size * F::splat(1.0 / (1 << 21) as f32)
}

/// The sine of `angle - half_turns * π`, negated if `count` is odd.
#[inline(always)]
fn wave<F: Real>(angle: F, half_turns: F, count: F::Int) -> F {
    grouped!(F, {
        // π in three parts. The first two are so short that their products are exact up to 10^4 radians.
        let mut rest = angle;
        for part in [3.140_625, 9.675_026e-4, 1.509_958e-7] {
            rest = rest - half_turns * F::splat(part);
        }
        // The margin covers half turns that rounding has put one off.
        let rest = within(rest, -FRAC_PI_2 - 0.01, FRAC_PI_2 + 0.01);
        let taylor =
            [1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0, -1.0 / 39_916_800.0];
        let sine = within(rest * polynomial(rest * rest, taylor), -1.0, 1.0);
        F::from_bits(sine.to_bits() ^ count.shift_left(31))
    })
}

/// The sine.
#[inline(always)]
pub fn sin<F: Real>(angle: F) -> F {
    let angle = within(angle, -LARGEST_ANGLE, LARGEST_ANGLE);
    let (count, half_turns) = (angle * F::splat(FRAC_1_PI) + F::splat(0.5)).floor_to_int();
    wave(angle, half_turns, count)
}

/// The cosine.
#[inline(always)]
pub fn cos<F: Real>(angle: F) -> F {
    let angle = angle.abs().min(F::splat(LARGEST_ANGLE));
    let (count, half_turns) = (angle * F::splat(FRAC_1_PI)).floor_to_int();
    let cosine = wave(angle, half_turns + F::splat(0.5), count + F::Int::splat(1));
    // The polynomial can miss 1 by a rounding, and people count on this one.
    F::select(angle.less(F::splat(1.0 / 4096.0)), F::splat(1.0), cosine)
}

/// The most that [`exp`] and [`log`] are off, relative to their result.
pub const RELATIVE_ERROR: f32 = 1.0 / (1 << 21) as f32;

/// ln 2 in two parts, of which the first has exact products with any exponent.
const LN_2: [f32; 2] = [0.693_359_4, -2.121_944_4e-4];

/// e to the `power`, which stops just short of `f32::MAX`.
#[inline(always)]
pub fn exp<F: Real>(power: F) -> F {
    grouped!(F, {
        let power = within(power, -80.0, 88.722_83);
        let (exponent, doublings) = (power * F::splat(LOG2_E) + F::splat(0.5)).floor_to_int();
        let rest = (power - doublings * F::splat(LN_2[0])) - doublings * F::splat(LN_2[1]);
        let taylor = [1.0, 1.0, 0.5, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0, 1.0 / 5040.0];
        F::from_bits(polynomial(rest, taylor).to_bits() + exponent.shift_left(23))
    })
}

/// The natural logarithm of `value`, or of [`SMALLEST`] if that is larger.
#[inline(always)]
pub fn log<F: Real>(value: F) -> F {
    grouped!(F, {
        // The mantissa is taken from √½ to √2, where the series converges fastest.
        let bits = value.max(F::splat(SMALLEST)).to_bits();
        let exponent = (bits - F::splat(SQRT_2 / 2.0).to_bits()).shift_right(23);
        let (mantissa, one) = (F::from_bits(bits - exponent.shift_left(23)), F::splat(1.0));
        let ratio = (mantissa - one).divide(mantissa + one);
        let series =
            ratio * polynomial(ratio * ratio, [2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0, 2.0 / 9.0]);
        let doublings = F::from_int(exponent);
        doublings * F::splat(LN_2[0]) + (doublings * F::splat(LN_2[1]) + series)
    })
}

/// A remainder takes the long division from this size of the dividend, or of the quotient.
///
/// Below it, `b * floor(a / b)` is exact for any divisor with eight significant or fraction bits.
pub const LONG_DIVIDEND: f32 = 65536.0;

/// `a - b * floor(a / b)`, from 0 up to but not including `b`. Passing `false` only saves work,
/// where bounds rule the long division out.
#[inline(always)]
pub fn modulo<F: Real>(a: F, b: F, may_be_long: bool) -> F {
    let mut halves = Halves::divide(a, b);
    if may_be_long {
        let long = b.abs().max(b.abs().min(F::splat(1.0)) * F::splat(LONG_DIVIDEND));
        let exact = exact_remainder(halves.dividend, halves.size.max(F::splat(SMALLEST / 2.0)));
        halves.rest = F::select(long.less_or_equal(a.abs()), exact, halves.rest);
    }
    halves.remainder()
}

/// [`modulo`] with no long division, and none of its code to build.
#[inline(always)]
pub fn short_modulo<F: Real>(a: F, b: F) -> F {
    Halves::divide(a, b).remainder()
}

/// A division whose terms are halved, and negated if that makes the divisor positive. Halves cannot
/// overflow in it. They are exact, as settled values are far from subnormal.
struct Halves<F> {
    /// ±1/2.
    half: F,
    dividend: F,
    size: F,
    rest: F,
}

impl<F: Real> Halves<F> {
    #[inline(always)]
    fn divide(a: F, b: F) -> Self {
        let zero = F::splat(0.0);
        let half = F::select(b.less(zero), F::splat(-0.5), F::splat(0.5));
        let (dividend, size) = (a * half, b * half);
        let quotient = dividend.divide(size.max(F::splat(SMALLEST / 2.0)));
        // Where a device has flushed the quotient, the corrections give the same.
        let count = within(super::arithmetic::flush(quotient), f32::MIN, f32::MAX).floor();
        let rest = dividend - count * size;
        let rest = F::select(rest.less(zero), rest + size, rest);
        Self { half, dividend, size, rest: F::select(rest.less(size), rest, rest - size) }
    }

    #[inline(always)]
    fn remainder(self) -> F {
        let (Self { half, size, rest, .. }, zero) = (self, F::splat(0.0));
        F::select(zero.less_or_equal(rest) & rest.less(size), rest, zero) * (half * F::splat(4.0))
    }
}

/// The remainder by a positive `size` that is no larger than the magnitude of `a`.
///
/// With mantissas `m` and `n` and exponents `d` apart, it is `m * 2^d` modulo `n`, in units of the
/// last place of `size`. Squaring finds `2^d` in a fixed number of steps, as lanes cannot loop.
#[inline(always)]
fn exact_remainder<F: Real>(a: F, size: F) -> F {
    let (zero, one) = (F::Int::splat(0), F::Int::splat(1));
    let ((high, dividend), (low, divisor)) = (unpack(a), unpack(size));
    let dividend = F::Int::select(a.less(F::splat(0.0)), zero - dividend, dividend);
    let modulus = Modulus::<F> { divisor, inverse: F::splat(1.0).divide(F::from_int(divisor)) };

    let apart = (high - low) & F::Int::splat(0xff);
    let mut power =
        F::from_bits((apart.shift_right(4) + F::Int::splat(127)).shift_left(23)).to_int();
    for bit in (0..4).rev() {
        power = modulus.product(power, power + power * (apart.shift_right(bit) & one));
    }
    let rest = modulus.product(power, dividend);
    let rest = F::Int::select(rest.less(zero), rest + divisor, rest);
    F::from_int(rest) * F::from_bits((low - F::Int::splat(23)).shift_left(23))
}

/// A divisor of 24 bits.
struct Modulus<F: Real> {
    divisor: F::Int,
    inverse: F,
}

impl<F: Real> Modulus<F> {
    /// The product's residue nearest to 0, for factors within half the divisor and within 2^24.
    #[inline(always)]
    fn product(&self, a: F::Int, b: F::Int) -> F::Int {
        // The first quotient is off by at most 3, so the wrapped difference is the true one.
        let near = self.reduced(a * b, F::from_int(a) * F::from_int(b));
        self.reduced(near, F::from_int(near))
    }

    #[inline(always)]
    fn reduced(&self, wrapped: F::Int, estimate: F) -> F::Int {
        wrapped - (estimate * self.inverse + F::splat(0.5)).floor_to_int().0 * self.divisor
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Floats of both signs and every magnitude up to `largest`.
    fn floats(largest: f32) -> impl Iterator<Item = f32> {
        let bits = (SMALLEST.to_bits()..=largest.to_bits()).step_by(997);
        bits.map(f32::from_bits).chain([0.0, largest]).flat_map(|value| [value, -value])
    }

    #[test]
    fn sine_and_cosine_are_within_their_stated_error() {
        for angle in floats(f32::MAX) {
            let (sine, cosine) = f64::from(angle).sin_cos();
            let error =
                (f64::from(sin(angle)) - sine).abs().max((f64::from(cos(angle)) - cosine).abs());
            let limit = if angle.abs() < 6000.0 { 3e-7 } else { wave_error(angle.abs()).into() };
            assert!(error <= limit && sin(angle).abs() <= 1.0, "{angle}: {error}");
        }
        assert_eq!([sin(0.0f32), cos(0.0f32)], [0.0, 1.0]);
    }

    #[test]
    fn exp_and_log_are_within_their_stated_error() {
        let is_close = |found: f32, truth: f64| {
            (f64::from(found) - truth).abs() <= truth.abs() * f64::from(RELATIVE_ERROR)
        };
        for power in floats(88.722_83).filter(|&power| power >= -80.0) {
            assert!(is_close(exp(power), f64::from(power).exp()), "{power}");
        }
        for value in floats(f32::MAX).filter(|&value| value > 0.0) {
            assert!(is_close(log(value), f64::from(value).ln()), "{value}");
        }
        assert_eq!([exp(0.0f32), log(1.0f32), log(-3.0f32)], [1.0, 0.0, log(SMALLEST)]);
        assert!(exp(f32::MAX).is_finite() && exp(f32::MIN) < SMALLEST);
    }

    #[test]
    fn a_remainder_has_the_sign_of_its_divisor_and_is_smaller() {
        assert_eq!(
            [(7.5, 2.0), (-7.5, 2.0), (7.5, -2.0), (6.0, 3.0), (5.0, 0.0)]
                .map(|(a, b): (f32, f32)| modulo(a, b, true)),
            [1.5, 0.5, -0.5, 0.0, 0.0]
        );
        for a in floats(f32::MAX).step_by(2001).chain([f32::MAX, f32::MIN]) {
            for b in floats(f32::MAX).step_by(3001).chain([f32::MAX, f32::MIN]) {
                let rest = modulo(a, b, true);
                assert!(
                    rest == 0.0 || rest.abs() < b.abs() && (rest < 0.0) == (b < 0.0),
                    "{a} % {b}"
                );
            }
        }
    }

    #[test]
    fn a_long_remainder_is_exact_and_a_short_one_needs_no_long_division() {
        let simple = [3.0, -7.0, 2.5, 4.125, 1001.0, 0.375, 16_777_215.0, 8_388_609.0];
        for a in floats(f32::MAX).step_by(301).chain([f32::MAX, f32::MIN]) {
            for b in floats(f32::MAX).step_by(9001).chain(simple).filter(|&b| b != 0.0) {
                let (rest, short) = (modulo(a, b, true), modulo(a, b, false));
                if a.abs() >= b.abs().max(b.abs().min(1.0) * LONG_DIVIDEND) {
                    let toward_zero = a % b;
                    let has_other_sign = toward_zero != 0.0 && (a < 0.0) != (b < 0.0);
                    let exact = if has_other_sign { toward_zero + b } else { toward_zero };
                    assert_eq!(rest, exact, "{a} % {b}");
                } else {
                    assert_eq!(rest, short, "{a} % {b}");
                }
                let power_of_two = f32::from_bits(b.to_bits() & 0xff80_0000);
                assert_eq!(
                    modulo(a, power_of_two, true),
                    modulo(a, power_of_two, false),
                    "{a} % {b}"
                );
            }
        }
    }
}
