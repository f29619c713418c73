"""A compiled stack: where it comes from, its settings, and how it is saved."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._node import Input, Node, build
from ._numbers import U64, real, whole
from ._regions import Lod, Region, check_lod, check_region
from ._requests import Field, Requests, contiguous
from .errors import GraphError, RequestError

Plane: TypeAlias = Literal["xy", "xz", "yz"]

# One more than an artifact may have, so that a longer file is refused without being read.
_MOST_BYTES = (64 << 20) + 1


class Stack(Requests):
    """A compiled noise stack. It is immutable, can be shared between threads, and pickles.

    The `with_` methods give a stack with one setting changed, without compiling.
    """

    # An artifact holds a plane, but not whether that follows the first output.
    __slots__ = ("_chosen_plane",)
    _chosen_plane: Plane | None

    def __init__(
        self,
        outputs: Mapping[str, Input],
        *,
        ranges: Mapping[str, tuple[float, float]] | None = None,
        nyquist: float | None = None,
    ) -> None:
        """Compiles named outputs, which share their work. For one, `Node.compile` will do.

        `ranges` gives outputs the values that integer images span. `nyquist` is the samples per
        wavelength at which the level of detail has faded an octave out.
        """
        if not isinstance(outputs, Mapping):
            raise TypeError("a Stack takes a dict of named nodes; for one, call its `compile`")
        ranges, listed = ranges or {}, []
        if unknown := ranges.keys() - outputs.keys():
            raise GraphError(f"ranges has {sorted(unknown)}, but the outputs are {list(outputs)}")
        for name, output in outputs.items():
            node = output if isinstance(output, Node) else build("constant", value=output)
            listed.append((name, node._handle, ranges.get(name)))
        self._handle, self._chosen_plane = _native.Stack.compile(listed, nyquist), None

    @staticmethod
    def _of(handle: _native.Stack, chosen_plane: Plane | None = None) -> Stack:
        stack = object.__new__(Stack)
        stack._handle, stack._chosen_plane = handle, chosen_plane
        return stack

    def _derived(self, handle: _native.Stack) -> Stack:
        return self._of(handle, self._chosen_plane)

    @staticmethod
    def load(path: str | os.PathLike[str], *outputs: str) -> Stack:
        """Reads a stack file with its imports, or an artifact if the name ends in `.noiseloom`.

        `outputs` take the place of the file's. They may be any named nodes of a stack file.
        """
        path = Path(path)
        if path.suffix.lower() == ".noiseloom":
            with path.open("rb") as file:
                stack = Stack.from_artifact(file.read(_MOST_BYTES))
        else:
            # Raises Python's own exception for a file that is missing.
            path.stat()
            stack = Stack._of(_native.Stack.load(path, outputs))
        return stack.outputs(*outputs) if outputs else stack

    @staticmethod
    def from_toml(text: str, imports: Mapping[str, str] | None = None) -> Stack:
        """Reads the text of a stack file. It opens no file: `imports` has the text of each path."""
        return Stack._of(_native.Stack.from_toml(text, dict(imports or {})))

    @staticmethod
    def from_artifact(artifact: bytes | bytearray | memoryview) -> Stack:
        """Reads what `to_artifact` or `noiseloom export` wrote."""
        return Stack._of(_native.Stack.from_artifact(memoryview(artifact).tobytes()))

    def to_toml(self) -> str:
        """A stack file with the present outputs, seed, parameters and level of detail."""
        return self._handle.to_toml()

    def to_artifact(self) -> bytes:
        """The stack with its settings, for a game to ship. It has no data and no cached shaders."""
        return self._handle.to_artifact()

    def to_shader(
        self,
        language: Literal["glsl", "wgsl", "hlsl"],
        prefix: str = "stack",
        *,
        dimensions: Literal[2, 3] = 3,
        compute: bool = False,
    ) -> str:
        """Functions for your own shader, whose names start with `prefix`, with the CPU's bits.

        `compute` gives a whole compute shader, which fills the region of `shader_constants`.
        """
        if dimensions not in (2, 3):
            raise RequestError(f"a position has 2 or 3 dimensions, not {dimensions!r}")
        return self._handle.to_shader(language, prefix, dimensions == 3, compute)

    def shader_constants(self, region: Region) -> NDArray[np.uint32]:
        """The words that tell an exported compute shader which region to fill."""
        return np.array(self._handle.shader_constants(check_region(region)._handle), np.uint32)

    def node(self, output: str | None = None) -> Node:
        """An output, or the first, as a node to compose further. A node holds no seed or data."""
        return Node(self._handle.node(self.output_names[0] if output is None else output))

    def outputs(self, *names: str) -> Stack:
        """Compiles a stack of these outputs in this order, with the same settings."""
        return self._derived(self._handle.outputs(names))

    def value_and_gradient(self) -> Stack:
        """Compiles the first output and its derivatives, as `value`, `dx`, `dy` and `dz`."""
        return self._derived(self._handle.value_and_gradient())

    def with_seed(self, seed: int) -> Stack:
        """The stack with another seed, from 0 to 2^64 - 1."""
        return self._derived(self._handle.with_seed(whole("a seed", seed, U64, GraphError)))

    def with_param(self, name: str, value: float) -> Stack:
        """The stack with a parameter set to a value in its range."""
        value = real(f"the parameter {name!r}", value, GraphError)
        return self._derived(self._handle.with_param(name, value))

    def with_data(self, name: str, values: ArrayLike) -> Stack:
        """The stack with a copy of the values for a grid of data, by `[y, x]` or `[z, y, x]`."""
        array, shape = contiguous(values, np.float32), self.data_shapes.get(name)
        if shape and array.ndim != 1 and array.shape != shape:
            raise GraphError(f"data {name!r} must have the shape {shape}, not {array.shape}")
        return self._derived(self._handle.with_data(name, array))

    def with_lod(self, lod: Lod) -> Stack:
        """The stack with another level of detail. A region's own takes its place."""
        return self._derived(self._handle.with_lod(check_lod(lod)))

    def with_plane(self, plane: Plane) -> Stack:
        """The stack with its 2D requests in this plane."""
        return self._of(self._handle.with_plane(plane), plane)

    def with_threads(self, threads: Literal["pool", "one"]) -> Stack:
        """The stack with large requests spread over all cores, or kept on the calling thread."""
        if threads not in ("pool", "one"):
            raise RequestError(f'threads must be "pool" or "one", not {threads!r}')
        return self._derived(self._handle.with_threads(threads == "pool"))

    @property
    def seed(self) -> int:
        """The seed."""
        return self._handle.seed()

    @property
    def params(self) -> dict[str, float]:
        """The value of each parameter."""
        return {name: value for name, value, _ in self._handle.params()}

    @property
    def param_ranges(self) -> dict[str, tuple[float, float]]:
        """The least and the greatest value of each parameter."""
        return {name: (low, high) for name, _, (low, high) in self._handle.params()}

    @property
    def data_shapes(self) -> dict[str, tuple[int, ...]]:
        """The shape of the array that each grid of data takes."""
        return {name: tuple(reversed(size)) for name, size in self._handle.data_sizes()}

    @property
    def lod(self) -> Lod:
        """The level of detail."""
        return self._handle.lod()

    @property
    def plane(self) -> Plane:
        """The plane of 2D requests. Unless it was set, it is xz for a heightmap and else xy."""
        return self._handle.plane()

    @property
    def radius(self) -> float | None:
        """The radius of the stack's `sphere` nodes, if they have exactly one."""
        radii = set(self._handle.radii())
        return radii.pop() if len(radii) == 1 else None

    @property
    def fingerprint(self) -> str:
        """A hash of what the stack computes, apart from its settings."""
        return self._handle.fingerprint()

    def cache_key(self, region: Region) -> str:
        """A hash of everything that the region's values depend on, in all outputs."""
        return self._handle.cache_key(check_region(region)._handle)

    def bounds(self, region: Region | None = None) -> tuple[float, float]:
        """Bounds on the values in a region, or else on all values with any settings."""
        return self._handle.bounds(None if region is None else check_region(region)._handle)

    def image_range(self) -> tuple[float, float]:
        """The values that an integer image spans: the declared range, or what the nodes imply."""
        return self._handle.image_range()

    def explain(self, region: Region) -> str:
        """How the region would be computed, for people to read."""
        return self._handle.explain(check_region(region)._handle)

    def __reduce__(self) -> tuple[Any, ...]:
        grids = {name: self._handle.data(name) for name in self.data_shapes}
        data = {name: values for name, values in grids.items() if values is not None}
        return _unpickle, (self.to_artifact(), data, self._chosen_plane, self._handle.uses_pool())

    def __repr__(self) -> str:
        return f"<Stack outputs={self.output_names} seed={self.seed} params={self.params}>"


def _unpickle(
    artifact: bytes, data: dict[str, Field], plane: Plane | None, uses_pool: bool
) -> Stack:
    stack = Stack.from_artifact(artifact).with_threads("pool" if uses_pool else "one")
    for name, values in data.items():
        stack = stack.with_data(name, values)
    return stack.with_plane(plane) if plane else stack
