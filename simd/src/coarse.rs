//! Fills the buffer of an interpolation: runs its source over the corners, and blends along one axis
//! after another.

use noiseloom_compiler::request::{Grid, Line};
use noiseloom_kernels::functions::fade;
use noiseloom_kernels::lanes::Int;

use crate::buffers::Blending;
use crate::context::Context;
use crate::lanes::{MAX_LANES, Simd, reserve, vectorize};
use crate::machine::Machine;
use crate::plan::CoarsePlan;
use crate::stages::{Array, Results};

impl<L: Simd> Machine<L> {
    pub fn fill_coarse(&mut self, context: &Context<'_>, coarse: &CoarsePlan, section: &Grid) {
        let mut blending = std::mem::take(&mut self.blending);
        let Blending { lines, arrays } = &mut blending;
        let mut size = [1; 3];
        for (axis, buffers) in &coarse.axes {
            let line = &mut lines[axis.world];
            line.set(context.instance.program, axis, section);
            size[axis.world] = line.corners.len() as u32;
            for (part, buffer) in buffers.iter().enumerate() {
                let Some(buffer) = buffer.map(|index| &mut self.buffers.all[index]) else {
                    continue;
                };
                buffer.samples = buffer.take();
                let samples = reserve(&mut buffer.samples, line.corners.len() + MAX_LANES);
                samples.iter_mut().zip(line.corner_parts(part)).for_each(|(into, it)| *into = it);
            }
        }
        // The tape reads no position, so only the size of this grid counts.
        let (corners, len) = (Grid { step: [1; 3], origin: [0; 3], size, ..*section }, count(size));
        reserve(&mut arrays[0], len + MAX_LANES);
        let results = Results::Buffers(&mut arrays[..1]);
        self.run_stage(context, &coarse.tape, &corners, Array { size, section: [0; 3] }, results);

        let buffer = &mut self.buffers.all[coarse.buffer];
        buffer.keep_corners(&arrays[0][..len], size, lines);
        for (place, (axis, _)) in coarse.axes.iter().enumerate() {
            let [from, spare] = arrays;
            let is_last = place + 1 == coarse.axes.len();
            let into = if is_last { &mut buffer.samples } else { &mut *spare };
            let run = size[..axis.world].iter().map(|&side| side as usize).product();
            size[axis.world] = section.size[axis.world];
            let into = reserve(into, count(size) + MAX_LANES);
            blend::<L>(from, &lines[axis.world], (run, count(size)), into);
            std::mem::swap(from, spare);
        }
        self.blending = blending;
    }
}

fn count(size: [u32; 3]) -> usize {
    size.iter().map(|&side| side as usize).product()
}

/// Writes `len` values, blended along a line whose neighbours lie `run` apart. Both arrays have slack
/// for a vector.
fn blend<L: Simd>(from: &[f32], line: &Line, (run, len): (usize, usize), into: &mut [f32]) {
    let (samples, corners) = (line.lows.len(), line.corners.len());
    vectorize!(L, || {
        for outer in 0..len / (run * samples) {
            let (from, into) = (&from[outer * corners * run..], &mut into[outer * samples * run..]);
            if run == 1 {
                let (from, one) = (&from[..corners], L::Int::splat(1));
                for first in (0..samples).step_by(L::LANES) {
                    let (mut lows, mut fractions) = ([0.0; MAX_LANES], [0.0; MAX_LANES]);
                    for lane in 0..L::LANES.min(samples - first) {
                        lows[lane] = f32::from_bits(line.lows[first + lane]);
                        fractions[lane] = line.fractions[first + lane];
                    }
                    let lows = L::load(&lows).to_bits();
                    let (low, high) = (L::gather(from, lows), L::gather(from, lows + one));
                    fade(L::load(&fractions), low, high).store(&mut into[first..]);
                }
                continue;
            }
            for (sample, (&low, &fraction)) in line.lows.iter().zip(&line.fractions).enumerate() {
                let (low, padded) = (low as usize * run, run.next_multiple_of(L::LANES));
                let high = low + if fraction > 0.0 { run } else { 0 };
                let [low, high] =
                    [low, high].map(|first| from[first..][..padded].chunks_exact(L::LANES));
                let into = into[sample * run..][..padded].chunks_exact_mut(L::LANES);
                for (into, (low, high)) in into.zip(low.zip(high)) {
                    fade(L::splat(fraction), L::load(low), L::load(high)).store(into);
                }
            }
        }
    });
}
