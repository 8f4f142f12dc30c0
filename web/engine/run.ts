// Binds and runs a network.
import { fromNumbers, loadExecutor, ShapewrightError, toNumbers } from 'shapewright';
import type { Executor, Report, Tensor, TensorInfo } from 'shapewright';
import { readFeed, sizeOf, type Filling } from './feeds';
import { resolve, type Resolved } from './models';
import { failureOf, type Task } from './protocol';
import type { RunRequest, RunResult, Values } from './run_types';

const TOP_CLASSES = 5;
/** Where a size other than the batch has no value, the nearest to this that fits is taken. */
const MODEST_SIZE = 32;

/** One for the outputs and one for an inner tensor, so that looking inside costs Run no bind. */
const bound = new Map<boolean, { key: string; executor: Executor }>();

function inputsOf(report: Report) {
  return report.tensors.filter(({ kind }) => kind === 'input');
}

/** Puts an input's name before a failure's message. */
function blame(name: string) {
  return (error: unknown): never => {
    const { message } = error instanceof ShapewrightError ? error.diagnostic : failureOf(error);
    throw new Error(`\`${name}\`: ${message}`, { cause: error });
  };
}

async function readFeeds({ feeds }: RunRequest, report: Report): Promise<Map<string, Filling>> {
  const fillings = new Map<string, Filling>();
  for (const [name, feed] of Object.entries(feeds)) {
    const input = inputsOf(report).find((each) => each.name === name);
    if (input) fillings.set(name, await readFeed(feed, input.shape).catch(blame(name)));
  }
  return fillings;
}

/** Gives a value that fits to each size that has none. */
function settleSizes({ model, shapes, sizes, general }: Resolved): Record<string, number> {
  let settled = sizes;
  for (;;) {
    const report = settled === sizes ? general : model.infer(shapes, { sizes: settled });
    const name = report.symbols.find((symbol) => !Object.hasOwn(settled, symbol));
    if (name === undefined || report.errors.length > 0) return settled;
    const isBatch = inputsOf(report).some(({ shape }) => shape?.[0] === name);
    const near = isBatch ? 1 : MODEST_SIZE;
    const range = { from: near, to: near, near };
    const { valid, above, below } = model.validSizes(name, range, shapes, { sizes: settled });
    settled = { ...settled, [name]: valid[0] ?? above ?? below ?? near };
  }
}

async function toInput({ name, shape, dtype }: TensorInfo, { values }: Filling): Promise<Tensor> {
  const size = sizeOf(shape);
  const misfit = dtype.includes('float')
    ? undefined
    : Float64Array.from(values).find((value) => !Number.isInteger(value));
  if (misfit !== undefined)
    throw new RangeError(`\`${name}\` is ${dtype}, and ${misfit} is no integer`);
  if (values.length === size || values.length === 1) {
    const all = values.length === size ? values : new Float64Array(size).fill(values[0] ?? 0);
    return fromNumbers(all, shape, dtype).catch(blame(name));
  }
  throw new RangeError(
    `\`${name}\` is (${shape.join(', ')}), so it takes ${size} values and not ${values.length}. ` +
      'Type one value to fill it, or nested brackets to give it another shape.',
  );
}

function topPositions(shape: number[], values: Values['values']): number[] {
  const [, classes = 0, ...rest] = shape;
  if (classes < 2 || sizeOf(rest) !== 1 || values.length === 0) return [];
  const top: number[] = [];
  values.subarray(0, classes).forEach((value, position) => {
    const rank = top.findLastIndex((other) => (values[other] ?? 0) >= value) + 1;
    if (rank < TOP_CLASSES && !Number.isNaN(value)) top.splice(rank, 0, position);
    top.length = Math.min(top.length, TOP_CLASSES);
  });
  return top;
}

function summarize([name, tensor]: [string, Tensor]): Values {
  const { shape, dtype } = tensor;
  const values = (dtype === 'float32' ? tensor.data : toNumbers(tensor)) as Values['values'];
  let [min, max, sum, count] = [Infinity, -Infinity, 0, 0];
  for (let i = 0; i < values.length; i++) {
    const value = values[i] ?? NaN;
    if (!Number.isFinite(value)) continue;
    min = Math.min(min, value);
    max = Math.max(max, value);
    sum += value;
    count += 1;
  }
  const figures = { min, max, mean: sum / count, nonFiniteCount: values.length - count };
  return { name, shape, dtype, values, ...figures, top: topPositions(shape, values) };
}

async function bind(request: RunRequest, resolved: Resolved): Promise<Executor> {
  const { source, seed, tensor } = request;
  const isInner = tensor !== undefined;
  // With the outputs too, since the layers behind a tensor have a say in what is drawn.
  const outputs = isInner ? [tensor, ...resolved.general.outputs] : undefined;
  const options = { shapes: resolved.shapes, sizes: settleSizes(resolved), seed, outputs };
  const key = JSON.stringify([source.id, options]);
  const kept = bound.get(isInner);
  if (kept?.key === key) return kept.executor;
  bound.delete(isInner);
  const executor = await resolved.model.bind(options);
  bound.set(isInner, { key, executor });
  return executor;
}

export async function run(request: RunRequest, task: Task): Promise<RunResult> {
  task.report({ stage: 'Loading the executor' });
  await loadExecutor({ lazy: true });
  const fillings = await readFeeds(request, (await resolve(request, task)).general);
  const fedShapes = [...fillings].flatMap(([name, { shape }]) =>
    shape ? [[name, `(${shape.join()})`] as const] : [],
  );
  const shapes = { ...request.shapes, ...Object.fromEntries(fedShapes) };
  task.report({ stage: 'Preparing the weights' });
  const executor = await bind(request, await resolve({ ...request, shapes }, task));
  const inputs = new Map<string, Tensor>();
  for (const info of executor.inputs) {
    const filling = fillings.get(info.name);
    if (filling) inputs.set(info.name, await toInput(info, filling));
  }
  const { outputs, ...times } = await executor.profile(Object.fromEntries(inputs), {
    signal: task.signal,
    round: request.round,
    onProgress: (fraction) => {
      task.report({ stage: 'Running', fraction });
    },
  });
  const tensors = Object.entries(outputs)
    .filter(([name]) => name === (request.tensor ?? name))
    .map(summarize);
  task.transfer.push(...new Set(tensors.map(({ values }) => values.buffer)));
  const drawnWeightCount = executor.drawnWeights.length;
  return { tensors, inputs: [...executor.inputs], drawnWeightCount, ...times };
}
