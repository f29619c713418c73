# scripts/write_stubs.py writes this file from the catalogue.
from collections.abc import Mapping, Sequence
from typing import Literal

from ._node import Input, Node

__all__ = ['constant', 'param', 'curve', 'select', 'noise', 'fractal', 'layers', 'warp', 'displace', 'translate', 'scale', 'rotate', 'restrict', 'reseed', 'tile', 'lookup', 'switch', 'spline', 'terraces', 'uniform', 'biomes', 'noise_4d', 'interpolate', 'sphere', 'at', 'surface_depth', 'gradient', 'slope', 'normal', 'damped_noise', 'ridged_multi', 'gullies', 'olsen', 'white', 'checkerboard', 'distance', 'fastnoise_lite', 'data', 'clamp', 'lerp', 'remap', 'smoothstep', 'smooth_min', 'smooth_max', 'terrace', 'power', 'soft_select', 'x', 'y', 'z', 'negate', 'abs', 'floor', 'sqrt', 'sin', 'cos', 'exp', 'log', 'add', 'subtract', 'multiply', 'divide', 'modulo', 'min', 'max', 'less', 'less_or_equal', 'equal', 'not_equal']

def constant(value: float = 0.0) -> Node:
    """The same value everywhere.

    - value: a number. Is rounded to the nearest `f32`.
    """
def param(name: str, default: float, low: float, high: float) -> Node:
    """A named value that can change without compiling again.

    - name: text. The name that sets it.
    - default: a number. Its value until it is set.
    - low: a number. Its least value, which bounds use.
    - high: a number. Its greatest value, which bounds use.
    """
def curve(value: Input, points: Sequence[Sequence[float]] = ((-1.0, -1.0), (1.0, 1.0))) -> Node:
    """A monotone cubic through the points. It stays within their outputs, and is flat beyond the ends.

    - value: a node or a number. The function's argument.
    - points: 2 to 256 pairs of numbers. The `[input, output]` pairs that the curve passes through.
    """
def select(condition: Input, then: Input, otherwise: Input) -> Node:
    """`then` where the condition is above 0, else `otherwise`.

    - condition: a node or a number. Chooses by whether it is above 0.
    - then: a node or a number. The result where the condition is above 0.
    - otherwise: a node or a number. The result elsewhere.
    """
def noise(*, basis: Literal['open_simplex2', 'perlin', 'value', 'open_simplex2s', 'cubic_value', 'cellular'] = 'open_simplex2', seed: int = 0, frequency: float = 0.01, rotation: Literal['none', 'improve_xy_planes', 'improve_xz_planes'] = 'none', fractal: Literal['none', 'fbm', 'ridged', 'ping_pong', 'billow', 'hybrid'] = 'none', octaves: int = 3, lacunarity: float = 2.0, gain: float = 0.5, weighted_strength: float = 0.0, ping_pong_strength: float = 2.0, lod: bool | None = None, metric: Literal['euclidean', 'l2', 'squared', 'euclidean_squared', 'squared_euclidean', 'euclidean_sq', 'manhattan', 'taxicab', 'l1', 'chebyshev', 'chebychev', 'max_axis'] = 'euclidean', returns: Literal['f1', 'distance', 'f2', 'distance2', 'sum', 'f1+f2', 'f2+f1', 'distance2_add', 'difference', 'f2-f1', 'f2_minus_f1', 'distance2_sub', 'product', 'f1*f2', 'f2*f1', 'distance2_mul', 'ratio', 'f1/f2', 'distance2_div', 'cell_value', 'value', 'cell', 'cell_id', 'edge', 'edge_distance', 'distance_to_edge'] = 'f1', jitter: float = 1.0) -> Node:
    """Lattice noise of one or more octaves, in [-1, 1].

    - basis: one of `open_simplex2`, `perlin`, `value`, `open_simplex2s`, `cubic_value`, `cellular`. The function that each octave samples.
    - seed: a whole number from 0 to 2^64 - 1. Mixed with the stack's seed. Each basis and each octave has a field of its own.
    - frequency: a number above 0. Lattice cells per world unit.
    - rotation: one of `none`, `improve_xy_planes`, `improve_xz_planes`. Turns a 3D lattice so that slices in that plane show no square grid.
    - fractal: one of `none`, `fbm`, `ridged`, `ping_pong`, `billow`, `hybrid`. How octaves combine. `none` always has one octave.
    - octaves: a whole number from 1 to 128. How many octaves are summed. It needs a `fractal`.
    - lacunarity: a number above 0. Each octave's frequency over that of the one before. It needs a `fractal`.
    - gain: a number from 0 up. Each octave's amplitude over that of the one before. It needs a `fractal`.
    - weighted_strength: a number from 0 to 1. How much a low octave damps the octaves after it. It needs a `fractal`.
    - ping_pong_strength: a number from 0 to 65536. How often `ping_pong` folds each octave. It needs a `fractal`.
    - lod: `true` or `false`. Whether octaves fade with the level of detail. If left out, all but cell values do.
    - metric: one of `euclidean`, `squared`, `manhattan`, `chebyshev`. How distance is measured. It needs basis = "cellular".
    - returns: one of `f1`, `f2`, `sum`, `difference`, `product`, `ratio`, `cell_value`, `edge`. What the distances give. It needs basis = "cellular".
    - jitter: a number from 0 to 1. How far the points stray from the centres of their cells. It needs basis = "cellular".
    """
def fractal(source: Input, *, fractal: Literal['none', 'fbm', 'ridged', 'ping_pong', 'billow', 'hybrid'] = 'fbm', octaves: int = 3, lacunarity: float = 2.0, gain: float = 0.5, weighted_strength: float = 0.0, ping_pong_strength: float = 2.0) -> Node:
    """A sum of octaves of any source.

    - source: a node or a number. What each octave samples.
    - fractal: one of `none`, `fbm`, `ridged`, `ping_pong`, `billow`, `hybrid`. How octaves combine. `none` always has one octave.
    - octaves: a whole number from 1 to 128. How many octaves are summed.
    - lacunarity: a number above 0. Each octave's frequency over that of the one before.
    - gain: a number from 0 up. Each octave's amplitude over that of the one before.
    - weighted_strength: a number from 0 to 1. How much a low octave damps the octaves after it.
    - ping_pong_strength: a number from 0 to 65536. How often `ping_pong` folds each octave.
    """
def layers(layers: Sequence[Mapping[str, object]]) -> Node:
    """Layers blended in order, each worth `source * amplitude + offset`.

    - layers: a list of tables. In order. The first starts the result.
    - source: a node or a number. What the layer holds.
    - amplitude: a node or a number. Multiplies the source.
    - offset: a node or a number. Is added after the amplitude.
    - blend_factor: a node or a number. This layer's share under `lerp`.
    - name: text. Shown by `explain`.
    - blend: one of `add`, `subtract`, `multiply`, `min`, `max`, `replace`, `lerp`. How the layer joins those before it.
    - feature_size: a number above 0. With LOD on, the source fades like an octave of this wavelength, towards its value with every octave absent.
    """
def warp(source: Input, *, strength: float = 50.0, offsets: Sequence[float] = (5.2, 1.3, 8.3), progressive: bool = False, basis: Literal['open_simplex2', 'perlin', 'value', 'open_simplex2s', 'cubic_value', 'cellular'] = 'open_simplex2', seed: int = 0, frequency: float = 0.005, rotation: Literal['none', 'improve_xy_planes', 'improve_xz_planes'] = 'none', fractal: Literal['none', 'fbm', 'ridged', 'ping_pong', 'billow', 'hybrid'] = 'none', octaves: int = 3, lacunarity: float = 2.0, gain: float = 0.5, weighted_strength: float = 0.0, ping_pong_strength: float = 2.0, lod: bool | None = None, metric: Literal['euclidean', 'l2', 'squared', 'euclidean_squared', 'squared_euclidean', 'euclidean_sq', 'manhattan', 'taxicab', 'l1', 'chebyshev', 'chebychev', 'max_axis'] = 'euclidean', returns: Literal['f1', 'distance', 'f2', 'distance2', 'sum', 'f1+f2', 'f2+f1', 'distance2_add', 'difference', 'f2-f1', 'f2_minus_f1', 'distance2_sub', 'product', 'f1*f2', 'f2*f1', 'distance2_mul', 'ratio', 'f1/f2', 'distance2_div', 'cell_value', 'value', 'cell', 'cell_id', 'edge', 'edge_distance', 'distance_to_edge'] = 'f1', jitter: float = 1.0) -> Node:
    """The source at a position that noise has moved.

    - source: a node or a number. What is read in the changed domain.
    - strength: a number. The largest move along an axis, in world units.
    - offsets: 3 numbers from -2147483648 to 2147483648. Where each axis reads the noise, in lattice cells.
    - progressive: `true` or `false`. Whether each octave reads where those before it have moved to.
    - basis: one of `open_simplex2`, `perlin`, `value`, `open_simplex2s`, `cubic_value`, `cellular`. The function that each octave samples.
    - seed: a whole number from 0 to 2^64 - 1. Mixed with the stack's seed. Each basis and each octave has a field of its own.
    - frequency: a number above 0. Lattice cells per world unit.
    - rotation: one of `none`, `improve_xy_planes`, `improve_xz_planes`. Turns a 3D lattice so that slices in that plane show no square grid.
    - fractal: one of `none`, `fbm`, `ridged`, `ping_pong`, `billow`, `hybrid`. How octaves combine. `none` always has one octave.
    - octaves: a whole number from 1 to 128. How many octaves are summed. It needs a `fractal`.
    - lacunarity: a number above 0. Each octave's frequency over that of the one before. It needs a `fractal`.
    - gain: a number from 0 up. Each octave's amplitude over that of the one before. It needs a `fractal`.
    - weighted_strength: a number from 0 to 1. How much a low octave damps the octaves after it. It needs a `fractal`.
    - ping_pong_strength: a number from 0 to 65536. How often `ping_pong` folds each octave. It needs a `fractal`.
    - lod: `true` or `false`. Whether octaves fade with the level of detail. If left out, all but cell values do.
    - metric: one of `euclidean`, `squared`, `manhattan`, `chebyshev`. How distance is measured. It needs basis = "cellular".
    - returns: one of `f1`, `f2`, `sum`, `difference`, `product`, `ratio`, `cell_value`, `edge`. What the distances give. It needs basis = "cellular".
    - jitter: a number from 0 to 1. How far the points stray from the centres of their cells. It needs basis = "cellular".
    """
def displace(source: Input, x: Input = 0.0, y: Input = 0.0, z: Input = 0.0) -> Node:
    """The source at `p + (x, y, z)`.

    - source: a node or a number. What is read at the moved position.
    - x: a node or a number. The move along x, in world units.
    - y: a node or a number. The move along y, in world units.
    - z: a node or a number. The move along z, in world units.
    """
def translate(source: Input, offset: Sequence[float] = (0.0, 0.0, 0.0)) -> Node:
    """The source at `p + offset`; exactly, if no scale or rotation is above it.

    - source: a node or a number. What is read in the changed domain.
    - offset: 3 numbers from -2147483648 to 2147483648. Is added to the position.
    """
def scale(source: Input, factor: float | Sequence[float] = (1.0, 1.0, 1.0)) -> Node:
    """The source at `p * factor`, per axis.

    - source: a node or a number. What is read in the changed domain.
    - factor: 3 numbers, or one for all axes. Multiplies the position, so above 1 makes features smaller.
    """
def rotate(source: Input, *, axis: Sequence[float] | None = None, degrees: float = 0.0) -> Node:
    """The source at `p` turned about an axis through the origin.

    - source: a node or a number. What is read in the changed domain.
    - axis: 3 numbers. What the position turns about. If left out, it is the normal of the source's plane, or else z.
    - degrees: a number. Anticlockwise, as seen from the axis's tip.
    """
def restrict(source: Input, plane: Literal['xy', 'xz', 'yz'] = 'xz') -> Node:
    """The source as 2D noise, with the bits of a 2D request in the plane.

    - source: a node or a number. What is read in the changed domain.
    - plane: one of `xy`, `xz`, `yz`. The two axes that the source sees.
    """
def reseed(source: Input, seed: int = 0) -> Node:
    """The source with a seed mixed into all its noise.

    - source: a node or a number. What is read in the changed domain.
    - seed: a whole number from 0 to 2^64 - 1. Mixed into every noise and warp of the source.
    """
def tile(source: Input, period: float | Sequence[float] = (256.0, 256.0, 256.0)) -> Node:
    """The source, made to repeat without a seam.

    - source: a node or a number. What is read in the changed domain.
    - period: 3 numbers from 0 to 536870912, or one for all axes. In world units. An axis with 0 does not repeat.
    """
def lookup(source: Input, *, seed: int = 0, frequency: float = 0.01, rotation: Literal['none', 'improve_xy_planes', 'improve_xz_planes'] = 'none', metric: Literal['euclidean', 'l2', 'squared', 'euclidean_squared', 'squared_euclidean', 'euclidean_sq', 'manhattan', 'taxicab', 'l1', 'chebyshev', 'chebychev', 'max_axis'] = 'euclidean', jitter: float = 1.0) -> Node:
    """The source at the nearest point of the cellular noise with these settings.

    - source: a node or a number. What is read in the changed domain.
    - seed: a whole number from 0 to 2^64 - 1. Mixed with the stack's seed. Each basis and each octave has a field of its own.
    - frequency: a number above 0. Lattice cells per world unit.
    - rotation: one of `none`, `improve_xy_planes`, `improve_xz_planes`. Turns a 3D lattice so that slices in that plane show no square grid.
    - metric: one of `euclidean`, `squared`, `manhattan`, `chebyshev`. How distance is measured.
    - jitter: a number from 0 to 1. How far the points stray from the centres of their cells.
    """
def switch(id: Input, cases: Sequence[Input]) -> Node:
    """The case whose index is nearest to the id.

    - id: a node or a number. Is rounded to the nearest index of a case.
    - cases: 1 to 4096 nodes or numbers. The result for each id, from 0 on.
    """
def spline(value: Input, outputs: Sequence[Input], at: Sequence[float]) -> Node:
    """A `curve` whose outputs are nodes.

    - value: a node or a number. The function's argument.
    - outputs: 2 to 256 nodes or numbers. What the curve passes through.
    - at: 2 to 256 numbers. The value at which the curve passes through each output.
    """
def terraces(value: Input, levels: Sequence[float], smoothness: Input = 0.0) -> Node:
    """The value rounded down to one of the levels, and flat beyond the first and the last.

    - value: a node or a number. What is rounded down.
    - smoothness: a node or a number. The share of each step, from 0 to 1, that is a ramp.
    - levels: 2 to 256 numbers. The heights of the terraces.
    """
def uniform(source: Input) -> Node:
    """The share of the world, from 0 to 1, in which the source is lower than here.

    - source: a node or a number. Noise, or a formula of noise.
    """
def biomes(climate: Sequence[Input], at: Sequence[Sequence[float]], width: Input = 0.10000000149011612, values: Sequence[Input] | None = None) -> Node:
    """The id of the biome that is nearest to the climate, or a blend of the near ones' values.

    - width: a node or a number. A biome is blended in until it is this much further than the nearest.
    - climate: 1 to 6 nodes or numbers. The coordinates of the space of climates.
    - values: 0 to 256 nodes or numbers. What is blended. If it is left out, the node gives the nearest biome's id.
    - at: 1 to 256 lists of 1 to 6 numbers. The climate of each biome, in the order of their ids.
    """
def noise_4d(w: Input, *, basis: Literal['open_simplex2', 'perlin', 'value'] = 'open_simplex2', seed: int = 0, frequency: float = 0.01, fractal: Literal['none', 'fbm', 'ridged', 'ping_pong', 'billow', 'hybrid'] = 'none', octaves: int = 3, lacunarity: float = 2.0, gain: float = 0.5, weighted_strength: float = 0.0, ping_pong_strength: float = 2.0, lod: bool | None = None, period: float | None = None) -> Node:
    """Lattice noise with an input as its fourth coordinate, in [-1, 1].

    - w: a node or a number. The fourth coordinate, in world units.
    - basis: one of `open_simplex2`, `perlin`, `value`. The function that each octave samples.
    - seed: a whole number from 0 to 2^64 - 1. Mixed with the stack's seed. Each basis and each octave has a field of its own.
    - frequency: a number above 0. Lattice cells per world unit.
    - fractal: one of `none`, `fbm`, `ridged`, `ping_pong`, `billow`, `hybrid`. How octaves combine. `none` always has one octave.
    - octaves: a whole number from 1 to 128. How many octaves are summed. It needs a `fractal`.
    - lacunarity: a number above 0. Each octave's frequency over that of the one before. It needs a `fractal`.
    - gain: a number from 0 up. Each octave's amplitude over that of the one before. It needs a `fractal`.
    - weighted_strength: a number from 0 to 1. How much a low octave damps the octaves after it. It needs a `fractal`.
    - ping_pong_strength: a number from 0 to 65536. How often `ping_pong` folds each octave. It needs a `fractal`.
    - lod: `true` or `false`. Whether octaves fade with the level of detail. If left out, all but cell values do.
    - period: a number above 0. What `w` repeats after, for a loop.
    """
def interpolate(source: Input, cell: float | Sequence[float] = (4.0, 8.0, 4.0)) -> Node:
    """The source at the corners of a lattice of cells, blended linearly between them.

    - source: a node or a number. What is read in the changed domain.
    - cell: 3 numbers from 0.0009765625 to 65536, or one for all axes. The size of a cell along each axis, in world units.
    """
def sphere(source: Input, radius: float = 1.0) -> Node:
    """The source on a sphere around the origin, in the direction of the position.

    - source: a node or a number. What is read in the changed domain.
    - radius: a number from 0.0009765625 to 1073741824. In world units.
    """
def at(source: Input, x: Input = 0.0, y: Input = 0.0, z: Input = 0.0) -> Node:
    """The source at the position `(x, y, z)`.

    - source: a node or a number. What is read at the position.
    - x: a node or a number. The position along x, in world units.
    - y: a node or a number. The position along y, in world units.
    - z: a node or a number. The position along z, in world units.
    """
def surface_depth(source: Input, *, most: int = 4, cell: float = 1.0) -> Node:
    """The number of solid cells in a row from here upwards, from 0 in air to `most`.

    - source: a node or a number. A density, which is solid where it is above 0.
    - most: a whole number from 1 to 64. Where the count stops. Each cell is one more copy of the source.
    - cell: a number from 0.0009765625 to 65536. The size of a cell along y, in world units.
    """
def gradient(source: Input, axis: Literal['x', 'y', 'z'] = 'x') -> Node:
    """The source's derivative along an axis, per world unit.

    - source: a node or a number. What is differentiated.
    - axis: one of `x`, `y`, `z`. The direction of the derivative, which is 0 along the axis that a 2D request lacks.
    """
def slope(source: Input) -> Node:
    """The length of the source's gradient, from 0 up.

    - source: a node or a number. What is differentiated.
    """
def normal(source: Input, *, axis: Literal['x', 'y', 'z'] = 'y', up: Literal['x', 'y', 'z'] = 'y') -> Node:
    """A component, in [-1, 1], of the unit normal of the surface whose height is the source: `normalize(up - gradient)`.

    - source: a node or a number. What is differentiated.
    - axis: one of `x`, `y`, `z`. The component.
    - up: one of `x`, `y`, `z`. The axis of the height. In 2D it is the axis that the plane lacks.
    """
def damped_noise(*, basis: Literal['open_simplex2', 'perlin', 'value', 'open_simplex2s', 'cubic_value'] = 'open_simplex2', seed: int = 0, frequency: float = 0.01, octaves: int = 6, lacunarity: float = 2.0, gain: float = 0.5, damping: float = 0.1) -> Node:
    """Octaves of noise, each damped by the slope so far, in [-1, 1].

    - basis: one of `open_simplex2`, `perlin`, `value`, `open_simplex2s`, `cubic_value`. The function that each octave samples.
    - seed: a whole number from 0 to 2^64 - 1. Mixed with the stack's seed.
    - frequency: a number from 0.000000001 to 1000000000. Lattice cells per world unit.
    - octaves: a whole number from 1 to 32. How many octaves are summed.
    - lacunarity: a number from 1 to 16. Each octave's frequency over that of the one before.
    - gain: a number from 0 to 1. Each octave's amplitude over that of the one before.
    - damping: a number from 0 to 1000. How much the slope so far damps an octave. 0 gives plain fBm.
    """
def ridged_multi(*, basis: Literal['open_simplex2', 'perlin', 'value', 'open_simplex2s', 'cubic_value'] = 'open_simplex2', seed: int = 0, frequency: float = 0.01, octaves: int = 6, lacunarity: float = 2.0, offset: float = 1.0, feedback: float = 2.0, exponent: float = 1.0) -> Node:
    """Sharp ridges, each octave weighted by the one before it, in [-1, 1].

    - basis: one of `open_simplex2`, `perlin`, `value`, `open_simplex2s`, `cubic_value`. The function that each octave samples.
    - seed: a whole number from 0 to 2^64 - 1. Mixed with the stack's seed.
    - frequency: a number from 0.000000001 to 1000000000. Lattice cells per world unit.
    - octaves: a whole number from 1 to 32. How many octaves are summed.
    - lacunarity: a number from 1 to 16. Each octave's frequency over that of the one before.
    - offset: a number from 0 to 4. An octave's signal is `weight * (offset - abs(n))²`.
    - feedback: a number from 0 to 16. The next weight is the signal times this, up to 1. libnoise calls it the gain.
    - exponent: a number from 0 to 4. Amplitudes fall as the frequency to this power.
    """
def gullies(source: Input, depth: Input = 20.0, *, seed: int = 0, frequency: float = 0.01, octaves: int = 5, lacunarity: float = 2.0, gain: float = 0.5, steepness: float = 1.5, radial: bool = False) -> Node:
    """The source with branching gullies down its slopes, within `depth` of it.

    - source: a node or a number. The heightmap.
    - depth: a node or a number. The most that the height changes by, in the source's units.
    - seed: a whole number from 0 to 2^64 - 1. Mixed with the stack's seed.
    - frequency: a number from 0.000000001 to 1000000000. The first octave's gullies per world unit.
    - octaves: a whole number from 1 to 32. How many octaves are summed.
    - lacunarity: a number from 1 to 16. Each octave's frequency over that of the one before.
    - gain: a number from 0 to 1. Each octave's amplitude over that of the one before.
    - steepness: a number from 0 to 16. The slope of a gully's sides over that of the hillside, until `depth` limits it.
    - radial: `true` or `false`. Whether up is away from the origin in 3D, as under a `sphere`, and not along y.
    """
def olsen(*, seed: int = 0, iterations: int = 7, falloff: Literal['halving', 'harmonic'] = 'halving', restore_contrast: bool = False, wrap: Sequence[int] = (0, 0, 0), lod: bool = True) -> Node:
    """A pageable fractal field made by upsampling, in [-1, 1].

    - seed: a whole number from 0 to 2^64 - 1. Mixed with the stack's seed.
    - iterations: a whole number from 0 to 16. The largest features are `2^iterations` units wide.
    - falloff: one of `halving`, `harmonic`. How the worth of the random bits falls from level to level.
    - restore_contrast: `true` or `false`. Whether 3D is stretched to the contrast of 2D.
    - wrap: up to 3 whole numbers from 0 to 1073741824. The period along each of the field's own axes, or 0 for none.
    - lod: `true` or `false`. Whether levels fade with the level of detail.
    """
def white(*, seed: int = 0, frequency: float = 1.0) -> Node:
    """An independent uniform value in (-1, 1) for each cell.

    - seed: a whole number from 0 to 2^64 - 1. Mixed with the stack's seed.
    - frequency: a number above 0. Lattice cells per world unit.
    """
def checkerboard(size: float = 1.0) -> Node:
    """1 in the square or cube that starts at the origin, and -1 and 1 in turn from there.

    - size: a number above 0. The side of a square or cube.
    """
def distance(*, point: Sequence[float] = (0.0, 0.0, 0.0), radius: float = 0.0) -> Node:
    """The distance to the point, less the radius: at least `-radius`.

    - point: 3 numbers from -2147483647 to 2147483647. Where the distance is from. 2D ignores its third coordinate.
    - radius: a number from 0 to 2147483648. Is subtracted from the distance.
    """
def fastnoise_lite(*, basis: Literal['open_simplex2', 'perlin', 'value', 'open_simplex2s', 'cubic_value', 'cellular'] = 'open_simplex2', seed: int = 0, frequency: float = 0.01, rotation: Literal['none', 'improve_xy_planes', 'improve_xz_planes'] = 'none', fractal: Literal['none', 'fbm', 'ridged', 'ping_pong'] = 'none', octaves: int = 3, lacunarity: float = 2.0, gain: float = 0.5, weighted_strength: float = 0.0, ping_pong_strength: float = 2.0, metric: Literal['euclidean', 'squared', 'euclidean_squared', 'euclidean_sq', 'manhattan', 'hybrid'] = 'squared', returns: Literal['f1', 'distance', 'f2', 'distance2', 'sum', 'f1+f2', 'f2+f1', 'distance2_add', 'difference', 'f2-f1', 'f2_minus_f1', 'distance2_sub', 'product', 'f1*f2', 'f2*f1', 'distance2_mul', 'ratio', 'f1/f2', 'distance2_div', 'cell_value', 'value', 'cell', 'cell_id'] = 'f1', jitter: float = 1.0, offset: Sequence[float] = (0.0, 0.0, 0.0), warp_type: Literal['none', 'open_simplex2', 'simplex', 'open_simplex2_reduced', 'simplex_reduced', 'basic_grid'] = 'none', warp_amplitude: float = 1.0, warp_frequency: float = 0.01, warp_fractal: Literal['none', 'progressive', 'domain_warp_progressive', 'independent', 'domain_warp_independent'] = 'none', warp_octaves: int = 3, warp_lacunarity: float = 2.0, warp_gain: float = 0.5) -> Node:
    """Noise with the very values of the FastNoiseLite library.

    - basis: one of `open_simplex2`, `perlin`, `value`, `open_simplex2s`, `cubic_value`, `cellular`. The function that each octave samples.
    - seed: a whole number from -2147483648 to 2147483647. Is added to the low 32 bits of the stack's seed.
    - frequency: a number. Lattice cells per world unit.
    - rotation: one of `none`, `improve_xy_planes`, `improve_xz_planes`. Turns a 3D lattice so that slices in that plane show no square grid.
    - fractal: one of `none`, `fbm`, `ridged`, `ping_pong`. How octaves combine. `none` always has one octave.
    - octaves: a whole number from 1 to 128. How many octaves are summed. It needs a `fractal`.
    - lacunarity: a number. Each octave's frequency over that of the one before. It needs a `fractal`.
    - gain: a number. Each octave's amplitude over that of the one before. It needs a `fractal`.
    - weighted_strength: a number. How much a low octave damps the octaves after it. It needs a `fractal`.
    - ping_pong_strength: a number. How often `ping_pong` folds each octave. It needs a `fractal`.
    - metric: one of `euclidean`, `squared`, `manhattan`, `hybrid`. How distance is measured. It needs basis = "cellular".
    - returns: one of `f1`, `f2`, `sum`, `difference`, `product`, `ratio`, `cell_value`. What the distances give, on that library's scale. It needs basis = "cellular".
    - jitter: a number. How far the points stray. Above 1 they leave their cells. It needs basis = "cellular".
    - offset: 3 numbers. Is added to the `f32` position first. 2D uses the first two.
    - warp_type: one of `none`, `open_simplex2`, `open_simplex2_reduced`, `basic_grid`. That library's domain warp, with the same seed and rotation.
    - warp_amplitude: a number. In world units, shared among the warp's octaves. It needs a `warp_type`.
    - warp_frequency: a number. The warp's lattice cells per world unit. It needs a `warp_type`.
    - warp_fractal: one of `none`, `progressive`, `independent`. How the warp's octaves combine. It needs a `warp_type`.
    - warp_octaves: a whole number from 1 to 128. How many octaves share the amplitude, even if only the first is used. It needs a `warp_type`.
    - warp_lacunarity: a number. Each warp octave's frequency over that of the one before. It needs a `warp_type`.
    - warp_gain: a number. Each warp octave's amplitude over that of the one before. It needs a `warp_type`.
    """
def data(name: str, size: Sequence[int], *, low: float = -1.0, high: float = 1.0, origin: Sequence[float] = (0.0, 0.0, 0.0), spacing: float | Sequence[float] = (1.0, 1.0, 1.0), filter: Literal['nearest', 'linear', 'cubic'] = 'linear', edge: Literal['clamp', 'repeat'] = 'clamp') -> Node:
    """A grid of your own values, which are bound at run time.

    - name: text. The name that binds its values.
    - size: 2 or 3 whole numbers from 1 to 1048576. The number of values along each of its own axes.
    - low: a number from -1000000000000000000000000000000 to 1000000000000000000000000000000. The least value that it may hold.
    - high: a number from -1000000000000000000000000000000 to 1000000000000000000000000000000. The greatest value that it may hold.
    - origin: 3 numbers from -2147483647 to 2147483647. Where its first value lies in the world.
    - spacing: 3 numbers from 0.0000152587890625 to 2147483648, or one for all axes. The distance between values along each world axis.
    - filter: one of `nearest`, `linear`, `cubic`. How it is read between values.
    - edge: one of `clamp`, `repeat`. What lies beyond it.
    """
def clamp(value: Input, low: Input, high: Input) -> Node:
    """`min(max(value, low), high)`.

    - value: a node or a number. What is clamped.
    - low: a node or a number. The least result.
    - high: a node or a number. The greatest result.
    """
def lerp(from_: Input, to: Input, t: Input) -> Node:
    """`from * (1 - t) + to * t`.

    - from_: a node or a number. The result where `t` is 0.
    - to: a node or a number. The result where `t` is 1.
    - t: a node or a number. The share of `to`. It is not clamped.
    """
def remap(value: Input, from_low: Input = -1.0, from_high: Input = 1.0, to_low: Input = 0.0, to_high: Input = 1.0) -> Node:
    """The straight line from one range to the other, not clamped. An empty first range gives `to_low`.

    - value: a node or a number. What is mapped.
    - from_low: a node or a number. The value that gives `to_low`.
    - from_high: a node or a number. The value that gives `to_high`.
    - to_low: a node or a number. The result at `from_low`.
    - to_high: a node or a number. The result at `from_high`.
    """
def smoothstep(low: Input, high: Input, value: Input) -> Node:
    """From 0 at `low` to 1 at `high`, by `3t² - 2t³`. Equal ends give `value > low`.

    - low: a node or a number. The value that gives 0.
    - high: a node or a number. The value that gives 1.
    - value: a node or a number. What is mapped.
    """
def smooth_min(a: Input, b: Input, width: Input) -> Node:
    """The lower value, rounded off by up to `width / 4` where the two are within `width`.

    - a: a node or a number. The first operand.
    - b: a node or a number. The second operand.
    - width: a node or a number. How close the two must be for the crease to be rounded.
    """
def smooth_max(a: Input, b: Input, width: Input) -> Node:
    """The higher value, rounded off by up to `width / 4` where the two are within `width`.

    - a: a node or a number. The first operand.
    - b: a node or a number. The second operand.
    - width: a node or a number. How close the two must be for the crease to be rounded.
    """
def terrace(value: Input, step: Input, smoothness: Input = 0.0) -> Node:
    """The value rounded down to a multiple of `step`. The last `smoothness`, from 0 to 1, of each step is a ramp to the next. A step of 0 changes nothing.

    - value: a node or a number. What is rounded down.
    - step: a node or a number. The height of a step.
    - smoothness: a node or a number. The share of each step, from 0 to 1, that is a ramp.
    """
def power(base: Input, exponent: Input) -> Node:
    """`exp(exponent * log(base))`. A negative base gives 0 unless the exponent is whole, and a base of 0 gives 0 unless the exponent is 0.

    - base: a node or a number. What is raised.
    - exponent: a node or a number. What it is raised to.
    """
def soft_select(condition: Input, then: Input, otherwise: Input, width: Input) -> Node:
    """Like `select`, with a smooth blend where the condition is within `width / 2` of 0.

    - condition: a node or a number. Chooses by whether it is above 0.
    - then: a node or a number. The result where the condition is above `width / 2`.
    - otherwise: a node or a number. The result where the condition is below `-width / 2`.
    - width: a node or a number. The span of the condition over which the two blend.
    """
def x() -> Node:
    """That coordinate of the position, as the nearest `f32`.
    """
def y() -> Node:
    """That coordinate of the position, as the nearest `f32`.
    """
def z() -> Node:
    """That coordinate of the position, as the nearest `f32`.
    """
def negate(value: Input) -> Node:
    """`-value`.

    - value: a node or a number. The function's argument.
    """
def abs(value: Input) -> Node:
    """The magnitude.

    - value: a node or a number. The function's argument.
    """
def floor(value: Input) -> Node:
    """The largest whole number that is not above the value.

    - value: a node or a number. The function's argument.
    """
def sqrt(value: Input) -> Node:
    """The square root, or 0 for a negative value.

    - value: a node or a number. The function's argument.
    """
def sin(value: Input) -> Node:
    """The sine of radians, in [-1, 1].

    - value: a node or a number. The function's argument.
    """
def cos(value: Input) -> Node:
    """The cosine of radians, in [-1, 1].

    - value: a node or a number. The function's argument.
    """
def exp(value: Input) -> Node:
    """e to the power of the value.

    - value: a node or a number. The function's argument.
    """
def log(value: Input) -> Node:
    """The natural logarithm. For 0 and below it is -69.3, that of 2^-100.

    - value: a node or a number. The function's argument.
    """
def add(a: Input, b: Input) -> Node:
    """`a + b`.

    - a: a node or a number. The first operand.
    - b: a node or a number. The second operand.
    """
def subtract(a: Input, b: Input) -> Node:
    """`a - b`.

    - a: a node or a number. The first operand.
    - b: a node or a number. The second operand.
    """
def multiply(a: Input, b: Input) -> Node:
    """`a * b`.

    - a: a node or a number. The first operand.
    - b: a node or a number. The second operand.
    """
def divide(a: Input, b: Input) -> Node:
    """`a / b`, or 0 where `b` is 0.

    - a: a node or a number. The first operand.
    - b: a node or a number. The second operand.
    """
def modulo(a: Input, b: Input) -> Node:
    """The remainder of `a / b`, with the sign of `b`, or 0 where `b` is 0.

    - a: a node or a number. The first operand.
    - b: a node or a number. The second operand.
    """
def min(a: Input, b: Input) -> Node:
    """The lower value.

    - a: a node or a number. The first operand.
    - b: a node or a number. The second operand.
    """
def max(a: Input, b: Input) -> Node:
    """The higher value.

    - a: a node or a number. The first operand.
    - b: a node or a number. The second operand.
    """
def less(a: Input, b: Input) -> Node:
    """1 where `a < b`, else 0.

    - a: a node or a number. The first operand.
    - b: a node or a number. The second operand.
    """
def less_or_equal(a: Input, b: Input) -> Node:
    """1 where `a <= b`, else 0.

    - a: a node or a number. The first operand.
    - b: a node or a number. The second operand.
    """
def equal(a: Input, b: Input) -> Node:
    """1 where `a == b`, else 0.

    - a: a node or a number. The first operand.
    - b: a node or a number. The second operand.
    """
def not_equal(a: Input, b: Input) -> Node:
    """1 where `a != b`, else 0.

    - a: a node or a number. The first operand.
    - b: a node or a number. The second operand.
    """
