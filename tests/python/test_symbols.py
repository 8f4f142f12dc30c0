import inspect
import json
import sys
import threading
from xml.etree import ElementTree

import numpy as np
import pytest
import shapewright as mx


def test_shapes_keep_names_and_say_what_they_require():
    data = mx.sym.var("data")
    small = mx.sym.Pooling(data, kernel=(2, 2), stride=(2, 2), name="small")
    net = data + mx.sym.UpSampling(small, scale=2, sample_type="nearest")
    shapes = net.shapes(data=("N", 3, "H", 8))
    assert shapes["small_output"] == shapes["small"] == ("N", 3, "H // 2", 4)
    assert shapes.requires == ["H % 2 == 0"]
    assert list(shapes) == net.get_internals().list_outputs()
    assert "4 = (8 - 2) // 2 + 1" in shapes.why("small")
    assert "H is even" in repr(shapes)
    assert shapes._repr_markdown_().startswith("| layer")


def test_a_symbol_knows_its_shape():
    assert mx.sym.var("x", shape=("N", 6)).reshape((0, 2, -1)).shape == ("N", 2, 3)
    assert mx.sym.var("x").relu().shape is None


def test_a_conflict_shows_the_callers_own_lines():
    def narrow(x):
        return mx.sym.Convolution(x, kernel=(3, 3), num_filter=3, name="narrow")  # größer

    data = mx.sym.var("data")
    net = data + narrow(data)
    with pytest.raises(mx.MXNetError) as raised:
        net.infer_shape(data=(1, 3, 8, 8))
    text = str(raised.value)
    line = inspect.getsourcelines(narrow)[1] + 4
    assert raised.value.code == "dim-mismatch"
    column = 11 if sys.version_info >= (3, 11) else 5  # Older Pythons keep only lines.
    assert f"test_symbols.py:{line}:{column}\n" in text
    assert "net = data + narrow(data)\n" in text
    assert "6 = 8 - 3 + 1" in text
    assert text.count("set pad=(1, 1) on `narrow`") == 1


def test_code_with_no_file_still_gets_its_error():
    with pytest.raises(mx.MXNetError, match="needs equal sizes"):
        eval("(mx.sym.zeros(2) + mx.sym.zeros(3)).infer_shape()")


def test_undecided_shapes_are_named_in_a_warning(dense):
    with pytest.warns(UserWarning, match="cannot decide the shape of `data`"):
        assert dense.infer_shape() == (None, None, None)


def test_numpys_numbers_are_saved_as_plain_ones():
    three = np.int64(3)
    net = mx.sym.Convolution(kernel=(three, three), pad=np.ones(2, int), num_filter=three)
    saved = json.loads(net.tojson())["nodes"][-1]["attrs"]
    assert saved == {"kernel": "(3, 3)", "pad": "[1, 1]", "num_filter": "3"}
    assert net.infer_shape(np.array([1, 2, 5, 5]))[1] == [(1, 3, 5, 5)]
    assert (np.float32(2) * net).list_attr()["scalar"] == "2.0"


def test_each_thread_has_its_own_scopes():
    x, names = mx.sym.var("x"), []
    with mx.name.Prefix("main_"), mx.np_shape():
        thread = threading.Thread(target=lambda: names.extend([(x + x).name, mx.is_np_shape()]))
        thread.start()
        thread.join()
        assert [*names, (x + x).name] == ["_plus0", False, "main__plus0"]


def test_operators_have_signatures_and_docs():
    assert list(inspect.signature(mx.sym.clip).parameters)[:4] == ["data", "a_min", "a_max", "name"]
    assert "num_filter : int, required" in mx.nd.Convolution.__doc__
    assert "box_nms" in dir(mx.sym.contrib)
    with pytest.raises(AttributeError, match="did you mean `Convolution`"):
        _ = mx.sym.Convolutoin


def test_a_network_is_printed_and_plotted(dense, capsys):
    mx.viz.print_summary(dense, {"data": (2, 3)})
    assert "parameters        12" in capsys.readouterr().out
    assert "(2, 3)" in mx.viz.plot_network(dense, shape={"data": (2, 3)}).source


def test_a_long_chain_is_built_copied_and_freed():
    net = mx.sym.var("x", shape=("N",))
    for _ in range(100_000):
        net = net + 1
    assert net().shape == ("N",)


def test_a_notebook_shows_a_table_and_a_graph_with_names_as_text():
    name = "<script>&"
    data = mx.sym.var("data", shape=("N", 4))
    net = data + mx.sym.FullyConnected(data, num_hidden=4, name=name).relu()
    page = ElementTree.fromstring(net._repr_html_())
    assert name in [cell.text for cell in page.iterfind(".//td")]
    assert [text.text for text in page.iterfind(".//{*}text")][:4] == [
        *("data", "(N, 4)", f"{name}: FullyConnected", "(N, 4)")
    ]
    assert len(page.findall(".//{*}rect")) == 4
    conflict = mx.sym.elemwise_add(net, mx.sym.zeros((1, 5)), name=name)._repr_html_()
    assert f"`{name}` needs equal sizes" in ElementTree.fromstring(conflict).text


def test_a_plot_warns_of_repeated_names(dense):
    with pytest.warns(RuntimeWarning, match="same name in your graph: fc$"):
        mx.viz.plot_network(mx.sym.relu(dense, name="fc"))
