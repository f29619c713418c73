//! What a stack can tell without sampling.

use std::ops::RangeInclusive;

use noiseloom_compiler::explain::Explanation;
use noiseloom_compiler::request::Grid;
use noiseloom_graph::{
    Arena, Axes, DENSITY_SETTINGS, Hasher, Keyword, Output, density_settings, has_image_range,
    idle_settings, image_range,
};
use noiseloom_shader::passes::{self, Work};

use super::variant::{Outputs, Variant};
use crate::{Error, Fingerprint, IdleSetting, Param, Plane, Region, Region3, Stack, Terrain};

impl Stack {
    /// Bounds on every value, for any position, seed, parameter value and level of detail. They
    /// may tighten in later releases.
    pub fn bounds(&self) -> RangeInclusive<f32> {
        // Each plane has its own program, in which the third coordinate reads as 0.
        let kinds = [None].into_iter().chain(Plane::ALL.iter().copied().map(Some));
        let variants = kinds.filter_map(|plane| {
            self.compiled.field(self.compiled.kind(plane, Outputs::First)).ok()
        });
        let bounds =
            variants.map(|variant| variant.program.bounds[variant.program.code.outputs[0].index()]);
        let (low, high) = bounds.fold((f32::MAX, f32::MIN), |(low, high), bounds| {
            (low.min(bounds.low), high.max(bounds.high))
        });
        low..=high
    }

    /// Bounds on the region's values with the current settings, at the cost of a few samples.
    pub fn bounds_in<const D: usize>(
        &self,
        region: Region<D>,
    ) -> Result<RangeInclusive<f32>, Error> {
        self.bounds_of(&self.prepare(D, Outputs::First)?.instance, &region)
    }

    /// The `range` that the output was given in its stack file or by
    /// [`output_with_range`](crate::GraphBuilder::output_with_range).
    pub fn declared_range(&self) -> Option<RangeInclusive<f32>> {
        self.first_output().range.clone()
    }

    /// The values that an integer image spans: the output's declared range, or else the one that its
    /// nodes imply. It is the same for every region, seed and parameter value, and unlike
    /// [`bounds`](Self::bounds) it does not tighten in later releases.
    ///
    /// Clamp a value to it and round `(value - low) / (high - low) * 65535` for 16 bits. Where
    /// [`try_image_range`](Self::try_image_range) fails, the range is so wide that an image is flat.
    pub fn image_range(&self) -> RangeInclusive<f32> {
        image_range(self.graph(), self.first_output())
    }

    /// The [`image_range`](Self::image_range), or [`Error::NoImageRange`] if none is declared and
    /// the nodes imply none: the values grow with a coordinate or a distance, are a derivative, or
    /// are a quotient whose divisor comes near 0.
    ///
    /// ```
    /// use noiseloom::prelude::*;
    ///
    /// let density = Noise::perlin() * 40.0 - y();
    /// assert_eq!(density.clamp(-8.0, 8.0).compile()?.try_image_range()?, -8.0..=8.0);
    /// assert!(density.compile()?.try_image_range().is_err());
    /// # Ok::<(), noiseloom::Error>(())
    /// ```
    pub fn try_image_range(&self) -> Result<RangeInclusive<f32>, Error> {
        let output = self.first_output();
        match has_image_range(self.graph(), output) {
            true => Ok(self.image_range()),
            false => Err(Error::NoImageRange { output: output.name.clone() }),
        }
    }

    /// The settings that do nothing in requests of `D` dimensions. They are those of
    /// [`Graph::idle_settings`](crate::Graph::idle_settings), and in 2D also those that need the
    /// axis that the stack's [`plane`](Self::plane) lacks.
    ///
    /// ```
    /// use noiseloom::prelude::*;
    ///
    /// let stack = Noise::perlin().displace(0.0, 0.0, Noise::value()).compile()?;
    /// assert!(stack.idle_settings::<3>().is_empty());
    /// assert_eq!(stack.idle_settings::<2>()[0].key(), "z");
    /// # Ok::<(), noiseloom::Error>(())
    /// ```
    pub fn idle_settings<const D: usize>(&self) -> Vec<IdleSetting> {
        const { assert!(D == 2 || D == 3, "a request has 2 or 3 dimensions") };
        let axes = if D == 2 { Axes::of(self.plane()) } else { Axes::ALL };
        idle_settings(self.graph(), &self.compiled.outputs, axes)
    }

    /// A hash of what the stack computes, apart from its run-time settings. It is that of
    /// [`to_graph`](Self::to_graph).
    pub fn fingerprint(&self) -> Fingerprint {
        self.compiled.fingerprint()
    }

    /// A hash of everything that the region's values depend on, in all of the stack's outputs.
    pub fn cache_key<const D: usize>(&self, region: Region<D>) -> Result<Fingerprint, Error> {
        let (mut hasher, grid) = self.request_hasher(&region)?;
        // A request that does not compile has no values to correct.
        if let Ok(prepared) = self.prepare(D, Outputs::All) {
            prepared.instance.hash_corrections(&grid, &mut hasher);
        }
        Ok(hasher.finish())
    }

    /// A hash of everything that the chunk's payload depends on.
    pub fn terrain_cache_key(
        &self,
        terrain: &Terrain,
        region: Region3,
    ) -> Result<Fingerprint, Error> {
        let (mut hasher, grid) = self.request_hasher(&region)?;
        density_settings(terrain)?.iter().for_each(|value| hasher.write(&value.to_le_bytes()));
        hasher.write(&[terrain.sky]);
        terrain.colors().iter().for_each(|color| hasher.write(color));
        if let Ok(density) = self.density(terrain) {
            let material = density.material.map(|(instance, _)| instance);
            for instance in [density.instance()].into_iter().chain(material) {
                instance.hash_corrections(&grid, &mut hasher);
            }
        }
        Ok(hasher.finish())
    }

    /// Describes how the region would be computed: bounds, active octaves and layers, program and
    /// schedule. The text is for people, and may change in any release.
    pub fn explain<const D: usize>(&self, region: Region<D>) -> Result<String, Error> {
        let prepared = self.prepare(D, Outputs::All)?;
        let spacing = self.grid_in_reach(&prepared.instance, &region)?.spacing;
        let (program, schedule) = (&prepared.variant.program, &prepared.variant.schedule);
        let output_names: Vec<&str> = self.output_names().collect();
        Ok(Explanation {
            program,
            schedule,
            culls: false,
            spacing,
            param_names: &self.param_names(),
            output_names: &output_names,
        }
        .to_string()
            + &passes::explain(schedule, Work::Fields))
    }

    /// Like [`explain`](Self::explain), for a terrain chunk.
    pub fn explain_terrain(&self, terrain: &Terrain, region: Region3) -> Result<String, Error> {
        let density = self.density(terrain)?;
        let spacing = self.checked_chunk(&density, &region)?.spacing;
        let (program, schedule) = (&density.variant.program, &density.variant.schedule);
        let mut param_names = self.param_names();
        param_names.extend(DENSITY_SETTINGS);
        let culling = terrain.culling;
        let of_density = Explanation {
            program,
            schedule,
            culls: culling,
            spacing,
            param_names: &param_names,
            output_names: &["density"],
        };
        let density_passes = passes::explain(schedule, Work::Terrain { culling });
        let Some((_, Variant { program, schedule, .. })) = density.material else {
            return Ok(format!("{of_density}{density_passes}"));
        };
        let output_names = &self.output_names().skip(1).take(1).collect::<Vec<_>>();
        let material_passes = passes::explain(schedule, Work::Materials { culling });
        let of_material =
            Explanation { program, schedule, culls: false, output_names, ..of_density };
        let skipped = if culling { "air and boxes of one material" } else { "air" };
        Ok(format!(
            "{of_density}{density_passes}\nmaterials\n  a second program chooses among {} in each solid cell, and \
             skips {skipped}\n  the CPU joins both programs, and computes what they share once\n  \
             on a GPU, its passes replace those from \"count bricks\" on\n\n\
             {of_material}{material_passes}",
            terrain.materials()
        ))
    }

    fn first_output(&self) -> &Output {
        &self.graph().outputs()[self.compiled.outputs[0]]
    }

    fn param_names(&self) -> Vec<&str> {
        self.graph().params().iter().map(Param::name).collect()
    }

    fn request_hasher<const D: usize>(&self, region: &Region<D>) -> Result<(Hasher, Grid), Error> {
        let space = if D == 2 { Axes::of(self.plane()) } else { Axes::ALL };
        let grid @ Grid { origin, step, size, spacing } = Grid::new(region, space, self.lod)?;
        let mut hasher = Hasher::default();
        hasher.write(&u128::from(self.fingerprint()).to_le_bytes());
        hasher.write(&self.seed.to_le_bytes());
        // The fingerprint leaves out parameters that nothing reads, so places alone are ambiguous.
        for (name, value) in self.param_names().into_iter().zip(&*self.params) {
            hasher.write(&(name.len() as u64).to_le_bytes());
            hasher.write(name.as_bytes());
            hasher.write(&value.to_le_bytes());
        }
        self.hash_data(&mut hasher);
        hasher.write(&spacing.to_le_bytes());
        for axis in 0..3 {
            hasher.write(&[u8::from(space.contains(axis))]);
            [origin[axis], step[axis], size[axis].into()]
                .iter()
                .for_each(|number| hasher.write(&number.to_le_bytes()));
        }
        Ok((hasher, grid))
    }
}
