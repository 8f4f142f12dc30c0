// Only a window of a tensor is on show, and a box for each axis moves it.
import { element, type Child } from '../dom';
import { labelled } from './labelled';

/** How far apart the neighbours along each axis are. */
export function stridesOf(shape: readonly number[]): number[] {
  return shape.map((_, axis) => shape.slice(axis + 1).reduce((product, dim) => product * dim, 1));
}

export interface WindowPlace {
  /** The first index on each axis. */
  start: number[];
  /** The position of that corner among the values. */
  offset: number;
}

/** `extents` says how many indices of each axis fit in the window. */
export function windowView(
  shape: readonly number[],
  extents: readonly number[],
  draw: (place: WindowPlace) => Child[],
): HTMLElement {
  const start = shape.map(() => 0);
  const strides = stridesOf(shape);
  const body = element('div');
  const redraw = () => {
    const offset = start.reduce((sum, index, axis) => sum + index * (strides[axis] ?? 0), 0);
    body.replaceChildren(...draw({ start, offset }));
  };
  const pickers = shape.flatMap((dim, axis) => {
    const extent = extents[axis] ?? 1;
    if (dim <= extent) return [];
    const box = element('input', { type: 'number', min: '0', max: `${dim - 1}`, value: '0' });
    box.oninput = () => {
      start[axis] = Math.min(Math.max(Math.floor(box.valueAsNumber) || 0, 0), dim - 1);
      redraw();
    };
    return [labelled(`Axis ${axis} ${extent > 1 ? 'from' : 'at'}`, box)];
  });
  redraw();
  const controls = element('div', { className: 'pickers' }, ...pickers);
  return element('div', { className: 'window' }, body, controls);
}

/** The indices from `start` on that fit in the window. */
export function indicesFrom(start: number, extent: number, dim: number): number[] {
  return Array.from({ length: Math.min(extent, dim - start) }, (_, i) => start + i);
}
