"""Worker processes on this machine."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import dask.config
from dask.system import CPU_COUNT
from distributed import Client, LocalCluster

from .._numbers import whole
from ..errors import RequestError

_LOOPBACK = "127.0.0.1"


@contextmanager
def local_client(workers: int | None = None) -> Iterator[Client]:
    """A client of this many new processes, or of one for each core. Each has one thread.

    They listen on loopback only, and a worker that dies is replaced.
    """
    workers = CPU_COUNT if workers is None else workers
    # Dask always opens its HTTP ports. With no routes, they serve nothing.
    no_pages: dict[str, list[str]] = {
        f"distributed.{it}.http.routes": [] for it in ("scheduler", "worker")
    }
    with (
        dask.config.set(no_pages),
        LocalCluster(
            n_workers=whole("the number of workers", workers, range(1, 1025), RequestError),
            threads_per_worker=1,
            host=_LOOPBACK,
            scheduler_kwargs={"dashboard": False, "dashboard_address": f"{_LOOPBACK}:0"},
            silence_logs=logging.ERROR,
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client
