import { Executor } from './executor.js';
import { checkInteger, toGiven, type GivenOptions, type Shapes } from './given.js';
import type { NativeFile, NativeModel, Outcome, RunModule } from './native.js';
import type { Report, Story, ValidSizes } from './report.js';
import { call, inferModule, models, prepareToInfer, runModule, withMemory } from './runtime.js';
import { toTensor, type Tensor } from './tensor.js';

/** The contents of a file. A `File` brings its name, which messages then use. */
export type Bytes = ArrayBuffer | ArrayBufferView | Blob;

export interface LoadOptions {
  /** Weights, as a .params or an .npz. */
  params?: Bytes;
  /** What messages call the model. */
  name?: string;
  /** For a script: the expression that gives the network, such as `get_symbol(1000)`. */
  call?: string;
  /** Scripts that run first, in order, and whose variables this one sees. They print nothing. */
  after?: readonly (string | { name: string; text: string })[];
  /** For a script that itself draws random numbers. Without it they differ from run to run. */
  seed?: number;
  limits?: Limits;
}

/** Past one of these, the error is `limit-exceeded`. */
export interface Limits {
  /** Of a script. A step is about one expression. */
  steps?: number;
  /** In bytes: of a script's values, and of an executor's tensors. */
  memory?: number;
}

/** For a page that infers at each keystroke: an endless script stops in a fraction of a second. */
export const INTERACTIVE_LIMITS: Readonly<Limits> = { steps: 5_000_000, memory: 2 ** 30 };

export interface InferOptions extends GivenOptions {
  /** Asks for the report's `largest_batch`: the most that fits in this many bytes. */
  memory?: number;
  /** Asks for the report's `lines`: the shapes that each line of a script gives. */
  lines?: boolean;
}

export interface SizeRange {
  /** Both ends count. */
  from: number;
  to: number;
  /** Where `below` and `above` are sought from. By default the value in `sizes`, else `from`. */
  near?: number;
}

export interface BindOptions extends GivenOptions {
  shapes?: Shapes;
  /** Any tensors or one-output layers, to be given instead of the network's outputs. */
  outputs?: readonly string[];
  /** Draws missing weights and inputs, and starts the sequence of the random operators. */
  seed?: number;
  /** The most threads to use. WebAssembly runs on one. */
  threads?: number;
}

/** A network, with its weights if it has any. `load` makes one. */
export class Model {
  readonly #ticket = models.ticketFor(this);
  readonly #open: () => NativeModel;

  /** @internal */
  constructor(file: NativeFile, params: NativeFile | undefined, expression: string) {
    this.#open = () => call(() => inferModule().open(file, params, expression));
    withMemory(() => this.#native());
  }

  /** Every shape and dtype. Conflicts are returned in `errors`; bad input is thrown. */
  infer(shapes: Shapes = {}, options: InferOptions = {}): Report {
    const given = toGiven(shapes, options);
    const memory = options.memory === undefined ? 0 : checkInteger('memory', options.memory, 1);
    return this.#ask((model) => model.infer(given, memory)) as Report;
  }

  /** How each dim of a tensor, or of a layer's one output, comes about. */
  why(tensor: string, shapes: Shapes = {}, options: GivenOptions = {}): Story {
    if (typeof tensor !== 'string') throw new TypeError('a tensor is named by a string');
    const given = toGiven(shapes, options);
    return this.#ask((model) => model.why(tensor, given)) as Story;
  }

  /** The values of the named size `name` that work. Other names may be in `sizes`, or stay open. */
  validSizes(
    name: string,
    range: SizeRange,
    shapes: Shapes = {},
    options: GivenOptions = {},
  ): ValidSizes {
    if (typeof name !== 'string') throw new TypeError('a size is named by a string');
    const from = checkInteger('from', range.from, 0);
    const to = checkInteger('to', range.to, from);
    const given = toGiven(shapes, options);
    const near = checkInteger('near', range.near ?? new Map(given.sizes).get(name) ?? from, 0);
    return this.#ask((model) => model.validSizes(name, { from, to, near }, given)) as ValidSizes;
  }

  /** Prepares to run at these input shapes. The first call loads the executor. */
  async bind(options: BindOptions = {}): Promise<Executor> {
    const given = toGiven(options.shapes ?? {}, options);
    const seed = options.seed === undefined ? undefined : checkInteger('seed', options.seed, 0);
    checkInteger('threads', options.threads ?? 1, 1);
    const bind = (module: RunModule) => call(() => module.bind(this.#native(), given, seed));
    return new Executor(await runModule(), bind, seed ?? 0);
  }

  #ask(question: (model: NativeModel) => Outcome<string>): unknown {
    return JSON.parse(withMemory(() => call(() => question(this.#native()))));
  }

  #native(): NativeModel {
    return models.use(this.#ticket, this.#open);
  }
}

/** A copy, since the model may have to be opened again after the caller has reused its buffer. */
async function read(contents: string | Bytes, name: string): Promise<NativeFile> {
  if (contents instanceof Blob) {
    const bytes = new Uint8Array(await contents.arrayBuffer());
    return { name: contents instanceof File ? contents.name : name, bytes };
  }
  if (typeof contents === 'string') return { name, bytes: new TextEncoder().encode(contents) };
  if (ArrayBuffer.isView(contents)) {
    const { buffer, byteOffset, byteLength } = contents;
    return { name, bytes: new Uint8Array(buffer, byteOffset, byteLength).slice() };
  }
  if (Object.prototype.toString.call(contents) === '[object ArrayBuffer]') {
    return { name, bytes: new Uint8Array(contents).slice() };
  }
  throw new TypeError(`${name} must be a string, an ArrayBuffer, a typed array or a Blob`);
}

/** Opens a script or a symbol JSON, which are told apart by content. */
export async function load(source: string | Bytes, options: LoadOptions = {}): Promise<Model> {
  const [file, params] = await Promise.all([
    read(source, 'model'),
    options.params === undefined ? undefined : read(options.params, 'params'),
    prepareToInfer(),
  ]);
  const { name = file.name, call: expression = '' } = options;
  if (typeof name !== 'string' || typeof expression !== 'string') {
    throw new TypeError('`name` and `call` must be strings');
  }
  return new Model({ ...file, name }, params, expression);
}

/** Loads the executor ahead of `bind`. A script that itself calls `forward` needs this first. */
export async function loadExecutor(): Promise<void> {
  await runModule();
}

/** Reads NumPy's .npy. It loads the executor. */
export async function readNpy(contents: Bytes): Promise<Tensor> {
  const [file, module] = await Promise.all([read(contents, 'array'), runModule()]);
  const tensor = withMemory(() => call(() => module.readNpy(file)));
  return toTensor(tensor, tensor.bytes);
}
