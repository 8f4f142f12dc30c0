"""ResNet-50 (He et al., 2015), with each stride on the 3 x 3 layer."""

import mxnet as mx


def conv(x: mx.sym.Symbol, filters: int, size: int, stride: int = 1) -> mx.sym.Symbol:
    window = {"kernel": (size, size), "stride": (stride, stride), "pad": (size // 2, size // 2)}
    x = mx.sym.Convolution(x, num_filter=filters, no_bias=True, **window)
    return mx.sym.BatchNorm(x, fix_gamma=False)


x = conv(mx.sym.Variable("data", shape=("N", 3, 224, 224)), 64, 7, stride=2).relu()
x = mx.sym.Pooling(x, kernel=(3, 3), stride=(2, 2), pad=(1, 1), pool_type="max")
for stage, depth in enumerate([3, 4, 6, 3]):
    for unit in range(depth):
        width, stride = 64 << stage, 2 if stage > 0 and unit == 0 else 1
        body = conv(conv(conv(x, width, 1).relu(), width, 3, stride).relu(), 4 * width, 1)
        x = (body + (conv(x, 4 * width, 1, stride) if unit == 0 else x)).relu()
x = mx.sym.Pooling(x, global_pool=True, pool_type="avg")
net = mx.sym.softmax(mx.sym.FullyConnected(x, num_hidden=1000))
