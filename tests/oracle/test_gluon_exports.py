"""Blocks that Gluon exports under `npx.set_np()`: their shapes and their outputs."""

import math

import mxnet as mx
import numpy as np
import pytest
from mxnet.gluon import HybridBlock, nn, rnn
from test_model_outputs import assert_same_outputs
from test_models import tensors_at

VOCABULARY = 50


class EncoderLayer(HybridBlock):
    """Embeds tokens and attends over those within each sentence's length."""

    def __init__(self, units=12, heads=3):
        super().__init__()
        self.heads, self.head_units = heads, units // heads
        with self.name_scope():
            self.tokens, self.positions = nn.Embedding(VOCABULARY, units), nn.Embedding(64, units)
            self.qkv = nn.Dense(3 * units, flatten=False)
            self.mix, self.narrow = nn.Dense(units, flatten=False), nn.Dense(units, flatten=False)
            self.widen = nn.Dense(4 * units, flatten=False)
            self.first_norm, self.second_norm = nn.LayerNorm(), nn.LayerNorm()
            self.gelu, self.dropout = nn.GELU(), nn.Dropout(0.1)

    def attend(self, F, x, mask):
        parts = F.np.split(self.qkv(x), 3, axis=-1)
        query, key, value = (F.npx.reshape(part, (-2, -2, self.heads, -1)) for part in parts)
        query, key = F.np.swapaxes(query, 1, 2), F.np.swapaxes(key, 1, 2)
        scores = F.npx.batch_dot(query, key, transpose_b=True) / math.sqrt(self.head_units)
        mask = F.np.expand_dims(mask, axis=1)
        weights = F.npx.softmax(F.np.where(mask, scores, -1e18), axis=-1) * mask.astype("float32")
        context = F.np.einsum("bnij,bjnc->binc", self.dropout(weights), value)
        return self.mix(F.npx.reshape(context, (-2, -2, -1)))

    def hybrid_forward(self, F, tokens, lengths):
        steps = F.npx.arange_like(tokens, axis=1)
        x = self.tokens(tokens) + F.np.expand_dims(self.positions(steps), axis=0)
        lengths = F.npx.reshape(lengths, (-2, 1, 1))
        keys, queries = (F.npx.reshape(steps, to) < lengths for to in ((1, 1, -1), (1, -1, 1)))
        x = self.first_norm(x + self.attend(F, x, keys * queries))
        x = self.second_norm(x + self.narrow(self.gelu(self.widen(x))))
        return x, F.np.tanh(x[:, 0, :])


class ResidualNet(HybridBlock):
    def __init__(self):
        super().__init__()
        with self.name_scope():
            self.stem, self.body, self.head = (nn.HybridSequential() for _ in range(3))
            self.stem.add(nn.Conv2D(8, 3, 2), nn.BatchNorm(), nn.Activation("relu"))
            self.stem.add(nn.MaxPool2D(3, 2, 1))
            self.body.add(nn.Conv2D(8, 3, padding=1, groups=2), nn.BatchNorm(), nn.LeakyReLU(0.1))
            self.gate = nn.Dense(8, activation="sigmoid")
            self.head.add(nn.GlobalAvgPool2D(), nn.Flatten(), nn.Dropout(0.5), nn.Dense(10))

    def hybrid_forward(self, F, images):
        x = self.stem(F.np.pad(images, ((0, 0), (0, 0), (1, 1), (1, 1)), mode="reflect"))
        y = self.body(x)
        y = y * F.np.expand_dims(F.np.expand_dims(self.gate(y.mean(axis=(2, 3))), -1), -1)
        joined = F.np.concatenate([F.npx.relu(x + y), x], axis=1)
        shuffled = F.npx.reshape(joined, (-2, -6, 2, -1, -4)).transpose(0, 2, 1, 3, 4)
        return self.head(F.npx.reshape(shuffled, (-2, -5, -4)))


class Tagger(HybridBlock):
    """A bidirectional LSTM whose output weights are those of its embedding."""

    def __init__(self, units=6):
        super().__init__()
        self.units = units
        with self.name_scope():
            self.table = self.params.get("table", shape=(VOCABULARY, 2 * units))
            self.lstm = rnn.LSTM(units, 2, "NTC", bidirectional=True, input_size=2 * units)

    def hybrid_forward(self, F, tokens, table):
        x = F.npx.embedding(tokens, table, input_dim=VOCABULARY, output_dim=2 * self.units)
        zeros = F.np.zeros_like(x[:, 0, : self.units])
        state = F.np.stack([zeros] * 4)
        sequence, _ = self.lstm(x, [state, state])
        return F.np.dot(sequence, table.T)


def sentences(random, sizes):
    return random.integers(0, VOCABULARY, (sizes["N"], sizes["T"])).astype("float32")


def padded_sentences(random, sizes):
    lengths = random.integers(1, sizes["T"], sizes["N"]).astype("float32")
    return {"data0": sentences(random, sizes), "data1": lengths}


def images(random, sizes):
    return {"data": random.normal(size=(sizes["N"], 3, sizes["T"], 20)).astype("float32")}


# For each: the named shapes of its inputs, and what draws them.
BLOCKS = {
    EncoderLayer: ({"data0": ("N", "T"), "data1": ("N",)}, padded_sentences),
    ResidualNet: ({"data": ("N", 3, "T", 20)}, images),
    Tagger: ({"data": ("N", "T")}, lambda *draw: {"data": sentences(*draw)}),
}


@pytest.fixture
def numpy_mode(monkeypatch):
    monkeypatch.setenv("MXNET_USE_MKLDNN_RNN", "0")  # Else RNN fails while MKL-DNN is off.
    mx.npx.set_np()
    yield
    mx.npx.reset_np()


def forward(block, inputs):
    outputs = block(*map(mx.np.array, inputs.values()))
    return [output.asnumpy() for output in (outputs if isinstance(outputs, list) else [outputs])]


def export(kind, random, folder):
    """A block with random weights, and the two files that it is saved in."""
    block = kind()
    block.initialize()
    block.hybridize()
    forward(block, BLOCKS[kind][1](random, {"N": 2, "T": 9}))
    for name, parameter in block.collect_params().items():
        low = 0.5 if name.endswith(("gamma", "var")) else -0.5
        parameter.set_data(mx.np.array(random.uniform(low, low + 1, parameter.shape), "float32"))
    block.export(str(folder / "block"))
    return block, folder / "block-symbol.json", folder / "block-0000.params"


def mxnet_tensors(symbol, inputs):
    internals = symbol.get_internals()
    shapes = internals.infer_shape(**{name: x.shape for name, x in inputs.items()})[1]
    dtypes = internals.infer_type(**{name: x.dtype for name, x in inputs.items()})[1]
    names = (np.dtype(dtype).name for dtype in dtypes)
    return list(zip(internals.list_outputs(), shapes, names, strict=True))


@pytest.mark.usefixtures("numpy_mode")
@pytest.mark.parametrize("kind", BLOCKS)
def test_an_exported_block_gives_mxnets_shapes_and_outputs(cli, tmp_path, kind):
    named_shapes, draw = BLOCKS[kind]
    random = np.random.default_rng(0)
    block, model, params = export(kind, random, tmp_path)
    symbol = mx.sym.load(str(model))

    formulas = cli.infer(model, shapes=named_shapes)
    assert formulas["complete"] and not formulas["warnings"]
    for sizes in ({"N": 2, "T": 9}, {"N": 1, "T": 2}, {"N": 3, "T": 30}):
        inputs = draw(random, sizes)
        expected = mxnet_tensors(symbol, inputs)
        assert tensors_at(formulas, sizes) == expected
        numbers = cli.infer(model, shapes={name: x.shape for name, x in inputs.items()})
        assert tensors_at(numbers, {}) == expected
        theirs = dict(zip(symbol.list_outputs(), forward(block, inputs), strict=True))
        assert_same_outputs(cli.run(model, tmp_path, inputs, "--params", params), theirs)
