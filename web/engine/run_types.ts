import type { TensorInfo } from 'shapewright';
import type { Subject } from './protocol';

export interface ImageFeed {
  kind: 'image';
  file: Blob;
  width: number;
  height: number;
  order: 'RGB' | 'BGR';
  /** Of values from 0 to 255, in `order`: one for all channels, or one for each. */
  mean: number[];
  deviation: number[];
}

/** Where an input's values come from. An input without a feed is drawn from the seed. */
export type Feed = { kind: 'typed'; text: string } | { kind: 'npy'; file: Blob } | ImageFeed;

export interface RunRequest extends Subject {
  feeds: Record<string, Feed>;
  seed: number;
  /** Which draw the random operators make. */
  round: number;
  /** Asked for instead of the outputs. */
  tensor?: string;
}

export interface Values extends TensorInfo {
  values: Float32Array<ArrayBuffer> | Float64Array<ArrayBuffer>;
  /** Of the finite values. */
  min: number;
  mean: number;
  max: number;
  nonFiniteCount: number;
  /** Positions of the largest values in the first row, where the tensor may hold class scores. */
  top: number[];
}

export interface RunResult {
  tensors: Values[];
  inputs: TensorInfo[];
  drawnWeightCount: number;
  milliseconds: number;
  layers: { name: string; milliseconds: number }[];
}
