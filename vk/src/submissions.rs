//! Cuts a runner's work into batches that each take little time and memory.

use std::iter;

use noiseloom_compiler::request::Grid;

use crate::allotment::pyramid_bytes;
use crate::batch::layout;
use crate::cost::Cost;
use crate::split::pieces;
use crate::{Job, Slot};

/// The [`Cost`] of one submission. An integrated GPU needs a few tenths of a second for it.
const SUBMISSION_WORK: u64 = 1 << 28;
/// The output and scratch of one submission. Every device's storage range holds this much.
const SUBMISSION_BYTES: u64 = 1 << 27;
/// The fields of one submission. Nothing overlaps the first one's passes or the last one's readback,
/// so a large call should have many.
const FIELD_BYTES: u64 = 1 << 24;
/// The regions of one submission, which bounds its table.
const SUBMISSION_REGIONS: usize = 512;

/// Cuts `grids` into submissions: slots that lie end to end, and the grid that each is a part of.
pub fn field_submissions(
    job: &Job<'_>,
    grids: &[Grid],
) -> impl Iterator<Item = (Vec<Slot>, Vec<usize>)> {
    let outputs = job.main.instance.program.code.outputs.len() as u64;
    let bytes_per_sample = (outputs + job.main.schedule.buffers.len() as u64) * 4;
    let limit = (SUBMISSION_WORK / Cost::new(job).of_sample())
        .min(SUBMISSION_BYTES / bytes_per_sample)
        .min(FIELD_BYTES / (outputs * 4));
    let bytes_of =
        move |grid: &Grid| grid.len() * bytes_per_sample + pyramid_bytes(&job.main, grid);
    let cut = move |(&grid, region): (&Grid, usize)| {
        // What Olsen cells take depends on a piece's shape. No piece is larger than the first.
        let is_too_large = |limit| {
            pieces(grid, limit).next().is_some_and(|first| bytes_of(&first) > SUBMISSION_BYTES)
        };
        let mut limit = limit;
        while limit > 1 && is_too_large(limit) {
            limit /= 2;
        }
        pieces(grid, limit).map(move |piece| (piece, region))
    };
    let mut parts = grids.iter().zip(0..).flat_map(cut).peekable();
    iter::from_fn(move || {
        let (mut slots, mut regions, mut samples, mut bytes) = (Vec::new(), Vec::new(), 0, 0);
        while let Some((grid, region)) = parts.next_if(|(grid, _)| {
            let fits = samples + grid.len() <= limit && bytes + bytes_of(grid) <= SUBMISSION_BYTES;
            slots.is_empty() || fits && slots.len() < SUBMISSION_REGIONS
        }) {
            slots.push(Slot { grid, offset: samples * outputs * 4, capacity: None });
            regions.push(region);
            (samples, bytes) = (samples + grid.len(), bytes + bytes_of(&grid));
        }
        (!slots.is_empty()).then_some((slots, regions))
    })
}

/// Worst-case slots for as many of `chunks` as one submission should take, and at least one.
pub fn first_submission(job: &Job<'_>, chunks: &[Grid]) -> Vec<Slot> {
    let (mut slots, mut offset, mut work, mut scratch) = (Vec::new(), 0, 0, 0);
    let cost = Cost::new(job);
    for &grid in chunks.iter().take(SUBMISSION_REGIONS) {
        let capacity = u64::from(layout(&grid).worst_case_words(job.materials())) * 4;
        work += cost.of(&grid);
        for part in job.parts() {
            // A buffer spans at most two axes, and the rest takes less than two bytes per cell.
            let buffers = part.schedule.buffers.len() as u64 * u64::from(grid.size[0]).pow(2) * 4;
            // A cell of an interpolation can have eight corners to itself.
            let corners = part.schedule.coarse.len() as u64 * 8 * grid.len() * 4;
            scratch += pyramid_bytes(part, &grid) + corners + buffers + 2 * grid.len();
        }
        let is_full = work > SUBMISSION_WORK || offset + capacity + scratch > SUBMISSION_BYTES;
        if is_full && !slots.is_empty() {
            break;
        }
        slots.push(Slot { grid, offset, capacity: Some(capacity) });
        offset += capacity;
    }
    slots
}

#[cfg(test)]
mod tests {
    use noiseloom_graph::{Basis, Compose, FastNoiseLite, Fractal, Noise, Olsen};

    use super::*;
    use crate::Batch;
    use crate::batch::tests::{grid, with_job};

    #[test]
    fn every_loop_counts_towards_the_time_of_a_submission() {
        let noise = Noise::value().fbm(64).lacunarity(1.0);
        let lite = FastNoiseLite::new(Basis::Value).fractal(Fractal::Fbm).lacunarity(1.0);
        for node in [noise.into(), noise.slope(), lite.octaves(64).into()] {
            with_job::<noiseloom_graph::Node>(node, |job| {
                let mut samples = field_submissions(job, &[grid([256; 3])])
                    .map(|(slots, _)| slots.iter().map(|slot| slot.grid.len()).sum::<u64>())
                    .collect::<Vec<_>>();
                samples.push(first_submission(job, &[grid([64; 3]); 64]).len() as u64 * (1 << 18));
                assert!(
                    samples.iter().all(|samples| samples * 64 <= SUBMISSION_WORK),
                    "{samples:?}"
                );
            });
        }
    }

    #[test]
    fn olsen_cells_count_towards_the_bytes_of_a_submission() {
        let sizes = [[8_000_000, 1, 1], [4000, 1, 4000], [300; 3]];
        let grids: Vec<_> = sizes.into_iter().chain([[1, 90_000, 1]; 40]).map(grid).collect();
        with_job(Olsen::new(), |job| {
            let mut samples = vec![0; grids.len()];
            for (slots, regions) in field_submissions(job, &grids) {
                let batch = Batch::new(job, &slots, 1 << 31).unwrap();
                assert!(batch.needed.scratch + batch.output_bytes() <= SUBMISSION_BYTES);
                for (slot, region) in slots.iter().zip(regions) {
                    samples[region] += slot.grid.len();
                }
            }
            assert!(samples.into_iter().eq(grids.iter().map(Grid::len)));
        });
    }
}
