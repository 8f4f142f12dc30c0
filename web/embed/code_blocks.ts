// Puts a widget beside each marked code block, and hides the block. The site's own nodes are never
// moved or removed, since a framework may still be managing them.
import { ATTRIBUTES, TAG } from './element';

const MARKED = /^\s*# ?shapewright(?::([^\n]*)|[^\S\n]*)(?:\n|$)/;
const OPTION = /([\w-]+)(?:=(?:"([^"]*)"|'([^']*)'|(\S*)))?/g;
const LANGUAGE = /(?:^|\s)(?:language|lang|highlight)-(?:source-)?([\w+-]+)/;
/** A block that names no language counts too, and Sphinx calls Python `default`. */
const PYTHON = /^(i?py|default$)/i;
const WRAPPER = '[class*=highlight], [class*=language-], .codehilite, .sourceCode';
const LINE_NUMBERS_AND_BUTTONS = '.linenos, .lineno, .ln, .line-numbers-rows, button';

interface Upgrade {
  text: string;
  block: HTMLElement;
  widget: HTMLElement;
}

const upgrades = new Map<HTMLElement, Upgrade>();

function codeOf(node: Node): string {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || node.matches(LINE_NUMBERS_AND_BUTTONS)) return '';
  const text = Array.from(node.childNodes, codeOf).join('');
  return node.matches('br, div') && !text.endsWith('\n') ? `${text}\n` : text;
}

/** The `pre`, then what the site's generator has wrapped it in. */
function wrappersOf(pre: HTMLElement): HTMLElement[] {
  const around = [pre];
  for (let next = pre.parentElement; next; next = next.parentElement) {
    const isCodeAlone = !next.querySelector('p, h1, h2, h3, li');
    if (!next.matches('div, figure, table, tbody, tr, td') || !isCodeAlone) break;
    const others = [...next.querySelectorAll('pre')].filter((other) => other !== pre);
    if (others.some(({ textContent }) => /[^\d\s]/.test(textContent))) break;
    around.push(next);
  }
  return around.slice(
    0,
    Math.max(
      around.findLastIndex((each) => each.matches(WRAPPER)),
      0,
    ) + 1,
  );
}

function isPython(parts: Element[]): boolean {
  return parts.every((part) => {
    const language = part.getAttribute('data-language') ?? LANGUAGE.exec(part.className)?.[1];
    return language === undefined || PYTHON.test(language);
  });
}

function makeWidget(script: string, options: string): HTMLElement {
  const widget = document.createElement(TAG);
  widget.textContent = script;
  widget.dataset.upgraded = '';
  for (const [, name = '', double, single, bare] of options.matchAll(OPTION)) {
    if (name === 'id' || ATTRIBUTES.includes(name)) {
      widget.setAttribute(name, double ?? single ?? bare ?? '');
    } else if (name !== 'conflicts') {
      console.warn(`shapewright: a code block has no option called "${name}"`);
    }
  }
  return widget;
}

function upgrade(pre: HTMLElement): void {
  if (!pre.textContent.includes('shapewright') || pre.closest(TAG)) return;
  const code = codeOf(pre);
  const marker = MARKED.exec(code);
  if (!marker) return;
  const wrappers = wrappersOf(pre);
  if (!isPython([...pre.querySelectorAll('code'), ...wrappers])) return;
  const block = wrappers.at(-1) ?? pre;
  const widget = makeWidget(code.slice(marker[0].length), marker[1] ?? '');
  // A page that is restored from a copy of its markup has a copy of the widget too.
  if (block.nextElementSibling?.matches('[data-upgraded]')) block.nextElementSibling.remove();
  block.after(widget);
  block.style.setProperty('display', 'none', 'important');
  upgrades.set(pre, { text: pre.textContent, block, widget });
}

function scan(): void {
  for (const [pre, { text, block, widget }] of upgrades) {
    if (pre.isConnected && widget.isConnected && pre.textContent === text) continue;
    upgrades.delete(pre);
    widget.remove();
    block.style.removeProperty('display');
  }
  for (const pre of document.querySelectorAll('pre')) if (!upgrades.has(pre)) upgrade(pre);
}

/** Now, and whenever the page changes, as it does in client-side navigation. */
export function upgradeCodeBlocks(): void {
  let frame = 0;
  new MutationObserver(() => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(scan);
  }).observe(document, { childList: true, characterData: true, subtree: true });
  scan();
}
