//! Cuts a runner's work into batches that each take little time and memory.

use std::iter;

use noiseloom_compiler::request::Grid;
use noiseloom_compiler::request::ids::SECTION_SIDE;
use noiseloom_shader::passes::records::Region;

use crate::allotment::pyramid_bytes;
use crate::compaction;
use crate::cost::Cost;
use crate::scratch::Scratch;
use crate::split::pieces;
use crate::{Job, Shape, Slot};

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
    let outputs = job.floats();
    let bytes_per_sample = (outputs + job.last().schedule.buffers.len() as u64) * 4;
    let limit = (SUBMISSION_WORK / Cost::new(job).of_sample())
        .min(SUBMISSION_BYTES / bytes_per_sample)
        .min(FIELD_BYTES / (outputs * 4));
    let bytes_of =
        move |grid: &Grid| grid.len() * bytes_per_sample + pyramid_bytes(job.last(), grid);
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
            slots.push(Slot::of(grid, samples * outputs * 4));
            regions.push(region);
            (samples, bytes) = (samples + grid.len(), bytes + bytes_of(&grid));
        }
        (!slots.is_empty()).then_some((slots, regions))
    })
}

/// A slot for a region, with [ample](Job::ample_bytes) room.
pub fn ample_slot(job: &Job<'_>, shape: Shape) -> Slot {
    let slot = Slot { shape, offset: 0, capacity: None };
    Slot { capacity: (job.status_bytes() > 0).then(|| job.ample_bytes(&slot)), ..slot }
}

fn output_bytes(job: &Job<'_>, slot: &Slot) -> u64 {
    slot.capacity.unwrap_or_else(|| job.least_bytes(slot)).next_multiple_of(job.alignment())
}

/// No less than a slot takes of the output and the scratch.
fn bytes(job: &Job<'_>, slot: &Slot) -> u64 {
    let (grid, mut scratch) = (slot.grid(), Scratch::default());
    compaction::place(job, slot, &mut Region::default(), &mut scratch);
    let face = grid.len() / u64::from(grid.size.into_iter().min().unwrap_or(1).max(1));
    for part in &job.parts {
        // A buffer spans at most two axes, and a cell of an interpolation can have eight corners.
        let buffers = part.schedule.buffers.len() as u64 * face;
        let corners = part.schedule.coarse.len() as u64 * 8 * grid.len();
        // A brick has at most 16 substitutes, and its share of the work list is less than a word.
        let culling = u64::from(part.work.culls()) * 17 * slot.bricks();
        scratch.take(pyramid_bytes(part, grid) / 4 + corners + buffers + culling);
    }
    output_bytes(job, slot) + 4 * scratch.0
}

/// Whether a submission should not take this much.
fn is_too_much(work: u64, bytes: u64) -> bool {
    work > SUBMISSION_WORK || bytes > SUBMISSION_BYTES
}

/// Whether a region is more than one submission should take.
pub fn is_too_large(job: &Job<'_>, shape: Shape) -> bool {
    let slot = ample_slot(job, shape);
    is_too_much(Cost::new(job).of(&slot), bytes(job, &slot))
}

/// As many of `wanted` as one submission should take, and at least one, placed end to end.
pub fn first_submission(job: &Job<'_>, wanted: &[Slot]) -> Vec<Slot> {
    let (mut slots, mut offset, mut work, mut taken) = (Vec::new(), 0, 0, 0);
    for slot in wanted.iter().take(SUBMISSION_REGIONS) {
        (work, taken) = (work + Cost::new(job).of(slot), taken + bytes(job, slot));
        if is_too_much(work, taken) && !slots.is_empty() {
            break;
        }
        slots.push(Slot { offset, ..*slot });
        offset += output_bytes(job, slot);
    }
    slots
}

/// The size of the boxes that a grid of ids is cut into. They are whole sections.
pub fn id_box(job: &Job<'_>, grid: &Grid) -> [u32; 3] {
    let mut size = grid.size;
    while is_too_large(job, Shape::Grid(Grid { size, ..*grid })) {
        // Rows stay long, since they are copied one by one.
        let Some(axis) = (0..3)
            .filter(|&at| size[at] > SECTION_SIDE)
            .max_by_key(|&at| u64::from(size[at]) << at)
        else {
            break;
        };
        size[axis] = size[axis].div_ceil(2).next_multiple_of(SECTION_SIDE);
    }
    size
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
                    .map(|(slots, _)| slots.iter().map(|slot| slot.grid().len()).sum::<u64>())
                    .collect::<Vec<_>>();
                samples.push(
                    first_submission(job, &[Slot::of(grid([64; 3]), 0); 64]).len() as u64
                        * (1 << 18),
                );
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
                    samples[region] += slot.grid().len();
                }
            }
            assert!(samples.into_iter().eq(grids.iter().map(Grid::len)));
        });
    }
}
