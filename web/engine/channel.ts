import { submit } from './connection';
import type { handlers } from './handlers';
import type { Progress, Reply } from './protocol';

type Handlers = typeof handlers;
export type Kind = keyof Handlers;
export type RequestOf<K extends Kind> = Parameters<Handlers[K]>[0];
export type ResultOf<K extends Kind> = Awaited<ReturnType<Handlers[K]>>;

interface Question {
  kind: Kind;
  request: unknown;
  onProgress: ((progress: Progress) => void) | undefined;
  settle: (reply: Reply<never> | undefined) => void;
}

/** Asks the core one question at a time, and answers only the newest. All share one worker. */
export class Channel {
  #newest: Question | undefined;
  #cancelSubmitted: (() => void) | undefined;

  /** Resolves to undefined if a newer question, or `cancel`, came first. */
  ask<K extends Kind>(
    kind: K,
    request: RequestOf<K>,
    onProgress?: (progress: Progress) => void,
  ): Promise<Reply<ResultOf<K>> | undefined> {
    this.cancel();
    return new Promise((settle) => {
      this.#newest = { kind, request, onProgress, settle };
      if (!this.#cancelSubmitted) this.#submit(this.#newest);
    });
  }

  cancel(): void {
    this.#newest?.settle(undefined);
    this.#newest = undefined;
    this.#cancelSubmitted?.();
  }

  #submit(question: Question): void {
    this.#cancelSubmitted = submit({
      kind: question.kind,
      request: question.request,
      onProgress: (progress) => {
        if (this.#newest === question) question.onProgress?.(progress);
      },
      onFinish: (reply) => {
        this.#cancelSubmitted = undefined;
        if (this.#newest === question) this.#newest = undefined;
        question.settle(reply as Reply<never> | undefined);
        if (this.#newest) this.#submit(this.#newest);
      },
    });
  }
}
