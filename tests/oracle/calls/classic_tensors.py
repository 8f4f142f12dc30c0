"""Assignments, summaries, positions, patches and fixed maps of features."""

import numpy as np
import pytest

from . import tensors  # noqa: F401  It draws the calls of scatter_nd.
from .draw import Call, calls, mark

mark("scatter_nd", same_values=False)  # A negative coordinate makes MXNet write out of bounds.


@calls("_copyto fill_element_0index _contrib_allclose", misdeclared=True)
def _(d):
    pytest.skip("MXNet infers this only in mx.nd, with which test_classic_operators.py compares it")


@calls("_scatter_set_nd", no_formula=True, same_values=False)  # MXNet runs it only in place.
def _(d):
    x = d.any()
    positions = d.shape(1, 2)
    indices = np.stack(
        [d.whole(*positions, low=0, high=n - 1) for n in x.shape[: d.int(1, x.ndim)]]
    )
    return Call([x, -x[tuple(indices.astype(int))], indices], {"shape": x.shape})


def ranges(d, x):
    count = d.int(1, x.ndim)
    begin, end = (tuple(d.pick(None, None, d.int(-6, 6)) for _ in range(count)) for _ in range(2))
    step = tuple(d.pick(None, 1, 2, -1, -2) for _ in range(count))
    return x[tuple(map(slice, begin, end, step))], {"begin": begin, "end": end, "step": step}


@calls("_slice_assign")
def _(d):
    (x,) = d.typed(d.whole(*d.shape(), low=1, high=99))
    while not (drawn := ranges(d, x))[0].size:
        pass
    return Call([x, -drawn[0]], drawn[1])


@calls("_slice_assign_scalar")
def _(d):
    (x,) = d.typed(d.any())
    return Call([x], ranges(d, x)[1] | d.some(scalar=-7.5))


@calls("_contrib_index_copy")
def _(d):
    (x,) = d.typed(d.any())
    rows = d.rng.permutation(len(x))[: d.int(1, len(x))]
    return Call([x, *d.typed(rows), x[: len(rows)] + 5])


@calls("_identity_with_attr_like_rhs _grad_add _scatter_elemwise_div")
def _(d):
    shape = d.shape()
    return Call(d.typed(d.whole(*shape), d.whole(*shape, low=1)))


@calls("_CrossDeviceCopy", misdeclared=True)
def _(d):
    return Call(d.typed(d.any()))


@calls("_scatter_plus_scalar _scatter_minus_scalar")
def _(d):
    return Call(d.typed(d.whole(*d.shape())), d.some(scalar=d.int(-4, 4) / 2, is_int=d.flag()))


@calls("_zeros_without_dtype")
def _(d):
    return Call([], {"shape": d.shape(), "dtype": d.int(0, 6)})


@calls("amp_multicast")
def _(d):
    # After a first input of any other dtype, MXNet casts float16 to that.
    pair = [d.pick("float16", "float32"), d.pick("float16", "float32", "float64", "int32")]
    inputs = [d.any().astype(dtype) for dtype in (pair * 2)[: d.int(1, 4)]]
    return Call(inputs, {"num_outputs": len(inputs)} | d.some(cast_narrow=d.flag()))


@calls("IdentityAttachKLSparseReg", misdeclared=True)
def _(d):
    return Call([d.any(2)], d.some(sparseness_target=0.2, penalty=0.01, momentum=0.5))


def seldom_finite(d, dtype):
    x = d.any().astype(dtype)
    x.flat[d.int(0, x.size - 1)] = d.pick(0, 0, 0, np.inf, -np.inf, np.nan)
    return x


@calls("all_finite", misdeclared=True)
def _(d):
    return Call([seldom_finite(d, d.pick("float16", "float32", "float64"))])


@calls("multi_all_finite")
def _(d):
    count = d.int(1, 3)
    return Call([seldom_finite(d, "float32") for _ in range(count)], {"num_arrays": count})


@calls("multi_sum_sq")
def _(d):
    count, dtype = d.int(1, 3), d.pick("float32", "float64")
    return Call([d.any().astype(dtype) for _ in range(count)], {"num_arrays": count})


@calls("_histogram", misdeclared=True)
def _(d):
    x = d.pick(d.any(), d.whole(*d.shape(), low=-6, high=6) / 2)
    if d.flag():
        low = d.pick(-2, -0.7, 0, 1)
        bins = {"bin_cnt": d.int(1, 7), "range": (low, low + d.pick(0, 1, 2.5, 4))}
        return Call(d.typed(x), bins)
    # MXNet reads past the edges for an element on the last one.
    return Call(d.typed(x, np.append(np.sort(d.whole(d.int(1, 5))), np.float32(4))))


@calls("_ravel_multi_index")
def _(d):
    shape, count = d.shape(), d.int(1, 5)
    coordinates = np.stack([d.whole(count, low=0, high=dim - 1) for dim in shape])
    return Call(d.typed(coordinates), {"shape": (d.pick(-1, shape[0]), *shape[1:])})


@calls("_unravel_index")
def _(d):
    shape = d.shape()
    flat = d.whole(d.int(1, 5), low=0, high=np.prod(shape) - 1)  # MXNet is wrong for more axes.
    return Call(d.typed(flat), {"shape": (d.pick(-1, shape[0]), *shape[1:])})


@calls("_contrib_index_array")
def _(d):
    x = d.any()
    return Call([x], d.some(axes=tuple(d.axis(x) for _ in range(d.int(1, 3)))))


def window(d):
    """MXNet runs only two spatial axes."""
    steps = d.some(stride=d.ints(2, 1, 3), dilate=d.ints(2, 1, 2), pad=d.ints(2, 0, 2))
    return {"kernel": d.ints(2, 1, 3)} | steps


@calls("im2col")
def _(d):
    return Call([d.images()], window(d))


@calls("col2im")
def _(d):
    size, attributes = d.ints(2, 5, 8), window(d)
    kernel, stride, dilate = (
        np.array(attributes.get(k, 1)) for k in ("kernel", "stride", "dilate")
    )
    counts = (size + 2 * np.array(attributes.get("pad", 0)) - dilate * (kernel - 1) - 1) // stride
    columns = d.real(d.int(1, 2), d.int(1, 3) * kernel.prod(), (counts + 1).prod())
    return Call([columns], attributes | {"output_size": size})


@calls("_contrib_quadratic")
def _(d):
    return Call(d.typed(d.any()), d.some(a=0.5, b=-2, c=1.25))


@calls("khatri_rao")
def _(d):
    columns = d.int(1, 4)
    return Call([d.real(d.int(1, 4), columns) for _ in range(d.int(1, 3))])


def rows(d, features):
    return d.real(*d.ints(d.pick(1, 3), 1, 3), features)


@calls("_contrib_fft _contrib_ifft", same_values=False)  # MXNet runs these only on a GPU.
def _(d):
    return Call([rows(d, 2 * d.int(1, 4))], d.some(compute_size=64))


mark("_contrib_ifft", stricter=True)


@calls("_contrib_count_sketch", stricter=True, same_values=False)  # This one too.
def _(d):
    features = d.int(1, 6)
    inputs = [rows(d, features), d.whole(1, features, low=0), d.whole(1, features)]
    return Call(inputs, {"out_dim": 4})
