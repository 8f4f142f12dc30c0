"""The noise has no shape of its own: it takes the data's. Each forward draws it afresh."""

import mxnet as mx

data = mx.sym.Variable("data", shape=(2, 3))
noise = mx.sym.random_normal(loc=0, scale=1, name="noise")
net = data + noise
print(noise.shape)
