//! Runs the compiler's scalar reference over many positions.

use std::borrow::Cow;

use noiseloom_compiler::program::Detail;
use noiseloom_compiler::request::{AtPosition, Instance};
use noiseloom_kernels::arithmetic::flush;

pub struct Reference<'a> {
    instance: &'a Instance<'a>,
    detail: Cow<'a, Detail>,
    values: Vec<f32>,
    /// The values of each varying parameter in a list, and the place there of the first sample.
    pub varying: (&'a [&'a [f32]], usize),
    params: Cow<'a, [f32]>,
}

impl<'a> Reference<'a> {
    pub fn new(instance: &'a Instance<'a>, spacing: f64) -> Self {
        let (detail, params) = (instance.program.detail_at(spacing), instance.params.into());
        Self { instance, detail, values: Vec::new(), varying: (&[], 0), params }
    }

    /// The outputs at a position.
    pub fn at(&mut self, position: [i64; 3]) -> impl Iterator<Item = f32> {
        let instance = &Instance { params: &self.params, ..*self.instance };
        AtPosition { instance, detail: &self.detail, position }.evaluate(&mut self.values);
        self.instance.program.code.outputs.iter().map(|output| self.values[output.index()])
    }

    /// Fills one slice for each output, given the position of each sample.
    pub fn fill(mut self, outputs: &mut [&mut [f32]], position: impl Fn(usize) -> [i64; 3]) {
        for sample in 0..outputs[0].len() {
            let (lists, first) = self.varying;
            for (&index, values) in self.instance.program.code.varying_params.iter().zip(lists) {
                self.params.to_mut()[index] = flush(values[first + sample]);
            }
            outputs
                .iter_mut()
                .zip(self.at(position(sample)))
                .for_each(|(output, value)| output[sample] = value);
        }
    }
}
