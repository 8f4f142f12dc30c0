import type { Dim } from 'shapewright';
import { element } from './dom';

/** Dims that are not numbers stand out. */
export function shapeView(shape: readonly Dim[] | null): HTMLElement {
  if (shape === null) return element('span', { className: 'shape' }, '?');
  const view = element('span', { className: 'shape' }, '(');
  shape.forEach((dim, axis) => {
    view.append(axis ? ', ' : '', typeof dim === 'number' ? String(dim) : element('var', {}, dim));
  });
  view.append(shape.length === 1 ? ',)' : ')');
  return view;
}
