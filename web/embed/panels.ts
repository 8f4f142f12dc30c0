// The views under the tabs. The graph and the Run view are fetched when they are first opened.
import type { Report } from 'shapewright';
import type { Subject } from '../engine/protocol';
import { adoptStyles, element } from '../views/dom';
import { LayerTable, styles as tableStyles } from '../views/table';
import { styles as totalsStyles, TotalsView } from '../views/totals';
import { fetchAttribute, type PanelName } from './attributes';

export interface Panel {
  element: HTMLElement;
  show(subject: Subject, report: Report): void;
  /** The script is broken, or the widget is gone. */
  withdraw(): void;
  select(node: string): void;
  /** The visitor has opened it. */
  activate?(): void;
}

export interface PanelContext {
  host: HTMLElement;
  root: ShadowRoot;
  onSelect: (node: string) => void;
  /** Resolves once the model has been inferred with them. */
  useWeights(weights: File): Promise<void>;
}

function tablePanel({ root, onSelect }: PanelContext): Panel {
  adoptStyles(root, tableStyles, totalsStyles);
  const table = new LayerTable({ onSelect });
  const totals = new TotalsView();
  const view = element('div', {}, table.element, totals.element);
  return {
    element: view,
    show(_, report) {
      view.classList.remove('stale');
      table.show(report);
      totals.show(report);
    },
    withdraw() {
      view.classList.add('stale');
    },
    select: table.select.bind(table),
  };
}

async function graphPanel({ root, onSelect }: PanelContext): Promise<Panel> {
  const { GraphView, styles } = await import('../views/graph/graph_view');
  adoptStyles(root, styles);
  const graph = new GraphView({ onSelect });
  const view = element('div', { className: 'graph-panel' }, graph.element);
  return {
    element: view,
    show(_, report) {
      view.classList.remove('stale');
      graph.show(report);
    },
    withdraw() {
      view.classList.add('stale');
    },
    select: graph.select.bind(graph),
  };
}

async function runPanel(context: PanelContext): Promise<Panel> {
  const { host, root } = context;
  const [{ RunView, styles }, weights, input, classes] = await Promise.all([
    import('../views/run/run_view'),
    ...['weights', 'input', 'classes'].map((name) => fetchAttribute(host, name)),
  ]);
  adoptStyles(root, styles);
  const run = new RunView();
  if (classes) run.classNames = (await classes.text()).trim().split(/\r?\n/);
  if (weights) await context.useWeights(weights);
  const [order, mean, deviation] = ['channels', 'mean', 'deviation'].map(
    (name) => host.getAttribute(name) ?? undefined,
  );
  let feeding: Promise<void> | undefined;
  return {
    element: run.element,
    show(subject, report) {
      run.offer(subject, report);
      if (input) feeding ??= run.acceptFile(input, { order, mean, deviation });
    },
    withdraw: run.withdraw.bind(run),
    select: run.inspect.bind(run),
    activate() {
      void Promise.resolve(feeding).then(() => {
        if (run.isBlank) run.run();
      });
    },
  };
}

export const PANEL_MAKERS: Record<PanelName, (context: PanelContext) => Panel | Promise<Panel>> = {
  table: tablePanel,
  graph: graphPanel,
  run: runPanel,
};
