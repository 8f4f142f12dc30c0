import type { Reply, Request, Results } from './protocol';

/** How long a newer request waits for the one in progress, before the worker is replaced. */
const PATIENCE_MS = 1000;

interface Job {
  request: Request;
  settle: (reply: Reply<never> | undefined) => void;
}

/** Does one request at a time in a worker. Only the newest request is answered. */
export class Engine {
  #worker: Worker | undefined;
  #running: Job | undefined;
  #waiting: Job | undefined;
  #deadline: number | undefined;

  /** Resolves to undefined if a newer request, or `stop`, came first. */
  ask<R extends Request>(request: R): Promise<Reply<Results[R['kind']]> | undefined> {
    return new Promise((settle) => {
      this.#running?.settle(undefined);
      this.#waiting?.settle(undefined);
      this.#waiting = { request, settle };
      if (this.#running) {
        this.#deadline ??= setTimeout(() => {
          this.stop();
        }, PATIENCE_MS);
      } else {
        this.#finish(undefined);
      }
    });
  }

  /** Abandons the request in progress. */
  stop(): void {
    this.#replaceWorker(undefined);
  }

  #replaceWorker(reply: Reply<never> | undefined): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#finish(reply);
  }

  #finish(reply: Reply<never> | undefined): void {
    clearTimeout(this.#deadline);
    this.#running?.settle(reply);
    this.#running = this.#waiting;
    this.#waiting = this.#deadline = undefined;
    if (this.#running) (this.#worker ??= this.#startWorker()).postMessage(this.#running.request);
  }

  #startWorker(): Worker {
    const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
    worker.addEventListener('message', (event: MessageEvent<Reply<never>>) => {
      this.#finish(event.data);
    });
    worker.addEventListener('error', () => {
      this.#replaceWorker({ kind: 'failed', message: 'The worker did not start. Try reloading.' });
    });
    return worker;
  }
}
