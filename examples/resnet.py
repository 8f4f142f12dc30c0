"""ResNet-18 (He et al., 2015) for images of any size. Try --call "resnet([3, 4, 6, 3])"."""

import mxnet as mx


def conv(x: mx.sym.Symbol, name: str, filters: int, size: int, stride: int = 1) -> mx.sym.Symbol:
    x = mx.sym.Convolution(
        x,
        num_filter=filters,
        kernel=(size, size),
        stride=(stride, stride),
        pad=(size // 2, size // 2),
        no_bias=True,
        name=name,
    )
    return mx.sym.BatchNorm(x, fix_gamma=False, name=f"{name}_bn")


def unit(x: mx.sym.Symbol, filters: int, stride: int) -> mx.sym.Symbol:
    body = conv(conv(x, "first", filters, 3, stride).relu(), "second", filters, 3)
    shortcut = x if stride == 1 else conv(x, "shortcut", filters, 1, stride)
    return (body + shortcut).relu()


def resnet(depths: list[int], classes: int = 1000) -> mx.sym.Symbol:
    x = mx.sym.Variable("data", shape=("N", 3, "H", "W"))
    x = conv(x, "stem", 64, 7, stride=2).relu()
    x = mx.sym.Pooling(x, kernel=(3, 3), stride=(2, 2), pad=(1, 1), pool_type="max", name="pool")
    for stage, depth in enumerate(depths):
        for i in range(depth):
            with mx.name.Prefix(f"stage{stage}_unit{i}_"):
                x = unit(x, 64 << stage, stride=2 if stage > 0 and i == 0 else 1)
    x = mx.sym.Pooling(x, global_pool=True, pool_type="avg", name="features")
    return mx.sym.softmax(mx.sym.FullyConnected(x, num_hidden=classes, name="scores"))


net = resnet([2, 2, 2, 2])
