// Places boxes from top to bottom. Each open block is a small problem of its own for dagre, and one
// box in the next. Edges pass its frame at ports, and bend only between rows, so they cross no box.
import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel } from '@dagrejs/dagre';

export interface LayoutRequest {
  /** A frame comes before the boxes inside it, and its size is the least that it may have. */
  boxes: { width: number; height: number; parent: number }[];
  edges: [from: number, to: number][];
}

export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** An upright part of an edge. Curves join one to the next. */
export type Stretch = [x: number, top: number, bottom: number];

export interface Layout {
  width: number;
  height: number;
  boxes: Rectangle[];
  routes: Stretch[][];
}

const ROOT = -1;
const PADDING = 14;
const HEADER = 18;
const ROW_GAP = { least: 16, most: 64, perShift: 0.22 };

const entry = (source: number) => `entry ${source}`;
const exit = (source: number) => `exit ${source}`;
const isPort = (name: string) => name.includes(' ');

/** What one frame holds, measured from its corner. */
class Frame {
  readonly graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  readonly #rows = new Map<number, { top: number; bottom: number }>();
  /** Where dagre has the frame's left side. It puts first links on the right, so we mirror it. */
  #side = 0;
  width = 0;
  height = 0;

  link(from: string, to: string): void {
    for (const port of [from, to].filter(isPort)) {
      this.graph.setNode(port, { width: 2, height: 2 });
    }
    this.graph.setEdge(from, to, {});
  }

  arrange(leastWidth: number, header: number): void {
    const { graph } = this;
    // Two anchors hold the ports in the first and last rows.
    for (const name of graph.nodes()) {
      if (name.startsWith('entry')) graph.setEdge('top', name, { weight: 100 });
      if (name.startsWith('exit')) graph.setEdge(name, 'bottom', { weight: 100 });
    }
    const anchors = ['top', 'bottom'].filter((name) => graph.hasNode(name));
    for (const name of anchors) graph.setNode(name, { width: 2, height: 2 });
    layout(graph.setGraph({ nodesep: 22, edgesep: 16, ranksep: 20 }));
    for (const name of anchors) graph.removeNode(name);
    this.#measureWidth(leastWidth);
    this.#stackRows(header);
  }

  #measureWidth(least: number): void {
    const { graph } = this;
    let [left, right] = [Infinity, -Infinity];
    const cover = (x: number, reach: number) => {
      [left, right] = [Math.min(left, x - reach), Math.max(right, x + reach)];
    };
    for (const name of graph.nodes()) cover(graph.node(name).x ?? 0, graph.node(name).width / 2);
    for (const edge of graph.edges())
      for (const { x } of graph.edge(edge).points ?? []) cover(x, 0);
    this.width = Math.max(least, right - left + 2 * PADDING);
    this.#side = (left + right + this.width) / 2;
  }

  /** Rows are further apart where edges have far to go sideways. */
  #stackRows(header: number): void {
    const { graph } = this;
    const heights = new Map<number, number>();
    for (const name of graph.nodes()) {
      const { y = 0, height } = graph.node(name);
      heights.set(y, Math.max(heights.get(y) ?? 0, height));
    }
    const shifts = new Map<number, number>();
    for (const edge of graph.edges()) {
      const passed = (graph.edge(edge).points ?? []).slice(1, -1).filter(({ y }) => heights.has(y));
      let last = graph.node(edge.v).x ?? 0;
      for (const { x = 0, y = 0 } of [...passed, graph.node(edge.w)]) {
        shifts.set(y, Math.max(shifts.get(y) ?? 0, Math.abs(x - last)));
        last = x;
      }
    }
    let bottom = header;
    for (const [y, height] of [...heights].sort(([a], [b]) => a - b)) {
      const gap = Math.min(ROW_GAP.most, ROW_GAP.least + ROW_GAP.perShift * (shifts.get(y) ?? 0));
      const top = bottom + (this.#rows.size === 0 && height <= 2 ? 0 : Math.round(gap));
      bottom = top + height;
      this.#rows.set(y, { top, bottom });
    }
    this.height = bottom + 2;
  }

  /** From the top to the bottom of the row, through the middle of the box or port. */
  stretchAt(name: string): Stretch {
    const { x = 0, y = 0 } = this.graph.node(name);
    const { top = 0, bottom = 0 } = this.#rows.get(y) ?? {};
    return [this.#side - x, top, bottom];
  }

  /** Through the rows that a link passes. */
  stretchesBetween(from: string, to: string): Stretch[] {
    return (this.graph.edge(from, to).points ?? []).slice(1, -1).flatMap(({ x, y }) => {
      const row = this.#rows.get(y);
      return row ? [[this.#side - x, row.top, row.bottom] satisfies Stretch] : [];
    });
  }
}

/** An edge's way through one frame. */
type Leg = [frame: number, from: string, to: string];

function legsOf({ boxes }: LayoutRequest, [from, to]: [number, number]): Leg[] {
  const parentOf = (box: number) => boxes[box]?.parent ?? ROOT;
  const leaving: Leg[] = [];
  const entering: Leg[] = [];
  let [start, end] = [from, to];
  while (parentOf(start) !== parentOf(end)) {
    // Of two frames, the later cannot hold the earlier.
    if (parentOf(start) > parentOf(end)) {
      leaving.push([parentOf(start), String(start), exit(from)]);
      start = parentOf(start);
    } else {
      entering.unshift([parentOf(end), entry(from), String(end)]);
      end = parentOf(end);
    }
  }
  return [...leaving, [parentOf(start), String(start), String(end)], ...entering];
}

function moved(corner: Rectangle | undefined, [x, top, bottom]: Stretch): Stretch {
  const { x: right = 0, y: down = 0 } = corner ?? {};
  return [x + right, top + down, bottom + down];
}

function routeOf(legs: Leg[], frameOf: (box: number) => Frame, boxes: Rectangle[]): Stretch[] {
  const route: Stretch[] = [];
  for (const [box, from, to] of legs) {
    const frame = frameOf(box);
    const start = moved(boxes[box], frame.stretchAt(from));
    const last = route.at(-1);
    // A frame is entered above its entry port, and left below its exit port.
    if (!last) route.push(start);
    else if (isPort(from)) route.splice(-1, 1, [start[0], last[1], start[2]]);
    else last[2] = start[2];
    const rest = [...frame.stretchesBetween(from, to), frame.stretchAt(to)];
    route.push(...rest.map((stretch) => moved(boxes[box], stretch)));
  }
  return route;
}

/** Edges that meet at a box arrive side by side. */
function spreadArrivals({ edges }: LayoutRequest, { boxes, routes }: Layout): void {
  const arrivals = new Map<number, Stretch[][]>();
  edges.forEach(([, to], i) => arrivals.set(to, [...(arrivals.get(to) ?? []), routes[i] ?? []]));
  for (const [box, meeting] of arrivals) {
    const step = Math.min(18, Math.min(72, boxes[box]?.width ?? 0) / meeting.length);
    meeting.sort((a, b) => (a.at(-2)?.[0] ?? 0) - (b.at(-2)?.[0] ?? 0));
    meeting.forEach((route, i) => {
      const last = route.at(-1);
      if (last) last[0] += step * (i - (meeting.length - 1) / 2);
    });
  }
}

export function layOut(request: LayoutRequest): Layout {
  const frames = new Map<number, Frame>();
  function frameOf(box: number): Frame {
    const frame = frames.get(box) ?? new Frame();
    frames.set(box, frame);
    return frame;
  }
  const boxes = request.boxes.map(({ width, height }) => ({ x: 0, y: 0, width, height }));
  const ways = request.edges.map((edge) => legsOf(request, edge));
  request.boxes.forEach(({ parent }, box) => frameOf(parent).graph.setNode(String(box)));
  for (const [frame, from, to] of ways.flat()) frameOf(frame).link(from, to);

  for (const [i, box] of [...boxes.entries()].reverse()) {
    const frame = frames.get(i);
    frame?.arrange(box.width, HEADER);
    const { width, height } = frame ?? box;
    Object.assign(box, { width, height });
    frameOf(request.boxes[i]?.parent ?? ROOT).graph.setNode(String(i), { width, height });
  }
  const root = frameOf(ROOT);
  root.arrange(0, 0);

  boxes.forEach((box, i) => {
    const parent = request.boxes[i]?.parent ?? ROOT;
    const [x, y] = moved(boxes[parent], frameOf(parent).stretchAt(String(i)));
    Object.assign(box, { x: x - box.width / 2, y });
  });

  const routes = ways.map((legs) => routeOf(legs, frameOf, boxes));
  const result = { width: root.width, height: root.height, boxes, routes };
  spreadArrivals(request, result);
  return result;
}
