import { ShapewrightError } from './error.js';
import { Executor } from './executor.js';
import { read, type Bytes } from './files.js';
import { checkInteger, checkOptional, checkText, toGiven } from './given.js';
import type { GivenOptions, Shapes } from './given.js';
import { counted, textOf, type Answer, type Argument } from './instance.js';
import type { BriefReport, Report, Story, ValidSizes } from './report.js';
import { call, hasPart, jsonOf, loadPart, models, withMemory } from './runtime.js';
import { Sym } from './symbol.js';

export interface LoadOptions {
  /** Weights, as a .params or an .npz. */
  params?: Bytes;
  /** What messages call the model. */
  name?: string;
  /** For a script: the expression that gives the network, such as `get_symbol(1000)`. */
  call?: string;
  /** Scripts that run first, in order, and whose variables this one sees. They print nothing. */
  after?: readonly (string | { name: string; text: string })[];
  /** For a script that itself draws random numbers. By default 0. */
  seed?: number;
  limits?: Limits;
  /**
   * Fetches only what a script's shapes need. Until `loadExtras` is called, a conflict then throws
   * the code `no-extras`, as do an uncommon operator, `why`, `toSymbolJson` and `memory`.
   */
  lazy?: boolean;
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
  /** Gives `'?'` for a dim that would be named after an inner tensor, as one behind a conflict is. */
  markOpen?: boolean;
  /** Asks for each layer's `attributes`. */
  attributes?: boolean;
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
  readonly #source: Argument;

  /** @internal */
  constructor(source: Argument) {
    this.#source = source;
    withMemory(() => this.#handle());
  }

  /** Every shape and dtype. Conflicts are returned in `errors`; bad input is thrown. */
  infer(shapes: Shapes = {}, options: InferOptions = {}): Report {
    return this.#report(shapes, options, false) as Report;
  }

  /** As `infer`, without the tensors, layers and totals. It takes about half the time. */
  inferBriefly(shapes: Shapes = {}, options: InferOptions = {}): BriefReport {
    return this.#report(shapes, options, true) as BriefReport;
  }

  /** How each dim of a tensor, or of a layer's one output, comes about. */
  why(tensor: string, shapes: Shapes = {}, options: GivenOptions = {}): Story {
    const question = [toGiven(shapes, options), checkText("a tensor's name", tensor)];
    requireExtras('`why`');
    return jsonOf(this.#ask('Why', question)) as Story;
  }

  /** The values of the named size `name` that work. Other names may be in `sizes`, or stay open. */
  validSizes(
    name: string,
    range: SizeRange,
    shapes: Shapes = {},
    options: GivenOptions = {},
  ): ValidSizes {
    const question = [toGiven(shapes, options), checkText("a size's name", name)];
    const from = checkInteger('from', range.from, 0);
    const to = checkInteger('to', range.to, from);
    const given = new Map(Object.entries(options.sizes ?? {})).get(name);
    const near = checkInteger('near', range.near ?? given ?? from, 0);
    return jsonOf(this.#ask('ValidSizes', question, from, to, near)) as ValidSizes;
  }

  /** The network as MXNet saves it. The shapes matter only to a script that asks for them. */
  toSymbolJson(shapes: Shapes = {}, options: GivenOptions = {}): string {
    const given = toGiven(shapes, options);
    requireExtras('`toSymbolJson`');
    return textOf(this.#ask('SymbolJson', given));
  }

  /** Prepares to run at these input shapes. The first call loads the executor. */
  async bind(options: BindOptions = {}): Promise<Executor> {
    const given = toGiven(options.shapes ?? {}, options);
    const seed = checkOptional('seed', options.seed, 0);
    const outputs = counted((options.outputs ?? []).map((name) => checkText('each output', name)));
    checkOptional('threads', options.threads, 1);
    const bind = () => call('Bind', this.#handle(), given, seed, outputs).value;
    await loadExecutor({ lazy: true });
    try {
      return new Executor(bind, seed ?? 0);
    } catch (error) {
      if (!(error instanceof ShapewrightError) || error.code !== 'no-executor') throw error;
      await loadExecutor();
      return new Executor(bind, seed ?? 0);
    }
  }

  #report(shapes: Shapes, options: InferOptions, isBrief: boolean): unknown {
    const flags = [options.lines, options.markOpen, options.attributes, isBrief].map(Boolean);
    const question = [toGiven(shapes, options), flags];
    const memory = checkOptional('memory', options.memory, 1);
    if (memory !== undefined) requireExtras('`memory`');
    const name = hasPart('extras') ? 'Infer' : 'InferPlainly';
    return jsonOf(this.#ask(name, question, memory));
  }

  #ask(name: string, ...question: Argument[]): Answer {
    return withMemory(() => call(name, this.#handle(), question));
  }

  #handle(): number {
    const open = () => call(hasPart('extras') ? 'Open' : 'OpenScript', this.#source).value;
    return models.use(this.#ticket, open);
  }
}

function requireExtras(what: string): void {
  if (!hasPart('extras')) call('AskForExtras', what);
}

/** Opens a script or a symbol JSON, which are told apart by content, or what `sym` has built. */
export async function load(
  source: string | Bytes | Sym,
  options: LoadOptions = {},
): Promise<Model> {
  const earlier = (options.after ?? []).map((script, i) => {
    const { name, text } =
      typeof script === 'string' ? { name: `after[${i}]`, text: script } : script;
    return [checkText('each name in `after`', name), checkText('each script in `after`', text)];
  });
  const settings = [
    checkText('`call`', options.call ?? ''),
    checkInteger('seed', options.seed ?? 0, 0),
    checkOptional('limits.steps', options.limits?.steps, 1),
    checkOptional('limits.memory', options.limits?.memory, 1),
    counted(earlier),
  ];
  const [[name, bytes], params] = await Promise.all([
    read(source instanceof Sym ? source.toScript() : source, 'model'),
    options.params === undefined ? undefined : read(options.params, 'params'),
    loadPart(options.lazy && options.params === undefined ? 'core' : 'extras'),
  ]);
  const all = [checkText('`name`', options.name ?? name), bytes, settings, !!params, params ?? []];
  try {
    return new Model(all);
  } catch (error) {
    if (!(error instanceof ShapewrightError) || error.code !== 'no-extras') throw error;
    await loadExtras();
    return new Model(all);
  }
}

/** After a `lazy` load, fetches the part that explains conflicts and reads files. */
export function loadExtras(): Promise<void> {
  return loadPart('extras');
}

/**
 * Loads the executor ahead of `bind`. A script that itself calls `forward` needs this first. With
 * `lazy`, the uncommon operators are left for the `bind` that needs them.
 */
export function loadExecutor({ lazy = false }: { lazy?: boolean } = {}): Promise<void> {
  return loadPart(lazy ? 'executor' : 'uncommon');
}
