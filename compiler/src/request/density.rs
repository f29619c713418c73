//! The run-time numbers of a terrain's density, `output * amplitude + height - y * vertical_scale`.

use noiseloom_graph::{POSITION_LIMIT, Terrain, TerrainError, density_settings};
use noiseloom_kernels::arithmetic::flush;

/// From this ground level on, rounding a sum with the height moves cells, by 2^-10 of a unit.
const HIGH_GROUND: f64 = 16384.0;

/// A terrain's settings, with the height measured from a datum near the ground.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// See [`Instance::datum`](crate::request::Instance::datum). It is 0 for low ground.
    pub datum: i32,
    /// What follows the graph's parameters.
    pub params: [f32; 3],
}

impl Settings {
    /// Checks that they are finite.
    pub fn of(terrain: &Terrain) -> Result<Self, TerrainError> {
        let [amplitude, height, vertical_scale] = density_settings(terrain)?.map(flush);
        let ground = f64::from(height) / f64::from(vertical_scale);
        let is_high = (HIGH_GROUND..2.0 * POSITION_LIMIT).contains(&ground.abs());
        let datum = if is_high { ground.round() as i32 } else { 0 };
        let height = f64::from(height) - f64::from(datum) * f64::from(vertical_scale);
        Ok(Self { datum, params: [amplitude, flush(height as f32), vertical_scale] })
    }

    /// Whether the density is above 0 exactly where the output is. A smaller amplitude could flush.
    pub fn is_raw(&self) -> bool {
        matches!(self.params, [amplitude, 0.0, 0.0] if amplitude >= 1.0)
    }
}
