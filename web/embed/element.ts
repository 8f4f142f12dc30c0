import placeholderStyles from './placeholder.css?inline';
import type { Widget } from './widget';

export const TAG = 'shape-wright';

/** docs/widget.md says what each does. */
// prettier-ignore
export const ATTRIBUTES = [
  'shapes', 'sizes', 'call', 'continues', 'model', 'weights',
  'input', 'channels', 'mean', 'deviation', 'classes',
  'views', 'open', 'readonly', 'theme', 'playground',
];

const placeholderSheet = new CSSStyleSheet();
placeholderSheet.replaceSync(placeholderStyles);

/** Without the blank lines around it and the indent that the page's markup gave it. */
function tidied(text: string): string {
  const lines = text
    .replace(/^\s*\n/, '')
    .trimEnd()
    .split(/\r?\n/);
  const indents = lines.map((line) => line.search(/\S/)).filter((indent) => indent >= 0);
  const common = indents.reduce((a, b) => Math.min(a, b), Infinity);
  return lines.map((line) => line.slice(common)).join('\n');
}

/** Shows its text as plain code until it is near the screen, and then as a live example. */
export class ShapeWright extends HTMLElement {
  static readonly observedAttributes = ATTRIBUTES;

  readonly #root = this.attachShadow({ mode: 'open' });
  readonly #placeholder = document.createElement('pre');
  readonly #nearness = new IntersectionObserver(
    (entries) => {
      if (entries.some(({ isIntersecting }) => isIntersecting)) void this.#load();
    },
    { rootMargin: '200px' },
  );
  #widget: Widget | undefined;
  #edited: string | undefined;

  constructor() {
    super();
    this.#root.adoptedStyleSheets = [placeholderSheet];
    this.#placeholder.className = 'placeholder';
    this.#root.append(this.#placeholder);
    new MutationObserver(() => {
      this.script = this.original;
    }).observe(this, { childList: true, characterData: true, subtree: true });
  }

  /** The script as the page has it. */
  get original(): string {
    return tidied(this.textContent);
  }

  /** The script with the visitor's edits. */
  get script(): string {
    return this.#edited ?? this.original;
  }

  set script(text: string) {
    this.#edited = text;
    this.#placeholder.textContent = text;
    this.dispatchEvent(new Event('scriptchange', { bubbles: true }));
  }

  connectedCallback(): void {
    this.#placeholder.textContent = this.script;
    this.#nearness.observe(this);
  }

  disconnectedCallback(): void {
    this.#nearness.disconnect();
    this.#widget?.dispose();
    this.#widget = undefined;
    this.#root.replaceChildren(this.#placeholder);
  }

  attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    // The theme is a matter of style sheets alone.
    if (!this.#widget || name === 'theme' || old === value) return;
    this.disconnectedCallback();
    void this.#load();
  }

  async #load(): Promise<void> {
    this.#nearness.disconnect();
    try {
      const { Widget } = await import('./widget');
      if (!this.isConnected || this.#widget) return;
      this.#widget = new Widget(this, this.#root);
    } catch (error) {
      const note = document.createElement('small');
      note.textContent = 'This example could not be made live.';
      this.#placeholder.append(note);
      reportError(error);
    }
  }
}
