"""Random calls of each operator, with sizes small enough to hit the edges."""

from dataclasses import dataclass, field

import numpy as np


@dataclass
class Call:
    inputs: list  # Arrays, in order. Inputs past these get the shapes that MXNet infers.
    attributes: dict = field(default_factory=dict)


class Draw:
    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)

    def int(self, low, high):
        return int(self.rng.integers(low, high + 1))

    def ints(self, count, low, high):
        return tuple(self.int(low, high) for _ in range(count))

    def pick(self, *choices):
        return choices[self.int(0, len(choices) - 1)]

    def flag(self):
        return self.pick(False, True)

    def shape(self, least_rank=1, most_rank=4):
        return self.ints(self.int(least_rank, most_rank), 1, 5)

    def axis(self, array):
        return self.int(-array.ndim, array.ndim - 1)

    def axes(self, array):
        return tuple(self.rng.permutation(array.ndim)[: self.int(1, array.ndim)].tolist())

    def real(self, *shape, low=-2, high=2):
        return self.rng.uniform(low, high, shape).astype("float32")

    def whole(self, *shape, low=-3, high=3):
        return self.rng.integers(low, high + 1, shape).astype("float32")

    def any(self, least_rank=1, most_rank=4):
        return self.real(*self.shape(least_rank, most_rank))

    def images(self, channels=None):
        return self.real(self.int(1, 2), channels or self.int(1, 4), *self.ints(2, 2, 7))

    def boxes(self, *shape, side=1):
        """Corners, many of which overlap."""
        starts = self.real(*shape, 2, low=-0.1, high=0.5)
        ends = starts + self.real(*shape, 2, low=0.2, high=0.7)
        return np.concatenate([starts, ends], -1) * np.float32(side)

    def regions(self, images):
        owners = self.whole(4, 1, low=0, high=len(images) - 1)
        return np.concatenate([owners, self.boxes(4, side=2.5 * max(images.shape[2:]))], -1)

    def typed(self, *arrays):
        dtype = self.pick("float32", "float32", "float64", "int32", "int64")
        return [array.astype(dtype) for array in arrays]

    def some(self, **attributes):
        """Leaves some out, so that defaults are compared too."""
        return {name: value for name, value in attributes.items() if self.int(0, 3)}

    def squashed(self, shape):
        return tuple(self.pick(1, dim, dim) for dim in shape)


CALLS = {}


def calls(names):
    def register(make):
        CALLS.update(dict.fromkeys(names.split(), make))

    return register


def with_each(pattern, names):
    return " ".join(pattern.format(name) for name in names.split())


@calls(
    "_copy BlockGrad make_loss MakeLoss zeros_like ones_like negative abs sign floor ceil trunc "
    "fix round rint reciprocal square sqrt rsqrt cbrt rcbrt exp expm1 log log1p log2 log10 sin cos "
    "tan arcsin arccos arctan sinh cosh tanh arcsinh arccosh arctanh degrees radians erf gammaln "
    "relu sigmoid softsign logical_not _contrib_div_sqrt_dim Flatten shape_array size_array "
    "Dropout _contrib_round_ste _contrib_sign_ste"
)
def _(d):
    return Call([d.pick(d.any(), d.whole(*d.shape(), low=-5, high=5) / 2)])


@calls("erfinv gamma")
def _(d):
    return Call([d.real(*d.shape(), low=-0.9, high=0.9)])


TESTS = "equal not_equal greater greater_equal lesser lesser_equal logical_and logical_or"
EXACT = f"{TESTS} logical_xor maximum minimum mod"


@calls("elemwise_add elemwise_sub elemwise_mul add_n " + with_each("_{}", EXACT))
def _(d):
    shape = d.shape()
    return Call(d.typed(d.whole(*shape), d.whole(*shape)))


@calls("elemwise_div _power _hypot")
def _(d):
    x = d.any()
    return Call([x, d.real(*x.shape)])


def broadcast_operands(d, draw):
    shape = d.shape()
    return [draw(*d.squashed(shape)[d.pick(0, d.int(0, len(shape) - 1)) :]) for _ in range(2)]


@calls(with_each("broadcast_{}", f"add sub mul {EXACT}"))
def _(d):
    return Call(d.typed(*broadcast_operands(d, d.whole)))


@calls(with_each("broadcast_{}", "div power hypot"))
def _(d):
    return Call(broadcast_operands(d, d.real))


@calls(with_each("_{}_scalar", f"plus minus rminus mul rmod {EXACT}"))
def _(d):
    return Call(d.typed(d.whole(*d.shape())), {"scalar": d.int(-4, 4) / 2, "is_int": d.flag()})


@calls(with_each("_{}_scalar", "div rdiv power rpower hypot") + " smooth_l1")
def _(d):
    return Call([d.any()], {"scalar": d.pick(0.5, 2, 3, -1.5)})


@calls("_contrib_gradientmultiplier")
def _(d):
    return Call([d.any()], d.some(scalar=-1))


@calls("cast_storage")
def _(d):
    return Call([d.any()], {"stype": "default"})


@calls("clip")
def _(d):
    return Call([d.any()], {"a_min": d.int(-2, 1) / 2, "a_max": d.int(0, 3) / 2})


@calls("Cast amp_cast")
def _(d):
    dtype = d.pick("float16", "float32", "float64", "int8", "int32", "int64")
    return Call([d.any() * 9], {"dtype": dtype})


@calls("where")
def _(d):
    x = d.any()
    condition = d.whole(*d.pick(x.shape, x.shape[:1]), low=-1, high=1)
    return Call([*d.typed(condition), x, d.real(*x.shape)])


@calls("Activation")
def _(d):
    return Call([d.any()], {"act_type": d.pick("relu", "sigmoid", "tanh", "softrelu", "softsign")})


@calls("LeakyReLU")
def _(d):
    x, kind = d.any(2), d.pick("leaky", "prelu", "prelu", "elu", "selu", "gelu")
    slopes = [d.real(*d.pick(x.shape[1:2], (1,), x.shape[:2]))] if kind == "prelu" else []
    return Call([x, *slopes], {"act_type": kind} | d.some(slope=0.1))


@calls("hard_sigmoid")
def _(d):
    return Call([d.any()], d.some(alpha=0.7, beta=0.3))


@calls("log_softmax softmin")
def _(d):
    x = d.any()
    return Call([x], d.some(axis=d.axis(x), temperature=0.5, dtype="float64"))


@calls("softmax")
def _(d):
    x = d.any(2)
    axis = d.pick(-1, d.int(0, x.ndim - 1))  # With lengths, MXNet takes no other negative one.
    lengths = d.whole(*np.delete(x.shape, axis), low=1, high=x.shape[axis]).astype("int32")
    inputs = d.pick([x], [x, lengths])
    return Call(inputs, {"axis": axis, "use_length": len(inputs) == 2} | d.some(temperature=2))


@calls("SoftmaxActivation")
def _(d):
    return Call([d.any(3)], d.some(mode=d.pick("instance", "channel")))


@calls("SoftmaxOutput")
def _(d):
    return Call([d.any(2)], d.some(multi_output=d.flag(), preserve_shape=d.flag()))


@calls("LinearRegressionOutput MAERegressionOutput LogisticRegressionOutput SVMOutput")
def _(d):
    return Call([d.any(2, 2)])


@calls("softmax_cross_entropy")
def _(d):
    x = d.any(2, 2)
    return Call([x, d.whole(len(x), low=0, high=x.shape[1] - 1)])


@calls("batch_take")
def _(d):
    x = d.any(2, 2)
    return Call([x, d.whole(len(x), low=0, high=x.shape[1] - 1).astype("int32")])


@calls("CTCLoss")
def _(d):
    batch = d.int(1, 3)
    return Call([d.real(d.int(3, 6), batch, 5), d.whole(batch, d.int(1, 4), low=1, high=4)])


def window(d, axes):
    return {"kernel": d.ints(axes, 1, 3)} | d.some(
        stride=d.ints(axes, 1, 3), pad=d.ints(axes, 0, 1)
    )


def filtering(d, axes):
    groups = d.pick(1, 1, 2)
    data = d.real(d.int(1, 2), groups * d.int(1, 3), *d.ints(axes, 3, 8))
    attributes = {"num_filter": groups * d.int(1, 3), "num_group": groups} | window(d, axes)
    return Call([data], attributes | d.some(dilate=d.ints(axes, 1, 2), no_bias=d.flag()))


@calls("Convolution")
def _(d):
    return filtering(d, d.int(1, 3))


@calls("Convolution_v1")
def _(d):
    return filtering(d, 2)


@calls("Deconvolution")
def _(d):
    axes = d.int(1, 2)
    call = filtering(d, axes)
    call.attributes.pop("dilate", None)  # MXNet's plain kernel repeats elements into the gaps.
    call.attributes |= d.pick({}, {"adj": d.ints(axes, 0, 1)}, {"target_shape": d.ints(axes, 2, 7)})
    return call


@calls("Pooling")
def _(d):
    axes = d.int(1, 3)
    attributes = window(d, axes) | {"kernel": d.ints(axes, 2, 3), "p_value": d.int(1, 3)}
    attributes |= d.some(
        pool_type=d.pick("max", "avg", "avg", "sum", "lp"),
        global_pool=not d.int(0, 4),
        pooling_convention=d.pick("valid", "full", "full"),
        count_include_pad=d.flag(),
        layout=d.pick(["NCW", "NCHW", "NCDHW"], ["NWC", "NHWC", "NDHWC"])[axes - 1],
    )
    return Call([d.real(d.int(1, 2), *d.ints(axes + 1, 2, 7), low=0.1)], attributes)


@calls("Pooling_v1")
def _(d):
    return Call([d.images()], {"kernel": (2, 2), "stride": (2, 2)} | d.some(pool_type="avg"))


@calls("_contrib_AdaptiveAvgPooling2D")
def _(d):
    return Call([d.images()], d.some(output_size=d.ints(d.int(1, 2), 1, 4)))


@calls("FullyConnected")
def _(d):
    return Call([d.any()], {"num_hidden": d.int(1, 5)} | d.some(flatten=d.flag(), no_bias=d.flag()))


@calls("dot")
def _(d):
    inner, a, b = d.shape(1, 1), d.flag(), d.flag()
    rows, columns = d.shape(0, 2), d.shape(0, 2)
    inputs = [d.real(*(inner + rows if a else rows + inner))]
    inputs += [d.real(*(columns + inner if b else inner + columns))]
    return Call(inputs, {"transpose_a": a, "transpose_b": b})


@calls("batch_dot")
def _(d):
    batch, (m, k, n), a, b = d.shape(1, 2), d.shape(3, 3), d.flag(), d.flag()
    inputs = [
        d.real(*batch, *((k, m) if a else (m, k))),
        d.real(*batch, *((n, k) if b else (k, n))),
    ]
    return Call(inputs, {"transpose_a": a, "transpose_b": b})


@calls("_linalg_gemm2")
def _(d):
    call = CALLS["batch_dot"](d)
    return Call(d.pick(call.inputs, [x[0] for x in call.inputs]), call.attributes | d.some(alpha=3))


@calls("_linalg_gemm")
def _(d):
    m, k, n = d.shape(3, 3)
    inputs = [d.real(k, 2, m), d.real(k, 2, n), d.real(m, 2, n)]
    return Call(inputs, {"axis": d.pick(0, -3), "transpose_a": True} | d.some(alpha=3, beta=-2))


def attention(operands):
    def make(d):
        queries, keys, batch, heads, width = d.ints(5, 1, 3)
        shapes = {
            "qkv": (keys, batch, 3 * heads * width),
            "kv": (keys, batch, 2 * heads * width),
            "q": (queries, batch, heads * width),
            "self": (batch * heads, keys, keys),
            "cross": (batch * heads, queries, keys),
        }
        return Call([d.real(*shapes[name]) for name in operands.split()], {"heads": heads})

    return make


CALLS["_contrib_interleaved_matmul_selfatt_qk"] = attention("qkv")
CALLS["_contrib_interleaved_matmul_selfatt_valatt"] = attention("qkv self")
CALLS["_contrib_interleaved_matmul_encdec_qk"] = attention("q kv")
CALLS["_contrib_interleaved_matmul_encdec_valatt"] = attention("kv cross")


@calls("BatchNorm _contrib_BatchNormWithReLU")
def _(d):
    x = d.any(2)
    return Call([x], d.some(axis=d.axis(x), fix_gamma=d.flag(), eps=0.1))


@calls("BatchNorm_v1 InstanceNorm")
def _(d):
    return Call([d.images()], d.some(eps=0.1))


@calls("_contrib_SyncBatchNorm")
def _(d):
    return Call([d.images()], {"key": "n"} | d.some(fix_gamma=d.flag()))


@calls("LayerNorm")
def _(d):
    x = d.any()
    return Call([x], d.some(axis=d.axis(x), output_mean_var=d.flag()) | {"eps": 0.01})


@calls("GroupNorm")
def _(d):
    return Call([d.images(4)], d.some(num_groups=d.int(1, 4), output_mean_var=d.flag(), eps=0.1))


@calls("L2Normalization")
def _(d):
    return Call([d.any(3)], d.some(mode=d.pick("instance", "channel", "spatial"), eps=0.1))


@calls("LRN")
def _(d):
    return Call(
        [d.images(d.int(5, 7))], {"nsize": d.pick(1, 3, 5)} | d.some(alpha=0.5, beta=0.6, knorm=1)
    )


@calls("RNN")
def _(d):
    mode = d.pick("lstm", "lstm", "gru", "rnn_relu", "rnn_tanh")
    attributes = {"mode": mode, "state_size": d.int(2, 4), "num_layers": d.int(1, 3)}
    attributes |= d.some(bidirectional=d.flag(), state_outputs=d.flag())
    return Call([d.any(3, 3)], attributes)


def sequences(d, axis):
    x = d.any(2)
    inputs = d.pick([x], [x, d.whole(x.shape[1 - axis], low=1, high=x.shape[axis])])
    return Call(inputs, {"axis": axis, "use_sequence_length": len(inputs) == 2})


CALLS["SequenceMask"] = CALLS["SequenceLast"] = lambda d: sequences(d, d.int(0, 1))
CALLS["SequenceReverse"] = lambda d: sequences(d, 0)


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


@calls("Reshape")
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


@calls("squeeze")
def _(d):
    x = d.real(*d.ints(d.int(1, 4), 1, 2))
    return Call([x], d.some(axis=d.axis(x)))


@calls("Concat _rnn_param_concat")
def _(d):
    x = d.any()
    axis = d.axis(x)
    parts = [x.take([0] * d.int(1, 3), axis) + i for i in range(d.int(0, 2))]
    return Call([x, *parts], {"dim": axis})


@calls("stack")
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


@calls("Crop")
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


@calls("gather_nd")
def _(d):
    x = d.any()
    return Call([x, coordinates(d, x)])


@calls("scatter_nd")
def _(d):
    x = d.any()
    indices = coordinates(d, x)
    return Call([x[tuple(indices.astype(int))], indices], {"shape": x.shape})


@calls("UpSampling")
def _(d):
    x, scale = d.images(3), {"scale": d.int(1, 3)}
    if d.flag():
        return Call([x], scale | {"sample_type": "bilinear", "num_filter": 3})
    merging = d.some(multi_input_mode=d.pick("concat", "sum"))
    return Call([x, x + 1][: d.int(1, 2)], scale | {"sample_type": "nearest"} | merging)


@calls("_contrib_BilinearResize2D")
def _(d):
    scales = {"scale_height": d.pick(0.5, 1.5, 2), "scale_width": d.pick(0.7, 3)}
    parity = d.pick("to_even_down", "to_even_up", "to_odd_down", "to_odd_up")
    size = {"height": d.int(1, 9), "width": d.int(1, 9)}
    sizing = d.pick(
        size, scales, scales | {"mode": "odd_scale"}, {"mode": parity}, {"mode": "like"}
    )
    inputs = [d.images() for _ in range(2 if sizing.get("mode") == "like" else 1)]
    return Call(inputs, sizing | d.some(align_corners=d.flag()))


@calls("_image_to_tensor")
def _(d):
    return Call([d.whole(*d.shape(2, 3), d.pick(1, 3), low=0, high=255).astype("uint8")])


@calls("_image_normalize")
def _(d):
    statistics = {"mean": d.pick((0.5,), (0.1, 0.2, 0.3)), "std": d.pick((2,), (1, 2, 3))}
    return Call([d.real(*d.shape(0, 1), 3, *d.shape(2, 2))], statistics)


@calls("GridGenerator")
def _(d):
    affine = Call([d.real(2, 6)], {"transform_type": "affine", "target_shape": d.ints(2, 2, 5)})
    return d.pick(affine, Call([d.images(2)], {"transform_type": "warp"}))


@calls("BilinearSampler")
def _(d):
    x = d.images()
    return Call([x, d.real(len(x), 2, *d.shape(2, 2), low=-1.4, high=1.4)])


@calls("SpatialTransformer")
def _(d):
    x = d.images()
    kinds = {"transform_type": "affine", "sampler_type": "bilinear"}
    return Call([x, d.real(len(x), 6, low=-1, high=1)], kinds | {"target_shape": d.ints(2, 2, 5)})


@calls("Correlation")
def _(d):
    x = d.real(1, 2, *d.ints(2, 6, 9))
    sizes = d.some(kernel_size=3, max_displacement=2, stride1=2, stride2=2, pad_size=d.int(1, 3))
    return Call([x, d.real(*x.shape)], sizes | d.some(is_multiply=d.flag()))


def deformable(d, per_tap):
    groups, stride, pad = d.int(1, 2), d.int(1, 2), d.int(0, 1)
    size = (2 + 2 * pad) // stride + 1, (3 + 2 * pad) // stride + 1
    inputs = [d.real(2, 4, 5, 6), *(d.real(2, 6 * groups * count, *size) for count in per_tap)]
    window = {"kernel": (2, 3), "dilate": (2, 1), "stride": (stride,) * 2, "pad": (pad, pad)}
    filters = {"num_filter": 6, "num_deformable_group": groups} | d.some(
        num_group=2, no_bias=d.flag()
    )
    return Call(inputs, window | filters)


@calls("_contrib_DeformableConvolution")
def _(d):
    return deformable(d, [2])


@calls("_contrib_ModulatedDeformableConvolution")
def _(d):
    return deformable(d, [2, 1])


@calls("ROIPooling")
def _(d):
    x = d.images()
    return Call([x, d.regions(x)], {"pooled_size": d.shape(2, 2), "spatial_scale": 0.5})


@calls("_contrib_ROIAlign")
def _(d):
    x = d.images(12)
    grid = {"pooled_size": d.pick((2, 3), (1, 2), (2, 2)), "spatial_scale": 0.5}
    more = d.some(sample_ratio=d.pick(-1, 2), position_sensitive=d.flag(), aligned=d.flag())
    return Call([x, d.regions(x)], grid | more)


@calls("_contrib_DeformablePSROIPooling")
def _(d):
    x, parts = d.images(16), d.int(2, 3)
    attributes = {
        "pooled_size": d.int(2, 4),
        "group_size": 2,
        "output_dim": 4,
        "spatial_scale": 0.5,
    }
    attributes |= {"part_size": parts} | d.some(sample_per_part=2, trans_std=0.2)
    if d.int(0, 3) == 0:
        return Call([x, d.regions(x)], attributes | {"no_trans": True})
    return Call([x, d.regions(x), d.real(4, d.pick(2, 4), parts, parts)], attributes)


@calls("_contrib_PSROIPooling")
def _(d):
    x = d.images(12)
    grid = d.pick({"pooled_size": 2}, {"pooled_size": 3, "group_size": 2})
    return Call([x, d.regions(x)], grid | {"output_dim": 3, "spatial_scale": 0.5})


def proposal(d, batch):
    """Enough regions score, since MXNet leaves the order of those that do not to chance."""
    size = d.ints(2, 4, 6)
    info = np.tile(np.float32([16 * size[0] - d.pick(0, 9), 16 * size[1], 1.5]), (batch, 1))
    inputs = [d.real(batch, 8, *size, low=0, high=1), d.real(batch, 16, *size) / 4, info]
    attributes = {"scales": (2, 3), "ratios": (0.5, 2), "rpn_pre_nms_top_n": 12, "rpn_min_size": 9}
    attributes |= {"rpn_post_nms_top_n": d.int(3, 12)}
    return Call(
        inputs, attributes | d.some(threshold=0.3, output_score=d.flag(), iou_loss=d.flag())
    )


@calls("_contrib_Proposal")
def _(d):
    return proposal(d, 1)


@calls("_contrib_MultiProposal")
def _(d):
    return proposal(d, 2)


@calls("_contrib_MultiBoxPrior")
def _(d):
    return Call(
        [d.images()],
        d.some(
            sizes=(0.2, 0.5), ratios=(3, 2, 0.5), clip=d.flag(), steps=(0.1, 0.2), offsets=(0, 1)
        ),
    )


@calls("_contrib_MultiBoxTarget")
def _(d):
    batch, anchors = d.shape(2, 2)
    return Call([d.real(1, anchors, 4), d.real(batch, 2, 5), d.real(batch, 3, anchors)])


@calls("_contrib_MultiBoxDetection")
def _(d):
    batch, anchors = d.int(1, 2), d.int(1, 14)
    inputs = [
        d.real(batch, 3, anchors, low=0, high=1),
        d.real(batch, 4 * anchors),
        d.boxes(1, anchors),
    ]
    choice = d.some(threshold=0.5, nms_topk=d.int(1, 9), nms_threshold=d.pick(0, 0.2, 0.3))
    return Call(inputs, choice | d.some(clip=d.flag(), force_suppress=d.flag()))


@calls("_contrib_box_nms")
def _(d):
    shape = *d.shape(0, 2), d.int(1, 14)
    columns = [d.whole(*shape, 1, low=-1, high=1), d.real(*shape, 1, low=-0.3), d.boxes(*shape)]
    attributes = d.some(overlap_thresh=0.2, valid_thresh=0.1, topk=d.int(0, 9), id_index=0)
    attributes |= d.some(background_id=d.int(-1, 0), force_suppress=d.flag())
    attributes |= d.some(
        in_format=d.pick("corner", "center"), out_format=d.pick("corner", "center")
    )
    return Call([np.concatenate([*columns, d.real(*shape, d.int(0, 1))], -1)], attributes)


@calls("_contrib_box_iou")
def _(d):
    return Call([d.boxes(*d.shape(1, 2)), d.boxes(*d.shape(1, 2))], d.some(format="center"))


@calls("_contrib_box_decode")
def _(d):
    return Call(
        [d.real(d.int(1, 3), 5, 4), d.boxes(1, 5)],
        d.some(std0=0.1, std3=0.5, clip=0.7, format="corner"),
    )


@calls("_contrib_box_encode")
def _(d):
    return Call(
        [
            d.whole(2, 5, low=-1, high=1),
            d.whole(2, 5, low=0, high=2),
            d.boxes(2, 5),
            d.boxes(2, 3),
            d.real(4),
            d.real(4, low=0.5),
        ]
    )


@calls("_contrib_bipartite_matching")
def _(d):
    return Call([d.any(2)], {"threshold": 0.5})


@calls("_zeros _ones")
def _(d):
    return Call([], {"shape": d.shape()} | d.some(dtype=d.pick("int32", "float16")))


@calls("_full")
def _(d):
    return Call([], {"shape": d.shape(), "value": 2.5} | d.some(dtype="int32"))


@calls("_arange")
def _(d):
    rising = {"start": d.int(1, 4)} | d.some(stop=d.int(5, 9), step=d.pick(0.4, 2))
    return Call([], d.pick(rising, {"start": 5, "stop": -2, "step": -3}) | d.some(repeat=2))


@calls("_contrib_arange_like")
def _(d):
    x = d.any()
    return Call([x], d.some(axis=d.axis(x), start=1.5, step=-2, repeat=2))


@calls("_linspace")
def _(d):
    return Call([], {"start": -1, "stop": 4, "num": d.int(2, 6)} | d.some(endpoint=d.flag()))


@calls("_eye")
def _(d):
    return Call([], {"N": d.int(1, 4)} | d.some(M=d.int(1, 4), k=d.int(-2, 2)))


ONE_PARAMETER = "exponential poisson"
TWO_PARAMETERS = "uniform normal gamma negative_binomial generalized_negative_binomial"


@calls(with_each("_random_{}", f"{ONE_PARAMETER} {TWO_PARAMETERS}"))
def _(d):
    return Call([], {"shape": d.shape()} | d.some(dtype=d.pick("float16", "float64")))


@calls("_random_randint")
def _(d):
    return Call([], {"shape": d.shape(), "low": -2, "high": 9} | d.some(dtype="int64"))


@calls(with_each("_random_{}_like", f"{ONE_PARAMETER} {TWO_PARAMETERS}") + " _shuffle")
def _(d):
    return Call([d.any()])


@calls(with_each("_sample_{}", f"{ONE_PARAMETER} multinomial"))
def _(d):
    return Call([d.real(*d.shape(1, 2), low=0.1, high=1)], d.some(shape=d.shape(1, 2)))


@calls(with_each("_sample_{}", TWO_PARAMETERS))
def _(d):
    x = d.real(*d.shape(1, 2), low=0.1, high=0.5)
    return Call([x, x * 2], d.some(shape=d.shape(1, 2), dtype="float64"))
