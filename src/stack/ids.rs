//! Block ids on the CPU.

use noiseloom_compiler::request::Grid;
use noiseloom_compiler::request::ids::Palette;
use noiseloom_simd::CellPlan;

use super::variant::Running;
use crate::ids::{MAX_CELLS, checked_palette};
use crate::{BlockId, Error, IdError, Region3, Sections, Stack};

/// A checked request for ids.
pub(crate) struct IdRequest<'a> {
    pub program: Running<'a, CellPlan>,
    pub palette: Palette,
    pub grids: Vec<Grid>,
}

impl IdRequest<'_> {
    /// Checks that each grid has a buffer of its length, and gives it room for its sections.
    pub fn sections<T: BlockId>(
        &self,
        buffers: &mut [impl AsMut<[T]>],
    ) -> Result<Vec<Sections<T>>, Error> {
        Error::check_count(self.grids.len(), buffers.len())?;
        let sections = |(grid, buffer): (&Grid, &mut [T])| match grid.len() == buffer.len() as u64 {
            true => Ok(Sections::of(grid.size)),
            false => {
                Err(Error::BufferLength { expected: grid.len() as usize, found: buffer.len() })
            }
        };
        self.grids.iter().zip(buffers.iter_mut().map(AsMut::as_mut)).map(sections).collect()
    }
}

/// The bytes of each buffer with the words of its sections, to be overwritten.
pub(crate) fn lend<'a, T: BlockId>(
    buffers: &'a mut [impl AsMut<[T]>],
    sections: &'a mut [Sections<T>],
) -> impl Iterator<Item = (&'a mut [u8], &'a mut [u32])> {
    let bytes = buffers.iter_mut().map(|ids| bytemuck::cast_slice_mut(ids.as_mut()));
    bytes.zip(sections.iter_mut().map(|own| &mut own.words[..]))
}

impl Stack {
    /// Fills `buffer` with the [`block_id`](crate::block_id) of each of the region's samples, x
    /// fastest, in a palette of this many entries. It computes no cell of a box that bounds show to
    /// have one id.
    ///
    /// ```
    /// use noiseloom::prelude::*;
    ///
    /// let stone = (Noise::perlin().on_xz() * 20.0 - y()).greater(0.0).compile()?;
    /// let mut column = vec![0u8; 16 * 384 * 16];
    /// let sections = stone.fill_ids(&mut column, 2, Region3::new([0.0, -64.0, 0.0], [16, 384, 16], 1.0))?;
    /// assert_eq!([sections.uniform([0, 0, 0]), sections.uniform([0, 23, 0])], [Some(1), Some(0)]);
    /// # Ok::<(), noiseloom::Error>(())
    /// ```
    pub fn fill_ids<T: BlockId>(
        &self,
        buffer: &mut [T],
        palette: u32,
        region: Region3,
    ) -> Result<Sections<T>, Error> {
        Ok(self.fill_ids_batch(&mut [buffer], palette, &[region])?.swap_remove(0))
    }

    /// Fills one buffer of ids for each region, and spreads the regions over the threads.
    pub fn fill_ids_batch<T: BlockId>(
        &self,
        buffers: &mut [impl AsMut<[T]>],
        palette: u32,
        regions: &[Region3],
    ) -> Result<Vec<Sections<T>>, Error> {
        let request = self.id_request::<T>(palette, regions.iter().copied())?;
        let mut sections = request.sections(buffers)?;
        let results = lend(buffers, &mut sections);
        self.cpu.fill_ids(request.program.on_cpu(), request.palette, &request.grids, results);
        Ok(sections)
    }

    pub(crate) fn id_request<T: BlockId>(
        &self,
        palette: u32,
        regions: impl Iterator<Item = Region3>,
    ) -> Result<IdRequest<'_>, Error> {
        let palette = checked_palette::<T>(palette)?;
        let program = self.running(self.compiled.ids()?, &self.origins.ids)?;
        let grid = |region: Region3| match self.grid_in_reach(&program.instance, &region)? {
            grid if grid.len() > MAX_CELLS => Err(IdError::Size(grid.size).into()),
            grid => Ok(grid),
        };
        Ok(IdRequest { grids: regions.map(grid).collect::<Result<_, Error>>()?, program, palette })
    }
}
