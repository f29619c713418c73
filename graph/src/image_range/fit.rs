//! The span that fits a node's values. It adds to plain interval arithmetic what that cannot see:
//! equal operands, planes, and the values that functions have where they would divide by 0.

use super::TOO_WIDE;
use super::product::Product;
use super::span::{Arithmetic, Ends, has_zero};
use crate::{Axes, Binary, Entry, Op, Plane, Shaping, Unary};

/// The axes that a node can be evaluated with: 3D, and then each [`Plane`] in order.
const SPACES: [Axes; 4] =
    [Axes::ALL, Axes::of(Plane::Xy), Axes::of(Plane::Xz), Axes::of(Plane::Yz)];

/// What is known of a node in one of the [`SPACES`].
struct Known {
    span: Ends,
    product: Product,
    /// A bit for each varying leaf that it reads. Past 128 leaves, bits are shared.
    leaves: u128,
}

/// The span of the last entry, in 3D.
pub(super) fn span(entries: &[Entry], arithmetic: Arithmetic) -> Ends {
    let mut known: Vec<[Known; 4]> = Vec::with_capacity(entries.len());
    let mut next_leaf = 1u128;
    for (index, entry) in entries.iter().enumerate() {
        let in_each_space = std::array::from_fn(|space| {
            let inner = if let Op::Restrict(plane) = entry.op { 1 + plane as usize } else { space };
            // The source of `at` has all three axes.
            let inner = if entry.op == Op::At { 0 } else { inner };
            let inputs = entry.inputs.iter().map(|input| &known[input.index()][inner]).collect();
            Fitting { entries, entry, inputs, axes: SPACES[space], arithmetic }
                .known(index, next_leaf)
        });
        if entry.inputs.is_empty() && !matches!(entry.op, Op::Constant(_)) {
            next_leaf = next_leaf.rotate_left(1);
        }
        known.push(in_each_space);
    }
    known[entries.len() - 1][0].span
}

/// One node in one space.
struct Fitting<'a> {
    entries: &'a [Entry],
    entry: &'a Entry,
    inputs: Vec<&'a Known>,
    axes: Axes,
    arithmetic: Arithmetic,
}

impl Fitting<'_> {
    fn known(&self, index: usize, own_leaf: u128) -> Known {
        let spans = Vec::from_iter(self.inputs.iter().map(|input| input.span));
        let product = self.product();
        let span = (product.as_ref().and_then(|it| it.span_with_squares(self.arithmetic)))
            .or_else(|| self.special_span(&spans))
            .unwrap_or_else(|| self.arithmetic.node(&self.entry.op, &spans));
        let leaves = self.inputs.iter().map(|input| input.leaves).reduce(|a, b| a | b);
        Known {
            span,
            product: product.unwrap_or_else(|| Product::of(index, span)),
            leaves: if is_constant(span) { 0 } else { leaves.unwrap_or(own_leaf) },
        }
    }

    /// The node as a product, if it is one.
    fn product(&self) -> Option<Product> {
        let (op, arithmetic) = (&self.entry.op, self.arithmetic);
        let first = &self.inputs.first()?.product;
        if *op == Op::Binary(Binary::Multiply) {
            first.times(&self.inputs[1].product, arithmetic)
        } else if *op == Op::Unary(Unary::Negate) {
            first.times(&Product::number([-1.0; 2]), arithmetic)
        } else if *op == Op::Binary(Binary::Divide) && !self.may_cancel() {
            let inverse = arithmetic.binary(Binary::Divide, [1.0; 2], self.inputs[1].span);
            first.times(&Product::number(inverse), arithmetic)
        } else {
            None
        }
    }

    /// The span, where plain arithmetic gives a wrong or a far wider one.
    fn special_span(&self, inputs: &[Ends]) -> Option<Ends> {
        let lacks = |axis| !self.axes.contains(axis as usize);
        let reads_constant = || is_constant(inputs[0]);
        match self.entry.op {
            Op::Coordinate(axis) => lacks(axis).then_some([0.0; 2]),
            Op::Gradient(axis) => (lacks(axis) || reads_constant()).then_some([0.0; 2]),
            Op::Slope => reads_constant().then_some([0.0; 2]),
            Op::Binary(function) => self.binary(function, inputs[0], inputs[1]),
            Op::Shaping(function) => self.shaping(function, inputs),
            Op::Select => match inputs[0] {
                [low, _] if low > 0.0 => Some(inputs[1]),
                [_, high] => (high <= 0.0).then_some(inputs[2]),
            },
            Op::Constant(_)
            | Op::Param(_)
            | Op::Unary(_)
            | Op::Curve(_)
            | Op::Switch
            | Op::Spline(_)
            | Op::Terraces(_)
            | Op::Uniform
            | Op::Biomes(_)
            | Op::Noise4 { .. }
            | Op::Erosion(_)
            | Op::Interpolate(_)
            | Op::Sphere(_)
            | Op::At
            | Op::SurfaceDepth { .. }
            | Op::Noise(_)
            | Op::Source(_)
            | Op::Fractal(_)
            | Op::Layers(_)
            | Op::Warp { .. }
            | Op::Displace
            | Op::Translate(_)
            | Op::Scale(_)
            | Op::Rotate { .. }
            | Op::Restrict(_)
            | Op::Reseed(_)
            | Op::Tile(_)
            | Op::Lookup(_)
            | Op::Normal { .. } => None,
        }
    }

    fn binary(&self, function: Binary, a: Ends, b: Ends) -> Option<Ends> {
        match function {
            Binary::Subtract => self.difference(),
            Binary::Divide => self.quotient(a, b),
            Binary::Modulo => (a[0] >= 0.0 && a[1] < b[0]).then_some(a),
            Binary::Add
            | Binary::Multiply
            | Binary::Min
            | Binary::Max
            | Binary::Less
            | Binary::LessOrEqual
            | Binary::Equal
            | Binary::NotEqual => None,
        }
    }

    /// Knows `a - a` and `a - floor(a)`.
    fn difference(&self) -> Option<Ends> {
        let (a, b) = (self.entry.inputs[0], self.entry.inputs[1]);
        let Entry { op, inputs, .. } = &self.entries[b.index()];
        let is_fraction = *op == Op::Unary(Unary::Floor) && inputs[0] == a;
        if a == b { Some([0.0; 2]) } else { is_fraction.then_some([0.0, 1.0]) }
    }

    fn quotient(&self, a: Ends, b: Ends) -> Option<Ends> {
        let arithmetic = self.arithmetic;
        if a == [0.0; 2] || b == [0.0; 2] {
            Some([0.0; 2])
        } else if b[0] == 0.0 || b[1] == 0.0 {
            // A divisor that only touches 0 leaves the quotient its sign.
            let signs = arithmetic.times(a, b.map(sign)).map(sign);
            Some(signs.map(|sign| if sign == 0.0 { 0.0 } else { sign * arithmetic.largest }))
        } else {
            // The plain span is sound, but of no use to an image.
            (self.may_cancel() && arithmetic.is_endless()).then(|| arithmetic.anything())
        }
    }

    /// Whether a quotient's numerator may be small wherever its divisor is, as in a weighted mean,
    /// and the divisor varies so much that the values could then fill next to none of the span.
    fn may_cancel(&self) -> bool {
        let [least, most] = self.arithmetic.size(self.inputs[1].span).map(f64::from);
        self.inputs[0].leaves & self.inputs[1].leaves != 0 && most > TOO_WIDE * least
    }

    fn shaping(&self, function: Shaping, inputs: &[Ends]) -> Option<Ends> {
        let arithmetic = self.arithmetic;
        match function {
            Shaping::Terrace => has_zero(inputs[1]).then(|| {
                let [_, step] = arithmetic.size(inputs[1]);
                arithmetic.plus(inputs[0], [-step, step])
            }),
            Shaping::Remap => (is_constant(inputs[1]) && inputs[1] == inputs[2]).then(|| inputs[3]),
            // Only the floor under the logarithm of 0 keeps this pole's plain span finite.
            Shaping::Power
                if has_zero(inputs[0]) && inputs[1][0] < 0.0 && arithmetic.is_endless() =>
            {
                let [low, _] = arithmetic.node(&self.entry.op, inputs);
                Some([if low < 0.0 { f32::NEG_INFINITY } else { 0.0 }, f32::INFINITY])
            }
            Shaping::Power
            | Shaping::Clamp
            | Shaping::Lerp
            | Shaping::Smoothstep
            | Shaping::SmoothMin
            | Shaping::SmoothMax
            | Shaping::SoftSelect => None,
        }
    }
}

fn is_constant([low, high]: Ends) -> bool {
    low == high
}

fn sign(value: f32) -> f32 {
    if value == 0.0 { 0.0 } else { value.signum() }
}
