import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { CONFLICT_SCRIPT, NOISE_SCRIPT, script, SELF_RUNNING_SCRIPT } from '../js/fixtures.js';
import { TOO_DEEP_SCRIPTS } from '../js/fixtures.js';
import { openPlayground, run } from './playground_fixture.js';
import { box, editor, find, hint, line, paste, printed, problems } from './playground_page.js';
import { rowOf, scriptOf, setShape, settled, show, write } from './playground_page.js';
import { button, field, numbers, outcome } from './widget_pages.js';

const fixes = (page) => page.locator('#Problems-panel').getByRole('button', { name: /^Fix:/ });

/** The lines that have an underline of this kind, by the name that each assigns. */
function underlined(page, kind) {
  const lines = page.locator('.cm-line', { has: page.locator(`.cm-lintRange-${kind}`) });
  return lines.evaluateAll((all) => all.map(({ textContent }) => textContent.split(' ')[0]));
}

test("shows each line's shape, and follows each key", async (t) => {
  const page = await openPlayground(t);
  assert.equal(await settled(page), 'All shapes fit');
  assert.equal(await hint(page, '"stem"'), '(N, 16, 28, 28)');
  assert.equal(await printed(page), 'after the residual: (N, 16, 14, 14)');
  await find(page, '32, 32');
  await page.keyboard.type('"H", 12');
  await settled(page);
  assert.equal(await hint(page, '"stem"'), '(N, 16, H - 4, 8)');
  assert.equal(await hint(page, '"probabilities"'), '(N, 10)');
});

test('a line in a loop has the shapes of all its turns', async (t) => {
  const page = await openPlayground(t, '#example=unet');
  const shapes = line(page, 'pool{level}').locator('.shape-hint');
  assert.equal(await shapes.textContent(), '(1, 16, 64, 48) +3');
  assert.match(await shapes.getAttribute('title'), /\n\(1, 128, 8, 6\)$/);
});

test('type a wrong pad, see the error, click the fix, run', async (t) => {
  const page = await openPlayground(t);
  const original = await scriptOf(page);
  await find(page, '(1, 1)');
  await page.keyboard.type('(0, 1)');
  await page.keyboard.press('End');
  assert.equal(await settled(page), '1 conflict');
  assert.match(await problems(page), /residual .*14 and 12/);
  await fixes(page).first().click();
  assert.equal(await settled(page), 'All shapes fit');
  assert.equal(await scriptOf(page), original);
  assert.match(await run(page), /^Ran in .* on data \(1, 3, 32, 32\).* drawn from seed 0/);
  await button(page, 'Numbers').click();
  const sum = (await numbers(page)).reduce((a, b) => a + b);
  assert.ok(Math.abs(sum - 1) < 1e-3, `probabilities add up to ${sum}`);
});

test('underlines a conflict and its causes, leads to them, and undoes a fix', async (t) => {
  const page = await openPlayground(t);
  assert.equal(await write(page, CONFLICT_SCRIPT), '1 conflict');
  assert.match(await problems(page), /both .*50.*49/);
  assert.equal(await printed(page), 'wave is (8, 4, 100)');
  assert.deepEqual(await underlined(page, 'error'), ['net']);
  assert.deepEqual(await underlined(page, 'info'), ['wave', 'fine', 'wide']);
  await show(page, 'Run');
  assert.ok(await button(page, 'Run').isDisabled());

  await button(page, 'line 6').click();
  const selected = await editor(page).evaluate((e) => String(e.getRootNode().getSelection()));
  assert.equal(selected, "mx.sym.elemwise_add(fine, wide, name='both')");

  await page.locator('.cm-lintRange-error').first().hover();
  await page.locator('.cm-tooltip').getByRole('button', { name: /pad/ }).first().click();
  await settled(page);
  assert.match(await scriptOf(page), /^wide = .*pad=\(1,\)/m);
  assert.equal(await hint(page, "'both'"), '(8, 4, 50)');
  await page.keyboard.press('ControlOrMeta+z');
  assert.equal(await scriptOf(page), CONFLICT_SCRIPT);
});

test("the fix for Inception-v3's forgotten padding gives the right script", async (t) => {
  const page = await openPlayground(t, '#example=inception_v3_forgot_padding');
  const faulty = page.locator('.cm-line:has(.cm-lintRange-error) .shape-hint');
  assert.equal(await faulty.textContent(), '(?, ?, ?, ?)');
  assert.equal(await page.getByRole('slider').count(), 1);
  await fixes(page).first().click();
  assert.equal(await settled(page), 'All shapes fit');
  const body = (text) => text.slice(text.indexOf('\n'));
  assert.equal(body(await scriptOf(page)), body(readFileSync('examples/inception_v3.py', 'utf8')));
});

test('keeps the last good shapes, dimmed, while the script is broken', async (t) => {
  const page = await openPlayground(t);
  const colour = () =>
    line(page, '"stem"')
      .locator('.shape-hint')
      .evaluate((view) => getComputedStyle(view).color);
  const bright = await colour();
  await editor(page).press('ControlOrMeta+Home');
  await page.keyboard.type('x = =\n');
  assert.equal(await settled(page), 'Stopped by an error');
  assert.equal(await hint(page, '"stem"'), '(N, 16, 28, 28)');
  assert.notEqual(await colour(), bright);
  assert.equal((await rowOf(page, 'scores'))[1], '(N, 10)');
  assert.equal(await page.locator('.graph.stale, .layer-table.stale').count(), 2);
  await line(page, 'x = =').click();
  await page.keyboard.press('Backspace');
  await page.keyboard.type('1');
  await settled(page);
  assert.equal(await colour(), bright);
});

test('completes operators, attributes and their choices, and explains them', async (t) => {
  const page = await openPlayground(t);
  await write(page, "x = mx.sym.Variable('x', shape=(2, 3))\n");
  async function complete(typed, label) {
    await page.keyboard.type(typed);
    await page.getByRole('option', { name: label, selected: true }).waitFor();
    // The list ignores keys for a moment after it opens.
    await page.getByRole('option', { name: label, selected: true }).click();
  }
  await complete('net = mx.sym.Activ', /^Activation/);
  await complete('(x, act', /^act_type/);
  await complete('sig', 'sigmoid');
  assert.match(await scriptOf(page), /net = mx.sym.Activation\(x, act_type="sigmoid"\)$/);
  assert.equal(await settled(page), 'All shapes fit');

  await line(page, 'Activation').getByText('Activation').hover();
  assert.match(await page.locator('.cm-tooltip .doc').textContent(), /act_type.*relu \| /);
});

test('answers code for another framework with the way to export it', async (t) => {
  const page = await openPlayground(t);
  const pasted = [
    ['PyTorch', 'class Net(nn.Module):\n    pass', 'torch.onnx.export'],
    ['PyTorch', 'import torch\nnet = torch.nn.Linear(3, 2)', 'torch.onnx.export'],
    ['Keras', 'from keras import layers\nnet = layers.Dense(3)', 'tf2onnx.convert'],
    ['Gluon', 'from mxnet.gluon import nn\nnet = nn.HybridSequential()', 'net.hybridize()'],
    ['R', 'data <- mx.symbol.Variable("data")', 'mx.symbol.save'],
  ];
  for (const [framework, code, lines] of pasted) {
    await write(page, code);
    const advice = await page.locator('.foreign').innerText();
    assert.ok(advice.startsWith(`This looks like ${framework}.`) && advice.includes(lines), advice);
  }
  await write(page, '# Ported from torch.nn and keras.\nnet = (');
  assert.equal(await page.locator('.foreign').count(), 0);
});

test('takes input shapes, says which sizes fit, and forgets a renamed input', async (t) => {
  const page = await openPlayground(t);
  await write(page, CONFLICT_SCRIPT);
  await setShape(page, 'wave', '8, 4, T');
  assert.match(await page.locator('.requires').textContent(), /\bT\b/);

  const text = script("net = mx.sym.flatten(mx.sym.Variable('image'), name='flat')");
  assert.equal(await write(page, text), 'Some shapes are open');
  await setShape(page, 'image', '?, 3, W');
  assert.equal((await rowOf(page, 'flat'))[1], '(image_0, 3 * W)');
  await field(page, 'Value of W').fill('5');
  assert.match(await run(page), /on image \(1, 3, 5\)/);
  assert.equal(await setShape(page, 'image', '3, +'), 'Stopped by an error');
  await setShape(page, 'image', '2, 3');
  await write(page, text.replace('image', 'photo'));
  assert.equal(await field(page, 'photo, axis 0').inputValue(), '');
});

test('a slider updates the shapes and the costs', async (t) => {
  const page = await openPlayground(t, '#example=unet');
  // 16 filters of 3 x 3 on one channel, with their biases.
  const firstRow = (h) => ['Convolution', `(1, 16, ${h}, 96)`, '160'];
  assert.deepEqual(await rowOf(page, 'down0'), [...firstRow(128), '1,769,472']);
  await page.getByRole('slider', { name: 'H' }).press('ArrowRight');
  assert.match(await settled(page), /conflict/);
  await button(page, 'Set H to 144').click();
  assert.deepEqual(await rowOf(page, 'down0'), [...firstRow(144), '1,990,656']);
});

test('gives fresh noise on each run, and runs a script that runs itself', async (t) => {
  const page = await openPlayground(t);
  await write(page, SELF_RUNNING_SCRIPT);
  assert.equal(await printed(page), '[3.0, 3.0]');
  await write(page, NOISE_SCRIPT);
  const draw = () => run(page).then(() => numbers(page));
  assert.notDeepEqual(await draw(), await draw());
});

test('runs what was just typed, and not what was there before', async (t) => {
  const page = await openPlayground(t);
  await paste(page, 'net = mx.sym.ones((2,)) * 7');
  await page.keyboard.press('ControlOrMeta+Enter');
  await outcome(page);
  assert.deepEqual(await numbers(page), [7, 7]);
});

test('shows names as text', async (t) => {
  const page = await openPlayground(t);
  const name = '<b id=injected>x</b>';
  const text = script(`x = mx.sym.Variable('${name}', shape=(1,))`, 'print(x.name)');
  await write(page, `${text}net = mx.sym.exp(x, name='<i id=injected>')\n`);
  await box(page, '<i id=injected>').click();
  await settled(page);
  assert.match(await page.locator('#inspector').innerText(), /<b id=injected>/);
  assert.equal((await rowOf(page, name))[1], '(1,)');
  await run(page);
  assert.match(await page.locator('.tensor-card').innerText(), /<i id=injected>_output/);
  assert.equal(await page.locator('#injected').count(), 0);
});

test('stays usable through an endless script, too deep a one, a huge tensor and a long run', async (t) => {
  const page = await openPlayground(t);
  for (const [name, text] of [
    ['endless', 'while True: pass'],
    ...Object.entries(TOO_DEEP_SCRIPTS),
  ]) {
    assert.equal(await write(page, text), 'Stopped by an error', name);
    assert.match(await problems(page), /line \d/, name);
  }
  const square = "net = mx.sym.Variable('x', shape=('N', 'N'))";
  await write(page, script(square, 'for i in range(200):', '    net = mx.sym.dot(net, net)'));
  await field(page, 'Value of N').fill('1000000');
  assert.match(await run(page), /takes .* and the limit is/);
  await field(page, 'Value of N').fill('2000');
  await settled(page);
  await button(page, 'Run').click();
  await button(page, 'Cancel').click();
  await field(page, 'Value of N').fill('2');
  assert.match(await run(page), /on x \(2, 2\)/);
});
