"""Scripts give what CPython gives with the real MXNet."""

import contextlib
import io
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
