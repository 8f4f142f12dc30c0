import { element } from '../dom';

export interface Bar {
  label: string;
  figure: string;
  /** From 0 to 1. */
  length: number;
}

export function barsView(name: string, bars: readonly Bar[]): HTMLElement {
  const rows = bars.map(({ label, figure, length }) => {
    const bar = element('span');
    bar.style.width = `${100 * length}%`;
    return element(
      'li',
      {},
      element('code', { title: label }, label),
      element('span', { className: 'bar' }, bar),
      element('span', { className: 'figure' }, figure),
    );
  });
  return element('ol', { className: 'bars', ariaLabel: name }, ...rows);
}
