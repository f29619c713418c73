//! The compute shader around an export's functions. Its constants are those of `glsl/standalone.glsl`.

use noiseloom_compiler::explain::list;

use super::interface::{Interface, function};
use crate::ir::Number;
use crate::ir::ShaderLanguage::{Glsl, Hlsl, Wgsl};

impl Interface<'_> {
    /// The bindings, and the head of `main`.
    fn declarations(&self) -> (String, &'static str) {
        let prefix = self.prefix;
        match self.language {
            Glsl => (
                format!(
                    "layout(local_size_x = 16, local_size_y = 8) in;\n\
                     layout(binding = 0, std430) buffer {prefix}_Values {{ float {prefix}_values[]; }};\n\
                     layout(binding = 1, std140) uniform {prefix}_Region {{ uvec4 {prefix}_region[4]; }};"
                ),
                "void main()",
            ),
            Wgsl => (
                format!(
                    "@group(0) @binding(0) var<storage, read_write> {prefix}_values: array<f32>;\n\
                     @group(0) @binding(1) var<uniform> {prefix}_region: array<vec4<u32>, 4>;"
                ),
                "@compute @workgroup_size(16, 8)\nfn main(@builtin(global_invocation_id) id: vec3<u32>)",
            ),
            Hlsl => (
                format!(
                    "RWStructuredBuffer<float> {prefix}_values : register(u0);\n\
                     cbuffer {prefix}_Region : register(b1) {{ uint4 {prefix}_region[4]; }};"
                ),
                "[numthreads(16, 8, 1)]\nvoid main(uint3 id : SV_DispatchThreadID)",
            ),
        }
    }

    pub fn compute_shader(&self) -> String {
        let Self { language, prefix, .. } = *self;
        let (int, id) =
            (language.scalar(Number::Int), language.choose(["gl_GlobalInvocationID", "id", "id"]));
        let word = |index: usize| format!("{int}({prefix}_region[{}][{}])", index / 4, index % 4);
        let arguments = |axis: usize| {
            let words = [0, 1, 6, 7].map(|start| word(start + 2 * axis));
            format!("{}, {int}({id}[{axis}])", list(words))
        };
        let (coordinates, outputs) =
            self.at_coordinates("along", arguments, &format!("{prefix}_defaults()"));

        let mut body = vec![
            "// The fourth component is the index of the first value.".into(),
            format!(
                "{} = {prefix}_region[3];",
                language.variable(language.vector(Number::Unsigned, 4), "size")
            ),
            format!("if ({id}.x >= size.x || {id}.y >= size.y || {id}.z >= size.z) {{ return; }}"),
        ];
        body.extend(coordinates);
        body.push(format!(
            "{} = {outputs};",
            language.variable(format!("{prefix}_Outputs"), "outputs")
        ));
        for (index, member) in self.outputs.iter().enumerate() {
            let place =
                format!("{id}.x + size.x * ({id}.y + size.y * ({id}.z + size.z * {index}u))");
            body.push(format!("{prefix}_values[size.w + {place}] = outputs.{member};"));
        }
        let (bindings, head) = self.declarations();
        format!("\n{bindings}\n{}", function(head, body))
    }
}
