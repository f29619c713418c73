//! Reads one `[nodes.NAME]` table into a program.

use std::sync::LazyLock;

use super::error::{FileError, Result};
use super::hints::likeness_to;
use super::item::{Item, Table};
use super::load::TOP_KEYS;
use super::program::{Names, Program, Step};
use super::written::Origin;
use super::{EXPR, TYPES, expression, settings};
use crate::keyword::letters;
use crate::setting::Limit;
use crate::{Basis, Fractal, Keyword, Noise, Op, Plane, Warp, WarpPreset};

/// The keys that a node of any type may have.
pub(super) const COMMON_KEYS: [&str; 3] = ["type", "axes", "range"];

/// The `axes` that restrict nothing.
const ALL_AXES: &str = "xyz";

/// Appends the steps of the node, all of it but its `range`.
pub(super) fn read(table: &Table<'_>, names: &Names<'_>, program: &mut Program) -> Result<()> {
    match default_op(table)? {
        Some(op) => read_op(table, op, names, program)?,
        None => {
            allow(table, &[&COMMON_KEYS[..], &["value"]].concat())?;
            read_input(table.require("value")?, names, program)?;
        }
    }
    program.push(Step::Label)?;
    if let Some(plane) = table.get("axes").map(plane).transpose()?.flatten() {
        program.apply(Op::Restrict(plane), 1, Origin::default())?;
        program.push(Step::Label)?;
    }
    Ok(())
}

/// The op that the node's `type` names, or none for an `expr`.
fn default_op(table: &Table<'_>) -> Result<Option<Op>> {
    static SPELLINGS: LazyLock<Vec<String>> =
        LazyLock::new(|| TYPES.iter().map(|op| letters(op.kind())).collect());

    let item = table.require("type").map_err(|missing| {
        let likeness = likeness_to("type");
        let misspelt = table.items().into_iter().find(|item| likeness(item.key()) > 0.5);
        misspelt.map_or(missing, |item| item.unknown_key(&["type"]))
    })?;
    let found = item.text()?;
    let wanted = letters(found);
    match SPELLINGS.iter().position(|spelling| *spelling == wanted) {
        Some(index) => Ok(Some(TYPES[index].clone())),
        None if wanted == EXPR => Ok(None),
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

/// Refuses a key that the node would have if its basis were cellular.
fn refuse_cellular_key(table: &Table<'_>, keys: &[&str]) -> Result<()> {
    let is_cellular =
        |item: &Item<'_>| Noise::cellular().settings().iter().any(|(key, _)| *key == item.key());
    table.stranger(keys).filter(is_cellular).map_or(Ok(()), |item| {
        Err(FileError::at(item.key_span(), format!("`{}` needs basis = \"cellular\"", item.key())))
    })
}

/// Refuses a setting of octaves that would do nothing because `fractal` was forgotten.
fn refuse_idle_octaves(table: &Table<'_>, op: &mut Op) -> Result<()> {
    let is_forgotten = table.get("fractal").is_none() && settings::has_no_fractal(&op.settings());
    let idle = settings::OCTAVE_KEYS.into_iter().find_map(|key| table.get(key));
    idle.filter(|_| is_forgotten).map_or(Ok(()), |item| {
        let message = format!("`{}` needs a `fractal`, such as fractal = \"fbm\"", item.key());
        Err(FileError::at(item.key_span(), message))
    })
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
        keys.extend(op.inputs().iter().map(|input| input.0));
    }
    if let Op::Noise(_) | Op::Warp { .. } = op {
        refuse_cellular_key(table, &keys)?;
    }
    allow(table, &keys)?;
    op.check().map_err(|violation| table.violation(violation))?;
    refuse_idle_octaves(table, &mut op)?;

    let holders = if layered { table.require("layers")?.tables()? } else { vec![table.clone()] };
    for holder in &holders {
        for &(key, default) in op.inputs() {
            match default.filter(|_| holder.get(key).is_none()) {
                Some(default) => program.push(Step::Constant(default.into()))?,
                None => read_input(holder.require(key)?, names, program)?,
            }
        }
    }
    let inputs = holders.len() * op.inputs().len();
    program.apply(op, inputs, Origin::of_node(table, if layered { &holders } else { &[] }))
}

fn read_input(item: Item<'_>, names: &Names<'_>, program: &mut Program) -> Result<()> {
    let Some(text) = item.as_text() else {
        item.as_number().ok_or_else(|| item.mismatch("a number, a name or an expression"))?;
        return program.push(Step::Constant(item.number(Limit::Any)?));
    };
    match names.get(text) {
        Some(&index) => program.push(Step::Reference(index)),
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
