import assert from 'node:assert/strict';
import { test } from 'node:test';
import { load, toNumbers } from '../../build/npm/index.js';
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
