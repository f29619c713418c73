//! Reads grey images. Alpha, gamma and colour profiles are ignored, since values are not light.

use std::io::{BufRead, Seek};

use exr::prelude::{MetaData, ReadChannels, ReadLayers};
use tiff::ColorType;
use tiff::decoder::{Decoder, DecodingResult, Limits};

use super::grid::Grid;
use crate::Result;

pub fn png(file: impl BufRead + Seek, grid: Grid) -> Result<Vec<f32>> {
    let mut decoder = png::Decoder::new(file);
    let (width, height) = decoder.read_header_info()?.size();
    grid.check_image([width, height].map(u64::from))?;
    // Palettes become their colours, and fewer than 8 bits are stretched to 8.
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info()?;
    let (color_type, depth) = reader.output_color_type();
    let (stride, sample_bytes) = (color_type.samples(), depth as usize / 8);
    grid.check_memory(stride * sample_bytes)?;
    let mut bytes = vec![0; grid.len() * stride * sample_bytes];
    reader.next_frame(&mut bytes)?;
    // One or two samples are grey, and three or four are RGB.
    let colors = if stride < 3 { 1 } else { 3 };
    grey(grid, colors, |pixel, channel| {
        let at = (pixel * stride + channel) * sample_bytes;
        match sample_bytes {
            1 => grid.value(bytes[at], u8::MAX.into()),
            _ => grid.value(u16::from_be_bytes([bytes[at], bytes[at + 1]]), u16::MAX),
        }
    })
}

pub fn tiff(file: impl BufRead + Seek, grid: Grid) -> Result<Vec<f32>> {
    let mut decoder = Decoder::new(file)?;
    let (width, height) = decoder.dimensions()?;
    grid.check_image([width, height].map(u64::from))?;
    let (colors, bits) = match decoder.colortype()? {
        ColorType::Gray(bits @ (8 | 16 | 32 | 64))
        | ColorType::GrayA(bits @ (8 | 16 | 32 | 64))
        | ColorType::Multiband { bit_depth: bits @ (8 | 16 | 32 | 64), num_samples: 2 } => {
            (1, bits)
        }
        ColorType::RGB(bits @ (8 | 16 | 32 | 64)) | ColorType::RGBA(bits @ (8 | 16 | 32 | 64)) => {
            (3, bits)
        }
        other => {
            return Err(format!("it is {other:?}; save it as grey, with 8, 16 or 32 bits").into());
        }
    };
    // The decoder's own limit is below the largest grid. This one has room for an alpha channel.
    let pixel_bytes = (colors + 1) * usize::from(bits / 8);
    grid.check_memory(pixel_bytes)?;
    let mut limits = Limits::default();
    limits.decoding_buffer_size = limits.decoding_buffer_size.max(grid.len() * pixel_bytes);
    limits.intermediate_buffer_size = limits.decoding_buffer_size;
    let mut samples = DecodingResult::U8(Vec::new());
    let layout = decoder.with_limits(limits).read_image_to_buffer(&mut samples)?;
    let count = samples.as_buffer(0).byte_len() / usize::from(bits / 8);
    if count < colors * grid.len() {
        return Err("it has too many channels; save it as grey".into());
    }
    let [pixel_stride, channel_stride] =
        if layout.planes > 1 { [1, grid.len()] } else { [count / grid.len(), 1] };
    grey(grid, colors, |pixel, channel| {
        let at = pixel * pixel_stride + channel * channel_stride;
        match &samples {
            DecodingResult::U8(all) => grid.value(all[at], u8::MAX.into()),
            DecodingResult::U16(all) => grid.value(all[at], u16::MAX),
            DecodingResult::U32(all) => all[at] as f32,
            DecodingResult::U64(all) => all[at] as f32,
            DecodingResult::I8(all) => all[at].into(),
            DecodingResult::I16(all) => all[at].into(),
            DecodingResult::I32(all) => all[at] as f32,
            DecodingResult::I64(all) => all[at] as f32,
            DecodingResult::F16(all) => all[at].into(),
            DecodingResult::F32(all) => all[at],
            DecodingResult::F64(all) => all[at] as f32,
        }
    })
}

/// Reads the first layer's `Y`, or its `R`, `G` and `B`, or else its only channel.
pub fn exr(mut file: impl BufRead + Seek, grid: Grid) -> Result<Vec<f32>> {
    let headers = MetaData::read_from_buffered(&mut file, false)?.headers;
    let header = headers.iter().find(|header| !header.deep).ok_or("it has only deep layers")?;
    grid.check_image([header.layer_size.width() as u64, header.layer_size.height() as u64])?;
    grid.check_memory(header.channels.bytes_per_pixel)?;
    let names = Vec::from_iter(header.channels.list.iter().map(|it| it.name.to_string()));
    // A channel's name may start with that of its layer.
    let is_color = |name: &str| matches!(name.rsplit('.').next(), Some("Y" | "R" | "G" | "B"));
    let colors =
        Vec::from_iter((0..names.len()).filter(|&at| names.len() == 1 || is_color(&names[at])));
    if colors.is_empty() {
        return Err(format!("it has the channels {names:?}; save just the one to use").into());
    }
    file.rewind()?;
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels();
    let image = reader.first_valid_layer().all_attributes().from_buffered(file)?;
    let channels = image.layer_data.channel_data.list;
    grey(grid, colors.len(), |pixel, channel| {
        channels[colors[channel]].sample_data.value_by_flat_index(pixel).to_f32()
    })
}

/// The one value of each pixel, if `value(pixel, channel)` is the same in all its `colors`.
fn grey(grid: Grid, colors: usize, value: impl Fn(usize, usize) -> f32) -> Result<Vec<f32>> {
    let mut values = Vec::with_capacity(grid.len());
    for pixel in 0..grid.len() {
        let first = value(pixel, 0);
        if (1..colors).any(|channel| value(pixel, channel).to_bits() != first.to_bits()) {
            let width = grid.size.image_size().map_or(1, |[width, _]| width as usize);
            let (column, row) = (pixel % width, pixel / width);
            return Err(format!(
                "it is a colour image, whose channels differ in column {column} of row {row}; \
                 save it as grey"
            )
            .into());
        }
        values.push(first);
    }
    Ok(values)
}
