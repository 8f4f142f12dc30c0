import { load, loadExecutor, ShapewrightError, toNumbers } from 'shapewright';
import type { Executor, Model, Report, Tensor } from 'shapewright';
import type {
  InferRequest,
  OutputSummary,
  Reply,
  Request,
  RunRequest,
  RunResult,
  Source,
} from './protocol';

const SHOWN_VALUES = 12;

let loaded: { version: number; model: Model } | undefined;
let bound: { key: string; executor: Executor } | undefined;

async function modelOf({ version, model, params }: Source): Promise<Model> {
  if (loaded?.version !== version) loaded = { version, model: await load(model, { params }) };
  return loaded.model;
}

function hasCode(error: unknown, code: string): boolean {
  return error instanceof ShapewrightError && error.code === code;
}

function inferKnownInputs(model: Model, shapes: Record<string, string>): Report {
  try {
    return model.infer(shapes);
  } catch (error) {
    if (!hasCode(error, 'unknown-tensor')) throw error;
    // An edit has renamed or removed an input.
    const names = new Set(model.infer().tensors.map(({ name }) => name));
    return model.infer(Object.fromEntries(Object.entries(shapes).filter(([n]) => names.has(n))));
  }
}

async function infer({ source, shapes }: InferRequest): Promise<Report> {
  const model = await modelOf(source);
  try {
    return inferKnownInputs(model, shapes);
  } catch (error) {
    if (!hasCode(error, 'no-executor')) throw error;
    await loadExecutor();
    return inferKnownInputs(model, shapes);
  }
}

function summarize([name, tensor]: [string, Tensor]): OutputSummary {
  const values = toNumbers(tensor);
  return {
    name,
    shape: tensor.shape,
    dtype: tensor.dtype,
    size: values.length,
    firstValues: [...values.subarray(0, SHOWN_VALUES)],
    min: values.reduce((a, b) => Math.min(a, b), Infinity),
    mean: values.reduce((a, b) => a + b, 0) / values.length,
    max: values.reduce((a, b) => Math.max(a, b), -Infinity),
  };
}

async function run({ source, ...options }: RunRequest): Promise<RunResult> {
  const key = JSON.stringify([source.version, options]);
  if (bound?.key !== key) bound = { key, executor: await (await modelOf(source)).bind(options) };
  const start = performance.now();
  const outputs = await bound.executor.forward();
  return {
    forwardMs: performance.now() - start,
    outputs: Object.entries(outputs).map(summarize),
    drawnWeightCount: bound.executor.drawnWeights.length,
  };
}

async function answer(request: Request): Promise<Reply<Report | RunResult>> {
  try {
    return {
      kind: 'done',
      value: await (request.kind === 'infer' ? infer(request) : run(request)),
    };
  } catch (error) {
    if (error instanceof ShapewrightError) {
      const { message, diagnostic, printed } = error;
      return { kind: 'failed', message, diagnostic, printed };
    }
    loaded = bound = undefined;
    return { kind: 'failed', message: error instanceof Error ? error.message : String(error) };
  }
}

addEventListener('message', (event: MessageEvent<Request>) => {
  void answer(event.data).then((reply) => {
    postMessage(reply);
  });
});
