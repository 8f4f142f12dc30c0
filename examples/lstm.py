"""A language model over T words and N sentences. The zero states take their N from the words."""

import mxnet as mx

VOCABULARY, WIDTH, LAYERS = 1000, 64, 2

words = mx.sym.Variable("data", shape=("T", "N"))
vectors = mx.sym.Embedding(words, input_dim=VOCABULARY, output_dim=WIDTH, name="vectors")
start = mx.sym.zeros((LAYERS, 0, WIDTH), name="start")
states = mx.sym.RNN(
    vectors,
    state=start,
    state_cell=start,
    mode="lstm",
    state_size=WIDTH,
    num_layers=LAYERS,
    name="lstm",
)
print("start ", start.shape)
print("states", states.shape)

scores = mx.sym.FullyConnected(states, num_hidden=VOCABULARY, flatten=False, name="scores")
net = mx.sym.softmax(scores, name="next_word")
