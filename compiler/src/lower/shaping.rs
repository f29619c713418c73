//! The nodes that are a few instructions of arithmetic.
//!
//! Where a clamp's ends tie with its value, `min` and `max` give their second operand. That is the
//! value here, so that it keeps its derivative.

use noiseloom_graph::{Binary, Shaping, Unary};

use super::domain::ZERO;
use super::emitter::Emitter;
use crate::program::{Instruction, Value};

/// Whole exponents up to this are multiplied out when they are written as numbers.
const SMALL_EXPONENT: f32 = 16.0;

impl Emitter {
    pub fn shaping(&mut self, function: Shaping, inputs: &[Value]) -> Value {
        let [a, b, c, d, e] =
            std::array::from_fn(|index| inputs.get(index).copied().unwrap_or(ZERO));
        match function {
            Shaping::Clamp => self.clamp(a, b, c),
            Shaping::Lerp => self.lerp(a, b, c),
            Shaping::Remap => {
                let (along, from, to) =
                    (self.subtract(a, b), self.subtract(c, b), self.subtract(e, d));
                let scale = self.divide(to, from);
                self.scale_and_offset(along, scale, d)
            }
            Shaping::Smoothstep => self.smoothstep(a, b, c),
            Shaping::SmoothMin => {
                let (lower, rounding) = (self.min(a, b), self.rounding(a, b, c));
                self.subtract(lower, rounding)
            }
            Shaping::SmoothMax => {
                let (higher, rounding) = (self.max(b, a), self.rounding(a, b, c));
                self.add(higher, rounding)
            }
            Shaping::Terrace => self.terrace(a, b, c),
            Shaping::Power => self.power(a, b),
            Shaping::SoftSelect => self.soft_select(a, [b, c], d),
        }
    }

    pub fn lerp(&mut self, from: Value, to: Value, t: Value) -> Value {
        let rest = self.line(t, -1.0, 1.0);
        let kept = self.multiply(from, rest);
        self.scale_and_offset(to, t, kept)
    }

    /// `value * scale + offset`.
    pub fn line(&mut self, value: Value, scale: f64, offset: f64) -> Value {
        let offset = self.constant(offset);
        if scale == -1.0 {
            return self.subtract(offset, value);
        }
        let scale = self.constant(scale);
        self.scale_and_offset(value, scale, offset)
    }

    pub fn clamp(&mut self, value: Value, low: Value, high: Value) -> Value {
        let raised = self.max(low, value);
        self.min(high, raised)
    }

    pub fn within(&mut self, value: Value, low: f64, high: f64) -> Value {
        let (low, high) = (self.constant(low), self.constant(high));
        self.clamp(value, low, high)
    }

    pub fn smoothstep(&mut self, low: Value, high: Value, value: Value) -> Value {
        let (along, width) = (self.subtract(value, low), self.subtract(high, low));
        let t = self.divide(along, width);
        let t = self.within(t, 0.0, 1.0);
        let (squared, rest) = (self.multiply(t, t), self.line(t, -2.0, 3.0));
        let smooth = self.multiply(squared, rest);
        let (smooth, sharp) =
            (self.within(smooth, 0.0, 1.0), self.binary(Binary::Less, low, value));
        let has_width = self.unary(Unary::Abs, width);
        self.select(has_width, smooth, sharp)
    }

    /// How far a smooth minimum is below the sharp one: a parabola that ends at `width` from the tie.
    fn rounding(&mut self, a: Value, b: Value, width: Value) -> Value {
        let (apart, width) = (self.subtract(a, b), self.max(ZERO, width));
        let apart = self.unary(Unary::Abs, apart);
        let apart = self.divide(apart, width);
        let near = self.line(apart, -1.0, 1.0);
        let near = self.within(near, 0.0, 1.0);
        let (squared, depth) = (self.multiply(near, near), self.line(width, 0.25, 0.0));
        self.multiply(squared, depth)
    }

    /// From 0 to 1 over the last `smoothness` of a step, given how far `inside` that a value is.
    pub fn ramp(&mut self, inside: Value, smoothness: Value) -> Value {
        let (one, smoothness) = (self.constant(1.0), self.within(smoothness, 0.0, 1.0));
        let foot = self.subtract(one, smoothness);
        let ramp = self.smoothstep(foot, one, inside);
        self.select(smoothness, ramp, ZERO)
    }

    fn terrace(&mut self, value: Value, step: Value, smoothness: Value) -> Value {
        let steps = self.divide(value, step);
        let whole = self.unary(Unary::Floor, steps);
        let inside = self.subtract(steps, whole);
        let ramp = self.ramp(inside, smoothness);
        let steps = self.add(whole, ramp);
        let (terraced, has_steps) = (self.multiply(steps, step), self.unary(Unary::Abs, step));
        self.select(has_steps, terraced, value)
    }

    fn power(&mut self, base: Value, exponent: Value) -> Value {
        let one = self.constant(1.0);
        if let Instruction::Constant(bits) = self.code.instructions[exponent.index()]
            && let count = f32::from_bits(bits)
            && count.fract() == 0.0
            && (0.0..=SMALL_EXPONENT).contains(&count)
        {
            return (0..=SMALL_EXPONENT.log2() as u32).rev().fold(one, |product, bit| {
                let squared = self.multiply(product, product);
                if count as u32 >> bit & 1 == 1 { self.multiply(squared, base) } else { squared }
            });
        }
        let size = self.unary(Unary::Abs, base);
        let log = self.unary(Unary::Log, size);
        let log = self.multiply(log, exponent);
        let (power, of_zero) =
            (self.unary(Unary::Exp, log), self.binary(Binary::Equal, exponent, ZERO));
        let power = self.select(size, power, of_zero);

        let two = self.constant(2.0);
        let parity = self.binary(Binary::Modulo, exponent, two);
        let [is_even, is_odd] = [ZERO, one].map(|rest| self.binary(Binary::Equal, parity, rest));
        let sign = self.subtract(is_even, is_odd);
        let (signed, is_negative) =
            (self.multiply(power, sign), self.binary(Binary::Less, base, ZERO));
        self.select(is_negative, signed, power)
    }

    /// Outside the blend it is a plain selection, which is exact and lets terrain drop the loser.
    fn soft_select(
        &mut self,
        condition: Value,
        [then, otherwise]: [Value; 2],
        width: Value,
    ) -> Value {
        let width = self.max(ZERO, width);
        let (low, high) = (self.line(width, -0.5, 0.0), self.line(width, 0.5, 0.0));
        let share = self.smoothstep(low, high, condition);
        let blend = self.lerp(otherwise, then, share);
        let (least, most) = (self.min(then, otherwise), self.max(then, otherwise));
        let blend = self.clamp(blend, least, most);
        let [above_low, above_high] = [low, high].map(|edge| self.subtract(condition, edge));
        let below = self.select(above_low, blend, otherwise);
        self.select(above_high, then, below)
    }
}
