// Accessibility, the keyboard, and the screenshots in build/screenshots.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openPlayground, run } from './playground_fixture.js';
import { box, CHECKPOINT, DESKTOP, drop, find, openExample } from './playground_page.js';
import { scriptOf, setShape, settled, show, write } from './playground_page.js';
import {
  assertAccessible,
  button,
  field,
  lookOptions,
  outcome,
  screenshot,
} from './widget_pages.js';

const DEVICES = {
  desktop: { viewport: DESKTOP },
  phone: { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true },
};

for (const colorScheme of ['light', 'dark']) {
  for (const [device, options] of Object.entries(DEVICES)) {
    test(
      `is accessible, ${colorScheme} on a ${device}`,
      lookOptions(colorScheme, device),
      async (t) => {
        const page = await openPlayground(t, '', { colorScheme, ...options });
        const showScript = () => device === 'phone' && show(page, 'Script');
        async function inspect(state) {
          await settled(page);
          await screenshot(page, `playground-${state}-${colorScheme}-${device}`, {});
          await assertAccessible(page);
          const width = await page.evaluate(() => document.documentElement.scrollWidth);
          assert.equal(width, options.viewport.width);
        }
        await inspect('first');
        await show(page, 'Graph');
        await box(page, 'stem').click();
        await inspect('why');
        await button(page, 'Examples').click();
        await inspect('gallery');
        await button(page, 'Close').click();
        await openExample(page, 'A forgotten padding');
        await showScript();
        await inspect('conflict');
        await openExample(page, 'U-Net');
        await show(page, 'Layers');
        await inspect('sizes');
        await showScript();
        await write(page, 'import torch\nnet = torch.nn.Linear(3, 2)');
        await inspect('foreign');
        await drop(page, CHECKPOINT);
        await show(page, 'Run');
        await setShape(page, 'data', 'N, 3');
        await run(page);
        await inspect('checkpoint');
      },
    );
  }
}

test('keeps the theme that was chosen', async (t) => {
  const page = await openPlayground(t, '', { colorScheme: 'light' });
  const ground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await ground();
  await button(page, 'Switch between light and dark').click();
  await page.reload();
  await settled(page);
  assert.notEqual(await ground(), light);
});

test('works by keyboard alone, and does not trap it', async (t) => {
  const page = await openPlayground(t);
  async function press(...keys) {
    for (const key of keys) await page.keyboard.press(key);
    return settled(page);
  }
  async function tabTo(view) {
    for (let presses = 0; presses < 60; presses++) {
      if (await view.evaluate((target) => target.matches(':focus'))) return;
      await page.keyboard.press('Escape');
      await page.keyboard.press('Tab');
    }
    assert.fail(`Tab never comes to ${view}`);
  }
  const selected = () => page.locator('#inspector h2 code').textContent();

  await tabTo(button(page, 'Examples'));
  await press('Enter');
  await page.keyboard.press('Tab');
  await page.keyboard.press('Tab');
  assert.equal(await press('Enter'), '1 conflict');
  await tabTo(page.getByRole('textbox', { name: 'Script' }));
  assert.equal(await press('ControlOrMeta+.'), 'All shapes fit');

  await tabTo(page.getByRole('tree'));
  await press('Home', 'Enter');
  assert.equal(await selected(), 'data');
  const closed = await page.locator('.box').count();
  await press('ArrowDown', 'ArrowRight');
  assert.ok((await page.locator('.box').count()) > closed);

  await tabTo(page.getByRole('tab', { name: 'Graph' }));
  await press('ArrowRight', 'Tab', 'ArrowDown');
  assert.equal(await selected(), 'stem1');

  await tabTo(button(page, 'Examples'));
  await press('Enter', 'Tab', 'Enter');
  await tabTo(page.getByRole('textbox', { name: 'Script' }));
  const original = await scriptOf(page);
  await find(page, '(1, 1)');
  await page.keyboard.type('(0, 1)');
  await settled(page);
  await tabTo(page.getByRole('button', { name: /^Fix:/ }).first());
  await press('Enter', 'ControlOrMeta+Enter');
  assert.match(await outcome(page), /^Ran in/);
  assert.equal(await scriptOf(page), original);

  await tabTo(button(page, 'Share'));
  await press('Enter');
  assert.match(await field(page, 'Link').inputValue(), /#v1=/);
});
