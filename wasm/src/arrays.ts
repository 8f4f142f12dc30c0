// Tensors from files and from numbers. The code for both is the executor's.
import { read, type Bytes } from './files.js';
import { call, jsonOf, loadPart, withMemory } from './runtime.js';
import { checkDType, toArgument, toTensor } from './tensor.js';
import type { DType, Tensor, TensorInfo } from './tensor.js';

/** Reads NumPy's .npy. It loads the executor. */
export async function readNpy(contents: Bytes): Promise<Tensor> {
  const [file] = await Promise.all([read(contents, 'array'), loadPart('executor')]);
  const answer = withMemory(() => call('ReadNpy', file));
  return toTensor(jsonOf(answer) as TensorInfo, answer.given[1]);
}

/** A tensor of any dtype, converted as the `Cast` operator does. It loads the executor. */
export async function fromNumbers(
  values: ArrayLike<number>,
  shape: readonly number[],
  dtype: DType = 'float32',
): Promise<Tensor> {
  const info = { name: 'values', shape: [...shape], dtype: checkDType('values', dtype) };
  const numbers = toArgument({ ...info, dtype: 'float64' }, Float64Array.from(values));
  await loadPart('executor');
  return toTensor(info, withMemory(() => call('Convert', numbers, dtype)).given[0]);
}
