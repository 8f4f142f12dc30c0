"""MXNet's RNN takes lengths only on a GPU, so each sample is held against a run of it alone."""

import os

import mxnet as mx
import numpy as np
import pytest

os.environ["MXNET_USE_MKLDNN_RNN"] = "0"

LENGTHS = [5, 1, 3]


@pytest.mark.parametrize("mode", ["lstm", "gru", "rnn_tanh"])
def test_a_sample_ends_at_its_length(cli, tmp_path, mode):
    shared = {"mode": mode, "state_size": 4, "num_layers": 2}
    shared |= {"bidirectional": True, "state_outputs": True}
    symbol = mx.sym.RNN(mx.sym.var("data"), use_sequence_length=True, name="n", **shared)
    symbol.save(str(tmp_path / "rnn.json"))
    shapes = symbol.infer_shape_partial(data=(5, len(LENGTHS), 2))[0]
    random = np.random.default_rng(0)
    arrays = [random.uniform(-1, 1, shape).astype("float32") for shape in shapes[:-1]]
    inputs = dict(zip(symbol.list_arguments(), [*arrays, np.float32(LENGTHS)], strict=True))
    outputs = cli.run(tmp_path / "rnn.json", tmp_path, inputs)
    data, parameters, *states = map(mx.nd.array, arrays)
    for i, length in enumerate(LENGTHS):
        own = [state[:, i : i + 1] for state in states]
        alone = mx.nd.RNN(data[:length, i : i + 1], parameters, *own, **shared)
        expected = [array.asnumpy() for array in alone]
        expected[0] = np.pad(expected[0], [(0, 5 - length), (0, 0), (0, 0)])
        for name, array in zip(symbol.list_outputs(), expected, strict=True):
            np.testing.assert_allclose(outputs[name][:, i : i + 1], array, atol=1e-5)
