//! Exported GLSL, in a shader of the test's own, through the compiler that most engines use.

use noiseloom::prelude::*;
use noiseloom::verify::Random;

use crate::compilers::spirv;
use crate::lab::Lab;
use crate::spirv::assert_exact;
use crate::support::*;

/// Runs `statements` once for each row, which has eight words to read as `word(k)`, and gives the
/// `results` that they `put`. `push[k]` is a push constant.
fn run(
    functions: &str,
    statements: &str,
    rows: &[[u32; 8]],
    results: usize,
    push: [u32; 16],
) -> Vec<u32> {
    let first = rows.len() * 8;
    let source = format!(
        "#version 450
precision mediump float;
precision mediump int;
{functions}
layout(local_size_x = 1) in;
layout(binding = 0) buffer Words {{ uint words[]; }};
layout(push_constant, std430) uniform Push {{ uint push[16]; }};
uint word(uint index) {{ return words[gl_WorkGroupID.x * 8 + index]; }}
float number(uint index) {{ return uintBitsToFloat(word(index)); }}
void put(uint result, float value) {{ words[{first} + result * {} + gl_WorkGroupID.x] = floatBitsToUint(value); }}
void main() {{ {statements} }}",
        rows.len()
    );
    let (lab, module) = (Lab::new(), spirv(ShaderLanguage::Glsl, &source));
    assert_exact(&module);
    let buffer = lab.buffer((first + results * rows.len()) as u64);
    buffer.write().unwrap()[..first].copy_from_slice(rows.as_flattened());
    lab.dispatch(&module, &buffer, push, [rows.len() as u32, 1, 1]);
    buffer.read().unwrap()[first..].to_vec()
}

fn cpu<P: noiseloom::Point>(stack: &Stack, points: &[P]) -> Vec<u32> {
    let mut values = vec![0.0; stack.output_names().len() * points.len()];
    stack
        .fill_points_outputs(&mut Vec::from_iter(values.chunks_mut(points.len())), points)
        .unwrap();
    values.into_iter().map(f32::to_bits).collect()
}

fn push(words: &[u32]) -> [u32; 16] {
    std::array::from_fn(|index| words.get(index).copied().unwrap_or(0))
}

#[test]
fn two_stacks_share_a_shader_and_take_any_seed_and_parameters() {
    let rough = Param::new("rough", 0.5, 0.0..=1.0);
    let hills = Noise::open_simplex2().fbm(3).warp(Warp::SUBTLE) * rough
        + Olsen::new().iterations(3)
        + Olsen::new().iterations(1);
    let ground = Graph::builder()
        .output("height", &hills)
        .output("trees", White::new() + FastNoiseLite::new(Basis::Value));
    let ground = ground.compile().unwrap().with_plane(Plane::Xz).with_lod(Lod::Spacing(9.0));
    let cells = Noise::cellular().frequency(0.1);
    let sky = Noise::perlin().fbm(2).tile([100.0, 0.0, 64.0]).slope()
        + Noise::value().lookup(cells).on_xz();
    let sky = sky.compile().unwrap().with_seed(5);

    let mut random = Random::new(1);
    let points: Vec<[f32; 3]> =
        (0..60).map(|_| random.vector(-3000.0..3000.0).map(|it| it as f32)).collect();
    let rows: Vec<_> = points
        .iter()
        .map(|point| std::array::from_fn(|index| point[index % 3].to_bits()))
        .collect();
    let seed = 0xfedc_ba98_8765_4321_u64;
    let found = run(
        &(ground.to_glsl::<2>("ground").unwrap() + &sky.to_glsl::<3>("sky_2").unwrap()),
        "ground_Outputs here = ground_at(vec2(number(0), number(2)), ground_Settings(uvec2(push[0], push[1]), uintBitsToFloat(push[2])));
        put(0, here.o_height);
        put(1, here.o_trees);
        put(2, sky_2_at(vec3(number(0), number(1), number(2)), sky_2_defaults()).o_value);",
        &rows,
        3,
        // The parameter is out of its range, so it is held at the end of that.
        push(&[seed as u32, (seed >> 32) as u32, 7f32.to_bits()]),
    );
    let ground = ground.with_seed(seed).with_param("rough", 1.0).unwrap();
    let flat: Vec<[f32; 2]> = points.iter().map(|&[x, _, z]| [x, z]).collect();
    assert_same_words(&found, &[cpu(&ground, &flat), cpu(&sky, &points)].concat(), "two stacks");
}

#[test]
fn floats_and_far_positions_round_as_on_the_cpu() {
    // Scaling the coordinate shows every bit of a small one.
    let graph = Graph::builder()
        .output("noise", Noise::value().frequency(0.3))
        .output("along", x() * 1e9 + y());
    let stack = graph.compile().unwrap();
    let mut random = Random::new(2);
    let ties = [0.5, 1.5, 2.5, -0.5, -1.5, 0.0, 1e-30].map(|units| units / 2f32.powi(32));
    let any = (0..300).map(|index| random.between(-1.0..1.0) as f32 * 2f32.powi(index % 70 - 40));
    let offsets: Vec<f32> = ties.into_iter().chain(any).collect();
    let rows: Vec<_> = offsets.iter().map(|offset| [offset.to_bits(); 8]).collect();
    let found = run(
        &stack.to_glsl::<2>("a").unwrap(),
        "a_Outputs near = a_at(vec2(number(0), 0.0), a_defaults());
        put(0, near.o_noise);
        put(1, near.o_along);
        put(2, a_at_far(ivec2(-3, 2000000511), vec2(number(0), 1.25), a_defaults()).o_noise);
        put(3, a_at_fixed(ivec2(-3, 2000000512), uvec2(word(0), push[0]), a_defaults()).o_noise);",
        &rows,
        4,
        push(&[1 << 30]),
    );
    let at = |place: &dyn Fn(f32) -> [f64; 2]| {
        cpu(&stack, &Vec::from_iter(offsets.iter().map(|&it| place(it))))
    };
    let unit = 2f64.powi(-32);
    let far =
        at(&|offset| [(f64::from(offset) / unit).round_ties_even() * unit - 3.0, FAR_EDGE + 0.25]);
    let fixed = at(&|offset| [f64::from(offset.to_bits()) * unit - 3.0, FAR_EDGE + 0.25]);
    let expected =
        [&at(&|offset| [offset.into(), 0.0]), &far[..rows.len()], &fixed[..rows.len()]].concat();
    assert_same_words(&found, &expected, "positions");
}

/// Software drivers divide and take roots exactly, so the text is changed to make them as far off as
/// hardware may be, and further.
#[test]
fn quotients_and_roots_are_exact_where_the_device_only_estimates_them() {
    let graph = Graph::builder().output("quotient", x() / y()).output("root", x().sqrt());
    let stack = graph.compile().unwrap();
    let estimated = |line: &str| match line.split_once(" = ") {
        Some((local, value)) if value.contains(" / ") || value.starts_with("sqrt(") => {
            format!("{local} = estimate({});\n", value.trim_end_matches(';'))
        }
        _ => format!("{line}\n"),
    };
    let glsl: String = stack.to_glsl::<2>("a").unwrap().lines().map(estimated).collect();
    assert!(glsl.contains("estimate(sqrt(") && glsl.contains("estimate(t"));
    let estimate = "highp float estimate(highp float exact) {
        highp int units = int(gl_WorkGroupID.x % 17u) - 8;
        return exact == 0.0 ? exact : intBitsToFloat(floatBitsToInt(exact) + units);
    }\n";

    let mut random = Random::new(3);
    let mut number = || (random.between(1.0..2.0) * 2f64.powi(random.below(30) as i32 - 8)) as f32;
    let points = Vec::from_iter((0..2000).map(|_| [number(), -number()]));
    let rows = Vec::from_iter(points.iter().map(|at| std::array::from_fn(|k| at[k % 2].to_bits())));
    let statements =
        "a_Outputs outputs = a_at(vec2(number(0), number(1)), a_Settings(uvec2(push[0])));
        put(0, outputs.o_quotient);
        put(1, outputs.o_root);";
    let found = run(&[estimate, &glsl].concat(), statements, &rows, 2, push(&[]));
    assert_same_words(&found, &cpu(&stack, &points), "estimates");
}

#[test]
fn the_glsl_in_the_manual_compiles_and_is_what_an_export_declares() {
    let height = Noise::value() - Param::new("sea_level", 0.0, -1.0..=1.0);
    let stack =
        Graph::builder().output("height", height).output("moisture", x()).compile().unwrap();
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let export = squeezed(&stack.to_glsl::<3>("ground").unwrap());
    let manual =
        [include_str!("../../docs/shaders.md"), include_str!("../../docs/vulkan.md")].concat();
    let blocks =
        Vec::from_iter(manual.split("```glsl").skip(1).map(|it| it.split_once("```").unwrap().0));
    assert_eq!(blocks.len(), 1);
    spirv(ShaderLanguage::Glsl, &format!("#version 450{}void main() {{}}", blocks[0]));
    for line in blocks[0].lines() {
        let declaration = squeezed(line.split("//").next().unwrap());
        assert!(export.contains(declaration.trim_end_matches(';')), "{line}");
    }
}

#[test]
fn no_name_from_a_stack_becomes_code() {
    let names = [
        "float",
        "main",
        "gl_Position",
        "a__b",
        "a b",
        "a-b",
        "*/ } void main() {",
        "\n#error injected",
        "höhe",
        "nl_seed",
        "1",
    ];
    let sum = (0..).zip(names).fold(constant(0.0), |sum, (index, name)| {
        sum + Param::new(name, (1 << index) as f32, 0.0..=1e4)
    });
    let graph =
        Graph::builder().output("in", &sum).output("out; injected", sum.named("injected") * 2.0);
    let glsl = graph.compile().unwrap().to_glsl::<3>("in").unwrap();
    assert!(glsl.is_ascii() && !glsl.contains("injected") && !glsl.contains("__"));
    let statements = "in_Settings settings = in_defaults();
        settings.p_float = uintBitsToFloat(push[0]);
        in_Outputs outputs = in_at(vec3(0), settings);
        put(0, outputs.o_in);
        put(1, outputs.o1);";
    assert_eq!(run(&glsl, statements, &[[0; 8]], 2, push(&[])), [2046.0, 4092.0].map(f32::to_bits));
}

#[test]
fn an_output_that_is_chosen_twice_has_two_members() {
    let glsl =
        x().compile().unwrap().outputs(&["value", "value"]).unwrap().to_glsl::<2>("a").unwrap();
    assert!(glsl.contains("float o_value;\n    float o1;"));
}

#[test]
fn a_prefix_that_is_no_identifier_is_refused() {
    let stack = x().compile().unwrap();
    for prefix in ["", "1a", "_a", "a_", "a__b", "gl", "GL_a", "a b", "é", "a;", &"a".repeat(65)] {
        assert_refused(stack.to_glsl::<3>(prefix), "prefix");
    }
}
