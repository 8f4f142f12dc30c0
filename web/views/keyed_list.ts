/** A view for each of a changing list of names. Views that stay keep their state and the focus. */
export class KeyedList<View extends { element: HTMLElement }> {
  readonly #parent: HTMLElement;
  readonly #make: (name: string) => View;
  #views = new Map<string, View>();

  constructor(parent: HTMLElement, make: (name: string) => View) {
    this.#parent = parent;
    this.#make = make;
  }

  get views(): ReadonlyMap<string, View> {
    return this.#views;
  }

  show(names: readonly string[]): ReadonlyMap<string, View> {
    const old = this.#views;
    this.#views = new Map(names.map((name) => [name, old.get(name) ?? this.#make(name)]));
    for (const [name, view] of old) if (!this.#views.has(name)) view.element.remove();
    [...this.#views.values()].forEach(({ element }, position) => {
      const occupant = this.#parent.children.item(position);
      if (occupant !== element) this.#parent.insertBefore(element, occupant);
    });
    return this.#views;
  }
}
