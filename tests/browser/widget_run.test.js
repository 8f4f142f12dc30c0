// The Run view, which the playground shares.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { DENSE_PARAMS, DENSE_SYMBOL, NOISE_SCRIPT } from '../js/fixtures.js';
import { button, CONV_SCRIPT, field, numbers, outcome, run, settled } from './widget_pages.js';
import { SLOW_SCRIPT, startPages, tab, widgetTag } from './widget_pages.js';

const { folder, put, show } = await startPages();

put('dense-symbol.json', DENSE_SYMBOL);
put('dense.params', DENSE_PARAMS);
put('classes.txt', 'cat\r\ndog\r\n');
// NumPy's default dtype, which the network does not read.
const saveRows = 'import numpy, sys; numpy.save(sys.argv[1], [[1., 0, -1], [0, 1, 0]])';
execFileSync('build/env/oracle/bin/python', ['-c', saveRows, join(folder, 'rows.npy')]);

/** Two pixels side by side: (10, 20, 30) and (200, 150, 100). A BMP holds blue first. */
const bitmap = Buffer.alloc(62);
bitmap.write('BM');
for (const [offset, value] of Object.entries({ 2: 62, 10: 54, 14: 40, 18: 2, 22: 1, 26: 1 })) {
  bitmap.writeUInt32LE(value, Number(offset));
}
bitmap.writeUInt16LE(24, 28);
bitmap.set([30, 20, 10, 100, 150, 200], 54);
put('two.bmp', bitmap);

const identity = (shape, more = '') => `net = mx.sym.Variable('data', shape=${shape}${more}) * 1`;
const DENSE = 'model="dense-symbol.json" weights="dense.params"';

async function choose(widget, tensor) {
  await widget.getByLabel('Show').selectOption(tensor);
  await widget.getByRole('group', { name: tensor, exact: true }).waitFor();
}

async function runTyped(widget, text) {
  await field(widget, 'Values of data').selectOption('Typed values');
  await field(widget, 'Typed values of data').fill(text);
  return run(widget);
}

test('runs a model with its weights and its sample input, and names the classes', async (t) => {
  const attributes = `${DENSE} shapes="N,3" input="rows.npy" classes="classes.txt"`;
  const { widget, fetched } = await show(t, widgetTag('', attributes));
  await settled(widget);
  assert.ok(!fetched.some((url) => url.endsWith('.params')));
  assert.match(await run(widget), /^Ran in [\d.]+ ms on data \(2, 3\)\.$/);
  assert.deepEqual(await widget.locator('.tensor-card li').allTextContents(), ['dog18', 'cat8']);
  await button(widget, 'Numbers').click();
  assert.deepEqual(await numbers(widget), [8, 18, 12, 25]);
});

test('says what it drew from the seed, and picks sizes that fit', async (t) => {
  const { widget } = await show(t, widgetTag(CONV_SCRIPT.replace('(3, 3)', '(40, 3)')));
  const said = /on data \(1, 3, 40, 32\)\. 2 untrained weights and 1 input were drawn from seed 0/;
  assert.match(await run(widget), said);
  const figures = () => widget.locator('.figures').textContent();
  const first = await figures();
  await run(widget);
  assert.equal(await figures(), first);
  await widget.getByLabel('Seed').fill('1');
  await run(widget);
  assert.notEqual(await figures(), first);
});

test('each run draws fresh noise, and inner tensors belong to that run', async (t) => {
  const script = NOISE_SCRIPT.replace('scale=1', "scale=1, name='noise'");
  const { widget } = await show(t, widgetTag(script));
  await run(widget);
  const first = await numbers(widget);
  await run(widget);
  const sums = await numbers(widget);
  assert.ok(sums.length === 6 && sums.every((value, i) => value !== first[i]));
  await choose(widget, 'data');
  const data = await numbers(widget);
  await choose(widget, 'noise_output');
  const noise = await numbers(widget);
  sums.forEach((sum, i) => assert.ok(Math.abs(data[i] + noise[i] - sum) < 1e-3));
});

test('takes typed values, and says what is wrong with them', async (t) => {
  const { widget } = await show(t, widgetTag(identity("('N', 3)"), 'open="run"'));
  const good = {
    '1, -2.5 3e2': [1, -2.5, 300],
    7: [7, 7, 7],
    '[[1 2 3]\n [4. 5. 6.]]': [1, 2, 3, 4, 5, 6],
    '[nan, inf, 0,]': [NaN, Infinity, 0],
  };
  for (const [text, expected] of Object.entries(good)) {
    await runTyped(widget, text);
    assert.deepEqual(await numbers(widget), expected);
  }
  const bad = {
    '1, 2': /takes 3 values and not 2/,
    '1, two, 3': /two is not a number/,
    '[[1, 2, 3], [4]]': /not all of one length/,
    '[[1, 2, 3], 4]': /not all of one length/,
    '[1, 2, 3], [4, 5, 6]': /not all of one length/,
    '[1, 2, 3': /not closed/,
  };
  for (const [text, expected] of Object.entries(bad)) {
    assert.match(await runTyped(widget, text), expected);
  }
});

test('an integer input takes integers and no fractions', async (t) => {
  const { widget } = await show(t, widgetTag(identity('(2,)', ", dtype='int64'"), 'open="run"'));
  await runTyped(widget, '3, -4');
  assert.deepEqual(await numbers(widget), [3, -4]);
  assert.match(await runTyped(widget, '3, 0.5'), /0\.5|int64/);
});

test('a dropped image takes a size, a channel order, a mean and a deviation', async (t) => {
  const script = `${identity("('N', 3, 'H', 'W')")}\nnet = net.reshape((1, -1))`;
  const { page, widget } = await show(t, widgetTag(script, 'open="run"'));
  const dataTransfer = await page.evaluateHandle(async () => {
    const transfer = new DataTransfer();
    const contents = await (await fetch('two.bmp')).blob();
    transfer.items.add(new File([contents], 'two.bmp', { type: 'image/bmp' }));
    return transfer;
  });
  await widget.locator('.feed').dispatchEvent('drop', { dataTransfer });
  await widget.getByText('two.bmp').waitFor();
  await run(widget);
  assert.deepEqual(await numbers(widget), [10, 200, 20, 150, 30, 100]);

  await widget.getByLabel('Channels').selectOption('BGR');
  await widget.getByLabel('Subtract mean').fill('10, 20, 0');
  await widget.getByLabel('Divide by').fill('2');
  await run(widget);
  assert.deepEqual(await numbers(widget), [10, 45, 0, 65, 5, 100]);
  await widget.getByLabel('Height').fill('3');
  assert.match(await run(widget), /on data \(1, 3, 3, 2\)/);
});

test('an image fills a grey input, a fixed batch, and channels that come last', async (t) => {
  const cases = {
    '(1, 1, 1, 2)': [18.15, 159.25],
    '(2, 1, 1, 2)': [18.15, 159.25, 18.15, 159.25],
    "(1, 'H', 'W', 3)": [10, 20, 30, 200, 150, 100],
  };
  for (const [shape, expected] of Object.entries(cases)) {
    const script = `${identity(shape)}\nnet = net.reshape((1, -1))`;
    const { widget } = await show(t, widgetTag(script, 'input="two.bmp"'));
    await run(widget);
    assert.deepEqual(await numbers(widget), expected, shape);
  }
});

test('a broken file and a huge tensor get a message, and the view goes on', async (t) => {
  const { widget } = await show(t, widgetTag(identity("('N', 'M')"), 'open="run"'));
  await field(widget, 'Values of data').selectOption('NumPy file');
  assert.equal(await run(widget), 'Choose a file for data.');
  const buffer = readFileSync(join(folder, 'rows.npy')).subarray(0, -8);
  for (const [name, mimeType] of [
    ['cut.npy', ''],
    ['cut.png', 'image/png'],
  ]) {
    await widget.locator('[type=file]').setInputFiles({ name, mimeType, buffer });
    await widget.locator('.feed').getByText(name).waitFor();
    assert.match(await run(widget), /^data: /);
  }
  await field(widget, 'Values of data').selectOption('Seeded noise');
  for (const name of 'NM') await field(widget, `Value of ${name}`).fill('100000');
  assert.match(await run(widget), /limit|too|more than/);
  await field(widget, 'Value of N').fill('1');
  assert.match(await run(widget), /^Ran in/);
});

test('shows a window of any tensor as numbers and as feature maps', async (t) => {
  const script = 'net = mx.sym.arange(0, 2 * 30 * 10 * 20).reshape((2, 30, 10, 20))';
  const { widget } = await show(t, widgetTag(script));
  await run(widget);
  const maps = widget.locator('.maps canvas');
  assert.equal(await maps.count(), 24);
  await widget.getByLabel('Axis 0 at').fill('1');
  await widget.getByLabel('Axis 1 from').fill('28');
  assert.equal(await maps.count(), 2);
  assert.equal(await maps.first().getAttribute('aria-label'), 'Map 28, from 11600 to 11799');
  const greens = await maps.first().evaluate((canvas) => {
    const { data } = canvas.getContext('2d').getImageData(0, 0, 20, 10);
    return [...data].filter((_, i) => i % 4 === 1);
  });
  assert.ok(greens.every((green, i) => i === 0 || green >= greens[i - 1]));
  assert.ok(greens.at(-1) - greens[0] > 200);

  await button(widget, 'Numbers').click();
  for (const [label, index] of [
    ['Axis 1 at', '2'],
    ['Axis 2 from', '8'],
    ['Axis 3 from', '18'],
  ]) {
    await widget.getByLabel(label).fill(index);
  }
  assert.deepEqual(await numbers(widget), [578, 579, 598, 599]);
});

test('shows progress, cancels, and gives the time per layer', async (t) => {
  const { page, widget } = await show(t, widgetTag(SLOW_SCRIPT, 'sizes="H=512"'));
  await settled(widget);
  await tab(widget, 'Run').click();
  await widget.locator('progress[value]').waitFor();
  await button(widget, 'Cancel').press('Enter');
  assert.equal(await outcome(widget), 'Cancelled.');
  assert.ok(await button(widget, 'Run').evaluate((run) => run.matches(':focus')));

  await field(widget, 'Value of H').fill('4');
  assert.match(await run(widget), /^Ran in/);
  await widget.getByText('Time per layer').click();
  const times = widget.getByRole('list', { name: 'Time per layer' }).getByRole('listitem');
  assert.match(await times.first().textContent(), /^\w+[\d.]+ ms$/);
  assert.equal(page.workers().length, 1);
});
