"""Bakes a stack into a store, chunk by chunk, on a cluster."""

import itertools
import math
import os
import pickle
import sys
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import zarr
from distributed import Client, as_completed
from tqdm import tqdm

from .._regions import Region, SphereRegion
from .._stack import Stack
from ._chunks import chunk_region
from ._store import Layout

# A task opens the store and passes through the scheduler once, for up to this many chunks.
_MOST_CHUNKS_PER_TASK = 16
# Only so many tasks exist at once, so that no process grows with the size of the bake.
_TASKS_PER_THREAD = 3


@dataclass(frozen=True)
class BakeReport:
    """The chunks of a finished bake, over all its levels."""

    computed: int
    kept: int
    """Those that were whole in the store already."""


def bake(
    stack: Stack,
    region: Region | SphereRegion,
    path: str | os.PathLike[str],
    client: Client,
    *,
    levels: int = 0,
    chunk: Sequence[int] | None = None,
    progress: bool = False,
) -> BakeReport:
    """Writes a Zarr group with an array for each output, or finishes one that it began.

    `levels` adds that many coarser levels. `chunk` lists x first, as a size does. `progress` shows
    a bar on standard error. Every worker of `client` must see the folder at the same path.
    """
    layout = Layout.plan(stack, region, path, levels, chunk)
    layout.create(stack)
    total = sum(math.prod(layout.counts(level)) for level in range(len(layout.regions)))
    computed = 0
    # A log gets a line now and then.
    interval = 0.1 if sys.stderr is not None and sys.stderr.isatty() else 10
    with tqdm(total=total, unit="chunk", disable=not progress, mininterval=interval) as bar:
        for report in _run_tasks(stack, layout, client):
            computed += report.computed
            bar.update(report.computed + report.kept)
    layout.remove_unfinished_files()
    return BakeReport(computed, total - computed)


def _run_tasks(stack: Stack, layout: Layout, client: Client) -> Iterator[BakeReport]:
    def threads() -> int:
        return max(1, sum(client.nthreads().values()))

    # Unlike scattered data, the result of a task survives the worker that holds it.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        shared = client.submit(pickle.loads, pickle.dumps(stack.with_threads("one")))
    tasks, running = _tasks(layout, threads()), as_completed(loop=client.loop)
    try:
        while True:
            room = max(0, _TASKS_PER_THREAD * threads() - running.count())
            for task in itertools.islice(tasks, room):
                running.add(client.submit(_bake_chunks, shared, layout, *task, pure=False))
            if running.is_empty():
                return
            yield from client.gather(running.next_batch())
    finally:
        client.cancel(list(running.futures))


def _tasks(layout: Layout, threads: int) -> Iterator[tuple[int, range]]:
    """A level and some of its chunks. Tasks shrink towards the end, so that no worker idles."""
    for level in range(len(layout.regions)):
        start, count = 0, math.prod(layout.counts(level))
        while start < count:
            share = (count - start) // (2 * _TASKS_PER_THREAD * threads)
            length = max(1, min(share, _MOST_CHUNKS_PER_TASK))
            yield level, range(start, start + length)
            start += length


def _bake_chunks(stack: Stack, layout: Layout, level: int, numbers: range) -> BakeReport:
    """Runs on a worker. It looks before it writes, as Dask runs the tasks of a dead one again."""
    arrays, region = layout.arrays(stack, level), layout.regions[level]
    computed = 0
    for number in numbers:
        block = tuple(map(int, np.unravel_index(number, layout.counts(level)[::-1])))
        missing = [name for name, array in arrays.items() if not _is_whole(array, block)]
        if not missing:
            continue
        fields = stack.fill_outputs(chunk_region(region, layout.chunk, block))
        for name in missing:
            arrays[name].set_block_selection(block, fields[name])
        computed += 1
    return BakeReport(computed, len(numbers) - computed)


def _is_whole(array: "zarr.Array[Any]", block: tuple[int, ...]) -> bool:
    """Reading one sample checks the whole file's checksum, which a power cut may have broken."""
    corner = tuple(index * side for index, side in zip(block, array.chunks, strict=True))
    try:
        return not np.isnan(np.asarray(array[corner]))
    except (ValueError, RuntimeError):
        return False
