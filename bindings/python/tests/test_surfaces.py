import noiseloom as nl
import numpy as np
import pytest

BALL = (-nl.distance(radius=10)).compile()
SLOPE = (nl.x() * 0.5 - nl.y() + 0.25).compile()
CUBE = nl.Region((0, 0, 0), (8, 8, 8))


def test_rays_broadcast_and_may_miss():
    hits = BALL.raycast([[50, 0, 0], [50, 20, 0], [0, 0, 0]], (-2, 0, 0), 100)
    assert hits.found.tolist() == [True, False, True]
    assert hits.enters.tolist() == [True, False, False]
    np.testing.assert_allclose(hits.distances, [40, np.nan, 10], atol=1e-3)
    np.testing.assert_allclose(hits.positions, [[10, 0, 0], [np.nan] * 3, [-10, 0, 0]], atol=1e-3)
    np.testing.assert_allclose(hits.normals, [[1, 0, 0], [np.nan] * 3, [-1, 0, 0]], atol=1e-3)
    assert not BALL.raycast((50, 0, 0), (-1, 0, 0), 30).found


def test_ground_on_a_plane_and_on_a_planet():
    hits = SLOPE.ground([[4, 99, 1], [-8, 0, 0]], -20, 20)
    np.testing.assert_allclose(hits.positions, [[4, 2.25, 1], [-8, -3.75, 0]], atol=1e-3)
    hits = BALL.ground((0, 3, 4), 5, 20, centre=(0, 0, 0))
    np.testing.assert_allclose(hits.positions, [0, 6, 8], atol=1e-3)


def test_bricks_decode_to_the_cells_of_the_density():
    bricks = SLOPE.terrain(CUBE, nl.Terrain(amplitude=1, vertical_scale=0))
    copy = nl.Bricks.from_bytes(bricks.to_bytes(), 8)
    assert copy.state == "mixed"
    np.testing.assert_array_equal(copy.materials(), SLOPE.fill(CUBE) > 0)


def test_ids_fill_out():
    out = np.zeros(CUBE.shape, np.uint16)
    assert nl.x().compile().fill_ids(CUBE, 4, out) is out
    assert out[0, 0].tolist() == [0, 1, 2, 3, 3, 3, 3, 3]


def test_nothing_to_find_gives_empty_arrays():
    sky = nl.Region((0, 99, 0), (4, 4, 4))
    mesh, points = SLOPE.mesh(sky), SLOPE.scatter(sky, 2)
    assert (mesh.state, mesh.positions.shape, mesh.triangles.shape) == ("empty", (0, 3), (0, 3))
    assert (len(points), points.positions.shape, points.values) == (0, (0, 3), {})


def test_rings_and_coarser_neighbours_change_the_seams():
    stack = (nl.noise(frequency=0.1) * 2 + 2 - nl.y()).compile()
    chunks = nl.rings_around((0, 0, 0), side=4, levels=2)
    assert len(set(chunks) & set(nl.rings_around((1, 0, 0), side=4, levels=2))) == 405
    (edge,) = (it for it in chunks if (it.level, it.index) == (0, (3, 0, 0)))
    ways = [(1, y, z) for y in (-1, 0, 1) for z in (-1, 0, 1)]
    ring, seamed, plain = stack.meshes([edge, nl.MeshRegion(edge.region, ways), edge.region])
    assert ring.vertices.tobytes() == seamed.vertices.tobytes() != plain.vertices.tobytes()


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: BALL.raycast((0, 0, 0), (0, 0, 0), 1), "direction"),
        (lambda: BALL.raycast((0, 0), (1, 0, 0), 1), "origins need x, y and z"),
        (lambda: BALL.ground((0, 0, 0), 5, 1), "range"),
        (lambda: BALL.mesh(nl.Region((0, 0), (4, 4))), "3D region"),
        (lambda: BALL.mesh(nl.MeshRegion(CUBE, [(2, 0, 0)])), "neighbour"),
        (lambda: BALL.terrain(CUBE.padded(1)), "power of two"),
        (lambda: BALL.fill_ids(CUBE, 300, np.zeros(512, np.uint8)), "256 entries"),
        (lambda: BALL.scatter(CUBE, 0), "spacing"),
        (lambda: nl.Bricks.from_bytes(b"", 8), "cut short"),
        (lambda: nl.Bricks.from_bytes(b"", -8), "a side must be from 0"),
        (lambda: nl.Bricks.from_bytes(b"", 8, -1), "number of materials"),
        (lambda: nl.Terrain(sky=300), "sky must be from 0 to 255, not 300"),
        (lambda: nl.Terrain(palette=[(0, 0, 256)]), "palette must be from 0 to 255"),
        (lambda: nl.Terrain(palette=[(0, 0)]), "red, green and blue"),
        (lambda: nl.rings_around((0, 0, 0), side=4, levels=-1), "levels must be from 0"),
        (lambda: nl.rings_around((0, 0, 0), side=-4, levels=1), "side must be from 0"),
        (lambda: nl.rings_around((0, 0, 0), side=4, levels=1, reach=-1), "reach must be from 0"),
        (lambda: nl.rings_around((0, 0), side=4, levels=1), "x, y and z"),
    ],
)
def test_mistakes(mistake, message):
    with pytest.raises(nl.Error, match=message):
        mistake()
