import type { Diagnostic } from 'shapewright';
import { DiagnosticsView, type DiagnosticActions } from '../views/diagnostics';
import { element } from '../views/dom';
import { plural } from '../views/text';
import { Tabs } from './tabs';

/** More takes long to lay out at each keystroke. */
const MOST_PRINTED = { lines: 500, characters: 20_000 };

export interface Status {
  tone: 'good' | 'open' | 'bad';
  words: string;
  /** Shown where there are no problems. */
  advice?: string;
}

function cutShort(printed: string): string {
  const kept = printed.slice(0, MOST_PRINTED.characters).split('\n', MOST_PRINTED.lines).join('\n');
  const rest = printed.trimEnd().length - kept.length;
  return rest > 0 ? `${kept}\n… and ${plural(rest, 'more character')}` : kept;
}

/** Under the editor: the problems, and what the script printed. */
export class Dock {
  readonly element: HTMLElement;
  readonly #diagnostics: DiagnosticsView;
  readonly #advice = element('div');
  readonly #none = element('p', { className: 'hint empty' });
  readonly #printed = element('pre');
  readonly #status = element('p', { className: 'status', role: 'status' });
  readonly #tabs: Tabs<'Problems' | 'Output'>;
  #showedProblems: boolean | undefined;

  constructor(actions: DiagnosticActions) {
    this.#diagnostics = new DiagnosticsView(actions);
    const pane = (...parts: HTMLElement[]) =>
      element('div', { className: 'pane', tabIndex: 0 }, ...parts);
    const panels = {
      Problems: pane(this.#advice, this.#diagnostics.element, this.#none),
      Output: pane(this.#printed),
    };
    this.#printed.dataset.empty = 'What the script prints shows here.';
    this.#tabs = new Tabs('Messages', panels, () => undefined);
    this.#tabs.show('Output');
    const bar = element('div', { className: 'bar' }, this.#tabs.element, this.#status);
    this.element = element('div', { className: 'dock' }, bar, panels.Problems, panels.Output);
  }

  set status({ tone, words, advice = '' }: Status) {
    this.#none.textContent = `No problems. ${advice}`;
    this.#status.dataset.tone = tone;
    // A screen reader speaks each change.
    if (this.#status.textContent !== words) this.#status.textContent = words;
  }

  /** The tab changes only when errors or output come or go, so the visitor's own choice holds until then. */
  show(problems: readonly Diagnostic[], printed: string, advice?: HTMLElement): void {
    this.#advice.replaceChildren(advice ?? '');
    this.#diagnostics.show(problems);
    this.#none.hidden = problems.length > 0;
    this.#printed.textContent = cutShort(printed);
    this.#tabs.count('Problems', problems.length);
    const hasErrors = problems.some(({ severity }) => severity === 'error');
    const showsProblems = hasErrors || printed === '';
    if (showsProblems !== this.#showedProblems)
      this.#tabs.show(showsProblems ? 'Problems' : 'Output');
    this.#showedProblems = showsProblems;
  }
}
