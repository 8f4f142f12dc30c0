"""Holds each operator against MXNet's: its declaration, and random calls of it."""

import re

import mxnet as mx
import numpy as np
import pytest
from calls import CALLS, TRAITS
from trial import (
    LEFT_OUT,
    OPERATORS,
    SIZED_BY_SHAPES,
    Trial,
    draws,
    mxnet_declaration,
    mxnet_eager_outputs,
    mxnet_tensors,
)

pytestmark = pytest.mark.usefixtures("shape_mode")


def value_of(text):
    """Makes `[0,0]` and `(0, 0)`, `1` and `True`, or `0.899999976` and `0.9` compare equal."""
    words = re.findall(r"[\w.+-]+", text.replace("True", "1").replace("False", "0"))
    return [np.float32(word) if re.match(r"-?\d", word) else word for word in words]


# It leaves the auxiliary states out of this one's arguments.
HIDDEN_INPUTS = {"BatchNorm_v1": ["moving_mean", "moving_var"]}


@pytest.mark.parametrize("op", [op for op in CALLS if not TRAITS[op].misdeclared])
def test_declaration_matches(op):
    ours = OPERATORS[op]
    assert {mxnet_declaration(name)[0] for name in ours["names"]} == {op}
    arguments = mxnet_declaration(op)[1]
    inputs = [name for name, kind in arguments.items() if "Symbol" in kind]
    if ours["inputs"] == ["*inputs"]:
        assert arguments[inputs[0]].endswith("[]")
    else:
        assert ours["inputs"] == inputs + HIDDEN_INPUTS.get(op, [])
    attributes = [name for name in arguments if name not in [*inputs, "num_args"]]
    assert [re.search(r"\w+", attribute)[0] for attribute in ours["attrs"]] == attributes
    for attribute in ours["attrs"]:
        name, equals, default = attribute.partition("=")
        if equals:
            assert value_of(default) == value_of(arguments[name].split("default=")[1]), name
        elif not name.startswith("["):
            assert arguments[name].endswith("required"), name


def test_every_operator_is_called():
    assert CALLS.keys() == OPERATORS.keys()


def test_the_tables_hold_every_name_of_mxnets():
    theirs = {name for name in mx.operator.get_all_registered_operators() if "backward" not in name}
    ours = {name for row in OPERATORS.values() for name in row["names"]} | {*LEFT_OUT, "Custom"}
    assert ours <= theirs
    # The rest are what `mx.sym.sparse` and `mx.np` call the same operators.
    assert {mxnet_declaration(name)[0] for name in theirs - ours} <= ours
    assert {name for name in theirs - ours if not name.startswith("_sparse_")} == {"_npi_Custom"}


@pytest.mark.parametrize("op", SIZED_BY_SHAPES)
def test_random_calls_match(cli, tmp_path, op):
    for draw in draws(op):
        trial = Trial(cli, tmp_path, op, CALLS[op](draw))
        tensors = trial.tensors()
        if tensors is not None or not TRAITS[op].stricter:
            assert tensors == mxnet_tensors(trial.symbol, trial.arrays), trial.label
        trial.check_named_sizes(tensors)
        if tensors and trial.arrays:
            trial.check_backwards(tensors)
        if tensors and OPERATORS[op]["runs"]:
            trial.check_values(tensors, draw)


@pytest.mark.parametrize("op", SIZED_BY_SHAPES)
def test_refuses_the_sizes_that_mxnet_refuses(cli, tmp_path, op):
    for draw in draws(op):
        call = CALLS[op](draw)
        if not call.inputs:
            return
        index = draw.int(0, len(call.inputs) - 1)
        shape = list(call.inputs[index].shape)
        if not shape:
            continue
        shape[draw.axis(call.inputs[index])] = draw.int(1, 7)
        call.inputs[index] = np.zeros(shape, call.inputs[index].dtype)
        trial = Trial(cli, tmp_path, op, call)
        tensors = trial.tensors()
        if tensors is not None or not TRAITS[op].stricter:
            assert tensors == mxnet_tensors(trial.symbol, trial.arrays), trial.label
        trial.check_named_sizes(tensors)


@pytest.mark.parametrize("op", [op for op in CALLS if op not in SIZED_BY_SHAPES])
def test_leaves_open_only_what_values_decide(cli, tmp_path, op):
    for draw in draws(op):
        call = CALLS[op](draw)
        trial = Trial(cli, tmp_path, op, call)
        tensors, shapes = trial.tensors(), {k: v.shape for k, v in trial.arrays.items()}
        outputs = mxnet_eager_outputs(op, call)
        for name, output in zip(trial.symbol.list_outputs(), outputs, strict=True):
            pairs = zip(tensors[name][0], output.shape, strict=True)
            wrong = [dim for dim, true in pairs if dim != true]
            assert len(wrong) <= 1, trial.label
            assert all(isinstance(dim, str) for dim in wrong), trial.label
            assert tensors[name][1] == np.dtype(output.dtype).name, trial.label
            shapes[name] = output.shape
        assert trial.infer(shapes), trial.label
        ours = cli.run(trial.model, tmp_path, trial.arrays, *trial.dtypes)
        for name, output in zip(trial.symbol.list_outputs(), outputs, strict=True):
            assert ours[name].shape == output.shape, trial.label
            np.testing.assert_allclose(ours[name], output.asnumpy(), 1e-5, err_msg=trial.label)
