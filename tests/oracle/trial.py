"""One call of an operator, as MXNet and the program each see it.

$OPERATOR_TRIALS sets the number of calls of each operator.
"""

import ctypes
import os
import re
import zlib
from pathlib import Path

import mxnet as mx
import numpy as np
from calls import CALLS, TRAITS, Draw
from mxnet._ctypes.ndarray import _imperative_invoke
from mxnet._ctypes.symbol import _symbol_creator
from mxnet.base import _LIB, MXNetError

# Without this, MXNet's RNN fails while MKL-DNN is off.
os.environ["MXNET_USE_MKLDNN_RNN"] = "0"

TRIALS = int(os.environ.get("OPERATOR_TRIALS", "3"))


# A C++ test holds its tables equal to the registry.
PAGE = (Path(__file__).parents[2] / "docs/operators.md").read_text()
LEFT_OUT = re.findall("`(.*?)`", PAGE.split("## Left out")[1])


def read_table():
    table = {}
    for row in PAGE.split("## Every operator")[1].splitlines():
        if row.startswith("| `"):
            names, inputs, attributes = (re.findall("`(.*?)`", c) for c in row.split("|")[1:4])
            runs = row.split("|")[4].strip() == "yes"
            table[names[0]] = {"names": names, "inputs": inputs, "attrs": attributes, "runs": runs}
    return table


OPERATORS = read_table()


def handle_of(name):
    handle = ctypes.c_void_p()
    assert _LIB.NNGetOpHandle(name.encode(), ctypes.byref(handle)) == 0, f"MXNet has no {name}"
    return handle


def mxnet_declaration(name):
    """The registered name; each argument's type, such as "int, optional, default='1'"; and the
    attribute that counts the inputs."""
    handle, count = handle_of(name), ctypes.c_uint()
    registered, doc, variadic, result = (ctypes.c_char_p() for _ in range(4))
    names, types, docs = (ctypes.POINTER(ctypes.c_char_p)() for _ in range(3))
    answers = (registered, doc, count, names, types, docs, variadic, result)
    _LIB.MXSymbolGetAtomicSymbolInfo(handle, *map(ctypes.byref, answers))
    arguments = {names[i].decode(): types[i].decode() for i in range(count.value)}
    return registered.value.decode(), arguments, (variadic.value or b"").decode()


def mxnet_symbol(op, call):
    """Made below MXNet's Python functions, some of which change their arguments."""
    names, values = list(call.attributes), list(call.attributes.values())
    variables = [mx.sym.var(f"i{i}") for i in range(len(call.inputs))]
    count = mxnet_declaration(op)[2]
    if count and count not in names:
        names, values = [*names, count], [*values, len(variables)]
    return _symbol_creator(handle_of(op).value, variables, {}, names, values, "n", False, False)


def is_known(shape):
    if mx.is_np_shape():
        return shape is not None and -1 not in shape
    return shape and min(shape) > 0


def mxnet_tensors(symbol, arrays):
    """Each tensor's shape and dtype by name, or None where MXNet refuses or finds an empty one."""
    try:
        return inferred_tensors(symbol, arrays)
    except MXNetError:
        return None


def inferred_tensors(symbol, arrays):
    internals = symbol.get_internals()
    shapes = internals.infer_shape_partial(**{k: v.shape for k, v in arrays.items()})[1]
    dtypes = internals.infer_type(**{k: v.dtype for k, v in arrays.items()})[1]
    # Some rules, such as hstack's, scribble on the shapes that they are given.
    found = zip(internals.list_outputs(), shapes, strict=True)
    shapes = [arrays[name].shape if name in arrays else shape for name, shape in found]
    if dtypes is None or not all(map(is_known, shapes)):
        return None
    rows = zip(internals.list_outputs(), shapes, dtypes, strict=True)
    return {name: (list(shape), np.dtype(dtype).name) for name, shape, dtype in rows}


def with_parameters(symbol, arrays, tensors, draw):
    """Adds the inputs that a call leaves out."""
    arrays = dict(arrays)
    for name in symbol.list_inputs()[len(arrays) :]:
        shape, dtype = tensors[name]
        low = 0.1 if name.endswith("_var") else -1
        arrays[name] = draw.real(*shape, low=low, high=1).astype(dtype)
    return arrays


def mxnet_outputs(symbol, arrays):
    bound = {name: mx.nd.array(array, dtype=array.dtype) for name, array in arrays.items()}
    outputs = symbol.bind(mx.cpu(), bound, aux_states=bound, grad_req="null").forward()
    return [output.asnumpy() for output in outputs]


def mxnet_eager_outputs(op, call):
    """MXNet can run `_npi_delete` only this way."""
    arrays = [mx.nd.array(array, dtype=array.dtype) for array in call.inputs]
    names, values = list(call.attributes), list(call.attributes.values())
    return _imperative_invoke(handle_of(op).value, arrays, names, values, None, False, True)


def named_inputs(call):
    return {f"i{i}": array for i, array in enumerate(call.inputs)}


def dtype_options(arrays):
    return [f"--dtype={name}={array.dtype}" for name, array in arrays.items()]


def label_of(op, call):
    return f"{op} {call.attributes} {[(a.shape, a.dtype.name) for a in call.inputs]}"


def tensors_of(report):
    return {tensor["name"]: (tensor["shape"], tensor["dtype"]) for tensor in report["tensors"]}


class Trial:
    """One call, saved for the program."""

    def __init__(self, cli, folder, op, call):
        self.cli, self.folder, self.op = cli, folder, op
        self.symbol = mxnet_symbol(op, call)
        self.arrays = named_inputs(call)
        self.dtypes = dtype_options(self.arrays)
        self.model = folder / "call-symbol.json"
        self.symbol.save(str(self.model))
        self.label = label_of(op, call)

    def infer(self, shapes):
        """The report, or None for a conflict."""
        report = self.cli.infer(self.model, *self.dtypes, shapes=shapes, status=None)
        return None if report["errors"] else report

    def tensors(self):
        report = self.infer({name: array.shape for name, array in self.arrays.items()})
        return report and tensors_of(report)

    def check_named_sizes(self, tensors):
        """With every dim named, the formulas and the requirements give the same answer."""
        shapes = {k: [f"{k.upper()}D{i}" for i in range(v.ndim)] for k, v in self.arrays.items()}
        sizes = {n: v for k in shapes for n, v in zip(shapes[k], self.arrays[k].shape, strict=True)}
        if 0 in sizes.values():
            return  # A named size is at least 1.
        report = self.infer(shapes)
        if report and not report["complete"]:
            assert TRAITS[self.op].no_formula, self.label
            return
        holds = report is not None and all(eval(rule, {}, sizes) for rule in report["requires"])
        assert holds == (tensors is not None), (self.label, report and report["requires"])
        for tensor in report["tensors"] if holds else []:
            if tensor["kind"] == "label" and self.op.endswith("RegressionOutput"):
                continue  # Any of its shapes will do, and the default is another for one column.
            shape = [eval(str(dim), {}, sizes) for dim in tensor["shape"]]
            assert shape == tensors[tensor["name"]][0], (self.label, tensor)

    def check_backwards(self, tensors):
        """Whatever the other tensors settle of the first input is right."""
        report = self.infer({name: shape for name, (shape, _) in tensors.items() if name != "i0"})
        assert report, self.label
        found, truth = report["tensors"][0]["shape"], tensors["i0"][0]
        if found is not None:
            pairs = zip(found, truth, strict=True)
            assert all(dim == true or isinstance(dim, str) for dim, true in pairs), self.label

    def check_values(self, tensors, draw):
        arrays = with_parameters(self.symbol, self.arrays, tensors, draw)
        ours = self.cli.run(self.model, self.folder, arrays, *self.dtypes)
        for name in self.symbol.list_outputs():
            assert (list(ours[name].shape), ours[name].dtype.name) == tensors[name], self.label
        if not TRAITS[self.op].same_values:
            return
        outputs = mxnet_outputs(self.symbol, arrays)
        for name, expected in zip(self.symbol.list_outputs(), outputs, strict=True):
            np.testing.assert_allclose(ours[name], expected, 1e-4, 1e-4, err_msg=self.label)


SIZED_BY_SHAPES = [op for op in CALLS if not TRAITS[op].sized_by_values]


def draws(op, *salt, count=TRIALS):
    return (Draw([zlib.crc32(op.encode()), trial, *salt]) for trial in range(count))
