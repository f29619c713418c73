//! The items of a batch.

use std::mem::MaybeUninit;
use std::ops::{Deref, DerefMut};

use crate::status::Result;

/// A list that takes no allocation for one item, which a call for one small chunk would feel.
pub enum Few<T> {
    One([T; 1]),
    Many(Vec<T>),
}

impl<T> Few<T> {
    /// An item for each of `sources`.
    #[inline]
    pub fn of<S>(sources: &[S], mut item: impl FnMut(&S) -> T) -> Self {
        match sources {
            [source] => Self::One([item(source)]),
            _ => Self::Many(sources.iter().map(item).collect()),
        }
    }

    /// An item for each of `sources`, or the first failure.
    #[inline]
    pub fn read<S>(sources: &[S], item: impl Fn(&S) -> Result<T>) -> Result<Self> {
        Ok(match sources {
            [source] => Self::One([item(source)?]),
            _ => Self::Many(sources.iter().map(item).collect::<Result<_>>()?),
        })
    }

    /// Moves each item into a handle of its own.
    #[inline]
    pub fn hand_out<H>(self, out: &mut [MaybeUninit<Box<H>>], handle: impl Fn(T) -> H) {
        let mut places = out.iter_mut();
        let place = |item| _ = places.next().map(|place| place.write(Box::new(handle(item))));
        match self {
            Self::One(items) => items.into_iter().for_each(place),
            Self::Many(items) => items.into_iter().for_each(place),
        }
    }
}

impl<T> Deref for Few<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        match self {
            Self::One(items) => items,
            Self::Many(items) => items,
        }
    }
}

impl<T> DerefMut for Few<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::One(items) => items,
            Self::Many(items) => items,
        }
    }
}
