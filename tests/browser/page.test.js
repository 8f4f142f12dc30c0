import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import axe from 'axe-core';
import * as fixtures from '../js/fixtures.js';
import { startBrowser } from './harness.js';

const { script, DENSE_PARAMS, DENSE_SYMBOL } = fixtures;
const SCREENSHOTS = 'build/screenshots';

const browser = await startBrowser({ site: 'build/site' });
after(() => browser.close());

const settle = (page) => page.waitForSelector('#results[data-state]:not([data-state=working])');
const status = (page) => page.getByRole('status').textContent();
const button = (page, name) => page.getByRole('button', { name, exact: true });
const field = (page, name) => page.getByLabel(name, { exact: true });

/** Fails the test on anything that the page throws or logs as an error. */
async function openPage(t, options = {}) {
  const faults = [];
  const requests = [];
  const prepare = (page) => {
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    page.on('request', (request) => requests.push(request.url()));
  };
  const page = await browser.open('/site/', { prepare, ...options });
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await settle(page);
  return Object.assign(page, { fetched: requests });
}

async function type(page, name, text) {
  await field(page, name).fill(text);
  await settle(page);
}

async function run(page) {
  await button(page, 'Run').click();
  await page.waitForSelector('#outputs[aria-busy=false]');
  return page.locator('#outputs').innerText();
}

function rowOf(page, name) {
  const header = page.getByRole('rowheader', { name, exact: true });
  return page.getByRole('row').filter({ has: header }).getByRole('cell').allTextContents();
}

test('opens on Inception-v3, and fetches the executor only to run it', async (t) => {
  const page = await openPage(t);
  const binaries = () => page.fetched.filter((url) => url.endsWith('.wasm')).join(' ');
  assert.equal(await status(page), 'All shapes fit');
  assert.deepEqual((await rowOf(page, 'scores')).slice(0, 3), [
    'FullyConnected',
    '(N, 1000)',
    '2,049,000',
  ]);
  assert.match(await page.locator('#printed').innerText(), /mixed10 \(N, 2048, 8, 8\)/);
  assert.match(binaries(), /^\S+infer\S+$/);
  assert.match(await run(page), /Ran in [\d.]+ ms[^]*\(1, 1000\)[^]*mean 0\.001,/);
  assert.match(binaries(), /^\S+infer\S+ \S+relaxed_run\S+$/);
});

test('opens every example without bad input', async (t) => {
  const page = await openPage(t);
  for (const name of readdirSync('examples').filter((each) => each.endsWith('.py'))) {
    await field(page, 'Example').selectOption(name);
    await settle(page);
    assert.equal(
      await field(page, 'Script').inputValue(),
      readFileSync(`examples/${name}`, 'utf8'),
    );
    assert.match(await status(page), /fit|open|conflict/, name);
  }
});

test('shows a conflict, leads to its line, and applies a fix that can be undone', async (t) => {
  const page = await openPage(t);
  await type(page, 'Script', fixtures.CONFLICT_SCRIPT);
  assert.equal(await status(page), '1 conflict');
  assert.match(await page.locator('#diagnostics').innerText(), /both .*50.*49/);
  assert.match(await page.locator('#printed').innerText(), /wave is \(8, 4, 100\)/);
  assert.ok(await button(page, 'Run').isDisabled());
  await button(page, 'Line 6').click();
  const selected = await field(page, 'Script').evaluate((area) =>
    area.value.slice(area.selectionStart, area.selectionEnd),
  );
  assert.equal(selected, "mx.sym.elemwise_add(fine, wide, name='both')");
  await page
    .getByRole('button', { name: /^Fix: .*pad/ })
    .first()
    .click();
  await settle(page);
  assert.match(await field(page, 'Script').inputValue(), /^wide = .*pad=\(1,\)/m);
  assert.equal((await rowOf(page, 'both'))[1], '(8, 4, 50)');
  await page.keyboard.press('ControlOrMeta+z');
  assert.equal(await field(page, 'Script').inputValue(), fixtures.CONFLICT_SCRIPT);
});

test('says which sizes fit', async (t) => {
  const page = await openPage(t);
  await type(page, 'Script', fixtures.CONFLICT_SCRIPT);
  await type(page, 'wave', '8, 4, T');
  assert.match(await page.locator('#layers li').first().innerText(), /\bT\b/);
});

test('keeps the last good layers while the script is broken', async (t) => {
  const page = await openPage(t);
  await type(page, 'Script', 'net = (');
  assert.equal(await status(page), 'Stopped by an error');
  assert.equal((await rowOf(page, 'scores'))[1], '(N, 1000)');
});

test('takes input shapes, and forgets one whose input is renamed', async (t) => {
  const page = await openPage(t);
  const text = script("net = mx.sym.flatten(mx.sym.Variable('image'), name='flat')");
  await type(page, 'Script', text);
  assert.equal(await status(page), 'Some shapes are still open');
  await type(page, 'image', '?, 3, W');
  assert.equal((await rowOf(page, 'flat'))[1], '(image_0, 3 * W)');
  await field(page, 'W').fill('5');
  assert.match(await run(page), /\(1, 15\)/);
  await type(page, 'image', '3, (');
  assert.equal(await status(page), 'Stopped by an error');
  await type(page, 'image', '2, 3');
  await type(page, 'Script', text.replace('image', 'photo'));
  assert.equal(await field(page, 'photo').inputValue(), '');
});

test('gives fresh noise on each run, and runs a script that runs itself', async (t) => {
  const page = await openPage(t);
  await type(page, 'Script', fixtures.SELF_RUNNING_SCRIPT);
  assert.match(await page.locator('#printed').innerText(), /\[3\.0, 3\.0\]/);
  await type(page, 'Script', fixtures.NOISE_SCRIPT);
  const draw = () => run(page).then(() => page.locator('.values').innerText());
  assert.notEqual(await draw(), await draw());
});

const CHECKPOINT = [
  { name: 'dense-0000.params', mimeType: 'application/octet-stream', buffer: DENSE_PARAMS },
  { name: 'dense-symbol.json', mimeType: 'application/json', buffer: Buffer.from(DENSE_SYMBOL) },
];

async function pick(page, files) {
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    button(page, 'Open files…').click(),
  ]);
  await chooser.setFiles(files);
}

async function drop(page, files) {
  const plain = files.map(({ name, buffer }) => [name, [...buffer]]);
  const dataTransfer = await page.evaluateHandle((entries) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of entries)
      transfer.items.add(new File([Uint8Array.from(bytes)], name));
    return transfer;
  }, plain);
  await page.dispatchEvent('main', 'drop', { dataTransfer });
}

for (const open of [pick, drop]) {
  test(`opens a checkpoint by ${open.name}, and runs it with its weights`, async (t) => {
    const page = await openPage(t);
    await open(page, CHECKPOINT);
    await settle(page);
    await type(page, 'data', '4, ?');
    assert.deepEqual(await rowOf(page, 'fc'), ['FullyConnected', '(4, 2)', '8', '24']);
    assert.match(await run(page), /The inputs were drawn[^]*fc_output\s+\(4, 2\)/);
    await button(page, 'Close dense-symbol.json').click();
    await settle(page);
    assert.equal((await rowOf(page, 'scores'))[1], '(N, 1000)');
  });
}

test('names a broken file', async (t) => {
  const page = await openPage(t);
  await drop(page, [CHECKPOINT[1], { ...CHECKPOINT[0], buffer: DENSE_PARAMS.subarray(0, 70) }]);
  await settle(page);
  assert.match(await page.locator('#diagnostics').innerText(), /dense-0000\.params/);
});

test('shows names as text', async (t) => {
  const page = await openPage(t);
  const name = '<b id=injected>x</b>';
  const text = script(`x = mx.sym.Variable('${name}', shape=(1,))`, 'print(x.name)');
  await type(page, 'Script', `${text}net = mx.sym.exp(x, name='<i id=injected>')\n`);
  assert.match(await run(page), /<i id=injected>_output/);
  assert.equal(await field(page, name).count(), 1);
  assert.equal(await page.locator('#injected').count(), 0);
});

test('stays usable through an endless script, too deep a one and a long run', async (t) => {
  const page = await openPage(t);
  await field(page, 'Script').fill('while True:\n    pass\n');
  for (const [name, text] of Object.entries(fixtures.TOO_DEEP_SCRIPTS)) {
    await type(page, 'Script', text);
    assert.match(await page.locator('#diagnostics').innerText(), /Line \d/, name);
  }
  const square = "net = mx.sym.Variable('x', shape=('N', 'N'))";
  await type(
    page,
    'Script',
    script(square, 'for i in range(200):', '    net = mx.sym.dot(net, net)'),
  );
  await field(page, 'N').fill('2000');
  await button(page, 'Run').click();
  await button(page, 'Stop').click();
  await field(page, 'N').fill('2');
  assert.match(await run(page), /\(2, 2\)/);
});

for (const colorScheme of ['light', 'dark']) {
  for (const [device, width, height] of [
    ['desktop', 1440, 900],
    ['phone', 390, 844],
  ]) {
    test(`is accessible, ${colorScheme} on a ${device}`, async (t) => {
      const page = await openPage(t, { colorScheme, viewport: { width, height } });
      await page.evaluate(axe.source);
      async function inspect(state) {
        mkdirSync(SCREENSHOTS, { recursive: true });
        await page.screenshot({ path: `${SCREENSHOTS}/${state}-${colorScheme}-${device}.png` });
        const { violations } = await page.evaluate(() => window.axe.run());
        assert.deepEqual(
          violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
          [],
        );
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
      }
      await inspect('first');
      await field(page, 'Example').selectOption('inception_v3_forgot_padding.py');
      await settle(page);
      await inspect('conflict');
      await drop(page, CHECKPOINT);
      await type(page, 'data', 'N, 3');
      await run(page);
      await inspect('checkpoint');
    });
  }
}
