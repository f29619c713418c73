//! A [`table`] as constants in the text of a shader.
//!
//! Each quad of a kind of record is an array of its own, and one that is the same in every record is
//! none. Some drivers turn each read of an array into a branch for every row, and take minutes to
//! compile one long array.

use noiseloom_compiler::CompileError;
use noiseloom_compiler::request::Instance;
use noiseloom_kernels::lanes::{Int, index_within};

use super::limits;
use super::table::{self, Part, Records};
use crate::ir::{Integer, Quad, ShaderLanguage};

/// The words of each [`Part`].
pub struct Baked {
    stack: Vec<u32>,
    detail: Vec<u32>,
    seeds: Vec<u32>,
}

fn check_rows(rows: usize, language: ShaderLanguage) -> Result<(), CompileError> {
    // An instruction of SPIR-V has at most 65,535 words, and compilers do not check that.
    // Chromium takes half as many elements in an array of WGSL.
    let what = "rows in an exported table, where an octave takes 14 and two values of data take 1";
    limits::check(what, rows, language.choose([65_000, 32_000, 65_000]))
}

impl Baked {
    /// The table of an instance at one LOD spacing.
    pub fn new(
        instance: &Instance<'_>,
        spacing: f64,
        language: ShaderLanguage,
    ) -> Result<Self, CompileError> {
        let program = instance.program;
        let [mut stack, mut detail, mut seeds]: [Vec<u32>; 3] = Default::default();
        limits::check_program(&program.code)?;
        table::write_stack(instance, &mut stack);
        table::write_detail(&program.code, &program.detail_at(spacing), &mut detail);
        table::write_own_seeds(&program.code, &mut seeds);
        check_rows((stack.len() + detail.len()) / 4, language)?;
        Ok(Self { stack, detail, seeds })
    }

    /// Traces the read of one quad of the record with this index.
    pub(super) fn quad(&self, records: Records, index: Integer, quad: usize) -> [Integer; 4] {
        let words = match records.part {
            Part::Stack => &self.stack,
            Part::Detail => &self.detail,
            Part::Seeds => &self.seeds,
        };
        let rows = words.as_chunks().0.iter().skip(records.start + quad).step_by(records.quads);
        let rows: Vec<[u32; 4]> = rows.take(records.count).copied().collect();
        let first = rows.first().copied().unwrap_or_default();
        match rows.iter().all(|&row| row == first) {
            true => first.map(|word| Integer::splat(word as i32)),
            false => Quad::gather(&rows, index_within(index, &rows)).components(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_that_a_compiler_cannot_hold_is_refused() {
        for (language, most) in [(ShaderLanguage::Glsl, 65_000), (ShaderLanguage::Wgsl, 32_000)] {
            assert!(check_rows(most, language).is_ok());
            let refusal = check_rows(most + 1, language).unwrap_err();
            assert!(refusal.to_string().contains("exported table"), "{refusal}");
        }
    }
}
