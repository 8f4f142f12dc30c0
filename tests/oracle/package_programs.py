"""Programs that take `mx`, and yield what MXNet and the Python package must agree on."""

import copy
import io
import pickle
from collections import namedtuple

import numpy as np

PROGRAMS = []


def program(function):
    PROGRAMS.append(function)
    return function


def refusal(mx, action):
    """The kind of error."""
    kinds = {
        "MXNetError": mx.MXNetError,
        "Index": IndexError,
        "Type": TypeError,
        "Value": ValueError,
    }
    try:
        action()
    except tuple(kinds.values()) as error:
        return next(name for name, kind in kinds.items() if isinstance(error, kind))
    return None


def wave(*shape):
    return np.sin(np.arange(np.prod(shape)) * 1.7 + len(shape)).reshape(shape).astype("float32")


def classifier(mx):
    x = mx.sym.Convolution(mx.sym.Variable("data"), kernel=(3, 3), num_filter=4, name="conv")
    x = mx.sym.Pooling(mx.sym.BatchNorm(x, name="norm").relu(), global_pool=True, kernel=(1, 1))
    return mx.sym.SoftmaxOutput(mx.sym.FullyConnected(x, num_hidden=5, name="fc"), name="softmax")


def weights_of(mx, net):
    shapes, _, states = net.infer_shape(data=(1, 2, 6, 6))
    named = zip(net.list_arguments(), shapes, strict=True)
    arguments = {k: mx.nd.array(wave(*s)) for k, s in named if k not in ("data", "softmax_label")}
    named = zip(net.list_auxiliary_states(), states, strict=True)
    return arguments, {k: mx.nd.array(wave(*s) + 2) for k, s in named}


@program
def lists_and_names(mx):
    net = classifier(mx)
    yield net, net.name, repr(net), len(net), net.list_inputs(), net.list_auxiliary_states()
    inner = net.get_internals()
    yield (
        inner.list_outputs(),
        inner["fc_output"],
        inner[2],
        inner[1:3],
        inner.name,
        repr(inner[:2]),
    )
    yield net.get_children(), inner[0].get_children()
    yield refusal(mx, lambda: inner["fc"]), refusal(mx, lambda: inner[99])
    yield refusal(mx, lambda: inner[1.5]), refusal(mx, lambda: mx.sym.Group([1]))
    yield refusal(mx, lambda: bool(net)), refusal(mx, lambda: mx.sym.Variable(3))


@program
def arithmetic_on_symbols(mx):
    a, b = mx.sym.var("a"), mx.sym.var("b")
    yield a + b, a - 1, 2 - a, a * b, 3 * a, a / 2.5, 1 / a, a % 2, 2 % a, a**b, a**2, 2**a, -a
    yield a == b, a != 1, a > b, a >= 0, a < 1, a <= b, abs(a), a * np.float32(0.5)
    yield mx.sym.maximum(a, 0), mx.sym.minimum(1, a), mx.sym.hypot(a, b), mx.sym.pow(2, 3)
    yield refusal(mx, lambda: a + "b")


@program
def fluent_methods_and_helpers(mx):
    x = mx.sym.var("x")
    yield x.reshape((2, -1)), x.sum(axis=1), x.astype("float16"), x.clip(0, 6), x.flatten()
    yield x.split(2, axis=0), x.split_v2((1, 3)), x.expand_dims(0), x.transpose(axes=[1, 0])
    yield mx.sym.zeros((2, 3)), mx.sym.ones(4, "int32"), mx.sym.full((1,), 2), mx.sym.eye(3)
    yield mx.sym.arange(1, 5), mx.sym.concat(x, x, dim=0), mx.sym.add_n(x, x, x)
    yield mx.sym.random.uniform(0, 2, (2,)), mx.sym.random.normal(x, x), mx.sym.random.shuffle(x)
    yield mx.sym.contrib.AdaptiveAvgPooling2D(x, output_size=2), mx.sym.linalg.gemm2(x, x)
    yield mx.sym._internal._plus_scalar(x, scalar=1), mx.sym.op.relu(x), mx.contrib.sym.box_nms(x)
    yield refusal(mx, lambda: mx.sym.Convolution(x)), refusal(mx, lambda: mx.sym.Pooling(x, k=1))


@program
def scopes_and_attributes(mx):
    prefix = mx.name.Prefix("block_")
    for _ in range(2):
        with prefix, mx.AttrScope(ctx_group="one", __mood__="calm"):
            x = mx.sym.var("x", lr_mult=2, attr={"note": "text"}, init=mx.init.Constant(3))
            net = mx.sym.FullyConnected(x, num_hidden=2, attr={"__mood__": "busy"})
        yield net, net.attr_dict(), net.list_attr(), x.attr("lr_mult"), x.attr("none")
    net._set_attr(mirror_stage="True")
    yield net.attr("mirror_stage"), mx.sym.var("v", shape=(2, 0), dtype=np.float16, __x__=3)


@program
def composition_and_copies(mx):
    head = mx.sym.FullyConnected(mx.sym.relu(name="act"), num_hidden=3, name="head")
    yield head(act_data=classifier(mx), name="joined"), head
    yield copy.copy(head), copy.deepcopy(head), pickle.loads(pickle.dumps(head))
    twin = copy.deepcopy(head)
    twin._set_attr(__mark__="1")
    yield head.attr("__mark__"), mx.sym.load_json(head.tojson())
    yield refusal(mx, lambda: head(other=head)), refusal(mx, lambda: mx.sym.load("missing.json"))


@program
def inference(mx):
    net = classifier(mx)
    yield net.infer_shape(data=(2, 3, 8, 8)), net.infer_shape()
    yield net.infer_type(data="float64")
    yield refusal(mx, lambda: net.infer_shape(data=(2, 3, 8, 8), fc_weight=(5, 7)))
    yield refusal(mx, lambda: net.infer_shape(dat=(2, 3, 8, 8)))
    left = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=8, name="left")
    both = left + mx.sym.FullyConnected(mx.sym.var("state"), num_hidden=8, name="right")
    yield both.infer_shape(data=(4, 6)), both.infer_shape_partial(data=(4, 6))[1]


@program
def numpy_shapes(mx):
    x, y = mx.sym.var("x"), mx.sym.var("y")
    yield mx.sym.sin(x).infer_shape_partial(), mx.is_np_shape()
    yield mx.use_np_shape(type("Kind", (), {"mode": lambda _: mx.is_np_shape()}))().mode()
    saved = (mx.sym.var("w", shape=(2, 0)) + x).tojson()
    with mx.np_shape():
        yield mx.sym.load_json(saved).infer_shape(x=(2, 5))
        yield mx.sym.sin(x).infer_shape_partial(), mx.is_np_shape()
        yield mx.sym.dot(x, y).infer_shape_partial(x=(-1, 3, 4), y=(4, 5))
        yield mx.sym.sin(x).infer_shape(x=(0, 3)), mx.sym.sin(x).infer_shape(x=())
        yield mx.sym.var("z", shape=(-1, 0)).infer_shape_partial(), mx.nd.ones((0, 3)) + 1


@program
def executors(mx):
    net = classifier(mx)
    bound = net.simple_bind(mx.cpu(), data=(2, 2, 6, 6), grad_req="null")
    bound.copy_params_from(*weights_of(mx, net))
    yield list(bound.arg_dict), bound.aux_arrays, list(bound.output_dict)
    yield bound.forward(data=wave(2, 2, 6, 6))
    bound.arg_dict["conv_weight"][1] *= 3
    bound.arg_dict["fc_bias"].reshape((5, 1))[2:4] = 1
    yield bound.forward()
    yield bound.forward(is_train=True)
    larger = bound.reshape(allow_up_sizing=True, data=(3, 2, 9, 7), softmax_label=(3,))
    yield larger.forward(data=mx.nd.array(wave(3, 2, 9, 7)))
    yield (
        refusal(mx, lambda: bound.forward(other=wave(1))),
        refusal(mx, lambda: bound.forward(data=wave(1))),
    )
    yield refusal(mx, lambda: bound.reshape(data=(3, 2, 9, 7)))
    a, b = mx.sym.var("a"), mx.sym.var("b")
    arrays = [mx.nd.array(wave(3)), mx.nd.ones(3)]
    summed = (a * 2 + b).bind(mx.cpu(), arrays)
    arrays[1][:] = 5
    yield summed.forward(), (a - b).eval(a=arrays[0], b=arrays[1])
    yield refusal(mx, lambda: (a + b).bind(mx.cpu(), {"a": arrays[0]}))


@program
def modules(mx):
    net = classifier(mx)
    mx.model.save_checkpoint("net", 3, net, *weights_of(mx, net))
    symbol, arguments, states = mx.model.load_checkpoint("net", 3)
    module = mx.mod.Module(symbol, context=mx.cpu(), label_names=None)
    module.bind(for_training=False, data_shapes=[("data", (1, 2, 6, 6))])
    module.set_params(arguments, states, allow_missing=True)
    batch = namedtuple("Batch", ["data"])
    for shape in (1, 2, 6, 6), (1, 2, 8, 5):
        module.forward(batch([mx.nd.array(wave(*shape))]))
        yield module.get_outputs(), module.output_shapes, module.data_shapes[0].shape
    module = mx.mod.Module.load("net", 3)
    examples = mx.io.NDArrayIter(wave(7, 2, 6, 6), np.zeros(7), batch_size=3)
    module.bind(examples.provide_data, examples.provide_label, for_training=False)
    yield module.predict(examples), module.predict(examples, num_batch=1, always_output_list=True)
    yield module.get_params(), module.data_names, module.label_names, module.output_names
    model = mx.model.FeedForward.load("net", 3, ctx=mx.cpu(), numpy_batch_size=4)
    yield model.predict(wave(6, 2, 6, 6)), model.predict(wave(1, 2, 9, 9)), model.predict(examples)


@program
def symbol_blocks(mx):
    net = classifier(mx).get_internals()["fc_output"]
    mx.model.save_checkpoint("block", 0, net, *weights_of(mx, net))
    block = mx.gluon.SymbolBlock.imports("block-symbol.json", ["data"], "block-0000.params")
    block.hybridize(static_alloc=True)
    yield block(mx.nd.array(wave(2, 2, 6, 6))), block(mx.nd.array(wave(1, 2, 4, 9)))


@program
def iterators(mx):
    yield str(mx.io.DataBatch([mx.nd.ones(2, name="x")])), mx.io.DataDesc.get_batch_axis("TNC")
    yield repr(mx.io.DataDesc.get_list([("a", (1,))], [("a", "int32")]))
    for handling in ("pad", "discard", "roll_over"):
        examples = mx.io.NDArrayIter({"b": wave(7, 2), "a": wave(7)}, wave(7), 3, False, handling)
        yield [(desc.name, desc.shape) for desc in examples.provide_data + examples.provide_label]
        for _ in range(3):
            yield [(batch.data, batch.label, batch.pad) for batch in examples]
            examples.reset()


@program
def arrays(mx):
    x = mx.nd.array(wave(3, 4))
    yield x, x.shape, x.size, x.ndim, x.dtype, str(x.context), len(x), x.T, repr(mx.nd.ones((2, 1)))
    yield mx.nd.array([1, 2]), mx.nd.array(np.arange(3)), mx.nd.array(x, dtype="float16")
    yield mx.nd.zeros(2, dtype=np.int32), mx.nd.full((2,), 7), mx.nd.arange(5), mx.nd.eye(2, 3)
    yield mx.nd.linspace(0, 1, 4), mx.nd.concatenate([x, x], 1), mx.nd.moveaxis(x, 0, 1)
    yield x.reshape(4, 3), x.reshape((0, 2, -1)), x.reshape(-1), x.reshape(-1, 0, reverse=True)
    yield x.astype("int32"), x[1, 2].asscalar(), x[:1].broadcast_to((2, 4)), list(x), bool(x[0, 0])
    yield refusal(mx, lambda: x.asscalar()), refusal(mx, lambda: bool(x)), refusal(mx, lambda: x[3])


@program
def array_indexing(mx):
    x = mx.nd.array(wave(4, 3, 2))
    picks = mx.nd.array([2, 0])
    for index in (
        1,
        -1,
        slice(1, 3),
        (slice(None), 1),
        (1, 2, 0),
        slice(None, None, -2),
        (..., 0),
        (None, 1),
        [0, 3],
        picks,
        (picks, picks),
    ):
        yield x[index]
        y = x.copy()
        y[index] = 5
        yield y
        y[index] = x[index] * 2
        yield y
    row, column = x[1], x[:, 1]
    row[:], column[:] = 7, 8
    yield x


@program
def array_arithmetic(mx):
    x, row = mx.nd.array(wave(3, 4)), mx.nd.array(wave(4) + 2)
    yield x + row, 1 - x, x * 2, x / row, 2 / row, row**x, 2**x, x % 0.3, 5 % row, -x, abs(x)
    yield x > row - 2, x <= 0, mx.nd.greater(0, x), x == x, x != 1, mx.nd.maximum(x, 0)
    yield mx.nd.logical_and(x, 0), mx.nd.add(1, 2), x.astype("int32") + 2, row.astype("int32") / 2
    same = x
    x += row
    x /= 2
    yield same, mx.nd.relu(x, out=same), same, refusal(mx, lambda: x + mx.nd.ones(5))
    yield x.sum(), x.argmax(axis=1), x.softmax(), x.split(2, 1), x.topk(k=2, ret_typ="both")
    yield mx.nd.dot(x, x, transpose_b=True), mx.nd.stack(x, x, axis=1), mx.nd.split_v2(x, (1,))
    yield mx.nd.FullyConnected(x, weight=x, num_hidden=3, no_bias=True), x.expand_dims(0).squeeze()
    yield [
        draw.shape
        for draw in (
            mx.nd.random.uniform(),
            mx.nd.random.normal(0, 1, (2, 3)),
            mx.random.uniform(row, row, 2),
            mx.nd.random.randn(2),
        )
    ]


@program
def array_files(mx):
    x = mx.nd.array(wave(2, 3))
    for saved in x, [x, x.astype("uint8")], {"arg:a": x, "b": x.astype("float64")}, []:
        mx.nd.save("arrays", saved)
        with open("arrays", "rb") as file:
            contents = file.read()
        yield contents, mx.nd.load("arrays"), mx.nd.load_frombuffer(contents)
    yield refusal(mx, lambda: mx.nd.load_frombuffer(contents[:20])), pickle.loads(pickle.dumps(x))


@program
def images(mx):
    from PIL import Image

    encoded = io.BytesIO()
    Image.fromarray((wave(9, 14, 3) * 127 + 128).astype("uint8")).save(encoded, "png")
    image = mx.image.imdecode(encoded.getvalue())
    yield image, mx.image.imdecode(encoded.getvalue(), to_rgb=False)
    exact = image.astype("float32")
    for interp in range(5):
        yield [mx.image.imresize(exact, w, h, interp) / 255 for w, h in ((5, 4), (7, 3), (31, 20))]
    yield mx.image.resize_short(exact, 6) / 255, mx.image.center_crop(image, (4, 5))
    yield [mx.image.copyMakeBorder(image, 1, 2, 3, 0, type=kind) for kind in range(5)]
    yield mx.image.copyMakeBorder(image, 1, 0, 0, 2, values=(7, 8))
    yield refusal(mx, lambda: mx.image.imdecode(b"no image"))
