"""The command `bake`. Its flags are spelled as those of `noiseloom render`."""

import argparse
import re
import sys
from collections.abc import Sequence
from concurrent.futures import CancelledError
from pathlib import Path

import numpy as np

from . import _native
from ._regions import Lod, Region, SphereRegion
from ._stack import Stack
from .errors import RequestError

# The flags that each kind of region takes, by its `--projection`.
_REGION_FLAGS = {
    None: {"origin", "step", "plane"},
    "equirectangular": {"radius"},
    "cube": {"radius", "face", "level", "tile"},
}


# argparse shows the names of these five in its messages.
def size(text: str) -> list[int]:
    return [int(side) for side in text.lower().split("x")]


def position(text: str) -> list[float]:
    return [float(coordinate) for coordinate in text.split(",")]


def index(text: str) -> list[int]:
    return [int(number) for number in text.split(",")]


def lod(text: str) -> Lod:
    return "off" if text == "off" else "auto" if text == "auto" else float(text)


def assignment(text: str) -> tuple[str, str]:
    name, value = text.split("=", 1)
    return name, value


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m noiseloom")
    parser.add_argument("--version", action="version", version=f"noiseloom {_native.VERSION}")
    about = "Write a stack's outputs as a Zarr group, or finish one that was begun"
    commands = parser.add_subparsers(dest="command", required=True)
    bake = commands.add_parser("bake", help=about, description=about, allow_abbrev=False)
    # Before Python 3.14, argparse would take `-256,-256` for a flag.
    bake._negative_number_matcher = re.compile(r"-\.?\d")
    add = bake.add_argument
    add("stack", metavar="STACK", help="a stack file, or an artifact (.noiseloom)")
    add("-o", "--out", required=True, metavar="FOLDER", help="the store, such as out.zarr")
    add("--levels", type=int, default=0, metavar="N", help="add N levels, each half as fine")
    add("--chunk", type=size, metavar="WxH[xD]", help="default: 1024x1024, or 128x128x128")
    add("-q", "--quiet", action="store_true", help="print only errors")

    add = bake.add_argument_group("the region").add_argument
    add("--size", type=size, required=True, metavar="WxH[xD]", help="samples along each axis")
    add("--origin", type=position, metavar="X,Y[,Z]", help="of the first sample; default: 0")
    add("--step", type=float, metavar="S", help="world units between samples; default: 1")
    add("--plane", choices=["xy", "xz", "yz"], help="of a 2D region; default: each output's own")
    add("--projection", choices=["equirectangular", "cube"], help="bake a map of a sphere")
    add("--radius", type=float, metavar="R", help="default: that of the stack's `sphere` nodes")
    add("--face", choices=["px", "nx", "py", "ny", "pz", "nz"], help="the cube's face")
    add("--level", type=int, metavar="N", help="cut the face into 2^N by 2^N tiles; default: 0")
    add("--tile", type=index, metavar="X,Y", help="the tile's column and row; default: 0,0")

    add = bake.add_argument_group(
        "the stack; all but --seed and --lod may be repeated"
    ).add_argument
    add("--output", action="append", metavar="NAME", help="any named node; default: all outputs")
    add("--seed", type=int, metavar="N", help="from 0 to 2^64 - 1; default: the file's")
    add("--set", type=assignment, action="append", metavar="NAME=VALUE", help="a parameter")
    add("--data", type=assignment, action="append", metavar="NAME=FILE", help="a grid, as .npy")
    add("--lod", type=lod, metavar="off|auto|SPACING", help="default: the file's")

    add = bake.add_argument_group("the workers").add_mutually_exclusive_group().add_argument
    add("--workers", type=int, metavar="N", help="local processes; default: one for each core")
    add("--scheduler", metavar="ADDRESS", help="that of a Dask cluster, such as tcp://head:8786")
    return parser


def _stack(flags: argparse.Namespace) -> Stack:
    stack = Stack.load(flags.stack, *flags.output or ())
    for name, value in flags.set or ():
        try:
            stack = stack.with_param(name, float(value))
        except ValueError as error:
            raise RequestError(f"--set {name}: {error}") from error
    for name, path in flags.data or ():
        try:
            with Path(path).open("rb") as file:
                stack = stack.with_data(name, np.lib.format.read_array(file))
        except ValueError as error:
            raise RequestError(f"--data: {path} is not a .npy file for {name}: {error}") from error
    if flags.seed is not None:
        stack = stack.with_seed(flags.seed)
    if flags.lod is not None:
        stack = stack.with_lod(flags.lod)
    return stack.with_plane(flags.plane) if flags.plane else stack


def _region(flags: argparse.Namespace, stack: Stack) -> Region | SphereRegion:
    for name in sorted(set().union(*_REGION_FLAGS.values()) - _REGION_FLAGS[flags.projection]):
        if getattr(flags, name) is not None:
            kind = f"--projection {flags.projection}" if flags.projection else "a flat region"
            raise RequestError(f"--{name} does not apply to {kind}")
    if flags.projection is None:
        origin = flags.origin or [0, 0]
        if len(flags.size) == 3 and flags.plane:
            raise RequestError("--plane needs a 2D region, and this one is 3D")
        if len(flags.size) == 3 and len(origin) == 2:
            origin = [*origin, 0]
        return Region(origin, flags.size, 1 if flags.step is None else flags.step)
    radius = stack.radius if flags.radius is None else flags.radius
    if radius is None:
        raise RequestError("--radius is needed, as the stack's `sphere` nodes do not give one")
    if flags.projection == "equirectangular":
        return SphereRegion.equirectangular(radius, flags.size)
    if flags.face is None or flags.size != flags.size[:1] * 2:
        raise RequestError("--projection cube needs a --face and a square --size")
    level, tile = flags.level or 0, flags.tile or [0, 0]
    return SphereRegion.cube_tile(radius, flags.face, level, tile, flags.size[0])


def _bake(flags: argparse.Namespace) -> None:
    from .dask import bake, local_client
    from .dask._planes import by_plane
    from .dask._store import Layout

    # isort: split
    from distributed import Client, KilledWorker

    def note(text: str) -> None:
        if not flags.quiet:
            print(text, file=sys.stderr)

    stack = _stack(flags)
    region = _region(flags, stack)
    # Refuses a bad request before any worker starts.
    layout = Layout.plan(stack, region, flags.out, flags.levels, flags.chunk)
    planes = by_plane(layout.planes).items()
    outputs = "; ".join(f"{', '.join(names)} in the plane {plane}" for plane, names in planes)
    outputs = outputs or ", ".join(stack.output_names)
    with Client(flags.scheduler) if flags.scheduler else local_client(flags.workers) as client:
        note(f"Baking {outputs}; workers now: {len(client.nthreads())}")
        settings = {"levels": flags.levels, "chunk": flags.chunk, "progress": not flags.quiet}
        try:
            report = bake(stack, region, flags.out, client, **settings)
        except KilledWorker as error:
            message = "workers keep dying on one task; if they lack memory, use a smaller --chunk"
            raise RequestError(message) from error
        except CancelledError as error:
            raise ConnectionError(
                "the scheduler stopped the bake; run it again to go on"
            ) from error
    note(f"Wrote {flags.out}: computed {report.computed} chunks, and kept {report.kept}")


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs the command, and returns its exit status."""
    flags = _parser().parse_args(arguments)
    try:
        _bake(flags)
    except (ValueError, OSError, MemoryError, ModuleNotFoundError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Stopped. The same command goes on from here.", file=sys.stderr)
        return 130
    return 0
