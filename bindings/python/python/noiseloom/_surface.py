"""What lies on the surface of a density: meshes, the hits of rays, and scattered points."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._numbers import U32, whole
from ._regions import Region
from ._voxels import ChunkState
from .errors import RegionError

HitArrays: TypeAlias = tuple[
    NDArray[np.float64], NDArray[np.float64], NDArray[np.float32], NDArray[np.bool_]
]


@dataclass(frozen=True)
class MeshRegion:
    """A region to mesh, and those of its 26 neighbours that are one level coarser."""

    region: Region
    coarser: Sequence[tuple[int, int, int]] = ()
    """The way to each such neighbour: -1, 0 or 1 along x, y and z."""


@dataclass(frozen=True)
class RingChunk:
    """One chunk of `rings_around`. Two are equal if their cells and seams are."""

    _handle: _native.RingChunk = field(repr=False)
    index: tuple[int, ...] = field(compare=False)
    level: int = field(compare=False)
    region: Region = field(compare=False)


def rings_around(
    viewer: Sequence[float], *, side: int, levels: int, step: float = 1.0, reach: int = 1
) -> list[RingChunk]:
    """Nested cubes of chunks around a viewer, finest first, whose meshes meet without cracks."""
    side = whole("a side", side, U32, RegionError)
    levels = whole("the number of levels", levels, U32, RegionError)
    reach = whole("the reach", reach, U32, RegionError)
    if np.shape(viewer) != (3,):
        raise RegionError(f"a viewer needs x, y and z, not {viewer!r}")
    return [
        RingChunk(handle, tuple(index), level, Region._of(region))
        for handle, index, level, region in _native.rings_around(viewer, side, step, levels, reach)
    ]


@dataclass(frozen=True, eq=False)
class Mesh:
    """The indexed triangles of one chunk, counter-clockwise as seen from the air."""

    origin: tuple[float, ...]
    state: ChunkState
    vertices: NDArray[np.float32]
    """A row for each vertex: its position from `origin`, its normal, and its attributes."""
    triangles: NDArray[np.uint32]
    """Three vertex numbers in each row."""
    attribute_names: tuple[str, ...]
    """The stack's outputs after the first."""

    @property
    def positions(self) -> NDArray[np.float32]:
        """Each vertex's position from `origin`."""
        return self.vertices[:, :3]

    @property
    def normals(self) -> NDArray[np.float32]:
        """Each vertex's unit normal, which points into the air."""
        return self.vertices[:, 3:6]

    @property
    def attributes(self) -> dict[str, NDArray[np.float32]]:
        """The values of each output after the first, at each vertex."""
        return dict(zip(self.attribute_names, self.vertices[:, 6:].T, strict=True))


@dataclass(frozen=True, eq=False)
class Hits:
    """Where each ray first meets the surface. The floats of a ray that misses are NaN."""

    positions: NDArray[np.float64]
    distances: NDArray[np.float64]
    normals: NDArray[np.float32]
    enters: NDArray[np.bool_]
    """Whether the ray goes from air into solid there."""

    @classmethod
    def _of(cls, shape: tuple[int, ...], arrays: HitArrays) -> Hits:
        positions, distances, normals, enters = arrays
        return cls(
            positions.reshape(*shape, 3),
            distances.reshape(shape),
            normals.reshape(*shape, 3),
            enters.reshape(shape),
        )

    @property
    def found(self) -> NDArray[np.bool_]:
        """Whether each ray meets the surface."""
        return ~np.isnan(self.distances)


@dataclass(frozen=True, eq=False)
class ScatteredPoints:
    """Points that keep their distance, with a row for each."""

    positions: NDArray[np.float64]
    ids: NDArray[np.uint64]
    """A random number for each, which is the same in every region that holds the point."""
    normals: NDArray[np.float32]
    values: dict[str, NDArray[np.float32]]
    """All the outputs in a plane, and those after the first on a surface."""

    def __len__(self) -> int:
        return len(self.ids)
