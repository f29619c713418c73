//! The numbers that a shader reads at run time, so that seed, parameters and level of detail need
//! no new one.
//!
//! The *stack words* are a record for each octave, one for each level of a source, each source's
//! seed, each field's map, the words of each grid of data, and then the parameters. The *detail words* of one LOD spacing are a record for each
//! field, one for each octave, one for each source, and then the layers' presences. Writer and
//! reader go through the same list of a record's members.
//!
//! Shaders load four words, a *quad*, at a time. So each record starts on one, and each writer
//! starts and ends on one.

use std::num::Wrapping;
use std::ops::Range;

use noiseloom_compiler::program::Code;
use noiseloom_compiler::program::Detail;
use noiseloom_compiler::program::field::{CellFinder, Repetition, lattice_origin};
use noiseloom_compiler::program::source::Source;
use noiseloom_compiler::program::source::level_salts;
use noiseloom_compiler::request::Instance;
use noiseloom_kernels::data;
use noiseloom_kernels::fractal::Coefficients;
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::{Int, Real};
use noiseloom_kernels::olsen::Level;
use noiseloom_kernels::position::{Fixed, Stride, WideCoordinate};
use noiseloom_kernels::seed::Seed;
use noiseloom_kernels::tile::Period;

use super::baked::Baked;
use crate::ir::{Float, Host, Integer, Quad};

const OCTAVE_QUADS: usize = size_of::<OctaveRecord<i32>>().div_ceil(16);
const LEVEL_QUADS: usize = size_of::<Level<f32>>().div_ceil(16);
const MAP_QUADS: usize = size_of::<[[f32; 6]; 3]>().div_ceil(16);
const COEFFICIENT_QUADS: usize = size_of::<Coefficients<f32>>().div_ceil(16);

/// What places an octave's lattice in the world.
pub(crate) struct OctaveRecord<I> {
    /// The bits of [`Octave::ratio`](noiseloom_compiler::program::field::Octave::ratio).
    pub ratio: I,
    pub origin: [WideCoordinate<I>; 3],
    pub strides: [[Stride<I>; 3]; 3],
    /// Its field's [`Map::offset`](noiseloom_compiler::program::field::Map::offset).
    pub offset: [Fixed<I>; 3],
    /// Read only in a tile: for each axis, the members of a [`Repetition`].
    tile: [[I; 4]; 3],
}

impl OctaveRecord<Integer> {
    pub fn cell_finder(&self, is_tiled: bool) -> CellFinder<Float> {
        let axis = |[ratio, cells, inverse, start]: [Integer; 4]| Repetition {
            ratio: Float::from_bits(ratio),
            period: Period { cells, inverse },
            start,
        };
        CellFinder {
            ratio: Float::from_bits(self.ratio),
            tile: is_tiled.then(|| self.tile.map(axis)),
        }
    }
}

impl<I> OctaveRecord<I> {
    fn members(&mut self) -> impl Iterator<Item = &mut I> {
        let origin = self.origin.iter_mut().flat_map(|at| [&mut at.cell, &mut at.fraction]);
        let strides = self.strides.as_flattened_mut().iter_mut();
        let strides = strides.flat_map(|by| [&mut by.cells, &mut by.fraction, &mut by.fine]);
        let offset = self.offset.iter_mut().flat_map(|by| [&mut by.whole, &mut by.fraction]);
        [&mut self.ratio]
            .into_iter()
            .chain(origin)
            .chain(strides)
            .chain(offset)
            .chain(self.tile.as_flattened_mut())
    }
}

fn coefficient_members<F>(coefficients: &mut Coefficients<F>) -> [&mut F; 7] {
    let Coefficients { scale, gain, bias, damp, keep, rest: Interval { low, high } } = coefficients;
    [scale, gain, bias, damp, keep, low, high]
}

fn level_members<F: Real>(
    level: &mut Level<F>,
) -> (impl Iterator<Item = &mut F::Int>, [&mut F; 2]) {
    let Level { salts, last, half_worth, width, scale } = level;
    (salts.iter_mut().chain(last).chain([width]), [half_worth, scale])
}

/// Appends words, and zeros up to the next quad.
pub fn append(words: &mut Vec<u32>, more: impl IntoIterator<Item = u32>) {
    words.extend(more);
    words.resize(words.len().next_multiple_of(4), 0);
}

/// Appends the stack words.
pub fn write_stack(instance: &Instance<'_>, words: &mut Vec<u32>) {
    for field in &instance.program.code.fields {
        for (octave, origin) in field.octaves.iter().zip(&instance.origins[field.octave_range()]) {
            let mut record = OctaveRecord::<Wrapping<i32>> {
                ratio: Real::to_bits(octave.ratio),
                origin: origin.map(WideCoordinate::splat),
                strides: octave.strides.map(|row| row.map(Stride::splat)),
                offset: field.map.offset.map(Fixed::splat),
                tile: octave.cell_finder::<f32>(origin).tile.map_or_else(
                    Default::default,
                    |axes| {
                        axes.map(|Repetition { ratio, period, start }| {
                            [Real::to_bits(ratio), period.cells, period.inverse, start]
                        })
                    },
                ),
            };
            append(words, record.members().map(|member| member.0 as u32));
        }
    }
    let sources = (0..instance.program.code.sources.len())
        .map(|index| instance.source(index, &instance.program.full_detail));
    for active in sources.clone() {
        let Some(ladder) = active.source.ladder() else { continue };
        for mut level in (0..ladder.levels()).map(|level| ladder.level(level, active.seed)) {
            let (integers, floats) = level_members(&mut level);
            append(
                words,
                integers
                    .map(|member| member.0 as u32)
                    .chain(floats.map(|member| f32::to_bits(*member))),
            );
        }
    }
    sources.for_each(|active| append(words, [active.seed as u32, (active.seed >> 32) as u32]));
    for field in &instance.program.code.fields {
        let columns = (0..6).flat_map(|input| field.map.local.map(|row| row[input]));
        append(words, columns.map(f32::to_bits));
    }
    for (grid, size) in instance.program.code.data_grids() {
        // Only a run that warms shaders up has data that is not bound.
        let own = instance.words(grid).iter().map(|word| word.to_bits());
        append(words, own.chain(std::iter::repeat(0)).take(data::word_count(size)));
    }
    append(words, instance.params.iter().map(|&param| param.to_bits()));
}

/// Appends a quad for each octave and each level: the seed that combines with the stack's, and the
/// level's index.
pub(super) fn write_own_seeds(code: &Code, words: &mut Vec<u32>) {
    let octaves =
        code.fields.iter().flat_map(|field| &field.octaves).map(|octave| (octave.seed, 0));
    let levels = code
        .sources
        .iter()
        .flat_map(|source| (0..source.levels()).map(|level| (source.lattice.seed, level)));
    for (seed, level) in octaves.chain(levels) {
        append(words, [seed as u32, (seed >> 32) as u32, level as u32]);
    }
}

/// Appends the detail words.
pub fn write_detail(code: &Code, detail: &Detail, words: &mut Vec<u32>) {
    for (field, own) in code.fields.iter().zip(&detail.fields) {
        let [first, end] = [own.active.start, own.active.end].map(|at| field.first_octave + at);
        append(words, [first as u32, end as u32, own.start.to_bits(), own.leeway.to_bits()]);
    }
    for mut coefficients in detail.octaves.iter().copied() {
        append(words, coefficient_members(&mut coefficients).map(|member| member.to_bits()));
    }
    for (source, own) in code.sources.iter().zip(&detail.sources) {
        let reach = source.ladder().map_or(0.0, |ladder| ladder.reach(own.active));
        let [presence, reach] = [own.presence, reach].map(f32::to_bits);
        append(words, [own.active as u32, own.whole() as u32, presence, reach]);
    }
    append(words, detail.layers.iter().map(|&presence| presence.to_bits()));
}

/// A part of the table.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Stack,
    Detail,
    /// What [`write_own_seeds`] writes. Only a baked table has it.
    Seeds,
}

/// Records of one kind, end to end.
#[derive(Clone, Copy)]
pub(super) struct Records {
    pub part: Part,
    /// The first quad of the first.
    pub start: usize,
    /// The length of each.
    pub quads: usize,
    pub count: usize,
}

impl Part {
    fn records(self, start: usize, quads: usize, count: usize) -> Records {
        Records { part: self, start, quads, count }
    }
}

/// A source's levels at one level of detail.
#[derive(Clone, Copy)]
pub(crate) struct ActiveLevels {
    /// How many to compute.
    pub count: Integer,
    /// How many of those count in full.
    pub whole: Integer,
    /// How much the last one counts.
    pub presence: Float,
    /// How far they all can move a cell.
    pub reach: Float,
}

/// Traces reads of a program's tables.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    pub code: &'a Code,
    /// The table itself, unless the host has it.
    pub baked: Option<&'a Baked>,
    /// Whether a baked table knows neither seed nor parameters. They are then `ivec2 nl_seed` and
    /// `float nl_params[]`.
    pub derives_seeds: bool,
}

impl Reader<'_> {
    /// The quads of the record with this index.
    fn quads(self, records: Records, index: Integer) -> impl Iterator<Item = [Integer; 4]> {
        let Records { part, start, quads, .. } = records;
        let plus = |index: Integer, by| if by == 0 { index } else { index + Integer::index(by) };
        (0..quads).map(move |quad| {
            let function = match (self.baked, part) {
                (Some(baked), _) => return baked.quad(records, index, quad),
                (None, Part::Stack) => "nl_stack_quad",
                (None, Part::Detail) => "nl_detail_quad",
                (None, Part::Seeds) => unreachable!("only a baked table derives seeds"),
            };
            let scaled = if quads == 1 { index } else { index * Integer::index(quads) };
            Host::Function(function).read::<Quad>(&[plus(scaled, start + quad)]).components()
        })
    }

    fn words(self, records: Records, index: Integer) -> impl Iterator<Item = Integer> {
        self.quads(records, index).flatten()
    }

    /// One of `count` records of a quad each.
    fn quad(self, part: Part, start: usize, count: usize, index: Integer) -> [Integer; 4] {
        self.quads(part.records(start, 1, count), index).next().expect("the record has a quad")
    }

    /// Word `index` after quad `start`.
    fn float(self, part: Part, start: usize, index: usize) -> Float {
        Float::from_bits(self.quad(part, start + index / 4, 1, Integer::splat(0))[index % 4])
    }

    /// Entry `index` of [`write_own_seeds`], among `count` that follow `start`.
    fn own_seed(self, start: usize, count: usize, index: Integer) -> (Seed<Integer>, Integer) {
        let [low, high, level, _] = self.quad(Part::Seeds, start, count, index);
        (Seed { low, high }, level)
    }

    pub fn octave(self, octave: Integer) -> OctaveRecord<Integer> {
        let mut record = OctaveRecord {
            ratio: Integer::splat(0),
            origin: [WideCoordinate::default().splat(); 3],
            strides: [[Stride::new(0.0).splat(); 3]; 3],
            offset: [Fixed::splat(0); 3],
            tile: [[Integer::splat(0); 4]; 3],
        };
        let count = self.code.octave_count();
        let words = self.words(Part::Stack.records(0, OCTAVE_QUADS, count), octave);
        record.members().zip(words).for_each(|(member, word)| *member = word);
        if self.derives_seeds {
            let bias = record.origin;
            record.origin = lattice_origin(bias, self.own_seed(0, count, octave).0, stack_seed());
            for (axis, [.., start]) in record.tile.iter_mut().enumerate() {
                *start = record.origin[axis].scatter_from::<Float>(bias[axis]).0;
            }
        }
        record
    }

    pub fn param(self, index: usize) -> Float {
        match self.derives_seeds {
            true => Host::Element("nl_params", index).read(&[]),
            false => self.float(Part::Stack, self.after_data(usize::MAX), index),
        }
    }

    /// A field's [`Map::local`](noiseloom_compiler::program::field::Map::local).
    pub fn map(self, field: Integer) -> [[Float; 6]; 3] {
        let maps = Part::Stack.records(self.first_map(), MAP_QUADS, self.code.fields.len());
        let columns = Vec::from_iter(self.words(maps, field).take(18).map(Float::from_bits));
        std::array::from_fn(|row| std::array::from_fn(|input| columns[3 * input + row]))
    }

    /// A word of the graph's grid of data with this index.
    pub fn data(self, grid: usize, word: Integer) -> Float {
        let (start, end) = (self.after_data(grid), self.after_data(grid + 1));
        let [a, b, c, d] = self.quad(Part::Stack, start, end - start, word.shift_right(2));
        let is_clear = |bit| (word & Integer::splat(bit)).equal(Integer::splat(0));
        let pair = |even, odd| Integer::select(is_clear(1), even, odd);
        Float::from_bits(Integer::select(is_clear(2), pair(a, b), pair(c, d)))
    }

    /// The first quad after the maps, and after the grids of data with a lower index than this.
    fn after_data(self, grid: usize) -> usize {
        let grids = self.code.data_grids();
        let words = grids.range(..grid).map(|(_, &size)| data::word_count(size).div_ceil(4));
        self.first_map() + self.code.fields.len() * MAP_QUADS + words.sum::<usize>()
    }

    fn first_map(self) -> usize {
        self.after_levels() + self.code.sources.len()
    }

    pub fn source_seed(self, source: usize) -> Seed<Integer> {
        if self.derives_seeds {
            return self.code.sources[source].seed(stack_seed());
        }
        let [low, high, ..] =
            self.quad(Part::Stack, self.after_levels() + source, 1, Integer::splat(0));
        Seed { low, high }
    }

    /// The first quad of the stack words that is not an octave's or a level's.
    fn after_levels(self) -> usize {
        self.code.octave_count() * OCTAVE_QUADS + self.code.level_count() * LEVEL_QUADS
    }

    /// The index of a source's first level among the program's.
    pub fn first_level(self, source: usize) -> usize {
        self.code.sources[..source].iter().map(Source::levels).sum()
    }

    pub fn level(self, level: Integer) -> Level<Float> {
        let (int, float) = (Integer::splat(0), Float::splat(0.0));
        let mut record =
            Level { salts: [int; 4], last: [int; 4], half_worth: float, width: int, scale: float };
        let (octaves, count) = (self.code.octave_count(), self.code.level_count());
        let levels = Part::Stack.records(octaves * OCTAVE_QUADS, LEVEL_QUADS, count);
        let ((integers, floats), mut words) =
            (level_members(&mut record), self.words(levels, level));
        integers.zip(&mut words).for_each(|(member, word)| *member = word);
        floats.into_iter().zip(words).for_each(|(member, word)| *member = Float::from_bits(word));
        if self.derives_seeds {
            let (own, index) = self.own_seed(octaves, count, level);
            record.salts = level_salts(stack_seed().combine(own), index);
        }
        record
    }

    pub fn source(self, source: Integer) -> ActiveLevels {
        let [count, whole, rest @ ..] =
            self.quad(Part::Detail, self.after_octaves(), self.code.sources.len(), source);
        let [presence, reach] = rest.map(Float::from_bits);
        ActiveLevels { count, whole, presence, reach }
    }

    /// A field's active octaves as indices into the program's, and the total before them.
    pub fn field(self, field: Integer) -> (Range<Integer>, Float) {
        let [first, end, start, _] = self.quad(Part::Detail, 0, self.code.fields.len(), field);
        (first..end, Float::from_bits(start))
    }

    pub fn leeway(self, field: usize) -> Float {
        self.float(Part::Detail, field, 3)
    }

    pub fn coefficients(self, octave: Integer) -> Coefficients<Float> {
        let mut coefficients = Coefficients::default().splat();
        let (first, count) = (self.code.fields.len(), self.code.octave_count());
        let words = self.words(Part::Detail.records(first, COEFFICIENT_QUADS, count), octave);
        for (member, word) in coefficient_members(&mut coefficients).into_iter().zip(words) {
            *member = Float::from_bits(word);
        }
        coefficients
    }

    pub fn presence(self, layer: usize) -> Float {
        self.float(Part::Detail, self.after_octaves() + self.code.sources.len(), layer)
    }

    /// The first quad of the detail words that is not a field's or an octave's.
    fn after_octaves(self) -> usize {
        self.code.fields.len() + self.code.octave_count() * COEFFICIENT_QUADS
    }
}

fn stack_seed() -> Seed<Integer> {
    let [low, high] = Host::elements("nl_seed");
    Seed { low, high }
}
