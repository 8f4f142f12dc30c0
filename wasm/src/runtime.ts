// The one place that calls into WebAssembly and owns its objects.
import { ShapewrightError } from './error.js';
import { Instance, textOf, type Answer, type Argument } from './instance.js';
import type { Part } from './parts.js';
import { Pool } from './pool.js';

let instance = new Instance();

const release = (address: number) => void call('Release', address);
export const models = new Pool(release);
export const executors = new Pool(release);

export const hasPart = (part: Part): boolean => instance.has(part);

/** The models that were opened before the executor came have scripts that cannot run arrays. */
let areModelsRenewed = false;

export async function loadPart(part: Part): Promise<void> {
  await instance.load(part);
  if (areModelsRenewed || !hasPart('executor')) return;
  areModelsRenewed = true;
  models.clear();
}

export function call(name: string, ...args: Argument[]): Answer {
  if (!hasPart('core')) {
    throw new Error('WebAssembly was stopped by an earlier fault; call load() to start it again');
  }
  try {
    return instance.call(name, ...args);
  } catch (error) {
    if (error instanceof ShapewrightError) throw error;
    // A trap or an exhausted stack leaves the program's memory in no known state.
    models.abandon();
    executors.abandon();
    instance = new Instance();
    areModelsRenewed = false;
    throw error;
  }
}

export const jsonOf = (answer: Answer): unknown => JSON.parse(textOf(answer));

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
