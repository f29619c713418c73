//! What the commands say on standard error: idle settings, and the plane.

use std::fs;

use crate::support::Folder;

const IDLE: &str = "version = 1
output = 'moved'
[nodes]
a = { type = 'noise', fractal = 'none', octaves = 6 }
moved = { type = 'displace', source = 'a', z = 'a * 9' }
";

#[test]
fn each_command_prints_each_idle_setting_once() {
    let folder = Folder::new();
    fs::write(folder.path("a.toml"), IDLE).unwrap();
    let octaves = "warning: a.toml, line 4, column 41: noise \"a\": `octaves` does nothing";
    let z = "warning: a.toml, line 5, column 44: displace \"moved\": `z` does nothing";
    for (arguments, expected) in [
        ("render a.toml --size 4x4 -o a.png", &[octaves, z][..]),
        ("render a.toml --size 4x4 --plane xz -o a.png", &[octaves]),
        ("render a.toml --size 4x4x1 -o a.png", &[octaves]),
        ("explain a.toml --size 4x4", &[octaves, z]),
        ("explain a.toml --terrain", &[octaves]),
        ("export a.toml --plane xy -o a.glsl", &[octaves, z]),
        ("export a.toml -o a.glsl", &[octaves]),
        ("terrain a.toml --side 8 -o a.bricks", &[octaves]),
        ("bench a.toml --size 4x4x4 --backend scalar --threads 1", &[octaves]),
    ] {
        let (_, remarks) = folder.run(arguments);
        let warnings = remarks.lines().filter(|line| line.starts_with("warning"));
        let starts = Vec::from_iter(warnings.map(|line| line.split(", as ").next().unwrap()));
        assert_eq!(starts, expected, "{arguments}");
    }
}

#[test]
fn a_2d_request_names_its_plane() {
    let folder = Folder::new();
    for (arguments, plane) in [
        ("render islands.toml --size 4x4 -o a.png", Some("xz")),
        ("render fbm-value.toml --size 4x4 -o a.npy", Some("xy")),
        ("render fbm-value.toml --size 4x4 --plane yz -o a.npy", Some("yz")),
        ("render fbm-value.toml --size 4x4x1 -o a.npy", None),
        ("explain islands.toml --size 4x4", Some("xz")),
        ("export fbm-value.toml --plane xz -o a.glsl", Some("xz")),
        ("export fbm-value.toml -o a.glsl", None),
    ] {
        let (_, remarks) = folder.run(arguments);
        let named = remarks.split_once("in the plane ").map(|(_, rest)| &rest[..2]);
        assert_eq!(named, plane, "{arguments}: {remarks}");
    }
}
