//! What the stages before the last have computed for a section of a grid.

use std::ops::Range;

use noiseloom_compiler::request::{Grid, Line};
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
    /// What an interpolation's samples are blended from, which bounds them.
    corners: Option<Box<Corners>>,
}

#[derive(Default)]
struct Corners {
    values: Vec<f32>,
    size: [u32; 3],
    /// For each sample along each world axis, the first and the last corner that it reads.
    reads: [Vec<[u32; 2]>; 3],
}

/// The memory for blending an interpolation.
#[derive(Default)]
pub struct Blending {
    /// One for each world axis.
    pub lines: [Line; 3],
    /// The values that have been blended along some axes, and along one more.
    pub arrays: [Vec<f32>; 2],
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
        self.corners = None;
        std::mem::take(&mut self.samples)
    }

    /// Notes that the samples are blended from these corners, along the lines of their axes.
    pub fn keep_corners(&mut self, values: &[f32], size: [u32; 3], lines: &[Line; 3]) {
        let corners = self.corners.get_or_insert_default();
        values.clone_into(&mut corners.values);
        corners.size = size;
        for (reads, line) in corners.reads.iter_mut().zip(lines) {
            let samples = line.lows.iter().zip(&line.fractions);
            reads.clear();
            reads.extend(samples.map(|(&low, &fraction)| [low, low + u32::from(fraction > 0.0)]));
        }
    }

    /// Bounds on the samples in a box of the section, for a buffer over `axes`.
    pub fn bounds(
        &mut self,
        section: [u32; 3],
        axes: Axes,
        first: [u32; 3],
        size: [u32; 3],
    ) -> Interval<f32> {
        if let Some(corners) = &self.corners {
            return corners.bounds(axes, first, size);
        }
        // Any other buffer has at most two axes. Lines run along its first.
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

impl Corners {
    fn bounds(&self, axes: Axes, first: [u32; 3], size: [u32; 3]) -> Interval<f32> {
        let [x, y, z] = [0, 1, 2].map(|axis| match axes.contains(axis) {
            true => {
                let reads = &self.reads[axis][first[axis] as usize..][..size[axis] as usize];
                let last = reads.iter().fold(0, |last, read| last.max(read[1]));
                reads[0][0] as usize..last as usize + 1
            }
            false => 0..1,
        });
        let [width, height, _] = self.size.map(|side| side as usize);
        let rows = z.flat_map(|z| y.clone().map(move |y| (y + z * height) * width));
        let values = rows.flat_map(|row| &self.values[row..][x.clone()]);
        values.fold(NOTHING, |bounds, &value| bounds.hull(Interval::point(value)))
    }
}

const NOTHING: Interval<f32> = Interval { low: f32::MAX, high: f32::MIN };
