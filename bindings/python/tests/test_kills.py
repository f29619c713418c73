"""The command with its own worker processes, which die in the middle of writing a chunk."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import noiseloom as nl
import zarr
from noiseloom.dask import bake
from support import STACKS, assert_same_bits, files, load

REGION = nl.Region((-40, 8), (48, 48), 30)


def watched_bake(folder, kills):
    flags = "--size 48x48 --origin -40,8 --step 30 --chunk 8x8 --workers 2 -o out.zarr"
    watcher = {"PYTHONPATH": str(Path(__file__).parent / "watcher"), "WATCHER_KILLS": kills}
    # Its own session, so that killing its whole group reaches no other process. Capturing its
    # output waits for the last of them.
    return subprocess.run(
        [sys.executable, "-m", "noiseloom", "bake", STACKS / "climate.toml", *flags.split()],
        cwd=folder,
        env={**os.environ, **watcher, "WATCHER_LOGS": str(folder)},
        start_new_session=True,
        capture_output=True,
        timeout=600,
    )


def assert_is_whole(store):
    for name, expected in load("climate").fill_outputs(REGION).items():
        assert_same_bits(zarr.open_array(store / name)[...], expected)
    assert not list(store.rglob("*.partial"))


def test_a_killed_worker_loses_nothing_and_repeats_nothing(tmp_path):
    result = watched_bake(tmp_path, kills="worker")
    assert result.returncode == 0, result.stderr.decode()
    assert (tmp_path / "killed").exists()
    assert_is_whole(tmp_path / "out.zarr")
    written = (tmp_path / "chunks").read_text().splitlines()
    assert len(written) == len(set(written)) == 2 * 36
    assert set((tmp_path / "hosts").read_text().split()) == {"127.0.0.1"}


def test_a_restart_keeps_every_finished_chunk(tmp_path, client):
    store = tmp_path / "out.zarr"
    assert watched_bake(tmp_path, kills="all").returncode == -signal.SIGKILL
    assert list(store.rglob("*.partial"))
    finished = {path: it for path, it in files(store).items() if path.name.isdigit()}
    whole = sum("moisture" in path.parts for path in finished)
    assert 0 < whole < 36

    report = bake(load("climate"), REGION, store, client)
    assert (report.computed, report.kept) == (36 - whole, whole)
    assert files(store).items() > finished.items()
    assert_is_whole(store)
