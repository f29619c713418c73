//! Where a program has left the formulas of release 1.0, whose values there were wrong.

/// The corrections that lowering makes.
#[derive(Clone, Debug, Default)]
pub struct Corrections {
    /// Whether a warp in a tile has a channel with a seed of its own.
    pub(crate) has_reseeded_warp: bool,
    /// For each rotation, whether its default axis has changed what it does. A fingerprint does
    /// not tell an axis that was left out from the z axis, so a cache key needs these.
    pub(crate) turned_in_plane: Vec<bool>,
    /// The shortest wavelength inside a folded fractal. Nothing changes until that would fade.
    pub(crate) finest_folded: Option<f64>,
}

impl Corrections {
    pub(crate) fn note_folded(&mut self, wavelength: f64) {
        self.finest_folded = Some(self.finest_folded.map_or(wavelength, |it| it.min(wavelength)));
    }
}
