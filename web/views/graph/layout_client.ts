import { startWorker } from '../../engine/start_worker';
import type { Layout, LayoutRequest } from './layout';
import workerUrl from './layout_worker?worker&url';

const PATIENCE_MS = 10_000;

let started: Promise<Worker | undefined> | undefined;
let queue: Promise<unknown> = Promise.resolve();

async function ask(request: LayoutRequest): Promise<Layout> {
  const worker = await (started ??= startWorker(workerUrl));
  if (!worker) return (await import('./layout')).layOut(request);
  return new Promise((resolve, reject) => {
    const giveUp = (event?: Event) => {
      event?.preventDefault();
      clearTimeout(timer);
      worker.terminate();
      started = undefined;
      reject(new Error('This graph is too tangled to draw. The table lists its layers.'));
    };
    const timer = setTimeout(giveUp, PATIENCE_MS);
    worker.onerror = giveUp;
    worker.onmessage = ({ data }: MessageEvent<Layout>) => {
      clearTimeout(timer);
      resolve(data);
    };
    worker.postMessage(request);
  });
}

/** All graphs of a page take turns in one worker. Undefined if it is not wanted at its turn. */
export function requestLayout(
  request: LayoutRequest,
  isWanted: () => boolean,
): Promise<Layout | undefined> {
  const answer = queue.then(() => (isWanted() ? ask(request) : undefined));
  queue = answer.catch(() => undefined);
  return answer;
}
