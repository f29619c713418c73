"""Voxel terrain: its settings, and the bricks that it gives."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._numbers import U8, U32, real, whole, wholes
from .errors import RequestError

ChunkState: TypeAlias = Literal["empty", "solid", "mixed"]


@dataclass(frozen=True, kw_only=True)
class Terrain:
    """A cell is solid where `value * amplitude + height - y * vertical_scale` is above 0."""

    amplitude: float = 32.0
    height: float = 0.0
    vertical_scale: float = 1.0
    sky: int = 255
    """The sky light of solid cells."""
    palette: Sequence[Sequence[int]] = ()
    """The red, green and blue of each material. With several, the second output chooses."""

    def __post_init__(self) -> None:
        for name in "amplitude", "height", "vertical_scale":
            real(name, getattr(self, name), RequestError)
        whole("sky", self.sky, U8, RequestError)
        if not isinstance(self.palette, Sequence | np.ndarray):
            raise TypeError(f"a palette must be a list of colours, not {self.palette!r}")
        for colour in self.palette:
            if len(wholes("a colour of the palette", colour, U8, RequestError)) != 3:
                raise RequestError(f"a colour of the palette is red, green and blue, not {colour}")


@dataclass(frozen=True, eq=False)
class Bricks:
    """The payload of one chunk of terrain."""

    words: NDArray[np.uint32]
    state: ChunkState
    side: int
    material_count: int

    @classmethod
    def from_bytes(cls, stored: bytes, side: int, material_count: int = 1) -> Bricks:
        """Checks and reads a payload, which stores neither its side nor its number of materials."""
        side = whole("a side", side, U32, RequestError)
        material_count = whole("the number of materials", material_count, U32, RequestError)
        return cls(*_native.read_bricks(stored, side, material_count), side, material_count)

    def to_bytes(self) -> bytes:
        """The payload as a `.bricks` file holds it."""
        return self.words.astype("<u4", copy=False).tobytes()

    def materials(self) -> NDArray[np.uint8]:
        """The material of each cell by `[z, y, x]`, which is 0 for air."""
        cells = _native.brick_materials(self.to_bytes(), self.side, self.material_count)
        return cells.reshape((self.side,) * 3)
