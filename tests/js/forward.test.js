import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fromNumbers, load, toNumbers } from '../../build/npm/index.js';
import { DENSE_PARAMS, DENSE_SYMBOL, NOISE_SCRIPT, script } from './fixtures.js';

const ROW = Float32Array.of(1, 0, -1);

async function bindDense(rows = 1) {
  const model = await load(DENSE_SYMBOL, { params: DENSE_PARAMS });
  return model.bind({ shapes: { data: [rows, 3] }, threads: 1 });
}

const firstOutput = async (outputs) => Object.values(await outputs)[0];

test('runs a checkpoint and returns plain tensors', async () => {
  const executor = await bindDense();
  assert.deepEqual(executor.inputs, [{ name: 'data', shape: [1, 3], dtype: 'float32' }]);
  assert.deepEqual(executor.drawnWeights, []);
  assert.deepEqual(await executor.forward({ data: ROW }), {
    fc_output: { data: Float32Array.of(8, 18), shape: [1, 2], dtype: 'float32' },
  });
});

test('reads inputs at the call, and leaves outputs to the caller', async () => {
  const executor = await bindDense();
  const data = Float32Array.of(9, 1, 0, -1).subarray(1);
  const first = executor.forward({ data });
  data.fill(0);
  const second = executor.forward({ data: { data, shape: [1, 3], dtype: 'float32' } });
  assert.deepEqual([...(await firstOutput(first)).data], [8, 18]);
  assert.deepEqual([...(await firstOutput(second)).data], [10, 20]);
});

for (const [dtype, data, numbers = [...data].map(Number)] of [
  ['float32', Float32Array.of(1.5, -2)],
  ['float64', Float64Array.of(0.1, 1e300)],
  ['float16', Uint16Array.of(0xc100, 0x0001, 0x7bff, 0x7c00), [-2.5, 2 ** -24, 65504, Infinity]],
  ['bfloat16', Uint16Array.of(0x3fc0, 0xc000), [1.5, -2]],
  ['int8', Int8Array.of(-128, 127)],
  ['int16', Int16Array.of(-32768, 1)],
  ['int32', Int32Array.of(-(2 ** 31), 2 ** 31 - 1)],
  ['int64', BigInt64Array.of(2n ** 62n + 1n, -1n)],
  ['uint8', Uint8Array.of(0, 255)],
  ['uint16', Uint16Array.of(0, 65535)],
  ['uint32', Uint32Array.of(0, 2 ** 32 - 1)],
  ['uint64', BigUint64Array.of(2n ** 64n - 1n, 0n)],
  ['bool', Uint8Array.of(0, 1)],
]) {
  test(`passes ${dtype} in and out`, async () => {
    const model = await load(script("net = mx.sym.expand_dims(mx.sym.Variable('x'), axis=0)"));
    const executor = await model.bind({ shapes: { x: [data.length] }, dtypes: { x: dtype } });
    const output = await firstOutput(executor.forward({ x: data }));
    assert.deepEqual(output, { data, shape: [1, data.length], dtype });
    assert.deepEqual([...toNumbers(output)], numbers);
  });
}

test('refuses an input that is missing, unknown, or of another size or dtype', async () => {
  const executor = await bindDense();
  for (const [inputs, message] of [
    [{}, /`data`/],
    [{ data: ROW, dtaa: ROW }, /`dtaa`/],
    [{ data: ROW.subarray(1) }, /\(1, 3\), but its data has 2/],
    [{ data: Int32Array.of(1, 2, 3) }, /must be a Float32Array/],
    [{ data: [1, 2, 3] }, /must be a Float32Array/],
    [{ data: null }, /must be a Float32Array/],
    [{ data: { data: ROW, shape: [3, 1], dtype: 'float32' } }, /\(3, 1\)/],
  ]) {
    await assert.rejects(executor.forward(inputs), { message });
  }
  assert.deepEqual([...(await firstOutput(executor.forward({ data: ROW }))).data], [8, 18]);
});

test('draws missing weights only from a seed', async () => {
  const model = await load(DENSE_SYMBOL);
  const shapes = { data: [1, 3] };
  await assert.rejects(model.bind({ shapes }), { name: 'ShapewrightError', message: /fc_weight/ });
  const run = async (seed) => (await model.bind({ shapes, seed })).forward({ data: ROW });
  assert.deepEqual((await model.bind({ shapes, seed: 1 })).drawnWeights, ['fc_bias', 'fc_weight']);
  assert.deepEqual(await run(1), await run(1));
  assert.notDeepEqual(await run(1), await run(2));
});

test('throws a conflict at bind', async () => {
  const model = await load(DENSE_SYMBOL, { params: DENSE_PARAMS });
  await assert.rejects(model.bind({ shapes: { data: [1, 4] } }), { isConflict: true });
});

test('refuses a tensor past what WebAssembly can hold, and goes on working', async () => {
  const model = await load(script("net = mx.sym.exp(mx.sym.Variable('x'))"));
  for (const size of [2 ** 30 - 100, 2 ** 30, 2 ** 32 + 1, 2 ** 50]) {
    await assert.rejects(model.bind({ shapes: { x: [size] } }), { name: 'ShapewrightError' });
  }
  const executor = await model.bind({ shapes: { x: [1] } });
  assert.deepEqual([...(await firstOutput(executor.forward({ x: Float32Array.of(0) }))).data], [1]);
});

test('gives fresh noise on each forward, in a sequence that other executors leave alone', async () => {
  const model = await load(NOISE_SCRIPT);
  const draw = (executor) => executor.forward({ data: new Float32Array(6) });
  const alone = await model.bind({ seed: 5 });
  const expected = [await draw(alone), await draw(alone)];
  assert.notDeepEqual(expected[0], expected[1]);

  const interrupted = await model.bind({ seed: 5 });
  assert.deepEqual(await draw(interrupted), expected[0]);
  for (let rows = 1; rows < 20; rows++) await bindDense(rows);
  assert.deepEqual(await draw(interrupted), expected[1]);
});

test('keeps its own copy of the weights', async () => {
  const params = Buffer.from(DENSE_PARAMS);
  const model = await load(DENSE_SYMBOL, { params });
  params.fill(0);
  for (let i = 0; i < 20; i++) await load(DENSE_SYMBOL);
  const executor = await model.bind({ shapes: { data: [1, 3] } });
  assert.deepEqual([...(await firstOutput(executor.forward({ data: ROW }))).data], [8, 18]);
});

const LONG_SCRIPT = script(
  "net = mx.sym.Variable('x', shape=(128, 128))",
  'for i in range(200):',
  "    net = mx.sym.tanh(mx.sym.dot(net, net, name=f'dot{i}')) + mx.sym.random.normal()",
);

test('a forward in slices reports progress, and outlasts other work', async () => {
  const model = await load(LONG_SCRIPT);
  const executor = await model.bind({ seed: 0 });
  const expected = [await executor.forward(), await executor.forward()];
  const fractions = [];
  const sliced = executor.forward({}, { round: 0, onProgress: (part) => fractions.push(part) });
  const queued = executor.forward();
  for (let seed = 1; seed < 20; seed++) await (await load(NOISE_SCRIPT)).bind({ seed });
  assert.deepEqual([await sliced, await queued], expected);
  assert.ok(fractions.length > 1 && fractions.at(-1) === 1);
  assert.deepEqual(
    fractions,
    fractions.toSorted((a, b) => a - b),
  );
});

test('a signal stops a forward, and the executor goes on working', async () => {
  const executor = await (await load(LONG_SCRIPT)).bind({ seed: 0 });
  const controller = new AbortController();
  const options = { signal: controller.signal, onProgress: () => controller.abort() };
  await assert.rejects(executor.forward({}, options), { name: 'AbortError' });
  const { layers, outputs } = await executor.profile();
  assert.deepEqual(outputs, await executor.forward({}, { round: 0 }));
  assert.ok(layers.length >= 200);
});

test('gives inner tensors and weights in place of the outputs', async () => {
  const text = "fc = mx.sym.FullyConnected(mx.sym.Variable('data'), num_hidden=2, name='fc')\n-fc";
  const model = await load(text, { params: DENSE_PARAMS });
  const executor = await model.bind({ shapes: { data: [1, 3] }, outputs: ['fc', 'fc_bias'] });
  const outputs = await executor.forward({ data: Float32Array.of(1, 0, -1) });
  assert.deepEqual(
    Object.entries(outputs).map(([name, { data }]) => [name, ...data]),
    [
      ['fc_output', 8, 18],
      ['fc_bias', 10, 20],
    ],
  );
  await assert.rejects(model.bind({ outputs: ['fcc'] }), { code: 'unknown-tensor' });
});

test('makes a tensor of any dtype from numbers', async () => {
  // IEEE 754 gives these bits.
  assert.deepEqual([...(await fromNumbers([1, -2], [2], 'float16')).data], [0x3c00, 0xc000]);
  assert.deepEqual([...(await fromNumbers([3, -4], [1, 2], 'int64')).data], [3n, -4n]);
  await assert.rejects(fromNumbers([1], [2]), RangeError);
});

test('an output whose size depends on values has that size', async () => {
  const text = script("x = mx.sym.var('x', shape=(3,))", 'mx.sym.contrib.boolean_mask(x, x)');
  const executor = await (await load(text)).bind();
  assert.deepEqual(executor.outputs[0].shape, [-1]);
  const [{ data, shape }] = Object.values(await executor.forward({ x: Float32Array.of(5, 0, 7) }));
  assert.deepEqual([[...data], shape], [[5, 7], [2]]);
});
