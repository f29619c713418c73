//! Resolves a sample spacing into a level of detail.

use std::borrow::Cow;

use noiseloom_kernels::fractal::Coefficients;

use crate::program::field::{FieldDetail, coefficient, presence};
use crate::program::query::Subject;
use crate::program::source::SourceDetail;
use crate::program::{Code, Detail, Instruction, Leeway, Program, WORLD_WIDTH};

impl Program {
    /// The level of detail for samples `spacing` apart. It is written to `scratch` unless it is full.
    #[inline]
    pub fn detail<'a>(&'a self, spacing: f64, scratch: &'a mut Detail) -> &'a Detail {
        if spacing == 0.0 {
            return &self.full_detail;
        }
        scratch.resolve(&self.code, self.nyquist * spacing);
        scratch
    }

    /// [`detail`](Self::detail), for a caller that keeps no scratch.
    pub fn detail_at(&self, spacing: f64) -> Cow<'_, Detail> {
        if spacing == 0.0 {
            return Cow::Borrowed(&self.full_detail);
        }
        let mut detail = Detail::default();
        self.detail(spacing, &mut detail);
        Cow::Owned(detail)
    }
}

impl Detail {
    /// Overwrites this with the detail of `code`, reusing its memory.
    pub(crate) fn resolve(&mut self, code: &Code, cutoff: f64) {
        self.layers.clear();
        self.layers.extend(
            code.layers.iter().map(|layer| coefficient(presence(layer.wavelength, cutoff))),
        );
        self.fields.clear();
        self.fields.resize(code.fields.len(), FieldDetail::default());
        self.octaves.clear();
        self.octaves.resize(code.octave_count(), Coefficients::default());
        self.sources.clear();
        self.sources.resize(code.sources.len(), SourceDetail::default());
        self.live.clear();
        self.live.resize(code.instructions.len(), false);

        // A field that only absent layers or absent fields read keeps no active octave.
        code.outputs.iter().for_each(|output| self.live[output.index()] = true);
        for (value, instruction) in code.values().rev() {
            let mut operands = instruction.operands();
            match (*instruction, code.sampling(instruction).map(|sampling| sampling.subject)) {
                _ if !self.live[value.index()] => continue,
                (Instruction::Fade(layer, _), _) if self.layers[layer] == 0.0 => {
                    operands = &operands[..1]
                }
                // It comes before every sample of its field, so that field has been resolved.
                (Instruction::Confine(Leeway::OfField(index), _), _) => {
                    let own = &mut self.fields[index];
                    own.leeway = code.fields[index].leeway(own.active.clone()).min(WORLD_WIDTH);
                }
                (_, Some(Subject::Field(index))) => {
                    let field = &code.fields[index];
                    let octaves = &mut self.octaves[field.octave_range()];
                    self.fields[index] =
                        field.resolve(|wavelength| presence(wavelength, cutoff), octaves);
                    if self.fields[index].active.is_empty() {
                        continue;
                    }
                }
                (_, Some(Subject::Source(index))) if code.sources[index].levels() > 0 => {
                    self.sources[index] = code.sources[index].detail(cutoff);
                    if self.sources[index].active == 0 {
                        continue;
                    }
                }
                _ => {}
            }
            operands.iter().for_each(|operand| self.live[operand.index()] = true);
        }
    }
}
