"""Whatever a caller passes gives a result or an exception, and the interpreter lives on."""

import contextlib
import random

import numpy as np
import pytest
import shapewright as mx


class Spiteful:
    def __str__(self):
        raise KeyError("no text")


def oddities():
    endless = []
    endless.append(endless)
    numbers = [0, 1, -1, 2, -7, 2**31, -(2**63), 10**30, 0.5, float("nan"), float("inf"), True]
    tuples = [(), (0,), (1, 1), (2, 2), (-1, -1), (2**62, 2**62), (None, 1), (1,) * 40, ("N", 2)]
    texts = ["", "relu", "N", "(", "\x00", "\ud800", "float16", b"x"]
    return [*numbers, *tuples, *texts, None, {}, {1: 2}, endless, Spiteful(), np.float16, object]


ARRAYS = [
    mx.nd.ones(shape, dtype=dtype)
    for shape in [(1,), (3,), (2, 3), (1, 2, 3), (1, 2, 4, 4), (0, 3)]
    for dtype in ("float32", "float32", "int32", "bool")
]


@pytest.mark.parametrize("space", [mx.nd.op, mx.nd._internal])
def test_operators_survive_odd_arguments(space):
    dice, values, results = random.Random(0), oddities(), 0
    for name in mx._operators.names_with("" if space is mx.nd.op else "_"):
        info = mx._operators.documented()[name]
        for _ in range(12):
            inputs = [dice.choice(ARRAYS) for _ in info.inputs or range(2 * info.variadic)]
            wanted = [a for a in info.attributes if a.required or dice.random() < 0.2]
            attributes = {a.name: dice.choice(a.choices or values) for a in wanted}
            with contextlib.suppress(Exception), mx.np_shape(dice.random() < 0.3):
                symbols = [mx.sym.var(f"x{i}", shape=a.shape) for i, a in enumerate(inputs)]
                shapes = getattr(mx.sym, name)(*symbols, **attributes).infer_shape_partial()[1]
                if name == "_npi_multinomial":  # It holds each of its `n` draws in memory.
                    shapes.append(attributes["n"])
                if all(np.prod(shape, dtype=float) < 1e6 for shape in shapes):
                    getattr(space, name)(*inputs, **attributes)
                    results += 1
    assert results > 100


def test_symbols_survive_odd_arguments(dense):
    calls = [
        lambda value: mx.sym.var("x", shape=value).infer_shape_partial(),
        lambda value: mx.sym.var("x", dtype=value, attr=value, lr_mult=value).tojson(),
        lambda value: dense.infer_shape_partial(data=value),
        lambda value: dense.shapes(value).report,
        lambda value: dense.infer_type(data=value),
        lambda value: dense(data=value, name=value),
        lambda value: dense[value],
        lambda value: mx.sym.Symbol(value).relu(),
        lambda value: mx.sym.Symbol.__new__(mx.sym.Symbol) + value,
        lambda value: mx.sym.load_json(value),
        lambda value: mx.nd.load_frombuffer(value),
        lambda value: mx.nd.NDArray(value, mx.cpu()).relu(),
        lambda value: mx.nd.ones(4).reshape(value),
        lambda value: dense.bind(mx.cpu(), value),
        lambda value: dense.simple_bind(mx.cpu(), data=value),
    ]
    for call in calls:
        refusals = 0
        for value in oddities():
            try:
                call(value)
            except Exception:
                refusals += 1
        assert refusals > 0
