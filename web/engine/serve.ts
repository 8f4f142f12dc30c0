// The core's end of the line, which is the same in a worker and on the main thread.
import { ShapewrightError } from 'shapewright';
import { handlers } from './handlers';
import { forgetModels } from './models';
import { failureOf } from './protocol';
import type { FromCore, Reply, Task, ToCore } from './protocol';

export interface Port {
  onmessage: ((event: MessageEvent<ToCore>) => void) | null;
  postMessage(message: FromCore, options?: StructuredSerializeOptions): void;
}

async function answer(kind: string, request: unknown, task: Task): Promise<Reply<unknown>> {
  try {
    const handler: (request: never, task: Task) => unknown =
      handlers[kind as keyof typeof handlers];
    return { kind: 'done', value: await handler(request as never, task) };
  } catch (error) {
    if (error instanceof ShapewrightError) {
      return { ...failureOf(error), diagnostic: error.diagnostic, printed: error.printed };
    }
    // After a trap, only opening a model starts WebAssembly again.
    if (!task.signal.aborted) forgetModels();
    return failureOf(error);
  }
}

export function serve(port: Port): void {
  const running = new Map<number, AbortController>();
  port.onmessage = ({ data }) => {
    const { id } = data;
    const finish = (reply: Reply<unknown> | undefined, transfer: Transferable[] = []) => {
      if (running.delete(id)) port.postMessage({ type: 'finished', id, reply }, { transfer });
    };
    if (data.type === 'cancel') {
      // Told at once, so that a slow download is not taken for a worker that is stuck.
      running.get(id)?.abort();
      finish(undefined);
      return;
    }
    const controller = new AbortController();
    const task: Task = {
      signal: controller.signal,
      report(progress) {
        port.postMessage({ type: 'progress', id, progress });
      },
      transfer: [],
    };
    running.set(id, controller);
    port.postMessage({ type: 'started', id });
    void answer(data.kind, data.request, task).then((reply) => {
      finish(reply, task.transfer);
    });
  };
}
