// One story, in order: each test starts with the parts that those before it have loaded.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { mock, test } from 'node:test';
import { load, loadExecutor, loadExtras } from '../../build/npm/index.js';
import { CONFLICT_SCRIPT, DENSE_SYMBOL, script, SHARED_CASES } from './fixtures.js';

const compile = mock.method(WebAssembly, 'compile');
const lazy = { lazy: true };
const UNCOMMON = script(
  "x = mx.sym.Variable('x', shape=(2, 3, 3))",
  'try: net = mx.sym.linalg.det(x)',
  'except Exception: net = x',
);
const cases = existsSync(SHARED_CASES)
  ? readdirSync(SHARED_CASES).filter((name) => name.endsWith('.py'))
  : [];

const texts = [
  ...cases.map((name) => readFileSync(`${SHARED_CASES}/${name}`, 'utf8')),
  ...readdirSync('examples')
    .filter((name) => name.endsWith('.py'))
    .map((name) => readFileSync(`examples/${name}`, 'utf8')),
  script("x = mx.sym.Variable('x', shape=(1, 2))", 'print(x.tojson(), x.infer_shape(), 2 ** 0.5)'),
  script("mx.viz.print_summary(mx.sym.Variable('x', shape=(1, 2)) + 1)"),
  script('mx.sym.Convolutoin()'),
];

async function outcomeOf(text) {
  try {
    return (await load(text, lazy)).infer({}, { lines: true });
  } catch (error) {
    assert.equal(error.name, 'ShapewrightError');
    return error.code;
  }
}

const ofCoreAlone = new Map();

test('a lazy load infers scripts with one part', async () => {
  for (const text of texts) ofCoreAlone.set(text, await outcomeOf(text));
  assert.ok([...ofCoreAlone.values()].filter(({ complete }) => complete).length >= 5);
  const unet = await load(readFileSync('examples/unet.py'), lazy);
  assert.deepEqual(unet.validSizes('H', { from: 1, to: 40 }).valid, [16, 32]);
  assert.throws(() => unet.why('data'), { code: 'no-extras' });
  assert.throws(() => unet.infer({}, { memory: 1e9 }), { code: 'no-extras' });
  assert.equal(await outcomeOf(UNCOMMON), 'no-extras');
  assert.equal(compile.mock.callCount(), 1);
});

test('a conflict asks for the second part', async () => {
  const model = await load(CONFLICT_SCRIPT, lazy);
  assert.throws(() => model.infer(), { code: 'no-extras' });
  await Promise.all([loadExtras(), loadExtras(), load(DENSE_SYMBOL, lazy)]);
  assert.ok(model.infer().errors[0].fixes.length > 0);
  assert.deepEqual((await outcomeOf(UNCOMMON)).tensors.at(-1).shape, [2]);
  assert.equal(compile.mock.callCount(), 2);
});

test('only an uncommon operator needs the last part to run', async () => {
  await (await load(DENSE_SYMBOL)).bind({ shapes: { data: [1, 3] }, seed: 1 });
  assert.equal(compile.mock.callCount(), 3);
  const executor = await (await load(UNCOMMON)).bind();
  const x = Float32Array.from({ length: 18 }, (_, i) => ((i % 9) % 4 === 0 ? 2 : 0));
  assert.deepEqual([...Object.values(await executor.forward({ x }))[0].data], [8, 8]);
  assert.equal(compile.mock.callCount(), 4);
});

test('the other parts change no answer', async () => {
  await loadExecutor();
  for (const [text, outcome] of ofCoreAlone) {
    if (outcome === 'no-extras' || outcome === 'no-executor') continue;
    assert.deepEqual(await outcomeOf(text), outcome);
  }
  assert.equal(compile.mock.callCount(), 4);
});
