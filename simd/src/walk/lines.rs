//! The grid path of factored noise, with any lattice axis in the lanes.
//!
//! It goes along one of the kernel's last two axes, a cell at a time. Inside a cell the keys stay
//! the same, so the compiler computes the hashes and all earlier steps only once.

use noiseloom_compiler::request::ActiveField;
use noiseloom_graph::from_fixed;
use noiseloom_kernels::arithmetic::flush;
use noiseloom_kernels::factored::{Factor, Factored};
use noiseloom_kernels::fractal::{Shape, Sum};
use noiseloom_kernels::lanes::Int;

use crate::block::line::{Line, first_lane};
use crate::block::{Destination, Tile};
use crate::lanes::{Simd, reserve, vectorize};

/// The most samples along each axis that are walked at once, which bounds the memory.
const SIDE: usize = 64;

/// The factors of the samples along one axis in one octave: four keys by their bits, and then four
/// weights. Along the lanes, the last vector overlaps the one before.
type Factors = [[f32; SIDE]; 8];

/// How a tile's axes lie on the lattice.
#[derive(Clone, Copy, PartialEq)]
pub struct Course {
    /// The world axis of each lattice axis.
    pub worlds: [usize; 3],
    /// The lattice axis that the walk goes along.
    pub inner: usize,
}

impl Course {
    /// The course for a kernel with these last axes, in a tile of a section.
    pub fn new(worlds: [usize; 3], [last, before]: [usize; 2], tile: &Tile) -> Self {
        let len = |axis: usize| {
            if worlds[axis] == tile.axes[0] { 0 } else { tile.section.size[worlds[axis]] }
        };
        Self { worlds, inner: if len(last) >= len(before).min(4) { last } else { before } }
    }

    /// Whether it is faster than sampling each point, in runs of `len` samples.
    pub fn pays<L: Simd>(self, active: &ActiveField<'_>, tile: &Tile, len: u32) -> bool {
        // A new cell costs about as much as a whole sample, and a step inside one a fifth of that.
        let (world, [width, ..]) = (self.worlds[self.inner], tile.shape());
        let rate = active.field.map.local[self.inner][world].abs()
            * from_fixed(tile.section.step[world]) as f32;
        let cost = |ratio: f32| 0.2 + (rate * ratio + 1.0 / len as f32).min(1.0);
        let grid: f32 = active.octaves.iter().map(|octave| cost(octave.ratio)).sum();
        !L::IS_FALLBACK
            && grid * (width.next_multiple_of(L::LANES) as f32)
                < 0.9 * (active.octaves.len() * width) as f32
    }
}

/// What the walk reuses.
pub struct Lines<L> {
    lines: [Line<L>; 3],
    /// For each lattice axis and octave.
    factors: [Vec<Factors>; 3],
    /// For each sample along the inner axis, the total and the weight.
    sums: Vec<[L; 2]>,
}

impl<L> Default for Lines<L> {
    fn default() -> Self {
        Self { lines: Default::default(), factors: Default::default(), sums: Vec::new() }
    }
}

impl<L: Simd> Lines<L> {
    /// Computes a field on a tile.
    pub fn fill<K: Factored>(
        &mut self,
        active: &ActiveField<'_>,
        (course, displacement): (Course, [f32; 3]),
        tile: &Tile,
        into: Destination<'_>,
    ) {
        let mut strides = [1; 3];
        (strides[tile.axes[1]], strides[tile.axes[2]]) = (into.row_stride, into.slice_stride);
        let pieces = |axis: usize| {
            let len = tile.size[tile.axes[axis]];
            (0..len).step_by(SIDE).map(move |start| (start, (SIDE as u32).min(len - start)))
        };
        let mut part = *tile;
        for (x, y, z) in
            pieces(2).flat_map(|z| pieces(1).flat_map(move |y| pieces(0).map(move |x| (x, y, z))))
        {
            let (before, mut first) = (part, 0);
            part = *tile;
            for (world, piece) in tile.axes.into_iter().zip([x, y, z]) {
                (part, first) =
                    (part.slab(world, piece), first + piece.0 as usize * strides[world]);
            }
            for (axis, world) in course.worlds.into_iter().enumerate().take(K::DIMENSIONS) {
                if first == 0 || before.first[world] != part.first[world] {
                    self.lines[axis].displacement = displacement;
                    self.find_factors::<K>(active, &part, (axis, world));
                }
            }
            let (samples, is_last) = (&mut into.samples[first..], course.inner == K::LAST_AXES[0]);
            if const { L::IS_FALLBACK } {
                unreachable!("the walk never pays for these lanes");
            } else if is_last {
                vectorize!(L, || self.walk::<K, 0>(active, course, &part, samples, strides));
            } else {
                vectorize!(L, || self.walk::<K, 1>(active, course, &part, samples, strides));
            }
        }
    }

    fn find_factors<K: Factored>(
        &mut self,
        active: &ActiveField<'_>,
        part: &Tile,
        (axis, world): (usize, usize),
    ) {
        let (line, len) = (&mut self.lines[axis], part.size[world] as usize);
        line.set(&part.section, world, part.first[world], len as u32, &active.field.map);
        let all = reserve(&mut self.factors[axis], active.octaves.len());
        vectorize!(L, || {
            for (octave, factors) in all.iter_mut().enumerate() {
                for vector in 0..len.div_ceil(L::LANES) {
                    let place = vector * L::LANES;
                    let first =
                        if world == part.axes[0] { first_lane::<L>(vector, len) } else { place };
                    let (span, scale) = (
                        line.span(active, octave, (axis, world), first),
                        active.coefficients[octave].scale,
                    );
                    let Factor { keys, weights } = K::factor(axis, &span, L::splat(scale));
                    for index in 0..4 {
                        L::from_bits(keys[index]).store(&mut factors[index][place..]);
                        weights[index].store(&mut factors[4 + index][place..]);
                    }
                }
            }
        });
    }

    /// Goes along the axis with the place `WHICH` among the kernel's last axes.
    #[inline(always)]
    fn walk<K: Factored, const WHICH: usize>(
        &mut self,
        active: &ActiveField<'_>,
        course: Course,
        part: &Tile,
        into: &mut [f32],
        strides: [usize; 3],
    ) {
        let (inner, lanes, shape) = (K::LAST_AXES[WHICH], part.axes[0], active.field.shape);
        let (along, across) = (course.worlds[inner], 3 - lanes - course.worlds[inner]);
        let [width, len, lines] = [lanes, along, across].map(|world| part.size[world] as usize);
        let sums = reserve(&mut self.sums, len);
        for (line, vector) in
            (0..lines).flat_map(|line| (0..width.div_ceil(L::LANES)).map(move |it| (line, it)))
        {
            for sum in sums.iter_mut() {
                sum[0] = L::splat(active.start);
            }
            if let Shape::Weighted(_) = shape {
                sums.iter_mut().for_each(|sum| sum[1] = L::splat(1.0));
            }
            for (octave, coefficients) in active.coefficients.iter().enumerate() {
                let (own, coefficients) = (&self.factors[inner][octave], coefficients.splat::<L>());
                let mut factors = [splat::<L>(own, 0); 3];
                for axis in 0..K::DIMENSIONS {
                    if axis != inner {
                        factors[axis] = match course.worlds[axis] == lanes {
                            true => load(&self.factors[axis][octave], vector * L::LANES),
                            false => splat(&self.factors[axis][octave], line),
                        };
                    }
                }
                let mut sample = 0;
                while sample < len {
                    let (keys, cell) =
                        (splat::<L>(own, sample).keys, own[0][sample % SIDE].to_bits());
                    macro_rules! noise {
                        () => {{
                            factors[inner] = Factor { keys, ..splat(own, sample) };
                            K::combine(&factors, coefficients.scale)
                        }};
                    }
                    // The first sample stands apart, so that the others reuse what it has computed.
                    let mut noise = noise!();
                    loop {
                        let [total, weight] = &mut sums[sample];
                        if shape == Shape::Plain {
                            *total = *total + noise;
                        } else {
                            Sum { total: *total, weight: *weight } =
                                Sum { total: *total, weight: *weight }.add(
                                    shape,
                                    noise,
                                    &coefficients,
                                );
                        }
                        sample += 1;
                        if sample == len || own[0][sample % SIDE].to_bits() != cell {
                            break;
                        }
                        noise = noise!();
                    }
                }
            }
            let into = &mut into[line * strides[across] + first_lane::<L>(vector, width)..];
            for (sample, sum) in sums.iter().enumerate() {
                let (total, into) = (flush(sum[0]), &mut into[sample * strides[along]..]);
                if width >= L::LANES {
                    total.store(into)
                } else {
                    total.store_some(&mut into[..width])
                }
            }
        }
    }
}

/// The factors of a vector of samples.
#[inline(always)]
fn load<L: Simd>(factors: &Factors, first: usize) -> Factor<L> {
    let mut factor = splat(factors, 0);
    for index in 0..4 {
        factor.keys[index] = L::load(&factors[index][first..]).to_bits();
        factor.weights[index] = L::load(&factors[4 + index][first..]);
    }
    factor
}

/// One sample's factor in every lane.
#[inline(always)]
fn splat<L: Simd>(factors: &Factors, sample: usize) -> Factor<L> {
    let mut factor = Factor { keys: [L::Int::splat(0); 4], weights: [L::splat(0.0); 4] };
    for index in 0..4 {
        factor.keys[index] = L::Int::splat(factors[index][sample % SIDE].to_bits() as i32);
        factor.weights[index] = L::splat(factors[4 + index][sample % SIDE]);
    }
    factor
}
