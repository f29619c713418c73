"""Prints the rate of fields on one thread, beside Rust's and those of two other packages.

Usage: python fields.py PROGRAM, where PROGRAM is a release build of the `noiseloom` command.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import noiseloom as nl
import numpy as np

STACKS = Path(__file__).parents[3] / "stacks"
ROUNDS = 7


def seconds(call: Callable[[], object]) -> float:
    """The median call of about 0.15 s of calls, after one to warm up, as `noiseloom bench` has."""
    call()
    times: list[float] = []
    end = time.perf_counter() + 0.15
    while len(times) < 3 or time.perf_counter() < end:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def beside_rust(program: str, name: str, size: tuple[int, ...]) -> None:
    path = STACKS / f"{name}.toml"
    stack, region = nl.Stack.load(path).with_threads("one"), nl.Region([0] * len(size), size)
    out, text = stack.fill(region), "x".join(map(str, size))
    command = [program, "bench", str(path), "--size", text, "--threads", "1", "--json"]
    rows = json.loads(subprocess.check_output([*command, "--backend", "simd"]))
    command += ["--instruction-set", min(rows, key=lambda row: row["seconds"])["device"]]
    # In turns, so that a change in the machine's load reaches both.
    pairs = [
        (
            json.loads(subprocess.check_output(command))[0]["seconds"],
            seconds(lambda: stack.fill(region, out)),
        )
        for _ in range(ROUNDS)
    ]
    rust, python = (statistics.median(times) for times in zip(*pairs, strict=True))
    rates = f"{out.size / rust / 1e6:.0f} | {out.size / python / 1e6:.0f}"
    print(f"| `{name}` | {text} | {rates} | {rust / python:.3f} |")


def beside(peer: str, work: str, ours: Callable[[], object], theirs: Callable[[], object]) -> None:
    ratio = statistics.median(seconds(theirs) / seconds(ours) for _ in range(3))
    print(f"| {peer} | {work} | {ratio:.1f} |")


def beside_peers(size: tuple[int, ...]) -> None:
    import opensimplex
    from pyfastnoiselite import pyfastnoiselite as lite

    region, text = nl.Region([0] * len(size), size), "x".join(map(str, size))
    points = region.positions().astype(np.float32).reshape(-1, len(size))
    coordinates = np.ascontiguousarray(points.T)
    peer = lite.FastNoiseLite(0)
    peer.noise_type = lite.NoiseType.NoiseType_OpenSimplex2
    peer.fractal_type, peer.fractal_octaves = lite.FractalType.FractalType_FBm, 5

    def theirs() -> object:
        return peer.gen_from_coords(coordinates)

    own = nl.noise(fractal="fbm", octaves=5).compile().with_threads("one")
    same = nl.fastnoise_lite(fractal="fbm", octaves=5).compile().with_threads("one")
    np.testing.assert_allclose(same.fill_points(points), np.asarray(theirs()), atol=1e-4)
    beside("pyfastnoiselite", f"{text}, `noise`", lambda: own.fill(region), theirs)
    beside("pyfastnoiselite", f"{text}, as points", lambda: own.fill_points(points), theirs)
    beside("pyfastnoiselite", f"{text}, `fastnoise_lite`", lambda: same.fill(region), theirs)

    single = nl.noise().compile().with_threads("one")
    axes = [np.arange(side) * 0.01 for side in size]
    grid = opensimplex.noise2array if len(size) == 2 else opensimplex.noise3array
    beside("opensimplex", text, lambda: single.fill(region), lambda: grid(*axes))


if __name__ == "__main__":
    # opensimplex compiles its loops with Numba if that is installed, and spreads them over threads.
    os.environ["NUMBA_NUM_THREADS"] = "1"
    print("| stack | size | Rust, M samples/s | Python | ratio |")
    for stack_name in "fbm-open-simplex2", "fbm-perlin":
        for field_size in (512, 512), (64, 64, 64), (32, 32, 32):
            beside_rust(sys.argv[1], stack_name, field_size)
    print("| peer | work | times as fast |")
    for field_size in (512, 512), (64, 64, 64):
        beside_peers(field_size)
    print("opensimplex ran", "with" if "numba" in sys.modules else "without", "Numba")
