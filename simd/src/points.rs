//! Fills a list of points.

use std::ops::Range;

use noiseloom_compiler::bounds::Extent;
use noiseloom_compiler::request::Instance;
use noiseloom_graph::{Axes, Point, RegionError};
use noiseloom_kernels::arithmetic::flush;
use noiseloom_kernels::position::{ANCHOR_SPACING, near_remainder};

use crate::block::Block;
use crate::block::prefetch::Address;
use crate::context::BatchId;
use crate::cpu::Cpu;
use crate::lanes::{Simd, Supported, WithLanes, reserve};
use crate::machine::{Machine, Skips};
use crate::plan::{Plan, Planned};
use crate::scalar::Reference;
use crate::scratch::{Scratch, grow, with_scratch};
use crate::threads::{self, Threads};

impl Cpu {
    /// Fills one slice for each of the program's outputs with its values at `points`, which have this
    /// [`reach`](Self::reach). `params` has their values of each of the program's varying parameters.
    pub fn fill_points<P: Point>(
        self,
        instance: &Instance<'_>,
        plan: &Plan,
        spacing: f64,
        (points, params): (&[P], &[&[f32]]),
        reach: f32,
        outputs: &mut [&mut [f32]],
    ) {
        let near = plan.reads_plain_positions && reach < ANCHOR_SPACING / 2.0;
        self.fill_any_points(instance, plan, spacing, (&points, params), near, outputs);
    }

    /// Overwrites `results` with each of the program's outputs in turn, at checked positions, on this
    /// thread.
    pub(crate) fn list<'r, P: Point>(
        self,
        Planned { instance, plan }: Planned<'_>,
        spacing: f64,
        points: &[P],
        results: &'r mut Vec<f32>,
    ) -> &'r [f32] {
        let results = reserve(results, instance.program.code.outputs.len() * points.len());
        if points.len() == 1 {
            // Setting up each step for a block takes longer than computing it once.
            let position = in_world(Points::fixed(&points, 0), instance.program.space);
            let mut reference = Reference::new(&instance, spacing);
            results.iter_mut().zip(reference.at(position)).for_each(|(into, value)| *into = value);
        } else if !points.is_empty() {
            let (cpu, reach) = (Self { threads: Threads::One, ..self }, self.reach(points));
            let outputs = &mut Vec::from_iter(results.chunks_mut(points.len()));
            cpu.fill_points(&instance, plan, spacing, (points, &[]), reach, outputs);
        }
        results
    }

    fn fill_any_points(
        self,
        instance: &Instance<'_>,
        plan: &Plan,
        spacing: f64,
        (points, params): (&dyn Points, &[&[f32]]),
        near: bool,
        outputs: &mut [&mut [f32]],
    ) {
        let (set, len) = (self.set, outputs[0].len());
        let fill = |first, outputs: &mut [&mut [f32]]| {
            set.dispatch(FillPoints {
                set,
                instance,
                plan,
                spacing,
                points,
                params,
                near,
                first,
                outputs,
            })
        };
        match self.threads.tasks_for_samples(len, plan.list_time(len)) {
            1 => fill(0, outputs),
            tasks => {
                let share = len.div_ceil(tasks);
                let pieces = (0..len).step_by(share).zip(threads::split(outputs, share)).collect();
                threads::for_each(pieces, |(first, mut outputs): (usize, Vec<&mut [f32]>)| {
                    fill(first, &mut outputs)
                });
            }
        }
    }

    /// No less than the largest magnitude of any coordinate, or NaN if one is.
    pub fn reach<P: Point>(self, points: &[P]) -> f32 {
        reach(self.set, points)
    }
}

/// A list of any kind of [`Point`]. It keeps the type of point out of the interpreter, which would
/// otherwise be compiled again for each.
pub trait Points: Sync {
    /// The fixed-point coordinates of one point. The third of a 2D point is 0.
    fn fixed(&self, index: usize) -> [i64; 3];

    /// Writes the whole parts and the fractions of each coordinate of these points.
    fn convert(&self, set: Supported, range: Range<usize>, into: [[&mut [u32]; 2]; 3]);

    /// Writes the remainders of each coordinate of these points, whose anchors are 0.
    fn convert_near(&self, set: Supported, range: Range<usize>, into: [&mut [f32]; 3]);

    /// Where the points from `first` on lie in memory, and the floats that one of them takes.
    fn memory(&self, first: usize) -> (Address, usize);
}

impl<P: Point> Points for &[P] {
    fn fixed(&self, index: usize) -> [i64; 3] {
        [0, 1, 2].map(
            |coordinate| if coordinate < P::DIMENSIONS { self[index].fixed(coordinate) } else { 0 },
        )
    }

    fn convert(&self, set: Supported, range: Range<usize>, into: [[&mut [u32]; 2]; 3]) {
        /// Separate arguments tell the compiler that the slices do not overlap, and reading whole
        /// points lets it shuffle where it would otherwise gather.
        #[inline(always)]
        fn split<P: Point>(
            points: &[P],
            x_whole: &mut [u32],
            x_fraction: &mut [u32],
            y_whole: &mut [u32],
            y_fraction: &mut [u32],
            z_whole: &mut [u32],
            z_fraction: &mut [u32],
        ) {
            let len = points.len();
            let into = [
                [&mut x_whole[..len], &mut x_fraction[..len]],
                [&mut y_whole[..len], &mut y_fraction[..len]],
                [&mut z_whole[..len], &mut z_fraction[..len]],
            ];
            for index in 0..len {
                for coordinate in 0..P::DIMENSIONS {
                    let fixed = points[index].fixed(coordinate);
                    (into[coordinate][0][index], into[coordinate][1][index]) =
                        ((fixed >> 32) as u32, fixed as u32);
                }
            }
        }
        let (points, [[a, b], [c, d], [e, f]]) = (&self[range], into);
        set.vectorize(
            #[inline(always)]
            || split(points, a, b, c, d, e, f),
        );
    }

    fn convert_near(&self, set: Supported, range: Range<usize>, [x, y, z]: [&mut [f32]; 3]) {
        #[inline(always)]
        fn split<P: Point>(points: &[P], x: &mut [f32], y: &mut [f32], z: &mut [f32]) {
            let len = points.len();
            let into = [&mut x[..len], &mut y[..len], &mut z[..len]];
            for index in 0..len {
                for coordinate in 0..P::DIMENSIONS {
                    into[coordinate][index] = near_remainder(points[index].coordinate(coordinate));
                }
            }
        }
        let points = &self[range];
        set.vectorize(
            #[inline(always)]
            || split(points, x, y, z),
        );
    }

    fn memory(&self, first: usize) -> (Address, usize) {
        (Address::of(&self[first..]), size_of::<P>() / size_of::<f32>())
    }
}

/// Spreads a point's coordinates over the axes of `space`.
#[inline(always)]
pub fn in_world([a, b, c]: [i64; 3], space: Axes) -> [i64; 3] {
    match (space.contains(0), space.contains(1)) {
        (true, true) => [a, b, c],
        (true, false) => [a, 0, b],
        (false, _) => [0, a, b],
    }
}

/// No less than the largest magnitude of any coordinate, or NaN if one is.
fn reach<P: Point>(set: Supported, points: &[P]) -> f32 {
    // As integers, magnitudes keep their order, NaN is the largest, and the loop vectorises.
    let farthest = set.vectorize(
        #[inline(always)]
        || {
            let mut farthest = 0;
            for point in points {
                for coordinate in 0..P::DIMENSIONS {
                    farthest = farthest.max((point.coordinate(coordinate) as f32).abs().to_bits());
                }
            }
            farthest
        },
    );
    f32::from_bits(farthest).next_up()
}

/// The box around `points`, if all are valid.
pub fn extent<P: Point>(points: &[P], space: Axes) -> Result<Extent, RegionError> {
    let (mut low, mut high) = ([0; 3], [0; 3]);
    for coordinate in 0..P::DIMENSIONS {
        if let Some(point) = points.iter().find(|point| !point.is_valid(coordinate)) {
            return Err(RegionError::Position(point.coordinate(coordinate)));
        }
        let fixed = points.iter().map(|point| point.fixed(coordinate));
        (low[coordinate], high[coordinate]) = fixed
            .fold((i64::MAX, i64::MIN), |(low, high), fixed| (low.min(fixed), high.max(fixed)));
    }
    Ok(Extent { low: in_world(low, space), high: in_world(high, space) })
}

/// Both halves of each fixed-point coordinate of a block of points.
struct Converted<L>([[Vec<L>; 2]; 3]);

impl<L> Default for Converted<L> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<L: Simd> Scratch for Converted<L> {}

/// Fills one slice for each output with the points from `first` on, on this thread.
pub struct FillPoints<'a, 'b> {
    pub set: Supported,
    pub instance: &'a Instance<'a>,
    pub plan: &'a Plan,
    pub spacing: f64,
    pub points: &'a dyn Points,
    /// The values of each varying parameter at all points.
    pub params: &'a [&'a [f32]],
    /// Whether no anchor is other than 0.
    pub near: bool,
    pub first: usize,
    pub outputs: &'a mut [&'b mut [f32]],
}

impl WithLanes for FillPoints<'_, '_> {
    type Output = ();

    fn scalar(self) {
        let position =
            |sample| in_world(self.points.fixed(self.first + sample), self.instance.program.space);
        let mut reference = Reference::new(self.instance, self.spacing);
        reference.varying = (self.params, self.first);
        reference.fill(self.outputs, position);
    }

    fn simd<L: Simd>(self) {
        let Self { set, instance, plan, spacing, points, params, near, first, outputs } = self;
        Machine::<L>::with(instance, plan, (spacing, BatchId::ALONE), |context, machine| {
            with_scratch(|Converted::<L>(converted)| {
                let (len, space) = (outputs[0].len(), instance.program.space);
                // Half a block, since the points and their converted coordinates need room in L1 too.
                let tape = plan.fused();
                let block = tape.block().min(2048) as usize / 2;
                for start in (0..len).step_by(block) {
                    let count = block.min(len - start);
                    let range = first + start..first + start + count;
                    let (next, floats) = points.memory(range.end);
                    machine.wanted.clear();
                    machine.wanted.runs.extend((0..floats).rev().map(|run| next.plus(run * count)));
                    machine.wanted.runs.push(Address::of(&outputs[0][start..]));

                    let block = if near {
                        let mut into = in_point_order(
                            machine.scattered.locator.axes.each_mut().map(|axis| axis.near(count)),
                            space,
                        );
                        points.convert_near(set, range, into.each_mut().map(|axis| &mut **axis));
                        into.into_iter().for_each(|axis| pad(axis, count));
                        Block::NearPoints(count)
                    } else {
                        let halves = converted.each_mut().map(|halves| {
                            halves.each_mut().map(|half| {
                                bytemuck::cast_slice_mut::<L, u32>(reserve(
                                    half,
                                    count.div_ceil(L::LANES),
                                ))
                            })
                        });
                        let mut into = in_point_order(halves, space);
                        points.convert(
                            set,
                            range,
                            into.each_mut().map(|halves| halves.each_mut().map(|half| &mut **half)),
                        );
                        into.into_iter().flatten().for_each(|half| pad(half, count));
                        Block::Points(count, converted)
                    };
                    grow(&mut machine.point_params, instance.params.len());
                    for (&index, values) in instance.program.code.varying_params.iter().zip(params)
                    {
                        let into = &mut machine.point_params[index];
                        into.clear();
                        into.extend(
                            values[first + start..][..count].iter().map(|&value| flush(value)),
                        );
                    }
                    machine.run(context, tape, &block, Skips::ByValue);
                    for (&result, output) in tape.results.iter().zip(&mut *outputs) {
                        machine.registers.store_list(result, &mut output[start..start + count]);
                    }
                }
            })
        });
    }
}

/// The inverse of [`in_world`].
fn in_point_order<T>([x, y, z]: [T; 3], space: Axes) -> [T; 3] {
    match (space.contains(0), space.contains(1)) {
        (true, true) => [x, y, z],
        (true, false) => [x, z, y],
        (false, _) => [y, z, x],
    }
}

/// Repeats the last point in the lanes that are left over.
fn pad<T: Copy>(coordinates: &mut [T], count: usize) {
    let last = coordinates[count - 1];
    coordinates[count..].fill(last);
}
