//! Plain interval arithmetic over the nodes' documented ranges, which takes every input as
//! unrelated to the others.

use crate::{Binary, Blend, Fractal, Octaves, Op, POSITION_LIMIT, Shaping, Source, Unary};

/// The lowest and the highest value.
pub(super) type Ends = [f32; 2];

/// Interval arithmetic, with its stand-ins for what has no bound.
#[derive(Clone, Copy)]
pub(super) struct Arithmetic {
    /// Where results saturate.
    pub largest: f32,
    /// The largest coordinate.
    reach: f32,
}

impl Arithmetic {
    /// Every span is finite, as values are.
    pub const FINITE: Self = Self { largest: f32::MAX, reach: POSITION_LIMIT as f32 };
    /// A span is infinite if only the size of the world or of an `f32` limits it.
    pub const ENDLESS: Self = Self { largest: f32::INFINITY, reach: f32::INFINITY };

    /// The span of a node whose inputs have these spans.
    pub fn node(self, op: &Op, inputs: &[Ends]) -> Ends {
        match op {
            Op::Constant(value) => [*value as f32; 2],
            Op::Param(param) => param.range().into_inner().into(),
            Op::Coordinate(_) => [-self.reach, self.reach],
            Op::Source(Source::Distance { radius, .. }) => [-*radius as f32, self.largest],
            Op::Source(Source::Data(data)) => [data.low as f32, data.high as f32],
            Op::Switch | Op::Spline(_) => self.hull(&inputs[1..].concat()),
            Op::Biomes(places) => match op.listed(inputs)[1] {
                [] => [0.0, places.len() as f32 - 1.0],
                values => self.hull(&values.concat()),
            },
            Op::Terraces(levels) => self.hull(&Vec::from_iter(levels.iter().map(|&it| it as f32))),
            Op::Uniform => [0.0, 1.0],
            Op::SurfaceDepth { most, .. } => [0.0, *most as f32],
            Op::Erosion(erosion) => self.hull(&erosion.span(inputs)),
            Op::Noise(_) | Op::Noise4 { .. } | Op::Source(_) | Op::Normal { .. } => [-1.0, 1.0],
            Op::Gradient(_) => self.anything(),
            Op::Slope => [0.0, self.largest],
            Op::Fractal(octaves) => self.fractal(octaves, inputs[0]),
            Op::Curve(points) => {
                self.hull(&Vec::from_iter(points.iter().map(|point| point[1] as f32)))
            }
            Op::Unary(function) => self.unary(*function, inputs[0]),
            Op::Binary(function) => self.binary(*function, inputs[0], inputs[1]),
            Op::Shaping(function) => self.shaping(*function, inputs),
            Op::Select => self.hull(&[inputs[1], inputs[2]].concat()),
            Op::Layers(layers) => {
                let blend = |below: Option<Ends>, (blend, inputs): (Blend, &[Ends])| {
                    let layer = self.plus(self.times(inputs[0], inputs[1]), inputs[2]);
                    Some(below.map_or(layer, |below| match Binary::of_blend(blend) {
                        Some(function) => self.binary(function, below, layer),
                        None if blend == Blend::Lerp => self.lerp(below, layer, inputs[3]),
                        None => layer,
                    }))
                };
                let blends = layers.iter().map(|layer| layer.blend);
                blends.zip(inputs.chunks(op.inputs().len())).fold(None, blend).unwrap_or_default()
            }
            Op::Warp { .. }
            | Op::Displace
            | Op::Translate(_)
            | Op::Scale(_)
            | Op::Rotate { .. }
            | Op::Restrict(_)
            | Op::Reseed(_)
            | Op::Tile(_)
            | Op::Interpolate(_)
            | Op::Sphere(_)
            | Op::At
            | Op::Lookup(_) => inputs[0],
        }
    }

    pub fn is_endless(self) -> bool {
        self.largest.is_infinite()
    }

    pub fn anything(self) -> Ends {
        [-self.largest, self.largest]
    }

    pub fn plus(self, a: Ends, b: Ends) -> Ends {
        self.binary(Binary::Add, a, b)
    }

    pub fn times(self, a: Ends, b: Ends) -> Ends {
        self.binary(Binary::Multiply, a, b)
    }

    pub fn size(self, span: Ends) -> Ends {
        self.unary(Unary::Abs, span)
    }

    /// It skips NaN, which is what 0 times an infinite end gives, and is 0 if nothing else is left.
    pub fn hull(self, values: &[f32]) -> Ends {
        if values.iter().all(|value| value.is_nan()) {
            return [0.0; 2];
        }
        let low = values.iter().copied().fold(f32::MAX, f32::min);
        let high = values.iter().copied().fold(f32::MIN, f32::max);
        [low.max(-self.largest), high.min(self.largest)]
    }

    fn shaping(self, function: Shaping, inputs: &[Ends]) -> Ends {
        let [minus, over, min, max] = [Binary::Subtract, Binary::Divide, Binary::Min, Binary::Max]
            .map(|function| move |a, b| self.binary(function, a, b));
        let rounding = |width: Ends| [0.0, width[1].max(0.0) / 4.0];
        match function {
            Shaping::Clamp => min(max(inputs[0], inputs[1]), inputs[2]),
            Shaping::Lerp => self.lerp(inputs[0], inputs[1], inputs[2]),
            Shaping::Remap => self.lerp(
                inputs[3],
                inputs[4],
                over(minus(inputs[0], inputs[1]), minus(inputs[2], inputs[1])),
            ),
            Shaping::Smoothstep => [0.0, 1.0],
            Shaping::SmoothMin => minus(min(inputs[0], inputs[1]), rounding(inputs[2])),
            Shaping::SmoothMax => self.plus(max(inputs[0], inputs[1]), rounding(inputs[2])),
            Shaping::Terrace => {
                let [low, high] = over(inputs[0], inputs[1]);
                self.times([low.floor(), high.ceil()], inputs[1])
            }
            Shaping::Power => self.power(inputs[0], inputs[1]),
            Shaping::SoftSelect => self.hull(&[inputs[1], inputs[2]].concat()),
        }
    }

    fn power(self, base: Ends, exponent: Ends) -> Ends {
        let size = self.size(base);
        let [mut low, high] =
            self.unary(Unary::Exp, self.times(exponent, self.unary(Unary::Log, size)));
        if size[0] == 0.0 {
            low = 0.0;
        }
        let is =
            |remainder: f32| exponent[0] == exponent[1] && exponent[0].abs() % 2.0 == remainder;
        let may_be_odd = is(1.0) || exponent[0] < exponent[1];
        match base[0] < 0.0 {
            true if may_be_odd => [-high, high],
            true if !is(0.0) => [0.0, high],
            _ => [low, high],
        }
    }

    fn fractal(self, octaves: &Octaves, source: Ends) -> Ends {
        let billow = self.size(source).map(|size| 2.0 * size - 1.0);
        let [low, high] = match octaves.fractal {
            Fractal::None | Fractal::Fbm | Fractal::Hybrid => source,
            Fractal::Ridged => self.unary(Unary::Negate, billow),
            Fractal::Billow => billow,
            Fractal::PingPong => [-1.0, 1.0],
        };
        let is_damped = octaves.weighted_strength > 0.0 || octaves.fractal == Fractal::Hybrid;
        self.hull(&[low, high, if is_damped { 0.0 } else { low }])
    }

    fn unary(self, function: Unary, [low, high]: Ends) -> Ends {
        match function {
            Unary::Negate => [-high, -low],
            Unary::Abs => [low.max(-high).max(0.0), high.max(-low)],
            Unary::Floor => [low.floor(), high.floor()],
            Unary::Sqrt => [low.max(0.0).sqrt(), high.max(0.0).sqrt()],
            Unary::Sin | Unary::Cos => [-1.0, 1.0],
            Unary::Exp => [low, high].map(|power| exp(power).min(self.largest)),
            Unary::Log => [low, high].map(log),
        }
    }

    pub fn binary(self, function: Binary, a: Ends, b: Ends) -> Ends {
        let corners = |f: fn(f32, f32) -> f32| {
            self.hull(&[f(a[0], b[0]), f(a[0], b[1]), f(a[1], b[0]), f(a[1], b[1])])
        };
        match function {
            Binary::Add => corners(|a, b| a + b),
            Binary::Subtract => corners(|a, b| a - b),
            Binary::Multiply => corners(|a, b| a * b),
            Binary::Divide if has_zero(b) => self.anything(),
            Binary::Divide => corners(|a, b| a / b),
            Binary::Modulo => self.hull(&[b[0], b[1], 0.0]),
            Binary::Min => corners(f32::min),
            Binary::Max => corners(f32::max),
            Binary::Less | Binary::LessOrEqual | Binary::Equal | Binary::NotEqual => [0.0, 1.0],
        }
    }

    /// The value is linear in each input, so its extremes are at the ends of `t`.
    fn lerp(self, from: Ends, to: Ends, t: Ends) -> Ends {
        if t.iter().any(|end| end.is_infinite()) {
            // The sum below would be infinity less infinity.
            return self.plus(from, self.times(self.binary(Binary::Subtract, to, from), t));
        }
        let at = |t: f32| self.plus(self.times(from, [1.0 - t; 2]), self.times(to, [t; 2]));
        self.hull(&t.map(at).concat())
    }
}

pub(super) fn has_zero([low, high]: Ends) -> bool {
    low <= 0.0 && high >= 0.0
}

pub(super) fn width([low, high]: Ends) -> f64 {
    f64::from(high) - f64::from(low)
}

/// From exactly rounded operations, since the platform's differs between machines.
fn exp(power: f32) -> f32 {
    let small = f64::from(power.clamp(-100.0, 100.0)) / 1024.0;
    let series = (1..12).rev().fold(1.0, |sum, term| 1.0 + sum * small / f64::from(term));
    (0..10).fold(series, |value: f64, _| value * value) as f32
}

/// From exactly rounded operations, since the platform's differs between machines.
fn log(value: f32) -> f32 {
    if value == f32::INFINITY {
        return value;
    }
    let value = f64::from(value).max(1.0 / (1u128 << 100) as f64);
    let root = (0..10).fold(value, |root, _| root.sqrt());
    let ratio = (root - 1.0) / (root + 1.0);
    let series =
        (0..8).rev().fold(0.0, |sum, term| sum * ratio * ratio + 1.0 / f64::from(2 * term + 1));
    (2048.0 * ratio * series) as f32
}
