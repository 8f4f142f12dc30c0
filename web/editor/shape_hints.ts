// The shapes at the ends of lines. They follow their lines through edits until new ones come.
import { StateEffect, StateField, type Text, type Transaction } from '@codemirror/state';
import { Decoration, EditorView, WidgetType, type DecorationSet } from '@codemirror/view';
import type { Line } from 'shapewright';
import { element } from '../views/dom';
import { shapeView } from '../views/shape';
import { dtypeNote, shapeText } from '../views/text';

class ShapeHint extends WidgetType {
  readonly #line: Line;
  readonly #text: string;

  constructor(line: Line) {
    super();
    this.#line = line;
    const texts = line.shapes.map(({ shape, dtype }) => shapeText(shape) + dtypeNote(dtype));
    this.#text = [...texts, ...(line.more ? ['and more'] : [])].join('\n');
  }

  override eq(other: ShapeHint): boolean {
    return other.#text === this.#text;
  }

  override ignoreEvent(): boolean {
    return false;
  }

  toDOM(): HTMLElement {
    const { shapes, more } = this.#line;
    const [first, ...rest] = shapes;
    const others = more ? ' …' : rest.length > 0 ? ` +${rest.length}` : '';
    return element(
      'span',
      { className: 'shape-hint', title: this.#text },
      shapeView(first?.shape ?? null),
      dtypeNote(first?.dtype ?? null) + others,
    );
  }
}

export const setShapeHints = StateEffect.define<readonly Line[]>();

/** Where statements end on one line, the last has it. */
function hintsIn(doc: Text, lines: readonly Line[]): DecorationSet {
  const byLine = new Map(lines.map((line) => [line.end_line, line]));
  const hints = [...byLine]
    .filter(([number, { shapes }]) => number >= 1 && number <= doc.lines && shapes.length > 0)
    .map(([number, line]) =>
      Decoration.widget({ widget: new ShapeHint(line), side: 1 }).range(doc.line(number).to),
    );
  return Decoration.set(hints, true);
}

/** Text typed at a line's end goes before its hint, but a line break there leaves it behind. */
function followed(hints: DecorationSet, { changes, newDoc, startState }: Transaction) {
  const moved = new Map<number, Decoration>();
  hints.between(0, startState.doc.length, (position, _, hint) => {
    const { from, to } = startState.doc.lineAt(position);
    const [start, end] = [changes.mapPos(from, 1), changes.mapPos(to, -1)];
    if (start < end) moved.set(newDoc.lineAt(end).to, hint);
  });
  return Decoration.set([...moved].map(([position, hint]) => hint.range(position)));
}

export const shapeHints = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(hints, transaction) {
    const effect = transaction.effects.find((each) => each.is(setShapeHints));
    if (effect) return hintsIn(transaction.newDoc, effect.value);
    return transaction.docChanged ? followed(hints, transaction) : hints;
  },
  provide: (field) => EditorView.decorations.from(field),
});
