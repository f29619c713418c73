//! Gradients and nearest points at any positions. The first step that needs a query's results
//! computes them all for the block, and the others copy theirs.

use std::num::Wrapping;

use noiseloom_compiler::program::field::{add_sloped_noise, nearest, start_slopes};
use noiseloom_compiler::program::query::{Ask, Sample, Subject};
use noiseloom_compiler::program::source::Site;
use noiseloom_compiler::request::ActiveField;
use noiseloom_kernels::dual::Dual;
use noiseloom_kernels::fractal::Shape;

use super::kernels;
use super::locate::Located;
use super::locate::Locator;
use super::source::source_slopes;
use super::strip::Strip;
use super::strip::{STRIP, strip_vectors};
use crate::context::Context;
use crate::lanes::{Simd, floats_mut, reserve, vectorize};
use crate::tape::{Operand, Shared};

/// The room for each of a query's results in a block.
type Parts<'a> = [&'a mut [f32]; 6];

/// The results of the last query.
pub struct Responses<L: Simd> {
    /// Its [`Shared::number`].
    held: Option<u32>,
    parts: [Vec<L>; 6],
    /// These are large, and most programs ask for no slopes.
    wide: Option<Box<Slopes<L>>>,
    narrow: Option<Box<Slopes<L::Narrow>>>,
}

impl<L: Simd> Default for Responses<L> {
    fn default() -> Self {
        Self { held: None, parts: Default::default(), wide: None, narrow: None }
    }
}

impl<L: Simd> Responses<L> {
    /// Begins a block.
    pub fn forget(&mut self) {
        self.held = None;
    }

    /// Whether these are the results of that query.
    pub fn holds(&self, shared: Shared) -> bool {
        self.held == Some(shared.number)
    }

    /// Writes the one of the results that a step takes.
    pub fn copy(&self, sample: &Sample<Operand>, into: &mut [L]) {
        vectorize!(L, || {
            for (into, &result) in into.iter_mut().zip(&self.parts[sample.part]) {
                *into = sample.settle(result);
            }
        });
    }

    /// Computes a query's results for a located block of this many vectors.
    pub fn compute(
        &mut self,
        context: &Context<'_>,
        locator: &Locator<L>,
        subject: Subject,
        shared: Shared,
        vectors: usize,
    ) {
        self.held = Some(shared.number);
        let Context { instance, detail, .. } = *context;
        let (map, dimensions) = instance.program.code.map_of(subject);
        let located = &locator.located(map, dimensions);
        let parts = &mut self.parts.each_mut().map(|part| floats_mut(reserve(part, vectors)));
        match subject {
            Subject::Field(index) if shared.ask == Ask::Nearest => {
                nearest_points::<L>(context, index, located, parts);
            }
            Subject::Field(index) => {
                let active = instance.field(index, detail);
                if const { L::IS_FALLBACK } {
                    one_by_one(located, parts, &|anchors, local, _| active.slopes(anchors, local));
                } else if active.field.kernel.is_small() {
                    self.wide.get_or_insert_default().of_field(&active, located, parts);
                } else {
                    self.narrow.get_or_insert_default().of_field(&active, located, parts);
                }
            }
            Subject::Source(index) => {
                let active = instance.source(index, detail);
                if const { L::IS_FALLBACK } {
                    one_by_one(located, parts, &|anchors, local, fourth| {
                        active.slopes(Site { fourth, ..active.source.site(anchors, &local) })
                    });
                } else {
                    source_slopes(
                        located,
                        &mut self.narrow.get_or_insert_default().strip,
                        &active,
                        parts,
                    );
                }
            }
        }
    }
}

fn nearest_points<L: Simd>(
    context: &Context<'_>,
    index: usize,
    located: &Located<'_>,
    parts: &mut Parts<'_>,
) {
    let field = &context.instance.program.code.fields[index];
    let [x, y, z] = context.instance.origins[field.first_octave];
    vectorize!(L, || {
        for first in (0..parts[0].len()).step_by(L::LANES) {
            let (anchors, local) = (located.anchors_at::<L>(first), located.local_at::<L>(first));
            let results = nearest(field, &[x.splat(), y.splat(), z.splat()], &anchors, &local);
            for part in 0..6 {
                results[part].store(&mut parts[part][first..]);
            }
        }
    });
}

/// The derivatives and the value, from one sample's anchors, local and fourth coordinates.
type SlopesAt<'a> = &'a dyn Fn(&[Wrapping<i32>; 3], [f32; 3], f32) -> [f32; 4];

fn one_by_one(located: &Located<'_>, parts: &mut Parts<'_>, slopes: SlopesAt<'_>) {
    for sample in 0..parts[0].len() {
        let (anchors, local) = located.sample(sample);
        parts
            .iter_mut()
            .zip(slopes(&anchors, local, located.fourth[sample]))
            .for_each(|(part, result)| part[sample] = result);
    }
}

/// The memory for derivatives in lanes of `L`.
struct Slopes<L: Simd> {
    strip: Strip<L>,
    /// The parts of the sums on the strip, and of one octave's noise.
    totals: [[L; 4]; STRIP],
    weights: [[L; 4]; STRIP],
    noise: [[L; 4]; STRIP],
}

impl<L: Simd> Default for Slopes<L> {
    fn default() -> Self {
        let zeros = [[L::zeroed(); 4]; STRIP];
        Self { strip: Strip::default(), totals: zeros, weights: zeros, noise: zeros }
    }
}

impl<L: Simd> Slopes<L> {
    /// Writes a field's derivatives and then its values.
    fn of_field(&mut self, active: &ActiveField<'_>, located: &Located<'_>, parts: &mut Parts<'_>) {
        let (Self { strip, totals, weights, noise }, field) = (self, active.field);
        vectorize!(L, move || {
            let ([total, weight], len) = (start_slopes(L::splat(active.start)), parts[0].len());
            for first in (0..len).step_by(strip_vectors::<L>() * L::LANES) {
                let vectors = strip_vectors::<L>().min((len - first) / L::LANES);
                let totals = &mut totals[..vectors];
                totals.fill(total);
                if field.shape != Shape::Plain {
                    weights[..vectors].fill(weight);
                }
                for (index, (octave, origin)) in
                    active.octaves.iter().zip(active.origins).enumerate()
                {
                    let coefficients = &active.coefficients[index];
                    let (finder, scale) =
                        (octave.cell_finder(origin), L::splat(coefficients.scale));
                    let positions = strip.place(located, (octave, origin), first, vectors);
                    if field.shape == Shape::Plain {
                        kernels::slopes(field.kernel, &finder, positions, &scale, totals);
                        continue;
                    }
                    noise[..vectors].fill([L::splat(0.0); 4]);
                    kernels::slopes(field.kernel, &finder, positions, &scale, noise);
                    let coefficients = coefficients.splat();
                    for vector in 0..vectors {
                        let (sum, noise) =
                            ([totals[vector], weights[vector]], Dual::from_parts(noise[vector], 3));
                        [totals[vector], weights[vector]] =
                            add_sloped_noise(sum, 3, field.shape, noise, &coefficients);
                    }
                }
                for part in 0..4 {
                    for (into, total) in
                        parts[part][first..].chunks_exact_mut(L::LANES).zip(&*totals)
                    {
                        total[part].store(into);
                    }
                }
            }
        });
    }
}
