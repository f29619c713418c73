//! What the stages before the last have computed for a section of a grid.

use std::ops::Range;

use noiseloom_compiler::request::Grid;
use noiseloom_graph::Axes;
use noiseloom_kernels::interval::Interval;

use crate::block::strides;
use crate::context::{BatchId, Context};
use crate::scratch::grow;

/// The side of the patches whose extremes are kept.
const PATCH: u32 = 4;

#[derive(Default)]
pub struct Buffers {
    pub all: Vec<Buffer>,
    /// The batch and the section that they were last computed for.
    held: Option<(BatchId, Grid)>,
}

#[derive(Default)]
pub struct Buffer {
    /// With x fastest, and slack for a vector.
    pub samples: Vec<f32>,
    /// The least and the greatest sample of each patch, or none until they are asked for.
    extremes: Vec<Interval<f32>>,
}

impl Buffers {
    /// Prepares for a request.
    pub fn start(&mut self, context: &Context<'_>) {
        grow(&mut self.all, context.plan.buffers.len());
        self.held.take_if(|held| held.0 != context.batch || !context.batch.is_shared());
        if cfg!(debug_assertions) && self.held.is_none() {
            // So that a test sees any value that is read before it is written.
            self.all.iter_mut().for_each(|buffer| buffer.samples.fill(f32::NAN));
        }
    }

    /// Whether the buffers over `axes` hold this section's values. A heightmap does for all chunks
    /// above each other.
    pub fn hold(&self, section: &Grid, axes: Axes) -> bool {
        let along =
            |grid: &Grid, axis: usize| (grid.origin[axis], grid.step[axis], grid.size[axis]);
        self.held.is_some_and(|(_, held)| {
            held.spacing == section.spacing
                && axes.iter().all(|it| along(&held, it) == along(section, it))
        })
    }

    /// Notes that all have been computed for this section.
    pub fn now_hold(&mut self, context: &Context<'_>, section: &Grid) {
        self.held = Some((context.batch, *section));
    }
}

impl Buffer {
    /// Takes the samples out, to be overwritten and put back.
    pub fn take(&mut self) -> Vec<f32> {
        self.extremes.clear();
        std::mem::take(&mut self.samples)
    }

    /// Bounds on the samples in a box of the section, for a buffer over `axes`.
    pub fn bounds(
        &mut self,
        section: [u32; 3],
        axes: Axes,
        first: [u32; 3],
        size: [u32; 3],
    ) -> Interval<f32> {
        // A buffer has at most two axes. Lines run along its first.
        let (mut own, one) = (axes.iter(), 0..1);
        let (along, across) = (own.next().expect("a uniform value has no buffer"), own.next());
        let width = section[along] as usize;
        if self.extremes.is_empty() {
            let len =
                across.map_or(width, |axis| strides(section, axes)[axis] * section[axis] as usize);
            self.find_extremes(width, len);
        }
        let patches = |axis: usize| -> Range<usize> {
            (first[axis] / PATCH) as usize..(first[axis] + size[axis]).div_ceil(PATCH) as usize
        };
        let lines = across
            .map_or(one, patches)
            .map(|line| &self.extremes[line * width.div_ceil(PATCH as usize)..]);
        lines.flat_map(|line| &line[patches(along)]).copied().fold(NOTHING, Interval::hull)
    }

    fn find_extremes(&mut self, width: usize, len: usize) {
        const SIDE: usize = PATCH as usize;
        for band in self.samples[..len].chunks(SIDE * width) {
            self.extremes.extend((0..width).step_by(SIDE).map(|first| {
                // One column in each lane lets the compiler use vectors.
                let mut columns = [NOTHING; SIDE];
                for line in band.chunks_exact(width) {
                    let samples = line[first..].first_chunk().copied().unwrap_or_else(|| {
                        std::array::from_fn::<_, SIDE, _>(|column| {
                            line[(first + column).min(width - 1)]
                        })
                    });
                    for (column, sample) in columns.iter_mut().zip(samples) {
                        *column = column.hull(Interval::point(sample));
                    }
                }
                columns[0].hull(columns[1]).hull(columns[2].hull(columns[3]))
            }));
        }
    }
}

const NOTHING: Interval<f32> = Interval { low: f32::MAX, high: f32::MIN };
