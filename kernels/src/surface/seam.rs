//! How a chunk joins coarser neighbours, which need not know of it.
//!
//! Where it touches one, its samples take that one's densities, and the means of those in between.
//! Its outline there then has the same pieces as the neighbour's. An edge that is half of the
//! neighbour's has the neighbour's vertex. On the *inner* edges between those, the outline may bend
//! away from the neighbour's straight one. Triangles that lie flat in the face fill that gap: they
//! join each side of the outline to the *outer* edges of its ends.

use crate::arithmetic::{SMALLEST, flush, truth};
use crate::lanes::{Int, Real};

/// The bit of the neighbour that lies -1, 0 or 1 chunks away along each axis.
pub const fn neighbour_bit([x, y, z]: [i32; 3]) -> u32 {
    1 << (13 + x + 3 * y + 9 * z)
}

/// The neighbours on the low side of each axis, and how far the bits of the next side are.
const SIDES: [(i32, u32); 3] = [(0x124_9249, 1), (0x01c_0e07, 3), (0x1ff, 9)];

/// A chunk's outside.
#[derive(Clone, Copy, Debug)]
pub struct Seams<I> {
    /// Its cells along each axis, which are even unless no neighbour is coarser.
    pub size: [I; 3],
    /// The [`neighbour_bit`] of each that is one level coarser.
    pub coarser: I,
}

/// The way from a sample to the next.
#[derive(Clone, Copy, Debug)]
pub struct Edge<I> {
    /// The first sample.
    pub start: [I; 3],
    /// 1 along its axis, and else 0.
    pub unit: [I; 3],
}

#[inline(always)]
fn each<I>(part: impl Fn(usize) -> I) -> [I; 3] {
    [part(0), part(1), part(2)]
}

#[inline(always)]
fn differ<I: Int>(a: I::Mask, b: I::Mask) -> I::Mask {
    a & !b | b & !a
}

impl<I: Int> Seams<I> {
    /// Whether all of an edge touches a coarser neighbour. With no unit, whether its start does.
    #[inline(always)]
    fn holds(&self, Edge { start, unit }: Edge<I>) -> I::Mask {
        let (zero, mut touched) = (I::splat(0), self.coarser);
        for (axis, (low, shift)) in SIDES.into_iter().enumerate() {
            let side = |is_there, bits| I::select(is_there, I::splat(bits), zero);
            touched = touched
                & (side((start[axis] + unit[axis]).equal(zero), low)
                    | I::splat(low << shift)
                    | side(start[axis].equal(self.size[axis]), low << (2 * shift)));
        }
        zero.less(touched)
    }

    /// Whether a sample touches a coarser neighbour.
    #[inline(always)]
    pub fn holds_sample(&self, at: [I; 3]) -> I::Mask {
        self.holds(Edge { start: at, unit: [I::splat(0); 3] })
    }

    /// Whether an edge is half of a coarser neighbour's.
    #[inline(always)]
    pub fn is_outer(&self, edge: Edge<I>) -> I::Mask {
        self.holds(edge) & !edge.is_between()
    }

    /// Whether the side of a triangle between two edges may leave a gap to a coarser neighbour.
    #[inline(always)]
    pub fn leaves_gap(&self, a: Edge<I>, b: Edge<I>) -> I::Mask {
        let [x, y, z] = each(|axis| {
            let (own, other) = (a.start[axis], b.start[axis]);
            let is_flat = (a.unit[axis] | b.unit[axis]).equal(I::splat(0));
            is_flat & own.equal(other) & (own.equal(I::splat(0)) | own.equal(self.size[axis]))
        });
        (x | y | z) & (self.holds(a) & a.is_between() | self.holds(b) & b.is_between())
    }
}

impl<I: Int> Edge<I> {
    /// 1 along an axis on which it lies between the coarser edges.
    #[inline(always)]
    fn across(&self) -> [I; 3] {
        each(|axis| self.start[axis] & (self.unit[axis] ^ I::splat(1)))
    }

    #[inline(always)]
    fn is_between(&self) -> I::Mask {
        let [x, y, z] = self.across();
        I::splat(0).less(x | y | z)
    }

    /// For a crossed edge that touches a coarser neighbour, the nearest outer one on the same piece
    /// of the outline. That may be itself.
    #[inline(always)]
    pub fn outer(&self, is_solid: impl Fn([I; 3]) -> I::Mask) -> Self {
        let (Self { start, unit }, across) = (*self, self.across());
        let ahead = each(|axis| start[axis] & unit[axis]);
        // One end is the middle of a coarser edge. If the surface misses that, it runs alongside.
        let low = each(|axis| start[axis] + ahead[axis] - across[axis]);
        let high = each(|axis| start[axis] + ahead[axis] + across[axis]);
        let is_crossed = differ::<I>(is_solid(low), is_solid(high));
        let beside = each(|axis| start[axis] - ahead[axis] - across[axis]);
        let first = each(|axis| I::select(is_crossed, low[axis], beside[axis]));
        let unit = each(|axis| I::select(is_crossed, across[axis], unit[axis]));
        let middle = each(|axis| first[axis] + unit[axis]);
        let is_in_first_half = differ::<I>(is_solid(first), is_solid(middle));
        Self { start: each(|axis| I::select(is_in_first_half, first[axis], middle[axis])), unit }
    }
}

/// The density of a sample that touches a coarser neighbour, given that neighbour's at even samples.
#[inline(always)]
pub fn density<F: Real>(at: [F::Int; 3], coarse: impl Fn([F::Int; 3]) -> F) -> F {
    let (int, zero) = (F::Int::splat, F::splat(0.0));
    let (low, high) = (each(|axis| at[axis] & int(!1)), each(|axis| (at[axis] + int(1)) & int(!1)));
    // The sample lies in a face, so at most two of its coordinates are odd.
    let z = |even, odd| F::Int::select(low[0].equal(high[0]), even, odd);
    let corners = [
        coarse(low),
        coarse(high),
        coarse([high[0], low[1], z(high[2], low[2])]),
        coarse([low[0], high[1], z(low[2], high[2])]),
    ];
    let [a, b, c, d] = corners.map(|corner| corner * F::splat(0.25));
    let mean = flush((a + b) + (c + d));

    // The middle of a face must not add a piece to the outline, nor join diagonal corners.
    let [a, b, c, d] = corners.map(|corner| truth::<F>(zero.less(corner)));
    let (solid, two) = ((a + b) + (c + d), F::splat(2.0));
    let unless_solid = F::select(solid.less(two) | a.equal(b), mean.min(zero), mean);
    F::select(two.less(solid), mean.max(F::splat(SMALLEST)), unless_solid)
}
