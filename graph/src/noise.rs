//! The settings of a noise node.

use crate::catalogue::Condition;
use crate::cellular::DEFAULT_JITTER;
use crate::setting::{Keyed, Limit, Setting, Settings};
use crate::{Keyword, Metric, Node, Op, Returns, keywords, octaves};

pub(crate) const BASIS_HELP: &str = "The function that each octave samples.";
pub(crate) const FREQUENCY_HELP: &str = "Lattice cells per world unit.";
pub(crate) const ROTATION_HELP: &str =
    "Turns a 3D lattice so that slices in that plane show no square grid.";

keywords! {
    /// The function that one octave samples. Each stays in [-1, 1], and all but cellular noise
    /// are smooth and have mean 0.
    #[non_exhaustive]
    pub enum Basis {
        /// Gradient noise on a triangular (2D) or body-centred cubic (3D) lattice.
        OpenSimplex2 = "open_simplex2",
        /// Gradient noise on a square or cubic lattice.
        Perlin = "perlin",
        /// Smoothly interpolated random values on a square or cubic lattice.
        Value = "value",
        /// OpenSimplex2 with larger bumps, which is smoother and slower.
        OpenSimplex2S = "open_simplex2s",
        /// A cubic spline through random values on a square or cubic lattice.
        CubicValue = "cubic_value",
        /// Distances to scattered points, one for each cell of a square or cubic lattice. It is
        /// also known as Worley or Voronoi noise.
        Cellular = "cellular",
    }
}

keywords! {
    /// How a 3D lattice is turned. 2D noise ignores it.
    #[non_exhaustive]
    pub enum Rotation {
        /// The basis's own orientation. Perlin and Value grids are fastest with it.
        None = "none",
        /// Turns the lattice's main diagonal onto z, so that xy slices show no square grid.
        ImproveXyPlanes = "improve_xy_planes",
        /// Turns the lattice's main diagonal onto y, so that xz slices show no square grid.
        ImproveXzPlanes = "improve_xz_planes",
    }
}

keywords! {
    /// What each octave adds to the sum.
    #[non_exhaustive]
    pub enum Fractal {
        /// Only one octave of noise.
        None = "none",
        /// Each octave's noise `n` as it is.
        Fbm = "fbm",
        /// Sharp ridges: `1 - 2 abs(n)` of each octave's noise `n`.
        Ridged = "ridged",
        /// A triangle wave of each octave's noise, from -1 to 1.
        PingPong = "ping_pong",
        /// Round lumps: `2 abs(n) - 1` of each octave's noise `n`.
        Billow = "billow",
        /// Each octave damped where the octaves before it are low: smooth valleys and rough peaks.
        Hybrid = "hybrid",
    }
}

/// Lattice noise of one or more octaves, in [-1, 1].
///
/// The setters never clamp or fail: compiling reports a setting that is out of range.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Noise {
    /// The function that each octave samples.
    pub basis: Basis,
    /// Mixed with the stack's seed. Default 0.
    pub seed: u64,
    /// Lattice cells per world unit in the first octave. Default 0.01.
    pub frequency: f64,
    /// How a 3D lattice is turned.
    pub rotation: Rotation,
    /// How octaves combine.
    pub fractal: Fractal,
    /// From 1 to 128. Default 3. It takes effect with a [`fractal`](#structfield.fractal) only, so
    /// [`fbm`](Self::fbm) and its like set both.
    pub octaves: u32,
    /// Each octave's frequency over that of the one before. Default 2.
    pub lacunarity: f64,
    /// Each octave's amplitude over that of the one before. Default 0.5.
    pub gain: f64,
    /// From 0 to 1: how much a low octave value damps the octaves after it. Default 0.
    pub weighted_strength: f64,
    /// How often [`Fractal::PingPong`] folds the noise. Default 2.
    pub ping_pong_strength: f64,
    /// Whether octaves fade with the level of detail. If it is not set, see [`Noise::fades`].
    pub lod: Option<bool>,
    /// How [`Basis::Cellular`] measures distance. Default [`Metric::Euclidean`].
    pub metric: Metric,
    /// What [`Basis::Cellular`] gives. Default [`Returns::F1`].
    pub returns: Returns,
    /// From 0 to 1: how far the points of [`Basis::Cellular`] stray from a regular grid. Default 1.
    pub jitter: f64,
}

macro_rules! setters {
    ($($field:ident: $type:ty),+) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](#structfield.", stringify!($field), ").")]
        pub const fn $field(mut self, $field: $type) -> Self {
            self.$field = $field;
            self
        }
    )+};
}
pub(crate) use setters;

impl Noise {
    /// One octave of `basis` with the default settings.
    pub const fn new(basis: Basis) -> Self {
        Self {
            basis,
            seed: 0,
            frequency: 0.01,
            rotation: Rotation::None,
            fractal: Fractal::None,
            octaves: 3,
            lacunarity: 2.0,
            gain: 0.5,
            weighted_strength: 0.0,
            ping_pong_strength: 2.0,
            lod: None,
            metric: Metric::Euclidean,
            returns: Returns::F1,
            jitter: DEFAULT_JITTER,
        }
    }

    /// One octave of [`Basis::OpenSimplex2`].
    pub const fn open_simplex2() -> Self {
        Self::new(Basis::OpenSimplex2)
    }

    /// One octave of [`Basis::Perlin`].
    pub const fn perlin() -> Self {
        Self::new(Basis::Perlin)
    }

    /// One octave of [`Basis::Value`].
    pub const fn value() -> Self {
        Self::new(Basis::Value)
    }

    /// One octave of [`Basis::OpenSimplex2S`].
    pub const fn open_simplex2s() -> Self {
        Self::new(Basis::OpenSimplex2S)
    }

    /// One octave of [`Basis::CubicValue`].
    pub const fn cubic_value() -> Self {
        Self::new(Basis::CubicValue)
    }

    /// One octave of [`Basis::Cellular`].
    pub const fn cellular() -> Self {
        Self::new(Basis::Cellular)
    }

    /// Sums `octaves` octaves as [`Fractal::Fbm`].
    pub const fn fbm(self, octaves: u32) -> Self {
        self.fractal(Fractal::Fbm).octaves(octaves)
    }

    /// Sums `octaves` octaves as [`Fractal::Ridged`].
    pub const fn ridged(self, octaves: u32) -> Self {
        self.fractal(Fractal::Ridged).octaves(octaves)
    }

    /// Sums `octaves` octaves as [`Fractal::Billow`].
    pub const fn billow(self, octaves: u32) -> Self {
        self.fractal(Fractal::Billow).octaves(octaves)
    }

    /// Sums `octaves` octaves as [`Fractal::Hybrid`].
    pub const fn hybrid(self, octaves: u32) -> Self {
        self.fractal(Fractal::Hybrid).octaves(octaves)
    }

    /// Sums `octaves` octaves as [`Fractal::PingPong`].
    pub const fn ping_pong(self, octaves: u32) -> Self {
        self.fractal(Fractal::PingPong).octaves(octaves)
    }

    setters!(
        seed: u64,
        frequency: f64,
        rotation: Rotation,
        fractal: Fractal,
        octaves: u32,
        lacunarity: f64,
        gain: f64,
        weighted_strength: f64,
        ping_pong_strength: f64,
        metric: Metric,
        returns: Returns,
        jitter: f64
    );

    /// Sets [`lod`](#structfield.lod).
    pub const fn lod(mut self, lod: bool) -> Self {
        self.lod = Some(lod);
        self
    }

    /// Whether octaves fade with the level of detail. Unless [`lod`](#structfield.lod) is set, all
    /// do but those of [`Returns::CellValue`], whose values name cells.
    pub const fn fades(&self) -> bool {
        match self.lod {
            Some(lod) => lod,
            None => !matches!((self.basis, self.returns), (Basis::Cellular, Returns::CellValue)),
        }
    }

    /// One octave of cellular noise with the same cells.
    pub(crate) const fn cells(self) -> Self {
        let Self { seed, frequency, rotation, metric, jitter, .. } = self;
        Self { seed, frequency, rotation, metric, jitter, ..Self::cellular().lod(false) }
    }

    /// This noise in four dimensions, with `w` as the fourth coordinate, in world units. The basis
    /// must be OpenSimplex2, Perlin or Value. The rotation does not count.
    pub fn with_w(self, w: impl Into<Node>) -> Node {
        Node::new(Op::Noise4 { noise: self, period: None }, [w.into()])
    }

    /// Like [`with_w`](Self::with_w), but the same again whenever `w` has grown by `period`.
    pub fn looping(self, w: impl Into<Node>, period: f64) -> Node {
        Node::new(Op::Noise4 { noise: self, period: Some(period) }, [w.into()])
    }

    pub(crate) fn settings_in_4d(&mut self) -> Settings<'_> {
        let settings = self.all_settings().into_iter().filter_map(|keyed| match keyed.setting {
            _ if ["rotation", "metric", "returns", "jitter"].contains(&keyed.key) => None,
            Setting::Keyword(basis) if keyed.key == "basis" => {
                let setting = Setting::KeywordAmong(basis, &["open_simplex2", "perlin", "value"]);
                Some(Keyed { setting, ..keyed })
            }
            setting => Some(Keyed { setting, ..keyed }),
        });
        settings.collect()
    }

    pub(crate) fn all_settings(&mut self) -> Settings<'_> {
        let fades = self.fades();
        let mut settings = vec![
            Setting::Keyword(&mut self.basis).keyed("basis", BASIS_HELP),
            Setting::Seed(&mut self.seed).keyed(
                "seed",
                "Mixed with the stack's seed. Each basis and each octave has a field of its own.",
            ),
            Setting::Number(&mut self.frequency, Limit::Positive)
                .keyed("frequency", FREQUENCY_HELP),
            Setting::Keyword(&mut self.rotation).keyed("rotation", ROTATION_HELP),
        ];
        let numbers = [
            &mut self.lacunarity,
            &mut self.gain,
            &mut self.weighted_strength,
            &mut self.ping_pong_strength,
        ];
        settings.push(Setting::Keyword(&mut self.fractal).keyed("fractal", octaves::FRACTAL_HELP));
        let of_octaves = octaves::settings(&mut self.octaves, numbers, octaves::LIMITS);
        settings.extend(of_octaves.map(|it| it.only_if(octaves::WITH_FRACTAL)));
        settings.push(Setting::OptionalFlag(&mut self.lod, fades).keyed(
            "lod",
            "Whether octaves fade with the level of detail. If left out, all but cell values do.",
        ));
        let of_cells = [
            Setting::Keyword(&mut self.metric).keyed("metric", "How distance is measured."),
            Setting::Keyword(&mut self.returns).keyed("returns", "What the distances give."),
            Setting::Number(&mut self.jitter, Limit::Between(0.0, 1.0))
                .keyed("jitter", "How far the points stray from the centres of their cells."),
        ];
        let is_cellular = Condition::Is { key: "basis", keyword: Basis::Cellular.name() };
        settings.extend(of_cells.map(|it| it.only_if(is_cellular)));
        settings
    }
}

impl Default for Noise {
    /// One octave of [`Basis::OpenSimplex2`].
    fn default() -> Self {
        Self::open_simplex2()
    }
}
