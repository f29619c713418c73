"""The chunks that a region is cut into."""

import math
from collections.abc import Sequence

from .._numbers import wholes
from .._regions import Region, SphereRegion
from ..errors import RequestError

# 4 and 8 MiB of floats, which take far longer to compute than Dask and Zarr take to handle.
_DEFAULT_SIDES = {2: 1024, 3: 128}
# 1 GiB of floats. Zarr's compressor takes less than 2.
_MOST_SAMPLES = 2**28


def chunk_size(size: Sequence[int], chunk: Sequence[int] | None) -> tuple[int, ...]:
    """The samples of a chunk along each axis, x first. None is longer than the region."""
    if chunk is None:
        chunk = [_DEFAULT_SIDES[len(size)]] * len(size)
    if len(chunk) != len(size):
        raise RequestError(f"a chunk of a {len(size)}D region has {len(size)} sides, not {chunk}")
    sides = wholes("a chunk's side", chunk, range(1, 2**32), RequestError)
    sides = tuple(max(1, min(pair)) for pair in zip(sides, size, strict=True))
    if math.prod(sides) > _MOST_SAMPLES:
        raise RequestError(f"a chunk may have at most 2^28 samples, not {sides}")
    return sides


def chunk_region(
    region: Region | SphereRegion, sides: Sequence[int], block: Sequence[int]
) -> Region | SphereRegion:
    """The samples of a chunk. `block` is its index in an array, and so has x last."""
    first = [index * side for index, side in zip(reversed(block), sides, strict=True)]
    left = [side - start for side, start in zip(region.size, first, strict=True)]
    return region.subregion(first, list(map(min, sides, left)))
