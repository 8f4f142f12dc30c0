import { element } from '../dom';

export function labelled(words: string, control: HTMLElement): HTMLLabelElement {
  return element('label', {}, element('span', {}, words), control);
}
