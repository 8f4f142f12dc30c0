import type { Report } from 'shapewright';
import { byId, element, type Child } from './dom';
import type { Editor } from './editor';
import type { Engine } from './engine';
import { Fields } from './fields';
import { failureView } from './messages_view';
import type { InferRequest, OutputSummary, RunResult } from './protocol';
import { shapeView } from './shape_view';
import { plural, valueText } from './text';

function outputView(output: OutputSummary): HTMLElement {
  const { name, shape, dtype, size, firstValues, min, mean, max } = output;
  const range = `min ${valueText(min)}, mean ${valueText(mean)}, max ${valueText(max)}`;
  const values = firstValues.map(valueText).join(', ') + (size > firstValues.length ? ', …' : '');
  return element(
    'div',
    { className: 'card output' },
    element('h3', {}, element('code', {}, name), shapeView(shape), element('small', {}, dtype)),
    element('p', { className: 'values' }, values),
    element('p', { className: 'hint' }, size > 0 ? range : 'Empty.'),
  );
}

function resultView({ outputs, drawnWeightCount, forwardMs }: RunResult): Child[] {
  const drawn = drawnWeightCount
    ? `The inputs and ${plural(drawnWeightCount, 'weight')}`
    : 'The inputs';
  const time = element('strong', {}, `${forwardMs.toFixed(1)} ms`);
  const summary = element('p', {}, 'Ran in ', time, `. ${drawn} were drawn from the seed.`);
  return [summary, ...outputs.map(outputView)];
}

/** Asks for the sizes that are still open, runs the network, and shows its outputs. */
export class RunPanel {
  readonly #sizes = new Fields(byId('sizes', HTMLElement));
  readonly #run = byId('run', HTMLButtonElement);
  readonly #stop = byId('stop', HTMLButtonElement);
  readonly #outputs = byId('outputs', HTMLElement);
  readonly #engine: Engine;
  #subject: { request: InferRequest; editor: Editor | undefined } | undefined;

  constructor(engine: Engine) {
    this.#engine = engine;
    byId('run-form', HTMLFormElement).addEventListener('submit', (event) => {
      event.preventDefault();
      void this.#start();
    });
    this.#stop.addEventListener('click', () => {
      engine.stop();
    });
  }

  /** Until the next `offer`. */
  disable(): void {
    this.#subject = undefined;
    this.#run.disabled = true;
    this.#outputs.replaceChildren();
  }

  offer(request: InferRequest, report: Report, editor: Editor | undefined): void {
    const inputs = report.tensors.filter(({ kind }) => kind === 'input');
    const isBatch = (name: string) => inputs.some(({ shape }) => shape?.[0] === name);
    this.#sizes.show(
      report.symbols.map((name) => ({
        name,
        properties: {
          type: 'number',
          min: '1',
          required: true,
          defaultValue: isBatch(name) ? '1' : '',
        },
      })),
    );
    this.#subject = { request, editor };
    this.#run.disabled = report.errors.length > 0;
  }

  async #start(): Promise<void> {
    if (!this.#subject || !this.#stop.hidden) return;
    const { request, editor } = this.#subject;
    const sizes = Object.entries(this.#sizes.values).map(([name, text]) => [name, +text] as const);
    const seed = byId('seed', HTMLInputElement).valueAsNumber;
    this.#stop.hidden = false;
    this.#outputs.ariaBusy = 'true';
    const reply = await this.#engine.ask({
      ...request,
      kind: 'run',
      sizes: Object.fromEntries(sizes),
      seed,
    });
    if (document.activeElement === this.#stop) this.#run.focus();
    this.#stop.hidden = true;
    this.#outputs.ariaBusy = 'false';
    if (reply === undefined) return;
    const view = reply.kind === 'done' ? resultView(reply.value) : [failureView(reply, editor)];
    this.#outputs.replaceChildren(...view);
  }
}
