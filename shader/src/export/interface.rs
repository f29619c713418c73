//! The structs and functions of an export that its user calls.

use noiseloom_compiler::explain::list;
use noiseloom_compiler::program::Program;
use noiseloom_compiler::request::Instance;

use crate::ir::ShaderLanguage::{self, Glsl, Hlsl, Wgsl};
use crate::ir::{Number, Type};

/// A vector of three integers on the world's axes, from one that has only those of the program's space.
pub fn in_world(program: &Program, vector: &str, language: ShaderLanguage) -> String {
    let component = |axis| match program.space.iter().position(|own| own == axis) {
        Some(index) => format!("{}({vector}[{index}])", language.scalar(Number::Int)),
        None => "0".into(),
    };
    format!("{}({})", language.vector(Number::Int, 3), list((0..3).map(component)))
}

pub struct Interface<'a> {
    pub language: ShaderLanguage,
    pub instance: Instance<'a>,
    pub prefix: &'a str,
    /// What private names start with.
    pub own: &'a str,
    /// The members of the settings, after the seed.
    pub params: Vec<String>,
    /// The members of the outputs.
    pub outputs: Vec<String>,
}

/// A function, after an empty line.
pub fn function(head: &str, statements: impl IntoIterator<Item = String>) -> String {
    let body: String = statements.into_iter().map(|line| format!("    {line}\n")).collect();
    format!("\n{head} {{\n{body}}}\n")
}

impl Interface<'_> {
    pub fn functions(&self) -> String {
        let Self { language, prefix, .. } = *self;
        let float = |member| language.typed(language.scalar(Number::Float), member);
        let seed = language.typed(language.vector(Number::Unsigned, 2), "seed");
        let settings = [seed].into_iter().chain(self.params.iter().map(float));
        let at = format!("return {prefix}_at_far({}, position, settings);", self.zero_vector());
        format!(
            "\n{}\n{}{}{}{}{}",
            language.structure(&format!("{prefix}_Outputs"), self.outputs.iter().map(float)),
            language.structure(&format!("{prefix}_Settings"), settings),
            self.defaults(),
            self.at_fixed(),
            self.at_far(),
            function(&self.head("at", &[(Number::Float, "position")]), [at]),
        )
    }

    pub fn dimensions(&self) -> usize {
        self.instance.program.space.count()
    }

    fn vector(&self, number: Number) -> String {
        self.language.vector(number, self.dimensions())
    }

    fn zero_vector(&self) -> String {
        format!("{}({})", self.vector(Number::Int), list((0..self.dimensions()).map(|_| 0)))
    }

    fn literal(&self, value: f32) -> String {
        self.language.literal(value).replace("nl_", self.own)
    }

    /// That of a function from vectors and settings to the outputs.
    fn head(&self, name: &str, vectors: &[(Number, &str)]) -> String {
        let Self { language, prefix, .. } = *self;
        let vectors =
            vectors.iter().map(|&(number, name)| language.typed(self.vector(number), name));
        let parameters =
            list(vectors.chain([language.typed(format!("{prefix}_Settings"), "settings")]));
        language.head(Some(&format!("{prefix}_Outputs")), &format!("{prefix}_{name}"), &parameters)
    }

    fn defaults(&self) -> String {
        let Self { language, prefix, instance: Instance { seed, params, .. }, .. } = *self;
        let (kind, pair) = (format!("{prefix}_Settings"), language.vector(Number::Unsigned, 2));
        let mut body = vec![
            format!("{};", language.variable(&kind, "settings")),
            format!("settings.seed = {pair}({:#x}u, {:#x}u);", seed as u32, seed >> 32),
        ];
        for (member, &value) in self.params.iter().zip(params) {
            body.push(format!("settings.{member} = {};", self.literal(value)));
        }
        body.push("return settings;".into());
        function(&language.head(Some(&kind), &format!("{prefix}_defaults"), ""), body)
    }

    /// Sets the zero of the fences. It depends on every argument, so it is known only where the
    /// whole call is a constant.
    fn hide_zero(&self) -> Vec<String> {
        let Self { language, own, .. } = *self;
        let (uint, bits) = match language {
            Glsl => return Vec::new(),
            Wgsl => ("u32", "bitcast<u32>"),
            Hlsl => ("uint", "asuint"),
        };
        let axes = (0..self.dimensions())
            .flat_map(|axis| [format!("{uint}(whole[{axis}])"), format!("fraction[{axis}]")]);
        let params = self.params.iter().map(|member| format!("{bits}(settings.{member})"));
        let words = axes.chain(["settings.seed.x".into(), "settings.seed.y".into()]).chain(params);
        let mut body = vec![format!("{} = 0u;", language.variable(uint, "stirred"))];
        body.extend(words.map(|word| format!("stirred = {own}stir(stirred, {word});")));
        body.push("// No square is 5 more than a multiple of 8.".into());
        body.push(format!("{own}zero = {uint}(stirred * stirred == 5u);"));
        body
    }

    fn at_fixed(&self) -> String {
        let Self { language, prefix, own, instance: Instance { program, .. }, .. } = *self;
        let mut body = self.hide_zero();
        body.push(format!("{own}seed = {}(settings.seed);", language.vector(Number::Int, 2)));
        for (index, (member, range)) in self.params.iter().zip(&program.param_ranges).enumerate() {
            let [low, high] = [range.low, range.high].map(|end| self.literal(end));
            let (held, arguments) =
                (format!("held{index}"), format!("settings.{member}, {low}, {high}"));
            body.push(language.call_entry(
                (Type::Float, &held, 1),
                &format!("{own}in_range"),
                &arguments,
            ));
            body.push(format!("{own}params[{index}] = {held}[0];"));
        }
        let results = (Type::Float, "results", self.outputs.len());
        body.extend([
            format!("{};", language.variable(format!("{own}Position"), "at")),
            format!("at.whole = {};", in_world(program, "whole", language)),
            format!("at.fraction = {};", in_world(program, "fraction", language)),
            language.call_entry(results, &format!("{own}stage"), "at"),
            format!("{};", language.variable(format!("{prefix}_Outputs"), "outputs")),
        ]);
        for (index, member) in self.outputs.iter().enumerate() {
            body.push(format!("outputs.{member} = results[{index}];"));
        }
        body.push("return outputs;".into());
        let vectors = [(Number::Int, "whole"), (Number::Unsigned, "fraction")];
        function(&self.head("at_fixed", &vectors), body)
    }

    /// Statements that call `entry` for the coordinate on each axis, and an expression for the
    /// outputs there.
    pub fn at_coordinates(
        &self,
        entry: &str,
        arguments: impl Fn(usize) -> String,
        settings: &str,
    ) -> (Vec<String>, String) {
        let Self { language, prefix, own, .. } = *self;
        let (axes, uint) = (0..self.dimensions(), language.scalar(Number::Unsigned));
        let call = |axis| {
            let results = (Type::Int, &*format!("axis{axis}"), 2);
            language.call_entry(results, &format!("{own}{entry}"), &arguments(axis))
        };
        let outputs = format!(
            "{prefix}_at_fixed({}({}), {}({}), {settings})",
            self.vector(Number::Int),
            list(axes.clone().map(|axis| format!("axis{axis}[0]"))),
            self.vector(Number::Unsigned),
            list(axes.clone().map(|axis| format!("{uint}(axis{axis}[1])"))),
        );
        (axes.map(call).collect(), outputs)
    }

    fn at_far(&self) -> String {
        let arguments = |axis| format!("origin[{axis}], offset[{axis}]");
        let (mut body, outputs) = self.at_coordinates("fixed", arguments, "settings");
        body.push(format!("return {outputs};"));
        function(&self.head("at_far", &[(Number::Int, "origin"), (Number::Float, "offset")]), body)
    }
}
