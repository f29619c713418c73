//! An integer image has a range that fits, or is refused.

use std::collections::HashSet;
use std::fs;

use crate::support::{Folder, Image, refusal};

/// A folder whose `a.toml` has this expression as its output.
fn folder_with(value: &str) -> Folder {
    let folder = Folder::new();
    let text = format!(
        "version = 1\noutput = 'v'\nparams.gain = {{ default = 1, range = [0, 10000] }}\n[nodes]\n\
         a.type = 'noise'\nb = {{ type = 'noise', seed = 1 }}\n\
         d = {{ type = 'distance', point = [70000, 9000, 0] }}\n\
         v = {{ type = 'expr', value = '{value}' }}"
    );
    fs::write(folder.path("a.toml"), text).unwrap();
    folder
}

fn levels(r16: &[u8]) -> usize {
    r16.chunks(2).collect::<HashSet<_>>().len()
}

#[test]
fn an_image_with_a_range_that_fits_uses_most_levels() {
    for value in ["exp(-a * a * 8)", "1 / (1 + 9 * a * a)", "terrace(a, 0)"] {
        let used = levels(&folder_with(value).make("render a.toml -o a.r16"));
        assert!(used > 50_000, "{value} has {used} levels");
    }
}

#[test]
fn a_flat_image_is_refused_with_a_range_that_works() {
    for value in [
        "a / b",
        "a * 40 - y",
        "d",
        "slope(a)",
        "x * 0.001",
        "a / (abs(a) + 0.001)",
        "(a * abs(b) + b * abs(a)) / (abs(a) + abs(b) + 0.0001)",
        "a * gain",
        "(a * 1000 + b) - a * 1000",
    ] {
        let folder = folder_with(value);
        let names = folder.names();
        for file in ["a.r16", "a.png"] {
            let render = format!("render a.toml --size 200x200 -o {file}");
            let message = refusal(&mut folder.command(&render));
            assert!(message.contains("`range`") && folder.names() == names, "{value}: {message}");
        }
        let message = refusal(&mut folder.command("render a.toml --size 200x200 -o a.png"));
        let flag = message[message.rfind("--range").unwrap()..].trim();
        let file = folder.make(&format!("render a.toml --size 200x200 {flag} -o a.png"));
        let mut pixels = Image::decode(&file).bytes;
        pixels.sort_unstable();
        let [low, high] = [1, 19].map(|twentieths| pixels[pixels.len() * twentieths / 20]);
        assert!(high - low > 32, "{value} with {flag} has nearly all pixels in {low} to {high}");
    }
}

#[test]
fn an_image_that_is_not_flat_for_want_of_a_range_keeps_the_implied_one() {
    for (value, region, range) in [
        ("a * a", "--size 64x64", "-1,1"),
        ("x", "--size 64x2 --origin -2147483648,0 --step 67108864", "-2147483648,2147483648"),
        ("a / (abs(a) + 0.01)", "--size 300x300", "-100,100"),
        // These regions are flat, and others are not.
        ("d < 50", "--size 64x64", "0,1"),
        ("1 / (1 + d * d * 0.001)", "--size 64x64", "0,1"),
        ("max(0, 1000 - d) + a", "--size 64x64", "-1,1001"),
        ("a", "--size 8x8 --step 0.001", "-1,1"),
    ] {
        let folder = folder_with(value);
        let make = |flag: &str| folder.make(&format!("render a.toml {region} {flag} -o a.r16"));
        assert!(make("") == make(&format!("--range {range}")), "{value}");
    }
}

#[test]
fn floats_normal_maps_and_a_chosen_range_are_never_refused() {
    let folder = folder_with("a * 40 - y");
    let declared = "version = 1\noutput = 'v'\nnodes.v = { type = 'noise', range = [-1e9, 1e9] }";
    fs::write(folder.path("b.toml"), declared).unwrap();
    for rest in [
        "a.toml -o a.f32",
        "a.toml --normal-map opengl -o a.png",
        "a.toml --range -1e9,1e9 -o a.png",
        "b.toml -o a.png",
    ] {
        let (_, remarks) = folder.run(&format!("render --size 8x8 {rest}"));
        assert!(remarks.starts_with("wrote") && remarks.lines().count() == 1, "{remarks}");
    }
}
