"""The base of `Node`."""


class CatalogueMethods:
    """Gets a method for each type of node that reads another, when `nodes` is imported."""

    __slots__ = ()
