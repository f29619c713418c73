//! Maps of a sphere.

use std::fs;

use noiseloom::{CubeFace, Lod, SphereRegion};

use crate::support::{Folder, Image, raw, refusal};

const MAP: &str = "--projection equirectangular --radius 900";
const TILE: &str = "--projection cube --radius 900 --face ny --level 2 --tile 3,1";

#[test]
fn a_map_holds_the_librarys_values_in_every_float_format() {
    let folder = Folder::new();
    let stack = folder.stack("fbm-value.toml").with_lod(Lod::Auto);
    for (flags, region) in [
        // The default size has several bands.
        (MAP.to_owned(), SphereRegion::equirectangular(900.0, [1024, 512])),
        (
            format!("{TILE} --size 9x9"),
            SphereRegion::cube_tile(900.0, CubeFace::NegativeY, 2, [3, 1], 9),
        ),
    ] {
        let mut values = vec![0.0; region.len()];
        stack.fill_sphere(&mut values, region).unwrap();
        let expected = Image { size: region.size().map(|side| side as usize), bytes: raw(&values) };
        let make =
            |file| folder.make(&format!("render fbm-value.toml --lod auto {flags} -o {file}"));
        assert!(make("a.f32") == expected.bytes && make("a.npy").ends_with(&expected.bytes));
        assert!(["a.tif", "a.exr"].iter().all(|file| Image::decode(&make(file)) == expected));
    }
}

#[test]
fn windows_and_neighbouring_tiles_have_the_same_pixels() {
    let folder = Folder::new();
    for ending in [
        "--bits 16 -o a.png",
        "--colormap terrain --shade --height-scale 400 -o a.png",
        "--normal-map opengl --height-scale 400 -o a.png",
        "--range -0.5,0.5 -o a.r16",
    ] {
        let make = |flags: &str, size| {
            let bytes = folder.make(&format!("render fbm-value.toml --lod auto {flags} {ending}"));
            if ending.ends_with("r16") { Image { size, bytes } } else { Image::decode(&bytes) }
        };
        let whole = make(&format!("{MAP} --size 600x300"), [600, 300]);
        assert!(whole.crop([0, 9], [9, 9]) != whole.crop([20, 9], [9, 9]), "{ending} is flat");
        let window = make(&format!("{MAP} --size 600x300 --window 581,0,19,7"), [19, 7]);
        assert_eq!(window, whole.crop([581, 0], [19, 7]), "{ending}");

        let face = make("--projection cube --radius 900 --face ny --size 129x129", [129; 2]);
        let tile = make(&format!("{TILE} --size 33x33"), [33; 2]);
        assert_eq!(tile, face.crop([96, 32], [33, 33]), "{ending}");
    }
}

#[test]
fn normals_follow_the_true_distances_on_the_sphere() {
    let folder = Folder::new();
    folder.expression("a.toml", "x * 0.75");
    let dot = |a: [f64; 3], b: [f64; 3]| (0..3).map(|axis| a[axis] * b[axis]).sum::<f64>();
    let unit = |vector: [f64; 3]| vector.map(|it| it / dot(vector, vector).sqrt());
    for (flags, region) in [
        (format!("{MAP} --size 300x200"), SphereRegion::equirectangular(900.0, [300, 200])),
        (
            "--projection cube --radius 900 --face py --size 65x65".into(),
            SphereRegion::cube_tile(900.0, CubeFace::PositiveY, 0, [0, 0], 65),
        ),
    ] {
        let make = |rest| {
            let arguments = format!("render a.toml {flags} --bits 16 --normal-map {rest} -o a.png");
            Image::decode(&folder.make(&arguments)).bytes
        };
        let (pixels, width) = (make("directx"), region.size()[0]);
        for (index, pixel) in (0..).zip(pixels.chunks(6)) {
            let at = |right| {
                let sample = [index % width + right, index / width + 1];
                region.padded(1).position(sample).unwrap().to_f64()
            };
            let (out, right) = (unit(at(1)), unit([0, 1, 2].map(|i| at(2)[i] - at(0)[i])));
            let down_along_x = right[1] * out[2] - right[2] * out[1];
            let expected = unit([-0.75 * right[0], -0.75 * down_along_x, 1.0]);
            for (bytes, expected) in pixel.chunks(2).zip(expected) {
                let found = f64::from(u16::from_be_bytes([bytes[0], bytes[1]])) / 32767.5 - 1.0;
                assert!((found - expected).abs() < 0.01, "{flags}: {found} at {index}");
            }
        }
        // Green points up the image, so flipping the rows swaps the two styles.
        let flipped = make("opengl --flip");
        assert!(flipped.chunks(6 * width as usize).rev().eq(pixels.chunks(6 * width as usize)));
    }
}

#[test]
fn the_smallest_maps_can_be_shaded() {
    let folder = Folder::new();
    folder.expression("a.toml", "0");
    for size in ["1x1", "2x1", "1x2", "2x2"] {
        let file = folder.make(&format!("render a.toml {MAP} --size {size} --shade -o a.png"));
        assert!(Image::decode(&file).bytes.iter().all(|&grey| grey == 128), "{size}");
    }
}

#[test]
fn a_dull_tile_is_written_unless_its_whole_sphere_is_dull() {
    let folder = Folder::new();
    let tile = "render fbm-value.toml --projection cube --face px --level 12 --size 40x40";
    let bytes = Image::decode(&folder.make(&format!("{tile} --radius 900 -o a.png"))).bytes;
    assert!(bytes.iter().all(|grey| grey.abs_diff(bytes[0]) < 8));
    let message = refusal(&mut folder.command(&format!("{tile} --radius 0.1 -o b.png")));
    assert!(message.contains("would be flat"), "{message}");
}

#[test]
fn the_default_radius_is_the_one_that_the_stacks_spheres_have() {
    let folder = Folder::new();
    let save = |[a, b]: [u32; 2]| {
        let text = format!(
            "version = 1\noutput = ['up', 'a', 'b']\n[nodes]\nup = {{ type = 'expr', value = 'y' }}\n\
             n = {{ type = 'noise' }}\na = {{ type = 'sphere', source = 'n', radius = {a} }}\n\
             b = {{ type = 'sphere', source = 'up', radius = {b} }}"
        );
        fs::write(folder.path("a.toml"), text).unwrap();
    };
    let render = "render a.toml --projection cube --face py --size 3x3 --window 1,1,1,1";
    save([70, 70]);
    assert_eq!(folder.make(&format!("{render} -o a.f32")), raw(&[70.0]));
    save([80, 70]);
    let message = refusal(&mut folder.command(&format!("{render} -o a.f32")));
    assert!(message.contains("needs a --radius") && message.contains("[70.0, 80.0]"), "{message}");
    assert_eq!(folder.make(&format!("{render} --radius 5 -o a.f32")), raw(&[5.0]));
}

#[test]
fn bad_flags_are_named_and_write_nothing() {
    let folder = Folder::new();
    let fine = "version = 1\noutput = 'n'\nnodes.n = { type = 'noise', frequency = 1000 }";
    fs::write(folder.path("fine.toml"), fine).unwrap();
    let names = folder.names();
    for (flags, cause) in [
        ("equirectangular", "needs a --radius, as the stack has no `sphere` node"),
        ("equirectangular --radius -1", "--radius: a radius must be"),
        ("equirectangular --radius 1e7", "fine.toml: noise \"n\": octave"),
        ("equirectangular --size 8x8x8", "a --size of WxH"),
        ("equirectangular --size 2000000x2", "at most 1000000"),
        ("equirectangular --face px", "--face is for --projection cube"),
        ("equirectangular --level 1", "--face"),
        ("equirectangular --window 1000,0,25,1", "within the --size of 1024x512"),
        ("equirectangular --window 0,0,0,1", "at least one sample"),
        ("equirectangular --window 0,0,1", "expected 4 whole numbers"),
        ("equirectangular --step 2", "cannot be used with"),
        ("equirectangular --origin 0,0", "cannot be used with"),
        ("equirectangular --plane xz", "cannot be used with"),
        ("equirectangular --y-up", "cannot be used with"),
        ("equirectangular --backend vulkan", "runs on the CPU only"),
        ("equirectangular --device 0", "runs on the CPU only"),
        ("cube", "needs a --face"),
        ("cube --face -x", "expected one of px, nx"),
        ("cube --face px --size 9x8", "square, not 9x8"),
        ("cube --face px --size 1x1", "--size: a tile must have from 2"),
        ("cube --face px --level 31", "--level: a tile's level"),
        ("cube --face px --level 1 --tile 0,2", "--tile: at level 1"),
        ("cube --face px --radius 1 --size 2x2 --shade", "one more sample"),
    ] {
        let arguments = format!("render fine.toml -o a.png --projection {flags}");
        let message = refusal(&mut folder.command(&arguments));
        assert!(message.contains(cause), "{flags}: {message}");
        assert_eq!(folder.names(), names, "{flags}");
    }
}
