//! Reads one `[nodes.NAME]` table into a program.

use super::error::{FileError, Result};
use super::hints::likeness_to;
use super::item::{Item, Table};
use super::load::TOP_KEYS;
use super::program::{Action, Names, Program};
use super::written::Origin;
use super::{EXPR, TYPES, expression, settings};
use crate::catalogue::Condition;
use crate::keyword::letters;
use crate::octaves::WITH_FRACTAL;
use crate::setting::Limit;
use crate::{Basis, Fractal, Input, Keyword, Op, Plane, Warp, WarpPreset};

/// The keys that a node of any type may have.
pub(super) const COMMON_KEYS: [&str; 3] = ["type", "axes", "range"];

/// The `axes` that restrict nothing.
pub(super) const ALL_AXES: &str = "xyz";

/// Appends the steps of the node, all of it but its `range`.
pub(super) fn read(table: &Table<'_>, names: &Names<'_>, program: &mut Program) -> Result<()> {
    match default_op(table)? {
        Some(op) => read_op(table, op, names, program)?,
        None => {
            allow(table, &[&COMMON_KEYS[..], &["value"]].concat())?;
            read_input(table.require("value")?, names, program)?;
        }
    }
    program.push(Action::Label)?;
    if let Some(plane) = table.get("axes").map(plane).transpose()?.flatten() {
        program.apply(Op::Restrict(plane), 1, Origin::default())?;
        program.push(Action::Label)?;
    }
    Ok(())
}

/// The op that the node's `type` names, or none for an `expr`.
fn default_op(table: &Table<'_>) -> Result<Option<Op>> {
    let item = table.require("type").map_err(|missing| {
        let likeness = likeness_to("type");
        let misspelt = table.items().into_iter().find(|item| likeness(item.key()) > 0.5);
        misspelt.map_or(missing, |item| item.unknown_key(&["type"]))
    })?;
    let found = item.text()?;
    match Op::of_kind(found).filter(|op| !matches!(op, Op::Param(_))) {
        Some(op) => Ok(Some(op)),
        None if letters(found) == EXPR => Ok(None),
        None => {
            let (key, name) = match (Basis::parse(found), Fractal::parse(found)) {
                (Ok(basis), _) => ("basis", basis.name()),
                (_, Ok(fractal)) => ("fractal", fractal.name()),
                _ => {
                    let known = TYPES.iter().map(Op::kind).chain([EXPR]);
                    return Err(FileError::unknown(item.span(), "type", found, known));
                }
            };
            Err(item.error(format!(
                "{found:?} is a {key}, not a type; write type = \"noise\" and {key} = {name:?}"
            )))
        }
    }
}

/// Refuses any other key.
fn allow(table: &Table<'_>, keys: &[&str]) -> Result<()> {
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

fn read_op(table: &Table<'_>, mut op: Op, names: &Names<'_>, program: &mut Program) -> Result<()> {
    let mut keys = COMMON_KEYS.to_vec();
    if let Op::Warp { .. } = op {
        keys.push("preset");
        if let Some(item) = table.get("preset") {
            let preset = WarpPreset::parse(item.text()?);
            op = Warp::from(preset.map_err(|error| item.unknown_value(&error.expected))?).single();
        }
    }
    keys.extend(settings::read(table, &mut op, Op::settings)?);
    let layered = matches!(op, Op::Layers(_));
    if !layered {
        keys.extend(op.inputs().iter().map(|input| input.key));
        keys.extend(op.lists().iter().map(|list| list.key));
    }
    refuse_inapplicable(table, &mut op, &keys)?;
    allow(table, &keys)?;
    op.check().map_err(|violation| table.violation(violation))?;
    refuse_unaccompanied(table, &mut op)?;

    let holders = if layered { table.require("layers")?.tables()? } else { vec![table.clone()] };
    for holder in &holders {
        for &Input { key, default, .. } in op.inputs() {
            match default.filter(|_| holder.get(key).is_none()) {
                Some(default) => program.push(Action::Constant(default.into()))?,
                None => read_input(holder.require(key)?, names, program)?,
            }
        }
    }
    let mut lengths = Vec::new();
    for list in op.lists() {
        let items = match table.get(list.key) {
            None if list.count.contains(&0) => Vec::new(),
            _ => {
                let item = table.require(list.key)?;
                item.as_list().ok_or_else(|| item.mismatch("a list of inputs"))?
            }
        };
        lengths.push(items.len());
        items.into_iter().try_for_each(|item| read_input(item, names, program))?;
    }
    op.check_lists(&lengths).map_err(|violation| table.violation(violation))?;
    let inputs = holders.len() * op.inputs().len() + lengths.iter().sum::<usize>();
    program.apply(op, inputs, Origin::of_node(table, if layered { &holders } else { &[] }))
}

fn read_input(item: Item<'_>, names: &Names<'_>, program: &mut Program) -> Result<()> {
    let Some(text) = item.as_text() else {
        item.as_number().ok_or_else(|| item.mismatch("a number, a name or an expression"))?;
        return program.push(Action::Constant(item.number(Limit::Any)?));
    };
    match names.get(text) {
        Some(&index) => program.push(Action::Reference(index)),
        None => expression::parse(text, item.key_span().start, names, program)
            .map_err(|error| error.moved(|offset| item.place_in_file(offset))),
    }
}

fn plane(item: Item<'_>) -> Result<Option<Plane>> {
    let text = item.text()?;
    match Plane::parse(text) {
        Ok(plane) => Ok(Some(plane)),
        Err(_) if letters(text) == ALL_AXES => Ok(None),
        Err(error) => Err(item.unknown_value(&[&error.expected[..], &[ALL_AXES]].concat())),
    }
}
