"""A stack as lazy arrays."""

from collections.abc import Sequence

import dask.array as da
import numpy as np
from dask.delayed import delayed
from numpy.typing import NDArray

from .._regions import Region, SphereRegion
from .._requests import Field
from .._stack import Stack
from ._chunks import chunk_size


def array(
    stack: Stack, region: Region | SphereRegion, *, chunk: Sequence[int] | None = None
) -> da.Array:
    """What `stack.fill(region)` gives, as a lazy array. `chunk` lists x first, as a size does."""
    name = stack.output_names[0]
    return arrays(stack.outputs(name), region, chunk=chunk)[name]


def arrays(
    stack: Stack, region: Region | SphereRegion, *, chunk: Sequence[int] | None = None
) -> dict[str, da.Array]:
    """What `stack.fill_outputs(region)` gives, as lazy arrays that share one pass."""
    sides = chunk_size(region.size, chunk)
    # A range of indices for each axis keeps the graph unexpanded until it is sliced or computed.
    ranges = [da.arange(side, chunks=it) for side, it in zip(region.size, sides, strict=True)]
    axes = "xyz"[: len(ranges)]
    outputs = da.blockwise(
        _fill_block,
        "o" + axes[::-1],
        # One key holds the stack, so that a worker gets it once. Dask supplies the threads.
        *(delayed(stack.with_threads("one"), pure=True, traverse=False), None),
        *(region, None),
        *(argument for pair in zip(ranges, axes, strict=True) for argument in pair),
        new_axes={"o": len(stack.output_names)},
        meta=np.empty((0,) * (len(axes) + 1), np.float32),
        dtype=np.float32,
        token="noiseloom",
    )
    return {name: outputs[index] for index, name in enumerate(stack.output_names)}


def _fill_block(stack: Stack, region: Region | SphereRegion, *ranges: NDArray[np.int64]) -> Field:
    first = [indices[0] if len(indices) else 0 for indices in ranges]
    part = region.subregion(first, [len(indices) for indices in ranges])
    block = np.empty((len(stack.output_names), *part.shape), np.float32)
    stack.fill_outputs(part, dict(zip(stack.output_names, block, strict=True)))
    return block
