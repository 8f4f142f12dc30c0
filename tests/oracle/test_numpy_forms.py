"""Calls of NumPy-form operators that MXNet cannot run as symbols, held against NumPy."""

import json

import numpy as np
import pytest

RANDOM = np.random.default_rng(0)


def whole(*shape, dtype="float32"):
    return RANDOM.integers(-9, 10, shape).astype(dtype)


def save_call(folder, op, arrays, attributes):
    """Written out here, since MXNet's functions would not pass all of these on."""
    nodes = [{"op": "null", "name": f"i{i}", "inputs": []} for i in range(len(arrays))]
    inputs = [[i, 0, 0] for i in range(len(arrays))]
    texts = {name: str(value) for name, value in attributes.items()}
    saved = {
        "nodes": [*nodes, {"op": op, "name": "n", "attrs": texts, "inputs": inputs}],
        "arg_nodes": list(range(len(arrays))),
        "heads": [[len(arrays), 0, 0]],
        "attrs": {"mxnet_version": ["int", 10901], "is_np_shape": ["int", 1]},
    }
    model = folder / "call-symbol.json"
    model.write_text(json.dumps(saved))
    return model, [f"--dtype=i{i}={array.dtype}" for i, array in enumerate(arrays)]


@pytest.fixture
def check(cli, tmp_path):
    def run(op, arrays, expected, **attributes):
        model, dtypes = save_call(tmp_path, op, arrays, attributes)
        inputs = {f"i{i}": array for i, array in enumerate(arrays)}
        (ours,) = cli.run(model, tmp_path, inputs, *dtypes).values()
        assert (ours.shape, ours.dtype) == (expected.shape, expected.dtype)
        np.testing.assert_array_equal(ours, expected)

    return run


def slice_attributes(positions):
    return {"start": positions.start, "stop": positions.stop, "step": positions.step or 1}


SLICES = [np.s_[:], np.s_[1:2], np.s_[3:1], np.s_[::2], np.s_[::-1], np.s_[-1:0:-3], np.s_[9:]]


@pytest.mark.parametrize("axis", [None, 0, 1, -1])
@pytest.mark.parametrize("index", [0, 2, -1])
def test_inserts_and_deletes_at_one_position(check, axis, index):
    x = whole(3, 5, 4)
    where = {"int_ind": index, "axis": axis}
    check("_npi_delete", [x], np.delete(x, index, axis), **where)
    check("_npi_insert_scalar", [x], np.insert(x, index, 7, axis), val=7, **where)
    values = whole(2) if axis is None else whole(2, *np.delete(x.shape, axis), dtype="int32")
    expected = np.insert(x, index, values, axis)
    check("_npi_insert_scalar", [x, values], expected, **where)
    check("_npi_insert_tensor", [x, values, np.array(index)], expected, axis=axis)


@pytest.mark.parametrize("positions", SLICES, ids=str)
def test_inserts_and_deletes_at_a_slice(check, positions):
    x = whole(2, 5)
    where = slice_attributes(positions) | {"axis": 1}
    check("_npi_delete", [x], np.delete(x, positions, 1), **where)
    count = len(range(5)[positions])
    values = whole(3 if count == 1 else count)
    check("_npi_insert_slice", [x, values], np.insert(x, positions, values, 1), **where)


@pytest.mark.parametrize("positions", [[1], [4, 0, 4, -1, 5, 0], []], ids=str)
def test_inserts_at_listed_positions(check, positions):
    x, positions = whole(2, 5), np.array(positions, "int64")
    values = whole(2, 3 if len(positions) == 1 else len(positions))
    check("_npi_insert_tensor", [x, values, positions], np.insert(x, positions, values, 1), axis=1)
    check("_npi_insert_tensor", [x, positions], np.insert(x, positions, 7), val=7)


def test_deleting_listed_positions_leaves_the_size_open(cli, tmp_path):
    arrays = [whole(2, 5), np.array([1, 1])]
    model, dtypes = save_call(tmp_path, "_npi_delete", arrays, {"axis": 1})
    rows, kept = cli.infer(model, *dtypes, shapes={"i0": (2, 5), "i1": (2,)})["tensors"][-1][
        "shape"
    ]
    assert rows == 2 and not isinstance(kept, int)
    outputs = cli.run(model, tmp_path, {"i0": arrays[0], "i1": arrays[1]}, *dtypes)
    np.testing.assert_array_equal(outputs["n_output"], np.delete(*arrays, axis=1))


@pytest.mark.parametrize("dtype", ["float32", "int64", "bool"])
@pytest.mark.parametrize(("start", "stop"), [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3)])
def test_assigns_under_a_mask(check, dtype, start, stop):
    x = whole(4, 5, 2, dtype=dtype)
    mask = np.arange(np.prod(x.shape[start:stop])).reshape(x.shape[start:stop]) % 3 != 1
    places = (slice(None),) * start + (mask,)

    def assigned(values):
        result = x.copy()
        result[places] = values
        return result

    check("_npi_boolean_mask_assign_scalar", [x, mask], assigned(3), value=3, start_axis=start)
    for shape in (x[places].shape, x.shape[stop:], ()):
        values = whole(*shape, dtype=dtype)
        check(
            "_npi_boolean_mask_assign_tensor", [x, mask, values], assigned(values), start_axis=start
        )


@pytest.mark.parametrize("dtype", ["float16", "int8", "int32", "int64"])
def test_multiplies_any_numbers(check, dtype):
    a, b = whole(2, 3, 4, dtype=dtype), whole(2, 4, 5, dtype=dtype)
    check("_npi_matmul", [a, b], a @ b)
    check("_np_dot", [a, b], a.dot(b))


@pytest.mark.parametrize(
    ("subscripts", "shapes"),
    [
        ("ij,ij->ij", [(1, 3), (2, 1)]),
        ("ij,jk", [(2, 1), (3, 4)]),
        ("...ij,...jk", [(5, 1, 2, 3), (4, 3, 2)]),
        ("i...j,...->j...", [(2, 1, 3), (5, 4)]),
        ("iii,ij,j", [(3, 3, 3), (3, 2), (1,)]),
        ("ij,jk->ik", [(2, 0), (0, 3)]),
    ],
)
def test_einsum_broadcasts(check, subscripts, shapes):
    arrays = [whole(*shape) for shape in shapes]
    expected = np.einsum(subscripts, *arrays)
    check("_npi_einsum", arrays, expected, subscripts=subscripts, num_args=len(arrays))


@pytest.mark.parametrize("widths", [2, (1, 3), ((1, 3),), ((1,), (2,))], ids=str)
def test_pad_takes_numpys_short_forms(check, widths):
    x = whole(2, 3)
    check("_npi_pad", [x], np.pad(x, widths, "reflect"), pad_width=widths, mode="reflect")


def test_takes_axes_and_dtypes_that_mxnet_cannot_run(check):
    x = whole(3, 4) > 0
    check("_npi_flip", [x], np.flip(x, -1), axis=-1)
    check("_npi_diff", [x], np.diff(x, 2), n=2)
    check("_npi_tril", [x], np.tril(x))
