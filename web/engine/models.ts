// Opens models and infers them, and remembers the last few.
import { INTERACTIVE_LIMITS, load, loadExecutor, loadExtras, ShapewrightError } from 'shapewright';
import type { Model, Report } from 'shapewright';
import type { Given, Source, Subject, Task } from './protocol';

const KEPT_MODELS = 4;

/** A subject without the names that its model lacks. */
export interface Resolved extends Given {
  model: Model;
  /** With the named sizes left as names, unless the script cannot run without their values. */
  general: Report;
}

interface Opened {
  model: Model;
  /** For the shapes that were last asked, so that a slider costs one inference and not two. */
  last?: { key: string; shapes: Given['shapes']; general: Report };
}

/** By source, least recently used first. */
const opened = new Map<number, Opened>();

export function forgetModels(): void {
  opened.clear();
}

function hasCode(error: unknown, code: string): boolean {
  return error instanceof ShapewrightError && error.code === code;
}

export function pick<T>(record: Record<string, T>, names: readonly string[]): Record<string, T> {
  return Object.fromEntries(Object.entries(record).filter(([name]) => names.includes(name)));
}

async function open({ id, model, ...options }: Source): Promise<Opened> {
  const entry = opened.get(id) ?? {
    model: await load(model, { ...options, limits: INTERACTIVE_LIMITS, lazy: true }),
  };
  opened.delete(id);
  opened.set(id, entry);
  for (const oldest of [...opened.keys()].slice(0, -KEPT_MODELS)) opened.delete(oldest);
  return entry;
}

export function inferForPage(model: Model, { shapes, sizes }: Given): Report {
  return model.infer(shapes, { sizes, lines: true, markOpen: true, attributes: true });
}

/** Does `work` again whenever it asks for a part of the core that has not been fetched. */
export async function withParts<T>(work: () => T, lazy = true): Promise<T> {
  try {
    return work();
  } catch (error) {
    if (hasCode(error, 'no-extras')) await loadExtras();
    else if (hasCode(error, 'no-executor')) await loadExecutor({ lazy });
    else throw error;
    return withParts(work, lazy && !hasCode(error, 'no-executor'));
  }
}

function inferKnownInputs(model: Model, { shapes, sizes }: Given) {
  try {
    return { shapes, general: inferForPage(model, { shapes, sizes }) };
  } catch (error) {
    if (!hasCode(error, 'unknown-tensor')) throw error;
    // An edit has renamed or removed an input.
    const names = model.infer({}, { sizes }).tensors.map(({ name }) => name);
    const known = pick(shapes, names);
    return { shapes: known, general: inferForPage(model, { shapes: known, sizes }) };
  }
}

function resolveOpened(entry: Opened, given: Given): Resolved {
  const { model } = entry;
  const key = JSON.stringify(given.shapes);
  try {
    if (entry.last?.key !== key) {
      entry.last = { key, ...inferKnownInputs(model, { shapes: given.shapes, sizes: {} }) };
    }
  } catch (error) {
    const isOfScript = error instanceof ShapewrightError && error.code !== 'no-extras';
    if (!isOfScript || Object.keys(given.sizes).length === 0) throw error;
    // A script that says `range(T)` runs only once T has a value.
    const { shapes, general } = inferKnownInputs(model, given);
    const symbols = [...Object.keys(given.sizes), ...general.symbols];
    return { model, shapes, sizes: given.sizes, general: { ...general, symbols } };
  }
  const { shapes, general } = entry.last;
  return { model, shapes, sizes: pick(given.sizes, general.symbols), general };
}

/** Undefined where an edit has taken away an input that is given, which `resolve` sees to. */
export async function inferBriefly({ source, shapes, sizes }: Subject) {
  const { model } = await open(source);
  try {
    return await withParts(() => model.inferBriefly(shapes, { sizes, lines: true }));
  } catch (error) {
    if (hasCode(error, 'unknown-tensor')) return undefined;
    throw error;
  }
}

export async function resolve({ source, ...given }: Subject, task: Task): Promise<Resolved> {
  const entry = await open(source);
  task.signal.throwIfAborted();
  return withParts(() => resolveOpened(entry, given));
}
