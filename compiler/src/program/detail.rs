//! The numbers of one level of detail.

use noiseloom_kernels::fractal::Coefficients;

use super::field::FieldDetail;
use super::source::SourceDetail;

/// What a program's fields and layers are worth at one sample spacing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Detail {
    /// One for each field.
    pub fields: Vec<FieldDetail>,
    /// One for each octave of the program. Those of absent octaves are not read.
    pub octaves: Vec<Coefficients<f32>>,
    /// One for each source.
    pub sources: Vec<SourceDetail>,
    /// Each layer's presence, from 0 to 1.
    pub layers: Vec<f32>,
    /// Whether each value can affect an output.
    pub(crate) live: Vec<bool>,
}
