//! Traces a program's values from a position and the [`table`].
//!
//! Every global name starts with `nl_`. The text around the functions has [`PRELUDE`], an array for
//! each of the module's tables, and these:
//!
//! - `ivec4 nl_stack_quad(int)` and `ivec4 nl_detail_quad(int)`, which read the table, unless it is [`baked`];
//! - `float nl_load(int buffer, int x, int y, int z)`, if a stage reads buffers;
//! - `ivec4 nl_extremes(int buffer, int x, int y, int z)`, if such a stage is bounded;
//! - `nl_Position nl_home`, `ivec4 nl_home_cells[]` and `ivec4 nl_home_offsets[]`, if octaves are
//!   hoisted.

pub(crate) mod baked;
mod coarse;
mod conditions;
pub(crate) mod culling;
mod fields;
pub(crate) mod limits;
mod lite;
pub(crate) mod octave;
mod olsen;
mod order;
mod point;
mod queries;
mod sources;
pub mod table;

use std::array;

use noiseloom_compiler::CompileError;
use noiseloom_compiler::program::{Program, Value};
use noiseloom_compiler::schedule::Coarse;
use noiseloom_kernels::position::Fixed;

use crate::ir::{Host, Integer, Module, trace};
use limits::MAX_STATEMENTS;
pub use point::Skips;
use table::Reader;

/// The types and functions that every module uses.
pub const PRELUDE: &str = include_str!("../glsl/prelude.glsl");

/// The coordinates of an `nl_Position`.
pub(crate) type Position = [Fixed<Integer>; 3];

/// Reads an `nl_Position` of the text around the module.
macro_rules! position {
    ($name:literal) => {
        $crate::values::read_position(concat!($name, ".whole"), concat!($name, ".fraction"))
    };
}
pub(crate) use position;

pub(crate) fn read_position(whole: &'static str, fraction: &'static str) -> Position {
    let [whole, fraction] = [whole, fraction].map(Host::elements::<Integer, 3>);
    array::from_fn(|axis| Fixed { whole: whole[axis], fraction: fraction[axis] })
}

/// A terrain's datum. Only a density reads it, and only passes compute one.
fn datum() -> Integer {
    Host::Variable("constants.datum").read(&[])
}

/// How the host is told of a buffer: its index, and then a 1 for each axis that it has.
fn buffer_operands(program: &Program, buffer: usize, value: Value) -> [Integer; 4] {
    let [x, y, z] = [0, 1, 2].map(|axis| program.axes[value.index()].contains(axis).into());
    [buffer, x, y, z].map(Integer::index)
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
    /// The interpolations whose corners the host has.
    pub coarse: &'a [Coarse],
}

impl<'a> Library<'a> {
    /// With nothing hoisted or kept.
    pub fn new(program: &'a Program) -> Self {
        let table = Reader { code: &program.code, baked: None, derives_seeds: false };
        Self { program, table, hoisted_octaves: 0, has_pyramids: false, coarse: &[] }
    }

    fn coarse_of(self, buffer: usize) -> Option<&'a Coarse> {
        self.coarse.iter().find(|coarse| coarse.buffer == buffer)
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
}
