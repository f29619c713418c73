"""Bakes on a cluster of two processes that stay alive."""

import http.client
import json
import os
import shutil

import noiseloom as nl
import numpy as np
import pytest
import zarr
from noiseloom._cli import main
from noiseloom.dask import BakeReport, _store, arrays, bake
from support import STACKS, assert_same_bits, files, load, with_everything

STACK = with_everything()
REGION = nl.Region((-7, 3), (21, 10), 2.1)


def assert_holds(path, stack, region):
    group = zarr.open_group(path, mode="r")
    for name, expected in stack.fill_outputs(region).items():
        assert_same_bits(group[name][...], expected)


@pytest.fixture(scope="module")
def baked(client, tmp_path_factory):
    path = tmp_path_factory.mktemp("baked") / "out.zarr"
    assert bake(STACK, REGION, path, client, chunk=(8, 8)) == BakeReport(computed=6, kept=0)
    return path


@pytest.fixture
def store(baked, tmp_path):
    return shutil.copytree(baked, tmp_path / "out.zarr")


@pytest.mark.parametrize(
    ("region", "chunk"),
    [
        (REGION, (8, 8)),
        (nl.Region((1, 2, 3), (7, 5, 3), 4), (4, 4, 2)),
        (nl.SphereRegion.equirectangular(90, (14, 7)), (8, 4)),
        (nl.SphereRegion.cube_tile(90, "ny", 2, (1, 2), 9), None),
    ],
)
def test_each_level_holds_its_region(region, chunk, client, tmp_path):
    bake(STACK, region, tmp_path, client, levels=2, chunk=chunk)
    assert_holds(tmp_path, STACK, region)
    assert_holds(tmp_path / "level-1", STACK, region.coarser())
    assert_holds(tmp_path / "level-2", STACK, region.coarser().coarser())


def test_a_finished_store_is_left_alone_and_can_gain_levels(store, client):
    """The output `flat` is 0 everywhere, which is Zarr's usual value for a missing chunk."""
    before = files(store)
    assert bake(STACK, REGION, store, client) == BakeReport(computed=0, kept=6)
    assert files(store) == before
    assert bake(STACK, REGION, store, client, levels=1) == BakeReport(computed=2, kept=6)
    assert files(store).items() > before.items()


def test_damaged_chunks_are_computed_again(store, client):
    chunks = store / "height/c"
    (chunks / "0/0").write_bytes(b"")
    (chunks / "0/1").write_bytes(bytes(4))
    (chunks / "1/2").write_bytes((chunks / "1/2").read_bytes()[:-9])
    (store / "flat/c/1/0").unlink()
    assert np.isnan(zarr.open_array(store / "flat")[8:, :8]).all()
    assert bake(STACK, REGION, store, client) == BakeReport(computed=4, kept=2)
    assert_holds(store, STACK, REGION)


@pytest.mark.parametrize("content", [b"", b'{"shape": [', bytes(99), b"\xff\xfe\xfd"])
def test_damaged_metadata_is_written_again(content, store, client):
    bake(STACK, REGION, store, client, levels=1)
    paths = [store / it / "zarr.json" for it in ("height", "level-1", "level-1/flat")]
    before = [path.read_bytes() for path in paths]
    for path in paths:
        path.write_bytes(content)
    with pytest.raises(nl.StoreError, match="another seed"):
        bake(STACK.with_seed(1), REGION, store, client, levels=1)
    assert {path.read_bytes() for path in paths} == {content}
    assert bake(STACK, REGION, store, client, levels=1) == BakeReport(computed=0, kept=8)
    assert [path.read_bytes() for path in paths] == before


def test_metadata_is_synced(tmp_path, monkeypatch):
    synced = set()
    monkeypatch.setattr(os, "fsync", lambda file: synced.add(os.fstat(file).st_ino))
    _store.Layout.plan(STACK, REGION, tmp_path, 1, None).create(STACK)
    paths = list(tmp_path.rglob("zarr.json"))
    assert len(paths) == 6
    assert {it.stat().st_ino for path in paths for it in (path, path.parent)} <= synced


def test_each_output_is_in_its_own_plane(cli, client, tmp_path, capsys):
    source, out = tmp_path / "stack.toml", tmp_path / "out"
    stack = nl.Stack({"cave": nl.noise(), "height": nl.noise().on_xz(), "ore": nl.noise(seed=1)})
    source.write_text(stack.to_toml())
    region, flags = nl.Region((0, 0), (6, 5), 16), ["--size", "6x5", "--step", "16"]
    where = ["--scheduler", client.scheduler.address, "-o", str(out)]
    assert main(["bake", str(source), *flags, *where, "--levels", "1", "--chunk", "4x4"]) == 0
    assert "cave, ore in the plane xy; height in the plane xz" in capsys.readouterr().err
    lazy = arrays(stack, region)
    assert tuple(lazy) == stack.output_names
    for name, axes in {"cave": "xy", "height": "xz", "ore": "xy"}.items():
        cli("render", source, "--output", name, *flags, "-o", tmp_path / "out.npy")
        expected, array = np.load(tmp_path / "out.npy"), zarr.open_array(out / name)
        assert (expected[0] != expected[1]).any()
        assert_same_bits(array[...], expected)
        assert_same_bits(zarr.open_array(out / "level-1" / name)[...], expected[::2, ::2])
        assert_same_bits(lazy[name].compute(scheduler="sync"), expected)
        assert array.attrs["region"]["axes"] == list(axes)
        assert array.metadata.dimension_names == tuple(axes[::-1])
    assert bake(stack, region, out, client) == BakeReport(computed=0, kept=4)

    chosen = stack.with_plane("xy")
    with pytest.raises(nl.StoreError, match="another plane"):
        bake(chosen, region, out, client)
    saved = nl.Stack.from_artifact(stack.with_plane("yz").to_artifact())
    for one_plane in chosen, saved:
        bake(one_plane, region, tmp_path / one_plane.plane, client)
        assert_holds(tmp_path / one_plane.plane, one_plane, region)
        found = arrays(one_plane, region)["height"].compute(scheduler="sync")
        assert_same_bits(found, one_plane.fill_outputs(region)["height"])


def test_a_record_that_lists_no_axes_has_those_of_its_region(client, tmp_path):
    stack = STACK.with_plane(STACK.plane)
    bake(stack, REGION, tmp_path, client)
    group = json.loads((tmp_path / "zarr.json").read_text())
    del group["attributes"]["noiseloom"]["axes"]
    (tmp_path / "zarr.json").write_text(json.dumps(group))
    assert bake(stack, REGION, tmp_path, client) == BakeReport(computed=0, kept=1)
    with pytest.raises(nl.StoreError, match="another plane"):
        bake(STACK, REGION, tmp_path, client)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"stack": nl.Stack({"height": nl.noise(), "flat": 0})}, "another stack"),
        ({"stack": STACK.outputs("height")}, "outputs"),
        ({"stack": STACK.with_seed(2**64 - 2)}, "another seed"),
        ({"stack": STACK.with_param("gain", 0.2)}, "parameters"),
        ({"stack": STACK.with_data("ramp", [0, 1, 2, 3, 4, 6])}, "data"),
        ({"stack": STACK.with_lod(2.1)}, "level of detail"),
        ({"stack": STACK.with_plane("yz")}, "another region"),
        ({"region": nl.Region((-7, 4), (21, 10), 2.1)}, "another region"),
        ({"region": nl.Region((-7, 3), (22, 10), 2.1)}, "another region"),
        ({"region": nl.Region((-7, 3), (21, 10), 2)}, "another region"),
        ({"region": nl.SphereRegion.equirectangular(9, (21, 10))}, "another region"),
        ({"chunk": (4, 4)}, "chunk"),
    ],
)
def test_another_bake_is_refused(change, message, store, client):
    before = files(store)
    with pytest.raises(nl.StoreError, match=message):
        bake(**{"stack": STACK, "region": REGION, **change}, path=store, client=client, levels=1)
    assert files(store) == before


@pytest.mark.parametrize(
    "make",
    [
        lambda path: path.write_text("notes"),
        lambda path: path.mkdir() or (path / "notes.txt").write_text("notes"),
        lambda path: path.mkdir() or (path / "zarr.json").write_text("{"),
        lambda path: path.mkdir() or (path / "zarr.json").write_text("[]"),
        lambda path: zarr.create_group(path),
        lambda path: zarr.create_group(path, zarr_format=2),
        lambda path: zarr.create_array(path, shape=1, dtype="f4"),
    ],
)
def test_what_is_not_ours_is_refused(make, client, tmp_path):
    make(tmp_path / "out")
    before = files(tmp_path)
    with pytest.raises(nl.StoreError, match="not a bake"):
        bake(STACK, REGION, tmp_path / "out", client)
    assert files(tmp_path) == before


def test_a_worker_that_cannot_see_the_store_writes_nothing(client, tmp_path, monkeypatch):
    monkeypatch.setattr(_store.Layout, "create", lambda *_: None)
    with pytest.raises(nl.StoreError, match="every worker must see it"):
        bake(STACK, REGION, tmp_path / "out", client)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["..", "../up", "a/b", "zarr.json", "level-1", "A", "__a"])
def test_an_output_must_be_able_to_name_a_folder(name, client, tmp_path):
    with pytest.raises(nl.RequestError, match="rename"):
        bake(nl.Stack({"a": 1, name: 2}), REGION, tmp_path / "out", client)
    assert not list(tmp_path.iterdir())


def test_a_local_cluster_serves_no_pages(client):
    info = client.scheduler_info()
    for server in info, *info["workers"].values():
        for page in "/status", "/health":
            connection = http.client.HTTPConnection("127.0.0.1", server["services"]["dashboard"])
            connection.request("GET", page)
            assert connection.getresponse().status == 404
            connection.close()


def test_the_command_on_a_scheduler(client, tmp_path, capsys):
    def run(stack, flags, out):
        flags += f" --scheduler {client.scheduler.address} -o {tmp_path / out}"
        assert main(["bake", str(stack), *flags.split()]) == 0

    (tmp_path / "a.noiseloom").write_bytes(STACK.with_seed(0).with_lod("off").to_artifact())
    np.save(tmp_path / "ramp.npy", np.arange(6).reshape(2, 3))
    flags = f"--seed {STACK.seed} --set gain=3 --data ramp={tmp_path}/ramp.npy --lod auto"
    flags += " --size 21x10 --origin -7,3 --step 2.1 --plane yz --chunk 16x16"
    run(tmp_path / "a.noiseloom", flags, "flat")
    assert_holds(tmp_path / "flat", STACK.with_param("gain", 3).with_plane("yz"), REGION)
    assert zarr.open_array(tmp_path / "flat/height").metadata.dimension_names == ("z", "y")
    assert "2/2" in capsys.readouterr().err

    flags = "--output height --projection cube --face nx --level 1 --tile 1,0 --size 5x5 -q"
    run(STACKS / "planet.toml", flags, "tile")
    tile = nl.SphereRegion.cube_tile(6_371_000, "nx", 1, (1, 0), 5)
    assert_holds(tmp_path / "tile", load("planet", "height"), tile)
    assert not capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--size 4x0", "at least one sample"),
        ("--size 4x4 --origin 1,2,3", "needs 2 numbers"),
        ("--size 4x4x4 --plane xz", "--plane needs a 2D region"),
        ("--size 4x4 --radius 3", "--radius does not apply"),
        ("--size 4x4 --projection equirectangular", "--radius is needed"),
        ("--size 4x4 --projection cube --radius 3", "--face"),
        ("--size 4x4 --set sea_level=high", "--set sea_level"),
        ("--size 4x4 --output depth", "depth"),
        ("--size 4x4 --chunk 0x4", "chunk"),
        ("--size 4x4 --levels -1", "levels"),
        ("--size 4x4 --workers 0", "workers"),
        ("--size 4x4 -o memory://out", "not a URL"),
    ],
)
def test_the_command_names_a_mistake_and_writes_nothing(flags, message, tmp_path, capsys):
    stack = str(STACKS / "climate.toml")
    assert main(["bake", stack, "-o", str(tmp_path / "out"), *flags.split()]) == 1
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
