//! How each shader language spells types, constants and declarations.

use std::fmt::{self, Display, Formatter};

use noiseloom_compiler::explain::list;

use super::Type;

/// A language to export a stack in. It prints as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ShaderLanguage {
    /// GLSL 450, for Vulkan and OpenGL.
    Glsl,
    /// WGSL, for wgpu and WebGPU.
    Wgsl,
    /// HLSL of shader model 5 or later.
    Hlsl,
}

use ShaderLanguage::{Glsl, Hlsl, Wgsl};

impl Display for ShaderLanguage {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(self.choose(["GLSL", "WGSL", "HLSL"]))
    }
}

/// The type of a number in the text around a module, which also has unsigned ones.
#[derive(Clone, Copy)]
pub enum Number {
    Int,
    Unsigned,
    Float,
}

impl ShaderLanguage {
    /// The one for this language, out of those for GLSL, WGSL and HLSL.
    pub(crate) fn choose<T>(self, [glsl, wgsl, hlsl]: [T; 3]) -> T {
        match self {
            Glsl => glsl,
            Wgsl => wgsl,
            Hlsl => hlsl,
        }
    }

    pub(crate) fn scalar(self, number: Number) -> &'static str {
        self.choose(match number {
            Number::Int => ["int", "i32", "int"],
            Number::Unsigned => ["uint", "u32", "uint"],
            Number::Float => ["float", "f32", "float"],
        })
    }

    pub(crate) fn vector(self, number: Number, length: usize) -> String {
        let (scalar, letter) = match number {
            Number::Int => (self.scalar(number), "i"),
            Number::Unsigned => (self.scalar(number), "u"),
            Number::Float => (self.scalar(number), ""),
        };
        match self {
            Glsl => format!("{letter}vec{length}"),
            Wgsl => format!("vec{length}<{scalar}>"),
            Hlsl => format!("{scalar}{length}"),
        }
    }

    pub(crate) fn name_of(self, kind: Type) -> &'static str {
        match kind {
            Type::Bool => "bool",
            Type::Int => self.scalar(Number::Int),
            Type::Float => self.scalar(Number::Float),
            Type::Quad => self.choose(["ivec4", "vec4<i32>", "int4"]),
        }
    }

    /// A float as its bits, since a compiler can misround a decimal.
    pub(crate) fn literal(self, value: f32) -> String {
        // WGSL refuses a constant expression that is infinite, and the call of a function is none.
        let function = self.choose(["uintBitsToFloat", "nl_float", "asfloat"]);
        format!("{function}({:#010x}u)", value.to_bits())
    }

    /// A parameter, or a member of a struct.
    pub(crate) fn typed(self, kind: impl Display, name: impl Display) -> String {
        match self {
            Glsl | Hlsl => format!("{kind} {name}"),
            Wgsl => format!("{name}: {kind}"),
        }
    }

    /// The start of the declaration of a local variable.
    pub(crate) fn variable(self, kind: impl Display, name: impl Display) -> String {
        format!("{}{}", self.choose(["", "var ", ""]), self.typed(kind, name))
    }

    /// The start of the declaration of a local array.
    pub(crate) fn array(self, element: &str, name: impl Display, length: usize) -> String {
        format!("{}{}", self.choose(["", "var ", ""]), self.typed_array(element, name, length))
    }

    pub(crate) fn typed_array(self, element: &str, name: impl Display, length: usize) -> String {
        match self {
            Glsl => format!("{element}[{length}] {name}"),
            Wgsl => format!("{name}: array<{element}, {length}>"),
            Hlsl => format!("{element} {name}[{length}]"),
        }
    }

    /// What an array starts out as.
    pub(crate) fn elements(self, element: &str, items: &[impl Display]) -> String {
        let (length, items) = (items.len(), list(items));
        match self {
            Glsl => format!("{element}[{length}]({items})"),
            Wgsl => format!("array<{element}, {length}>({items})"),
            Hlsl => format!("{{ {items} }}"),
        }
    }

    /// The definition of a global variable of each invocation's own, from its [`typed`](Self::typed) name.
    pub(crate) fn global(self, typed: &str) -> String {
        format!("{}{typed};\n", self.choose(["", "var<private> ", "static "]))
    }

    /// The definition of a global array that nothing writes.
    pub(crate) fn table(self, element: &str, name: &str, items: &[String]) -> String {
        let qualifier = self.choose(["", "var<private> ", "static const "]);
        let declared = self.typed_array(element, name, items.len());
        format!("{qualifier}{declared} = {};\n", self.elements(element, items))
    }

    /// The definition of a struct, from the [`typed`](Self::typed) names of its members.
    pub(crate) fn structure(self, name: &str, members: impl Iterator<Item = String>) -> String {
        let [after_member, after_all] = self.choose([[";", ";"], [",", ""], [";", ";"]]);
        let members: String = members.map(|it| format!("    {it}{after_member}\n")).collect();
        format!("struct {name} {{\n{members}}}{after_all}\n")
    }

    /// What comes before the body of a function.
    pub(crate) fn head(self, result: Option<&str>, name: &str, parameters: &str) -> String {
        match (self, result) {
            (Glsl | Hlsl, _) => format!("{} {name}({parameters})", result.unwrap_or("void")),
            (Wgsl, Some(result)) => format!("fn {name}({parameters}) -> {result}"),
            (Wgsl, None) => format!("fn {name}({parameters})"),
        }
    }

    /// The statements that call an [entry](super::Parameters::Entry), and declare the array `name`
    /// with its results.
    pub(crate) fn call_entry(
        self,
        (kind, name, length): (Type, &str, usize),
        entry: &str,
        arguments: &str,
    ) -> String {
        let array = self.array(self.name_of(kind), name, length);
        match self {
            Glsl | Wgsl => format!("{array} = {entry}({arguments});"),
            Hlsl => format!("{array}; {entry}({arguments}, {name});"),
        }
    }
}
