// The element, its attributes, the upgrade of code blocks and the iframe form.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { CONFLICT_SCRIPT, DENSE_SYMBOL } from '../js/fixtures.js';
import { button, CONV_SCRIPT, escaped, field, margins, settled } from './widget_pages.js';
import { startPages, tab, widgetTag } from './widget_pages.js';

const { put, show, visit } = await startPages();
const CONV_SHAPES = ['(N, 3, H, 32)', '(N, 8, H - 2, 30)'];

test('shows the shapes of indented text, and follows an edit until it is undone', async (t) => {
  const { widget } = await show(t, widgetTag(`\n${CONV_SCRIPT}\n`.replaceAll('\n', '\n    ')));
  assert.deepEqual(await margins(widget), CONV_SHAPES);
  assert.equal(await field(widget, 'Script').inputValue(), CONV_SCRIPT);
  assert.match(await widget.getByRole('row', { name: 'conv' }).textContent(), /224/);

  await field(widget, 'Script').fill(CONV_SCRIPT.replace('(3, 3)', '(5, 7)'));
  assert.equal((await margins(widget))[1], '(N, 8, H - 4, 26)');
  await button(widget, 'Undo edits').click();
  assert.deepEqual(await margins(widget), CONV_SHAPES);
});

test('keeps the last good shapes, dimmed, while the text is broken', async (t) => {
  const { widget } = await show(t, widgetTag(CONV_SCRIPT));
  await settled(widget);
  await field(widget, 'Script').fill(`${CONV_SCRIPT} +`);
  assert.equal(await settled(widget), 'Stopped');
  assert.deepEqual(await widget.locator('.margin.stale').allTextContents(), CONV_SHAPES);
});

test('a fix applies with a click, and can be undone by keyboard', async (t) => {
  const { page, widget } = await show(t, widgetTag(CONFLICT_SCRIPT));
  assert.equal(await settled(widget), '1 conflict');
  assert.equal(await widget.locator('.printed').textContent(), 'wave is (8, 4, 100)');
  assert.match(await widget.locator('.row.conflict').textContent(), /^net =/);
  await widget.getByRole('button', { name: /^Fix/ }).first().click();
  assert.equal(await settled(widget), 'Shapes fit');
  await page.keyboard.press('ControlOrMeta+z');
  assert.equal(await settled(widget), '1 conflict');
});

test('a read-only widget takes no edit, and gives fixes as advice', async (t) => {
  const { widget } = await show(t, widgetTag(CONFLICT_SCRIPT, 'readonly'));
  await settled(widget);
  assert.equal(await field(widget, 'Script').isEditable(), false);
  assert.equal(await widget.getByRole('button', { name: /^Fix/ }).count(), 0);
  assert.match(await widget.locator('.advice').first().textContent(), /^Fix/);
});

test('takes shapes, sizes and views from its attributes, also when they change', async (t) => {
  const attributes = 'shapes="data=(B, 3, H, 10)" sizes="B=2, H=12" views="code graph"';
  const { widget } = await show(t, widgetTag(CONV_SCRIPT, attributes));
  assert.deepEqual(await margins(widget), ['(2, 3, 12, 10)', '(2, 8, 10, 8)']);
  assert.deepEqual(await widget.getByRole('tab').allTextContents(), ['Graph']);
  assert.equal(await widget.getByRole('slider').count(), 0);
  await widget.getByRole('treeitem', { name: /conv/ }).waitFor();

  await widget.evaluate((host) => host.setAttribute('sizes', 'H=20'));
  assert.equal((await margins(widget))[1], '(B, 8, 18, 8)');
  await widget.evaluate((host) => (host.textContent = "mx.sym.Variable('data').flatten()"));
  assert.deepEqual(await margins(widget), ['(B, 600)']);
});

test('continues an earlier block, follows its edits, and mends it', async (t) => {
  const first = "a = mx.sym.Variable('data')\nb = mx.sym.Pooling(a, kernel=(3,))\nprint('first')";
  const { page } = await show(
    t,
    widgetTag(first, 'id="start" shapes="1,2,10" open="none"') +
      widgetTag('c = b * 2', 'continues open="none"') +
      widgetTag('d = a + b', 'continues="start" open="none"'),
  );
  const [start, next, branch] = await page.locator('shape-wright').all();
  assert.deepEqual(await margins(next), ['(1, 2, 8)']);
  assert.equal(await next.locator('.printed').isVisible(), false);
  await field(start, 'Script').fill(first.replace('(3,)', '(5,)'));
  assert.deepEqual(await margins(next), ['(1, 2, 6)']);

  assert.equal(await settled(branch), '1 conflict');
  await branch.getByRole('button', { name: /^Fix: .*pad/ }).click();
  assert.deepEqual(await margins(branch), ['(1, 2, 10)']);
  assert.match(await field(start, 'Script').inputValue(), /pad=\(2,\)/);
});

test('says what is wrong with an attribute or a file', async (t) => {
  put('broken.json', DENSE_SYMBOL.slice(0, 100));
  const cases = {
    'views="code tabel"': /views takes .* not tabel/,
    'sizes="H=-1"': /sizes takes names with positive integers/,
    'shapes="data=1,3,+"': /\+/,
    'continues="nothing"': /no earlier block with the id nothing/,
    'model="missing.json"': /could not fetch missing.json: status 404/,
    'model="broken.json"': /JSON/,
    'weights="missing.params" open="run"': /could not fetch missing.params/,
  };
  const body = Object.keys(cases).map((attributes) => widgetTag(CONV_SCRIPT, attributes));
  const { page } = await show(t, body.join(''));
  for (const [position, expected] of Object.values(cases).entries()) {
    const widget = page.locator('shape-wright').nth(position);
    await settled(widget);
    assert.match(await widget.locator('.diagnostic.error').textContent(), expected);
  }
});

test('an endless script and a huge tensor get a message, and the widget goes on', async (t) => {
  const { widget } = await show(t, widgetTag(CONV_SCRIPT));
  await settled(widget);
  for (const script of ['while True: pass', 'mx.nd.ones((100000, 100000))']) {
    await field(widget, 'Script').fill(script);
    assert.equal(await settled(widget), 'Stopped');
    assert.match(
      await widget.locator('.diagnostic').textContent(),
      /did not end within|limit|too|more than/,
    );
  }
  await field(widget, 'Script').fill(CONV_SCRIPT);
  assert.deepEqual(await margins(widget), CONV_SHAPES);
});

test('names are text, never markup', async (t) => {
  const name = '<img src=x>';
  const script = `net = mx.sym.relu(mx.sym.Variable('${name}', shape=(2,)), name='${name}!')`;
  const { widget } = await show(t, widgetTag(script));
  for (const view of ['Graph', 'Run', 'Layers']) {
    await tab(widget, view).click();
    await widget.getByRole('tabpanel').getByText(name).locator('visible=true').first().waitFor();
    assert.equal(await widget.locator('img').count(), 0);
  }
});

test("follows the page's theme however that is set, unless it is given one", async (t) => {
  const body = widgetTag(CONV_SCRIPT, 'open="none"') + widgetTag(CONV_SCRIPT, 'theme="light"');
  const { page } = await show(t, body);
  const schemesBecome = (expected) =>
    page.waitForFunction((expected) => {
      const hosts = [...document.querySelectorAll('shape-wright')];
      const frames = hosts.map((host) => host.shadowRoot.querySelector('.widget'));
      return frames.map((each) => each && getComputedStyle(each).colorScheme).join() === expected;
    }, expected);
  await schemesBecome('light,light');
  await page.emulateMedia({ colorScheme: 'dark' });
  await schemesBecome('dark,light');
  await page.evaluate(() => (document.body.style.color = 'oklch(0.2 0.02 250)'));
  await schemesBecome('light,light');
  await page.evaluate(() => document.querySelector('shape-wright').setAttribute('theme', 'dark'));
  await schemesBecome('dark,light');
});

test('its link opens the example in the playground, as it now stands', async (t) => {
  const { page, widget } = await show(t, widgetTag(CONV_SCRIPT, 'sizes="H=12"'));
  await settled(widget);
  const link = widget.getByRole('link', { name: 'Open in playground' });
  const before = await widget.locator('a[href*="#v1="]').getAttribute('href');
  await field(widget, 'Script').fill(CONV_SCRIPT.replace('=8', '=77'));
  await widget.locator(`a:not([href="${before}"])`).waitFor();
  const [playground] = await Promise.all([page.waitForEvent('popup'), link.click()]);
  assert.equal(new URL(playground.url()).pathname, '/site/');
  await playground.getByText('(N, 77, 10, 30)').locator('visible=true').first().waitFor();
});

test('the iframe form takes a script, or what a share link holds', async (t) => {
  const { page, widget } = await show(t, widgetTag(CONV_SCRIPT, 'sizes="N=5"'));
  const link = new URL(await widget.locator('a[href*="#v1="]').getAttribute('href'));
  const written = `#script=${encodeURIComponent(CONV_SCRIPT)}&sizes=H=9&playground=//elsewhere`;
  await page.evaluate(
    (fragments) => {
      for (const fragment of fragments) {
        const src = `/site/embed/frame.html${fragment}`;
        document.body.prepend(Object.assign(document.createElement('iframe'), { src, width: 700 }));
      }
    },
    [written, `${link.hash}&readonly`],
  );
  const [shared, own] = [0, 1].map((n) =>
    page.locator('iframe').nth(n).contentFrame().locator('shape-wright'),
  );
  assert.equal((await margins(shared))[1], '(5, 8, H - 2, 30)');
  assert.equal(await field(shared, 'Script').isEditable(), false);
  assert.equal((await margins(own))[1], '(N, 8, 7, 30)');
  assert.equal(new URL(await own.getByRole('link').getAttribute('href')).origin, link.origin);

  const damaged = await visit(t, `/site/embed/frame.html${link.hash.slice(0, 30)}`);
  await damaged.page.getByText(/cut short/).waitFor();
});

const marked = (script = CONV_SCRIPT) => escaped(`# shapewright\n${script}\n`);
const eachLine = (wrap) => marked().trimEnd().split('\n').map(wrap).join('');

test('upgrades marked Python blocks as generators write them, and no others', async (t) => {
  const upgraded = [
    `<pre><code class="language-python">${marked().replaceAll('\n', '\r\n')}</code></pre>`,
    `<pre>${marked()}</pre>`,
    `<div class="language-py"><pre><code>${eachLine((l) => `<span>${l}<br></span>`)}</code></pre></div>`,
    `<pre data-language="python">${eachLine((line) => `<div>${line}</div>`)}</pre>`,
  ];
  const left = [
    `<pre><code class="language-bash">${marked()}</code></pre>`,
    `<pre><code class="language-python">x = 1\n${marked()}</code></pre>`,
    '<pre><code class="language-python"># shapewright is a tool</code></pre>',
  ];
  const { page } = await show(t, [...upgraded, ...left].join('<p>Text.</p>'));
  const widgets = await page.locator('shape-wright').all();
  assert.equal(widgets.length, upgraded.length);
  for (const widget of widgets) assert.deepEqual(await margins(widget), CONV_SHAPES);
  assert.equal(await page.locator('xpath=//pre').locator('visible=true').count(), left.length);
});

test('follows a framework that rewrites a block in place, copies it or removes it', async (t) => {
  const { page, widget } = await show(t, `<div id="app"><pre>${marked()}</pre></div>`);
  await settled(widget);
  await page.evaluate(() => {
    document.querySelector('pre').textContent = '# shapewright: id=new\nmx.sym.ones((7,))';
  });
  assert.deepEqual(await margins(page.locator('#new')), ['(7,)']);
  await page.evaluate(async () => {
    const app = document.querySelector('#app');
    app.replaceWith(app.cloneNode(true));
    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  });
  assert.deepEqual(await margins(page.locator('shape-wright')), ['(7,)']);
  await page.evaluate(() => document.querySelector('pre').remove());
  await widget.waitFor({ state: 'detached' });
});
