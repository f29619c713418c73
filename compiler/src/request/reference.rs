//! The scalar reference: one position at a time, with no shortcuts.

use std::num::Wrapping;

use noiseloom_kernels::atlas::Atlas;
use noiseloom_kernels::curve::Curve;
use noiseloom_kernels::position::{Fixed, WideCoordinate, altitude, coordinate_value};

use super::Instance;
use crate::program::field::nearest;
use crate::program::query::{Ask, Query, Results, Sample, Subject, with_slopes};
use crate::program::source::Site;
use crate::program::{Detail, Inputs, Value};

/// One position of an instance, at one level of detail.
#[derive(Clone, Copy, Debug)]
pub struct AtPosition<'a> {
    /// What to compute.
    pub instance: &'a Instance<'a>,
    /// The level of detail.
    pub detail: &'a Detail,
    /// A checked fixed-point position.
    pub position: [i64; 3],
}

impl AtPosition<'_> {
    /// Replaces `values` by every value of the program.
    pub fn evaluate(mut self, values: &mut Vec<f32>) {
        values.clear();
        // The parts of a gradient or of a nearest point come from one query.
        let mut last: Option<(Query<Value>, Results<f32>)> = None;
        for instruction in &self.instance.program.code.instructions {
            let Some(sample) = instruction.sample().filter(|it| it.query.ask != Ask::Value) else {
                values.push(instruction.evaluate(values, true, &mut self));
                continue;
            };
            let own = sample.map(|operand| values[operand.index()]);
            last.take_if(|(query, _)| *query != sample.query);
            let (_, results) = last.get_or_insert_with(|| (sample.query, self.respond(own.query)));
            values.push(own.settle(results[own.part]));
        }
    }

    /// A query's results, which need not be settled.
    pub fn respond(&self, Query { subject, ask, location }: Query<f32>) -> Results<f32> {
        let (map, _) = self.instance.program.code.map_of(subject);
        let (anchors, local) = location.locate(map, self.fixed());
        match subject {
            Subject::Field(index) => {
                let active = self.instance.field(index, self.detail);
                match ask {
                    Ask::Value => [active.value(&anchors, local); 6],
                    Ask::Slopes => with_slopes(active.slopes(&anchors, local)),
                    Ask::Nearest => {
                        let origin = self.instance.origins[active.field.first_octave];
                        nearest(active.field, &origin.map(WideCoordinate::splat), &anchors, &local)
                    }
                }
            }
            Subject::Source(index) => {
                let active = self.instance.source(index, self.detail);
                let fourth = location.fourth().unwrap_or_default();
                let site = Site { fourth, ..active.source.site(&anchors, &local) };
                match ask {
                    Ask::Value => [active.sample(site); 6],
                    Ask::Slopes => with_slopes(active.slopes(site)),
                    Ask::Nearest => unreachable!("only a cellular field has points"),
                }
            }
        }
    }

    fn fixed(&self) -> [Fixed<Wrapping<i32>>; 3] {
        self.position.map(Fixed::splat)
    }
}

impl Inputs<f32> for AtPosition<'_> {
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

    fn atlas(&self, index: usize) -> &Atlas {
        &self.instance.program.code.atlases[index]
    }

    fn curve(&self, index: usize) -> &Curve {
        &self.instance.program.code.curves[index]
    }

    fn sample(&mut self, sample: &Sample<Value>, values: &[f32]) -> f32 {
        let sample = sample.map(|operand| values[operand.index()]);
        sample.settle(self.respond(sample.query)[sample.part])
    }
}
