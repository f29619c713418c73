//! Advances a group of rays in rounds of bounds and of samples.

use noiseloom_compiler::bounds::Extent;
use noiseloom_graph::{POSITION_LIMIT, Position, fixed_position};
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::surface::{Passage, half_drop, normal};

use super::march::{Crossing, March, Need, Path, pieces};
use crate::context::BatchId;
use crate::cpu::Cpu;
use crate::forecast::Boxes;
use crate::lanes::{Simd, WithLanes};
use crate::machine::Machine;
use crate::plan::Planned;
use crate::threads;

/// The rays that advance together.
const GROUP: usize = 128;

/// The samples from the last on one side to the first on the other, both included, of which the
/// two around the surface are interpolated.
const CLOSE_SAMPLES: usize = 16;

/// Over a shorter way than this, the rounding of a large density would pass for a jump.
const SHORTEST_PASSAGE: f64 = 1.0 / 16.0;

/// Fewer rays than this do not fill the lanes.
const FEW: usize = 4;

/// Roughly the samples that a ray costs.
const SAMPLES_OF_RAY: usize = 200;

impl Cpu {
    /// Finds where each ray first crosses the surface of `density`, which has this `gradient`.
    pub fn cast(
        self,
        [density, gradient]: [Planned<'_>; 2],
        spacing: f64,
        paths: &[Path],
        crossings: &mut [Option<Crossing>],
    ) {
        let tasks = self.threads.tasks(density.plan.list_time(paths.len() * SAMPLES_OF_RAY));
        let size = paths.len().div_ceil(tasks).clamp(FEW, GROUP);
        let groups = paths.chunks(size).zip(crossings.chunks_mut(size));
        threads::for_each_if(tasks > 1, groups, |(paths, crossings)| {
            let (positions, results) = (Vec::new(), Vec::new());
            let mut group = Group { cpu: self, density, spacing, paths, positions, results };
            let ends = group.march();
            crossings.fill(None);
            group.close_in(gradient, &ends, crossings);
        });
    }
}

struct Group<'a> {
    cpu: Cpu,
    density: Planned<'a>,
    spacing: f64,
    paths: &'a [Path],
    positions: Vec<Position<3>>,
    results: Vec<f32>,
}

impl Group<'_> {
    /// Each ray that crosses, with its first sample on the other side.
    fn march(&mut self) -> Vec<(usize, u32)> {
        let Self { cpu, density, spacing, paths, .. } = *self;
        let skips = density.instance.program.skips;
        let mut open =
            Vec::from_iter(paths.iter().enumerate().map(|(ray, path)| March::new(ray, path)));
        let (mut ends, mut boxes, mut runs) = (Vec::new(), Vec::new(), Vec::new());
        let (mut extents, mut bounds) = (Vec::new(), Vec::new());
        while !open.is_empty() {
            // A round costs as much as dozens of samples, so a few rays each ask for more at once.
            let (split, run) = if open.len() < FEW { (8, 80) } else { (4, 16) };
            let mut index = 0;
            open.retain_mut(|march| {
                match march.need(skips, run) {
                    Need::Bounds(all) => {
                        boxes.extend(pieces(all, split).map(|piece| (index, piece)))
                    }
                    Need::Samples(run) => runs.push((index, run)),
                    Need::Nothing(across) => {
                        ends.extend(across.map(|sample| (march.ray, sample)));
                        return false;
                    }
                }
                index += 1;
                true
            });

            if !boxes.is_empty() {
                extents.clear();
                extents.extend(boxes.iter().map(|(index, samples)| {
                    let path = &paths[open[*index].ray];
                    path.extent(path.distance(samples.start), path.distance(samples.end - 1))
                }));
                cpu.set.dispatch(Bound { density, spacing, extents: &extents, into: &mut bounds });
                for ((index, samples), bounds) in boxes.drain(..).zip(bounds.drain(..)) {
                    open[index].bounded(samples, bounds);
                }
            }
            self.positions.clear();
            for (index, run) in &runs {
                let path = &paths[open[*index].ray];
                self.positions
                    .extend(run.clone().map(|it| fixed_position(path.at(path.distance(it)))));
            }
            let mut densities = cpu.list(density, spacing, &self.positions, &mut self.results);
            for (index, run) in runs.drain(..) {
                open[index]
                    .sampled(run.start, densities.split_off(..run.len()).unwrap_or_default());
            }
        }
        ends
    }

    fn close_in(
        &mut self,
        gradient: Planned<'_>,
        ends: &[(usize, u32)],
        into: &mut [Option<Crossing>],
    ) {
        let Self { cpu, density, spacing, paths, ref mut positions, ref mut results } = *self;
        let distance = |&(ray, sample): &(usize, u32), close: f64| {
            let [from, to] = [sample - 1, sample].map(|it| paths[ray].distance(it));
            let share = close / (CLOSE_SAMPLES - 1) as f64;
            // Both ends must be the very samples that differed.
            if share < 1.0 { (from + (to - from) * share).min(to) } else { to }
        };
        positions.clear();
        for end in ends {
            let at = |close: usize| fixed_position(paths[end.0].at(distance(end, close as f64)));
            positions.extend((0..CLOSE_SAMPLES).map(at));
        }
        let densities = cpu.list(density, spacing, positions, results);
        positions.clear();
        let mut found = Vec::with_capacity(ends.len());
        for (end, densities) in ends.iter().zip(densities.chunks(CLOSE_SAMPLES)) {
            let (path, enters) = (&paths[end.0], densities[0] <= 0.0);
            let before = densities[1..].iter().take_while(|&&it| (it <= 0.0) == enters).count();
            let [from, to] = [before, before + 1].map(|at| f64::from(densities[at]));
            let distance = distance(end, before as f64 + from / (from - to));
            positions.push(fixed_position(path.at(distance)));
            let passage = Passage {
                outwards: path.direction.map(|part| if enters { 0.0 - part } else { part } as f32),
                length: path.tolerance.clamp(SHORTEST_PASSAGE, POSITION_LIMIT) as f32,
                half_drop: half_drop(densities[0], densities[CLOSE_SAMPLES - 1]),
            };
            found.push((distance, enters, passage));
        }
        let gradients = cpu.list(gradient, spacing, positions, results);
        for (index, (&(ray, _), (distance, enters, passage))) in ends.iter().zip(found).enumerate()
        {
            let own = normal([0, 1, 2].map(|axis| gradients[axis * ends.len() + index]), passage);
            // So close to the crossing, only a jump makes the derivatives face the other way.
            let facing: f32 = own.iter().zip(passage.outwards).map(|(a, b)| a * b).sum();
            let normal = if facing > 0.0 { own } else { passage.outwards };
            into[ray] = Some(Crossing { distance, enters, normal });
        }
    }
}

/// Appends bounds on the density in each box.
struct Bound<'a> {
    density: Planned<'a>,
    spacing: f64,
    extents: &'a [Extent],
    into: &'a mut Vec<Interval<f32>>,
}

impl WithLanes for Bound<'_> {
    type Output = ();

    /// The reference skips nothing.
    fn scalar(self) {
        self.into.resize(self.extents.len(), Interval { low: f32::MIN, high: f32::MAX });
    }

    fn simd<L: Simd>(self) {
        let Self { density: Planned { instance, plan }, spacing, extents, into } = self;
        Machine::<L>::with(&instance, plan, (spacing, BatchId::ALONE), |context, machine| {
            for extents in extents.chunks(L::LANES) {
                machine.bound_boxes(context, plan.fused(), Boxes::Free(extents));
                let result = plan.fused().result_values[0];
                into.extend((0..extents.len()).map(|lane| machine.forecast.in_lane(result, lane)));
            }
        });
    }
}
