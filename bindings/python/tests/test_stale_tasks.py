"""Tasks that are still running when their bake ends, or when their store is replaced."""

import shutil
import threading
from contextlib import suppress

import noiseloom as nl
import pytest
from distributed import Client
from noiseloom.dask import _bake, bake
from noiseloom.dask._store import Layout
from support import files

STACK = nl.noise().compile()
REGION = nl.Region((0, 0), (8, 4))


def begin(stack, path):
    layout = Layout.plan(stack, REGION, path, 0, (4, 4))
    layout.create(stack)
    return layout


@pytest.mark.parametrize("is_replaced", [False, True])
@pytest.mark.parametrize(
    ("owner", "step"),
    [(nl.Stack, "fill_outputs"), (Layout, "check")],
    ids=["computing", "checking"],
)
def test_a_task_writes_only_to_its_own_store(owner, step, is_replaced, tmp_path, monkeypatch):
    path = tmp_path / "out"
    layout, original = begin(STACK, path), getattr(owner, step)
    # A task's first check comes before it computes.
    calls_to_pass, left = iter([None] * (step == "check")), []

    def then_remove(*arguments):
        result = original(*arguments)
        if next(calls_to_pass, "none left"):
            monkeypatch.undo()
            shutil.rmtree(path)
            if is_replaced:
                begin(STACK.with_seed(2), path)
            left.append(set(tmp_path.rglob("*")))
        return result

    monkeypatch.setattr(owner, step, then_remove)
    with suppress(nl.StoreError):
        assert _bake._bake_chunks(STACK, [STACK], layout, 0, range(2)) is None
    assert left == [set(tmp_path.rglob("*"))]


def test_an_interrupted_bake_waits_for_its_tasks(tmp_path, monkeypatch):
    began, asked, written = threading.Event(), threading.Event(), []
    write = Layout.write

    def late_write(*arguments):
        began.set()
        asked.wait(60)
        written.append(write(*arguments))
        return written[-1]

    def interrupt(_):
        assert began.wait(60)
        raise KeyboardInterrupt

    class Running(list):
        def __contains__(self, staging):
            found = super().__contains__(staging)
            asked.set()
            return found

    monkeypatch.setattr(Layout, "write", late_write)
    monkeypatch.setattr(_bake, "_running", Running())
    monkeypatch.setattr(_bake.as_completed, "next_batch", interrupt)
    # The worker is in this process, where the patches reach it.
    with Client(
        processes=False,
        n_workers=1,
        threads_per_worker=1,
        protocol="tcp",
        host="127.0.0.1",
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        set_as_default=False,
    ) as client:
        with pytest.raises(KeyboardInterrupt):
            bake(STACK, REGION, tmp_path, client, chunk=(4, 4))
        assert written == [False]
        assert not _bake._running
    assert {path.name for path in files(tmp_path)} == {"zarr.json"}
    assert not list(tmp_path.rglob("*.partial"))
