"""Ways to change one thing about a valid call.

Each gives what it changed ("dtype", "rank" or an attribute's name) and the new call, or None where
it has nothing to change.
"""

import re

import numpy as np
from calls.draw import Call
from trial import OPERATORS, mxnet_declaration

DTYPES = ["float16", "float32", "float64", "uint8", "int8", "int32", "int64", "bool"]


def converted(array, dtype):
    if "int" in dtype and np.any(array != np.trunc(array, dtype=float)) and abs(array).max() <= 2:
        array = array * 4  # Else little but -1, 0 and 1 would be left.
    return np.asarray(abs(array * 1) if dtype == "uint8" else array).astype(dtype)


def with_other_dtype(op, call, draw):
    if not call.inputs:
        return None
    dtype = draw.pick(*DTYPES)
    changed = draw.pick(range(len(call.inputs)), [draw.int(0, len(call.inputs) - 1)])
    inputs = [converted(x, dtype) if i in changed else x for i, x in enumerate(call.inputs)]
    return "dtype", Call(inputs, call.attributes)


def odd_values(declared, value, draw):
    """For an attribute that MXNet declares as, say, "int, optional, default='1'"."""
    if declared.startswith("{"):
        choices = re.findall("'(.*?)'", declared.split("}")[0])
        choice = draw.pick(*(name for name in choices if name != "bfloat16"))  # NumPy has none.
        return [choice, choice, choice + "x", choice.upper()]
    if declared.startswith("boolean"):
        return [not value, not value, "maybe", 2]
    odd = draw.pick(-9, -2, -1, 0, 9)
    if declared.startswith(("Shape", "tuple")):
        items = tuple(value) if isinstance(value, tuple | list) else (1,)
        at = draw.int(0, max(len(items) - 1, 0))
        swapped = (*items[:at], odd, *items[at + 1 :])
        return [swapped, swapped, swapped, items[1:], (*items, 1), "(1, ?!)", None]
    return [odd, odd, odd, odd, 1.5, "?!", None]  # A word would be a named size.


def with_odd_attribute(op, call, draw):
    # The table has in brackets those that mean nothing here.
    names = [text.split("=")[0] for text in OPERATORS[op]["attrs"] if not text.startswith("[")]
    if not names:
        return None
    name, attributes = draw.pick(*names), dict(call.attributes)
    value = attributes.pop(name, None)
    if value is None or draw.int(0, 5):
        declared = mxnet_declaration(op)[1].get(name, "")
        attributes[name] = draw.pick(*odd_values(declared, value, draw))
    return name, Call(call.inputs, attributes)


def with_other_rank(op, call, draw):
    if not call.inputs:
        return None
    inputs, index = list(call.inputs), draw.int(0, len(call.inputs) - 1)
    array = inputs[index]
    least_rank = 0 if op.startswith("_np") else 1
    if array.ndim > least_rank and array.size and draw.flag():
        inputs[index] = np.asarray(array.take(0, draw.axis(array)))
    else:
        inputs[index] = np.stack([array] * draw.int(1, 2), draw.int(0, array.ndim))
    return "rank", Call(inputs, call.attributes)
