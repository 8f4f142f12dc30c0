import { counted, type Argument } from './instance.js';
import { checkDType, type DType } from './tensor.js';

/** A size, a name or expression such as `'N'` or `'H // 2'`, or `null` or -1 to leave it open. */
export type DimSpec = number | string | null;

/** Dims, or text as the command line takes it: `'N,3,224,224'`. */
export type ShapeSpec = readonly DimSpec[] | string;

/** By tensor name. Each overrides what the model declares. */
export type Shapes = Readonly<Record<string, ShapeSpec>>;

export interface GivenOptions {
  dtypes?: Readonly<Record<string, DType>>;
  /** Values for named sizes: `{ N: 8 }`. */
  sizes?: Readonly<Record<string, number>>;
}

/** @internal */
export function checkInteger(what: string, value: unknown, least: number): number {
  if (typeof value === 'number' && Number.isSafeInteger(value) && value >= least) return value;
  throw new RangeError(`${what} must be an integer of at least ${least}, not ${String(value)}`);
}

/** @internal */
export function checkOptional(what: string, value: unknown, least: number): number | undefined {
  return value === undefined ? undefined : checkInteger(what, value, least);
}

/** @internal */
export function checkText(what: string, value: unknown): string {
  if (typeof value === 'string') return value;
  throw new TypeError(`${what} must be a string`);
}

function checkShape(name: string, shape: unknown): Argument {
  if (typeof shape === 'string') return [undefined, shape];
  if (!Array.isArray(shape)) {
    throw new TypeError(`the shape of \`${name}\` must be an array or a string`);
  }
  const checkDim = (dim: unknown) =>
    typeof dim === 'string'
      ? [undefined, dim]
      : checkInteger(`each dim of \`${name}\``, dim ?? -1, -1);
  return counted(Array.from(shape, checkDim));
}

function checkEach<T>(
  record: Readonly<Record<string, T>>,
  check: (name: string, value: T) => Argument,
): Argument {
  return counted(Object.entries(record).map(([name, value]) => [name, check(name, value)]));
}

/** @internal A checked copy, which later changes to the arguments do not reach. */
export function toGiven(shapes: Shapes, { dtypes = {}, sizes = {} }: GivenOptions): Argument {
  return [
    checkEach(shapes, checkShape),
    checkEach(dtypes, checkDType),
    checkEach(sizes, (name, size) => checkInteger(`the size \`${name}\``, size, 0)),
  ];
}
