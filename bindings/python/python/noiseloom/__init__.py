"""Procedural noise compiled to SIMD, with the bits that the Rust library gives.

Each type of node is a function here, such as `noise`. Nodes combine with operators, and compile to
a `Stack`, which fills NumPy arrays. `noiseloom.dask` has lazy arrays and bakes.
"""

import builtins as _builtins
import os as _os
import typing as _typing

from . import _native
from . import catalogue as catalogue
from ._node import Input as Input
from ._node import Node as Node
from ._regions import Lod as Lod
from ._regions import Region as Region
from ._regions import SphereRegion as SphereRegion
from ._stack import Stack as Stack
from ._surface import Hits as Hits
from ._surface import Mesh as Mesh
from ._surface import MeshRegion as MeshRegion
from ._surface import RingChunk as RingChunk
from ._surface import ScatteredPoints as ScatteredPoints
from ._surface import rings_around as rings_around
from ._voxels import Bricks as Bricks
from ._voxels import Terrain as Terrain
from .errors import ArtifactError as ArtifactError
from .errors import CompileError as CompileError
from .errors import Error as Error
from .errors import FileError as FileError
from .errors import GraphError as GraphError
from .errors import RegionError as RegionError
from .errors import RequestError as RequestError
from .errors import StoreError as StoreError
from .nodes import *  # noqa: F403

__version__ = _native.VERSION

if not _typing.TYPE_CHECKING:
    # `import *` must not put the nodes `min`, `max` and `abs` in place of Python's own.
    __all__ = [name for name in dir() if name[0] != "_" and not hasattr(_builtins, name)]

if hasattr(_os, "register_at_fork"):
    _os.register_at_fork(after_in_child=_native.leave_thread_pool)
