// The widget as a page of its own, for an iframe. Its fragment is a share link's, or has `script=`.
import { failureOf } from '../engine/protocol';
import { fromFragment } from '../share';

/** Spelled so that the bundler leaves it alone: the frame loads what any page would. */
const ENTRY = new URL('shapewright.js', location.href).href;

function pairsText(record: Record<string, string | number>): string {
  return Object.entries(record)
    .map((pair) => pair.join('='))
    .join(' ');
}

async function makeWidget(): Promise<HTMLElement> {
  await import(/* @vite-ignore */ ENTRY);
  const widget = document.createElement('shape-wright');
  const options = new URLSearchParams(location.hash.slice(1));
  const shared = await fromFragment(location.hash);
  widget.textContent = shared?.script ?? options.get('script');
  if (shared) {
    widget.setAttribute('shapes', pairsText(shared.shapes));
    widget.setAttribute('sizes', pairsText(shared.sizes));
  }
  const { observedAttributes } = widget.constructor as unknown as { observedAttributes: string[] };
  for (const [name, value] of options) {
    // Anyone can write a fragment, and so it may not say where our link leads.
    const isAllowed = name === 'playground' ? value === 'none' : observedAttributes.includes(name);
    if (isAllowed) widget.setAttribute(name, value);
  }
  widget.style.margin = '0';
  return widget;
}

async function show(): Promise<void> {
  const content = await makeWidget().catch((error: unknown) => failureOf(error).message);
  document.querySelector('main')?.replaceChildren(content);
}

document.body.style.margin = '0';
addEventListener('hashchange', () => void show());
void show();
