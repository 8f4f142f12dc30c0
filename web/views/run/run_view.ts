import type { Report } from 'shapewright';
import { Channel } from '../../engine/channel';
import type { Subject } from '../../engine/protocol';
import type { Feed, RunRequest, RunResult } from '../../engine/run_types';
import { prose } from '../diagnostics';
import { button, element, type Child } from '../dom';
import { KeyedList } from '../keyed_list';
import { plural } from '../text';
import { FeedField, type ImageSettings } from './feed_field';
import { labelled } from './labelled';
import { summaryView, tensorOptions, timesView } from './results';
import { tensorCard, type CardSettings } from './tensor_card';

export { default as styles } from './run.css?inline';

/** Of inputs that can be fed, and of outputs on show. The list of tensors has them all. */
const MAX_ITEMS = 12;

/** Chooses the inputs, runs the network, and shows its outputs or any tensor inside it. */
export class RunView {
  readonly element: HTMLElement;
  readonly #channel = new Channel();
  readonly #feeds: KeyedList<FeedField>;
  readonly #form = element('form');
  readonly #seed = element('input', { type: 'number', min: '0', value: '0', required: true });
  readonly #run = element('button', { className: 'primary', disabled: true }, 'Run');
  readonly #cancel = button(['Cancel'], () => {
    this.#stop('Cancelled.');
  });
  readonly #progress = element('progress', { ariaLabel: 'Progress' });
  readonly #status = element('p', { className: 'status', role: 'status' });
  readonly #tensors = element('select');
  readonly #cards = element('div', { className: 'cards' });
  readonly #times = element('div');
  readonly #results = element('div', { className: 'results', hidden: true });
  readonly #settings: CardSettings = { classNames: [], displays: new Map() };
  #offered: { subject: Subject; report: Report } | undefined;
  #last: { request: RunRequest; result: RunResult } | undefined;
  #runCount = 0;

  constructor() {
    const feeds = element('div', { className: 'feeds' });
    this.#feeds = new KeyedList(feeds, (name) => this.#makeFeed(name));
    const actions = [this.#run, labelled('Seed', this.#seed), this.#progress, this.#cancel];
    this.#form.append(feeds, element('div', { className: 'actions' }, ...actions));
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      void this.#start();
    };
    this.#tensors.onchange = () => void this.#showChosen();
    const times = element('details', {}, element('summary', {}, 'Time per layer'), this.#times);
    this.#results.append(labelled('Show', this.#tensors), this.#cards, times);
    const parts = [this.#form, this.#status, this.#results];
    this.element = element('div', { className: 'run-view' }, ...parts);
    this.#stop('');
  }

  /** One for each score of an output, for the top classes. */
  set classNames(names: readonly string[]) {
    this.#settings.classNames = names;
  }

  /** There is no result, and none is on its way. */
  get isBlank(): boolean {
    return !this.#last && this.#cancel.hidden === true;
  }

  /** After each inference that gave a report. What was run before goes. */
  offer(subject: Subject, report: Report): void {
    this.withdraw();
    const inputs = report.tensors.filter(({ kind }) => kind === 'input').slice(0, MAX_ITEMS);
    const fields = this.#feeds.show(inputs.map(({ name }) => name));
    for (const input of inputs) fields.get(input.name)?.show(input);
    if (report.errors.length > 0) return;
    this.#offered = { subject, report };
    this.#run.disabled = false;
    const isDrawn = !subject.source.params && report.totals.parameters !== 0;
    this.#say(isDrawn ? ['There is no file of weights, so they are drawn from the seed.'] : []);
  }

  /** Until the next `offer`. */
  withdraw(): void {
    this.#offered = this.#last = undefined;
    this.#run.disabled = this.#results.hidden = true;
    this.#cards.replaceChildren();
    this.#stop('The network can run once its errors are mended.');
  }

  /** As a click on Run. */
  run(): void {
    if (this.#offered) this.#form.requestSubmit();
  }

  /** Shows a tensor of the last run, or a layer's first output. */
  inspect(name: string): void {
    const tensors = this.#offered?.report.tensors ?? [];
    const tensor = tensors.find((t) => t.name === name) ?? tensors.find((t) => t.node === name);
    if (!tensor || !this.#last || tensor.name === this.#tensors.value) return;
    this.#tensors.value = tensor.name;
    void this.#showChosen();
  }

  /** Feeds an image or an .npy to the input that it is named after, or else to the first that fits. */
  async acceptFile(file: File, settings?: ImageSettings): Promise<void> {
    const fields = [...this.#feeds.views.values()];
    const field =
      this.#feeds.views.get(file.name.replace(/\.\w+$/, '')) ??
      fields.find(({ takesImages }) => takesImages && file.type.startsWith('image/')) ??
      fields[0];
    if (field) await field.accept(file, settings);
    else this.#fail(`The network has no input for \`${file.name}\`.`);
  }

  #makeFeed(name: string): FeedField {
    const field = new FeedField(name);
    field.element.ondragover = (event) => {
      event.preventDefault();
    };
    field.element.ondrop = (event) => {
      const file = event.dataTransfer?.files[0];
      if (!file || !/^image\/|\.npy$/i.test(`${file.type}${file.name}`)) return;
      // A page that takes drops itself should pass over one that is already handled.
      event.preventDefault();
      void field.accept(file);
    };
    return field;
  }

  async #start(): Promise<void> {
    if (!this.#offered) return;
    const { subject, report } = this.#offered;
    const feeds: [string, Feed][] = [];
    for (const [name, { feed }] of this.#feeds.views) {
      if (feed === null) {
        this.#fail(`Choose a file for \`${name}\`.`);
        return;
      }
      if (feed) feeds.push([name, feed]);
    }
    const draws = { seed: this.#seed.valueAsNumber, round: this.#runCount++ };
    const request = { ...subject, feeds: Object.fromEntries(feeds), ...draws };
    const result = await this.#ask(request);
    if (!result) return;
    const chosen = this.#tensors.value;
    this.#tensors.replaceChildren(...tensorOptions(report));
    this.#tensors.value = report.tensors.some(({ name }) => name === chosen) ? chosen : '';
    this.#times.replaceChildren(...timesView(result));
    this.#last = { request, result };
    this.#results.hidden = false;
    await this.#showChosen();
  }

  /** An inner tensor takes a run of its own, with the same inputs and the same noise. */
  async #showChosen(): Promise<void> {
    if (!this.#last) return;
    const { request, result } = this.#last;
    const tensor = this.#tensors.value;
    let shown = result.tensors.filter(({ name }) => tensor === '' || name === tensor);
    if (tensor !== '' && shown.length === 0) {
      this.#cards.replaceChildren();
      const inner = await this.#ask({ ...request, tensor });
      if (!inner) return;
      shown = inner.tensors;
    }
    this.#stop('');
    const cards = shown.slice(0, MAX_ITEMS).map((each) => tensorCard(each, this.#settings));
    const rest = shown.length - cards.length;
    const more = element('p', { className: 'hint' }, `And ${plural(rest, 'more output')}.`);
    this.#cards.replaceChildren(...cards, rest > 0 ? more : '');
    this.#say(summaryView(request, result));
  }

  async #ask(request: RunRequest): Promise<RunResult | undefined> {
    this.#progress.removeAttribute('value');
    this.#progress.hidden = this.#cancel.hidden = false;
    this.#say(['Starting…']);
    const reply = await this.#channel.ask('run', request, ({ stage, fraction }) => {
      if (this.#status.textContent !== `${stage}…`) this.#say([`${stage}…`]);
      if (fraction !== undefined) this.#progress.value = fraction;
    });
    if (reply?.kind !== 'failed') return reply?.value;
    if (request.tensor === undefined) this.#results.hidden = true;
    this.#fail(reply.diagnostic?.message ?? reply.message);
    return undefined;
  }

  #stop(words: string): void {
    this.#channel.cancel();
    if (this.#cancel.matches(':focus')) this.#run.focus();
    this.#progress.hidden = this.#cancel.hidden = true;
    this.#say([words]);
  }

  #fail(message: string): void {
    this.#stop('');
    this.#say(prose(message));
    this.#status.classList.add('failed');
  }

  #say(words: Child[]): void {
    this.#status.classList.remove('failed');
    this.#status.replaceChildren(...words);
  }
}
