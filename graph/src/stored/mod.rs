//! Values as bytes, for artifacts.
//!
//! Numbers are little-endian, and a list or text starts with its length. Every value takes at
//! least a byte and no length is trusted, so reading takes time and memory in step with the input.

mod graph;

use std::ops::RangeInclusive;

use crate::{Keyword, Lod, Plane};

/// Why bytes are not a value. It completes "the artifact is damaged:".
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Damage(pub String);

/// What reading gives.
pub type Result<T> = std::result::Result<T, Damage>;

/// A value with a form in bytes that never changes.
pub trait Stored: Sized {
    /// Appends the value.
    fn write(&self, bytes: &mut Vec<u8>);

    /// Takes a value off the front of `bytes`.
    fn read(bytes: &mut &[u8]) -> Result<Self>;
}

macro_rules! numbers {
    ($($type:ty),+) => {$(
        impl Stored for $type {
            fn write(&self, bytes: &mut Vec<u8>) {
                bytes.extend(self.to_le_bytes());
            }

            fn read(bytes: &mut &[u8]) -> Result<Self> {
                let (own, rest) = bytes.split_first_chunk().ok_or(Damage("it is cut short".into()))?;
                *bytes = rest;
                Ok(Self::from_le_bytes(*own))
            }
        }
    )+};
}

numbers!(u8, u32, i32, u64, u128, f32, f64);

/// Implements [`Stored`] through another type.
macro_rules! stored_as {
    ($type:ty: $other:ty, |$this:ident| $to:expr, |$stored:pat_param| $from:expr) => {
        impl Stored for $type {
            fn write(&self, bytes: &mut Vec<u8>) {
                let $this = self;
                <$other as Stored>::write(&$to, bytes);
            }

            fn read(bytes: &mut &[u8]) -> Result<Self> {
                let $stored = <$other as Stored>::read(bytes)?;
                Ok($from)
            }
        }
    };
}
use stored_as;

stored_as!(bool: u8, |flag| u8::from(*flag), |byte| byte != 0);
stored_as!(usize: u32, |index| *index as u32, |index| index as usize);
stored_as!(RangeInclusive<f32>: [f32; 2], |range| [*range.start(), *range.end()], |[low, high]| low..=high);
stored_as!(String: Vec<u8>, |text| text.as_bytes().to_vec(), |bytes| String::from_utf8(bytes).map_err(Damage::of)?);
stored_as!(Plane: String, |plane| plane.name().into(), |name| Self::parse(&name).map_err(Damage::of)?);
stored_as!(
    Lod: (bool, Option<f64>),
    |lod| match *lod {
        Lod::Off => (false, None),
        Lod::Auto => (true, None),
        Lod::Spacing(spacing) => (true, Some(spacing)),
    },
    |(is_on, spacing)| if is_on { spacing.map_or(Lod::Auto, Lod::Spacing) } else { Lod::Off }
);

impl Damage {
    /// The damage that leads to this error.
    pub fn of(error: impl std::error::Error) -> Self {
        Self(error.to_string())
    }
}

impl<A: Stored, B: Stored> Stored for (A, B) {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.0.write(bytes);
        self.1.write(bytes);
    }

    fn read(bytes: &mut &[u8]) -> Result<Self> {
        Ok((A::read(bytes)?, B::read(bytes)?))
    }
}

impl<T: Stored> Stored for Option<T> {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.is_some().write(bytes);
        self.iter().for_each(|value| value.write(bytes));
    }

    fn read(bytes: &mut &[u8]) -> Result<Self> {
        bool::read(bytes)?.then(|| T::read(bytes)).transpose()
    }
}

impl<T: Stored + Copy + Default, const N: usize> Stored for [T; N] {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.iter().for_each(|value| value.write(bytes));
    }

    fn read(bytes: &mut &[u8]) -> Result<Self> {
        let mut values = [T::default(); N];
        for value in &mut values {
            *value = T::read(bytes)?;
        }
        Ok(values)
    }
}

impl<T: Stored> Stored for Vec<T> {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.len().write(bytes);
        self.iter().for_each(|value| value.write(bytes));
    }

    fn read(bytes: &mut &[u8]) -> Result<Self> {
        let mut values = Vec::new();
        for _ in 0..usize::read(bytes)? {
            values.push(T::read(bytes)?);
        }
        Ok(values)
    }
}
