import { checkOptional } from './given.js';
import { counted, type Argument } from './instance.js';
import { call, executors, hasPart, jsonOf, loadPart, withMemory } from './runtime.js';
import { toArgument, toTensor, type Tensor, type TensorData, type TensorInfo } from './tensor.js';

export type Inputs = Readonly<Record<string, Tensor | TensorData>>;

export interface ForwardOptions {
  /** With this or `signal`, the forward runs in short slices and lets other tasks in between. */
  onProgress?: (fraction: number) => void;
  /** Stops the forward, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Which draw the random operators make. By default the forwards are counted, from 0. */
  round?: number;
}

export interface Profile {
  outputs: Record<string, Tensor>;
  /** Spent computing, without the pauses between slices. */
  milliseconds: number;
  /** In the order in which they ran. Layers that were fused count under one of their names. */
  layers: { name: string; milliseconds: number }[];
}

type Description = Pick<Executor, 'inputs' | 'outputs' | 'drawnWeights'> & { steps: string[] };

const SLICE_MS = 10;

/** Lets the tasks that are waiting run. A timer would be slowed, most of all in a hidden tab. */
function pause(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

/** A network bound to its input shapes. `Model.bind` makes one. */
export class Executor {
  /** Those that are read: a label that only a loss needs is not among them. */
  readonly inputs: readonly TensorInfo[];
  /** A size that depends on values is -1. */
  readonly outputs: readonly TensorInfo[];
  /** The names of the weights that came from the seed. */
  readonly drawnWeights: readonly string[];

  readonly #ticket = executors.ticketFor(this);
  readonly #bind: () => number;
  readonly #seed: number;
  /** The layer of each step. */
  readonly #steps: readonly string[];
  #round = 0;

  /** @internal */
  constructor(bind: () => number, seed: number) {
    this.#bind = bind;
    this.#seed = seed;
    const description = this.#describe();
    this.inputs = description.inputs;
    this.outputs = description.outputs;
    this.drawnWeights = description.drawnWeights;
    this.#steps = description.steps;
  }

  /** Runs the network, and returns its outputs by name. They are the caller's to keep. */
  async forward(
    inputs: Inputs = {},
    options: ForwardOptions = {},
  ): Promise<Record<string, Tensor>> {
    const isSliced = options.onProgress !== undefined || options.signal !== undefined;
    return this.#run(inputs, options, isSliced ? [] : undefined);
  }

  /** As `forward`, and times each layer. */
  async profile(inputs: Inputs = {}, options: ForwardOptions = {}): Promise<Profile> {
    const times: number[] = [];
    const outputs = await this.#run(inputs, options, times);
    const byLayer = new Map<string, number>();
    this.#steps.forEach((name, i) => byLayer.set(name, (byLayer.get(name) ?? 0) + (times[i] ?? 0)));
    const layers = Array.from(byLayer, ([name, milliseconds]) => ({ name, milliseconds }));
    return { outputs, milliseconds: times.reduce((sum, time) => sum + time, 0), layers };
  }

  /** With `times` it goes step by step, and puts each step's time there. */
  async #run(inputs: Inputs, options: ForwardOptions, times: number[] | undefined) {
    // The inputs are read or copied before anything is awaited, so the caller may refill them.
    let tensors = counted(Object.entries(inputs).map((entry) => this.#toArgument(...entry)));
    if (this.#ticket.isBusy || !hasPart('executor')) tensors = structuredClone(tensors);
    if (!hasPart('executor')) await loadPart('executor');
    while (this.#ticket.isBusy) await pause();
    options.signal?.throwIfAborted();
    const round = checkOptional('round', options.round, 0) ?? this.#round;
    call('Start', this.#handle(), this.#seed, round, tensors);
    this.#ticket.isBusy = true;
    try {
      if (times) await this.#runSteps(options, times);
      const { given } = call('Finish', this.#handle());
      this.#round = round + 1;
      const isOpen = this.outputs.some(({ shape }) => shape.includes(-1));
      const { outputs } = isOpen ? this.#describe() : this;
      return Object.fromEntries(outputs.map((info, i) => [info.name, toTensor(info, given[i])]));
    } finally {
      this.#ticket.isBusy = false;
    }
  }

  async #runSteps({ onProgress, signal }: ForwardOptions, times: number[]): Promise<void> {
    let sliceEnd = performance.now() + SLICE_MS;
    while (times.length < this.#steps.length) {
      const start = performance.now();
      call('Step', this.#handle());
      const end = performance.now();
      times.push(end - start);
      if (end < sliceEnd || (!onProgress && !signal)) continue;
      onProgress?.(times.length / this.#steps.length);
      await pause();
      signal?.throwIfAborted();
      sliceEnd = performance.now() + SLICE_MS;
    }
    onProgress?.(1);
  }

  #toArgument(name: string, input: Tensor | TensorData): Argument {
    const expected = this.inputs.find((info) => info.name === name);
    if (expected) return [name, toArgument(expected, input)];
    // The core tells a mistyped name from a variable that is not read.
    return [name, toArgument({ name, shape: [0], dtype: 'float32' }, new Float32Array())];
  }

  #describe(): Description {
    return jsonOf(call('Describe', this.#handle())) as Description;
  }

  #handle(): number {
    return withMemory(() => executors.use(this.#ticket, this.#bind));
  }
}
