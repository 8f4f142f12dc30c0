// These loops never return to the event loop, so no finalizer helps them.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { mock, test } from 'node:test';
import { load, loadExecutor } from '../../build/npm/index.js';
import { CONFLICT_SCRIPT, DENSE_SYMBOL, script } from './fixtures.js';

const instantiate = mock.method(WebAssembly, 'instantiate');
await loadExecutor();
const instance = await instantiate.mock.calls[0].result;
const { memory } = instance.exports;

// An earlier loop leaves memory to spare, so each goes on until a leak would have used that.
async function assertFlat(rounds, round) {
  for (let i = 0; i < 20; i++) await round(i);
  const before = memory.buffer.byteLength;
  for (let i = 0; i < rounds; i++) await round(i);
  assert.equal(memory.buffer.byteLength, before);
}

test('memory is flat over edits', async () => {
  const text = readFileSync('examples/inception_v3.py', 'utf8');
  await assertFlat(300, async (i) => (await load(`${text}# ${i}\n`)).infer({}, { lines: true }));
});

test('memory is flat over errors and conflicts', async () => {
  const padding = `# ${'x'.repeat(20_000)}`;
  const cycle = script(padding, 'a = [list(range(1000))]', 'a.append(a)', 'nothing()');
  await assertFlat(2000, async () => {
    assert.equal((await load(CONFLICT_SCRIPT + padding)).infer().errors.length, 1);
    const broken = await load(cycle);
    assert.throws(() => broken.infer(), { name: 'ShapewrightError' });
  });
});

test('memory is flat over loads, binds and forwards', async () => {
  const data = new Float32Array(100_000);
  await assertFlat(200, async () => {
    const model = await load(DENSE_SYMBOL);
    await (await model.bind({ shapes: { data: [1, data.length] }, seed: 0 })).forward({ data });
  });
});

test('memory is flat over binds at new sizes', async () => {
  const model = await load(DENSE_SYMBOL);
  await assertFlat(300, async (i) => {
    await (await model.bind({ shapes: { data: [400 - i, 500] }, seed: 0 })).forward();
  });
});
