//! Files that `render` wrote, files as other programs save them, and files that do not fit.

use std::fs;
use std::io::{BufWriter, Cursor, Write};
use std::ops::RangeInclusive;

use clap::Parser;
use noiseloom::prelude::*;
use noiseloom::{DataDeclaration, InstructionSet, Threads};
use png::{BitDepth, ColorType};
use tiff::encoder::{Compression, TiffEncoder, colortype};

use super::Args;
use crate::area::Area;
use crate::backend::Backend;
use crate::output;
use crate::render::{Bands, Canvas, Format, Layout, Scale, Style};

#[derive(Parser)]
struct Flags {
    #[command(flatten)]
    data: Args,
    #[command(flatten)]
    style: Style,
    /// A flag of [`Style`] names this one.
    #[arg(long)]
    range: bool,
}

fn flags(arguments: &[&str]) -> Flags {
    Flags::try_parse_from(["test"].iter().chain(arguments)).unwrap()
}

fn grid<const D: usize>(size: [u32; D], range: RangeInclusive<f32>) -> DataDeclaration {
    Data::new("map", size).range(range).declaration()
}

/// Reads these bytes from a file with this extension.
fn read(extension: &str, bytes: &[u8], grid: &DataDeclaration) -> Result<Vec<f32>, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(format!("a=b.{extension}"));
    fs::write(&path, bytes).unwrap();
    let data = flags(&["--data", &format!("map={}", path.display())]).data;
    assert!(data.paths().eq([path.as_path()]));
    let mut grids = data.read(std::slice::from_ref(grid)).map_err(|error| error.to_string())?;
    assert!(grids.len() == 1 && grids[0].0 == "map");
    Ok(grids.remove(0).1)
}

const RANGE: RangeInclusive<f32> = -0.7..=0.3;

/// The file that `render` makes of noise that overshoots [`RANGE`], and that noise.
fn rendered(extension: &str, style: &[&str], area: Area) -> (Vec<u8>, Vec<f32>) {
    let stack = (Noise::value().frequency(0.9) * 0.8).compile().unwrap();
    let backend = &mut Backend::Cpu(InstructionSet::Scalar, Threads::One);
    let (canvas, mut values) = (Canvas::Grid(area), vec![0.0; area.samples() as usize]);
    canvas.fill(backend, &stack, &mut values).unwrap();

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(format!("a.{extension}"));
    let format = output::format_of(&path, Format::EXTENSIONS).unwrap();
    let layout = Layout::new(area.size(), false);
    let bands = Bands { stack: &stack, backend, canvas, layout, apron: false };
    let painter = flags(style).style.painter(RANGE.into(), 1.0);
    let mut file = BufWriter::new(fs::File::create(&path).unwrap());
    format.write(bands, &painter, &mut file).unwrap();
    file.flush().unwrap();
    (fs::read(path).unwrap(), values)
}

fn flat(size: [u32; 2]) -> (Area, DataDeclaration) {
    (Area::Flat(Region2::new([0.0; 2], size, 1.0)), grid(size, RANGE))
}

fn volume(size: [u32; 3]) -> (Area, DataDeclaration) {
    (Area::Volume(Region3::new([0.0; 3], size, 1.0)), grid(size, RANGE))
}

#[test]
fn every_format_that_render_writes_comes_back() {
    let deep: &[&str] = &["--bits", "16"];
    let shapes =
        [flat([7, 5]), flat([1, 9]), volume([6, 1, 4]), volume([1, 3, 5]), volume([4, 3, 2])];
    let mut count = 0;
    for (area, grid) in shapes {
        let plain = Format::EXTENSIONS.iter().map(|&(name, format)| (name, format, &[][..]));
        for (extension, format, style) in plain.chain([("png", Format::Png, deep)]) {
            if format.check(area.size()).is_err() {
                continue;
            }
            let (file, values) = rendered(extension, style, area);
            let found = read(extension, &file, &grid).unwrap();
            count += 1;
            if !format.is_integer() {
                assert_eq!(found, values, "{extension} of {}", area.size());
                continue;
            }
            let top = if format == Format::Png && style.is_empty() { 255.0 } else { 65535.0 };
            assert_eq!(found.len(), values.len());
            for (found, value) in found.into_iter().zip(values) {
                let error = (found - value.clamp(*RANGE.start(), *RANGE.end())).abs();
                assert!(error * top < 0.51 && RANGE.contains(&found), "{extension}: {found}");
            }
        }
    }
    assert_eq!(count, 4 * 8 + 3);
}

#[test]
fn every_level_is_in_the_range_and_is_written_as_itself_again() {
    for range in [RANGE, -1e30..=1e30, -1e30..=1e-30, 0.1..=8848.86, -11034.0..=-0.0] {
        let scale = Scale::from(range.clone());
        for top in [255, u16::MAX] {
            assert_eq!(scale.value(0, top)..=scale.value(top, top), range);
            for level in 0..=top {
                let value = scale.value(level, top);
                let again = (scale.fraction(value) * f64::from(top)).round();
                assert!(
                    range.contains(&value) && again == f64::from(level),
                    "{level} of {range:?}"
                );
            }
        }
    }
    let ids = Scale::from(-128.0..=127.0);
    assert!((0..=255).all(|level| ids.value(level, 255) == f32::from(level) - 128.0));
}

/// An image of 2 by 1 pixels.
fn png(color_type: ColorType, depth: BitDepth, palette: &[u8], pixels: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 2, 1);
    encoder.set_color(color_type);
    encoder.set_depth(depth);
    encoder.set_source_gamma(png::ScaledFloat::new(0.45455));
    if !palette.is_empty() {
        encoder.set_palette(palette);
        encoder.set_trns(&[7][..]);
    }
    encoder.write_header().unwrap().write_image_data(pixels).unwrap();
    file
}

#[test]
fn a_grey_png_may_be_saved_in_any_colour_type() {
    use BitDepth::{Eight, Sixteen, Two};
    for file in [
        png(ColorType::Grayscale, Two, &[], &[0b0111_0000]),
        png(ColorType::GrayscaleAlpha, Eight, &[], &[85, 0, 255, 9]),
        png(ColorType::Rgb, Eight, &[], &[85, 85, 85, 255, 255, 255]),
        png(ColorType::Rgba, Sixteen, &[], &[[85; 6].as_slice(), &[1, 2], &[255; 8]].concat()),
        png(ColorType::Indexed, Two, &[255, 255, 255, 9, 0, 0, 85, 85, 85], &[0b1000_0000]),
    ] {
        assert_eq!(read("PNG", &file, &grid([2, 1], 0.0..=3.0)), Ok(vec![1.0, 3.0]));
    }
}

fn npy(descr: &str, order: &str, shape: &str, bytes: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': ({shape}), }}");
    [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes(), bytes].concat()
}

#[test]
fn an_npy_may_have_any_type_of_number_and_byte_order() {
    for (descr, bytes) in [
        ("<f8", [-1.0, 3.0].map(f64::to_le_bytes).concat()),
        (">f8", [-1.0, 3.0].map(f64::to_be_bytes).concat()),
        (">f4", [-1.0, 3.0].map(f32::to_be_bytes).concat()),
        ("<f2", vec![0x00, 0xbc, 0x00, 0x42]),
        ("<i8", [-1, 3].map(i64::to_le_bytes).concat()),
        (">i2", [-1, 3].map(i16::to_be_bytes).concat()),
    ] {
        let found = read("npy", &npy(descr, "False", "1, 2", &bytes), &grid([2, 1], -1.0..=3.0));
        assert_eq!(found, Ok(vec![-1.0, 3.0]), "{descr}");
    }
    // Unlike an image's levels, these are not spread over the range.
    for (descr, bytes, expected) in [
        ("<u2", &[1, 2][..], 513.0),
        (">u2", &[1, 2], 258.0),
        ("|u1", &[3], 3.0),
        ("|b1", &[1], 1.0),
    ] {
        let found = read("npy", &npy(descr, "False", "1,", bytes), &grid([1, 1], 0.0..=999.0));
        assert_eq!(found, Ok(vec![expected]));
    }
}

#[test]
fn an_npy_in_fortran_order_has_x_slowest() {
    let values = |shape, bytes: &[u8], grid| read("npy", &npy("|u1", "True", shape, bytes), &grid);
    let counting = |count: u8| Ok((0..count).map(f32::from).collect());
    assert_eq!(values("2, 3", &[0, 3, 1, 4, 2, 5], grid([3, 2], 0.0..=255.0)), counting(6));
    assert_eq!(values("2, 3", &[0, 3, 1, 4, 2, 5], grid([3, 1, 2], 0.0..=255.0)), counting(6));
    let bytes = [0, 6, 3, 9, 1, 7, 4, 10, 2, 8, 5, 11];
    assert_eq!(values("2, 2, 3", &bytes, grid([3, 2, 2], 0.0..=255.0)), counting(12));
}

/// An image of 2 by 1 pixels.
fn tiff<C: colortype::ColorType>(compression: Compression, samples: &[C::Inner]) -> Vec<u8>
where
    [C::Inner]: tiff::encoder::TiffValue,
{
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap().with_compression(compression);
    encoder.write_image::<C>(2, 1, samples).unwrap();
    file.into_inner()
}

/// An image of 2 by 1 pixels, compressed, with half floats.
fn exr(channels: &[(&str, [f32; 2])]) -> Vec<u8> {
    use exr::prelude::*;
    let channel = |&(name, values): &(&str, [f32; 2])| {
        AnyChannel::new(name, FlatSamples::F16(values.map(f16::from_f32).to_vec()))
    };
    let channels = AnyChannels::sort(channels.iter().map(channel).collect());
    let image = Image::from_encoded_channels((2, 1), Encoding::SMALL_LOSSLESS, channels);
    let mut file = Cursor::new(Vec::new());
    image.write().to_buffered(&mut file).unwrap();
    file.into_inner()
}

#[test]
fn a_tiff_or_exr_may_be_compressed_and_have_other_channels() {
    let (values, other) = ([1.0, 3.0], [0.5, 0.25]);
    let deflate = Compression::Deflate(Default::default());
    for (extension, file) in [
        ("tif", tiff::<colortype::Gray16>(Compression::Lzw, &[21845, 65535])),
        ("tif", tiff::<colortype::GrayI16>(deflate, &[1, 3])),
        ("tif", tiff::<colortype::Gray64Float>(Compression::Uncompressed, &[1.0, 3.0])),
        (
            "tif",
            tiff::<colortype::RGBA8>(Compression::Packbits, &[85, 85, 85, 0, 255, 255, 255, 9]),
        ),
        ("exr", exr(&[("height", values)])),
        ("exr", exr(&[("Y", values), ("A", other)])),
        ("exr", exr(&[("v.R", values), ("v.G", values), ("v.B", values), ("v.A", other)])),
    ] {
        assert_eq!(read(extension, &file, &grid([2, 1], 0.0..=3.0)), Ok(values.to_vec()));
    }
}

#[test]
fn a_file_that_does_not_hold_one_number_for_each_place_is_refused() {
    let colour = "colour image, whose channels differ in column 1 of row 0";
    let (pixels, [grey, red]) = ([4, 4, 4, 4, 4, 5], [[1.0, 1.0], [1.0, 2.0]]);
    for (extension, file, cause) in [
        ("png", png(ColorType::Rgb, BitDepth::Eight, &[], &pixels), colour),
        ("png", png(ColorType::Indexed, BitDepth::Eight, &pixels, &[0, 1]), colour),
        ("tif", tiff::<colortype::RGB8>(Compression::Uncompressed, &pixels), colour),
        ("tif", tiff::<colortype::CMYK8>(Compression::Uncompressed, &[0; 8]), "CMYK"),
        ("exr", exr(&[("R", red), ("G", grey), ("B", grey)]), colour),
        ("exr", exr(&[("u", grey), ("v", grey)]), "the channels [\"u\", \"v\"]"),
        ("npy", npy("<c8", "False", "2,", &[0; 16]), "its type is '<c8'"),
        ("npy", npy("<f4", "False", "2,", &[0; 7]), "ends after 1 of its values"),
        ("npy", npy("<f4", "False", "99999, 99999", &[]), "its shape is [99999, 99999]"),
        ("jpg", Vec::new(), "must end in one of .png"),
    ] {
        let message = read(extension, &file, &grid([2, 1], 0.0..=3.0)).unwrap_err();
        assert!(message.starts_with("--data \"map\"") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_file_of_the_wrong_size_is_refused_by_name() {
    for &(extension, format) in Format::EXTENSIONS {
        let (file, _) = rendered(extension, &[], flat([3, 2]).0);
        let turned = (!matches!(format, Format::R16 | Format::F32)).then(|| flat([2, 3]));
        for (area, grid) in [flat([8192, 8192]), volume([3, 2, 2])].into_iter().chain(turned) {
            let message = read(extension, &file, &grid).unwrap_err();
            let cause = format!("the stack declares {}", area.size());
            assert!(message.starts_with("--data \"map\"") && message.contains(&cause), "{message}");
        }
    }
}

#[test]
fn a_file_cut_off_anywhere_is_refused_or_has_lost_no_value() {
    let (area, grid) = flat([3, 2]);
    for (extension, _) in Format::EXTENSIONS {
        let (file, _) = rendered(extension, &[], area);
        let whole = read(extension, &file, &grid).unwrap();
        for end in 0..file.len() {
            match read(extension, &file[..end], &grid) {
                Ok(values) => assert_eq!(values, whole, "{end} bytes of {extension}"),
                Err(message) => assert!(message.contains("cannot read"), "{message}"),
            }
        }
    }
}

#[test]
fn a_flag_must_name_a_grid_once_and_a_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.f32"), [0; 4]).unwrap();
    fs::create_dir(folder.path().join("folder.png")).unwrap();
    let flag = |name: &str, file| format!("--data={name}={}", folder.path().join(file).display());
    let refusal = |arguments: &[&str], grids: &[DataDeclaration]| {
        flags(arguments).data.read(grids).unwrap_err().to_string()
    };
    let (good, grids) = (flag("map", "a.f32"), [grid([1, 1], RANGE)]);
    assert!(refusal(&[&good, &good], &grids).contains("more than once"));
    assert!(refusal(&[&good], &[]).ends_with("data \"map\"; they read none"));
    assert!(refusal(&[&flag("mop", "a.f32")], &grids).ends_with("\"mop\"; they read \"map\""));
    assert!(refusal(&[&flag("map", "missing.png")], &grids).contains("missing.png"));
    assert!(refusal(&[&flag("map", "folder.png")], &grids).contains("it is not a file"));
    for text in ["a.png", "=a.png", "map="] {
        assert!(Flags::try_parse_from(["test", "--data", text]).is_err(), "{text}");
    }
}
