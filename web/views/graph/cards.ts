// What the box of a layer or a block says, and how large that makes it.
import type { ReportedTensor } from 'shapewright';
import type { NetworkNode } from '../nodes';
import { plural, roundedCount, shapeText, shortened } from '../text';

export interface Card {
  title: string;
  /** Beside the title. */
  detail: string;
  rows: [left: string, right: string][];
  /** The shapes that leave it. */
  tags: string[];
  /** Chooses the colour. A block has one for each layer. */
  families: string[];
}

export const HEAD = 22;
export const ROW = 15;
export const TAG = 16;
export const INSET = 9;
/** Widths of a character. They are not measured, so that a hidden graph can be laid out. */
export const MONO = 6.35;
export const SANS = 7.4;

const FAMILIES = Object.entries({
  input: /^(input|label)$/,
  linear: /conv|fullyconnected|dot$|gemm|matmul|rnn|embedding/i,
  activation: /activation|relu|sigmoid|tanh|softmax|softsign|regression|loss/i,
  pooling: /pool|upsampl|resize|^(sum|mean|max|min|prod)$/i,
  norm: /norm|lrn|dropout/i,
  join: /concat|stack|elemwise|elementwise|broadcast_|add_n|plus|minus|^_?(mul|div)/i,
});

const familyOf = ({ title }: NetworkNode) =>
  FAMILIES.find(([, op]) => op.test(title))?.[0] ?? 'other';

/** The few attributes by which one layer differs from the next of its kind. */
function detailOf({ layer }: NetworkNode): string {
  const { act_type, mode, pool_type, kernel, stride, global_pool } = layer?.attributes ?? {};
  const sizes = (tuple = '') => tuple.match(/\d+/g) ?? [];
  const isGlobal = /^(true|1)$/i.test(global_pool ?? '');
  const steps = new Set(sizes(stride)).size > 1 ? sizes(stride).join('×') : sizes(stride)[0];
  const window = isGlobal
    ? ['global']
    : [sizes(kernel).join('×'), steps && steps !== '1' && `/${steps}`];
  return shortened([act_type, mode, pool_type, ...window].filter(Boolean).join(' '), 20);
}

/** Weights of one shape, such as a BatchNorm's four, share a row. */
function weightRows({ name, weights }: NetworkNode): [string, string][] {
  const roles = new Map<string, string[]>();
  for (const weight of weights) {
    const role = weight.name.startsWith(`${name}_`)
      ? weight.name.slice(name.length + 1)
      : weight.name.slice(weight.name.lastIndexOf('_') + 1);
    const shape = shortened(shapeText(weight.shape), 28);
    roles.set(shape, [...(roles.get(shape) ?? []), shortened(role, 14)]);
  }
  return [...roles]
    .slice(0, 4)
    .map(([shape, [first = '', ...rest]]) => [
      rest.length ? `${first} +${rest.length}` : first,
      shape,
    ]);
}

function tagsOf(tensors: ReportedTensor[]): string[] {
  const texts = [...new Set(tensors.map(({ shape }) => shortened(shapeText(shape), 52)))];
  return texts.length > 3 ? [...texts.slice(0, 2), `and ${texts.length - 2} more`] : texts;
}

/** Inside a frame, what the frame already says is left out. */
export function shortName(name: string, prefix: string): string {
  const rest = prefix && name.startsWith(prefix) ? name.slice(prefix.length) : '';
  const short = rest.replace(/^[_./]+/, '') || name;
  return shortened(short, 34);
}

export function nodeCard(node: NetworkNode, prefix: string): Card {
  const name = shortName(node.name, prefix);
  const common = { tags: tagsOf(node.outputs), families: [familyOf(node)] };
  if (!node.layer) return { ...common, title: name, detail: node.title, rows: [] };
  const rows: Card['rows'] = [[name, ''], ...weightRows(node)];
  return { ...common, title: shortened(node.title, 34), detail: detailOf(node), rows };
}

export function blockCard(title: string, members: NetworkNode[], leaving: NetworkNode[]): Card {
  const counts = members.map(({ layer }) => (layer ? layer.parameters : 0));
  const total =
    counts.every((count) => typeof count === 'number') && counts.reduce((a, b) => a + b);
  return {
    title,
    detail: '',
    rows: [[plural(members.length, 'layer'), total ? `${roundedCount(total)} params` : '']],
    tags: tagsOf(leaving.flatMap(({ outputs }) => outputs)),
    families: members.map(familyOf),
  };
}

/** Widths go in steps, so that few edits need a new layout. */
const stepped = (width: number) => Math.ceil(width / 16) * 16;

export function bodySize({ title, detail, rows, families }: Card): {
  width: number;
  height: number;
} {
  const isBlock = families.length > 1;
  const head = title.length * SANS + (isBlock ? 20 : (detail && (detail.length + 2) * MONO) || 0);
  const lines = rows.map(([left, right]) => (left.length + (right ? right.length + 2 : 0)) * MONO);
  return {
    width: stepped(Math.max(64, head, ...lines) + 2 * INSET),
    height: HEAD + (rows.length > 0 ? rows.length * ROW + 6 : 0) + (isBlock ? 6 : 0),
  };
}

/** With the tags, which hang below the body. */
export function cardSize(card: Card): { width: number; height: number } {
  const { width, height } = bodySize(card);
  const widest = Math.max(width, ...card.tags.map((tag) => stepped(tag.length * MONO)));
  return { width: widest, height: height + 6 + card.tags.length * TAG };
}
