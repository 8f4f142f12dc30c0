"""A transformer block (Vaswani et al., 2017) over N sentences of T tokens."""

import mxnet as mx

WIDTH, HEADS = 64, 4
DEPTH = WIDTH // HEADS


def dense(x: mx.sym.Symbol, name: str, width: int) -> mx.sym.Symbol:
    return mx.sym.FullyConnected(x, num_hidden=width, flatten=False, name=name)


def heads(x: mx.sym.Symbol, name: str) -> mx.sym.Symbol:
    """Moves the heads into the batch. To reshape, 0 keeps a dim and -3 merges two."""
    x = dense(x, name, WIDTH)
    x = mx.sym.reshape(x, shape=(0, 0, HEADS, DEPTH), name=f"{name}_split")
    x = mx.sym.swapaxes(x, dim1=1, dim2=2, name=f"{name}_swap")
    return mx.sym.reshape(x, shape=(-3, 0, 0), name=f"{name}_heads")


tokens = mx.sym.Variable("data", shape=("N", "T", WIDTH))
query = heads(tokens, "query")
key = heads(tokens, "key")
value = heads(tokens, "value")

scores = mx.sym.batch_dot(query, key, transpose_b=True, name="scores")
weights = mx.sym.softmax(scores / DEPTH**0.5, name="weights")
print("each head weighs each pair of tokens:", weights.shape)

x = mx.sym.batch_dot(weights, value, name="mixed")
x = mx.sym.reshape(x, shape=(-4, -1, HEADS, 0, 0), name="merge_split")
x = mx.sym.swapaxes(x, dim1=1, dim2=2, name="merge_swap")
x = mx.sym.reshape(x, shape=(0, 0, -3), name="merge_heads")
x = mx.sym.LayerNorm(tokens + dense(x, "merge", WIDTH), name="attended")

hidden = mx.sym.relu(dense(x, "feed_in", 4 * WIDTH), name="feed_relu")
net = mx.sym.LayerNorm(x + dense(hidden, "feed_out", WIDTH), name="block")
