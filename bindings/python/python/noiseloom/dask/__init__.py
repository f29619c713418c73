"""Stacks as lazy Dask arrays, and bakes into Zarr stores. It needs the extra `dask`."""

try:
    from ._arrays import array, arrays
    from ._bake import BakeReport, bake
    from ._cluster import local_client
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"{error}; install noiseloom with its extra, as `noiseloom[dask]`", name=error.name
    ) from error

__all__ = ["BakeReport", "array", "arrays", "bake", "local_client"]
