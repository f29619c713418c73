//! Costly functions of the position that are not sums of octaves.
//!
//! A source reads the position as a [`Field`](crate::field::Field) of one octave does, so it can be
//! transformed and displaced. The exception is FastNoiseLite's noise, whose map ignores the position
//! and takes `f32` coordinates as its displacement.
//!
//! A new kind that needs no loop is a [`Pattern`], and then runs on every back end.

use crate::bounds::Probe;
use crate::dual::Dual;
use crate::fastnoise_lite::{self as lite, State};
use crate::field::{Map, Octave};
use crate::kernel::arithmetic::flush;
use crate::kernel::interval::Interval;
use crate::kernel::lattice::LatticeCoordinate;
use crate::kernel::patterns;
use crate::kernel::position::Stride;
use crate::lanes::{Int, Real};
use crate::olsen::{Ladder, Levels, PerPoint};
use crate::seed::Seed;

/// A source in one domain, with every transform folded in.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// What it computes.
    pub kind: SourceKind,
    /// 2 or 3.
    pub dimensions: usize,
    /// From the world to its lattice.
    pub map: Map,
    /// The wide part of that map, the seed, and the width of a cell as the wavelength.
    pub lattice: Octave,
}

/// What a [`Source`] computes, with the settings that are fixed at compile time.
#[derive(Clone, Debug, PartialEq)]
pub enum SourceKind {
    /// Olsen noise.
    Olsen(Ladder),
    /// A short formula.
    Pattern(Pattern),
    /// Noise with the values of FastNoiseLite.
    Lite(lite::Settings),
}

/// The sources of [`patterns`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pattern {
    /// A random value in each cell.
    White,
    /// 1 and -1 in turn.
    Checkerboard,
    /// The distance to the lattice's origin, less this radius.
    Distance(f64),
}

/// What one source is worth at one sample spacing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SourceDetail {
    /// How many of its levels to compute. With none, Olsen noise is 0 wherever it is read.
    pub active: usize,
    /// How much of the last of those is left, up to 1.
    pub presence: f32,
}

impl SourceDetail {
    /// The number of levels that count in full.
    #[inline(always)]
    pub fn whole(self) -> usize {
        self.active.saturating_sub(usize::from(self.presence < 1.0))
    }
}

/// Where a source is sampled. 2D ignores the third coordinates.
#[derive(Clone, Copy)]
pub struct Site<F: Real> {
    /// The lattice position.
    pub at: [LatticeCoordinate<F>; 3],
    /// The float part of the map.
    pub local: [F; 3],
}

impl Source {
    /// Bounds on it, for every position, seed and level of detail.
    pub fn range(&self) -> Interval<f32> {
        match &self.kind {
            // Each coordinate is below 2^31.
            &SourceKind::Pattern(Pattern::Distance(radius)) => {
                Interval { low: flush(-radius as f32), high: 4e9 }
            }
            SourceKind::Olsen(_) | SourceKind::Pattern(_) => Interval { low: -1.0, high: 1.0 },
            SourceKind::Lite(settings) => settings.range(),
        }
    }

    /// A limit on its derivatives along the lattice's axes, or `None` if it is flat between its steps.
    pub(crate) fn slope(&self) -> Option<f32> {
        match &self.kind {
            // No more than its whole range in half a cell.
            SourceKind::Olsen(_) => Some(4.0),
            SourceKind::Pattern(Pattern::Distance(_)) => Some(1.0),
            SourceKind::Pattern(_) => None,
            SourceKind::Lite(settings) => Some(settings.slope()),
        }
    }

    /// Its levels, if it is Olsen noise. No other source has any, or fades.
    pub fn ladder(&self) -> Option<&Ladder> {
        match &self.kind {
            SourceKind::Olsen(ladder) => Some(ladder),
            _ => None,
        }
    }

    /// How many levels it has, which fade one after another.
    pub fn levels(&self) -> usize {
        self.ladder().map_or(0, Ladder::levels)
    }

    /// What is left of it when wavelengths up to `cutoff` are gone.
    pub(crate) fn detail(&self, cutoff: f64) -> SourceDetail {
        self.ladder()
            .map(|ladder| ladder.detail(self.lattice.wavelength, cutoff))
            .unwrap_or_default()
    }

    /// How many times further out than its map says it may read a lattice.
    pub(crate) fn growth(&self) -> f64 {
        match &self.kind {
            SourceKind::Lite(settings) => settings.reach(1.0),
            _ => 1.0,
        }
    }

    /// Whether it is defined at every position of the world, although its cells reach 2^31.
    pub(crate) fn covers_world(&self) -> bool {
        // A period that divides 2^32 hides an index that overflows.
        let hides_overflow =
            |ladder: &Ladder| ladder.periods.iter().all(|period| period.count_ones() <= 1);
        self.has_world_cells() && self.ladder().is_none_or(hides_overflow)
    }

    /// Its own seed, in a stack with this one.
    #[inline(always)]
    pub fn seed<I: Int>(&self, stack: Seed<I>) -> Seed<I> {
        match self.kind {
            SourceKind::Lite(_) => stack.plus(self.lattice.seed),
            _ => stack.combine(Seed::splat(self.lattice.seed)),
        }
    }

    /// The world axis that each lattice axis follows, if each follows at most one, in their order,
    /// and nothing displaces it. Only then is a grid of samples a grid on the lattice.
    pub fn followed_axes(&self) -> Option<[Option<usize>; 3]> {
        let (mut followed, mut least) = ([None; 3], 0);
        for (row, followed) in self.map.local.iter().zip(&mut followed) {
            for input in (0..6).filter(|&input| row[input] != 0.0) {
                if !(least..3).contains(&input) || followed.replace(input).is_some() {
                    return None;
                }
                least = input + 1;
            }
        }
        Some(followed)
    }

    /// Whether its cells are those of the world, moved by [`Map::offset`] alone.
    pub fn has_world_cells(&self) -> bool {
        let is_unit = |(axis, followed): (usize, &Option<usize>)| {
            followed.is_some_and(|world| {
                self.map.local[axis][world] == 1.0
                    && self.lattice.strides[axis][world] == Stride::new(1.0)
            })
        };
        self.map.bias == 0.0
            && self
                .followed_axes()
                .is_some_and(|axes| axes[..self.dimensions].iter().enumerate().all(is_unit))
    }

    /// Its levels, if grids can run it as a pyramid.
    pub fn pyramid(&self) -> Option<&Ladder> {
        self.followed_axes().and(self.ladder())
    }

    /// The site of a sample, from its anchors and local coordinates.
    #[inline(always)]
    pub fn site<F: Real>(&self, anchors: &[F::Int; 3], local: &[F; 3]) -> Site<F> {
        let mut at = self.lattice.bases(&self.lattice.bias, self.dimensions, Some(anchors));
        for axis in 0..self.dimensions {
            at[axis] = at[axis].moved(local[axis], F::splat(1.0));
        }
        Site { at, local: *local }
    }
}

impl Pattern {
    /// The value, not yet flushed.
    #[inline(always)]
    pub fn sample<F: Real>(
        self,
        source: &Source,
        at: &[LatticeCoordinate<F>; 3],
        seed: Seed<F::Int>,
    ) -> F {
        let mut cell = [F::Int::splat(0); 3];
        for axis in 0..source.dimensions {
            cell[axis] = at[axis].cell + at[axis].offset.floor_to_int().0;
            if let Some(tile) = &source.lattice.tile {
                cell[axis] = tile[axis].period.splat().wrap(cell[axis]);
            }
        }
        match self {
            Self::White => patterns::white(&cell[..source.dimensions], [seed.low, seed.high]),
            Self::Checkerboard => patterns::checkerboard(&cell),
            Self::Distance(radius) if source.dimensions == 2 => {
                patterns::distance(&at[..2], radius)
            }
            Self::Distance(radius) => patterns::distance(at, radius),
        }
    }

    /// The derivatives and the value.
    #[inline(always)]
    pub fn slopes<F: Real>(
        self,
        source: &Source,
        at: &[LatticeCoordinate<F>; 3],
        seed: Seed<F::Int>,
    ) -> [F; 4] {
        let mut dual = [LatticeCoordinate::origin(); 3];
        for axis in 0..3 {
            dual[axis] = LatticeCoordinate {
                cell: at[axis].cell,
                offset: Dual::moving(at[axis].offset, axis, F::splat(1.0)),
            };
        }
        self.sample(source, &dual, seed).parts()
    }

    /// Bounds on the value within `radius` of `centre`.
    #[inline(always)]
    pub fn bound<F: Real>(
        self,
        source: &Source,
        centre: &[LatticeCoordinate<F>; 3],
        radius: F,
        seed: Seed<F::Int>,
    ) -> Interval<F> {
        let (value, range) = (flush(self.sample(source, centre, seed)), source.range().splat());
        // The constant covers the anchors' fractions.
        let radius = radius + F::splat(1.0 / 1024.0);
        if let Self::Distance(_) = self {
            // The value takes a dozen roundings, of itself or of the largest small radius.
            let reach = radius + (value.abs() + radius) * F::splat(1.0 / (1 << 18) as f32);
            return Interval {
                low: (value - reach).max(range.low),
                high: (value + reach).min(range.high),
            }
            .flushed();
        }
        let mut margin = F::splat(1.0);
        for axis in 0..source.dimensions {
            let inside = centre[axis].offset - centre[axis].offset.floor();
            margin = margin.min(inside).min(F::splat(1.0) - inside);
        }
        Interval::choose(radius.less(margin), Interval::point(value), range)
    }
}

/// The formulas of one kind of source, with its run-time values.
pub trait SourceKernel {
    /// The settled value.
    fn sample<F: Real>(&self, site: &Site<F>) -> F;

    /// The derivatives along the lattice's axes, and then the value.
    fn slopes<F: Real>(&self, site: &Site<F>) -> [F; 4];

    /// Bounds on [`sample`](Self::sample) over a box, whose centre is at `site`.
    fn bound<F: Real>(&self, site: &Site<F>, probe: &Probe<F>) -> Interval<F>;
}

impl SourceKernel for (Pattern, &ActiveSource<'_>) {
    #[inline(always)]
    fn sample<F: Real>(&self, site: &Site<F>) -> F {
        flush(self.0.sample(self.1.source, &site.at, Seed::splat(self.1.seed)))
    }

    #[inline(always)]
    fn slopes<F: Real>(&self, site: &Site<F>) -> [F; 4] {
        self.0.slopes(self.1.source, &site.at, Seed::splat(self.1.seed))
    }

    #[inline(always)]
    fn bound<F: Real>(&self, site: &Site<F>, probe: &Probe<F>) -> Interval<F> {
        self.0.bound(self.1.source, &site.at, probe.radius, Seed::splat(self.1.seed))
    }
}

/// FastNoiseLite's noise with one kernel and seed.
struct Lite<'a, K>(&'a lite::Settings, i32, std::marker::PhantomData<K>);

impl<K: lite::Kernel> SourceKernel for Lite<'_, K> {
    #[inline(always)]
    fn sample<F: Real>(&self, site: &Site<F>) -> F {
        let mut state = self.0.start(site.local, F::Int::splat(self.1));
        for _ in 0..self.0.octave_count() {
            state = self.0.octave_with::<K, F>(state);
        }
        self.0.finish(state)
    }

    #[inline(always)]
    fn slopes<F: Real>(&self, site: &Site<F>) -> [F; 4] {
        let mut parts = self.0.start(Dual::variables(site.local), F::Int::splat(self.1)).parts();
        for octave in 0..self.0.octave_count() {
            let seed = F::Int::splat(self.1.wrapping_add_unsigned(octave));
            parts =
                self.0.octave_with::<K, _>(State::from_parts(parts, seed, K::DIMENSIONS)).parts();
        }
        parts[lite::SUM]
    }

    #[inline(always)]
    fn bound<F: Real>(&self, _: &Site<F>, probe: &Probe<F>) -> Interval<F> {
        let mut state = self.0.start_box(probe.displacement, F::Int::splat(self.1));
        for _ in 0..self.0.octave_count() {
            state = self.0.octave_box_with::<K, F>(state);
        }
        self.0.finish_box(state)
    }
}

/// Code that is generic over the kernel, for [`ActiveSource::dispatch`].
pub trait WithSource {
    /// What the code returns.
    type Output;

    /// Runs with this kernel.
    fn with<K: SourceKernel>(self, kernel: &K) -> Self::Output;
}

/// A source with one seed, at one level of detail.
#[derive(Clone, Copy, Debug)]
pub struct ActiveSource<'a> {
    /// What is fixed at compile time.
    pub source: &'a Source,
    /// Its own, combined with the stack's.
    pub seed: u64,
    /// What depends on the level of detail.
    pub detail: SourceDetail,
}

impl ActiveSource<'_> {
    /// Runs `code` with the source's kernel.
    #[inline(always)]
    pub fn dispatch<W: WithSource>(&self, code: W) -> W::Output {
        struct WithLite<'a, W>(&'a lite::Settings, i32, W);
        impl<W: WithSource> lite::WithKernel for WithLite<'_, W> {
            type Output = W::Output;

            #[inline(always)]
            fn with<K: lite::Kernel>(self) -> W::Output {
                self.2.with(&Lite::<K>(self.0, self.1, std::marker::PhantomData))
            }
        }
        match &self.source.kind {
            SourceKind::Olsen(ladder) => {
                let levels = Levels::new(ladder, self.seed, self.detail);
                match ladder.dimensions {
                    2 => code.with(&PerPoint::<9, 16>(levels)),
                    _ => code.with(&PerPoint::<27, 64>(levels)),
                }
            }
            SourceKind::Pattern(pattern) => code.with(&(*pattern, self)),
            SourceKind::Lite(settings) => {
                settings.dispatch(WithLite(settings, self.seed as i32, code))
            }
        }
    }

    /// The value at one site.
    pub fn sample(&self, site: Site<f32>) -> f32 {
        struct Sample(Site<f32>);
        impl WithSource for Sample {
            type Output = f32;

            fn with<K: SourceKernel>(self, kernel: &K) -> f32 {
                kernel.sample(&self.0)
            }
        }
        self.dispatch(Sample(site))
    }

    /// The derivatives and the value at one site.
    pub fn slopes(&self, site: Site<f32>) -> [f32; 4] {
        struct Slopes(Site<f32>);
        impl WithSource for Slopes {
            type Output = [f32; 4];

            fn with<K: SourceKernel>(self, kernel: &K) -> [f32; 4] {
                kernel.slopes(&self.0)
            }
        }
        self.dispatch(Slopes(site))
    }

    /// Bounds over one box.
    pub fn bound(&self, probe: &Probe<f32>) -> Interval<f32> {
        struct Bound<'a>(Site<f32>, &'a Probe<f32>);
        impl WithSource for Bound<'_> {
            type Output = Interval<f32>;

            fn with<K: SourceKernel>(self, kernel: &K) -> Interval<f32> {
                kernel.bound(&self.0, self.1)
            }
        }
        self.dispatch(Bound(self.source.site(&probe.anchors, &probe.local), probe))
    }
}
