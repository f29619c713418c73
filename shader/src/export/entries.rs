//! What the interface of an export computes, traced so that every language has it.

use noiseloom_kernels::arithmetic::flush;
use noiseloom_kernels::lanes::{Int, Real};
use noiseloom_kernels::position::Fixed;

use crate::ir::{Bundle, Float, Host, Integer, trace};

fn parameters<T: Bundle, const N: usize>(names: [&'static str; N]) -> [T; N] {
    names.map(|name| Host::Variable(name).read(&[]))
}

/// `nl_in_range` holds a parameter within its range.
pub fn define_in_range() {
    trace::entry("nl_in_range", "float value, float low, float high", || {
        let [value, low, high]: [Float; 3] = parameters(["value", "low", "high"]);
        vec![flush(value.max(low).min(high))]
    });
}

/// `nl_fixed` gives the whole part and the fraction of the coordinate nearest to a sum. Every float
/// in it is exact in any order, so it needs no fence.
pub fn define_fixed() {
    trace::entry("nl_fixed", "int origin, float offset", || {
        let ([origin], [offset]): ([Integer; 1], [Float; 1]) =
            (parameters(["origin"]), parameters(["offset"]));
        let (zero, one, base) = (Integer::splat(0), Integer::splat(1), Float::splat(65536.0));
        let mut rest = offset.abs() * Float::splat(1.0 / 65536.0);
        let [a, b, c, d] = [(); 4].map(|()| {
            let digit = rest.floor();
            rest = (rest - digit) * base;
            digit.to_int()
        });
        // Ties go to the even neighbour. A float with such low bits is too small to carry.
        let half = Float::splat(32768.0);
        let up =
            Integer::select(rest.equal(half), d & one, Integer::select(half.less(rest), one, zero));
        let (whole, fraction) = (a.shift_left(16) + b, c.shift_left(16) + d + up);
        let borrow = Integer::select(fraction.equal(zero), zero, one);
        let is_negative = offset.less(Float::splat(0.0));
        vec![
            origin + Integer::select(is_negative, zero - whole - borrow, whole),
            Integer::select(is_negative, zero - fraction, fraction),
        ]
    });
}

/// `nl_along` gives the whole part and the fraction of a sample's coordinate in a region.
pub fn define_along() {
    let declared = "int fraction, int whole, int step_fraction, int step_whole, int index";
    trace::entry("nl_along", declared, || {
        let [fraction, whole, step_fraction, step_whole, index]: [Integer; 5] =
            parameters(["fraction", "whole", "step_fraction", "step_whole", "index"]);
        let step = Fixed { whole: step_whole, fraction: step_fraction };
        let sum = Fixed { whole, fraction }.plus(step.times(index));
        vec![sum.whole, sum.fraction]
    });
}
