//! Noise at any positions: one pass over the block for each octave.

use std::num::Wrapping;
use std::ops::Range;

use noiseloom_compiler::request::ActiveField;
use noiseloom_kernels::arithmetic::flush;
use noiseloom_kernels::fractal::{Shape, Sum};
use noiseloom_kernels::lattice::{LatticeCoordinate, Span};
use noiseloom_kernels::{Kernel, WithKernel};

use super::kernels;
use super::locate::Locator;
use super::strip::Strip;
use super::strip::{STRIP, strip_vectors};
use crate::block::prefetch::{Address, Wanted};
use crate::lanes::{Pair, Simd, Turn, reserve, vectorize};

/// The memory for adding a field's octaves to the totals of a block.
pub struct OctavePasses<L: Simd> {
    /// The weights that go with the totals.
    weights: Vec<L>,
    strip: Strip<L>,
    /// One octave's noise on the strip.
    noise: [L; STRIP],
}

impl<L: Simd> Default for OctavePasses<L> {
    fn default() -> Self {
        Self { weights: Vec::new(), strip: Strip::default(), noise: [L::zeroed(); STRIP] }
    }
}

impl<L: Simd> OctavePasses<L> {
    /// Sets the totals and the weights of the `open` vectors to what they are before the first
    /// octave. Only a caller that reads them there needs this.
    pub fn start(&mut self, active: &ActiveField<'_>, open: &[u16], totals: &mut [L]) {
        let weights = reserve(&mut self.weights, totals.len());
        vectorize!(L, || {
            open.iter().for_each(|&vector| totals[usize::from(vector)] = L::splat(active.start));
            if let Shape::Weighted(_) = active.field.shape {
                weights.fill(L::splat(1.0));
            }
        });
    }

    /// The weights that go with the totals.
    pub fn weights(&self) -> &[L] {
        &self.weights
    }

    /// Adds the active octave with this index to the `open` vectors of a located block, which are
    /// in order and at least one. The first starts the totals, and the last flushes them.
    pub fn add(
        &mut self,
        locator: &Locator<L>,
        wanted: &mut Wanted,
        active: &ActiveField<'_>,
        index: usize,
        open: &[u16],
        totals: &mut [L],
    ) {
        let (field, octave, origin) =
            (active.field, &active.octaves[index], &active.origins[index]);
        let power_of_two = octave.ratio >= 1.0 && octave.ratio.to_bits().trailing_zeros() >= 23;
        if power_of_two
            && octave.tile.is_none()
            && matches!(field.shape, Shape::Plain | Shape::Ridged)
            && let Some(anchors) = locator.shared_anchors(&field.map)
        {
            let anchors = Some(&anchors).filter(|&&anchors| anchors != [Wrapping(0); 3]);
            let bases = &octave.bases(origin, field.kernel.dimensions, anchors);
            let pass = FusedPass {
                local: &locator.local,
                wanted,
                active,
                octave: index,
                bases,
                open,
                totals,
            };
            if field.kernel.dispatch(pass) {
                return;
            }
        }
        for run in open.chunk_by(|&a, &b| a + 1 == b) {
            let first = usize::from(run[0]);
            self.add_in_strips(locator, active, index, first..first + run.len(), totals);
        }
    }

    /// Adds any octave of any kernel.
    fn add_in_strips(
        &mut self,
        locator: &Locator<L>,
        active: &ActiveField<'_>,
        index: usize,
        run: Range<usize>,
        totals: &mut [L],
    ) {
        let (field, octave, origin) =
            (active.field, &active.octaves[index], &active.origins[index]);
        let located = locator.located(&field.map, field.kernel.dimensions);
        let (is_first, is_last) = (index == 0, index + 1 == active.octaves.len());
        let (weights, strip, noise) =
            (reserve(&mut self.weights, totals.len()), &mut self.strip, &mut self.noise);
        vectorize!(L, move || {
            let (finder, coefficients) =
                (octave.cell_finder(origin), active.coefficients[index].splat::<L>());
            let (scale, shape, start) = (coefficients.scale, field.shape, L::splat(active.start));
            for first in run.clone().step_by(strip_vectors::<L>()) {
                let vectors = strip_vectors::<L>().min(run.end - first);
                let positions = strip.place(&located, (octave, origin), first * L::LANES, vectors);
                let totals = &mut totals[first..][..vectors];
                if is_first {
                    totals.fill(start);
                }
                if shape == Shape::Plain {
                    kernels::sample(field.kernel, &finder, positions, &scale, totals);
                } else {
                    let weights = &mut weights[first..][..vectors];
                    if is_first {
                        weights.fill(L::splat(1.0));
                    }
                    noise[..vectors].fill(L::splat(0.0));
                    kernels::sample(field.kernel, &finder, positions, &scale, noise);
                    for ((total, weight), &noise) in
                        totals.iter_mut().zip(weights).zip(noise.iter())
                    {
                        let sum =
                            Sum { total: *total, weight: *weight }.add(shape, noise, &coefficients);
                        (*total, *weight) = (sum.total, sum.weight);
                    }
                }
                if is_last {
                    for total in totals {
                        *total = flush(*total);
                    }
                }
            }
        });
    }
}

/// An unweighted octave whose ratio is a power of two, in a block that shares its anchors. The wide
/// part of the map is then done once, in scalars, and the rest takes one operation for each axis.
struct FusedPass<'a, L> {
    local: &'a [Vec<L>; 3],
    wanted: &'a mut Wanted,
    active: &'a ActiveField<'a>,
    octave: usize,
    bases: &'a Bases<f32>,
    open: &'a [u16],
    totals: &'a mut [L],
}

impl<L: Simd> WithKernel for FusedPass<'_, L> {
    /// Whether the kernel has such a pass.
    type Output = bool;

    fn with<K: Kernel>(mut self, kernel: K) -> bool {
        if const { K::IS_COMMON } {
            // Pairs gain 4% on the long chains of 3D, given 32 registers.
            if const { K::IS_SMALL && L::LANES == 16 && K::DIMENSIONS == 3 } {
                vectorize!(L, || self.run::<K, Pair<L>>(kernel));
            } else {
                vectorize!(L, || self.run::<K, L>(kernel));
            }
        }
        K::IS_COMMON
    }
}

type Bases<F> = [LatticeCoordinate<F>; 3];

/// Keeps a branch that always goes one way from being turned into vector operations, whose units
/// are the ones that a kernel is short of.
#[inline(always)]
fn branch() {
    std::hint::black_box(());
}

impl<L: Simd> FusedPass<'_, L> {
    #[inline(always)]
    fn run<K: Kernel, T: Turn<L>>(&mut self, kernel: K) {
        #[inline(always)]
        fn locate<K: Kernel, L, T: Turn<L>>(
            mut at: Bases<T>,
            local: &[&[L]; 3],
            ratio: T,
            vectors: [usize; 2],
        ) -> ([Span<T>; 3], [T::Int; 4]) {
            for axis in 0..K::DIMENSIONS {
                at[axis].offset =
                    T::read(local[axis], vectors).add_exact_product(ratio, at[axis].offset);
            }
            let cell = K::locate(&at);
            (cell, K::hashes(&cell))
        }

        let bases = LatticeCoordinate::splat_all(self.bases);
        let (ratio, scale) = (
            T::splat(self.active.octaves[self.octave].ratio),
            T::splat(self.active.coefficients[self.octave].scale),
        );
        let (is_first, is_last) = (self.octave == 0, self.octave + 1 == self.active.octaves.len());
        let (is_ridged, start) =
            (self.active.field.shape == Shape::Ridged, T::splat(self.active.start));
        let ahead = self.wanted.runs.pop().unwrap_or(Address::of(self.totals));
        let (local, open, totals) = (self.local, self.open, &mut *self.totals);
        let len = totals.len();
        let local = [&local[0][..len], &local[1][..len], &local[K::DIMENSIONS - 1][..len]];
        // Past the end the last vector repeats, so an odd one is both halves of its pair.
        let last = open[open.len() - 1];
        let vectors_from = |place: usize| {
            [place, place + 1].map(|place| usize::from(open.get(place).copied().unwrap_or(last)))
        };
        // Each turn locates the next one's cells, which hides that long chain behind the sampling.
        let mut next = locate::<K, L, T>(bases, &local, ratio, vectors_from(0));
        if T::VECTORS == 1 {
            // If the optimiser sees how the first is made, it moves the chain back to where it is used.
            next = std::hint::black_box(next);
        }
        let mut place = 0;
        while place < open.len() {
            let (vectors, later) = (vectors_from(place), vectors_from(place + T::VECTORS));
            let (cell, hashes) =
                std::mem::replace(&mut next, locate::<K, L, T>(bases, &local, ratio, later));
            let mut noise = kernel.sample_hashed(&cell, hashes, scale);
            if is_ridged {
                branch();
                noise = -noise.abs();
            }
            let mut total = start;
            if !is_first {
                branch();
                total = T::read(totals, vectors);
            }
            total = total + noise;
            if is_last {
                branch();
                total = flush(total);
            }
            total.write(totals, vectors);
            for part in 0..T::VECTORS {
                ahead.plus(vectors[part] * L::LANES).fetch();
            }
            place += T::VECTORS;
        }
    }
}
