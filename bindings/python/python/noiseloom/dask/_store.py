"""The Zarr store of a bake: its layout, and the record of what it was made from."""

import json
import math
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import zarr
from zarr.codecs import BloscCodec, Crc32cCodec

from .._numbers import whole
from .._regions import Region, SphereRegion
from .._stack import Stack
from ..errors import RegionError, RequestError, StoreError
from ._chunks import chunk_size

# The group's attribute that holds the record, and the version of the layout.
_RECORD = "noiseloom"
_VERSION = 1

# What Zarr names a file until it is whole.
_UNFINISHED_FILE = re.compile(r"\w+\.[0-9a-f]{32}\.partial")
_LEVEL_NAME = re.compile(r"level-\d+")
_ARRAY_NAME = re.compile(r"(?!__)\w[\w.-]*(?<!\.)")

# The entries of a record, in the order in which a difference is reported.
_ENTRIES = {
    "version": "version of the layout",
    "outputs": "list of outputs",
    "stack": "stack",
    "seed": "seed",
    "params": "set of parameters",
    "lod": "level of detail",
    "region": "region",
    "chunk": "size of chunk",
    "key": "set of data, or by a release with other values",
}


@dataclass(frozen=True)
class Layout:
    """Where the chunks of a bake lie, on disk and in the world."""

    path: Path
    regions: tuple[Region | SphereRegion, ...]
    """That of each level, finest first."""
    chunk: tuple[int, ...]

    @classmethod
    def plan(
        cls,
        stack: Stack,
        region: Region | SphereRegion,
        path: str | os.PathLike[str],
        levels: int,
        chunk: Sequence[int] | None,
    ) -> Self:
        """Checks a request and the folder that it goes to, and writes nothing."""
        if "://" in os.fspath(path):
            raise StoreError(f"a store must be a folder, not a URL such as {path}")
        _check_names(stack.output_names)
        regions = [region]
        for _ in range(whole("the number of levels", levels, range(32), RequestError)):
            regions.append(regions[-1].coarser())
        for level in regions:
            _check_corners(stack, level)
        folder = Path(path).absolute()
        found = _read_record(folder)
        if chunk is None and found and len(found.get("chunk", ())) == len(region.size):
            chunk = found["chunk"]
        layout = cls(folder, tuple(regions), chunk_size(region.size, chunk))
        if found is not None:
            layout._compare(found, stack)
        return layout

    def create(self, stack: Stack) -> None:
        """Makes the group and its arrays, as far as they are missing."""
        if _read_record(self.path) is None:
            zarr.create_group(self.path, zarr_format=3, attributes={_RECORD: self._record(stack)})
        root = self._open(stack)
        for level, region in enumerate(self.regions):
            group = root.require_group(f"level-{level}") if level else root
            for name in stack.output_names:
                group.require_array(
                    name,
                    shape=region.shape,
                    dtype="float32",
                    chunks=chunk_size(region.size, self.chunk)[::-1],
                    # No stack gives NaN, so every finished chunk differs from a missing one.
                    fill_value=math.nan,
                    compressors=[BloscCodec(cname="lz4", shuffle="shuffle"), Crc32cCodec()],
                    dimension_names=_axes(stack, region)[::-1],
                    attributes={"region": _describe(stack, region)},
                )

    def arrays(self, stack: Stack, level: int) -> dict[str, "zarr.Array[Any]"]:
        """The array of each output at a level."""
        root, prefix = self._open(stack), f"level-{level}/" if level else ""
        return {
            name: zarr.open_array(root.store, path=prefix + name, mode="r+", zarr_format=3)
            for name in stack.output_names
        }

    def counts(self, level: int) -> tuple[int, ...]:
        """The chunks of a level along each axis, x first."""
        sides = zip(self.regions[level].size, self.chunk, strict=True)
        return tuple(-(-side // chunk) for side, chunk in sides)

    def remove_unfinished_files(self) -> None:
        """Removes what killed workers were writing."""
        for folder, _, names in os.walk(self.path):
            for name in filter(_UNFINISHED_FILE.fullmatch, names):
                Path(folder, name).unlink(missing_ok=True)

    def _open(self, stack: Stack) -> zarr.Group:
        """Every writer checks the record, as its folder or its release may not be the client's."""
        found = _read_record(self.path)
        if found is None:
            raise StoreError(f"{self.path} is missing; every worker must see it at that path")
        self._compare(found, stack)
        return zarr.open_group(self.path, mode="r+", zarr_format=3, use_consolidated=False)

    def _record(self, stack: Stack) -> dict[str, Any]:
        region = self.regions[0]
        if isinstance(region, SphereRegion):
            keyed = Region([-region.radius] * 3, [3] * 3, region.radius)
            keyed = keyed if region.lod is None else keyed.with_lod(region.lod)
        else:
            keyed = region
        return {
            "version": _VERSION,
            "outputs": list(stack.output_names),
            "stack": stack.fingerprint,
            # As text, since many readers of JSON round a number of 64 bits.
            "seed": str(stack.seed),
            "params": stack.params,
            "lod": stack.lod if region.lod is None else region.lod,
            "region": _describe(stack, region),
            "chunk": list(self.chunk),
            "key": stack.cache_key(keyed),
        }

    def _compare(self, found: dict[str, Any], stack: Stack) -> None:
        record = self._record(stack)
        for entry, meaning in _ENTRIES.items():
            if found.get(entry) != record[entry]:
                stored, asked = json.dumps(found.get(entry)), json.dumps(record[entry])
                raise StoreError(
                    f"{self.path} was baked with another {meaning}: it has {stored}, "
                    f"and this bake has {asked}; choose another folder, or remove this one"
                )


def _read_record(path: Path) -> dict[str, Any] | None:
    """The record of a store, or `None` if there is nothing yet. It refuses anything else."""
    if not path.exists():
        return None
    if path.is_dir() and all(_UNFINISHED_FILE.fullmatch(entry.name) for entry in path.iterdir()):
        return None
    refusal = StoreError(f"{path} exists and is not a bake of Noiseloom; choose another folder")
    try:
        group = zarr.open_group(path, mode="r", zarr_format=3, use_consolidated=False)
    except (FileNotFoundError, NotADirectoryError, ValueError, TypeError, KeyError) as error:
        raise refusal from error
    record = group.attrs.get(_RECORD)
    if not isinstance(record, dict):
        raise refusal
    return record


def _check_names(names: Sequence[str]) -> None:
    # Some file systems ignore case.
    taken = {"zarr.json"}
    for name in names:
        folded = name.casefold()
        if folded in taken or _LEVEL_NAME.fullmatch(folded) or not _ARRAY_NAME.fullmatch(name):
            raise RequestError(f"the output {name!r} cannot name a folder of the store; rename it")
        taken.add(folded)


def _check_corners(stack: Stack, region: Region | SphereRegion) -> None:
    """Samples two corners, to find unbound data and the like before a store is made."""
    if 0 in region.size:
        raise RegionError(f"a bake needs at least one sample along each axis, not {region.size}")
    for corner in [0] * len(region.size), [side - 1 for side in region.size]:
        stack.fill_outputs(region.subregion(corner, [1] * len(corner)))


def _axes(stack: Stack, region: Region | SphereRegion) -> list[str]:
    if isinstance(region, SphereRegion):
        return ["column", "row"]
    return list(stack.plane if len(region.size) == 2 else "xyz")


def _describe(stack: Stack, region: Region | SphereRegion) -> dict[str, Any]:
    if isinstance(region, Region):
        place: dict[str, Any] = {"origin": list(region.origin), "step": list(region.step)}
    else:
        place = {"projection": "equirectangular", "radius": region.radius}
        if region.tile:
            face, level, index = region.tile
            place |= {"projection": "cube", "face": face, "level": level, "tile": list(index)}
        place |= {"whole_size": list(region.whole_size), "first": list(region.first)}
    return {"axes": _axes(stack, region), "size": list(region.size), **place}
