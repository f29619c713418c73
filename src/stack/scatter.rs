//! Scattered points on the CPU.

use noiseloom_compiler::bounds::Extent;
use noiseloom_compiler::request::scatter::{Plot, Sowing};
use noiseloom_compiler::request::{Grid, lod_spacing};
use noiseloom_graph::{Axes, FIXED_ONE};
use noiseloom_kernels::seed::{combine, salted};
use noiseloom_simd::{Bed, PointData};

use super::surface::SurfacePrograms;
use super::variant::{Pointwise, Running};
use crate::scatter::{MAX_CELLS, SPACINGS};
use crate::{Error, Region, Scatter, ScatterError, ScatteredPoints, Stack};

/// What points lie on.
pub(crate) enum BedPrograms<'a> {
    Plane(Running<'a>),
    Surface(SurfacePrograms<'a>),
}

/// A checked request for points.
pub(crate) struct ScatterRequest<'a> {
    pub bed: BedPrograms<'a>,
    pub sowing: Sowing,
    pub plots: Vec<Plot>,
}

impl ScatterRequest<'_> {
    /// Removes all points, and lends out their data to be filled.
    pub fn start<'p, const D: usize>(
        &self,
        points: &'p mut [ScatteredPoints<D>],
    ) -> Vec<&'p mut PointData> {
        let (BedPrograms::Plane(outputs)
        | BedPrograms::Surface(SurfacePrograms { shading: outputs, .. })) = &self.bed;
        let floats = outputs.instance.program.code.outputs.len();
        points.iter_mut().map(|own| own.start(self.sowing.space, floats)).collect()
    }
}

/// Refuses to pass off a region that found no memory as bare.
pub(crate) fn check_found(results: &[&mut PointData]) -> Result<(), Error> {
    let lost = results.iter().position(|points| points.is_lost);
    lost.map_or(Ok(()), |chunk| Err(Error::OutOfMemory { chunk }))
}

impl Stack {
    /// Points that are at least a spacing apart. In 2D they lie in the stack's
    /// [`plane`](Self::plane), and in 3D on the surface where the first output passes 0.
    ///
    /// The region counts only as a box, from its origin up to where the next chunk begins. Any split
    /// of it gives the same points.
    ///
    /// ```
    /// use noiseloom::prelude::*;
    /// use noiseloom::Scatter;
    ///
    /// let forest = Graph::builder().output("trees", Noise::perlin() * 2.0).compile()?;
    /// let trees = forest.scatter(&Scatter::new(4.0).density("trees"), Region2::chunk([0, 0], 256, 1.0))?;
    /// assert!(!trees.is_empty() && trees.iter().all(|tree| tree.values[0] > 0.0));
    /// # Ok::<(), noiseloom::Error>(())
    /// ```
    pub fn scatter<const D: usize>(
        &self,
        scatter: &Scatter,
        region: Region<D>,
    ) -> Result<ScatteredPoints<D>, Error> {
        let mut points = ScatteredPoints::default();
        self.fill_scatter(std::slice::from_mut(&mut points), scatter, &[region])?;
        Ok(points)
    }

    /// Overwrites the points of each region, reusing their memory, and spreads the regions over the
    /// threads.
    pub fn fill_scatter<const D: usize>(
        &self,
        points: &mut [ScatteredPoints<D>],
        scatter: &Scatter,
        regions: &[Region<D>],
    ) -> Result<(), Error> {
        Error::check_count(regions.len(), points.len())?;
        let request = self.scatter_request(scatter, regions.iter().copied())?;
        let (mut results, ScatterRequest { bed, sowing, plots }) =
            (request.start(points), &request);
        let surface;
        let bed = match bed {
            BedPrograms::Plane(outputs) => Bed::Plane(outputs.on_cpu()),
            BedPrograms::Surface(programs) => {
                surface = programs.on_cpu();
                Bed::Surface(&surface)
            }
        };
        self.cpu.scatter(bed, sowing, plots, &mut results);
        check_found(&results)
    }

    pub(crate) fn scatter_request<const D: usize>(
        &self,
        scatter: &Scatter,
        regions: impl Iterator<Item = Region<D>>,
    ) -> Result<ScatterRequest<'_>, Error> {
        const { assert!(D == 2 || D == 3, "a region has 2 or 3 dimensions") };
        let sowing =
            self.sowing(scatter, if D == 2 { Axes::of(self.plane()) } else { Axes::ALL })?;
        let plot = |region: Region<D>| {
            let spacing = lod_spacing(region.lod().unwrap_or(self.lod), 0.0)?;
            plot(&sowing, &Grid { spacing, ..Grid::new(&region, sowing.space, self.lod)? })
        };
        let plots: Vec<Plot> = regions.map(plot).collect::<Result<_, _>>()?;
        let bed = match D {
            2 => BedPrograms::Plane(self.pointwise(Pointwise::Plane(self.plane()))?),
            _ => BedPrograms::Surface(self.surface()?),
        };
        for Plot { grid, .. } in plots.iter().filter(|plot| !plot.grid.is_empty()) {
            match &bed {
                BedPrograms::Plane(it) => it.instance.check(&grid.extent(), grid.spacing)?,
                BedPrograms::Surface(programs) => programs.check(grid)?,
            }
        }
        Ok(ScatterRequest { bed, sowing, plots })
    }

    fn sowing(&self, scatter: &Scatter, space: Axes) -> Result<Sowing, ScatterError> {
        if !SPACINGS.contains(&scatter.spacing) {
            return Err(ScatterError::Spacing(scatter.spacing));
        }
        let (side, unit) = Sowing::cell((scatter.spacing * FIXED_ONE as f64).ceil() as u64);
        // On a surface, the three parts of the normal take the place of the first output.
        let (skipped, first) = if space == Axes::ALL { (1, 3) } else { (0, 0) };
        let outputs = || self.output_names().skip(skipped);
        let find = |name: &String| match outputs().position(|own| own == name) {
            Some(index) => Ok(first + index),
            None => {
                let outputs = outputs().map(String::from).collect();
                Err(ScatterError::Density { name: name.clone(), outputs })
            }
        };
        let density = scatter.density.as_ref().map(find).transpose()?;
        // Cells of different spacings share corners, and must not share ids.
        let salts = [scatter.seed, unit as u64 * side as u64];
        let seed = salts.into_iter().fold(salted(self.seed, "scatter"), combine);
        Ok(Sowing { seed, side, unit, space, density })
    }
}

/// The cells for the box of a region, which ends just before the sample after its last.
fn plot(sowing: &Sowing, grid: &Grid) -> Result<Plot, Error> {
    if grid.is_empty() {
        return Ok(Plot::EMPTY);
    }
    let Extent { low, mut high } = grid.extent();
    sowing
        .space
        .iter()
        .for_each(|axis| high[axis] = high[axis].saturating_add(grid.step[axis] - 1));
    let (extent, [widest, most]) = (Extent { low, high }, MAX_CELLS);
    let cells = sowing.cells_in(&extent);
    if cells.iter().any(|&cells| cells > widest) || cells.iter().product::<u64>() > most {
        return Err(
            ScatterError::Size(sowing.space.iter().map(|axis| cells[axis]).collect()).into()
        );
    }
    Ok(sowing.plot(&extent, grid.spacing)?)
}
