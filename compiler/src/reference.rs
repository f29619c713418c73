//! The scalar reference: one position at a time, with no shortcuts.

use std::num::Wrapping;

use crate::detail::Detail;
use crate::program::Sources;
use crate::query::{
    self, Anchors, Ask, Query, Respond, Results, Subject, given_anchors, with_slopes,
};
use crate::request::{ActiveField, Instance};
use noiseloom_kernels::arithmetic::flush;
use noiseloom_kernels::fractal::Sum;
use noiseloom_kernels::position::{Fixed, WideCoordinate, altitude, coordinate_value};
use noiseloom_kernels::{Kernel, WithKernel};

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

    fn fixed(&self) -> [Fixed<Wrapping<i32>>; 3] {
        self.position.map(Fixed::splat)
    }
}

impl Sources<f32> for Sample<'_> {
    fn param(&mut self, index: usize) -> f32 {
        self.instance.params[index]
    }

    fn coordinate(&mut self, axis: usize, offset: i64) -> f32 {
        coordinate_value(self.fixed()[axis].shifted(offset))
    }

    fn altitude(&mut self) -> f32 {
        altitude(self.fixed()[1], Wrapping(self.instance.datum))
    }

    fn leeway(&mut self, field: usize) -> f32 {
        self.detail.fields[field].leeway
    }

    fn presence(&mut self, layer: usize) -> f32 {
        self.detail.layers[layer]
    }

    fn noise(&mut self, field: usize, displacement: [f32; 3]) -> f32 {
        let active = self.instance.field(field, self.detail);
        let (anchors, local) = active.field.map.locate(self.fixed(), displacement);
        active.field.kernel.dispatch(SumOctaves { active, anchors, local })
    }

    fn source(&mut self, index: usize, displacement: [f32; 3]) -> f32 {
        let active = self.instance.source(index, self.detail);
        let (anchors, local) = active.source.map.locate(self.fixed(), displacement);
        active.sample(active.source.site(&anchors, &local))
    }
}

impl Respond<f32> for Sample<'_> {
    fn respond(&mut self, query: Query, operands: [f32; 6]) -> Results<f32> {
        let (map, displacement) = (
            self.instance.program.code.map_of(query.subject).0,
            [operands[0], operands[1], operands[2]],
        );
        let (anchors, local) = match query.anchored {
            true => (given_anchors(&operands), map.local_at([0.0; 3], displacement)),
            false => map.locate(self.fixed(), displacement),
        };
        match query.subject {
            Subject::Field(index) => {
                let active = self.instance.field(index, self.detail);
                let (field, sum) = (active.field, SumOctaves { active, anchors, local });
                match query.ask {
                    Ask::Value => [field.kernel.dispatch(sum); 6],
                    Ask::Slopes => with_slopes(active.slopes(&anchors, local)),
                    Ask::Nearest => {
                        let origin =
                            self.instance.origins[field.first_octave].map(WideCoordinate::splat);
                        query::nearest(field, &origin, &anchors, &local)
                    }
                }
            }
            Subject::Source(index) => {
                let active = self.instance.source(index, self.detail);
                let site = active.source.site(&anchors, &local);
                if query.ask == Ask::Slopes {
                    with_slopes(active.slopes(site))
                } else {
                    [active.sample(site); 6]
                }
            }
        }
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
            let cell = octave.cell::<K, f32>(origin, Some(&self.anchors), &self.local);
            sum = sum.add(field.shape, kernel.sample_cell(&cell, coefficients.scale), coefficients);
        }
        flush(sum.total)
    }
}

impl ActiveField<'_> {
    /// The derivatives and the value at one site.
    pub fn slopes(&self, anchors: &[Wrapping<i32>; 3], local: [f32; 3]) -> [f32; 4] {
        struct SumSlopes<'a>(SumOctaves<'a>);
        impl WithKernel for SumSlopes<'_> {
            type Output = [f32; 4];

            fn with<K: Kernel>(self, kernel: K) -> [f32; 4] {
                query::slopes(kernel, &self.0.active, Anchors::Each(&self.0.anchors), self.0.local)
            }
        }
        self.field.kernel.dispatch(SumSlopes(SumOctaves {
            active: *self,
            anchors: *anchors,
            local,
        }))
    }
}
