//! Sound bounds on a program's values: everywhere, or over a box.

use std::num::Wrapping;

use noiseloom_graph::{Binary, POSITION_LIMIT, from_fixed};

use crate::detail::Detail;
use crate::field::Map;
use crate::kernel::fractal::SumBounds;
use crate::kernel::interval::{self, Interval};
use crate::kernel::position::{
    ANCHOR_SPACING, Fixed, anchor_of, coordinate_value, local_coordinate, remainder_of,
};
use crate::kernel::{Kernel, WithKernel};
use crate::lanes::{Int, Real};
use crate::program::{Code, Instruction, Sources};
use crate::request::{ActiveField, Extent, Instance};

impl Instruction {
    /// Bounds on [`evaluate`](Self::evaluate). `bounds` holds its operands' at their indices.
    #[inline(always)]
    pub fn bound<F: Real>(
        &self,
        bounds: &[Interval<F>],
        sources: &mut impl Sources<Interval<F>>,
    ) -> Interval<F> {
        match *self {
            Self::Constant(bits) => Interval::point(F::splat(f32::from_bits(bits))),
            Self::Param(index) => sources.param(index),
            Self::Coordinate(axis, offset) => sources.coordinate(axis, offset),
            Self::Unary(function, a) => interval::unary(function, bounds[a.index()]),
            Self::Binary(Binary::Multiply, [a, b]) if a == b => interval::square(bounds[a.index()]),
            Self::Binary(function, [a, b]) => {
                interval::binary(function, bounds[a.index()], bounds[b.index()])
            }
            Self::Select([a, b, c]) => {
                interval::select(bounds[a.index()], bounds[b.index()], bounds[c.index()])
            }
            Self::Fade(layer, [a, b]) => {
                interval::fade(sources.presence(layer), bounds[a.index()], bounds[b.index()])
            }
            Self::Answer(answer, _) => {
                let limit = f32::from_bits(answer.limit);
                Interval { low: -limit, high: limit }.flushed().splat()
            }
            Self::Source(index, [a, b, c]) => {
                sources.source(index, [bounds[a.index()], bounds[b.index()], bounds[c.index()]])
            }
            Self::Noise(field, [a, b, c]) => {
                sources.noise(field, [bounds[a.index()], bounds[b.index()], bounds[c.index()]])
            }
        }
    }
}

/// Bounds on each value that hold for every position, seed and level of detail.
pub(crate) fn loose(code: &Code, params: &[Interval<f32>]) -> Vec<Interval<f32>> {
    let (mut bounds, mut sources) =
        (Vec::with_capacity(code.instructions.len()), Loose(params, None, code));
    for instruction in &code.instructions {
        bounds.push(instruction.bound(&bounds, &mut sources));
    }
    bounds
}

/// What instructions can read with these parameters, in a box or else anywhere.
pub(crate) struct Loose<'a>(
    pub &'a [Interval<f32>],
    pub Option<Cuboid<Wrapping<i32>>>,
    pub &'a Code,
);

impl Sources<Interval<f32>> for Loose<'_> {
    fn param(&mut self, index: usize) -> Interval<f32> {
        self.0[index]
    }

    fn coordinate(&mut self, axis: usize, offset: i64) -> Interval<f32> {
        let world = Interval { low: -POSITION_LIMIT as f32, high: POSITION_LIMIT as f32 };
        self.1.map_or(world, |cuboid| cuboid.coordinate(axis, offset))
    }

    fn presence(&mut self, _: usize) -> Interval<f32> {
        Interval { low: 0.0, high: 1.0 }
    }

    fn noise(&mut self, _: usize, _: [Interval<f32>; 3]) -> Interval<f32> {
        Interval { low: -1.0, high: 1.0 }
    }

    fn source(&mut self, index: usize, _: [Interval<f32>; 3]) -> Interval<f32> {
        self.2.sources[index].range()
    }
}

/// One box of positions per lane, with both corners included.
#[derive(Clone, Copy, Debug)]
pub struct Cuboid<I> {
    /// The lowest coordinates.
    pub low: [Fixed<I>; 3],
    /// The highest coordinates.
    pub high: [Fixed<I>; 3],
}

/// A box as a field sees it: a centre and a distance.
#[derive(Clone, Copy)]
pub struct Probe<F: Real> {
    /// The anchors of the centre.
    pub anchors: [F::Int; 3],
    /// The local coordinates of the centre.
    pub local: [F; 3],
    /// No computed lattice position in the box is further from the computed centre, in unskewed
    /// cells of the first octave.
    pub radius: F,
    /// Bounds on the displacement.
    pub displacement: [Interval<F>; 3],
}

impl<I: Int> Cuboid<I> {
    /// The same box in every lane.
    pub fn splat(extent: &Extent) -> Self {
        Self { low: extent.low.map(Fixed::splat), high: extent.high.map(Fixed::splat) }
    }

    /// Bounds on a coordinate used as a value.
    #[inline(always)]
    pub fn coordinate<F: Real<Int = I>>(&self, axis: usize, offset: i64) -> Interval<F> {
        Interval {
            low: coordinate_value(self.low[axis].shifted(offset)),
            high: coordinate_value(self.high[axis].shifted(offset)),
        }
    }

    /// The box, displaced by anything within `displacement`, as seen through `map`.
    #[inline(always)]
    pub fn probe<F: Real<Int = I>>(&self, map: &Map, displacement: &[Interval<F>; 3]) -> Probe<F> {
        let (zero, half) = (F::splat(0.0), F::splat(0.5));
        let (mut anchors, mut inputs) = ([I::splat(0); 3], [zero; 6]);
        let (mut extents, mut magnitudes) = ([[zero; 3]; 2], [[zero; 3]; 2]);
        for axis in 0..3 {
            if map.reads(axis) {
                let half_way = self.low[axis].half_way_to(self.high[axis]);
                let centre = map.read::<F>(axis, self.low[axis].plus(half_way));
                (anchors[axis], inputs[axis]) = (anchor_of(centre), remainder_of(centre));
                // Three conversions here and in the sample each drop less than 2^-24.
                extents[0][axis] =
                    coordinate_value::<F>(half_way) + F::splat(1.0 / (1 << 22) as f32);
                // In a tile the box may reach over the seam, to the far end of the period.
                let period = F::splat(from_fixed(map.period[axis]) as f32);
                let farthest = (coordinate_value::<F>(centre).abs() + extents[0][axis]).max(period);
                magnitudes[0][axis] = farthest.min(F::splat(ANCHOR_SPACING / 2.0));
            }
            if map.reads(3 + axis) {
                let Interval { low, high } = displacement[axis];
                inputs[3 + axis] = low * half + high * half;
                extents[1][axis] = high * half - low * half;
                magnitudes[1][axis] = displacement[axis].magnitude();
            }
        }

        // A lattice coordinate goes through 11 roundings of 2^-24 of these magnitudes. That counts
        // for the centre and the sample, on three axes (√3), and skewing stretches by at most 2 while
        // the terms of a row add up to √3 times their length: 132 in all.
        let rounding = F::splat(1.0 / (1 << 16) as f32);
        let mut radius = zero;
        for (index, stretch) in map.stretch.into_iter().enumerate() {
            if map.reads(3 * index) || map.reads(3 * index + 1) || map.reads(3 * index + 2) {
                let stretch = F::splat(stretch);
                radius = radius
                    + length(&extents[index], stretch)
                    + length(&magnitudes[index], stretch * rounding);
            }
        }
        let local = [
            local_coordinate(&map.local[0], &inputs),
            local_coordinate(&map.local[1], &inputs),
            local_coordinate(&map.local[2], &inputs),
        ];
        Probe { anchors, local, radius, displacement: *displacement }
    }
}

/// No less than `scale` times the length of a vector with no negative entry, and close to it for
/// a square or a cube. It needs no square root.
#[inline(always)]
fn length<F: Real>(&[a, b, c]: &[F; 3], scale: F) -> F {
    let (low, high) = (a.min(b), a.max(b));
    let (least, middle, most) = (low.min(c), low.max(high.min(c)), high.max(c));
    // 1, √2 - 1 and √3 - √2, each rounded up by far more than the arithmetic loses.
    most * (scale * F::splat(1.0001))
        + middle * (scale * F::splat(0.4143))
        + least * (scale * F::splat(0.3179))
}

/// How far a kernel with this slope limit can be from its value at the centre of a [`Probe`], at
/// scale 1, in an octave with `ratio` times the first one's frequency.
#[inline(always)]
pub fn deviation<F: Real>(radius: F, slope: Option<f32>, ratio: F) -> F {
    let Some(slope) = slope else { return F::splat(2.0) };
    // The constant covers the anchors' fractions and the kernel's own rounding, on both sides.
    (radius * ratio * F::splat(slope) + F::splat(1.0 / 8192.0)).min(F::splat(2.0))
}

/// Bounds on a field over the box of `probe`.
#[inline(always)]
pub fn bound_field<K: Kernel, F: Real>(
    kernel: K,
    active: &ActiveField<'_>,
    probe: &Probe<F>,
    anchors: Option<&[F::Int; 3]>,
) -> Interval<F> {
    let mut sum = SumBounds::new(F::splat(active.start));
    for ((octave, origin), coefficients) in
        active.octaves.iter().zip(active.origins).zip(active.coefficients)
    {
        let coefficients = coefficients.splat();
        let noise = kernel
            .sample_cell(&octave.cell::<K, F>(origin, anchors, &probe.local), coefficients.scale);
        sum = sum.add(
            active.field.shape,
            noise,
            deviation(probe.radius, kernel.facts().slope, F::splat(octave.ratio)),
            &coefficients,
        );
    }
    sum.total.flushed()
}

/// Bounds on each output over a checked extent.
pub fn over_extent(instance: &Instance<'_>, extent: &Extent, spacing: f64) -> Vec<Interval<f32>> {
    struct InBox<'a>(&'a Instance<'a>, &'a Detail, Cuboid<Wrapping<i32>>);
    struct BoundField<'a>(ActiveField<'a>, Probe<f32>);

    impl WithKernel for BoundField<'_> {
        type Output = Interval<f32>;

        fn with<K: Kernel>(self, kernel: K) -> Interval<f32> {
            bound_field(kernel, &self.0, &self.1, Some(&self.1.anchors))
        }
    }

    impl Sources<Interval<f32>> for InBox<'_> {
        fn param(&mut self, index: usize) -> Interval<f32> {
            Interval::point(self.0.params[index])
        }

        fn coordinate(&mut self, axis: usize, offset: i64) -> Interval<f32> {
            self.2.coordinate(axis, offset)
        }

        fn presence(&mut self, layer: usize) -> Interval<f32> {
            Interval::point(self.1.layers[layer])
        }

        fn noise(&mut self, field: usize, displacement: [Interval<f32>; 3]) -> Interval<f32> {
            let active = self.0.field(field, self.1);
            active
                .field
                .kernel
                .dispatch(BoundField(active, self.2.probe(&active.field.map, &displacement)))
        }

        fn source(&mut self, index: usize, displacement: [Interval<f32>; 3]) -> Interval<f32> {
            let active = self.0.source(index, self.1);
            active.bound(&self.2.probe(&active.source.map, &displacement))
        }
    }

    let (code, mut scratch) = (&instance.program.code, Detail::default());
    let mut sources =
        InBox(instance, instance.program.detail(spacing, &mut scratch), Cuboid::splat(extent));
    let mut bounds = Vec::with_capacity(code.instructions.len());
    for instruction in &code.instructions {
        bounds.push(instruction.bound(&bounds, &mut sources));
    }
    code.outputs.iter().map(|output| bounds[output.index()]).collect()
}
