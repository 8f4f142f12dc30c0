import type { Dim, ReportedTensor } from 'shapewright';
import { channelAxis } from '../../engine/image_axes';
import type { Feed, ImageFeed } from '../../engine/run_types';
import { button, element } from '../dom';
import { shapeView } from '../shape';
import { labelled } from './labelled';

/** How an image becomes numbers. `mean` and `deviation` are as typed: `123.7, 116.8, 103.9`. */
export interface ImageSettings {
  order?: string | undefined;
  mean?: string | undefined;
  deviation?: string | undefined;
}

const KINDS = { noise: 'Seeded noise', typed: 'Typed values', npy: 'NumPy file', image: 'Image' };
const NUMBER = String.raw`\s*-?(\d+\.?\d*|\.\d+)\s*`;
const THUMBNAIL_SIDE = 112;
/** Where the input leaves an image's size open, a larger photograph is scaled down to this. */
const USUAL_SIDE = 224;

function numbersBox(value: string): HTMLInputElement {
  const pattern = `${NUMBER}(,${NUMBER})*`;
  const title = 'One number, or one for each channel, of values from 0 to 255';
  return element('input', { value, pattern, title, required: true });
}

function sideBox(): HTMLInputElement {
  return element('input', { type: 'number', min: '1', required: true });
}

/** Chooses where one input's values come from. */
export class FeedField {
  readonly element: HTMLElement;
  readonly #shape = element('span');
  readonly #kind = element('select');
  readonly #text = element('textarea', { rows: 2, spellcheck: false, required: true });
  readonly #picker = element('input', { type: 'file', hidden: true });
  readonly #choose = button(['Choose a file…'], () => {
    this.#picker.click();
  });
  readonly #fileName = element('span', { className: 'hint' });
  readonly #thumbnail = element('canvas', { role: 'img', ariaLabel: 'The image' });
  readonly #width = sideBox();
  readonly #height = sideBox();
  readonly #order = element('select', {}, new Option('RGB'), new Option('BGR'));
  readonly #mean = numbersBox('0');
  readonly #deviation = numbersBox('1');
  readonly #image = element('fieldset', { className: 'image-settings' });
  #file: { kind: 'npy' | 'image'; contents: File } | undefined;
  #dims: readonly Dim[] | null = null;

  constructor(name: string) {
    this.#kind.append(...Object.entries(KINDS).map(([kind, words]) => new Option(words, kind)));
    this.#kind.ariaLabel = `Values of ${name}`;
    this.#kind.onchange = () => {
      this.#layOut();
    };
    this.#text.ariaLabel = `Typed values of ${name}`;
    this.#text.placeholder = '1, 2, 3   or   [[1, 2], [3, 4]]   or one value for all';
    this.#picker.onchange = () => {
      const file = this.#picker.files?.[0];
      if (file) void this.accept(file);
      this.#picker.value = '';
    };
    this.#image.append(
      this.#thumbnail,
      labelled('Width', this.#width),
      labelled('Height', this.#height),
      labelled('Channels', this.#order),
      labelled('Subtract mean', this.#mean),
      labelled('Divide by', this.#deviation),
    );
    const title = element('span', { className: 'title' }, element('code', {}, name), this.#shape);
    const parts = [this.#kind, this.#choose, this.#fileName, this.#picker, this.#text, this.#image];
    this.element = element('div', { className: 'feed' }, title, ...parts);
    this.#layOut();
  }

  get takesImages(): boolean {
    return this.#dims === null || this.#dims.length >= 3;
  }

  /** Undefined for noise, and null where a file is still to be chosen. */
  get feed(): Feed | undefined | null {
    const kind = this.#kind.value;
    if (kind === 'noise') return undefined;
    if (kind === 'typed') return { kind, text: this.#text.value };
    if (this.#file?.kind !== kind) return null;
    const file = this.#file.contents;
    if (kind === 'npy') return { kind, file };
    return {
      kind: 'image',
      file,
      width: this.#width.valueAsNumber,
      height: this.#height.valueAsNumber,
      order: this.#order.value as ImageFeed['order'],
      mean: this.#mean.value.split(',').map(Number),
      deviation: this.#deviation.value.split(',').map(Number),
    };
  }

  show({ shape }: ReportedTensor): void {
    if (JSON.stringify(shape) === JSON.stringify(this.#dims)) return;
    this.#dims = shape;
    this.#shape.replaceChildren(shapeView(shape));
    this.#takeFixedSides();
  }

  /** Whatever is no image is taken for an .npy, and the core says what is wrong with it. */
  async accept(file: File, { order, mean, deviation }: ImageSettings = {}): Promise<void> {
    const bitmap = await createImageBitmap(file).catch(() => undefined);
    const kind = bitmap || file.type.startsWith('image/') ? 'image' : 'npy';
    this.#file = { kind, contents: file };
    this.#kind.value = kind;
    this.#order.value = order?.toUpperCase() === 'BGR' ? 'BGR' : order ? 'RGB' : this.#order.value;
    this.#mean.value = mean ?? this.#mean.value;
    this.#deviation.value = deviation ?? this.#deviation.value;
    this.#preview(bitmap);
    this.#layOut();
  }

  #preview(bitmap: ImageBitmap | undefined): void {
    const { width, height } = bitmap ?? { width: USUAL_SIDE, height: USUAL_SIDE };
    const within = (limit: number, side: number) =>
      Math.ceil(side * Math.min(1, limit / Math.max(width, height)));
    this.#width.valueAsNumber = within(USUAL_SIDE, width);
    this.#height.valueAsNumber = within(USUAL_SIDE, height);
    this.#takeFixedSides();
    const canvas = this.#thumbnail;
    [canvas.width, canvas.height] = [within(THUMBNAIL_SIDE, width), within(THUMBNAIL_SIDE, height)];
    if (bitmap) canvas.getContext('2d')?.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
    bitmap?.close();
  }

  #takeFixedSides(): void {
    const [height, width] = this.#dims?.slice(channelAxis(this.#dims) === -1 ? -3 : -2) ?? [];
    if (typeof height === 'number') this.#height.valueAsNumber = height;
    if (typeof width === 'number') this.#width.valueAsNumber = width;
  }

  /** What is hidden is also disabled, so that the form does not ask for it. */
  #layOut(): void {
    const kind = this.#kind.value;
    const file = this.#file?.kind === kind ? this.#file.contents : undefined;
    this.#text.hidden = this.#text.disabled = kind !== 'typed';
    this.#choose.hidden = this.#fileName.hidden = kind !== 'npy' && kind !== 'image';
    this.#image.hidden = this.#image.disabled = !file || kind !== 'image';
    this.#picker.accept = kind === 'image' ? 'image/*' : '.npy';
    this.#fileName.textContent = file?.name ?? 'or drop one here';
  }
}
