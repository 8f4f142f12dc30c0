import type { Subject } from '../engine/protocol';
import { toFragment } from '../share';
import { element } from '../views/dom';

/** Built files are in embed/, whose parent holds the playground. */
const BESIDE_THE_WIDGET = new URL(/* @vite-ignore */ '..', import.meta.url);

/** Opens the example, as it now stands, in the full playground. */
export class PlaygroundLink {
  readonly element = element('a', { target: '_blank', rel: 'noopener' }, 'Open in playground');
  readonly #base: string;
  #subject: Subject | undefined;

  constructor(address: string | null) {
    const url = address === null ? BESIDE_THE_WIDGET : URL.parse(address, document.baseURI);
    this.element.hidden = address === 'none' || !url?.protocol.startsWith('http');
    this.#base = url?.href.split('#')[0] ?? '';
    this.element.href = this.#base;
  }

  async update(subject: Subject): Promise<void> {
    if (this.element.hidden) return;
    this.#subject = subject;
    const { source, shapes, sizes } = subject;
    const { model, name, after = [], call } = source;
    const own = typeof model === 'string' ? model : await model.text();
    const parts = [...after.map(({ text }) => text), own, ...(call ? [`net = ${call}`] : [])];
    const fragment = await toFragment({ script: parts.join('\n\n'), name, shapes, sizes });
    if (this.#subject === subject) this.element.href = `${this.#base}#${fragment}`;
  }
}
