"""Writes files so that each gets its name only once it is whole."""

import os
import re
import shutil
import uuid
from contextlib import suppress
from pathlib import Path

UNFINISHED = re.compile(r"\w+\.[0-9a-f]{32}\.partial")


def unfinished_name(stem: str) -> str:
    """A new name that `UNFINISHED` matches."""
    return f"{stem}.{uuid.uuid4().hex}.partial"


def write_synced(path: Path, content: bytes, *, replace: bool) -> None:
    """Writes a file that a power cut leaves whole. One that exists stays, unless `replace`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    staged = path.with_name(unfinished_name(path.stem))
    with staged.open("xb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    if not replace:
        # A link never takes the place of a file, but not every file system has links.
        with suppress(OSError):
            path.hardlink_to(staged)
    if replace or not path.exists():
        staged.replace(path)
    staged.unlink(missing_ok=True)
    # Windows and some network file systems cannot sync a folder.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def write_through(staging: Path, folder: Path, key: str, content: bytes) -> None:
    """Writes `folder / key`. It makes neither `staging` nor `folder`, and fails without them."""
    staged = staging / unfinished_name("chunk")
    staged.write_bytes(content)
    for parent in reversed(Path(key).parents[:-1]):
        (folder / parent).mkdir(exist_ok=True)
    staged.replace(folder / key)


def remove_staging(staging: Path) -> None:
    """Makes every `write_through` this folder fail, even one that has begun."""
    with suppress(OSError):
        staging = staging.rename(staging.with_name(unfinished_name("ended")))
    shutil.rmtree(staging, ignore_errors=True)


def remove_unfinished(folder: Path) -> None:
    """Removes the files and staging folders that killed processes left in a folder."""
    for path in list(folder.iterdir()):
        if not UNFINISHED.fullmatch(path.name):
            continue
        if not path.is_dir():
            path.unlink(missing_ok=True)
        elif not (path / "zarr.json").exists():
            remove_staging(path)
