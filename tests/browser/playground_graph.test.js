import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { test } from 'node:test';
import { CONFLICT_SCRIPT, script, SHARED_MODELS } from '../js/fixtures.js';
import { openPlayground } from './playground_fixture.js';
import { box, downloaded, drop, fileAt, frame, line, settled } from './playground_page.js';
import { show, write } from './playground_page.js';
import { button, field, UNLESS_RELEASE } from './widget_pages.js';

const skip = UNLESS_RELEASE || (!existsSync(SHARED_MODELS) && `${SHARED_MODELS} is absent`);

const texts = (view) => view.locator('text').allTextContents();
const names = (page, kind) =>
  page.locator(`.box${kind}`).evaluateAll((boxes) => boxes.map(({ dataset }) => dataset.name));

async function isInView(page, view) {
  const inner = await view.boundingBox();
  const outer = await page.getByRole('tree').boundingBox();
  return inner.y >= outer.y && inner.y + inner.height <= outer.y + outer.height;
}

/** Runs in the page. The boxes that lie on another, or that an edge passes through. */
function tangles() {
  const cards = [...document.querySelectorAll('.box:not([aria-expanded=true])')].map((view) => {
    const { e: left, f: top } = view.transform.baseVal[0].matrix;
    const { width, height } = view.querySelector('.outline').getBBox();
    const { name } = view.dataset;
    return { name, left, top, right: left + width, bottom: top + height };
  });
  const meets = (a, b) =>
    a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const points = [...document.querySelectorAll('.edge .line')].flatMap((path) =>
    Array.from({ length: path.getTotalLength() / 15 }, (_, i) => {
      const { x, y } = path.getPointAtLength(15 * i);
      return { left: x, right: x, top: y, bottom: y };
    }),
  );
  const others = [...cards, ...points];
  return cards.filter((card) => others.some((other) => meets(card, other))).map(({ name }) => name);
}

test('draws shapes on the edges, and folds parameters into their layers', async (t) => {
  const page = await openPlayground(t);
  assert.deepEqual(await texts(box(page, 'stem')), [
    ...['Convolution', '5×5', 'stem'],
    ...['weight', '(16, 3, 5, 5)', 'bias', '(16,)'],
    '(N, 16, 28, 28)',
  ]);
  assert.equal(await page.locator('.box').count(), 9);
  assert.equal(await page.locator('.edge').count(), 9);
  assert.ok(page.workers().some((worker) => worker.url().includes('layout')));
});

test('blocks open and close by the prefixes of names', async (t) => {
  const page = await openPlayground(t, '#example=inception_v3');
  assert.ok((await texts(box(page, 'mixed0'))).includes('(N, 256, 35, 35)'));
  const closed = await page.locator('.box').count();
  await box(page, 'mixed0').click();
  await settled(page);
  assert.ok((await page.locator('.box').count()) > closed);
  await frame(page, 'mixed0').click();
  await settled(page);
  assert.equal(await page.locator('.box').count(), closed);

  await button(page, 'Expand all blocks').click();
  await settled(page);
  // As the paper's network has them.
  assert.equal(await page.getByRole('treeitem', { name: ', Convolution,' }).count(), 94);
  assert.deepEqual(await page.evaluate(tangles), []);
});

test('real files are drawn with no box on another or under an edge', { skip }, async (t) => {
  const page = await openPlayground(t);
  for (const name of ['resnet-18-legacy', 'gluon-ssd-vgg16', 'lstm-ptb', 'ncf']) {
    await drop(page, [fileAt(`${SHARED_MODELS}/${name}-symbol.json`)]);
    await button(page, 'Expand all blocks').click();
    await settled(page);
    assert.ok((await page.locator('.box').count()) > 10, name);
    assert.deepEqual(await page.evaluate(tangles), [], name);
  }
});

test('pans, zooms and fits', async (t) => {
  const page = await openPlayground(t, '#example=unet');
  const place = () => page.locator('.viewport > svg').boundingBox();
  const first = await place();
  const { x, y } = await page.getByRole('tree').boundingBox();
  await page.mouse.move(x + 30, y + 400);
  await page.mouse.down();
  await page.mouse.move(x + 30, y + 200, { steps: 4 });
  await page.mouse.up();
  assert.equal(Math.round(first.y - (await place()).y), 200);
  await button(page, 'Zoom in').click();
  assert.equal(Math.round((100 * (await place()).height) / first.height), 125);
  await button(page, 'Fit the graph').click();
  assert.ok(await isInView(page, page.locator('.viewport > svg')));
});

test('a search opens the blocks around what it finds', async (t) => {
  const page = await openPlayground(t, '#example=inception_v3');
  await field(page, 'Find a layer').fill('mixed8_deep_7x1');
  await settled(page);
  assert.equal(await page.locator('.search output').textContent(), '1 of 3');
  assert.ok(await isInView(page, box(page, 'mixed8_deep_7x1')));
  await page.keyboard.press('Enter');
  await settled(page);
  assert.deepEqual(await names(page, '.selected'), ['mixed8_deep_7x1_bn']);
});

test('marks a conflict and its causes, and goes there', async (t) => {
  const page = await openPlayground(t, '#example=inception_v3_forgot_padding');
  assert.deepEqual(await names(page, '.conflict'), ['mixed8']);
  assert.ok(await isInView(page, page.locator('.box.conflict')));
  await write(page, CONFLICT_SCRIPT);
  assert.deepEqual(await names(page, '.conflict'), ['both']);
  assert.deepEqual((await names(page, '.cause')).sort(), ['fine', 'wave', 'wide']);
});

test('the editor, the graph and the table select together, and say why', async (t) => {
  const page = await openPlayground(t);
  async function assertSelected(name, why) {
    await show(page, 'Layers');
    assert.equal(await page.locator('tr[aria-selected=true] th').textContent(), name);
    await show(page, 'Graph');
    assert.deepEqual(await names(page, '.selected'), [name]);
    assert.match(await page.locator('.selected-line').textContent(), RegExp(`name="${name}"`));
    assert.match(await page.locator('#inspector .story').textContent(), why);
  }
  await line(page, '"halve"').click();
  await assertSelected('halve', /axis 2 is 14.*\(28 - 2\) \/\/ 2 \+ 1/);
  await box(page, 'stem').click();
  await assertSelected('stem', /axis 2 is 28.*32 - 5/);
  await show(page, 'Layers');
  await page.getByRole('rowheader', { name: 'features' }).click();
  await assertSelected('features', /axis 1 is 3136/);
  await button(page, 'Clear the selection').click();
  assert.equal(await page.locator('.box.selected, .selected-line, #inspector:visible').count(), 0);
});

test('exports an SVG that needs nothing else, with names as text', async (t) => {
  const page = await openPlayground(t);
  const name = '<script>&\\x01';
  await write(page, script(`net = mx.sym.exp(mx.sym.Variable('x', shape=(2, 5)), name='${name}')`));
  const svg = await downloaded(page, 'Export as SVG');
  const found = await page.evaluate((text) => {
    const parsed = new DOMParser().parseFromString(text, 'image/svg+xml');
    const all = (selector) => [...parsed.querySelectorAll(selector)].map((e) => e.textContent);
    return { faults: all('parsererror, script, rect:not([fill])'), texts: all('text') };
  }, svg);
  assert.deepEqual(found.faults, []);
  assert.ok(found.texts.includes('<script>& ') && found.texts.includes('(2, 5)'), svg);
});
