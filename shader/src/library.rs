//! GLSL functions that compute values from a position and the [`table`](crate::table).
//!
//! Every global name starts with `nl_`. Before the library's text, its host puts [`PRELUDE`], an
//! array for each of its gradient tables, and these:
//!
//! - `ivec4 nl_stack_quad(int)` and `ivec4 nl_detail_quad(int)`, which read the table;
//! - `float nl_load(int buffer, uvec3 axes)`, if a stage reads buffers;
//! - `nl_Position nl_home` and `nl_Base nl_home_bases[]`, if octaves are hoisted.

use std::array;
use std::collections::{HashMap, HashSet};

use noiseloom_graph::Axes;

use crate::limits::{self, MAX_STATEMENTS};
use crate::order::{Step, steps};
use crate::table::Reader;
use crate::trace::{self, Float, Gradients, Integer};
use noiseloom_compiler::CompileError;
use noiseloom_compiler::explain::list;
use noiseloom_compiler::program::query::{Ask, Query, Sample, Subject, VALUE};
use noiseloom_compiler::program::{Inputs, Program, Value};
use noiseloom_compiler::schedule::{Schedule, Stage};
use noiseloom_kernels::arithmetic::flush;
use noiseloom_kernels::lanes::Real;
use noiseloom_kernels::position::{Fixed, altitude, coordinate_value};

/// The types that the functions use.
pub const PRELUDE: &str = include_str!("shaders/prelude.glsl");

/// The functions of one shader, each defined when it is first asked for.
pub struct Library<'a> {
    pub program: &'a Program,
    pub table: Reader<'a>,
    /// The definitions so far, each after those that it calls.
    text: String,
    pub gradients: Gradients,
    /// `nl_home_bases` holds the lattice position of `nl_home`'s anchors in this many octaves.
    pub hoisted_octaves: usize,
    /// Whether the host has `shaders/pyramid.glsl`, so that Olsen noise can start from kept cells.
    pub has_pyramids: bool,
    /// The fields whose slopes the function that is being traced asks for.
    sloped_fields: HashSet<usize>,
    /// The statements of each function that is defined, with those of every call in it.
    inlined_sizes: HashMap<String, usize>,
    /// The statements of the text.
    statements: usize,
    /// Those, or the statements of the largest function once inlined if that has more.
    size: usize,
}

/// The components of a GLSL vector.
pub fn components<T>(vector: &str, lane: fn(String) -> T) -> [T; 3] {
    array::from_fn(|axis| lane(format!("{vector}[{axis}]")))
}

/// The coordinates of an `nl_Position`.
pub fn position(name: &str) -> [Fixed<Integer>; 3] {
    array::from_fn(|axis| Fixed {
        whole: Integer::of(format!("{name}.whole[{axis}]")),
        fraction: Integer::of(format!("{name}.fraction[{axis}]")),
    })
}

/// A terrain's datum. Only a density reads it, and only passes compute one.
pub fn datum() -> Integer {
    Integer::of("int(constants.datum)")
}

/// A `uvec3` that is 1 along `axes` and 0 along the others.
pub fn axes_mask(axes: Axes) -> String {
    format!("uvec3({})", list([0, 1, 2].map(|axis| u32::from(axes.contains(axis)))))
}

/// An `ivec3` of world axes, from a vector that has only those of the program's space.
pub fn in_world(program: &Program, vector: &str) -> String {
    let component = |axis| match program.space.iter().position(|own| own == axis) {
        Some(index) => format!("{vector}[{index}]"),
        None => "0".into(),
    };
    format!("ivec3({})", list((0..3).map(component)))
}

impl<'a> Library<'a> {
    pub fn new(program: &'a Program, hoisted_octaves: usize) -> Result<Self, CompileError> {
        limits::check_program(&program.code)?;
        Ok(Self {
            program,
            table: Reader { code: &program.code, derives_seeds: false },
            text: String::new(),
            gradients: Gradients::new(),
            hoisted_octaves,
            has_pyramids: false,
            sloped_fields: HashSet::new(),
            inlined_sizes: HashMap::new(),
            statements: 0,
            size: 0,
        })
    }

    /// The definitions, unless they are too large for a shader.
    pub fn text(&self) -> Result<&str, CompileError> {
        limits::check("operations in a shader", self.size, MAX_STATEMENTS)?;
        Ok(&self.text)
    }

    /// The statements of a function that is defined, with those of every call in it.
    pub fn inlined_size(&self, name: &str) -> usize {
        self.inlined_sizes.get(name).copied().unwrap_or(MAX_STATEMENTS)
    }

    /// Adds the declaration of a type.
    pub fn declare(&mut self, declaration: &str) {
        self.text += &format!("\n{declaration}\n");
    }

    /// Defines a function whose statements are written by hand, and gives its name.
    pub fn written(&mut self, signature: &str, body: impl FnOnce(&mut Self) -> String) -> String {
        let name = signature.split([' ', '(']).nth(1).expect("a signature is `type name(...)`");
        // Text past the limit is never used, so it need not be written.
        if !self.inlined_sizes.contains_key(name) && self.size <= MAX_STATEMENTS {
            let body = body(self);
            let own = body.matches(';').count();
            let called = trace::words(&body).filter_map(|word| self.inlined_sizes.get(word));
            let inlined = called.fold(own, |sum, &size| sum.saturating_add(size));
            self.inlined_sizes.insert(name.into(), inlined);
            self.statements += own;
            self.size = self.size.max(self.statements).max(inlined);
            self.text += &format!("\n{signature} {{\n{body}}}\n");
        }
        name.into()
    }

    /// Defines a function that returns the expression that `body` traces, and gives its name.
    pub fn traced(&mut self, signature: &str, body: impl FnOnce(&mut Self) -> String) -> String {
        self.written(signature, |library| {
            let Some((statements, gradients)) = trace::statements(|| body(library)) else {
                library.size = usize::MAX;
                return String::new();
            };
            library.gradients.extend(gradients);
            statements
        })
    }

    /// Defines `nl_stage`, which gives `results` at a position.
    pub fn define_stage(&mut self, schedule: &Schedule, stage: &Stage, results: &[Value]) {
        let array = format!("float[{}]", results.len());
        self.traced(&format!("{array} nl_stage(nl_Position at)"), |library| {
            let instructions = &library.program.code.instructions;
            let sloped =
                stage.values.iter().map(|value| instructions[value.index()].sloped_field());
            library.sloped_fields = sloped.flatten().collect();
            let mut values = library.loaded(schedule, stage);
            for step in steps(&library.program.code, &stage.values, &[]) {
                library.evaluate(step, &mut values);
            }
            format!("{array}({})", list(results.iter().map(|result| values[result.index()])))
        });
    }

    /// A lane for each value of the program, of which those that `stage` loads are set.
    pub fn loaded(&self, schedule: &Schedule, stage: &Stage) -> Vec<Float> {
        let mut values = vec![Float::splat(0.0); self.program.code.instructions.len()];
        for &buffer in &stage.loads {
            let value = schedule.buffers[buffer].index();
            let axes = axes_mask(self.program.axes[value]);
            values[value] = Float::of(format!("nl_load({buffer}, {axes})"));
        }
        values
    }

    /// Traces a loop that calls `function` on each site, and gives its results, of type `kind`.
    pub fn call_each(&mut self, kind: &str, function: &str, sites: Vec<String>) -> Vec<String> {
        let count = sites.len();
        let signature = format!("{kind}[{count}] {function}_times_{count}(nl_Site sites[{count}])");
        let each = self.written(&signature, |_| {
            format!(
                "    {kind} results[{count}];
    for (int index = 0; index < {count}; ++index) results[index] = {function}(sites[index]);
    return results;
"
            )
        });
        let call = format!("{each}(nl_Site[{count}]({}))", list(sites));
        let results = trace::named(&format!("{kind}[{count}]"), call);
        (0..count).map(|index| format!("{results}[{index}]")).collect()
    }

    /// Traces a step at the position `at` into its places in `values`.
    pub fn evaluate(&mut self, step: Step, values: &mut [Float]) {
        let program = self.program;
        match step {
            Step::One(value) => {
                let instruction = &program.code.instructions[value.index()];
                values[value.index()] =
                    instruction.evaluate(values, program.may_overflow(value), &mut Point(self));
            }
            Step::Loop(noises) => {
                let sites = noises.iter().map(|&(_, field, displacement)| {
                    self.site_of(field, displacement.map(|operand| values[operand.index()]))
                });
                let (sites, sum) = (sites.collect(), self.sum_function(noises[0].1));
                for (noise, result) in noises.iter().zip(self.call_each("float", &sum, sites)) {
                    values[noise.0.index()] = Float::of(result);
                }
            }
        }
    }
}

/// What instructions read at the parameter `nl_Position at`.
struct Point<'a, 'b>(&'a mut Library<'b>);

impl Inputs<Float> for Point<'_, '_> {
    fn param(&mut self, index: usize) -> Float {
        self.0.table.param(index)
    }

    fn coordinate(&mut self, axis: usize, offset: i64) -> Float {
        coordinate_value(position("at")[axis].shifted(offset))
    }

    fn altitude(&mut self) -> Float {
        altitude(position("at")[1], datum())
    }

    fn leeway(&mut self, field: usize) -> Float {
        self.0.table.leeway(field)
    }

    fn presence(&mut self, layer: usize) -> Float {
        self.0.table.presence(layer)
    }

    fn sample(&mut self, sample: &Sample<Value>, values: &[Float]) -> Float {
        let sample = sample.map(|operand| values[operand.index()]);
        match sample.plain() {
            // Its slopes come with the value, if anything asks for them.
            Some((Subject::Field(field), _)) if self.0.sloped_fields.contains(&field) => {
                flush(self.0.respond(Query { ask: Ask::Slopes, ..sample.query })[VALUE])
            }
            Some((Subject::Field(field), displacement)) => {
                Float::of(self.0.call_field(field, displacement))
            }
            Some((Subject::Source(_), _)) => self.0.respond(sample.query)[VALUE],
            None => sample.settle(self.0.respond(sample.query)[sample.part]),
        }
    }
}
