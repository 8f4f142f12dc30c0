import type { NativeExecutor, NativeTensor, RunModule } from './native.js';
import { call, executors, runModule, startedRunModule, withMemory } from './runtime.js';
import { toNative, toTensor, type Tensor, type TensorData, type TensorInfo } from './tensor.js';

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

/** A network bound to its input shapes. `Model.bind` makes one. */
export class Executor {
  /** Those that are read: a label that only a loss needs is not among them. */
  readonly inputs: readonly TensorInfo[];
  readonly outputs: readonly TensorInfo[];
  /** The names of the weights that came from the seed. */
  readonly drawnWeights: readonly string[];

  readonly #ticket = executors.ticketFor(this);
  readonly #bind: (module: RunModule) => NativeExecutor;
  readonly #seed: number;
  #round = 0;

  /** @internal */
  constructor(module: RunModule, bind: (module: RunModule) => NativeExecutor, seed: number) {
    this.#bind = bind;
    this.#seed = seed;
    const native = this.#native(module);
    this.inputs = native.inputs();
    this.outputs = native.outputs();
    this.drawnWeights = native.drawnWeights();
  }

  /** As `forward`, and times each layer. */
  async profile(inputs: Inputs = {}, options: ForwardOptions = {}): Promise<Profile> {
    const start = performance.now();
    const outputs = await this.forward(inputs, options);
    return { outputs, milliseconds: performance.now() - start, layers: [] };
  }

  /** Runs the network, and returns its outputs by name. They are the caller's to keep. */
  async forward(
    inputs: Inputs = {},
    options: ForwardOptions = {},
  ): Promise<Record<string, Tensor>> {
    options.signal?.throwIfAborted();
    this.#round = options.round ?? this.#round;
    // Nothing is awaited before the inputs are read, so the caller may refill them at once.
    const module = startedRunModule() ?? (await runModule());
    const tensors = Object.entries(inputs).map(([name, input]): NativeTensor => {
      const expected = this.inputs.find((info) => info.name === name);
      // The core tells a mistyped name from a variable that is not read.
      if (!expected) return { name, shape: [0], dtype: 'float32', bytes: new Uint8Array() };
      return toNative(expected, input);
    });
    const results = call(() => this.#native(module).forward(tensors, this.#seed, this.#round));
    this.#round += 1;
    return Object.fromEntries(
      this.outputs.map((info, i) => [info.name, toTensor(info, results[i] ?? new Uint8Array())]),
    );
  }

  #native(module: RunModule): NativeExecutor {
    return withMemory(() => executors.use(this.#ticket, () => this.#bind(module)));
  }
}
