"""Where samples lie: regular grids, and maps of a sphere."""

from __future__ import annotations

import reprlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._numbers import I32, U32, real, whole, wholes
from .errors import RegionError

Lod: TypeAlias = Literal["off", "auto"] | float
"""A level of detail: off, that of the region's step, or that of a spacing in world units."""

Face: TypeAlias = Literal["px", "nx", "py", "ny", "pz", "nz"]

# One world unit in the fixed point of positions.
_ONE = 2**32


def _count(what: str, value: int) -> int:
    return whole(what, value, U32, RegionError)


def _counts(what: str, values: Sequence[int]) -> tuple[int, ...]:
    return wholes(what, values, U32, RegionError)


def check_lod(lod: Lod) -> Lod:
    """The level of detail as text or a float. The extension checks its value."""
    if isinstance(lod, str):
        return lod
    return real('a level of detail other than "off" and "auto"', lod, RegionError)


def check_region(region: object) -> Region:
    if not isinstance(region, Region):
        raise TypeError(f"this needs a Region(origin, size), not {reprlib.repr(region)}")
    return region


def check_area(region: object) -> Region | SphereRegion:
    if not isinstance(region, (Region, SphereRegion)):
        found = reprlib.repr(region)
        raise TypeError(f"this needs a Region(origin, size) or a SphereRegion, not {found}")
    return region


def _halved(size: Sequence[int]) -> tuple[int, ...]:
    return tuple((side + 1) // 2 for side in size)


class Region:
    """A 2D or 3D grid of samples. Sample `i` lies at `origin + i * step`.

    Arguments list x first. Arrays have x last, so their `shape` is the reverse of `size`. The
    origin and step are rounded once, to 2^-32, and all that follows is exact.
    """

    __slots__ = ("_handle",)

    def __init__(
        self, origin: Sequence[float], size: Sequence[int], step: float | Sequence[float] = 1.0
    ) -> None:
        size = _counts("a size", size)
        steps = np.full(len(size), step) if np.ndim(step) == 0 else np.asarray(step)
        self._handle = _native.Region.with_steps(origin, size, steps.tolist())

    @classmethod
    def _of(cls, handle: _native.Region) -> Region:
        region = object.__new__(cls)
        region._handle = handle
        return region

    @classmethod
    def _exact(
        cls, origin: Sequence[int], size: Sequence[int], steps: Sequence[int], lod: Lod | None
    ) -> Region:
        region = cls._of(_native.Region.from_fixed(origin, size, steps))
        return region if lod is None else region.with_lod(lod)

    @classmethod
    def chunk(cls, index: Sequence[int], side: int, step: float = 1.0, level: int = 0) -> Region:
        """The square or cube of `side` samples at `index`, with `step` doubled `level` times."""
        index = wholes("an index", index, I32, RegionError)
        side, level = _count("a side", side), _count("a level", level)
        return cls._of(_native.Region.chunk(index, side, step, level))

    def subregion(self, first: Sequence[int], size: Sequence[int]) -> Region:
        """`size` samples of the same grid, from sample `first` on."""
        return self._of(self._handle.subregion(_counts("an index", first), _counts("a size", size)))

    def padded(self, samples: int) -> Region:
        """The region with `samples` more on both sides of each axis."""
        return self._of(self._handle.padded(_count("a padding", samples)))

    def coarser(self) -> Region:
        """Every second sample along each axis, from the first on."""
        origin, size, steps, lod = self._state()
        if max(steps) >= 2**62:
            raise RegionError(f"a step of {max(self.step)} is too large to double")
        return self._exact(origin, _halved(size), [2 * step for step in steps], lod)

    def with_lod(self, lod: Lod) -> Region:
        """The region with its own level of detail, in place of the stack's."""
        return self._of(self._handle.with_lod(check_lod(lod)))

    @property
    def origin(self) -> tuple[float, ...]:
        """The position of the first sample, to the nearest float."""
        return tuple(fixed / _ONE for fixed in self._handle.fixed()[0])

    @property
    def step(self) -> tuple[float, ...]:
        """The step along each axis, as it was rounded."""
        return tuple(fixed / _ONE for fixed in self._handle.fixed()[1])

    @property
    def size(self) -> tuple[int, ...]:
        """The samples along each axis, x first."""
        return tuple(self._handle.size())

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of its arrays, x last."""
        return self.size[::-1]

    @property
    def lod(self) -> Lod | None:
        """Its own level of detail, if it has one."""
        return self._handle.lod()

    def positions(self) -> NDArray[np.float64]:
        """The coordinates of each sample, along a last axis."""
        positions = np.empty((*self.shape, len(self.shape)))
        self._handle.positions(positions)
        return positions

    def _state(self) -> tuple[tuple[int, ...], tuple[int, ...], tuple[int, ...], Lod | None]:
        origin, steps = self._handle.fixed()
        return tuple(origin), self.size, tuple(steps), self.lod

    def __reduce__(self) -> tuple[Any, ...]:
        return Region._exact, self._state()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Region) and self._state() == other._state()

    def __hash__(self) -> int:
        return hash(self._state())

    def __repr__(self) -> str:
        lod = "" if self.lod is None else f".with_lod({self.lod!r})"
        return f"Region(origin={self.origin}, size={self.size}, step={self.step}){lod}"


@dataclass(frozen=True)
class SphereRegion:
    """A window on a map of a sphere around the origin, whose north pole is on +y.

    Make one with `equirectangular` or `cube_tile`.
    """

    radius: float
    whole_size: tuple[int, ...]
    """The columns and rows of the whole map or tile."""
    tile: tuple[Face, int, tuple[int, ...]] | None
    """The face, level and index of a cube's tile. An equirectangular map has none."""
    first: tuple[int, ...]
    """The column and row of the whole at which the window starts."""
    size: tuple[int, ...]
    """The window's columns and rows."""
    lod: Lod | None = None
    """Its own level of detail, if it has one."""
    _handle: _native.SphereRegion = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        if not len(self.whole_size) == len(self.first) == len(self.size) == 2:
            raise RegionError("a map of a sphere has 2 axes: its columns and its rows")
        padding = _count("a padding", max(0, -min(self.first)))
        first = _counts("an index", [index + padding for index in self.first])
        window = first, _counts("a size", self.size)
        map_ = (*self.tile, self.whole_size[0]) if self.tile else self.whole_size
        handle = _native.SphereRegion(self.radius, map_, padding, window, self.lod)
        object.__setattr__(self, "_handle", handle)

    @classmethod
    def equirectangular(cls, radius: float, size: Sequence[int]) -> SphereRegion:
        """The whole sphere in `size` columns of longitude and rows of latitude, north first."""
        size = _counts("a size", size)
        return cls(float(radius), size, None, (0, 0), size)

    @classmethod
    def cube_tile(
        cls, radius: float, face: Face, level: int, index: Sequence[int], side: int
    ) -> SphereRegion:
        """One of the 2^level by 2^level tiles of a face, with `side` by `side` samples."""
        if len(index) != 2:
            raise RegionError(f"a tile's index is its column and its row, not {index}")
        if not isinstance(face, str):
            raise TypeError(f'a face must be a name such as "px", not {face!r}')
        tile = face, _count("a level", level), _counts("an index", index)
        size = (_count("a side", side),) * 2
        return cls(float(radius), size, tile, (0, 0), size)

    def subregion(self, first: Sequence[int], size: Sequence[int]) -> SphereRegion:
        """`size` samples of the same map, from this window's column and row `first` on."""
        if len(first) != 2:
            raise RegionError(f"a first sample is a column and a row, not {first}")
        moved = map(sum, zip(self.first, _counts("an index", first), strict=True))
        return replace(self, first=tuple(moved), size=_counts("a size", size))

    def padded(self, samples: int) -> SphereRegion:
        """The window with `samples` more on each of its four sides."""
        samples = _count("a padding", samples)
        first = tuple(index - samples for index in self.first)
        return replace(self, first=first, size=tuple(side + 2 * samples for side in self.size))

    def coarser(self) -> SphereRegion:
        """The same part of the sphere with half the columns and rows.

        A tile keeps every second sample. The samples of an equirectangular map are the centres of
        its larger pixels.
        """
        is_whole = (self.first, self.size) == ((0, 0), self.whole_size)
        if self.tile and self.whole_size[0] % 2 == 0:
            raise RegionError(
                f"a tile with a side of {self.whole_size[0]} cannot be halved; "
                "a side of 2^N + 1 can be halved N times"
            )
        halved = self.first if self.tile else self.first + self.whole_size
        if not is_whole and any(number % 2 for number in halved):
            raise RegionError(
                f"a window at {self.first} of a map of {self.whole_size} cannot be halved, "
                "as it would not start on a sample of the coarser map"
            )
        first, size = _halved(self.first), _halved(self.size)
        return replace(self, whole_size=_halved(self.whole_size), first=first, size=size)

    def with_lod(self, lod: Lod) -> SphereRegion:
        """The window with its own level of detail, in place of the stack's."""
        return replace(self, lod=check_lod(lod))

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of its arrays: rows, then columns."""
        return self.size[::-1]

    @property
    def spacing(self) -> float:
        """The distance between samples that the level of detail `"auto"` takes."""
        return self._handle.spacing()

    def positions(self) -> NDArray[np.float64]:
        """The x, y and z of each sample, along a last axis."""
        positions = np.empty((*self.shape, 3))
        self._handle.positions(positions)
        return positions

    def __reduce__(self) -> tuple[Any, ...]:
        fields = self.radius, self.whole_size, self.tile, self.first, self.size, self.lod
        return SphereRegion, fields
