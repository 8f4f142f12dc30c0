// Opens the playground for a test, which fails on anything that the page throws or logs as an error.
import assert from 'node:assert/strict';
import { DESKTOP, settled, show } from './playground_page.js';
import { button, outcome, startPages } from './widget_pages.js';

const { visit } = await startPages();

export async function openPlayground(t, fragment = '', { prepare, ...options } = {}) {
  const logged = [];
  const { page, fetched } = await visit(t, `/site/${fragment}`, {
    viewport: DESKTOP,
    ...options,
    async prepare(page) {
      page.on('console', (message) => message.type() === 'error' && logged.push(message.text()));
      await prepare?.(page);
    },
  });
  t.after(() => assert.deepEqual(logged, []));
  await settled(page);
  return Object.assign(page, { fetched });
}

/** Gives what the Run view says at the end. */
export async function run(page) {
  await show(page, 'Run');
  await button(page, 'Run').click();
  return outcome(page);
}
