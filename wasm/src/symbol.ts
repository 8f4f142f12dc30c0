// The builder. A symbol only records its call. `load` writes the calls out as a script, so that the
// core's Symbol API names, checks and explains them as it does any other.
import type { DimSpec } from './given.js';
import type { OperatorFunctions } from './operator_types.js';
import type { DType } from './tensor.js';

type Literal = Sym | string | number | boolean | null | readonly Literal[];
type Operand = Sym | number;

let madeSoFar = 0;

function literal(value: Literal, nameOf: (symbol: Sym) => string): string {
  if (value instanceof Sym) return nameOf(value);
  if (value === null) return 'None';
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (typeof value === 'number') return Number.isFinite(value) ? `${value}` : `float("${value}")`;
  const items = value.map((item) => literal(item, nameOf));
  return `(${items.join(', ')}${items.length === 1 ? ',' : ''})`;
}

/** A checked copy, which later changes to `value` do not reach. */
function checked(what: string, value: unknown): Literal {
  if (Array.isArray(value)) return Array.from(value, (item) => checked(what, item));
  const isPlain = value === null || ['string', 'number', 'boolean'].includes(typeof value);
  if (isPlain || value instanceof Sym) return value as Literal;
  throw new TypeError(`${what} must be a symbol, a number, a string, a boolean, null or an array`);
}

/** One or more outputs of a network under construction. `load` turns it into a model. */
export class Sym {
  readonly #order = madeSoFar++;
  readonly #values: Literal[];
  readonly #write: (texts: string[]) => string;

  /** @internal `write` makes the expression from the texts of `values`. */
  constructor(what: string, values: unknown[], write: (texts: string[]) => string) {
    this.#values = values.map((value) => checked(`each argument of ${what}`, value));
    this.#write = write;
  }

  /** These four work element by element, and do not broadcast. */
  add(other: Operand): Sym {
    return this.#combine('+', other);
  }
  sub(other: Operand): Sym {
    return this.#combine('-', other);
  }
  mul(other: Operand): Sym {
    return this.#combine('*', other);
  }
  div(other: Operand): Sym {
    return this.#combine('/', other);
  }

  /** One of several outputs, by position or by name. */
  get(output: number | string): Sym {
    return new Sym('`get`', [this, output], ([whole, part]) => `${whole}[${part}]`);
  }

  /** The script that builds this symbol, with a line for each call, in the order they were made. */
  toScript(): string {
    const reached = new Set<Sym>([this]);
    for (const symbol of reached) {
      for (const value of symbol.#values.flat()) if (value instanceof Sym) reached.add(value);
    }
    const calls = [...reached].sort((a, b) => a.#order - b.#order);
    const names = new Map(calls.map((symbol, i) => [symbol, `x${i}`]));
    const nameOf = (symbol: Sym) => (symbol === this ? 'net' : (names.get(symbol) ?? 'None'));
    const lines = calls.map((symbol) => {
      const texts = symbol.#values.map((value) => literal(value, nameOf));
      return `${nameOf(symbol)} = ${symbol.#write(texts)}\n`;
    });
    return `import mxnet as mx\n${lines.join('')}`;
  }

  #combine(sign: string, other: Operand): Sym {
    return new Sym(`\`${sign}\``, [this, other], (texts) => texts.join(` ${sign} `));
  }
}

function checkName(name: string): string {
  if (/^[A-Za-z_]\w*$/.test(name)) return name;
  throw new TypeError(`${JSON.stringify(name)} cannot be the name of an operator or an attribute`);
}

/** A plain object at the end holds the named arguments, of which `undefined` ones are left out. */
function record(path: string, args: unknown[]): Sym {
  const last = args.at(-1);
  const hasNamed = last instanceof Object && !(last instanceof Sym) && !Array.isArray(last);
  const positional = hasNamed ? args.slice(0, -1) : args;
  const named = Object.entries(hasNamed ? last : {}).filter(([, value]) => value !== undefined);
  const keys = [...positional.map(() => ''), ...named.map(([key]) => `${checkName(key)}=`)];
  const values = [...positional, ...named.map(([, value]): unknown => value)];
  const write = (texts: string[]) =>
    `mx.${path}(${texts.map((t, i) => `${keys[i]}${t}`).join(', ')})`;
  return new Sym(path, values, write);
}

function functionsUnder(path: string): unknown {
  return new Proxy((...args: unknown[]) => record(path, args), {
    // With a `then`, `await` would take it for a promise.
    get: (_, key) =>
      typeof key === 'string' && key !== 'then'
        ? functionsUnder(`${path}.${checkName(key)}`)
        : undefined,
  });
}

export interface SymbolFunctions extends OperatorFunctions {
  /** An input or a weight. */
  Variable(name: string, options?: { shape?: readonly DimSpec[]; dtype?: DType }): Sym;
  /** Several outputs as one symbol. */
  Group(symbols: readonly Sym[]): Sym;
}

/** MXNet's `mx.sym`: `sym.Convolution({ data, kernel: [3, 3], num_filter: 16 })`. */
export const sym = /* @__PURE__ */ functionsUnder('sym') as SymbolFunctions;
