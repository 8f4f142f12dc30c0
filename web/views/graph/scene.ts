// The boxes and edges that show while some blocks are open.
import type { Fault, NetworkNode } from '../nodes';
import { membersOf, type Block, type Part } from './blocks';
import { blockCard, cardSize, nodeCard, SANS, shortName, type Card } from './cards';
import type { LayoutRequest } from './layout';

export interface Box {
  key: string;
  name: string;
  /** What it is called inside its frame. */
  label: string;
  /** The position of its frame among the boxes, or -1. */
  parent: number;
  level: number;
  block?: Block;
  /** Absent for an open block, which is a frame. */
  card?: Card;
  fault?: Fault;
}

export interface Scene {
  boxes: Box[];
  edges: [from: number, to: number][];
  /** For each node, the box that shows it or hides it. */
  boxOfNode: number[];
}

export const frameLabelWidth = ({ label }: Box) => label.length * SANS * 0.92 + 28;

export function sceneOf(
  nodes: NetworkNode[],
  top: Part[],
  isOpen: (block: Block) => boolean,
  faults: Map<string, Fault>,
): Scene {
  const boxes: Box[] = [];
  const boxOfNode = new Array<number>(nodes.length);
  const readersOf = nodes.map(() => new Array<number>());
  nodes.forEach(({ sources }, reader) => {
    for (const source of sources) readersOf[source]?.push(reader);
  });
  const at = (positions: number[]) => positions.flatMap((position) => nodes[position] ?? []);

  function closedCard(label: string, { members }: Block): Card {
    const inside = new Set(members);
    const leaves = (readers: number[] = []) =>
      !readers.length || readers.some((r) => !inside.has(r));
    return blockCard(label, at(members), at(members.filter((each) => leaves(readersOf[each]))));
  }

  function add(part: Part, parent: number, level: number, prefix: string): void {
    const block = typeof part === 'number' ? undefined : part;
    const members = at(membersOf(part));
    const [first] = members;
    if (!first) return;
    const { key, name } = block ?? first;
    const box: Box = { key, name, label: shortName(name, prefix), parent, level, block };
    const position = boxes.push(box) - 1;
    if (block && isOpen(block)) {
      for (const inner of block.parts) add(inner, position, level + 1, block.prefix);
      return;
    }
    box.card = block ? closedCard(box.label, block) : nodeCard(first, prefix);
    const found = members.map((member) => faults.get(member.name));
    box.fault = found.includes('conflict') ? 'conflict' : found.find(Boolean);
    for (const member of membersOf(part)) boxOfNode[member] = position;
  }
  for (const part of top) add(part, -1, 1, '');

  const edges = new Map<string, [number, number]>();
  nodes.forEach(({ sources }, reader) => {
    for (const source of sources) {
      const [from = 0, to = 0] = [boxOfNode[source], boxOfNode[reader]];
      if (from !== to) edges.set(`${from} ${to}`, [from, to]);
    }
  });
  return { boxes, edges: [...edges.values()], boxOfNode };
}

export function layoutRequestOf({ boxes, edges }: Scene): LayoutRequest {
  const sizeOf = (box: Box) =>
    box.card ? cardSize(box.card) : { width: frameLabelWidth(box) + 24, height: 0 };
  return { boxes: boxes.map((box) => ({ ...sizeOf(box), parent: box.parent })), edges };
}
