//! The programs of the surface where the first output passes 0.

use noiseloom_compiler::request::Grid;
use noiseloom_simd::{CellPlan, Surface};

use super::variant::{CellKind, Pointwise, Running};
use crate::{Error, Stack};

/// See [`Surface`].
pub(crate) struct SurfacePrograms<'a> {
    pub signs: Running<'a, CellPlan>,
    pub density: Running<'a>,
    pub shading: Running<'a>,
}

impl<'a> SurfacePrograms<'a> {
    pub fn on_cpu(&self) -> Surface<'a> {
        let Self { signs, density, shading } = self;
        Surface { signs: signs.on_cpu(), density: density.on_cpu(), shading: shading.on_cpu() }
    }

    /// Checks that all are defined between a grid's samples, and so also at any coarser spacing.
    pub fn check(&self, grid: &Grid) -> Result<(), Error> {
        let mut instances = [&self.density, &self.shading].into_iter().filter(|_| !grid.is_empty());
        Ok(instances.try_for_each(|it| it.instance.check(&grid.extent(), grid.spacing))?)
    }
}

impl Stack {
    pub(crate) fn surface(&self) -> Result<SurfacePrograms<'_>, Error> {
        let kind = CellKind { is_raw: true, has_materials: false };
        Ok(SurfacePrograms {
            signs: self.running(self.compiled.cells(kind)?, &self.origins.cells[kind.index()])?,
            density: self.pointwise(Pointwise::Density)?,
            shading: self.pointwise(Pointwise::Shading)?,
        })
    }
}
