"""MobileNet-v2 (Sandler et al., 2018)."""

import mxnet as mx

# Expansion, filters, units and the first unit's stride.
STAGES = [
    (1, 16, 1, 1),
    (6, 24, 2, 2),
    (6, 32, 3, 2),
    (6, 64, 4, 2),
    (6, 96, 3, 1),
    (6, 160, 3, 2),
    (6, 320, 1, 1),
]


def conv(
    x: mx.sym.Symbol, filters: int, size: int = 1, stride: int = 1, groups: int = 1
) -> mx.sym.Symbol:
    window = {"kernel": (size, size), "stride": (stride, stride), "pad": (size // 2, size // 2)}
    x = mx.sym.Convolution(x, num_filter=filters, num_group=groups, no_bias=True, **window)
    return mx.sym.BatchNorm(x, fix_gamma=False)


x, width = conv(mx.sym.Variable("data", shape=("N", 3, 224, 224)), 32, 3, 2).clip(0, 6), 32
for expansion, filters, units, stride in STAGES:
    for unit in range(units):
        wide = width * expansion
        body = x if expansion == 1 else conv(x, wide).clip(0, 6)
        body = conv(conv(body, wide, 3, stride if unit == 0 else 1, wide).clip(0, 6), filters)
        x, width = body if unit == 0 else body + x, filters
x = mx.sym.Pooling(conv(x, 1280).clip(0, 6), global_pool=True, pool_type="avg")
net = mx.sym.softmax(mx.sym.FullyConnected(x, num_hidden=1000))
