// The questions that a page can ask the core. `Channel.ask` takes its types from here.
import type { Report, ReportedTensor, SizeRange, Story, ValidSizes } from 'shapewright';
import { inferBriefly, inferForPage, pick, resolve, withParts } from './models';
import type { Subject, Task } from './protocol';
import { run } from './run';

/** Far above real networks. Receiving more would stall the page. */
const MAX_LAYERS = 20_000;

/** What holds before the named sizes get values. */
export interface Symbolic extends Pick<Report, 'symbols' | 'requires_in_words'> {
  inputs: ReportedTensor[];
}

export interface Inference {
  report: Report;
  symbolic: Symbolic;
}

async function infer(subject: Subject, task: Task): Promise<Inference> {
  const { model, shapes, sizes, general } = await resolve(subject, task);
  const { layers, tensors, symbols, requires_in_words } = general;
  if (layers.length > MAX_LAYERS) {
    const counts = `${layers.length} layers, and a page shows at most ${MAX_LAYERS}`;
    throw new RangeError(`This network has ${counts}. The command line takes more.`);
  }
  const hasSizes = Object.keys(sizes).length > 0;
  const inputs = tensors.filter(({ kind }) => kind === 'input');
  return {
    report: hasSizes ? await withParts(() => inferForPage(model, { shapes, sizes })) : general,
    symbolic: { inputs, symbols, requires_in_words },
  };
}

async function why(request: Subject & { tensor: string }, task: Task): Promise<Story> {
  const { model, shapes, sizes } = await resolve(request, task);
  return withParts(() => model.why(request.tensor, shapes, { sizes }));
}

async function validSizes(
  request: Subject & { name: string; range: SizeRange },
  task: Task,
): Promise<ValidSizes> {
  const { model, shapes, sizes } = await resolve(request, task);
  const { name, range } = request;
  const found = model.validSizes(name, range, shapes, { sizes });
  if (found.valid.length > 0 || found.below !== null || found.above !== null) return found;
  // Another size is at fault, so this one is judged alone.
  return model.validSizes(name, range, shapes, { sizes: pick(sizes, [name]) });
}

export const handlers = { infer, inferBriefly, why, validSizes, run };
