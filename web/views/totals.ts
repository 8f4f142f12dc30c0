import type { Report } from 'shapewright';
import { element } from './dom';
import { byteText, countText, roundedCount } from './text';

export { default as styles } from './totals.css?inline';

/** What the whole network costs. */
export class TotalsView {
  readonly element = element('dl', { className: 'totals' });

  show({ totals, layers }: Report): void {
    const { parameters, multiply_adds, peak_activation_bytes: peak } = totals;
    const figures = [
      ['Layers', countText(layers.length), countText(layers.length)],
      ['Parameters', roundedCount(parameters), countText(parameters)],
      ['Multiply-adds', roundedCount(multiply_adds), countText(multiply_adds)],
      ['Peak memory', byteText(peak), `${countText(peak)} bytes of activations`],
    ] as const;
    this.element.replaceChildren(
      ...figures.map(([term, figure, title]) =>
        element('div', { title }, element('dt', {}, term), element('dd', {}, figure)),
      ),
    );
  }
}
