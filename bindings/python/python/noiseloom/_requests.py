"""The requests of a stack that give arrays."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._numbers import I32, U32, U64, whole, wholes
from ._regions import Region, SphereRegion, check_area, check_region
from ._surface import Hits, Mesh, MeshRegion, RingChunk, ScatteredPoints
from ._voxels import Bricks, Terrain
from .errors import RegionError, RequestError

Field: TypeAlias = NDArray[np.float32]
Ids: TypeAlias = NDArray[np.uint8 | np.uint16]


def contiguous(values: ArrayLike, dtype: type[np.floating[Any]]) -> NDArray[Any]:
    """The values in the layout that the extension reads. They are copied only if need be."""
    return np.require(values, dtype, ["C_CONTIGUOUS", "ALIGNED", "ENSUREARRAY"])


def _points(points: ArrayLike) -> NDArray[Any]:
    is_narrow = isinstance(points, np.ndarray) and points.dtype == np.float32
    return contiguous(points, np.float32 if is_narrow else np.float64)


def _vectors(what: str, vectors: ArrayLike) -> NDArray[np.float64]:
    array = contiguous(vectors, np.float64)
    if array.shape[-1:] != (3,):
        raise RequestError(f"{what} need x, y and z along a last axis, not the shape {array.shape}")
    return array


def _cells(
    chunk: Region | MeshRegion | RingChunk,
) -> _native.RingChunk | tuple[_native.Region, Sequence[Sequence[int]]]:
    if isinstance(chunk, RingChunk):
        return chunk._handle
    if isinstance(chunk, Region):
        return chunk._handle, ()
    if not isinstance(chunk, MeshRegion):
        found = reprlib.repr(chunk)
        raise TypeError(f"a mesh needs a Region, a MeshRegion or a RingChunk, not {found}")
    ways = [wholes("the way to a neighbour", way, I32, RegionError) for way in chunk.coarser]
    for way in ways:
        if len(way) != 3 or not any(way) or not set(way) <= {-1, 0, 1}:
            raise RegionError(f"the way to a neighbour is -1, 0 or 1 along x, y and z, not {way}")
    return check_region(chunk.region)._handle, ways


def _refuse_overlaps(outs: Mapping[str, object], inputs: Sequence[tuple[str, Field]] = ()) -> None:
    """Compares ranges of addresses. The extension compares only arrays with one base object."""
    others = list(inputs)
    for name, out in outs.items():
        # The extension refuses anything else.
        if isinstance(out, np.ndarray):
            for other_name, other in others:
                if np.may_share_memory(out, other):
                    raise RequestError(
                        f"the memory of the out array {name!r} is in use for {other_name!r} too"
                    )
            others.append((name, out))


class Requests:
    """The base of `Stack`. All but `sample` release the GIL while they compute.

    An `out` array is filled in place and returned. It is C-contiguous, and has the result's shape
    or is flat. It may overlap no other array of the call.
    """

    __slots__ = ("_handle",)
    _handle: _native.Stack

    @property
    def output_names(self) -> tuple[str, ...]:
        """The names of the outputs. Methods that give one result use the first."""
        return tuple(self._handle.output_names())

    def sample(self, x: float, y: float, z: float | None = None) -> float:
        """The value at one point. For more than a few, `fill_points` is many times faster."""
        return self._handle.sample(x, y, z)

    def fill(self, region: Region | SphereRegion, out: Field | None = None) -> Field:
        """The value at each sample of a region or a map."""
        check_area(region)
        if out is None:
            out = np.empty(region.shape, np.float32)
        self._handle.fill(region._handle, out)
        return out

    def fill_outputs(
        self, region: Region | SphereRegion, out: Mapping[str, Field] | None = None
    ) -> dict[str, Field]:
        """Like `fill`, for every output in one pass. `out` may hold arrays for some of them."""
        fields = self._fields(check_area(region).shape, out)
        if out:
            _refuse_overlaps(out)
        self._handle.fill_outputs(region._handle, list(fields.values()))
        return fields

    def fill_batch(self, regions: Sequence[Region], out: Field | None = None) -> Field:
        """Like `fill`, for regions of one size along a first axis. They share the threads."""
        if isinstance(regions, Region):
            raise TypeError("a batch needs a list of regions; for one, call `fill`")
        shapes = {check_region(region).shape for region in regions}
        if len(shapes) != 1:
            raise RegionError(f"a batch needs regions of one shape, not of {sorted(shapes)}")
        if out is None:
            out = np.empty((len(regions), *shapes.pop()), np.float32)
        self._handle.fill_batch([region._handle for region in regions], out)
        return out

    def fill_points(self, points: ArrayLike, out: Field | None = None) -> Field:
        """The value at each point. The last axis of `points` holds 2 or 3 coordinates."""
        points = _points(points)
        if out is None:
            out = np.empty(points.shape[:-1], np.float32)
        else:
            _refuse_overlaps({"out": out}, [("points", points)])
        self._handle.fill_points(points, [out], None)
        return out

    def fill_points_outputs(
        self,
        points: ArrayLike,
        out: Mapping[str, Field] | None = None,
        *,
        params: Mapping[str, ArrayLike] | None = None,
    ) -> dict[str, Field]:
        """Like `fill_points`, for every output. `params` gives parameters a value at each point."""
        points = _points(points)
        shape = points.shape[:-1]
        if not isinstance(params, Mapping | None):
            raise TypeError(f"params must map names to values, not be a {type(params)}")
        lists = [
            (name, contiguous(np.broadcast_to(np.asarray(values), shape), np.float32))
            for name, values in (params or {}).items()
        ]
        fields = self._fields(shape, out)
        if out:
            _refuse_overlaps(out, [("points", points), *lists])
        self._handle.fill_points(points, list(fields.values()), lists)
        return fields

    def fill_ids(self, region: Region, palette: int, out: Ids | None = None) -> Ids:
        """The block id of each cell: the nearest whole number from 0 to `palette - 1`.

        They are `uint8` for a palette of up to 256 entries, and otherwise `uint16`.
        """
        check_region(region)
        palette = whole("a palette", palette, U32, RequestError)
        if out is None:
            out = np.empty(region.shape, np.uint8 if palette <= 256 else np.uint16)
        self._handle.fill_ids(region._handle, palette, out)
        return out

    def terrain(self, region: Region, terrain: Terrain | None = None) -> Bricks:
        """The bricks of a cube whose side is a power of two from 8 to 256."""
        terrain = Terrain() if terrain is None else terrain
        if not isinstance(terrain, Terrain):
            raise TypeError(f"the settings must be a Terrain, not {reprlib.repr(terrain)}")
        words, state = self._handle.terrain(check_region(region)._handle, terrain)
        return Bricks(words, state, region.size[0], max(1, len(terrain.palette)))

    def mesh(self, chunk: Region | MeshRegion | RingChunk) -> Mesh:
        """The surface where the first output passes 0. Above 0 is solid."""
        return self.meshes([chunk])[0]

    def meshes(self, chunks: Iterable[Region | MeshRegion | RingChunk]) -> list[Mesh]:
        """Like `mesh`, for chunks that share the threads."""
        names = self.output_names[1:]
        stride = 6 + len(names)
        return [
            Mesh(tuple(origin), state, floats.reshape(-1, stride), indices.reshape(-1, 3), names)
            for origin, state, floats, indices in self._handle.meshes(list(map(_cells, chunks)))
        ]

    def raycast(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        lengths: ArrayLike,
        *,
        tolerance: float = 0.25,
    ) -> Hits:
        """Where rays first cross the surface. The three arguments broadcast against each other.

        No ray passes through a wall that is thicker than `tolerance` along it.
        """
        starts, ways = _vectors("origins", origins), _vectors("directions", directions)
        shape = np.broadcast_shapes(starts.shape[:-1], ways.shape[:-1], np.shape(lengths))
        rays = np.empty((*shape, 7))
        rays[..., :3], rays[..., 3:6], rays[..., 6] = starts, ways, lengths
        return Hits._of(shape, self._handle.raycast(rays, tolerance))

    def ground(
        self,
        points: ArrayLike,
        low: float,
        high: float,
        *,
        centre: Sequence[float] | None = None,
        tolerance: float = 0.25,
    ) -> Hits:
        """The top surface on the vertical line through each point.

        It lies from `low` to `high`: along y, or from the `centre` of a planet.
        """
        points = _vectors("points", points)
        arrays = self._handle.ground(points, (low, high), centre, tolerance)
        return Hits._of(points.shape[:-1], arrays)

    def scatter(
        self, region: Region, spacing: float, *, density: str | None = None, seed: int = 0
    ) -> ScatteredPoints:
        """Points that are at least `spacing` apart: in the plane, or in 3D on the surface.

        `density` names the output that gives the share to keep, from 0 to 1.
        """
        seed = whole("a seed", seed, U64, RequestError)
        positions, ids, normals, values = self._handle.scatter(
            check_region(region)._handle, spacing, density, seed
        )
        dimensions = len(region.size)
        names = self.output_names[dimensions - 2 :]
        columns = dict(zip(names, values.reshape(len(ids), len(names)).T, strict=True))
        return ScatteredPoints(
            positions.reshape(-1, dimensions), ids, normals.reshape(-1, 3), columns
        )

    def _fields(self, shape: tuple[int, ...], out: Mapping[str, Field] | None) -> dict[str, Field]:
        names, out = self.output_names, {} if out is None else out
        if not isinstance(out, Mapping):
            raise TypeError(f"out must map names of outputs to arrays, not be a {type(out)}")
        if unknown := out.keys() - names:
            raise RequestError(f"out has {sorted(unknown)}, but the outputs are {list(names)}")
        return {name: out[name] if name in out else np.empty(shape, np.float32) for name in names}
