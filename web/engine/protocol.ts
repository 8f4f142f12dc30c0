// What a page and the core say to each other. Each request is whole, so a worker that is stopped
// can be replaced at any time.
import type { Diagnostic } from 'shapewright';

export interface Source {
  /** Tells the worker whether it has opened this one before. */
  id: number;
  model: string | Blob;
  name?: string | undefined;
  params?: Blob | undefined;
  call?: string | undefined;
  /** Scripts that run first. */
  after?: { name: string; text: string }[] | undefined;
}

/** What the visitor has set. Names that the model lacks are passed over. */
export interface Given {
  /** As typed, by input: `N,3,?,224`. */
  shapes: Record<string, string>;
  sizes: Record<string, number>;
}

export interface Subject extends Given {
  source: Source;
}

export interface Failure {
  kind: 'failed';
  message: string;
  diagnostic?: Diagnostic;
  printed?: string;
}

export type Reply<T> = { kind: 'done'; value: T } | Failure;

export interface Progress {
  stage: string;
  /** From 0 to 1, where it is known. */
  fraction?: number;
}

/** What a handler is given beside its request. */
export interface Task {
  signal: AbortSignal;
  report(progress: Progress): void;
  /** Buffers of the result that are handed over and not copied. */
  transfer: Transferable[];
}

export type ToCore =
  { type: 'ask'; id: number; kind: string; request: unknown } | { type: 'cancel'; id: number };

export type FromCore =
  | { type: 'started'; id: number }
  | { type: 'progress'; id: number; progress: Progress }
  | { type: 'finished'; id: number; reply: Reply<unknown> | undefined };

let sourceCount = 0;

export function makeSource(model: string | Blob, rest: Omit<Source, 'id' | 'model'> = {}): Source {
  return { ...rest, id: ++sourceCount, model };
}

export function failureOf(error: unknown): Failure {
  return { kind: 'failed', message: error instanceof Error ? error.message : String(error) };
}
