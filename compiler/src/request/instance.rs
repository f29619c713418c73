//! A program with the values that it runs with.

use std::num::Wrapping;
use std::sync::Arc;

use noiseloom_kernels::position::WideCoordinate;
use noiseloom_kernels::seed::Seed;

use super::{ActiveField, ActiveSource, Words};
use crate::program::field::{LatticeOrigin, lattice_origin};
use crate::program::{Detail, Program};

impl Program {
    /// The lattice origin of every octave, for a stack with this seed.
    pub fn lattice_origins(&self, stack_seed: u64) -> Vec<LatticeOrigin> {
        let octaves = self.code.fields.iter().flat_map(|field| &field.octaves);
        let origins = octaves.map(|octave| {
            let bias = octave.bias.map(WideCoordinate::splat::<Wrapping<i32>>);
            lattice_origin(bias, Seed::splat(octave.seed), Seed::splat(stack_seed))
        });
        origins
            .map(|origin| {
                origin.map(|at| WideCoordinate { cell: at.cell.0, fraction: at.fraction.0 })
            })
            .collect()
    }
}

/// A program with its run-time values.
#[derive(Clone, Copy, Debug)]
pub struct Instance<'a> {
    /// What to compute.
    pub program: &'a Program,
    /// The stack's seed.
    pub seed: u64,
    /// From [`Program::lattice_origins`].
    pub origins: &'a [LatticeOrigin],
    /// Settled, and inside the program's ranges.
    pub params: &'a [f32],
    /// One for each of the graph's grids of data. One that is missing reads as zeros.
    pub data: &'a [Arc<Words>],
    /// The height that [`Instruction::Altitude`](crate::program::Instruction::Altitude) counts from.
    pub datum: i32,
}

impl<'a> Instance<'a> {
    /// The source with this index, at a level of detail.
    #[inline(always)]
    pub fn source(&self, index: usize, detail: &Detail) -> ActiveSource<'a> {
        let source = &self.program.code.sources[index];
        let seed = source.seed(Seed::splat(self.seed)).get();
        let words = source.data().map_or(&[][..], |(grid, _)| self.words(grid));
        ActiveSource { source, seed, detail: detail.sources[index], words }
    }

    /// The words of the grid of data with this index.
    #[inline]
    pub fn words(&self, grid: usize) -> &'a [f32] {
        self.data.get(grid).map_or(&[], |words| words.as_slice())
    }

    /// The field with this index, at a level of detail.
    #[inline(always)]
    pub fn field(&self, index: usize, detail: &'a Detail) -> ActiveField<'a> {
        let (field, field_detail) = (&self.program.code.fields[index], &detail.fields[index]);
        let own = field_detail.active.clone();
        let in_tables = field.first_octave + own.start..field.first_octave + own.end;
        ActiveField {
            field,
            start: field_detail.start,
            octaves: &field.octaves[own],
            origins: &self.origins[in_tables.clone()],
            coefficients: &detail.octaves[in_tables],
        }
    }
}
