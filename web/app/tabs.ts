import { button, element } from '../views/dom';

interface Tab {
  button: HTMLButtonElement;
  badge: HTMLElement;
  panel: HTMLElement;
}

/** One panel at a time. A tab that styles hide is passed over by the arrow keys. */
export class Tabs<Name extends string> {
  readonly element: HTMLElement;
  readonly #tabs = new Map<Name, Tab>();
  #current: Name | undefined;

  /** `onChoose` hears only of the visitor's own choices. */
  constructor(label: string, panels: Record<Name, HTMLElement>, onChoose: (name: Name) => void) {
    this.element = element('div', { className: 'tabs', role: 'tablist', ariaLabel: label });
    for (const [name, panel] of Object.entries(panels) as [Name, HTMLElement][]) {
      const badge = element('span', { className: 'badge' });
      const tab = button([name, badge], () => {
        this.show(name);
        onChoose(name);
      });
      panel.id ||= `${name}-panel`;
      Object.assign(tab, { role: 'tab', id: `${name}-tab` }).setAttribute(
        'aria-controls',
        panel.id,
      );
      Object.assign(panel, { role: 'tabpanel', ariaLabel: `${name} panel` });
      this.#tabs.set(name, { button: tab, badge, panel });
      this.element.append(tab);
    }
    this.element.addEventListener('keydown', (event) => {
      const tabs = [...this.#tabs.values()]
        .map((tab) => tab.button)
        .filter((b) => b.offsetWidth > 0);
      const here = tabs.findIndex((tab) => tab === event.target);
      const next = { ArrowLeft: here - 1, ArrowRight: here + 1, Home: 0, End: -1 }[event.key];
      if (next === undefined) return;
      event.preventDefault();
      tabs.at(next % tabs.length)?.focus();
      tabs.at(next % tabs.length)?.click();
    });
  }

  get current(): Name | undefined {
    return this.#current;
  }

  show(current: Name): void {
    if (current === this.#current) return;
    this.#current = current;
    for (const [name, tab] of this.#tabs) {
      tab.button.ariaSelected = String(name === current);
      tab.button.tabIndex = name === current ? 0 : -1;
      tab.panel.classList.toggle('away', name !== current);
    }
  }

  count(name: Name, count: number): void {
    const badge = this.#tabs.get(name)?.badge;
    if (badge) badge.textContent = count > 0 ? ` ${count}` : '';
  }
}
