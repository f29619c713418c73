//! Reads a `curve` that has nodes among the outputs of its points.

use super::arguments::{Known, Stop};
use super::error::Result;
use super::item::Item;
use super::node::{self, COMMON_KEYS};
use super::reader::Reader;
use super::table::Table;
use super::written::Origin;
use crate::Op;
use crate::setting::Limit;

/// Appends the curve as a spline and returns true, unless all its outputs are numbers.
pub(super) fn read<'a>(reader: &mut Reader<'a>, table: &Table<'a>) -> Result<bool> {
    let Some(item) = table.get("points") else { return Ok(false) };
    let Some(points) = Stop::allow_unknown(pairs(reader, item))? else { return Ok(false) };
    let mut is_fixed = |output: Item<'a>| {
        output.as_text().is_none()
            || reader.compute(output).is_ok_and(|it| it.as_number().is_some())
    };
    if points.iter().all(|&[_, output]| is_fixed(output)) {
        return Ok(false);
    }
    // Running out of the limit must not pass for an output that varies.
    reader.charge(0)?;
    node::allow(table, &[&COMMON_KEYS[..], &["value", "points"]].concat())?;
    let knots = points.iter().map(|&[input, _]| reader.number(input, Limit::Any));
    let knots = Stop::allow_unknown(knots.collect::<Known<Vec<f64>>>())?;
    if let Some(knots) = &knots {
        // The rules are those of a plain curve, whose messages name `points`.
        let mut curve = Op::Curve(knots.iter().map(|&knot| [knot, 0.0]).collect());
        curve.check().map_err(|violation| table.violation(violation))?;
    }
    reader.input(table.require("value")?)?;
    points.iter().try_for_each(|&[_, output]| reader.input(output))?;
    let origin = Origin::of_node(reader.scopes.file(table.scope), table, &[]);
    reader.program.apply(Op::Spline(knots.unwrap_or_default()), 1 + points.len(), origin)?;
    Ok(true)
}

fn pairs<'a>(reader: &mut Reader<'a>, item: Item<'a>) -> Known<Vec<[Item<'a>; 2]>> {
    let list = reader.list(item, "a list of pairs of numbers")?;
    list.into_iter().map(|pair| reader.resolve(pair)?.array(Ok)).collect()
}
