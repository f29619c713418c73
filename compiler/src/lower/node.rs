//! The instructions of each kind of node.

use noiseloom_graph::{Arena, Binary, Blend, Entry, Graph, LayerSettings, NodeId, Op, quoted};

use super::domain::{Domain, Fading, ZERO};
use super::emitter::Emitter;
use super::problem::unsupported;
use crate::CompileError;
use crate::program::{FadingPart, Instruction, Value};

impl Emitter {
    /// Emits a node whose inputs are ready. A node that changes the domain is just its source.
    pub fn node(
        &mut self,
        graph: &Graph,
        node: NodeId,
        (domain_id, domain): (usize, &Domain),
        inputs: &[Value],
    ) -> Result<Value, CompileError> {
        let entry = &graph[node];
        Ok(match &entry.op {
            Op::Constant(value) => self.constant(*value),
            Op::Param(param) => {
                let index =
                    graph.param_index(param.name()).expect("a graph lists every parameter in it");
                self.code.push(Instruction::Param(index))
            }
            Op::Coordinate(axis) if domain.periods[*axis as usize] > 0.0 => {
                return Err(unsupported(entry)(
                    "a coordinate cannot be tiled along its own axis; use it outside the tile",
                ));
            }
            Op::Gradient(_) | Op::Slope | Op::Normal { .. } => {
                self.differentiate(entry, domain_id, domain, inputs[0])?
            }
            Op::Coordinate(axis) => self.coordinate(domain, *axis as usize),
            Op::Unary(function) => self.code.push(Instruction::Unary(*function, inputs[0])),
            Op::Binary(function) => self.binary(*function, inputs[0], inputs[1]),
            Op::Shaping(function) => self.shaping(*function, inputs),
            Op::Curve(points) => self.curve((node, 0), domain, points, inputs[0]),
            Op::Fractal(settings) => self.fractal(entry, domain, settings, inputs),
            Op::Select => self.code.push(Instruction::Select([inputs[0], inputs[1], inputs[2]])),
            Op::Noise(settings) => self.noise(entry, domain, settings, 0.0, None)?,
            Op::Source(settings) => self.source(graph, entry, domain, settings)?,
            Op::Layers(layers) => self.layers(entry, domain, layers, inputs),
            Op::Erosion(settings) => self.erosion(entry, (domain_id, domain), settings, inputs)?,
            Op::SurfaceDepth { .. } => self.surface_depth(inputs),
            Op::Switch => self.switch(inputs[0], &inputs[1..]),
            Op::Spline(knots) => self.spline(knots, inputs[0], &inputs[1..]),
            Op::Terraces(levels) => self.terraces(levels, inputs[0], inputs[1]),
            Op::Biomes(places) => self.biomes(node, domain, places, inputs),
            Op::Noise4 { noise, period } => {
                self.noise4(entry, domain, noise, (inputs[0], *period))?
            }
            Op::Uniform | Op::Interpolate(_) => unreachable!("the walk finishes these itself"),
            Op::Sphere(_)
            | Op::At
            | Op::Warp { .. }
            | Op::Displace
            | Op::Translate(_)
            | Op::Scale(_)
            | Op::Rotate { .. }
            | Op::Restrict(_)
            | Op::Reseed(_)
            | Op::Tile(_)
            | Op::Lookup(_) => inputs[0],
        })
    }

    /// `inputs` has each layer's own inputs, and then each layer's flat source.
    fn layers(
        &mut self,
        entry: &Entry,
        domain: &Domain,
        layers: &[LayerSettings],
        inputs: &[Value],
    ) -> Value {
        let (inputs, flat_sources) = inputs.split_at(entry.inputs.len());
        let mut below = ZERO;
        for (index, (layer, &[mut source, amplitude, offset, factor])) in
            layers.iter().zip(inputs.as_chunks().0).enumerate()
        {
            if !domain.flat {
                let name =
                    layer.name.as_ref().map_or(String::new(), |name| format!(" {}", quoted(name)));
                let description = format!("{}, layer {}{name}", entry.describe(), index + 1);
                let mut wavelength = layer
                    .feature_size
                    .filter(|_| domain.fading != Fading::Off)
                    .map_or(f64::INFINITY, |size| size / domain.stretch());
                self.defer(domain, &mut wavelength);
                if layer.feature_size.is_some() {
                    source = self.code.push(Instruction::Fade(
                        self.code.layers.len(),
                        [flat_sources[index], source],
                    ));
                }
                self.code.layers.push(FadingPart { description, wavelength });
            }
            let value = self.scale_and_offset(source, amplitude, offset);
            below = match Binary::of_blend(layer.blend) {
                Some(function) if index > 0 => self.binary(function, below, value),
                None if index > 0 && layer.blend == Blend::Lerp => self.lerp(below, value, factor),
                _ => value,
            };
        }
        below
    }
}
