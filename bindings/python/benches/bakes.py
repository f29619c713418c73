"""Prints how a bake's memory grows with its size, and its speed with its workers. Linux only."""

import statistics
import tempfile
import time
from pathlib import Path

import noiseloom as nl
from noiseloom.dask import bake, local_client

STACK = Path(__file__).parents[3] / "stacks" / "eroded.toml"
ROUNDS = 2


def peak_mebibytes() -> float:
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def measure(workers: int, size: tuple[int, int]) -> float:
    """Bakes on new workers, prints a row, and returns the seconds from when they were ready."""
    launched = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder, local_client(workers) as client:
        start = time.perf_counter()
        bake(nl.Stack.load(STACK), nl.Region((0, 0), size), folder, client)
        seconds = time.perf_counter() - start
        peak = max(client.run(peak_mebibytes).values())
        memory = f"{peak:.0f} | {peak_mebibytes():.0f}"
        print(f"| {size} | {workers} | {start - launched:.1f} | {seconds:.1f} | {memory} |")
    return seconds


if __name__ == "__main__":
    print("| size | workers | start, s | bake, s | worker, MiB | client and scheduler, MiB |")
    measure(2, (8192, 4096))
    large = 20480, 16384
    ratios = [measure(1, large) / measure(2, large) for _ in range(ROUNDS)]
    print(f"Two workers are {statistics.mean(ratios):.2f} times as fast as one: {ratios}")
