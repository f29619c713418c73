"""Nodes, and the operators that combine them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

import numpy as np

from . import _native
from ._methods import CatalogueMethods

if TYPE_CHECKING:
    from ._stack import Stack


class Node(CatalogueMethods):
    """A value at every position. A node that is used twice is computed once.

    Nodes and numbers combine with `+ - * / % **`. `< <= > >= == !=` give a node of 1 or 0.
    """

    __slots__ = ("_handle",)
    # Makes a NumPy number on the left of an operator leave the work to the node.
    __array_ufunc__ = None

    def __init__(self, handle: _native.Node) -> None:
        self._handle = handle

    def compile(self) -> Stack:
        """The stack with this node as its one output."""
        from ._stack import Stack

        return Stack._of(_native.Stack.compile_node(self._handle))

    def named(self, name: str) -> Node:
        """Names the node in errors and in saved files. No value depends on it."""
        return Node(self._handle.named(name))

    def on_xz(self) -> Node:
        """Evaluates as 2D noise on the ground plane: a heightmap."""
        return build("restrict", source=self, plane="xz")

    def __add__(self, other: Input) -> Node:
        return build("add", a=self, b=other)

    def __radd__(self, other: Input) -> Node:
        return build("add", a=other, b=self)

    def __sub__(self, other: Input) -> Node:
        return build("subtract", a=self, b=other)

    def __rsub__(self, other: Input) -> Node:
        return build("subtract", a=other, b=self)

    def __mul__(self, other: Input) -> Node:
        return build("multiply", a=self, b=other)

    def __rmul__(self, other: Input) -> Node:
        return build("multiply", a=other, b=self)

    def __truediv__(self, other: Input) -> Node:
        return build("divide", a=self, b=other)

    def __rtruediv__(self, other: Input) -> Node:
        return build("divide", a=other, b=self)

    def __mod__(self, other: Input) -> Node:
        return build("modulo", a=self, b=other)

    def __rmod__(self, other: Input) -> Node:
        return build("modulo", a=other, b=self)

    def __pow__(self, other: Input) -> Node:
        return build("power", base=self, exponent=other)

    def __rpow__(self, other: Input) -> Node:
        return build("power", base=other, exponent=self)

    def __neg__(self) -> Node:
        return build("negate", value=self)

    def __abs__(self) -> Node:
        return build("abs", value=self)

    def __lt__(self, other: Input) -> Node:
        return build("less", a=self, b=other)

    def __le__(self, other: Input) -> Node:
        return build("less_or_equal", a=self, b=other)

    def __gt__(self, other: Input) -> Node:
        return build("less", a=other, b=self)

    def __ge__(self, other: Input) -> Node:
        return build("less_or_equal", a=other, b=self)

    def __eq__(self, other: Input) -> Node:  # type: ignore[override]
        return build("equal", a=self, b=other)

    def __ne__(self, other: Input) -> Node:  # type: ignore[override]
        return build("not_equal", a=self, b=other)

    __hash__ = object.__hash__

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "a node is not true or false, as it has a value at each position; "
            "use its methods `select`, `min` and `max`"
        )


Input: TypeAlias = Node | float | np.floating[Any] | np.integer[Any]
"""What an input of a node takes."""


def _plain(value: object) -> object:
    """The value in the few types that the extension reads. A key that is `None` is left out."""
    if isinstance(value, Node):
        return value._handle
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist())
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items() if item is not None}
    if isinstance(value, Sequence) and not isinstance(value, str | bytes):
        return [_plain(item) for item in value]
    return value


def build(type_name: str, /, **values: object) -> Node:
    """A node of the type with this name, from the values of its keys."""
    return Node(_native.build(type_name, _plain(values)))
