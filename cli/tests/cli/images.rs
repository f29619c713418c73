//! Integer formats, shading and previews.

mod planets;

use crate::support::{Folder, Image, repository};

/// The channels of the pixels that `flags` make of an expression.
fn channels(value: &str, flags: &str) -> Vec<u8> {
    let folder = Folder::new();
    folder.expression("a.toml", value);
    Image::decode(&folder.make(&format!("render a.toml {flags} -o a.png"))).bytes
}

#[test]
fn integers_are_clamped_and_rounded_to_nearest() {
    let folder = Folder::new();
    folder.expression("a.toml", "x");
    let make = |rest: &str| {
        folder.make(&format!("render a.toml --size 7x1 --origin -3,0 --range -2,2 {rest}"))
    };
    let levels: [u16; 7] = [0, 0, 16384, 32768, 49151, 65535, 65535];
    assert_eq!(make("-o a.r16"), levels.map(u16::to_le_bytes).concat());
    assert_eq!(
        Image::decode(&make("--bits 16 -o a.png")).bytes,
        levels.map(u16::to_be_bytes).concat()
    );
    assert_eq!(Image::decode(&make("-o a.png")).bytes, [0, 0, 64, 128, 191, 255, 255]);
}

#[test]
fn a_png_has_no_chunk_by_which_a_reader_would_change_its_levels() {
    let folder = Folder::new();
    for flags in ["", "--bits 16", "--normal-map opengl"] {
        let file = folder.make(&format!("render islands.toml --size 8x8 {flags} -o a.png"));
        let reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
        let info = reader.info();
        assert!(info.gamma().is_none() && info.srgb.is_none() && info.icc_profile.is_none());
    }
}

#[test]
fn the_first_row_is_the_regions_first() {
    assert_eq!(channels("x + 10 * y", "--size 2x2 --range 0,255"), [0, 1, 10, 11]);
}

#[test]
fn a_flipped_image_has_the_same_rows_from_the_bottom_up() {
    let folder = Folder::new();
    // The first has several bands.
    for size in ["700x500", "9x1x5", "1x9x5", "1x7"] {
        let make = |flag: &str| {
            Image::decode(&folder.make(&format!("render fbm-value.toml --size {size} {flag}")))
        };
        // Green points up the image, so flipping the rows swaps the two styles.
        for (flipped, upright) in [
            ("--bits 16", "--bits 16"),
            ("--normal-map opengl --height-scale 50", "--normal-map directx --height-scale 50"),
        ] {
            let Image { size: [_, height], bytes } = make(&format!("{upright} -o a.png"));
            let rows = Vec::from_iter(bytes.chunks(bytes.len() / height).rev()).concat();
            assert!(rows != bytes, "{size} {upright} is symmetric");
            assert!(make(&format!("{flipped} --flip -o a.png")).bytes == rows, "{size} {flipped}");
        }
    }
}

#[test]
fn y_is_up_on_request_in_every_format() {
    let folder = Folder::new();
    folder.expression("a.toml", "(x + z) * (x + z) * 0.001 + y * y * 0.01");
    for (region, width, height) in [
        ("--size 5x3 --plane xy", 5, 3),
        ("--size 3x5 --plane yz", 5, 3),
        ("--size 5x3x1", 5, 3),
        // It has several bands.
        ("--size 1x500x600", 600, 500),
    ] {
        let flipped = format!("({} - y)", height - 1);
        folder.expression("b.toml", &format!("x * x * 0.001 + {flipped} * {flipped} * 0.01"));
        let depth = if region.contains("plane") { "" } else { "x1" };
        for ending in [
            "--range 0,3000 --bits 16 -o a.png",
            "--normal-map opengl -o a.png",
            "--range 0,3000 -o a.r16",
            "-o a.f32",
            "-o a.npy",
            "-o a.tif",
            "-o a.exr",
        ] {
            let found = folder.make(&format!("render a.toml {region} --y-up {ending}"));
            let expected = format!("render b.toml --size {width}x{height}{depth} {ending}");
            assert!(found == folder.make(&expected), "{region} {ending}");
        }
    }
}

#[test]
fn an_id_has_one_colour_whatever_else_the_image_holds() {
    let pixels = channels("x", "--size 257x1 --colormap ids");
    let colors = pixels.as_chunks::<3>().0;
    assert_eq!(std::collections::HashSet::<_>::from_iter(colors).len(), 257);
    for (value, id) in [("7", 7), ("clamp(x + 2.4, 0, 1000)", 2), ("x * 1000", 0)] {
        assert_eq!(channels(value, "--size 1x1 --colormap ids"), colors[id], "{value}");
    }
    let deep = channels("7", "--size 1x1 --colormap ids --bits 16");
    assert_eq!(deep, colors[7].map(|channel| [channel; 2]).concat());
}

#[test]
fn the_default_range_is_the_declared_one_or_else_the_implied_one() {
    let folder = Folder::new();
    let make = |flags: &str| {
        folder.make(&format!("render climate.toml --size 20x20 --step 9 {flags} -o a.r16"))
    };
    assert_eq!(make(""), make("--range -256,256"));
    assert_eq!(channels("clamp(x, 0, 5)", "--size 3x1"), [0, 51, 102]);
    assert_eq!(channels("7", "--size 1x1"), [128]);
}

#[test]
fn a_split_region_gives_the_same_pixels() {
    let folder = Folder::new();
    for ending in [
        "-o a.png",
        "--bits 16 -o a.png",
        "--colormap heat -o a.png",
        "--colormap terrain --shade --height-scale 40 -o a.png",
        "--shade --bits 16 --height-scale 40 -o a.png",
        "--normal-map opengl --bits 16 --height-scale 40 -o a.png",
        "-o a.r16",
        "-o a.tif",
        "-o a.exr",
    ] {
        for is_slice in [false, true] {
            let make = |[x, y]: [usize; 2], size @ [width, height]: [usize; 2]| {
                let [x, y] = [x, y].map(|index| index as f64 * 2.5 - 20.0);
                let region = match is_slice {
                    true => format!("--size {width}x1x{height} --origin {x},3,{y}"),
                    false => format!("--size {width}x{height} --origin {x},{y}"),
                };
                let bytes =
                    folder.make(&format!("render warped.toml --step 2.5 {region} {ending}"));
                if ending.ends_with("r16") { Image { size, bytes } } else { Image::decode(&bytes) }
            };
            let whole = make([0, 0], [37, 19]);
            assert!(whole.crop([0, 0], [9, 9]) != whole.crop([20, 10], [9, 9]), "{ending} is flat");
            for (first, size) in [([0, 0], [11, 7]), ([11, 0], [26, 7]), ([0, 7], [37, 12])] {
                assert_eq!(make(first, size), whole.crop(first, size), "{ending} at {first:?}");
            }
        }
    }
}

#[test]
fn shading_has_no_seam_between_bands() {
    let folder = Folder::new();
    let make = |region: &str| {
        let flags = "--shade --height-scale 50 -o a.png";
        Image::decode(&folder.make(&format!("render fbm-value.toml {region} {flags}")))
    };
    // The second band starts at row 1024.
    let across = make("--size 4096x1030").crop([0, 1020], [4096, 10]);
    assert!(across == make("--size 4096x10 --origin 0,1020"));
}

#[test]
fn a_normal_map_leans_away_from_rising_ground() {
    // A slope of 3/4 has the normal (-0.6, 0.8), whatever the step.
    let normal =
        |value, style| channels(value, &format!("--size 1x1 --step 4 --normal-map {style}"));
    assert_eq!(normal("x * 0.75", "opengl"), [51, 128, 230]);
    assert_eq!(normal("y * 0.75", "opengl"), [128, 204, 230]);
    assert_eq!(normal("y * 0.75", "directx"), [128, 51, 230]);
    assert_eq!(normal("x", "opengl --height-scale -0.75"), [204, 128, 230]);
}

#[test]
fn hills_are_lit_from_the_top_left() {
    let grey = |value| channels(value, "--size 1x1 --range -1,1 --shade")[0];
    assert_eq!(grey("0"), 128);
    assert!(grey("x") > 128 && grey("y") > 128 && grey("-x") < 128 && grey("-y") < 128);
}

#[test]
fn the_terrain_map_has_its_shore_in_the_middle_of_the_range() {
    let pixels = channels("x", "--size 201x1 --origin -100,0 --range -100,100 --colormap terrain");
    let (sea, land) = pixels.as_chunks::<3>().0.split_at(100);
    assert!(sea.iter().all(|[red, _, blue]| blue > red));
    assert_eq!((land[0], land[100]), ([0xf0, 0xe3, 0xb2], [0xff; 3]));
}

#[test]
fn a_preview_shows_the_solid_cells_and_nothing_else() {
    let folder = Folder::new();
    // The number of drawn pixels in the left and right halves.
    let halves = |density: &str| {
        folder.expression("a.toml", density);
        let flags = "--side 8 --amplitude 1 --vertical-scale 0";
        let Image { size: [width, _], bytes } =
            Image::decode(&folder.make(&format!("terrain a.toml {flags} -o a.png")));
        let mut drawn = [0; 2];
        for (index, pixel) in bytes.chunks(3).enumerate() {
            drawn[index % width / (width / 2)] += usize::from(pixel != &bytes[..3]);
        }
        drawn
    };
    assert_eq!(halves("-1"), [0, 0]);
    let ([full, same], [low, _]) = (halves("1"), halves("2 - y"));
    assert!(full == same && 0 < low && low < full);
    let ([left, right], mirrored) = (halves("x - z - 2"), halves("z - x - 2"));
    assert_eq!((left, mirrored), (0, [right, 0]));
    assert!(right > 0);
}

#[test]
fn the_manual_shows_each_node_as_it_is() {
    let (folder, docs) = (Folder::new(), repository().join("docs"));
    std::fs::copy(docs.join("gallery.toml"), folder.path("gallery.toml")).unwrap();
    let (gallery, page) =
        (folder.stack("gallery.toml"), std::fs::read_to_string(docs.join("nodes.md")).unwrap());
    folder.make("render gallery.toml --output white.png --size 8x8 --step 8 -o cells.npy");
    for file in gallery.output_names() {
        let drawn = folder.make(&format!("render gallery.toml --output {file} --plane xy --size 64x64 --origin -128,-128 --step 4 --data cells=cells.npy -o a.png"));
        let shown = std::fs::read(docs.join("images/nodes").join(file)).unwrap();
        assert!(
            Image::decode(&drawn) == Image::decode(&shown),
            "{file} is stale: run scripts/draw-pictures"
        );
        assert!(page.contains(&format!("(images/nodes/{file})")), "nodes.md does not show {file}");
    }
}
