//! Visits each node once for each domain that it is read in, inputs first.

use std::collections::HashMap;

use noiseloom_graph::{Arena, Axes, Binary, Entry, Fractal, Graph, Keyword, NodeId, Op, Plane};
use noiseloom_kernels::matrix::{Matrix, Vector};

use super::domain::{Domain, ZERO, projection};
use super::emitter::Emitter;
use super::interpolate::Cell;
use super::plane::{default_axis, home_planes};
use super::problem::{overflow, unsupported};
use super::{Slopes, Target, erosion, fractal};
use crate::CompileError;
use crate::limits::{self, MAX_DOMAINS, MAX_EXPANDED_NODES};
use crate::program::{Code, Instruction, Value};

/// Gives the points of the curve that makes the source of a uniform node uniform, in a plane or in 3D.
pub type Measure<'a> = dyn FnMut(&Entry, Option<Plane>) -> Result<Vec<[f64; 2]>, CompileError> + 'a;

pub fn lower(
    graph: &Graph,
    target: Target<'_>,
    measure: &mut Measure<'_>,
) -> Result<Code, CompileError> {
    let mut lowering = Lowering {
        graph,
        measure,
        home_planes: home_planes(graph),
        emitter: Emitter::new(),
        domains: Vec::new(),
        domain_ids: HashMap::new(),
        done: HashMap::new(),
        cells: HashMap::new(),
        uses: 0,
    };
    let node = |output: &usize| graph.outputs()[*output].node;
    let nodes: Vec<NodeId> = match &target {
        Target::Volume(outputs) | Target::Plane(_, outputs) | Target::List { outputs, .. } => {
            outputs.iter().map(node).collect()
        }
        Target::Surface(outputs, _) => outputs[1..].iter().map(node).collect(),
        Target::Node(_, only) => vec![*only],
        Target::Density(output) => vec![node(output)],
        Target::Cells { density, material, .. } => {
            [density].into_iter().chain(material).map(node).collect()
        }
    };
    let root = target.plane().map_or(Domain::WORLD, |plane| Domain::WORLD.restricted(plane));
    let root = lowering.intern(root)?;
    let mut outputs = Vec::new();
    if let Target::Surface(&[density, ..], slopes) = target {
        outputs.extend(lowering.surface_gradient((node(&density), root), slopes)?);
    }
    for node in nodes {
        outputs.push(lowering.run((node, root))?);
    }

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
    if let Target::List { varying, .. } = target {
        emitter.code.varying_params = varying.to_vec();
    }
    Ok(Code { outputs, ..emitter.code })
}

/// A node in the domain with this index.
type Use = (NodeId, usize);

/// The work list stands in for recursion, which a deep graph would overflow.
enum Task {
    /// Find out what the node reads.
    Start(Use),
    /// The inputs of a displacement or a position are ready, so its source's domain can be made.
    Displace(Use),
    /// These inputs are ready.
    Finish(Use, Vec<Use>),
}

struct Lowering<'a, 'b> {
    graph: &'a Graph,
    measure: &'a mut Measure<'b>,
    home_planes: Vec<Option<Plane>>,
    emitter: Emitter,
    domains: Vec<Domain>,
    domain_ids: HashMap<Vec<u64>, usize>,
    done: HashMap<Use, Value>,
    /// The cell of each interpolation whose corners are being lowered.
    cells: HashMap<Use, Cell>,
    /// Counted as they are found, so that the work list cannot outgrow the limit either.
    uses: usize,
}

impl Lowering<'_, '_> {
    fn run(&mut self, root: Use) -> Result<Value, CompileError> {
        self.count(1)?;
        let mut tasks = vec![Task::Start(root)];
        while let Some(task) = tasks.pop() {
            let (then, inputs) = match task {
                Task::Start(this) if self.done.contains_key(&this) => continue,
                Task::Start(this) if matches!(self.graph[this.0].op, Op::Displace | Op::At) => {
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
                    let value = self.finish(this, &inputs)?;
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

    fn surface_gradient(
        &mut self,
        (density, world): Use,
        slopes: Slopes,
    ) -> Result<[Value; 3], CompileError> {
        let mut densities = Vec::new();
        for domain in slopes.domains(world) {
            let domain = self.intern(domain)?;
            densities.push(self.run((density, domain))?);
        }
        self.emitter.surface_gradient((&self.graph[density], world), slopes, &densities)
    }

    /// Emits a node whose inputs are ready.
    fn finish(
        &mut self,
        this @ (node, domain_id): Use,
        inputs: &[Value],
    ) -> Result<Value, CompileError> {
        let (entry, domain) = (&self.graph[node], &self.domains[domain_id]);
        if let Some(cell) = self.cells.remove(&this) {
            Ok(self.emitter.interpolate(&cell, inputs))
        } else if entry.op == Op::Uniform {
            let plane = Plane::ALL.iter().position(|&plane| Axes::of(plane) == domain.axes);
            let points = (self.measure)(entry, plane.map(|index| Plane::ALL[index]))?;
            Ok(self.emitter.curve(
                (node, plane.map_or(0, |index| index + 1)),
                domain,
                &points,
                inputs[0],
            ))
        } else {
            self.emitter.node(self.graph, node, (domain_id, domain), inputs)
        }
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
            Op::Noise(noise) | Op::Noise4 { noise, .. } => noise.octaves,
            Op::Warp { noise, progressive: false, .. } => 3 * noise.octaves,
            Op::Warp { noise, progressive: true, .. } => 3 * noise.octaves * noise.octaves,
            _ => 0,
        };
        octaves as usize
    }

    /// The inputs of a position, or those of a displacement along the axes of its domain.
    fn displacement(&self, (node, domain): Use) -> Vec<Use> {
        let axes =
            if self.graph[node].op == Op::At { Axes::ALL } else { self.domains[domain].axes };
        axes.iter().map(|axis| (self.graph[node].inputs[1 + axis], domain)).collect()
    }

    /// What the node reads, each in its domain.
    fn inputs(&mut self, (node, domain_id): Use) -> Result<Vec<Use>, CompileError> {
        let (entry, domain) = (&self.graph[node], self.domains[domain_id]);
        let overflow = || overflow(entry);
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
                let reads = erosion::reads(entry, &domain, settings)?.into_iter();
                return reads.map(|(node, domain)| Ok((node, self.intern(domain)?))).collect();
            }
            Op::Interpolate(size) => {
                let (cell, corners) = self.emitter.corners(entry, &domain, size)?;
                self.cells.insert((node, domain_id), cell);
                return corners
                    .into_iter()
                    .map(|it| Ok((entry.inputs[0], self.intern(it)?)))
                    .collect();
            }
            Op::SurfaceDepth { most, cell } => {
                let column = domain.column(most, cell).ok_or_else(overflow)?.into_iter();
                return column.map(|it| Ok((entry.inputs[0], self.intern(it)?))).collect();
            }
            Op::Sphere(radius) => Some(self.emitter.sphere(entry, &domain, radius)?),
            Op::At => {
                let position = [1, 2, 3].map(|input| self.done[&(entry.inputs[input], domain_id)]);
                Some(self.emitter.at(entry, &domain, position)?)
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
