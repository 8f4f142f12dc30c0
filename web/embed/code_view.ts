import type { Diagnostic, Line, SourceLocation } from 'shapewright';
import { element, type Child } from '../views/dom';
import { shapeView } from '../views/shape';
import { shapeText } from '../views/text';
import { highlighted } from './highlight';

/** The name under which a widget's own script is loaded. */
export const OWN_FILE = 'example.py';

/** Replaces the selection in a way that the visitor can undo. */
function insert(text: string): void {
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- nothing else can be undone
  document.execCommand('insertText', false, text);
}

function shapesView({ shapes, more }: Line): Child[] {
  const [first] = shapes;
  return first ? [shapeView(first.shape), shapes.length > 1 || more ? ' …' : ''] : [];
}

/**
 * A script with its shapes in the margin. A clear text area lies over the coloured text, which is
 * all the editor that a short example needs.
 */
export class CodeView {
  readonly element = element('div', { className: 'code' });
  readonly #rows = element('div', { className: 'rows' });
  readonly #area = element('textarea', {
    ariaLabel: 'Script',
    spellcheck: false,
    autocapitalize: 'off',
    autocomplete: 'off',
  });
  /** Kept through an edit, so that the margin does not flicker until the core answers. */
  readonly #margins: HTMLElement[] = [];
  #shown: string | undefined;

  constructor(isReadOnly: boolean, onEdit: (text: string) => void) {
    const area = this.#area;
    area.readOnly = isReadOnly;
    area.setAttribute('autocorrect', 'off');
    area.oninput = () => {
      onEdit(area.value);
    };
    area.onkeydown = (event) => {
      if (event.key !== 'Enter' || event.isComposing || isReadOnly) return;
      event.preventDefault();
      const before = area.value.slice(0, area.selectionStart);
      const line = before.slice(before.lastIndexOf('\n') + 1);
      insert(`\n${/^\s*/.exec(line)?.[0] ?? ''}${line.endsWith(':') ? '    ' : ''}`);
    };
    this.element.append(element('div', { className: 'sheet' }, this.#rows, area));
  }

  set text(text: string) {
    if (text === this.#shown) return;
    this.#shown = text;
    if (this.#area.value !== text) this.#area.value = text;
    const rows = highlighted(text).map((tokens, row) => {
      const margin = (this.#margins[row] ??= element('span', { className: 'margin' }));
      // The text area gives the same text to a screen reader.
      const code = element('span', { className: 'text', ariaHidden: 'true' }, ...tokens);
      code.onclick = () => {
        this.#select(text.split('\n', row + 1).join('\n').length);
      };
      return element('div', { className: 'row' }, code, margin);
    });
    this.#margins.length = rows.length;
    this.#rows.replaceChildren(...rows);
  }

  /** As the visitor would type it. */
  edit(text: string): void {
    const old = this.#area.value;
    const shorter = Math.min(old.length, text.length);
    let [same, sameEnd] = [0, 0];
    while (same < shorter && old[same] === text[same]) same += 1;
    while (same + sameEnd < shorter && old.at(-1 - sameEnd) === text.at(-1 - sameEnd)) sameEnd += 1;
    this.#select(same, old.length - sameEnd);
    insert(text.slice(same, text.length - sameEnd));
  }

  reveal({ from, to }: { from: number; to: number }, { line }: SourceLocation): void {
    this.#select(from, to);
    this.#margins[line - 1]?.parentElement?.scrollIntoView({ block: 'nearest' });
  }

  /** Without `lines`, the last good shapes stay, dimmed. */
  annotate(lines: readonly Line[] | undefined, errors: readonly Diagnostic[]): void {
    const byEnd = new Map(lines?.map((line) => [line.end_line, line]));
    const hasRow = (row: number) => (each: { location: SourceLocation | null }) =>
      each.location?.file === OWN_FILE && each.location.line === row + 1;
    const causes = errors.flatMap((error) => error.causes);
    this.#margins.forEach((margin, row) => {
      const line = byEnd.get(row + 1);
      if (lines) {
        margin.replaceChildren(...(line ? shapesView(line) : []));
        margin.title = line?.shapes.map((t) => `${t.name} ${shapeText(t.shape)}`).join('\n') ?? '';
      }
      margin.classList.toggle('stale', !lines);
      margin.parentElement?.classList.toggle('conflict', errors.some(hasRow(row)));
      margin.parentElement?.classList.toggle('cause', causes.some(hasRow(row)));
    });
  }

  #select(from: number, to = from): void {
    this.#area.focus({ preventScroll: true });
    this.#area.setSelectionRange(from, to);
  }
}
