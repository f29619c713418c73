"""The exceptions of the package."""

from pathlib import Path


class Error(ValueError):
    """The base of all others. A call that raises one has written nothing to its `out`."""


class GraphError(Error):
    """A node's setting, a name, a parameter's value or a grid of data is wrong."""


class FileError(Error):
    """A stack file does not load. `path`, `line` and `column` are where, as far as is known."""

    def __init__(
        self,
        message: str,
        path: Path | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(message)
        self.path = path
        self.line = line
        self.column = column


class ArtifactError(Error):
    """An artifact is damaged, too large, or from a later release."""


class CompileError(Error):
    """The graph is valid, but cannot be compiled."""


class RegionError(Error):
    """A region, map or point is not valid, or the stack is not defined there."""


class RequestError(Error):
    """Another argument is wrong, such as an `out` array, a palette or a ray."""


class StoreError(Error):
    """A bake cannot use the folder that it was given."""
