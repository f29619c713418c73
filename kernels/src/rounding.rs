//! Correctly rounded division and square root, from estimates.
//!
//! Vulkan lets both be several units off in the last place. These take such an estimate of the
//! 24-bit mantissa, compute its exact residual in wrapping integers, correct it once, and round by
//! the new residual. They are right for estimates that are up to 48 units off.

use crate::lanes::{Int, Real};

const HIDDEN_BIT: i32 = 1 << 23;

/// The biased exponent and the 24-bit mantissa of a normal number.
#[inline(always)]
pub(super) fn unpack<F: Real>(value: F) -> (F::Int, F::Int) {
    let (bits, int) = (value.to_bits(), F::Int::splat);
    (bits.shift_right(23) & int(0xff), bits & int(HIDDEN_BIT - 1) | int(HIDDEN_BIT))
}

/// The bits of a positive number. A mantissa that rounded up to 2^24 carries into the exponent.
fn pack<I: Int>(exponent: I, mantissa: I) -> I {
    (exponent - I::splat(1)).shift_left(23) + mantissa
}

/// A float near `value`, which may have more than 24 bits.
fn roughly<F: Real>(value: F::Int) -> F {
    F::from_int(value.shift_right(8)) * F::splat(256.0)
}

fn round<F: Real>(value: F) -> F::Int {
    (value + F::splat(0.5)).floor().to_int()
}

fn count<I: Int>(mask: I::Mask) -> I {
    I::select(mask, I::splat(1), I::splat(0))
}

/// [`Real::divide`], given a division that is only close.
pub fn divide<F: Real>(dividend: F, divisor: F, estimate: impl Fn(F, F) -> F) -> F {
    let int = F::Int::splat;
    let ((exponent_a, a), (exponent_b, b)) = (unpack(dividend), unpack(divisor));
    let below_one = a.less(b);
    let a = F::Int::select(below_one, a + a, a);
    let exponent = exponent_a - exponent_b + int(127) - count(below_one);

    let guess = estimate(F::from_int(a) * F::splat(HIDDEN_BIT as f32), F::from_int(b)).to_int();
    let residual = a.shift_left(23) - guess * b;
    let correction = round(estimate(roughly(residual), F::from_int(b)));
    let twice_residual = (residual - correction * b).shift_left(1);
    // A quotient of two 24-bit numbers is never exactly halfway.
    let mantissa =
        guess + correction + count(b.less(twice_residual)) - count(twice_residual.less(int(0) - b));

    let bits = F::Int::select(
        exponent.less(int(255)),
        pack(exponent, mantissa),
        F::splat(f32::MAX).to_bits(),
    );
    let bits = F::Int::select(exponent.less(int(1)) | exponent_a.less(int(1)), int(0), bits);
    F::from_bits(bits | (dividend.to_bits() ^ divisor.to_bits()) & int(i32::MIN))
}

/// [`Real::sqrt`], given a square root and a division that are only close.
pub fn sqrt<F: Real>(
    value: F,
    estimate: impl Fn(F) -> F,
    estimate_quotient: impl Fn(F, F) -> F,
) -> F {
    let int = F::Int::splat;
    let (exponent, mantissa) = unpack(value);
    // The bias is odd, so an even field is an odd power of two.
    let mantissa = F::Int::select((exponent & int(1)).less(int(1)), mantissa + mantissa, mantissa);
    let square = mantissa.shift_left(23);

    // Above 2^24 a unit in the last place is 2, and the residual could overflow.
    let root = estimate(F::from_int(mantissa) * F::splat(HIDDEN_BIT as f32))
        .min(F::splat(2.0 * HIDDEN_BIT as f32));
    let guess = root.to_int();
    let guess = guess + round(estimate_quotient(roughly(square - guess * guess), root + root));
    let residual = square - guess * guess;
    // (guess ± 1/2)² = guess² ± guess + 1/4.
    let mantissa = guess + count(guess.less(residual)) - count(residual.less(int(1) - guess));

    let bits = pack((exponent + int(127)).shift_right(1), mantissa);
    F::from_bits(F::Int::select(exponent.less(int(1)), int(0), bits))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arithmetic::settle;
    use crate::seed::mix;

    fn off_by(value: f32, units: i32) -> f32 {
        if value == 0.0 {
            value
        } else {
            f32::from_bits(value.to_bits().wrapping_add_signed(units))
        }
    }

    /// Settled floats of every magnitude, many of them next to a power of two.
    fn operand(index: u64) -> f32 {
        let random = mix(index);
        let bits = random as u32;
        let value = f32::from_bits(
            [bits, bits, bits | 0x007f_fff8, bits & !0x007f_fff8][(random >> 62) as usize],
        );
        if value.is_nan() { 0.0 } else { settle(value, true) }
    }

    #[test]
    fn a_poor_estimate_still_gives_the_rounded_quotient() {
        for index in 0..2_000_000 {
            let (a, b, units) =
                (operand(2 * index), operand(2 * index + 1), (index % 97) as i32 - 48);
            if b != 0.0 {
                let quotient = divide(a, b, |a, b| off_by(a / b, units));
                assert_eq!(
                    settle(quotient, true),
                    settle(a / b, true),
                    "{a:e} / {b:e}, {units} off"
                );
            }
        }
    }

    #[test]
    fn a_poor_estimate_still_gives_the_rounded_root() {
        for index in 0..2_000_000 {
            let (value, units) = (operand(index).abs(), (index % 97) as i32 - 48);
            let root = sqrt(value, |a| off_by(a.sqrt(), units), |a, b| off_by(a / b, units));
            assert_eq!(root.to_bits(), value.sqrt().to_bits(), "{value:e}, {units} off");
        }
    }
}
