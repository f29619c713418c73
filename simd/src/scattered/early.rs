//! Stops a noise between its octaves, in the vectors where the others cannot matter.

use noiseloom_compiler::schedule::agenda::Sequel;
use noiseloom_kernels::fractal::{Coefficients, Sum};
use noiseloom_kernels::interval::Interval;

use super::packing::Packing;
use crate::cover::{LaneBits, all_lanes};
use crate::lanes::{Simd, reserve, vectorize};
use crate::registers::Registers;
use crate::tape::Operand;

/// Sums of octaves seldom reach more than this share of their range.
const USUAL_REACH: f32 = 0.7;

/// The sizes of a noise between which it matters, for each sample of a block.
pub struct Thresholds<L> {
    /// Set if they are the same for all samples.
    uniform: Option<Interval<f32>>,
    ends: [Vec<L>; 2],
    spare: Vec<L>,
    /// The vectors that a test has just decided.
    decided: Vec<u16>,
}

impl<L> Default for Thresholds<L> {
    fn default() -> Self {
        Self { uniform: None, ends: Default::default(), spare: Vec::new(), decided: Vec::new() }
    }
}

impl<L: Simd> Thresholds<L> {
    /// Finds those of some `vectors`, in a block that has `len`.
    pub fn set(
        &mut self,
        sequel: &Sequel<Operand>,
        registers: &Registers<L>,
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
                for vector in vectors.iter().map(|&vector| usize::from(vector)) {
                    let after = match index {
                        0 => shared.splat(),
                        _ => Interval { low: lows[vector], high: highs[vector] },
                    };
                    let link = link.map(
                        #[inline(always)]
                        |input| input.get(vector),
                    );
                    Interval { low: lows[vector], high: highs[vector] } = link.undo(after);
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
    /// `next` on add. Their totals become the end of `range` that lies on their side.
    pub fn retire(
        &mut self,
        open: &mut Vec<u16>,
        masks: Option<&[LaneBits]>,
        (totals, weights): (&mut [L], Option<&[L]>),
        next: &Coefficients<f32>,
        range: Interval<f32>,
    ) {
        let (decided, uniform, [lows, highs]) =
            (reserve(&mut self.decided, open.len()), self.uniform, &self.ends);
        let kept = vectorize!(L, || {
            let (next, shared) = (next.splat::<L>(), uniform.unwrap_or_default().splat());
            macro_rules! sides {
                ($vector:ident) => {{
                    let weight =
                        if let Some(weights) = weights { weights[$vector] } else { L::splat(1.0) };
                    let outlook = Sum { total: totals[$vector], weight }.outlook(&next);
                    let Interval { low, high } = match uniform {
                        Some(_) => shared,
                        None => Interval { low: lows[$vector], high: highs[$vector] },
                    };
                    (outlook.high.less_or_equal(low), high.less_or_equal(outlook.low))
                }};
            }
            let mut kept = 0;
            for index in 0..open.len() {
                let vector = usize::from(open[index]);
                let (below, above) = sides!(vector);
                let needed = masks.map_or(all_lanes::<L>(), |masks| masks[vector]);
                (open[kept], decided[index - kept]) = (vector as u16, vector as u16);
                kept += usize::from(!L::bitmask(below | above) & u32::from(needed) != 0);
            }
            for vector in decided[..open.len() - kept].iter().map(|&vector| usize::from(vector)) {
                totals[vector] =
                    L::select(sides!(vector).0, L::splat(range.low), L::splat(range.high));
            }
            kept
        });
        open.truncate(kept);
    }
}
