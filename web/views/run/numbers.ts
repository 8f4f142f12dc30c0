import type { Values } from '../../engine/run_types';
import { element } from '../dom';
import { valueText } from '../text';
import { indicesFrom, windowView } from './window';

const ROWS = 8;
const COLUMNS = 16;

/** The last two axes as a table. */
export function numbersView({ name, shape, values }: Values): HTMLElement {
  const [rowCount = 1, columnCount = 1] = [shape.at(-2), shape.at(-1)];
  const extents = shape.map((_, axis) => [COLUMNS, ROWS][shape.length - 1 - axis] ?? 1);
  return windowView(shape, extents, ({ start, offset }) => {
    const columns = indicesFrom(start.at(-1) ?? 0, COLUMNS, columnCount);
    const rows = indicesFrom(start.at(-2) ?? 0, ROWS, rowCount).map((row, i) => {
      const cells = columns.map((_, j) =>
        element('td', {}, valueText(values[offset + i * columnCount + j] ?? NaN)),
      );
      return element('tr', {}, element('th', { scope: 'row' }, String(row)), ...cells);
    });
    const headings = columns.map((column) => element('th', { scope: 'col' }, String(column)));
    const head = element('thead', {}, element('tr', {}, element('td'), ...headings));
    const table = element('table', {}, head, element('tbody', {}, ...rows));
    const scroller = { className: 'numbers', tabIndex: 0, role: 'group' };
    return [element('div', { ...scroller, ariaLabel: `Numbers of ${name}` }, table)];
  });
}
