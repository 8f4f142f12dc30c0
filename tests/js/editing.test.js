// What an editor asks of the package: shapes by line, earlier scripts, valid sizes and limits.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { applyFix, load, operators } from '../../build/npm/index.js';
import { CONFLICT_SCRIPT, script, SHARED_CASES, shapeOf } from './fixtures.js';

async function shapesByLine(text, options) {
  const { lines } = (await load(text, options)).infer({}, { lines: true });
  return Object.fromEntries(lines.map((l) => [l.line, l.shapes.map(({ shape }) => shape)]));
}

test('gives the shapes of assignments, returns, lists, loops and unused lines', async () => {
  const text = script(
    "x = mx.sym.Variable('x', shape=('N', 8))",
    'def halve(x):',
    '    return mx.sym.split(x, num_outputs=2)[0]',
    'unused = x.transpose()',
    'for turn in range(2):',
    '    x = halve(x)',
    'pair = [x, x.sum(axis=1), turn]',
    'x += 1',
    'net = x',
  );
  const halves = [4, 2].map((width) => ['N', width]);
  assert.deepEqual(await shapesByLine(text), {
    2: [['N', 8]],
    4: halves,
    5: [[8, 'N']],
    7: halves,
    8: [['N', 2], ['N']],
    9: [['N', 2]],
    10: [['N', 2]],
  });
  const { lines, tensors } = (await load(text)).infer({}, { lines: true });
  const used = lines.map((line) => line.tensors.map((position) => tensors[position].name));
  assert.deepEqual(used.slice(0, 3), [['x'], ['split0_output0', 'split1_output0'], []]);
});

test('a brief report is the whole one without its tensors, layers and totals', async () => {
  const model = await load(CONFLICT_SCRIPT);
  const whole = model.infer({}, { lines: true, attributes: true });
  const { tensors, layers, totals } = whole;
  assert.deepEqual({ ...model.inferBriefly({}, { lines: true }), tensors, layers, totals }, whole);
  assert.deepEqual(layers[0].attributes, { kernel: '(2,)', stride: '(2,)' });
});

test('a line that gives many shapes says that some are left out', async () => {
  const text = 'for n in range(1, 2000):\n    x = mx.sym.ones((n,))';
  const [line] = (await load(text)).infer({}, { lines: true }).lines;
  assert.deepEqual([line.shapes.length, line.more], [8, true]);
});

test('lines keep their shapes up to a conflict that stops the script', async () => {
  const lines = await shapesByLine(`${CONFLICT_SCRIPT}print(net.shape)\nlater = net * 2`);
  assert.deepEqual([lines[4], lines[5], lines[8]], [[[8, 4, 50]], [[8, 4, 49]], undefined]);
});

test('marks the dims behind an unknown operator, and keeps those of inputs', async () => {
  const model = await load(
    "x = mx.sym.Variable('x', shape=(0, 'size_1'))\n" +
      "net = mx.sym.FullyConnected(mx.sym.Custom(x, op_type='mine'), num_hidden=3, name='fc')",
  );
  const report = model.infer({}, { markOpen: true });
  assert.deepEqual(shapeOf(report, 'x'), ['x_0', 'size_1']);
  assert.deepEqual(shapeOf(report, 'fc_output'), ['?', 3]);
  assert.deepEqual(report.symbols.toSorted(), ['size_1', 'x_0']);
});

test('a script sees the earlier ones, whose `net` and output are not its own', async () => {
  const after = ["net = mx.sym.Variable('x', shape=(2, 6))\nprint('earlier')"];
  const report = (await load("flat = net.reshape((-1,), name='flat')", { after })).infer();
  assert.deepEqual([report.outputs, report.printed], [['flat_output'], '']);
  assert.deepEqual((await load('print(net.shape)', { after })).infer().outputs, ['x']);
  assert.deepEqual(await shapesByLine('\ny = net.transpose()', { after }), { 2: [[6, 2]] });
});

test('a fix may edit an earlier script', async () => {
  const [text, last] = CONFLICT_SCRIPT.split(/(?=net =)/);
  const [error] = (await load(last, { after: [{ name: 'first', text }] })).infer().errors;
  const [fix] = error.fixes;
  assert.equal(fix.edits[0].location.file, 'first');
  assert.ok((await load(last, { after: [applyFix(text, fix)] })).infer().complete);
});

test('gives the valid sizes, and the nearest outside the range', async () => {
  const unet = await load(readFileSync('examples/unet.py'));
  const found = unet.validSizes('H', { from: 20, to: 40 }, {}, { sizes: { H: 40, W: 16 } });
  assert.deepEqual(found, { valid: [32], below: 32, above: 48 });
  const none = unet.validSizes('H', { from: 1, to: 40 }, {}, { sizes: { W: 17 } });
  assert.deepEqual(none, { valid: [], below: null, above: null });
  assert.throws(() => unet.validSizes('Q', { from: 1, to: 2 }), { code: 'unknown-size' });
  assert.throws(() => unet.validSizes('H', { from: 1, to: 2 ** 40 }), { code: 'bad-option' });
});

const skip = !existsSync(SHARED_CASES) && `${SHARED_CASES} is absent`;

test('a size is valid exactly where inference with that value succeeds', { skip }, async () => {
  const values = Array.from({ length: 70 }, (_, i) => i + 1);
  let misfits = 0;
  for (const file of readdirSync(SHARED_CASES).filter((name) => name.endsWith('.py'))) {
    const model = await load(readFileSync(`${SHARED_CASES}/${file}`));
    const { symbols, errors, warnings } = model.infer();
    if (errors.length + warnings.length > 0) continue;
    for (const name of symbols) {
      const works = (value) => model.infer({}, { sizes: { [name]: value } }).errors.length === 0;
      const expected = values.filter(works);
      const { valid } = model.validSizes(name, { from: 1, to: values.length });
      assert.deepEqual(valid, expected, `${name} in ${file}`);
      misfits += values.length - expected.length;
    }
  }
  assert.ok(misfits > 0);
});

test('stops a script and a run at the limits that it is given', async () => {
  const limits = { steps: 10_000, memory: 2 ** 20 };
  const long = await load('for i in range(100000): pass', { limits });
  assert.throws(() => long.infer(), { code: 'limit-exceeded' });
  const model = await load("net = mx.sym.exp(mx.sym.Variable('x'))", { limits });
  await assert.rejects(model.bind({ shapes: { x: [1000, 1000] } }), { code: 'limit-exceeded' });
  assert.equal((await model.bind({ shapes: { x: [100, 100] } })).outputs.length, 1);
});

test('each documented operator takes each of its attributes under each of its paths', async () => {
  const all = await operators();
  assert.ok(all.some(({ paths }) => paths.includes('random.normal')));
  const calls = all.flatMap(({ paths, attributes }) => {
    const named = attributes
      .map(({ name }) => `${name}=${name === 'dtype' ? 'None' : 1}`)
      .join(', ');
    return paths.map((path) => `attempt(lambda: mx.sym.${path}(${named}))`);
  });
  // A value of 1 may well be refused. That is an MXNetError, and a wrong name is not.
  const attempt = 'def attempt(call):\n    try: call()\n    except (MXNetError, ValueError): pass';
  const text = script(attempt, ...calls, "net = mx.sym.Variable('x')");
  assert.deepEqual((await load(text)).infer().outputs, ['x']);
});
