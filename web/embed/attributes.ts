// Reads what the page's author has asked for.
import type { Given } from '../engine/protocol';
import type { ShapeWright } from './element';

export const PANELS = ['table', 'graph', 'run'] as const;
export type PanelName = (typeof PANELS)[number];
const VIEWS = ['code', 'sizes', ...PANELS] as const;
export type ViewName = (typeof VIEWS)[number];

/** `data=N,3,H,W label=N`. A value with no name before it belongs to `unnamed`. */
function pairsOf(text: string | null, unnamed = ''): [string, string][] {
  const parts = (text ?? '').split(/[\s,;]+(?=[^\s,;=]+=)/).filter((part) => part.trim());
  return parts.map((part) => {
    const [, name = unnamed, value = ''] = /^\s*(?:([^=]+)=)?(.*)$/s.exec(part) ?? [];
    return [name, value.trim()];
  });
}

function sizeOf([name, text]: [string, string]): [string, number] {
  if (name && /^[1-9]\d{0,14}$/.test(text)) return [name, Number(text)];
  throw new SyntaxError('`sizes` takes names with positive integers, such as `N=1 H=224`');
}

/** Of a block and those that it continues. The later one wins. */
export function givenOf(blocks: readonly Element[]): Given {
  const shapes = blocks.flatMap((block) => pairsOf(block.getAttribute('shapes'), 'data'));
  const sizes = blocks.flatMap((block) => pairsOf(block.getAttribute('sizes'))).map(sizeOf);
  return { shapes: Object.fromEntries(shapes), sizes: Object.fromEntries(sizes) };
}

export function viewsOf(host: Element): ViewName[] {
  const names = host.getAttribute('views')?.match(/[^\s,]+/g) ?? VIEWS;
  return [...new Set(names)].map((name) => {
    const view = VIEWS.find((known) => known === name);
    if (view) return view;
    throw new SyntaxError(`\`views\` takes ${VIEWS.join(', ')}, and not \`${name}\``);
  });
}

/** The blocks that `host` continues, first to last. */
export function earlierBlocks(host: ShapeWright): ShapeWright[] {
  const id = host.getAttribute('continues')?.replace(/^#/, '');
  if (id === undefined) return [];
  const all = [...(host.getRootNode() as ParentNode).querySelectorAll<ShapeWright>(host.localName)];
  const before = all.slice(0, all.indexOf(host));
  const earlier = before.findLast((block) => id === '' || block.id === id);
  if (earlier) return [...earlierBlocks(earlier), earlier];
  throw new Error(`there is no earlier block${id && ` with the id \`${id}\``} to continue`);
}

/** Undefined without the attribute. A failure says which file it was. */
export async function fetchAttribute(host: Element, name: string): Promise<File | undefined> {
  const path = host.getAttribute(name);
  if (path === null) return undefined;
  const response = await fetch(path).catch(() => undefined);
  if (!response?.ok) {
    const reason = response ? `status ${response.status}` : 'no answer, or no CORS header';
    throw new Error(`could not fetch \`${path}\`: ${reason}`);
  }
  const contents = await response.blob();
  const fileName = new URL(path, document.baseURI).pathname.split('/').at(-1) ?? name;
  return new File([contents], fileName, { type: contents.type });
}
