//! Visits each node once for each domain that it is read in, inputs first.

use std::collections::HashMap;

use noiseloom_graph::{Arena, Binary, Entry, Fractal, Graph, NodeId, Op, Plane};
use noiseloom_kernels::matrix::{Matrix, Vector};

use super::domain::{Domain, ZERO, projection};
use super::emitter::Emitter;
use super::plane::{default_axis, home_planes};
use super::problem::unsupported;
use super::{Target, erosion, fractal};
use crate::CompileError;
use crate::limits::{self, MAX_DOMAINS, MAX_EXPANDED_NODES};
use crate::program::{Code, Instruction, Value};

pub fn lower(graph: &Graph, target: Target<'_>) -> Result<Code, CompileError> {
    let mut lowering = Lowering {
        graph,
        home_planes: home_planes(graph),
        emitter: Emitter::new(),
        domains: Vec::new(),
        domain_ids: HashMap::new(),
        done: HashMap::new(),
        uses: 0,
    };
    let (root, outputs) = match &target {
        Target::Volume(outputs) => (Domain::WORLD, outputs.to_vec()),
        Target::Plane(plane, outputs) => (Domain::WORLD.restricted(*plane), outputs.to_vec()),
        Target::Density(output) => (Domain::WORLD, vec![*output]),
        Target::Cells { density, material, .. } => {
            (Domain::WORLD, [density].into_iter().chain(material).copied().collect())
        }
    };
    let root = lowering.intern(root)?;
    let outputs = outputs.iter().map(|&output| lowering.run((graph.outputs()[output].node, root)));
    let mut outputs = outputs.collect::<Result<Vec<_>, _>>()?;

    let mut emitter = lowering.emitter;
    if let Target::Density(_) | Target::Cells { is_raw: false, .. } = target {
        let [amplitude, height, vertical_scale] = [0, 1, 2]
            .map(|index| emitter.code.push(Instruction::Param(graph.params().len() + index)));
        let y = emitter.code.push(Instruction::Altitude);
        let ground = emitter.scale_and_offset(outputs[0], amplitude, height);
        let depth = emitter.binary(Binary::Multiply, y, vertical_scale);
        outputs[0] = emitter.binary(Binary::Subtract, ground, depth);
    }
    if let (Target::Cells { .. }, &[density, material]) = (target, &outputs[..]) {
        let first = emitter.constant(1.0);
        let material = emitter.max(material, first);
        outputs = vec![emitter.select(density, material, ZERO)];
    }
    Ok(Code { outputs, ..emitter.code })
}

/// A node in the domain with this index.
type Use = (NodeId, usize);

/// The work list stands in for recursion, which a deep graph would overflow.
enum Task {
    /// Find out what the node reads.
    Start(Use),
    /// A displacement's inputs are ready, so its source's domain can be made.
    Displace(Use),
    /// These inputs are ready.
    Finish(Use, Vec<Use>),
}

struct Lowering<'a> {
    graph: &'a Graph,
    home_planes: Vec<Option<Plane>>,
    emitter: Emitter,
    domains: Vec<Domain>,
    domain_ids: HashMap<Vec<u64>, usize>,
    done: HashMap<Use, Value>,
    /// Counted as they are found, so that the work list cannot outgrow the limit either.
    uses: usize,
}

impl Lowering<'_> {
    fn run(&mut self, root: Use) -> Result<Value, CompileError> {
        self.count(1)?;
        let mut tasks = vec![Task::Start(root)];
        while let Some(task) = tasks.pop() {
            let (then, inputs) = match task {
                Task::Start(this) if self.done.contains_key(&this) => continue,
                Task::Start(this) if self.graph[this.0].op == Op::Displace => {
                    let inputs = self.displacement(this);
                    self.count(inputs.len())?;
                    (Task::Displace(this), inputs)
                }
                Task::Start(this) | Task::Displace(this) => {
                    let inputs = self.inputs(this)?;
                    self.count(inputs.len() + self.flat_octaves(this))?;
                    (Task::Finish(this, inputs.clone()), inputs)
                }
                Task::Finish(this, inputs) => {
                    let inputs: Vec<Value> = inputs.iter().map(|input| self.done[input]).collect();
                    let value = self.emitter.node(
                        self.graph,
                        this.0,
                        (this.1, &self.domains[this.1]),
                        &inputs,
                    )?;
                    self.done.insert(this, value);
                    self.emitter.check_size()?;
                    continue;
                }
            };
            tasks.push(then);
            tasks.extend(inputs.into_iter().rev().map(Task::Start));
        }
        Ok(self.done[&root])
    }

    fn count(&mut self, uses: usize) -> Result<(), CompileError> {
        self.uses += uses;
        limits::check("uses of nodes", self.uses, MAX_EXPANDED_NODES)
    }

    /// The octaves that a node lowers only to find their mean. They are no part of the program, so
    /// the limit on octaves misses them.
    fn flat_octaves(&self, (node, domain): Use) -> usize {
        let octaves = match self.graph[node].op {
            _ if !self.domains[domain].flat => 0,
            Op::Noise(noise) => noise.octaves,
            Op::Warp { noise, progressive: false, .. } => 3 * noise.octaves,
            Op::Warp { noise, progressive: true, .. } => 3 * noise.octaves * noise.octaves,
            _ => 0,
        };
        octaves as usize
    }

    /// A displacement's inputs along the axes of its domain.
    fn displacement(&self, (node, domain): Use) -> Vec<Use> {
        self.domains[domain]
            .axes
            .iter()
            .map(|axis| (self.graph[node].inputs[1 + axis], domain))
            .collect()
    }

    /// What the node reads, each in its domain.
    fn inputs(&mut self, (node, domain_id): Use) -> Result<Vec<Use>, CompileError> {
        let (entry, domain) = (&self.graph[node], self.domains[domain_id]);
        let overflow = || CompileError::TransformOverflow { node: entry.describe() };
        let source_domain = match entry.op {
            Op::Translate(offset) => domain.translated(offset),
            Op::Scale(factor) => domain.transformed(Matrix::diagonal(factor)),
            Op::Rotate { axis, degrees } => match self.turn(entry, &domain, axis, degrees) {
                turn if domain.keeps_tiles(turn) => domain.transformed(turn),
                _ => {
                    return Err(unsupported(entry)(
                        "inside a tile it may only make quarter turns, or turn about the one axis that repeats; turn the tile instead",
                    ));
                }
            },
            Op::Tile(periods) => Some(domain.tiled(periods).map_err(unsupported(entry))?),
            Op::Lookup(cells) => Some(self.emitter.lookup(entry, domain, &cells)?),
            Op::Gradient(_) | Op::Slope | Op::Normal { .. } => {
                Some(domain.differentiated(domain_id))
            }
            Op::Fractal(octaves) if octaves.fractal != Fractal::None => {
                let (mut inputs, mut ratio) = (Vec::new(), 1.0);
                let is_folded = fractal::is_folded(octaves.fractal);
                if is_folded && domain.flat {
                    // It fades with the layer around it, whatever its own wavelengths are.
                    self.emitter.code.corrections.note_folded(0.0);
                }
                let inside = if is_folded { domain.folded() } else { domain };
                for index in 0..octaves.count {
                    let octave = inside.octave(index, ratio).ok_or_else(overflow)?;
                    inputs.push((entry.inputs[0], self.intern(octave)?));
                    ratio *= octaves.lacunarity;
                }
                return Ok(inputs);
            }
            Op::Erosion(ref settings) => {
                let reads = erosion::reads(entry, (domain_id, &domain), settings)?.into_iter();
                return reads.map(|(node, domain)| Ok((node, self.intern(domain)?))).collect();
            }
            Op::Restrict(plane) => Some(domain.restricted(plane)),
            Op::Reseed(seed) => Some(domain.reseeded(seed)),
            Op::Warp { strength, offsets, noise, progressive } => {
                Some(self.emitter.warp(entry, domain, (strength, offsets), &noise, progressive)?)
            }
            Op::Displace => {
                let mut displacement = [ZERO; 3];
                for (axis, input) in domain.axes.iter().zip(self.displacement((node, domain_id))) {
                    displacement[axis] = self.done[&input];
                }
                Some(self.emitter.displaced(domain, displacement))
            }
            _ => {
                let mut inputs: Vec<Use> =
                    entry.inputs.iter().map(|&input| (input, domain_id)).collect();
                if let Op::Layers(layers) = &entry.op {
                    // After the ordinary inputs: what each layer's source fades towards.
                    for (layer, layer_inputs) in
                        layers.iter().zip(entry.inputs.chunks(entry.op.inputs().len()))
                    {
                        let flat = domain.flat || layer.feature_size.is_some();
                        inputs.push((layer_inputs[0], self.intern(Domain { flat, ..domain })?));
                    }
                }
                return Ok(inputs);
            }
        };
        let source_domain = source_domain.ok_or_else(overflow)?;
        Ok(vec![(entry.inputs[0], self.intern(source_domain)?)])
    }

    /// The matrix of a rotation node.
    fn turn(
        &mut self,
        entry: &Entry,
        domain: &Domain,
        axis: Option<Vector>,
        degrees: f64,
    ) -> Matrix {
        let home = self.home_planes[entry.inputs[0].index()];
        let [turn, in_1_0] = [default_axis(domain.axes, home), [0.0, 0.0, 1.0]]
            .map(|default| Matrix::rotation(axis.unwrap_or(default), degrees));
        let plane = projection(domain.axes);
        self.emitter.code.corrections.turned_in_plane.push(plane * turn != plane * in_1_0);
        turn
    }

    fn intern(&mut self, domain: Domain) -> Result<usize, CompileError> {
        let id = *self.domain_ids.entry(domain.key()).or_insert(self.domains.len());
        if id == self.domains.len() {
            limits::check("transformed domains", id + 1, MAX_DOMAINS)?;
            self.domains.push(domain);
        }
        Ok(id)
    }
}
