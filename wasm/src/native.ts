// What the WebAssembly modules export. wasm/bindings is the other side.
import type { DType } from './tensor.js';

export interface NativeFile {
  name: string;
  bytes: Uint8Array;
}

export interface NativeGiven {
  shapes: [string, string | (number | string)[]][];
  dtypes: [string, DType][];
  sizes: [string, number][];
}

export interface NativeTensorInfo {
  name: string;
  shape: number[];
  dtype: DType;
}

export interface NativeTensor extends NativeTensorInfo {
  bytes: Uint8Array;
}

export interface Failure {
  message: string;
  /** As JSON. */
  diagnostic: string;
  isConflict: boolean;
  printed?: string;
}

export type Outcome<T> = { value: T } | { failure: Failure };

export interface Handle {
  delete(): void;
}

export interface NativeModel extends Handle {
  /** Both give JSON. */
  infer(given: NativeGiven, memoryBytes: number): Outcome<string>;
  why(tensor: string, given: NativeGiven): Outcome<string>;
  validSizes(
    name: string,
    range: { from: number; to: number; near: number },
    given: NativeGiven,
  ): Outcome<string>;
}

export interface NativeExecutor extends Handle {
  inputs(): NativeTensorInfo[];
  outputs(): NativeTensorInfo[];
  drawnWeights(): string[];
  /** `round` counts the forwards before this one. Returns each output's bytes. */
  forward(inputs: NativeTensor[], seed: number, round: number): Outcome<Uint8Array<ArrayBuffer>[]>;
}

export interface InferModule {
  open(file: NativeFile, params: NativeFile | undefined, call: string): Outcome<NativeModel>;
}

export interface RunModule extends InferModule {
  readNpy(file: NativeFile): Outcome<NativeTensorInfo & { bytes: Uint8Array<ArrayBuffer> }>;
  bind(model: NativeModel, given: NativeGiven, seed: number | undefined): Outcome<NativeExecutor>;
}

export type ModuleFactory<T> = (options: { wasmBinary?: Uint8Array }) => Promise<T>;
