//! A compiled stack and its run-time settings.

mod data;
mod export;
pub(crate) mod fields;
pub(crate) mod ids;
mod inspect;
pub(crate) mod mesh;
mod rays;
pub(crate) mod scatter;
pub(crate) mod surface;
pub(crate) mod terrain;
pub(crate) mod variant;

use std::fmt;
use std::sync::Arc;

use noiseloom_compiler::Passes;
use noiseloom_compiler::request::Words;
use noiseloom_graph::{Arena, GraphError, specialised};
use noiseloom_kernels::arithmetic::flush;
use noiseloom_simd::{Cpu, Supported};

use crate::{Axis, Compose, Error, Graph, GraphBuilder, InstructionSet, Lod, Plane, Threads};
use fields::PointPaths;
use variant::{Compiled, Origins};

/// A compiled noise stack. It is immutable, `Send` and `Sync`, and cheap to clone.
///
/// The `with_` methods give a stack with one run-time setting changed, without compiling. Methods
/// that give one result use the first output.
#[derive(Clone)]
#[must_use]
pub struct Stack {
    pub(crate) compiled: Arc<Compiled>,
    /// In the order of the graph's parameters.
    params: Arc<[f32]>,
    /// In the order of the graph's data.
    data: Arc<[Arc<Words>]>,
    seed: u64,
    lod: Lod,
    plane: Option<Plane>,
    cpu: Cpu,
    /// Depends on the seed.
    origins: Arc<Origins>,
    /// Depends on the seed, the LOD and the plane.
    point_paths: Arc<PointPaths>,
}

impl Stack {
    pub(crate) fn new(graph: Graph) -> Result<Self, Error> {
        let outputs = (0..graph.outputs().len()).collect();
        let compiled = Compiled::new(Arc::new(graph), outputs, Passes::default())?;
        let graph = &compiled.graph;
        Ok(Self {
            params: graph.params().iter().map(|param| flush(param.default_value())).collect(),
            data: graph.data().iter().map(|_| Arc::default()).collect(),
            seed: graph.seed(),
            lod: graph.lod(),
            plane: None,
            cpu: Cpu { set: default_set(&compiled), threads: Threads::default() },
            origins: Arc::default(),
            point_paths: Arc::default(),
            compiled: Arc::new(compiled),
        })
    }

    /// The stack with another seed.
    pub fn with_seed(&self, seed: u64) -> Self {
        Self { seed, origins: Arc::default(), point_paths: Arc::default(), ..self.clone() }
    }

    /// The stack with a parameter set to `value`, which must be in its range.
    pub fn with_param(&self, name: &str, value: f32) -> Result<Self, Error> {
        let index = self.graph().param_index(name)?;
        self.graph().params()[index].check(value)?;
        let mut stack = self.clone();
        Arc::make_mut(&mut stack.params)[index] = flush(value);
        Ok(stack)
    }

    /// The stack with another level of detail. A region's own takes its place.
    pub fn with_lod(&self, lod: Lod) -> Self {
        Self { lod, point_paths: Arc::default(), ..self.clone() }
    }

    /// The stack with its 2D requests in `plane`.
    pub fn with_plane(&self, plane: Plane) -> Self {
        Self { plane: Some(plane), point_paths: Arc::default(), ..self.clone() }
    }

    /// The stack on one instruction set, in place of the best that the CPU has.
    pub fn with_instruction_set(&self, set: InstructionSet) -> Result<Self, Error> {
        let set = Supported::new(set).ok_or(Error::InstructionSet(set))?;
        Ok(Self { cpu: Cpu { set, ..self.cpu }, ..self.clone() })
    }

    /// The stack with another choice of threads.
    pub fn with_threads(&self, threads: Threads) -> Self {
        Self { cpu: Cpu { threads, ..self.cpu }, ..self.clone() }
    }

    /// Compiles a stack of one output, with the same run-time settings. A [`plane`](Self::plane)
    /// that was not set follows that output.
    pub fn output(&self, name: &str) -> Result<Self, Error> {
        self.outputs(&[name])
    }

    /// Like [`output`](Self::output), for these outputs in this order.
    pub fn outputs(&self, names: &[&str]) -> Result<Self, Error> {
        let outputs: Vec<usize> =
            names.iter().map(|name| self.graph().output_index(name)).collect::<Result<_, _>>()?;
        if outputs.is_empty() {
            return Err(GraphError::NoOutput.into());
        }
        self.recompiled(outputs, self.compiled.passes)
    }

    /// Compiles a stack of four outputs, with the same run-time settings: the first output, and its
    /// derivatives along x, y and z. They are named `value`, `dx`, `dy` and `dz`, each with as many
    /// `_` after it as keep it apart from the parameters.
    pub fn value_and_gradient(&self) -> Result<Self, Error> {
        let graph = self.graph();
        let value = graph.node(&graph.outputs()[self.compiled.outputs[0]].name)?;
        let [dx, dy, dz] = [Axis::X, Axis::Y, Axis::Z].map(|axis| value.gradient(axis));
        let params = graph.params().iter().cloned();
        let mut builder =
            params.fold(Graph::builder().nyquist(graph.nyquist()), GraphBuilder::param);
        for (name, node) in [("value", value), ("dx", dx), ("dy", dy), ("dz", dz)] {
            let mut name = name.to_owned();
            while graph.param_index(&name).is_ok() {
                name.push('_');
            }
            builder = builder.output(&name, node);
        }
        let graph = Arc::new(builder.seed(graph.seed()).lod(graph.lod()).build()?);
        let compiled = Arc::new(Compiled::new(graph, (0..4).collect(), self.compiled.passes)?);
        Ok(Self { compiled, ..self.with_seed(self.seed) }.with_data_of(self))
    }

    /// Compiles a stack that computes every node at every sample, with the same run-time settings.
    /// Its values are the same, so it serves to measure or to check what skipping saves.
    pub fn without_skipping(&self) -> Result<Self, Error> {
        let passes = Passes { skip: false, ..self.compiled.passes };
        let stack = self.recompiled(self.compiled.outputs.clone(), passes)?;
        stack.compiled.set_default_plane(self.compiled.default_plane());
        Ok(stack)
    }

    pub(crate) fn recompiled(&self, outputs: Vec<usize>, passes: Passes) -> Result<Self, Error> {
        let compiled = Arc::new(Compiled::new(self.compiled.graph.clone(), outputs, passes)?);
        Ok(Self { compiled, ..self.with_seed(self.seed) })
    }

    /// The graph that the stack was compiled from, with all its outputs and its own defaults.
    pub fn graph(&self) -> &Graph {
        &self.compiled.graph
    }

    /// The graph of the stack as it is now: with its outputs, and with its seed, LOD and parameter
    /// values as the defaults. Save this to hand a world to another program. A graph holds no plane,
    /// and no values of data.
    pub fn to_graph(&self) -> Result<Graph, Error> {
        let builder = specialised(self.graph(), &self.compiled.outputs, &self.params);
        Ok(builder.seed(self.seed).lod(self.lod).build()?)
    }

    /// The names of the stack's outputs, in order, as `&str`.
    pub fn output_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.compiled.outputs.iter().map(|&output| self.graph().outputs()[output].name.as_str())
    }

    /// The seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// A parameter's value.
    pub fn param(&self, name: &str) -> Result<f32, Error> {
        Ok(self.params[self.graph().param_index(name)?])
    }

    /// The level of detail.
    pub fn lod(&self) -> Lod {
        self.lod
    }

    /// The plane of 2D requests. Unless it was set, it is xz if the first output varies along z but
    /// not along y, or reads an xz heightmap and never `y`. Otherwise it is xy.
    pub fn plane(&self) -> Plane {
        self.plane.unwrap_or_else(|| self.compiled.default_plane())
    }

    /// The threads that the stack runs on.
    pub fn threads(&self) -> Threads {
        self.cpu.threads
    }

    /// The instruction set that the stack runs on.
    pub fn instruction_set(&self) -> InstructionSet {
        self.cpu.set.get()
    }
}

/// The best that the CPU has, but not AVX-512 for a huge program. Each value of that takes twice the
/// scratch, and its blocks can be too short to fill such wide registers.
fn default_set(compiled: &Compiled) -> Supported {
    const HUGE: usize = 1 << 14;
    let best = Supported::best();
    match best.get() == InstructionSet::Avx512 && compiled.instruction_count() > HUGE {
        true => Supported::new(InstructionSet::Avx2).unwrap_or(best),
        false => best,
    }
}

impl fmt::Debug for Stack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let outputs: Vec<&str> = self.output_names().collect();
        f.debug_struct("Stack")
            .field("outputs", &outputs)
            .field("seed", &self.seed)
            .field("lod", &self.lod)
            .finish_non_exhaustive()
    }
}
