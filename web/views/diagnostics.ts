import type { Cause, Diagnostic, Fix, SourceLocation } from 'shapewright';
import { button, element, type Child } from './dom';
import { plural } from './text';

export { default as styles } from './diagnostics.css?inline';

const MOST_SHOWN = 50;

export interface DiagnosticActions {
  /** Without it, places are plain text. `node` is empty where no layer is meant. */
  onReveal?: (location: SourceLocation, node: string) => void;
  /** Without it, fixes are advice. */
  onFix?: (fix: Fix) => void;
  /** For a fix that changes an input's given shape, and no text. */
  onShape?: (input: string, shape: string) => void;
}

/** The core puts names between backticks. */
export function prose(text: string): Child[] {
  return text.split(/`([^`]*)`/).map((part, i) => (i % 2 ? element('code', {}, part) : part));
}

/** Undefined where the fix can only be advice. */
export function applierOf(fix: Fix, { onFix, onShape }: DiagnosticActions) {
  const { edits, attribute, node, value } = fix;
  if (edits.length === 0)
    return attribute === 'shape' ? onShape?.bind(null, node, value) : undefined;
  return edits.every(({ location }) => location !== null) ? onFix?.bind(null, fix) : undefined;
}

function placeView({ location, node }: Cause, { onReveal }: DiagnosticActions): Child {
  if (!location?.line) return '';
  const text = `line ${location.line}`;
  if (!onReveal) return element('span', { className: 'place' }, text);
  const reveal = () => {
    onReveal(location, node);
  };
  return button([text], reveal, 'quiet place');
}

/** The steps by which a size comes about. */
export function stepsView(steps: Cause[], actions: DiagnosticActions): HTMLElement {
  const items = steps.map((step) =>
    element(
      'li',
      {},
      element('code', { className: 'node' }, step.node),
      element('span', { className: 'step' }, ...prose(step.message)),
      placeView(step, actions),
    ),
  );
  return element('ol', { className: 'steps' }, ...items);
}

function fixView(fix: Fix, isBest: boolean, actions: DiagnosticActions): HTMLElement {
  const label = element('span', {}, element('b', {}, 'Fix: '), ...prose(fix.message));
  const apply = applierOf(fix, actions);
  if (!apply) return element('p', { className: 'advice' }, label);
  return button([label], apply, isBest ? 'primary' : '');
}

export function diagnosticView(diagnostic: Diagnostic, actions: DiagnosticActions): HTMLElement {
  const { severity, message, label, causes, notes, fixes } = diagnostic;
  const fixViews = fixes.map((fix, i) => fixView(fix, i === 0, actions));
  return element(
    'div',
    { className: `diagnostic ${severity}` },
    element(
      'p',
      { className: 'message' },
      element('span', { className: 'severity' }, severity),
      element('span', {}, ...prose(message)),
      placeView(diagnostic, actions),
    ),
    label && element('p', { className: 'label' }, ...prose(label)),
    causes.length > 0 ? stepsView(causes, actions) : '',
    ...notes.map((note) => element('p', { className: 'hint' }, ...prose(note))),
    fixes.length > 0 ? element('div', { className: 'fixes' }, ...fixViews) : '',
  );
}

/** For a failure that did not come from the core. */
export function plainError(message: string): Diagnostic {
  const nothing = { code: '', node: '', label: '', causes: [], calls: [], notes: [], fixes: [] };
  return { ...nothing, severity: 'error', message, location: null, rendered: message };
}

/** Errors and warnings, with their causes and fixes. */
export class DiagnosticsView {
  readonly element = element('div', { className: 'diagnostics' });
  readonly #actions: DiagnosticActions;

  constructor(actions: DiagnosticActions = {}) {
    this.#actions = actions;
  }

  show(diagnostics: readonly Diagnostic[]): void {
    const more = diagnostics.length - MOST_SHOWN;
    this.element.replaceChildren(
      ...diagnostics.slice(0, MOST_SHOWN).map((each) => diagnosticView(each, this.#actions)),
    );
    if (more > 0) this.element.append(element('p', {}, `And ${plural(more, 'more problem')}.`));
  }
}
