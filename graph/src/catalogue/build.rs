//! A node from the name of its type and the values of its keys.

use super::describe::own_inputs;
use super::param::Declaration;
use super::{BuildError, Condition, Fault, Value, assign, node_types};
use crate::setting::{Keyed, Settings, has_keyword};
use crate::{Input, LayerSettings, List, Node, Op, quoted};

/// Keys with their values, as the caller gave them.
type Given<'a> = [(&'a str, &'a Value)];

/// A node of the type with this name. The keys may come in any order, and those left out have their
/// defaults. It refuses what a stack file would, so the node's settings are valid in any graph.
pub fn build<'a>(
    type_name: &str,
    values: impl IntoIterator<Item = (&'a str, Value)>,
) -> Result<Node, BuildError> {
    let op = Op::of_kind(type_name).ok_or_else(|| {
        let known = Vec::from_iter(node_types().iter().map(|it| it.name)).join(", ");
        let message = format!("unknown type {}; expected one of {known}", quoted(type_name));
        BuildError::new(Fault::UnknownType, None, message)
    })?;
    let (kind, values) = (op.kind(), Vec::from_iter(values));
    let given = Vec::from_iter(values.iter().map(|(key, value)| (*key, value)));
    node(op, &given).map_err(|error| error.in_type(kind))
}

fn node(mut op: Op, given: &Given<'_>) -> Result<Node, BuildError> {
    if let Op::Param(param) = &op {
        let mut declaration = Declaration::of(param);
        read(given, &[], &[], declaration.settings())?;
        return declaration.checked().map(Node::from).map_err(BuildError::out_of_range);
    }
    let lists = op.lists();
    let mut inputs = read(given, own_inputs(&op), lists, op.all_settings())?;
    // Reading has shown that the one key is a list with a table for each layer.
    if let (Op::Layers(layers), [(_, Value::List(tables))]) = (&mut op, given) {
        for (index, (layer, table)) in layers.iter_mut().zip(tables).enumerate() {
            let Value::Table(table) = table else { continue };
            let given = Vec::from_iter(table.iter().map(|(key, value)| (key.as_str(), value)));
            let of_layer = read(&given, &LayerSettings::INPUTS, &[], layer.settings());
            inputs.extend(of_layer.map_err(|error| error.in_layer(index + 1))?);
        }
    }
    op.check().map_err(BuildError::out_of_range)?;
    let mut lengths = Vec::new();
    for list in lists {
        let nodes = match given.iter().find(|it| it.0 == list.key) {
            Some((_, value)) => assign::inputs(list, value)?,
            None if list.count.contains(&0) => Vec::new(),
            None => return Err(missing(list.key)),
        };
        lengths.push(nodes.len());
        inputs.extend(nodes);
    }
    op.check_lists(&lengths).map_err(BuildError::out_of_range)?;
    Ok(Node::new(op, inputs))
}

fn missing(key: &str) -> BuildError {
    BuildError::of_key(Fault::MissingKey, key, "is missing")
}

/// Sets and checks the settings of a node or a layer, and returns what its single inputs read.
fn read(
    given: &Given<'_>,
    inputs: &[Input],
    lists: &[List],
    mut settings: Settings<'_>,
) -> Result<Vec<Node>, BuildError> {
    let known = inputs.iter().map(|it| it.key).chain(lists.iter().map(|it| it.key));
    let known = known.chain(settings.iter().map(|it| it.key));
    check_keys(given, &Vec::from_iter(known))?;
    let get = |key: &str| given.iter().find(|it| it.0 == key).map(|it| it.1);

    for index in 0..settings.len() {
        let Keyed { key, is_required, condition, .. } = settings[index];
        let holds = |condition: &Condition| match *condition {
            Condition::Given { key } => get(key).is_some(),
            Condition::Is { key, keyword } => has_keyword(&settings, key, keyword),
        };
        match (get(key), condition.filter(|it| !holds(it))) {
            (None, _) if is_required => return Err(missing(key)),
            (None, _) => {}
            (Some(value), None) => assign::setting(&mut settings[index], value)?,
            (Some(_), Some(unmet)) => {
                return Err(BuildError::of_key(
                    Fault::UnmetCondition,
                    key,
                    format!("needs {unmet}"),
                ));
            }
        }
    }
    settings.into_iter().try_for_each(Keyed::check).map_err(BuildError::out_of_range)?;

    let node = |&Input { key, default, .. }: &Input| match get(key) {
        Some(value) => assign::input(key, value),
        None => default.map(Node::from).ok_or_else(|| missing(key)),
    };
    inputs.iter().map(node).collect()
}

fn check_keys(given: &Given<'_>, known: &[&str]) -> Result<(), BuildError> {
    for (index, &(key, _)) in given.iter().enumerate() {
        if !known.contains(&key) {
            let known = if known.is_empty() { "none".into() } else { known.join(", ") };
            let message = format!("unknown key {}; it has {known}", quoted(key));
            return Err(BuildError::new(Fault::UnknownKey, Some(key), message));
        }
        if given[..index].iter().any(|earlier| earlier.0 == key) {
            return Err(BuildError::of_key(Fault::RepeatedKey, key, "is given twice"));
        }
    }
    Ok(())
}
