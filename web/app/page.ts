import { prose } from '../views/diagnostics';
import { button, element, type Child } from '../views/dom';
import { iconButton } from '../views/icons';

export function byId(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/** Says something until it is dismissed, or the next notice comes. */
export function notify(text: string, ...extras: Child[]): void {
  const words = element('p', {}, ...prose(text));
  const dismiss = iconButton('close', 'Dismiss', clearNotice);
  byId('notices').replaceChildren(element('div', {}, words, dismiss, ...extras));
}

export function clearNotice(): void {
  byId('notices').replaceChildren();
}

/** False where the browser refuses, as it does on a site without HTTPS. */
export async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

export function copyButton(text: string): HTMLButtonElement {
  const made = button(['Copy'], () => {
    void copy(text).then((isCopied) => (made.textContent = isCopied ? 'Copied' : 'Not allowed'));
  });
  return made;
}
