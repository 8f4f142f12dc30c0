import type { Report } from 'shapewright';
import { failureOf } from '../../engine/protocol';
import { element } from '../dom';
import { download } from '../download';
import { iconButton } from '../icons';
import { faultsOf, networkOf, type Fault, type NetworkNode } from '../nodes';
import { allBlocks, blocksAround, blocksToOpen, groupByPrefix, type Part } from './blocks';
import { draw, standalone, type Drawing } from './drawing';
import type { Layout } from './layout';
import { requestLayout } from './layout_client';
import { layoutRequestOf, sceneOf, type Scene } from './scene';
import { Search } from './search';
import { centreOf, Viewport } from './viewport';

export { default as styles } from './graph.css?inline';

/** How many boxes show at first, and at most. */
const BOXES = { first: 48, most: 1500 };
const ZOOM_STEP = 1.25;

/** The network from top to bottom. It fills its height, which the page must set. */
export class GraphView {
  readonly element = element('div', { className: 'graph' });
  readonly #viewport = new Viewport();
  readonly #notice = element('p', { className: 'graph-notice hint' });
  readonly #onSelect: ((key: string) => void) | undefined;
  #nodes: NetworkNode[] = [];
  #parts: Part[] = [];
  #faults = new Map<string, Fault>();
  /** The blocks that have been opened or closed, against the default. */
  #choices = new Map<string, boolean>();
  #shown: { scene: Scene; drawing: Drawing } | undefined;
  #laidOut: { request: string; layout: Layout } | undefined;
  #selected: string | undefined;
  /** The box that the keyboard is on. */
  #active: string | undefined;
  /** The node to bring into view at the next drawing. */
  #target: string | undefined;
  #conflict: string | undefined;
  #version = 0;
  #isWaitingForRoom = false;

  constructor({ onSelect }: { onSelect?: (key: string) => void } = {}) {
    this.#onSelect = onSelect;
    const view = this.#viewport.element;
    Object.assign(view, { role: 'tree', ariaLabel: 'Graph' });
    this.element.append(...this.#controls(), view, this.#notice);
    view.addEventListener('click', ({ target }) => {
      const boxes = this.#shown?.drawing.boxes ?? [];
      this.#choose(boxes.findIndex((box) => box.contains(target as Node)));
    });
    view.addEventListener('keydown', (event) => {
      if (!event.ctrlKey && !event.metaKey && this.#press(event.key)) event.preventDefault();
    });
    new ResizeObserver(() => {
      if (this.#isWaitingForRoom) this.#redraw();
    }).observe(view);
  }

  /** Forgets the view and the open blocks, ahead of another network. */
  reset(): void {
    this.#choices.clear();
    this.#shown = this.#selected = this.#active = this.#conflict = undefined;
  }

  show(report: Report): void {
    this.#nodes = networkOf(report).nodes;
    this.#parts = groupByPrefix(this.#nodes);
    this.#faults = faultsOf(report);
    const conflict = report.errors[0]?.node;
    if (conflict && conflict !== this.#conflict) this.#openTo(conflict);
    this.#conflict = conflict;
    this.#redraw();
  }

  select(key: string | undefined): void {
    if (key === this.#selected) return;
    this.#selected = this.#active = key;
    if (key === undefined) {
      this.#mark();
    } else {
      this.#openTo(key);
      this.#redraw();
    }
  }

  #controls(): HTMLElement[] {
    const search = new Search(
      () => this.#nodes,
      (key) => {
        this.select(key);
        this.#onSelect?.(key);
      },
    );
    const setAll = (isOpen: boolean) => {
      const open = blocksToOpen(this.#parts, isOpen ? BOXES.most : 0);
      for (const { key } of allBlocks(this.#parts)) this.#choices.set(key, open.has(key));
      this.#redraw();
    };
    const save = () => {
      if (!this.#shown) return;
      const svg = standalone(
        this.#shown.drawing.svg,
        getComputedStyle(this.element).backgroundColor,
      );
      download(new File([svg], 'graph.svg', { type: 'image/svg+xml' }));
    };
    const tools = [
      iconButton('plus', 'Zoom in', () => this.#press('+')),
      iconButton('minus', 'Zoom out', () => this.#press('-')),
      iconButton('fit', 'Fit the graph', () => this.#press('0')),
      iconButton('expand', 'Expand all blocks', setAll.bind(null, true)),
      iconButton('collapse', 'Collapse all blocks', setAll.bind(null, false)),
      iconButton('download', 'Export as SVG', save),
    ];
    return [search.element, element('div', { className: 'tools' }, ...tools)];
  }

  #openTo(key: string): void {
    const node = this.#nodes.findIndex((each) => each.key === key);
    for (const block of blocksAround(this.#parts, node)) this.#choices.set(block.key, true);
    this.#target = key;
  }

  #positionOf(key: string | undefined): number {
    return this.#shown?.scene.boxes.findIndex((box) => box.key === key) ?? -1;
  }

  /** Selects a layer, or opens or closes a block. */
  #choose(position: number): void {
    const box = this.#shown?.scene.boxes[position];
    if (!box) return;
    this.#active = box.key;
    if (box.block) {
      this.#choices.set(box.key, box.card !== undefined);
      this.#redraw(box.key);
    } else {
      this.#selected = box.key;
      this.#mark();
      this.#onSelect?.(box.key);
    }
  }

  /** The keys of a tree, and those of zoom. False for any other. */
  #press(key: string): boolean {
    const boxes = this.#shown?.scene.boxes ?? [];
    const position = this.#positionOf(this.#active);
    const { block, card, parent = -1 } = boxes[position] ?? {};
    const moves: Partial<Record<string, number>> = {
      ArrowDown: position + 1,
      ArrowUp: position - 1,
      ArrowLeft: block && !card ? undefined : parent,
      ArrowRight: block && card ? undefined : position + 1,
      Home: 0,
      End: boxes.length - 1,
      Enter: undefined,
      ' ': undefined,
    };
    const next = moves[key];
    if (key === '+' || key === '=') this.#viewport.zoomBy(ZOOM_STEP);
    else if (key === '-') this.#viewport.zoomBy(1 / ZOOM_STEP);
    else if (key === '0') this.#viewport.fit();
    else if (next !== undefined) this.#moveTo(next);
    else if (key in moves) this.#choose(position);
    else return false;
    return true;
  }

  #moveTo(position: number): void {
    const view = this.#shown?.drawing.boxes[position];
    if (!view) return;
    this.#active = this.#shown?.scene.boxes[position]?.key;
    this.#mark();
    this.#viewport.reveal(view);
  }

  /** `anchor` is a box that must stay where it is on the screen. */
  #redraw(anchor?: string): void {
    const version = ++this.#version;
    const isNewest = () => version === this.#version;
    this.#isWaitingForRoom = this.#viewport.element.clientHeight === 0;
    if (this.#isWaitingForRoom) return;
    const open = blocksToOpen(this.#parts, BOXES.first);
    const isOpen = ({ key }: { key: string }) => this.#choices.get(key) ?? open.has(key);
    const scene = sceneOf(this.#nodes, this.#parts, isOpen, this.#faults);
    this.element.ariaBusy = 'true';
    void this.#layoutOf(scene, isNewest)
      .then((layout) => {
        if (layout && isNewest()) this.#present(scene, layout, anchor);
      })
      .catch((error: unknown) => {
        if (isNewest()) this.#withdraw(failureOf(error).message);
      })
      .finally(() => {
        if (isNewest()) this.element.ariaBusy = 'false';
      });
  }

  async #layoutOf(scene: Scene, isWanted: () => boolean): Promise<Layout | undefined> {
    if (scene.boxes.length === 0) throw new Error('There are no layers to draw.');
    const wanted = layoutRequestOf(scene);
    const request = JSON.stringify(wanted);
    if (this.#laidOut?.request === request) return this.#laidOut.layout;
    const layout = await requestLayout(wanted, isWanted);
    if (layout) this.#laidOut = { request, layout };
    return layout;
  }

  #withdraw(reason: string): void {
    this.#shown = undefined;
    this.#viewport.element.replaceChildren();
    this.#notice.textContent = reason;
  }

  #present(scene: Scene, layout: Layout, anchor: string | undefined): void {
    const isFirst = !this.#shown;
    const held = this.#boxToHold(scene, anchor);
    const drawing = draw(scene, layout);
    this.#shown = { scene, drawing };
    this.#notice.textContent = '';
    this.#viewport.show(drawing.svg);
    this.#mark();
    if (isFirst) this.#viewport.start();
    const heldView = drawing.boxes[this.#positionOf(held?.key)];
    if (held && heldView) this.#viewport.moveTo(heldView, held.place);
    const target = drawing.boxes[this.#positionOf(this.#target)];
    if (target) this.#viewport.reveal(target);
    this.#target = undefined;
  }

  /** The anchor, or else the box nearest the middle among those that `next` has too. */
  #boxToHold(next: Scene, anchor: string | undefined) {
    const { element: view } = this.#viewport;
    if (anchor === undefined && view.scrollTop === 0) return undefined;
    const kept = new Set(anchor === undefined ? next.boxes.map(({ key }) => key) : [anchor]);
    const middle = centreOf(view);
    const candidates = (this.#shown?.scene.boxes ?? []).flatMap(({ key }, i) => {
      const box = this.#shown?.drawing.boxes[i];
      if (!box || !kept.has(key)) return [];
      const place = centreOf(box);
      return { key, place, distance: Math.hypot(place.x - middle.x, place.y - middle.y) };
    });
    return candidates.sort((a, b) => a.distance - b.distance)[0];
  }

  #mark(): void {
    if (!this.#shown) return;
    const { scene, drawing } = this.#shown;
    const selected = scene.boxOfNode[this.#nodes.findIndex(({ key }) => key === this.#selected)];
    const active = this.#positionOf(this.#active);
    drawing.boxes.forEach((box, i) => {
      box.classList.toggle('selected', i === selected);
      box.classList.toggle('active', i === active);
      if (box.hasAttribute('aria-selected')) box.ariaSelected = String(i === selected);
    });
    drawing.edges.forEach((edge, i) => {
      edge.classList.toggle('selected', scene.edges[i]?.includes(selected ?? -1) ?? false);
    });
    this.#viewport.element.ariaActiveDescendantElement = drawing.boxes[active] ?? null;
  }
}
