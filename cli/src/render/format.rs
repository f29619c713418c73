//! The file formats, and what each can hold.

use std::io;

use tiff::encoder::{TiffKindBig, TiffKindStandard};

use super::bands::{BAND_SAMPLES, Bands};
use super::encode;
use super::paint::{Painter, Style};
use super::scale::level;
use crate::Result;
use crate::area::Size;
use crate::output::Writer;

/// The longest side of an image. libpng, and so most programs, refuse a longer one.
const MAX_IMAGE_SIDE: u32 = 1_000_000;
// Encoders take whole rows, so a band must hold one.
const _: () = assert!(MAX_IMAGE_SIDE <= BAND_SAMPLES);

/// A classic TIFF has 32-bit offsets. This leaves room for its tables.
const MAX_CLASSIC_TIFF_BYTES: u64 = (1 << 32) - (1 << 24);
// Each row has an offset and a length, and 4 KiB hold the rest.
const _: () = assert!(MAX_CLASSIC_TIFF_BYTES + 8 * MAX_IMAGE_SIDE as u64 + 4096 < 1 << 32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Png,
    R16,
    F32,
    Npy,
    Tiff,
    Exr,
}

impl Format {
    pub const EXTENSIONS: &[(&str, Self)] = &[
        ("png", Self::Png),
        ("r16", Self::R16),
        ("f32", Self::F32),
        ("npy", Self::Npy),
        ("tif", Self::Tiff),
        ("tiff", Self::Tiff),
        ("exr", Self::Exr),
    ];

    pub fn is_integer(self) -> bool {
        matches!(self, Self::Png | Self::R16)
    }

    /// The share of the range below which values make a flat image, if the range matters at all.
    /// It is 8 levels of a byte, or as many of 16 bits as a byte has in all.
    pub fn least_share_of_range(self, style: &Style) -> Option<f64> {
        let is_deep = self == Self::R16 || style.depth() == png::BitDepth::Sixteen;
        let share = if is_deep { 256.0 / 65536.0 } else { 8.0 / 256.0 };
        (self.is_integer() && style.uses_range()).then_some(share)
    }

    /// Checks that the format can hold a region of this size.
    pub fn check(self, size: Size) -> Result {
        let problem = match (self, size.image_size()) {
            (Self::R16 | Self::F32 | Self::Npy, _) => return Ok(()),
            (_, Some(size)) if size.iter().all(|&side| side <= MAX_IMAGE_SIDE) => return Ok(()),
            (_, Some(_)) => format!("has at most {MAX_IMAGE_SIDE} samples on a side"),
            (_, None) => "is one sample thick on some axis".into(),
        };
        Err(format!("--size {size} needs .npy, .f32 or .r16: an image {problem}").into())
    }

    /// The file is at least this long.
    pub fn least_bytes(self, size: Size) -> u64 {
        match self {
            // The best that deflate can do.
            Self::Png => size.samples() / 1032,
            Self::R16 => size.samples() * 2,
            Self::F32 | Self::Npy | Self::Tiff | Self::Exr => size.samples() * 4,
        }
    }

    /// The size must have passed [`check`](Self::check).
    pub fn write(self, bands: Bands<'_>, painter: &Painter, file: &mut Writer) -> io::Result<()> {
        match self {
            Self::Png => encode::png(bands, painter, file),
            Self::R16 => encode::raw(bands, file, |value| {
                level(painter.scale.fraction(value), u16::MAX).to_le_bytes()
            }),
            Self::F32 => encode::raw(bands, file, f32::to_le_bytes),
            Self::Npy => encode::npy(bands, file),
            Self::Tiff => match self.least_bytes(bands.canvas.size()) > MAX_CLASSIC_TIFF_BYTES {
                true => encode::tiff::<TiffKindBig>(bands, file),
                false => encode::tiff::<TiffKindStandard>(bands, file),
            },
            Self::Exr => encode::exr(bands, file),
        }
    }
}
