"""These tests hold the program against MXNet 1.9.1. Their fixtures are in ../conftest.py."""

import os

import pytest

# MKL-DNN changes what some operators compute and how many outputs they have. MXNet reads these
# as it is imported.
os.environ["MXNET_MKLDNN_ENABLED"] = "0"
os.environ["MXNET_SUBGRAPH_BACKEND"] = "NONE"
os.environ["MXNET_SUBGRAPH_VERBOSE"] = "0"


@pytest.fixture
def shape_mode(request):
    """The forms that `mx.np` calls work only where () is a scalar and 0 an empty axis."""
    op = request.node.callspec.params["op"] if hasattr(request.node, "callspec") else ""
    with pytest.importorskip("mxnet").np_shape(op.startswith("_np")):
        yield
