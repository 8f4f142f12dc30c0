import re
import subprocess
import sys
from pathlib import Path

import pytest
import shapewright as mx


def python(*arguments):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_shapes_need_no_numpy():
    code = (
        "import sys, shapewright as mx; print(mx.sym.zeros((2, 3)).shape, 'numpy' in sys.modules)"
    )
    assert python("-c", code) == "(2, 3) False\n"


def test_what_is_absent_can_be_imported_and_names_itself_on_use():
    from shapewright import autograd, kv
    from shapewright.gluon import nn
    from shapewright.gluon.data.vision import transforms

    class Net(nn.HybridBlock):
        pass

    uses = {
        "mx.autograd.record": autograd.record,
        "mx.test_utils.check_numeric_gradient": mx.test_utils.check_numeric_gradient,
        "mx.kvstore.create": kv.create,
        "mx.gluon.nn.HybridBlock": Net,
        "mx.gluon.data.vision.transforms": transforms.ToTensor,
        "mx.symbol.sparse.retain": mx.sym.sparse.retain,
        "mx.ndarray.sparse.csr_matrix": mx.nd.sparse.csr_matrix,
        "mx.io.ImageRecordIter": mx.io.ImageRecordIter,
    }
    for name, use in uses.items():
        with pytest.raises(mx.MXNetError, match=f"has no `{name}"):
            use()


@pytest.mark.parametrize("space", [mx.sym, mx.nd])
def test_an_operator_that_is_left_out_says_so(space):
    x = space.ones((2,))
    uses = {
        "sgd_update.*optimiser updates are": lambda: space.sgd_update(x, x, lr=0.1),
        "quantize.*quantised operators are": lambda: space.contrib.quantize(x, x, x),
        "getnnz.*sparse storage is": lambda: space.contrib.getnnz(x),
        "foreach.*control flow is": lambda: space.contrib.foreach(lambda a, b: (a, b), x, x),
    }
    for message, use in uses.items():
        with pytest.raises(mx.MXNetError, match=f"{message} left out"):
            use()


def test_a_script_may_still_import_mxnet():
    Path("beside.py").write_text("import mxnet.symbol\nfrom mxnet import autograd, nd\n")
    Path("script.py").write_text(
        """
import multiprocessing, sys
import mxnet as mx, mxnet.gluon.nn, beside, shapewright
from mxnet.base import MXNetError
from mxnet.ndarray import ones
from mxnet.module.module import Module
from mxnet.io.io import DataBatch
from mxnet.test_utils import *
from mxnet import *
import mxnet.contrib.symbol

assert mx.contrib.symbol.box_nms(sym.var("x")).name and Module is mod.Module and same(np.e, np.e)

def twice(count):
    return (ones(count) * 2).asnumpy().tolist()

if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        print(pool.apply(twice, [int(sys.argv[1])]))
    print(mx is shapewright, MXNetError is mx.MXNetError, mx.sym.__name__)
"""
    )
    assert (
        python("-m", "shapewright", "script.py", "2")
        == "[2.0, 2.0]\nTrue True shapewright.symbol\n"
    )


def test_the_manuals_examples_print_what_it_shows(root):
    page = (root / "docs/python.md").read_text()
    examples = re.findall(r"```python\n(.*?)```\n\n```text\n(.*?)```", page, re.DOTALL)
    assert len(examples) == page.count("```python") > 0
    for code, shown in examples:
        Path("example.py").write_text(code)
        pattern = ".*?".join(map(re.escape, shown.split("...")))
        printed = python("example.py")
        assert re.fullmatch(pattern, printed, re.DOTALL), printed
