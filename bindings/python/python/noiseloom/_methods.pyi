# scripts/write_stubs.py writes this file from the catalogue.
from collections.abc import Mapping, Sequence
from typing import Literal

from ._node import Input, Node

class CatalogueMethods:
    __slots__ = ()
    def curve(self, points: Sequence[Sequence[float]] = ((-1.0, -1.0), (1.0, 1.0))) -> Node:
        """A monotone cubic through the points. It stays within their outputs, and is flat beyond the ends.

        It is `noiseloom.curve` with this as `value`.
        """
    def select(self, then: Input, otherwise: Input) -> Node:
        """`then` where the condition is above 0, else `otherwise`.

        It is `noiseloom.select` with this as `condition`.
        """
    def fractal(self, *, fractal: Literal['none', 'fbm', 'ridged', 'ping_pong', 'billow', 'hybrid'] = 'fbm', octaves: int = 3, lacunarity: float = 2.0, gain: float = 0.5, weighted_strength: float = 0.0, ping_pong_strength: float = 2.0) -> Node:
        """A sum of octaves of any source.

        It is `noiseloom.fractal` with this as `source`.
        """
    def warp(self, *, strength: float = 50.0, offsets: Sequence[float] = (5.2, 1.3, 8.3), progressive: bool = False, basis: Literal['open_simplex2', 'perlin', 'value', 'open_simplex2s', 'cubic_value', 'cellular'] = 'open_simplex2', seed: int = 0, frequency: float = 0.005, rotation: Literal['none', 'improve_xy_planes', 'improve_xz_planes'] = 'none', fractal: Literal['none', 'fbm', 'ridged', 'ping_pong', 'billow', 'hybrid'] = 'none', octaves: int = 3, lacunarity: float = 2.0, gain: float = 0.5, weighted_strength: float = 0.0, ping_pong_strength: float = 2.0, lod: bool | None = None, metric: Literal['euclidean', 'l2', 'squared', 'euclidean_squared', 'squared_euclidean', 'euclidean_sq', 'manhattan', 'taxicab', 'l1', 'chebyshev', 'chebychev', 'max_axis'] = 'euclidean', returns: Literal['f1', 'distance', 'f2', 'distance2', 'sum', 'f1+f2', 'f2+f1', 'distance2_add', 'difference', 'f2-f1', 'f2_minus_f1', 'distance2_sub', 'product', 'f1*f2', 'f2*f1', 'distance2_mul', 'ratio', 'f1/f2', 'distance2_div', 'cell_value', 'value', 'cell', 'cell_id', 'edge', 'edge_distance', 'distance_to_edge'] = 'f1', jitter: float = 1.0) -> Node:
        """The source at a position that noise has moved.

        It is `noiseloom.warp` with this as `source`.
        """
    def displace(self, x: Input = 0.0, y: Input = 0.0, z: Input = 0.0) -> Node:
        """The source at `p + (x, y, z)`.

        It is `noiseloom.displace` with this as `source`.
        """
    def translate(self, offset: Sequence[float] = (0.0, 0.0, 0.0)) -> Node:
        """The source at `p + offset`; exactly, if no scale or rotation is above it.

        It is `noiseloom.translate` with this as `source`.
        """
    def scale(self, factor: float | Sequence[float] = (1.0, 1.0, 1.0)) -> Node:
        """The source at `p * factor`, per axis.

        It is `noiseloom.scale` with this as `source`.
        """
    def rotate(self, *, axis: Sequence[float] | None = None, degrees: float = 0.0) -> Node:
        """The source at `p` turned about an axis through the origin.

        It is `noiseloom.rotate` with this as `source`.
        """
    def restrict(self, plane: Literal['xy', 'xz', 'yz'] = 'xz') -> Node:
        """The source as 2D noise, with the bits of a 2D request in the plane.

        It is `noiseloom.restrict` with this as `source`.
        """
    def reseed(self, seed: int = 0) -> Node:
        """The source with a seed mixed into all its noise.

        It is `noiseloom.reseed` with this as `source`.
        """
    def tile(self, period: float | Sequence[float] = (256.0, 256.0, 256.0)) -> Node:
        """The source, made to repeat without a seam.

        It is `noiseloom.tile` with this as `source`.
        """
    def lookup(self, *, seed: int = 0, frequency: float = 0.01, rotation: Literal['none', 'improve_xy_planes', 'improve_xz_planes'] = 'none', metric: Literal['euclidean', 'l2', 'squared', 'euclidean_squared', 'squared_euclidean', 'euclidean_sq', 'manhattan', 'taxicab', 'l1', 'chebyshev', 'chebychev', 'max_axis'] = 'euclidean', jitter: float = 1.0) -> Node:
        """The source at the nearest point of the cellular noise with these settings.

        It is `noiseloom.lookup` with this as `source`.
        """
    def switch(self, cases: Sequence[Input]) -> Node:
        """The case whose index is nearest to the id.

        It is `noiseloom.switch` with this as `id`.
        """
    def spline(self, outputs: Sequence[Input], at: Sequence[float]) -> Node:
        """A `curve` whose outputs are nodes.

        It is `noiseloom.spline` with this as `value`.
        """
    def terraces(self, levels: Sequence[float], smoothness: Input = 0.0) -> Node:
        """The value rounded down to one of the levels, and flat beyond the first and the last.

        It is `noiseloom.terraces` with this as `value`.
        """
    def uniform(self) -> Node:
        """The share of the world, from 0 to 1, in which the source is lower than here.

        It is `noiseloom.uniform` with this as `source`.
        """
    def noise_4d(self, *, basis: Literal['open_simplex2', 'perlin', 'value'] = 'open_simplex2', seed: int = 0, frequency: float = 0.01, fractal: Literal['none', 'fbm', 'ridged', 'ping_pong', 'billow', 'hybrid'] = 'none', octaves: int = 3, lacunarity: float = 2.0, gain: float = 0.5, weighted_strength: float = 0.0, ping_pong_strength: float = 2.0, lod: bool | None = None, period: float | None = None) -> Node:
        """Lattice noise with an input as its fourth coordinate, in [-1, 1].

        It is `noiseloom.noise_4d` with this as `w`.
        """
    def interpolate(self, cell: float | Sequence[float] = (4.0, 8.0, 4.0)) -> Node:
        """The source at the corners of a lattice of cells, blended linearly between them.

        It is `noiseloom.interpolate` with this as `source`.
        """
    def sphere(self, radius: float = 1.0) -> Node:
        """The source on a sphere around the origin, in the direction of the position.

        It is `noiseloom.sphere` with this as `source`.
        """
    def at(self, x: Input = 0.0, y: Input = 0.0, z: Input = 0.0) -> Node:
        """The source at the position `(x, y, z)`.

        It is `noiseloom.at` with this as `source`.
        """
    def surface_depth(self, *, most: int = 4, cell: float = 1.0) -> Node:
        """The number of solid cells in a row from here upwards, from 0 in air to `most`.

        It is `noiseloom.surface_depth` with this as `source`.
        """
    def gradient(self, axis: Literal['x', 'y', 'z'] = 'x') -> Node:
        """The source's derivative along an axis, per world unit.

        It is `noiseloom.gradient` with this as `source`.
        """
    def slope(self) -> Node:
        """The length of the source's gradient, from 0 up.

        It is `noiseloom.slope` with this as `source`.
        """
    def normal(self, *, axis: Literal['x', 'y', 'z'] = 'y', up: Literal['x', 'y', 'z'] = 'y') -> Node:
        """A component, in [-1, 1], of the unit normal of the surface whose height is the source: `normalize(up - gradient)`.

        It is `noiseloom.normal` with this as `source`.
        """
    def gullies(self, depth: Input = 20.0, *, seed: int = 0, frequency: float = 0.01, octaves: int = 5, lacunarity: float = 2.0, gain: float = 0.5, steepness: float = 1.5, radial: bool = False) -> Node:
        """The source with branching gullies down its slopes, within `depth` of it.

        It is `noiseloom.gullies` with this as `source`.
        """
    def clamp(self, low: Input, high: Input) -> Node:
        """`min(max(value, low), high)`.

        It is `noiseloom.clamp` with this as `value`.
        """
    def lerp(self, to: Input, t: Input) -> Node:
        """`from * (1 - t) + to * t`.

        It is `noiseloom.lerp` with this as `from`.
        """
    def remap(self, from_low: Input = -1.0, from_high: Input = 1.0, to_low: Input = 0.0, to_high: Input = 1.0) -> Node:
        """The straight line from one range to the other, not clamped. An empty first range gives `to_low`.

        It is `noiseloom.remap` with this as `value`.
        """
    def smoothstep(self, low: Input, high: Input) -> Node:
        """From 0 at `low` to 1 at `high`, by `3t² - 2t³`. Equal ends give `value > low`.

        It is `noiseloom.smoothstep` with this as `value`.
        """
    def smooth_min(self, b: Input, width: Input) -> Node:
        """The lower value, rounded off by up to `width / 4` where the two are within `width`.

        It is `noiseloom.smooth_min` with this as `a`.
        """
    def smooth_max(self, b: Input, width: Input) -> Node:
        """The higher value, rounded off by up to `width / 4` where the two are within `width`.

        It is `noiseloom.smooth_max` with this as `a`.
        """
    def terrace(self, step: Input, smoothness: Input = 0.0) -> Node:
        """The value rounded down to a multiple of `step`. The last `smoothness`, from 0 to 1, of each step is a ramp to the next. A step of 0 changes nothing.

        It is `noiseloom.terrace` with this as `value`.
        """
    def power(self, exponent: Input) -> Node:
        """`exp(exponent * log(base))`. A negative base gives 0 unless the exponent is whole, and a base of 0 gives 0 unless the exponent is 0.

        It is `noiseloom.power` with this as `base`.
        """
    def soft_select(self, then: Input, otherwise: Input, width: Input) -> Node:
        """Like `select`, with a smooth blend where the condition is within `width / 2` of 0.

        It is `noiseloom.soft_select` with this as `condition`.
        """
    def negate(self) -> Node:
        """`-value`.

        It is `noiseloom.negate` with this as `value`.
        """
    def abs(self) -> Node:
        """The magnitude.

        It is `noiseloom.abs` with this as `value`.
        """
    def floor(self) -> Node:
        """The largest whole number that is not above the value.

        It is `noiseloom.floor` with this as `value`.
        """
    def sqrt(self) -> Node:
        """The square root, or 0 for a negative value.

        It is `noiseloom.sqrt` with this as `value`.
        """
    def sin(self) -> Node:
        """The sine of radians, in [-1, 1].

        It is `noiseloom.sin` with this as `value`.
        """
    def cos(self) -> Node:
        """The cosine of radians, in [-1, 1].

        It is `noiseloom.cos` with this as `value`.
        """
    def exp(self) -> Node:
        """e to the power of the value.

        It is `noiseloom.exp` with this as `value`.
        """
    def log(self) -> Node:
        """The natural logarithm. For 0 and below it is -69.3, that of 2^-100.

        It is `noiseloom.log` with this as `value`.
        """
    def add(self, b: Input) -> Node:
        """`a + b`.

        It is `noiseloom.add` with this as `a`.
        """
    def subtract(self, b: Input) -> Node:
        """`a - b`.

        It is `noiseloom.subtract` with this as `a`.
        """
    def multiply(self, b: Input) -> Node:
        """`a * b`.

        It is `noiseloom.multiply` with this as `a`.
        """
    def divide(self, b: Input) -> Node:
        """`a / b`, or 0 where `b` is 0.

        It is `noiseloom.divide` with this as `a`.
        """
    def modulo(self, b: Input) -> Node:
        """The remainder of `a / b`, with the sign of `b`, or 0 where `b` is 0.

        It is `noiseloom.modulo` with this as `a`.
        """
    def min(self, b: Input) -> Node:
        """The lower value.

        It is `noiseloom.min` with this as `a`.
        """
    def max(self, b: Input) -> Node:
        """The higher value.

        It is `noiseloom.max` with this as `a`.
        """
    def less(self, b: Input) -> Node:
        """1 where `a < b`, else 0.

        It is `noiseloom.less` with this as `a`.
        """
    def less_or_equal(self, b: Input) -> Node:
        """1 where `a <= b`, else 0.

        It is `noiseloom.less_or_equal` with this as `a`.
        """
    def equal(self, b: Input) -> Node:
        """1 where `a == b`, else 0.

        It is `noiseloom.equal` with this as `a`.
        """
    def not_equal(self, b: Input) -> Node:
        """1 where `a != b`, else 0.

        It is `noiseloom.not_equal` with this as `a`.
        """
