import numpy as np

from .draw import Call, calls, mark


@calls("sum mean prod max min nansum nanprod")
def _(d):
    x = d.any()
    axis = d.pick(d.axes(x), d.axis(x), ())
    return Call([x], d.some(axis=axis, keepdims=d.flag(), exclude=d.flag()))


@calls("norm")
def _(d):
    x = d.any()
    return Call([x], d.some(axis=d.axes(x), keepdims=d.flag(), ord=d.int(1, 2)))


@calls("moments")
def _(d):
    x = d.any()
    return Call([x], {"axes": d.axes(x)} | d.some(keepdims=d.flag()))


@calls("_np_cumsum")
def _(d):
    x = d.whole(*d.shape())
    return Call(d.typed(x), d.some(axis=d.int(0, x.ndim - 1), dtype="float64"))


@calls("argmax argmin")
def _(d):
    x = d.whole(*d.shape())
    return Call([x], d.some(axis=d.axis(x), keepdims=d.flag()))


@calls("argmax_channel")
def _(d):
    return Call([d.any(2, 2)])


@calls("sort argsort")
def _(d):
    x = d.any()
    return Call([x], d.some(axis=d.pick(d.axis(x), None), is_ascend=d.flag()))


@calls("topk")
def _(d):
    x, result = d.any(), d.pick("indices", "value", "both", "mask")
    axis = d.pick(d.axis(x), None)
    return Call([x], d.some(axis=axis, k=d.int(0, 3), ret_typ=result, is_ascend=d.flag()))


@calls("Reshape", stricter=True)
def _(d):
    targets = [(-1,), (0, -1), (-1, 0), (-3, -2), (0, -3, 0), (-2, 1), (2, -1, 0), (0, 0, 3, -1)]
    if d.flag():
        return Call(
            [d.real(2, 3, *d.pick((6, 1), (3, 2)))],
            {"shape": d.pick(*targets), "reverse": d.flag()},
        )
    split = d.pick((-4, 2, -1), (-4, -1, 3), (-4, 3, 2))
    return Call([d.real(2, 6, d.int(1, 3))], {"shape": (0, *split, d.pick(0, -2))})


@calls("reshape_like")
def _(d):
    a, b, c = d.shape(3, 3)
    if d.flag():
        return Call([d.real(a * b, c), d.real(a, c, b)])
    ranges = {"lhs_begin": 0, "lhs_end": -1, "rhs_begin": -2}
    return Call([d.real(a * b, c), d.real(4, b, a)], ranges)


@calls("expand_dims")
def _(d):
    return Call([d.any()], {"axis": d.int(-4, 3)})


@calls("squeeze", no_formula=True)
def _(d):
    x = d.real(*d.ints(d.int(1, 4), 1, 2))
    return Call([x], d.some(axis=d.axis(x)))


@calls("Concat _rnn_param_concat")
def _(d):
    x = d.any()
    axis = d.axis(x)
    parts = [x.take([0] * d.int(1, 3), axis) + i for i in range(d.int(0, 2))]
    return Call([x, *parts], {"dim": axis})


@calls("stack", stricter=True)
def _(d):
    x = d.any()
    return Call([x + i for i in range(d.int(1, 3))], d.some(axis=d.int(-x.ndim - 1, x.ndim)))


@calls("SliceChannel")
def _(d):
    x = d.any(2)
    axis = d.axis(x)
    parts = d.pick(1, 2, x.shape[axis])
    return Call([x], {"axis": axis, "num_outputs": parts} | d.some(squeeze_axis=d.flag()))


@calls("_split_v2")
def _(d):
    cuts = d.pick({"indices": (0, 1, 4)}, {"indices": (), "sections": d.pick(2, 3)})
    return Call([d.real(d.int(1, 3), 6, 2)], cuts)


@calls("slice")
def _(d):
    x = d.any()
    count = d.int(1, min(2, x.ndim))
    begin, end = ([d.pick(None, None, d.int(-6, 6)) for _ in range(count)] for _ in range(2))
    step = tuple(d.pick(None, 1, 2, -1, -2) for _ in range(count))
    return Call([x], {"begin": tuple(begin), "end": tuple(end)} | d.some(step=step))


@calls("slice_axis")
def _(d):
    x = d.any()
    return Call([x], {"axis": d.axis(x), "begin": d.int(-3, 1), "end": d.pick(None, d.int(-2, 4))})


@calls("slice_like")
def _(d):
    x = d.any()
    return Call([x, d.real(*(d.int(1, dim) for dim in x.shape))], d.some(axes=d.axes(x)))


@calls("Crop", stricter=True)
def _(d):
    x, size = d.real(2, 3, *d.ints(2, 5, 7)), d.ints(2, 1, 3)
    place = d.some(offset=d.ints(2, 0, 2), center_crop=d.flag())
    return d.pick(Call([x], {"h_w": size} | place), Call([x, d.real(2, 3, *size)], place))


@calls("Pad")
def _(d):
    x = d.real(2, 1, *d.ints(d.int(2, 3), 2, 4))
    widths = (0, 0, 0, 0, *d.ints(2 * x.ndim - 4, 0, 2))
    mode = d.pick("constant", "edge", "reflect")
    return Call([x], {"mode": mode, "pad_width": widths} | d.some(constant_value=7))


@calls("transpose")
def _(d):
    x = d.any()
    return Call([x], d.some(axes=tuple(d.rng.permutation(x.ndim).tolist())))


@calls("SwapAxis")
def _(d):
    x = d.any()
    return Call([x], d.some(dim1=d.axis(x), dim2=d.axis(x)))


@calls("reverse")
def _(d):
    x = d.any()
    return Call([x], {"axis": d.axes(x)})


@calls("depth_to_space space_to_depth")
def _(d):
    return Call([d.real(d.int(1, 2), d.pick(4, 36), 6, d.pick(2, 6))], {"block_size": d.int(1, 3)})


@calls("tile")
def _(d):
    return Call([d.any(1, 2)], {"reps": d.ints(d.int(1, 2), 1, 3)})


@calls("repeat")
def _(d):
    x = d.any()
    return Call([x], {"repeats": d.int(1, 3)} | d.some(axis=d.axis(x)))


@calls("broadcast_to")
def _(d):
    shape = d.shape()
    return Call([d.real(*d.squashed(shape))], {"shape": tuple(d.pick(0, n, n) for n in shape)})


@calls("broadcast_axis")
def _(d):
    x = d.real(*d.pick((1, 2, 1), (1, 1, 1), (2, 3, 1)))
    return Call([x], d.pick({"axis": (0, 2), "size": d.ints(2, 1, 3)}, {"axis": 2, "size": 4}))


@calls("broadcast_like")
def _(d):
    like = d.any()
    if d.flag():
        return Call([d.real(*d.squashed(like.shape)), like])
    return Call([d.real(3, 1), like], {"lhs_axes": (-1,), "rhs_axes": (d.axis(like),)})


@calls("Embedding _contrib_SparseEmbedding")
def _(d):
    return Call([d.whole(*d.shape(), high=6)], {"input_dim": 5, "output_dim": d.int(1, 3)})


@calls("take")
def _(d):
    x = d.any(1, 3)
    indices = d.typed(d.whole(*d.shape(1, 2), low=-6, high=6))
    return Call([x, *indices], d.some(axis=d.axis(x), mode=d.pick("clip", "wrap")))


@calls("pick")
def _(d):
    x = d.any(2)
    axis = d.axis(x)
    index = d.whole(*x.sum(axis, keepdims=d.flag()).shape, low=-6, high=6)
    return Call([x, index], {"axis": axis} | d.some(keepdims=d.flag(), mode=d.pick("clip", "wrap")))


@calls("diag")
def _(d):
    x = d.any()
    axes = dict(zip(("axis1", "axis2"), d.axes(x), strict=False)) if x.ndim > 2 else {}
    return Call([x], d.some(k=d.int(-2, 2)) | (axes if len(axes) == 2 else {}))


@calls("one_hot")
def _(d):
    options = d.some(on_value=3, off_value=-1, dtype=d.pick("int32", "float64"))
    return Call([d.whole(*d.shape(), low=-1)], {"depth": d.int(1, 4)} | options)


def coordinates(d, x):
    positions = d.shape(1, 2)
    leading = x.shape[: d.int(1, x.ndim)]
    return np.stack([d.whole(*positions, low=-dim, high=dim - 1) for dim in leading])


@calls("gather_nd", no_formula=True)
def _(d):
    x = d.any()
    return Call([x, coordinates(d, x)])


@calls("scatter_nd", no_formula=True)
def _(d):
    x = d.any()
    indices = coordinates(d, x)
    return Call([x[tuple(indices.astype(int))], indices], {"shape": x.shape})


mark("_contrib_SparseEmbedding", same_values=False)  # It needs a sparse weight.
