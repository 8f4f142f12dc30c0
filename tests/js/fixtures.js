export const SHARED_MODELS = '../shared/models/mxnet';
export const SHARED_CASES = '../shared/cases';

export const script = (...lines) => ['import mxnet as mx', ...lines, ''].join('\n');

export const shapeOf = (report, name) => report.tensors.find((each) => each.name === name).shape;

/** `fc_output = data @ fc_weight.T + fc_bias`, with two outputs per row. */
export const DENSE_SYMBOL = JSON.stringify({
  nodes: [
    { op: 'null', name: 'data', inputs: [] },
    { op: 'null', name: 'fc_weight', inputs: [] },
    { op: 'null', name: 'fc_bias', inputs: [] },
    {
      op: 'FullyConnected',
      name: 'fc',
      attrs: { num_hidden: '2' },
      inputs: [0, 1, 2].map((node) => [node, 0, 0]),
    },
  ],
  arg_nodes: [0, 1, 2],
  heads: [[3, 0, 0]],
  attrs: { mxnet_version: ['int', 10901] },
});

/** A .params file of float32 arrays, given as `{ name: [shape, values] }`. */
function paramsFile(arrays) {
  const u32 = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const u64 = (...values) => Buffer.from(BigUint64Array.from(values, BigInt).buffer);
  const names = Object.keys(arrays).map((name) => Buffer.from(`arg:${name}`));
  return Buffer.concat([
    u64(0x112, 0, names.length),
    ...Object.values(arrays).flatMap(([shape, values]) => [
      u32(0xf993fac9, 0, shape.length),
      u64(...shape),
      u32(1, 0, 0),
      Buffer.from(Float32Array.from(values).buffer),
    ]),
    u64(names.length),
    ...names.flatMap((name) => [u64(name.length), name]),
  ]);
}

// prettier-ignore
export const DENSE_PARAMS = paramsFile({
  fc_weight: [[2, 3], [1, 2, 3, 4, 5, 6]],
  fc_bias: [[2], [10, 20]],
});

export const NOISE_SCRIPT = script(
  "data = mx.sym.Variable('data', shape=(2, 3))",
  'net = data + mx.sym.random_normal(loc=0, scale=1)',
);

export const CONFLICT_SCRIPT = script(
  "wave = mx.sym.Variable('wave', shape=(8, 4, 100))  # 🌊 is two UTF-16 units",
  "print('wave is', wave.shape)",
  "fine = mx.sym.Pooling(wave, kernel=(2,), stride=(2,), name='fine')",
  "wide = mx.sym.Pooling(wave, kernel=(3,), stride=(2,), name='wide')",
  "net = mx.sym.elemwise_add(fine, wide, name='both')",
);

export const SELF_RUNNING_SCRIPT = script(
  "net = mx.sym.Variable('x') * 3",
  'print(net.eval(x=mx.nd.ones((2,)))[0].asnumpy().tolist())',
);

/** Each goes deeper than any limit, by another of the interpreter's ways of recursing. */
export const TOO_DEEP_SCRIPTS = {
  calls: 'def f(n):\n    return f(n + 1) + 1\nf(0)\n',
  'calls in comprehensions': 'def f(n):\n    return [[(f(m) + 1) * 2 for m in [n]]]\nf(0)\n',
  'calls through builtins': 'def f(n):\n    return sorted([n], key=lambda m: f(m))\nf(0)\n',
  parentheses: `x = ${'('.repeat(100_000)}1${')'.repeat(100_000)}\n`,
  negations: `x = ${'-'.repeat(100_000)}1\n`,
  'nested lists': 'x = []\nfor i in range(100000):\n    x = [x]\nprint(x)\n',
};
