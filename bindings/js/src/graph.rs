//! Loading, building and compiling graphs.

use std::collections::HashMap;
use std::io;
use std::ops::RangeInclusive;
use std::path::Path;

use noiseloom::catalogue::{Value, build, walk};
use noiseloom::{Compile, Graph, GraphBuilder, Loader, Node};
use serde_json::{Value as Json, json};
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::catalogue::{ends, read_value, walked};
use crate::problem::place;
use crate::stack::RawStack;
use crate::{Problem, Result};

#[wasm_bindgen]
extern "C" {
    /// Gives the text of imported files.
    #[wasm_bindgen(typescript_type = "{ read(path: string): string }")]
    pub type Imports;

    /// It throws the reason as text.
    #[wasm_bindgen(method, catch)]
    fn read(this: &Imports, path: &str) -> std::result::Result<String, JsValue>;
}

/// The nodes and outputs of a graph that is being built by the catalogue's names.
#[wasm_bindgen]
#[derive(Default)]
pub struct RawBuilder {
    nodes: Vec<Node>,
    outputs: Vec<(String, usize)>,
}

#[wasm_bindgen]
impl RawBuilder {
    /// One with no nodes.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a node from a tagged table of values, and returns its index.
    pub fn node(&mut self, type_name: &str, values: &str) -> Result<usize> {
        let Value::Table(values) = read_value(&serde_json::from_str(values)?, &self.nodes)? else {
            return Err(Problem::new("the values of a node must be an object"));
        };
        self.nodes.push(build(type_name, values.iter().map(|(key, it)| (&**key, it.clone())))?);
        Ok(self.nodes.len() - 1)
    }

    /// Makes the node with this index the next output.
    pub fn output(&mut self, name: String, node: usize) {
        self.outputs.push((name, node));
    }

    /// The graph of the outputs.
    pub fn finish(&self) -> Result<RawGraph> {
        let add = |graph: GraphBuilder, (name, node): &(String, usize)| {
            graph.output(name, &self.nodes[*node])
        };
        Ok(RawGraph::new(self.outputs.iter().fold(Graph::builder(), add).build()?))
    }
}

/// A graph, of which any outputs can be compiled without the others.
#[wasm_bindgen]
pub struct RawGraph {
    graph: Graph,
    ranges: HashMap<String, RangeInclusive<f32>>,
}

#[wasm_bindgen]
impl RawGraph {
    fn new(graph: Graph) -> Self {
        let ranges = walk(&graph).outputs.into_iter().filter_map(|it| Some((it.name, it.range?)));
        Self { ranges: ranges.collect(), graph }
    }

    /// Loads a stack file, with further outputs after its own.
    pub fn load(text: &str, imports: &Imports, outputs: Vec<String>) -> Result<RawGraph> {
        let read = |path: &Path| {
            let text = imports.read(&path.to_string_lossy());
            text.map_err(|reason| io::Error::other(reason.as_string().unwrap_or_default()))
        };
        let loader = Loader::new().resolver(read);
        Ok(Self::new(outputs.iter().fold(loader, |loader, name| loader.output(name)).parse(text)?))
    }

    /// Its outputs, parameters and data.
    pub fn describe(&self) -> String {
        describe(&self.graph).to_string()
    }

    /// See [`Graph::fingerprint`].
    pub fn fingerprint(&self) -> String {
        self.graph.fingerprint().to_string()
    }

    /// The settings that do nothing.
    pub fn idle_settings(&self) -> String {
        let idle = self.graph.idle_settings().into_iter().map(|it| {
            let places = [place(it.path(), it.line(), it.column())];
            json!({ "message": it.to_string(), "reason": it.reason(), "key": it.key(), "places": places })
        });
        Json::from_iter(idle).to_string()
    }

    /// Compiles these outputs.
    pub fn compile(&self, outputs: Vec<String>) -> Result<RawStack> {
        let graph = &self.graph;
        if graph.output_names().eq(&outputs) {
            return Ok(RawStack(graph.compile()?));
        }
        let part = Graph::builder().seed(graph.seed()).lod(graph.lod()).nyquist(graph.nyquist());
        let mut part = graph.params().iter().cloned().fold(part, GraphBuilder::param);
        for name in &outputs {
            part = match self.ranges.get(name) {
                Some(range) => part.output_with_range(name, graph.node(name)?, range.clone()),
                None => part.output(name, graph.node(name)?),
            };
        }
        Ok(RawStack(part.compile()?))
    }

    /// Its nodes and outputs.
    pub fn walk(&self) -> String {
        walked(&self.graph).to_string()
    }

    /// A stack file that loads to this graph.
    pub fn to_toml(&self) -> Result<String> {
        Ok(self.graph.to_toml()?)
    }
}

pub fn describe(graph: &Graph) -> Json {
    let params = graph.params().iter().map(
        |it| json!({ "name": it.name(), "default": it.default_value(), "range": ends(&it.range()) }),
    );
    let data = graph
        .data()
        .iter()
        .map(|it| json!({ "name": it.name, "size": it.size, "range": ends(&it.range) }));
    json!({
        "outputs": Json::from_iter(graph.output_names()),
        "params": Json::from_iter(params),
        "data": Json::from_iter(data),
    })
}
