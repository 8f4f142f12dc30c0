// Pages with widgets in them, and what the tests do to those.
import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after } from 'node:test';
import axe from 'axe-core';
import { startBrowser } from './harness.js';

export const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

export const widgetTag = (script, attributes = '') =>
  `<shape-wright ${attributes}>${escaped(script)}</shape-wright>`;

/** `conv` is (N, 8, H - 2, 30). */
export const CONV_SCRIPT = `data = mx.sym.Variable('data', shape=('N', 3, 'H', 32))
net = mx.sym.Convolution(data, kernel=(3, 3), num_filter=8, name='conv')`;

/** Many short layers, which at H = 512 take minutes in all. */
export const SLOW_SCRIPT = `net = mx.sym.Variable('data', shape=(1, 32, 'H', 'H'))
for layer in range(1000):
    net = mx.sym.tanh(mx.sym.Convolution(net, kernel=(3, 3), pad=(1, 1), num_filter=32))`;

/** As the `skip` of a slow test. */
export const UNLESS_RELEASE = !process.env.SHAPEWRIGHT_RELEASE && 'left to make check-release';

/** Two of the four pairs have both themes and both devices between them. */
export const lookOptions = (colorScheme, device) => ({
  skip: (colorScheme === 'light') !== (device === 'desktop') && UNLESS_RELEASE,
});

/** A folder that goes when the tests end. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'shapewright-'));
  after(() => rmSync(folder, { recursive: true }));
  return folder;
}

export function htmlPage(body, embed = '/site/embed') {
  return `<!doctype html><html lang="en"><meta charset="utf-8"><title>Test</title>
    <meta name="viewport" content="width=device-width"><link rel="icon" href="/site/icon.svg">
    <link rel="stylesheet" href="page.css">
    <script type="module" src="${embed}/shapewright.js"></script>
    <main><h1>A page</h1>${body}</main>`;
}

const PAGE_STYLES = `
  html { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
  main { max-width: 760px; margin: auto; padding-inline: 8px }
  .gap { height: 4000px }`;

/** Starts Chromium with the built site at /site/, and pages and files of the test's at /pages/. */
export async function startPages(folders = {}) {
  const pages = scratchFolder();
  const browser = await startBrowser({ site: 'build/site', pages, ...folders });
  after(() => browser.close());
  const put = (name, contents) => writeFileSync(join(pages, name), contents);
  put('page.css', PAGE_STYLES);
  let count = 0;

  /** The page closes with the test, which fails if anything was thrown in it. */
  async function visit(t, url, { prepare, ...options } = {}) {
    const [thrown, fetched] = [[], []];
    const page = await browser.open(url, {
      ...options,
      async prepare(page) {
        page.on('pageerror', (error) => thrown.push(error.message));
        page.context().on('request', (request) => fetched.push(request.url()));
        await prepare?.(page);
      },
    });
    t.after(async () => {
      await page.close();
      assert.deepEqual(thrown, []);
    });
    return { page, fetched, widget: page.locator('shape-wright').first() };
  }

  function show(t, body, { origin = '', embed, ...options } = {}) {
    put(`${++count}.html`, htmlPage(body, embed));
    return visit(t, `${origin}/pages/${count}.html`, options);
  }

  return { origin: browser.origin, folder: pages, put, visit, show };
}

/** Waits for the answer to the latest change, and gives the widget's status. */
export async function settled(widget) {
  await widget.scrollIntoViewIfNeeded();
  await widget.locator('.widget:not([data-state=loading], [data-working])').waitFor();
  return widget.locator('.state').textContent();
}

/** The shapes beside the code. */
export async function margins(widget) {
  await settled(widget);
  return (await widget.locator('.margin').allTextContents()).filter(Boolean);
}

export const field = (widget, name) => widget.getByLabel(name, { exact: true });
export const button = (widget, name) => widget.getByRole('button', { name, exact: true });
export const tab = (widget, name) => widget.getByRole('tab', { name });

/** Waits for the end of a run, and gives what the Run view says of it. */
export async function outcome(widget) {
  const status = widget.locator('.run-view .status');
  const failed = widget.locator('.run-view .status.failed');
  await status
    .filter({ hasText: /^Ran in|^Cancelled/ })
    .or(failed)
    .waitFor();
  return status.textContent();
}

/** The first click on the tab runs the network too. */
export async function run(widget) {
  await settled(widget);
  const isOpen = (await tab(widget, 'Run').getAttribute('aria-selected')) === 'true';
  await (isOpen ? button(widget, 'Run') : tab(widget, 'Run')).click();
  return outcome(widget);
}

export async function numbers(widget) {
  return (await widget.locator('.tensor-card tbody td').allTextContents()).map(Number);
}

export async function assertAccessible(page, context = 'html') {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate((within) => window.axe.run(within), context);
  assert.deepEqual(
    violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
    [],
  );
}

export async function screenshot(page, name, options = { fullPage: true }) {
  mkdirSync('build/screenshots', { recursive: true });
  await page.screenshot({ path: `build/screenshots/${name}.png`, ...options });
}
