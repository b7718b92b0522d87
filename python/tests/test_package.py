"""The package as it is installed: its command, its docstrings and its keywords."""

import importlib.metadata
import inspect
import subprocess
import sys
from pathlib import Path

import cellsweep


def test_the_installed_command_is_the_same_as_cargos(command):
    script = Path(sys.executable).with_name("cellsweep")
    for words in ("--help", "--version", "run --preset stocked --seed 7"):
        assert subprocess.check_output([script, *words.split()], text=True) == command(words)
    refused = subprocess.run([script, "run", "nothing.json"], capture_output=True, text=True)
    assert refused.returncode == 2 and refused.stderr.startswith("error: nothing.json")
    assert command("--version").split() == ["cellsweep", cellsweep.__version__]


def test_it_requires_nothing_and_has_one_wheel_for_all_pythons():
    distribution = importlib.metadata.distribution("cellsweep")
    assert not distribution.requires and "Tag: cp310-abi3-" in distribution.read_text("WHEEL")
    assert {"py.typed", "_native.pyi"} <= {file.name for file in distribution.files}


def test_every_parameter_of_the_library_is_a_typed_and_described_keyword():
    keywords = set(cellsweep.Parameters.__annotations__) - set(cellsweep.Options.__annotations__)
    assert keywords == set(cellsweep.Scenario(1).parameters) - {"name"} | {"size", "preset", "as_loaded", "in_play"}
    assert [
        keyword for keyword in keywords if keyword not in cellsweep.Parameters.__doc__ + cellsweep.Settings.__doc__
    ] == []


def test_everything_public_has_a_docstring():
    for name in set(cellsweep.__all__) - {"__version__"}:
        thing = getattr(cellsweep, name)
        members = [member for key, member in vars(thing).items() if not key.startswith("_")]
        described = [
            thing,
            *(member for member in members if inspect.isfunction(member) or isinstance(member, property)),
        ]
        # A dataclass without a docstring gets its signature as one.
        assert all(one.__doc__ and not one.__doc__.startswith(f"{name}(") for one in described), name
