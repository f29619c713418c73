//! The encoders. Each writes its file as the bands arrive.

use std::io::{self, Seek, Write};

use exr::block::UncompressedBlock;
use exr::block::writer::ChunksWriter;
use exr::meta::BlockDescription;
use exr::meta::attribute::{ChannelDescription, LineOrder, SampleType};
use exr::meta::header::Header;
use tiff::TiffResult;
use tiff::encoder::{Rational, TiffEncoder, TiffKind};
use tiff::tags::{CompressionMethod, PhotometricInterpretation, ResolutionUnit, SampleFormat, Tag};

use super::bands::Bands;
use super::paint::Painter;
use crate::area::Size;

pub fn raw<const N: usize>(
    bands: Bands<'_>,
    mut file: impl Write,
    encode: impl Fn(f32) -> [u8; N],
) -> io::Result<()> {
    let mut encoded = Vec::new();
    bands.for_each(|values| {
        encoded.clear();
        encoded.extend(values.iter().map(|&value| encode(value)));
        file.write_all(encoded.as_flattened())
    })
}

pub fn npy(bands: Bands<'_>, mut file: impl Write) -> io::Result<()> {
    npy_header("<f4", bands.layout.file_size(), &mut file)?;
    raw(bands, file, f32::to_le_bytes)
}

/// A `.npy` is raw samples after this line. `descr` is NumPy's name for their type.
pub fn npy_header(descr: &str, size: Size, mut file: impl Write) -> io::Result<()> {
    // With the 10 bytes before it, this aligns the data to 64 bytes and fits any shape.
    const HEADER_BYTES: u16 = 118;
    let shape = match size {
        Size::Flat([width, height]) => format!("{height}, {width}"),
        Size::Volume([width, height, depth]) => format!("{depth}, {height}, {width}"),
    };
    let header = format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': ({shape})}}");
    file.write_all(b"\x93NUMPY\x01\x00")?;
    file.write_all(&HEADER_BYTES.to_le_bytes())?;
    writeln!(file, "{header:0$}", usize::from(HEADER_BYTES) - 1)
}

/// It has no gamma or colour chunk, by which a reader might change the levels.
pub fn png(bands: Bands<'_>, painter: &Painter, file: impl Write) -> io::Result<()> {
    let [width, height] = image_size(&bands);
    let mut encoder = png::Encoder::new(file, width, height);
    encoder.set_color(painter.color_type());
    encoder.set_depth(painter.depth());
    let mut image = encoder.write_header()?;
    let (mut stream, mut pixels) = (image.stream_writer_with_size(1 << 16)?, Vec::new());
    bands.for_each_part(|part, values| {
        painter.paint(part, values, width as usize, &mut pixels);
        stream.write_all(&pixels)
    })?;
    stream.finish()?;
    Ok(image.finish()?)
}

pub fn tiff<K: TiffKind>(bands: Bands<'_>, file: impl Write + Seek) -> io::Result<()> {
    tiff_directory::<K>(bands, file).map_err(io::Error::other)
}

/// The crate's image encoder always adds a predictor tag, of which libtiff warns in a file without
/// compression. So this lists the tags itself.
fn tiff_directory<K: TiffKind>(bands: Bands<'_>, file: impl Write + Seek) -> TiffResult<()> {
    let [width, height] = image_size(&bands);
    let mut encoder = TiffEncoder::<_, K>::new_generic(file)?;
    let (mut image, mut offsets) = (encoder.image_directory()?, Vec::new());
    bands.for_each(|values| {
        for row in values.chunks(width as usize) {
            offsets
                .push(image.write_data(row).and_then(K::convert_offset).map_err(io::Error::other)?);
        }
        Ok(())
    })?;
    image.write_tag(Tag::StripOffsets, K::convert_slice(&offsets))?;
    image.write_tag(Tag::StripByteCounts, &vec![4 * width; height as usize][..])?;
    for (tag, long) in
        [(Tag::ImageWidth, width), (Tag::ImageLength, height), (Tag::RowsPerStrip, 1)]
    {
        image.write_tag(tag, long)?;
    }
    for (tag, short) in [
        (Tag::SamplesPerPixel, 1),
        (Tag::BitsPerSample, 32),
        (Tag::SampleFormat, SampleFormat::IEEEFP.to_u16()),
        (Tag::Compression, CompressionMethod::None.to_u16()),
        (Tag::PhotometricInterpretation, PhotometricInterpretation::BlackIsZero.to_u16()),
        (Tag::ResolutionUnit, ResolutionUnit::None.to_u16()),
    ] {
        image.write_tag(tag, short)?;
    }
    for tag in [Tag::XResolution, Tag::YResolution] {
        image.write_tag(tag, Rational { n: 1, d: 1 })?;
    }
    image.finish()
}

pub fn exr(bands: Bands<'_>, file: impl Write + Seek) -> io::Result<()> {
    let [width, height] = image_size(&bands).map(|side| side as usize);
    // Readers show a lone Y channel as grey.
    let channels = [ChannelDescription::new("Y", SampleType::F32, true)].into_iter().collect();
    // Without compression, a block is one row.
    let mut header = Header::new("noiseloom".into(), (width, height), channels).with_encoding(
        exr::compression::Compression::Uncompressed,
        BlockDescription::ScanLines,
        LineOrder::Increasing,
    );
    // Some programs would put the layer's name before the channel's.
    header.own_attributes.layer_name = None;
    let written = exr::block::write(file, [header].into_iter().collect(), true, |meta, chunks| {
        let mut blocks = meta.enumerate_ordered_header_block_indices();
        Ok(bands.for_each(|values| {
            let mut rows = values.chunks(width).zip(&mut blocks);
            rows.try_for_each(|(row, (number, index))| {
                let data = row.iter().flat_map(|value| value.to_ne_bytes()).collect();
                let chunk = UncompressedBlock { index, data }.compress_to_chunk(&meta.headers)?;
                chunks.write_chunk(number, chunk)
            })
            .map_err(io::Error::other)
        })?)
    });
    written.map_err(io::Error::other)
}

fn image_size(bands: &Bands<'_>) -> [u32; 2] {
    bands.layout.file_size().image_size().expect("the format has checked the size")
}

#[cfg(test)]
mod tests {
    use noiseloom::prelude::*;
    use noiseloom::{InstructionSet, Threads};
    use tiff::decoder::{Decoder, DecodingResult};
    use tiff::encoder::TiffKindBig;

    use super::*;
    use crate::area::Area;
    use crate::backend::Backend;
    use crate::render::{Canvas, Layout};

    /// The command writes one only from 4 GiB.
    #[test]
    fn a_big_tiff_holds_the_values() {
        let stack = (x() + y() * 10.0).compile().unwrap();
        let backend = &mut Backend::Cpu(InstructionSet::Scalar, Threads::One);
        let canvas = Canvas::Grid(Area::Flat(Region2::new([0.0; 2], [3, 2], 1.0)));
        let layout = Layout::new(canvas.size(), false);
        let mut file = io::Cursor::new(Vec::new());
        tiff::<TiffKindBig>(
            Bands { stack: &stack, backend, canvas, layout, apron: false },
            &mut file,
        )
        .unwrap();
        assert!(file.get_ref()[2..4] == 43_u16.to_ne_bytes());
        file.rewind().unwrap();
        let image = Decoder::new(file).unwrap().read_image().unwrap();
        assert!(matches!(image, DecodingResult::F32(v) if v == [0.0, 1.0, 2.0, 10.0, 11.0, 12.0]));
    }
}
