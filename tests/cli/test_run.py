import json
from pathlib import Path

import numpy as np
import pytest

RUN = ("run", "net.py", "--params", "weights.npz", "--output-dir", "out")
DATA = np.arange(6).reshape(2, 3)


@pytest.mark.parametrize(
    "data",
    [
        DATA.astype("float32"),
        DATA.astype("float64") / 3,
        DATA.astype("uint8"),
        DATA.astype(">f4"),
        np.asfortranarray(DATA.astype("float32")),
    ],
    ids=["float32", "float64", "uint8", "big-endian", "fortran"],
)
def test_gives_numpys_outputs_with_no_label(cli, in_numpy, data):
    np.save("x.npy", data)
    done = cli(*RUN, "--input", "data=x.npy")
    output = np.load("out/prob_output.npy")
    assert output.dtype == "float32"
    np.testing.assert_allclose(output, in_numpy(data), rtol=1e-5)
    assert ("converted" in done.stderr) == (data.dtype.name != "float32")
    *_, least, mean, most, file = done.stdout.split()
    figures = [float(least), float(mean), float(most)]
    np.testing.assert_allclose(figures, [output.min(), 0.25, output.max()], rtol=1e-5)
    assert file == "out/prob_output.npy"


def test_a_saved_checkpoint_runs_by_its_prefix(cli, checkpoint, in_numpy):
    cli("run", "net", "--input", "x.npy", "--output-dir", "a/b", "--threads", 2)
    np.testing.assert_allclose(np.load("a/b/prob_output.npy"), in_numpy(DATA), rtol=1e-5)


def test_a_seed_draws_what_is_missing_and_says_so(cli):
    def summary(seed):
        return cli("run", "net.py", "--shape", "data=2,3", "--seed", seed).stdout.splitlines()

    assert summary(7)[0] == "drawn from seed 7: 2 weights and the input `data`"
    assert summary(7) == summary(7)
    assert summary(7)[1:] != summary(8)[1:]


@pytest.mark.parametrize(
    "script",
    [
        "net = mx.sym.random_uniform(shape=(8,))",
        "net = mx.sym.ones(1)\nprint(mx.sym.random_uniform(shape=(8,)).eval()[0].asnumpy())",
    ],
    ids=["network", "script"],
)
def test_random_operators_repeat_only_with_a_seed(cli, script):
    Path("noise.py").write_text(f"import mxnet as mx\n{script}\n")
    assert cli("run", "noise.py").stdout != cli("run", "noise.py").stdout
    assert cli("run", "noise.py", "--seed", 0).stdout == cli("run", "noise.py", "--seed", 0).stdout


def test_save_draws_the_weights_that_run_draws(cli):
    cli("save", "net.py", "--shape", "data=N,3", "--seed", 3, "--output", "drawn")
    saved = cli("run", "drawn", "--input", "x.npy").stdout
    assert cli("run", "net.py", "--input", "x.npy", "--seed", 3).stdout.endswith(saved)


def test_names_cannot_leave_the_folder_or_collide(cli, tmp_path):
    names = ["../up", f"{tmp_path}/a", "a/b", "a_b", "A_B", "a_b", ".a", "a\0", "層", "n" * 400]
    Path("names.py").write_text(
        "import mxnet as mx\n"
        f"net = mx.sym.Group([mx.sym.full((1,), i, name=n) for i, n in enumerate({names!r})])\n"
    )
    before = set(tmp_path.iterdir())
    cli("run", "names.py", "--output-dir", "out")
    assert set(tmp_path.iterdir()) - before == {tmp_path / "out"}
    files = {int(np.load(file)[0]): file.name for file in Path("out").iterdir()}
    assert len({name.lower() for name in files.values()}) == len(names)
    assert (files[3], files[8]) == ("a_b_output.npy", "層_output.npy")


def test_no_output_is_written_unless_all_are(cli):
    Path("two.py").write_text(
        "import mxnet as mx\nnet = mx.sym.Group([mx.sym.ones(1, name=n) for n in 'ab'])\n"
    )
    Path("out/b_output.npy").mkdir(parents=True)
    cli("run", "two.py", "--output-dir", "out", status=2)
    assert [file.name for file in Path("out").iterdir()] == ["b_output.npy"]


def test_bench_reports_each_stage(cli):
    done = cli("bench", "net.py", "--shape", "2,3", "--runs", 3, "--profile", "--json")
    figures = json.loads(done.stdout)
    for key in ("load_ms", "infer_ms", "bind_ms", "first_run_ms", "run_ms", "peak_memory_mib"):
        assert figures[key] > 0
    assert (figures["runs"], figures["drawn_weights"], figures["drawn_inputs"]) == (3, 2, 1)
    assert figures["profile"][0]["node"] == "hidden"
    assert cli("bench", "net.py", "--shape", "2,3").stdout.startswith("drawn from seed 0")


def test_bench_without_runs_takes_open_sizes(cli):
    figures = json.loads(cli("bench", "net.py", "--shape", "N,F", "--runs", 0, "--json").stdout)
    assert "infer_ms" in figures
    assert "run_ms" not in figures
