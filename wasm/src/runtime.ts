// The one place that calls into WebAssembly and owns its objects.
import { ShapewrightError } from './error.js';
import { startInferModule, startRunModule } from './modules.js';
import type { InferModule, NativeExecutor, NativeModel, Outcome, RunModule } from './native.js';
import { Pool } from './pool.js';
import type { Diagnostic } from './report.js';

export const models = new Pool<NativeModel>();
export const executors = new Pool<NativeExecutor>();

// The module that runs networks can also infer, so once loaded it takes the other's place.
let current: InferModule | RunModule | undefined;
let inferReady: Promise<void> | undefined;
let runReady: Promise<RunModule> | undefined;

/** Resolves once `inferModule` may be called. A failed download is tried again on the next call. */
export async function prepareToInfer(): Promise<void> {
  if (current) return;
  inferReady ??= startInferModule()
    .then((module) => void (current ??= module))
    .finally(() => (inferReady = undefined));
  await inferReady;
}

export function inferModule(): InferModule {
  if (current) return current;
  throw new Error('WebAssembly was stopped by an earlier fault; call load() to start it again');
}

export function startedRunModule(): RunModule | undefined {
  return current && 'bind' in current ? current : undefined;
}

export function runModule(): Promise<RunModule> {
  runReady ??= startRunModule().then(
    (module) => {
      models.abandon();
      current = module;
      return module;
    },
    (error: unknown) => {
      runReady = undefined;
      throw error;
    },
  );
  return runReady;
}

/** Returns the value of a call into WebAssembly, or throws its failure. */
export function call<T>(action: () => Outcome<T>): T {
  let outcome;
  try {
    outcome = action();
  } catch (error) {
    if (error instanceof ShapewrightError) throw error;
    // A trap or an exhausted stack leaves the module's memory in no known state.
    models.abandon();
    executors.abandon();
    current = runReady = undefined;
    throw error;
  }
  if ('value' in outcome) return outcome.value;
  const { message, diagnostic, ...details } = outcome.failure;
  throw new ShapewrightError(message, JSON.parse(diagnostic) as Diagnostic, details);
}

/** Runs `action`, and once more with the pools emptied if memory ran out. */
export function withMemory<T>(action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof ShapewrightError) || error.code !== 'out-of-memory') throw error;
    if (![executors.clear(), models.clear()].includes(true)) throw error;
    return action();
  }
}
