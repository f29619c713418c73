//! Runs the compiler's scalar reference over many positions.

use std::borrow::Cow;

use noiseloom_compiler::program::Detail;
use noiseloom_compiler::request::{AtPosition, Instance};

pub struct Reference<'a> {
    instance: &'a Instance<'a>,
    detail: Cow<'a, Detail>,
    values: Vec<f32>,
}

impl<'a> Reference<'a> {
    pub fn new(instance: &'a Instance<'a>, spacing: f64) -> Self {
        Self { instance, detail: instance.program.detail_at(spacing), values: Vec::new() }
    }

    /// The outputs at a position.
    pub fn at(&mut self, position: [i64; 3]) -> impl Iterator<Item = f32> {
        AtPosition { instance: self.instance, detail: &self.detail, position }
            .evaluate(&mut self.values);
        self.instance.program.code.outputs.iter().map(|output| self.values[output.index()])
    }

    /// Fills one slice for each output, given the position of each sample.
    pub fn fill(mut self, outputs: &mut [&mut [f32]], position: impl Fn(usize) -> [i64; 3]) {
        for sample in 0..outputs[0].len() {
            outputs
                .iter_mut()
                .zip(self.at(position(sample)))
                .for_each(|(output, value)| output[sample] = value);
        }
    }
}
