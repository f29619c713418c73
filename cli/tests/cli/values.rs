//! Files hold the library's bits.

use noiseloom::prelude::*;
use noiseloom::{Bricks, ChunkState, InstructionSet};

use crate::support::{Folder, Image, field, raw};

#[test]
fn float_formats_hold_the_librarys_bits() {
    let folder = Folder::new();
    let region = Region2::new([-10.5, 2e9], [37, 19], 0.1);
    let expected = raw(&field(&folder.stack("warped.toml"), region));
    let make = |file: &str| {
        folder.make(&format!(
            "render warped.toml --size 37x19 --origin -10.5,2e9 --step 0.1 -o {file}"
        ))
    };
    assert_eq!(make("a.f32"), expected);
    for file in ["a.tif", "a.TIFF", "a.exr"] {
        assert_eq!(Image::decode(&make(file)), Image { size: [37, 19], bytes: expected.clone() });
    }
}

#[test]
fn an_array_has_depth_height_and_width_in_that_order() {
    let folder = Folder::new();
    let stack = folder.stack("world.toml");
    for (size, shape, expected) in [
        ("7x5", &[5, 7][..], field(&stack, Region2::new([0.0; 2], [7, 5], 1.0))),
        ("7x5x3", &[3, 5, 7], field(&stack, Region3::new([0.0; 3], [7, 5, 3], 1.0))),
        ("7x5x1", &[1, 5, 7], field(&stack, Region3::new([0.0; 3], [7, 5, 1], 1.0))),
    ] {
        let file = folder.make(&format!("render world.toml --size {size} -o a.npy"));
        assert_eq!((file.len() - 4 * expected.len()) % 64, 0, "the data is aligned");
        let array = npyz::NpyFile::new(&file[..]).unwrap();
        assert_eq!((array.shape(), array.order()), (shape, npyz::Order::C));
        assert_eq!(raw(&array.into_vec::<f32>().unwrap()), raw(&expected));
    }
}

#[test]
fn an_image_takes_a_slice_across_any_axis() {
    let folder = Folder::new();
    for size @ [x, y, z] in [[7, 5, 1], [7, 1, 5], [1, 7, 5]] {
        let bytes =
            raw(&field(&folder.stack("warped.toml"), Region3::new([-1.0, -2.0, -3.0], size, 1.0)));
        let file = folder
            .make(&format!("render warped.toml --size {x}x{y}x{z} --origin=-1,-2,-3 -o a.exr"));
        assert_eq!(Image::decode(&file), Image { size: [7, 5], bytes });
    }
}

#[test]
fn each_flag_changes_the_stack_as_the_library_does() {
    let folder = Folder::new();
    let stack = folder.stack("climate.toml");
    let region = Region2::new([0.0; 2], [9, 8], 64.0);
    for (flags, changed) in [
        ("--seed 18446744073709551615", stack.with_seed(u64::MAX)),
        ("--output moisture", stack.output("moisture").unwrap()),
        ("--set sea_level=-12.5", stack.with_param("sea_level", -12.5).unwrap()),
        ("--lod auto", stack.with_lod(Lod::Auto)),
        ("--lod 20", stack.with_lod(Lod::Spacing(20.0))),
    ] {
        let file =
            folder.make(&format!("render climate.toml --size 9x8 --step 64 {flags} -o a.f32"));
        assert_eq!(file, raw(&field(&changed, region)), "{flags}");
        assert_ne!(file, raw(&field(&stack, region)), "{flags}");
    }
    folder.expression("z.toml", "y + 10 * z");
    let file = folder.make("render z.toml --size 2x2 --plane yz -o a.f32");
    assert_eq!(file, raw(&[0.0, 1.0, 10.0, 11.0]));
}

#[test]
fn every_cpu_back_end_writes_the_same_file() {
    let folder = Folder::new();
    let expected =
        raw(&field(&folder.stack("world.toml"), Region3::new([0.0; 3], [33, 20, 9], 1.0)));
    let sets = InstructionSet::available().map(|set| format!("--instruction-set {set}"));
    for flags in sets.chain(["--backend scalar", "--backend simd --threads 3"].map(String::from)) {
        let file = folder.make(&format!("render world.toml --size 33x20x9 {flags} -o a.f32"));
        assert!(file == expected, "{flags}");
    }
}

#[test]
fn a_region_of_several_bands_is_written_in_order() {
    let folder = Folder::new();
    let expected =
        raw(&field(&folder.stack("fbm-value.toml"), Region2::new([0.0; 2], [2100, 2001], 1.0)));
    let make =
        |file: &str| folder.make(&format!("render fbm-value.toml --size 2100x2001 -o {file}"));
    assert!(make("a.f32") == expected);
    assert!(make("a.npy").ends_with(&expected));
    assert!(Image::decode(&make("a.tif")).bytes == expected);
    assert!(Image::decode(&make("a.exr")).bytes == expected);
}

#[test]
fn a_bricks_file_is_exactly_the_payload() {
    let folder = Folder::new();
    let terrain = Terrain::new().height(-6.0).amplitude(-96.0).vertical_scale(0.5);
    let region = Region3::new([-8.0, -128.0, 5.0], [32; 3], 8.0);
    let expected = folder.stack("terrain.toml").terrain(&terrain, region).unwrap();
    assert_eq!(expected.state(), ChunkState::Mixed);
    for flags in ["", "--no-cull", "--backend scalar"] {
        let file = folder.make(&format!(
            "terrain terrain.toml --side 32 --height -6 --amplitude=-96 --vertical-scale .5 \
             --origin -8,-128,5 --step 8 {flags} -o a.bricks"
        ));
        assert!(file == expected.to_bytes(), "{flags}");
        assert_eq!(Bricks::from_bytes(&file, 32, 1).unwrap(), expected);
    }
}

#[test]
fn a_palette_and_a_material_output_paint_the_payload_and_the_picture() {
    let folder = Folder::new();
    let terrain = Terrain::new().palette([[255, 0, 0], [0, 0, 0xab]]);
    let (stack, region) =
        (folder.stack("strata.toml"), Region3::new([0.0, -64.0, 0.0], [16; 3], 8.0));
    let make = |flags: &str| {
        folder.make(&format!(
            "terrain strata.toml --side 16 --origin 0,-64 --step 8 --palette ff0000,#0000AB {flags}"
        ))
    };
    assert!(make("-o a.bricks") == stack.terrain(&terrain, region).unwrap().to_bytes());
    let same = stack.outputs(&["density", "density"]).unwrap().terrain(&terrain, region).unwrap();
    assert!(make("--material density -o a.bricks") == same.to_bytes());

    let picture = Image::decode(&make("-o a.png")).bytes;
    let pixels = picture.as_chunks().0;
    assert!(pixels.iter().any(|pixel| matches!(pixel, [99..=255, 0, 0])));
    assert!(pixels.iter().any(|pixel| matches!(pixel, [0, 0, 99..=255])));
}

#[test]
fn export_writes_the_glsl_of_the_library() {
    let folder = Folder::new();
    let stack = folder.stack("climate.toml").with_seed(4);
    assert!(
        folder.make("export climate.toml --seed 4 -o a.glsl")
            == stack.to_glsl::<3>("stack").unwrap().as_bytes()
    );
    let map = stack.with_plane(Plane::Xz).to_glsl::<2>("map").unwrap();
    assert!(
        folder.make("export climate.toml --seed 4 --plane xz --prefix map -o a.glsl")
            == map.as_bytes()
    );
}

#[test]
fn export_writes_each_language_as_functions_or_as_a_compute_shader() {
    let folder = Folder::new();
    let stack = folder.stack("climate.toml");
    for (extension, language) in [
        ("glsl", ShaderLanguage::Glsl),
        ("wgsl", ShaderLanguage::Wgsl),
        ("hlsl", ShaderLanguage::Hlsl),
    ] {
        let file = |flags| folder.make(&format!("export climate.toml {flags} -o a.{extension}"));
        assert!(file("--prefix sky") == stack.to_shader::<3>(language, "sky").unwrap().as_bytes());
        let whole = stack.with_plane(Plane::Xz).to_compute_shader::<2>(language, "stack").unwrap();
        assert!(file("--compute --plane xz") == whole.as_bytes());
    }
}

#[test]
fn export_takes_any_two_outputs_as_the_density_and_the_material() {
    let folder = Folder::new();
    for (flags, pair) in [
        ("--material blue", ["height", "blue"]),
        ("--output green --material red", ["green", "red"]),
    ] {
        let expected = folder.stack("cobbles.toml").outputs(&pair).unwrap().to_glsl::<3>("stack");
        let file = folder.make(&format!("export cobbles.toml {flags} -o a.glsl"));
        assert!(file == expected.unwrap().as_bytes(), "{flags}");
    }
}
