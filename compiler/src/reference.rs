//! The scalar reference: one position at a time, with no shortcuts.

use std::num::Wrapping;

use crate::detail::Detail;
use crate::field::Map;
use crate::kernel::arithmetic::flush;
use crate::kernel::fractal::Sum;
use crate::kernel::position::{Fixed, anchor_of, coordinate_value, local_coordinate, remainder_of};
use crate::kernel::{Kernel, WithKernel};
use crate::program::Sources;
use crate::request::{ActiveField, Instance};

/// One position of an instance, at one level of detail.
#[derive(Clone, Copy, Debug)]
pub struct Sample<'a> {
    /// What to compute.
    pub instance: &'a Instance<'a>,
    /// The level of detail.
    pub detail: &'a Detail,
    /// A checked fixed-point position.
    pub position: [i64; 3],
}

impl Sample<'_> {
    /// Replaces `values` by every value of the program.
    pub fn evaluate(mut self, values: &mut Vec<f32>) {
        values.clear();
        for instruction in &self.instance.program.code.instructions {
            values.push(instruction.evaluate(values, true, &mut self));
        }
    }

    fn fixed(&self, axis: usize, offset: i64) -> Fixed<Wrapping<i32>> {
        Fixed::splat(self.position[axis].wrapping_add(offset))
    }

    /// The anchors and local coordinates of the displaced position.
    fn through(&self, map: &Map, [dx, dy, dz]: [f32; 3]) -> ([Wrapping<i32>; 3], [f32; 3]) {
        let position = [0, 1, 2].map(|axis| self.fixed(axis, map.offset[axis]));
        let [x, y, z] = position.map(remainder_of);
        let local = map.local.map(|row| local_coordinate(&row, &[x, y, z, dx, dy, dz]));
        (position.map(anchor_of), local)
    }
}

impl Sources<f32> for Sample<'_> {
    fn param(&mut self, index: usize) -> f32 {
        self.instance.params[index]
    }

    fn coordinate(&mut self, axis: usize, offset: i64) -> f32 {
        coordinate_value(self.fixed(axis, offset))
    }

    fn presence(&mut self, layer: usize) -> f32 {
        self.detail.layers[layer]
    }

    fn noise(&mut self, field: usize, displacement: [f32; 3]) -> f32 {
        let active = self.instance.field(field, self.detail);
        let (anchors, local) = self.through(&active.field.map, displacement);
        active.field.kernel.dispatch(SumOctaves { active, anchors, local })
    }

    fn source(&mut self, index: usize, displacement: [f32; 3]) -> f32 {
        let active = self.instance.source(index, self.detail);
        let (anchors, local) = self.through(&active.source.map, displacement);
        active.sample(&anchors, &local)
    }
}

struct SumOctaves<'a> {
    active: ActiveField<'a>,
    anchors: [Wrapping<i32>; 3],
    local: [f32; 3],
}

impl WithKernel for SumOctaves<'_> {
    type Output = f32;

    fn with<K: Kernel>(self, kernel: K) -> f32 {
        let ActiveField { field, start, octaves, origins, coefficients } = self.active;
        let mut sum = Sum::new(start);
        for ((octave, origin), coefficients) in octaves.iter().zip(origins).zip(coefficients) {
            let at = octave.position(origin, K::DIMENSIONS, Some(&self.anchors), &self.local);
            sum = sum.add(field.shape, kernel.sample(&at, coefficients.scale), coefficients);
        }
        flush(sum.total)
    }
}
