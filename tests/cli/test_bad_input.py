import json
import shlex
from pathlib import Path

import numpy as np
import pytest

CASES = [
    ("", "a command is needed"),
    ("infr net.py", "unknown command `infr`; did you mean `infer`?"),
    ("infer", "MODEL is required"),
    ("infer net.py --shap 1,3", "unknown option `--shap`; did you mean `--shape`?"),
    ("infer net.py --dot --debug-str", "only one of"),
    ("infer net.py --shape N,3 --memory 8GiX", "--memory takes a size such as 8GiB"),
    ("infer absent.json", "cannot read absent.json: No such file"),
    ("infer .", "cannot read .: Is a directory"),
    ("infer empty", "empty: this is an empty file"),
    ("infer net-0000.params", "net-0000.params: this is a .params file of weights"),
    ("infer cut.json", "cut.json:4:14: the JSON ends unfinished"),
    ("infer cycle.json", "the graph has a cycle"),
    ("infer dangling.json", "`hidden` refers to node 99"),
    ("infer net-symbol.json --call f()", "nothing to call"),
    ("infer net.py --shape dat=2,3", "no tensor called `dat`; did you mean `data`?"),
    ("infer net.py --shape data=2,,3", "--shape data=2,,3: "),
    ("infer net.py --shape data=", "expected NAME=VALUE"),
    ("infer net.py --shape data=2,3 --shape data=3,3", "`data` is given twice"),
    ("infer net.py --shape data=1,99999999999,99999999999", "64 bits"),
    ("infer net.py --shape data=1,99999999999999999999", "--shape data=1,9999"),
    ("infer net.py --dtype data=real", "the dtypes are float32, "),
    ("infer net.py --shape N,3 --size N=two", "a size is a whole number"),
    ("infer net.py --params cut.params", "cut.params: at byte 64: the file ends inside array 1"),
    ("infer net.py --params net.py", "net.py: this is plain text, not a .params file"),
    ("infer net.py --params packed.npz", "this .npz is compressed"),
    ("infer net.py --params others.npz", "others.npz has none of the network's weights"),
    ("infer net.py --params wide.npz", "`hidden_weight` has the shape (5, 3)"),
    ("run net.py --input x.npy --params wide.npz --seed 0", "`hidden_weight` has the shape"),
    ("run net.py --input x.npy --params half.npz", "lacks 1 of the network's 2 weights"),
    ("run net.py --input x.npy", "--params"),
    ("run net.py --params weights.npz --shape 2,3", "--input"),
    ("run net.py --seed 0 --shape N,3", "--shape"),
    ("run net.py --seed 0 --input dta=x.npy", "did you mean `data`?"),
    ("run net.py --seed 0 --input weights.npz", "this is a zip archive, not a .npy array"),
    ("run net.py --seed 0 --input x.npy --shape 3,3", "but --shape says (3, 3)"),
    ("run net.py --seed 0 --input large.npy", "float32, which cannot hold its int64 values"),
    ("run net.py --seed 0 --input x.npy --output-dir net.py", "cannot write net.py"),
    ("run net.py --seed 0 --shape 1000000000000000,3", "memory"),
    ("run net.py --seed -1", "--seed takes a whole number"),
    ("run net.py --threads 0", "--threads takes a whole number from 1"),
    ("run net.py --precision fp16", "--precision needs --device cuda"),
    ("run net.py --gpu 1", "--gpu needs --device cuda"),
    ("bench net.py --device gpu", "--device takes one of cpu, reference, cuda, not `gpu`"),
    ("save net.py --seed 0 --output new", "`hidden_weight` cannot be drawn"),
    ("infer 'line\nbreak'", "cannot read line\\nbreak"),
]


@pytest.fixture
def bad_files(checkpoint):
    Path("empty").touch()
    text = Path("net-symbol.json").read_text()
    Path("cut.json").write_text(text[: text.index("null")])
    Path("cut.params").write_bytes(Path("net-0000.params").read_bytes()[:70])
    Path("cycle.json").write_text(text.replace('"inputs": [[0, ', '"inputs": [[4, '))
    Path("dangling.json").write_text(text.replace('"inputs": [[0, ', '"inputs": [[99, '))
    weight = np.zeros((4, 3), "float32")
    np.savez_compressed("packed.npz", hidden_weight=weight)
    np.savez("others.npz", dense0_weight=weight)
    np.savez("half.npz", hidden_weight=weight)
    np.savez("wide.npz", hidden_weight=np.zeros((5, 3), "float32"))
    np.save("large.npy", np.full((2, 3), 2**24 + 1))


@pytest.mark.parametrize(("command", "cause"), CASES, ids=[command for command, _ in CASES])
def test_gets_one_line_and_status_2(cli, bad_files, command, cause):
    before = set(Path().iterdir())
    done = cli(*shlex.split(command), status=2)
    [line] = done.stderr.splitlines()
    assert line.startswith("error: ")
    assert cause in line
    assert done.stdout == ""
    assert set(Path().iterdir()) == before


def test_a_fault_in_a_script_is_shown_after_what_it_printed(cli):
    Path("typo.py").write_text("import mxnet as mx\nprint('so far')\nmx.sym.Flaten()\n")
    done = cli("infer", "typo.py", status=2)
    first, source, *_ = done.stderr.splitlines()
    assert done.stdout == "so far\n"
    assert first.startswith("error: typo.py:3:")
    assert source == "3 | mx.sym.Flaten()"
    report = json.loads(cli("infer", "typo.py", "--json", status=2).stdout)
    assert (report["printed"], report["errors"][0]["location"]["line"]) == ("so far\n", 3)
