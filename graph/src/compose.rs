//! The methods that build a node from others.

use std::sync::Arc;

use crate::{Axis, Binary, Node, Noise, Octaves, Op, Plane, Shaping, Unary, Warp};

pub trait Sealed {
    fn to_node(&self) -> Node;
}

macro_rules! unary {
    ($($(#[$doc:meta])* $method:ident => $function:ident,)+) => {$(
        $(#[$doc])*
        fn $method(&self) -> Node {
            Node::new(Op::Unary(Unary::$function), [self.to_node()])
        }
    )+};
}

macro_rules! binary {
    ($($(#[$doc:meta])* $method:ident => $function:ident,)+) => {$(
        $(#[$doc])*
        fn $method(&self, other: impl Into<Node>) -> Node {
            Node::new(Op::Binary(Binary::$function), [self.to_node(), other.into()])
        }
    )+};
}

/// Builds nodes from a [`Node`], a [`Noise`], another source or a [`Param`](crate::Param).
///
/// The methods borrow the node that they are called on. To keep an argument or an operand too, pass
/// a reference: `a.min(&b) + &b`.
///
/// A transform changes the position that its source reads: `a.translate(d)` at `p` is `a` at
/// `p + d`. In 2D the third coordinate stays 0, whatever the transforms.
///
/// Every function is total, so no value is ever NaN or infinite.
pub trait Compose: Sealed {
    unary! {
        /// The magnitude.
        abs => Abs,
        /// The largest whole number that is not above the value.
        floor => Floor,
        /// The square root, or 0 for a negative value.
        sqrt => Sqrt,
        /// The sine of radians.
        sin => Sin,
        /// The cosine of radians.
        cos => Cos,
        /// e to the power of the value.
        exp => Exp,
        /// The natural logarithm. For 0 and below it is that of 2^-100, about -69.3.
        log => Log,
    }

    binary! {
        /// The remainder of `self / other`, with the sign of `other`, or 0 where that is 0.
        modulo => Modulo,
        /// The lower of two values.
        min => Min,
        /// The higher of two values.
        max => Max,
        /// 1 where `self < other`, else 0.
        less => Less,
        /// 1 where `self <= other`, else 0.
        less_or_equal => LessOrEqual,
        /// 1 where `self == other`, else 0.
        equal => Equal,
        /// 1 where `self != other`, else 0.
        not_equal => NotEqual,
    }

    /// 1 where `self > other`, else 0.
    fn greater(&self, other: impl Into<Node>) -> Node {
        other.into().less(self.to_node())
    }

    /// 1 where `self >= other`, else 0.
    fn greater_or_equal(&self, other: impl Into<Node>) -> Node {
        other.into().less_or_equal(self.to_node())
    }

    /// `min(max(self, low), high)`.
    fn clamp(&self, low: impl Into<Node>, high: impl Into<Node>) -> Node {
        Node::new(Op::Shaping(Shaping::Clamp), [self.to_node(), low.into(), high.into()])
    }

    /// `self * (1 - t) + to * t`, which is exact at both ends. `t` is not clamped.
    fn lerp(&self, to: impl Into<Node>, t: impl Into<Node>) -> Node {
        Node::new(Op::Shaping(Shaping::Lerp), [self.to_node(), to.into(), t.into()])
    }

    /// `then` where `self` is above 0, else `otherwise`.
    fn select(&self, then: impl Into<Node>, otherwise: impl Into<Node>) -> Node {
        Node::new(Op::Select, [self.to_node(), then.into(), otherwise.into()])
    }

    /// Like [`select`](Self::select), but blends smoothly where `self` is within `width / 2` of 0.
    fn soft_select(
        &self,
        then: impl Into<Node>,
        otherwise: impl Into<Node>,
        width: impl Into<Node>,
    ) -> Node {
        Node::new(
            Op::Shaping(Shaping::SoftSelect),
            [self.to_node(), then.into(), otherwise.into(), width.into()],
        )
    }

    /// The straight line that takes the ends of `from` to those of `to`. It does not clamp.
    fn remap(&self, from: [impl Into<Node>; 2], to: [impl Into<Node>; 2]) -> Node {
        let ([a, b], [c, d]) = (from.map(Into::into), to.map(Into::into));
        Node::new(Op::Shaping(Shaping::Remap), [self.to_node(), a, b, c, d])
    }

    /// 0 up to `low`, 1 from `high` on, and `3t² - 2t³` between them.
    fn smoothstep(&self, low: impl Into<Node>, high: impl Into<Node>) -> Node {
        Node::new(Op::Shaping(Shaping::Smoothstep), [low.into(), high.into(), self.to_node()])
    }

    /// The lower value, rounded off where the two are within `width` of each other.
    fn smooth_min(&self, other: impl Into<Node>, width: impl Into<Node>) -> Node {
        Node::new(Op::Shaping(Shaping::SmoothMin), [self.to_node(), other.into(), width.into()])
    }

    /// The higher value, rounded off where the two are within `width` of each other.
    fn smooth_max(&self, other: impl Into<Node>, width: impl Into<Node>) -> Node {
        Node::new(Op::Shaping(Shaping::SmoothMax), [self.to_node(), other.into(), width.into()])
    }

    /// Rounds down to a multiple of `step`. The last `smoothness` of each step, from 0 to 1, is a
    /// smooth ramp to the next.
    fn terrace(&self, step: impl Into<Node>, smoothness: impl Into<Node>) -> Node {
        Node::new(Op::Shaping(Shaping::Terrace), [self.to_node(), step.into(), smoothness.into()])
    }

    /// A smooth curve through `[input, output]` pairs with rising inputs. It never overshoots them,
    /// and is flat beyond the first and the last.
    fn curve(&self, points: impl IntoIterator<Item = [f64; 2]>) -> Node {
        Node::new(Op::Curve(points.into_iter().collect()), [self.to_node()])
    }

    /// A [`curve`](Self::curve) whose outputs are nodes, which may be splines themselves.
    fn spline(&self, points: impl IntoIterator<Item = (f64, impl Into<Node>)>) -> Node {
        let (knots, outputs): (_, Vec<Node>) =
            points.into_iter().map(|(input, output)| (input, output.into())).unzip();
        Node::new(Op::Spline(knots), [vec![self.to_node()], outputs].concat())
    }

    /// Rounds down to one of the rising `levels`, and is flat beyond them. The last `smoothness`
    /// of each step, from 0 to 1, is a smooth ramp to the next.
    fn terraces(&self, levels: impl IntoIterator<Item = f64>, smoothness: impl Into<Node>) -> Node {
        Node::new(Op::Terraces(levels.into_iter().collect()), [self.to_node(), smoothness.into()])
    }

    /// The case whose index is nearest to `self`. Only that case is computed.
    fn switch(&self, cases: impl IntoIterator<Item = impl Into<Node>>) -> Node {
        let inputs = [self.to_node()].into_iter().chain(cases.into_iter().map(Into::into));
        Node::new(Op::Switch, Vec::from_iter(inputs))
    }

    /// The share of the world, from 0 to 1, in which this noise is lower than here. So
    /// `noise.uniform().less(0.3)` covers 30% of the map.
    fn uniform(&self) -> Node {
        Node::new(Op::Uniform, [self.to_node()])
    }

    /// `self` to the power of `exponent`. A negative base gives 0 unless the exponent is whole.
    fn power(&self, exponent: impl Into<Node>) -> Node {
        Node::new(Op::Shaping(Shaping::Power), [self.to_node(), exponent.into()])
    }

    /// Reads at `p + offset`.
    fn translate(&self, offset: [f64; 3]) -> Node {
        Node::new(Op::Translate(offset), [self.to_node()])
    }

    /// Reads at `p * factor`, so a factor above 1 makes features smaller.
    fn scale(&self, factor: [f64; 3]) -> Node {
        Node::new(Op::Scale(factor), [self.to_node()])
    }

    /// Reads at `p` turned about `axis`, anticlockwise as seen from its tip.
    fn rotate(&self, axis: [f64; 3], degrees: f64) -> Node {
        Node::new(Op::Rotate { axis: Some(axis), degrees }, [self.to_node()])
    }

    /// Reads at `p + (x, y, z)`, with the three inputs evaluated at `p`.
    fn displace(&self, x: impl Into<Node>, y: impl Into<Node>, z: impl Into<Node>) -> Node {
        Node::new(Op::Displace, [self.to_node(), x.into(), y.into(), z.into()])
    }

    /// Reads at `p + d(p)`, where `d` is the warp's noise.
    fn warp(&self, warp: Warp) -> Node {
        Node::new(warp.single(), [self.to_node()])
    }

    /// Reads at `q + second(q)`, where `q = p + first(p)`.
    fn warp_double(&self, first: Warp, second: Warp) -> Node {
        self.warp(second).warp(first)
    }

    /// Warps by a fractal, which gives the basis and the frequency. The two seeds are added.
    fn warp_fractal(&self, warp: Warp, fractal: Noise) -> Node {
        Node::new(warp.fractal(fractal, false), [self.to_node()])
    }

    /// Like [`warp_fractal`](Self::warp_fractal), but each octave reads where those before it have
    /// moved the position.
    fn warp_progressive(&self, warp: Warp, fractal: Noise) -> Node {
        Node::new(warp.fractal(fractal, true), [self.to_node()])
    }

    /// Sums octaves of this node, each at a finer scale and with a seed of its own.
    fn fractal_sum(&self, octaves: Octaves) -> Node {
        Node::new(Op::Fractal(octaves), [self.to_node()])
    }

    /// Repeats without a seam along each axis whose period is not 0.
    ///
    /// Each octave's frequency is rounded to whole cells per period. Compiling refuses what cannot
    /// repeat, such as a turned lattice.
    fn tile(&self, period: [f64; 3]) -> Node {
        Node::new(Op::Tile(period), [self.to_node()])
    }

    /// Reads at the nearest point of cellular noise, so that each cell has one value. Of `cells`,
    /// only the seed, frequency, rotation, metric and jitter count.
    fn lookup(&self, cells: Noise) -> Node {
        Node::new(Op::Lookup(cells.cells()), [self.to_node()])
    }

    /// Computes this node only at the corners of a lattice of cells, and blends between them.
    fn interpolate(&self, cell: [f64; 3]) -> Node {
        Node::new(Op::Interpolate(cell), [self.to_node()])
    }

    /// Reads at the point of a sphere around the origin that lies in the direction of `p`.
    fn on_sphere(&self, radius: f64) -> Node {
        Node::new(Op::Sphere(radius), [self.to_node()])
    }

    /// Reads at the position `(x, y, z)`, with the three inputs evaluated at `p`.
    fn at(&self, x: impl Into<Node>, y: impl Into<Node>, z: impl Into<Node>) -> Node {
        Node::new(Op::At, [self.to_node(), x.into(), y.into(), z.into()])
    }

    /// How many samples of this density in a row are above 0, at `p` and then every `cell` units up
    /// along y. It is 0 in air, 1 in the top cell of any ground, and never more than `most`.
    fn surface_depth(&self, most: u32, cell: f64) -> Node {
        Node::new(Op::SurfaceDepth { most, cell }, [self.to_node()])
    }

    /// The derivative along `axis`, per world unit.
    fn gradient(&self, axis: Axis) -> Node {
        Node::new(Op::Gradient(axis), [self.to_node()])
    }

    /// The length of the gradient. For a heightmap it is the tangent of the ground's angle.
    fn slope(&self) -> Node {
        Node::new(Op::Slope, [self.to_node()])
    }

    /// Component `axis` of the unit normal of the surface whose height along `up` is this node.
    /// In 2D, up is always the axis that the plane lacks. Scale the height to world units first.
    fn normal(&self, axis: Axis, up: Axis) -> Node {
        Node::new(Op::Normal { axis, up }, [self.to_node()])
    }

    /// Evaluates as 2D noise in `plane`, so that the value is constant along the third axis.
    fn on(&self, plane: Plane) -> Node {
        Node::new(Op::Restrict(plane), [self.to_node()])
    }

    /// Evaluates as 2D noise on the ground plane: a heightmap.
    fn on_xz(&self) -> Node {
        self.on(Plane::Xz)
    }

    /// Mixes `seed` into the seed of every noise and warp below this node.
    fn reseed(&self, seed: u64) -> Node {
        Node::new(Op::Reseed(seed), [self.to_node()])
    }

    /// Names the node in errors, in `explain` and in saved files. No value depends on it.
    fn named(&self, name: &str) -> Node {
        let mut node = self.to_node();
        Arc::make_mut(&mut node.0).label = Some(name.into());
        node
    }
}
