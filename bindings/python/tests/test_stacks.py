"""Loading, settings and pickling."""

import pickle
import subprocess
import sys

import noiseloom as nl
import numpy as np
import pytest
from support import STACKS, assert_same_bits, load, with_everything

LIBRARY = 'version = 1\nnodes.hills = { type = "noise", frequency = 0.1 }'
IMPORTER = """version = 1
output = "height"
imports.lib = "lib.toml"
params.gain = { default = 1, range = [0, 9] }
nodes.mask = { type = "data", name = "mask", size = [2, 1], spacing = 8 }
nodes.height = { type = "expr", value = "lib.hills * gain + mask" }
"""
REGION = nl.Region((1, 2), (9, 5))


def test_a_pickle_needs_no_file_in_another_process(tmp_path):
    files = {tmp_path / "lib.toml": LIBRARY, tmp_path / "main.toml": IMPORTER}
    for path, text in files.items():
        path.write_text(text)
    stack = nl.Stack.load(tmp_path / "main.toml").with_seed(2**64 - 2).with_param("gain", 0.3)
    stack = stack.with_data("mask", [[-1, 0.7]]).with_lod(3).with_plane("yz")
    for path in files:
        path.unlink()
    program = (
        "import pickle, sys\n"
        "stack, region = pickle.load(sys.stdin.buffer)\n"
        "sys.stdout.buffer.write(stack.fill(region).tobytes())"
    )
    found = subprocess.check_output(
        [sys.executable, "-c", program], input=pickle.dumps((stack, REGION))
    )
    assert found == stack.fill(REGION).tobytes()


def test_a_pickle_keeps_whether_the_plane_was_chosen():
    stack = nl.Stack({"wall": nl.noise(), "ground": nl.noise().on_xz()})
    copies = pickle.loads(pickle.dumps([stack, stack.with_plane("xy").with_seed(1)]))
    assert [copy.outputs("ground").plane for copy in copies] == ["xz", "xy"]


def test_regions_pickle_exactly():
    far = nl.Region.chunk((300_000_001, -7), 33, 0.1).with_lod(2)
    tile = nl.SphereRegion.cube_tile(100, "py", 30, (5, 2**29), 5).padded(1).with_lod("auto")
    assert far != nl.Region(far.origin, far.size, far.step).with_lod(2)
    for region in far, tile:
        assert {pickle.loads(pickle.dumps(region))} == {region}


def test_text_takes_its_imports_from_a_dict():
    stack = nl.Stack.from_toml(IMPORTER, {"lib.toml": LIBRARY})
    assert (stack.params, stack.param_ranges) == ({"gain": 1}, {"gain": (0, 9)})
    assert stack.data_shapes == {"mask": (1, 2)}
    with pytest.raises(nl.FileError, match="not among the `imports`"):
        nl.Stack.from_toml(IMPORTER)


def test_a_file_from_windows(tmp_path):
    text = (STACKS / "climate.toml").read_text()
    (tmp_path / "é.toml").write_text(text, "utf-8-sig", newline="\r\n")
    assert nl.Stack.load(tmp_path / "é.toml").fingerprint == load("climate").fingerprint


def test_a_fault_in_a_file_has_its_place(tmp_path):
    path = tmp_path / "bad.toml"
    path.write_text('version = 1\noutput = "a"\nnodes.a = { type = "nose" }')
    with pytest.raises(nl.FileError, match="nose") as raised:
        nl.Stack.load(path)
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.path, error.line, error.column) == (path, 3, 20)


def test_settings_leave_the_original_alone():
    stack = with_everything()
    before, key = stack.fill(REGION), stack.cache_key(REGION)
    changed = [
        stack.with_seed(1),
        stack.with_param("gain", 2),
        stack.with_data("ramp", np.ones(6)),
        stack.with_lod(9),
        stack.with_plane("yz"),
    ]
    for other in changed:
        assert not np.array_equal(other.fill(REGION), before)
        assert other.cache_key(REGION) != key
    assert_same_bits(stack.with_threads("one").fill(REGION), before)


def test_what_a_stack_tells():
    stack = nl.Stack({"a": nl.noise().named("hills") * 2}, ranges={"a": (-1, 3)}, nyquist=4)
    assert (stack.bounds(), stack.image_range()) == ((-2, 2), (-1, 3))
    assert (stack.seed, stack.lod, stack.radius) == (0, "off", None)
    assert "nyquist = 4" in stack.to_toml()
    assert "hills" in stack.explain(REGION)
    assert stack.shader_constants(REGION)[[1, 3, 12, 13]].tolist() == [1, 2, 9, 5]
    low, high = nl.x().compile().bounds(REGION)
    assert 0.9 < low <= 1
    assert 9 <= high < 9.1


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda it: it.with_seed(-1), nl.GraphError, "a seed must be from 0 to"),
        (lambda it: it.with_seed(1.5), TypeError, "whole number"),
        (lambda it: it.with_param("gain", 10), nl.GraphError, "from 0 to 9"),
        (lambda it: it.with_param("gian", 1), nl.GraphError, 'it has "gain"'),
        (lambda it: it.with_data("ramp", np.ones((3, 2))), nl.GraphError, r"shape \(2, 3\)"),
        (lambda it: it.with_data("ramp", np.full(6, np.nan)), nl.GraphError, "NaN"),
        (lambda it: it.with_lod("on"), nl.RegionError, "level of detail"),
        (lambda it: it.with_lod(-1), nl.RegionError, "level of detail"),
        (lambda it: it.with_plane("xx"), nl.GraphError, "xy, xz, yz"),
        (lambda it: it.with_threads(4), nl.RequestError, "pool"),
        (lambda it: it.outputs("depth"), nl.GraphError, "no output"),
        (lambda it: it.to_shader("msl"), nl.RequestError, "wgsl"),
        (lambda it: it.to_shader("glsl", "a b"), nl.RequestError, "prefix"),
        (lambda it: it.from_artifact(it.to_artifact()[:-1]), nl.ArtifactError, "damaged"),
        (lambda it: it.from_artifact(it.to_artifact()).fill(REGION), nl.GraphError, "no values"),
        (lambda it: it.load("missing.toml"), FileNotFoundError, "missing.toml"),
    ],
)
def test_mistakes(mistake, error, message):
    with pytest.raises(error, match=message):
        mistake(with_everything())
