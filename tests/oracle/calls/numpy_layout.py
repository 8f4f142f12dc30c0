"""NumPy-form operators that move, join, pad and edit elements."""

import numpy as np

from .draw import Call, calls, with_each

NUMBERS = ("float32", "float32", "float64", "float16", "int8", "uint8", "int32", "int64")
ALL_DTYPES = (*NUMBERS, "bool")


def shape_of(d, least_rank=0, most_rank=4):
    """Now and then with an empty axis."""
    return tuple(dim if d.int(0, 11) else 0 for dim in d.shape(least_rank, most_rank))


def filled(d, *shapes, dtypes=ALL_DTYPES):
    dtype = d.pick(*dtypes)
    return [d.whole(*shape, low=0, high=9).astype(dtype) for shape in shapes]


def array(d, least_rank=0, most_rank=4, dtypes=ALL_DTYPES):
    return filled(d, shape_of(d, least_rank, most_rank), dtypes=dtypes)[0]


def some_axes(d, x, count):
    """Distinct, and counted from either end."""
    return tuple(int(axis) - d.pick(0, x.ndim) for axis in d.rng.permutation(x.ndim)[:count])


def resized(shape, axis, size):
    shape = list(shape)
    shape[axis] = size
    return tuple(shape)


@calls("_np_reshape")
def _(d):
    x = array(d)
    targets = (x.shape[::-1], (x.size,), (-1,), (-1, 2), (1, -1, 1), (), (0, 3))
    return Call([x], {"newshape": d.pick(*targets)})


@calls("_npx_reshape")
def _(d):
    pieces = [  # The dims that each reads, and its entries.
        ([d.int(1, 4)], [-2]),
        ([1], [-3]),
        ([d.int(1, 4), d.int(1, 4)], [-5]),
        ([6], d.pick([-6, 2, 3], [-6, -1, 2], [-6, 3, -1])),
        ([3], [3]),
    ]
    chosen = [d.pick(*pieces) for _ in range(d.int(0, 3))]
    chosen.append(d.pick(([], []), ([2, 3], [-1]), (list(shape_of(d, 0, 2)), [-4])))
    shape, target = ([n for piece in chosen for n in piece[side]] for side in (0, 1))
    if target.count(-1) > 1:  # MXNet counts the -1 of a split too.
        shape, target = [4, 3], [-6, 2, -1, -2]
    reverse = d.flag()
    order = -1 if reverse else 1
    return Call(filled(d, shape[::order]), {"newshape": tuple(target[::order]), "reverse": reverse})


@calls("_np_transpose")
def _(d):
    x = array(d, dtypes=NUMBERS)
    return Call([x], d.some(axes=d.pick(None, some_axes(d, x, x.ndim), some_axes(d, x, x.ndim))))


@calls("_np_squeeze", no_formula=True)
def _(d):
    (x,) = filled(d, d.squashed(shape_of(d)))
    ones = tuple(axis - d.pick(0, x.ndim) for axis, dim in enumerate(x.shape) if dim == 1)
    return Call([x], d.some(axis=d.pick(ones, ones[:1], 0, None)))


@calls("_np_moveaxis")
def _(d):
    x = array(d, 1, dtypes=NUMBERS)
    count = d.int(0, x.ndim)
    return Call([x], {"source": some_axes(d, x, count), "destination": some_axes(d, x, count)})


@calls("_npi_broadcast_to")
def _(d):
    shape = shape_of(d)
    added = d.int(0, len(shape))
    target = shape[:added] + tuple(d.pick(dim, dim, -2) for dim in shape[added:])
    return Call(filled(d, d.squashed(shape[added:])), {"shape": target})


@calls("_npi_concatenate", misdeclared=True)
def _(d):
    if not d.int(0, 3):
        return Call(filled(d, *(shape_of(d) for _ in range(d.int(1, 3)))), {"axis": None})
    shape = shape_of(d, 1)
    axis = d.int(-len(shape), len(shape) - 1)
    parts = [resized(shape, axis, d.int(0, 3)) for _ in range(d.int(1, 3))]
    return Call(filled(d, *parts), {"axis": axis} if axis else {})


@calls("_npi_stack", stricter=True)
def _(d):
    shape = shape_of(d, 0, 3)
    return Call(filled(d, *[shape] * d.int(1, 3)), d.some(axis=d.int(-len(shape) - 1, len(shape))))


def promoted_stack(d, rank, axis, shorter):
    """`shorter` gives shapes of lower rank that may stand for a part."""
    shape = d.squashed(d.shape(rank, rank + 1))
    axis = min(axis, len(shape) - 1)
    parts = [resized(shape, axis, d.pick(1, 1, 2, 3)) for _ in range(d.int(2, 3))]
    if len(shape) == rank:
        parts = [d.pick(p, *(s for s in shorter(p) if np.prod(s) == np.prod(p))) for p in parts]
    return Call(filled(d, *parts, dtypes=NUMBERS))


@calls("_npi_vstack")
def _(d):
    return promoted_stack(d, 2, 0, lambda part: [part[1:], part[1:], ()])


@calls("_npi_hstack")
def _(d):
    return promoted_stack(d, 1, 1, lambda _: [()])


@calls("_npi_dstack")
def _(d):
    return promoted_stack(d, 3, 2, lambda part: [part[:2], part[:2], part[1:2]])


@calls("_npi_column_stack")
def _(d):
    return promoted_stack(d, 2, 1, lambda part: [part[:1], part[:1], ()])


@calls(with_each("_np_atleast_{}d", "1 2 3"))
def _(d):
    return Call(filled(d, *(shape_of(d) for _ in range(d.int(1, 3))), dtypes=NUMBERS))


def split(d, axis):
    """MXNet's kernels need the `axis` that its Python functions pass."""
    cuts = d.pick({"indices": (0, 1, 4)}, {"indices": (), "sections": d.int(1, 4)})
    shape = d.pick((6,), (2, 5), (2, 4, 7), (1, 6, 5, 2))
    return Call(filled(d, shape, dtypes=NUMBERS), cuts | {"axis": axis})


@calls("_npi_hsplit")
def _(d):
    return split(d, 1)


@calls("_npi_dsplit")
def _(d):
    return split(d, 2)


@calls("_npi_flip")
def _(d):
    x = array(d, 1, dtypes=NUMBERS)  # MXNet cannot run a negative axis.
    return Call([x], {"axis": d.pick(None, (), d.axes(x), d.axes(x))})


@calls("_np_roll")
def _(d):
    x = array(d, 1, dtypes=NUMBERS)
    axes = some_axes(d, x, d.int(1, x.ndim))
    one, each = {"shift": d.int(-7, 7)}, {"shift": d.ints(len(axes), -7, 7)}
    return Call([x], d.pick(one, one | {"axis": axes}, each | {"axis": axes}))


@calls("_npi_rot90")
def _(d):
    x = array(d, 2, dtypes=NUMBERS)
    return Call([x], {"axes": some_axes(d, x, 2)} | d.some(k=d.int(-5, 5)))


@calls("_npi_pad")
def _(d):
    (x,) = filled(d, d.shape(1, 3))
    widths = tuple(d.ints(2, 0, d.pick(2, 7)) for _ in x.shape)
    mode = d.pick("constant", "edge", "reflect", "symmetric", "maximum", "minimum")
    attributes = d.some(mode=mode, constant_value=2)
    return Call([x], {"pad_width": widths if x.ndim > 1 else widths[0]} | attributes)


@calls("_npi_tril")
def _(d):
    return Call([array(d, 1, dtypes=NUMBERS)], d.some(k=d.int(-3, 3)))


@calls("_np_diag")
def _(d):
    return Call([array(d, 1, 2, NUMBERS)], d.some(k=d.int(-3, 3)))


@calls("_np_diagflat")
def _(d):  # MXNet aborts on empty data.
    return Call(filled(d, d.shape(1, 3), dtypes=NUMBERS), d.some(k=d.int(-3, 3)))


@calls("_np_diagonal _np_trace")
def _(d):
    x = array(d, 2, dtypes=NUMBERS)
    axes = dict(zip(("axis1", "axis2"), some_axes(d, x, 2), strict=True))
    return Call([x], d.pick({}, axes, axes) | d.some(offset=d.int(-3, 3)))


@calls("_npi_diag_indices_from")
def _(d):
    return Call(filled(d, (d.int(1, 4),) * d.int(2, 4)))


@calls("_npi_diff")
def _(d):
    x = array(d, 1, dtypes=NUMBERS)
    return Call([x], d.some(n=d.int(0, 3), axis=d.axis(x)))


@calls("_npi_ediff1d")
def _(d):
    attributes, shapes = {}, [shape_of(d, 0, 3)]
    for end in ("begin", "end"):
        if d.flag():
            attributes[f"to_{end}_arr_given"] = True
            shapes.append(shape_of(d, 0, 2))
        elif d.flag():
            attributes[f"to_{end}_scalar"] = d.int(0, 9)
    return Call(filled(d, *shapes, dtypes=NUMBERS), attributes)


# MXNet runs few calls of those below as symbols. test_numpy_forms.py holds them against NumPy.


def masked(d):
    x = filled(d, d.shape())[0]
    start = d.int(0, x.ndim - 1)
    return x, d.whole(*x.shape[start : d.int(start + 1, x.ndim)]) > 0, start


@calls("_npi_boolean_mask_assign_scalar", same_values=False, misdeclared=True)
def _(d):
    x, mask, start = masked(d)
    return Call([x, mask], {"value": 3, "start_axis": start})


@calls("_npi_boolean_mask_assign_tensor", same_values=False, misdeclared=True, stricter=True)
def _(d):
    x, mask, start = masked(d)
    shape = (*x.shape[:start], int(mask.sum()) or 1, *x.shape[start + mask.ndim :])
    return Call([x, mask, np.ones(shape, x.dtype)], {"start_axis": start})


def insertion(d, count):
    x = d.any()
    axis = d.axis(x)
    shape = resized(d.squashed(x.shape), axis, count)
    return [x, d.real(*shape[d.int(0, axis % x.ndim) :])], {"axis": axis}


@calls("_npi_insert_scalar", same_values=False, stricter=True)
def _(d):
    x = d.any()
    positions = {"int_ind": d.int(-1, 1), "axis": 0}
    return Call([x, d.real(d.int(1, 3), *d.squashed(x.shape[1:]))], positions)


@calls("_npi_insert_slice", same_values=False, stricter=True)
def _(d):
    inputs, attributes = insertion(d, 1)
    bounds = d.some(start=d.int(-6, 6), stop=d.int(-6, 6))
    return Call(inputs, attributes | bounds | {"step": d.pick(1, 2, -1, -2)})


@calls("_npi_insert_tensor", same_values=False, stricter=True)
def _(d):
    count = d.int(1, 3)
    inputs, attributes = insertion(d, d.pick(1, count))
    return Call([*inputs, d.whole(count, low=-1, high=1).astype("int64")], attributes)


@calls("_npi_delete", sized_by_values=True)
def _(d):
    x = d.real(*d.ints(d.int(1, 3), 3, 5))
    axis = d.pick(None, d.axis(x))
    if d.flag():
        return Call([x, d.whole(2, low=0, high=2).astype("int64")], {"axis": axis})
    return Call([x], {"axis": axis} | d.pick({"int_ind": d.int(-3, 2)}, {"start": 1, "step": 2}))
