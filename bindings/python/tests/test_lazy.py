import noiseloom as nl
import pytest
from noiseloom.dask import array, arrays
from support import assert_same_bits, with_everything

STACK = with_everything()


@pytest.mark.parametrize(
    ("region", "chunk"),
    [
        (nl.Region.chunk((300_000_001, -7), 11, 0.1), (4, 5)),
        (nl.Region((1, 2, 3), (7, 5, 3), 4), (4, 2, 2)),
        (nl.Region((0, 0), (0, 3)), None),
        (nl.SphereRegion.equirectangular(90, (14, 7)), (5, 4)),
        (nl.SphereRegion.cube_tile(90, "ny", 2, (1, 2), 9).padded(1), (5, 4)),
    ],
)
def test_a_lazy_array_is_the_filled_one(region, chunk, client):
    lazy = arrays(STACK, region, chunk=chunk)
    for name, expected in STACK.fill_outputs(region).items():
        assert_same_bits(lazy[name].compute(scheduler=client), expected)
    found = array(STACK, region, chunk=chunk).compute(scheduler="threads")
    assert_same_bits(found, STACK.fill(region))


def test_a_slice_computes_only_its_chunks():
    world = nl.Region((0, 0), (200_000, 200_000))
    found = array(STACK, world)[15_000:15_002, 1023:1026].compute(scheduler="sync")
    assert_same_bits(found, STACK.fill(world.subregion((1023, 15_000), (3, 2))))


def test_different_arrays_have_different_names():
    region = nl.Region((0, 0), (4, 4))
    stacks = [STACK, STACK.with_seed(1), STACK.with_data("ramp", [0] * 6), STACK.with_lod(7)]
    names = {array(it, own).name for it in stacks * 2 for own in (region, region.with_lod(2))}
    assert len(names) == 8
