import type { Report } from 'shapewright';
import type { Subject } from '../engine/protocol';
import { element } from '../views/dom';
import { GraphView } from '../views/graph/graph_view';
import type { NetworkNode } from '../views/nodes';
import { RunView } from '../views/run/run_view';
import { LayerTable } from '../views/table';
import { TotalsView } from '../views/totals';
import { byId } from './page';
import { Tabs } from './tabs';

/** As in page.css. There the script is one tab among the others. */
const NARROW = matchMedia('(width < 860px)');

type View = 'Script' | 'Graph' | 'Layers' | 'Run';

/** The graph, the table and the run, in tabs. */
export class Results {
  readonly runView = new RunView();
  readonly #graph: GraphView;
  readonly #table: LayerTable;
  readonly #totals = new TotalsView();
  readonly #tabs: Tabs<View>;
  #subject: Subject | undefined;
  #selected: NetworkNode | undefined;

  constructor(onSelect: (key: string) => void) {
    this.#graph = new GraphView({ onSelect });
    this.#table = new LayerTable({ onSelect });
    const panels = {
      Graph: element('div', {}, this.#graph.element),
      Layers: element('div', {}, this.#table.element),
      Run: element('div', {}, this.runView.element),
    };
    this.#tabs = new Tabs('Views', { Script: byId('source'), ...panels }, () => {
      this.#showSelected();
    });
    const nothing = element('p', { className: 'hint nothing' }, 'There is no network to show yet.');
    byId('view-bar').append(this.#tabs.element, this.#totals.element);
    byId('views').append(...Object.values(panels), nothing);
    const arrange = () => {
      Object.assign(byId('source'), {
        role: NARROW.matches ? 'tabpanel' : null,
        ariaLabel: 'Model',
      });
      this.#tabs.show(NARROW.matches ? 'Script' : 'Graph');
    };
    NARROW.addEventListener('change', arrange);
    arrange();
  }

  /** The text is broken, and what shows is of its last good state. */
  set isStale(isStale: boolean) {
    for (const view of [this.#graph, this.#table, this.#totals]) {
      view.element.classList.toggle('stale', isStale);
    }
    if (isStale) this.runView.withdraw();
    byId('views').classList.toggle('empty', isStale && !this.#subject);
    if (isStale && !this.#subject) this.#tabs.count('Script', 1);
  }

  /** Ahead of another network. */
  reset(): void {
    this.#subject = undefined;
    this.#graph.reset();
    this.#table.reset();
    this.#totals.element.replaceChildren();
    this.runView.withdraw();
  }

  show(subject: Subject, report: Report): void {
    if (subject === this.#subject) return;
    this.#subject = subject;
    this.#tabs.count('Script', report.errors.length);
    this.#totals.show(report);
    this.#table.show(report);
    this.#graph.show(report);
    this.runView.offer(subject, report);
  }

  select(node: NetworkNode | undefined): void {
    const isNew = node?.key !== this.#selected?.key;
    this.#selected = node;
    if (isNew) this.#showSelected();
  }

  showScript(): void {
    if (NARROW.matches) this.#tabs.show('Script');
  }

  showRun(): void {
    this.#tabs.show('Run');
  }

  run(): void {
    this.showRun();
    this.runView.run();
  }

  focus(): void {
    this.#tabs.element.querySelector<HTMLElement>('[aria-selected=true]')?.focus();
  }

  #showSelected(): void {
    const node = this.#selected;
    this.#graph.select(node?.key);
    this.#table.select(node?.key);
    // An inner tensor costs a run, so it is fetched only while it can be seen.
    if (node && this.#tabs.current === 'Run') this.runView.inspect(node.name);
  }
}
