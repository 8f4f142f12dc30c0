"""Each line shows the shape that it makes. Change anything, and see what follows."""

import mxnet as mx

# N stands for any batch size. Try "H" and "W" in place of 32 and 32.
data = mx.sym.Variable("data", shape=("N", 3, 32, 32))
x = mx.sym.Convolution(data, kernel=(5, 5), num_filter=16, name="stem")
x = mx.sym.Pooling(x, kernel=(2, 2), stride=(2, 2), name="halve")

# A residual branch must keep its shape. Try pad=(0, 1), then click the fix.
y = mx.sym.Convolution(x, kernel=(3, 3), pad=(1, 1), num_filter=16)
y = mx.sym.Activation(y, act_type="relu")
x = mx.sym.elemwise_add(x, y, name="residual")
print("after the residual:", x.shape)

# Click a line to see why its shape is what it is.
x = mx.sym.Flatten(x, name="features")
x = mx.sym.FullyConnected(x, num_hidden=10, name="scores")
net = mx.sym.softmax(x, name="probabilities")

# Run it in the Run tab, or drop a model of your own on the page:
# a script, or a -symbol.json with its .params.
