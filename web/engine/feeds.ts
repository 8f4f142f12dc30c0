// Turns what the visitor typed or dropped into an input's numbers.
import { readNpy, toNumbers, type Dim } from 'shapewright';
import { channelAxis } from './image_axes';
import type { Feed, ImageFeed } from './run_types';

/** The side of a canvas that every browser makes. */
const MAX_IMAGE_SIDE = 4096;

export interface Filling {
  /** Absent where the values fill whatever shape the input has. */
  shape?: number[];
  values: ArrayLike<number>;
}

const SPECIAL_NUMBERS = new Map([
  ['nan', NaN],
  ['inf', Infinity],
  ['-inf', -Infinity],
]);

function parseNumber(word: string): number {
  const value = SPECIAL_NUMBERS.get(word.toLowerCase()) ?? Number(word);
  if (Number.isNaN(value) && word.toLowerCase() !== 'nan') {
    throw new SyntaxError(`\`${word}\` is not a number`);
  }
  return value;
}

/** A list of numbers, or nested lists as Python and NumPy print them. */
function parseTyped(text: string): Filling {
  const values: number[] = [];
  const shape: number[] = [];
  const counts: number[] = []; // Of the items so far in each list that is open.
  let rank: number | undefined;
  const uneven = () => new SyntaxError('the lists are not all of one length and depth');
  for (const [word] of text.matchAll(/[[\]()]|[^\s,;[\]()]+/g)) {
    if (word === ']' || word === ')') {
      const count = counts.pop();
      if (count === undefined) throw new SyntaxError(`a \`${word}\` closes nothing`);
      if ((shape[counts.length] ??= count) !== count) throw uneven();
      continue;
    }
    counts.push(...counts.splice(-1).map((count) => count + 1));
    if (word === '[' || word === '(') counts.push(0);
    else if ((rank ??= counts.length) === counts.length) values.push(parseNumber(word));
    else throw uneven();
  }
  if (counts.length > 0) throw new SyntaxError('a bracket is not closed');
  if (values.length === 0) throw new SyntaxError('type some numbers, such as `1, 2, 3`');
  if (shape.length !== rank || (rank && sizeOf(shape) !== values.length)) throw uneven();
  return rank > 1 ? { shape, values } : { values };
}

export function sizeOf(shape: readonly number[]): number {
  return shape.reduce((product, dim) => product * dim, 1);
}

async function readPixels({ file, width, height }: ImageFeed): Promise<Uint8ClampedArray> {
  if (![width, height].every((side) => side >= 1 && side <= MAX_IMAGE_SIDE)) {
    throw new RangeError(`an image's width and height must be from 1 to ${MAX_IMAGE_SIDE}`);
  }
  const context = new OffscreenCanvas(width, height).getContext('2d');
  if (!context) throw new Error('this browser cannot draw an image');
  // Training pipelines read the stored values, and ignore colour profiles.
  const bitmap = await createImageBitmap(file, { colorSpaceConversion: 'none' });
  context.imageSmoothingQuality = 'high';
  context.drawImage(bitmap, 0, 0, width, height);
  bitmap.close();
  return context.getImageData(0, 0, width, height).data;
}

/** One image, repeated where the input has a fixed batch. */
async function readImage(feed: ImageFeed, dims: readonly Dim[] | null): Promise<Filling> {
  const { width, height, order, mean, deviation } = feed;
  const axis = channelAxis(dims);
  const channels = dims?.at(axis) === 1 ? 1 : 3;
  if (![mean, deviation].every(({ length }) => length === 1 || length === channels)) {
    throw new RangeError(`give one mean and deviation${channels > 1 ? ', or three' : ''}`);
  }
  const pixels = await readPixels(feed);
  const area = width * height;
  const batch = (dims ?? [1, 0, 0, 0])
    .slice(0, -3)
    .map((dim) => (typeof dim === 'number' ? dim : 1));
  const values = new Float32Array(sizeOf(batch) * channels * area);
  const level = (pixel: number, colour: number) => pixels[4 * pixel + colour] ?? 0;
  for (let channel = 0; channel < channels; channel++) {
    const shift = mean[channel % mean.length] ?? 0;
    const scale = deviation[channel % deviation.length] ?? 1;
    for (let pixel = 0; pixel < area; pixel++) {
      const value =
        channels === 1 // The luma of ITU-R BT.601, which OpenCV and Pillow use.
          ? 0.299 * level(pixel, 0) + 0.587 * level(pixel, 1) + 0.114 * level(pixel, 2)
          : level(pixel, order === 'RGB' ? channel : 2 - channel);
      const position = axis === -1 ? pixel * channels + channel : channel * area + pixel;
      values[position] = (value - shift) / scale;
    }
  }
  for (let copy = 1; copy < sizeOf(batch); copy++) {
    values.copyWithin(copy * channels * area, 0, channels * area);
  }
  const image = axis === -1 ? [height, width, channels] : [channels, height, width];
  return { shape: [...batch, ...image], values };
}

export async function readFeed(feed: Feed, dims: readonly Dim[] | null): Promise<Filling> {
  if (feed.kind === 'typed') return parseTyped(feed.text);
  if (feed.kind === 'image') return readImage(feed, dims);
  const tensor = await readNpy(feed.file);
  return { shape: tensor.shape, values: toNumbers(tensor) };
}
