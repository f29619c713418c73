from pathlib import Path

import noiseloom as nl
import numpy as np

ROOT = Path(__file__).parents[3]
STACKS = ROOT / "stacks"


def load(name, *outputs):
    return nl.Stack.load(STACKS / f"{name}.toml", *outputs)


def assert_same_bits(found, expected):
    found, expected = np.asarray(found), np.asarray(expected)
    assert (found.dtype, found.shape) == (expected.dtype, expected.shape)
    assert found.tobytes() == expected.tobytes()


def with_everything():
    """A stack of two outputs whose seed, parameter, data and level of detail all show."""
    hills = nl.noise(frequency=0.05, fractal="fbm", octaves=4) * nl.param("gain", 1, 0, 9)
    ramp = nl.data("ramp", (3, 2), spacing=16, high=9)
    stack = (
        nl.Stack({"height": hills + ramp + nl.x() % 3, "flat": 0})
        .with_seed(2**64 - 1)
        .with_lod("auto")
    )
    return stack.with_param("gain", 0.1).with_data("ramp", [[0, 1, 2], [3, 4, 5]])


def files(folder):
    """What shows that a file has been written again."""
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in paths}
