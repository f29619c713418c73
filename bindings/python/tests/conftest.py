import os
import subprocess
from pathlib import Path

import pytest
from support import ROOT


@pytest.fixture(scope="session")
def cli():
    """Runs the Rust program, whose values are the reference."""
    program = Path(os.environ.get("NOISELOOM_CLI", ROOT / "target/debug/noiseloom"))
    assert program.exists(), "run `cargo build -p noiseloom-cli`, or set NOISELOOM_CLI"
    return lambda *arguments: subprocess.run([program, *map(str, arguments)], check=True)


@pytest.fixture(scope="session")
def client():
    from noiseloom.dask import local_client

    with local_client(2) as client:
        yield client
