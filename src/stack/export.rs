//! A stack as text for the user's own shader.

use noiseloom_compiler::request::lod_spacing;
use noiseloom_shader::export::{Export, is_valid_prefix};

use super::variant::Outputs;
use crate::{Error, Lod, Region, ShaderLanguage, Stack};

impl Stack {
    /// Self-contained functions that give every output at a position of `D` dimensions, with the bits
    /// of the CPU. Each global name starts with `prefix`, so several stacks fit in one shader.
    ///
    /// The seed and the parameters are arguments. The level of detail is fixed in the text, where
    /// [`Lod::Auto`] gives full detail. The manual's page on shaders lists the functions.
    pub fn to_shader<const D: usize>(
        &self,
        language: ShaderLanguage,
        prefix: &str,
    ) -> Result<String, Error> {
        self.export::<D>(language, prefix, false)
    }

    /// [`to_shader`](Self::to_shader) in GLSL.
    ///
    /// ```
    /// use noiseloom::prelude::*;
    ///
    /// let glsl = Noise::perlin().fbm(4).compile()?.to_glsl::<3>("clouds")?;
    /// assert!(glsl.contains("clouds_Outputs clouds_at(vec3 position, clouds_Settings settings)"));
    /// # Ok::<(), noiseloom::Error>(())
    /// ```
    pub fn to_glsl<const D: usize>(&self, prefix: &str) -> Result<String, Error> {
        self.to_shader::<D>(ShaderLanguage::Glsl, prefix)
    }

    /// [`to_shader`](Self::to_shader) in WGSL.
    pub fn to_wgsl<const D: usize>(&self, prefix: &str) -> Result<String, Error> {
        self.to_shader::<D>(ShaderLanguage::Wgsl, prefix)
    }

    /// [`to_shader`](Self::to_shader) in HLSL.
    pub fn to_hlsl<const D: usize>(&self, prefix: &str) -> Result<String, Error> {
        self.to_shader::<D>(ShaderLanguage::Hlsl, prefix)
    }

    /// The functions of [`to_shader`](Self::to_shader), and a compute shader `main` that fills a region
    /// with every output, for the stack's present seed and parameters.
    ///
    /// Binding 0 is a storage buffer for the values, and binding 1 a uniform buffer that holds
    /// [`shader_constants`](Self::shader_constants). A workgroup covers 16 by 8 samples.
    pub fn to_compute_shader<const D: usize>(
        &self,
        language: ShaderLanguage,
        prefix: &str,
    ) -> Result<String, Error> {
        self.export::<D>(language, prefix, true)
    }

    /// The 64 bytes that tell an exported compute shader which region to fill. It refuses a region
    /// that [`fill`](Self::fill) would, since the shader checks nothing.
    ///
    /// The last word is the index in the buffer of the first value, and is 0. The level of detail is
    /// that of the export, whatever the region's is.
    pub fn shader_constants<const D: usize>(&self, region: Region<D>) -> Result<[u32; 16], Error> {
        let instance = self.prepare(D, Outputs::All)?.instance;
        let region = region.with_lod(Lod::Spacing(lod_spacing(self.lod, 0.0)?));
        let grid = self.checked_grid(&instance, &region)?;

        let mut words = [0; 16];
        words[12..15].fill(1);
        for (own, axis) in instance.program.space.iter().enumerate() {
            for (at, fixed) in [(2 * own, grid.origin[axis]), (6 + 2 * own, grid.step[axis])] {
                (words[at], words[at + 1]) = (fixed as u32, (fixed >> 32) as u32);
            }
            words[12 + own] = grid.size[axis];
        }
        Ok(words)
    }

    fn export<const D: usize>(
        &self,
        language: ShaderLanguage,
        prefix: &str,
        is_compute: bool,
    ) -> Result<String, Error> {
        const { assert!(D == 2 || D == 3, "a position has 2 or 3 dimensions") };
        if !is_valid_prefix(prefix) {
            return Err(Error::Prefix { prefix: prefix.into() });
        }
        let export = Export {
            instance: self.prepare(D, Outputs::All)?.instance,
            spacing: lod_spacing(self.lod, 0.0)?,
            params: self.graph().params(),
            output_names: &self.output_names().collect::<Vec<_>>(),
            language,
            is_compute,
        };
        self.check_data(export.instance.program)?;
        Ok(export.text(prefix)?)
    }
}
