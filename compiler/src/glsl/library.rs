//! GLSL functions that compute values from a position and the [`table`](super::table).
//!
//! Every global name starts with `nl_`. Before the library's text, its host puts [`PRELUDE`], an
//! array for each of its gradient tables, and these:
//!
//! - `ivec4 nl_stack_quad(int)` and `ivec4 nl_detail_quad(int)`, which read the table;
//! - `float nl_load(int buffer, uvec3 axes)`, if a stage reads buffers;
//! - `nl_Position nl_home` and `nl_Base nl_home_bases[]`, if octaves are hoisted.

use std::array;
use std::collections::HashSet;

use noiseloom_graph::Axes;

use super::order::{Step, steps};
use super::table::Reader;
use super::trace::{self, Flag, Float, Gradients, Integer};
use crate::explain::list;
use crate::field::{Field, Placed};
use crate::kernel::arithmetic::flush;
use crate::kernel::fractal::{Coefficients, Sum};
use crate::kernel::lattice::LatticeCoordinate;
use crate::kernel::position::{Fixed, anchor_of, coordinate_value};
use crate::kernel::{Kernel, WithKernel};
use crate::lanes::{Int, Mask, Real};
use crate::program::{Instruction, Program, Sources, Value};
use crate::query::{Answer, Ask, Query, Respond, Results, Subject, VALUE};
use crate::schedule::{Schedule, Stage};

/// The types that the functions use.
pub const PRELUDE: &str = include_str!("shaders/prelude.glsl");

/// The functions of one shader, each defined when it is first asked for.
pub struct Library<'a> {
    pub program: &'a Program,
    pub table: Reader<'a>,
    /// The definitions so far, each after those that it calls.
    pub text: String,
    pub gradients: Gradients,
    /// `nl_home_bases` holds the lattice position of `nl_home`'s anchors in this many octaves.
    pub hoisted_octaves: usize,
    /// Whether the host has `shaders/pyramid.glsl`, so that Olsen noise can start from kept cells.
    pub has_pyramids: bool,
    /// The fields whose slopes the function that is being traced asks for.
    sloped_fields: HashSet<usize>,
    defined: HashSet<String>,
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

/// A `uvec3` that is 1 along `axes` and 0 along the others.
pub fn axes_mask(axes: Axes) -> String {
    format!("uvec3({})", list([0, 1, 2].map(|axis| u32::from(axes.contains(axis)))))
}

/// An `nl_Site`.
pub fn site(
    field: usize,
    anchors: [Integer; 3],
    local: [Float; 3],
    radius: Float,
    at_home: Flag,
) -> String {
    let (anchors, local) = (list(anchors), list(local));
    format!("nl_Site({field}, ivec3({anchors}), vec3({local}), {radius}, {at_home})")
}

/// Part of an identifier, from the name of one of our own enum values.
fn identifier(value: impl std::fmt::Debug) -> String {
    format!("{value:?}").chars().filter(char::is_ascii_alphanumeric).collect()
}

fn kernel_name(field: &Field) -> String {
    format!("{}{}", field.kernel.identifier(), if field.is_tiled() { "_tiled" } else { "" })
}

/// Fields with the same formula share their functions.
pub fn formula_name(field: &Field) -> String {
    format!("{}_{}", kernel_name(field), identifier(field.shape))
}

impl<'a> Library<'a> {
    pub fn new(program: &'a Program, hoisted_octaves: usize) -> Self {
        Self {
            program,
            table: Reader { code: &program.code, derives_seeds: false },
            text: String::new(),
            gradients: Gradients::new(),
            hoisted_octaves,
            has_pyramids: false,
            sloped_fields: HashSet::new(),
            defined: HashSet::new(),
        }
    }

    /// Defines a function whose statements are written by hand, and gives its name.
    pub fn written(&mut self, signature: &str, body: impl FnOnce(&mut Self) -> String) -> String {
        let name = signature.split([' ', '(']).nth(1).expect("a signature is `type name(...)`");
        if self.defined.insert(name.into()) {
            let body = body(self);
            self.text += &format!("\n{signature} {{\n{body}}}\n");
        }
        name.into()
    }

    /// Defines a function that returns the expression that `body` traces, and gives its name.
    pub fn traced(&mut self, signature: &str, body: impl FnOnce(&mut Self) -> String) -> String {
        self.written(signature, |library| {
            let (statements, gradients) = trace::statements(|| body(library));
            library.gradients.extend(gradients);
            statements
        })
    }

    /// Defines `nl_stage`, which gives `results` at a position.
    pub fn define_stage(&mut self, schedule: &Schedule, stage: &Stage, results: &[Value]) {
        let array = format!("float[{}]", results.len());
        self.traced(&format!("{array} nl_stage(nl_Position at)"), |library| {
            let instructions =
                stage.values.iter().map(|value| library.program.code.instructions[value.index()]);
            let sloped =
                instructions.filter_map(|instruction| match instruction {
                    Instruction::Answer(
                        Answer {
                            query:
                                Query {
                                    subject: Subject::Field(field),
                                    ask: Ask::Slopes,
                                    anchored: false,
                                },
                            ..
                        },
                        _,
                    ) => Some(field),
                    _ => None,
                });
            library.sloped_fields = sloped.collect();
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

    /// Defines `nl_base_at`, which gives an entry of `nl_home_bases`.
    pub fn define_base_at(&mut self) {
        self.traced("nl_Base nl_base_at(int octave, nl_Position at)", |library| {
            let (at, offset) = (position("at"), library.table.octave("octave").offset);
            let anchors = [0, 1, 2].map(|axis| anchor_of(at[axis].plus(offset[axis])));
            format!("{}(octave, ivec3({}))", library.map_anchors(), list(anchors))
        });
    }

    fn map_anchors(&mut self) -> String {
        self.traced("nl_Base nl_map_anchors(int octave, ivec3 anchors)", |library| {
            let (record, anchors) =
                (library.table.octave("octave"), components("anchors", Integer::of));
            let base: [LatticeCoordinate<Float>; 3] = array::from_fn(|axis| {
                let steps = anchors.into_iter().zip(record.strides[axis]);
                steps.fold(record.origin[axis], |at, (anchor, by)| at.advanced(anchor, by)).base()
            });
            let (cells, offsets) = (base.map(|at| at.cell), base.map(|at| at.offset));
            format!("nl_Base(ivec3({}), vec3({}))", list(cells), list(offsets))
        })
    }

    /// What the body of [`over_octaves`](Self::over_octaves) knows of its octave, and the site's
    /// local coordinates.
    pub fn octave_in_loop(&self, field: &Field) -> (Placed<Float>, [Float; 3]) {
        let (cell, offset) =
            (components("base.cell", Integer::of), components("base.offset", Float::of));
        let bases =
            array::from_fn(|axis| LatticeCoordinate { cell: cell[axis], offset: offset[axis] });
        (
            (self.table.octave("octave").placement(field.is_tiled()), bases),
            components("site.local", Float::of),
        )
    }

    /// Traces the kernel in the body of [`over_octaves`](Self::over_octaves). It gives the
    /// kernel's result, the octave's ratio and its coefficients.
    pub fn octave_noise(&mut self, field: &Field) -> (Float, Float, Coefficients<Float>) {
        struct Sample<'a, 'b>(&'a Library<'b>, &'a Field);
        impl WithKernel for Sample<'_, '_> {
            type Output = Float;

            fn with<K: Kernel>(self, kernel: K) -> Float {
                let ((placement, bases), local) = self.0.octave_in_loop(self.1);
                kernel.sample_cell(&placement.cell::<K>(bases, &local), Float::of("scale"))
            }
        }
        let signature = format!(
            "float nl_{}(int octave, nl_Base base, nl_Site site, float scale)",
            kernel_name(field)
        );
        let kernel = self.traced(&signature, |library| {
            field.kernel.dispatch(Sample(library, field)).to_string()
        });
        let coefficients = self.table.coefficients("octave");
        let noise = Float::of(format!("{kernel}(octave, base, site, {})", coefficients.scale));
        (noise, Float::from_bits(self.table.octave("octave").ratio), coefficients)
    }

    /// The statements of a function of `nl_Site site` that folds the active
    /// octaves. `step` can read `octaves`, `octave` and `base`.
    pub fn over_octaves(&mut self, start: &str, step: &str, result: &str) -> String {
        let active = self.traced("nl_Octaves nl_active_octaves(int field)", |library| {
            let (first, end, start) = library.table.field("field");
            format!("nl_Octaves({first}, {end}, {start})")
        });
        let hoisted =
            if self.hoisted_octaves > 0 { "site.at_home ? nl_home_bases[octave] : " } else { "" };
        let map_anchors = self.map_anchors();
        format!(
            "    nl_Octaves octaves = {active}(site.field);
    {start};
    for (int octave = octaves.first; octave < octaves.end; ++octave) {{
        nl_Base base = {hoisted}{map_anchors}(octave, site.anchors);
        {step}
    }}
    return {result};
"
        )
    }

    /// [`over_octaves`](Self::over_octaves) for a field's value. `exit` runs after each octave
    /// and can also read `sum`, a [`Sum`] as a `vec2`.
    pub fn sum_octaves(&mut self, field: &Field, exit: &str) -> String {
        let pack = |sum: Sum<Float>| format!("vec2({}, {})", sum.total, sum.weight);
        let start =
            self.traced("vec2 nl_sum_start(float start)", |_| pack(Sum::new(Float::of("start"))));
        let name = formula_name(field);
        let add = format!("vec2 nl_add_{name}(vec2 sum, int octave, nl_Base base, nl_Site site)");
        let add = self.traced(&add, |library| {
            let (noise, _, coefficients) = library.octave_noise(field);
            pack(sum_so_far().add(field.shape, noise, &coefficients))
        });
        let result =
            self.traced("float nl_sum_result(vec2 sum)", |_| flush(sum_so_far().total).to_string());
        self.over_octaves(
            &format!("vec2 sum = {start}(octaves.start)"),
            &format!("sum = {add}(sum, octave, base, site);{exit}"),
            &format!("{result}(sum)"),
        )
    }

    /// Traces where a field is sampled for the position `at`.
    pub fn site_of(&self, index: usize, displacement: [Float; 3]) -> String {
        let field = &self.program.code.fields[index];
        let (map, home) = (&field.map, position("nl_home"));
        let (anchors, local) = map.locate(position("at"), displacement);
        // The hoisted anchors are those of a position that is not wrapped.
        let is_hoisted = field.octave_range().end <= self.hoisted_octaves && !field.is_tiled();
        let mut at_home = Flag::splat(is_hoisted);
        for axis in (0..3).filter(|&axis| is_hoisted && map.reads(axis)) {
            at_home =
                at_home & anchors[axis].equal(anchor_of(home[axis].shifted(map.offset[axis])));
        }
        site(index, anchors, local, Float::splat(0.0), at_home)
    }

    /// The function that gives a field's value at a site.
    pub fn sum_function(&mut self, index: usize) -> String {
        let field = &self.program.code.fields[index];
        let signature = format!("float nl_sum_{}(nl_Site site)", formula_name(field));
        self.written(&signature, |library| library.sum_octaves(field, ""))
    }

    /// The call that gives a field at the position `at`.
    pub fn call_field(&mut self, index: usize, displacement: [Float; 3]) -> String {
        format!("{}({})", self.sum_function(index), self.site_of(index, displacement))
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

/// The parameter `vec2 sum`.
pub fn sum_so_far() -> Sum<Float> {
    Sum { total: Float::of("sum.x"), weight: Float::of("sum.y") }
}

/// What instructions read at the parameter `nl_Position at`.
struct Point<'a, 'b>(&'a mut Library<'b>);

impl Sources<Float> for Point<'_, '_> {
    fn param(&mut self, index: usize) -> Float {
        self.0.table.param(index)
    }

    fn coordinate(&mut self, axis: usize, offset: i64) -> Float {
        coordinate_value(position("at")[axis].shifted(offset))
    }

    fn presence(&mut self, layer: usize) -> Float {
        self.0.table.presence(layer)
    }

    fn noise(&mut self, field: usize, displacement: [Float; 3]) -> Float {
        // Its slopes come with the value, if anything asks for them.
        if self.0.sloped_fields.contains(&field) {
            let ([x, y, z], query) = (
                displacement,
                Query { subject: Subject::Field(field), ask: Ask::Slopes, anchored: false },
            );
            return flush(self.respond(query, [x, y, z, x, y, z])[VALUE]);
        }
        Float::of(self.0.call_field(field, displacement))
    }

    fn source(&mut self, index: usize, displacement: [Float; 3]) -> Float {
        let source = &self.0.program.code.sources[index];
        let (anchors, local) = source.map.locate(position("at"), displacement);
        self.0.sample_source(index, &source.site(&anchors, &local))
    }
}

impl Respond<Float> for Point<'_, '_> {
    fn respond(&mut self, query: Query, operands: [Float; 6]) -> Results<Float> {
        self.0.respond(query, operands)
    }
}
