//! Grey PNG files as levels of 16 bits.

use std::io::Cursor;

use wasm_bindgen::prelude::wasm_bindgen;

use crate::region::zeros;
use crate::{Problem, Result};

/// The level of each pixel of an image that must have this size. Alpha and gamma are ignored.
#[wasm_bindgen]
pub fn decode_png(file: &[u8], width: u32, height: u32) -> Result<Vec<u16>> {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    let found = decoder.read_header_info()?.size();
    if found != (width, height) {
        let (across, down) = found;
        return Err(Problem::new(format!(
            "it is {across}x{down}, but the stack declares {width}x{height}"
        )));
    }
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info()?;
    let (color_type, depth) = reader.output_color_type();
    let (channels, bytes) = (color_type.samples(), depth as usize / 8);
    let pixels = zeros::<[u8; 8]>(u64::from(width) * u64::from(height))?;
    let (count, mut samples) = (pixels.len(), pixels.into_flattened());
    reader.next_frame(&mut samples)?;
    // One or two channels are grey, and three or four are RGB.
    let colors = if channels < 3 { 1 } else { 3 };
    let level =
        |pixel: &[u8]| match pixel.chunks(bytes).take(colors).all(|it| it == &pixel[..bytes]) {
            // A byte twice is the same share of 65535 that it is of 255.
            true => Ok(u16::from_be_bytes([pixel[0], pixel[bytes - 1]])),
            false => Err(Problem::new("it is a colour image; save it as grey")),
        };
    samples.chunks(channels * bytes).take(count).map(level).collect()
}

/// A PNG file of these levels.
#[wasm_bindgen]
pub fn encode_png(levels: &[u16], width: u32, height: u32) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_depth(png::BitDepth::Sixteen);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&Vec::from_iter(levels.iter().flat_map(|it| it.to_be_bytes())))?;
    writer.finish()?;
    Ok(file)
}
