// Prints how near a network comes, in Chromium, to a bare loop of SIMD multiply-adds.
// usage: node tests/browser/bench.js [MODEL [SHAPE]]
import { existsSync } from 'node:fs';
import { SHARED_MODELS } from '../js/fixtures.js';
import { SIMD_BUILDS, startBrowser } from './harness.js';

const [name = 'gluon-resnet18-v1', shape = '1,3,224,224'] = process.argv.slice(2);

/** Runs in the page. The two are timed in turns, so that both see the same machine. */
async function measure({ name, shape, peakUrl }) {
  const { load } = await import('/npm/index.js');
  const model = await load(await (await fetch(`/models/${name}-symbol.json`)).blob());
  const shapes = { data: shape };
  const executor = await model.bind({ shapes, seed: 0 });
  const size = executor.inputs[0].shape.reduce((a, b) => a * b);
  const data = Float32Array.from({ length: size }, (_, i) => Math.sin(i));
  const { multiplyAdd } = (await WebAssembly.instantiateStreaming(fetch(peakUrl))).instance.exports;

  const ROUNDS = 4_000_000;
  const WARM_UP = 5; // Until the optimising compiler has replaced the baseline's code.
  const times = { forward: [], 8: [], 10: [], 12: [], 24: [] };
  for (let turn = -WARM_UP; turn < 25; turn++) {
    for (const [what, list] of Object.entries(times)) {
      const start = performance.now();
      if (what === 'forward') await executor.forward({ data });
      else multiplyAdd(Number(what), ROUNDS, 0.5, 1);
      if (turn >= 0) list.push(performance.now() - start);
    }
  }
  const median = (list) => list.toSorted((a, b) => a - b)[list.length >> 1];
  const gigaflops = (multiplyAdds, ms) => (2 * multiplyAdds) / ms / 1e6;
  const { forward, ...loops } = times;
  const peaks = Object.entries(loops).map(([n, list]) => gigaflops(4 * n * ROUNDS, median(list)));
  const ms = median(forward);
  const rate = gigaflops(model.infer(shapes).totals.multiply_adds, ms);
  return { ms, rate, peak: Math.max(...peaks) };
}

if (existsSync(SHARED_MODELS)) {
  const browser = await startBrowser({
    npm: 'build/npm',
    peak: 'build/wasm/bin',
    models: SHARED_MODELS,
  });
  console.log(`${name} at (${shape}) in Chromium ${browser.version}, one thread, medians of 25\n`);
  console.log('| SIMD | forward, ms | GFLOP/s | bare loop, GFLOP/s | share |');
  console.log('|---|---:|---:|---:|---:|');
  for (const [simd, prepare] of Object.entries(SIMD_BUILDS)) {
    const page = await browser.open('/', { prepare });
    const peakUrl = `/peak/peak_${simd === 'relaxed' ? 'relaxed-simd' : 'simd128'}.wasm`;
    const { ms, rate, peak } = await page.evaluate(measure, { name, shape, peakUrl });
    const figures = [ms, rate, peak].map((figure) => figure.toFixed(1)).join(' | ');
    console.log(`| ${simd} | ${figures} | ${Math.round((100 * rate) / peak)}% |`);
    await page.close();
  }
  console.log('\nRates count direct convolution, so where Winograd saves work they can pass 100%.');
  await browser.close();
} else {
  console.log(`Skipped the benchmark in Chromium: ${SHARED_MODELS} is absent.`);
}
