//! Rays and ground queries, on the CPU.

use noiseloom_compiler::request::lod_spacing;
use noiseloom_graph::fixed_position;
use noiseloom_simd::{Crossing, Path};

use super::variant::Pointwise;
use crate::{Error, Ground, Hit, Ray, Stack};

impl Stack {
    /// Where a ray first crosses the surface of the first output, a density that is solid above 0.
    ///
    /// ```
    /// use noiseloom::prelude::*;
    /// use noiseloom::Ray;
    ///
    /// let ball = (-distance([0.0; 3], 10.0)).compile()?;
    /// let hit = ball.raycast(Ray::new([50.0, 0.0, 0.0], [-1.0, 0.0, 0.0], 100.0))?.expect("a hit");
    /// assert!((hit.distance - 40.0).abs() < 1e-4 && hit.normal[0] > 0.9999);
    /// # Ok::<(), noiseloom::Error>(())
    /// ```
    pub fn raycast(&self, ray: Ray) -> Result<Option<Hit>, Error> {
        Ok(self.raycast_batch(&[ray])?[0])
    }

    /// [`raycast`](Self::raycast) for each ray. They share the lanes and the threads, so each costs
    /// less.
    pub fn raycast_batch(&self, rays: &[Ray]) -> Result<Vec<Option<Hit>>, Error> {
        let paths: Vec<Path> = rays.iter().map(Ray::path).collect::<Result<_, _>>()?;
        let programs = [self.pointwise(Pointwise::Density)?, self.pointwise(Pointwise::Gradient)?];
        let (programs, spacing) = (programs.map(|it| it.on_cpu()), lod_spacing(self.lod, 0.0)?);
        for extent in paths.iter().map(|path| path.extent(0.0, path.length)) {
            programs.iter().try_for_each(|program| program.instance.check(&extent, spacing))?;
        }
        let mut crossings = vec![None; paths.len()];
        self.cpu.cast(programs, spacing, &paths, &mut crossings);
        let hit = |path: &Path, Crossing { distance, enters, normal }| Hit {
            position: fixed_position(path.at(distance)),
            distance,
            normal,
            enters,
        };
        Ok(paths.iter().zip(crossings).map(|(path, found)| Some(hit(path, found?))).collect())
    }

    /// The top surface on the vertical line through a point, however high that point is. There is
    /// none if the ground's range is all air there, or is solid at its top.
    pub fn ground(&self, ground: &Ground, point: [f64; 3]) -> Result<Option<Hit>, Error> {
        Ok(self.ground_batch(ground, &[point])?[0])
    }

    /// [`ground`](Self::ground) for each point.
    pub fn ground_batch(
        &self,
        ground: &Ground,
        points: &[[f64; 3]],
    ) -> Result<Vec<Option<Hit>>, Error> {
        let rays: Vec<Ray> = points.iter().map(|&it| ground.ray(it)).collect::<Result<_, _>>()?;
        let hits = self.raycast_batch(&rays)?.into_iter();
        Ok(hits.map(|hit| hit.filter(|hit| hit.enters)).collect())
    }
}
