export type Child = Node | string;

/** Strings among `children` become text, so a model's names can never be markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function svgElement<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string | number> = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** Text that may scroll, and so takes the keyboard's focus. */
export function preformatted(text: string): HTMLPreElement {
  return element('pre', { tabIndex: 0 }, text);
}

export function button(label: Child[], onclick: () => void, className = ''): HTMLButtonElement {
  return element('button', { type: 'button', onclick, className }, ...label);
}

const sheets = new Map<string, CSSStyleSheet>();

/** Constructed sheets, unlike style elements, need nothing of a Content Security Policy. */
export function adoptStyles(root: Document | ShadowRoot, ...styles: string[]): void {
  for (const css of styles) {
    let sheet = sheets.get(css);
    if (!sheet) {
      sheets.set(css, (sheet = new CSSStyleSheet()));
      sheet.replaceSync(css);
    }
    if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets.push(sheet);
  }
}
