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

export function byId<T extends HTMLElement>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`the page has no ${type.name} #${id}`);
}

/** Text that may scroll, and so takes the keyboard's focus. */
export function preformatted(text: string): HTMLPreElement {
  return element('pre', { tabIndex: 0 }, text);
}

export function button(label: Child[], onclick: () => void): HTMLButtonElement {
  return element('button', { type: 'button', onclick }, ...label);
}
