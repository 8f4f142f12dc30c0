// What the widget fetches and when, and where its core runs.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { serve } from './harness.js';
import { button, CONV_SCRIPT, field, margins, outcome, run, settled } from './widget_pages.js';
import { SLOW_SCRIPT, startPages, tab, widgetTag } from './widget_pages.js';

const BUDGETS = { shapes: 380_000, run: 760_000 };

const { folder, show } = await startPages();
const cdn = await serve({ site: 'build/site' }, { 'access-control-allow-origin': '*' });
after(cdn.close);

/** A page on one origin under `policy`, with the widget from another. */
async function showAcrossOrigins(t, body, policy, options) {
  const host = await serve({ pages: folder }, policy ? { 'content-security-policy': policy } : {});
  t.after(host.close);
  return show(t, body, { origin: host.origin, embed: `${cdn.origin}/site/embed`, ...options });
}
const STRICT = `default-src 'self' ${cdn.origin}; script-src ${cdn.origin} 'wasm-unsafe-eval'`;

/** Of the files that a server of our own has sent, each counted as often as it was. */
function gzippedSize(paths) {
  const sizes = paths.map((path) => gzipSync(readFileSync(`build${path}`), { level: 9 }).length);
  return sizes.reduce((a, b) => a + b, 0);
}

test('fetches nothing until it nears the screen, and stays within its budgets', async (t) => {
  const server = await serve({ site: 'build/site' }, { 'access-control-allow-origin': '*' });
  t.after(server.close);
  const body = `<div class="gap"></div>${widgetTag(CONV_SCRIPT).repeat(20)}`;
  const embed = `${server.origin}/site/embed`;
  const { page, widget } = await showAcrossOrigins(t, body, undefined, { embed });
  await page.waitForLoadState('networkidle');
  assert.deepEqual(server.requested, ['/site/embed/shapewright.js']);

  for (const each of await page.locator('shape-wright').all()) await settled(each);
  await widget.getByRole('row', { name: 'conv' }).waitFor();
  await page.waitForLoadState('networkidle');
  const forShapes = [...server.requested];
  await field(widget, 'Script').fill(`${CONV_SCRIPT} + data`);
  assert.equal(await settled(widget), '1 conflict');
  const conflict = gzippedSize(server.requested);
  await field(widget, 'Script').fill(CONV_SCRIPT);
  await run(widget);
  const forRun = [...server.requested];
  assert.equal(page.workers().length, 1);

  const binaries = (paths) => paths.filter((path) => path.endsWith('.wasm'));
  assert.deepEqual([binaries(forShapes).length, binaries(forRun).length], [1, 3]);
  const sizes = { shapes: gzippedSize(forShapes), run: gzippedSize(forRun) };
  t.diagnostic(`gzipped bytes: ${JSON.stringify({ ...sizes, conflict })}`);
  for (const [name, budget] of Object.entries(BUDGETS)) {
    assert.ok(sizes[name] <= budget, `${name} takes ${sizes[name]} bytes of ${budget}`);
  }
});

const PLACES = {
  'from another origin, in a worker': { policy: undefined, workers: 1 },
  'from another origin under a CSP, on the main thread': { policy: STRICT, workers: 0 },
  'under a CSP that allows it, in a worker': {
    policy: `${STRICT}; worker-src blob: ${cdn.origin}`,
    workers: 1,
  },
  'under Trusted Types': { policy: `${STRICT}; require-trusted-types-for 'script'`, workers: 0 },
};

for (const [place, { policy, workers }] of Object.entries(PLACES)) {
  test(`infers, runs and draws ${place}`, async (t) => {
    const { page, widget } = await showAcrossOrigins(t, widgetTag(CONV_SCRIPT), policy);
    assert.equal((await margins(widget))[1], '(N, 8, H - 2, 30)');
    assert.match(await run(widget), /^Ran in/);
    assert.equal(page.workers().length, workers);
    assert.equal(await page.evaluate(() => crossOriginIsolated), false);
    const border = await widget.locator('.widget').evaluate((e) => getComputedStyle(e).borderWidth);
    assert.equal(border, '1px');
    await tab(widget, 'Graph').click();
    await widget.getByRole('treeitem', { name: /conv/ }).waitFor();
  });
}

test('on the main thread, a run can be cancelled and an endless script ends', async (t) => {
  const { widget } = await showAcrossOrigins(t, widgetTag(SLOW_SCRIPT, 'sizes="H=256"'), STRICT);
  await settled(widget);
  await tab(widget, 'Run').click();
  await widget.locator('progress[value]').waitFor();
  await button(widget, 'Cancel').click();
  assert.equal(await outcome(widget), 'Cancelled.');
  await field(widget, 'Script').fill('while True: pass');
  assert.equal(await settled(widget), 'Stopped');
});

test('a worker that is stuck is replaced, and the other widgets lose nothing', async (t) => {
  const { page } = await show(t, widgetTag(CONV_SCRIPT, 'open="none"').repeat(2));
  const [first, second] = await page.locator('shape-wright').all();
  for (const widget of [first, second]) await settled(widget);
  await page.workers()[0].evaluate(() => {
    TextEncoder.prototype.encode = () => {
      for (;;);
    };
  });
  await field(first, 'Script').fill('a = mx.sym.ones((1,))');
  await field(second, 'Script').fill('b = mx.sym.ones((2,))');
  await field(first, 'Script').fill('c = mx.sym.ones((3,))');
  assert.deepEqual([await margins(first), await margins(second)], [['(3,)'], ['(2,)']]);
});

test('a worker that crashes is told of, and replaced', async (t) => {
  const prepare = (page) => page.removeAllListeners('pageerror');
  const { page, widget } = await show(t, widgetTag(CONV_SCRIPT), { prepare });
  await widget.locator('path[d]').nth(1).waitFor({ state: 'attached' });
  await page.workers()[0].evaluate(() => {
    self.onmessage = () => {
      throw new Error('crash');
    };
  });
  await field(widget, 'Script').fill('a = mx.sym.ones((1,))');
  await widget.getByText('The core has crashed').waitFor();
  await field(widget, 'Script').fill('a = mx.sym.ones((2,))');
  assert.deepEqual(await margins(widget), ['(2,)']);
});

test('a failed download is told of, and tried again at the next edit', async (t) => {
  const prepare = (page) => page.context().route('**/*.wasm', (route) => route.abort());
  const { page, widget } = await show(t, widgetTag(CONV_SCRIPT), { prepare });
  assert.equal(await settled(widget), 'Stopped');
  await page.context().unrouteAll();
  await field(widget, 'Script').fill('a = mx.sym.ones((2,))');
  assert.deepEqual(await margins(widget), ['(2,)']);
});
