import type { Values } from '../../engine/run_types';
import { button, element } from '../dom';
import { shapeView } from '../shape';
import { countText, valueText } from '../text';
import { barsView } from './bars';
import { featureMapsView, hasMaps } from './feature_maps';
import { numbersView } from './numbers';

type Display = 'Top classes' | 'Feature maps' | 'Numbers';

/** What stays from one run to the next. */
export interface CardSettings {
  classNames: readonly string[];
  /** What the visitor chose, by tensor. */
  displays: Map<string, Display>;
}

/** A tensor with no more values is best seen as numbers. */
const FEW_VALUES = 64;

function topClassesView({ name, shape, top, values, min }: Values, names: readonly string[]) {
  const floor = Math.min(min, 0);
  const best = values[top[0] ?? 0] ?? 0;
  const bars = top.map((position) => {
    const score = values[position] ?? NaN;
    const label = names.length === shape[1] ? names[position] : undefined;
    const length = (score - floor) / (best - floor) || 0;
    return { label: label ?? `class ${position}`, figure: valueText(score), length };
  });
  const note = (shape[0] ?? 1) > 1 ? element('p', { className: 'hint' }, 'Of the first row.') : '';
  return element('div', {}, barsView(`Top classes of ${name}`, bars), note);
}

/** The most telling first. */
function displaysOf(tensor: Values, { classNames }: CardSettings): Display[] {
  const pictures: Display[] = [];
  if (tensor.top.length > 0) pictures.push('Top classes');
  if (hasMaps(tensor)) pictures.push('Feature maps');
  const classes = tensor.top.length > 0 ? (tensor.shape[1] ?? 0) : 0;
  const isClassifier = classes >= 10 || (classes > 0 && classes === classNames.length);
  return isClassifier || tensor.values.length > FEW_VALUES
    ? [...pictures, 'Numbers']
    : ['Numbers', ...pictures];
}

function figuresText({ values, min, mean, max, nonFiniteCount }: Values): string {
  const range = `min ${valueText(min)} · mean ${valueText(mean)} · max ${valueText(max)}`;
  if (nonFiniteCount === values.length) return values.length ? 'No value is finite.' : 'Empty.';
  return nonFiniteCount ? `${range} · ${countText(nonFiniteCount)} not finite` : range;
}

export function tensorCard(tensor: Values, settings: CardSettings): HTMLElement {
  const { name, shape, dtype, values } = tensor;
  const views = {
    'Top classes': () => topClassesView(tensor, settings.classNames),
    'Feature maps': () => featureMapsView(tensor),
    Numbers: () => numbersView(tensor),
  };
  const displays = values.length > 0 ? displaysOf(tensor, settings) : [];
  const body = element('div');
  const show = (display: Display) => {
    for (const each of switches) each.ariaPressed = String(each.textContent === display);
    body.replaceChildren(views[display]());
  };
  const switches = displays.map((display) =>
    button([display], () => {
      settings.displays.set(name, display);
      show(display);
    }),
  );
  const first = displays.find((display) => display === settings.displays.get(name)) ?? displays[0];
  if (first) show(first);
  const title = [element('code', {}, name), shapeView(shape), element('small', {}, dtype)];
  return element(
    'div',
    { className: 'tensor-card', role: 'group', ariaLabel: name },
    element(
      'div',
      { className: 'heading' },
      element('span', { className: 'title' }, ...title),
      element('span', { className: 'switches', hidden: switches.length < 2 }, ...switches),
    ),
    body,
    element('p', { className: 'hint figures' }, figuresText(tensor)),
  );
}
