//! Where each node is evaluated, and what its value depends on. Both err towards "more", so that a
//! setting that may have an effect is never called idle.

use crate::{Axes, Entry, NodeId, Op, Plane, Source};

/// All the ways in which a node is evaluated.
#[derive(Clone, Copy, Default)]
pub(super) struct Uses {
    /// The axes that at least one use has.
    pub axes: Axes,
    /// The axes that at least one 2D use lacks.
    pub lacking: Axes,
    /// Whether at least one use is in 3D.
    pub in_3d: bool,
    /// Whether at least one use is outside every lookup.
    pub may_fade: bool,
}

impl Uses {
    pub fn is_used(self) -> bool {
        self.axes != Axes::NONE
    }

    fn along(axes: Axes, may_fade: bool) -> Self {
        let lacking = (0..3).filter(|&axis| !axes.contains(axis)).collect();
        Self { axes, lacking, in_3d: axes == Axes::ALL, may_fade }
    }

    fn add(&mut self, other: Self) {
        (self.axes, self.lacking) = (self.axes | other.axes, self.lacking | other.lacking);
        self.in_3d |= other.in_3d;
        self.may_fade |= other.may_fade;
    }
}

/// The uses of each entry, if each of the `roots` is asked for along its axes.
pub(super) fn uses(entries: &[Entry], roots: impl Iterator<Item = (NodeId, Axes)>) -> Vec<Uses> {
    let mut uses = vec![Uses::default(); entries.len()];
    roots.for_each(|(root, axes)| uses[root.index()].add(Uses::along(axes, true)));
    for (index, Entry { op, inputs, .. }) in entries.iter().enumerate().rev() {
        let mut inside = uses[index];
        if !inside.is_used() {
            continue;
        }
        if let Op::Restrict(plane) = op {
            inside = Uses::along(Axes::of(*plane), inside.may_fade);
        }
        if let Op::At = op {
            // Its source has all three axes, and its other inputs are no worse off with them.
            inside.add(Uses::along(Axes::ALL, inside.may_fade));
        }
        inside.may_fade &= !matches!(op, Op::Lookup(_));
        inputs.iter().for_each(|input| uses[input.index()].add(inside));
    }
    uses
}

/// What a node's value may depend on.
#[derive(Clone, Copy, Default)]
pub(super) struct Reads {
    pub axes: Axes,
    pub seed: bool,
}

/// What each entry reads.
pub(super) fn reads(entries: &[Entry]) -> Vec<Reads> {
    let mut reads: Vec<Reads> = Vec::with_capacity(entries.len());
    for Entry { op, inputs, .. } in entries {
        let inputs = inputs.iter().map(|input| reads[input.index()]);
        let of_inputs = inputs
            .fold(Reads::default(), |a, b| Reads { axes: a.axes | b.axes, seed: a.seed || b.seed });
        reads.push(read_by(op, of_inputs));
    }
    reads
}

fn read_by(op: &Op, inputs: Reads) -> Reads {
    let everywhere = |seed| Reads { axes: Axes::ALL, seed };
    let within = |plane: Plane| inputs.axes.iter().filter(move |&it| Axes::of(plane).contains(it));
    match op {
        Op::Coordinate(axis) => Reads { axes: Axes::only(*axis as usize), seed: false },
        Op::Source(Source::Checkerboard { .. } | Source::Distance { .. } | Source::Data(_)) => {
            everywhere(false)
        }
        Op::Source(Source::Olsen(_) | Source::White(_) | Source::FastNoiseLite(_))
        | Op::Noise4 { .. }
        | Op::Erosion(_)
        | Op::Noise(_)
        | Op::Warp { .. }
        | Op::Lookup(_) => everywhere(true),
        Op::Rotate { .. } | Op::Sphere(_) => everywhere(inputs.seed),
        // The scale along every axis decides how far such a layer fades.
        Op::Layers(layers) if layers.iter().any(|layer| layer.feature_size.is_some()) => {
            everywhere(inputs.seed)
        }
        Op::Restrict(plane) => Reads { axes: within(*plane).collect(), ..inputs },
        Op::Constant(_)
        | Op::Param(_)
        | Op::Unary(_)
        | Op::Binary(_)
        | Op::Shaping(_)
        | Op::Curve(_)
        | Op::Select
        | Op::Switch
        | Op::Spline(_)
        | Op::Terraces(_)
        | Op::Uniform
        | Op::Biomes(_)
        | Op::Interpolate(_)
        | Op::At
        | Op::SurfaceDepth { .. }
        | Op::Fractal(_)
        | Op::Layers(_)
        | Op::Displace
        | Op::Translate(_)
        | Op::Scale(_)
        | Op::Reseed(_)
        | Op::Tile(_)
        | Op::Gradient(_)
        | Op::Slope
        | Op::Normal { .. } => inputs,
    }
}
