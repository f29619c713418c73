//! Fills a map of a sphere as lists of points, a block at a time.

use super::region::SphereRegion;
use crate::stack::variant::Outputs;
use crate::{Error, Lod, Position, Region3, Stack};

/// The samples of a block. Their positions take 192 KiB, which stay in a core's own cache.
const BLOCK: usize = 1 << 13;

/// A part of each buffer, and the index of its first sample.
type Block<'a> = (usize, Vec<&'a mut [f32]>);

impl Stack {
    /// Fills `buffer` with the samples of a map or tile, row by row. Their numbers must be equal.
    ///
    /// Each is the 3D value at its [position](SphereRegion::positions). [`Lod::Auto`] takes the
    /// region's [spacing](SphereRegion::spacing).
    pub fn fill_sphere(&self, buffer: &mut [f32], region: SphereRegion) -> Result<(), Error> {
        self.fill_map(Outputs::First, vec![buffer], region)
    }

    /// Like [`fill_sphere`](Self::fill_sphere), with one buffer for each output, in one pass.
    pub fn fill_sphere_outputs(
        &self,
        buffers: &mut [impl AsMut<[f32]>],
        region: SphereRegion,
    ) -> Result<(), Error> {
        let (expected, found) = (self.output_names().len(), buffers.len());
        if found != expected {
            return Err(Error::BufferCount { expected, found });
        }
        self.fill_map(Outputs::All, buffers.iter_mut().map(AsMut::as_mut).collect(), region)
    }

    fn fill_map(
        &self,
        outputs: Outputs,
        mut buffers: Vec<&mut [f32]>,
        region: SphereRegion,
    ) -> Result<(), Error> {
        let (locator, len, count) = (region.locator()?, region.len(), buffers.len());
        if let Some(buffer) = buffers.iter().find(|buffer| buffer.len() != len) {
            return Err(Error::BufferLength { expected: len, found: buffer.len() });
        }
        let spacing = region.lod().unwrap_or(self.lod()).spacing(region.spacing()?);
        let stack = self.with_lod(Lod::Spacing(spacing));
        let fill = |first: usize, buffers: &mut [&mut [f32]]| {
            let mut cursor = locator.cursor(first);
            let points: Vec<Position<3>> =
                (0..buffers[0].len()).map(|_| locator.advance(&mut cursor)).collect();
            match outputs {
                Outputs::First => stack.fill_points(buffers[0], &points),
                Outputs::All => stack.fill_points_outputs(buffers, &points),
            }
        };
        if len <= BLOCK {
            return fill(0, &mut buffers);
        }
        // A call that fails has written nothing, so a later block must not be the first to fail.
        if !stack.is_defined_within(region.radius()?, outputs, count) {
            let mut scratch = vec![vec![0.0; BLOCK]; count];
            for first in (0..len).step_by(BLOCK) {
                let parts = scratch.iter_mut().map(|it| &mut it[..BLOCK.min(len - first)]);
                fill(first, &mut Vec::from_iter(parts))?;
            }
        }
        self.for_each_block(blocks(buffers), |(first, mut parts)| fill(first, &mut parts))
    }

    /// Whether the `count` outputs can be sampled all over the box around a sphere. A grid is
    /// refused if any place between its samples would be, so a few samples tell.
    fn is_defined_within(&self, radius: f64, outputs: Outputs, count: usize) -> bool {
        // The margin covers the rounding of positions.
        let reach = radius * 1.001;
        let grid = Region3::new([-reach; 3], [3; 3], reach);
        let mut values = vec![[0.0; 27]; count];
        match outputs {
            Outputs::First => self.fill(&mut values[0], grid).is_ok(),
            Outputs::All => self.fill_outputs(&mut values, grid).is_ok(),
        }
    }

    fn for_each_block<'a>(
        &self,
        blocks: Vec<Block<'a>>,
        fill: impl Fn(Block<'a>) -> Result<(), Error> + Send + Sync,
    ) -> Result<(), Error> {
        #[cfg(feature = "threads")]
        if self.threads() == crate::Threads::Pool {
            use rayon::prelude::*;
            return blocks.into_par_iter().try_for_each(fill);
        }
        blocks.into_iter().try_for_each(fill)
    }
}

fn blocks(buffers: Vec<&mut [f32]>) -> Vec<Block<'_>> {
    let firsts = (0..buffers[0].len()).step_by(BLOCK);
    let mut blocks: Vec<Block<'_>> = firsts.map(|first| (first, Vec::new())).collect();
    for buffer in buffers {
        for ((_, parts), part) in blocks.iter_mut().zip(buffer.chunks_mut(BLOCK)) {
            parts.push(part);
        }
    }
    blocks
}
