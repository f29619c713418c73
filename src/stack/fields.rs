//! Sampling float fields on the CPU.

use std::sync::{Arc, OnceLock};

use noiseloom_compiler::bounds::Extent;
use noiseloom_compiler::program::field::LatticeOrigin;
use noiseloom_compiler::request::{Grid, Instance, lod_spacing};
use noiseloom_graph::RegionError;
use noiseloom_simd::{Sampler, extent, in_world};

use super::variant::{Kind, Outputs, Variant};
use crate::{Error, Point, Region, Stack};

/// What single points need, for 2D and for 3D, one load away from the stack.
pub(super) type PointPaths = [OnceLock<PointPath>; 2];

pub(super) struct PointPath {
    variant: Arc<Variant>,
    origins: Vec<LatticeOrigin>,
    spacing: f64,
    sampler: Sampler,
}

/// A variant with a stack's run-time values.
pub(crate) struct Prepared<'a> {
    #[cfg_attr(not(feature = "vulkan"), expect(dead_code, reason = "it names the shaders to use"))]
    pub kind: Kind,
    pub variant: &'a Arc<Variant>,
    pub instance: Instance<'a>,
}

impl Stack {
    /// The value at a 2D or 3D point. For more than a few, [`fill_points`](Self::fill_points) is
    /// many times faster.
    #[inline]
    pub fn sample<P: Point>(&self, point: P) -> Result<f32, Error> {
        if let Some(coordinate) = (0..P::DIMENSIONS).find(|&coordinate| !point.is_valid(coordinate))
        {
            return Err(RegionError::Position(point.coordinate(coordinate)).into());
        }
        let path = match self.point_paths[P::DIMENSIONS - 2].get() {
            Some(path) => path,
            None => self.make_point_path(P::DIMENSIONS)?,
        };
        let instance = self.instance(&path.variant.program, &path.origins);
        let fixed =
            |coordinate| if coordinate < P::DIMENSIONS { point.fixed(coordinate) } else { 0 };
        let position = in_world([fixed(0), fixed(1), fixed(2)], instance.program.space);
        instance.check(&Extent { low: position, high: position }, path.spacing)?;
        Ok(path.sampler.sample(self.cpu.set, &instance, position))
    }

    /// Fills `buffer` with the region's samples, x fastest. Their numbers must be equal.
    pub fn fill<const D: usize>(&self, buffer: &mut [f32], region: Region<D>) -> Result<(), Error> {
        self.fill_region(Outputs::First, &mut [buffer], region)
    }

    /// Fills one buffer for each output, in one pass.
    pub fn fill_outputs<const D: usize>(
        &self,
        buffers: &mut [impl AsMut<[f32]>],
        region: Region<D>,
    ) -> Result<(), Error> {
        with_slices(buffers, |buffers| self.fill_region(Outputs::All, buffers, region))
    }

    /// Fills one buffer for each region, and spreads the regions over the threads.
    pub fn fill_batch<const D: usize>(
        &self,
        buffers: &mut [impl AsMut<[f32]>],
        regions: &[Region<D>],
    ) -> Result<(), Error> {
        with_slices(buffers, |buffers| self.fill_regions(Outputs::First, buffers, regions))
    }

    /// Like [`fill_batch`](Self::fill_batch), with a buffer for each output of each region in turn.
    pub fn fill_batch_outputs<const D: usize>(
        &self,
        buffers: &mut [impl AsMut<[f32]>],
        regions: &[Region<D>],
    ) -> Result<(), Error> {
        with_slices(buffers, |buffers| self.fill_regions(Outputs::All, buffers, regions))
    }

    /// Fills `buffer` with the value at each point.
    pub fn fill_points<P: Point>(&self, buffer: &mut [f32], points: &[P]) -> Result<(), Error> {
        self.fill_list(Outputs::First, &mut [buffer], points)
    }

    /// Fills one buffer for each output with its value at each point, in one pass.
    pub fn fill_points_outputs<P: Point>(
        &self,
        buffers: &mut [impl AsMut<[f32]>],
        points: &[P],
    ) -> Result<(), Error> {
        with_slices(buffers, |buffers| self.fill_list(Outputs::All, buffers, points))
    }

    /// The variant for requests of 2 or 3 dimensions.
    pub(crate) fn prepare(
        &self,
        dimensions: usize,
        outputs: Outputs,
    ) -> Result<Prepared<'_>, Error> {
        let kind = self.compiled.kind((dimensions == 2).then(|| self.plane()), outputs);
        let variant = self.compiled.field(kind)?;
        let origins = self.origins.fields[kind.index()]
            .get_or_init(|| variant.program.lattice_origins(self.seed));
        Ok(Prepared { kind, variant, instance: self.instance(&variant.program, origins) })
    }

    /// A region as a grid on which `instance` is defined everywhere.
    pub(crate) fn checked_grid<const D: usize>(
        &self,
        instance: &Instance<'_>,
        region: &Region<D>,
    ) -> Result<Grid, Error> {
        self.check_data(instance.program)?;
        self.grid_in_reach(instance, region)
    }

    /// Like [`checked_grid`](Self::checked_grid), whether or not data is bound.
    pub(crate) fn grid_in_reach<const D: usize>(
        &self,
        instance: &Instance<'_>,
        region: &Region<D>,
    ) -> Result<Grid, Error> {
        let grid = Grid::new(region, instance.program.space, self.lod)?;
        if !grid.is_empty() {
            instance.check(&grid.extent(), grid.spacing)?;
        }
        Ok(grid)
    }

    /// A batch's regions as grids, once `buffers` are known to suit them.
    pub(crate) fn checked_grids<const D: usize>(
        &self,
        instance: &Instance<'_>,
        buffers: &[&mut [f32]],
        regions: &[Region<D>],
    ) -> Result<Vec<Grid>, Error> {
        let grids = regions.iter().map(|region| self.checked_grid(instance, region));
        let grids = grids.collect::<Result<_, _>>()?;
        check_buffers(instance, buffers, regions.iter().map(Region::len))?;
        Ok(grids)
    }

    #[cold]
    fn make_point_path(&self, dimensions: usize) -> Result<&PointPath, Error> {
        let (Prepared { variant, instance, .. }, spacing) =
            (self.prepare(dimensions, Outputs::First)?, lod_spacing(self.lod, 0.0)?);
        self.check_data(instance.program)?;
        let make = || PointPath {
            variant: variant.clone(),
            origins: instance.origins.to_vec(),
            spacing,
            sampler: Sampler::new(&instance, &variant.plan, spacing),
        };
        Ok(self.point_paths[dimensions - 2].get_or_init(make))
    }

    fn fill_region<const D: usize>(
        &self,
        outputs: Outputs,
        buffers: &mut [&mut [f32]],
        region: Region<D>,
    ) -> Result<(), Error> {
        let Prepared { variant, instance, .. } = self.prepare(D, outputs)?;
        let grid = self.checked_grid(&instance, &region)?;
        check_buffers(&instance, buffers, [region.len()].into_iter())?;
        self.cpu.fill_grid(&instance, &variant.plan, &grid, buffers);
        Ok(())
    }

    fn fill_regions<const D: usize>(
        &self,
        outputs: Outputs,
        buffers: &mut [&mut [f32]],
        regions: &[Region<D>],
    ) -> Result<(), Error> {
        let Prepared { variant, instance, .. } = self.prepare(D, outputs)?;
        let grids = self.checked_grids(&instance, buffers, regions)?;
        self.cpu.fill_grids(&instance, &variant.plan, &grids, buffers);
        Ok(())
    }

    fn fill_list<P: Point>(
        &self,
        outputs: Outputs,
        buffers: &mut [&mut [f32]],
        points: &[P],
    ) -> Result<(), Error> {
        let Prepared { variant, instance, .. } = self.prepare(P::DIMENSIONS, outputs)?;
        self.fill_list_of(&instance, variant, buffers, (points, &[]))
    }

    /// `params` has the points' values of each of the variant's varying parameters.
    pub(super) fn fill_list_of<P: Point>(
        &self,
        instance: &Instance<'_>,
        variant: &Variant,
        buffers: &mut [&mut [f32]],
        (points, params): (&[P], &[&[f32]]),
    ) -> Result<(), Error> {
        let spacing = lod_spacing(self.lod, 0.0)?;
        self.check_data(instance.program)?;
        check_buffers(instance, buffers, [points.len()].into_iter())?;
        let reach = self.cpu.reach(points);
        if !points.is_empty() && (reach.is_nan() || f64::from(reach) >= variant.program.safe_radius)
        {
            check_points(instance, spacing, points)?;
        }
        self.cpu.fill_points(instance, &variant.plan, spacing, (points, params), reach, buffers);
        Ok(())
    }
}

/// Lends the buffers as slices. A few take no allocation.
pub(crate) fn with_slices<R>(
    buffers: &mut [impl AsMut<[f32]>],
    work: impl FnOnce(&mut [&mut [f32]]) -> R,
) -> R {
    let (mut few, count): ([&mut [f32]; 32], _) = (Default::default(), buffers.len());
    let slices = buffers.iter_mut().map(AsMut::as_mut);
    if count > few.len() {
        return work(&mut Vec::from_iter(slices));
    }
    few.iter_mut().zip(slices).for_each(|(place, slice)| *place = slice);
    work(&mut few[..count])
}

/// Checks that for each length in turn, every output has a buffer of that length.
fn check_buffers(
    instance: &Instance<'_>,
    buffers: &[&mut [f32]],
    lengths: impl ExactSizeIterator<Item = usize>,
) -> Result<(), Error> {
    let outputs = instance.program.code.outputs.len();
    Error::check_count(outputs * lengths.len(), buffers.len())?;
    for (buffers, expected) in buffers.chunks(outputs).zip(lengths) {
        if let Some(buffer) = buffers.iter().find(|buffer| buffer.len() != expected) {
            return Err(Error::BufferLength { expected, found: buffer.len() });
        }
    }
    Ok(())
}

/// A box has corners where no point is, so a list that it refuses is checked in halves.
fn check_points<P: Point>(
    instance: &Instance<'_>,
    spacing: f64,
    points: &[P],
) -> Result<(), Error> {
    match instance.check(&extent(points, instance.program.space)?, spacing) {
        Ok(()) => Ok(()),
        Err(error) if points.len() == 1 => Err(error.into()),
        Err(_) => points
            .chunks(points.len().div_ceil(2))
            .try_for_each(|half| check_points(instance, spacing, half)),
    }
}
