import { python } from '@codemirror/lang-python';
import { setDiagnostics } from '@codemirror/lint';
import {
  Compartment,
  EditorState,
  Prec,
  type Extension,
  type Transaction,
} from '@codemirror/state';
import { EditorView, keymap, placeholder } from '@codemirror/view';
import { rangeIn, type Diagnostic, type Fix, type Line, type SourceLocation } from 'shapewright';
import baseStyles from '../views/base.css?inline';
import {
  applierOf,
  styles as diagnosticStyles,
  type DiagnosticActions,
} from '../views/diagnostics';
import { adoptStyles, element } from '../views/dom';
import editorStyles from './editor.css?inline';
import { hangingIndent, jsonColours, selectedLines, setSelectedLines, underlinesOf } from './marks';
import { operatorHelp } from './operator_help';
import { setup } from './setup';
import { setShapeHints, shapeHints } from './shape_hints';

export interface EditorEvents extends Pick<DiagnosticActions, 'onShape'> {
  onEdit: () => void;
  /** The visitor has moved the cursor, without typing. */
  onMove: (line: number) => void;
  onRun: () => void;
}

const MOST_UNDERLINED = 50;
const LANGUAGES = { json: jsonColours, python: [python(), operatorHelp] };

export const isJson = (text: string) => /^\s*\{/.test(text);

/** A script or a symbol JSON, with its shapes and problems. */
export class Editor {
  /** In a shadow root, CodeMirror adopts its styles, which a Content Security Policy allows. */
  readonly element = element('div', { className: 'editor' });
  readonly #view: EditorView;
  readonly #language = new Compartment();
  readonly #extensions: Extension;
  readonly #actions: DiagnosticActions;
  #text = '';
  /** What the core last said, while the text is still the one that it read. */
  #problems: readonly Diagnostic[] | undefined;

  constructor({ onEdit, onMove, onRun, onShape }: EditorEvents) {
    this.#actions = { onFix: this.applyFix, onReveal: this.reveal, onShape };
    const root = this.element.attachShadow({ mode: 'open' });
    adoptStyles(root, baseStyles, diagnosticStyles, editorStyles);
    const dispatchTransactions = (transactions: readonly Transaction[], view: EditorView) => {
      const edit = transactions.findLast(({ docChanged }) => docChanged);
      // An edit is told of first, so that the core works while the editor draws.
      if (edit) {
        this.#text = edit.newDoc.toString();
        this.#problems = undefined;
        onEdit();
      }
      view.update(transactions);
      if (!edit && transactions.some((each) => each.isUserEvent('select'))) {
        onMove(view.state.doc.lineAt(view.state.selection.main.head).number);
      }
    };
    const keys = [
      { key: 'Mod-Enter', run: () => (onRun(), true) },
      { key: 'Mod-.', run: () => this.#applyBestFix() },
    ];
    this.#extensions = [
      setup,
      Prec.high(keymap.of(keys)),
      [shapeHints, selectedLines, hangingIndent],
      placeholder('Type or paste a network, or drop a file.'),
      EditorView.contentAttributes.of({ 'aria-label': 'Script', tabindex: '0' }),
      // The page opens dropped files; the editor would paste them.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorState.transactionExtender.of(({ newDoc, docChanged, startState }) => {
        const language = languageOf(newDoc.sliceString(0, 200));
        const isSame = !docChanged || this.#language.get(startState) === language;
        return isSame ? null : { effects: this.#language.reconfigure(language) };
      }),
    ];
    this.#view = new EditorView({ parent: root, root, dispatchTransactions });
  }

  get text(): string {
    return this.#text;
  }

  /** Starts afresh, with nothing to undo. */
  open(text: string): void {
    const extensions = [this.#extensions, this.#language.of(languageOf(text))];
    this.#view.setState(EditorState.create({ doc: text, extensions }));
    this.#view.dispatch({ effects: inView(0) });
    this.#text = this.#view.state.doc.toString();
    this.#problems = undefined;
  }

  /** For the text as it is now. Without `lines`, the last shapes stay, dimmed. */
  show(problems: readonly Diagnostic[], lines: readonly Line[] | undefined): void {
    this.#problems = problems;
    const underlines = underlinesOf(this.#text, problems.slice(0, MOST_UNDERLINED), this.#actions);
    this.element.classList.toggle('broken', !lines);
    this.#view.dispatch(setDiagnostics(this.#view.state, underlines), {
      effects: lines ? setShapeHints.of(lines) : [],
    });
  }

  /** Marks the lines of the selected layer. */
  markLines(lines: readonly number[]): void {
    this.#view.dispatch({ effects: setSelectedLines.of(lines) });
  }

  scrollTo(line: number): void {
    const { doc } = this.#view.state;
    if (line >= 1 && line <= doc.lines)
      this.#view.dispatch({ effects: inView(doc.line(line).from) });
  }

  readonly reveal = (location: SourceLocation): void => {
    const { from, to } = rangeIn(this.#text, location);
    this.#view.dispatch({ selection: { anchor: from, head: to }, effects: inView(from) });
    this.#view.focus();
  };

  /** A fix for a text that has changed since is dropped. Its successor is about to come. */
  readonly applyFix = (fix: Fix): void => {
    if (!this.#problems?.some(({ fixes }) => fixes.includes(fix))) return;
    const changes = this.#view.state.changes(
      fix.edits.flatMap(({ location, text }) =>
        location ? { ...rangeIn(this.#text, location), insert: text } : [],
      ),
    );
    let selection = { anchor: 0, head: 0 };
    changes.iterChangedRanges((_from, _to, anchor, head) => (selection = { anchor, head }));
    this.#view.dispatch({ changes, selection, effects: inView(selection.anchor) });
    this.#view.focus();
  };

  focus(): void {
    this.#view.focus();
  }

  #applyBestFix(): boolean {
    const fixes = this.#problems?.flatMap((problem) => problem.fixes) ?? [];
    fixes.map((fix) => applierOf(fix, this.#actions)).find(Boolean)?.();
    return true;
  }
}

function languageOf(text: string): Extension {
  return isJson(text) ? LANGUAGES.json : LANGUAGES.python;
}

function inView(position: number) {
  return EditorView.scrollIntoView(position, { y: 'nearest', yMargin: 120 });
}
