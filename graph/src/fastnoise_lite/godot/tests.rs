use super::*;
use crate::{Basis, Fractal, LiteMetric, LiteWarp, LiteWarpFractal, Returns};

const HEAD: &str = "[gd_resource type=\"FastNoiseLite\" format=3 uid=\"uid://c1\"]\n\n[resource]\n";

const DEFAULT: FastNoiseLite =
    FastNoiseLite::new(Basis::OpenSimplex2S).fractal(Fractal::Fbm).octaves(5);

const SCENE: &str = r#"[gd_scene load_steps=5 format=4]

[ext_resource type="Script" path="res://a [1] = b.gd" id="1_x"]

[sub_resource type="Shader" id="Shader_1"]
code = "// \"quoted\" ( ;
[sub_resource type=\"FastNoiseLite\" id=\"fake\"]
seed = 99 \\"

[sub_resource type="FastNoiseLite" id="FastNoiseLite_a"]
seed = 1
metadata/notes = {
"seed": [
[2, "]"]
]
}

[sub_resource id = "FastNoiseLite_b" type = "FastNoiseLite"]
resource_name = "Höhe"
seed = 2 ; a comment with " and [
script = ExtResource("1_x")

[sub_resource type="NoiseTexture2D" id="NoiseTexture2D_t"]
seed = 3
noise = SubResource("FastNoiseLite_a")

[node name="World ]" type="Node3D" groups=["a", "b"]]
"odd = key" = 4
layers = Array[Noise]([SubResource("FastNoiseLite_b"), SubResource("FastNoiseLite_a")])
"#;

fn noise(properties: &str) -> FastNoiseLite {
    let [found] = &FastNoiseLite::from_godot(format!("{HEAD}{properties}")).unwrap()[..] else {
        panic!("{properties}")
    };
    assert_eq!((found.name.as_str(), found.line, &found.user), ("noise", 3, &None));
    found.noise
}

fn refusal(file: impl AsRef<[u8]>) -> String {
    FastNoiseLite::from_godot(file).unwrap_err().to_string()
}

#[test]
fn what_a_file_leaves_out_has_godots_default() {
    assert_eq!(noise(""), DEFAULT);
    let cells = FastNoiseLite { basis: Basis::Cellular, ..DEFAULT };
    assert_eq!(noise("noise_type = 2"), cells.metric(LiteMetric::Euclidean));
    let warped =
        DEFAULT.warp_type(LiteWarp::OpenSimplex2).warp_amplitude(30.0).warp_frequency(0.05);
    let warped = warped.warp_fractal(LiteWarpFractal::Progressive).warp_octaves(5);
    assert_eq!(noise("domain_warp_enabled = true"), warped.warp_lacunarity(6.0));
}

#[test]
fn every_property_is_read() {
    let found = noise(
        "noise_type = 2\nseed = -7\nfrequency = 1e-04\noffset = Vector3(12.34, 0, -2.5e+02)\n\
         fractal_type = 3\nfractal_octaves = 2\nfractal_lacunarity = 11.0\nfractal_gain = 1\n\
         fractal_weighted_strength = 0.25\nfractal_ping_pong_strength = -1.2\n\
         cellular_distance_function = 3\ncellular_jitter = 4.0\ncellular_return_type = 4\n\
         domain_warp_enabled = true\ndomain_warp_type = 2\ndomain_warp_amplitude = 20.0\n\
         domain_warp_frequency = 0.005\ndomain_warp_fractal_type = 2\n\
         domain_warp_fractal_octaves = 4\ndomain_warp_fractal_lacunarity = 1.5\n\
         domain_warp_fractal_gain = 0.1",
    );
    let expected = FastNoiseLite {
        basis: Basis::Cellular,
        seed: -7,
        frequency: 1e-4,
        rotation: crate::Rotation::None,
        fractal: Fractal::PingPong,
        octaves: 2,
        lacunarity: 11.0,
        gain: 1.0,
        weighted_strength: 0.25,
        ping_pong_strength: -1.2,
        metric: LiteMetric::Hybrid,
        returns: Returns::Difference,
        jitter: 4.0,
        offset: [12.34, 0.0, -250.0],
        warp_type: LiteWarp::BasicGrid,
        warp_amplitude: 20.0,
        warp_frequency: 0.005,
        warp_fractal: LiteWarpFractal::Independent,
        warp_octaves: 4,
        warp_lacunarity: 1.5,
        warp_gain: 0.1,
    };
    assert_eq!(found, expected);
    assert_eq!(noise("seed = 4294967295\rfrequency = 2"), DEFAULT.seed(-1).frequency(2.0));
}

#[test]
fn enums_have_godots_order() {
    let names = |count, key: &str, name: fn(FastNoiseLite) -> String| {
        let others = "noise_type = 2\ndomain_warp_enabled = true";
        Vec::from_iter((0..count).map(|it| name(noise(&format!("{others}\n{key} = {it}")))))
            .join(" ")
    };
    let found = [
        names(6, "noise_type", |it| it.basis.to_string()),
        names(4, "fractal_type", |it| it.fractal.to_string()),
        names(4, "cellular_distance_function", |it| it.metric.to_string()),
        names(7, "cellular_return_type", |it| it.returns.to_string()),
        names(3, "domain_warp_type", |it| it.warp_type.to_string()),
        names(3, "domain_warp_fractal_type", |it| it.warp_fractal.to_string()),
    ];
    let expected = [
        "open_simplex2 open_simplex2s cellular perlin cubic_value value",
        "none fbm ridged ping_pong",
        "euclidean squared manhattan hybrid",
        "cell_value f1 f2 sum difference product ratio",
        "open_simplex2 open_simplex2_reduced basic_grid",
        "none progressive independent",
    ];
    assert_eq!(found, expected);
}

#[test]
fn only_settings_that_change_no_value_are_dropped() {
    let unused = "cellular_jitter = 3\nfractal_ping_pong_strength = 1\ndomain_warp_amplitude = 9";
    assert_eq!(noise(unused), DEFAULT);
    assert_eq!(noise("fractal_type = 0\nfractal_gain = 0.9"), FastNoiseLite::new(DEFAULT.basis));
    // A single warp still has only its share of the amplitude.
    let single = noise(
        "domain_warp_enabled = true\ndomain_warp_fractal_type = 0\ndomain_warp_fractal_gain = 1",
    );
    assert_eq!((single.warp_octaves, single.warp_gain, single.warp_lacunarity), (5, 1.0, 2.0));
}

#[test]
fn a_scene_gives_its_noises_whatever_surrounds_them() {
    let windows = format!("\u{feff}; saved by hand\n{}", SCENE.trim_end()).replace('\n', "\r\n");
    for (text, shift) in [(SCENE, 0), (&windows, 1)] {
        let [a, b] = &FastNoiseLite::from_godot(text).unwrap()[..] else { panic!("{text}") };
        assert_eq!([a.noise, b.noise], [DEFAULT.seed(1), DEFAULT.seed(2)]);
        assert_eq!([&a.name, &b.name], ["FastNoiseLite_a", "FastNoiseLite_b"]);
        assert_eq!([a.line, b.line], [10 + shift, 18 + shift]);
        assert_eq!(
            a.user.as_deref(),
            Some(r#""noise" of the "NoiseTexture2D" "NoiseTexture2D_t""#)
        );
        assert_eq!(b.user.as_deref(), Some(r#""layers" of the "Node3D" "World ]""#));
        assert!(matches!(&a.remarks[..], [only] if only.contains("normalising")));
        assert_eq!(b.remarks, ["The property \"script\" is left out."]);
    }
}

#[test]
fn no_cut_of_a_scene_panics_or_invents_a_noise() {
    for end in 0..SCENE.len() {
        let found = FastNoiseLite::from_godot(&SCENE.as_bytes()[..end]).unwrap_or_default();
        assert!(found.iter().all(|it| it.name.starts_with("FastNoiseLite_")), "{end}");
    }
}

#[test]
fn a_bad_value_is_refused_with_its_line() {
    for (property, cause) in [
        ("noise_type = 6", "`noise_type` must be a whole number from 0 to 5, not \"6\""),
        ("fractal_type = -1", "from 0 to 3"),
        ("fractal_octaves = 0", "from 1 to 128"),
        ("domain_warp_fractal_octaves = 2.5", "from 1 to 128"),
        ("seed = 1e10", "`seed` must be a whole number"),
        ("frequency = inf", "must be a finite number"),
        ("frequency = inf_neg", "must be a finite number"),
        ("fractal_gain = nan", "must be a finite number"),
        ("frequency = 1e39", "within ±3.4e38"),
        ("frequency = 0,5", "not \"0,5\""),
        ("frequency =", "not \"\""),
        ("offset = Vector2(1, 2)", "a `Vector3`"),
        ("offset = Vector3(1, 2, 3, 4)", "a `Vector3`"),
        ("offset = Vector3(1, nan, 3)", "finite"),
        ("domain_warp_enabled = 1", "`true` or `false`"),
        ("offset = Vector3(1, 2", "never closed"),
        ("resource_name = \"a", "never closed"),
        ("[sub_resource type=\"A\"", "never closed"),
        ("<<<<<<< HEAD\nseed = 1", "expected a `[section]` or `key = value`"),
        ("[resource]", "a second noise"),
    ] {
        let message = refusal(format!("{HEAD}{property}"));
        assert!(message.starts_with("line 4: ") && message.contains(cause), "{message}");
    }
}

#[test]
fn other_files_are_refused_for_what_they_are() {
    let external =
        "[gd_scene format=3]\n[ext_resource type=\"FastNoiseLite\" path=\"res://n.tres\"]";
    let nested = format!("[gd_scene format=3]\na = {}", "[".repeat(1 << 20));
    let files: [(&[u8], &str); 11] = [
        (b" \n", "empty"),
        (b"RSRC\0\0\0\0", "binary"),
        (b"RSCC\x02\0\0\0", "binary"),
        (b"\xff\xfe[\0g\0", "UTF-16"),
        (b"\x89PNG\r\n", "not a Godot resource"),
        (b"[nodes.a]\ntype = 'noise'", "not a Godot resource"),
        (b"[gd_resource type=\"OpenSimplexNoise\" format=2]\n[resource]\nperiod = 9.0", "Godot 3"),
        (b"[gd_resource type=\"Curve\" format=3]\n[resource]", "no `FastNoiseLite`"),
        (b"[gd_resource type=\"FastNoiseLite\" format=3]", "`[resource]` section is missing"),
        (external.as_bytes(), "import \"res://n.tres\" instead"),
        (nested.as_bytes(), "never closed"),
    ];
    for (file, cause) in files {
        assert!(refusal(file).contains(cause), "{cause}: {}", refusal(file));
    }
}

#[cfg(feature = "files")]
#[test]
fn the_stack_file_has_the_noises_and_no_idle_setting() {
    use crate::Graph;

    let extras = [
        "",
        "fractal_octaves = 1\nfractal_gain = 0.9",
        "fractal_gain = 0\nfractal_weighted_strength = 1",
        "domain_warp_fractal_type = 0",
        "domain_warp_fractal_octaves = 1",
        "domain_warp_fractal_gain = 0",
        "domain_warp_amplitude = 0",
    ];
    let files = extras.map(|extra| format!("{HEAD}domain_warp_enabled = true\n{extra}"));
    for file in files.into_iter().chain([SCENE.replace("World ]", "a\nb\u{7f}")]) {
        let noises = FastNoiseLite::from_godot(&file).unwrap();
        let text = GodotNoise::to_toml(&noises).unwrap();
        let loaded = Graph::from_toml(&text).unwrap();
        let built =
            noises.iter().fold(Graph::builder(), |graph, it| graph.output(&it.name, it.noise));
        assert_eq!(loaded.fingerprint(), built.build().unwrap().fingerprint());
        assert_eq!(loaded.idle_settings(), [], "{text}");
        assert!(noises.iter().flat_map(|it| &it.remarks).all(|remark| text.contains(remark)));
    }
}
