//! One point at a time, with a field's octaves in the lanes.

use std::cell::Cell;
use std::num::Wrapping;

use noiseloom_compiler::detail::Detail;
use noiseloom_compiler::program::{Instruction, Sources};
use noiseloom_compiler::query::{Memo, Query, Respond, Results};
use noiseloom_compiler::reference::Sample;
use noiseloom_compiler::request::{ActiveField, Instance};
use noiseloom_kernels::arithmetic::flush;
use noiseloom_kernels::fractal::Sum;
use noiseloom_kernels::lanes::Int;
use noiseloom_kernels::lattice::LatticeCoordinate;
use noiseloom_kernels::position::{
    Fixed, Stride, WideCoordinate, anchor_of, local_coordinate, remainder_of,
};
use noiseloom_kernels::{Kernel, WithKernel};

use crate::lanes::{Simd, Supported, WithLanes, reserve};

/// The lanes of the widest type that [`Supported::narrow`] gives.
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
}

impl Sampler {
    /// It serves every instance with the same program and seed.
    pub fn new(instance: &Instance<'_>, spacing: f64) -> Self {
        let detail = instance.program.detail_at(spacing).into_owned();
        let octaves = (0..detail.fields.len()).map(|field| {
            let active = instance.field(field, &detail);
            (0..active.octaves.len())
                .step_by(OCTAVES)
                .map(|first| Octaves::new(&active, first))
                .collect()
        });
        Self { octaves: octaves.collect(), detail }
    }

    /// The first output at a checked position.
    pub fn sample(&self, set: Supported, instance: &Instance<'_>, position: [i64; 3]) -> f32 {
        let sample = Sample { instance, detail: &self.detail, position };
        set.narrow().dispatch(Point { sampler: self, sample })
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
    sample: Sample<'a>,
}

impl WithLanes for Point<'_> {
    type Output = f32;

    fn scalar(self) -> f32 {
        let mut values = take_values();
        self.sample.evaluate(&mut values);
        let value = values[self.sample.instance.program.code.outputs[0].index()];
        keep_values(values);
        value
    }

    #[inline(always)]
    fn simd<L: Simd>(self) -> f32 {
        const ON_STACK: usize = 64;
        let code = &self.sample.instance.program.code;
        let mut sources = InLanes::<L>(&self, Memo::default(), std::marker::PhantomData);
        if let [Instruction::Constant(0), Instruction::Noise(field, _)] = code.instructions[..] {
            return sources.noise(field, [0.0; 3]);
        }
        let (mut on_stack, mut on_heap) = ([0.0; ON_STACK], Vec::new());
        let values = match code.instructions.len() {
            ..=ON_STACK => &mut on_stack[..],
            len => {
                on_heap = take_values();
                reserve(&mut on_heap, len)
            }
        };
        for (index, instruction) in code.instructions.iter().enumerate() {
            values[index] = instruction.evaluate(values, true, &mut sources);
        }
        let value = values[code.outputs[0].index()];
        if !on_heap.is_empty() {
            keep_values(on_heap);
        }
        value
    }
}

struct InLanes<'a, L>(&'a Point<'a>, Memo, std::marker::PhantomData<L>);

impl<L> Respond<f32> for InLanes<'_, L> {
    fn respond(&mut self, query: Query, operands: [f32; 6]) -> Results<f32> {
        self.1.get(query, operands, || { self.0.sample }.respond(query, operands))
    }
}

impl<L: Simd> Sources<f32> for InLanes<'_, L> {
    fn param(&mut self, index: usize) -> f32 {
        { self.0.sample }.param(index)
    }

    fn coordinate(&mut self, axis: usize, offset: i64) -> f32 {
        { self.0.sample }.coordinate(axis, offset)
    }

    fn altitude(&mut self) -> f32 {
        { self.0.sample }.altitude()
    }

    fn leeway(&mut self, field: usize) -> f32 {
        { self.0.sample }.leeway(field)
    }

    fn presence(&mut self, layer: usize) -> f32 {
        { self.0.sample }.presence(layer)
    }

    fn source(&mut self, index: usize, displacement: [f32; 3]) -> f32 {
        { self.0.sample }.source(index, displacement)
    }

    #[inline(always)]
    fn noise(&mut self, field: usize, displacement: [f32; 3]) -> f32 {
        let own = &self.0.sample.instance.program.code.fields[field];
        if own.is_tiled() {
            return { self.0.sample }.noise(field, displacement);
        }
        own.kernel.dispatch(SumOctaves::<L> { point: self, field, displacement })
    }
}

struct SumOctaves<'a, L> {
    point: &'a InLanes<'a, L>,
    field: usize,
    displacement: [f32; 3],
}

impl<L: Simd> WithKernel for SumOctaves<'_, L> {
    type Output = f32;

    #[inline(always)]
    fn with<K: Kernel>(self, kernel: K) -> f32 {
        L::vectorize(
            #[inline(always)]
            || self.run(kernel),
        )
    }
}

impl<L: Simd> SumOctaves<'_, L> {
    #[inline(always)]
    fn run<K: Kernel>(self, kernel: K) -> f32 {
        let Point { sampler, sample } = self.point.0;
        let ActiveField { field, start, coefficients, .. } =
            sample.instance.field(self.field, sample.detail);
        let [dx, dy, dz] = self.displacement;
        let (mut anchors, mut inputs, mut local) = ([0; 3], [0.0, 0.0, 0.0, dx, dy, dz], [0.0; 3]);
        for axis in 0..3 {
            let fixed = Fixed::<Wrapping<i32>>::splat(
                sample.position[axis].wrapping_add(field.map.offset[axis]),
            );
            (anchors[axis], inputs[axis]) = (anchor_of(fixed).0, remainder_of(fixed));
        }
        for (local, row) in local.iter_mut().zip(&field.map.local).take(K::DIMENSIONS) {
            *local = local_coordinate(row, &inputs);
        }

        let mut sum = Sum::new(start);
        for (vector, coefficients) in coefficients.chunks(L::LANES).enumerate() {
            let (octaves, lane) = (
                &sampler.octaves[self.field][vector * L::LANES / OCTAVES],
                vector * L::LANES % OCTAVES,
            );
            let mut at = [LatticeCoordinate { cell: L::Int::splat(0), offset: L::splat(0.0) }; 3];
            for axis in 0..K::DIMENSIONS {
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
            let noise = kernel.sample(&at, L::load(&octaves.scales[lane..]));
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
