"""Tests with the real tools that users put around cellsweep. CELLSWEEP names the binary; .ci/run installs the rest."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    """A fresh working folder with a copy of data/, and cellsweep on the PATH."""
    binary = Path(os.environ.get("CELLSWEEP", ROOT / "target/release/cellsweep")).resolve()
    monkeypatch.setenv("PATH", f"{binary.parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "data", "data")


@pytest.fixture
def shell():
    def run(command):
        done = subprocess.run(["bash", "-euo", "pipefail", "-c", command], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture
def page_text():
    return lambda name: (ROOT / name).read_text()
