"""Real models: their shapes, and what MXNet makes of our copies of them."""

import json
import math
import re

import mxnet as mx
import numpy as np
import pytest
from real_models import CHECKPOINTS, MODELS, concrete

# These hold operators that stock MXNet lacks. For each: inputs, and the operator.
MODELS_THAT_MXNET_REFUSES = {
    "face-rcnn-r50": ({"data": (1, 3, 600, 800), "im_info": (1, 3)}, "Custom"),
    "lightened-moon": ({"data": (2, 1, 128, 128)}, "MoonOutput"),
    "sockeye-transformer": ({"source": (2, 9, 3), "target": (2, 7)}, "Custom"),
}


def evaluate(dim, values):
    return eval(dim, {"min": min, "max": max}, values) if isinstance(dim, str) else dim


def tensors_at(report, values):
    """The report's tensors as (name, shape, dtype), with these values for its named sizes."""
    values = dict(values)
    for definition in report["definitions"]:
        values[definition["name"]] = evaluate(definition["expression"], values)
    assert [need for need in report["requires"] if not evaluate(need, values)] == []
    return [
        (tensor["name"], tuple(evaluate(dim, values) for dim in tensor["shape"]), tensor["dtype"])
        for tensor in report["tensors"]
    ]


def mxnet_tensors(symbol, shapes):
    internals = symbol.get_internals()
    dtypes = internals.infer_type(**dict.fromkeys(shapes, "float32"))[1]
    names = [np.dtype(dtype).name for dtype in dtypes]
    return list(
        zip(internals.list_outputs(), internals.infer_shape(**shapes)[1], names, strict=True)
    )


def test_the_lists_here_cover_every_model(shared):
    folder = shared / "models/mxnet"
    symbols = {file.name.removesuffix("-symbol.json") for file in folder.glob("*-symbol.json")}
    assert symbols == MODELS.keys() | MODELS_THAT_MXNET_REFUSES.keys()
    weights = {file.name.removesuffix("-0000.params") for file in folder.glob("*.params")}
    assert weights == CHECKPOINTS.keys()


@pytest.mark.parametrize("name", MODELS)
def test_every_tensor_equals_mxnets(cli, symbol_file, name):
    inputs, samples = MODELS[name]
    symbol = mx.sym.load(str(symbol_file(name)))
    symbolic = cli.infer(symbol_file(name), shapes=inputs)
    assert symbolic["complete"]
    for values in samples:
        shapes = concrete(inputs, values)
        expected = mxnet_tensors(symbol, shapes)
        assert tensors_at(cli.infer(symbol_file(name), shapes=shapes), {}) == expected
        assert tensors_at(symbolic, values) == expected


@pytest.mark.parametrize("name", MODELS)
def test_arguments_and_auxiliary_states_are_mxnets(cli, symbol_file, name):
    inputs, samples = MODELS[name]
    shapes = concrete(inputs, samples[0])
    symbol = mx.sym.load(str(symbol_file(name)))
    report = cli.infer(symbol_file(name), shapes=shapes)
    variables = [tensor for tensor in report["tensors"] if tensor["op"] is None]
    states = [tensor["name"] for tensor in variables if tensor["kind"] == "auxiliary"]
    assert [tensor["name"] for tensor in variables] == symbol.list_inputs()
    assert states == symbol.list_auxiliary_states()
    assert report["outputs"] == symbol.list_outputs()
    assert report["totals"]["auxiliary"] == sum(map(math.prod, symbol.infer_shape(**shapes)[2]))
    assert [w["message"] for w in report["warnings"] if w["code"] != "newer-version"] == []


def cost_by_mxnets_shapes(symbol, shapes):
    """Parameters and multiply-adds of a network whose only products are convolutions and dense."""
    tensors = {name: shape for name, shape, _ in mxnet_tensors(symbol, shapes)}
    nodes = json.loads(symbol.tojson())["nodes"]
    multiply_adds = 0
    for node in nodes:
        if node["op"] in ("Convolution", "FullyConnected"):
            weight = tensors[nodes[node["inputs"][1][0]]["name"]]
            multiply_adds += math.prod(tensors[node["name"] + "_output"]) * math.prod(weight[1:])
    learned = [name for name in symbol.list_arguments() if not name.endswith(("data", "label"))]
    return sum(math.prod(tensors[name]) for name in learned), multiply_adds


@pytest.mark.parametrize("name", ["arcface", "caffenet", "inception-7", "mtcnn-det2"])
def test_totals_are_formulas_for_the_sums_of_mxnets_shapes(cli, symbol_file, name):
    inputs, samples = MODELS[name]
    totals = cli.infer(symbol_file(name), shapes=inputs)["totals"]
    symbol = mx.sym.load(str(symbol_file(name)))
    for values in samples:
        ours = evaluate(totals["parameters"], values), evaluate(totals["multiply_adds"], values)
        assert ours == cost_by_mxnets_shapes(symbol, concrete(inputs, values))


@pytest.mark.parametrize("name", MODELS_THAT_MXNET_REFUSES)
def test_an_unknown_operator_is_a_warning(cli, symbol_file, name):
    shapes, operator = MODELS_THAT_MXNET_REFUSES[name]
    with pytest.raises(mx.MXNetError):
        mx.sym.load(str(symbol_file(name)))
    report = cli.infer(symbol_file(name), shapes=shapes)
    assert any(operator in warning["message"] for warning in report["warnings"])
    saved = json.loads(symbol_file(name).read_text())["nodes"]
    layers = [node["name"] for node in saved if node["op"] != "null"]
    assert sorted(layer["name"] for layer in report["layers"]) == sorted(layers)


def attributes_by_node(symbol):
    return [
        (node["op"], node["name"], [entry[:2] for entry in node["inputs"]], node.get("attrs", {}))
        for node in json.loads(symbol.tojson())["nodes"]
    ]


@pytest.mark.parametrize("name", MODELS)
def test_mxnet_loads_what_we_save_as_it_loads_the_original(cli, symbol_file, name, tmp_path):
    cli("save", symbol_file(name), "--output", tmp_path / "copy")
    copy = mx.sym.load(str(tmp_path / "copy-symbol.json"))
    original = mx.sym.load(str(symbol_file(name)))
    assert attributes_by_node(copy) == attributes_by_node(original)


@pytest.mark.parametrize("name", ["inception-7", "resnet-18-legacy", "squeezenet-v1.1"])
def test_a_file_that_we_mend_differs_in_one_line_and_mxnet_takes_it(
    cli, symbol_file, name, tmp_path
):
    shapes = concrete(MODELS[name][0], MODELS[name][1][0])
    text = symbol_file(name).read_text()
    pad = list(re.finditer(r'"pad": "\(1, ?1\)"', text))[-1]
    broken = text[: pad.start()] + '"pad": "(0, 0)"' + text[pad.end() :]
    with pytest.raises(mx.MXNetError):
        mx.sym.load_json(broken).infer_shape(**shapes)
    model = tmp_path / "broken.json"
    model.write_text(broken)
    cli("fix", model, "--shape", shapes["data"], "--apply")
    lines = zip(broken.splitlines(), model.read_text().splitlines(), strict=True)
    assert sum(before != after for before, after in lines) == 1
    expected = mxnet_tensors(mx.sym.load_json(text), shapes)
    assert mxnet_tensors(mx.sym.load(str(model)), shapes) == expected


@pytest.mark.parametrize("name", CHECKPOINTS)
def test_mxnet_loads_the_weights_that_we_save(cli, symbol_file, name, tmp_path):
    params = symbol_file(name).with_name(f"{name}-0000.params")
    cli("save", symbol_file(name), "--params", params, "--output", tmp_path / "copy")
    copy = mx.nd.load(str(tmp_path / "copy-0000.params"))
    original = mx.nd.load(str(params))
    assert copy.keys() == original.keys()
    for key, array in original.items():
        np.testing.assert_array_equal(copy[key].asnumpy(), array.asnumpy())
