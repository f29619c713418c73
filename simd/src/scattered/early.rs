//! Stops a noise between its octaves, in the vectors where the others cannot matter.

use noiseloom_compiler::schedule::agenda::Sequel;
use noiseloom_kernels::fractal::{Coefficients, Sum};
use noiseloom_kernels::interval::Interval;

use super::packing::Packing;
use crate::cover::{LaneBits, all_lanes};
use crate::lanes::{Simd, reserve, vectorize};
use crate::registers::{Input, Others};
use crate::tape::Operand;

/// Sums of octaves seldom reach more than this share of their range.
const USUAL_REACH: f32 = 0.7;

/// The sizes of a noise between which it matters, for each sample of a block.
pub struct Thresholds<L> {
    /// Set if they are the same for all samples.
    uniform: Option<Interval<f32>>,
    ends: [Vec<L>; 2],
    spare: Vec<L>,
}

impl<L> Default for Thresholds<L> {
    fn default() -> Self {
        Self { uniform: None, ends: Default::default(), spare: Vec::new() }
    }
}

impl<L: Simd> Thresholds<L> {
    /// Finds those of some `vectors`, in a block that has `len`.
    pub fn set(
        &mut self,
        sequel: &Sequel<Operand>,
        registers: Others<'_, L>,
        vectors: &[u16],
        len: usize,
    ) {
        // The last links often read only constants and parameters.
        let (mut links, mut shared) = (&sequel.links[..], sequel.last_thresholds());
        while let [earlier @ .., last] = links
            && let Some(link) = last.map(|operand| registers.input(operand).uniform()).transpose()
        {
            (links, shared) = (earlier, link.undo(shared));
        }
        self.uniform = links.is_empty().then_some(shared);
        if links.is_empty() {
            return;
        }
        let [lows, highs] = self.ends.each_mut().map(|ends| reserve(ends, len));
        vectorize!(L, || {
            for (index, link) in links.iter().rev().enumerate() {
                let link = link.map(|operand| registers.input(operand));
                macro_rules! each {
                    (|$vector:ident| $link:expr, $after:expr) => {
                        for $vector in vectors.iter().map(|&vector| usize::from(vector)) {
                            Interval { low: lows[$vector], high: highs[$vector] } =
                                $link.undo($after);
                        }
                    };
                }
                if let Some(link) = link.map(Input::uniform).transpose() {
                    // What depends on the operand alone is then done once.
                    let link = link.map(L::splat);
                    each!(|at| link, Interval { low: lows[at], high: highs[at] });
                } else {
                    each!(
                        |at| link.map(
                            #[inline(always)]
                            |input| input.get(at)
                        ),
                        match index {
                            0 => shared.splat(),
                            _ => Interval { low: lows[at], high: highs[at] },
                        }
                    );
                }
            }
        });
    }

    pub fn pack(&mut self, packing: &Packing) {
        for ends in self.ends.iter_mut().filter(|_| self.uniform.is_none()) {
            packing.pack(ends, &mut self.spare);
            std::mem::swap(ends, &mut self.spare);
        }
    }

    /// Whether a test before the octave with the coefficients `next` is likely to decide anything.
    pub fn may_decide(
        &self,
        start: f32,
        first: &Coefficients<f32>,
        next: &Coefficients<f32>,
    ) -> bool {
        let Some(Interval { low, high }) = self.uniform else { return true };
        let half = |rest: Interval<f32>| (rest.high - rest.low) / 2.0;
        let middle = start + first.rest.low + half(first.rest);
        let reach = USUAL_REACH * (half(first.rest) - half(next.rest)) - half(next.rest);
        middle - reach <= low || middle + reach >= high
    }

    /// Takes out of `open` the vectors whose needed lanes are decided, whatever the octaves from
    /// `next` on add. Their totals stay on their side of the thresholds, and within `range`.
    pub fn retire(
        &self,
        open: &mut Vec<u16>,
        masks: Option<&[LaneBits]>,
        (totals, weights): (&mut [L], Option<&[L]>),
        next: &Coefficients<f32>,
        range: Interval<f32>,
    ) {
        let (vectors, len) = (&mut open[..], totals.len());
        let kept = vectorize!(L, || {
            let (next, mut kept) = (next.splat::<L>(), 0);
            macro_rules! each {
                (|$vector:ident| $thresholds:expr, $outlook:expr $(, |$below:ident| $total:expr)?) => {
                    for index in 0..vectors.len() {
                        let $vector = usize::from(vectors[index]);
                        let (Interval { low, high }, outlook): (Interval<L>, Interval<L>) = ($thresholds, $outlook);
                        let below = outlook.high.less_or_equal(low);
                        let is_open = !L::bitmask(below | high.less_or_equal(outlook.low)) as LaneBits
                            & masks.map_or(all_lanes::<L>(), |masks| masks[$vector]) != 0;
                        $(if !is_open {
                            let $below = below;
                            totals[$vector] = $total;
                        })?
                        vectors[kept] = $vector as u16;
                        kept += usize::from(is_open);
                    }
                };
            }
            // Without weights, the total so far is itself among the sums that may come.
            let rest = Sum::new(L::splat(0.0)).outlook(&next);
            match (weights, self.uniform) {
                (None, Some(shared)) => {
                    each!(|at| shared.splat(), Interval::point(totals[at]).plus(rest))
                }
                (None, None) => {
                    let (lows, highs) = (&self.ends[0][..len], &self.ends[1][..len]);
                    each!(
                        |at| Interval { low: lows[at], high: highs[at] },
                        Interval::point(totals[at]).plus(rest)
                    );
                }
                (Some(weights), shared) => each!(
                    |at| match shared {
                        Some(shared) => shared.splat(),
                        None => Interval { low: self.ends[0][at], high: self.ends[1][at] },
                    },
                    Sum { total: totals[at], weight: weights[at] }.outlook(&next),
                    |below| L::select(below, L::splat(range.low), L::splat(range.high))
                ),
            }
            kept
        });
        open.truncate(kept);
    }
}
