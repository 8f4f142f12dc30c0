// The page's one line to the core: a worker, or the main thread where none may start.
import { failureOf } from './protocol';
import type { FromCore, Progress, Reply, ToCore } from './protocol';
import { startWorker } from './start_worker';
import workerUrl from './worker?worker&url';

/** How long a cancelled job may keep the worker busy, before the worker is replaced. */
const PATIENCE_MS = 700;

export interface Job {
  kind: string;
  request: unknown;
  onProgress(progress: Progress): void;
  /** Called once. Undefined says that the job was cancelled. */
  onFinish(reply: Reply<unknown> | undefined): void;
}

interface Pending extends Job {
  hasStarted?: boolean;
  isCancelled?: boolean;
  deadline?: number;
}

const pending = new Map<number, Pending>();
let jobCount = 0;
let port: Worker | MessagePort | undefined;
let isConnecting = false;

function post(message: ToCore): void {
  port?.postMessage(message);
}

function finish(id: number, reply: Reply<unknown> | undefined): void {
  const job = pending.get(id);
  pending.delete(id);
  clearTimeout(job?.deadline);
  job?.onFinish(reply);
}

function failAll(error: unknown): void {
  for (const id of [...pending.keys()]) finish(id, failureOf(error));
}

function dropWorker(): void {
  if (!(port instanceof Worker)) return;
  port.terminate();
  port = undefined;
}

/** A job that has not started is only waiting for another, which is not to be lost for it. */
function watchIfStuck(job: Pending): void {
  if (!job.isCancelled || !job.hasStarted || !(port instanceof Worker)) return;
  job.deadline ??= setTimeout(() => {
    dropWorker();
    for (const [id, { isCancelled }] of [...pending]) if (isCancelled) finish(id, undefined);
    void connect();
  }, PATIENCE_MS);
}

function receive({ data }: MessageEvent<FromCore>): void {
  const job = pending.get(data.id);
  if (!job) return;
  if (data.type === 'finished') {
    finish(data.id, data.reply);
  } else if (data.type === 'progress') {
    job.onProgress(data.progress);
  } else {
    job.hasStarted = true;
    watchIfStuck(job);
  }
}

async function openPort(): Promise<Worker | MessagePort> {
  const worker = await startWorker(workerUrl);
  if (worker) {
    worker.onerror = (event) => {
      event.preventDefault();
      dropWorker();
      failAll('The core has crashed. It starts again with your next change.');
    };
    return worker;
  }
  const { serve } = await import('./serve');
  const { port1, port2 } = new MessageChannel();
  serve(port2);
  return port1;
}

async function connect(): Promise<void> {
  if (isConnecting) return;
  isConnecting = true;
  try {
    port = await openPort();
  } catch (error) {
    isConnecting = false;
    failAll(error);
    return;
  }
  isConnecting = false;
  port.onmessage = receive;
  for (const [id, job] of pending) {
    job.hasStarted = false;
    post({ type: 'ask', id, kind: job.kind, request: job.request });
  }
}

/** Returns the function that cancels the job. */
export function submit(job: Job): () => void {
  const id = ++jobCount;
  const entry: Pending = { ...job };
  pending.set(id, entry);
  if (port) post({ type: 'ask', id, kind: job.kind, request: job.request });
  else void connect();
  return () => {
    if (entry.isCancelled) return;
    entry.isCancelled = true;
    if (port) {
      post({ type: 'cancel', id });
      watchIfStuck(entry);
    } else {
      finish(id, undefined);
    }
  };
}
