export { ShapewrightError } from './error.js';
export type { Executor } from './executor.js';
export type { DimSpec, GivenOptions, Shapes, ShapeSpec } from './given.js';
export { load, loadExecutor } from './model.js';
export type { BindOptions, Bytes, InferOptions, LoadOptions, Model } from './model.js';
export type * from './report.js';
export { toNumbers, type DType, type Tensor, type TensorData, type TensorInfo } from './tensor.js';
