// A smoke test in an ordinary Firefox. Playwright drives only its own build, hence Puppeteer.
import { writeFileSync } from 'node:fs';
import { after, test } from 'node:test';
import puppeteer from 'puppeteer-core';
import { findProgram, serve } from './harness.js';
import { CONV_SCRIPT, htmlPage, scratchFolder, screenshot, widgetTag } from './widget_pages.js';

const pages = scratchFolder();
const cdn = await serve({ site: 'build/site' }, { 'access-control-allow-origin': '*' });
const sources = `'self' ${cdn.origin}`;
const policy = `default-src ${sources}; script-src ${sources} 'wasm-unsafe-eval'`;
const host = await serve({ site: 'build/site', pages }, { 'content-security-policy': policy });
const browser = await puppeteer.launch({
  browser: 'firefox',
  executablePath: findProgram('FIREFOX', 'firefox'),
  defaultViewport: { width: 1280, height: 860 },
});
after(async () => {
  await browser.close();
  host.close();
  cdn.close();
});

/** `find` waits for what matches a selector and holds a text, in the page or in its shadow root. */
async function open(t, path) {
  const page = await browser.newPage();
  t.after(() => page.close());
  await page.goto(host.origin + path);
  function first(selector, text) {
    const roots = [document, document.querySelector('shape-wright, .editor')?.shadowRoot];
    const all = roots.flatMap((root) => [...(root?.querySelectorAll(selector) ?? [])]);
    return all.find((each) => each.textContent.includes(text));
  }
  const find = (selector, text = '') =>
    page.waitForFunction(first, { polling: 50 }, selector, text);
  return { page, find, click: async (...query) => (await find(...query)).click() };
}

for (const [place, { origin }] of Object.entries({ worker: host, 'main-thread': cdn })) {
  test(`the widget infers, draws and runs: ${place}`, async (t) => {
    const html = htmlPage(widgetTag(CONV_SCRIPT), `${origin}/site/embed`);
    writeFileSync(`${pages}/${place}.html`, html);
    const { page, find, click } = await open(t, `/pages/${place}.html`);
    await find('.margin', '(N, 8, H - 2, 30)');
    await (await find('[aria-label="Value of H"]')).type('12');
    await find('.margin', '(N, 8, 10, 30)');
    await click('[role=tab]', 'Graph');
    await find('[role=treeitem]', 'conv');
    await click('[role=tab]', 'Run');
    await find('.run-view .status', 'ms on data (1, 3, 12, 32)');
    await screenshot(page, 'widget-firefox');
    await page.evaluate(() => (document.body.style.color = 'white'));
    await find('.on-dark');
  });
}

test('the playground infers, draws and runs', async (t) => {
  const { page, find, click } = await open(t, '/site/');
  await find('.shape-hint');
  await click('.cm-content');
  await page.keyboard.down('Control');
  await page.keyboard.press('a');
  await page.keyboard.up('Control');
  await page.keyboard.type("net = mx.sym.tile(mx.sym.ones((2, 3)), reps=(2, 5), name='tiled')");
  await find('.shape-hint', '(4, 15)');
  await find('[role=treeitem]', 'tiled');
  await click('[role=tab]', 'Run');
  await click('.run-view .primary:enabled');
  await find('.tensor-card', 'min 1 · mean 1 · max 1');
  await screenshot(page, 'playground-firefox');
});
