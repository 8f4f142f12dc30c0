import type { Report } from 'shapewright';
import { byId } from './dom';
import type { Editor } from './editor';
import { Engine } from './engine';
import { Fields } from './fields';
import { layersView } from './layers_view';
import { diagnosticsView, failureView, printedView } from './messages_view';
import type { Failure } from './protocol';
import { RunPanel } from './run_panel';
import { SourcePanel } from './source_panel';
import { plural } from './text';

type State = 'working' | 'complete' | 'open' | 'failed';

const results = byId('results', HTMLElement);
const diagnostics = byId('diagnostics', HTMLElement);
const printed = byId('printed', HTMLElement);
const layers = byId('layers', HTMLElement);

const engine = new Engine();
const shapes = new Fields(byId('shapes', HTMLElement));
const runPanel = new RunPanel(engine);
const sourcePanel = new SourcePanel((change) => {
  if (change === 'opened') {
    shapes.clear();
    for (const section of [diagnostics, printed, layers]) section.replaceChildren();
    byId('status', HTMLElement).textContent = 'Working…';
  }
  void update();
});

function setState(state: State, status: string): void {
  results.dataset.state = state;
  byId('status', HTMLElement).textContent = status;
}

function showReport(report: Report, editor: Editor | undefined): void {
  const inputs = report.tensors.filter(({ kind }) => kind === 'input');
  shapes.show(
    inputs.map(({ name, shape }) => ({
      name,
      properties: { placeholder: shape?.join(', ') ?? 'such as N, 3, 224, 224' },
    })),
  );
  diagnostics.replaceChildren(...diagnosticsView([...report.errors, ...report.warnings], editor));
  printed.replaceChildren(...printedView(report.printed));
  layers.replaceChildren(...layersView(report));
  layers.classList.remove('stale');
  if (report.errors.length > 0) setState('failed', plural(report.errors.length, 'conflict'));
  else if (report.complete) setState('complete', 'All shapes fit');
  else setState('open', 'Some shapes are still open');
}

/** The last good layers stay, dimmed. */
function showFailure(failure: Failure, editor: Editor | undefined): void {
  diagnostics.replaceChildren(failureView(failure, editor));
  printed.replaceChildren(...printedView(failure.printed ?? ''));
  layers.classList.add('stale');
  setState('failed', 'Stopped by an error');
}

async function update(): Promise<void> {
  const { source, editor } = sourcePanel;
  results.dataset.state = 'working';
  runPanel.disable();
  // Their buttons hold offsets into text that has changed.
  for (const button of diagnostics.querySelectorAll('button')) button.disabled = true;
  const reply = await engine.ask({ kind: 'infer', source, shapes: shapes.values });
  if (reply?.kind === 'failed') {
    showFailure(reply, editor);
  } else if (reply) {
    showReport(reply.value, editor);
    runPanel.offer({ source, shapes: shapes.values }, reply.value, editor);
  }
}

byId('shapes', HTMLElement).addEventListener('input', () => void update());
sourcePanel.openExample();
