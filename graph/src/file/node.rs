//! Reads one `[nodes.NAME]` table into a program.

use super::arguments::{Known, Stop};
use super::error::{FileError, Result};
use super::function::FunctionId;
use super::hints::likeness_to;
use super::item::Item;
use super::load::TOP_KEYS;
use super::program::Action;
use super::reader::Reader;
use super::settings::Reading;
use super::table::Table;
use super::written::Origin;
use super::{EXPR, TYPES, settings, spline};
use crate::catalogue::Condition;
use crate::idle::Finding;
use crate::keyword::letters;
use crate::octaves::WITH_FRACTAL;
use crate::{Basis, Fractal, Input, Keyword, Op, Plane, Warp, WarpPreset};

/// The keys that a node of any type may have.
pub(super) const COMMON_KEYS: [&str; 3] = ["type", "axes", "range"];

/// The `axes` that restrict nothing.
pub(super) const ALL_AXES: &str = "xyz";

/// What a node's `type` names.
enum Kind {
    Expr,
    BuiltIn(Op),
    Function(FunctionId),
}

/// Appends the steps of the node, all of it but its `range`.
pub(super) fn read<'a>(reader: &mut Reader<'a>, table: &Table<'a>) -> Result<()> {
    match kind(reader, table)? {
        Kind::Expr => {
            allow(table, &[&COMMON_KEYS[..], &["value"]].concat())?;
            reader.input(table.require("value")?)?;
        }
        Kind::BuiltIn(op) => read_op(reader, table, op)?,
        Kind::Function(id) => {
            let function = reader.scopes.function(id);
            let keys = Vec::from_iter(function.arguments.iter().map(|it| it.name));
            allow(table, &[&COMMON_KEYS[..], &keys].concat())?;
            let given = function.arguments.iter().map(|it| match it.default {
                Some(_) => Ok(table.get(it.name)),
                None => table.require(it.name).map(Some),
            });
            reader.call(id, table.require("type")?, given.collect::<Result<_>>()?)?;
        }
    }
    finish(reader, table)
}

/// Names the node that has been read, and restricts it to the table's `axes`.
pub(super) fn finish<'a>(reader: &mut Reader<'a>, table: &Table<'a>) -> Result<()> {
    reader.program.push(Action::Label);
    let Some(axes) = table.get("axes") else { return Ok(()) };
    if let Some(plane) = Stop::allow_unknown(plane(reader, axes))?.flatten() {
        reader.program.apply(Op::Restrict(plane), 1, Origin::default())?;
        reader.program.push(Action::Label);
    }
    Ok(())
}

fn kind(reader: &Reader<'_>, table: &Table<'_>) -> Result<Kind> {
    let item = table.require("type").map_err(|missing| {
        let likeness = likeness_to("type");
        let misspelt = table.items().into_iter().find(|item| likeness(item.key()) > 0.5);
        misspelt.map_or(missing, |item| item.unknown_key(&["type"]))
    })?;
    let found = item.text()?;
    // The user's come first, so that a type which a later release adds changes no file.
    if let Some(function) = reader.scopes.find_function(table.scope, found) {
        return Ok(Kind::Function(function));
    }
    match Op::of_kind(found).filter(|op| !matches!(op, Op::Param(_))) {
        Some(Op::Noise(noise)) if table.get("w").is_some() => {
            Ok(Kind::BuiltIn(Op::Noise4 { noise, period: None }))
        }
        Some(Op::Noise(_)) if table.get("period").is_some() => {
            let message = "`period` needs `w`, which it repeats; to repeat in space, use a `tile`";
            Err(table.require("period")?.key_error(message))
        }
        Some(op) => Ok(Kind::BuiltIn(op)),
        None if letters(found) == EXPR => Ok(Kind::Expr),
        None => {
            let (key, name) = match (Basis::parse(found), Fractal::parse(found)) {
                (Ok(basis), _) => ("basis", basis.name()),
                (_, Ok(fractal)) => ("fractal", fractal.name()),
                _ => {
                    let known = TYPES.iter().map(Op::kind).chain([EXPR]).collect();
                    let scopes = &reader.scopes;
                    return Err(scopes.unknown_function(
                        table.scope,
                        item.span(),
                        "type",
                        found,
                        known,
                    ));
                }
            };
            Err(item.error(format!(
                "{found:?} is a {key}, not a type; write type = \"noise\" and {key} = {name:?}"
            )))
        }
    }
}

/// Refuses any other key.
pub(super) fn allow(table: &Table<'_>, keys: &[&str]) -> Result<()> {
    let Some(item) = table.stranger(keys) else { return Ok(()) };
    let error = item.unknown_key(keys);
    Err(match TOP_KEYS.contains(&item.key()) {
        true => error.noting("if it is meant for the whole file, put it before the first table"),
        false => error,
    })
}

/// Refuses a setting that the node would have with another keyword. It has the `keys`.
fn refuse_inapplicable(table: &Table<'_>, op: &mut Op, keys: &[&str]) -> Result<()> {
    let Some(item) = table.stranger(keys) else { return Ok(()) };
    let condition =
        op.all_settings().iter().find(|it| it.key == item.key()).and_then(|it| it.condition);
    condition.map_or(Ok(()), |condition| Err(unmet(item, condition)))
}

/// Refuses a setting that lacks the key which it must be given with.
fn refuse_unaccompanied(table: &Table<'_>, op: &mut Op) -> Result<()> {
    op.settings().iter().try_for_each(|keyed| match (table.get(keyed.key), keyed.condition) {
        (Some(item), Some(condition @ Condition::Given { key })) if table.get(key).is_none() => {
            Err(unmet(item, condition))
        }
        (_, None | Some(Condition::Given { .. } | Condition::Is { .. })) => Ok(()),
    })
}

fn unmet(item: Item<'_>, condition: Condition) -> FileError {
    let example = if condition == WITH_FRACTAL { ", such as fractal = \"fbm\"" } else { "" };
    FileError::at(item.key_span(), format!("`{}` needs {condition}{example}", item.key()))
}

/// The warp that a `preset` names.
fn preset<'a>(reader: &mut Reader<'a>, table: &Table<'a>, item: Item<'a>) -> Known<Op> {
    if ["strength", "frequency"].iter().all(|key| table.get(key).is_some()) {
        let reason = "`strength` and `frequency` override all that it sets";
        reader.note_idle(item, Finding::new("preset", reason));
    }
    let item = reader.resolve(item)?;
    let preset = WarpPreset::parse(item.text()?);
    Ok(Warp::from(preset.map_err(|error| item.unknown_value(&error.expected))?).single())
}

fn read_op<'a>(reader: &mut Reader<'a>, table: &Table<'a>, mut op: Op) -> Result<()> {
    if matches!(op, Op::Curve(_)) && spline::read(reader, table)? {
        return Ok(());
    }
    let mut keys = COMMON_KEYS.to_vec();
    if let Op::Warp { .. } = op {
        keys.push("preset");
        if let Some(item) = table.get("preset") {
            op = Stop::allow_unknown(preset(reader, table, item))?.unwrap_or(op);
        }
    }
    let Reading { keys: setting_keys, mut is_known } =
        settings::read(reader, table, &mut op, Op::settings)?;
    keys.extend(setting_keys);
    if !is_known {
        keys.extend(op.all_settings().iter().map(|setting| setting.key));
    }
    let layered = matches!(op, Op::Layers(_));
    if !layered {
        keys.extend(op.inputs().iter().map(|input| input.key));
        keys.extend(op.lists().iter().map(|list| list.key));
    }
    refuse_inapplicable(table, &mut op, &keys)?;
    allow(table, &keys)?;
    if is_known {
        op.check().map_err(|violation| table.violation(violation))?;
    }
    refuse_unaccompanied(table, &mut op)?;

    let holders = if layered { table.require("layers")?.tables()? } else { vec![table.clone()] };
    for holder in &holders {
        for &Input { key, default, .. } in op.inputs() {
            match default.filter(|_| holder.get(key).is_none()) {
                Some(default) => reader.program.push(Action::Constant(default.into())),
                None => reader.input(holder.require(key)?)?,
            }
        }
    }
    let mut lengths = Vec::new();
    for list in op.lists() {
        let items = match table.get(list.key) {
            None if list.count.contains(&0) => Some(Vec::new()),
            _ => Stop::allow_unknown(reader.list(table.require(list.key)?, "a list of inputs"))?,
        };
        is_known &= items.is_some();
        let items = items.unwrap_or_default();
        lengths.push(items.len());
        items.into_iter().try_for_each(|item| reader.input(item))?;
    }
    if is_known {
        op.check_lists(&lengths).map_err(|violation| table.violation(violation))?;
    }
    let inputs = holders.len() * op.inputs().len() + lengths.iter().sum::<usize>();
    let file = reader.scopes.file(table.scope);
    let origin = Origin::of_node(file, table, if layered { &holders } else { &[] });
    reader.program.apply(op, inputs, origin)
}

fn plane<'a>(reader: &mut Reader<'a>, item: Item<'a>) -> Known<Option<Plane>> {
    let item = reader.resolve(item)?;
    let text = item.text()?;
    match Plane::parse(text) {
        Ok(plane) => Ok(Some(plane)),
        Err(_) if letters(text) == ALL_AXES => Ok(None),
        Err(error) => Err(item.unknown_value(&[&error.expected[..], &[ALL_AXES]].concat()).into()),
    }
}
