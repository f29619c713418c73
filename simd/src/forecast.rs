//! Bounds on a tape's values over a few boxes, one in each lane, and which steps each box needs.
//!
//! A buffer is bounded by its true extremes in the box, which are far closer than intervals.

use noiseloom_compiler::bounds::{Cuboid, Extent};
use noiseloom_compiler::program::Value;
use noiseloom_compiler::program::field::CellFinder;
use noiseloom_compiler::program::query::Subject;
use noiseloom_compiler::request::{Grid, InBoxes, Runner};
use noiseloom_compiler::schedule::agenda::{Guard, Test, is_decided};
use noiseloom_compiler::schedule::culling::wanted_operands;
use noiseloom_graph::{Axes, from_fixed};
use noiseloom_kernels::KernelId;
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lattice::LatticeCoordinate;
use noiseloom_kernels::position::Fixed;

use crate::buffers::{Buffer, Buffers};
use crate::context::Context;
use crate::lanes::{MAX_LANES, Simd, as_function, fixed_lanes, reserve, vectorize};
use crate::scattered::kernels;
use crate::tape::{Step, Tape};

/// Noise that can move by more than this many times its scale from a box's centre is not sampled
/// there, since its bounds would hardly be closer than its range.
const MOST_DEVIATION: f32 = 1.5;

/// A box in a section of a grid.
#[derive(Clone, Copy, Default)]
pub struct Part {
    pub first: [u32; 3],
    pub size: [u32; 3],
}

/// What is bounded, one box in each lane.
#[derive(Clone, Copy)]
pub enum Boxes<'a> {
    Parts(&'a Grid, &'a [Part]),
    /// Anywhere, for a tape that reads no buffer.
    Free(&'a [Extent]),
}

impl Boxes<'_> {
    /// The first and the last coordinate of a lane's box. Lanes that are left over repeat the last.
    #[inline(always)]
    fn ends(self, lane: usize, axis: usize) -> [i64; 2] {
        match self {
            Self::Parts(section, parts) => {
                let Part { first, size } = &parts[lane.min(parts.len() - 1)];
                let last = first[axis] + size[axis] - 1;
                [section.coordinate(axis, first[axis]), section.coordinate(axis, last)]
            }
            Self::Free(extents) => {
                let Extent { low, high } = &extents[lane.min(extents.len() - 1)];
                [low[axis], high[axis]]
            }
        }
    }

    /// Half the diagonal of the first part, which the others are like, or of the smallest free box.
    fn radius(self) -> f32 {
        let of_lane = |lane: usize| {
            let side = |[low, high]: [i64; 2]| (from_fixed(high) - from_fixed(low)) as f32;
            (0..3).map(|axis| side(self.ends(lane, axis)).powi(2)).sum::<f32>().sqrt() / 2.0
        };
        match self {
            Self::Parts(..) => of_lane(0),
            Self::Free(extents) => (0..extents.len()).map(of_lane).fold(f32::MAX, f32::min),
        }
    }
}

/// The boxes in which some sample may pass a guard, and those in which all do, as a bit for each.
#[derive(Clone, Copy)]
pub struct Passes {
    ever: u32,
    always: u32,
}

impl Passes {
    const ALL: Self = Self { ever: u32::MAX, always: u32::MAX };

    /// Whether the samples in the box of one lane pass, if they all agree.
    pub fn in_lane(self, lane: usize) -> Option<bool> {
        let (ever, always) = (self.ever >> lane & 1 == 1, self.always >> lane & 1 == 1);
        (always || !ever).then_some(ever)
    }
}

pub struct Forecast<L> {
    /// Indexed by value, as is `needed`.
    bounds: Vec<Interval<L>>,
    /// A bit for each box.
    needed: Vec<u32>,
    /// One for each guard.
    passes: Vec<Passes>,
    /// Whether `bounds` has the request's uniform values.
    has_uniforms: bool,
}

impl<L> Default for Forecast<L> {
    fn default() -> Self {
        Self { bounds: Vec::new(), needed: Vec::new(), passes: Vec::new(), has_uniforms: false }
    }
}

impl<L: Simd> Forecast<L> {
    /// Prepares for a request.
    pub fn start(&mut self) {
        self.has_uniforms = false;
    }

    /// Bounds on a value in the box of one lane.
    #[inline(always)]
    pub fn in_lane(&self, value: Value, lane: usize) -> Interval<f32> {
        let Interval { low, high } = &self.bounds[value.index()];
        Interval { low: low.lanes()[lane], high: high.lanes()[lane] }
    }

    /// A bit for each box that needs a step, once [`find_needed`](Self::find_needed) has run.
    pub fn needed(&self, value: Value) -> u32 {
        self.needed[value.index()]
    }

    /// One for each guard.
    pub fn passes(&self) -> impl Iterator<Item = Passes> {
        self.passes.iter().copied()
    }

    /// What takes a value's place in a box that does not need it.
    pub fn stand_in(&self, value: Value, lane: usize) -> f32 {
        self.bounds[value.index()].low.lanes()[lane]
    }

    /// Bounds every step over at most as many boxes as there are lanes. `uniforms` has the values
    /// that are the same everywhere.
    pub fn bound(
        &mut self,
        context: &Context<'_>,
        tape: &Tape,
        (uniforms, buffers): (&[f32], &mut Buffers),
        boxes: Boxes<'_>,
    ) {
        let program = context.instance.program;
        if self.bounds.len() < program.bounds.len() {
            self.bounds.resize(program.bounds.len(), Interval::point(L::zeroed()));
        }
        let Self { bounds, passes, has_uniforms, .. } = self;
        passes.clear();
        let radius = boxes.radius();
        vectorize!(L, move || {
            if !std::mem::replace(has_uniforms, true) {
                for value in &context.plan.uniforms {
                    bounds[value.index()] = Interval::point(L::splat(uniforms[value.index()]));
                }
            }
            let cuboid = cuboid::<L>(boxes);
            let mut inputs = InBoxes::<L, InLanes>::new(context.instance, context.detail, &cuboid);
            for step in &tape.steps {
                for guard in tape
                    .guards
                    .iter()
                    .take(step.guard.get().map_or(0, |last| last + 1))
                    .skip(passes.len())
                {
                    passes.push(match *guard {
                        Guard::Passes(within, test) => {
                            let (own, within) = (
                                bounds[test.value.0.index()],
                                within.map_or(Passes::ALL, |it| passes[it]),
                            );
                            let may_fail =
                                Test { is_negated: !test.is_negated, ..test }.may_pass(own);
                            Passes {
                                ever: within.ever & L::bitmask(test.may_pass(own)),
                                always: within.always & !L::bitmask(may_fail),
                            }
                        }
                        Guard::Either([a, b]) => Passes {
                            ever: passes[a].ever | passes[b].ever,
                            always: passes[a].always | passes[b].always,
                        },
                    });
                }
                let index = step.value.index();
                bounds[index] = match step.buffer.get() {
                    _ if step.guard.get().is_some_and(|guard| passes[guard].ever == 0) => {
                        program.bounds[index].splat()
                    }
                    Some(buffer) => {
                        let Boxes::Parts(section, boxes) = boxes else {
                            unreachable!("only a section has buffers")
                        };
                        let [low, high] = extremes::<L>(
                            &mut buffers.all[buffer],
                            section,
                            program.axes[index],
                            boxes,
                        );
                        Interval { low: L::load(&low), high: L::load(&high) }
                    }
                    None if is_too_fine(context, step, radius) => program.bounds[index].splat(),
                    None => program.code.instructions[index].bound(bounds, &mut inputs),
                };
            }
        });
    }

    /// Finds which steps each of the boxes that were just bounded needs.
    pub fn find_needed(&mut self, context: &Context<'_>, tape: &Tape) {
        let instructions = &context.instance.program.code.instructions;
        let (needed, bounds, passes) =
            (reserve(&mut self.needed, instructions.len()), &self.bounds, &self.passes);
        tape.steps.iter().for_each(|step| needed[step.value.index()] = 0);
        tape.result_values.iter().for_each(|result| needed[result.index()] = u32::MAX);
        vectorize!(L, move || {
            for step in tape.steps.iter().rev() {
                let index = step.value.index();
                needed[index] &= step.guard.get().map_or(u32::MAX, |guard| passes[guard].ever)
                    & L::bitmask(!is_decided(bounds[index], step.window));
                if needed[index] == 0 || step.buffer.get().is_some() {
                    continue;
                }
                let wanted = wanted_operands(&instructions[index], bounds);
                let wanted = [L::bitmask(wanted[0]), L::bitmask(wanted[1]), L::bitmask(wanted[2])];
                for (place, operand) in instructions[index].operands().iter().enumerate() {
                    needed[operand.index()] |=
                        needed[index] & wanted.get(place).unwrap_or(&u32::MAX);
                }
            }
        });
    }
}

/// The boxes in lanes.
#[inline(always)]
fn cuboid<L: Simd>(boxes: Boxes<'_>) -> Cuboid<L::Int> {
    let mut cuboid = Cuboid { low: [Fixed::splat(0); 3], high: [Fixed::splat(0); 3] };
    for axis in 0..3 {
        let (mut low, mut high) = ([0; MAX_LANES], [0; MAX_LANES]);
        for lane in 0..L::LANES {
            [low[lane], high[lane]] = boxes.ends(lane, axis);
        }
        (cuboid.low[axis], cuboid.high[axis]) = (fixed_lanes::<L>(&low), fixed_lanes::<L>(&high));
    }
    cuboid
}

/// The least and the greatest sample of a buffer in the box of each lane.
#[inline(never)]
fn extremes<L: Simd>(
    buffer: &mut Buffer,
    section: &Grid,
    axes: Axes,
    boxes: &[Part],
) -> [[f32; MAX_LANES]; 2] {
    let (mut ends, mut bounds) = ([[0.0; MAX_LANES]; 2], Interval::default());
    let is_alike = |a: &Part, b: &Part| {
        (0..3).all(|axis| {
            !axes.contains(axis) || a.first[axis] == b.first[axis] && a.size[axis] == b.size[axis]
        })
    };
    for lane in 0..L::LANES {
        if let Some(own) =
            boxes.get(lane).filter(|own| lane == 0 || !is_alike(own, &boxes[lane - 1]))
        {
            bounds = buffer.bounds(section.size, axes, own.first, own.size);
        }
        (ends[0][lane], ends[1][lane]) = (bounds.low, bounds.high);
    }
    ends
}

/// Whether a step is noise that takes any value within this distance.
#[inline(always)]
fn is_too_fine(context: &Context<'_>, step: &Step, radius: f32) -> bool {
    let Some((Subject::Field(index), _)) = step.instruction.plain_sample() else { return false };
    let active = context.instance.field(index, context.detail);
    let (Some(slope), [first, .., last] | [first @ last]) =
        (active.field.kernel.facts().slope, active.octaves)
    else {
        return !active.octaves.is_empty();
    };
    // A heightmap's box is far shorter than its radius.
    active.field.kernel.dimensions == context.instance.program.space.count()
        && radius * active.field.map.stretch[0] * first.ratio.min(last.ratio) * slope
            > MOST_DEVIATION
}

struct InLanes;

impl<L: Simd> Runner<L> for InLanes {
    #[inline(always)]
    fn run<R>(code: impl FnOnce() -> R) -> R {
        as_function!(L, code)
    }

    #[inline(always)]
    fn any(mask: L::Mask) -> bool {
        L::bitmask(mask) != 0
    }

    #[inline(always)]
    fn noise(
        kernel: KernelId,
        finder: &CellFinder<L>,
        at: &[LatticeCoordinate<L>; 3],
        scale: &L,
    ) -> L {
        let mut noise = [L::splat(0.0)];
        kernels::sample(kernel, finder, std::slice::from_ref(at), scale, &mut noise);
        noise[0]
    }
}
