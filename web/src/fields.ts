import { element } from './dom';

/** A labelled input for each of a changing list of names. What was typed for a name is kept. */
export class Fields {
  readonly #root: HTMLElement;
  readonly #inputs = new Map<string, HTMLInputElement>();
  #shown: string[] = [];

  constructor(root: HTMLElement) {
    this.#root = root;
  }

  /** Of the fields on show that are not empty. */
  get values(): Record<string, string> {
    const entries = this.#shown.map((name) => [name, this.#input(name).value.trim()] as const);
    return Object.fromEntries(entries.filter(([, value]) => value !== ''));
  }

  /** `properties` are set anew each time, so they should leave `value` alone. */
  show(fields: { name: string; properties: Partial<HTMLInputElement> }[]): void {
    for (const { name, properties } of fields) Object.assign(this.#input(name), properties);
    const names = fields.map(({ name }) => name);
    // Inputs that are put back lose the focus, so they are left in place where they can be.
    if (JSON.stringify(names) === JSON.stringify(this.#shown)) return;
    this.#shown = names;
    this.#root.replaceChildren(
      ...names.map((name) => element('label', {}, name, this.#input(name))),
    );
  }

  clear(): void {
    this.show([]);
    this.#inputs.clear();
  }

  #input(name: string): HTMLInputElement {
    const input = this.#inputs.get(name) ?? element('input', { spellcheck: false });
    this.#inputs.set(name, input);
    return input;
  }
}
