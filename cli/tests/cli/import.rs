//! `noiseloom import`.

use std::fs;

use noiseloom::prelude::*;

use crate::support::{Folder, field, refusal};

const WIND: &str = "[gd_resource type=\"FastNoiseLite\" format=3]\n\n[resource]\nnoise_type = 3\n\
                    seed = -7\noffset = Vector3(12.34, 0, -2)\ndomain_warp_enabled = true\n";

const SCENE: &str = "[gd_scene format=3]\n\n\
                     [sub_resource type=\"FastNoiseLite\" id=\"FastNoiseLite_a\"]\n\n\
                     [sub_resource type=\"FastNoiseLite\" id=\"FastNoiseLite_b\"]\nseed = 5\n\n\
                     [sub_resource type=\"NoiseTexture2D\" id=\"Clouds\"]\n\
                     noise = SubResource(\"FastNoiseLite_b\")\n";

fn folder_with(name: &str, contents: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::new();
    fs::write(folder.path(name), contents).unwrap();
    folder
}

fn values(stack: &Stack) -> Vec<f32> {
    field(stack, Region3::new([-9.0; 3], [6; 3], 7.5))
}

#[test]
fn a_resource_becomes_a_stack_that_renders_without_warnings() {
    let folder = folder_with("wind.tres", format!("\u{feff}{}", WIND.replace('\n', "\r\n")));
    let written = String::from_utf8(folder.make("import wind.tres -o wind.toml")).unwrap();
    assert_eq!(folder.run("import wind.tres"), (written, String::new()));
    let noise = FastNoiseLite::from_godot(WIND).unwrap()[0].noise;
    assert_eq!(values(&folder.stack("wind.toml")), values(&noise.compile().unwrap()));
    let (_, remarks) = folder.run("render wind.toml --size 8x8x2 -o wind.npy");
    assert!(!remarks.contains("warning"), "{remarks}");
}

#[test]
fn several_noises_are_named_and_then_taken_singly_or_together() {
    let folder = folder_with("a.tscn", SCENE);
    for choice in ["", "--resource b"] {
        let message = refusal(&mut folder.command(&format!("import a.tscn {choice} -o a.toml")));
        assert!(message.contains("one of FastNoiseLite_a, FastNoiseLite_b"), "{message}");
        assert!(message.contains("line 5") && message.contains("Clouds"), "{message}");
        assert!(!folder.path("a.toml").exists());
    }
    let (_, remarks) = folder.run("import a.tscn --resource FastNoiseLite_b -o b.toml");
    assert!(remarks.contains("NoiseTexture2D makes of the noise is left out"), "{remarks}");
    folder.run("import a.tscn --all -o all.toml");
    let all = folder.stack("all.toml");
    let [a, b] = ["FastNoiseLite_a", "FastNoiseLite_b"].map(|it| values(&all.output(it).unwrap()));
    assert!(a != b && b == values(&folder.stack("b.toml")));
}

#[test]
fn a_refusal_names_its_cause_and_leaves_the_old_file() {
    let folder = folder_with("old.toml", "old");
    let with = |more: &str| format!("{WIND}{more}").into_bytes();
    for (contents, cause) in [
        (with("fractal_type = 9"), "a.tres: line 8: `fractal_type` must be"),
        (with("fractal_weighted_strength = 1e30"), "too large"),
        (b"RSRC\0\0\0\0".into(), "binary"),
    ] {
        fs::write(folder.path("a.tres"), contents).unwrap();
        let before = folder.names();
        let message = refusal(&mut folder.command("import a.tres -o old.toml"));
        assert!(message.contains(cause), "{message}");
        assert_eq!((folder.names(), folder.read("old.toml")), (before, b"old".into()));
    }
    fs::File::create(folder.path("huge.tscn")).unwrap().set_len(257 << 20).unwrap();
    for (arguments, cause) in [
        ("huge.tscn", "larger than 256 MiB"),
        ("none.tres", "none.tres: cannot read the file"),
        ("a.tres -o a.tres", "must end in one of .toml"),
        ("old.toml -o ./old.toml", "it is the Godot file"),
        ("a.tres --all --resource a", "cannot be used with"),
    ] {
        let message = refusal(&mut folder.command(&format!("import {arguments}")));
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_noise_that_soon_leaves_its_lattice_gets_a_warning() {
    let folder =
        folder_with("a.tres", format!("{WIND}fractal_octaves = 10\nfractal_lacunarity = 10"));
    let (_, remarks) = folder.run("import a.tres -o a.toml");
    assert!(remarks.contains("warning") && remarks.contains("lattice"), "{remarks}");
}
