// Opening and keeping: files, drafts, links and the gallery.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { DENSE_PARAMS, DENSE_SYMBOL, NOISE_SCRIPT, SHARED_MODELS } from '../js/fixtures.js';
import { openPlayground, run } from './playground_fixture.js';
import { box, CHECKPOINT, drop, file, fileAt, hint, notice, paste } from './playground_page.js';
import { pick, printed, problems, rowOf, scriptOf, setShape } from './playground_page.js';
import { openExample, settled, show, write } from './playground_page.js';
import { button, field, numbers, scratchFolder } from './widget_pages.js';

const stored = (name) => readFileSync(`tests/browser/stored/${name}`, 'utf8').trim();

async function draftsOf(page) {
  await button(page, 'Examples').click();
  // In a tab behind another, a closed dialog can stay in the page for a while.
  const drafts = await page.locator('dialog[open] .drafts code.hint').allTextContents();
  await page.keyboard.press('Escape');
  return drafts;
}

async function reload(page) {
  await page.reload();
  return settled(page);
}

async function follow(page, address) {
  await page.goto('about:blank');
  await page.goto(address);
  return settled(page);
}

test('fetches the executor only to run', async (t) => {
  const page = await openPlayground(t, '#example=inception_v3');
  const executors = () => page.fetched.filter((url) => /(executor|run).*\.wasm/.test(url));
  assert.match(await printed(page), /mixed10 \(N, 2048, 8, 8\)/);
  await show(page, 'Layers');
  await page.getByRole('grid').press('End');
  const scores = ['FullyConnected', '(N, 1000)', '2,049,000'];
  assert.deepEqual((await rowOf(page, 'scores')).slice(0, 3), scores);
  assert.deepEqual(executors(), []);
  await page.getByRole('button', { name: 'Clear the selection' }).click();
  assert.match(await run(page), /^Ran in [\d.]+ ms/);
  assert.match(await page.locator('.tensor-card').innerText(), /\(1, 1000\)[^]*mean 0\.001 /);
  assert.match(executors().join(' '), /^\S+relaxed\S+$/);
});

test('the gallery opens every example, and Back returns', async (t) => {
  const page = await openPlayground(t);
  await button(page, 'Examples').click();
  const titles = await page.locator('.examples strong').allTextContents();
  await page.keyboard.press('Escape');
  const opened = [];
  for (const title of titles) {
    const status = await openExample(page, title);
    const name = await page.locator('.file-name').textContent();
    assert.equal(await scriptOf(page), readFileSync(`examples/${name}`, 'utf8'));
    assert.match(status, name.includes('forgot') ? /^1 conflict$/ : /fit|open/, name);
    assert.ok((await page.locator('.box').count()) > 2, name);
    opened.push(name);
  }
  const examples = readdirSync('examples').filter((name) => name.endsWith('.py'));
  assert.deepEqual(opened.toSorted(), examples.sort());
  await page.goBack();
  await page.locator('.file-name', { hasText: opened.at(-2) }).waitFor();
});

for (const open of [pick, drop]) {
  test(`opens a checkpoint by ${open.name}, and runs it with its weights`, async (t) => {
    const page = await openPlayground(t);
    await open(page, CHECKPOINT);
    await setShape(page, 'data', '4, ?');
    assert.deepEqual(await rowOf(page, 'fc'), ['FullyConnected', '(4, 2)', '8', '24']);
    await show(page, 'Run');
    await field(page, 'Values of data').selectOption('Typed values');
    await field(page, 'Typed values of data').fill('1');
    assert.doesNotMatch(await run(page), /drawn/);
    assert.deepEqual((await numbers(page)).slice(0, 2), [16, 35]);
    await button(page, 'Close the weights').click();
    assert.equal((await rowOf(page, 'fc'))[2], '2 * data_1 + 2');
  });
}

test('a symbol file shows shapes on its lines, and a fix mends the shape that was typed', async (t) => {
  const page = await openPlayground(t);
  const laidOut = JSON.stringify(JSON.parse(DENSE_SYMBOL), null, 1);
  await drop(page, [CHECKPOINT[0], file('dense-symbol.json', laidOut)]);
  assert.equal(await setShape(page, 'data', '4, 5'), '1 conflict');
  assert.equal(await page.locator('.cm-lintRange-error').textContent(), '"fc"');
  await page.getByRole('button', { name: 'Fix: give data the shape (4, 3)' }).click();
  assert.equal(await settled(page), 'All shapes fit');
  assert.equal(await hint(page, '"fc_weight"'), '(2, 3)');
  assert.equal(await hint(page, '"fc"'), '(4, 2)');
  await box(page, 'fc').click();
  assert.match(await page.locator('.selected-line').textContent(), /"name": "fc",/);
});

const SAVE_MTCNN = `
import json, sys, mxnet as mx, numpy as np
prefix, folder = sys.argv[1:]
data = np.random.default_rng(0).uniform(-1, 1, (3, 3, 24, 24)).astype("float32")
np.save(folder + "/data.npy", data)
symbol, arguments, states = mx.model.load_checkpoint(prefix, 0)
executor = symbol.simple_bind(mx.cpu(), grad_req="null", data=data.shape)
executor.copy_params_from(arguments, states)
executor.forward(data=mx.nd.array(data))
print(json.dumps({k: v.asnumpy().ravel().tolist() for k, v in executor.output_dict.items()}))`;

const skip =
  (!existsSync(SHARED_MODELS) && `${SHARED_MODELS} is absent`) ||
  (process.arch !== 'x64' && 'MXNet has no build for this processor');

test("drop mtcnn-det2 and get MXNet's numbers, with nothing uploaded", { skip }, async (t) => {
  const [prefix, folder] = [`${SHARED_MODELS}/mtcnn-det2`, scratchFolder()];
  const python = ['build/env/oracle/bin/python', ['-c', SAVE_MTCNN, prefix, folder]];
  const expected = JSON.parse(execFileSync(...python, { stdio: 'pipe' }));
  const page = await openPlayground(t);
  const paths = [`${prefix}-symbol.json`, `${prefix}-0000.params`, `${folder}/data.npy`];
  await drop(page, paths.map(fileAt));
  assert.match(await run(page), /^Ran in .* on data \(3, 3, 24, 24\)\.$/);
  assert.equal(Object.keys(expected).length, 2);
  for (const [name, theirs] of Object.entries(expected)) {
    const cells = field(page, `Numbers of ${name}`).locator('tbody td');
    const ours = (await cells.allTextContents()).map(Number);
    assert.equal(ours.length, theirs.length);
    theirs.forEach((value, i) => assert.ok(Math.abs(ours[i] - value) < 1e-4, `${name}[${i}]`));
  }
  const files = readdirSync('build/site', { recursive: true }).map((name) => `/site/${name}`);
  const own = ['/site/', ...files].map((path) => new URL(path, page.url()).href);
  assert.deepEqual(
    page.fetched.filter((url) => !own.includes(url)),
    [],
  );
});

test('names a broken file, and keeps what was open for a file of the wrong kind', async (t) => {
  const page = await openPlayground(t);
  await drop(page, [file('model.json', DENSE_PARAMS)]);
  assert.match(await notice(page), /model\.json: this is .*, not/);
  assert.equal(await hint(page, '"scores"'), '(N, 10)');
  await drop(page, [CHECKPOINT[1], file('dense-0000.params', DENSE_PARAMS.subarray(0, 70))]);
  assert.match(await problems(page), /dense-0000\.params/);
  await drop(page, [file('cut-symbol.json', DENSE_SYMBOL.slice(0, 100))]);
  assert.match(await problems(page), /line 1/);
  assert.equal(await write(page, NOISE_SCRIPT), 'All shapes fit');
});

test('a file with a byte order mark and CRLF is mended at the right place', async (t) => {
  const page = await openPlayground(t);
  const text = readFileSync('examples/tour.py', 'utf8');
  const saved = `\ufeff${text.replace('pad=(1, 1)', 'pad=(0, 1)').replaceAll('\n', '\r\n')}`;
  await drop(page, [file('windows.py', saved)]);
  await page.getByRole('button', { name: /^Fix:/ }).first().click();
  assert.equal(await scriptOf(page), text);
});

test('a draft survives a reload, with its shapes and sizes', async (t) => {
  const page = await openPlayground(t);
  await write(page, NOISE_SCRIPT);
  await setShape(page, 'data', 'N, 7');
  await field(page, 'Value of N').fill('5');
  await reload(page);
  assert.equal(await scriptOf(page), NOISE_SCRIPT);
  assert.equal(await hint(page, 'net ='), '(5, 7)');
  await drop(page, CHECKPOINT);
  await reload(page);
  assert.match(await notice(page), /drop dense-0000\.params again/);
});

test('a share link holds the script and the sizes, and never overwrites a draft', async (t) => {
  const author = await openPlayground(t);
  await write(author, `${NOISE_SCRIPT}# 🌊`);
  await setShape(author, 'data', 'N, 7');
  await field(author, 'Value of N').fill('5');
  await button(author, 'Share').click();
  const link = await field(author, 'Link').inputValue();
  assert.match(link, /\/site\/#v1=[\w-]+$/);

  const reader = await openPlayground(t);
  await write(reader, 'mine = 1');
  await follow(reader, link);
  assert.equal(await scriptOf(reader), `${NOISE_SCRIPT}# 🌊`);
  assert.equal(await hint(reader, 'net ='), '(5, 7)');
  assert.deepEqual(await draftsOf(reader), ['mine = 1']);
  await write(reader, 'edited = 2');
  assert.deepEqual(await draftsOf(reader), ['edited = 2', 'mine = 1']);
  await button(reader, 'Examples').click();
  await reader.getByRole('button', { name: 'mine = 1' }).click();
  assert.equal(await scriptOf(reader), 'mine = 1');
});

test('a damaged link, and one from a later version, get a message and the draft', async (t) => {
  const page = await openPlayground(t);
  await write(page, 'mine = 1');
  await follow(page, `/site/#${stored('link-v1.txt').slice(0, 60)}`);
  assert.match(await notice(page), /cut short/);
  await follow(page, '/site/#v2=AAAA');
  assert.match(await notice(page), /later version/);
  assert.equal(await scriptOf(page), 'mine = 1');
});

test('opens a link and a draft of version 1', async (t) => {
  const page = await openPlayground(t, `#${stored('link-v1.txt')}`);
  assert.equal(await hint(page, 'net ='), '(4, 30)');
  const entries = JSON.parse(stored('drafts-v1.json'));
  await page.evaluate((all) => Object.assign(localStorage, all), entries);
  await follow(page, '/site/');
  assert.equal(await hint(page, 'net ='), '(2, 18)');
  assert.equal(await box(page, 'kept').count(), 1);
});

test('keeps both versions of a draft that another tab has changed', async (t) => {
  const page = await openPlayground(t);
  await write(page, 'first = 1');
  assert.deepEqual(await draftsOf(page), ['first = 1']);
  const [other] = await Promise.all([
    page.waitForEvent('popup'),
    page.evaluate(() => void open(location.href)),
  ]);
  await settled(other);
  await write(other, 'there = 2');
  assert.deepEqual(await draftsOf(other), ['there = 2']);
  await page.waitForFunction(() => Object.values(localStorage).join().includes('there'));
  await write(page, 'here = 3');
  assert.deepEqual(await draftsOf(page), ['here = 3', 'there = 2']);
});

test('says so where a draft cannot be kept', async (t) => {
  const page = await openPlayground(t);
  await page.evaluate(() => {
    for (let size = 2 ** 22; size >= 1; size /= 2) {
      try {
        localStorage.setItem(String(size), 'x'.repeat(size));
      } catch {
        // The next is smaller.
      }
    }
  });
  await paste(page, NOISE_SCRIPT);
  await page.getByText('Not kept').waitFor();
  assert.equal(await settled(page), 'All shapes fit');
});
