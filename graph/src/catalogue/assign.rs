//! One value put into a setting or an input, or refused.

use super::describe::value_type;
use super::{BuildError, Fault, Value, ValueType};
use crate::setting::{EXACT_FLOATS, Keyed, Limit, Setting};
use crate::{LayerSettings, List, Node, constant, quoted};

/// A value that a key cannot hold, or the part of it that is at fault.
struct Misfit<'a>(Fault, &'a Value);

impl Misfit<'_> {
    fn of_key(self, key: &str, expected: &ValueType) -> BuildError {
        let found = match self.1 {
            Value::Flag(flag) => flag.to_string(),
            Value::Whole(whole) => whole.to_string(),
            Value::Number(number) => format!("{number:?}"),
            Value::Text(text) => format!("the text {}", quoted(text)),
            Value::List(list) => format!("a list of {}", list.len()),
            Value::Table(_) => "a table".into(),
            Value::Node(_) => "a node".into(),
        };
        BuildError::of_key(self.0, key, format_args!("must be {expected}, not {found}"))
    }
}

/// The node that an input reads.
pub(super) fn input(key: &'static str, value: &Value) -> Result<Node, BuildError> {
    if let Value::Node(node) = value {
        return Ok(node.clone());
    }
    let mut number = number(value).map_err(|misfit| misfit.of_key(key, &ValueType::Input))?;
    Setting::Number(&mut number, Limit::Any).check(key).map_err(BuildError::out_of_range)?;
    Ok(constant(number))
}

/// The nodes that a list of inputs reads.
pub(super) fn inputs(of: &List, value: &Value) -> Result<Vec<Node>, BuildError> {
    let expected = ValueType::Inputs(of.count.clone());
    let values = list(value).map_err(|misfit| misfit.of_key(of.key, &expected))?;
    values.iter().map(|value| input(of.key, value)).collect()
}

/// Sets a setting, whose limits are left to check. Layers get a default one for each table.
pub(super) fn setting(keyed: &mut Keyed<'_>, value: &Value) -> Result<(), BuildError> {
    let Keyed { key, setting, .. } = keyed;
    set(setting, value).map_err(|misfit| misfit.of_key(key, &value_type(setting)))
}

fn set<'a>(setting: &mut Setting<'_>, value: &'a Value) -> Result<(), Misfit<'a>> {
    let wrong_type = |value| Misfit(Fault::WrongType, value);
    let unknown_keyword = Misfit(Fault::UnknownKeyword, value);
    match setting {
        Setting::Number(slot, _) => **slot = number(value)?,
        Setting::OptionalNumber(slot, _) => **slot = Some(number(value)?),
        Setting::Uniform(slot, _) if list(value).is_err() => **slot = [number(value)?; 3],
        Setting::Vector(slot, _) | Setting::Uniform(slot, _) => **slot = numbers(value)?,
        Setting::Direction(slot) => **slot = Some(numbers(value)?),
        Setting::Count(slot, _) => **slot = whole(value)?,
        Setting::Periods(periods) => {
            for (axis, period) in list(value)?.iter().enumerate() {
                *periods.get_mut(axis).ok_or(wrong_type(value))? = whole(period)?;
            }
        }
        Setting::Size(size) => {
            let sides = list(value)?.iter().map(whole).collect::<Result<Vec<u32>, _>>()?;
            size.copy_from_slice(&crate::data::size_of(&sides).ok_or(wrong_type(value))?);
        }
        // Some languages have no number that holds every seed.
        Setting::Seed(slot) => {
            **slot = match text(value) {
                Ok(digits) => digits.parse().map_err(|_| wrong_type(value))?,
                Err(_) => whole(value)?,
            };
        }
        Setting::Integer(slot) => **slot = whole(value)?,
        Setting::Points(slot) => {
            **slot = list(value)?.iter().map(numbers).collect::<Result<_, _>>()?
        }
        Setting::Numbers(slot) => **slot = any_numbers(value)?,
        Setting::Places(slot) => {
            **slot = list(value)?.iter().map(any_numbers).collect::<Result<_, _>>()?
        }
        Setting::Name(slot) => **slot = text(value)?.into(),
        Setting::Flag(slot) => **slot = flag(value)?,
        Setting::OptionalFlag(slot, _) => **slot = Some(flag(value)?),
        Setting::Keyword(slot) => slot.set(text(value)?).map_err(|_| unknown_keyword)?,
        Setting::KeywordAmong(slot, names) => {
            if slot.set(text(value)?).is_err() || !names.contains(&slot.get()) {
                return Err(unknown_keyword);
            }
        }
        Setting::Label(slot) => **slot = Some(text(value)?.into()),
        Setting::Layers(layers) => {
            for layer in list(value)? {
                let Value::Table(_) = layer else { return Err(wrong_type(layer)) };
                layers.push(LayerSettings::default());
            }
        }
    }
    Ok(())
}

fn flag(value: &Value) -> Result<bool, Misfit<'_>> {
    if let Value::Flag(flag) = value { Ok(*flag) } else { Err(Misfit(Fault::WrongType, value)) }
}

fn text(value: &Value) -> Result<&str, Misfit<'_>> {
    if let Value::Text(text) = value { Ok(text) } else { Err(Misfit(Fault::WrongType, value)) }
}

fn list(value: &Value) -> Result<&[Value], Misfit<'_>> {
    if let Value::List(list) = value { Ok(list) } else { Err(Misfit(Fault::WrongType, value)) }
}

fn number(value: &Value) -> Result<f64, Misfit<'_>> {
    match *value {
        Value::Whole(whole) => Ok(whole as f64),
        Value::Number(number) => Ok(number),
        Value::Flag(_) | Value::Text(_) | Value::List(_) | Value::Table(_) | Value::Node(_) => {
            Err(Misfit(Fault::WrongType, value))
        }
    }
}

fn any_numbers(value: &Value) -> Result<Vec<f64>, Misfit<'_>> {
    list(value)?.iter().map(number).collect()
}

fn numbers<const N: usize>(value: &Value) -> Result<[f64; N], Misfit<'_>> {
    any_numbers(value)?.try_into().map_err(|_| Misfit(Fault::WrongType, value))
}

fn whole<T: TryFrom<i128>>(value: &Value) -> Result<T, Misfit<'_>> {
    let whole = match (value, number(value)?) {
        (&Value::Whole(whole), _) => whole,
        (_, number) if number.fract() == 0.0 && number.abs() < EXACT_FLOATS => number as i128,
        _ => return Err(Misfit(Fault::WrongType, value)),
    };
    T::try_from(whole).map_err(|_| Misfit(Fault::OutOfRange, value))
}
