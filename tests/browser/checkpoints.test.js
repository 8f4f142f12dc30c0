import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { SHARED_MODELS } from '../js/fixtures.js';
import { SIMD_BUILDS, startBrowser } from './harness.js';

const EXPECTED = 'build/mxnet-outputs';

/** Runs in the page. */
async function forward(name) {
  const { load } = await import('/npm/index.js');
  const blob = async (suffix) => (await fetch(`/models/${name}-${suffix}`)).blob();
  const { input } = await (await fetch(`/expected/${name}.json`)).json();
  const model = await load(await blob('symbol.json'), { params: await blob('0000.params') });
  const executor = await model.bind({ shapes: { data: input.shape } });
  return executor.forward({ data: Float32Array.from(input.values) });
}

function assertSameOutputs(t, ours, theirs) {
  assert.deepEqual(Object.keys(ours), Object.keys(theirs));
  const largest = (values) => values.reduce((a, b) => Math.max(a, Math.abs(b)), 0);
  const errors = Object.entries(theirs).map(([name, { shape, values }]) => {
    assert.deepEqual(ours[name].shape, shape);
    return largest(values.map((value, i) => value - ours[name].data[i])) / largest(values);
  });
  t.diagnostic(`off by ${largest(errors).toExponential(1)} of the scale`);
  assert.ok(largest(errors) <= 1e-4);
}

const skip =
  (!existsSync(SHARED_MODELS) && `${SHARED_MODELS} is absent`) ||
  (process.arch !== 'x64' && 'MXNet has no build for this processor');

test("checkpoints give MXNet's outputs in Chromium", { skip }, async (t) => {
  mkdirSync(EXPECTED, { recursive: true });
  const python = 'build/env/oracle/bin/python';
  execFileSync(python, ['tests/browser/mxnet_outputs.py', SHARED_MODELS, EXPECTED], {
    stdio: 'pipe',
  });
  const browser = await startBrowser({
    npm: 'build/npm',
    models: SHARED_MODELS,
    expected: EXPECTED,
  });
  t.after(() => browser.close());
  const names = readdirSync(SHARED_MODELS).flatMap(
    (file) => file.match(/.*(?=-0000\.params)/) ?? [],
  );
  assert.ok(names.length > 0);

  for (const [simd, prepare] of Object.entries(SIMD_BUILDS)) {
    const page = await browser.open('/', { prepare });
    const fetched = page.waitForRequest(/executor\..*wasm/);
    for (const name of names) {
      await t.test(`${name}, ${simd} SIMD`, async (t) => {
        const { outputs } = JSON.parse(readFileSync(`${EXPECTED}/${name}.json`));
        assertSameOutputs(t, await page.evaluate(forward, name), outputs);
      });
    }
    assert.equal((await fetched).url().includes('relaxed'), simd === 'relaxed');
  }
});
