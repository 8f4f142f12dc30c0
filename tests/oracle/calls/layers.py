import numpy as np

from .draw import CALLS, Call, calls, mark, with_each


@calls("Activation")
def _(d):
    return Call([d.any()], {"act_type": d.pick("relu", "sigmoid", "tanh", "softrelu", "softsign")})


@calls("LeakyReLU", stricter=True)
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
    steps, batch, length, blank = d.int(4, 7), d.int(1, 3), d.int(1, 4), d.pick("first", "last")
    counts = d.whole(batch, low=1, high=length)
    labels = d.whole(batch, length, low=1, high=3) * (np.arange(length) < counts[:, None])
    inputs = [d.real(steps, batch, 4), labels - (blank == "last")]
    uses = {"use_data_lengths": d.flag(), "use_label_lengths": d.flag()}
    inputs += [d.whole(batch, low=length, high=steps)] * uses["use_data_lengths"]
    return Call(inputs + [counts] * uses["use_label_lengths"], uses | {"blank_label": blank})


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
    options = d.some(
        stride=d.ints(2, 1, 2),
        pad=d.ints(2, 0, 1),
        pool_type=d.pick("max", "avg", "sum"),
        pooling_convention=d.pick("valid", "full"),
    )
    return Call([d.images()], {"kernel": (2, 2)} | options)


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


calls("_contrib_interleaved_matmul_selfatt_qk")(attention("qkv"))
calls("_contrib_interleaved_matmul_selfatt_valatt")(attention("qkv self"))
calls("_contrib_interleaved_matmul_encdec_qk")(attention("q kv"))
calls("_contrib_interleaved_matmul_encdec_valatt")(attention("kv cross"))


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


calls("SequenceMask SequenceLast")(lambda d: sequences(d, d.int(0, 1)))
calls("SequenceReverse")(lambda d: sequences(d, 0))


mark("_contrib_BatchNormWithReLU", same_values=False)  # It needs MKL-DNN.
mark(
    with_each("_contrib_interleaved_matmul_{}", "selfatt_qk selfatt_valatt encdec_valatt"),
    stricter=True,
)
