import type { Report } from 'shapewright';
import { failureOf, type Subject } from '../engine/protocol';
import { diagnosticView, plainError } from '../views/diagnostics';
import { button, element } from '../views/dom';
import type { PanelName } from './attributes';
import { PANEL_MAKERS, type Panel, type PanelContext } from './panels';

const TITLES = { table: 'Layers', graph: 'Graph', run: 'Run' };

/** At most one panel is open, and only that one is kept up to date. Its tab closes it again. */
export class Tabs {
  readonly list = element('div', { role: 'tablist', ariaLabel: 'Views' });
  readonly body = element('div', { role: 'tabpanel', hidden: true });
  readonly #tabs = new Map<PanelName, HTMLButtonElement>();
  readonly #panels = new Map<PanelName, Promise<Panel>>();
  readonly #context: PanelContext;
  /** The report that each panel shows. */
  readonly #shown = new Map<Panel, Report>();
  #wanted: PanelName | undefined;
  #open: Panel | undefined;
  #latest: { subject: Subject; report: Report } | undefined;
  #selected: string | undefined;

  constructor(names: readonly PanelName[], context: Omit<PanelContext, 'onSelect'>) {
    this.#context = { ...context, onSelect: (node) => (this.#selected = node) };
    for (const name of names) {
      const toggle = async () => {
        await this.open(this.#wanted === name ? undefined : name);
        if (this.#wanted === name) this.#open?.activate?.();
      };
      const tab = button([TITLES[name]], () => void toggle());
      this.#tabs.set(name, Object.assign(tab, { role: 'tab', ariaSelected: 'false' }));
    }
    this.list.append(...this.#tabs.values());
    this.list.hidden = names.length === 0;
    this.list.onkeydown = ({ key, target }) => {
      const tabs = [...this.#tabs.values()];
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (step) tabs.at((tabs.findIndex((tab) => tab === target) + step) % tabs.length)?.focus();
    };
  }

  async open(name: PanelName | undefined): Promise<void> {
    this.#wanted = name;
    this.#open = undefined;
    for (const [each, tab] of this.#tabs) tab.ariaSelected = String(each === name);
    this.body.hidden = name === undefined;
    if (name === undefined) return;
    this.body.ariaLabel = TITLES[name];
    this.body.replaceChildren(element('p', { className: 'hint loading' }, 'Loading…'));
    try {
      const making = this.#panels.get(name) ?? Promise.resolve(PANEL_MAKERS[name](this.#context));
      this.#panels.set(name, making);
      const panel = await making;
      if (this.#wanted !== name) return;
      this.#open = panel;
      this.body.replaceChildren(panel.element);
      this.#refresh();
      if (this.#selected !== undefined) panel.select(this.#selected);
    } catch (error) {
      this.#panels.delete(name);
      const failure = diagnosticView(plainError(failureOf(error).message), {});
      if (this.#wanted === name) this.body.replaceChildren(failure);
    }
  }

  show(subject: Subject, report: Report): void {
    this.#latest = { subject, report };
    for (const panel of this.#shown.keys()) if (panel !== this.#open) panel.withdraw();
    this.#refresh();
  }

  withdraw(): void {
    this.#latest = undefined;
    for (const panel of this.#shown.keys()) panel.withdraw();
  }

  #refresh(): void {
    if (!this.#open || !this.#latest || this.#shown.get(this.#open) === this.#latest.report) return;
    this.#shown.set(this.#open, this.#latest.report);
    this.#open.show(this.#latest.subject, this.#latest.report);
  }
}
