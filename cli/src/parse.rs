//! The parsers of flags' values.

use std::ops::RangeInclusive;
use std::str::FromStr;

use noiseloom::{Bricks, Lod};

use crate::area::Size;

pub fn finite<T: FromStr + Copy + Into<f64>>(text: &str) -> Result<T, String> {
    match text.trim().parse::<T>() {
        Ok(number) if number.into().is_finite() => Ok(number),
        Ok(_) => Err(format!("{text:?} is too large, or not a number")),
        Err(_) if text.contains(',') => Err(format!("{text:?} needs a point, not a comma")),
        Err(_) => Err(format!("{text:?} is not a number")),
    }
}

/// A terrain's height, which is an `f32`, and so has gaps of many cells when it is large.
pub fn height(text: &str) -> Result<f32, String> {
    /// In world units: too little to see, and enough for every height up to 2^17.
    const MOST_ROUNDING: f64 = 1.0 / 256.0;
    let (height, wanted) = (finite::<f32>(text)?, finite::<f64>(text)?);
    let nearest = f64::from(height);
    if (nearest - wanted).abs() > MOST_ROUNDING {
        return Err(format!("a height is a 32-bit float, and the nearest one is {nearest}"));
    }
    Ok(height)
}

fn list<T: FromStr + Copy + Into<f64>>(text: &str) -> Result<Vec<T>, String> {
    text.split(',').map(finite).collect()
}

pub fn size(text: &str) -> Result<Size, String> {
    let count = |part: &str| {
        part.trim().parse().ok().filter(|&count| count > 0).ok_or_else(|| {
            format!("expected WxH or WxHxD, each from 1 to {}, not {part:?}", u32::MAX)
        })
    };
    match text.split(['x', 'X', '×']).map(count).collect::<Result<Vec<u32>, _>>()?[..] {
        [width, height] => Ok(Size::Flat([width, height])),
        [width, height, depth] => Ok(Size::Volume([width, height, depth])),
        _ => Err("expected WxH or WxHxD, such as 512x512".into()),
    }
}

pub fn volume(text: &str) -> Result<[u32; 3], String> {
    match size(text) {
        Ok(Size::Volume(size)) => Ok(size),
        _ => Err(format!("expected WxHxD, each from 1 to {}, such as 64x64x64", u32::MAX)),
    }
}

/// Exactly `N` whole numbers, separated by commas.
pub fn indices<const N: usize>(text: &str) -> Result<[u32; N], String> {
    let numbers: Option<Vec<u32>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    let numbers = numbers.and_then(|numbers| numbers.try_into().ok());
    numbers.ok_or_else(|| format!("expected {N} whole numbers from 0, separated by commas"))
}

pub fn range(text: &str) -> Result<RangeInclusive<f32>, String> {
    match list(text)?[..] {
        [low, high] if low < high => Ok(low..=high),
        _ => Err("expected two numbers, the lower one first, such as -256,256".into()),
    }
}

pub fn seed(text: &str) -> Result<u64, String> {
    text.trim().parse().map_err(|_| format!("expected a whole number from 0 to {}", u64::MAX))
}

pub fn origin(text: &str) -> Result<([f64; 2], Option<f64>), String> {
    match list(text)?[..] {
        [x, y] => Ok(([x, y], None)),
        [x, y, z] => Ok(([x, y], Some(z))),
        _ => Err("expected two or three numbers, such as -256,128".into()),
    }
}

pub fn side(text: &str) -> Result<u32, &'static str> {
    let side = text.parse().ok().filter(|&side| Bricks::required_bytes(side, 1).is_ok());
    side.ok_or("expected a power of two from 8 to 256")
}

pub fn color(text: &str) -> Result<[u8; 3], &'static str> {
    let digits = text.trim().strip_prefix('#').unwrap_or(text.trim());
    let is_valid = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    let number = u32::from_str_radix(digits, 16).ok().filter(|_| is_valid);
    let [_, color @ ..] = number.ok_or("expected six hex digits, such as 508060")?.to_be_bytes();
    Ok(color)
}

pub fn assignment(text: &str) -> Result<(String, f32), String> {
    // A name may hold `=`, and a number cannot.
    let (name, value) = text.rsplit_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.into(), finite(value)?))
}

pub fn lod(text: &str) -> Result<Lod, String> {
    match (text.to_lowercase().as_str(), finite(text)) {
        ("off", _) => Ok(Lod::Off),
        ("auto", _) => Ok(Lod::Auto),
        (_, Ok(spacing)) if spacing >= 0.0 => Ok(Lod::Spacing(spacing)),
        (_, Err(cause)) if text.contains(',') => Err(cause),
        _ => Err("expected off, auto, or a spacing that is not negative".into()),
    }
}
