"""Every type of node as data, for tools that list nodes or build them by name."""

import functools
from dataclasses import dataclass
from typing import Any

from . import _native
from ._node import build as build


@dataclass(frozen=True)
class Key:
    """An input or a setting of a type of node."""

    name: str
    help: str
    kind: str
    """The form of its value, such as `input`, `number` or `keyword`."""
    takes: str
    """Its values in words, with their limits."""
    is_required: bool
    default: object
    """`None` if it has none."""
    condition: str | None
    """What it needs before it may be given."""
    keywords: tuple[str, ...]
    """Those of the kind `keyword`, with their aliases."""
    keys: tuple["Key", ...]
    """Those of each table of the kind `tables`."""


@dataclass(frozen=True)
class NodeType:
    """A type of node, such as `noise` or `clamp`."""

    name: str
    group: str
    help: str
    keys: tuple[Key, ...]


def _keys(described: list[dict[str, Any]]) -> tuple[Key, ...]:
    return tuple(
        Key(**{**key, "keywords": tuple(key["keywords"]), "keys": _keys(key["keys"])})
        for key in described
    )


@functools.cache
def node_types() -> tuple[NodeType, ...]:
    """Every type of node."""
    return tuple(NodeType(**{**it, "keys": _keys(it["keys"])}) for it in _native.node_types())
