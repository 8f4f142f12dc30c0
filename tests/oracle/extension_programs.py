"""More programs for test_package.py: Custom operators, recurrent cells and smaller modules."""

import numpy as np
from package_programs import classifier, program, refusal, wave, weights_of


@program
def custom_operators(mx):
    @mx.operator.register("dense")
    class Dense(mx.operator.CustomOpProp):
        def __init__(self, units):
            super().__init__(need_top_grad=False)
            self.units = int(units)

        def list_arguments(self):
            return ["data", "weight", "label"]

        def list_outputs(self):
            return ["sums", "picks"]

        def list_auxiliary_states(self):
            return ["count"]

        def infer_shape(self, shapes):
            batch, *rest = shapes[0]
            assert self.units > 0
            inputs = [shapes[0], (self.units, int(np.prod(rest))), (batch,)]
            return inputs, [(batch, self.units), (2 * batch,)], [(1,)]

        def infer_type(self, types):
            return [types[0], types[0], np.int32], [types[0], np.int64], [np.float32]

    mx.operator.register("plain")(type("Plain", (mx.operator.CustomOpProp,), {}))
    x = mx.sym.var("x")
    dense = mx.sym.Custom(label=mx.sym.var("y"), data=x, units=5, op_type="dense")
    for net in dense, mx.sym.load_json(dense[0].tojson()), mx.sym.Custom(x, op_type="plain"):
        yield net, net.list_arguments(), net.list_auxiliary_states(), net.list_outputs()
        yield net.get_internals().infer_shape(x=(2, 3, 4)), net.infer_type(x="float16")
    yield refusal(mx, lambda: dense.infer_shape(x=(2, 3), custom0_weight=(5, 4)))
    yield refusal(mx, lambda: mx.sym.Custom(x, units=0, op_type="dense").infer_shape(x=(2, 3)))


def flat(mx, nested):
    return (
        [nested] if isinstance(nested, mx.sym.Symbol) else [s for n in nested for s in flat(mx, n)]
    )


@program
def recurrent_cells(mx):
    rnn = mx.rnn

    def stack(*cells):
        stacked = rnn.SequentialRNNCell()
        for cell in cells:
            stacked.add(cell)
        return stacked

    for cell in (
        rnn.RNNCell(4, "relu"),
        stack(rnn.LSTMCell(4, forget_bias=2.0), rnn.DropoutCell(0.2), rnn.GRUCell(4)),
        rnn.FusedRNNCell(4, 2, "gru", True, 0.5, True),
        rnn.FusedRNNCell(4, 2, "lstm", True, 0.5).unfuse(),
        rnn.FusedRNNCell(4, mode="rnn_tanh").unfuse(),
        rnn.ResidualCell(rnn.BidirectionalCell(rnn.FusedRNNCell(2), rnn.GRUCell(3))),
        rnn.ZoneoutCell(rnn.LSTMCell(4), 0.5, 0.25),
    ):
        yield cell.state_info, sorted(cell.params._params)
        for layout, merge in ("NTC", None), ("NTC", True), ("TNC", False):
            net = mx.sym.Group(flat(mx, cell.unroll(3, mx.sym.var("x"), None, layout, merge)))
            yield net, net.infer_shape(x=(3, 3, 5))
    for kind in rnn.ConvRNNCell, rnn.ConvLSTMCell, rnn.ConvGRUCell:
        cell = kind((1, 3, 8, 6), 4, i2h_stride=(2, 2), h2h_dilate=(2, 1))
        net = mx.sym.Group(cell.unroll(2, [mx.sym.var("a"), mx.sym.var("b")])[0])
        yield net, net.infer_shape(a=(1, 3, 8, 6), b=(1, 3, 8, 6))
    words = [["a", "b"], ["b", "c", "d"]]
    yield rnn.encode_sentences(words, invalid_label=1)
    yield rnn.encode_sentences(words, {"b": 7}, start_label=3, unknown_token="?")


@program
def recurrent_checkpoints(mx):
    for mode in "lstm", "gru", "rnn_relu":
        fused = mx.rnn.FusedRNNCell(3, 2, mode, bidirectional=True)
        net = fused.unroll(4, mx.sym.var("x"), merge_outputs=True)[0]
        weights = {f"{mode}_parameters": mx.nd.array(wave(*net.infer_shape(x=(2, 4, 5))[0][1]))}
        mx.rnn.save_rnn_checkpoint(fused, "rnn", 1, net, weights, {})
        yield mx.nd.load("rnn-0001.params"), mx.rnn.load_rnn_checkpoint(fused, "rnn", 1)
        plain = fused.unfuse()
        weights = mx.rnn.load_rnn_checkpoint([plain], "rnn", 1)[1]
        net = plain.unroll(4, mx.sym.var("x"), merge_outputs=True)[0]
        yield net.eval(x=mx.nd.array(wave(2, 4, 5)), **weights), plain.unpack_weights(weights)


@program
def partial_answers(mx):
    left = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=8, name="left")
    both = left + mx.sym.FullyConnected(mx.sym.var("state"), num_hidden=8, name="right")
    yield both.infer_shape_partial(data=(4, 6))
    yield both.infer_shape_partial(data=(4, 6), right_weight=(8, 0))
    cast = mx.sym.FullyConnected(mx.sym.var("data").astype("float32"), num_hidden=2)
    for net in both, mx.sym.SoftmaxOutput(cast):
        yield net.infer_type_partial(), net.infer_type_partial(data="float16")
    left._set_attr(name="renamed")
    yield both.list_outputs(), both.get_children().list_outputs(), left.list_attr()


@program
def reshaped_executors_share_their_outputs(mx):
    bound = (mx.sym.var("x") + 1).simple_bind(mx.cpu(), x=(4, 2), grad_req="null")
    bound.forward(x=wave(4, 2))
    yield bound.reshape(x=(3, 2)).forward(x=wave(3, 2) * 5), bound.outputs, bound.arg_arrays


@program
def weights_of_models(mx):
    net = classifier(mx).get_internals()["fc_output"]
    mx.model.save_checkpoint("net", 0, net, *weights_of(mx, net))
    data = mx.nd.array(wave(1, 2, 6, 6))
    module = mx.mod.Module(net, label_names=None)
    module.bind([("data", data.shape)], for_training=False)
    module.load_params("net-0000.params")
    module.save_params("again")
    yield module.predict(data), mx.nd.load("again")
    block = mx.gluon.SymbolBlock.imports("net-symbol.json", "data", "net-0000.params")
    block.collect_params().reset_ctx(mx.cpu())
    yield block(data), {k: weight.data() for k, weight in block.collect_params("fc").items()}
    block.collect_params()["fc_bias"].set_data(mx.nd.arange(5))
    yield block(data)
    block.export("exported", 2)
    yield mx.nd.load("exported-0002.params"), data.slice_assign_scalar(3, (0, 1), (1, 2), (1, 1))


@program
def helpers_for_tests(mx):
    utils = mx.test_utils

    def passes(check, *args, **kwargs):
        try:
            check(*args, **kwargs)
        except AssertionError:
            return False
        return True

    ones = np.ones(3)
    for dtype in "float16", "float32", "float64", "int32":
        for error in 0, 1e-6, 1e-4, 1e-2, 2:
            near = mx.nd.array(ones + error, dtype=dtype)
            yield passes(utils.assert_almost_equal, near, ones), utils.same(near.asnumpy(), ones)
            yield utils.almost_equal(near.asnumpy(), ones)
    x = mx.sym.var("x")
    for factor in 2, 3:
        yield passes(utils.check_symbolic_forward, x * 2, [ones], [ones * factor])
        pair = [mx.sym.relu(x * 2, name="y"), mx.sym.relu(x * factor, name="y")]
        yield passes(utils.check_consistency, pair, [{"ctx": mx.cpu(), "x": (50,)}] * 2)
        yield passes(utils.assert_exception, [0, 0, 0].pop, IndexError, factor)
    np.random.seed(1)
    yield utils.rand_shape_nd(3), utils.rand_shape_2d(4, 5), utils.rand_ndarray((2, 3))
    yield utils.simple_forward(-x, x=ones), utils.np_reduce(wave(2, 3, 4), (0, 2), True, np.sum)


@program
def histograms(mx):
    x, edges = mx.nd.array(wave(5, 7)), mx.nd.array([-1, -0.2, 0.1, 0.9])
    yield mx.nd.histogram(x, 4, (-1, 0.5)), mx.nd.histogram(x, edges)
    yield mx.nd.histogram(x, 3), mx.nd.histogram(x)
    a, b = mx.sym.var("a"), mx.sym.var("b")
    yield mx.sym.histogram(a, 4, (0, 1)), mx.sym.histogram(a, b, name="counts")
    yield refusal(mx, lambda: mx.sym.histogram(a, 4))


@program
def zipfian_classes(mx):
    count, classes = 20_000, mx.nd.array([0, 3, 4])
    symbols = mx.sym.contrib.rand_zipfian(mx.sym.var("classes"), count, 5)
    for results in (
        mx.nd.contrib.rand_zipfian(classes, count, 5),
        mx.sym.Group(symbols).eval(classes=classes),
    ):
        drawn, of_true, of_drawn = (array.asnumpy() for array in results)
        first = np.unique(drawn, return_index=True)[1]
        assert np.allclose(np.bincount(drawn), of_drawn[first], rtol=0.15)  # Over six sigmas.
        yield drawn.shape, drawn[first], of_true, of_drawn[first]


@program
def special_values(mx):
    for dtype in "float32", "float64":
        x = mx.nd.array([[0, np.inf, -2], [np.nan, -np.inf, 3e38]], dtype=dtype)
        yield mx.nd.contrib.isnan(x), mx.nd.contrib.isinf(x), mx.nd.contrib.isfinite(x)


@program
def linear_algebra(mx):
    a = mx.nd.array(wave(2, 3, 4))
    square = mx.nd.linalg.gemm2(a, a, transpose_b=True) + mx.nd.eye(3)
    root = mx.nd.linalg.potrf(square)
    yield root, mx.nd.linalg.trsm(root, a), mx.nd.linalg.sumlogdiag(root)
    yield mx.nd.linalg.inverse(square), mx.nd.linalg.slogdet(square), mx.nd.linalg_det(square)
    net = mx.sym.linalg.potrf(mx.sym.linalg.syrk(mx.sym.var("a"), alpha=2) + mx.sym.var("b"))
    yield net, net.infer_shape(a=a.shape), net.eval(a=a, b=square)


@program
def image_operators(mx):
    picture = mx.nd.array(wave(5, 6, 3) * 100 + 128, dtype="uint8")
    tensor = mx.nd.image.to_tensor(picture)
    yield tensor, mx.nd.image.normalize(tensor, mean=(0.4, 0.5, 0.6), std=(0.2, 0.3, 0.4))
    yield mx.nd.image.flip_left_right(picture), mx.nd.image.crop(picture, 1, 2, 3, 2)
    yield mx.sym.image.normalize(mx.sym.image.to_tensor(mx.sym.var("x")), mean=0.5, std=2)


@program
def densities(mx):
    x, a, b = mx.nd.array(wave(2, 5) + 1.5), mx.nd.array([0.5, 1]), mx.nd.array([2, 3])
    yield mx.nd.random_pdf_normal(x, a, b), mx.nd.random_pdf_gamma(x, a, b, is_log=True)
    yield mx.sym.random_pdf_exponential(mx.sym.var("x"), mx.sym.var("rate"))


@program
def the_default_context(mx):
    with mx.cpu(1):
        yield repr(mx.Context.default_ctx), mx.Context.devtype2str
        mx.test_utils.set_default_context(mx.cpu(2))
        yield repr(mx.current_context()), repr(mx.nd.ones(1).context)
    yield repr(mx.Context.default_ctx)


@program
def predictions_with_their_data(mx):
    net = classifier(mx)
    arguments, states = weights_of(mx, net)
    model = mx.model.FeedForward(net, arg_params=arguments, aux_params=states, numpy_batch_size=2)
    data = wave(5, 2, 6, 6)
    yield model.predict(data, return_data=True)
    yield model.predict(mx.io.NDArrayIter(data, wave(5), batch_size=2), return_data=True)


@program
def weights_of_symbol_blocks(mx):
    net = classifier(mx).get_internals()["fc_output"]
    mx.model.save_checkpoint("block", 0, net, *weights_of(mx, net))
    block = mx.gluon.SymbolBlock.imports("block-symbol.json", ["data"], "block-0000.params")
    block.initialize()
    block.save_parameters("copy.params")
    yield sorted(block.params), mx.nd.load("copy.params")
    copy = mx.gluon.SymbolBlock.imports("block-symbol.json", ["data"])
    copy.load_params("copy.params")
    yield copy(mx.nd.array(wave(2, 2, 6, 6)))
