"""Real models give MXNet's outputs, with their own weights and with seeded ones."""

import json
import multiprocessing

import mxnet as mx
import numpy as np
import pytest
from real_models import CHECKPOINTS, MODELS, concrete

# Small sizes that each model allows.
SEEDED = {
    "arcface": {"N": 1, "H": 33, "W": 48},
    "caffenet": {"N": 1, "H": 99, "W": 131},
    "fcn8s": {"N": 1, "H": 26, "W": 37},
    "gluon-bert-qa": {"N": 1, "T": 384},
    "gluon-mask-rcnn-r18": {"H": 128, "W": 160},
    "gluon-resnet18-v1": {"N": 2, "H": 64, "W": 97},
    "gluon-ssd-vgg16": {"N": 1, "H": 272, "W": 272},
    "inception-7": {"N": 1, "H": 299, "W": 299},
    "lffd-plate-small": {"N": 2, "H": 127, "W": 160},
    "lightened-cnn": {"N": 2, "H": 128, "W": 128},
    "lstm-ptb": {"T": 7, "N": 2},
    "mobileface-id-v3": {"N": 2, "H": 112, "W": 112},
    "mobileface-yolo3": {"N": 2, "H": 96, "W": 128},
    "mtcnn-det1": {"N": 2, "H": 15, "W": 20},
    "mtcnn-det2": {"N": 2, "H": 24, "W": 24},
    "mtcnn-det3": {"N": 2, "H": 48, "W": 48},
    "mxnet-mkldnn-model1": {"N": 1, "H": 300, "W": 300},
    "mxnet-save-000800": {"N": 3, "F": 7},
    "ncf": {"N": 5},
    "resnet-18-legacy": {"N": 2, "H": 64, "W": 97},
    "resnext-101-64x4d": {"N": 1, "H": 64, "W": 97},
    "squeezenet-v1.1": {"N": 2, "H": 224, "W": 224},
    "tiny-mx20": {"N": 1, "H": 3, "W": 3},
}

# The inputs that hold whole numbers, each with their range.
INDICES = {
    "gluon-bert-qa": {"data0": (0, 30522), "data1": (0, 2), "data2": (100, 300)},
    "lstm-ptb": {"data": (0, 10000), "softmax_label": (0, 10000)},
    "ncf": {"data0": (0, 138493), "data1": (0, 26744)},
}

# A rounding error in the input of one of these can change its output by any amount.
DECISIONS = {"_contrib_box_nms", "_greater_scalar", "_lesser_scalar", "argsort"}
DETECTORS = ["gluon-mask-rcnn-r18", "gluon-ssd-vgg16", "mobileface-yolo3"]


def mxnet_outputs(symbol_path, params, inputs):
    symbol = mx.sym.load(str(symbol_path))
    arrays = {name[4:]: array for name, array in mx.nd.load(str(params)).items()} | inputs
    shapes = {name: array.shape for name, array in inputs.items()}
    executor = symbol.simple_bind(mx.cpu(), grad_req="null", **shapes)
    for name, array in (executor.arg_dict | executor.aux_dict).items():
        if not name.endswith("label"):
            array[:] = arrays[name]
    outputs = executor.forward(is_train=False)
    return {name: out.asnumpy() for name, out in zip(symbol.list_outputs(), outputs, strict=True)}


def assert_close(ours, expected, name):
    assert np.isfinite(expected).all()
    assert np.abs(ours - expected).max() <= 1e-4 * np.abs(expected).max(), name


def assert_same_outputs(ours, theirs):
    assert ours.keys() == theirs.keys()
    for name, expected in theirs.items():
        assert np.ptp(expected) > 0 or expected.size == 1, name
        assert (ours[name].shape, ours[name].dtype) == (expected.shape, expected.dtype)
        assert_close(ours[name], expected, name)


@pytest.mark.parametrize("name", CHECKPOINTS)
def test_checkpoints_give_mxnets_outputs(cli, symbol_file, name, tmp_path):
    params = symbol_file(name).with_name(f"{name}-0000.params")
    inputs = {"data": np.random.default_rng(0).uniform(-1, 1, CHECKPOINTS[name]).astype("float32")}
    expected = mxnet_outputs(symbol_file(name), params, inputs)
    for device in ("cpu", "reference"):
        arguments = ("--params", params, "--device", device)
        assert_same_outputs(cli.run(symbol_file(name), tmp_path, inputs, *arguments), expected)


def test_every_model_is_run_with_seeded_weights():
    assert SEEDED.keys() == MODELS.keys()


@pytest.fixture
def inputs(name):
    random, ranges = np.random.default_rng(0), INDICES.get(name, {})
    return {
        key: np.float32(
            random.integers(*ranges[key], shape) if ranges else random.normal(size=shape)
        )
        for key, shape in concrete(MODELS[name][0], SEEDED[name]).items()
    }


@pytest.fixture
def params(cli, symbol_file, name, inputs, tmp_path):
    """A file of the weights that the seed 1 draws."""
    given = [f"--shape={key}={array.shape}" for key, array in inputs.items()]
    cli("save", symbol_file(name), *given, "--seed", 1, "--output", tmp_path / "seeded")
    yield tmp_path / "seeded-0000.params"
    (tmp_path / "seeded-0000.params").unlink()  # Some are half a gigabyte.


@pytest.fixture
def run_mxnet(name, monkeypatch):
    """Unless MXNet's process starts with MKL-DNN on, its RNN fails and Mask R-CNN is slow."""
    if name not in ("lstm-ptb", "gluon-mask-rcnn-r18"):
        yield mxnet_outputs
        return
    monkeypatch.setenv("MXNET_MKLDNN_ENABLED", "1")
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        yield lambda *arguments: pool.apply(mxnet_outputs, arguments)


def with_logits(symbol):
    """A softmax hides errors in all but its largest inputs, so those are made an output too."""
    saved = json.loads(symbol.tojson())
    last = saved["nodes"][saved["heads"][0][0]]
    if "softmax" not in last["op"].lower():
        return symbol
    return mx.sym.Group([symbol, symbol.get_children()[0]])


@pytest.mark.parametrize("name", [name for name in SEEDED if name not in DETECTORS])
def test_seeded_weights_give_mxnets_outputs(
    cli, symbol_file, name, inputs, params, run_mxnet, tmp_path
):
    model = tmp_path / "logits.json"
    with_logits(mx.sym.load(str(symbol_file(name)))).save(str(model))
    expected = run_mxnet(model, params, inputs)
    assert_same_outputs(cli.run(model, tmp_path, inputs, "--params", params), expected)
    # The original file, with the same seed, draws the same weights.
    ours = cli.run(symbol_file(name), tmp_path, inputs, "--seed", 1)
    assert_same_outputs(ours, {key: expected[key] for key in ours})


def constants_of(symbol, inputs, params):
    """Draws what Gluon keeps beside the weights, which a seed leaves to the caller."""
    random = np.random.default_rng(1)
    known = {*inputs, *(key[4:] for key in mx.nd.load(str(params)))}
    shapes = symbol.infer_shape(**{key: array.shape for key, array in inputs.items()})[0]
    return {
        key: np.float32(random.uniform(1, 100 if "anchor" in key else 2, shape))
        for key, shape in zip(symbol.list_arguments(), shapes, strict=True)
        if key not in known
    }


def decisions_in(symbol):
    """For each: its operator, the tensor that it reads, and its result."""
    ops = {node["name"]: node["op"] for node in json.loads(symbol.tojson())["nodes"]}
    results = [tensor for tensor in symbol.get_internals() if ops[tensor.name] in DECISIONS]
    return [(ops[result.name], result.get_children()[0], result) for result in results]


def cut_after(symbol, tensors):
    """JSON in which what reads one of these tensors reads a variable `given_NAME` instead."""
    saved = json.loads(symbol.tojson())
    variables = {tensor.name: position for position, tensor in enumerate(tensors)}
    nodes = saved["nodes"]

    def moved(entry):
        return [entry[0] + len(variables), *entry[1:]]

    def source(entry):
        name = nodes[entry[0]]["name"]
        return [variables[name], 0, 0] if name in variables else moved(entry)

    cut = [{"op": "null", "name": f"given_{name}", "inputs": []} for name in variables]
    cut += [node | {"inputs": list(map(source, node["inputs"]))} for node in nodes]
    return json.dumps(
        {
            "nodes": cut,
            "arg_nodes": [position for position, node in enumerate(cut) if node["op"] == "null"],
            "heads": list(map(moved, saved["heads"])),
            "attrs": saved["attrs"],
        }
    )


def assert_same_decision(op, read, ours, expected):
    if op == "argsort":  # MXNet leaves equal values in no defined order, while we keep the order.
        assert np.array_equal(np.sort(ours), np.sort(expected))
        ours, expected = (np.take_along_axis(read, x.astype(int), -1) for x in (ours, expected))
    np.testing.assert_array_equal(ours, expected, op)


@pytest.mark.parametrize("name", DETECTORS)
def test_a_seeded_detector_gives_mxnets_outputs_between_its_decisions(
    cli, symbol_file, name, inputs, params, run_mxnet, tmp_path
):
    """Among thousands of scores some are equal, or differ by less than rounding, so that MXNet
    itself picks other boxes with MKL-DNN than without.

    So our network is cut before and after each decision, and goes on from MXNet's values. What
    reaches a decision must be close to MXNet's, and the decision must then be exactly MXNet's."""
    original = mx.sym.load(str(symbol_file(name)))
    decisions = decisions_in(original)
    cuts = [tensor for _, *tensors in decisions for tensor in tensors]
    symbol = mx.sym.Group([original, *cuts])
    symbol.save(str(tmp_path / "whole.json"))
    (tmp_path / "cut.json").write_text(cut_after(symbol, cuts))
    inputs |= constants_of(original, inputs, params)
    expected = run_mxnet(tmp_path / "whole.json", params, inputs)
    given = {f"given_{tensor.name}": expected[tensor.list_outputs()[0]] for tensor in cuts}
    ours = cli.run(tmp_path / "cut.json", tmp_path, inputs | given, "--params", params)

    assert "_contrib_box_nms" in [op for op, _, _ in decisions]
    for op, *tensors in decisions:
        read, result = (tensor.list_outputs()[0] for tensor in tensors)
        assert np.ptp(expected[result]) > 0, result
        assert_same_decision(op, expected[read], ours.pop(result), expected.pop(result))
        if op == "_contrib_box_nms":  # Beside the corners, an error in a score would look small.
            for column in range(expected[read].shape[-1]):
                assert_close(ours[read][..., column], expected[read][..., column], (read, column))
    assert_same_outputs(ours, expected)
