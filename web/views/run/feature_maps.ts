import { channelAxis } from '../../engine/image_axes';
import type { Values } from '../../engine/run_types';
import { element } from '../dom';
import { valueText } from '../text';
import { indicesFrom, stridesOf, windowView } from './window';

const MAPS = 24;
/** A larger map is sampled. */
const MAX_SIDE = 128;

/** Red, green and blue at even steps. Lightness rises all the way, so it also reads in grey. */
const RAMP = [
  [24, 52, 28, 92, 250],
  [16, 74, 142, 200, 240],
  [60, 146, 150, 116, 130],
];
const NOT_FINITE = [255, 0, 96];

function colourOf(level: number): number[] {
  if (!Number.isFinite(level)) return NOT_FINITE;
  return RAMP.map((stops) => {
    const place = level * (stops.length - 1);
    const [low = 0, high = low] = stops.slice(Math.floor(place));
    return low + (high - low) * (place % 1);
  });
}

interface Plane {
  height: number;
  width: number;
  at(row: number, column: number): number;
}

function mapView(plane: Plane, caption: string): HTMLElement {
  const [height, width] = [Math.min(plane.height, MAX_SIDE), Math.min(plane.width, MAX_SIDE)];
  const samples = Array.from({ length: height * width }, (_, i) =>
    plane.at(
      Math.floor((Math.floor(i / width) * plane.height) / height),
      Math.floor(((i % width) * plane.width) / width),
    ),
  );
  const finite = samples.filter(Number.isFinite);
  const [min, max] = [Math.min(...finite), Math.max(...finite)];
  const palette = Array.from({ length: 256 }, (_, level) => colourOf(level / 255));
  const image = new ImageData(width, height);
  image.data.fill(255);
  samples.forEach((value, i) => {
    const level = Math.round((255 * (value - min)) / (max - min || 1));
    image.data.set(palette[level] ?? NOT_FINITE, 4 * i);
  });
  const title = `Map ${caption}, from ${valueText(min)} to ${valueText(max)}`;
  const canvas = element('canvas', { width, height, title, role: 'img', ariaLabel: title });
  canvas.style.aspectRatio = String(Math.min(Math.max(plane.width / plane.height, 0.5), 8));
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  return element('figure', {}, canvas, element('figcaption', {}, caption));
}

/** The axes of the channels, the rows and the columns. A matrix has no channels. */
function axesOf(shape: readonly number[]): [number, number, number] {
  const last = shape.length - 1;
  const isChannelsLast = shape.length === 4 && channelAxis(shape) === -1 && shape[2] !== shape[3];
  return isChannelsLast ? [last, last - 2, last - 1] : [last - 2, last - 1, last];
}

export function hasMaps({ shape }: Values): boolean {
  const [, rows, columns] = axesOf(shape);
  return shape.length >= 2 && (shape[rows] ?? 1) > 1 && (shape[columns] ?? 1) > 1;
}

export function featureMapsView({ shape, values }: Values): HTMLElement {
  const axes = axesOf(shape);
  const [channels = 1, height = 1, width = 1] = axes.map((axis) => shape[axis]);
  const [channelStep = 0, rowStep = 0, columnStep = 0] = axes.map((axis) => stridesOf(shape)[axis]);
  const extents = shape.map((dim, axis) =>
    axis === axes[0] ? MAPS : axes.includes(axis) ? dim : 1,
  );
  return windowView(shape, extents, ({ start, offset }) => {
    const maps = indicesFrom(start[axes[0]] ?? 0, MAPS, channels).map((channel, i) => {
      const at = (row: number, column: number) =>
        values[offset + i * channelStep + row * rowStep + column * columnStep] ?? NaN;
      return mapView({ height, width, at }, String(channel));
    });
    const legend = 'Each map runs from its own least value (dark) to its greatest (light).';
    return [
      element('div', { className: channels > 4 ? 'maps' : 'maps few' }, ...maps),
      element('p', { className: 'hint' }, legend),
    ];
  });
}
