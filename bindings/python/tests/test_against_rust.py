"""Every kind of result has the bits that the Rust program writes."""

import csv
import json
import struct

import noiseloom as nl
import numpy as np
import pytest
from support import ROOT, STACKS, assert_same_bits, load


@pytest.fixture
def render(cli, tmp_path):
    def render(stack, flags):
        cli("render", stack, *flags.split(), "-o", tmp_path / "out.npy")
        return np.load(tmp_path / "out.npy")

    return render


@pytest.mark.parametrize("path", sorted(STACKS.glob("*.toml")), ids=lambda path: path.stem)
def test_each_example_stack_far_from_the_origin(path, render):
    found = nl.Stack.load(path).fill(nl.Region((-2e6, 3e5), (19, 7), 3.1))
    assert_same_bits(found, render(path, "--size 19x7 --origin -2e6,3e5 --step 3.1"))


def test_a_volume_with_every_setting(render):
    stack = load("climate", "moisture").with_seed(2**64 - 1).with_param("sea_level", -39.1)
    found = stack.with_lod(60).fill(nl.Region((5, -6, 2e9), (9, 4, 3), 70))
    flags = f"--output moisture --seed {2**64 - 1} --set sea_level=-39.1 --lod 60"
    flags += " --size 9x4x3 --origin 5,-6,2e9 --step 70"
    assert found.std() > 0
    assert_same_bits(found, render(STACKS / "climate.toml", flags))


def test_a_released_artifact_and_one_of_ours(render, tmp_path):
    released = ROOT / "tests/released/1.0/exported.noiseloom"
    region, stack = nl.Region((0, 0, 0), (5, 4, 3), 9), nl.Stack.load(released)
    assert_same_bits(stack.fill(region), render(released, "--size 5x4x3 --step 9"))
    ours = tmp_path / "ours.noiseloom"
    ours.write_bytes(stack.with_seed(99).to_artifact())
    assert_same_bits(stack.with_seed(99).fill(region), render(ours, "--size 5x4x3 --step 9"))


def test_a_composed_graph_with_data(render, tmp_path):
    values = np.random.default_rng(1).uniform(-1, 1, (3, 5))
    np.save(tmp_path / "mask.npy", values)
    stack = (nl.data("mask", (5, 3), spacing=4) * nl.noise(basis="perlin")).compile()
    (tmp_path / "stack.toml").write_text(stack.to_toml())
    expected = render(tmp_path / "stack.toml", f"--size 20x12 --data mask={tmp_path}/mask.npy")
    assert_same_bits(stack.with_data("mask", values).fill(nl.Region((0, 0), (20, 12))), expected)


def test_planet_maps(render):
    stack, path = load("planet", "height"), STACKS / "planet.toml"
    globe = nl.SphereRegion.equirectangular(stack.radius, (64, 32)).subregion((40, 3), (9, 5))
    flags = "--output height --projection equirectangular --size 64x32 --window 40,3,9,5"
    assert_same_bits(stack.fill(globe), render(path, flags))
    tile = nl.SphereRegion.cube_tile(stack.radius, "nz", 3, (7, 2), 9)
    flags = "--output height --projection cube --face nz --level 3 --tile 7,2 --size 9x9"
    assert_same_bits(stack.fill(tile), render(path, flags))


@pytest.mark.parametrize(("palette", "flag"), [(5, "u8"), (300, "u16")])
def test_ids(palette, flag, render):
    found = load("blocks").fill_ids(nl.Region((800, -64, 0), (5, 32, 3), 4), palette)
    flags = f"--size 5x32x3 --origin 800,-64,0 --step 4 --ids {flag} --palette {palette}"
    assert len(np.unique(found)) > 1
    assert_same_bits(found, render(STACKS / "blocks.toml", flags))


@pytest.mark.parametrize(
    ("name", "terrain", "flags"),
    [
        ("terrain", None, ""),
        (
            "strata",
            nl.Terrain(amplitude=1, height=2, vertical_scale=0, palette=[(1, 2, 3), (4, 5, 6)]),
            "--amplitude 1 --height 2 --vertical-scale 0 --palette 010203,040506",
        ),
    ],
)
def test_bricks(name, terrain, flags, cli, tmp_path):
    flags += f" --side 16 --origin 0,-64,0 --step 8 -o {tmp_path}/out.bricks"
    cli("terrain", STACKS / f"{name}.toml", *flags.split())
    bricks = load(name).terrain(nl.Region((0, -64, 0), (16, 16, 16), 8), terrain)
    assert bricks.state == "mixed"
    assert bricks.to_bytes() == (tmp_path / "out.bricks").read_bytes()


def test_a_mesh(cli, tmp_path):
    flags = f"--size 6x16x5 --origin 0,-64,0 --step 8 -o {tmp_path}/out.glb"
    cli("mesh", STACKS / "strata.toml", *flags.split())
    glb = (tmp_path / "out.glb").read_bytes()
    (length,) = struct.unpack_from("<I", glb, 12)
    document, binary = json.loads(glb[20 : 20 + length]), glb[28 + length :]

    def read(number, dtype, width):
        accessor = document["accessors"][number]
        view = document["bufferViews"][accessor["bufferView"]]
        offset = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        strides = view.get("byteStride", 4 * width), 4
        return np.ndarray((accessor["count"], width), dtype, binary, offset, strides)

    mesh = load("strata").mesh(nl.Region((0, -64, 0), (6, 16, 5), 8))
    primitive = document["meshes"][0]["primitives"][0]
    attributes = primitive["attributes"]
    assert mesh.origin == (0, -64, 0)
    assert_same_bits(mesh.positions, read(attributes["POSITION"], "f4", 3))
    assert_same_bits(mesh.normals, read(attributes["NORMAL"], "f4", 3))
    assert_same_bits(mesh.attributes["material"], read(attributes["_MATERIAL"], "f4", 1)[:, 0])
    assert_same_bits(mesh.triangles, read(primitive["indices"], "u4", 1).reshape(-1, 3))


@pytest.mark.parametrize(
    ("name", "region", "density", "flags"),
    [
        ("climate", nl.Region((0, 0), (90, 60)), "moisture", "--size 90x60 --density moisture"),
        ("strata", nl.Region((0, -70, 0), (30, 140, 30)), None, "--size 30x140x30 --origin 0,-70"),
    ],
)
def test_scatter(name, region, density, flags, cli, tmp_path):
    flags += f" --spacing 8 --scatter-seed 3 -o {tmp_path}/out.csv"
    cli("scatter", STACKS / f"{name}.toml", *flags.split())
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    points = load(name).scatter(region, 8, density=density, seed=3)
    columns = dict(zip("xyz", points.positions.T, strict=False), id=points.ids)
    if len(region.size) == 3:
        columns |= zip(["nx", "ny", "nz"], points.normals.T, strict=True)
    columns |= points.values
    assert len(points) > 3
    assert list(columns) == list(rows[0])
    for key, found in columns.items():
        assert_same_bits(found, np.array([row[key] for row in rows]).astype(found.dtype))


@pytest.mark.parametrize("language", ["glsl", "wgsl", "hlsl"])
@pytest.mark.parametrize(("dimensions", "compute"), [(2, False), (3, False), (2, True), (3, True)])
def test_shaders(language, dimensions, compute, cli, tmp_path):
    flags = ["--plane=xy"] * (dimensions == 2) + ["--compute"] * compute
    path = tmp_path / f"out.{language}"
    cli("export", STACKS / "fbm-value.toml", "--prefix", "hills", *flags, "-o", path)
    text = load("fbm-value").to_shader(language, "hills", dimensions=dimensions, compute=compute)
    assert text == path.read_text()
