"""A stack as lazy arrays."""

import operator
from collections.abc import Sequence

import dask.array as da
import numpy as np
from dask.delayed import delayed

from .._regions import Region, SphereRegion, check_area
from .._requests import Field
from .._stack import Stack
from ._chunks import chunk_region, chunk_size
from ._planes import output_planes, passes


def array(
    stack: Stack, region: Region | SphereRegion, *, chunk: Sequence[int] | None = None
) -> da.Array:
    """What `stack.fill(region)` gives, as a lazy array. `chunk` lists x first, as a size does."""
    name = stack.output_names[0]
    return arrays(stack.outputs(name), region, chunk=chunk)[name]


def arrays(
    stack: Stack, region: Region | SphereRegion, *, chunk: Sequence[int] | None = None
) -> dict[str, da.Array]:
    """Each output as `array` gives it, so in its own plane unless one was chosen.

    The outputs of one plane share a pass.
    """
    sides = chunk_size(check_area(region).size, chunk)
    meta = np.empty((0,) * len(sides), np.float32)
    chunks = da.core.normalize_chunks(sides[::-1], region.shape)
    lazy = {}
    for part in passes(stack, output_planes(stack, region)):
        # One key holds the stack, so that a worker gets it once.
        shared = delayed(part, pure=True, traverse=False)
        blocks = da.map_blocks(_fill_block, shared, region, sides, chunks=chunks, meta=meta)
        for name in part.output_names:
            lazy[name] = blocks.map_blocks(operator.itemgetter(name), meta=meta)
    return {name: lazy[name] for name in stack.output_names}


def _fill_block(
    stack: Stack, region: Region | SphereRegion, sides: Sequence[int], block_id: Sequence[int]
) -> dict[str, Field]:
    return stack.fill_outputs(chunk_region(region, sides, block_id))
