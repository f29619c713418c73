//! Writes a graph as a TOML document.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use toml::Value;

use super::error::Result;
use super::namer::Namer;
use super::operand::{Operand, widen};
use super::text::{Field, Text};
use super::{EXPR, VERSION, settings};
use crate::builder::DEFAULT_NYQUIST;
use crate::{Arena, Entry, Graph, Keyword, LayerSettings, Lod, Op};

/// A longer expression gets a node of its own. That keeps lines readable and nesting shallow.
const LONGEST_INLINE: usize = 60;

pub(super) fn document(graph: &Graph) -> Result<String> {
    let mut text = Text::default();
    text.fields(top_level(graph))?;
    for param in graph.params() {
        text.table("params", param.name())?;
        text.fields([("default", widen(param.default_value()).into()), range(&param.range())])?;
    }
    Writer::new(graph).nodes(&mut text)?;
    Ok(text.0)
}

fn top_level(graph: &Graph) -> Vec<Field> {
    let mut fields = vec![("version", (VERSION as i64).into())];
    if graph.seed() != 0 {
        fields.push(("seed", settings::write_seed(graph.seed())));
    }
    match graph.lod() {
        Lod::Off => {}
        Lod::Auto => fields.push(("lod", "auto".into())),
        Lod::Spacing(spacing) => fields.push(("lod", spacing.into())),
    }
    if graph.nyquist() != DEFAULT_NYQUIST {
        fields.push(("nyquist", graph.nyquist().into()));
    }
    let outputs: Vec<&str> = graph.output_names().collect();
    fields.push(("output", if let [only] = outputs[..] { only.into() } else { outputs.into() }));
    fields
}

/// Entries are known by their index throughout.
struct Writer<'a> {
    graph: &'a Graph,
    /// How many inputs and outputs read each entry.
    uses: Vec<usize>,
    /// The entries that share a table with the restriction that reads them, through its `axes`.
    absorbed: HashSet<usize>,
    names: Namer,
    operands: HashMap<usize, Operand>,
}

impl<'a> Writer<'a> {
    fn new(graph: &'a Graph) -> Self {
        let entries = graph.entries();
        let mut uses = vec![0; entries.len()];
        let inputs = entries.iter().flat_map(|entry| &entry.inputs);
        for id in inputs.chain(graph.outputs().iter().map(|output| &output.node)) {
            uses[id.index()] += 1;
        }
        let restrictions = entries.iter().filter(|entry| matches!(entry.op, Op::Restrict(_)));
        let absorbed = restrictions.filter_map(|Entry { inputs, label, .. }| {
            let (index, source) = (inputs[0].index(), &graph[inputs[0]]);
            let one_name = label.is_none() || source.label.is_none() || *label == source.label;
            let has_axes = matches!(source.op, Op::Restrict(_));
            (uses[index] == 1 && one_name && !has_axes).then_some(index)
        });
        let absorbed = absorbed.collect();
        Self { graph, uses, absorbed, names: Namer::new(graph), operands: HashMap::new() }
    }

    fn nodes(mut self, text: &mut Text) -> Result<()> {
        let mut chosen = self.chosen_names();
        let outputs = self.graph.outputs().iter();
        let mut unwritten: HashMap<_, _> = outputs.map(|it| (&it.name, &it.range)).collect();
        for (index, entry) in self.written_entries() {
            let (body, axes) = match entry.op {
                Op::Restrict(plane) => (entry.inputs[0].index(), Some(plane)),
                _ => (index, None),
            };
            let operand = self.operands.get(&body).cloned().or_else(|| self.operand(body));
            let name = chosen.remove(&index);
            let fits_inline = |operand: &&Operand| match operand {
                Operand::Formula(text, _) => self.uses[index] == 1 && text.len() <= LONGEST_INLINE,
                _ => true,
            };
            if let (None, None, Some(inline)) = (&name, axes, operand.as_ref().filter(fits_inline))
            {
                self.operands.insert(index, inline.clone());
                continue;
            }
            let body = &self.graph.entries()[body];
            let (kind, mut fields) = match &operand {
                Some(operand) => (EXPR, self.expr(operand)),
                None => (body.op.kind(), self.node(body)),
            };
            let name = name.unwrap_or_else(|| self.names.unique(kind));
            fields.extend(axes.map(|plane| ("axes", plane.name().into())));
            fields.extend(unwritten.remove(&name).and_then(Option::as_ref).map(range));
            text.table("nodes", &name)?;
            text.fields(fields)?;
            if operand.is_none() {
                self.layers(&name, body, text)?;
            }
            self.operands.insert(index, Operand::Name(name));
        }
        // These are a second name for a node, or one for what has no table.
        for output in self.graph.outputs().iter().filter(|it| unwritten.contains_key(&it.name)) {
            text.table("nodes", &output.name)?;
            text.fields(self.expr(&self.operands[&output.node.index()]))?;
            text.fields(output.range.as_ref().map(range))?;
        }
        Ok(())
    }

    fn written_entries(&self) -> Vec<(usize, &'a Entry)> {
        let entries = self.graph.entries().iter().enumerate();
        entries.filter(|(index, _)| !self.absorbed.contains(index)).collect()
    }

    /// The names that come from labels and outputs. All are chosen before any expression is
    /// written, because an expression must not read as one of them.
    fn chosen_names(&mut self) -> HashMap<usize, String> {
        let mut outputs: HashMap<usize, Vec<&str>> = HashMap::new();
        for output in self.graph.outputs() {
            outputs.entry(output.node.index()).or_default().push(&output.name);
        }
        let mut chosen = HashMap::new();
        for (index, entry) in self.written_entries() {
            let outputs = outputs.remove(&index).unwrap_or_default();
            let source = entry.inputs.first().filter(|id| self.absorbed.contains(&id.index()));
            let label = entry.label.as_deref().or_else(|| self.graph[*source?].label.as_deref());
            let label = label.filter(|label| !label.is_empty());
            let name = match (&entry.op, label) {
                (Op::Coordinate(_) | Op::Param(_), _) => None,
                (_, Some(label)) if !outputs.contains(&label) => Some(self.names.unique(label)),
                // Equal constants have merged, and an output's name would be misleading for the rest.
                (Op::Constant(_), _) => None,
                (_, label) => label.or(outputs.first().copied()).map(String::from),
            };
            chosen.extend(name.map(|name| (index, name)));
        }
        chosen
    }

    fn inputs(&self, entry: &Entry) -> Vec<&Operand> {
        entry.inputs.iter().map(|input| &self.operands[&input.index()]).collect()
    }

    /// The entry as the value of an input, if it can be written so.
    fn operand(&self, index: usize) -> Option<Operand> {
        let entry = &self.graph.entries()[index];
        match &entry.op {
            Op::Constant(value) => Some(Operand::Number(*value as f32)),
            Op::Param(param) => Some(Operand::Name(param.name().into())),
            Op::Coordinate(axis) => Some(Operand::Name(axis.name().into())),
            op => Operand::formula(op, &self.inputs(entry)),
        }
    }

    fn value(&self, operand: &Operand) -> Value {
        operand.value(|text| self.names.is_taken(text))
    }

    fn expr(&self, operand: &Operand) -> Vec<Field> {
        vec![("type", EXPR.into()), ("value", self.value(operand))]
    }

    fn node(&self, entry: &Entry) -> Vec<Field> {
        let mut op = entry.op.clone();
        let mut fields = vec![("type", op.kind().into())];
        if !matches!(op, Op::Layers(_)) {
            let operands = self.inputs(entry);
            fields.extend(self.given_inputs(&op, &operands));
            let lists = op.lists().iter().zip(op.listed(&operands)).filter(|it| !it.1.is_empty());
            fields.extend(lists.map(|(list, operands)| {
                (list.key, Vec::from_iter(operands.iter().map(|it| self.value(it))).into())
            }));
            let mut default = Op::of_kind(op.kind());
            let defaults = default.as_mut().map(Op::settings).unwrap_or_default();
            fields.extend(settings::write(op.settings(), defaults));
        }
        fields
    }

    /// Writes the entry's layers, if it has any.
    fn layers(&self, name: &str, entry: &Entry, text: &mut Text) -> Result<()> {
        let Op::Layers(layers) = &entry.op else { return Ok(()) };
        let operands = self.inputs(entry);
        for (layer, operands) in layers.iter().zip(operands.chunks(LayerSettings::INPUTS.len())) {
            let (mut layer, mut default) = (layer.clone(), LayerSettings::default());
            text.layer(name)?;
            text.fields(self.given_inputs(&entry.op, operands))?;
            text.fields(settings::write(layer.settings(), default.settings()))?;
        }
        Ok(())
    }

    /// The inputs that do not have their default.
    fn given_inputs(&self, op: &Op, operands: &[&Operand]) -> Vec<Field> {
        let given = op.inputs().iter().zip(operands).filter(|(input, operand)| {
            !matches!(operand, Operand::Number(number) if Some(*number) == input.default)
        });
        given.map(|(input, operand)| (input.key, self.value(operand))).collect()
    }
}

fn range(range: &RangeInclusive<f32>) -> Field {
    ("range", vec![widen(*range.start()), widen(*range.end())].into())
}
