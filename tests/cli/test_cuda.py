"""`make cuda` runs these, since they need its module."""

import ctypes
import shutil
import subprocess

import numpy as np
import pytest

RUN = ("run", "net.py", "--params", "weights.npz", "--input", "x.npy", "--device", "cuda")


def has_driver():
    try:
        ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    return True


def test_the_program_links_nothing_of_cuda(cli):
    if not shutil.which("ldd"):
        pytest.skip("there is no ldd")
    libraries = subprocess.check_output(["ldd", cli.path], text=True)
    names = [line.split()[0] for line in libraries.splitlines()]
    assert "libc.so.6" in names
    assert not [name for name in names if name.startswith(("libcu", "libnv", "libshapewright"))]


@pytest.mark.skipif(has_driver(), reason="there is an NVIDIA driver")
def test_says_that_the_driver_is_missing(cli):
    done = cli(*RUN, status=2)
    assert done.stderr == "error: there is no NVIDIA driver: libcuda.so.1 is missing\n"


@pytest.mark.skipif(not has_driver(), reason="there is no NVIDIA driver")
@pytest.mark.parametrize(("precision", "tolerance"), [("fp32", 1e-6), ("fp16", 1e-2)])
def test_gives_numpys_outputs(cli, in_numpy, precision, tolerance):
    cli(*RUN, "--precision", precision, "--output-dir", "out")
    expected = in_numpy(np.load("x.npy"))
    np.testing.assert_allclose(np.load("out/prob_output.npy"), expected, atol=tolerance)
