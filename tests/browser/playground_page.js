// What the tests and the benchmark do to the playground.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { DENSE_PARAMS, DENSE_SYMBOL } from '../js/fixtures.js';

export const DESKTOP = { width: 1440, height: 900 };

export const file = (name, contents) => ({ name, mimeType: '', buffer: Buffer.from(contents) });
export const fileAt = (path) => file(basename(path), readFileSync(path));

export const CHECKPOINT = [
  file('dense-0000.params', DENSE_PARAMS),
  file('dense-symbol.json', DENSE_SYMBOL),
];

/** Waits until every view shows the latest change, and gives the status. */
export async function settled(page) {
  await page.locator('body[data-state=settled]:not(:has([aria-busy=true]))').waitFor();
  return page.locator('.dock .status').textContent();
}

export const editor = (page) => page.getByRole('textbox', { name: 'Script' });
export const line = (page, text) => page.locator('.cm-line', { hasText: text });
export const hint = (page, text) => line(page, text).locator('.shape-hint').textContent();
export const problems = (page) => page.locator('#Problems-panel').textContent();
export const printed = async (page) => (await page.locator('#Output-panel').textContent()).trim();
export const notice = (page) => page.locator('#notices p').textContent();

/** A layer or a block in the graph. */
export const box = (page, name) =>
  page.locator(`.box[data-name="${name}"]:not([aria-expanded=true])`);
export const frame = (page, name) => page.getByRole('treeitem', { name, exact: true });

export async function show(page, view) {
  await page.getByRole('tab', { name: view }).click();
  await settled(page);
}

/** Replaces the whole text, and does not wait. */
export async function paste(page, text) {
  await editor(page).press('ControlOrMeta+a');
  await editor(page).evaluate((content, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', text);
    content.dispatchEvent(new ClipboardEvent('paste', { clipboardData }));
  }, text);
}

export async function write(page, text) {
  await paste(page, text);
  return settled(page);
}

/** Selects the first `text` with the editor's own search. */
export async function find(page, text) {
  await editor(page).press('ControlOrMeta+Home');
  await page.keyboard.press('ControlOrMeta+f');
  await page.keyboard.type(text);
  await page.keyboard.press('Enter');
  await page.keyboard.press('Escape');
}

/** What the button of this name saves. The focus stays where it is. */
export async function downloaded(page, name) {
  const button = page.getByRole('button', { name });
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    button.dispatchEvent('click'),
  ]);
  return readFileSync(await download.path(), 'utf8');
}

/** All of it, where the page holds only the lines in view. */
export const scriptOf = (page) => downloaded(page, 'Download the file');

/** The cells of a layer in the table, which must be among the rows near the view. */
export async function rowOf(page, name) {
  await show(page, 'Layers');
  const header = page.getByRole('rowheader', { name, exact: true });
  await header.waitFor();
  return page.getByRole('row').filter({ has: header }).locator('td').allTextContents();
}

/** Types into the first box of an input's shape, and takes away the others. */
export async function setShape(page, input, text) {
  const boxes = page.getByRole('group', { name: `Shape of ${input}` }).getByRole('textbox');
  while ((await boxes.count()) > 1) {
    await boxes.last().fill('');
    await boxes.last().press('Backspace');
  }
  await boxes.fill(text);
  return settled(page);
}

export async function openExample(page, title) {
  await page.getByRole('button', { name: 'Examples' }).click();
  await page.locator('.examples strong').getByText(title, { exact: true }).click();
  return settled(page);
}

export async function pick(page, files) {
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByRole('button', { name: 'Open', exact: true }).click(),
  ]);
  await chooser.setFiles(files);
  return settled(page);
}

export function transferOf(page, files) {
  const plain = files.map(({ name, mimeType, buffer }) => [
    name,
    mimeType,
    buffer.toString('base64'),
  ]);
  return page.evaluateHandle((entries) => {
    const transfer = new DataTransfer();
    for (const [name, type, base64] of entries) {
      transfer.items.add(new File([Uint8Array.fromBase64(base64)], name, { type }));
    }
    return transfer;
  }, plain);
}

export async function drop(page, files) {
  await page.dispatchEvent('main', 'drop', { dataTransfer: await transferOf(page, files) });
  return settled(page);
}
