"""The plane in which each output of a stack is sampled."""

from .._regions import Region, SphereRegion
from .._stack import Plane, Stack


def output_planes(stack: Stack, region: Region | SphereRegion) -> dict[str, Plane]:
    """The plane that was chosen, or else each output's own. Only a 2D `Region` has any."""
    if isinstance(region, SphereRegion) or len(region.size) == 3:
        return {}
    return {name: stack.outputs(name).plane for name in stack.output_names}


def by_plane(planes: dict[str, Plane]) -> dict[Plane, list[str]]:
    """The names of the outputs in each plane."""
    return {
        plane: [name for name, own in planes.items() if own == plane] for plane in planes.values()
    }


def passes(stack: Stack, planes: dict[str, Plane]) -> list[Stack]:
    """A stack for each plane, of the outputs in it. They use one thread, as Dask has the rest."""
    stack = stack.with_threads("one")
    if set(planes.values()) <= {stack.plane}:
        return [stack]
    return [stack.outputs(*names).with_plane(plane) for plane, names in by_plane(planes).items()]
