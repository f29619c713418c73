//! Reads the formats that hold any number of dimensions.

use std::io::{self, Read};

use npyz::half::f16;
use npyz::{DType, Deserialize, NpyFile, NpyHeader, Order, TypeChar};

use super::grid::Grid;
use crate::Result;
use crate::area::Size;

/// NumPy writes 128 bytes for an array of numbers. The parser recurses, so a damaged header must
/// not be a long one.
const MOST_HEADER_BYTES: u64 = 1024;

/// A file of `length` bytes, with `N` for each value and nothing else.
pub fn raw<const N: usize>(
    mut file: impl Read,
    length: u64,
    grid: Grid,
    decode: impl Fn([u8; N]) -> f32,
) -> Result<Vec<f32>> {
    let (size, expected) = (grid.size, grid.size.samples() * N as u64);
    if length != expected {
        return Err(format!(
            "it has {length} bytes, but the stack declares {size}, which takes {expected}"
        )
        .into());
    }
    grid.check_memory(N)?;
    let mut encoded = vec![[0; N]; grid.len()];
    file.read_exact(encoded.as_flattened_mut())?;
    Ok(encoded.into_iter().map(decode).collect())
}

pub fn npy(mut file: impl Read, grid: Grid) -> Result<Vec<f32>> {
    let header = NpyHeader::from_reader(file.by_ref().take(MOST_HEADER_BYTES))
        .map_err(|error| format!("it does not start as a NumPy array of numbers: {error}"))?;
    check_shape(header.shape(), grid.size)?;
    grid.check_memory(0)?;
    let (dtype, array) = (header.dtype(), NpyFile::with_header(header, file));
    let kind = match &dtype {
        DType::Plain(plain) => Some((plain.type_char(), plain.size_field())),
        DType::Array(..) | DType::Record(_) => None,
    };
    match kind {
        Some((TypeChar::Bool, 1)) => items(array, grid, |it: bool| it.into()),
        Some((TypeChar::Uint, 1)) => items(array, grid, |it: u8| it.into()),
        Some((TypeChar::Uint, 2)) => items(array, grid, |it: u16| it.into()),
        Some((TypeChar::Uint, 4)) => items(array, grid, |it: u32| it as f32),
        Some((TypeChar::Uint, 8)) => items(array, grid, |it: u64| it as f32),
        Some((TypeChar::Int, 1)) => items(array, grid, |it: i8| it.into()),
        Some((TypeChar::Int, 2)) => items(array, grid, |it: i16| it.into()),
        Some((TypeChar::Int, 4)) => items(array, grid, |it: i32| it as f32),
        Some((TypeChar::Int, 8)) => items(array, grid, |it: i64| it as f32),
        Some((TypeChar::Float, 2)) => items(array, grid, f16::to_f32),
        Some((TypeChar::Float, 4)) => items(array, grid, |it: f32| it),
        Some((TypeChar::Float, 8)) => items(array, grid, |it: f64| it as f32),
        _ => Err(format!("its type is {}; save it as float32", dtype.descr()).into()),
    }
}

/// Axes of one value do not count, so an image's shape suits a slice, and a slice's an image.
fn check_shape(shape: &[u64], size: Size) -> Result {
    let expected = match size {
        Size::Flat([width, height]) => vec![height, width],
        Size::Volume([width, height, depth]) => vec![depth, height, width],
    };
    let sides = expected.iter().copied().map(u64::from).filter(|&side| side != 1);
    if sides.eq(shape.iter().copied().filter(|&side| side != 1)) {
        return Ok(());
    }
    Err(format!("its shape is {shape:?}, but the stack declares {size}, which is {expected:?}")
        .into())
}

/// The values of an array of the grid's shape, with x fastest.
fn items<T: Deserialize>(
    array: NpyFile<impl Read>,
    grid: Grid,
    decode: impl Fn(T) -> f32,
) -> Result<Vec<f32>> {
    let [width, height, depth] = grid.size.extent().map(|side| side as usize);
    let (order, mut values) = (array.order(), vec![0.0; grid.len()]);
    for (index, item) in array.data::<T>()?.enumerate() {
        let place = match order {
            Order::C => index,
            Order::Fortran => {
                let (x, y, z) = (index / depth / height, index / depth % height, index % depth);
                (z * height + y) * width + x
            }
        };
        values[place] = decode(item.map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => format!("it ends after {index} of its values"),
            _ => error.to_string(),
        })?);
    }
    Ok(values)
}
