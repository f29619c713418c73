//! Traces a program's values from a position and the [`table`].
//!
//! Every global name starts with `nl_`. The text around the functions has [`PRELUDE`], an array for
//! each of the module's tables, and these:
//!
//! - `ivec4 nl_stack_quad(int)` and `ivec4 nl_detail_quad(int)`, which read the table;
//! - `float nl_load(int buffer, int x, int y, int z)`, if a stage reads buffers;
//! - `nl_Position nl_home`, `ivec4 nl_home_cells[]` and `ivec4 nl_home_offsets[]`, if octaves are
//!   hoisted.

pub(crate) mod culling;
mod fields;
pub(crate) mod limits;
pub(crate) mod octave;
mod olsen;
mod order;
mod queries;
mod sources;
pub mod table;

use std::array;
use std::collections::HashSet;

use noiseloom_compiler::CompileError;
use noiseloom_compiler::program::query::{Ask, Query, Sample, Subject, VALUE};
use noiseloom_compiler::program::{Inputs, Program, Value};
use noiseloom_compiler::schedule::{Schedule, Stage};
use noiseloom_kernels::arithmetic::flush;
use noiseloom_kernels::lanes::Real;
use noiseloom_kernels::position::{Fixed, altitude, coordinate_value};

use crate::ir::{Float, Host, Integer, Module, trace};
use limits::MAX_STATEMENTS;
use order::{Group, groups};
use table::Reader;

/// The types and functions that every module uses.
pub const PRELUDE: &str = include_str!("../glsl/prelude.glsl");

/// The coordinates of an `nl_Position`.
type Position = [Fixed<Integer>; 3];

/// Reads an `nl_Position` of the text around the module.
macro_rules! position {
    ($name:literal) => {
        $crate::values::read_position(concat!($name, ".whole"), concat!($name, ".fraction"))
    };
}
use position;

fn read_position(whole: &'static str, fraction: &'static str) -> Position {
    let [whole, fraction] = [whole, fraction].map(Host::elements::<Integer, 3>);
    array::from_fn(|axis| Fixed { whole: whole[axis], fraction: fraction[axis] })
}

/// A terrain's datum. Only a density reads it, and only passes compute one.
fn datum() -> Integer {
    Host::Variable("constants.datum").read(&[])
}

/// A program, and what the text around its functions provides.
#[derive(Clone, Copy)]
pub struct Library<'a> {
    pub program: &'a Program,
    pub table: Reader<'a>,
    /// The host holds the lattice position of `nl_home`'s anchors in this many octaves.
    pub hoisted_octaves: usize,
    /// Whether the host has `glsl/pyramid.glsl`, so that Olsen noise can start from kept cells.
    pub has_pyramids: bool,
}

impl<'a> Library<'a> {
    /// With nothing hoisted or kept.
    pub fn new(program: &'a Program) -> Self {
        let table = Reader { code: &program.code, derives_seeds: false };
        Self { program, table, hoisted_octaves: 0, has_pyramids: false }
    }

    /// The entries that `define` traces, unless they are too large for a shader.
    pub fn module(self, define: impl FnOnce()) -> Result<Module, CompileError> {
        limits::check_program(&self.program.code)?;
        let module = trace::module(|| {
            if self.hoisted_octaves > 0 {
                self.define_base_at();
            }
            define();
        });
        let statements = module.as_ref().map_or(usize::MAX, Module::statements);
        limits::check("operations in a shader", statements, MAX_STATEMENTS)?;
        Ok(module.unwrap_or_default())
    }

    /// Defines `nl_stage`, which gives `results` at a position.
    pub fn define_stage(self, schedule: &Schedule, stage: &Stage, results: &[Value]) {
        trace::entry("nl_stage", "nl_Position at", || {
            let instructions = &self.program.code.instructions;
            let sloped = stage.values.iter().map(|it| instructions[it.index()].sloped_field());
            let mut point = Point::new(self, sloped.flatten().collect());
            let mut values = self.loaded(schedule, stage);
            for group in groups(&self.program.code, &stage.values, &[]) {
                point.evaluate(group, &mut values);
            }
            results.iter().map(|result| values[result.index()]).collect()
        });
    }

    /// A lane for each value of the program, of which those that `stage` loads are set.
    fn loaded(self, schedule: &Schedule, stage: &Stage) -> Vec<Float> {
        let mut values = vec![Float::splat(0.0); self.program.code.instructions.len()];
        for &buffer in &stage.loads {
            let value = schedule.buffers[buffer].index();
            let [x, y, z] = [0, 1, 2].map(|axis| self.program.axes[value].contains(axis).into());
            values[value] = Host::Function("nl_load").read(&[buffer, x, y, z].map(Integer::index));
        }
        values
    }
}

/// What instructions read at an entry's parameter `nl_Position at`.
struct Point<'a> {
    library: Library<'a>,
    at: Position,
    /// The fields whose slopes the entry asks for.
    sloped_fields: HashSet<usize>,
}

impl<'a> Point<'a> {
    fn new(library: Library<'a>, sloped_fields: HashSet<usize>) -> Self {
        Self { library, at: position!("at"), sloped_fields }
    }

    /// Traces a group into its places in `values`.
    fn evaluate(&mut self, group: Group, values: &mut [Float]) {
        let (library, program) = (self.library, self.library.program);
        match group {
            Group::One(value) => {
                let instruction = &program.code.instructions[value.index()];
                values[value.index()] =
                    instruction.evaluate(values, program.may_overflow(value), self);
            }
            Group::Loop(noises) => {
                let sites = noises.iter().map(|&(_, field, displacement)| {
                    library.site(field, self.at, displacement.map(|it| values[it.index()]))
                });
                let sums = library.sums(&program.code.fields[noises[0].1], sites.collect());
                noises.iter().zip(sums).for_each(|(noise, sum)| values[noise.0.index()] = sum);
            }
        }
    }
}

impl Inputs<Float> for Point<'_> {
    fn param(&mut self, index: usize) -> Float {
        self.library.table.param(index)
    }

    fn coordinate(&mut self, axis: usize, offset: i64) -> Float {
        coordinate_value(self.at[axis].shifted(offset))
    }

    fn altitude(&mut self) -> Float {
        altitude(self.at[1], datum())
    }

    fn leeway(&mut self, field: usize) -> Float {
        self.library.table.leeway(field)
    }

    fn presence(&mut self, layer: usize) -> Float {
        self.library.table.presence(layer)
    }

    fn sample(&mut self, sample: &Sample<Value>, values: &[Float]) -> Float {
        let sample = sample.map(|operand| values[operand.index()]);
        let respond = |query| self.library.respond(query, self.at);
        match sample.plain() {
            // Its slopes come with the value, if anything asks for them.
            Some((Subject::Field(field), _)) if self.sloped_fields.contains(&field) => {
                flush(respond(Query { ask: Ask::Slopes, ..sample.query })[VALUE])
            }
            Some(_) => respond(sample.query)[VALUE],
            None => sample.settle(respond(sample.query)[sample.part]),
        }
    }
}
