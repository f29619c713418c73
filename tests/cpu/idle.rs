//! A setting is listed as idle exactly if leaving it out changes no value.

use noiseloom::Region;
use noiseloom::prelude::*;

use crate::support::values;

const WARPED: &str = "type = 'fastnoise_lite', warp_type = 'basic_grid'";
const ONE_WARP: &str = "type = 'fastnoise_lite', warp_type = 'basic_grid', warp_octaves = 1";

/// A node's keys, one more setting, and in which requests that is idle.
const CASES: &[(&str, &str, Idle)] = &[
    ("type = 'noise', fractal = 'none'", "octaves = 6", Always),
    ("type = 'noise', fractal = 'none'", "octaves = 3", Always),
    ("type = 'noise', fractal = 'none'", "gain = 0.9", Always),
    ("type = 'noise', fractal = 'fbm', octaves = 1", "lacunarity = 3", Always),
    ("type = 'noise', fractal = 'ridged', octaves = 1", "weighted_strength = 1", Always),
    ("type = 'noise', fractal = 'fbm', gain = 0", "lacunarity = 3", Always),
    ("type = 'noise', fractal = 'fbm'", "lacunarity = 3", Never),
    ("type = 'noise', fractal = 'fbm'", "weighted_strength = 0.7", Never),
    ("type = 'noise', fractal = 'hybrid'", "weighted_strength = 0.7", Always),
    ("type = 'noise', fractal = 'fbm'", "ping_pong_strength = 5", Always),
    ("type = 'noise', fractal = 'ping_pong', octaves = 1", "ping_pong_strength = 5", Never),
    ("type = 'noise'", "rotation = 'improve_xz_planes'", InXy),
    ("type = 'noise', axes = 'xz'", "rotation = 'improve_xz_planes'", Always),
    ("type = 'noise', basis = 'cellular', jitter = 0", "seed = 4", Never),
    ("type = 'fastnoise_lite', fractal = 'none'", "octaves = 6", Always),
    ("type = 'fastnoise_lite', fractal = 'fbm', octaves = 1", "gain = 0.9", Always),
    ("type = 'fastnoise_lite'", "rotation = 'improve_xy_planes'", InXy),
    ("type = 'fastnoise_lite'", "offset = [0, 0, 9]", InXy),
    ("type = 'fastnoise_lite', axes = 'xz'", "offset = [0, 9, 0]", Never),
    ("type = 'fastnoise_lite', basis = 'cellular'", "jitter = 3", Never),
    ("type = 'fastnoise_lite', warp_type = 'none'", "warp_amplitude = 30", Always),
    ("type = 'fastnoise_lite', warp_type = 'none'", "warp_fractal = 'progressive'", Always),
    (WARPED, "warp_lacunarity = 6", Always),
    (WARPED, "warp_octaves = 5", Never),
    (WARPED, "warp_gain = 0.9", Never),
    (WARPED, "warp_fractal = 'independent'", Never),
    (ONE_WARP, "warp_fractal = 'independent'", Always),
    (ONE_WARP, "warp_gain = 0.9", Always),
    (
        "type = 'fastnoise_lite', warp_type = 'basic_grid', warp_gain = 0",
        "warp_octaves = 5",
        Always,
    ),
    ("type = 'fractal', source = 'a', fractal = 'hybrid'", "weighted_strength = 1", Always),
    ("type = 'fractal', source = 'a'", "ping_pong_strength = 1", Always),
    ("type = 'olsen'", "restore_contrast = true", InXy),
    ("type = 'olsen', iterations = 2", "wrap = [0, 0, 8]", InXy),
    ("type = 'olsen', iterations = 2, axes = 'xz'", "wrap = [0, 8]", Never),
    ("type = 'olsen', iterations = 0", "falloff = 'harmonic'", Always),
    ("type = 'distance'", "point = [0, 0, 9]", InXy),
    ("type = 'warp', source = 'a'", "progressive = true", Always),
    ("type = 'warp', source = 'a', fractal = 'fbm'", "progressive = true", Never),
    ("type = 'warp', source = 'a'", "offsets = [5.2, 1.3, 40]", InXy),
    ("type = 'warp', source = 'a', strength = 9, frequency = 0.1", "preset = 'subtle'", Always),
    ("type = 'warp', source = 'a', strength = 9", "preset = 'subtle'", Never),
    ("type = 'lookup', source = 'a'", "rotation = 'improve_xz_planes'", InXy),
    ("type = 'lookup', source = 'a', jitter = 0", "seed = 4", Never),
    ("type = 'displace', source = 'a'", "z = 'a * 9'", InXy),
    ("type = 'displace', source = 'a', axes = 'xz'", "y = 9", Always),
    ("type = 'displace', source = 'a', axes = 'xz'", "z = 9", Never),
    ("type = 'displace', source = 'ground'", "y = 9", Always),
    ("type = 'translate', source = 'a'", "offset = [0, 0, 9]", InXy),
    ("type = 'translate', source = 'ground'", "offset = [0, 9, 0]", Always),
    ("type = 'translate', source = 'tilted'", "offset = [0, 9, 0]", Never),
    ("type = 'surface_depth', source = 'a'", "cell = 9", Never),
    ("type = 'surface_depth', source = 'a', most = 1", "cell = 9", Always),
    ("type = 'surface_depth', source = 'a', axes = 'xz'", "cell = 9", Always),
    ("type = 'surface_depth', source = 'ground'", "cell = 9", Always),
    ("type = 'surface_depth', source = 'ground'", "most = 9", Never),
    ("type = 'scale', source = 'a'", "factor = [1, 1, 2]", InXy),
    ("type = 'scale', source = 'a'", "factor = 2", Never),
    ("type = 'tile', source = 'a'", "period = [256, 256, 64]", InXy),
    ("type = 'rotate', source = 'a'", "axis = [1, 0, 0]", Always),
    ("type = 'reseed', source = 'x'", "seed = 4", Always),
    ("type = 'reseed', source = 'a'", "seed = 4", Never),
    ("type = 'normal', source = 'a'", "up = 'x'", InXy),
    ("type = 'terrace', value = 'a', step = 0.1", "smoothness = -1", Always),
    ("type = 'terrace', value = 'a', step = 0.1", "smoothness = 1", Never),
];

#[derive(Clone, Copy, PartialEq)]
enum Idle {
    Always,
    InXy,
    Never,
}
use Idle::{Always, InXy, Never};

fn stack(keys: &str) -> Stack {
    let text = format!(
        "version = 1\noutput = 'out'\n[nodes]\nout = {{ {keys} }}\n\
         a = {{ type = 'noise', basis = 'perlin' }}\n\
         ground = {{ type = 'noise', axes = 'xz' }}\n\
         tilted = {{ type = 'rotate', source = 'ground', axis = [0, 0, 1], degrees = 30 }}"
    );
    Graph::from_toml(&text).unwrap().compile().unwrap().with_plane(Plane::Xy)
}

fn check<const D: usize>(keys: &str, setting: &str, is_idle: bool) {
    let (without, with) = (stack(keys), stack(&format!("{keys}, {setting}")));
    let region = Region::new([-101.5; D], [8; D], 37.25);
    let context = format!("{keys}, {setting} in {D}D");
    assert_eq!(values(&with, region) == values(&without, region), is_idle, "{context}");

    let key = setting.split(' ').next().unwrap();
    let idle = with.idle_settings::<D>();
    let listed = Vec::from_iter(idle.iter().map(|it| (it.node(), it.key())));
    assert_eq!(listed, Vec::from_iter(is_idle.then_some((Some("out"), key))), "{context}");
}

#[test]
fn a_setting_is_listed_exactly_where_it_changes_no_value() {
    for &(keys, setting, idle) in CASES {
        check::<3>(keys, setting, idle == Always);
        check::<2>(keys, setting, idle != Never);
    }
}

#[test]
fn a_plane_makes_settings_idle_only_in_the_outputs_of_the_request() {
    let turned = Noise::perlin().rotation(Rotation::ImproveXzPlanes);
    let stack = Graph::builder().output("map", Noise::value()).output("rock", turned);
    let stack = stack.compile().unwrap();
    let count = |name| stack.output(name).unwrap().idle_settings::<2>().len();
    assert_eq!([count("map"), count("rock")], [0, 1]);
}

#[test]
fn a_setting_that_another_output_needs_in_its_own_plane_is_not_idle() {
    let moved = Noise::perlin().displace(0.0, Noise::value() * 30.0, 0.0);
    let stack = Graph::builder().output("mask", &moved + Noise::value().on_xz());
    let mask = stack.output("moved", moved).compile().unwrap().output("mask").unwrap();
    assert_eq!((mask.plane(), mask.idle_settings::<2>()), (Plane::Xz, vec![]));
}
