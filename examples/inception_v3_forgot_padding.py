"""inception_v3.py with one mistake: a 7 x 1 convolution in reduce_17 has lost its padding."""

import mxnet as mx

Pair = tuple[int, int]


def conv(
    x: mx.sym.Symbol,
    name: str,
    filters: int,
    kernel: Pair = (1, 1),
    stride: Pair = (1, 1),
    pad: Pair = (0, 0),
) -> mx.sym.Symbol:
    x = mx.sym.Convolution(
        x, num_filter=filters, kernel=kernel, stride=stride, pad=pad, no_bias=True, name=name
    )
    x = mx.sym.BatchNorm(x, name=f"{name}_bn")
    return mx.sym.Activation(x, act_type="relu", name=f"{name}_relu")


def halve(x: mx.sym.Symbol, name: str) -> mx.sym.Symbol:
    return mx.sym.Pooling(x, kernel=(3, 3), stride=(2, 2), pool_type="max", name=name)


def pooled(x: mx.sym.Symbol, name: str, filters: int) -> mx.sym.Symbol:
    x = mx.sym.Pooling(x, kernel=(3, 3), pad=(1, 1), pool_type="avg", name=f"{name}_pool")
    return conv(x, f"{name}_pool_1x1", filters)


def stem(x: mx.sym.Symbol) -> mx.sym.Symbol:
    x = conv(x, "stem1", 32, (3, 3), stride=(2, 2))
    x = conv(x, "stem2", 32, (3, 3))
    x = conv(x, "stem3", 64, (3, 3), pad=(1, 1))
    x = conv(halve(x, "stem_pool1"), "stem4", 80)
    x = conv(x, "stem5", 192, (3, 3))
    return halve(x, "stem_pool2")


def block_35(x: mx.sym.Symbol, name: str, pool_filters: int) -> mx.sym.Symbol:
    direct = conv(x, f"{name}_1x1", 64)
    wide = conv(x, f"{name}_5x5_in", 48)
    wide = conv(wide, f"{name}_5x5", 64, (5, 5), pad=(2, 2))
    deep = conv(x, f"{name}_3x3_in", 64)
    deep = conv(deep, f"{name}_3x3_a", 96, (3, 3), pad=(1, 1))
    deep = conv(deep, f"{name}_3x3_b", 96, (3, 3), pad=(1, 1))
    return mx.sym.Concat(direct, wide, deep, pooled(x, name, pool_filters), name=name)


def reduce_35(x: mx.sym.Symbol, name: str) -> mx.sym.Symbol:
    direct = conv(x, f"{name}_3x3", 384, (3, 3), stride=(2, 2))
    deep = conv(x, f"{name}_deep_in", 64)
    deep = conv(deep, f"{name}_deep_a", 96, (3, 3), pad=(1, 1))
    deep = conv(deep, f"{name}_deep_b", 96, (3, 3), stride=(2, 2))
    return mx.sym.Concat(direct, deep, halve(x, f"{name}_pool"), name=name)


def block_17(x: mx.sym.Symbol, name: str, filters: int) -> mx.sym.Symbol:
    direct = conv(x, f"{name}_1x1", 192)
    wide = conv(x, f"{name}_7x7_in", filters)
    wide = conv(wide, f"{name}_1x7", filters, (1, 7), pad=(0, 3))
    wide = conv(wide, f"{name}_7x1", 192, (7, 1), pad=(3, 0))
    deep = conv(x, f"{name}_deep_in", filters)
    deep = conv(deep, f"{name}_deep_7x1_a", filters, (7, 1), pad=(3, 0))
    deep = conv(deep, f"{name}_deep_1x7_a", filters, (1, 7), pad=(0, 3))
    deep = conv(deep, f"{name}_deep_7x1_b", filters, (7, 1), pad=(3, 0))
    deep = conv(deep, f"{name}_deep_1x7_b", 192, (1, 7), pad=(0, 3))
    return mx.sym.Concat(direct, wide, deep, pooled(x, name, 192), name=name)


def reduce_17(x: mx.sym.Symbol, name: str) -> mx.sym.Symbol:
    direct = conv(x, f"{name}_3x3_in", 192)
    direct = conv(direct, f"{name}_3x3", 320, (3, 3), stride=(2, 2))
    deep = conv(x, f"{name}_deep_in", 192)
    deep = conv(deep, f"{name}_deep_1x7", 192, (1, 7), pad=(0, 3))
    deep = conv(deep, f"{name}_deep_7x1", 192, (7, 1))
    deep = conv(deep, f"{name}_deep_3x3", 192, (3, 3), stride=(2, 2))
    return mx.sym.Concat(direct, deep, halve(x, f"{name}_pool"), name=name)


def fork(x: mx.sym.Symbol, name: str) -> list[mx.sym.Symbol]:
    return [
        conv(x, f"{name}_1x3", 384, (1, 3), pad=(0, 1)),
        conv(x, f"{name}_3x1", 384, (3, 1), pad=(1, 0)),
    ]


def block_8(x: mx.sym.Symbol, name: str) -> mx.sym.Symbol:
    direct = conv(x, f"{name}_1x1", 320)
    wide = conv(x, f"{name}_wide_in", 384)
    deep = conv(x, f"{name}_deep_in", 448)
    deep = conv(deep, f"{name}_deep_3x3", 384, (3, 3), pad=(1, 1))
    forks = fork(wide, f"{name}_wide") + fork(deep, f"{name}_deep")
    return mx.sym.Concat(direct, *forks, pooled(x, name, 192), name=name)


block = stem(mx.sym.Variable("data", shape=("N", 3, 299, 299)))
print("stem   ", block.shape)

for i, pool_filters in enumerate([32, 64, 64]):
    block = block_35(block, f"mixed{i}", pool_filters)
print("mixed2 ", block.shape)

block = reduce_35(block, "mixed3")
for i, filters in enumerate([128, 160, 160, 192], start=4):
    block = block_17(block, f"mixed{i}", filters)
print("mixed7 ", block.shape)

block = reduce_17(block, "mixed8")
block = block_8(block_8(block, "mixed9"), "mixed10")
print("mixed10", block.shape)

features = mx.sym.Pooling(block, global_pool=True, pool_type="avg", name="features")
scores = mx.sym.FullyConnected(features, num_hidden=1000, name="scores")
net = mx.sym.softmax(scores, name="probabilities")
