// Prints how the playground answers in Chromium: to a key, to a large file, and over many edits.
// usage: node tests/browser/playground_bench.js [keystroke] [opening] [memory]
import { existsSync } from 'node:fs';
import { SHARED_MODELS } from '../js/fixtures.js';
import { serve, startBrowser } from './harness.js';
import { DESKTOP, fileAt, find, settled, show, transferOf } from './playground_page.js';

const KEYS = { warmUp: 20, timed: 100, gapMs: 150 };
const OPENINGS = 5;
const EDITS = { all: 5000, perReading: 1000, perPause: 50 };

const browser = await startBrowser({});
// Isolation gives the page a fine clock and a measure of its workers' memory.
const site = await serve(
  { site: 'build/site' },
  { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' },
);

async function open(fragment = '') {
  const page = await browser.open(`${site.origin}/site/${fragment}`, { viewport: DESKTOP });
  await settled(page);
  return page;
}

const quantile = (list, share) => list.toSorted((a, b) => a - b)[Math.floor(share * list.length)];

/** Inception-v3, with the cursor after the last digit of the first layer's number of filters. */
async function openInception() {
  const page = await open('#example=inception_v3');
  await find(page, '"stem1", 32');
  await page.keyboard.press('ArrowRight');
  await settled(page);
  await page.evaluate(() => {
    const root = document.querySelector('.editor').shadowRoot;
    const content = root.querySelector('.cm-content');
    let start = 0;
    let wanted;
    addEventListener('keydown', ({ timeStamp }) => (start = timeStamp), true);
    new MutationObserver(() => {
      const lines = [...content.children];
      const shown = lines.find((line) => line.textContent.includes('"stem1"'));
      if (!shown.querySelector('.shape-hint').textContent.startsWith(`(N, ${wanted?.filters},`))
        return;
      wanted.resolve(performance.now() - start);
    }).observe(content, { childList: true, subtree: true, characterData: true });
    window.expectFilters = (filters) => {
      window.shown = new Promise((resolve, reject) => {
        wanted = { filters, resolve };
        setTimeout(reject, 5000, new Error(`${filters} filters were never shown`));
      });
    };
  });
  return page;
}

/** Turns 32 filters into 321 and back. Gives the time from the key to the new shape in the page. */
async function strike(page, turn) {
  const [key, filters] = turn % 2 ? ['Backspace', 32] : ['1', 321];
  await page.evaluate((wanted) => window.expectFilters(wanted), filters);
  await page.keyboard.press(key);
  return page.evaluate(() => window.shown);
}

async function keystroke() {
  const page = await openInception();
  const times = [];
  for (let turn = 0; turn < KEYS.warmUp + KEYS.timed; turn++) {
    times.push(await strike(page, turn));
    await page.waitForTimeout(KEYS.gapMs);
  }
  const [first] = times.splice(0, KEYS.warmUp);
  const [median, slow] = [0.5, 0.95].map((share) => quantile(times, share).toFixed(1));
  console.log(`Key to new shapes, Inception-v3: median ${median} ms of ${KEYS.timed} keys,`);
  console.log(`  95th percentile ${slow} ms, the first key ${first.toFixed(1)} ms`);
  await page.close();
}

async function opening() {
  const path = `${SHARED_MODELS}/resnext-101-64x4d-symbol.json`;
  if (!existsSync(path)) return console.log(`Skipped the large file: ${path} is absent.`);
  const [longest, waits] = [[], []];
  for (let turn = 0; turn < OPENINGS; turn++) {
    const page = await open();
    const dataTransfer = await transferOf(page, [fileAt(path)]);
    await page.evaluate(() => {
      window.tasks = [];
      new PerformanceObserver((list) =>
        window.tasks.push(...list.getEntries().map(({ duration }) => duration)),
      ).observe({ type: 'longtask' });
    });
    const start = performance.now();
    await page.dispatchEvent('main', 'drop', { dataTransfer });
    await settled(page);
    waits.push(performance.now() - start);
    await page.getByText('Draft kept').waitFor();
    await show(page, 'Layers');
    longest.push(await page.evaluate(() => Math.max(0, ...window.tasks)));
    await page.close();
  }
  const tasks = longest.map((ms) => (ms ? ms.toFixed(0) : 'under 50')).join(', ');
  console.log(`Opening resnext-101-64x4d: drawn after ${quantile(waits, 0.5).toFixed(0)} ms;`);
  console.log(`  the longest main-thread task of each of ${OPENINGS} openings, in ms: ${tasks}`);
}

async function memory() {
  const page = await openInception();
  const devtools = await page.context().newCDPSession(page);
  console.log('\n| edits | page, MiB | workers, MiB | DOM nodes |\n|---:|---:|---:|---:|');
  for (let edit = 0; edit <= EDITS.all; edit++) {
    if (edit % EDITS.perPause === 0) await settled(page);
    if (edit % EDITS.perReading === 0) {
      await devtools.send('HeapProfiler.collectGarbage');
      const { breakdown } = await page.evaluate(() => performance.measureUserAgentSpecificMemory());
      const isWorker = ({ attribution }) => attribution[0]?.scope === 'DedicatedWorkerGlobalScope';
      const parts = [breakdown.filter((part) => !isWorker(part)), breakdown.filter(isWorker)];
      const sizes = parts.map((each) => each.reduce((sum, { bytes }) => sum + bytes / 2 ** 20, 0));
      const { nodes } = await devtools.send('Memory.getDOMCounters');
      console.log(`| ${edit} | ${sizes.map((size) => size.toFixed(1)).join(' | ')} | ${nodes} |`);
    }
    await strike(page, edit);
  }
  await page.close();
}

const parts = { keystroke, opening, memory };
console.log(`\nThe playground in Chromium ${browser.version}\n`);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)) {
  await parts[name]();
}
await browser.close();
site.close();
