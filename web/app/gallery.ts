import { button, element } from '../views/dom';
import { iconButton } from '../views/icons';
import { shortened } from '../views/text';
import { deleteDraft, readDrafts, type Draft } from './drafts';
import { EXAMPLES, type Example } from './examples';
import type { Workspace } from './workspace';

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** A dialog of the examples and the visitor's drafts. */
export function showGallery(workspace: Workspace): void {
  const dialog = element('dialog', { className: 'gallery', ariaLabel: 'Examples and drafts' });
  const close = () => {
    dialog.close();
  };

  function exampleItem(example: Example): HTMLElement {
    const parts = [
      element('strong', {}, example.title),
      element('code', {}, example.sample),
      element('span', { className: 'hint' }, example.summary),
    ];
    const open = () => {
      close();
      workspace.openExample(example);
    };
    return element('li', {}, button(parts, open));
  }

  function draftItem({ id, name, script, saved }: Draft): HTMLElement {
    const lastLine = script.trimEnd().slice(-400).split('\n').at(-1) ?? '';
    const parts = [
      element('code', {}, name),
      element('code', { className: 'hint' }, lastLine.length > 1 ? shortened(lastLine, 80) : ''),
      element(
        'span',
        { className: 'hint' },
        id === workspace.draftId ? 'Open now' : WHEN.format(saved),
      ),
    ];
    const open = () => {
      close();
      workspace.openDraft(id);
    };
    const remove = iconButton('close', `Delete the draft of ${name}`, () => {
      if (!confirm(`Delete this draft of ${name}?`)) return;
      deleteDraft(id);
      item.remove();
      dialog.querySelector('button')?.focus();
    });
    const item = element('li', {}, button(parts, open, 'quiet'), remove);
    return item;
  }

  workspace.save();
  const drafts = readDrafts().map(draftItem);
  const content = element(
    'div',
    {},
    element(
      'div',
      { className: 'top' },
      element('h2', {}, 'Examples'),
      iconButton('close', 'Close', close),
    ),
    element('ul', { className: 'examples' }, ...EXAMPLES.map(exampleItem)),
  );
  if (drafts.length > 0) {
    const heading = element('h2', {}, 'Your drafts, in this browser');
    content.append(heading, element('ul', { className: 'drafts' }, ...drafts));
  }
  dialog.append(content);
  dialog.onclick = ({ target }) => {
    if (target === dialog) close();
  };
  dialog.onclose = () => {
    dialog.remove();
  };
  document.body.append(dialog);
  dialog.showModal();
}
