// The size controls, which the playground shares.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { button, CONV_SCRIPT, field, margins, settled } from './widget_pages.js';
import { startPages, widgetTag } from './widget_pages.js';

const { show } = await startPages();
const UNET = readFileSync('examples/unet.py', 'utf8');

const dims = (widget) =>
  widget.locator('.dims input').evaluateAll((boxes) => boxes.map(({ value }) => value));

test('a dim is a number, a name or open', async (t) => {
  const { widget } = await show(t, widgetTag(CONV_SCRIPT));
  await settled(widget);
  assert.deepEqual(await dims(widget), ['N', '3', 'H', '32']);
  for (const [typed, width] of [
    ['10', '8'],
    ['W', 'W - 2'],
    ['?', 'data_3 - 2'],
  ]) {
    await field(widget, 'data, axis 3').fill(typed);
    assert.equal((await margins(widget))[1], `(N, 8, H - 2, ${width})`);
  }
  await field(widget, 'data, axis 3').fill('1 +');
  assert.equal(await settled(widget), 'Stopped');
  await button(widget, 'Reset data').click();
  assert.equal((await margins(widget))[1], '(N, 8, H - 2, 30)');
  assert.deepEqual(await dims(widget), ['N', '3', 'H', '32']);
});

test('a comma adds a dim and Backspace takes one away', async (t) => {
  const { page, widget } = await show(t, widgetTag("mx.sym.Variable('x').flatten()"));
  await settled(widget);
  await field(widget, 'x, axis 0').focus();
  await page.keyboard.type('N, 3,4');
  assert.deepEqual(await margins(widget), ['(N, 12)']);
  await page.keyboard.press('Backspace');
  await page.keyboard.press('Backspace');
  assert.deepEqual(await margins(widget), ['(N, 3)']);
  assert.deepEqual(await dims(widget), ['N', '3']);
});

test('a slider marks the valid sizes, and offers the nearest', async (t) => {
  const { page, widget } = await show(t, widgetTag(UNET, 'sizes="N=1 H=64 W=64"'));
  const slider = widget.getByRole('slider', { name: 'H' });
  const marks = widget.locator('.size-slider', { has: page.getByText('H', { exact: true }) });
  // Four poolings by 2 are undone only where the size is a multiple of 16.
  const path = await marks.locator('path[d]').getAttribute('d');
  assert.deepEqual(
    path.match(/(?<=M)\d+/g).map(Number),
    Array.from({ length: 32 }, (_, i) => 16 * (i + 1)),
  );
  const totals = await widget.locator('.totals').textContent();

  await slider.press('ArrowRight');
  assert.match(await settled(widget), /conflict/);
  await button(widget, 'Set H to 80').waitFor();
  assert.equal(await widget.locator('.misfit').count(), 1);
  await button(widget, 'Set H to 80').click();
  assert.equal((await margins(widget)).at(-1), '(1, 2, 80, 64)');
  assert.notEqual(await widget.locator('.totals').textContent(), totals);
  await slider.press('PageUp');
  assert.equal((await margins(widget)).at(-1), '(1, 2, 96, 64)');

  const { width, height } = await slider.boundingBox();
  await slider.click({ position: { x: 0.61 * width, y: height / 2 } });
  assert.equal(await settled(widget), 'Shapes fit');
  assert.ok((await field(widget, 'Value of H').inputValue()) > 256);

  await field(widget, 'Value of H').fill('');
  assert.match((await margins(widget)).at(-1), /^\(1, 2, .*H.*, 64\)$/);
});

test('a size that an edit removes is passed over', async (t) => {
  const { widget } = await show(t, widgetTag(CONV_SCRIPT, 'sizes="H=9" shapes="data=N,3,H,9"'));
  await settled(widget);
  await field(widget, 'Script').fill("x = mx.sym.Variable('x', shape=('M', 2))");
  assert.deepEqual(await margins(widget), ['(M, 2)']);
});

test('a script that needs the value of a size gets it', async (t) => {
  const script =
    "x = mx.sym.Variable('x', shape=('T', 4))\nnet = mx.sym.concat(*[x for _ in range(x.shape[0])])";
  const { widget } = await show(t, widgetTag(script, 'sizes="T=3"'));
  assert.equal((await margins(widget)).at(-1), '(3, 12)');
  await widget.getByRole('slider', { name: 'T' }).press('ArrowRight');
  assert.equal((await margins(widget)).at(-1), '(4, 16)');
});
