"""Runs each checkpoint in MXNet, for checkpoints.test.js: mxnet_outputs.py MODELS OUTPUT_FOLDER

Writes NAME.json, which holds the input and the outputs, each with its shape and its values.
"""

import importlib
import json
import sys
from pathlib import Path

import numpy as np

TESTS = Path(__file__).parent.parent
sys.path[:0] = [str(TESTS / "oracle"), str(TESTS)]
importlib.import_module("conftest")  # It sets up MXNet, so it must come first.
oracle = importlib.import_module("test_model_outputs")


def plain(array):
    return {"shape": array.shape, "values": array.ravel().tolist()}


models, folder = map(Path, sys.argv[1:])
for name, shape in oracle.CHECKPOINTS.items():
    data = np.random.default_rng(1).uniform(-1, 1, shape).astype("float32")
    files = (models / f"{name}-symbol.json", models / f"{name}-0000.params")
    arrays = oracle.mxnet_outputs(*files, {"data": data})
    outputs = {key: plain(value) for key, value in arrays.items()}
    (folder / f"{name}.json").write_text(json.dumps({"input": plain(data), "outputs": outputs}))
