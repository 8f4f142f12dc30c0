"""These tests hold the program against MXNet 1.9.1. Their fixtures are in ../conftest.py."""

import os

# MKL-DNN changes what some operators compute and how many outputs they have. MXNet reads these
# as it is imported.
os.environ["MXNET_MKLDNN_ENABLED"] = "0"
os.environ["MXNET_SUBGRAPH_BACKEND"] = "NONE"
os.environ["MXNET_SUBGRAPH_VERBOSE"] = "0"
