//! Finds the edges that have a vertex, and numbers those.

use std::collections::TryReserveError;

use crate::compaction::Signs;
use crate::lanes::Supported;

/// A brick that has vertices or triangles.
#[derive(Clone, Copy, Default)]
pub struct Brick {
    /// Its first sample.
    pub first: [u32; 3],
    /// Along each axis, the samples whose edge has a vertex, and the number of the first of those.
    pub edges: [u64; 3],
    pub numbers: [u32; 3],
}

impl Brick {
    /// The number of the vertex on an edge.
    #[inline(always)]
    pub fn vertex(&self, bit: u32, axis: usize) -> u32 {
        self.numbers[axis] + (self.edges[axis] & ((1 << bit) - 1)).count_ones()
    }
}

#[derive(Default)]
pub struct Edges {
    /// In order.
    pub bricks: Vec<Brick>,
    /// For each of the chunk's bricks, its place among those. It is 0 for the others.
    places: Vec<u32>,
    /// The vertices.
    pub count: usize,
}

impl Edges {
    /// The brick with this index in the chunk, or any other if it has no vertex.
    #[inline(always)]
    pub fn brick(&self, index: usize) -> &Brick {
        &self.bricks[self.places[index] as usize]
    }

    /// Overwrites these with a chunk's.
    pub fn find(&mut self, set: Supported, signs: &Signs) -> Result<(), TryReserveError> {
        let (bricks, places, mut count) = (&mut self.bricks, &mut self.places, 0);
        bricks.clear();
        places.clear();
        places.try_reserve_exact(signs.masks.len())?;
        places.resize(signs.masks.len(), 0);
        set.vectorize(
            #[inline(always)]
            || {
                signs.each_crossed(
                    #[inline(always)]
                    |crossed| {
                        let mut brick = Brick { first: crossed.first, ..Brick::default() };
                        for axis in 0..3 {
                            let own = crossed.edges(axis);
                            (brick.edges[axis], brick.numbers[axis]) = (own, count);
                            count += own.count_ones();
                        }
                        if count > brick.numbers[0] || crossed.cells() != 0 {
                            places[crossed.index] = bricks.len() as u32;
                            bricks.try_reserve(1)?;
                            bricks.push(brick);
                        }
                        Ok::<_, TryReserveError>(())
                    },
                )
            },
        )?;
        self.count = count as usize;
        Ok(())
    }
}
