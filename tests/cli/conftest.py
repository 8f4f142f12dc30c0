"""A small model of our own, as a script, as a checkpoint and in NumPy."""

import numpy as np
import pytest

SCRIPT = """\
import mxnet as mx

data = mx.sym.Variable("data")
hidden = mx.sym.FullyConnected(data, num_hidden=4, name="hidden")
net = mx.sym.SoftmaxOutput(mx.sym.relu(hidden, name="act"), name="prob")
"""

WEIGHT = np.linspace(-1, 1, 12, dtype="float32").reshape(4, 3)
BIAS = np.array([0.5, 0, -0.5, 1], "float32")


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    """Each test runs in a folder that holds net.py, weights.npz and x.npy."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "net.py").write_text(SCRIPT)
    np.savez("weights.npz", hidden_weight=WEIGHT, hidden_bias=BIAS)
    np.save("x.npy", np.arange(6, dtype="float32").reshape(2, 3))


@pytest.fixture
def checkpoint(cli):
    """Adds net-symbol.json and net-0000.params."""
    cli("save", "net.py", "--params", "weights.npz", "--output", "net")


@pytest.fixture
def in_numpy():
    def forward(data):
        powers = np.exp(np.maximum(data @ WEIGHT.T + BIAS, 0))
        return powers / powers.sum(axis=1, keepdims=True)

    return forward
