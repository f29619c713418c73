//! Prints a [`Module`] as GLSL.
//!
//! Each operation is a statement of its own. Every float is `precise`, because that qualifier does
//! not reach into the functions that a result came from.

use std::fmt::{self, Display, Formatter};

use noiseloom_compiler::explain::list;

use super::{
    Body, CallSite, Function, Host, Local, Module, Operation, Parameters, Statement, Type,
};

/// The most sites of a call that the bits of one word can stand for.
pub const MASKED_SITES: usize = 32;

/// A float as its bits, since a compiler can misround a decimal.
pub fn literal(value: f32) -> String {
    format!("uintBitsToFloat({:#010x}u)", value.to_bits())
}

/// The array that must hold the module's table with this index.
pub fn table_name(index: usize) -> String {
    format!("nl_floats_{index}")
}

/// The definition of the module's table with this index, as an array of each invocation's own.
pub fn table(index: usize, entries: &[f32]) -> String {
    // Seventeen digits are so close to the float that no compiler rounds them to another.
    let numbers = entries.iter().map(|&entry| format!("{:.16e}", f64::from(entry)));
    let array = format!("float[{}]", entries.len());
    format!("{array} {} = {array}({});\n", table_name(index), list(numbers))
}

/// The definitions of its functions.
pub fn functions(module: &Module) -> String {
    let mut printer = Printer { module, text: String::new(), depth: 0 };
    module.functions.iter().for_each(|function| printer.function(function));
    printer.text
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Float => "float",
            Self::Quad => "ivec4",
        })
    }
}

impl Display for Local {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "t{}", self.number)
    }
}

fn declared(local: Local) -> String {
    let qualifier = if local.kind == Type::Float { "precise " } else { "" };
    format!("{qualifier}{} {local}", local.kind)
}

fn constant(bits: u32, kind: Type) -> String {
    match kind {
        Type::Bool => (bits != 0).to_string(),
        Type::Float => literal(f32::from_bits(bits)),
        Type::Int | Type::Quad if bits < 1 << 31 => bits.to_string(),
        Type::Int | Type::Quad => format!("int({bits:#x}u)"),
    }
}

/// `kind` is the type of the result.
fn expression(operation: Operation, operands: &[Local], kind: Type) -> String {
    let (a, b) = (|| operands[0], || operands[1]);
    let infix = |symbol: &str| format!("{} {symbol} {}", a(), b());
    let call = |function: &str| format!("{function}({})", list(operands));
    // Hashes overflow, and Metal, which MoltenVK translates to, defines that only without a sign.
    let arithmetic = |symbol| match kind == Type::Int {
        true => format!("int(uint({}) {symbol} uint({}))", a(), b()),
        false => infix(symbol),
    };
    match operation {
        Operation::Constant(bits) => constant(bits, kind),
        Operation::Copy => a().to_string(),
        Operation::Add => arithmetic("+"),
        Operation::Subtract => arithmetic("-"),
        Operation::Multiply => arithmetic("*"),
        Operation::Negate => format!("-{}", a()),
        Operation::Abs => call("abs"),
        Operation::Floor => call("floor"),
        Operation::EstimateQuotient => infix("/"),
        Operation::EstimateRoot => call("sqrt"),
        Operation::And => infix(if kind == Type::Bool { "&&" } else { "&" }),
        Operation::Or => infix(if kind == Type::Bool { "||" } else { "|" }),
        Operation::Xor => infix("^"),
        Operation::Not => format!("!{}", a()),
        Operation::ShiftLeft(bits) => format!("int(uint({}) << {bits})", a()),
        Operation::ShiftRight(bits) => format!("{} >> {bits}", a()),
        Operation::ShiftRightUnsigned(bits) => format!("int(uint({}) >> {bits})", a()),
        Operation::Less => infix("<"),
        Operation::LessOrEqual => infix("<="),
        Operation::Equal => infix("=="),
        // With a `bool` this picks and does not blend. naga would make a branch of `?:`.
        Operation::Select => format!("mix({}, {}, {})", operands[2], b(), a()),
        Operation::Convert => call(&kind.to_string()),
        Operation::Reinterpret if kind == Type::Int => call("floatBitsToInt"),
        Operation::Reinterpret => call("intBitsToFloat"),
        Operation::Component(index) => format!("{}[{index}]", a()),
        Operation::Gather(table) => format!("{}[{}]", table_name(table), a()),
        Operation::Host(Host::Variable(name)) => format!("{kind}({name})"),
        Operation::Host(Host::Element(name, index)) => format!("{name}[{index}]"),
        Operation::Host(Host::Indexed(name)) => format!("{name}[{}]", a()),
        Operation::Host(Host::Function(name)) => call(name),
    }
}

/// The statement that gives a variable another value in the turn of one site.
fn replaced(variable: impl Display, value: impl Display, kind: Type, site: usize) -> String {
    match kind {
        // naga has no `mix` of two `bool`s.
        Type::Bool => {
            format!("{variable} = site == {site} && {value} || site != {site} && {variable};")
        }
        _ => format!("{variable} = mix({variable}, {value}, site == {site});"),
    }
}

struct Printer<'a> {
    module: &'a Module,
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

    fn function(&mut self, Function { name, parameters, body, .. }: &Function) {
        self.line("");
        match parameters {
            Parameters::Locals(parameters) => {
                let results = Vec::from_iter((0..body.results.len()).map(|at| format!("r{at}")));
                let inputs = parameters.iter().map(|local| format!("{} {local}", local.kind));
                let outputs = body.results.iter().zip(&results);
                let outputs = outputs.map(|(local, name)| format!("out {} {name}", local.kind));
                let head = format!("void {name}({})", list(inputs.chain(outputs)));
                self.braced(head, |this| this.block(body, &results));
            }
            Parameters::Entry(parameters) => {
                let array = format!("{}[{}]", body.results[0].kind, body.results.len());
                self.braced(format_args!("{array} {name}({parameters})"), |this| {
                    this.block::<Local>(body, &[]);
                    this.line(format_args!("return {array}({});", list(&body.results)));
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
        locals.iter().for_each(|&local| self.line(format_args!("{};", declared(local))));
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Define { result, operation, operands } => {
                let value = expression(*operation, operands, result.kind);
                self.line(format_args!("{} = {value};", declared(*result)));
            }
            Statement::Call { function, sites } => {
                let name = &self.module.functions[*function].name;
                sites.iter().for_each(|site| self.declare(&site.results));
                match &sites[..] {
                    [CallSite { results, arguments, condition }] if condition.is_empty() => {
                        let all = list(arguments.iter().chain(results));
                        self.line(format_args!("{name}({all});"));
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
                    self.line(format_args!("{} = {start};", declared(member)));
                }
                let head = format!("for (int {index} = {first}; {index} < {end}; ++{index})");
                self.braced(head, |this| {
                    this.block(body, state);
                    stop.iter().for_each(|stop| this.line(format_args!("if ({stop}) break;")));
                });
            }
        }
    }

    /// Each invocation goes through the sites that it needs, and selections pass the arguments and
    /// the results. An array would be put in scratch memory.
    fn calls_in_registers(&mut self, name: &str, sites: &[CallSite]) {
        for site in sites {
            for (result, otherwise) in site.results.iter().zip(&site.condition[1..]) {
                self.line(format_args!("{result} = {otherwise};"));
            }
        }
        let bits = sites
            .iter()
            .enumerate()
            .map(|(at, site)| format!("uint({}) << {at}", site.condition[0]));
        let head = format!(
            "for (uint rest = {}; rest != 0u; rest &= rest - 1u)",
            Vec::from_iter(bits).join(" | ")
        );
        self.braced(head, |this| {
            this.line("int site = int(findLSB(rest));");
            let mut passed = Vec::new();
            for (at, first) in sites[0].arguments.iter().enumerate() {
                this.line(format_args!("{} given{at} = {first};", first.kind));
                for (index, own) in sites.iter().map(|site| site.arguments[at]).enumerate() {
                    if own != *first {
                        this.line(replaced(format!("given{at}"), own, own.kind, index));
                    }
                }
                passed.push(format!("given{at}"));
            }
            for (at, result) in sites[0].results.iter().enumerate() {
                this.line(format_args!("{} found{at};", result.kind));
                passed.push(format!("found{at}"));
            }
            this.line(format_args!("{name}({});", list(passed)));
            for (index, site) in sites.iter().enumerate() {
                for (at, result) in site.results.iter().enumerate() {
                    this.line(replaced(result, format!("found{at}"), result.kind, index));
                }
            }
        });
    }

    /// Keeps each argument that differs between the sites, and each result, in an array.
    fn calls_in_arrays(&mut self, name: &str, sites: &[CallSite]) {
        let (count, mut columns) = (sites.len(), 0);
        let mut column = |of_site: &dyn Fn(&CallSite) -> Local| {
            let (first, all) = (of_site(&sites[0]), Vec::from_iter(sites.iter().map(of_site)));
            if all.iter().all(|&local| local == first) {
                return first.to_string();
            }
            columns += 1;
            let array = format!("{}[{count}]", first.kind);
            self.line(format_args!("{array} given{columns} = {array}({});", list(all)));
            format!("given{columns}[site]")
        };
        let passed = Vec::from_iter(
            (0..sites[0].arguments.len()).map(|at| column(&|site| site.arguments[at])),
        );
        let condition = Vec::from_iter(
            (0..sites[0].condition.len()).map(|at| column(&|site| site.condition[at])),
        );
        for (at, result) in sites[0].results.iter().enumerate() {
            self.line(format_args!("{}[{count}] found{at};", result.kind));
        }
        // The first site's results serve every turn, since SPIR-V cannot pass an element.
        let results = &sites[0].results;
        self.braced(format_args!("for (int site = 0; site < {count}; ++site)"), |this| {
            for (result, otherwise) in results.iter().zip(&condition[1..]) {
                this.line(format_args!("{result} = {otherwise};"));
            }
            this.line(format_args!(
                "if ({}) {name}({}, {});",
                condition[0],
                list(passed),
                list(results)
            ));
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
    use crate::ir::{Float, Integer, trace};

    fn printed(body: impl FnOnce(Float) -> Float) -> Vec<String> {
        let define = || trace::entry("f", "float a", || vec![body(Host::Variable("a").read(&[]))]);
        let text = functions(&trace::module(define).unwrap());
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
