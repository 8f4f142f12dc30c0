import type { Story } from 'shapewright';
import { Channel } from '../engine/channel';
import type { Subject } from '../engine/protocol';
import { prose, stepsView, type DiagnosticActions } from '../views/diagnostics';
import { element, type Child } from '../views/dom';
import { iconButton } from '../views/icons';
import type { NetworkNode } from '../views/nodes';
import { shapeView } from '../views/shape';
import { dtypeNote } from '../views/text';

function factsView({ layer, inputs, weights }: NetworkNode): HTMLElement {
  const field = layer?.receptive_field;
  const facts: [string, Child][] = [
    ...[...inputs, ...weights]
      .slice(0, 40)
      .map((t): [string, Child] => [t.name, shapeView(t.shape)]),
    ...Object.entries(layer?.attributes ?? {}),
  ];
  if (field) facts.push(['receptive field', typeof field === 'string' ? field : field.join(' × ')]);
  const items = facts.map(([name, value]) =>
    element('div', {}, element('dt', {}, name), element('dd', {}, value)),
  );
  return element('dl', { className: 'facts' }, ...items);
}

/** The selected layer, and why each of its dims is what it is. */
export class Inspector {
  readonly element: HTMLElement;
  readonly #channel = new Channel();
  readonly #heading = element('h2');
  readonly #body = element('div', {
    className: 'pane',
    tabIndex: 0,
    role: 'group',
    ariaLabel: 'Why',
  });
  readonly #actions: DiagnosticActions;

  constructor(actions: DiagnosticActions, onClose: () => void) {
    this.#actions = actions;
    const close = iconButton('close', 'Clear the selection', onClose);
    const bar = element('div', { className: 'bar' }, this.#heading, close);
    const properties = { id: 'inspector', ariaLabel: 'Selected layer', hidden: true };
    this.element = element('section', properties, bar, this.#body);
  }

  hide(): void {
    this.#channel.cancel();
    this.element.hidden = true;
  }

  async show(node: NetworkNode, subject: Subject): Promise<void> {
    const [output] = node.outputs;
    this.element.hidden = false;
    this.element.ariaBusy = 'true';
    this.#heading.replaceChildren(
      element('code', {}, node.name),
      element('span', { className: 'hint' }, node.title),
      element('span', {}, shapeView(output?.shape ?? null), dtypeNote(output?.dtype ?? null)),
    );
    const reply =
      output && node.key === node.name
        ? await this.#channel.ask('why', { ...subject, tensor: output.name })
        : this.#unanswerable();
    if (!reply) return;
    const story =
      reply.kind === 'done'
        ? this.#storyView(reply.value)
        : element('p', {}, ...prose(reply.message));
    this.#body.replaceChildren(story, factsView(node));
    this.element.ariaBusy = 'false';
  }

  #unanswerable() {
    this.#channel.cancel();
    const message = 'An earlier layer has the same name. Rename one, to see why this is its shape.';
    return { kind: 'failed', message } as const;
  }

  #storyView({ dims }: Story): HTMLElement {
    if (!dims?.length) {
      return element('p', {}, dims ? 'It is a scalar.' : 'Nothing settles how many axes it has.');
    }
    const parts = dims.flatMap(({ size, steps }, axis) => [
      element('dt', {}, `axis ${axis} is `, element('code', {}, size)),
      element('dd', {}, steps.length > 0 ? stepsView(steps, this.#actions) : 'Nothing settles it.'),
    ]);
    return element('dl', { className: 'story' }, ...parts);
  }
}
