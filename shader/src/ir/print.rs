//! Prints a [`Module`] in a shader language.
//!
//! Each operation is a statement of its own. Every float is `precise` where the language has that,
//! because the qualifier does not reach into the functions that a result came from.

use std::fmt::{self, Display, Formatter};

use noiseloom_compiler::explain::list;

use super::ShaderLanguage::{self, Glsl, Hlsl, Wgsl};
use super::expression::{expression, select};
use super::{Body, CallSite, Function, Local, Module, Number, Parameters, Statement, Type};

/// The most sites of a call that the bits of one word can stand for.
pub const MASKED_SITES: usize = 32;

/// The array that must hold the module's table with this index.
pub fn table_name(index: usize) -> String {
    format!("nl_floats_{index}")
}

/// The definition of the module's table with this index, as an array of each invocation's own.
pub fn table(index: usize, entries: &[f32], language: ShaderLanguage) -> String {
    // Seventeen digits are so close to the float that no compiler rounds them to another.
    let numbers = Vec::from_iter(entries.iter().map(|&entry| format!("{:.16e}", f64::from(entry))));
    language.table(language.name_of(Type::Float), &table_name(index), &numbers)
}

/// The definitions of its functions.
pub fn functions(module: &Module, language: ShaderLanguage) -> String {
    let mut printer = Printer { module, language, text: String::new(), depth: 0 };
    module.functions.iter().for_each(|function| printer.function(function));
    printer.text
}

impl Display for Local {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "t{}", self.number)
    }
}

/// The parameters of an entry, which are written in GLSL. Only scalars and structs are translated.
fn entry_parameters(declarations: &str, language: ShaderLanguage) -> String {
    list(declarations.split(", ").map(|declaration| match declaration.split_once(' ') {
        Some(("int", name)) => language.typed(language.name_of(Type::Int), name),
        Some(("float", name)) => language.typed(language.name_of(Type::Float), name),
        Some((kind, name)) => language.typed(kind, name),
        None => declaration.into(),
    }))
}

struct Printer<'a> {
    module: &'a Module,
    language: ShaderLanguage,
    text: String,
    depth: usize,
}

impl Printer<'_> {
    fn line(&mut self, line: impl Display) {
        self.text += &format!("{:indent$}{line}\n", "", indent = 4 * self.depth);
    }

    fn braced(&mut self, head: impl Display, inside: impl FnOnce(&mut Self)) {
        self.line(format_args!("{head} {{"));
        self.depth += 1;
        inside(self);
        self.depth -= 1;
        self.line("}");
    }

    /// A loop, where `rest` follows the `=` of its counter. Direct3D is told not to unroll it.
    fn repeated(
        &mut self,
        kind: Number,
        counter: impl Display,
        rest: &str,
        turn: impl FnOnce(&mut Self),
    ) {
        let attribute = self.language.choose(["", "", "[loop] "]);
        let counter = self.language.variable(self.language.scalar(kind), counter);
        self.braced(format_args!("{attribute}for ({counter} = {rest})"), turn);
    }

    fn variable(&self, kind: Type, name: impl Display) -> String {
        self.language.variable(self.language.name_of(kind), name)
    }

    /// The start of its declaration.
    fn declared(&self, local: Local, is_assigned_later: bool) -> String {
        match (self.language, local.kind) {
            (Wgsl, kind) if !is_assigned_later => {
                format!("let {}", Wgsl.typed(Wgsl.name_of(kind), local))
            }
            (Glsl | Hlsl, Type::Float) => format!("precise {}", self.variable(Type::Float, local)),
            (_, kind) => self.variable(kind, local),
        }
    }

    fn call(&self, name: &str, arguments: &[impl Display], results: &[impl Display]) -> String {
        let address = self.language.choose(["", "&", ""]);
        let results = results.iter().map(|result| format!("{address}{result}"));
        format!("{name}({});", list(arguments.iter().map(|it| it.to_string()).chain(results)))
    }

    fn function(&mut self, Function { name, parameters, body, .. }: &Function) {
        let (language, count) = (self.language, body.results.len());
        self.line("");
        match parameters {
            Parameters::Locals(parameters) => {
                let inputs =
                    parameters.iter().map(|it| language.typed(language.name_of(it.kind), it));
                let outputs = body.results.iter().enumerate().map(|(at, local)| {
                    let kind = language.name_of(local.kind);
                    match language {
                        Glsl | Hlsl => format!("out {kind} r{at}"),
                        Wgsl => format!("r{at}: ptr<function, {kind}>"),
                    }
                });
                let pointee = language.choose(["", "*", ""]);
                let results = Vec::from_iter((0..count).map(|at| format!("{pointee}r{at}")));
                let head = language.head(None, name, &list(inputs.chain(outputs)));
                self.braced(head, |this| this.block(body, &results));
            }
            Parameters::Entry(parameters) => {
                let parameters = entry_parameters(parameters, language);
                let element = language.name_of(body.results[0].kind);
                let array = match language {
                    Glsl => format!("{element}[{count}]"),
                    Wgsl => format!("array<{element}, {count}>"),
                    // It cannot return an array.
                    Hlsl => {
                        let head =
                            format!("void {name}({parameters}, out {element} results[{count}])");
                        let results = Vec::from_iter((0..count).map(|at| format!("results[{at}]")));
                        return self.braced(head, |this| this.block(body, &results));
                    }
                };
                self.braced(language.head(Some(&array), name, &parameters), |this| {
                    this.block::<Local>(body, &[]);
                    this.line(format_args!(
                        "return {};",
                        language.elements(element, &body.results)
                    ));
                });
            }
        }
    }

    /// Its statements, and then its results assigned to `targets`.
    fn block<T: Display>(&mut self, block: &Body, targets: &[T]) {
        block.statements.iter().for_each(|statement| self.statement(statement));
        for (target, result) in targets.iter().zip(&block.results) {
            self.line(format_args!("{target} = {result};"));
        }
    }

    fn declare(&mut self, locals: &[Local]) {
        locals.iter().for_each(|&local| self.line(format_args!("{};", self.declared(local, true))));
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Define { result, operation, operands } => {
                let value = expression(self.language, *operation, operands, result.kind);
                self.line(format_args!("{} = {value};", self.declared(*result, false)));
            }
            Statement::Call { function, sites } => {
                let name = &self.module.functions[*function].name;
                sites.iter().for_each(|site| self.declare(&site.results));
                match &sites[..] {
                    [CallSite { results, arguments, condition }] if condition.is_empty() => {
                        self.line(self.call(name, arguments, results));
                    }
                    _ if sites.len() <= MASKED_SITES => self.calls_in_registers(name, sites),
                    _ => self.braced("", |this| this.calls_in_arrays(name, sites)),
                }
            }
            Statement::Branch { results, condition, arms: [then, otherwise] } => {
                self.declare(results);
                self.braced(format_args!("if ({condition})"), |this| this.block(then, results));
                self.braced("else", |this| this.block(otherwise, results));
            }
            Statement::Loop { state, start, index, range: [first, end], body, stop } => {
                for (&member, start) in state.iter().zip(start) {
                    self.line(format_args!("{} = {start};", self.declared(member, true)));
                }
                let range = format!("{first}; {index} < {end}; {index} += 1");
                self.repeated(Number::Int, index, &range, |this| {
                    this.block(body, state);
                    stop.iter()
                        .for_each(|stop| this.line(format_args!("if ({stop}) {{ break; }}")));
                });
            }
        }
    }

    /// Gives a variable another value in the turn of one site.
    fn replace(&mut self, variable: impl Display, value: impl Display, kind: Type, site: usize) {
        let chosen = match (self.language, kind) {
            // naga has no `mix` of two `bool`s.
            (Glsl, Type::Bool) => {
                format!("site == {site} && {value} || site != {site} && {variable}")
            }
            (language, _) => select(language, format_args!("site == {site}"), value, &variable),
        };
        self.line(format_args!("{variable} = {chosen};"));
    }

    /// Each invocation goes through the sites that it needs, and selections pass the arguments and
    /// the results. An array would be put in scratch memory.
    fn calls_in_registers(&mut self, name: &str, sites: &[CallSite]) {
        for site in sites {
            for (result, otherwise) in site.results.iter().zip(&site.condition[1..]) {
                self.line(format_args!("{result} = {otherwise};"));
            }
        }
        let [int, uint] = [Number::Int, Number::Unsigned].map(|it| self.language.scalar(it));
        let bit =
            |(at, site): (usize, &CallSite)| format!("({uint}({}) << {at})", site.condition[0]);
        let bits = Vec::from_iter(sites.iter().enumerate().map(bit)).join(" | ");
        let range = format!("{bits}; rest != 0u; rest &= rest - 1u");
        self.repeated(Number::Unsigned, "rest", &range, |this| {
            let lowest = this.language.choose(["findLSB", "firstTrailingBit", "firstbitlow"]);
            this.line(format_args!(
                "{} = {int}({lowest}(rest));",
                this.variable(Type::Int, "site")
            ));
            let (mut given, mut found) = (Vec::new(), Vec::new());
            for (at, first) in sites[0].arguments.iter().enumerate() {
                given.push(format!("given{at}"));
                this.line(format_args!("{} = {first};", this.variable(first.kind, &given[at])));
                for (index, own) in sites.iter().map(|site| site.arguments[at]).enumerate() {
                    if own != *first {
                        this.replace(&given[at], own, own.kind, index);
                    }
                }
            }
            for (at, result) in sites[0].results.iter().enumerate() {
                found.push(format!("found{at}"));
                this.line(format_args!("{};", this.variable(result.kind, &found[at])));
            }
            this.line(this.call(name, &given, &found));
            for (index, site) in sites.iter().enumerate() {
                for (result, found) in site.results.iter().zip(&found) {
                    this.replace(result, found, result.kind, index);
                }
            }
        });
    }

    /// Keeps each argument that differs between the sites, and each result, in an array.
    fn calls_in_arrays(&mut self, name: &str, sites: &[CallSite]) {
        let (language, count, mut columns) = (self.language, sites.len(), 0);
        let mut column = |of_site: &dyn Fn(&CallSite) -> Local| {
            let (first, all) = (of_site(&sites[0]), Vec::from_iter(sites.iter().map(of_site)));
            if all.iter().all(|&local| local == first) {
                return first.to_string();
            }
            columns += 1;
            let element = language.name_of(first.kind);
            let array = language.array(element, format_args!("given{columns}"), count);
            self.line(format_args!("{array} = {};", language.elements(element, &all)));
            format!("given{columns}[site]")
        };
        let passed = Vec::from_iter(
            (0..sites[0].arguments.len()).map(|at| column(&|site| site.arguments[at])),
        );
        let condition = Vec::from_iter(
            (0..sites[0].condition.len()).map(|at| column(&|site| site.condition[at])),
        );
        // The first site's results serve every turn, since SPIR-V cannot pass an element.
        let results = &sites[0].results;
        for (at, result) in results.iter().enumerate() {
            let array =
                language.array(language.name_of(result.kind), format_args!("found{at}"), count);
            self.line(format_args!("{array};"));
        }
        self.repeated(Number::Int, "site", &format!("0; site < {count}; site += 1"), |this| {
            for (result, otherwise) in results.iter().zip(&condition[1..]) {
                this.line(format_args!("{result} = {otherwise};"));
            }
            let call = this.call(name, &passed, results);
            this.line(format_args!("if ({}) {{ {call} }}", condition[0]));
            for (at, result) in results.iter().enumerate() {
                this.line(format_args!("found{at}[site] = {result};"));
            }
        });
        for (index, site) in sites.iter().enumerate() {
            for (at, result) in site.results.iter().enumerate() {
                self.line(format_args!("{result} = found{at}[{index}];"));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use noiseloom_kernels::lanes::{Int, Real};

    use super::*;
    use crate::ir::{Float, Host, Integer, trace};

    fn printed(body: impl FnOnce(Float) -> Float) -> Vec<String> {
        let define = || trace::entry("f", "float a", || vec![body(Host::Variable("a").read(&[]))]);
        let text = functions(&trace::module(define).unwrap(), Glsl);
        let lines = Vec::from_iter(text.lines().map(|line| line.trim().replace("precise ", "")));
        lines[3..lines.len() - 1].into()
    }

    #[test]
    fn equal_operations_merge_and_unused_ones_are_left_out() {
        let lines = printed(|a| {
            let tenth = Float::splat(0.1);
            let _unused = trace::branch(a.less(tenth), || a * tenth, || a);
            (a + tenth) - (a + tenth)
        });
        let expected = [
            "float t1 = uintBitsToFloat(0x3dcccccdu);",
            "float t5 = t0 + t1;",
            "float t6 = t5 - t5;",
            "return float[1](t6);",
        ];
        assert_eq!(lines, expected);
    }

    #[test]
    fn what_a_block_computes_is_not_shared_with_code_after_it() {
        let lines = printed(|a| trace::branch(a.less(a), || a * a, || a) + a * a);
        assert_eq!(lines.iter().filter(|line| line.ends_with("= t0 * t0;")).count(), 2);
    }

    #[test]
    fn a_loop_that_swaps_its_state_reads_both_members_before_it_assigns_them() {
        let range = || Integer::splat(0)..Integer::splat(3);
        let lines = printed(|a| trace::repeat(range(), [a, -a], |_, [a, b]| [b, a])[0]);
        let body = ["float t7 = t6;", "float t8 = t5;", "t5 = t7;", "t6 = t8;"];
        assert!(lines.windows(4).any(|window| window == body), "{lines:#?}");
    }

    #[test]
    fn equal_tables_are_one_array_and_an_index_is_held_inside_it() {
        let gathered = |a: Float| Float::gather(&[1.0, 2.0, 4.0], a.to_int());
        let lines = printed(|a| gathered(a) + gathered(-a));
        let count = |part: &str| lines.iter().filter(|line| line.contains(part)).count();
        assert_eq!([count("nl_floats_0["), count("= mix("), count("= 2;")], [2, 4, 1]);
    }

    #[test]
    fn a_call_counts_as_its_function_wherever_it_is_not_merged() {
        let cube = |value: Float| trace::call("cube", value, |it| it * it * it);
        let size = trace::size(|[a, b]: [Float; 2]| cube(a) + cube(a) + cube(b));
        assert_eq!(size.unwrap().operations, 2 * 2 + 2);
    }
}
