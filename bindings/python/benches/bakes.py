"""Prints how a bake's memory grows with its size, and its speed with its workers. Linux only."""

import tempfile
import time
from pathlib import Path

import noiseloom as nl
from noiseloom.dask import bake, local_client

STACKS = Path(__file__).parents[3] / "stacks"
ROUNDS = 2


def peak_mebibytes() -> float:
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def measure(name: str, workers: int, size: tuple[int, int]) -> float:
    """Bakes on new workers, prints a row, and returns the seconds from when they were ready."""
    launched = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder, local_client(workers) as client:
        start = time.perf_counter()
        bake(nl.Stack.load(STACKS / f"{name}.toml"), nl.Region((0, 0), size), folder, client)
        seconds = time.perf_counter() - start
        peak = max(client.run(peak_mebibytes).values())
        memory = f"{peak:.0f} | {peak_mebibytes():.0f}"
        print(f"| {name} {size} | {workers} | {start - launched:.1f} | {seconds:.1f} | {memory} |")
    return seconds


if __name__ == "__main__":
    print("| bake | workers | start, s | bake, s | worker, MiB | client and scheduler, MiB |")
    small, large = (8192, 4096), (20480, 16384)
    measure("islands", 2, small)
    for stack, region in [("islands", large)] * ROUNDS + [("eroded", small)]:
        ratio = measure(stack, 1, region) / measure(stack, 2, region)
        print(f"Two workers are {ratio:.2f} times as fast as one")
