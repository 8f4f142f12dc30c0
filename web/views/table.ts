import type { Dim, Report } from 'shapewright';
import { element, type Child } from './dom';
import { faultsOf, networkOf, type Fault, type NetworkNode } from './nodes';
import { shapeView } from './shape';
import { countText, dtypeNote, shapeText } from './text';

export { default as styles } from './table.css?inline';

const ROW_HEIGHT = 28;
/** Rows are made only near the view, so that a keystroke costs the same in any network. */
const SPARE_ROWS = 12;
const WIDEST_COLUMN = 56;
const KEY_STEPS: Partial<Record<string, number>> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity,
};

interface Column {
  heading: string;
  className: string;
  text: (node: NetworkNode) => string;
  view?: (node: NetworkNode) => Child[];
}

const count = (value?: Dim | null) => (value === undefined || value === 0 ? '' : countText(value));

const COLUMNS: Column[] = [
  { heading: 'Layer', className: 'name', text: ({ name }) => name },
  { heading: 'Operator', className: 'hint', text: ({ title }) => title },
  {
    heading: 'Output shape',
    className: '',
    text: ({ outputs }) => outputs.map((t) => shapeText(t.shape) + dtypeNote(t.dtype)).join(' '),
    view: ({ outputs }) =>
      outputs.flatMap((t, i) => [i ? ' ' : '', shapeView(t.shape), dtypeNote(t.dtype)]),
  },
  { heading: 'Parameters', className: 'count', text: ({ layer }) => count(layer?.parameters) },
  { heading: 'Multiply-adds', className: 'count', text: (n) => count(n.layer?.multiply_adds) },
];

/** One row for each input and layer. It scrolls: give it a `height` or a `max-height`. */
export class LayerTable {
  readonly element = element('div', { className: 'layer-table' });
  readonly #headings = COLUMNS.map(({ heading, className }) =>
    element('th', { scope: 'col', className }, heading),
  );
  readonly #body = element('tbody');
  readonly #table = element(
    'table',
    { role: 'grid', ariaLabel: 'Layers', tabIndex: 0 },
    element('thead', {}, element('tr', { ariaRowIndex: '1' }, ...this.#headings)),
    this.#body,
  );
  readonly #onSelect: ((key: string) => void) | undefined;
  #nodes: NetworkNode[] = [];
  #faults = new Map<string, Fault>();
  #selected: string | undefined;
  #view = { top: 0, height: 20 * ROW_HEIGHT };

  constructor({ onSelect }: { onSelect?: (key: string) => void } = {}) {
    this.#onSelect = onSelect;
    this.element.append(this.#table);
    const follow = () => {
      if (this.element.clientHeight === 0) return;
      this.#view = { top: this.element.scrollTop, height: this.element.clientHeight };
      this.#draw();
    };
    this.element.addEventListener('scroll', follow, { passive: true });
    new ResizeObserver(() => requestAnimationFrame(follow)).observe(this.element);
    this.#table.addEventListener('keydown', (event) => {
      const step = KEY_STEPS[event.key];
      if (step === undefined) return;
      event.preventDefault();
      this.#choose(Math.max(0, Math.min(this.#nodes.length - 1, this.#selectedRow() + step)));
    });
  }

  show(report: Report): void {
    this.#nodes = networkOf(report).nodes;
    this.#faults = faultsOf(report);
    this.#table.ariaRowCount = String(this.#nodes.length + 1);
    COLUMNS.forEach(({ heading, text }, column) => {
      const longest = this.#nodes.reduce((most, node) => Math.max(most, text(node).length), 0);
      const width = Math.min(Math.max(longest, heading.length), WIDEST_COLUMN);
      this.#headings[column]?.style.setProperty('--characters', String(width));
    });
    this.#draw();
  }

  /** Ahead of another network. */
  reset(): void {
    this.#view.top = this.element.scrollTop = 0;
  }

  select(key: string | undefined): void {
    this.#selected = key;
    const row = this.#selectedRow();
    if (row >= 0) {
      const { scrollTop, clientHeight } = this.element;
      const lowest = (row + 2) * ROW_HEIGHT - clientHeight;
      this.#view.top = Math.min(row * ROW_HEIGHT, Math.max(lowest, scrollTop));
    }
    this.#draw();
    this.element.scrollTop = this.#view.top;
  }

  #selectedRow(): number {
    return this.#nodes.findIndex(({ key }) => key === this.#selected);
  }

  #choose(row: number): void {
    const node = this.#nodes[row];
    if (!node) return;
    this.select(node.key);
    this.#onSelect?.(node.key);
  }

  #draw(): void {
    const total = this.#nodes.length;
    const length = Math.ceil(this.#view.height / ROW_HEIGHT) + 2 * SPARE_ROWS;
    const wanted = Math.floor(this.#view.top / ROW_HEIGHT) - SPARE_ROWS;
    const first = Math.max(0, Math.min(wanted, total - length));
    const rows = this.#nodes.slice(first, first + length).map((n, i) => this.#row(n, first + i));
    this.#body.style.setProperty('--above', `${first * ROW_HEIGHT}px`);
    this.#body.style.setProperty('--below', `${(total - first - rows.length) * ROW_HEIGHT}px`);
    this.#body.replaceChildren(...rows);
    this.#table.ariaActiveDescendantElement = this.#body.querySelector('[aria-selected=true]');
  }

  #row(node: NetworkNode, row: number): HTMLElement {
    const cells = COLUMNS.map(({ className, text, view }, column) => {
      const whole = text(node);
      const cell = element(column ? 'td' : 'th', { className }, ...(view?.(node) ?? [whole]));
      if (column === 0) cell.scope = 'row';
      if (whole.length > WIDEST_COLUMN) cell.title = whole;
      return cell;
    });
    const properties = {
      className: this.#faults.get(node.name) ?? '',
      ariaRowIndex: String(row + 2),
      ariaSelected: String(node.key === this.#selected),
      onclick: () => {
        this.#choose(row);
      },
    };
    return element('tr', properties, ...cells);
  }
}
