"""Files that MXNet writes for us to read, and the other way round."""

import json

import mxnet as mx
import numpy as np
import pytest

DENSE = """
import mxnet as mx
net = mx.sym.FullyConnected(mx.sym.Variable("data"), num_hidden=5, no_bias=True, name="fc")
"""


@pytest.fixture
def write(tmp_path):
    def write(text):
        (tmp_path / "net.py").write_text(text)
        return tmp_path / "net.py"

    return write


def resave(cli, script, weight):
    """Has MXNet save `weight`, us copy the file, and MXNet load the copy."""
    params = script.with_name("original.params")
    weight.wait_to_read()  # Else MXNet may save a sparse array's size before it is known.
    mx.nd.save(str(params), {"arg:fc_weight": weight})
    cli("save", script, "--params", params, "--output", script.with_name("copy"))
    return mx.nd.load(str(script.with_name("copy-0000.params")))["arg:fc_weight"].asnumpy()


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "int8", "uint8", "int64"])
def test_each_dtype_survives(cli, write, dtype):
    weight = np.arange(15).reshape(5, 3).astype(dtype)
    copy = resave(cli, write(DENSE), mx.nd.array(weight, dtype=dtype))
    assert copy.dtype == dtype
    np.testing.assert_array_equal(copy, weight)


@pytest.mark.parametrize("storage", ["row_sparse", "csr"])
@pytest.mark.parametrize("rows", [[], [3], [0, 2, 4]])
def test_sparse_weights_are_made_dense(cli, write, storage, rows):
    weight = np.zeros((5, 3), "float32")
    weight[rows] = np.array([1, 0, 2]) * (np.array(rows, ndmin=2).T + 1)
    copy = resave(cli, write(DENSE), mx.nd.array(weight).tostype(storage))
    np.testing.assert_array_equal(copy, weight)


def test_numpy_shape_files_go_both_ways(cli, tmp_path):
    with mx.np_shape():
        data = mx.sym.Variable("data", shape=(-1, 0, 4))
        mx.sym.broadcast_mul(data, mx.sym.Variable("scale")).save(str(tmp_path / "net-symbol.json"))
        mx.nd.save(str(tmp_path / "net-0000.params"), {"arg:scale": mx.nd.full((), 3)})
        cli("save", tmp_path / "net", "--output", tmp_path / "copy")
        copy = mx.sym.load(str(tmp_path / "copy-symbol.json"))
        scale = mx.nd.load(str(tmp_path / "copy-0000.params"))["arg:scale"]
        assert copy.attr_dict()["data"]["__shape__"] == "(-1, 0, 4)"
        assert (scale.shape, scale.asnumpy()) == ((), 3)
    assert cli.infer(tmp_path / "copy")["tensors"][-1]["shape"] == ["data_0", 0, 4]


def test_named_sizes_are_open_to_mxnet_and_named_to_us(cli, write, tmp_path):
    script = write(
        "import mxnet as mx\n"
        "data = mx.sym.Variable('data', shape=('N', 3, 'H', None), dtype='float16')\n"
        "net = mx.sym.Convolution(data, kernel=(3, 3), num_filter=8, lr_mult=2, name='conv')\n"
    )
    cli("save", script, "--output", tmp_path / "net")
    symbol = mx.sym.load(str(tmp_path / "net-symbol.json"))
    assert symbol.infer_shape_partial()[0][0] == (0, 3, 0, 0)
    assert symbol.infer_shape(data=(2, 3, 9, 7))[1] == [(2, 8, 7, 5)]
    assert symbol.infer_type()[1] == [np.float16]
    assert symbol.attr("__lr_mult__") == "2"
    symbol.save(str(tmp_path / "again.json"))
    assert cli.infer(tmp_path / "again.json")["tensors"] == cli.infer(script)["tensors"]


def test_mxnet_runs_a_checkpoint_made_from_our_example(cli, root, tmp_path):
    shape = (1, 3, 299, 299)
    example = root / "examples/inception_v3.py"
    cli("save", example, "--shape", "data=N,3,299,299", "--seed", 0, "--output", tmp_path / "net")
    symbol, arguments, states = mx.model.load_checkpoint(str(tmp_path / "net"), 0)
    executor = symbol.simple_bind(mx.cpu(), grad_req="null", data=shape)
    executor.copy_params_from(arguments, states)
    data = np.random.default_rng(0).normal(size=shape).astype("float32")
    [expected] = executor.forward(data=mx.nd.array(data))
    [ours] = cli.run(example, tmp_path, {"data": data}, "--seed", 0).values()
    assert np.abs(ours - expected.asnumpy()).max() <= 1e-4 * expected.max().asscalar()


def test_a_file_with_no_version_is_upgraded_as_mxnet_upgrades_it(cli, tmp_path):
    def node(op, name, inputs, **attributes):
        return {"op": op, "name": name, "inputs": [[i, 0] for i in inputs], "param": attributes}

    nodes = [
        node("argmax", "best", [1], axis="-1"),
        node("BatchNorm", "norm", [2], eps="0.01"),
        node("LeakyReLU", "act", [4, 3], act_type="prelu", gamma_lr_mult="3", ctx_group="a"),
        node("null", "slope", []),
        node("null", "data", [], lr_mult="2"),
        node("null", "unused", []),
    ]
    old = tmp_path / "old.json"
    old.write_text(json.dumps({"nodes": nodes, "arg_nodes": [3, 4, 5], "heads": [[0, 0]]}))
    cli("save", old, "--output", tmp_path / "new")
    upgraded = mx.sym.load(str(old))
    saved = mx.sym.load(str(tmp_path / "new-symbol.json"))
    assert saved.get_internals().list_outputs() == upgraded.get_internals().list_outputs()
    assert saved.attr_dict() == upgraded.attr_dict()
