"""The Python package under a current NumPy. tests/oracle/test_package.py holds it against MXNet."""

import numpy as np
import pytest
import shapewright as mx

WEIGHT = np.linspace(-1, 1, 12, dtype="float32").reshape(4, 3)


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with mx.name.NameManager():
        yield


@pytest.fixture
def dense():
    return mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=4, no_bias=True, name="fc")


@pytest.fixture
def weight():
    return WEIGHT.copy()


@pytest.fixture
def module(dense, weight):
    module = mx.mod.Module(dense, label_names=None)
    module.bind([("data", (1, 3))], for_training=False)
    module.set_params({"fc_weight": mx.nd.array(weight)}, {})
    return module
