import subprocess
import sys
import threading

import noiseloom as nl
import numpy as np
import pytest
from support import assert_same_bits, with_everything

REGION = nl.Region((1, 2), (6, 4))
STACK = with_everything().with_lod("off")


def test_arrays_have_x_last():
    region = nl.Region((1, 20, 300), (2, 3, 4), (1, 10, 100))
    fields = nl.Stack({"a": nl.x(), "b": nl.y(), "c": nl.z()}).fill_outputs(region)
    assert region.shape == fields["a"].shape == (4, 3, 2)
    assert [field[3, 2, 1] for field in fields.values()] == [2, 40, 600]
    assert region.positions()[3, 2, 1].tolist() == [2, 40, 600]


@pytest.mark.parametrize("region", [REGION, nl.Region.chunk((1, -1, 0), 3, 0.5, level=2)])
def test_every_route_gives_the_same_bits(region):
    field, points = STACK.fill(region), region.positions()
    assert_same_bits(STACK.fill_outputs(region)["height"], field)
    assert_same_bits(STACK.fill_batch([region.padded(0)] * 2)[1], field)
    for form in points, points.astype("f4"), points.astype(">f8"), points.tolist():
        assert_same_bits(STACK.fill_points(form), field)
    assert_same_bits(STACK.fill_points(np.asfortranarray(points)), field)
    assert_same_bits(STACK.fill_points_outputs(points)["height"], field)
    assert STACK.sample(*points.reshape(-1, points.shape[-1])[-1]) == field.flat[-1]


def test_parts_of_a_region_and_of_a_map():
    tile = nl.SphereRegion.cube_tile(50, "px", 2, (1, 2), 5)
    for region in REGION, tile:
        field = STACK.fill(region)
        assert_same_bits(STACK.fill(region.padded(1))[1:-1, 1:-1], field)
        assert_same_bits(STACK.fill(region.subregion((2, 1), (3, 2))), field[1:3, 2:5])
        assert_same_bits(STACK.fill(region.coarser()), field[::2, ::2])
    assert_same_bits(STACK.fill_points(tile.positions()), STACK.fill(tile))


def test_empty_requests():
    assert STACK.fill(nl.Region((0, 0), (0, 3))).shape == (3, 0)
    views = dict(zip(STACK.output_names, np.empty((2, 3, 0), "f4"), strict=True))
    assert STACK.fill_outputs(nl.Region((0, 0), (0, 3)), views).keys() == views.keys()
    assert STACK.fill_batch([nl.Region((0, 0), (0, 3))] * 2).shape == (2, 3, 0)
    assert STACK.fill_points(np.empty((0, 3))).shape == (0,)


def test_parameters_at_each_point():
    stack = (nl.x() * nl.param("mass", 1, 0, 10)).compile()
    fields = stack.fill_points_outputs([[1, 0], [2, 0]], params={"mass": [3, 4]})
    assert fields["value"].tolist() == [3, 8]


def test_gradients():
    stack = (nl.x() * nl.y() + 3 * nl.z()).compile().value_and_gradient()
    assert stack.fill_points_outputs([2, 5, 1]) == {"value": 13, "dx": 5, "dy": 2, "dz": 3}


def test_out_is_written_in_place():
    memory = np.zeros((4, 4, 6), np.float32)
    first = memory[0]
    assert STACK.fill(REGION, first) is first
    STACK.fill(REGION, out=memory[1].ravel())
    STACK.fill_outputs(REGION, out={"height": memory[2]})
    STACK.fill_points(REGION.positions(), out=memory[3])
    assert_same_bits(memory, [STACK.fill(REGION)] * 4)


@pytest.mark.parametrize(
    ("out", "error", "message"),
    [
        (np.zeros((4, 6)), TypeError, "float32, not one of float64"),
        (np.zeros((4, 6), ">f4"), TypeError, "float32"),
        ([0.0] * 24, TypeError, "not a list"),
        (np.zeros((6, 4), "f4"), nl.RequestError, "shape"),
        (np.zeros(23, "f4"), nl.RequestError, "24 samples"),
        (np.zeros((4, 6), "f4", order="F"), nl.RequestError, "C order"),
        (np.zeros((4, 12), "f4")[:, ::2], nl.RequestError, "C order"),
        (np.frombuffer(bytearray(97), "f4", offset=1), nl.RequestError, "aligned"),
        (np.frombuffer(bytes(96), "f4"), nl.RequestError, "writable"),
    ],
)
def test_a_wrong_out_is_refused_and_left_alone(out, error, message):
    with pytest.raises(error, match=message):
        STACK.fill(REGION, out)
    assert not np.any(out)


def test_overlapping_arrays_are_refused():
    memory = np.zeros(30, "f4")
    with pytest.raises(nl.RequestError, match="in use"):
        STACK.fill_outputs(REGION, {"height": memory[:24], "flat": memory[6:]})
    with pytest.raises(nl.RequestError, match="in use"):
        STACK.fill_points(memory.reshape(15, 2), memory[:15])


def test_overlaps_are_found_between_arrays_with_different_bases():
    memory = memoryview(bytearray(512))
    stack = nl.Stack({"a": nl.x() * nl.param("gain", 1, 0, 9), "b": nl.y()})
    region = nl.Region((1, 2), (4, 3))

    def at(start, count=12):
        return np.frombuffer(memory[4 * start :], "f4")[:count]

    points = at(40, 24).reshape(12, 2)
    for call in (
        lambda: stack.fill_outputs(region, {"a": at(0), "b": at(11)}),
        lambda: stack.fill_points(points, at(63)),
        lambda: stack.fill_points_outputs(points, {"b": at(29)}),
        lambda: stack.fill_points_outputs(points, {"a": at(2), "b": at(0)}),
        lambda: stack.fill_points_outputs(points, {"a": at(0)}, params={"gain": at(2)}),
    ):
        with pytest.raises(nl.RequestError, match="in use for"):
            call()
    assert not any(memory)

    # Arrays may touch, and inputs may overlap each other.
    stack.fill_points_outputs(points, {"a": at(28), "b": at(64)}, params={"gain": at(41)})
    stack.fill_outputs(region, {"a": at(0), "b": at(12)})
    assert_same_bits(at(0, 24).reshape(2, 3, 4), list(stack.fill_outputs(region).values()))


@pytest.mark.parametrize(
    "method",
    [
        "fill",
        "fill_outputs",
        "terrain",
        "mesh",
        "bounds",
        "explain",
        "cache_key",
        "shader_constants",
    ],
)
def test_a_region_must_be_one(method):
    with pytest.raises(TypeError, match=r"needs a Region.*not \(0, 0\)"):
        getattr(STACK, method)((0, 0))


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda: nl.Region((0, 0), (1, 1, 1)), nl.RegionError, "origin of a 3D region"),
        (lambda: nl.Region((0,), (1,)), nl.RegionError, "2 or 3 axes"),
        (lambda: nl.Region((0, 0), (-1, 1)), nl.RegionError, "a size must be from 0"),
        (lambda: nl.Region((0, 0), (1, 1), 0), nl.RegionError, "a step"),
        (lambda: nl.Region((3e9, 0), (1, 1)), nl.RegionError, "outside"),
        (lambda: nl.SphereRegion.equirectangular(0, (4, 2)), nl.RegionError, "radius"),
        (lambda: nl.SphereRegion.cube_tile(1, "up", 0, (0, 0), 5), nl.RegionError, "px"),
        (lambda: nl.SphereRegion.cube_tile(1, "px", 0, (0, 0), 4).coarser(), nl.RegionError, "2"),
        (lambda: STACK.fill_points([[0, np.nan]]), nl.RegionError, "NaN"),
        (lambda: STACK.fill_points(np.zeros((3, 4))), nl.RequestError, "2 or 3"),
        (lambda: STACK.fill_batch([REGION, REGION.padded(1)]), nl.RegionError, "one shape"),
        (lambda: STACK.fill_outputs(REGION, {"depth": None}), nl.RequestError, "depth"),
        (lambda: STACK.fill_batch([(0, 0)]), TypeError, "needs a Region"),
        (lambda: STACK.fill_batch(REGION), TypeError, "list of regions"),
        (lambda: STACK.fill_ids((0, 0), 4), TypeError, "needs a Region"),
        (lambda: STACK.scatter((0, 0), 4), TypeError, "needs a Region"),
        (lambda: STACK.mesh(nl.MeshRegion((0, 0))), TypeError, "needs a Region"),
        (lambda: STACK.mesh(nl.MeshRegion(REGION, [(1.0, 0, 0)])), TypeError, "neighbour"),
        (lambda: STACK.terrain(REGION, {"sky": 1}), TypeError, "must be a Terrain"),
        (lambda: STACK.fill_points_outputs([0, 0], params=[1]), TypeError, "params must map"),
        (lambda: STACK.with_param("gain", 10**400), nl.GraphError, "'gain' is too large"),
        (lambda: STACK.with_lod(None), TypeError, '"off" and "auto" must be a number'),
        (lambda: REGION.with_lod(None), TypeError, '"off" and "auto" must be a number'),
        (lambda: nl.SphereRegion.equirectangular(1, (4, 2)).with_lod(None), TypeError, '"off"'),
        (lambda: nl.SphereRegion.cube_tile(1, 0, 0, (0, 0), 5), TypeError, "a face"),
        (lambda: nl.Region((0, 0), 4), TypeError, "a size must be a list"),
        (lambda: nl.Terrain(height="1"), TypeError, "height must be a number"),
        (lambda: nl.Terrain(palette=6), TypeError, "list of colours"),
    ],
)
def test_mistakes(mistake, error, message):
    with pytest.raises(error, match=message):
        mistake()


def test_other_threads_run_during_a_fill():
    """With this interval, the other thread runs only if the GIL is given up."""
    go, ran = threading.Event(), threading.Event()
    thread = threading.Thread(target=lambda: go.wait() and ran.set())
    region, out = nl.Region((0, 0), (64, 64)), np.empty((64, 64), "f4")
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread.start()
        go.set()
        assert any(STACK.fill(region, out) is out and ran.is_set() for _ in range(10_000))
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_a_forked_process_does_not_wait_for_the_parents_threads():
    program = """
import multiprocessing, noiseloom as nl
stack, region = nl.noise(fractal="fbm").compile(), nl.Region((0, 0), (512, 512))
field = stack.fill(region)
with multiprocessing.get_context("fork").Pool(1) as pool:
    assert (pool.apply_async(stack.fill, [region]).get(100) == field).all()
"""
    subprocess.run([sys.executable, "-c", program], check=True)
