"""A function for each type of node in the catalogue."""

from . import _builders

__all__ = _builders.define_all(globals())
