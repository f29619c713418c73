//! A node's settings as bytes: their number, and then a key, a sort and a value for each.
//!
//! The sorts are those of a stack file, and coarser than [`Setting`]. So a setting can become
//! optional or take a wider type, and a release that changes its sort can tell the older bytes.

use super::{Result, Stored, Unreadable};
use crate::LayerSettings;
use crate::setting::{Keyed, Setting, Settings};

/// A `bool`.
const FLAG: u8 = b'f';
/// An `i128`.
const WHOLE: u8 = b'w';
/// A list of them.
const WHOLES: u8 = b'W';
/// An `f64`.
const NUMBER: u8 = b'n';
/// A list of them.
const NUMBERS: u8 = b'N';
/// A list of such lists.
const PLACES: u8 = b'P';
/// A `String`.
const TEXT: u8 = b't';
/// A list of the settings of layers.
const LAYERS: u8 = b'L';

/// Appends every setting that has a value, so that no later default can change its meaning.
pub(super) fn write(settings: Settings<'_>, bytes: &mut Vec<u8>) {
    let present = settings.into_iter().filter_map(|it| Some((it.key, value(it.setting)?)));
    let present = Vec::from_iter(present);
    present.len().write(bytes);
    for (key, value) in present {
        key.to_owned().write(bytes);
        bytes.extend(value);
    }
}

/// The sort and the value.
fn value(setting: Setting<'_>) -> Option<Vec<u8>> {
    fn of(sort: u8, value: impl Stored) -> Vec<u8> {
        let mut bytes = vec![sort];
        value.write(&mut bytes);
        bytes
    }
    Some(match setting {
        Setting::Flag(flag) => of(FLAG, *flag),
        Setting::OptionalFlag(flag, _) => of(FLAG, (*flag)?),
        Setting::Count(count, _) => of(WHOLE, i128::from(*count)),
        Setting::Seed(seed) => of(WHOLE, i128::from(*seed)),
        Setting::Integer(integer) => of(WHOLE, i128::from(*integer)),
        Setting::Periods(wholes) | Setting::Size(wholes) => {
            of(WHOLES, Vec::from_iter(wholes.iter().copied().map(i128::from)))
        }
        Setting::Number(number, _) => of(NUMBER, *number),
        Setting::OptionalNumber(number, _) => of(NUMBER, (*number)?),
        Setting::Vector(numbers, _) | Setting::Uniform(numbers, _) => of(NUMBERS, numbers.to_vec()),
        Setting::Direction(numbers) => of(NUMBERS, (*numbers)?.to_vec()),
        Setting::Points(points) => of(NUMBERS, points.as_flattened().to_vec()),
        Setting::Keyword(keyword) | Setting::KeywordAmong(keyword, _) => {
            of(TEXT, keyword.get().to_owned())
        }
        Setting::Numbers(numbers) => of(NUMBERS, numbers.clone()),
        Setting::Places(places) => of(PLACES, places.clone()),
        Setting::Name(name) => of(TEXT, name.clone()),
        Setting::Label(label) => of(TEXT, label.clone()?),
        Setting::Layers(layers) => of(LAYERS, layers.clone()),
    })
}

/// Sets the settings of `owner` that the bytes have.
pub(super) fn read<T>(
    bytes: &mut &[u8],
    owner: &mut T,
    settings: fn(&mut T) -> Settings<'_>,
) -> Result<()> {
    for _ in 0..usize::read(bytes)? {
        let key = String::read(bytes)?;
        // The list is made anew each time, because one setting may decide which others follow it.
        let found = settings(owner).into_iter().find(|it| it.key == key);
        read_value(bytes, found.ok_or_else(|| Unreadable::unknown("the setting", &key))?)?;
    }
    Ok(())
}

fn read_value(bytes: &mut &[u8], Keyed { key, setting, .. }: Keyed<'_>) -> Result<()> {
    fn fitted<T, U: TryFrom<T>>(key: &str, value: T) -> Result<U> {
        U::try_from(value).map_err(|_| misfit(key))
    }
    match (setting, u8::read(bytes)?) {
        (Setting::Flag(flag), FLAG) => *flag = bool::read(bytes)?,
        (Setting::OptionalFlag(flag, _), FLAG) => *flag = Some(bool::read(bytes)?),
        (Setting::Count(count, _), WHOLE) => *count = fitted(key, i128::read(bytes)?)?,
        (Setting::Seed(seed), WHOLE) => *seed = fitted(key, i128::read(bytes)?)?,
        (Setting::Integer(integer), WHOLE) => *integer = fitted(key, i128::read(bytes)?)?,
        (Setting::Periods(wholes) | Setting::Size(wholes), WHOLES) => {
            for (axis, whole) in Vec::<i128>::read(bytes)?.into_iter().enumerate() {
                *wholes.get_mut(axis).ok_or_else(|| misfit(key))? = fitted(key, whole)?;
            }
        }
        (Setting::Number(number, _), NUMBER) => *number = f64::read(bytes)?,
        (Setting::OptionalNumber(number, _), NUMBER) => *number = Some(f64::read(bytes)?),
        (Setting::Vector(numbers, _) | Setting::Uniform(numbers, _), NUMBERS) => {
            *numbers = fitted(key, Vec::<f64>::read(bytes)?)?
        }
        (Setting::Direction(numbers), NUMBERS) => {
            *numbers = Some(fitted(key, Vec::<f64>::read(bytes)?)?);
        }
        (Setting::Points(points), NUMBERS) => {
            let numbers = Vec::<f64>::read(bytes)?;
            *points = numbers.chunks(2).map(|pair| fitted(key, pair)).collect::<Result<_>>()?;
        }
        (Setting::Keyword(keyword) | Setting::KeywordAmong(keyword, _), TEXT) => {
            let name = String::read(bytes)?;
            keyword.set(&name).map_err(|_| Unreadable::unknown(&format!("the {key}"), &name))?;
        }
        (Setting::Numbers(numbers), NUMBERS) => *numbers = Vec::read(bytes)?,
        (Setting::Places(places), PLACES) => *places = Vec::read(bytes)?,
        (Setting::Name(name), TEXT) => *name = String::read(bytes)?,
        (Setting::Label(label), TEXT) => *label = Some(String::read(bytes)?),
        (Setting::Layers(layers), LAYERS) => *layers = Vec::read(bytes)?,
        _ => return Err(misfit(key)),
    }
    Ok(())
}

fn misfit(key: &str) -> Unreadable {
    Unreadable::unknown("a form of the setting", key)
}

impl Stored for LayerSettings {
    fn write(&self, bytes: &mut Vec<u8>) {
        write(self.clone().settings(), bytes);
    }

    fn read(bytes: &mut &[u8]) -> Result<Self> {
        let mut layer = Self::default();
        read(bytes, &mut layer, Self::settings).map(|()| layer)
    }
}
