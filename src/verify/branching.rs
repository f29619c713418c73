//! Seeded random graphs in which much can be skipped.

use super::Random;
use crate::GraphError;
use crate::prelude::*;

struct Builder {
    random: Random,
    /// Earlier nodes, which are sometimes used again.
    seen: Vec<Node>,
}

impl Builder {
    fn number(&mut self) -> f64 {
        let any = self.random.between(-0.6..0.6);
        self.random.pick(&[0.0, any, any, any])
    }

    fn leaf(&mut self) -> Node {
        let random = &mut self.random;
        let noise = Noise::new(random.pick(&[Basis::OpenSimplex2, Basis::Perlin, Basis::Value]))
            .seed(random.below(1000).into())
            .frequency(random.pick(&[0.002, 0.01, 0.04]))
            .fractal(random.pick(&[Fractal::Fbm, Fractal::Fbm, Fractal::Ridged, Fractal::Billow]))
            .octaves(random.pick(&[1, 2, 4]));
        match random.below(20) {
            0 => random.pick(&[0.0, 1.0, -0.25, 1e-30, 3e38]).into(),
            1 => Param::new("level", 0.0, -2.0..=2.0).into(),
            2..5 => y() * random.pick(&[0.05, -0.02]),
            5..9 => noise.on_xz(),
            9 => noise.gradient(Axis::X) * 30.0 + noise,
            10 => checkerboard(20.0) * noise,
            11 => noise.displace(Noise::value().frequency(0.02) * 9.0, 0.0, 0.0),
            _ => noise.into(),
        }
    }

    /// A node that is 0 over whole areas.
    fn weight(&mut self, depth: u32) -> Node {
        let (node, edge) = (self.node(depth), self.number());
        self.random.pick(&[
            node.smoothstep(edge, edge + 0.2),
            node.less(edge),
            (&node - edge).max(0.0),
            node.curve([[-0.3, 0.0], [0.0, 0.0], [0.4, 1.0]]),
            (&node * 3.0).floor(),
        ])
    }

    fn node(&mut self, depth: u32) -> Node {
        if !self.seen.is_empty() && self.random.below(6) == 0 {
            return self.random.pick(&self.seen);
        } else if depth == 0 {
            return self.leaf();
        }
        let (a, number, less) = (self.node(depth - 1), self.number(), self.random.below(depth));
        let node = match self.random.below(17) {
            0 | 1 => (self.node(less) + number).select(a, self.node(less)),
            2 => a.select(self.node(less), self.node(less)),
            3 => (self.node(less) + number).soft_select(a, self.node(less), 0.1),
            4 => a.lerp(self.node(less), self.weight(less)),
            5 | 6 => self.weight(less) * a + self.node(less),
            7 => a.min(self.node(less) * 0.3 + number),
            8 => (self.node(less) * 0.3 + number).max(a),
            9 => a.clamp(number, number + 0.2),
            10 => a.abs() - number,
            11 => self.node(less) - a * self.random.pick(&[0.3, -2.0, 1e-20, 1e20]),
            12 => a.less_or_equal(self.node(less)) - 0.5,
            13 => a * self.node(less) + number,
            14 => {
                let weights = [self.weight(less).abs(), self.weight(less).abs()];
                (&weights[0] * a + self.node(less) * &weights[1] * 2.0)
                    / (&weights[0] + &weights[1])
            }
            15 => {
                let other = self.node(less);
                &a / (&a * &a + &other * &other).sqrt()
            }
            _ => -a + y() * 0.03,
        };
        self.seen.push(node.clone());
        node
    }
}

/// A graph of two outputs, made of selections, weights and comparisons, with the parameter `level`.
pub fn branching_graph(seed: u64) -> Result<Graph, GraphError> {
    let mut builder = Builder { random: Random::new(seed), seen: Vec::new() };
    Graph::builder()
        .output("first", builder.node(2 + seed as u32 % 4))
        .output("second", builder.node(2) * 2.0 + 2.0)
        .param(Param::new("level", 0.0, -2.0..=2.0))
        .seed(seed)
        .build()
}
