"""The Python package beside MXNet, in one process. `make test-python` runs these."""

import json
import re

import extension_programs  # noqa: F401  It adds to PROGRAMS.
import mxnet
import numpy as np
import pytest
import shapewright
from calls import CALLS, TRAITS
from package_programs import PROGRAMS
from real_models import CHECKPOINTS
from test_gluon_exports import BLOCKS, export, forward, numpy_mode  # noqa: F401  It is a fixture.
from test_model_outputs import assert_same_outputs
from test_operators import HIDDEN_INPUTS, OPERATORS, draws


def plain(mx, value):
    """A copy of the value that does not depend on the library."""
    if isinstance(value, mx.sym.Symbol):
        saved = json.loads(value.tojson())
        return {key: saved[key] for key in ("nodes", "arg_nodes", "heads")}
    if isinstance(value, mx.nd.NDArray):
        return value.asnumpy()
    if isinstance(value, dict):
        return {key: plain(mx, item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(plain(mx, item) for item in value)
    return value


def assert_same(ours, theirs, place):
    if isinstance(theirs, np.ndarray):
        assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype), place
        np.testing.assert_allclose(ours, theirs, 1e-4, 1e-4, err_msg=place)
    elif isinstance(theirs, list | tuple):
        assert (type(ours), len(ours)) == (type(theirs), len(theirs)), place
        for position, pair in enumerate(zip(ours, theirs, strict=True)):
            assert_same(*pair, f"{place}[{position}]")
    elif isinstance(theirs, dict):
        assert ours.keys() == theirs.keys(), place
        for key in theirs:
            assert_same(ours[key], theirs[key], f"{place}[{key!r}]")
    else:
        assert ours == theirs, place


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("program", PROGRAMS)
def test_a_program_gives_the_same_with_either_import(program, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = []
    for mx in (shapewright, mxnet):
        with mx.name.NameManager():
            results.append([plain(mx, value) for value in program(mx)])
    assert_same(*results, "yield")


def function_for(module, op):
    """In `mx.sym` or `mx.nd`."""
    if like := re.fullmatch(r"_random_(.*_like)", op):
        return getattr(module.random, like[1])
    if prefixed := re.fullmatch(r"_(contrib|image|linalg)_(.*)", op):
        return getattr(getattr(module, prefixed[1]), prefixed[2])
    return getattr(module._internal if op.startswith("_") else module.op, op)


# MXNet has the operators of `mx.np` in neither `mx.sym` nor `mx.nd`, and its functions for these
# in `mx.sym` fail on every call.
UNCALLABLE = ("_np", "_CrossDeviceCopy", "_cvcopyMakeBorder", "_cvimresize", "_zeros_without_dtype")


@pytest.mark.parametrize("op", [op for op in CALLS if not op.startswith(UNCALLABLE)])
def test_an_operator_gives_the_same_symbols_and_arrays(op):
    for draw in draws(op):
        call = CALLS[op](draw)
        if call.attributes.get("use_label_lengths") and not call.attributes["use_data_lengths"]:
            continue  # CTCLoss takes these lengths only by name.
        symbols = []
        try:
            for mx in (mxnet, shapewright):
                variables = [mx.sym.var(f"i{i}") for i in range(len(call.inputs))]
                symbol = function_for(mx.sym, op)(*variables, name="n", **call.attributes)
                symbols.insert(0, plain(mx, symbol))
            shapes = symbol.shapes(*(array.shape for array in call.inputs))
        except shapewright.MXNetError:
            continue  # test_operators.py compares the refusals.
        assert_same(*symbols, str(call.attributes))
        if not TRAITS[op].same_values or op in HIDDEN_INPUTS or not OPERATORS[op]["runs"]:
            continue
        if op == "IdentityAttachKLSparseReg":
            continue  # MXNet's function in `mx.nd` has no parameter for its state.
        names = symbol.list_inputs()
        more = [draw.real(*shapes[name], low=0.1, high=1) for name in names[len(call.inputs) :]]
        inputs = call.inputs + [array.astype(call.inputs[0].dtype) for array in more]
        outputs = []
        for mx in (shapewright, mxnet):
            arrays = [mx.nd.array(array, dtype=array.dtype) for array in inputs]
            outputs.append(plain(mx, function_for(mx.nd, op)(*arrays, **call.attributes)))
        assert_same(*outputs, str(call.attributes))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", CHECKPOINTS)
def test_a_module_runs_a_real_checkpoint(shared, name):
    data = np.random.default_rng(0).uniform(-1, 1, CHECKPOINTS[name]).astype("float32")
    results = []
    for mx in (shapewright, mxnet):
        symbol = mx.sym.load(str(shared / f"models/mxnet/{name}-symbol.json"))
        saved = mx.nd.load(str(shared / f"models/mxnet/{name}-0000.params"))
        weights = {key[4:]: array for key, array in saved.items() if not key.endswith("label")}
        module = mx.mod.Module(symbol, label_names=None)
        module.bind([("data", data.shape)], for_training=False)
        module.set_params(weights, weights, allow_missing=True, allow_extra=True)
        module.forward(mx.io.DataBatch([mx.nd.array(data)]))
        results.append(dict(zip(module.output_names, plain(mx, module.get_outputs()), strict=True)))
    assert_same_outputs(*results)


@pytest.mark.usefixtures("numpy_mode")
@pytest.mark.parametrize("kind", BLOCKS)
def test_a_symbol_block_runs_what_gluon_exports_in_numpy_mode(kind, tmp_path):
    shapes, draw = BLOCKS[kind]
    random = np.random.default_rng(0)
    block, model, params = export(kind, random, tmp_path)
    for is_np_shape, sizes in (False, {"N": 2, "T": 9}), (True, {"N": 3, "T": 30}):
        inputs = draw(random, sizes)
        with shapewright.np_shape(is_np_shape):
            imported = shapewright.gluon.SymbolBlock.imports(model, list(shapes), params)
            outputs = plain(shapewright, imported(*map(shapewright.nd.array, inputs.values())))
        outputs = outputs if isinstance(outputs, list) else [outputs]
        assert_same_outputs(dict(enumerate(outputs)), dict(enumerate(forward(block, inputs))))
