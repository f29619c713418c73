//! Seeded random graphs.

use std::ops::Range;

use noiseloom_graph::Keyword;
use noiseloom_kernels::seed::combine;

use crate::GraphError;
use crate::prelude::*;

const SMALL_BASES: [Basis; 3] = [Basis::OpenSimplex2, Basis::Perlin, Basis::Value];

/// A stream of random numbers that is the same on every platform.
#[derive(Clone, Debug)]
pub struct Random {
    seed: u64,
    drawn: u64,
}

impl Random {
    /// The stream of this seed.
    pub fn new(seed: u64) -> Self {
        Self { seed, drawn: 0 }
    }

    /// 64 random bits.
    pub fn bits(&mut self) -> u64 {
        self.drawn += 1;
        combine(self.seed, self.drawn)
    }

    /// A whole number below `limit`.
    pub fn below(&mut self, limit: u32) -> u32 {
        (self.bits() % u64::from(limit)) as u32
    }

    /// A number in `range`.
    pub fn between(&mut self, range: Range<f64>) -> f64 {
        range.start + (self.bits() >> 11) as f64 / (1u64 << 53) as f64 * (range.end - range.start)
    }

    /// Three numbers in `range`.
    pub fn vector(&mut self, range: Range<f64>) -> [f64; 3] {
        [(); 3].map(|()| self.between(range.clone()))
    }

    /// One of `items`.
    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u32) as usize].clone()
    }

    fn noise(&mut self) -> Noise {
        // The large kernels are rarer, since drivers are slow to compile them.
        let basis =
            if self.below(4) == 0 { self.pick(Basis::ALL) } else { self.pick(&SMALL_BASES) };
        Noise::new(basis)
            .metric(self.pick(Metric::ALL))
            .returns(self.pick(Returns::ALL))
            .jitter(self.pick(&[1.0, 1.0, 0.4, 0.0]))
            .seed(self.below(3).into())
            .frequency(self.between(0.003..0.02))
            .rotation(if self.below(2) == 0 { Rotation::None } else { self.pick(Rotation::ALL) })
            .fractal(self.pick(Fractal::ALL))
            .octaves(1 + self.below(4))
            .lacunarity(self.pick(&[2.0, 2.0, 1.7, 0.6]))
            .gain(self.pick(&[0.5, 0.5, 0.0, 0.8, 1.6]))
            .weighted_strength(self.pick(&[0.0, 0.0, 0.4, 1.0]))
            .ping_pong_strength(self.between(0.2..3.0))
            .lod(self.below(8) > 0)
    }

    fn olsen(&mut self) -> Node {
        let iterations = self.pick(&[0, 3, 5, 7]);
        Olsen::new()
            .seed(self.below(3).into())
            .iterations(iterations)
            .falloff(self.pick(Falloff::ALL))
            .restore_contrast(self.below(2) == 0)
            .wrap([(); 3].map(|()| self.pick(&[0, 0, 1, 3]) << iterations))
            .lod(self.below(8) > 0)
            // Small cells would leave the lattice far out, once the graph has turned or scaled them.
            .scale([self.pick(&[0.5, 0.25, 0.1]); 3])
    }

    fn pattern(&mut self) -> Node {
        match self.below(3) {
            0 => White::new().frequency(self.between(0.02..0.2)).into(),
            1 => checkerboard(self.between(5.0..40.0)),
            _ => {
                let radius = self.pick(&[0.0, 50.0, 3e5]);
                (distance([0.0, -radius, 0.0], radius).scale([0.25; 3]) * 0.1).clamp(-2.0, 2.0)
            }
        }
    }

    /// Neither goes with every source, so each gets one of its own.
    fn gradient_or_tile(&mut self) -> Node {
        let mut noise = self.noise();
        if self.below(2) == 0 {
            return (noise.gradient(self.pick(Axis::ALL)) * 20.0).clamp(-2.0, 2.0);
        }
        if matches!(noise.basis, Basis::OpenSimplex2 | Basis::OpenSimplex2S) {
            noise.basis = Basis::Perlin;
        }
        noise.rotation(Rotation::None).tile([
            self.between(20.0..900.0),
            self.pick(&[0.0, 64.0]),
            1500.0,
        ])
    }

    fn shaped(&mut self, a: Node, b: Node) -> Node {
        let number = self.between(0.1..1.5);
        self.pick(&[
            (&a * 4.0).sin(),
            (&a * 4.0).cos(),
            a.min(1.0).exp() - 1.0,
            a.log().max(-2.0),
            a.modulo(number) - 0.3,
            a.modulo(&b),
            a.smoothstep(-number, &b) - 0.5,
            a.smooth_min(&b, number),
            a.smooth_max(&b, number),
            a.terrace(number, 0.5),
            a.curve([[-1.0, 0.5], [0.0, -number], [number, 1.0]]),
            a.power(&b).min(2.0) - 0.5,
            a.soft_select(&b, -0.5, number),
        ])
    }

    fn leaf(&mut self) -> Node {
        match self.below(14) {
            0 => self.pick(&[0.0, 1.0, -1.0, 0.3, -2.5]).into(),
            1 => Param::new("level", 0.25, -2.0..=2.0).into(),
            2 => (self.pick(&[x(), y(), z()]) * 0.02).clamp(-3.0, 3.0),
            3 => self.olsen(),
            4 => self.pattern(),
            5 => {
                let noise = FastNoiseLite::new(self.pick(&SMALL_BASES))
                    .fractal(self.pick(&Fractal::ALL[..4]));
                noise
                    .rotation(self.pick(Rotation::ALL))
                    .weighted_strength(self.pick(&[0.0, 0.7]))
                    .into()
            }
            6 => self.gradient_or_tile(),
            _ => self.noise().into(),
        }
    }

    /// `seen` holds earlier nodes, which are sometimes used again.
    fn node(&mut self, depth: u32, seen: &mut Vec<Node>) -> Node {
        if !seen.is_empty() && self.below(8) == 0 {
            return self.pick(seen);
        } else if depth == 0 {
            return self.leaf();
        }
        let a = self.node(depth - 1, seen);
        let mut other = |random: &mut Self| {
            let depth = random.below(depth);
            random.node(depth, seen)
        };
        let node = match self.below(30) {
            0 => a + other(self),
            1 => a - other(self),
            2 => a * other(self),
            3 => a / (other(self) + self.pick(&[0.0, 3.0])),
            4 | 5 => a.min(other(self) + self.between(-1.0..1.0)),
            6 | 7 => a.max(other(self) + self.between(-1.0..1.0)),
            8 => (a + self.between(-1.0..1.0)).select(other(self), other(self)),
            9 => a.lerp(other(self), other(self)),
            10 => self.pick(&[a.abs(), -&a, a.sqrt(), (&a * 3.0).floor(), &a * &a]),
            11 => {
                let (a, b) = ((a * 2.0).floor(), (other(self) * 2.0).floor());
                self.pick(&[a.less(&b), a.less_or_equal(&b), a.equal(&b), a.not_equal(&b)]) - 0.5
            }
            12 => a.translate(self.vector(-900.0..900.0)),
            13 => a.scale([(); 3].map(|()| self.pick(&[1.0, 1.0, 0.4, -1.2, 0.0]))),
            14 => a.rotate(self.vector(0.1..1.0), self.between(-180.0..180.0)),
            15 => a.displace(
                other(self).clamp(-2.0, 2.0) * 20.0,
                0.0,
                other(self).clamp(-2.0, 2.0) * 7.0,
            ),
            16 => a.warp(
                self.pick(&[Warp::DEFAULT, Warp::SUBTLE, Warp::EXTREME])
                    .basis(self.pick(&SMALL_BASES)),
            ),
            17 => a.warp_fractal(Warp::SUBTLE, self.noise()),
            18 | 19 => a.on(self.pick(&[Plane::Xz, Plane::Xz, Plane::Xy, Plane::Yz])) + other(self),
            20 => a.reseed(self.bits()),
            21 => {
                let top = Layer::new(other(self))
                    .blend(self.pick(Blend::ALL))
                    .amplitude(self.between(-1.0..1.0));
                layers([Layer::new(a), top.feature_size(self.between(2.0..40.0))])
            }
            22..26 => {
                let b = other(self);
                self.shaped(a, b)
            }
            26 => a.fractal_sum(
                Octaves::new(self.pick(Fractal::ALL), 2).lacunarity(0.7).weighted_strength(0.5),
            ),
            27 => a.lookup(Noise::cellular().frequency(self.between(0.02..0.1))),
            _ => a * self.between(-2.0..2.0) + self.between(-0.3..0.3),
        };
        seen.push(node.clone());
        node
    }
}

/// A graph of two outputs, mostly between -2 and 2, with the parameter `level`. Nearly all such
/// graphs are defined as far out as 2×10⁹.
pub fn random_graph(seed: u64) -> Result<Graph, GraphError> {
    let (mut random, mut seen) = (Random::new(seed), Vec::new());
    let (first, second) = (random.node(3, &mut seen), random.node(2, &mut seen));
    Graph::builder()
        .output("first", first)
        .output("second", second)
        .param(Param::new("level", 0.25, -2.0..=2.0))
        .seed(random.bits())
        .build()
}
