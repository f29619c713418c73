//! Gradients and nearest points at any positions. The first step that needs a query's results
//! computes them all for the block, and the others copy theirs.
//!
//! A kernel on dual numbers takes ten times as long to build as the kernel itself. So a large one is
//! built for [`Simd::Narrow`] alone, from code that knows nothing of the block's own lanes.

use std::num::Wrapping;

use noiseloom_compiler::program::Instruction;
use noiseloom_compiler::query::{self, Anchors, Ask, Subject, VALUE};
use noiseloom_compiler::request::ActiveField;
use noiseloom_compiler::source::{Source, SourceKernel, WithSource};
use noiseloom_kernels::arithmetic::flush;
use noiseloom_kernels::lanes::{Int, Real};
use noiseloom_kernels::lattice::LatticeCoordinate;
use noiseloom_kernels::{Kernel, WithKernel};

use super::{Block, Context, Machine};
use crate::lanes::{Simd, floats, floats_mut, reserve};
use crate::tape::{Shared, Step};

/// The results of the last query.
pub struct Responses<L> {
    /// Its [`Shared::number`].
    pub held: Option<usize>,
    parts: [Vec<L>; 6],
    /// For each octave, where the block's shared anchors lie.
    bases: Vec<[LatticeCoordinate<f32>; 3]>,
}

impl<L> Default for Responses<L> {
    fn default() -> Self {
        Self { held: None, parts: Default::default(), bases: Vec::new() }
    }
}

impl<L: Simd> Machine<L> {
    /// Computes a step that is one of a query's results.
    pub(super) fn answer(
        &mut self,
        context: &Context<'_>,
        step: &Step,
        shared: Shared,
        block: &Block<'_, L>,
        into: &mut [L],
    ) {
        if self.responses.held != Some(shared.number) {
            let mut responses = std::mem::take(&mut self.responses);
            self.respond(context, step, shared.ask, block, &mut responses);
            self.responses = Responses { held: Some(shared.number), ..responses };
        }
        let parts = &self.responses.parts;
        L::vectorize(
            #[inline(always)]
            || match step.instruction {
                Instruction::Answer(answer, _) => {
                    for (into, &result) in into.iter_mut().zip(&parts[answer.part]) {
                        *into = answer.settle(result);
                    }
                }
                _ => {
                    for (into, &result) in into.iter_mut().zip(&parts[VALUE]) {
                        *into = flush(result);
                    }
                }
            },
        );
    }

    fn respond(
        &mut self,
        context: &Context<'_>,
        step: &Step,
        ask: Ask,
        block: &Block<'_, L>,
        responses: &mut Responses<L>,
    ) {
        let (subject, vectors) =
            (self.locate(context, step, block), block.len().div_ceil(L::LANES));
        let (map, dimensions) = context.instance.program.code.map_of(subject);
        let anchors = [0, 1, 2].map(|axis| match self.axes[axis].shared_anchor {
            _ if !map.reads(axis) => Ok(0),
            Some(Wrapping(anchor)) => Ok(anchor),
            None => Err(floats(&self.axes[axis].anchors)),
        });
        let local = [0, 1, dimensions - 1].map(|axis| floats(&self.local[axis]));
        let parts = responses.parts.each_mut().map(|part| floats_mut(reserve(part, vectors)));
        let mut sites = Sites { anchors, local, parts };

        let index = match subject {
            Subject::Field(index) => index,
            Subject::Source(index) => {
                let active = context.instance.source(index, context.detail);
                if const { L::Narrow::HAS_DUALS } {
                    return active.dispatch(Slopes::<L::Narrow, _>(
                        sites,
                        active.source,
                        std::marker::PhantomData,
                    ));
                }
                return sites.one_by_one(|anchors, local| {
                    active.slopes(active.source.site(anchors, &local))
                });
            }
        };
        let active = context.instance.field(index, context.detail);
        let field = active.field;
        if ask == Ask::Nearest {
            let [x, y, z] = context.instance.origins[field.first_octave];
            return L::vectorize(
                #[inline(always)]
                || {
                    for first in (0..sites.len()).step_by(L::LANES) {
                        let (anchors, local) = sites.load::<L>(first);
                        sites.store(
                            first,
                            query::nearest(
                                field,
                                &[x.splat(), y.splat(), z.splat()],
                                &anchors,
                                &local,
                            ),
                        );
                    }
                },
            );
        }
        if const { !L::HAS_DUALS } {
            return sites.one_by_one(|anchors, local| active.slopes(anchors, local));
        }
        let bases = self.shared_anchors(map).map(|anchors| {
            let octaves = active.octaves.iter().zip(active.origins);
            responses.bases.clear();
            responses
                .bases
                .extend(octaves.map(|(octave, origin)| octave.bases(origin, 3, Some(&anchors))));
            &responses.bases[..]
        });
        field.kernel.dispatch(Slopes::<L, _>(sites, (&active, bases), std::marker::PhantomData));
    }
}

/// A located block and the room for its results, as floats.
struct Sites<'a> {
    /// Along each axis, the one that all share, or else the bits of each.
    anchors: [Result<i32, &'a [f32]>; 3],
    local: [&'a [f32]; 3],
    parts: [&'a mut [f32]; 6],
}

impl Sites<'_> {
    #[inline(always)]
    fn len(&self) -> usize {
        self.parts[0].len()
    }

    #[inline(always)]
    fn load<L: Simd>(&self, first: usize) -> ([L::Int; 3], [L; 3]) {
        let (mut anchors, mut local) = ([L::Int::splat(0); 3], [L::splat(0.0); 3]);
        for axis in 0..3 {
            anchors[axis] = match self.anchors[axis] {
                Ok(shared) => L::Int::splat(shared),
                Err(each) => L::load(&each[first..]).to_bits(),
            };
            local[axis] = L::load(&self.local[axis][first..]);
        }
        (anchors, local)
    }

    #[inline(always)]
    fn store<L: Simd, const PARTS: usize>(&mut self, first: usize, results: [L; PARTS]) {
        for part in 0..PARTS {
            results[part].store(&mut self.parts[part][first..]);
        }
    }

    fn one_by_one(&mut self, slopes: impl Fn(&[Wrapping<i32>; 3], [f32; 3]) -> [f32; 4]) {
        for sample in 0..self.len() {
            let anchors = self
                .anchors
                .map(|along| along.map_or_else(|each| Real::to_bits(each[sample]), Wrapping));
            let results = slopes(&anchors, self.local.map(|along| along[sample]));
            self.parts.iter_mut().zip(results).for_each(|(part, result)| part[sample] = result);
        }
    }
}

/// Computes the slopes of a `T` in lanes of `L`.
struct Slopes<'a, L, T>(Sites<'a>, T, std::marker::PhantomData<L>);

type FieldAndBases<'a> = (&'a ActiveField<'a>, Option<&'a [[LatticeCoordinate<f32>; 3]]>);

impl<L: Simd> WithKernel for Slopes<'_, L, FieldAndBases<'_>> {
    type Output = ();

    fn with<K: Kernel>(self, kernel: K) {
        fn run<L: Simd, K: Kernel>(
            kernel: K,
            mut sites: Sites<'_>,
            (active, bases): FieldAndBases<'_>,
        ) {
            L::vectorize(
                #[inline(always)]
                || {
                    for first in (0..sites.len()).step_by(L::LANES) {
                        let (own, local) = sites.load::<L>(first);
                        let anchors = match bases {
                            Some(bases) => Anchors::Shared(bases),
                            None => Anchors::Each(&own),
                        };
                        sites.store(first, query::slopes(kernel, active, anchors, local));
                    }
                },
            );
        }
        if const { L::HAS_DUALS && K::IS_SMALL } {
            run::<L, K>(kernel, self.0, self.1);
        } else if const { L::HAS_DUALS } {
            run::<L::Narrow, K>(kernel, self.0, self.1);
        }
    }
}

impl<L: Simd> WithSource for Slopes<'_, L, &Source> {
    type Output = ();

    fn with<K: SourceKernel>(self, kernel: &K) {
        let Self(mut sites, source, _) = self;
        L::vectorize(
            #[inline(always)]
            || {
                for first in (0..sites.len()).step_by(L::LANES) {
                    let (anchors, local) = sites.load::<L>(first);
                    sites.store(first, kernel.slopes(&source.site(&anchors, &local)));
                }
            },
        );
    }
}
