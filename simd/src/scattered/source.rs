//! Sources at any positions.

use noiseloom_compiler::program::source::{Site, Source, SourceKind};
use noiseloom_compiler::request::{ActiveSource, SourceKernel, WithSource};

use super::locate::Located;
use super::locate::Locator;
use super::strip::Strip;
use super::strip::strip_vectors;
use crate::lanes::{Simd, floats_mut, vectorize};

/// Writes a source's values in a located block.
pub fn sample_source<L: Simd>(
    locator: &Locator<L>,
    strip: &mut Strip<L>,
    active: &ActiveSource<'_>,
    into: &mut [L],
) {
    let (source, into) = (active.source, floats_mut(into));
    let located = &locator.located(&source.map, source.dimensions);
    active.dispatch(SampleSource(Sites { located, strip, source, len: into.len() }, into));
}

/// Writes its derivatives and then its values.
pub fn source_slopes<L: Simd>(
    located: &Located<'_>,
    strip: &mut Strip<L>,
    active: &ActiveSource<'_>,
    into: &mut [&mut [f32]; 6],
) {
    let sites = Sites { located, strip, source: active.source, len: into[0].len() };
    active.dispatch(SlopeSource(sites, into));
}

/// Where a source is read in a block of `len` samples.
struct Sites<'a, L: Simd> {
    located: &'a Located<'a>,
    strip: &'a mut Strip<L>,
    source: &'a Source,
    len: usize,
}

impl<L: Simd> Sites<'_, L> {
    /// Visits the site of each vector, with its first sample.
    #[inline(always)]
    fn for_each(self, mut visit: impl FnMut(usize, &Site<L>)) {
        let Self { located, strip, source, len } = self;
        let (lattice, mut first) = ((&source.lattice, &source.lattice.bias), 0);
        while first < len {
            let vectors = strip_vectors::<L>().min((len - first) / L::LANES);
            let positions = match source.kind {
                SourceKind::Lite(_) => strip.unplaced(vectors),
                SourceKind::Olsen(_)
                | SourceKind::Pattern(_)
                | SourceKind::Place(..)
                | SourceKind::Data(..)
                | SourceKind::Noise4(..) => strip.place(located, lattice, first, vectors),
            };
            for &at in positions {
                let (local, fourth) = (located.local_at(first), L::load(&located.fourth[first..]));
                visit(first, &Site { at, local, fourth });
                first += L::LANES;
            }
        }
    }
}

struct SampleSource<'a, L: Simd>(Sites<'a, L>, &'a mut [f32]);

impl<L: Simd> WithSource for SampleSource<'_, L> {
    type Output = ();

    fn with<K: SourceKernel>(self, kernel: &K) {
        let Self(sites, into) = self;
        vectorize!(L, move || {
            sites.for_each(
                #[inline(always)]
                |first, site| kernel.sample(site).store(&mut into[first..]),
            );
        });
    }
}

struct SlopeSource<'a, 'b, L: Simd>(Sites<'a, L>, &'a mut [&'b mut [f32]; 6]);

impl<L: Simd> WithSource for SlopeSource<'_, '_, L> {
    type Output = ();

    fn with<K: SourceKernel>(self, kernel: &K) {
        let Self(sites, into) = self;
        vectorize!(L, move || {
            sites.for_each(
                #[inline(always)]
                |first, site| {
                    let results = kernel.slopes(site);
                    for part in 0..4 {
                        results[part].store(&mut into[part][first..]);
                    }
                },
            );
        });
    }
}
