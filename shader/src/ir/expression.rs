//! Prints one [`Operation`].
//!
//! WGSL lets a compiler fuse and reorder floats, and engines translate HLSL to languages that do.
//! There each computed float goes through `nl_fence`, which hides from the compiler where it came
//! from.

use std::fmt::Display;

use noiseloom_compiler::explain::list;

use super::ShaderLanguage::{self, Glsl, Hlsl, Wgsl};
use super::print::table_name;
use super::{Host, Local, Number, Operation, Type};

fn constant(language: ShaderLanguage, bits: u32, kind: Type) -> String {
    match (language, kind) {
        (_, Type::Bool) => (bits != 0).to_string(),
        (_, Type::Float) => language.literal(f32::from_bits(bits)),
        (Glsl | Hlsl, Type::Int | Type::Quad) if bits >= 1 << 31 => format!("int({bits:#x}u)"),
        (_, Type::Int | Type::Quad) => (bits as i32).to_string(),
    }
}

/// One of two values, with no branch.
pub fn select(
    language: ShaderLanguage,
    condition: impl Display,
    then: impl Display,
    otherwise: impl Display,
) -> String {
    match language {
        // With a `bool` this picks and does not blend. naga would make a branch of `?:`.
        Glsl => format!("mix({otherwise}, {then}, {condition})"),
        Wgsl => format!("select({otherwise}, {then}, {condition})"),
        Hlsl => format!("{condition} ? {then} : {otherwise}"),
    }
}

/// `kind` is the type of the result.
pub fn expression(
    language: ShaderLanguage,
    operation: Operation,
    operands: &[Local],
    kind: Type,
) -> String {
    let (a, b) = (|| operands[0], || operands[1]);
    let [int, uint] = [Number::Int, Number::Unsigned].map(|number| language.scalar(number));
    let infix = |symbol: &str| format!("{} {symbol} {}", a(), b());
    let call = |function: &str| format!("{function}({})", list(operands));
    let fenced = |value: String| match (language, kind) {
        (Wgsl | Hlsl, Type::Float) => format!("nl_fence({value})"),
        _ => value,
    };
    // Hashes overflow, and Metal, which all three are translated to, defines that only without a sign.
    let arithmetic = |symbol| match kind == Type::Int {
        true => format!("{int}({uint}({}) {symbol} {uint}({}))", a(), b()),
        false => fenced(infix(symbol)),
    };
    // WGSL's `&&` is a branch, and the others have no `&` of two `bool`s.
    let logic = |bitwise, logical| match (language, kind) {
        (Glsl | Hlsl, Type::Bool) => infix(logical),
        _ => infix(bitwise),
    };
    match operation {
        Operation::Constant(bits) => constant(language, bits, kind),
        Operation::Copy => a().to_string(),
        Operation::Add => arithmetic("+"),
        Operation::Subtract => arithmetic("-"),
        Operation::Multiply => arithmetic("*"),
        Operation::Negate => format!("-{}", a()),
        Operation::Abs => call("abs"),
        // Unfenced, `x - floor(x)` may become a fraction that never rounds up to 1.
        Operation::Floor => fenced(call("floor")),
        Operation::EstimateQuotient => fenced(infix("/")),
        Operation::EstimateRoot => fenced(call("sqrt")),
        Operation::And => logic("&", "&&"),
        Operation::Or => logic("|", "||"),
        Operation::Xor => infix("^"),
        Operation::Not => format!("!{}", a()),
        Operation::ShiftLeft(bits) => format!("{int}({uint}({}) << {bits})", a()),
        Operation::ShiftRight(bits) => format!("{} >> {bits}", a()),
        Operation::ShiftRightUnsigned(bits) => format!("{int}({uint}({}) >> {bits})", a()),
        Operation::Less => infix("<"),
        Operation::LessOrEqual => infix("<="),
        Operation::Equal => infix("=="),
        Operation::Select => select(language, a(), b(), operands[2]),
        Operation::Convert => fenced(call(language.name_of(kind))),
        Operation::Reinterpret if kind == Type::Int => {
            call(language.choose(["floatBitsToInt", "bitcast<i32>", "asint"]))
        }
        Operation::Reinterpret => {
            call(language.choose(["intBitsToFloat", "bitcast<f32>", "asfloat"]))
        }
        Operation::Component(index) => format!("{}[{index}]", a()),
        Operation::Gather(table) => format!("{}[{}]", table_name(table), a()),
        Operation::Host(Host::Variable(name)) => format!("{}({name})", language.name_of(kind)),
        Operation::Host(Host::Element(name, index)) => format!("{name}[{index}]"),
        Operation::Host(Host::Indexed(name)) => format!("{name}[{}]", a()),
        Operation::Host(Host::Function(name)) => call(name),
    }
}
