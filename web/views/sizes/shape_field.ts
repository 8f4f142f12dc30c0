import type { ReportedTensor } from 'shapewright';
import { button, element } from '../dom';

/** At the commas outside any call, as in `(N, max(H, 2))`. */
function splitDims(text: string): string[] {
  const inner = /^\s*[([](.*)[)\]]\s*$/.exec(text)?.[1] ?? text;
  return inner
    .replace(/,\s*$/, '')
    .split(/,(?![^()]*\))/)
    .map((dim) => dim.trim());
}

function declaredDims({ name, shape }: ReportedTensor): string[] | undefined {
  return shape?.map((dim, axis) => (dim === `${name}_${axis}` ? '?' : String(dim)));
}

/** One input's shape, with a box for each dim. A comma adds a dim, and Backspace takes one away. */
export class ShapeField {
  readonly element: HTMLElement;
  readonly #name: string;
  readonly #boxes = element('span', { className: 'dims' });
  readonly #reset: HTMLButtonElement;
  readonly #onChange: (text: string | undefined) => void;
  #declared: string[] | undefined;

  /** `onChange` gets undefined when the shape goes back to the model's own. */
  constructor(name: string, onChange: (text: string | undefined) => void) {
    this.#name = name;
    this.#onChange = onChange;
    this.#reset = button(['Reset'], () => {
      this.#fill(this.#declared);
      this.#inputs[0]?.focus();
      this.#reset.hidden = true;
      onChange(undefined);
    });
    Object.assign(this.#reset, { className: 'quiet', ariaLabel: `Reset ${name}` });
    this.element = element(
      'div',
      { className: 'shape-field', role: 'group', ariaLabel: `Shape of ${name}` },
      element('span', { className: 'name' }, name),
      this.#boxes,
      this.#reset,
    );
  }

  show(input: ReportedTensor | undefined, given: string | undefined): void {
    if (given === undefined && input) this.#declared = declaredDims(input);
    this.#reset.hidden = given === undefined;
    // What is being typed stays as it is.
    if (given === undefined) this.#fill(this.#declared);
    else if (given !== this.#text) this.#fill(splitDims(given));
  }

  get #inputs(): HTMLInputElement[] {
    return [...this.#boxes.querySelectorAll('input')];
  }

  get #text(): string {
    return this.#inputs.map(({ value }) => value.trim() || '?').join();
  }

  #fill(dims: string[] | undefined): void {
    const values = dims ?? [''];
    while (this.#inputs.length < values.length) this.#boxes.append(this.#makeBox());
    this.#inputs.forEach((box, axis) => {
      const value = values[axis];
      if (value === undefined) {
        box.remove();
        return;
      }
      if (box.value !== value) box.value = value;
      box.placeholder = dims ? '?' : 'such as N, 3, 224, 224';
      box.ariaLabel = `${this.#name}, axis ${axis}`;
      box.classList.toggle('named', !/^\s*\d+\s*$/.test(value));
      box.style.width = `${Math.min((value || box.placeholder).length, 24)}ch`;
    });
  }

  #edit(dims: string[], focusedAxis: number): void {
    this.#fill(dims);
    this.#inputs[focusedAxis]?.focus();
    this.#reset.hidden = false;
    this.#onChange(this.#text);
  }

  #makeBox(): HTMLInputElement {
    const box = element('input', {
      spellcheck: false,
      autocomplete: 'off',
      autocapitalize: 'off',
      title: 'A number, a name such as N, or ? to leave it open',
    });
    const values = () => this.#inputs.map(({ value }) => value);
    box.oninput = () => {
      const axis = this.#inputs.indexOf(box);
      const isList = box.value.includes(',') && !/\w\(/.test(box.value);
      const typed = isList ? box.value.replace(/^\s*[([]|[)\]]\s*$/g, '').split(',') : [box.value];
      const dims = isList ? typed.map((dim) => dim.trim()) : typed;
      this.#edit(values().toSpliced(axis, 1, ...dims), axis + dims.length - 1);
    };
    box.onkeydown = (event) => {
      if (event.key !== 'Backspace' || box.value !== '' || this.#inputs.length === 1) return;
      event.preventDefault();
      const axis = this.#inputs.indexOf(box);
      this.#edit(values().toSpliced(axis, 1), Math.max(axis - 1, 0));
    };
    return box;
  }
}
