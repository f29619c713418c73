//! Nodes, built and described by the catalogue's names.

use noiseloom::Compose;
use noiseloom::catalogue::{self, Key, Value, ValueType};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString};

use crate::error::OrRaise;

#[pyclass(frozen, module = "noiseloom._native")]
pub struct Node(pub noiseloom::Node);

#[pymethods]
impl Node {
    fn named(&self, name: &str) -> Self {
        Self(self.0.named(name))
    }
}

#[pyfunction]
pub fn build(type_name: &str, values: &Bound<'_, PyDict>) -> PyResult<Node> {
    let values = table(values)?;
    let values = values.iter().map(|(key, value)| (key.as_str(), value.clone()));
    catalogue::build(type_name, values).map(Node).or_raise()
}

fn table(values: &Bound<'_, PyDict>) -> PyResult<Vec<(String, Value)>> {
    values.iter().map(|(key, item)| Ok((key.extract()?, value(&item)?))).collect()
}

/// The package has already turned the user's objects into these few types.
fn value(object: &Bound<'_, PyAny>) -> PyResult<Value> {
    Ok(if let Ok(node) = object.cast::<Node>() {
        Value::Node(node.get().0.clone())
    } else if object.is_instance_of::<PyBool>() {
        Value::Flag(object.extract()?)
    } else if object.is_instance_of::<PyInt>() {
        object.extract().map(Value::Whole).or_else(|_| object.extract().map(Value::Number))?
    } else if object.is_instance_of::<PyFloat>() {
        Value::Number(object.extract()?)
    } else if object.is_instance_of::<PyString>() {
        Value::Text(object.extract()?)
    } else if let Ok(list) = object.cast::<PyList>() {
        Value::List(list.iter().map(|item| value(&item)).collect::<PyResult<_>>()?)
    } else if let Ok(values) = object.cast::<PyDict>() {
        Value::Table(table(values)?)
    } else {
        let found = object.get_type().name()?;
        return Err(PyTypeError::new_err(format!("no input or setting of a node takes a {found}")));
    })
}

/// The fields of `noiseloom.catalogue.NodeType`.
#[derive(IntoPyObject)]
pub struct TypeFields {
    name: &'static str,
    group: &'static str,
    help: &'static str,
    keys: Vec<KeyFields>,
}

/// The fields of `noiseloom.catalogue.Key`.
#[derive(IntoPyObject)]
struct KeyFields {
    name: &'static str,
    help: &'static str,
    kind: &'static str,
    takes: String,
    is_required: bool,
    default: Py<PyAny>,
    condition: Option<String>,
    keywords: Vec<&'static str>,
    keys: Vec<Py<PyAny>>,
}

#[pyfunction]
pub fn node_types(py: Python<'_>) -> PyResult<Vec<TypeFields>> {
    let fields = |it: &catalogue::NodeType| {
        let keys = it.keys.iter().map(|key| key_fields(py, key)).collect::<PyResult<_>>()?;
        Ok(TypeFields { name: it.name, group: it.group, help: it.help, keys })
    };
    catalogue::node_types().iter().map(fields).collect()
}

fn key_fields(py: Python<'_>, key: &Key) -> PyResult<KeyFields> {
    let (mut keywords, mut keys) = (Vec::new(), Vec::new());
    let kind = match &key.value_type {
        ValueType::Input => "input",
        ValueType::Inputs(_) => "inputs",
        ValueType::Flag => "flag",
        ValueType::Number(_) => "number",
        ValueType::Whole(_) | ValueType::Seed => "whole",
        ValueType::Vector { may_be_one: true, .. } => "number_or_numbers",
        ValueType::Vector { .. } | ValueType::Numbers(_) => "numbers",
        ValueType::Periods { .. } | ValueType::Size(_) => "wholes",
        ValueType::Points { .. } | ValueType::Places { .. } => "rows",
        ValueType::Text => "text",
        ValueType::Keyword(choices) => {
            for choice in choices {
                keywords.push(choice.name);
                keywords.extend(choice.aliases);
            }
            "keyword"
        }
        ValueType::Tables(own) => {
            for key in own {
                keys.push(key_fields(py, key)?.into_py_any(py)?);
            }
            "tables"
        }
        _ => "other",
    };
    Ok(KeyFields {
        name: key.name,
        help: key.help,
        kind,
        takes: key.value_type.to_string(),
        is_required: key.is_required,
        default: key.default.as_ref().map_or_else(|| Ok(py.None()), |it| default(py, it))?,
        condition: key.condition.map(|it| it.to_string()),
        keywords,
        keys,
    })
}

fn default(py: Python<'_>, value: &Value) -> PyResult<Py<PyAny>> {
    match value {
        Value::Flag(flag) => flag.into_py_any(py),
        Value::Whole(whole) => whole.into_py_any(py),
        Value::Number(number) => number.into_py_any(py),
        Value::Text(text) => text.into_py_any(py),
        Value::List(list) => {
            let items = list.iter().map(|item| default(py, item));
            pyo3::types::PyTuple::new(py, items.collect::<PyResult<Vec<_>>>()?)?.into_py_any(py)
        }
        _ => Ok(py.None()),
    }
}
