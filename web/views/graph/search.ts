import { element } from '../dom';
import type { NetworkNode } from '../nodes';

/** Finds layers by name or operator. Enter goes to the next, and with Shift to the last. */
export class Search {
  readonly #input = element('input', {
    type: 'search',
    placeholder: 'Find a layer',
    ariaLabel: 'Find a layer',
    spellcheck: false,
  });
  readonly #count = element('output', { className: 'hint' });
  readonly element = element('div', { className: 'search' }, this.#input, this.#count);
  #current = 0;

  constructor(nodes: () => NetworkNode[], onFind: (key: string) => void) {
    const go = (wanted: number) => {
      const query = this.#input.value.trim().toLowerCase();
      const isExact = ({ name }: NetworkNode) => Number(name.toLowerCase() === query);
      const found = nodes()
        .filter(({ name, title }) => query && `${name} ${title}`.toLowerCase().includes(query))
        .sort((a, b) => isExact(b) - isExact(a));
      this.#current = (wanted + found.length) % found.length || 0;
      const node = found[this.#current];
      this.#count.value = node ? `${this.#current + 1} of ${found.length}` : query && 'none';
      if (node) onFind(node.key);
    };
    this.#input.addEventListener('input', () => {
      go(0);
    });
    this.#input.addEventListener('keydown', ({ key, shiftKey }) => {
      if (key === 'Enter') go(this.#current + (shiftKey ? -1 : 1));
    });
  }
}
