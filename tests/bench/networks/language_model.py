"""The medium language model of Zaremba et al. (2014): 35 words through two layers of 650."""

import mxnet as mx

x = mx.sym.Embedding(mx.sym.Variable("data", shape=(35, "N")), input_dim=10000, output_dim=650)
start = mx.sym.zeros((2, 0, 650))
x = mx.sym.RNN(x, state=start, state_cell=start, mode="lstm", state_size=650, num_layers=2)
net = mx.sym.softmax(mx.sym.FullyConnected(x, num_hidden=10000, flatten=False))
