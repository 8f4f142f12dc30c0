import type { NativeGiven } from './native.js';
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

function checkShape(name: string, shape: unknown): string | (number | string)[] {
  if (typeof shape === 'string') return shape;
  if (!Array.isArray(shape)) {
    throw new TypeError(`the shape of \`${name}\` must be an array or a string`);
  }
  return Array.from(shape, (dim: unknown) =>
    typeof dim === 'string' ? dim : checkInteger(`each dim of \`${name}\``, dim ?? -1, -1),
  );
}

function checkEach<T, U>(
  record: Readonly<Record<string, T>>,
  check: (name: string, value: T) => U,
): [string, U][] {
  return Object.entries(record).map(([name, value]) => [name, check(name, value)]);
}

/** @internal A checked copy, which later changes to the arguments do not reach. */
export function toGiven(shapes: Shapes, { dtypes = {}, sizes = {} }: GivenOptions): NativeGiven {
  return {
    shapes: checkEach(shapes, checkShape),
    dtypes: checkEach(dtypes, checkDType),
    sizes: checkEach(sizes, (name, size) => checkInteger(`the size \`${name}\``, size, 0)),
  };
}
