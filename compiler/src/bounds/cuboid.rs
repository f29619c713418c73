//! A box of positions, and how far noise can move inside it.

use noiseloom_graph::from_fixed;
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::{Int, Real};
use noiseloom_kernels::position::{
    ANCHOR_BITS, ANCHOR_SPACING, Fixed, altitude, anchor_of, coordinate_value, remainder_of,
};

use crate::program::field::Map;
use crate::program::query::{Location, Subject};
use crate::program::source::{Site, Source};
use crate::program::{CELL_LIMIT, Code, WORLD_WIDTH};

/// A box of fixed-point positions, with both corners included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    /// The lowest coordinates.
    pub low: [i64; 3],
    /// The highest coordinates.
    pub high: [i64; 3],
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
    /// Bounds on the fourth coordinate, which only 4D noise reads.
    pub fourth: Interval<F>,
}

impl<F: Real> Probe<F> {
    /// The site of its centre.
    #[inline(always)]
    pub fn site(&self, source: &Source) -> Site<F> {
        let fourth = (self.fourth.low + self.fourth.high) * F::splat(0.5);
        Site { fourth, ..source.site(&self.anchors, &self.local) }
    }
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

    /// Bounds on the height above `datum`.
    #[inline(always)]
    pub fn altitude<F: Real<Int = I>>(&self, datum: I) -> Interval<F> {
        Interval { low: altitude(self.low[1], datum), high: altitude(self.high[1], datum) }
    }

    /// The box as a subject sees it, when it is sampled at a location within these bounds.
    #[inline(always)]
    pub fn probe<F: Real<Int = I>>(
        &self,
        code: &Code,
        subject: Subject,
        location: Location<Interval<F>>,
    ) -> Probe<F> {
        let (mut cuboid, mut is_outside) = (*self, None);
        if let Some(anchors) = location.anchors() {
            // Anchors take the place of the position, as far as they fit one.
            let limit = F::splat(((1 << (31 - ANCHOR_BITS)) - 1) as f32);
            let mut farthest = F::splat(0.0);
            for (axis, Interval { low, high }) in anchors.into_iter().enumerate() {
                for (end, anchor) in [(&mut cuboid.low[axis], low), (&mut cuboid.high[axis], high)]
                {
                    let whole = anchor.min(limit).max(-limit).to_int().shift_left(ANCHOR_BITS);
                    (*end, farthest) =
                        (Fixed { whole, fraction: I::splat(0) }, farthest.max(anchor.abs()));
                }
            }
            is_outside = Some(limit.less(farthest));
        }
        let mut probe = cuboid.through(code.map_of(subject).0, &location.displacement());
        probe.fourth = location.fourth().unwrap_or(probe.fourth);
        if let Some(is_outside) = is_outside {
            probe.radius = F::select(is_outside, F::splat(4.0 * WORLD_WIDTH), probe.radius);
        }
        match subject {
            Subject::Field(_) => probe,
            Subject::Source(index) => cuboid.widened_for(&code.sources[index], probe),
        }
    }

    /// A source may jump where its cells' indices wrap, so a box that could be displaced that far
    /// reaches everywhere.
    #[inline(always)]
    fn widened_for<F: Real<Int = I>>(&self, source: &Source, mut probe: Probe<F>) -> Probe<F> {
        let (map, displacement) = (&source.map, probe.displacement);
        if !map.is_displaced() {
            return probe;
        }
        let mut reach = F::splat(0.0);
        for row in &map.local {
            let mut sum = F::splat(map.bias as f32);
            for axis in 0..3 {
                let coordinate = self.coordinate::<F>(axis, map.offset[axis]).magnitude();
                sum = sum
                    + coordinate * F::splat(row[axis].abs())
                    + displacement[axis].magnitude() * F::splat(row[3 + axis].abs());
            }
            reach = reach.max(sum);
        }
        let is_inside = reach.less(F::splat(CELL_LIMIT as f32));
        probe.radius = F::select(is_inside, probe.radius, F::splat(4.0 * WORLD_WIDTH));
        probe
    }

    /// The box, displaced by anything within `displacement`, as seen through `map`.
    #[inline(always)]
    fn through<F: Real<Int = I>>(&self, map: &Map, displacement: &[Interval<F>; 3]) -> Probe<F> {
        let (zero, half) = (F::splat(0.0), F::splat(0.5));
        let (mut anchors, mut remainders, mut middles) = ([I::splat(0); 3], [zero; 3], [zero; 3]);
        let (mut extents, mut magnitudes) = ([[zero; 3]; 2], [[zero; 3]; 2]);
        for axis in 0..3 {
            if map.reads(axis) {
                let half_way = self.low[axis].half_way_to(self.high[axis]);
                let centre = map.read::<F>(axis, self.low[axis].plus(half_way));
                (anchors[axis], remainders[axis]) = (anchor_of(centre), remainder_of(centre));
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
                middles[axis] = low * half + high * half;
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
        let local = map.local_at(remainders, middles);
        Probe { anchors, local, radius, displacement: *displacement, fourth: Interval::point(zero) }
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
