"""A U-Net. Its skip connections fit only some image sizes, and the report says which."""

import mxnet as mx


def conv(x: mx.sym.Symbol, name: str, filters: int) -> mx.sym.Symbol:
    x = mx.sym.Convolution(x, num_filter=filters, kernel=(3, 3), pad=(1, 1), name=name)
    return mx.sym.relu(x, name=f"{name}_relu")


x = mx.sym.Variable("data", shape=("N", 1, "H", "W"))
skips = []
for level in range(4):
    skips.append(conv(x, f"down{level}", 16 << level))
    x = mx.sym.Pooling(skips[-1], kernel=(2, 2), stride=(2, 2), name=f"pool{level}")

x = conv(x, "bottom", 256)
print("bottom", x.shape)

for level in reversed(range(4)):
    filters = 16 << level
    x = mx.sym.Deconvolution(x, num_filter=filters, kernel=(2, 2), stride=(2, 2), name=f"up{level}")
    x = conv(mx.sym.Concat(x, skips.pop(), name=f"join{level}"), f"merge{level}", filters)

net = mx.sym.Convolution(x, num_filter=2, kernel=(1, 1), name="mask")
