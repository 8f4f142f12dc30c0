import type { Inference } from '../../engine/handlers';
import type { Given, Subject } from '../../engine/protocol';
import { element } from '../dom';
import { KeyedList } from '../keyed_list';
import { ShapeField } from './shape_field';
import { SizeSlider } from './size_slider';

export { default as styles } from './sizes.css?inline';

/** Of inputs, and of sliders. A recurrent network may have hundreds of states. */
const MAX_CONTROLS = 24;

function put<T>(map: Map<string, T>, name: string, value: T | undefined): void {
  if (value === undefined) map.delete(name);
  else map.set(name, value);
}

/** The shape of each input, and a slider for each named size. */
export class SizeControls {
  readonly element: HTMLElement;
  readonly #fields: KeyedList<ShapeField>;
  readonly #sliders: KeyedList<SizeSlider>;
  readonly #requires = element('p', { className: 'requires' });
  #shapes = new Map<string, string>();
  #sizes = new Map<string, number>();

  /** `onChange` is called when the visitor changes `given`. */
  constructor(onChange: () => void) {
    const fields = element('div', { className: 'shape-fields' });
    const sliders = element('div', { className: 'size-sliders' });
    this.#fields = new KeyedList(fields, (name) => {
      return new ShapeField(name, (text) => {
        put(this.#shapes, name, text);
        onChange();
      });
    });
    this.#sliders = new KeyedList(sliders, (name) => {
      return new SizeSlider(name, (value) => {
        put(this.#sizes, name, value);
        onChange();
      });
    });
    this.element = element('div', { className: 'size-controls' }, fields, sliders, this.#requires);
  }

  get given(): Given {
    return { shapes: Object.fromEntries(this.#shapes), sizes: Object.fromEntries(this.#sizes) };
  }

  set given({ shapes, sizes }: Given) {
    this.#shapes = new Map(Object.entries(shapes));
    this.#sizes = new Map(Object.entries(sizes));
    // Shown at once, so that a shape which the core refuses can be mended.
    for (const [name, field] of this.#fields.show([...this.#shapes.keys()])) {
      field.show(undefined, this.#shapes.get(name));
    }
    this.#sliders.show([]);
    this.#requires.textContent = '';
  }

  /** After each inference that gave a report. */
  show(subject: Subject, { symbolic }: Inference): void {
    const { symbols, requires_in_words: requires } = symbolic;
    const inputs = symbolic.inputs.slice(0, MAX_CONTROLS);
    const fields = this.#fields.show(inputs.map(({ name }) => name));
    for (const input of inputs) fields.get(input.name)?.show(input, this.#shapes.get(input.name));
    for (const [name, slider] of this.#sliders.show(symbols.slice(0, MAX_CONTROLS))) {
      const isBatch = inputs.some(({ shape }) => shape?.[0] === name && shape.length > 1);
      void slider.show(subject, isBatch);
    }
    this.#requires.textContent = requires.length > 0 ? `Works where ${requires.join('; ')}.` : '';
  }
}
