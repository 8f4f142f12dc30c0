import type { Dim, Layer, Report } from 'shapewright';
import { element, type Child } from './dom';
import { shapeView } from './shape_view';
import { countText, plural } from './text';

/** Above the largest real networks, and few enough to lay out without a long pause. */
const MAX_ROWS = 3000;

function totalsView({ totals, layers }: Report): HTMLElement {
  const figures: [string, string][] = [
    ['Layers', countText(layers.length)],
    ['Parameters', countText(totals.parameters)],
    ['Multiply-adds', countText(totals.multiply_adds)],
    ['Peak activations, bytes', countText(totals.peak_activation_bytes)],
  ];
  const items = figures.map(([term, figure]) =>
    element('div', {}, element('dt', {}, term), element('dd', { title: figure }, figure)),
  );
  return element('dl', { className: 'totals' }, ...items);
}

function requirementsView({ requires_in_words }: Report): Child {
  const items = requires_in_words.map((words) => element('li', {}, words));
  if (items.length === 0) return '';
  return element(
    'div',
    { className: 'card' },
    element('h2', {}, 'Sizes that fit'),
    element('ul', {}, ...items),
  );
}

function countCell(count: Dim | null): HTMLElement {
  const text = count === 0 ? '' : countText(count);
  return element('td', { className: 'count', title: text }, text);
}

function rowView(report: Report, layer: Layer): HTMLElement {
  const shapes = layer.outputs.map((position) => report.tensors[position]?.shape ?? null);
  const isAtFault = report.errors.some(({ node }) => node === layer.name);
  return element(
    'tr',
    { className: isAtFault ? 'at-fault' : '' },
    element('th', { scope: 'row' }, layer.name),
    element('td', { className: 'operator' }, layer.op),
    element('td', {}, ...shapes.map(shapeView)),
    countCell(layer.parameters),
    countCell(layer.multiply_adds),
  );
}

export function layersView(report: Report): Child[] {
  const headings = ['Layer', 'Operator', 'Output shape', 'Parameters', 'Multiply-adds'].map(
    (text, column) => element('th', { scope: 'col', className: column > 2 ? 'count' : '' }, text),
  );
  const rows = report.layers.slice(0, MAX_ROWS).map((layer) => rowView(report, layer));
  const table = element(
    'table',
    {},
    element('thead', {}, element('tr', {}, ...headings)),
    element('tbody', {}, ...rows),
  );
  const leftOut = report.layers.length - rows.length;
  return [
    totalsView(report),
    requirementsView(report),
    element(
      'div',
      { className: 'scroller', tabIndex: 0, role: 'group', ariaLabel: 'Table' },
      table,
    ),
    leftOut > 0 ? element('p', { className: 'hint' }, `And ${plural(leftOut, 'more layer')}.`) : '',
  ];
}
