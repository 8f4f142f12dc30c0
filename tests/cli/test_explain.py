"""`why`, `fix`, and inference from other ends than the input."""

import csv
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

BROKEN = """\
import mxnet as mx
data = mx.sym.Variable("data", shape=(1, 2, 8, 8))
pool = mx.sym.Pooling(data, kernel=(3, 3), name="pool")
net = mx.sym.elemwise_add(data, pool, name="sum")
"""
MENDED = BROKEN.replace('name="pool"', 'name="pool", pad=(1, 1)')


@pytest.fixture
def broken():
    Path("broken.py").write_text(BROKEN)
    return Path("broken.py")


def test_weights_alone_tell_the_input(cli):
    report = cli.infer("net.py", "--params", "weights.npz", shapes={"data": ("N", "?")})
    assert report["tensors"][0]["shape"] == ["N", 3]


def test_any_tensors_shape_may_be_given(cli):
    Path("back.py").write_text(
        "import mxnet as mx\n"
        "net = mx.sym.Pooling(mx.sym.Variable('data'), kernel=(3, 3), stride=(1, 2), name='pool')\n"
    )
    report = cli.infer("back.py", shapes={"pool_output": (5, 2, 6, 6)})
    assert report["tensors"][0]["shape"] == [5, 2, 8, "data_3"]
    assert report["requires"] == ["13 <= data_3 <= 14"]
    assert "data_3 is 13 or 14" in cli("why", "back.py", "data", "--shape", "pool=5,2,6,6").stdout


def test_why_gives_each_dims_steps(cli, broken):
    broken.write_text(MENDED)
    story = json.loads(cli("why", broken, "pool", "--json").stdout)
    assert (story["tensor"], [dim["size"] for dim in story["dims"]]) == (
        "pool_output",
        list("1288"),
    )
    assert story["dims"][2]["steps"][0]["location"]["line"] == 2
    assert cli("why", broken, "pool").stdout == story["rendered"]
    assert "did you mean `data`?" in cli("why", broken, "dat", status=2).stderr


def test_why_still_answers_at_a_conflict(cli, broken):
    done = cli("why", broken, "pool", status=1)
    assert "6 = 8 - 3 + 1" in done.stdout
    assert "`sum`" in done.stderr


def test_fix_prints_a_patch_and_leaves_the_file(cli, broken):
    diff = cli("fix", broken).stdout
    assert broken.read_text() == BROKEN
    subprocess.run(["git", "apply", "-p0"], input=diff, text=True, check=True)
    assert broken.read_text() == MENDED
    assert cli("fix", broken).stdout == ""


def test_apply_keeps_the_files_form_its_permissions_and_links_to_it(cli, broken):
    def as_on_windows(text):
        return text.replace("\n", "\r\n").encode("utf-8-sig")

    broken.write_bytes(as_on_windows(BROKEN))
    broken.chmod(0o750)
    Path("link.py").symlink_to(broken)
    cli("fix", "link.py", "--apply")
    assert broken.read_bytes() == as_on_windows(MENDED)
    assert broken.stat().st_mode & 0o777 == 0o750
    assert Path("link.py").is_symlink()


def test_pick_takes_another_fix(cli, broken):
    second = cli.infer(broken, status=1)["errors"][0]["fixes"][1]
    assert second["message"] in cli("fix", broken, "--pick", 2, "--apply").stderr
    assert broken.read_text() not in (BROKEN, MENDED)
    cli("infer", broken)


def test_fix_refuses_what_it_cannot_do(cli, broken):
    assert "there is no fix 9" in cli("fix", broken, "--pick", 9, status=2).stderr
    assert "not a regular file" in cli("fix", "-", "--apply", input=BROKEN, status=2).stderr


def test_a_conflict_with_no_edit_is_status_1_with_advice(cli):
    Path("odd.py").write_text("import mxnet as mx\nnet = mx.sym.Variable('data').split(2)\n")
    done = cli("fix", "odd.py", "--shape", "1,7", "--apply", status=1)
    assert done.stdout == ""
    assert "give `data` the shape (1, 6)" in done.stderr


@pytest.mark.parametrize(
    ("memory", "size"),
    [("1KiB", 1024), ("1.5 kB", 1500), ("2M", 2**21), ("8gib", 2**33), ("99", 99)],
)
def test_finds_the_largest_batch(cli, memory, size):
    batch = cli.infer("net.py", "--memory", memory, shapes={"data": ("N", 3)})["largest_batch"]
    # 16 weights, and two rows of 4 floats at once.
    assert batch == {
        "symbol": "N",
        "size": (size - 64) // 32,
        "memory_bytes": size,
        "weight_bytes": 64,
    }


def test_csv_is_read_back(cli):
    rows = csv.DictReader(
        cli("infer", "net.py", "--shape", "2,3", "--format", "csv").stdout.splitlines()
    )
    assert [(row["layer"], row["output"], row["parameters"]) for row in rows][:2] == [
        ("data", "(2, 3)", "0"),
        ("hidden", "(2, 4)", "16"),
    ]


@pytest.fixture
def trained():
    """Its dense layer has learned a map of 3 x 3, which a side of 7 or 8 gives."""
    Path("trained.py").write_text(
        "x = mx.sym.Pooling(mx.sym.var('data'), kernel=(3, 3), stride=(2, 2))\n"
        "x = mx.sym.Convolution(x, kernel=(1, 1), num_filter=2, no_bias=True, name='c')\n"
        "net = mx.sym.FullyConnected(x, num_hidden=5, no_bias=True, name='f')\n"
    )
    np.savez("trained.npz", c_weight=np.ones((2, 3, 1, 1), "f"), f_weight=np.ones((5, 18), "f"))
    return "trained.py", "--params", "trained.npz"


def test_weights_alone_tell_the_side_of_a_square_image(cli, trained):
    assert cli.infer(*trained)["if_square"]["requires"] == ["7 <= data_2 <= 8"]
    named = cli.infer(*trained, shapes={"data": ("N", 3, "H", "W")})["if_square"]
    assert (named["height"], named["width"], named["requires"]) == ("H", "W", ["7 <= H <= 8"])
    assert "if_square" not in cli.infer(*trained, shapes={"data": (1, 3, "H", 7)})
    table = cli("infer", *trained).stdout
    assert "(?, 3, data_2, data_3)" in table
    assert table.endswith("if square         data_2 is 7 or 8\n")


def test_fix_leaves_trained_layers_alone_where_another_input_would_do(cli, trained):
    done = cli("fix", *trained, "--shape", " data = 1,3,13,13", status=1)
    assert done.stdout == ""
    assert "give `data` the shape (1, 3, 8, 8)" in done.stderr


def test_why_shows_a_line_once_for_the_steps_on_it(cli):
    line = "net = mx.sym.tile(mx.sym.repeat(mx.sym.var('x', shape=(2,)), 3, 0), 5, name='t')"
    Path("line.py").write_text(line)
    text = cli("why", "line.py", "t").stdout
    assert text.count(line) == 1
    assert text.index("2 is declared") < text.index("6 = ") < text.index("30 = ")
