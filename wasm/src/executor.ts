import type { NativeExecutor, NativeTensor, RunModule } from './native.js';
import { call, executors, runModule, startedRunModule, withMemory } from './runtime.js';
import { toNative, toTensor, type Tensor, type TensorData, type TensorInfo } from './tensor.js';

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

  /** Runs the network, and returns its outputs by name. They are the caller's to keep. */
  async forward(
    inputs: Readonly<Record<string, Tensor | TensorData>> = {},
  ): Promise<Record<string, Tensor>> {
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
