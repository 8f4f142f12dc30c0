import type { ValidSizes } from 'shapewright';
import { Channel } from '../../engine/channel';
import type { Subject } from '../../engine/protocol';
import { button, element, svgElement } from '../dom';

const BATCH_END = 64;
const USUAL_END = 512;
/** Larger sizes can be typed. */
const FURTHEST_END = 8192;
/** A drag is drawn to a valid value within this part of the track. */
const SNAP = 0.035;

/** One stroke for each run of consecutive values. A run of one shows as a dot. */
function marksPath(valid: readonly number[]): string {
  return valid
    .map((size, i) => {
      const start = valid[i - 1] === size - 1 ? '' : `M${size} 0`;
      return valid[i + 1] === size + 1 ? start : `${start}H${size}.01`;
    })
    .join('');
}

/** A slider and a box for one named size. The track marks the values at which the network works. */
export class SizeSlider {
  readonly element: HTMLElement;
  readonly #name: string;
  readonly #onChange: (value: number | undefined) => void;
  readonly #channel = new Channel();
  readonly #range = element('input', { type: 'range', min: '1', value: '1' });
  readonly #box = element('input', { type: 'number', min: '1', placeholder: 'any' });
  readonly #path = svgElement('path');
  readonly #marks = svgElement('svg', { preserveAspectRatio: 'none', 'aria-hidden': 'true' });
  readonly #verdict = element('span', { className: 'verdict', role: 'status' });
  #fitting: ValidSizes = { valid: [], below: null, above: null };
  #value: number | undefined;
  #isDragged = false;

  constructor(name: string, onChange: (value: number | undefined) => void) {
    this.#name = name;
    this.#onChange = onChange;
    this.#range.ariaLabel = name;
    this.#box.ariaLabel = `Value of ${name}`;
    this.#marks.append(this.#path);
    this.element = element(
      'div',
      { className: 'size-slider' },
      element('var', {}, name),
      element('span', { className: 'track' }, this.#marks, this.#range),
      this.#box,
      this.#verdict,
    );
    this.#listen();
  }

  async show(subject: Subject, isBatch: boolean): Promise<void> {
    const name = this.#name;
    const value = Object.hasOwn(subject.sizes, name) ? subject.sizes[name] : undefined;
    let end = isBatch ? BATCH_END : USUAL_END;
    while (end < Math.min(value ?? 0, FURTHEST_END)) end *= 2;
    // The track does not shrink under the thumb.
    if (!this.element.matches(':focus-within') || end > +this.#range.max)
      this.#range.max = `${end}`;
    if (!this.element.matches(':focus-within')) this.#display(value);
    else this.#range.value = String(this.#value ?? 1);

    const range = { from: 1, to: +this.#range.max };
    const reply = await this.#channel.ask('validSizes', { ...subject, name, range });
    if (!reply) return;
    this.#fitting = reply.kind === 'done' ? reply.value : { valid: [], below: null, above: null };
    this.#marks.setAttribute('viewBox', `1 -1 ${range.to - 1} 2`);
    this.#path.setAttribute('d', marksPath(this.#fitting.valid));
    const isJudged = reply.kind === 'done' && value !== undefined && value <= range.to;
    this.#judge(isJudged && !this.#fitting.valid.includes(value));
  }

  #listen(): void {
    this.#range.onpointerdown = () => (this.#isDragged = true);
    this.#range.onkeydown = (event) => {
      this.#isDragged = false;
      if (event.key !== 'PageUp' && event.key !== 'PageDown') return;
      event.preventDefault();
      const { valid } = this.#fitting;
      const now = this.#value ?? 0;
      const next =
        event.key === 'PageUp' ? valid.find((v) => v > now) : valid.findLast((v) => v < now);
      if (next !== undefined) this.#choose(next);
    };
    this.#range.oninput = () => {
      const value = this.#range.valueAsNumber;
      const reach = this.#isDragged ? SNAP * +this.#range.max : 0;
      const near = this.#fitting.valid.filter((size) => Math.abs(size - value) <= reach);
      near.sort((a, b) => Math.abs(a - value) - Math.abs(b - value));
      this.#choose(near[0] ?? value);
    };
    this.#box.oninput = () => {
      const value = this.#box.valueAsNumber;
      this.#value = Number.isSafeInteger(value) && value >= 1 ? value : undefined;
      this.element.classList.toggle('unset', this.#value === undefined);
      this.#onChange(this.#value);
    };
  }

  #display(value: number | undefined): void {
    this.#value = value;
    this.#range.value = String(value ?? 1);
    this.#box.value = String(value ?? '');
    this.element.classList.toggle('unset', value === undefined);
  }

  #choose(value: number): void {
    this.#display(value);
    this.#onChange(value);
  }

  #judge(isMisfit: boolean): void {
    this.element.classList.toggle('misfit', isMisfit);
    this.#range.ariaValueText = `${this.#value ?? 'any'}${isMisfit ? ', does not fit' : ''}`;
    const { below, above } = this.#fitting;
    const offers = [below, above].flatMap((size) => {
      if (size === null) return [];
      const offer = button([String(size)], () => {
        this.#choose(size);
        this.#range.focus();
      });
      return [Object.assign(offer, { ariaLabel: `Set ${this.#name} to ${size}` })];
    });
    const words = offers.length > 0 ? 'Does not fit. Nearest:' : `No ${this.#name} fits.`;
    this.#verdict.replaceChildren(...(isMisfit ? [words, ...offers] : []));
  }
}
