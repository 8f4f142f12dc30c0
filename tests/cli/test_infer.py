import json
import os
import pty
import subprocess
from pathlib import Path

import pytest

CONFLICT = """\
import mxnet as mx
print("before")
total = mx.sym.elemwise_add(mx.sym.zeros((2, 3)), mx.sym.zeros((2, 4)), name="total")
print(total.shape)
"""


def output_shape(report):
    return report["tensors"][-1]["shape"]


def test_prints_a_table_by_default(cli):
    done = cli("infer", "net.py", "--shape", "data=N,3")
    assert " ".join(done.stdout.splitlines()[2].split()) == (
        "hidden FullyConnected (N, 3) (N, 4) 16 12 * N"
    )
    assert done.stderr == ""


@pytest.mark.parametrize(
    "arguments",
    [
        ["net.py", "--shape", "data=2,3"],
        ["--shape", "data=2,3", "net.py"],
        ["net.py", "--shape=data=(2, 3)"],
        ["net.py", "--shape", "data = 2x3"],
        ["net.py", "--shape", "[2,3]"],
        ["net.py", "--shape", "data=N,3", "--size", "N=2"],
        ["net.py", "--shape", "data=-1,3", "--shape", "hidden=2,4"],
    ],
)
def test_takes_a_shape_as_people_write_it(cli, arguments):
    assert output_shape(json.loads(cli("infer", *arguments, "--json").stdout)) == [2, 4]


def test_dtypes_spread(cli):
    report = cli.infer("net.py", "--dtype", "data=float16", shapes={"data": (2, 3)})
    assert {tensor["dtype"] for tensor in report["tensors"]} == {"float16"}


def test_says_how_to_settle_open_shapes(cli):
    assert "--shape data=DIMS" in cli("infer", "net.py").stderr


def test_a_conflict_is_status_1_and_keeps_the_report(cli):
    Path("bad.py").write_text(CONFLICT)
    done = cli("infer", "bad.py", status=1)
    assert done.stdout.startswith("before\n")
    assert "<- conflict" in done.stdout
    assert " --> bad.py:3:" in done.stderr
    report = cli.infer("bad.py", status=1)
    assert (report["printed"], report["errors"][0]["node"]) == ("before\n", "total")
    for command in (["run"], ["bench"], ["save", "--output", "bad"]):
        assert "`total`" in cli(*command, "bad.py", status=1).stderr


def test_what_a_script_prints_stays_out_of_dot_and_cannot_steer_a_terminal(cli):
    Path("loud.py").write_text("print('a\\tb\\x1b[2J')\n" + Path("net.py").read_text())
    done = cli("infer", "loud.py", "--dot", "--shape", "2,3")
    assert done.stdout.startswith("digraph")
    assert done.stderr == "a\tb\\x1b[2J\n"


def test_a_prefix_takes_the_last_epoch(cli, checkpoint):
    Path("net-0000.params").rename("net-10000.params")
    Path("net-9999.params").write_text("older")
    done = cli("infer", "net", "--shape", "data=N,?", "--debug-str")
    assert "net-10000.params" in done.stderr
    assert "Variable:data shape=(N, 3)" in done.stdout


def test_reads_a_pipe(cli, checkpoint):
    for file in ("net.py", "net-symbol.json"):
        done = cli("infer", "-", "--shape", "2,3", "--json", input=Path(file).read_text())
        assert output_shape(json.loads(done.stdout)) == [2, 4]


@pytest.mark.parametrize(("no_color", "is_coloured"), [("", True), ("1", False)])
def test_colour_is_for_terminals(cli, no_color, is_coloured):
    screen, terminal = pty.openpty()
    environment = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    command = [cli.path, "infer", "net.py", "--shape", "2,3"]
    subprocess.run(command, stdout=terminal, env=environment, check=True)
    assert (b"\x1b[" in os.read(screen, 4096)) == is_coloured
    assert "\x1b" not in cli(*command[1:], env=environment).stdout
    os.close(screen)
    os.close(terminal)


def test_help_and_version(cli):
    assert cli("--version").stdout.startswith("shapewright 0.")
    for command in ("infer", "why", "fix", "run", "bench", "save"):
        assert f"\n  {command} " in cli("--help").stdout
        assert f"Examples:\n  shapewright {command} " in cli(command, "--help").stdout


def test_warns_of_two_variables_with_one_name(cli):
    layer = "x = mx.sym.FullyConnected(x, num_hidden=4, name='fc')\n"
    Path("twice.py").write_text("x = mx.sym.var('x', shape=(2, 3))\n" + 2 * layer)
    [warning] = cli.infer("twice.py")["warnings"]
    assert (warning["code"], warning["node"]) == ("repeated-name", "fc_weight")
    assert warning["location"]["line"] == 3


def test_a_script_may_ask_every_tensor_of_a_deep_network_for_its_shape(cli):
    Path("deep.py").write_text(
        "x = mx.sym.var('x', shape=('N', 3))\n"
        "for i in range(2000): x = mx.sym.FullyConnected(x, num_hidden=i + 1)\n"
        "print([inner.shape for inner in x.get_internals()][-3:])\n"
    )
    assert cli.infer("deep.py")["printed"] == "[(2000, 1999), (2000,), (N, 2000)]\n"


def test_a_total_over_too_many_different_sizes_is_a_lower_bound(cli):
    Path("wide.py").write_text(
        "inputs = [mx.sym.var(f'x{i}', shape=(1, f'F{i}')) for i in range(600)]\n"
        "net = [mx.sym.FullyConnected(x, num_hidden=2) for x in inputs]\n"
    )
    assert "(not known for 88 layers)" in cli("infer", "wide.py").stdout
    assert cli.infer("wide.py")["totals"]["multiply_adds"] is None
