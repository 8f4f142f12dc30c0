import type { Shared } from '../share';
import { element } from '../views/dom';
import { download } from '../views/download';
import { iconButton } from '../views/icons';
import { byteText } from '../views/text';

/** Above the editor: the names of the open files, and whether the draft is kept. */
export class FileBar {
  readonly element: HTMLElement;
  readonly #name = element('code', { className: 'file-name' });
  readonly #weightsName = element('code');
  readonly #weights: HTMLElement;
  readonly #note = element('span', { className: 'hint note' });

  constructor(contents: () => Required<Shared>, onCloseWeights: () => void) {
    const close = iconButton('close', 'Close the weights', onCloseWeights);
    this.#weights = element(
      'span',
      { className: 'weights', hidden: true },
      this.#weightsName,
      close,
    );
    const save = iconButton('download', 'Download the file', () => {
      const { script, name } = contents();
      download(new File([script], name));
    });
    this.element = element(
      'div',
      { className: 'bar' },
      this.#name,
      this.#weights,
      this.#note,
      save,
    );
  }

  set note(words: string) {
    this.#note.textContent = words;
  }

  show(name: string, weights: File | undefined): void {
    this.#name.textContent = name;
    this.#weights.hidden = !weights;
    this.#weightsName.textContent = weights ? `${weights.name} · ${byteText(weights.size)}` : '';
  }
}
