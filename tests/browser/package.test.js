// The package in a plain page, with no bundler and on the main thread.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { DENSE_SYMBOL, TOO_DEEP_SCRIPTS } from '../js/fixtures.js';
import { startBrowser } from './harness.js';

const browser = await startBrowser({ npm: 'build/npm' });
after(() => browser.close());

/** Runs in the page. Gives the names of the outputs, or the error's name. */
async function inferAndRun(source) {
  const { load } = await import('/npm/index.js');
  try {
    const model = await load(source);
    model.infer();
    const executor = await model.bind({ shapes: { data: [1, 3] }, seed: 0 });
    return Object.keys(await executor.forward());
  } catch (error) {
    return error.name;
  }
}

test("the interpreter's limits come before the end of the stack", async () => {
  const page = await browser.open('/');
  for (const [name, text] of Object.entries(TOO_DEEP_SCRIPTS)) {
    assert.equal(await page.evaluate(inferAndRun, text), 'ShapewrightError', name);
  }
  assert.deepEqual(await page.evaluate(inferAndRun, DENSE_SYMBOL), ['fc_output']);
});

for (const module of ['core', 'extras', 'executor']) {
  test(`a failed download of ${module} is an error, and is tried again`, async () => {
    const page = await browser.open('/');
    await page.route(`**/${module}.*.wasm`, (route) => route.abort());
    assert.equal(await page.evaluate(inferAndRun, DENSE_SYMBOL), 'Error');
    await page.unrouteAll();
    assert.deepEqual(await page.evaluate(inferAndRun, DENSE_SYMBOL), ['fc_output']);
  });
}
