//! The nodes that sample a field or a source, and the domains that such samples make.

use noiseloom_graph::{self as graph, Arena, Axes, Entry, Fractal, Graph, Noise, Plane, Unary};
use noiseloom_kernels::matrix::{Matrix, Vector, dot};
use noiseloom_kernels::place::Part;
use noiseloom_kernels::seed;

use super::domain::{Domain, Fading, ZERO};
use super::emitter::{Emitter, Leaf, PlainOctave};
use super::noise::{self, Lowered};
use super::problem::{overflow, unsupported};
use super::source::{self, Placed};
use crate::CompileError;
use crate::limits::{self, MAX_SOURCES, MAX_TOTAL_OCTAVES};
use crate::program::field::{Field, Map, NEAREST_ANCHOR_LIMIT, NEAREST_REMAINDER_LIMIT};
use crate::program::query::{Ask, Location, Query, Sample, Subject, VALUE};
use crate::program::source::{Pattern, SourceKind};
use crate::program::{Instruction, Value};

/// Samples of lattice noise that are this many cells apart share no lattice point.
const RELATED_CELLS: f64 = 2.0;

impl Emitter {
    /// `shift` moves the first axis, in cells of the first octave. With `only`, the other octaves
    /// are left out.
    pub fn noise(
        &mut self,
        entry: &Entry,
        domain: &Domain,
        settings: &Noise,
        shift: f64,
        only: Option<usize>,
    ) -> Result<Value, CompileError> {
        // Ridged noise has a faster formula, and is the same upside down.
        if settings.fractal == Fractal::Billow && settings.weighted_strength == 0.0 {
            let ridged =
                self.noise(entry, domain, &settings.fractal(Fractal::Ridged), shift, only)?;
            return Ok(self.unary(Unary::Negate, ridged));
        }
        let Lowered { mut field, to_lattice } =
            noise::field(domain, settings, shift).map_err(unsupported(entry))?;
        if let Some(octave) = only {
            field.octaves = vec![field.octaves.swap_remove(octave)];
        }
        if domain.flat {
            return Ok(self.constant(field.mean().into()));
        }
        let location = location_in(&field.map, domain);
        let plain = PlainOctave::of(&field).filter(|_| domain.fading == Fading::Deferred);
        field.octaves.iter_mut().for_each(|octave| self.defer(domain, &mut octave.wavelength));
        let subject = self.push_field(entry, field)?;
        let value = self.sample(subject, location, 1.0);
        self.plain_octaves.extend(plain.map(|plain| (value, plain)));
        Ok(self.note_leaf(domain, value, |linear| Leaf::Sampled(to_lattice * linear)))
    }

    pub fn source(
        &mut self,
        graph: &Graph,
        entry: &Entry,
        domain: &Domain,
        settings: &graph::Source,
    ) -> Result<Value, CompileError> {
        let graph::Source::Data(data) = settings else {
            return self.pattern(entry, domain, settings);
        };
        let grid = graph.data_index(&data.name).expect("a graph lists all the data in it");
        let (placed, domain) = source::data(domain, data, grid).map_err(unsupported(entry))?;
        self.sample_source(entry, &domain, placed, None)
    }

    /// Any source but data.
    pub fn pattern(
        &mut self,
        entry: &Entry,
        domain: &Domain,
        settings: &graph::Source,
    ) -> Result<Value, CompileError> {
        let placed = source::source(domain, settings).map_err(unsupported(entry))?;
        self.sample_source(entry, domain, placed, None)
    }

    /// A part of the position along one axis, counted in cells of this size.
    pub fn place(
        &mut self,
        entry: &Entry,
        domain: &Domain,
        (axis, size): (usize, f64),
        part: Part,
    ) -> Result<Value, CompileError> {
        let onto_first =
            Matrix::from_fn(|row, column| f64::from(row == 0 && column == axis) / size);
        let line = Domain { axes: Axes::of(Plane::Xy), ..*domain }.transformed(onto_first);
        let line = line.ok_or_else(|| overflow(entry))?;
        let kind = SourceKind::Place(part, source::margin(&line));
        let placed = source::on_cubes(&line, kind, 1.0, 0).map_err(unsupported(entry))?;
        self.sample_source(entry, &line, placed, None)
    }

    pub fn sample_source(
        &mut self,
        entry: &Entry,
        domain: &Domain,
        (mut source, to_lattice): Placed,
        fourth: Option<Value>,
    ) -> Result<Value, CompileError> {
        self.defer(domain, &mut source.lattice.wavelength);
        let mut location = location_in(&source.map, domain);
        match source.kind {
            SourceKind::Lite(_) => {
                let mut position = [ZERO; 3];
                for (input, axis) in position.iter_mut().zip(domain.axes.iter()) {
                    *input = self.coordinate(domain, axis);
                }
                location = Location::new(position, None);
            }
            SourceKind::Pattern(Pattern::Distance(_))
            | SourceKind::Place(..)
            | SourceKind::Data(..) => {}
            // These have the mean 0. Those above have none that is known, so they never fade.
            SourceKind::Pattern(_) | SourceKind::Olsen(_) | SourceKind::Noise4(..)
                if domain.flat =>
            {
                return Ok(ZERO);
            }
            SourceKind::Pattern(_) | SourceKind::Olsen(_) | SourceKind::Noise4(..) => {}
        }
        limits::check(
            "sources other than lattice noise",
            self.code.sources.len() + 1,
            MAX_SOURCES,
        )?;
        let limit = source.range().magnitude();
        let subject = Subject::Source(self.code.push_source(source, entry.describe()));
        let value =
            self.sample(subject, fourth.map_or(location, |it| location.with_fourth(it)), limit);
        Ok(self.note_leaf(domain, value, |linear| Leaf::Sampled(to_lattice * linear)))
    }

    /// The domain that a warp moves to.
    pub fn warp(
        &mut self,
        entry: &Entry,
        mut domain: Domain,
        (strength, offsets): (f64, Vector),
        settings: &Noise,
        progressive: bool,
    ) -> Result<Domain, CompileError> {
        let strength = self.constant(strength);
        let settings = settings.seed(seed::salted(settings.seed, "warp"));
        let steps = match progressive && settings.fractal != Fractal::None {
            _ if strength == ZERO => Vec::new(),
            true => (0..settings.octaves as usize).map(Some).collect(),
            false => vec![None],
        };
        for only in steps {
            let mut displacement = [ZERO; 3];
            for (index, axis) in domain.axes.iter().enumerate() {
                let is_near = |&other: &f64| {
                    noise::cells_between(&domain, &settings, [other, offsets[index]])
                        < RELATED_CELLS
                };
                // Channels are one field at several offsets, which a tile's period can fold together.
                let mut own = settings;
                if domain.is_tiled() && offsets[..index].iter().any(is_near) {
                    own.seed = seed::combine(seed::salted(own.seed, "channel"), index as u64);
                    self.code.corrections.has_reseeded_warp = true;
                }
                let channel = self.noise(entry, &domain, &own, offsets[index], only)?;
                displacement[axis] = self.multiply(channel, strength);
            }
            domain = self.displaced(domain, displacement);
        }
        Ok(domain)
    }

    /// The domain whose position is the nearest point of `cells`.
    ///
    /// The point's lattice coordinates take the place of the world's, split into anchor and
    /// remainder in the same way. So they are as precise far out as near.
    pub fn lookup(
        &mut self,
        entry: &Entry,
        domain: Domain,
        cells: &Noise,
    ) -> Result<Domain, CompileError> {
        let Lowered { field, to_lattice } =
            noise::field(&domain, cells, 0.0).map_err(unsupported(entry))?;
        let location = location_in(&field.map, &domain);
        let query = Query { subject: self.push_field(entry, field)?, ask: Ask::Nearest, location };
        let [displacement, anchors] = [(0, NEAREST_REMAINDER_LIMIT), (3, NEAREST_ANCHOR_LIMIT)]
            .map(|(first, limit)| {
                [0, 1, 2].map(|axis| match axis < domain.axes.count() {
                    true => self.code.push(Instruction::Sample(Sample {
                        query,
                        part: first + axis,
                        limit: limit.to_bits(),
                    })),
                    false => ZERO,
                })
            });
        // The rows are at right angles to each other.
        let inverse = Matrix::from_fn(|row, column| match to_lattice.0[column] {
            axis if axis[row] == 0.0 => 0.0,
            axis => axis[row] / dot(axis, axis),
        });
        domain.at_point(inverse, displacement, anchors).ok_or_else(|| overflow(entry))
    }

    fn push_field(&mut self, entry: &Entry, field: Field) -> Result<Subject, CompileError> {
        if self.code.octave_count() + field.octaves.len() > MAX_TOTAL_OCTAVES {
            return Err(CompileError::TooLarge { what: "octaves", limit: MAX_TOTAL_OCTAVES });
        }
        Ok(Subject::Field(self.code.push_field(field, entry.describe())))
    }

    fn sample(&mut self, subject: Subject, location: Location<Value>, limit: f32) -> Value {
        let query = Query { subject, ask: Ask::Value, location };
        self.code.push(Instruction::Sample(Sample { query, part: VALUE, limit: limit.to_bits() }))
    }
}

/// The domain's displacement and anchors, without the parts that have no effect through `map`.
fn location_in(map: &Map, domain: &Domain) -> Location<Value> {
    let read = |first: usize, values: [Value; 3]| {
        [0, 1, 2].map(|axis| if map.reads(first + axis) { values[axis] } else { ZERO })
    };
    Location::new(read(3, domain.displacement), domain.anchors.map(|anchors| read(0, anchors)))
}
