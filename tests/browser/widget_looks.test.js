// Every state of the widget, for axe and for the eye, and a tour of it by keyboard.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, button, field, margins, numbers, outcome } from './widget_pages.js';
import { lookOptions, run, screenshot, settled, startPages, widgetTag } from './widget_pages.js';

const { put, show } = await startPages();

const SKIP = `x = mx.sym.Variable("data", shape=("N", 3, "H", "W"))
for level in range(2):
    x = mx.sym.Convolution(x, kernel=(3, 3), pad=(1, 1), num_filter=16, name=f"conv{level}")
small = mx.sym.Pooling(x, kernel=(16, 16), stride=(16, 16), name="pool")
large = mx.sym.UpSampling(small, scale=16, sample_type="nearest", name="up")
net = mx.sym.Concat(x, large, name="join")  # The skip connection
print("channels:", net.shape[1])`;

const CONFLICT = `data = mx.sym.Variable("data", shape=(1, 8, 16, 16))
body = mx.sym.Convolution(data, kernel=(3, 3), num_filter=8, name="body")
net = data + body`;

const CLASSIFIER = `data = mx.sym.Variable("data", shape=(1, 3, 48, 48))
conv = mx.sym.Convolution(data, kernel=(5, 5), num_filter=16, name="conv")
net = mx.sym.softmax(mx.sym.FullyConnected(conv, num_hidden=10), name="scores")`;

const DEVICES = { desktop: { width: 900, height: 900 }, phone: { width: 375, height: 740 } };

/** Runs in a page: some discs on a gradient, as a PNG's bytes. */
async function paint() {
  const context = new OffscreenCanvas(96, 96).getContext('2d');
  context.fillStyle = context.createLinearGradient(0, 0, 0, 96);
  context.fillStyle.addColorStop(0, 'steelblue');
  context.fillStyle.addColorStop(1, 'wheat');
  context.fillRect(0, 0, 96, 96);
  for (const [i, colour] of ['gold', 'firebrick', 'darkgreen'].entries()) {
    context.fillStyle = colour;
    context.beginPath();
    context.arc(24 + 24 * i, 28 + 20 * i, 18, 0, 7);
    context.fill();
  }
  return [...(await (await context.canvas.convertToBlob()).bytes())];
}

for (const colorScheme of ['light', 'dark']) {
  for (const [device, viewport] of Object.entries(DEVICES)) {
    test(
      `is accessible, ${colorScheme} on a ${device}`,
      lookOptions(colorScheme, device),
      async (t) => {
        const image = 'input="discs.png" mean="128" deviation="64" views="run" open="none"';
        const body = [
          widgetTag(SKIP, 'sizes="N=1 H=64"'),
          widgetTag(CONFLICT, 'open="graph"'),
          widgetTag(CLASSIFIER, image),
          widgetTag(CLASSIFIER, image),
        ];
        const { page } = await show(t, body.join(''), { colorScheme, viewport });
        put('discs.png', Buffer.from(await page.evaluate(paint)));
        const [skip, conflict, classes, maps] = await page.locator('shape-wright').all();
        async function inspect(state, widgets) {
          await assertAccessible(page);
          assert.equal(
            await page.evaluate(() => document.documentElement.scrollWidth),
            viewport.width,
          );
          for (const [name, widget] of Object.entries(widgets)) {
            await screenshot(widget, `widget-${name}-${state}`, {});
          }
        }
        await settled(skip);
        await settled(conflict);
        await conflict.getByRole('treeitem').first().waitFor();
        await run(classes);
        await classes.getByText('Time per layer').click();
        await run(maps);
        await maps.getByLabel('Show').selectOption('conv_output');
        await maps.locator('.maps').waitFor();
        await inspect(`${colorScheme}-${device}`, { skip, conflict, classes, maps });

        await field(skip, 'Value of H').fill('70');
        await button(skip, 'Set H to 64').waitFor();
        await button(maps, 'Numbers').click();
        await field(conflict, 'Script').fill(`${CONFLICT} +`);
        await settled(conflict);
        await inspect(`${colorScheme}-${device}`, {
          misfit: skip,
          broken: conflict,
          numbers: maps,
        });
      },
    );
  }
}

test('works by keyboard alone, and does not trap it', async (t) => {
  const script = CONFLICT.replace('(1, 8', '("N", 8');
  const { page, widget } = await show(t, `${widgetTag(script)}<p><a href="#end">After</a></p>`);
  const { keyboard } = page;
  async function tabTo(target, key = 'Tab') {
    await target.waitFor();
    for (let presses = 0; presses < 30; presses++) {
      if (await target.evaluate((element) => element.matches(':focus'))) return;
      await keyboard.press(key);
    }
    assert.fail(`the keyboard does not reach ${target}`);
  }
  await tabTo(widget.getByRole('button', { name: /^Fix/ }).first());
  await keyboard.press('Enter');
  assert.equal(await settled(widget), 'Shapes fit');
  await tabTo(field(widget, 'data, axis 2'));
  await keyboard.type('4');
  await tabTo(widget.getByRole('slider'));
  await keyboard.press('ArrowRight');
  assert.equal((await margins(widget)).at(-1), '(2, 8, 4, 16)');

  await tabTo(widget.getByRole('tab').first());
  await keyboard.press('ArrowLeft');
  await keyboard.press('Enter');
  assert.match(await outcome(widget), /^Ran in/);
  await tabTo(field(widget, 'Values of data'));
  await keyboard.press('ArrowDown');
  await tabTo(field(widget, 'Typed values of data'));
  await keyboard.type('5');
  await tabTo(button(widget, 'Run'));
  await keyboard.press('Enter');
  await outcome(widget);
  await tabTo(widget.getByLabel('Show'));
  await keyboard.press('ArrowDown');
  await widget.getByRole('group', { name: 'data', exact: true }).waitFor();
  await tabTo(button(widget, 'Numbers'));
  await keyboard.press('Space');
  assert.deepEqual(await numbers(widget), Array(64).fill(5));
  await tabTo(widget.getByText('Time per layer'));
  await tabTo(page.getByRole('link', { name: 'After' }));
  await tabTo(field(widget, 'Script'), 'Shift+Tab');
});
