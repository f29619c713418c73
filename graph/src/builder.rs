//! From free-standing nodes to a checked graph.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::limits::{MAX_DATA_GRIDS, MAX_NODES};
use crate::node::Definition;
use crate::setting::{Limit, Setting, Violation};
use crate::{
    Axis, DataDeclaration, Entry, Graph, GraphError, Keyword, Lod, Node, NodeId, Op, Output, Param,
    Source, quoted,
};

pub(crate) const DEFAULT_NYQUIST: f64 = 2.0;

/// Collects the parts of a [`Graph`].
#[derive(Clone, Debug)]
#[must_use]
pub struct GraphBuilder {
    outputs: Vec<(String, Node, Option<RangeInclusive<f32>>)>,
    params: Vec<Param>,
    seed: u64,
    lod: Lod,
    nyquist: f64,
}

impl Graph {
    /// Starts a graph with no outputs, seed 0 and LOD off.
    pub fn builder() -> GraphBuilder {
        GraphBuilder {
            outputs: Vec::new(),
            params: Vec::new(),
            seed: 0,
            lod: Lod::Off,
            nyquist: DEFAULT_NYQUIST,
        }
    }
}

impl Default for GraphBuilder {
    fn default() -> Self {
        Graph::builder()
    }
}

impl GraphBuilder {
    /// Adds an output. The first is the default.
    pub fn output(mut self, name: &str, node: impl Into<Node>) -> Self {
        self.outputs.push((name.into(), node.into(), None));
        self
    }

    /// Adds an output with the range that integer images span. Float values are not clamped to it.
    pub fn output_with_range(
        mut self,
        name: &str,
        node: impl Into<Node>,
        range: RangeInclusive<f32>,
    ) -> Self {
        self.outputs.push((name.into(), node.into(), Some(range)));
        self
    }

    /// Declares a parameter, so that it can be set even if no output uses it.
    pub fn param(mut self, param: Param) -> Self {
        self.params.push(param);
        self
    }

    /// Sets the default seed.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Sets the default level of detail.
    pub fn lod(mut self, lod: Lod) -> Self {
        self.lod = lod;
        self
    }

    /// Sets the samples per wavelength at which an octave is gone; it starts to fade at twice as
    /// many. Default 2.
    pub fn nyquist(mut self, nyquist: f64) -> Self {
        self.nyquist = nyquist;
        self
    }

    /// Checks every setting and name, and merges equal nodes.
    pub fn build(mut self) -> Result<Graph, GraphError> {
        let in_stack = |violation: Violation| violation.in_node("the stack");
        Setting::Number(&mut self.nyquist, Limit::Positive).check("nyquist").map_err(in_stack)?;
        Setting::Number(&mut self.lod.spacing(0.0), Limit::NotNegative)
            .check("lod")
            .map_err(in_stack)?;
        if self.outputs.is_empty() {
            return Err(GraphError::NoOutput);
        }

        let mut flat = Flattener::default();
        self.params.iter().try_for_each(|param| flat.declare(param))?;
        let mut outputs = Vec::new();
        for (name, node, range) in &self.outputs {
            outputs.push(Output {
                name: name.clone(),
                node: flat.insert(node)?,
                range: range.clone(),
            });
        }
        flat.check_outputs(&outputs)?;

        let Self { seed, lod, nyquist, .. } = self;
        let params = flat.params.into_values().collect();
        Ok(Graph {
            entries: flat.entries,
            outputs,
            params,
            data: flat.data.into_values().collect(),
            seed,
            lod,
            nyquist,
            #[cfg(feature = "files")]
            written: None,
        })
    }
}

/// Lists nodes in depth-first order, each once.
#[derive(Default)]
pub(crate) struct Flattener {
    pub entries: Vec<Entry>,
    params: BTreeMap<String, Param>,
    data: BTreeMap<String, DataDeclaration>,
    by_meaning: HashMap<Vec<u8>, NodeId>,
    /// The caller keeps every node alive, so an address identifies one.
    by_address: HashMap<*const Definition, NodeId>,
}

impl Flattener {
    pub fn insert(&mut self, root: &Node) -> Result<NodeId, GraphError> {
        let address = |node: &Node| Arc::as_ptr(&node.0);
        let mut pending = vec![(root, false)];
        while let Some((node, inputs_done)) = pending.pop() {
            if self.by_address.contains_key(&address(node)) {
                continue;
            }
            let Definition { op, inputs, label } = &*node.0;
            if inputs_done {
                let inputs = inputs.iter().map(|input| self.by_address[&address(input)]).collect();
                let id = self.merge(Entry { op: op.clone(), inputs, label: label.clone() })?;
                self.by_address.insert(address(node), id);
            } else {
                pending.push((node, true));
                pending.extend(inputs.iter().rev().map(|input| (input, false)));
            }
        }
        Ok(self.by_address[&address(root)])
    }

    fn merge(&mut self, mut entry: Entry) -> Result<NodeId, GraphError> {
        let lengths = Vec::from_iter(entry.op.listed(&entry.inputs).iter().map(|list| list.len()));
        let checked = entry.op.check().and_then(|()| entry.op.check_lists(&lengths));
        checked.map_err(|violation| violation.in_node(&entry.describe()))?;
        if let Op::Source(Source::Data(data)) = &entry.op {
            self.declare_data(data.declaration())
                .map_err(|violation| violation.in_node(&entry.describe()))?;
        }
        if let Op::Param(param) = &entry.op {
            self.declare(param)?;
        }
        let mut meaning = Vec::new();
        entry.encode(&mut meaning);
        meaning.push(matches!(entry.op, Op::Rotate { axis: None, .. }).into());
        let next = NodeId(self.entries.len() as u32);
        let id = *self.by_meaning.entry(meaning).or_insert(next);
        if id != next {
            let label = &mut self.entries[id.index()].label;
            *label = label.take().or(entry.label);
        } else if self.entries.len() < MAX_NODES {
            self.entries.push(entry);
        } else {
            return Err(GraphError::TooManyNodes);
        }
        Ok(id)
    }

    fn declare(&mut self, param: &Param) -> Result<(), GraphError> {
        check_name(param.name())?;
        param.check(param.default_value())?;
        if self.params.entry(param.name().into()).or_insert_with(|| param.clone()) != param {
            return Err(GraphError::DuplicateName { name: param.name().into() });
        }
        Ok(())
    }

    fn declare_data(&mut self, data: DataDeclaration) -> Result<(), Violation> {
        let refuse = |problem| Err(Violation { key: "name", problem });
        if *self.data.entry(data.name.clone()).or_insert_with(|| data.clone()) != data {
            refuse(format!(
                "{} is that of other data with another size or range",
                quoted(&data.name)
            ))
        } else if self.data.len() > MAX_DATA_GRIDS {
            refuse(format!("is one more than the limit of {MAX_DATA_GRIDS} grids of data"))
        } else {
            Ok(())
        }
    }

    fn check_outputs(&self, outputs: &[Output]) -> Result<(), GraphError> {
        let mut names = HashSet::new();
        for Output { name, range, .. } in outputs {
            check_name(name)?;
            if !names.insert(name) || self.params.contains_key(name) {
                return Err(GraphError::DuplicateName { name: name.clone() });
            }
            range.iter().try_for_each(|range| check_range(name, range))?;
        }
        Ok(())
    }
}

pub(crate) fn check_range(name: &str, range: &RangeInclusive<f32>) -> Result<(), GraphError> {
    let (low, high) = range.clone().into_inner();
    if !(low.is_finite() && high.is_finite() && low < high) {
        return Err(GraphError::Range { name: name.into(), low, high });
    }
    Ok(())
}

pub(crate) fn check_name(name: &str) -> Result<(), GraphError> {
    if name.is_empty() || Axis::ALL.iter().any(|axis| axis.name() == name) {
        return Err(GraphError::ReservedName { name: name.into() });
    }
    Ok(())
}
