//! Noise at any positions: one pass over the block for each octave.

use std::num::Wrapping;
use std::ops::Range;

use noiseloom_compiler::field::Placement;
use noiseloom_compiler::query::Subject;
use noiseloom_compiler::request::ActiveField;
use noiseloom_kernels::arithmetic::flush;
use noiseloom_kernels::fractal::{Shape, Sum};
use noiseloom_kernels::lattice::{LatticeCoordinate, Span};
use noiseloom_kernels::{Kernel, WithKernel};

use super::{Address, BRICK_CELLS, Block, Context, Machine};
use crate::lanes::{Pair, Simd, Turn, floats_mut, reserve};
use crate::tape::Step;

/// The part of a block to compute.
#[derive(Clone, Copy)]
pub enum Selection {
    All,
    /// The bricks whose bits are set.
    Bricks(u32),
}

impl Selection {
    /// Takes the next run of vectors out of the selection.
    #[inline(always)]
    fn next<L: Simd>(&mut self, vectors: usize) -> Option<Range<usize>> {
        match std::mem::replace(self, Self::Bricks(0)) {
            Self::All => Some(0..vectors),
            Self::Bricks(0) => None,
            Self::Bricks(bits) => {
                let first = bits.trailing_zeros();
                let end = first + (bits >> first).trailing_ones();
                *self = Self::Bricks(bits >> end << end);
                Some(first as usize * BRICK_CELLS / L::LANES..end as usize * BRICK_CELLS / L::LANES)
            }
        }
    }
}

impl<L: Simd> Machine<L> {
    /// Computes a noise step. What is not selected is left with any value.
    pub fn scattered_noise(
        &mut self,
        context: &Context<'_>,
        step: &Step,
        block: &Block<'_, L>,
        selection: Selection,
        into: &mut [L],
    ) {
        let active = self.locate_noise(context, step, block);
        if active.octaves.is_empty() {
            floats_mut(into).fill(active.start);
        }
        for octave in 0..active.octaves.len() {
            self.add_octave(&active, octave, selection, into);
        }
    }

    /// Prepares the positions for [`add_octave`](Self::add_octave), and the sums before the first.
    pub fn start_noise<'a>(
        &mut self,
        context: &Context<'a>,
        step: &Step,
        block: &Block<'_, L>,
        totals: &mut [L],
    ) -> ActiveField<'a> {
        let active = self.locate_noise(context, step, block);
        let weights = &mut self.weights[..totals.len()];
        L::vectorize(
            #[inline(always)]
            || {
                totals.fill(L::splat(active.start));
                if let Shape::Weighted(_) = active.field.shape {
                    weights.fill(L::splat(1.0));
                }
            },
        );
        active
    }

    fn locate_noise<'a>(
        &mut self,
        context: &Context<'a>,
        step: &Step,
        block: &Block<'_, L>,
    ) -> ActiveField<'a> {
        let Some(Subject::Field(field)) = step.instruction.subject() else {
            unreachable!("not a noise step")
        };
        let active = context.instance.field(field, context.detail);
        reserve(&mut self.weights, block.len().div_ceil(L::LANES));
        if !active.octaves.is_empty() {
            self.locate(context, step, block);
        }
        active
    }

    /// Adds the active octave with this index. The first starts the totals, and the last flushes them.
    pub fn add_octave(
        &mut self,
        active: &ActiveField<'_>,
        octave: usize,
        selection: Selection,
        totals: &mut [L],
    ) {
        active.field.kernel.dispatch(AddOctave {
            machine: self,
            active,
            octave,
            selection,
            totals,
        });
    }

    /// The weights that go with the totals.
    pub fn weights(&self) -> &[L] {
        &self.weights
    }
}

struct AddOctave<'a, L: Simd> {
    machine: &'a mut Machine<L>,
    active: &'a ActiveField<'a>,
    octave: usize,
    selection: Selection,
    totals: &'a mut [L],
}

impl<L: Simd> WithKernel for AddOctave<'_, L> {
    type Output = ();

    fn with<K: Kernel>(mut self, kernel: K) {
        let field = self.active.field;
        let (octave, origin) =
            (&self.active.octaves[self.octave], &self.active.origins[self.octave]);
        // If the block shares its anchors, the wide part of the map is done once, in scalars.
        let bases = self.machine.shared_anchors(&field.map).map(|anchors| {
            octave.bases(
                origin,
                K::DIMENSIONS,
                Some(&anchors).filter(|&&anchors| anchors != [Wrapping(0); 3]),
            )
        });
        let power_of_two = octave.ratio >= 1.0 && octave.ratio.to_bits().trailing_zeros() >= 23;
        let usual = power_of_two
            && octave.tile.is_none()
            && matches!(field.shape, Shape::Plain | Shape::Ridged);

        macro_rules! run {
            ($call:expr) => {
                L::vectorize(
                    #[inline(always)]
                    || $call,
                )
            };
        }
        while let Some(run) = self.selection.next::<L>(self.totals.len()) {
            match bases.as_ref().filter(|_| usual) {
                // Pairs gain 4% on the long chains of 3D, given 32 registers.
                Some(bases)
                    if const { K::IS_SMALL && L::LANES == 16 && K::DIMENSIONS == 3 }
                        && run.len() % 2 == 0 =>
                {
                    run!(self.usual::<K, Pair<L>>(kernel, bases, run.clone()))
                }
                Some(bases) if const { K::IS_SMALL } => {
                    run!(self.usual::<K, L>(kernel, bases, run.clone()))
                }
                _ => run!(self.general(kernel, bases.as_ref(), run.clone())),
            }
        }
    }
}

type Bases<F> = [LatticeCoordinate<F>; 3];

/// Keeps a branch that always goes one way from being turned into vector operations, whose units
/// are the ones that a kernel is short of.
#[inline(always)]
fn branch() {
    std::hint::black_box(());
}

impl<L: Simd> AddOctave<'_, L> {
    /// Whether the octave is the first active one, and whether the last.
    #[inline(always)]
    fn ends(&self) -> (bool, bool) {
        (self.octave == 0, self.octave + 1 == self.active.octaves.len())
    }

    /// An unweighted octave whose ratio is a power of two, in a block that shares its anchors. That
    /// leaves the loop with one operation less for each axis.
    #[inline(always)]
    fn usual<K: Kernel, T: Turn<L>>(&mut self, kernel: K, bases: &Bases<f32>, run: Range<usize>) {
        #[inline(always)]
        fn locate<K: Kernel, L, T: Turn<L>>(
            mut at: Bases<T>,
            local: &[&[L]; 3],
            ratio: T,
            vector: usize,
        ) -> [Span<T>; 3] {
            for axis in 0..K::DIMENSIONS {
                at[axis].offset =
                    T::read(local[axis], vector).add_exact_product(ratio, at[axis].offset);
            }
            K::locate(&at)
        }

        let bases = LatticeCoordinate::splat_all(bases);
        let (ratio, scale) = (
            T::splat(self.active.octaves[self.octave].ratio),
            T::splat(self.active.coefficients[self.octave].scale),
        );
        let (is_first, is_last) = self.ends();
        let (is_ridged, start) =
            (self.active.field.shape == Shape::Ridged, T::splat(self.active.start));
        let ahead = self.machine.wanted.runs.pop().unwrap_or(Address::of(self.totals));
        let (local, totals, end) =
            (&self.machine.local, &mut self.totals[..run.end], run.end + T::VECTORS);
        let local = [&local[0][..end], &local[1][..end], &local[K::DIMENSIONS - 1][..end]];

        // Each turn locates the next one's cells, which hides that long chain behind the sampling.
        let (mut vector, mut next) =
            (run.start, locate::<K, L, T>(bases, &local, ratio, run.start));
        if T::VECTORS == 1 {
            // If the optimiser sees how the first is made, it moves the chain back to where it is used.
            next = std::hint::black_box(next);
        }
        while vector + T::VECTORS <= run.end {
            let cell = std::mem::replace(
                &mut next,
                locate::<K, L, T>(bases, &local, ratio, vector + T::VECTORS),
            );
            let mut noise = kernel.sample_cell(&cell, scale);
            if is_ridged {
                branch();
                noise = -noise.abs();
            }
            let mut total = start;
            if !is_first {
                branch();
                total = T::read(totals, vector);
            }
            total = total + noise;
            if is_last {
                branch();
                total = flush(total);
            }
            total.write(totals, vector);
            for part in 0..T::VECTORS {
                ahead.plus((vector + part) * L::LANES).fetch();
            }
            vector += T::VECTORS;
        }
    }

    /// Any octave, pipelined in the same way. Without `bases`, each sample maps its own anchors.
    #[inline(always)]
    fn general<K: Kernel>(&mut self, kernel: K, bases: Option<&Bases<f32>>, run: Range<usize>) {
        let (shape, coefficients) =
            (self.active.field.shape, self.active.coefficients[self.octave].splat::<L>());
        let (is_first, is_last) = self.ends();
        let placement =
            self.active.octaves[self.octave].placement(&self.active.origins[self.octave]);
        let mut next = self.locate::<K>(bases, &placement, run.start);
        for vector in run {
            let cell =
                std::mem::replace(&mut next, self.locate::<K>(bases, &placement, vector + 1));
            let (total, weight) = (&mut self.totals[vector], &mut self.machine.weights[vector]);
            let before = if is_first {
                Sum::new(L::splat(self.active.start))
            } else {
                Sum { total: *total, weight: *weight }
            };
            let sum =
                before.add(shape, kernel.sample_cell(&cell, coefficients.scale), &coefficients);
            (*total, *weight) = (if is_last { flush(sum.total) } else { sum.total }, sum.weight);
        }
    }

    #[inline(always)]
    fn locate<K: Kernel>(
        &self,
        bases: Option<&Bases<f32>>,
        placement: &Placement<L>,
        vector: usize,
    ) -> [Span<L>; 3] {
        let (octave, origin) =
            (&self.active.octaves[self.octave], &self.active.origins[self.octave]);
        let bases = match bases {
            Some(bases) => LatticeCoordinate::splat_all(bases),
            None => {
                let (anchors, _) = self.machine.site(&self.active.field.map, K::DIMENSIONS, vector);
                octave.bases(origin, K::DIMENSIONS, Some(&anchors))
            }
        };
        placement.cell::<K>(bases, &self.machine.local(K::DIMENSIONS, vector))
    }
}
