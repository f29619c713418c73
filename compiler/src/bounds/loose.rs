//! Bounds that hold for every seed and level of detail.

use std::num::Wrapping;

use noiseloom_graph::POSITION_LIMIT;
use noiseloom_kernels::atlas::Atlas;
use noiseloom_kernels::curve::Curve;
use noiseloom_kernels::interval::Interval;

use super::Cuboid;
use crate::program::query::{Ask, Sample, Subject};
use crate::program::{Code, Inputs, Value, WORLD_WIDTH};

/// What instructions can read, for every seed and level of detail.
pub(crate) struct Loose<'a> {
    pub code: &'a Code,
    pub params: &'a [Interval<f32>],
    /// Without one, the position is anywhere.
    pub cuboid: Option<Cuboid<Wrapping<i32>>>,
}

impl Inputs<Interval<f32>> for Loose<'_> {
    fn param(&mut self, index: usize) -> Interval<f32> {
        self.params[index]
    }

    fn coordinate(&mut self, axis: usize, offset: i64) -> Interval<f32> {
        let world = Interval { low: -POSITION_LIMIT as f32, high: POSITION_LIMIT as f32 };
        self.cuboid.map_or(world, |cuboid| cuboid.coordinate(axis, offset))
    }

    fn altitude(&mut self) -> Interval<f32> {
        Interval { low: -WORLD_WIDTH, high: WORLD_WIDTH }
    }

    fn leeway(&mut self, _: usize) -> Interval<f32> {
        Interval { low: 0.0, high: WORLD_WIDTH }
    }

    fn presence(&mut self, _: usize) -> Interval<f32> {
        Interval { low: 0.0, high: 1.0 }
    }

    fn atlas(&self, index: usize) -> &Atlas {
        &self.code.atlases[index]
    }

    fn curve(&self, index: usize) -> &Curve {
        &self.code.curves[index]
    }

    fn sample(&mut self, sample: &Sample<Value>, _: &[Interval<f32>]) -> Interval<f32> {
        match (sample.query.ask, sample.query.subject) {
            (Ask::Value, Subject::Source(index)) => self.code.sources[index].range(),
            (Ask::Value, Subject::Field(_)) | (Ask::Slopes | Ask::Nearest, _) => sample.range(),
        }
    }
}
