// Groups layers into nested blocks by the prefixes of their names.
import type { NetworkNode } from '../nodes';

/** A run of an order in which each node follows its sources, so no path leaves and re-enters it. */
export interface Block {
  key: string;
  name: string;
  /** What the names inside start with. */
  prefix: string;
  /** The positions of all the nodes inside, at any depth. */
  members: number[];
  parts: Part[];
}

/** A block, or the position of a node. */
export type Part = Block | number;

const FEWEST_MEMBERS = 3;
/** So many strangers in a row may sit inside a block. */
const WIDEST_GAP = 2;
/** Longer lists of parts are cut into blocks, whatever their names, to keep layout quick. */
const MOST_PARTS = 150;
const DEEPEST = 12;

export const membersOf = (part: Part) => (typeof part === 'number' ? [part] : part.members);

/** Each layer as late as it can be: the deepest source goes first, and side branches follow. */
function lateOrder(nodes: NetworkNode[]): number[] {
  const depths: number[] = [];
  const depthOf = (node: number) => depths[node] ?? 0;
  for (const { sources } of nodes) {
    depths.push(sources.reduce((most, each) => Math.max(most, depthOf(each) + 1), 0));
  }
  const read = new Set(nodes.flatMap(({ sources }) => sources));
  const stack = [...nodes.keys()].filter((node) => !read.has(node)).reverse();
  const entered = new Set<number>();
  const order = new Set<number>();
  for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
    if (entered.has(node)) {
      order.add(node);
    } else {
      entered.add(node);
      const sources = (nodes[node]?.sources ?? []).toReversed();
      stack.push(node, ...sources.sort((a, b) => depthOf(a) - depthOf(b)));
    }
  }
  return [...order];
}

/** Such as `_plus3` or `activation0`: the name says nothing of where the layer belongs. */
function isUnnamed({ name, title }: NetworkNode): boolean {
  return /^_[a-z_]+\d+$/.test(name) || name.replace(/\d+$/, '') === title.toLowerCase();
}

/** `outer` and the next word of the name. A bare number belongs to the word before it. */
function prefixOf(node: NetworkNode, outer: string): string | undefined {
  if (!node.name.startsWith(outer) || isUnnamed(node)) return undefined;
  const rest = node.name.slice(outer.length);
  const word = (outer ? /^[_./]+[^_./]+([_./]\d+\b)?/ : /^[_./]*[^_./]+([_./]\d+\b)?/).exec(
    rest.replaceAll('_', '.'),
  );
  return word ? outer + rest.slice(0, word[0].length) : undefined;
}

class Grouper {
  readonly #nodes: NetworkNode[];
  readonly #uses = new Map<string, number>();

  constructor(nodes: NetworkNode[]) {
    this.#nodes = nodes;
  }

  group(run: number[], outer: string, depth: number): Part[] {
    if (depth > DEEPEST) return this.cut(run, outer);
    const layers = run.flatMap((position) => this.#nodes[position] ?? []);
    const prefixes = layers.map((layer) => prefixOf(layer, outer));
    const parts: Part[] = [];
    for (let start = 0; start < run.length;) {
      const prefix = prefixes[start];
      let end = endOfRun(layers, prefixes, start);
      if (prefix === undefined || end - start < FEWEST_MEMBERS) {
        parts.push(...run.slice(start, ++start));
        continue;
      }
      if (this.#closes(layers[end], run.slice(start, end), prefix)) end += 1;
      const members = run.slice(start, end);
      const inner = this.group(members, prefix, depth + 1);
      if (members.length === run.length) return inner;
      parts.push(this.#block(prefix, prefix, inner));
      start = end;
    }
    return this.cut(parts, outer);
  }

  cut(parts: Part[], prefix: string): Part[] {
    if (parts.length <= MOST_PARTS) return parts;
    const size = MOST_PARTS / 3;
    const pieces = Array.from({ length: Math.ceil(parts.length / size) }, (_, i) => {
      const piece = parts.slice(i * size, (i + 1) * size);
      const first = this.#nodes[piece.flatMap(membersOf)[0] ?? 0];
      return this.#block(`from ${first?.name ?? ''}`, prefix, piece);
    });
    return this.cut(pieces, prefix);
  }

  /** The sum or concatenation that ends a block often lacks its prefix. */
  #closes(next: NetworkNode | undefined, members: number[], prefix: string): boolean {
    if (!next || next.sources.length < 2) return false;
    if (!isUnnamed(next) && !next.name.includes(`_${prefix}`)) return false;
    const near = new Set(members.flatMap((each) => [each, ...(this.#nodes[each]?.sources ?? [])]));
    return next.sources.every((source) => near.has(source));
  }

  #block(name: string, prefix: string, parts: Part[]): Block {
    const earlier = this.#uses.get(name) ?? 0;
    this.#uses.set(name, earlier + 1);
    return { key: `\0${earlier}\0${name}`, name, prefix, parts, members: parts.flatMap(membersOf) };
  }
}

/** Where the layers that share the prefix at `start` end, if they outnumber the strangers. */
function endOfRun(layers: NetworkNode[], prefixes: (string | undefined)[], start: number): number {
  if (prefixes[start] === undefined) return start + 1;
  let [end, lead, gap] = [start, 0, 0];
  for (let i = start; gap <= WIDEST_GAP && lead >= -WIDEST_GAP; i++) {
    const layer = layers[i];
    if (!layer) break;
    if (prefixes[i] === prefixes[start]) {
      gap = 0;
      if (++lead > 0 && (lead > 1 || end === i)) end = i + 1;
    } else if (!isUnnamed(layer)) {
      gap += 1;
      lead -= 1;
    }
  }
  return end;
}

/** The top level. Inputs stay out of named blocks. */
export function groupByPrefix(nodes: NetworkNode[]): Part[] {
  const order = lateOrder(nodes);
  const inputs = order.filter((position) => !nodes[position]?.layer);
  const layers = order.filter((position) => nodes[position]?.layer);
  const grouper = new Grouper(nodes);
  return [...grouper.cut(inputs, ''), ...grouper.group(layers, '', 0)];
}

export function blocksIn(parts: Part[]): Block[] {
  return parts.filter((part) => typeof part !== 'number');
}

export function allBlocks(parts: Part[]): Block[] {
  return blocksIn(parts).flatMap((block) => [block, ...allBlocks(block.parts)]);
}

/** The blocks that hold a node, outermost first. */
export function blocksAround(parts: Part[], node: number): Block[] {
  const block = blocksIn(parts).find(({ members }) => members.includes(node));
  return block ? [block, ...blocksAround(block.parts, node)] : [];
}

/** Opens whole levels for as long as no more than `most` boxes show. */
export function blocksToOpen(parts: Part[], most: number): Set<string> {
  const open = new Set<string>();
  let count = parts.length;
  for (let level = blocksIn(parts); level.length > 0;) {
    count += level.reduce((sum, block) => sum + block.parts.length - 1, 0);
    if (count > most) break;
    for (const { key } of level) open.add(key);
    level = level.flatMap((block) => blocksIn(block.parts));
  }
  return open;
}
