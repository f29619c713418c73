//! Takes a sample through the other parts of this folder, for the samples of a block that need it.

use noiseloom_compiler::program::query::{Sample, Subject};
use noiseloom_compiler::request::ActiveField;
use noiseloom_compiler::schedule::agenda::Sequel;
use noiseloom_kernels::fractal::Shape;
use noiseloom_kernels::interval::Interval;

use super::early::Thresholds;
use super::locate::Locator;
use super::noise::OctavePasses;
use super::packing::Packing;
use super::queries::Responses;
use super::source::sample_source;
use super::strip::Strip;
use crate::block::prefetch::Wanted;
use crate::context::Context;
use crate::cover::LaneBits;
use crate::lanes::{Simd, floats_mut, reserve, vectorize};
use crate::registers::Others;
use crate::tape::{Operand, Step};

/// The memory for sampling at any positions.
pub struct Scattered<L: Simd> {
    pub locator: Locator<L>,
    packing: Packing,
    /// The packed samples, and their results.
    packed: (Locator<L>, Vec<L>),
    sums: Sums<L>,
    responses: Responses<L>,
    source_strip: Strip<L>,
}

/// The memory for adding up a field's octaves.
struct Sums<L: Simd> {
    octaves: OctavePasses<L>,
    thresholds: Thresholds<L>,
    /// The vectors that are still being computed.
    open: Vec<u16>,
}

impl<L: Simd> Default for Scattered<L> {
    fn default() -> Self {
        Self {
            locator: Locator::default(),
            packing: Packing::default(),
            packed: Default::default(),
            sums: Sums {
                octaves: OctavePasses::default(),
                thresholds: Thresholds::default(),
                open: Vec::new(),
            },
            responses: Responses::default(),
            source_strip: Strip::default(),
        }
    }
}

impl<L: Simd> Scattered<L> {
    /// Begins a block.
    pub fn forget(&mut self) {
        self.locator.forget();
        self.responses.forget();
    }

    /// Computes a step that the locator has located. With `masks`, the samples whose bits are clear
    /// may get a stand-in.
    pub fn sample(
        &mut self,
        context: &Context<'_>,
        wanted: &mut Wanted,
        (step, sample): (&Step, &Sample<Operand>),
        masks: Option<&[LaneBits]>,
        sequel: Option<(&Sequel<Operand>, Others<'_, L>)>,
        into: &mut [L],
    ) {
        let (program, subject) = (context.instance.program, sample.query.subject);
        let Self { locator, packing, packed: (packed, results), sums, responses, source_strip } =
            self;
        let (stand_in, plain) = (
            program.stand_in(step.value),
            match (step.shared, subject) {
                (None, Subject::Field(index)) => {
                    Some(context.instance.field(index, context.detail))
                }
                (Some(_), _) | (None, Subject::Source(_)) => None,
            },
        );
        sums.open.clear();
        match masks {
            Some(masks) => {
                packing.set::<L>(masks);
                sums.open.extend(&packing.vectors);
            }
            None => sums.open.extend(0..into.len() as u16),
        }
        let range = sequel.filter(|_| plain.is_some()).map(|(sequel, registers)| {
            sums.thresholds.set(sequel, registers, &sums.open, into.len());
            program.bounds[step.value.index()]
        });

        let is_packed =
            masks.is_some() && plain.is_none_or(|active| pays_to_pack::<L>(&active, packing));
        let (locator, masks, own) = if is_packed {
            let vectors = packing.packed_vectors::<L>();
            packed.pack(locator, program.code.map_of(subject), packing);
            range.inspect(|_| sums.thresholds.pack(packing));
            sums.open.clear();
            sums.open.extend(0..vectors as u16);
            (&*packed, None, &mut reserve(results, vectors + 1)[..vectors])
        } else {
            if masks.is_some() {
                vectorize!(L, || into.fill(L::splat(stand_in)));
            }
            (&*locator, masks, &mut *into)
        };
        match (plain, step.shared, subject) {
            (Some(active), ..) => sums.add_octaves(locator, wanted, &active, masks, range, own),
            (None, Some(shared), _) => {
                if !responses.holds(shared) {
                    responses.compute(context, locator, subject, shared, own.len());
                }
                responses.copy(sample, own);
            }
            (None, None, Subject::Source(index) | Subject::Field(index)) => {
                sample_source(
                    locator,
                    source_strip,
                    &context.instance.source(index, context.detail),
                    own,
                );
            }
        }
        if is_packed {
            packing.unpack(results, stand_in, into);
        }
    }
}

/// Packing a vector and its result takes about a third as long as an octave in 3D.
fn pays_to_pack<L: Simd>(active: &ActiveField<'_>, packing: &Packing) -> bool {
    let saved = packing.vectors.len() - packing.packed_vectors::<L>();
    saved * active.octaves.len() * active.field.kernel.dimensions > packing.vectors.len()
}

impl<L: Simd> Sums<L> {
    /// Computes the open vectors. With the field's `range`, the thresholds are set.
    fn add_octaves(
        &mut self,
        locator: &Locator<L>,
        wanted: &mut Wanted,
        active: &ActiveField<'_>,
        masks: Option<&[LaneBits]>,
        range: Option<Interval<f32>>,
        totals: &mut [L],
    ) {
        let Self { octaves, thresholds, open } = self;
        if active.octaves.is_empty() {
            return floats_mut(totals).fill(active.start);
        }
        for (index, next) in active.coefficients.iter().enumerate() {
            if let Some(range) = range
                && thresholds.may_decide(active.start, &active.coefficients[0], next)
            {
                if index == 0 {
                    octaves.start(active, open, totals);
                }
                let weights =
                    matches!(active.field.shape, Shape::Weighted(_)).then(|| octaves.weights());
                thresholds.retire(open, masks, (totals, weights), next, range);
            }
            if open.is_empty() {
                return;
            }
            octaves.add(locator, wanted, active, index, open, totals);
        }
    }
}
