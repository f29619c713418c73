//! Instructions with their tables, as lowering and the optimiser pass them on.

use std::collections::{BTreeMap, HashSet};
use std::iter::{RepeatN, repeat_n};

use noiseloom_graph::Axes;
use noiseloom_kernels::atlas::Atlas;
use noiseloom_kernels::curve::Curve;
use noiseloom_kernels::data;

use super::field::{Field, Map};
use super::query::{Ask, Query, Subject};
use super::source::{Source, SourceKind};
use super::{Corrections, Instruction, Interpolation, Value};

/// What fades as a whole, in one domain: a layer of a layers node, or an octave of a folded fractal.
#[derive(Clone, Debug)]
pub struct FadingPart {
    /// How `explain` refers to it.
    pub description: String,
    /// Its feature size in world units. It is infinite for a layer that never fades.
    pub wavelength: f64,
}

/// Where an instruction samples a field or a source.
#[derive(Clone, Copy, Debug)]
pub struct Sampling<'a, V> {
    /// What it samples.
    pub subject: Subject,
    /// The subject's map.
    pub map: &'a Map,
    /// 2 or 3.
    pub dimensions: usize,
    /// Added to the position.
    pub displacement: [V; 3],
    /// Set if these take the place of the position.
    pub anchors: Option<[V; 3]>,
    /// Set for 4D noise.
    pub fourth: Option<V>,
}

/// One pass over the octaves or levels of a subject.
#[derive(Clone, Copy, Debug)]
pub struct Loop {
    /// What it samples.
    pub subject: Subject,
    /// How many there are at full detail.
    pub turns: usize,
    /// Whether it carries derivatives along.
    pub is_dual: bool,
}

/// Instructions with the tables that they index.
#[derive(Clone, Debug, Default)]
pub struct Code {
    /// Each reads only earlier ones.
    pub instructions: Vec<Instruction>,
    /// Indexed by [`Subject::Field`].
    pub fields: Vec<Field>,
    /// How messages refer to each field.
    pub field_names: Vec<String>,
    /// Indexed by [`Subject::Source`].
    pub sources: Vec<Source>,
    /// How messages refer to each source.
    pub source_names: Vec<String>,
    /// Indexed by [`Instruction::Fade`].
    pub layers: Vec<FadingPart>,
    /// Indexed by [`Instruction::Curve`].
    pub curves: Vec<Curve>,
    /// Indexed by [`Instruction::Biome`].
    pub atlases: Vec<Atlas>,
    /// Those that a grid can compute from fewer samples.
    pub interpolations: Vec<Interpolation>,
    /// The indices of the parameters that have a value for each point of a list.
    pub varying_params: Vec<usize>,
    /// The results, in order.
    pub outputs: Vec<Value>,
    /// Where lowering has left the formulas of release 1.0.
    pub corrections: Corrections,
}

impl Code {
    /// Every value, in the order of evaluation.
    pub fn values(
        &self,
    ) -> impl DoubleEndedIterator<Item = (Value, &Instruction)> + ExactSizeIterator {
        self.instructions
            .iter()
            .enumerate()
            .map(|(index, instruction)| (Value(index as u32), instruction))
    }

    /// The octaves of all fields together.
    pub fn octave_count(&self) -> usize {
        self.fields.last().map_or(0, |field| field.octave_range().end)
    }

    /// The levels of all sources together.
    pub fn level_count(&self) -> usize {
        self.sources.iter().map(Source::levels).sum()
    }

    /// The loops over octaves or levels that it takes to compute `values`. Equal fields merge, so
    /// one subject may have many.
    pub fn loops(&self, values: impl Iterator<Item = Value>) -> impl Iterator<Item = Loop> {
        // The results of one query are computed together.
        let mut seen = HashSet::new();
        let queries =
            values.filter_map(|value| Some(self.instructions[value.index()].sample()?.query));
        queries
            .filter(move |&query| seen.insert(query))
            .flat_map(|query| self.loops_over(query.subject, query.ask == Ask::Slopes))
    }

    fn loops_over(&self, subject: Subject, is_sloped: bool) -> RepeatN<Loop> {
        let times = |count, turns, is_dual| repeat_n(Loop { subject, turns, is_dual }, count);
        match subject {
            Subject::Field(index) => times(1, self.fields[index].octaves.len(), is_sloped),
            Subject::Source(index) => match &self.sources[index].kind {
                // Its slopes are differences, with a sample on each side along each axis.
                SourceKind::Olsen(ladder) => times(
                    1 + usize::from(is_sloped) * 2 * ladder.dimensions,
                    ladder.levels(),
                    false,
                ),
                SourceKind::Lite(settings) => times(1, settings.octave_count() as usize, is_sloped),
                SourceKind::Pattern(_)
                | SourceKind::Place(..)
                | SourceKind::Data(..)
                | SourceKind::Noise4(..) => times(1, 1, is_sloped),
            },
        }
    }

    /// A subject's map and dimensions.
    #[inline]
    pub fn map_of(&self, subject: Subject) -> (&Map, usize) {
        match subject {
            Subject::Field(index) => {
                (&self.fields[index].map, self.fields[index].kernel.dimensions)
            }
            Subject::Source(index) => (&self.sources[index].map, self.sources[index].dimensions),
        }
    }

    /// Where an instruction samples, if it does.
    #[inline]
    pub fn sampling<V: Copy>(&self, instruction: &Instruction<V>) -> Option<Sampling<'_, V>> {
        let Query { subject, location, .. } = instruction.sample()?.query;
        let (map, dimensions) = self.map_of(subject);
        let (displacement, anchors) = (location.displacement(), location.anchors());
        Some(Sampling {
            subject,
            map,
            dimensions,
            displacement,
            anchors,
            fourth: location.fourth(),
        })
    }

    /// The fixed-point offsets that an instruction adds to the position.
    pub fn offsets(&self, instruction: &Instruction) -> [i64; 3] {
        match *instruction {
            Instruction::Coordinate(axis, offset) => {
                [0, 1, 2].map(|other| if other == axis { offset } else { 0 })
            }
            _ => self.sampling(instruction).map_or([0; 3], |sampling| sampling.map.offset),
        }
    }

    pub(crate) fn push(&mut self, instruction: Instruction) -> Value {
        self.instructions.push(instruction);
        Value(self.instructions.len() as u32 - 1)
    }

    /// Gives the outputs and the interpolations the numbers that a pass has given the values.
    pub(crate) fn rename(&mut self, renamed: &[Value]) {
        let rename = |value: Value| Some(renamed[value.index()]);
        self.outputs.iter_mut().for_each(|output| *output = renamed[output.index()]);
        self.interpolations =
            self.interpolations.iter().filter_map(|it| it.renamed(rename)).collect();
    }

    /// The index and the size of each grid of data that it reads, in the order of those indices.
    pub fn data_grids(&self) -> BTreeMap<usize, data::Size> {
        self.sources.iter().filter_map(Source::data).map(|(grid, it)| (grid, it.size)).collect()
    }

    pub(crate) fn push_field(&mut self, field: Field, name: String) -> usize {
        self.fields.push(Field { first_octave: self.octave_count(), ..field });
        self.field_names.push(name);
        self.fields.len() - 1
    }

    pub(crate) fn push_source(&mut self, source: Source, name: String) -> usize {
        self.sources.push(source);
        self.source_names.push(name);
        self.sources.len() - 1
    }

    /// The world axes that each value can vary along.
    pub(crate) fn axes(&self) -> Vec<Axes> {
        let mut axes: Vec<Axes> = Vec::with_capacity(self.instructions.len());
        for instruction in &self.instructions {
            let own = match (instruction, self.sampling(instruction)) {
                (Instruction::Coordinate(axis, _), _) => Axes::only(*axis),
                (Instruction::Param(index), _) if self.varying_params.contains(index) => Axes::ALL,
                (Instruction::Altitude, _) => Axes::only(1),
                (_, Some(Sampling { map, anchors: None, .. })) => {
                    (0..3).filter(|&axis| map.reads(axis)).collect()
                }
                _ => Axes::NONE,
            };
            axes.push(
                instruction.operands().iter().fold(own, |all, operand| all | axes[operand.index()]),
            );
        }
        axes
    }
}
