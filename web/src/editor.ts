import type { Fix, SourceLocation } from 'shapewright';
import { byId } from './dom';

/** A text area with line numbers. */
export class Editor {
  readonly #root = byId('editor', HTMLElement);
  readonly #area = byId('script', HTMLTextAreaElement);
  readonly #numbers = byId('line-numbers', HTMLElement);

  constructor(onEdit: () => void) {
    this.#area.addEventListener('input', () => {
      this.#numberLines();
      onEdit();
    });
    this.#area.addEventListener('scroll', () => {
      this.#numbers.scrollTop = this.#area.scrollTop;
    });
  }

  get text(): string {
    return this.#area.value;
  }

  set text(text: string) {
    this.#area.value = text;
    this.#area.setSelectionRange(0, 0);
    this.#area.scrollTop = 0;
    this.#numberLines();
  }

  set hidden(hidden: boolean) {
    this.#root.hidden = hidden;
  }

  select({ begin, end, line }: SourceLocation): void {
    this.#area.focus();
    this.#area.setSelectionRange(this.#indexOf(begin), this.#indexOf(end));
    const lineHeight = parseFloat(getComputedStyle(this.#area).lineHeight);
    this.#area.scrollTop = line * lineHeight - this.#area.clientHeight / 2;
  }

  apply({ edits }: Fix): void {
    // From the last to the first, so that the offsets still to be used stay right.
    for (const { location, text } of edits.toReversed()) {
      if (!location) continue;
      this.select(location);
      // eslint-disable-next-line @typescript-eslint/no-deprecated -- nothing else can be undone
      document.execCommand('insertText', false, text);
    }
  }

  /** The core counts UTF-8 bytes, and a text area UTF-16 units. */
  #indexOf(offset: number): number {
    return new TextDecoder().decode(new TextEncoder().encode(this.text).subarray(0, offset)).length;
  }

  #numberLines(): void {
    this.#numbers.textContent = this.text
      .split('\n')
      .map((_, index) => index + 1)
      .join('\n');
  }
}
