import type { Report } from 'shapewright';
import type { RunRequest, RunResult } from '../../engine/run_types';
import { element, type Child } from '../dom';
import { plural, shapeText } from '../text';
import { barsView } from './bars';

const MAX_TIMED_LAYERS = 40;

function timeText(milliseconds: number): string {
  return `${milliseconds.toFixed(milliseconds < 100 ? 1 : 0)} ms`;
}

/** Says what was run, and above all what was made up. */
export function summaryView(request: RunRequest, result: RunResult): Child[] {
  const { inputs, drawnWeightCount, milliseconds } = result;
  const shapes = inputs.slice(0, 3).map(({ name, shape }) => `${name} ${shapeText(shape)}`);
  const noisy = inputs.filter(({ name }) => !Object.hasOwn(request.feeds, name));
  const drawn = [
    ...(drawnWeightCount > 0 ? [plural(drawnWeightCount, 'untrained weight')] : []),
    ...(noisy.length > 0 ? [plural(noisy.length, 'input')] : []),
  ];
  const verb = drawnWeightCount + noisy.length === 1 ? 'was' : 'were';
  return [
    'Ran in ',
    element('strong', {}, timeText(milliseconds)),
    shapes.length > 0 ? ` on ${shapes.join(', ')}${inputs.length > 3 ? ' and more' : ''}.` : '.',
    drawn.length > 0 ? ` ${drawn.join(' and ')} ${verb} drawn from seed ${request.seed}.` : '',
  ];
}

export function timesView({ layers }: RunResult): Child[] {
  const slowest = layers.toSorted((a, b) => b.milliseconds - a.milliseconds);
  const longest = slowest[0]?.milliseconds ?? 0;
  const bars = slowest.slice(0, MAX_TIMED_LAYERS).map(({ name, milliseconds }) => ({
    label: name,
    figure: timeText(milliseconds),
    length: milliseconds / longest || 0,
  }));
  const rest = slowest.slice(MAX_TIMED_LAYERS);
  const restTime = timeText(rest.reduce((sum, { milliseconds }) => sum + milliseconds, 0));
  const notes = [
    rest.length > 0 ? `${plural(rest.length, 'other layer')} took ${restTime}.` : '',
    'Layers that run as one count under one name.',
  ];
  return [barsView('Time per layer', bars), element('p', { className: 'hint' }, notes.join(' '))];
}

/** The options of the list of tensors. The empty value stands for the outputs. */
export function tensorOptions({ tensors }: Report): HTMLElement[] {
  const group = (label: string, kinds: string[]) => {
    const members = tensors.filter(({ kind }) => kinds.includes(kind));
    const options = members.map(({ name }) => new Option(name, name));
    return options.length > 0 ? [element('optgroup', { label }, ...options)] : [];
  };
  return [
    new Option('Outputs', ''),
    ...group('Inputs', ['input']),
    ...group('Layers', ['internal', 'output']),
    ...group('Weights', ['parameter', 'auxiliary']),
  ];
}
