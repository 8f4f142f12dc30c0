import { counted, type Argument } from './instance.js';

/** The array that holds each dtype. The two 16-bit floats are held as their bits. */
export interface ArrayOf {
  float32: Float32Array;
  float64: Float64Array;
  float16: Uint16Array;
  bfloat16: Uint16Array;
  int8: Int8Array;
  int16: Int16Array;
  int32: Int32Array;
  int64: BigInt64Array;
  uint8: Uint8Array;
  uint16: Uint16Array;
  uint32: Uint32Array;
  uint64: BigUint64Array;
  bool: Uint8Array;
}

export type DType = keyof ArrayOf;
export type TensorData = ArrayOf[DType];

/** Dense and row-major. Testing `dtype` narrows the type of `data`. */
export type Tensor = { [T in DType]: { data: ArrayOf[T]; shape: number[]; dtype: T } }[DType];

export interface TensorInfo {
  name: string;
  shape: number[];
  dtype: DType;
}

const ARRAYS: { [T in DType]: new (buffer: ArrayBuffer) => ArrayOf[T] } = {
  float32: Float32Array,
  float64: Float64Array,
  float16: Uint16Array,
  bfloat16: Uint16Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
  bool: Uint8Array,
};

/** Arrays with the same bytes as a dtype's own. A canvas gives the second. */
const ALSO_ACCEPTED: Partial<Record<DType, string>> = {
  float16: 'Float16Array',
  uint8: 'Uint8ClampedArray',
};

function halfToNumber(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1;
  const exponent = (bits >> 10) & 0x1f;
  const fraction = bits & 0x3ff;
  if (exponent === 0x1f) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? 1024 + fraction : 2 * fraction) * 2 ** (exponent - 25);
}

/** The values of a tensor of any dtype. 64-bit integers past 2^53 are rounded. */
export function toNumbers(tensor: Tensor): Float64Array {
  switch (tensor.dtype) {
    case 'float16':
      return Float64Array.from(tensor.data, halfToNumber);
    case 'bfloat16':
      return new Float64Array(
        new Float32Array(Uint32Array.from(tensor.data, (b) => b << 16).buffer),
      );
    case 'int64':
    case 'uint64':
      return Float64Array.from(tensor.data, Number);
    default:
      return new Float64Array(tensor.data);
  }
}

/** @internal */
export function checkDType(name: string, dtype: string): DType {
  if (Object.hasOwn(ARRAYS, dtype)) return dtype as DType;
  const known = Object.keys(ARRAYS).join(', ');
  throw new TypeError(`the dtype of \`${name}\` is ${dtype}, which is none of ${known}`);
}

/** @internal */
export function toTensor({ shape, dtype }: TensorInfo, bytes = new Uint8Array()): Tensor {
  return { data: new ARRAYS[dtype](bytes.buffer), shape: [...shape], dtype } as Tensor;
}

/** @internal A bare array is taken to have the shape and dtype that are expected. */
export function toArgument(expected: TensorInfo, input: Tensor | TensorData): Argument {
  const { name } = expected;
  const tensor = ArrayBuffer.isView(input) ? { data: input } : input;
  const { data, shape, dtype } = { ...expected, ...tensor };
  const wanted = ARRAYS[checkDType(name, dtype)].name;
  // By tag, since an array from another frame or context is no instance of our constructors.
  const kind = ArrayBuffer.isView(data) ? data[Symbol.toStringTag] : undefined;
  if (kind === undefined || (kind !== wanted && kind !== ALSO_ACCEPTED[dtype])) {
    const actual = kind ? `, not a ${kind}` : '';
    throw new TypeError(`\`${name}\` is ${dtype}, so its data must be a ${wanted}${actual}`);
  }
  const size = shape.reduce((product, dim) => product * dim, 1);
  if (size !== data.length || !shape.every((dim) => Number.isSafeInteger(dim) && dim >= 0)) {
    throw new RangeError(
      `\`${name}\` has the shape (${shape.join(', ')}), but its data has ${data.length} elements`,
    );
  }
  const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  return [dtype, counted(shape), bytes];
}
