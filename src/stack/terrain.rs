//! Voxel terrain on the CPU.

use std::ops::RangeInclusive;
use std::sync::Arc;

use noiseloom_compiler::request::bricks::{Layout, Materials};
use noiseloom_compiler::request::density::Settings;
use noiseloom_compiler::request::{Grid, Instance, over_extent};
use noiseloom_simd::{CellPlan, Planned, TerrainJob};

use super::variant::{CellKind, Variant};
use crate::{Bricks, ChunkState, Error, Region3, Stack, Terrain, TerrainError};

/// The density variant with a stack's run-time values and a terrain's settings.
pub(crate) struct Density<'a> {
    pub variant: &'a Arc<Variant<()>>,
    /// What chooses the materials, if there are several.
    pub material: Option<(Instance<'a>, &'a Variant<()>)>,
    /// With the stack's own parameters, and no datum.
    plain: Instance<'a>,
    params: Vec<f32>,
    settings: Settings,
}

impl Density<'_> {
    pub fn instance(&self) -> Instance<'_> {
        Instance { params: &self.params, datum: self.settings.datum, ..self.plain }
    }
}

impl Stack {
    /// The terrain of a cube whose side is a power of two from 8 to 256.
    pub fn terrain(&self, terrain: &Terrain, region: Region3) -> Result<Bricks, Error> {
        let mut bricks = Bricks::default();
        self.fill_terrain(std::slice::from_mut(&mut bricks), terrain, &[region])?;
        Ok(bricks)
    }

    /// Overwrites one chunk for each region, reusing its memory, and spreads the regions over the
    /// threads. Each region has its own side, origin, step and LOD.
    pub fn fill_terrain(
        &self,
        chunks: &mut [Bricks],
        terrain: &Terrain,
        regions: &[Region3],
    ) -> Result<(), Error> {
        let (density, grids) = self.checked_chunks(chunks, terrain, regions)?;
        let payloads = chunks.iter_mut().map(|chunk| &mut chunk.payload);
        let job = TerrainJob { cells: self.cells(&density)?, terrain };
        self.cpu.fill_terrain(&job, &grids, payloads);
        check_whole(chunks.iter().map(Bricks::state))
    }

    /// Bounds on the terrain's density in a region of any size, at the cost of a few samples. If
    /// they start above 0 it is all solid, and if they end at or below 0 it is all air.
    pub fn density_bounds(
        &self,
        terrain: &Terrain,
        region: Region3,
    ) -> Result<RangeInclusive<f32>, Error> {
        self.bounds_of(&self.density(terrain)?.instance(), &region)
    }

    pub(super) fn bounds_of<const D: usize>(
        &self,
        instance: &Instance<'_>,
        region: &crate::Region<D>,
    ) -> Result<RangeInclusive<f32>, Error> {
        let grid = self.checked_grid(instance, region)?;
        // An empty region has not been checked, and any bounds hold for it.
        let bounds = match grid.is_empty() {
            true => instance.program.bounds[instance.program.code.outputs[0].index()],
            false => over_extent(instance, &grid.extent(), grid.spacing)[0],
        };
        Ok(bounds.low..=bounds.high)
    }

    pub(crate) fn density(&self, terrain: &Terrain) -> Result<Density<'_>, Error> {
        let settings = Settings::of(terrain)?;
        let variant = self.compiled.density()?;
        let origins =
            self.origins.density.get_or_init(|| variant.program.lattice_origins(self.seed));
        let is_plain = Materials::new(terrain.materials())? == Materials::ONE;
        Ok(Density {
            material: if is_plain { None } else { Some(self.material()?) },
            plain: self.instance(&variant.program, origins),
            variant,
            params: [&self.params[..], &settings.params].concat(),
            settings,
        })
    }

    /// The one program that gives the CPU both the density and the materials.
    fn cells<'a>(&'a self, density: &'a Density<'_>) -> Result<Planned<'a, CellPlan>, Error> {
        let kind = CellKind {
            is_raw: density.settings.is_raw(),
            has_materials: density.material.is_some(),
        };
        let variant = self.compiled.cells(kind)?;
        let program = &variant.program;
        let origins =
            self.origins.cells[kind.index()].get_or_init(|| program.lattice_origins(self.seed));
        Ok(Planned {
            instance: Instance { program, origins, ..density.instance() },
            plan: &variant.plan,
        })
    }

    fn material(&self) -> Result<(Instance<'_>, &Variant<()>), Error> {
        let variant = self.compiled.material()?.ok_or(TerrainError::NoMaterialOutput)?;
        let program = &variant.program;
        let origins = self.origins.material.get_or_init(|| program.lattice_origins(self.seed));
        Ok((self.instance(program, origins), variant))
    }

    /// A batch's density and grids, once each region is known to have one of `chunks`.
    pub(crate) fn checked_chunks(
        &self,
        chunks: &[Bricks],
        terrain: &Terrain,
        regions: &[Region3],
    ) -> Result<(Density<'_>, Vec<Grid>), Error> {
        Error::check_count(regions.len(), chunks.len())?;
        let density = self.density(terrain)?;
        let grids = regions.iter().map(|region| self.checked_chunk(&density, region));
        let grids = grids.collect::<Result<_, _>>()?;
        Ok((density, grids))
    }

    /// A region as a grid of a valid chunk size, on which the terrain is defined everywhere.
    pub(crate) fn checked_chunk(
        &self,
        density: &Density<'_>,
        region: &Region3,
    ) -> Result<Grid, Error> {
        Layout::new(region.size())?;
        if let Some((instance, _)) = &density.material {
            self.checked_grid(instance, region)?;
        }
        self.checked_grid(&density.instance(), region)
    }
}

/// Refuses to pass off a chunk that found no memory as air.
pub(crate) fn check_whole(mut states: impl Iterator<Item = ChunkState>) -> Result<(), Error> {
    let overflow = states.position(|state| state == ChunkState::Overflow);
    overflow.map_or(Ok(()), |chunk| Err(Error::OutOfMemory { chunk }))
}
