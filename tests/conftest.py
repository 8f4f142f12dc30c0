"""Fixtures for the tests that drive the command-line program."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parent.parent


class Cli:
    """The program at $SHAPEWRIGHT, or else build/bin/shapewright."""

    path = Path(os.environ.get("SHAPEWRIGHT", ROOT / "build/bin/shapewright")).resolve()

    def __call__(self, *arguments, status=0, **options):
        """Runs it, and checks the exit status unless that is None."""
        done = subprocess.run(
            [self.path, *map(str, arguments)],
            capture_output=True,
            encoding="utf-8",
            timeout=300,
            **options,
        )
        assert status in (None, done.returncode), f"exit status {done.returncode}: {done.stderr}"
        return done

    def infer(self, model, *arguments, shapes=None, status=0):
        """The JSON report. `shapes` maps names to sequences of numbers and named sizes."""
        given = [f"--shape={k}=({','.join(map(str, v))})" for k, v in (shapes or {}).items()]
        return json.loads(self("infer", model, "--json", *given, *arguments, status=status).stdout)

    def run(self, model, folder, inputs, *arguments):
        """Runs the model on a dict of arrays, working in `folder`. Gives its outputs by name."""
        given = []
        for position, (name, array) in enumerate(inputs.items()):
            np.save(folder / f"input{position}.npy", array)
            given.append(f"--input={name}={folder}/input{position}.npy")
        self("run", model, "--output-dir", folder / "outputs", *given, *arguments)
        outputs = {}
        for file in (folder / "outputs").iterdir():
            outputs[file.stem] = np.load(file)
            file.unlink()
        return outputs


@pytest.fixture(scope="session")
def cli():
    assert Cli.path.exists(), f"{Cli.path} is not built"
    return Cli()


@pytest.fixture(scope="session")
def root():
    """The repository."""
    return ROOT


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's models. Tests that need it are skipped where it is absent."""
    folder = ROOT.parent / "shared"
    if not (folder / "models").is_dir():
        pytest.skip(f"{folder} is absent")
    return folder


@pytest.fixture(scope="session")
def symbol_file(shared):
    """Finds one of those models by its name."""
    return lambda name: shared / f"models/mxnet/{name}-symbol.json"
