// What the page and its worker say to each other. Each request is whole, so a worker that is
// stopped can be replaced at any time.
import type { Diagnostic, Report, TensorInfo } from 'shapewright';

export interface Source {
  /** Changes whenever the files do. */
  version: number;
  model: File;
  params: File | undefined;
}

export interface InferRequest {
  source: Source;
  /** As typed, by input. Those that name no input are passed over. */
  shapes: Record<string, string>;
}

export interface RunRequest extends InferRequest {
  sizes: Record<string, number>;
  seed: number;
}

export interface OutputSummary extends TensorInfo {
  size: number;
  firstValues: number[];
  min: number;
  mean: number;
  max: number;
}

export interface RunResult {
  outputs: OutputSummary[];
  drawnWeightCount: number;
  forwardMs: number;
}

export interface Failure {
  kind: 'failed';
  message: string;
  diagnostic?: Diagnostic;
  printed?: string;
}

export type Reply<T> = { kind: 'done'; value: T } | Failure;

export type Request = ({ kind: 'infer' } & InferRequest) | ({ kind: 'run' } & RunRequest);

export interface Results {
  infer: Report;
  run: RunResult;
}
