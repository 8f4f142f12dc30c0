"""Scripts give what CPython gives with the real MXNet."""

import contextlib
import io
import json
import re
from pathlib import Path

import mxnet as mx
import pytest

ROOT = Path(__file__).resolve().parents[2]
TRANSCRIPTS = [
    pytest.param(script, output, id=name)
    for file in sorted((ROOT / "tests/script/transcripts").glob("*.txt"))
    for name, script, output in re.findall(
        r"^=== (\w+)\n(.*?)^---\n(.*?)(?=^=== |\Z)", file.read_text("utf-8"), re.M | re.S
    )
]


def run_in_python(script):
    """Gives what it prints, and its globals."""
    names = {"__name__": "__main__"}
    with mx.name.NameManager(), contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(compile(script, "script", "exec", dont_inherit=True), names)
    return printed.getvalue(), names


@pytest.mark.parametrize(("script", "output"), TRANSCRIPTS)
def test_the_transcript_that_the_suite_expects_is_pythons(script, output):
    assert run_in_python(script)[0] == output


@pytest.mark.parametrize(
    ("example", "shape"),
    [
        ("inception_v3", (2, 3, 299, 299)),
        ("resnet", (2, 3, 97, 130)),
        ("unet", (3, 1, 32, 80)),
        ("lstm", (7, 3)),
        ("attention", (3, 7, 64)),
        ("tour", (2, 3, 32, 32)),
        ("unknown_batch", (5, 10, 10, 3)),
    ],
)
def test_example_has_mxnets_names_and_shapes(cli, monkeypatch, example, shape):
    path = ROOT / "examples" / f"{example}.py"
    # MXNet has neither named sizes nor `.shape`, and cannot answer the examples' other questions.
    variable = mx.sym.Variable
    monkeypatch.setattr(mx.sym, "Variable", lambda name, **_: variable(name, shape=shape))
    script = path.read_text()
    script = re.sub(r"(?m)^(print\(|.* = net\.infer_shape\().*", "", script)
    internals = run_in_python(script)[1]["net"].get_internals()
    expected = list(zip(internals.list_outputs(), internals.infer_shape()[1], strict=True))

    report = cli.infer(path, shapes={"data": shape})
    assert [(tensor["name"], tuple(tensor["shape"])) for tensor in report["tensors"]] == expected


def test_mxnet_also_refuses_the_forgotten_padding(cli):
    path = ROOT / "examples/inception_v3_forgot_padding.py"
    script = re.sub(r"(?m)^print\(.*", "", path.read_text()).replace('"N"', "1")
    with pytest.raises(mx.MXNetError, match="mixed8"):
        run_in_python(script)[1]["net"].infer_shape(data=(1, 3, 299, 299))
    assert cli.infer(path, status=1)["errors"][0]["node"] == "mixed8"


def test_a_scripts_json_loads_in_mxnet(cli, tmp_path):
    script = (ROOT / "examples/resnet.py").read_text()
    (tmp_path / "saving.py").write_text(script + "print(net.tojson())")
    loaded = mx.sym.load_json(cli.infer(tmp_path / "saving.py")["printed"])
    assert loaded.infer_shape(data=(2, 3, 64, 64))[1] == [(2, 1000)]


CELLS = """
import mxnet as mx
from mxnet.rnn import *

def stack(*cells):
    stacked = SequentialRNNCell()
    for cell in cells:
        stacked.add(cell)
    return stacked

def flat(nested):
    return [nested] if isinstance(nested, mx.sym.Symbol) else [s for n in nested for s in flat(n)]
"""


@pytest.mark.parametrize(("layout", "merge"), [("NTC", None), ("NTC", True), ("TNC", False)])
@pytest.mark.parametrize(
    "cell",
    [
        "RNNCell(4, mx.sym.relu)",
        "stack(LSTMCell(4), DropoutCell(0.2), ResidualCell(GRUCell(4)))",
        "stack(FusedRNNCell(4), DropoutCell(0.2), FusedRNNCell(4, 2, 'gru', True, 0, True))",
        "BidirectionalCell(LSTMCell(4), RNNCell(4))",
        "BidirectionalCell(ResidualCell(FusedRNNCell(5)), GRUCell(4))",
    ],
)
@pytest.mark.filterwarnings("ignore:NTC layout")
def test_recurrent_cells_make_mxnets_graph(cli, tmp_path, cell, layout, merge):
    script = CELLS + f"steps = {cell}.unroll(3, mx.sym.var('x'), None, {layout!r}, {merge})\n"
    script += "net = mx.sym.Group(flat(steps))\nprint(net.tojson())\n"
    (tmp_path / "cells.py").write_text(script)
    shape = (2, 3, 5) if layout == "NTC" else (3, 2, 5)
    report = cli.infer(tmp_path / "cells.py", shapes={"x": shape})
    printed, names = run_in_python(script)

    def wiring(text):
        return [(n["op"], [i[:2] for i in n["inputs"]]) for n in json.loads(text)["nodes"]]

    internals = names["net"].get_internals()
    expected = list(zip(internals.list_outputs(), internals.infer_shape(x=shape)[1], strict=True))
    assert [(tensor["name"], tuple(tensor["shape"])) for tensor in report["tensors"]] == expected
    assert wiring(report["printed"]) == wiring(printed)
