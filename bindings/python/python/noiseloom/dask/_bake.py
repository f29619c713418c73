"""Bakes a stack into a store, chunk by chunk, on a cluster."""

import itertools
import math
import os
import pickle
import sys
import time
import warnings
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import zarr
from distributed import Client, as_completed
from tqdm import tqdm

from .._regions import Region, SphereRegion
from .._stack import Stack
from ..errors import StoreError
from ._chunks import chunk_region
from ._files import remove_staging
from ._planes import passes
from ._store import Layout

# A task opens the store and passes through the scheduler once, for up to this many chunks.
_MOST_CHUNKS_PER_TASK = 16
# Only so many tasks exist at once, so that no process grows with the size of the bake.
_TASKS_PER_THREAD = 3

# On a worker, the staging folder of each task that is running.
_running: list[Path] = []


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

    Unless the stack's plane was chosen, a 2D region lies in each output's own.

    `levels` adds that many coarser levels. `chunk` lists x first, as a size does. `progress` shows
    a bar on standard error. Every worker of `client` must see the folder at the same path.
    """
    layout = Layout.plan(stack, region, path, levels, chunk)
    layout.create(stack)
    total = sum(math.prod(layout.counts(level)) for level in range(len(layout.regions)))
    computed = 0
    # A log gets a line now and then.
    interval = 0.1 if sys.stderr is not None and sys.stderr.isatty() else 10
    with (
        tqdm(total=total, unit="chunk", disable=not progress, mininterval=interval) as bar,
        closing(_run_tasks(stack, layout, client)) as reports,
    ):
        for report in reports:
            computed += report.computed
            bar.update(report.computed + report.kept)
    layout.check(stack)
    layout.remove_unfinished_files(stack)
    return BakeReport(computed, total - computed)


def _run_tasks(stack: Stack, layout: Layout, client: Client) -> Generator[BakeReport, None, None]:
    def threads() -> int:
        return max(1, sum(client.nthreads().values()))

    running = as_completed(loop=client.loop)
    try:
        stacks = pickle.dumps((stack.with_threads("one"), passes(stack, layout.planes)))
        # Unlike scattered data, the result of a task survives the worker that holds it.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            shared = client.submit(pickle.loads, stacks)
        tasks = _tasks(layout, threads())
        while True:
            room = max(0, _TASKS_PER_THREAD * threads() - running.count())
            for task in itertools.islice(tasks, room):
                running.add(client.submit(_run_task, shared, layout, *task, pure=False))
            if running.is_empty():
                return
            for report in client.gather(running.next_batch()):
                if report is None:
                    raise StoreError(
                        f"a worker does not find {layout.staging}: it sees another copy of the "
                        "store, or another run has replaced or finished it"
                    )
                yield report
    finally:
        remove_staging(layout.staging)
        if unfinished := list(running.futures):
            client.cancel(unfinished)
            _wait_for_tasks(layout, client)


def _wait_for_tasks(layout: Layout, client: Client) -> None:
    """Dask forgets a cancelled task but lets it run, so only the workers know when it has ended."""
    # The loss of the cluster must not hide why the bake ended.
    with suppress(OSError, RuntimeError, CancelledError):
        while client.status == "running":
            if not any(client.run(_is_running, layout.staging, on_error="ignore").values()):
                return
            time.sleep(0.05)


def _is_running(staging: Path) -> bool:
    return staging in _running


def _tasks(layout: Layout, threads: int) -> Iterator[tuple[int, range]]:
    """A level and some of its chunks. Tasks shrink towards the end, so that no worker idles."""
    for level in range(len(layout.regions)):
        start, count = 0, math.prod(layout.counts(level))
        while start < count:
            share = (count - start) // (2 * _TASKS_PER_THREAD * threads)
            length = max(1, min(share, _MOST_CHUNKS_PER_TASK))
            yield level, range(start, start + length)
            start += length


def _run_task(
    stacks: tuple[Stack, list[Stack]], layout: Layout, level: int, numbers: range
) -> BakeReport | None:
    _running.append(layout.staging)
    try:
        return _bake_chunks(*stacks, layout, level, numbers)
    finally:
        _running.remove(layout.staging)


def _bake_chunks(
    stack: Stack, parts: list[Stack], layout: Layout, level: int, numbers: range
) -> BakeReport | None:
    """Runs on a worker, and gives `None` if the run has ended.

    It looks before it writes, as Dask runs the tasks of a dead worker again.
    """
    layout.check(stack)
    arrays = {name: layout.array(level, name) for name in stack.output_names}
    computed = 0
    for number in numbers:
        if not layout.staging.exists():
            return None
        block = tuple(map(int, np.unravel_index(number, layout.counts(level)[::-1])))
        missing = {name for name, array in arrays.items() if not _is_whole(array, block)}
        region = chunk_region(layout.regions[level], layout.chunk, block)
        for part in parts:
            if missing.isdisjoint(part.output_names):
                continue
            for name, field in part.fill_outputs(region).items():
                if name in missing and not layout.write(stack, level, name, block, field):
                    return None
        computed += bool(missing)
    return BakeReport(computed, len(numbers) - computed)


def _is_whole(array: "zarr.Array[Any]", block: tuple[int, ...]) -> bool:
    """Reading one sample checks the whole file's checksum, which a power cut may have broken."""
    corner = tuple(index * side for index, side in zip(block, array.chunks, strict=True))
    try:
        return not np.isnan(np.asarray(array[corner]))
    except (ValueError, RuntimeError):
        return False
