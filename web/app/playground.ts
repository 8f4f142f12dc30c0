import type { BriefReport, SourceLocation } from 'shapewright';
import { Editor, isJson } from '../editor/editor';
import { Channel } from '../engine/channel';
import type { Inference } from '../engine/handlers';
import { makeSource, type Failure, type Subject } from '../engine/protocol';
import type { Shared } from '../share';
import { plainError } from '../views/diagnostics';
import { element } from '../views/dom';
import { networkOf } from '../views/nodes';
import { SizeControls } from '../views/sizes/size_controls';
import { plural } from '../views/text';
import { Dock, type Status } from './dock';
import { FileBar } from './file_bar';
import { foreignAdvice } from './foreign';
import { Inspector } from './inspector';
import { withPlaces } from './json_places';
import { byId } from './page';
import { linesOfNode, nodesAt } from './places';
import { Results } from './results';

/** The editor's shapes follow each key. The heavier views wait for a pause of this length. */
const PAUSE_MS = 220;
const SLOW_MS = 400;

function statusOf({ errors, complete }: BriefReport): Status {
  if (errors.length > 0) return { tone: 'bad', words: plural(errors.length, 'conflict') };
  if (complete) return { tone: 'good', words: 'All shapes fit' };
  const advice = 'To settle the open shapes, give each input its sizes.';
  return { tone: 'open', words: 'Some shapes are open', advice };
}

/** Keeps the views in step with the text, the sizes, and each other's selection. */
export class Playground {
  /** Called when the visitor has changed `contents` or the weights. */
  onChange: () => void = () => undefined;
  readonly #channel = new Channel();
  readonly #giveShape = (input: string, shape: string) => {
    const { shapes, sizes } = this.#sizes.given;
    this.#sizes.given = { shapes: { ...shapes, [input]: shape }, sizes };
    this.#editor.focus();
    this.#changed('sizes');
  };
  readonly #editor = new Editor({
    onShape: this.#giveShape,
    onEdit: () => {
      this.#changed('source');
    },
    onMove: (line) => {
      const nodes = this.#good && !this.#isBehind ? nodesAt(this.#good.report, line) : [];
      const node = nodes.find(({ key }) => key === this.#selected) ?? nodes[0];
      if (node && node.key !== this.#selected) this.#select(node.key, false);
    },
    onRun: () => {
      void this.#inferNow().then(() => {
        this.results.run();
      });
    },
  });
  readonly #sizes = new SizeControls(() => {
    this.#changed('sizes');
  });
  readonly #actions = {
    onFix: this.#editor.applyFix,
    onShape: this.#giveShape,
    onReveal: (location: SourceLocation, node: string) => {
      this.results.showScript();
      this.#editor.reveal(location);
      if (node) this.#select(node, false);
    },
  };
  readonly #dock = new Dock(this.#actions);
  readonly #inspector = new Inspector(
    {
      onReveal: (location) => {
        this.#actions.onReveal(location, '');
      },
    },
    () => {
      this.#select(undefined, false);
      this.results.focus();
    },
  );
  readonly fileBar = new FileBar(
    () => this.contents,
    () => {
      this.weights = undefined;
      this.#editor.focus();
    },
  );
  readonly results = new Results((key) => {
    this.#select(key, true);
  });
  #source = makeSource('');
  #name = '';
  #weights: File | undefined;
  /** The last inference that gave a report. */
  #good: (Inference & { subject: Subject }) | undefined;
  /** The text has changed since then. */
  #isBehind = true;
  /** Nothing has changed since it was opened. */
  #isUntouched = true;
  #selected: string | undefined;
  #timer: number | undefined;
  #opened = Promise.resolve();

  constructor() {
    const keys = element(
      'p',
      { className: 'visually-hidden' },
      'To leave the editor, press Escape, then Tab.',
    );
    byId('source').append(this.fileBar.element, keys, this.#editor.element, this.#dock.element);
    byId('sizes').append(this.#sizes.element);
    byId('views').after(this.#inspector.element);
  }

  get contents(): Required<Shared> {
    return { name: this.#name, script: this.#editor.text, ...this.#sizes.given };
  }

  /** Resolves once what was last opened has been inferred. */
  get settled(): Promise<void> {
    return this.#opened;
  }

  get weights(): File | undefined {
    return this.#weights;
  }

  set weights(file: File | undefined) {
    this.#weights = file;
    this.#changed('source');
  }

  open({ name, script, shapes, sizes }: Required<Shared>, weights?: File): void {
    this.#name = name;
    this.#weights = weights;
    this.#good = undefined;
    this.#isUntouched = true;
    this.#select(undefined, false);
    this.#editor.open(script);
    this.#sizes.given = { shapes, sizes };
    this.#dock.show([], '');
    this.results.reset();
    this.#makeSource();
    this.#opened = this.#infer();
  }

  #changed(what: 'source' | 'sizes'): void {
    this.#isUntouched = false;
    if (what === 'source') this.#makeSource();
    void (what === 'source' && !isJson(this.#editor.text) ? this.#inferBriefly() : this.#infer());
    this.onChange();
  }

  /** Without the pause, so that all views have the text as it is now. */
  async #inferNow(): Promise<void> {
    if (document.body.dataset.state === 'working') await this.#infer();
  }

  #makeSource(): void {
    this.#isBehind = true;
    this.#source = makeSource(this.#editor.text, { name: this.#name, params: this.#weights });
    this.fileBar.show(this.#name, this.#weights);
  }

  #later(delay: number, action: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, delay);
  }

  #startWork(): Subject {
    document.body.dataset.state = 'working';
    this.#later(SLOW_MS, () => (this.#dock.status = { tone: 'open', words: 'Working…' }));
    return { source: this.#source, ...this.#sizes.given };
  }

  /** Brings the editor up to date at once, and the other views after a pause. */
  async #inferBriefly(): Promise<void> {
    const reply = await this.#channel.ask('inferBriefly', this.#startWork());
    if (!reply) return;
    if (reply.kind === 'failed') this.#showFailure(reply);
    else if (reply.value) this.#showInEditor(reply.value);
    this.#later(PAUSE_MS, () => {
      if (reply.kind === 'failed') this.#catchUp(false);
      else void this.#infer();
    });
  }

  async #infer(): Promise<void> {
    const subject = this.#startWork();
    const reply = await this.#channel.ask('infer', subject);
    if (!reply) return;
    clearTimeout(this.#timer);
    if (reply.kind === 'done') this.#showReport({ ...reply.value, subject });
    else this.#showFailure(reply);
    this.#catchUp(reply.kind === 'done');
  }

  #showReport(good: Inference & { subject: Subject }): void {
    const { text } = this.#editor;
    const report = isJson(text) ? withPlaces(good.report, text) : good.report;
    const firstConflict = this.#isUntouched ? report.errors[0]?.location : undefined;
    this.#good = { ...good, report };
    this.#isBehind = false;
    this.#showInEditor(report);
    if (firstConflict) this.#editor.scrollTo(firstConflict.line);
  }

  #showInEditor(report: BriefReport): void {
    const problems = [...report.errors, ...report.warnings];
    this.#editor.show(problems, report.lines);
    this.#dock.show(problems, report.printed);
    this.#dock.status = statusOf(report);
  }

  #showFailure({ diagnostic, message, printed = '' }: Failure): void {
    const isEmpty = this.#editor.text.trim() === '';
    const problems = isEmpty ? [] : [diagnostic ?? plainError(message)];
    const advice = foreignAdvice(this.#editor.text);
    this.#editor.show(problems, undefined);
    this.#dock.show(problems, printed, advice);
    this.#dock.status = isEmpty
      ? { tone: 'open', words: 'Empty' }
      : { tone: 'bad', words: 'Stopped by an error' };
  }

  #catchUp(isGood: boolean): void {
    if (this.#good) {
      this.results.show(this.#good.subject, this.#good.report);
      if (isGood) this.#sizes.show(this.#good.subject, this.#good);
      if (isGood) this.#select(this.#selected, false);
    }
    this.results.isStale = !isGood;
    this.#inspector.element.classList.toggle('stale', !isGood);
    document.body.dataset.state = 'settled';
  }

  #select(key: string | undefined, scrollsEditor: boolean): void {
    const good = this.#good;
    const node = good && networkOf(good.report).nodes.find((each) => each.key === key);
    this.#selected = node?.key;
    if (good && node) void this.#inspector.show(node, good.subject);
    else this.#inspector.hide();
    const lines = good && node && !this.#isBehind ? linesOfNode(good.report, node) : [];
    this.#editor.markLines(lines);
    if (scrollsEditor && lines[0]) this.#editor.scrollTo(lines[0]);
    this.results.select(node);
  }
}
