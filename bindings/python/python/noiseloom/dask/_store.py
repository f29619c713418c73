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
from zarr.abc.buffer import Buffer
from zarr.codecs import BloscCodec, Crc32cCodec

from .._numbers import whole
from .._regions import Region, SphereRegion, check_area
from .._requests import Field
from .._stack import Plane, Stack
from ..errors import RegionError, RequestError, StoreError
from ._chunks import chunk_size
from ._files import UNFINISHED, remove_unfinished, unfinished_name, write_synced, write_through
from ._planes import output_planes, passes

# The group's attribute that holds the record, and the version of the layout.
_RECORD = "noiseloom"
_VERSION = 1

_METADATA = "zarr.json"
# What Zarr raises for metadata that is missing or damaged.
_UNREADABLE = FileNotFoundError, NotADirectoryError, ValueError, TypeError, KeyError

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
    "axes": "plane for an output",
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
    planes: dict[str, Plane]
    staging: Path
    """The folder that this run's chunks pass through. Only `create` makes it, so a task that
    outlives its run or its store can write to no other."""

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
        regions = [check_area(region)]
        for _ in range(whole("the number of levels", levels, range(32), RequestError)):
            regions.append(regions[-1].coarser())
        planes = output_planes(stack, region)
        for part in passes(stack, planes):
            for level in regions:
                _check_corners(part, level)
        folder = Path(path).absolute()
        found = _read_record(folder)
        if chunk is None and found and len(found.get("chunk", ())) == len(region.size):
            chunk = found["chunk"]
        # In an array's folder, as Zarr warns of anything unknown in that of a group.
        staging = folder / stack.output_names[0] / unfinished_name("staging")
        layout = cls(folder, tuple(regions), chunk_size(region.size, chunk), planes, staging)
        if found is not None:
            layout._compare(found, stack)
        return layout

    def create(self, stack: Stack) -> None:
        """Makes the group and its arrays, as far as they are missing or unreadable."""
        if _read_record(self.path) is None:
            record = _group_metadata({_RECORD: self._record(stack)})
            write_synced(self.path / _METADATA, record, replace=False)
        self.check(stack)
        for level in range(len(self.regions)):
            if level:
                self._require_group(level)
            for name in stack.output_names:
                self._require_array(level, name)
        self.staging.mkdir()

    def check(self, stack: Stack) -> None:
        """Every writer checks the record, as its folder or its release may not be the client's."""
        found = _read_record(self.path)
        if found is None:
            raise StoreError(f"{self.path} is missing; every worker must see it at that path")
        self._compare(found, stack)

    def array(self, level: int, name: str) -> "zarr.Array[Any]":
        """The array of an output at a level, to read."""
        return zarr.open_array(self._folder(level) / name, mode="r", zarr_format=3)

    def write(
        self, stack: Stack, level: int, name: str, block: tuple[int, ...], field: Field
    ) -> bool:
        """Writes one chunk, unless this run has ended. It says whether it did."""
        files: dict[str, Buffer] = {}
        array = self._new_array(files, level, name)
        array.set_block_selection(block, field)
        key = array.metadata.encode_chunk_key(block)
        self.check(stack)
        try:
            write_through(self.staging, self._folder(level) / name, key, files[key].to_bytes())
        except FileNotFoundError:
            if self.staging.exists():
                raise
            return False
        return True

    def counts(self, level: int) -> tuple[int, ...]:
        """The chunks of a level along each axis, x first."""
        sides = zip(self.regions[level].size, self.chunk, strict=True)
        return tuple(-(-side // chunk) for side, chunk in sides)

    def remove_unfinished_files(self, stack: Stack) -> None:
        """Removes what killed runs were writing."""
        for level in range(len(self.regions)):
            remove_unfinished(self._folder(level))
            for name in stack.output_names:
                remove_unfinished(self._folder(level) / name)

    def _folder(self, level: int) -> Path:
        return self.path / f"level-{level}" if level else self.path

    def _require_group(self, level: int) -> None:
        try:
            zarr.open_group(self._folder(level), mode="r", zarr_format=3, use_consolidated=False)
        except _UNREADABLE:
            write_synced(self._folder(level) / _METADATA, _group_metadata({}), replace=True)

    def _require_array(self, level: int, name: str) -> None:
        files: dict[str, Buffer] = {}
        wanted, folder = self._new_array(files, level, name), self._folder(level) / name
        try:
            found = self.array(level, name)
        except _UNREADABLE:
            write_synced(folder / _METADATA, files[_METADATA].to_bytes(), replace=True)
            return
        if (found.shape, found.chunks, found.dtype) != (wanted.shape, wanted.chunks, wanted.dtype):
            raise StoreError(f"{folder} is not the array that this bake made; remove it")

    def _new_array(self, files: dict[str, Buffer], level: int, name: str) -> "zarr.Array[Any]":
        """An array in memory. On disk, Zarr would sync nothing, and remake a removed store."""
        region = self.regions[level]
        described = _describe(region, self.planes.get(name))
        return zarr.create_array(
            files,
            shape=region.shape,
            dtype="float32",
            chunks=chunk_size(region.size, self.chunk)[::-1],
            # No stack gives NaN, so every finished chunk differs from a missing one.
            fill_value=math.nan,
            compressors=[BloscCodec(cname="lz4", shuffle="shuffle"), Crc32cCodec()],
            dimension_names=described["axes"][::-1],
            attributes={"region": described},
            zarr_format=3,
        )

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
            "region": _describe(region, self.planes.get(stack.output_names[0])),
            "axes": {name: _axes(region, self.planes.get(name)) for name in stack.output_names},
            "chunk": list(self.chunk),
            "key": stack.cache_key(keyed),
        }

    def _compare(self, found: dict[str, Any], stack: Stack) -> None:
        record = self._record(stack)
        # A record that does not list each output's axes has those of its region for all.
        found = {"axes": dict.fromkeys(record["outputs"], record["region"]["axes"]), **found}
        for entry, meaning in _ENTRIES.items():
            if found.get(entry) != record[entry]:
                stored, asked = json.dumps(found.get(entry)), json.dumps(record[entry])
                raise StoreError(
                    f"{self.path} was baked with another {meaning}: it has {stored}, "
                    f"and this bake has {asked}; choose another folder, or remove this one"
                )


def _group_metadata(attributes: dict[str, Any]) -> bytes:
    files: dict[str, Buffer] = {}
    zarr.create_group(files, zarr_format=3, attributes=attributes)
    return files[_METADATA].to_bytes()


def _read_record(path: Path) -> dict[str, Any] | None:
    """The record of a store, or `None` if there is nothing yet. It refuses anything else."""
    if not path.exists():
        return None
    if path.is_dir() and all(UNFINISHED.fullmatch(entry.name) for entry in path.iterdir()):
        return None
    refusal = StoreError(f"{path} exists and is not a bake of Noiseloom; choose another folder")
    try:
        group = zarr.open_group(path, mode="r", zarr_format=3, use_consolidated=False)
    except _UNREADABLE as error:
        raise refusal from error
    record = group.attrs.get(_RECORD)
    if not isinstance(record, dict):
        raise refusal
    return record


def _check_names(names: Sequence[str]) -> None:
    # Some file systems ignore case.
    taken = {_METADATA}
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


def _axes(region: Region | SphereRegion, plane: Plane | None) -> list[str]:
    if isinstance(region, SphereRegion):
        return ["column", "row"]
    return list(plane or "xyz")


def _describe(region: Region | SphereRegion, plane: Plane | None) -> dict[str, Any]:
    if isinstance(region, Region):
        place: dict[str, Any] = {"origin": list(region.origin), "step": list(region.step)}
    else:
        place = {"projection": "equirectangular", "radius": region.radius}
        if region.tile:
            face, level, index = region.tile
            place |= {"projection": "cube", "face": face, "level": level, "tile": list(index)}
        place |= {"whole_size": list(region.whole_size), "first": list(region.first)}
    return {"axes": _axes(region, plane), "size": list(region.size), **place}
