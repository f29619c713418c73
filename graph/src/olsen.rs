//! The settings of Olsen noise.

use crate::limits::{MAX_OLSEN_ITERATIONS, MAX_OLSEN_PERIOD};
use crate::noise::setters;
use crate::setting::{Keyed, Setting, Settings, Violation};
use crate::{GraphError, keywords};

keywords! {
    /// How the worth of [`Olsen`] noise's random bits falls from level to level.
    #[non_exhaustive]
    pub enum Falloff {
        /// Level `k` is worth `1 / 2^k` of level 0.
        Halving = "halving",
        /// Level `k` is worth `1 / (k + 1)` of level 0, which is much rougher.
        Harmonic = "harmonic",
    }
}

/// Olsen noise, in [-1, 1]: a coarse grid of random bits that is doubled, blurred and given finer
/// bits again and again. The finest cells are one world unit wide.
///
/// The setters never clamp or fail: compiling reports a setting that is out of range.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Olsen {
    /// Mixed with the stack's seed. Default 0.
    pub seed: u64,
    /// From 0 to 16. The largest features are 2 to this power units wide. Default 7.
    pub iterations: u32,
    /// How rough the field is.
    pub falloff: Falloff,
    /// Whether 3D and 4D fields, which lie closer to their mean, are stretched to the contrast of
    /// 2D ones and then clamped. Default `false`.
    pub restore_contrast: bool,
    /// The period along each of the field's own axes: a multiple of `2^iterations` up to 2^30, or
    /// 0 for none. In the plane xz, z is the second axis. Only a window of bytes has a fourth.
    pub wrap: [u32; 4],
    /// Whether levels fade with the level of detail. Default `true`.
    pub lod: bool,
}

impl Olsen {
    /// The default settings.
    pub const fn new() -> Self {
        Self {
            seed: 0,
            iterations: 7,
            falloff: Falloff::Halving,
            restore_contrast: false,
            wrap: [0; 4],
            lod: true,
        }
    }

    setters!(seed: u64, iterations: u32, falloff: Falloff, restore_contrast: bool, lod: bool);

    /// Sets [`wrap`](#structfield.wrap) along the first `D` axes. The others do not repeat.
    pub const fn wrap<const D: usize>(mut self, periods: [u32; D]) -> Self {
        const { assert!(D <= 4, "Olsen noise has at most 4 axes") };
        self.wrap = [0; 4];
        self.wrap.split_at_mut(D).0.copy_from_slice(&periods);
        self
    }

    pub(crate) fn settings(&mut self) -> Settings<'_> {
        vec![
            Setting::Seed(&mut self.seed).keyed("seed", "Mixed with the stack's seed."),
            Setting::Count(&mut self.iterations, 0..=MAX_OLSEN_ITERATIONS)
                .keyed("iterations", "The largest features are `2^iterations` units wide."),
            Setting::Keyword(&mut self.falloff)
                .keyed("falloff", "How the worth of the random bits falls from level to level."),
            Setting::Flag(&mut self.restore_contrast)
                .keyed("restore_contrast", "Whether 3D is stretched to the contrast of 2D."),
            Setting::Periods(&mut self.wrap[..3])
                .keyed("wrap", "The period along each of the field's own axes, or 0 for none.")
                .ruled("must hold multiples of `2^iterations`"),
            Setting::Flag(&mut self.lod)
                .keyed("lod", "Whether levels fade with the level of detail."),
        ]
    }

    /// The iterations must be in their range.
    pub(crate) fn check_periods(&self, axes: usize) -> Result<(), Violation> {
        let refuse = |problem| Err(Violation { key: "wrap", problem });
        if self.wrap[axes..].iter().any(|&period| period != 0) {
            return refuse(format!("has more periods than a node's {axes} axes"));
        }
        let (iterations, unit) = (self.iterations, 1 << self.iterations);
        let is_bad = |period: &u32| *period > MAX_OLSEN_PERIOD || !period.is_multiple_of(unit);
        let Some(period) = self.wrap.into_iter().find(is_bad) else { return Ok(()) };
        let nearest = match period / unit * unit {
            0 => format!("period is {unit}"),
            MAX_OLSEN_PERIOD.. => format!("period is {MAX_OLSEN_PERIOD}"),
            below => format!("periods are {below} and {}", below + unit),
        };
        refuse(format!(
            "must hold multiples of {unit} (2^{iterations}, for {iterations} iterations) up to \
             2^30, not {period}; the nearest valid {nearest}"
        ))
    }
}

/// Checks the settings for use outside a graph.
pub fn check_olsen(mut olsen: Olsen) -> Result<(), GraphError> {
    let checked = olsen.settings().into_iter().try_for_each(Keyed::check);
    let checked = checked.and_then(|()| olsen.check_periods(olsen.wrap.len()));
    checked.map_err(|violation| violation.in_node("Olsen noise"))
}

impl Default for Olsen {
    fn default() -> Self {
        Self::new()
    }
}
