import type { Diagnostic } from 'shapewright';
import { button, element, preformatted, type Child } from './dom';
import type { Editor } from './editor';
import type { Failure } from './protocol';

const MAX_DIAGNOSTICS = 20;
const MAX_PRINTED = 100_000;

/** Odd parts of a split at backquotes are code. */
function withCode(message: string): Child[] {
  return message.split('`').map((part, i) => (i % 2 ? element('code', {}, part) : part));
}

function fixesView({ fixes }: Diagnostic, editor: Editor): Child {
  const buttons = fixes
    .filter(({ edits }) => edits.length > 0)
    .map((fix) =>
      button(['Fix: ', ...withCode(fix.message)], () => {
        editor.apply(fix);
      }),
    );
  return buttons.length > 0 ? element('div', { className: 'fixes' }, ...buttons) : '';
}

/** `editor` is absent where the model is not in it. */
function diagnosticView(diagnostic: Diagnostic, editor: Editor | undefined): HTMLElement {
  const { severity, location, message, rendered } = diagnostic;
  const heading = element('div', { className: 'heading' }, element('p', {}, ...withCode(message)));
  if (location && editor) {
    heading.append(
      button([`Line ${location.line}`], () => {
        editor.select(location);
      }),
    );
  }
  // The first line repeats the message.
  const details = rendered.slice(rendered.indexOf('\n') + 1).trimEnd();
  const fixes = editor ? fixesView(diagnostic, editor) : '';
  const className = `card ${severity}`;
  return element('div', { className }, heading, details && preformatted(details), fixes);
}

export function diagnosticsView(diagnostics: Diagnostic[], editor: Editor | undefined): Child[] {
  const shown = diagnostics.slice(0, MAX_DIAGNOSTICS).map((each) => diagnosticView(each, editor));
  const leftOut = diagnostics.length - shown.length;
  return leftOut ? [...shown, element('p', { className: 'hint' }, `And ${leftOut} more.`)] : shown;
}

export function failureView(
  { message, diagnostic }: Failure,
  editor: Editor | undefined,
): HTMLElement {
  if (diagnostic) return diagnosticView(diagnostic, editor);
  return element('p', { className: 'card error' }, message);
}

export function printedView(printed: string): Child[] {
  if (printed === '') return [];
  const text = printed.length > MAX_PRINTED ? `…${printed.slice(-MAX_PRINTED)}` : printed;
  return [element('h2', {}, 'Printed'), preformatted(text)];
}
