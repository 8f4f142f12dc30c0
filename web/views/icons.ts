import { button, svgElement } from './dom';

/** Strokes on a grid of 16. */
const PATHS = {
  plus: 'M8 3v10M3 8h10',
  minus: 'M3 8h10',
  close: 'M4 4l8 8M12 4l-8 8',
  fit: 'M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10',
  expand: 'M5 5.5l3-3 3 3M5 10.5l3 3 3-3',
  collapse: 'M5 3l3 3 3-3M5 13l3-3 3 3',
  download: 'M8 2.5v8M5 7.5l3 3 3-3M3 13.5h10',
  folder: 'M2 3.5h4l1.5 2H14v7.5H2z',
  grid: 'M2.5 2.5h4v4h-4zM9.5 2.5h4v4h-4zM2.5 9.5h4v4h-4zM9.5 9.5h4v4h-4z',
  link: 'M6.5 9.5l3-3M7.5 4.5l1-1a2.8 2.8 0 014 4l-1 1M8.5 11.5l-1 1a2.8 2.8 0 01-4-4l1-1',
  book: 'M8 4.5C7 3.3 5 3 2 3v9.5c3 0 5 .3 6 1 1-.7 3-1 6-1V3c-3 0-5 .3-6 1.5v9',
  contrast: 'M8 2a6 6 0 100 12A6 6 0 008 2v12M8 5h5M8 8h6M8 11h5',
};

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): SVGElement {
  const attributes = { class: 'icon', viewBox: '0 0 16 16', 'aria-hidden': 'true' };
  return svgElement('svg', attributes, svgElement('path', { d: PATHS[name] }));
}

export function iconButton(name: IconName, label: string, onclick: () => void): HTMLButtonElement {
  const made = button([icon(name)], onclick, 'quiet square');
  return Object.assign(made, { ariaLabel: label, title: label });
}
