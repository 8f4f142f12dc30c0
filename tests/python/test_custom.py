import pickle

import numpy as np
import pytest
import shapewright as mx


def custom(rule, arguments=("data",), **methods):
    members = {
        "infer_shape": lambda _, shapes: rule(*shapes),
        "list_arguments": lambda _: arguments,
    }
    mx.operator.register("mine")(type("Mine", (mx.operator.CustomOpProp,), members | methods))
    return mx.sym.Custom(mx.sym.var("x"), op_type="mine", name="mine")


def test_named_sizes_flow_through_a_rule_both_ways():
    def rule(data, label):
        n, c, h, w = data
        assert c == 3 and h > 0
        return [data, [n]], [[n, (h + 1) // 2 - 1, np.prod([c, w]), 7 - w % 2]]

    net = custom(rule, ["data", "label"])
    shapes = net.shapes(x=("N", 3, "H", "W"))
    assert shapes["mine_label"] == ("N",)
    assert [eval(dim, {"N": 2, "H": 9, "W": 5}) for dim in shapes["mine"]] == [2, 4, 15, 6]
    after = net + mx.sym.zeros((8, 4, 12, 7))
    assert after.shapes(x=(None, 3, 9, None))["x"] == (8, 3, 9, 4)
    assert pickle.loads(pickle.dumps(net)).infer_shape(x=(2, 3, 9, 5))[1] == [(2, 4, 15, 6)]


def test_a_rule_that_needs_a_number_waits_for_it():
    net = custom(lambda data: ([data], [[int(data[0] / 2) if data[0] > 4 else 1]]))
    assert net.shapes(x=("N",))["mine"] is None
    later = mx.sym.Group([net, net.get_children() + mx.sym.zeros(10)])
    assert later.shapes(x=(None,))["mine"] == (5,)


def test_an_output_is_checked_while_an_input_is_missing():
    net = custom(lambda data, label: ([data, label], [data]), ["data", "label"])
    with pytest.raises(mx.MXNetError, match="gets 2 and 5"):
        (net + mx.sym.zeros(5)).infer_shape_partial(x=(2,))


def test_an_empty_axis_is_no_positive_size():
    net = custom(lambda data: ([data], [[1 if data[0] > 0 else 2]]))
    with mx.np_shape():
        assert net.infer_shape(x=(0,))[1] == [(2,)]


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        (lambda data: data[5], r"raised IndexError: .* \(test_custom.py:\d+\)"),
        (lambda data: None, "raised TypeError"),
        (lambda data: ([data], []), "of 1 inputs, 1 outputs and 0 auxiliary states"),
        (lambda data: ([data], [[1.5]]), "a dim is a whole number"),
        (lambda data: ([data], [[2**70]]), "a dim is a whole number"),
        (lambda data: ([data], [[1] * 99]), "at most 32 axes"),
        (lambda data: ([data], [["K"]]), "does not come from its inputs"),
        (lambda data: ([data], [["1 +"]]), "cannot read the shape"),
        (lambda data: mx.sym.Custom(mx.sym.zeros(1), op_type="mine").shape, "RecursionError"),
    ],
)
def test_a_faulty_rule_is_a_diagnostic(rule, words):
    with pytest.raises(mx.MXNetError, match=words) as raised:
        custom(rule).infer_shape(x=(2, 3))
    assert raised.value.code == "custom-rule"


def test_a_faulty_class_is_refused_where_it_is_used():
    for method in "__init__", "list_outputs", "infer_type":
        with pytest.raises(mx.MXNetError, match=r"`mine` is a Custom .* ZeroDivisionError"):
            custom(None, **{method: lambda *_: 1 // 0})


def test_a_conflict_is_explained_through_a_rule():
    net = custom(lambda data: ([data], [[data[0] * 2]])) + mx.sym.zeros(7)
    with pytest.raises(mx.MXNetError, match="6 = "):
        net.infer_shape(x=(3,))


def test_a_dtype_that_cannot_be_followed_is_refused_and_not_guessed():
    def widened(_, types):
        return types, [np.promote_types(types[0], "float32")]

    net = custom(lambda data: ([data], [data]), infer_type=widened)
    with pytest.raises(mx.MXNetError, match="needs float32"):
        net.infer_type(x="float16")


def test_custom_code_is_not_run():
    with pytest.raises(mx.MXNetError, match="`mine` is the Custom operator `mine`"):
        custom(lambda data: ([data], [data])).simple_bind(mx.cpu(), x=(2,))


def test_without_a_rule_the_outputs_stay_open():
    shapes = mx.sym.Custom(mx.sym.var("x"), op_type="unknown", name="y").shapes(x=(2,))
    assert shapes["y"] is None
    assert shapes.report["warnings"][0]["code"] == "unknown-operator"
