//! A stack as text for the user's own shader.

use noiseloom_compiler::request::lod_spacing;
use noiseloom_shader::export::{Export, is_valid_prefix};

use super::variant::Outputs;
use crate::{Error, Stack};

impl Stack {
    /// Self-contained GLSL that gives every output at a position of `D` dimensions, with the bits of
    /// the CPU. Each global name starts with `prefix`, so several stacks fit in one shader.
    ///
    /// The seed and the parameters are arguments. The level of detail is fixed in the text, where
    /// [`Lod::Auto`](crate::Lod::Auto) gives full detail. The manual's page on embedding lists the
    /// functions.
    ///
    /// ```
    /// use noiseloom::prelude::*;
    ///
    /// let glsl = Noise::perlin().fbm(4).compile()?.to_glsl::<3>("clouds")?;
    /// assert!(glsl.contains("clouds_Outputs clouds_at(vec3 position, clouds_Settings settings)"));
    /// # Ok::<(), noiseloom::Error>(())
    /// ```
    pub fn to_glsl<const D: usize>(&self, prefix: &str) -> Result<String, Error> {
        const { assert!(D == 2 || D == 3, "a position has 2 or 3 dimensions") };
        if !is_valid_prefix(prefix) {
            return Err(Error::Prefix { prefix: prefix.into() });
        }
        let export = Export {
            instance: self.prepare(D, Outputs::All)?.instance,
            spacing: lod_spacing(self.lod, 0.0)?,
            params: self.graph().params(),
            output_names: &self.output_names().collect::<Vec<_>>(),
        };
        self.check_data(export.instance.program)?;
        Ok(export.text(prefix)?)
    }
}
