//! Exports in each language, through its compiler and on the device. `examples/wgpu` runs every case
//! through wgpu.

use noiseloom::Region;
use noiseloom::ShaderLanguage::{Glsl, Hlsl, Wgsl};
use noiseloom::prelude::*;
use noiseloom::verify::{Random, cases};

use crate::compilers::spirv;
use crate::lab::Lab;
use crate::support::*;

/// `stack` must have the level of detail of an export.
fn assert_has_cpu_bits<const D: usize>(
    lab: &Lab,
    language: ShaderLanguage,
    stack: &Stack,
    region: Region<D>,
) {
    const FIRST: u32 = 3;
    let module = spirv(language, &stack.to_compute_shader::<D>(language, "a").unwrap());
    let mut constants = stack.shader_constants(region).unwrap();
    constants[15] = FIRST;
    let expected = cpu_bits(stack, &[region.with_lod(stack.lod())]);
    let buffer = lab.buffer(expected.len() as u64 + 9);
    let groups = [constants[12].div_ceil(16), constants[13].div_ceil(8), constants[14]];
    lab.dispatch(&module, &buffer, constants, groups);
    let expected = guarded(buffer.len(), [(u64::from(FIRST) * 4, expected)]);
    assert_same_words(&buffer.read().unwrap(), &expected, (language, stack));
}

#[test]
fn a_compute_shader_fills_a_volume_or_any_plane_with_the_settings_of_its_export() {
    let (lab, stack) = (Lab::new(), small_stack().with_seed(77).with_lod(Lod::Spacing(5.0)));
    let stack = stack.with_param("rough", 0.9).unwrap();
    let slope = (x() + y() * 0.5 - z() * 0.25).compile().unwrap();
    for language in [Glsl, Wgsl, Hlsl] {
        let volume =
            Region3::with_steps([FAR_EDGE - 9.0, -520.3, 0.1], [19, 11, 5], [1.3, 0.7, 2.9]);
        assert_has_cpu_bits(&lab, language, &stack, volume);
        for plane in [Plane::Xy, Plane::Xz, Plane::Yz] {
            let square = Region2::with_steps([-7.5, 500.0], [33, 17], [0.7, 0.1]);
            assert_has_cpu_bits(&lab, language, &slope.with_plane(plane), square);
        }
    }
}

#[test]
fn constants_are_refused_for_a_region_that_has_no_values() {
    let stack = x().compile().unwrap();
    assert_refused(stack.shader_constants(Region2::new([2e9, 0.0], [9, 9], 1e8)), "valid range");
    assert_refused(stack.shader_constants(Region3::new([0.0; 3], [9; 3], 0.0)), "a step");
}

#[test]
fn hlsl_has_the_bits_of_the_cpu_for_each_kind_of_statement() {
    let (lab, mut cases) = (Lab::new(), cases().unwrap());
    let chosen =
        ["arithmetic", "layers", "olsen", "patterns", "shaping", "extremes", "fastnoise_lite"];
    cases.retain(|case| chosen.contains(&&*case.name));
    assert_eq!(cases.len(), chosen.len());
    for case in cases {
        assert_has_cpu_bits(&lab, Hlsl, &case.stack, case.planes[1]);
    }
}

#[test]
fn fields_that_share_a_loop_have_the_bits_of_the_cpu() {
    let lab = Lab::new();
    // Up to 32 calls pass their values in registers, and more in arrays.
    for count in [9, 40] {
        let masked = |sum, seed| sum + x().less(seed as f32).select(Noise::value().seed(seed), 0.5);
        let stack = (0..count).fold(y(), masked).compile().unwrap();
        for language in [Wgsl, Hlsl] {
            assert_has_cpu_bits(&lab, language, &stack, Region2::new([-3.0, 0.0], [50, 3], 0.9));
        }
    }
}

/// A shader that replaces four words of the buffer, of which the first is an offset, by values there.
fn reader(language: ShaderLanguage) -> &'static str {
    match language {
        Wgsl => "
@group(0) @binding(0) var<storage, read_write> words: array<u32>;
@group(0) @binding(1) var<uniform> given: array<vec4u, 4>;
@compute @workgroup_size(1) fn main(@builtin(workgroup_id) id: vec3u) {
    let row = id.x * 4;
    let offset = bitcast<f32>(words[row]);
    let settings = ground_Settings(given[0].xy, bitcast<f32>(given[0].z));
    let near = ground_at(vec2(offset, 0.0), settings);
    words[row + 3] = bitcast<u32>(sky_2_at_fixed(vec3(-3, 2000000512, 7), vec3(words[row], 0, 0), sky_2_defaults()).o_value);
    words[row] = bitcast<u32>(near.o_height);
    words[row + 1] = bitcast<u32>(near.o_along);
    words[row + 2] = bitcast<u32>(ground_at_far(vec2(-3, 2000000511), vec2(offset, 1.25), settings).o_height);
}",
        _ => "
RWStructuredBuffer<uint> words : register(u0);
cbuffer Given : register(b1) { uint4 given[4]; };
[numthreads(1, 1, 1)] void main(uint3 id : SV_GroupID) {
    uint row = id.x * 4;
    float offset = asfloat(words[row]);
    ground_Settings settings = ground_defaults();
    settings.seed = given[0].xy;
    settings.p_rough = asfloat(given[0].z);
    ground_Outputs near = ground_at(float2(offset, 0.0), settings);
    words[row + 3] = asuint(sky_2_at_fixed(int3(-3, 2000000512, 7), uint3(words[row], 0, 0), sky_2_defaults()).o_value);
    words[row] = asuint(near.o_height);
    words[row + 1] = asuint(near.o_along);
    words[row + 2] = asuint(ground_at_far(int2(-3, 2000000511), float2(offset, 1.25), settings).o_height);
}",
    }
}

#[test]
fn two_stacks_share_a_shader_and_take_any_position_seed_and_parameters() {
    let height = Noise::perlin().frequency(0.3).fbm(2) * Param::new("rough", 0.5, 0.0..=1.0);
    // Scaling the coordinate shows every bit of a small one.
    let ground = Graph::builder().output("height", height).output("along", x() * 1e9 + y());
    let (ground, sky) = (ground.compile().unwrap(), Noise::value().compile().unwrap().with_seed(5));
    let (seed, unit, mut random) = (0xfedc_ba98_8765_4321_u64, 2f64.powi(-32), Random::new(4));
    let ties = [0.5, 1.5, 2.5, -0.5, -1.5, 0.0, 1e-30].map(|units| units * unit as f32);
    let any = (0..140).map(|index| random.between(-1.0..1.0) as f32 * 2f32.powi(index % 70 - 40));
    let offsets = Vec::from_iter(ties.into_iter().chain(any));

    // The parameter is out of its range, so it is held at the end of that.
    let mut constants = [0; 16];
    constants[..3].copy_from_slice(&[seed as u32, (seed >> 32) as u32, 7f32.to_bits()]);
    let changed = ground.with_seed(seed).with_param("rough", 1.0).unwrap();
    let along = changed.output("along").unwrap();
    let expected = Vec::from_iter(offsets.iter().flat_map(|&offset| {
        let rounded = (f64::from(offset) / unit).round_ties_even() * unit;
        let values = [
            changed.sample([offset, 0.0]),
            along.sample([offset, 0.0]),
            changed.sample([rounded - 3.0, FAR_EDGE + 0.25]),
            sky.sample([f64::from(offset.to_bits()) * unit - 3.0, FAR_EDGE, 7.0]),
        ];
        values.map(|value| value.unwrap().to_bits())
    }));

    let lab = Lab::new();
    for language in [Wgsl, Hlsl] {
        let functions =
            [ground.to_shader::<2>(language, "ground"), sky.to_shader::<3>(language, "sky_2")];
        let module = spirv(language, &(functions.map(Result::unwrap).concat() + reader(language)));
        let buffer = lab.buffer(expected.len() as u64);
        let rows = Vec::from_iter(offsets.iter().flat_map(|offset| [offset.to_bits(); 4]));
        buffer.write().unwrap().copy_from_slice(&rows);
        lab.dispatch(&module, &buffer, constants, [offsets.len() as u32, 1, 1]);
        assert_same_words(&buffer.read().unwrap(), &expected, language);
    }
}

#[test]
fn no_name_from_a_stack_becomes_code() {
    let names =
        ["fn", "main", "a__b", "a b", "*/ } fn main() {", "\n#error injected", "höhe", "nl_zero"];
    let sum = names.iter().fold(x(), |sum, name| sum + Param::new(name, 1.0, 0.0..=9.0));
    let graph = Graph::builder().output("var", &sum).output("out; injected", sum * 2.0);
    let stack = graph.compile().unwrap();
    for language in [Wgsl, Hlsl] {
        let text = stack.to_compute_shader::<3>(language, "static").unwrap();
        assert!(text.is_ascii() && !text.contains("injected") && !text.contains("__"));
        spirv(language, &text);
    }
}
