// The tarball in an application, built by each bundler with no configuration.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { after, test } from 'node:test';
import { build, createServer } from 'vite';
import webpack from 'webpack';
import { serve, startBrowser } from './harness.js';
import { scratchFolder } from './widget_pages.js';

const APPLICATION = `
  import { load, operators, sym } from 'shapewright';
  const model = await load(sym.tile(sym.Variable('x'), { reps: [2], name: 'twice' }));
  const executor = await model.bind({ shapes: { x: [2] } });
  const { twice_output } = await executor.forward({ x: Float32Array.of(4, 5) });
  const isListed = (await operators()).some(({ name }) => name === 'tile');
  document.body.textContent = [model.infer({ x: ['N'] }).tensors[1].shape, twice_output.data, isListed].join('; ');`;

const pageOf = (script) =>
  `<!doctype html><title>Test</title><script type="module" src="${script}"></script>`;

const root = scratchFolder();
const tarball = resolve(
  'build/dist',
  readdirSync('build/dist').find((name) => name.endsWith('.tgz')),
);
mkdirSync(join(root, 'src'));
writeFileSync(join(root, 'package.json'), '{"type": "module"}');
writeFileSync(join(root, 'src/index.js'), APPLICATION);
writeFileSync(join(root, 'index.html'), pageOf('./src/index.js'));
execFileSync('npm', ['install', '--offline', '--silent', tarball], { cwd: root });

const browser = await startBrowser({});
after(() => browser.close());

async function assertRuns(url) {
  const page = await browser.open(url);
  assert.equal(await page.getByText(';').textContent(), '2 * N; 4,5,4,5; true');
  await page.close();
}

async function assertDistRuns(t) {
  const server = await serve({ dist: join(root, 'dist'), assets: join(root, 'dist/assets') });
  t.after(server.close);
  await assertRuns(`${server.origin}/dist/`);
}

test("works under Vite's development server", async (t) => {
  const server = await createServer({
    root,
    logLevel: 'error',
    server: { host: '127.0.0.1', port: 0 },
  });
  t.after(() => server.close());
  await server.listen();
  await assertRuns(server.resolvedUrls.local[0]);
});

test('works in a Vite build', async (t) => {
  await build({ root, logLevel: 'error' });
  await assertDistRuns(t);
});

test('works in a webpack build', async (t) => {
  const options = { context: root, mode: 'production', output: { path: join(root, 'dist') } };
  const stats = await new Promise((done, fail) =>
    webpack(options, (error, stats) => (error ? fail(error) : done(stats))),
  );
  assert.deepEqual(stats.toJson().errors, []);
  writeFileSync(join(root, 'dist/index.html'), pageOf('main.js').replace('type="module"', 'defer'));
  await assertDistRuns(t);
});
