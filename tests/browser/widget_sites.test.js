// The widget in real builds of documentation sites, each under a sub-path, and in our own manual.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { after, test } from 'node:test';
import { serve } from './harness.js';
import { assertAccessible, field, margins, run, scratchFolder } from './widget_pages.js';
import { screenshot, settled, startPages } from './widget_pages.js';

const COUNT = 20;

const root = scratchFolder();
const { visit } = await startPages();
// These generators write inline scripts, so their pages get no policy.
const server = await serve({ docs: join(root, 'built'), site: 'build/site' }, {});
after(server.close);

function write(files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
}

/** Every other block continues the one before it. Block `n` ends in a tensor of (N, n + 1). */
function script(n) {
  const layer = `net = mx.sym.FullyConnected(net, num_hidden=${n + 1}, name="fc${n}")`;
  if (n % 2) return `# shapewright: continues views="code run" open=none\n${layer}`;
  return `# shapewright\nnet = mx.sym.Variable("data", shape=("N", 4))\n\nif 1 < 2:\n    ${layer}`;
}

const blocks = (write) => Array.from({ length: COUNT }, (_, n) => write(script(n), n)).join('\n');

async function assertAllLive(page, fetched) {
  await page.locator('shape-wright').last().waitFor();
  const widgets = await page.locator('shape-wright').all();
  assert.equal(widgets.length, COUNT);
  for (const [n, widget] of widgets.entries()) {
    assert.equal((await margins(widget)).at(-1), `(N, ${n + 1})`);
  }
  assert.equal(await page.locator('xpath=//pre').locator('visible=true').count(), 1);
  assert.equal(fetched.filter((url) => url.endsWith('.wasm')).length, 1);
  assert.match(await run(widgets[1]), /^Ran in/);
  assert.equal(page.workers().filter((each) => each.url().includes('shapewright')).length, 1);

  // Both sites take these keys for shortcuts.
  await field(widgets[0], 'Script').press('ControlOrMeta+End');
  await page.keyboard.type('\nnet = net / 2  # spin');
  assert.match(await field(widgets[0], 'Script').inputValue(), /\n {4}net = net \/ 2 {2}# spin$/);
  assert.deepEqual(
    fetched.filter((url) => !url.startsWith(server.origin) && !url.startsWith('data:')),
    [],
  );
  await assertAccessible(page, 'shape-wright');
}

async function assertReadsWithoutScripts(t, url) {
  const { page } = await visit(t, url, { javaScriptEnabled: false });
  assert.equal(await page.getByText('FullyConnected').locator('visible=true').count(), COUNT);
}

test('MkDocs Material, with instant navigation and its theme switch', async (t) => {
  const base = `${server.origin}/docs/v1/mkdocs/`;
  const fence = (text, n) =>
    `Text.\n\n\`\`\`python${n % 3 ? '' : ' linenums="1"'}\n${text}\n\`\`\`\n`;
  write({
    'mkdocs/docs/index.md': '# Home\n\n[Twenty examples](examples.md)\n',
    'mkdocs/docs/examples.md': `# Examples\n\n${blocks(fence)}\n${fence('x = 1', 1)}`,
    'mkdocs/mkdocs.yml': `
      site_name: Test
      site_url: ${base}
      site_dir: ../built/v1/mkdocs
      theme:
        name: material
        font: false
        features: [navigation.instant, content.code.copy]
        palette:
          - { scheme: default, toggle: { icon: material/weather-night, name: Dark } }
          - { scheme: slate, toggle: { icon: material/weather-sunny, name: Light } }
      markdown_extensions: [pymdownx.superfences]
      extra_javascript:
        - { path: shapewright/embed/shapewright.js, type: module }`,
  });
  cpSync('build/site/embed', join(root, 'mkdocs/docs/shapewright/embed'), { recursive: true });
  const config = join(root, 'mkdocs/mkdocs.yml');
  execFileSync('build/env/manual/bin/mkdocs', ['build', '-qsf', config], { stdio: 'pipe' });

  const { page, fetched, widget } = await visit(t, base);
  await page.waitForLoadState('networkidle');
  await page.evaluate(() => (window.wasNotReloaded = true));
  await page.getByRole('link', { name: 'Twenty examples' }).click();
  await assertAllLive(page, fetched);
  await page.goBack();
  await page.getByRole('link', { name: 'Twenty examples' }).click();
  assert.equal((await margins(widget)).at(-1), '(N, 1)');
  assert.ok(await page.evaluate(() => window.wasNotReloaded));
  await page.getByTitle('Dark').click();
  await widget.locator('.on-dark').waitFor();
  await screenshot(page, 'widget-mkdocs', {});
  await assertReadsWithoutScripts(t, `${base}examples/`);
});

test('Sphinx', async (t) => {
  const directive = (text, n) =>
    `Text.\n\n.. code-block:: python\n${n % 3 ? '' : '   :linenos:\n'}\n${text.replace(/^/gm, '   ')}\n`;
  write({
    'sphinx/index.rst': 'Home\n====\n\n.. toctree::\n\n   guide/examples\n',
    'sphinx/guide/examples.rst': `Examples\n========\n\n${blocks(directive)}\n${directive('x = 1', 1)}`,
    'sphinx/conf.py': `html_static_path = ["_static"]
html_js_files = [("shapewright/embed/shapewright.js", {"type": "module"})]`,
  });
  cpSync('build/site/embed', join(root, 'sphinx/_static/shapewright/embed'), { recursive: true });
  const folders = [join(root, 'sphinx'), join(root, 'built/v1/sphinx')];
  execFileSync('build/env/site-checks/bin/sphinx-build', ['-qW', ...folders], { stdio: 'pipe' });

  const url = `${server.origin}/docs/v1/sphinx/guide/examples.html`;
  const { page, fetched } = await visit(t, url);
  await assertAllLive(page, fetched);
  await screenshot(page, 'widget-sphinx', {});
  await assertReadsWithoutScripts(t, url);
});

test('the manual has every page, and its scripts are live', async (t) => {
  const pages = readdirSync('docs').filter((name) => name.endsWith('.md'));
  let total = 0;
  for (const path of ['README.md', ...pages.map((name) => `docs/${name}`)].filter(existsSync)) {
    const address = path.replace(/^README\.md$|^docs\//, '').replace('.md', '/');
    const { page, fetched } = await visit(t, `${server.origin}/site/manual/${address}`);
    const text = readFileSync(path, 'utf8').replace(/^````[^]*?^````/gm, '');
    const widgets = await page.locator('shape-wright').all();
    const live = /(cli|scripts)\.md/.test(path) ? /^```python$/gm : /^```python\n# shapewright\b/gm;
    assert.equal(widgets.length, text.match(live)?.length ?? 0, path);
    for (const widget of widgets) assert.notEqual(await settled(widget), 'Stopped', path);
    assert.ok(fetched.includes(`${server.origin}/site/embed/shapewright.js`), path);
    assert.ok(
      fetched.every((url) => url.startsWith(server.origin)),
      path,
    );
    total += widgets.length;
    await page.close();
  }
  assert.ok(total > 0);
});
