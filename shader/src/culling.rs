//! GLSL functions that decide a density's sign with less work than computing it.
//!
//! [`noiseloom_compiler::schedule::culling`] says why each shortcut is exact. A host of `nl_density` also provides
//! `int nl_substitute(int slot)`: what `nl_classify` gave for a box around the position.

use crate::fields::{formula_name, site, sum_so_far};
use crate::library::{Library, datum, position};
use crate::order::{Step, steps};
use crate::trace::{self, Flag, Float, Integer};
use noiseloom_compiler::bounds::{Cuboid, Probe, deviation};
use noiseloom_compiler::explain::list;
use noiseloom_compiler::program::query::{Sample, Subject};
use noiseloom_compiler::program::{Inputs, Value};
use noiseloom_compiler::schedule::Schedule;
use noiseloom_compiler::schedule::culling::{Culling, find_needed, solid_and_air};
use noiseloom_kernels::fractal::SumBounds;
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::{Int, Mask, Real};

/// The substitute of noise that has to be computed. As a float it is NaN, which no bound is.
const NEEDED: i32 = -1;

/// Defines `nl_classify`, which gives an `nl_Verdict` on a box.
pub fn define_classify(library: &mut Library<'_>, culling: &Culling) {
    // GLSL has no empty arrays.
    let slots = culling.droppable.len().max(1);
    library.declare(&format!(
        "struct nl_Verdict {{ bool solid; bool air; int substitutes[{slots}]; }};"
    ));
    library.traced("nl_Verdict nl_classify(nl_Position low, nl_Position high)", |library| {
        let code = &library.program.code;
        let bounds = bound_all(library);
        let mut needed = Vec::new();
        find_needed(code, &bounds, &mut needed);

        let mut substitutes = vec![Integer::splat(NEEDED); slots];
        for (word, value) in substitutes.iter_mut().zip(&culling.droppable) {
            let low = bounds[value.index()].low.to_bits();
            *word = Integer::select(needed[value.index()], *word, low);
        }
        let (solid, air) = solid_and_air(bounds[code.outputs[0].index()]);
        format!("nl_Verdict({solid}, {air}, int[{slots}]({}))", list(substitutes))
    });
}

/// Defines `nl_output_bounds`, which gives the low and the high bound on the output in a box.
pub fn define_output_bounds(library: &mut Library<'_>) {
    library.traced("vec2 nl_output_bounds(nl_Position low, nl_Position high)", |library| {
        let Interval { low, high } = bound_all(library)[library.program.code.outputs[0].index()];
        format!("vec2({low}, {high})")
    });
}

/// Traces bounds on every value in the box from the parameter `low` to `high`.
fn bound_all(library: &mut Library<'_>) -> Vec<Interval<Float>> {
    let code = &library.program.code;
    let mut sources = InBox(library, Cuboid { low: position("low"), high: position("high") });
    let values: Vec<Value> = code.values().map(|(value, _)| value).collect();
    let mut bounds = vec![Interval::default().splat(); values.len()];
    for step in steps(code, &values, &[]) {
        sources.bound(step, &mut bounds);
    }
    bounds
}

/// Defines `nl_density`, which gives a value that is above 0 exactly where the density is.
pub fn define_density(library: &mut Library<'_>, schedule: &Schedule, culling: &Culling) {
    library.traced("float nl_density(nl_Position at)", |library| {
        let code = &library.program.code;
        let mut values = library.loaded(schedule, schedule.last_stage());
        let last = culling.deciding.iter().chain(&culling.tail).copied().map(Step::One);
        for step in steps(code, &culling.head, &culling.droppable).into_iter().chain(last) {
            if let Step::One(value) = step
                && let Some((Subject::Field(field), displacement)) =
                    code.instructions[value.index()].plain_sample()
            {
                let displacement = displacement.map(|operand| values[operand.index()]);
                let call = if culling.deciding == Some(value) {
                    call_deciding(library, culling, field, displacement, &values)
                } else {
                    library.call_field(field, displacement)
                };
                values[value.index()] = unless_dropped(culling, value, call);
            } else {
                library.evaluate(step, &mut values);
            }
        }
        values[code.outputs[0].index()].to_string()
    });
}

fn unless_dropped(culling: &Culling, value: Value, call: String) -> Float {
    let Some(slot) = culling.droppable.iter().position(|&other| other == value) else {
        return Float::of(call);
    };
    let word = Integer::of(format!("nl_substitute({slot})"));
    // The call is inside the conditional, so that it runs only where it is needed.
    Float::of(format!("{word} == {NEEDED} ? {call} : {}", Float::from_bits(word)))
}

/// The call that gives the deciding noise, or another value that leads to the same sign.
fn call_deciding(
    library: &mut Library<'_>,
    culling: &Culling,
    index: usize,
    displacement: [Float; 3],
    values: &[Float],
) -> String {
    let code = &library.program.code;
    let (field, instruction) =
        (&code.fields[index], |value: &Value| code.instructions[value.index()]);
    let mut known: Vec<Value> =
        culling.tail.iter().flat_map(|value| instruction(value).operands().to_vec()).collect();
    known.retain(|&value| {
        Some(value) != culling.deciding && culling.tail.binary_search(&value).is_err()
    });
    known.sort();
    known.dedup();
    // They go in an array, since a function of SPIR-V has at most 255 parameters. The entry after
    // them keeps it from being empty.
    let array = format!("float[{}]", known.len() + 1);

    let outlook = format!("nl_Outlook nl_outlook(vec2 sum, int next, {array} known)");
    let outlook = library.traced(&outlook, |library| {
        let noise = sum_so_far().outlook(&library.table.coefficients("next")).flushed();
        // Every entry starts as the deciding noise, and the others that are read are replaced.
        let mut bounds = vec![noise; code.instructions.len()];
        for (value, number) in known.iter().zip(trace::elements("known", known.len())) {
            bounds[value.index()] = Interval::point(number);
        }
        let unread = Cuboid { low: position("unread"), high: position("unread") };
        for &value in &culling.tail {
            InBox(library, unread).bound(Step::One(value), &mut bounds);
        }
        let (solid, air) = solid_and_air(bounds[code.outputs[0].index()]);
        format!("nl_Outlook({}, {})", solid | air, noise.low)
    });
    let exit = format!(
        "
        if (octave + 1 < octaves.end) {{
            nl_Outlook outlook = {outlook}(sum, octave + 1, known);
            if (outlook.is_decided) return outlook.substitute;
        }}"
    );
    let decide = format!("float nl_decide(nl_Site site, {array} known)");
    let decide = library.written(&decide, |library| library.sum_octaves(field, &exit));
    let known: String = known.iter().map(|value| format!("{}, ", values[value.index()])).collect();
    format!("{decide}({}, {array}({known}0.0))", library.site_of(index, displacement))
}

/// Bounds on what instructions read inside a box.
struct InBox<'a, 'b>(&'a mut Library<'b>, Cuboid<Integer>);

impl InBox<'_, '_> {
    /// Traces a step into its places in `bounds`.
    fn bound(&mut self, step: Step, bounds: &mut [Interval<Float>]) {
        match step {
            Step::One(value) => {
                let instruction = &self.0.program.code.instructions[value.index()];
                bounds[value.index()] = instruction.bound(bounds, self);
            }
            Step::Loop(noises) => {
                let sites = noises.iter().map(|&(_, field, displacement)| {
                    self.site(field, displacement.map(|operand| bounds[operand.index()]))
                });
                let (sites, bound) = (sites.collect(), bound_function(self.0, noises[0].1));
                for (noise, result) in noises.iter().zip(self.0.call_each("vec2", &bound, sites)) {
                    bounds[noise.0.index()] = field_bounds(result);
                }
            }
        }
    }

    fn site(&self, field: usize, displacement: [Interval<Float>; 3]) -> String {
        let map = &self.0.program.code.fields[field].map;
        let Probe { anchors, local, radius, .. } = self.1.probe(map, &displacement);
        site(field, anchors, local, radius, Flag::splat(false))
    }
}

/// The bounds in a result of [`bound_function`].
fn field_bounds(result: String) -> Interval<Float> {
    let [low, high] = Float::pair(result);
    Interval { low, high }.flushed()
}

impl Inputs<Interval<Float>> for InBox<'_, '_> {
    fn param(&mut self, index: usize) -> Interval<Float> {
        Interval::point(self.0.table.param(index))
    }

    fn coordinate(&mut self, axis: usize, offset: i64) -> Interval<Float> {
        self.1.coordinate(axis, offset)
    }

    fn altitude(&mut self) -> Interval<Float> {
        self.1.altitude(datum())
    }

    fn leeway(&mut self, field: usize) -> Interval<Float> {
        Interval::point(self.0.table.leeway(field))
    }

    fn presence(&mut self, layer: usize) -> Interval<Float> {
        Interval::point(self.0.table.presence(layer))
    }

    fn sample(&mut self, sample: &Sample<Value>, values: &[Interval<Float>]) -> Interval<Float> {
        let sample = sample.map(|operand| values[operand.index()]);
        match sample.plain() {
            Some((Subject::Field(index), displacement)) => {
                let bound = bound_function(self.0, index);
                field_bounds(format!("{bound}({})", self.site(index, displacement)))
            }
            Some((Subject::Source(index), displacement)) => {
                let source = &self.0.program.code.sources[index];
                self.0.bound_source(index, &self.1.probe_source(source, &displacement))
            }
            None => sample.range().splat(),
        }
    }
}

/// The function that bounds a field within the radius of a site.
fn bound_function(library: &mut Library<'_>, index: usize) -> String {
    let field = &library.program.code.fields[index];
    let pack = |SumBounds::<Float> { total, weight }| {
        format!("vec4({})", list([total.low, total.high, weight.low, weight.high]))
    };
    let name = formula_name(field);
    let signature = format!("vec2 nl_bound_{name}(nl_Site site)");
    library.written(&signature, |library| {
        let start = library.traced("vec4 nl_bounds_start(float start)", |_| {
            pack(SumBounds::new(Float::of("start")))
        });
        let parameters = "vec4 sum, int octave, nl_Base base, nl_Site site";
        let widen = library.traced(&format!("vec4 nl_widen_{name}({parameters})"), |library| {
            let (noise, ratio, coefficients) = library.octave_noise(field);
            let deviation = deviation(Float::of("site.radius"), field.kernel.facts().slope, ratio);
            let [total, weight] = [["sum.x", "sum.y"], ["sum.z", "sum.w"]]
                .map(|[low, high]| Interval { low: Float::of(low), high: Float::of(high) });
            pack(SumBounds { total, weight }.add(field.shape, noise, deviation, &coefficients))
        });
        library.over_octaves(
            &format!("vec4 sum = {start}(octaves.start)"),
            &format!("sum = {widen}(sum, octave, base, site);"),
            "sum.xy",
        )
    })
}
