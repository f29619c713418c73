//! One point at a time, with a field's octaves in the lanes.

use std::cell::Cell;
use std::marker::PhantomData;
use std::num::Wrapping;

use noiseloom_compiler::program::field::CellFinder;
use noiseloom_compiler::program::query::{Query, Results, Sample, Subject};
use noiseloom_compiler::program::{Detail, Inputs, Instruction, Value};
use noiseloom_compiler::request::{ActiveField, AtPosition, Instance};
use noiseloom_compiler::schedule::agenda::Guard;
use noiseloom_kernels::arithmetic::flush;
use noiseloom_kernels::atlas::Atlas;
use noiseloom_kernels::curve::Curve;
use noiseloom_kernels::fractal::Sum;
use noiseloom_kernels::lanes::Int;
use noiseloom_kernels::lattice::LatticeCoordinate;
use noiseloom_kernels::position::{
    Fixed, Stride, WideCoordinate, anchor_of, local_coordinate, remainder_of,
};
use noiseloom_kernels::{Kernel, WithKernel};

use crate::lanes::{Simd, Supported, WithLanes, reserve, vectorize};
use crate::plan::Plan;
use crate::scattered::kernels;

/// The lanes of the widest type that [`Supported::dispatch_narrow`] gives.
const OCTAVES: usize = 8;

/// One number for each of a group of octaves. Integers are kept by their bits.
type Row = [f32; OCTAVES];

/// A group of a field's active octaves.
#[derive(Clone, Debug)]
#[repr(align(32))]
struct Octaves {
    ratios: Row,
    scales: Row,
    /// For each lattice axis, the cells and the fractions.
    origins: [[Row; 2]; 3],
    /// For each lattice axis and world axis, the three parts of the stride.
    strides: [[[Row; 3]; 3]; 3],
}

/// An instance at one level of detail, laid out for single points.
#[derive(Clone, Debug)]
pub struct Sampler {
    detail: Detail,
    /// For each field.
    octaves: Vec<Vec<Octaves>>,
    /// All but the constants, in the order of one fused stage, each with the index of its guard.
    tasks: Vec<(Value, Option<usize>)>,
    guards: Vec<Guard>,
    /// A stand-in for each value, or the value itself if it is a constant.
    start: Vec<f32>,
}

impl Sampler {
    /// It serves every instance with the same program and seed.
    pub fn new(instance: &Instance<'_>, plan: &Plan, spacing: f64) -> Self {
        let detail = instance.program.detail_at(spacing).into_owned();
        let octaves = (0..detail.fields.len()).map(|field| {
            let active = instance.field(field, &detail);
            (0..active.octaves.len())
                .step_by(OCTAVES)
                .map(|first| Octaves::new(&active, first))
                .collect()
        });
        let (program, tape) = (instance.program, plan.fused());
        let uniforms = plan.uniforms.iter().map(|&value| (value, None));
        let tasks = uniforms.chain(tape.steps.iter().map(|step| (step.value, step.guard.get())));
        let is_constant = |value: Value| {
            matches!(program.code.instructions[value.index()], Instruction::Constant(_))
        };
        Self {
            octaves: octaves.collect(),
            detail,
            tasks: tasks.filter(|task| !is_constant(task.0)).collect(),
            guards: tape.guards.iter().map(|guard| guard.map(|(value, _)| value)).collect(),
            start: program.code.values().map(|(value, _)| program.stand_in(value)).collect(),
        }
    }

    /// The first output at a checked position.
    pub fn sample(&self, set: Supported, instance: &Instance<'_>, position: [i64; 3]) -> f32 {
        let at = AtPosition { instance, detail: &self.detail, position };
        set.dispatch_narrow(Point { sampler: self, at })
    }
}

impl Octaves {
    fn new(active: &ActiveField<'_>, first: usize) -> Self {
        let row = |number: &dyn Fn(usize) -> f32| {
            std::array::from_fn(|lane| number((first + lane).min(active.octaves.len() - 1)))
        };
        let ints =
            |number: &dyn Fn(usize) -> i32| row(&|octave| f32::from_bits(number(octave) as u32));
        let origins = |axis: usize| {
            [
                ints(&|octave| active.origins[octave][axis].cell),
                ints(&|octave| active.origins[octave][axis].fraction),
            ]
        };
        let strides = |axis: usize, world_axis: usize| {
            let stride = |octave: usize| active.octaves[octave].strides[axis][world_axis];
            [
                ints(&|octave| stride(octave).cells),
                ints(&|octave| stride(octave).fraction),
                ints(&|octave| stride(octave).fine),
            ]
        };
        Self {
            ratios: row(&|octave| active.octaves[octave].ratio),
            scales: row(&|octave| active.coefficients[octave].scale),
            origins: [0, 1, 2].map(origins),
            strides: [0, 1, 2].map(|axis| [0, 1, 2].map(|world_axis| strides(axis, world_axis))),
        }
    }
}

thread_local! {
    /// Room for the values of a program that is too long for the stack.
    static VALUES: Cell<Vec<f32>> = const { Cell::new(Vec::new()) };
}

/// A thread that is shutting down has no thread-locals, and gets fresh memory.
fn take_values() -> Vec<f32> {
    VALUES.try_with(Cell::take).unwrap_or_default()
}

fn keep_values(values: Vec<f32>) {
    VALUES.try_with(|slot| slot.set(values)).ok();
}

#[derive(Clone, Copy)]
struct Point<'a> {
    sampler: &'a Sampler,
    at: AtPosition<'a>,
}

impl WithLanes for Point<'_> {
    type Output = f32;

    fn scalar(self) -> f32 {
        let mut values = take_values();
        self.at.evaluate(&mut values);
        let value = values[self.at.instance.program.code.outputs[0].index()];
        keep_values(values);
        value
    }

    #[inline(always)]
    fn simd<L: Simd>(self) -> f32 {
        let code = &self.at.instance.program.code;
        if let [Instruction::Constant(0), Instruction::Sample(sample)] = &code.instructions[..]
            && let Some((Subject::Field(field), _)) = sample.plain()
            && let Some(value) = self.noise::<L>(field, [0.0; 3])
        {
            return value;
        }
        self.evaluate::<L>()
    }
}

impl Point<'_> {
    /// Runs the instructions whose guards the point passes.
    fn evaluate<L: Simd>(&self) -> f32 {
        const ON_STACK: usize = 64;
        let code = &self.at.instance.program.code;
        let mut inputs = InLanes::<L> { point: self, last: None, lanes: PhantomData };
        let (mut on_stack, mut on_heap) = ([0.0; ON_STACK], Vec::new());
        let Sampler { tasks, guards, start, .. } = self.sampler;
        let memory = match start.len() + guards.len() {
            ..=ON_STACK => &mut on_stack[..],
            len => {
                on_heap = take_values();
                reserve(&mut on_heap, len)
            }
        };
        // After the values comes a 1 for each guard that the point passes, or else a 0.
        let ((values, passed), mut known) = (memory.split_at_mut(start.len()), 0);
        values.copy_from_slice(start);
        for &(value, guard) in tasks {
            while guard.is_some_and(|guard| known <= guard) {
                passed[known] = match guards[known] {
                    Guard::Passes(within, test) if test.passes(values[test.value.index()]) => {
                        within.map_or(1.0, |within| passed[within])
                    }
                    Guard::Passes(..) => 0.0,
                    Guard::Either([a, b]) => passed[a].max(passed[b]),
                };
                known += 1;
            }
            if guard.is_none_or(|guard| passed[guard] > 0.0) {
                values[value.index()] =
                    code.instructions[value.index()].evaluate(values, true, &mut inputs);
            }
        }
        let value = values[code.outputs[0].index()];
        if !on_heap.is_empty() {
            keep_values(on_heap);
        }
        value
    }
}

/// What a point's instructions read. Fields run in lanes, and the rest as in the reference.
struct InLanes<'a, L> {
    point: &'a Point<'a>,
    /// The last query that ran in the reference, so that its other results cost nothing.
    last: Option<(Query<f32>, Results<f32>)>,
    lanes: PhantomData<L>,
}

impl<L: Simd> Inputs<f32> for InLanes<'_, L> {
    fn param(&mut self, index: usize) -> f32 {
        { self.point.at }.param(index)
    }

    fn coordinate(&mut self, axis: usize, offset: i64) -> f32 {
        { self.point.at }.coordinate(axis, offset)
    }

    fn altitude(&mut self) -> f32 {
        { self.point.at }.altitude()
    }

    fn leeway(&mut self, field: usize) -> f32 {
        { self.point.at }.leeway(field)
    }

    fn presence(&mut self, layer: usize) -> f32 {
        { self.point.at }.presence(layer)
    }

    fn atlas(&self, index: usize) -> &Atlas {
        &self.point.at.instance.program.code.atlases[index]
    }

    fn curve(&self, index: usize) -> &Curve {
        &self.point.at.instance.program.code.curves[index]
    }

    #[inline(always)]
    fn sample(&mut self, sample: &Sample<Value>, values: &[f32]) -> f32 {
        let sample = sample.map(|operand| values[operand.index()]);
        if let Some((Subject::Field(field), displacement)) = sample.plain()
            && let Some(value) = self.point.noise::<L>(field, displacement)
        {
            return value;
        }
        let (at, query) = (self.point.at, sample.query);
        let known = self.last.filter(|last| last.0 == query);
        let (_, results) = self.last.insert(known.unwrap_or_else(|| (query, at.respond(query))));
        sample.settle(results[sample.part])
    }
}

impl Point<'_> {
    /// A field's value, unless it is in a tile.
    #[inline(always)]
    fn noise<L: Simd>(&self, field: usize, displacement: [f32; 3]) -> Option<f32> {
        let own = &self.at.instance.program.code.fields[field];
        if own.is_tiled() {
            return None;
        }
        Some(own.kernel.dispatch(SumOctaves::<L> {
            point: self,
            field,
            displacement,
            lanes: PhantomData,
        }))
    }
}

struct SumOctaves<'a, L> {
    point: &'a Point<'a>,
    field: usize,
    displacement: [f32; 3],
    lanes: PhantomData<L>,
}

impl<L: Simd> WithKernel for SumOctaves<'_, L> {
    type Output = f32;

    #[inline(always)]
    fn with<K: Kernel>(self, kernel: K) -> f32 {
        if const { K::IS_COMMON && !L::IS_FALLBACK } {
            vectorize!(L, || {
                self.run(
                    K::DIMENSIONS,
                    #[inline(always)]
                    |at, scale| kernel.sample(at, scale),
                )
            })
        } else {
            self.with_shared_kernel()
        }
    }
}

impl<L: Simd> SumOctaves<'_, L> {
    fn with_shared_kernel(self) -> f32 {
        let kernel = self.point.at.instance.program.code.fields[self.field].kernel;
        vectorize!(L, || {
            self.run(
                kernel.dimensions,
                #[inline(always)]
                |at, scale| {
                    let (finder, mut noise) =
                        (CellFinder { ratio: L::splat(1.0), tile: None }, [L::splat(0.0)]);
                    kernels::sample(kernel, &finder, std::slice::from_ref(at), &scale, &mut noise);
                    noise[0]
                },
            )
        })
    }

    /// `noise` samples the kernel at a lattice position and a scale.
    #[inline(always)]
    fn run(self, dimensions: usize, noise: impl Fn(&[LatticeCoordinate<L>; 3], L) -> L) -> f32 {
        let Point { sampler, at: AtPosition { instance, detail, position } } = self.point;
        let ActiveField { field, start, coefficients, .. } = instance.field(self.field, detail);
        let [dx, dy, dz] = self.displacement;
        let (mut anchors, mut inputs, mut local) = ([0; 3], [0.0, 0.0, 0.0, dx, dy, dz], [0.0; 3]);
        for axis in 0..3 {
            let fixed =
                Fixed::<Wrapping<i32>>::splat(position[axis].wrapping_add(field.map.offset[axis]));
            (anchors[axis], inputs[axis]) = (anchor_of(fixed).0, remainder_of(fixed));
        }
        for (local, row) in local.iter_mut().zip(&field.map.local).take(dimensions) {
            *local = local_coordinate(row, &inputs);
        }

        let mut sum = Sum::new(start);
        for (vector, coefficients) in coefficients.chunks(L::LANES).enumerate() {
            let (octaves, lane) = (
                &sampler.octaves[self.field][vector * L::LANES / OCTAVES],
                vector * L::LANES % OCTAVES,
            );
            let mut at = [LatticeCoordinate { cell: L::Int::splat(0), offset: L::splat(0.0) }; 3];
            for axis in 0..dimensions {
                let [cell, fraction] = &octaves.origins[axis];
                let mut wide = WideCoordinate {
                    cell: ints::<L>(cell, lane),
                    fraction: ints::<L>(fraction, lane),
                };
                for (world_axis, [cells, fraction, fine]) in
                    octaves.strides[axis].iter().enumerate()
                {
                    if anchors[world_axis] != 0 && field.map.local[axis][world_axis] != 0.0 {
                        let stride = Stride {
                            cells: ints::<L>(cells, lane),
                            fraction: ints::<L>(fraction, lane),
                            fine: ints::<L>(fine, lane),
                        };
                        wide = wide.advanced(L::Int::splat(anchors[world_axis]), stride);
                    }
                }
                at[axis] =
                    wide.base().moved(L::splat(local[axis]), L::load(&octaves.ratios[lane..]));
            }
            let noise = noise(&at, L::load(&octaves.scales[lane..]));
            for (&noise, coefficients) in noise.lanes().iter().zip(coefficients) {
                sum = sum.add(field.shape, noise, coefficients);
            }
        }
        flush(sum.total)
    }
}

#[inline(always)]
fn ints<L: Simd>(row: &Row, lane: usize) -> L::Int {
    L::load(&row[lane..]).to_bits()
}
