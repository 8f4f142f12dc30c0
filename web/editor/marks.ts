// What the editor draws under and beside the text: problems, the selected layer, and wrapped lines.
import type { Diagnostic as Underline } from '@codemirror/lint';
import { countColumn, StateEffect, StateField } from '@codemirror/state';
import { Decoration, EditorView, MatchDecorator, ViewPlugin } from '@codemirror/view';
import type { DecorationSet, ViewUpdate } from '@codemirror/view';
import { rangeIn, type Diagnostic } from 'shapewright';
import { diagnosticView, prose, type DiagnosticActions } from '../views/diagnostics';
import { element } from '../views/dom';

/** An underline at each problem, and a lighter one at each of its causes. */
export function underlinesOf(
  text: string,
  diagnostics: readonly Diagnostic[],
  actions: DiagnosticActions,
): Underline[] {
  return diagnostics.flatMap((diagnostic) => {
    const { location, severity, message, causes, fixes } = diagnostic;
    const places = causes.flatMap((cause): Underline[] => {
      if (!cause.location) return [];
      const words = `\`${cause.node}\`: ${cause.message}`;
      const own = fixes.filter(({ node }) => node === cause.node);
      const brief = { ...diagnostic, label: '', causes: [cause], notes: [], fixes: own };
      const renderMessage = () =>
        own.length > 0 ? diagnosticView(brief, actions) : element('span', {}, ...prose(words));
      return [
        { ...rangeIn(text, cause.location), severity: 'info', message: words, renderMessage },
      ];
    });
    if (!location) return places;
    const renderMessage = () => diagnosticView(diagnostic, actions);
    return [{ ...rangeIn(text, location), severity, message, renderMessage }, ...places];
  });
}

export const setSelectedLines = StateEffect.define<readonly number[]>();
const selectedLine = Decoration.line({ class: 'selected-line' });

export const selectedLines = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { effects, changes, newDoc }) {
    const effect = effects.find((each) => each.is(setSelectedLines));
    if (!effect) return marks.map(changes);
    const numbers = (effect.value as number[]).filter((line) => line >= 1 && line <= newDoc.lines);
    return Decoration.set(
      numbers.map((line) => selectedLine.range(newDoc.line(line).from)),
      true,
    );
  },
  provide: (field) => EditorView.decorations.from(field),
});

const indents = new MatchDecorator({
  regexp: /^[ \t]+/g,
  decorate(add, from, _to, [indent]) {
    const style = `--indent: ${Math.min(countColumn(indent, 4), 16)}ch`;
    add(from, from, Decoration.line({ attributes: { style } }));
  },
});

function inView(decorator: MatchDecorator) {
  return ViewPlugin.define(
    (view) => ({
      marks: decorator.createDeco(view),
      update(update: ViewUpdate) {
        if (update.docChanged || update.viewportChanged) this.marks = decorator.createDeco(view);
      },
    }),
    { decorations: ({ marks }) => marks },
  );
}

/** The rest of a wrapped line starts to the right of its indent, so that blocks stay clear. */
export const hangingIndent = inView(indents);

/** By a pattern over what is in view, since parsing a large file would stall the page. */
export const jsonColours = inView(
  new MatchDecorator({
    regexp: /("(?:[^"\\]|\\.)*")(\s*:)?|-?\d[\d.e+-]*/g,
    decoration: ([, text, colon]) =>
      colon ? null : Decoration.mark({ class: text ? 'string' : 'number' }),
  }),
);
