// The running WebAssembly program. wasm/bindings/call.h is the other side of this boundary.
import { ShapewrightError, type Failure } from './error.js';
import { compile, PARTS, type Part } from './parts.js';

/** Lists are flattened, so one whose length varies is `counted`. */
export type Argument = number | boolean | undefined | string | Uint8Array | readonly Argument[];

export interface Answer {
  value: number;
  given: Uint8Array<ArrayBuffer>[];
}

export const counted = (items: readonly Argument[]): Argument => [items.length, items];

function flatten(argument: Argument, into: (number | Uint8Array)[]): void {
  if (typeof argument === 'string') into.push(new TextEncoder().encode(argument));
  else if (typeof argument !== 'object') into.push(Number(argument));
  else if (argument instanceof Uint8Array) into.push(argument);
  else for (const item of argument) flatten(item, into);
}

export const textOf = ({ given }: Answer): string => new TextDecoder().decode(given[0]);

export class Instance {
  readonly #loading = new Map<Part, Promise<void>>();
  readonly #loaded = new Set<Part>();
  #exports: WebAssembly.Exports = {};
  #arguments: (number | Uint8Array)[] = [];
  #taken = 0;
  #given: Answer['given'] = [];

  has(part: Part): boolean {
    return this.#loaded.has(part);
  }

  /** With the parts before it. A failed download is tried again on the next call. */
  load(part: Part): Promise<void> {
    const loading = this.#loading.get(part) ?? this.#link(part);
    this.#loading.set(part, loading);
    return loading;
  }

  /** Throws the call's failure. Anything else that it throws is a trap. */
  call(name: string, ...args: Argument[]): Answer {
    flatten(args, this.#arguments);
    try {
      const value = (this.#exports[`Call${name}`] as () => number)();
      const answer = { value, given: this.#given };
      if (value >= 0) return answer;
      throw new ShapewrightError(JSON.parse(textOf(answer)) as Failure);
    } finally {
      [this.#arguments, this.#taken, this.#given] = [[], 0, []];
    }
  }

  async #link(part: Part): Promise<void> {
    const earlier = PARTS[PARTS.indexOf(part) - 1];
    try {
      const [module] = await Promise.all([compile(part), earlier && this.load(earlier)]);
      const { exports } = await WebAssembly.instantiate(module, this.#imports());
      if (part === 'core') {
        this.#exports = exports;
        (exports._initialize as () => void)();
      }
      if (part === 'extras') this.call('LinkOperators');
      if (part === 'executor') this.call('LetScriptsRun');
      if (part === 'uncommon') this.call('LinkLowerings');
      this.#loaded.add(part);
    } catch (error) {
      this.#loading.delete(part);
      throw error;
    }
  }

  #imports(): WebAssembly.Imports {
    const view = (address: number, size: number) =>
      new Uint8Array(
        (this.#exports.memory as WebAssembly.Memory).buffer,
        address >>> 0,
        size >>> 0,
      );
    return {
      primary: this.#exports,
      env: { emscripten_notify_memory_growth: () => undefined },
      host: {
        take: () => {
          const next = this.#arguments[this.#taken++];
          return typeof next === 'object' ? next.length : next;
        },
        copy: (address: number) => {
          const bytes = this.#arguments[this.#taken - 1] as Uint8Array;
          view(address, bytes.length).set(bytes);
        },
        give: (address: number, size: number) => this.#given.push(view(address, size).slice()),
      },
    };
  }
}
