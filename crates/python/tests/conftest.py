import os
import subprocess

import numpy as np
import pytest

import gpuvision as gv


@pytest.fixture(autouse=True)
def no_preferred_device(monkeypatch):
    monkeypatch.delenv("GPUVISION_DEVICE", raising=False)


@pytest.fixture
def gpu():
    if "cuda:0" not in gv.devices():
        pytest.skip("needs a CUDA device")
    return "cuda:0"


@pytest.fixture(params=["cpu", "gpu"])
def device(request):
    return "cpu" if request.param == "cpu" else request.getfixturevalue("gpu")


@pytest.fixture
def command(tmp_path):
    """Run the program that GPUVISION names, in a folder that holds these arrays as NAME.npy."""
    program = os.path.abspath(os.environ["GPUVISION"])

    def run(line, **arrays):
        for name, array in arrays.items():
            np.save(tmp_path / name, array)
        done = subprocess.run(
            [program, *line.split()], cwd=tmp_path, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
