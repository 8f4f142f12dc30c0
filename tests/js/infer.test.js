import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { load, loadExecutor, ShapewrightError } from '../../build/npm/index.js';
import * as fixtures from './fixtures.js';

const { script, shapeOf, DENSE_SYMBOL, DENSE_PARAMS } = fixtures;

test('infers named, open and concrete sizes', async () => {
  const model = await load(DENSE_SYMBOL);
  for (const [data, output] of [
    [['N', 5], 'N'],
    ['N,5', 'N'],
    [['2 * N', 5], '2 * N'],
    [[null, 5], 'data_0'],
    [[-1, 5], 'data_0'],
    [[7, 5], 7],
  ]) {
    const report = model.infer({ data });
    assert.deepEqual(shapeOf(report, 'fc_output'), [output, 2]);
    assert.deepEqual(shapeOf(report, 'fc_weight'), [2, 5]);
    assert.equal(report.totals.parameters, 12);
  }
});

test('takes dtypes and values for named sizes', async () => {
  const options = { dtypes: { data: 'float16' }, sizes: { N: 4 } };
  const output = (await load(DENSE_SYMBOL)).infer({ data: ['N', 5] }, options).tensors.at(-1);
  assert.deepEqual([output.shape, output.dtype], [[4, 2], 'float16']);
});

test('reads text, buffers, views and blobs alike', async () => {
  const padded = Buffer.from(`xx${DENSE_SYMBOL}xx`);
  const view = new DataView(padded.buffer, padded.byteOffset + 2, padded.length - 4);
  const expected = (await load(DENSE_SYMBOL)).infer({ data: [1, 3] });
  const buffer = new TextEncoder().encode(DENSE_SYMBOL).buffer;
  for (const source of [view, buffer, new Blob([view]), `\ufeff${DENSE_SYMBOL}`]) {
    const { tensors, complete } = (await load(source)).infer({ data: [1, 3] });
    assert.deepEqual([tensors, complete], [expected.tensors, true]);
  }
});

test('takes sizes from the weights', async () => {
  const model = await load(DENSE_SYMBOL, { params: DENSE_PARAMS });
  assert.deepEqual(shapeOf(model.infer({ data: ['N', null] }), 'data'), ['N', 3]);
});

test('gives the shapes of Inception-v3', async () => {
  const report = (await load(readFileSync('examples/inception_v3.py'))).infer();
  assert.deepEqual(shapeOf(report, 'mixed10_output'), ['N', 2048, 8, 8]);
  assert.deepEqual(structuredClone(report), report);
});

test('calls the function that makes the network', async () => {
  const text = script('def make(n):', "    return mx.sym.Variable('é😀', shape=(n, 2))");
  assert.deepEqual(shapeOf((await load(text, { call: 'make(9)' })).infer(), 'é😀'), [9, 2]);
});

test('returns a conflict in the report, with what was printed', async () => {
  const report = (await load(fixtures.CONFLICT_SCRIPT, { name: 'audio.py' })).infer();
  const [{ node, message, location }] = report.errors;
  assert.deepEqual([node, location.file, location.line], ['both', 'audio.py', 6]);
  assert.match(message, /50.*49/);
  assert.deepEqual([report.complete, report.printed], [false, 'wave is (8, 4, 100)\n']);
});

test('tells why a dim is what it is', async () => {
  const model = await load(readFileSync('examples/inception_v3.py'));
  const { tensor, dims } = model.why('stem1', { data: ['N', 3, 299, 299] });
  assert.deepEqual(
    [tensor, ...dims.map(({ size }) => size)],
    ['stem1_output', 'N', '32', '149', '149'],
  );
  assert.deepEqual(
    dims[2].steps.map(({ node }) => node),
    ['data', 'stem1'],
  );
  assert.throws(() => model.why('stme1'), { code: 'unknown-tensor' });
  assert.throws(() => model.why(), TypeError);
});

test('finds the largest batch that fits in a memory', async () => {
  // The 12 weights take 48 bytes, and each row 4 * (5 + 2).
  const report = (await load(DENSE_SYMBOL)).infer(
    { data: ['N', 5] },
    { memory: 48 + 28 * 10 + 27 },
  );
  assert.equal(report.largest_batch.size, 10);
});

test('infers a chain of 100,000 layers', async () => {
  const text = script(
    "net = mx.sym.Variable('x')",
    'for i in range(100_000):',
    '    net = net + 1',
  );
  const { layers, tensors } = (await load(text)).infer({ x: ['N', 3, 'H', 'W'] });
  assert.deepEqual([layers.length, tensors.at(-1).shape], [100_000, ['N', 3, 'H', 'W']]);
});

test('throws bad input with its diagnostic, and goes on working', async () => {
  const model = await load(new File([script("print('before')", 'mx.sym.Convolutoin()')], 'a.py'));
  assert.throws(
    () => model.infer(),
    (error) => {
      assert.ok(error instanceof ShapewrightError);
      assert.match(error.message, /^a\.py:3:\d+: .*`Convolution`/);
      assert.equal(error.diagnostic.location.line, 3);
      assert.deepEqual([error.isConflict, error.printed], [false, 'before\n']);
      return true;
    },
  );
  await assert.rejects(load(DENSE_SYMBOL.slice(0, 60)), ShapewrightError);
  await assert.rejects(load(DENSE_PARAMS), ShapewrightError);
  await assert.rejects(load(DENSE_SYMBOL, { params: DENSE_PARAMS.subarray(0, 70) }), {
    name: 'ShapewrightError',
    message: /^params/,
  });
  const dense = await load(DENSE_SYMBOL);
  assert.throws(() => dense.infer({ dtaa: [1, 3] }), { code: 'unknown-tensor', message: /`data`/ });
  assert.ok(dense.infer({ data: [1, 3] }).complete);
});

test('refuses arguments of the wrong kind', async () => {
  await assert.rejects(load({ nodes: [] }), TypeError);
  const model = await load(DENSE_SYMBOL);
  for (const dim of [1.5, NaN, -2, 2 ** 53, true, {}]) {
    assert.throws(() => model.infer({ data: [dim, 3] }), { name: 'RangeError', message: /`data`/ });
  }
  assert.throws(() => model.infer({ data: 3 }), TypeError);
  assert.throws(() => model.infer({}, { dtypes: { data: 'toString' } }), TypeError);
});

test('lets a script run its network once the executor is loaded', async () => {
  const model = await load(fixtures.SELF_RUNNING_SCRIPT);
  assert.throws(() => model.infer(), { code: 'no-executor' });
  await loadExecutor();
  assert.equal(model.infer().printed, '[3.0, 3.0]\n');
});
