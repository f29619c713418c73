//! The triangles of one cell, derived from a rule for its faces.
//!
//! Corner `x + 2y + 4z` has that bit in a cell's *case* if it is solid. On a face whose solid corners
//! lie diagonally, they are kept apart. Both cells of a face see the same corners, so meshes close.

use std::sync::LazyLock;

/// A cell's triangles: their number in the top four bits, and from the bottom three edges for each,
/// of four bits. They run counter-clockwise as seen from the air.
#[derive(Clone, Copy, Debug)]
pub struct Triangles(pub u64);

impl Triangles {
    /// The most that a cell has.
    pub const MOST: usize = 5;

    /// The edges of each.
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = [usize; 3]> {
        let edge = move |place: u64| (self.0 >> (4 * place) & 15) as usize;
        (0..self.0 >> 60).map(move |at| [edge(3 * at), edge(3 * at + 1), edge(3 * at + 2)])
    }
}

/// Those of each case.
pub static CASES: LazyLock<[Triangles; 256]> = LazyLock::new(|| std::array::from_fn(triangles));

/// The axis of an edge, and the corner that it starts from.
#[inline(always)]
pub const fn edge(number: usize) -> (usize, [u32; 3]) {
    let (axis, mut start) = (number / 4, [0; 3]);
    start[(axis + 1) % 3] = number as u32 & 1;
    start[(axis + 2) % 3] = number as u32 >> 1 & 1;
    (axis, start)
}

fn edge_between(a: usize, b: usize) -> usize {
    let axis = (a ^ b).trailing_zeros() as usize;
    4 * axis + (a >> ((axis + 1) % 3) & 1) + 2 * (a >> ((axis + 2) % 3) & 1)
}

/// The middle of an edge, in halves of a cell.
fn middle(number: usize) -> [u32; 3] {
    let (axis, start) = edge(number);
    std::array::from_fn(|own| 2 * start[own] + u32::from(own == axis))
}

fn triangles(case: usize) -> Triangles {
    // On each face, a segment leads from where a run of solid corners begins to where it ends.
    let (is_solid, mut next) = (|corner: usize| case >> corner & 1 == 1, [None; 12]);
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 0), (axis, 1)]) {
        let [u, v] = [2 - side, 1 + side].map(|turn| 1 << ((axis + turn) % 3));
        let corner = |place: usize| side << axis | [0, u, u | v, v][place % 4];
        for start in (0..4).filter(|&at| !is_solid(corner(at)) && is_solid(corner(at + 1))) {
            let end = (start + 1..start + 4).find(|&at| !is_solid(corner(at + 1)));
            next[edge_between(corner(start), corner(start + 1))] =
                end.map(|at| edge_between(corner(at), corner(at + 1)));
        }
    }
    let mut all = Vec::new();
    for first in 0..12 {
        let ring = std::iter::successors(next[first].take(), |&edge| next[edge].take());
        all.extend(fill(&Vec::from_iter(ring)).expect("every ring can be filled").1);
    }
    let edges = all.iter().flatten().rev().fold(0, |bits, &edge| bits << 4 | edge as u64);
    Triangles((all.len() as u64) << 60 | edges)
}

/// The triangles of a ring that have the shortest diagonals, after the sum of their squares. No
/// diagonal lies in a face, where the next cell could have the same one.
fn fill(ring: &[usize]) -> Option<(u32, Vec<[usize; 3]>)> {
    let [first, _, .., last] = *ring else { return Some((0, Vec::new())) };
    let side = |part: &[usize]| {
        let [a, b] = [part[0], part[part.len() - 1]].map(middle);
        let is_in_face = (0..3).any(|axis| a[axis] == b[axis] && a[axis] != 1);
        let square: u32 = (0..3).map(|axis| a[axis].abs_diff(b[axis]).pow(2)).sum();
        match part.len() {
            2 => Some((0, Vec::new())),
            _ => fill(part).filter(|_| !is_in_face).map(|(sum, all)| (sum + square, all)),
        }
    };
    let with_apex = |apex: usize| {
        let (before, after) = (side(&ring[..=apex])?, side(&ring[apex..])?);
        Some((before.0 + after.0, [before.1, vec![[first, ring[apex], last]], after.1].concat()))
    };
    (1..ring.len() - 1).filter_map(with_apex).min_by_key(|(sum, _)| *sum)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_case_uses_exactly_its_crossed_edges() {
        for (case, triangles) in CASES.iter().enumerate() {
            assert!(triangles.iter().count() <= Triangles::MOST);
            for number in 0..12 {
                let (axis, [x, y, z]) = edge(number);
                let start = (x + 2 * y + 4 * z) as usize;
                let is_crossed = (case >> start ^ case >> (start + (1 << axis))) & 1 == 1;
                assert_eq!(triangles.iter().any(|it| it.contains(&number)), is_crossed, "{case}");
            }
        }
    }
}
