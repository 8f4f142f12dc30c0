import { applyFix, rangeIn } from 'shapewright';
import type { Diagnostic, Fix, Report, SourceLocation } from 'shapewright';
import { Channel } from '../engine/channel';
import { failureOf, makeSource, type Failure, type Source } from '../engine/protocol';
import baseStyles from '../views/base.css?inline';
import { DiagnosticsView, plainError, styles as diagnosticStyles } from '../views/diagnostics';
import { adoptStyles, button, element, preformatted } from '../views/dom';
import { SizeControls, styles as sizeStyles } from '../views/sizes/size_controls';
import { plural, shortened } from '../views/text';
import { earlierBlocks, fetchAttribute, givenOf, PANELS, viewsOf } from './attributes';
import { CodeView, OWN_FILE } from './code_view';
import type { ShapeWright } from './element';
import { PlaygroundLink } from './playground_link';
import { Tabs } from './tabs';
import { themeProbe } from './theme';
import widgetStyles from './widget.css?inline';

const MAX_PRINTED = 20_000;

type State = 'loading' | 'complete' | 'open' | 'failed';

const earlierName = (position: number) => `block ${position + 1}`;

/** A site sees only the host as focused, and would take what is typed here for its shortcuts. */
function keepKeysFromSite(event: KeyboardEvent): void {
  if (!event.ctrlKey && !event.metaKey && event.key !== 'Escape') event.stopPropagation();
}

/** A live example. It is made anew when an attribute of its host changes. */
export class Widget {
  readonly #host: ShapeWright;
  readonly #channel = new Channel();
  readonly #life = new AbortController();
  readonly #frame = element('div', { className: 'widget', onkeydown: keepKeysFromSite });
  readonly #bar = element('div', { className: 'bar' });
  readonly #status = element('span', { className: 'state', role: 'status' });
  readonly #printed = Object.assign(preformatted(''), { className: 'printed', hidden: true });
  readonly #sizes = new SizeControls(() => void this.#infer());
  readonly #code: CodeView;
  readonly #diagnostics: DiagnosticsView;
  readonly #link: PlaygroundLink;
  readonly #reset: HTMLButtonElement;
  #tabs: Tabs | undefined;
  #earlier: ShapeWright[] = [];
  /** Where the model is a file and not the host's script. */
  #model: File | undefined;
  #weights: File | undefined;
  #source: Source | undefined;

  constructor(host: ShapeWright, root: ShadowRoot) {
    this.#host = host;
    const isReadOnly = host.hasAttribute('readonly') || host.hasAttribute('model');
    this.#code = new CodeView(isReadOnly, (text) => (host.script = text));
    this.#code.text = host.script;
    this.#code.element.hidden = host.hasAttribute('model');
    this.#diagnostics = new DiagnosticsView({
      onReveal: host.hasAttribute('model') ? undefined : this.#reveal.bind(this),
      onFix: isReadOnly ? undefined : this.#fix.bind(this),
    });
    this.#link = new PlaygroundLink(host.getAttribute('playground'));
    const undoEdits = () => {
      this.#edit(host.original);
    };
    this.#reset = button(['Undo edits'], undoEdits, 'quiet');
    this.#reset.hidden = true;
    this.#bar.append(this.#status, this.#reset, this.#link.element);
    const parts = [this.#code, this.#sizes, this.#diagnostics].map((view) => view.element);
    this.#frame.append(...parts, this.#printed, this.#bar);
    adoptStyles(root, baseStyles, diagnosticStyles, sizeStyles, widgetStyles);
    root.replaceChildren(themeProbe(this.#frame), this.#frame);
    this.#setState('loading', 'Loading…');
    this.#start(root).catch((error: unknown) => {
      this.#showFailure(failureOf(error));
    });
  }

  dispose(): void {
    this.#life.abort();
    this.#channel.cancel();
    this.#tabs?.withdraw();
  }

  async #start(root: ShadowRoot): Promise<void> {
    const host = this.#host;
    const views = viewsOf(host);
    this.#code.element.hidden ||= !views.includes('code');
    this.#sizes.element.hidden = !views.includes('sizes');
    this.#earlier = earlierBlocks(host);
    this.#sizes.given = givenOf([...this.#earlier, host]);
    this.#model = await fetchAttribute(host, 'model');

    const panels = views.flatMap((view) => PANELS.filter((panel) => panel === view));
    const useWeights = (weights: File) => {
      this.#weights = weights;
      return this.#reload();
    };
    this.#tabs = new Tabs(panels, { host, root, useWeights });
    this.#bar.prepend(this.#tabs.list);
    this.#frame.append(this.#tabs.body);
    const onChange = ({ target }: Event) => {
      if ([...this.#earlier, host].some((block) => block === target)) void this.#reload();
    };
    host.getRootNode().addEventListener('scriptchange', onChange, this.#life);
    await this.#reload();
    const open = host.getAttribute('open');
    await this.#tabs.open(open === null ? panels[0] : panels.find((panel) => panel === open));
  }

  #reload(): Promise<void> {
    const { script, original } = this.#host;
    this.#code.text = script;
    this.#reset.hidden = script === original || this.#host.hasAttribute('readonly');
    this.#source = makeSource(this.#model ?? script, {
      name: this.#model?.name ?? OWN_FILE,
      params: this.#weights,
      call: this.#host.getAttribute('call') ?? undefined,
      after: this.#earlier.map((block, i) => ({ name: earlierName(i), text: block.script })),
    });
    // Their buttons hold places in text that has changed.
    for (const each of this.#diagnostics.element.querySelectorAll('button')) each.onclick = null;
    return this.#infer();
  }

  async #infer(): Promise<void> {
    if (!this.#source || this.#life.signal.aborted) return;
    const subject = { source: this.#source, ...this.#sizes.given };
    void this.#link.update(subject);
    this.#frame.dataset.working = '';
    const reply = await this.#channel.ask('infer', subject);
    if (!reply) return;
    delete this.#frame.dataset.working;
    if (reply.kind === 'failed') {
      this.#showFailure(reply);
      return;
    }
    this.#sizes.show(subject, reply.value);
    this.#showReport(reply.value.report);
    this.#tabs?.show(subject, reply.value.report);
  }

  #showReport({ errors, warnings, complete, lines = [], printed }: Report): void {
    this.#code.annotate(lines, errors);
    this.#showMessages([...errors, ...warnings], printed);
    if (errors.length > 0) this.#setState('failed', plural(errors.length, 'conflict'));
    else if (complete) this.#setState('complete', 'Shapes fit');
    else this.#setState('open', 'Some shapes are open');
  }

  #showFailure({ message, diagnostic = plainError(message), printed = '' }: Failure): void {
    this.#code.annotate(undefined, [diagnostic]);
    this.#showMessages([diagnostic], printed);
    this.#tabs?.withdraw();
    this.#setState('failed', 'Stopped');
  }

  #showMessages(diagnostics: Diagnostic[], printed: string): void {
    this.#diagnostics.show(diagnostics);
    this.#printed.textContent = shortened(printed.trimEnd(), MAX_PRINTED);
    this.#printed.hidden = printed === '';
  }

  #setState(state: State, words: string): void {
    this.#frame.dataset.state = state;
    if (this.#status.textContent !== words) this.#status.textContent = words;
  }

  #blockOf({ file }: SourceLocation): ShapeWright {
    return this.#earlier.find((_, position) => earlierName(position) === file) ?? this.#host;
  }

  #reveal(location: SourceLocation): void {
    const block = this.#blockOf(location);
    if (block === this.#host) this.#code.reveal(rangeIn(block.script, location), location);
    else block.scrollIntoView({ block: 'nearest' });
  }

  #fix(fix: Fix): void {
    for (const block of [...this.#earlier, this.#host]) {
      const edits = fix.edits.filter((e) => e.location && this.#blockOf(e.location) === block);
      if (edits.length === 0) continue;
      const text = applyFix(block.script, { ...fix, edits });
      if (block === this.#host) this.#edit(text);
      else block.script = text;
    }
  }

  #edit(text: string): void {
    if (this.#code.element.hidden) this.#host.script = text;
    else this.#code.edit(text);
  }
}
