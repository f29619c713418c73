//! Block ids in place of values, as a `.npy` of integers.

use std::io::{self, Write};

use noiseloom::{BlockId, Stack, block_id};

use super::{Bands, Canvas, Format, encode};
use crate::Result;
use crate::area::{Area, Size};
use crate::backend::Backend;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum IdType {
    U8,
    U16,
}

impl IdType {
    pub fn bytes(self) -> usize {
        match self {
            Self::U8 => 1,
            Self::U16 => 2,
        }
    }

    /// How many ids it holds.
    pub fn capacity(self) -> u32 {
        1 << (8 * self.bytes())
    }
}

#[derive(clap::Args, Clone, Copy)]
#[command(next_help_heading = "Block ids")]
pub struct IdFlags {
    /// Round the values to whole numbers of this type, for a .npy
    #[arg(long, value_name = "TYPE", ignore_case = true)]
    ids: Option<IdType>,
    /// Clamp the ids to 0 to N - 1 [default: refuse a value that the type cannot hold]
    #[arg(long, value_name = "N", requires = "ids", allow_negative_numbers = true)]
    palette: Option<u64>,
}

impl IdFlags {
    /// The ids that the flags ask for, if any.
    pub fn ids(self, format: Format) -> Result<Option<Ids>> {
        let Some(kind) = self.ids else { return Ok(None) };
        if format != Format::Npy {
            return Err("--ids is for .npy files only; for a picture, use --colormap ids".into());
        }
        let (bits, most) = (8 * kind.bytes(), kind.capacity());
        match self.palette.unwrap_or(most.into()) {
            palette if (1..=most.into()).contains(&palette) => {
                Ok(Some(Ids { kind, palette: palette as u32, clamps: self.palette.is_some() }))
            }
            palette => Err(format!(
                "--palette: a palette of u{bits} ids must have from 1 to {most} entries, not {palette}"
            )
            .into()),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Ids {
    kind: IdType,
    palette: u32,
    /// Whether a value past the palette takes the nearest id, or is an error.
    clamps: bool,
}

impl Ids {
    pub fn least_bytes(self, size: Size) -> u64 {
        size.samples().saturating_mul(self.kind.bytes() as u64)
    }

    pub fn write(self, bands: Bands<'_>, file: impl Write) -> io::Result<()> {
        match self.kind {
            IdType::U8 => self.write_as(bands, file, "|u1", u8::to_le_bytes),
            IdType::U16 => self.write_as(bands, file, "<u2", u16::to_le_bytes),
        }
    }

    fn write_as<T: BlockId + Default, const N: usize>(
        self,
        bands: Bands<'_>,
        mut file: impl Write,
        descr: &str,
        to_bytes: impl Fn(T) -> [u8; N],
    ) -> io::Result<()> {
        encode::npy_header(descr, bands.layout.file_size(), &mut file)?;
        let (mut values, mut encoded) = (Vec::new(), Vec::new());
        bands.for_each_filled(
            |band, backend, stack, ids| self.fill(band, backend, stack, ids, &mut values),
            |_, ids| {
                encoded.clear();
                encoded.extend(ids.iter().map(|&id| to_bytes(id)));
                file.write_all(encoded.as_flattened())
            },
        )
    }

    /// `values` is room for floats, which are needed unless the library can fill the ids itself.
    fn fill<T: BlockId + Default>(
        self,
        band: Canvas,
        backend: &mut Backend,
        stack: &Stack,
        ids: &mut [T],
        values: &mut Vec<f32>,
    ) -> Result {
        if let Canvas::Grid(Area::Volume(region)) = band
            && let bounds = stack.bounds_in(region)?
            && self.accepts(*bounds.start())
            && self.accepts(*bounds.end())
        {
            return backend.fill_ids(stack, ids, self.palette, region);
        }
        values.resize(ids.len(), 0.0);
        band.fill(backend, stack, values)?;
        if let Some(&value) = values.iter().find(|&&value| !self.accepts(value)) {
            return Err(self.refusal(stack, value).into());
        }
        for (id, &value) in ids.iter_mut().zip(&*values) {
            // The palette fits the type.
            *id = T::try_from(block_id(value, self.palette)).unwrap_or_default();
        }
        Ok(())
    }

    fn accepts(self, value: f32) -> bool {
        self.clamps || (-0.5..self.palette as f32 - 0.5).contains(&value)
    }

    fn refusal(self, stack: &Stack, value: f32) -> String {
        let (output, last) = (stack.output_names().next().unwrap_or_default(), self.palette - 1);
        let wider = Self { palette: IdType::U16.capacity(), ..self };
        let cure = if wider.accepts(value) { "use --ids u16" } else { "choose another --output" };
        format!(
            "the output {output:?} has the value {value}, which rounds to no id from 0 to {last}; \
             {cure}, or clamp the ids with --palette N"
        )
    }
}
