import assert from 'node:assert/strict';
import { test } from 'node:test';
import { load, sym } from '../../build/npm/index.js';
import { DENSE_PARAMS, shapeOf } from './fixtures.js';

test("builds a network under MXNet's names, with inputs by name or by position", async () => {
  const data = sym.Variable('data', { shape: ['N', 3, 'H', null] });
  const conv = sym.Convolution({ data, kernel: [3, 3], num_filter: 8, pad: undefined });
  const [top, bottom] = [0, 1].map((i) =>
    sym.split(conv, { num_outputs: 2, name: `s${i}` }).get(i),
  );
  const net = sym.Group([sym.Concat(top, bottom, { dim: 2 }), sym.relu(conv).mul(2)]);
  const report = (await load(net)).infer();
  assert.deepEqual(report.outputs, ['concat0_output', '_mulscalar0_output']);
  assert.deepEqual(shapeOf(report, 'convolution0_weight'), [8, 3, 3, 3]);
  assert.deepEqual(shapeOf(report, 'concat0_output'), ['N', 4, '2 * H - 4', 'data_3 - 2']);
});

test('runs with saved weights, also after it has been saved itself', async () => {
  const dense = sym.FullyConnected({ data: sym.Variable('data'), num_hidden: 2, name: 'fc' });
  const net = dense.sub(2).div(sym.ones({ shape: [1, 2] }).add(1));
  for (const source of [net, (await load(net)).toSymbolJson()]) {
    const model = await load(source, { params: DENSE_PARAMS });
    const executor = await model.bind({ shapes: { data: [1, 3] } });
    const [output] = Object.values(await executor.forward({ data: Float32Array.of(1, 0, -1) }));
    assert.deepEqual([...output.data], [3, 8]);
  }
});

test('a mistake is told with the nearest name, and a conflict with its fixes', async () => {
  const x = sym.Variable('x', { shape: [1, 2, 10] });
  const mistyped = await load(sym.Pooling(x, { kernal: [3] }));
  assert.throws(() => mistyped.infer(), /did you mean `kernel`/);
  const [error] = (await load(x.add(sym.Pooling(x, { kernel: [3] })))).infer().errors;
  assert.ok(error.fixes.some(({ attribute, value }) => attribute === 'pad' && value === '(1,)'));
});

test('text stays text, and what is neither a value nor a name is refused', async () => {
  const name = 'a"\\\n\'); print("🌊';
  const report = (
    await load(sym.clip(sym.Variable(name), { a_min: -Infinity, a_max: 1e21 }))
  ).infer();
  assert.deepEqual([report.tensors[0].name, report.printed], [name, '']);
  assert.throws(() => sym.relu({ 'x=print(1)': 1 }), TypeError);
  assert.throws(() => sym['relu()']({}), TypeError);
  assert.throws(() => sym.relu({ data: () => 1 }), TypeError);
});

test('builds a chain that is deeper than the stack', async () => {
  let net = sym.Variable('x', { shape: [2] });
  for (let i = 0; i < 20_000; i++) net = sym.relu(net);
  assert.equal((await load(net)).infer().layers.length, 20_000);
});
