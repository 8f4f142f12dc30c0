"""A 0 leaves a dim open. It stays open through the reshape, unless the graph settles it."""

import mxnet as mx

data = mx.sym.Variable("data", shape=(0, 10, 10, 3))
rows = mx.sym.reshape(data, shape=(0, 100, 3), name="rows")
net = mx.sym.expand_dims(rows, axis=2, name="lifted")

_, outputs, _ = net.infer_shape()
print("with an open batch:", outputs)

inputs, _, _ = net.infer_shape(data=(10, 0, 10, 3))
print("the height must be:", inputs[0][1])
