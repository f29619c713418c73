//! Checks the values that a user binds at run time against what a graph declares.

use crate::{Arena, DataDeclaration, Graph, GraphError};

fn check_count(
    what: &'static str,
    name: &str,
    expected: usize,
    values: &[f32],
) -> Result<(), GraphError> {
    match values.len() {
        found if found == expected => Ok(()),
        found => Err(GraphError::ValueCount { what, name: name.into(), expected, found }),
    }
}

/// Checks that a grid may have these values.
pub fn check_data(data: &DataDeclaration, values: &[f32]) -> Result<(), GraphError> {
    check_count("data", &data.name, data.count(), values)?;
    let Some(mut rest) = values.iter().position(|value| !data.range.contains(value)) else {
        return Ok(());
    };
    let (value, (low, high)) = (values[rest], data.range.clone().into_inner());
    let position = data.size.iter().map(|&side| {
        let index;
        (index, rest) = (rest % side as usize, rest / side as usize);
        index as u32
    });
    Err(GraphError::DataValue {
        name: data.name.clone(),
        position: position.collect(),
        value,
        low,
        high,
    })
}

/// The error for reading a grid that has no values.
pub fn unbound_data(data: &DataDeclaration) -> GraphError {
    GraphError::UnboundData { name: data.name.clone() }
}

/// The rising indices of the named parameters and their values, if each has one for every point.
pub fn varying_params<'a>(
    graph: &Graph,
    params: &[(&str, &'a [f32])],
    points: usize,
) -> Result<(Vec<usize>, Vec<&'a [f32]>), GraphError> {
    let mut lists = std::collections::BTreeMap::new();
    for &(name, values) in params {
        let index = graph.param_index(name)?;
        check_count("parameter", name, points, values)?;
        let (param, range) = (&graph.params[index], graph.params[index].range());
        values.iter().find(|value| !range.contains(value)).map_or(Ok(()), |&it| param.check(it))?;
        if lists.insert(index, values).is_some() {
            return Err(GraphError::DuplicateName { name: name.into() });
        }
    }
    Ok(lists.into_iter().unzip())
}
