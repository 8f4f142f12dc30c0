// A scene and its layout as SVG.
import { svgElement } from '../dom';
import { bodySize, HEAD, INSET, MONO, ROW, TAG, type Card } from './cards';
import type { Layout, Rectangle, Stretch } from './layout';
import { frameLabelWidth, type Box, type Scene } from './scene';

export interface Drawing {
  svg: SVGSVGElement;
  /** One for each of the scene's boxes, and for each of its edges. */
  boxes: SVGGElement[];
  edges: SVGGElement[];
}

const RADIUS = 6;
const ARROW = 6;

function text(className: string, x: number, y: number, content: string, anchor = 'start') {
  return svgElement('text', { class: className, x, y, 'text-anchor': anchor }, content);
}

function rectangle(className: string, shape: Partial<Rectangle>, rx = RADIUS) {
  return svgElement('rect', { class: className, ...shape, rx });
}

function rowViews({ rows }: Card, width: number, top: number): SVGElement[] {
  return rows.flatMap(([left, right], row) => {
    const y = top + row * ROW;
    const views = [text(row ? 'row faint' : 'row', INSET, y, left)];
    return right ? [...views, text('row faint', width - INSET, y, right, 'end')] : views;
  });
}

function layerViews(card: Card): SVGElement[] {
  const { width, height } = bodySize(card);
  const corner = `a${RADIUS} ${RADIUS} 0 0 1 ${RADIUS}`;
  const band = `M0 ${HEAD}V${RADIUS}${corner} ${-RADIUS}H${width - RADIUS}${corner} ${RADIUS}V${HEAD}z`;
  return [
    rectangle('body', { width, height }),
    card.rows.length > 0
      ? svgElement('path', { class: 'band', d: band })
      : rectangle('band', { width, height }),
    text('title', INSET, 15, card.title),
    text('detail', width - INSET, 15, card.detail, 'end'),
    ...rowViews(card, width, HEAD + 14),
    rectangle('outline', { width, height }),
  ];
}

/** A stack of cards, with a stripe that shows the kinds of layer inside. */
function blockViews(card: Card): SVGElement[] {
  const { width, height } = bodySize(card);
  const shares = new Map<string, number>();
  for (const family of card.families) shares.set(family, (shares.get(family) ?? 0) + 1);
  let x = INSET;
  const stripe = [...shares].map(([family, count]) => {
    const length = ((width - 2 * INSET + 2) * count) / card.families.length;
    const shape = { x, y: height - 10, width: Math.max(1, length - 2), height: 3 };
    x += length;
    return rectangle(`band ${family}`, shape, 1.5);
  });
  return [
    rectangle('body behind', { x: 3, y: 3, width, height }),
    rectangle('body', { width, height }),
    text('name', INSET, 17, card.title),
    svgElement('path', { class: 'sign', d: `M${width - 17} 13h8m-4 -4v8` }),
    ...rowViews(card, width, HEAD + 11),
    ...stripe,
    rectangle('outline', { width, height }),
  ];
}

function tagViews(card: Card): SVGElement[] {
  const { width, height } = bodySize(card);
  return card.tags.flatMap((tag, row) => {
    const [length, y] = [tag.length * MONO + 6, height + 6 + row * TAG];
    return [
      rectangle('tag-ground', { x: (width - length) / 2, y, width: length, height: TAG }, 4),
      text('tag', width / 2, y + 11.5, tag, 'middle'),
    ];
  });
}

function frameViews(box: Box): SVGElement[] {
  return [
    rectangle('body outline', { y: -10, width: frameLabelWidth(box), height: 20 }, 10),
    svgElement('path', { class: 'sign', d: 'M8 0h7' }),
    text('name small', 20, 4, box.label),
  ];
}

/** An input has its name as its title, and what it is beside that. */
function kindOf({ title, detail, rows }: Card, isBlock: boolean): string | undefined {
  if (isBlock) return rows[0]?.[0];
  return rows.length > 0 ? title : detail;
}

function boxView(box: Box, place: Rectangle): SVGGElement {
  const { card, block, fault = '' } = box;
  const x = place.x + (card ? (place.width - bodySize(card).width) / 2 : 10);
  const words = card ? [kindOf(card, block !== undefined), ...card.tags, fault] : [];
  const view = svgElement('g', {
    class: `box ${block ? 'block' : (card?.families[0] ?? '')} ${fault}`,
    transform: `translate(${x} ${place.y})`,
    role: 'treeitem',
    'aria-level': box.level,
    'data-name': box.name,
    ...(block ? { 'aria-expanded': String(!card) } : { 'aria-selected': 'false' }),
  });
  view.append(svgElement('title', {}, [box.name, ...words].filter(Boolean).join(', ')));
  if (card) view.append(...(block ? blockViews(card) : layerViews(card)), ...tagViews(card));
  else view.append(...frameViews(box));
  return view;
}

/** It starts `drop` below the top of its route, at the bottom of the box that it leaves. */
function edgeView(route: Stretch[], drop: number, className: string): SVGGElement {
  const steps: string[] = [];
  let [lastX, lastY] = [0, 0];
  route.forEach(([x, top, bottom], i) => {
    const isLast = i === route.length - 1;
    const y = isLast ? top - ARROW : top;
    const middle = (lastY + y) / 2;
    steps.push(i ? `C${lastX} ${middle} ${x} ${middle} ${x} ${y}` : `M${x} ${y + drop}`);
    if (!isLast) steps.push(`V${bottom}`);
    [lastX, lastY] = [x, isLast ? y : bottom];
  });
  return svgElement(
    'g',
    { class: className },
    svgElement('path', { class: 'line', d: steps.join('') }),
    svgElement('path', { class: 'arrow', d: `M${lastX - 3.5} ${lastY}h7l-3.5 ${ARROW}z` }),
  );
}

export function draw(scene: Scene, layout: Layout): Drawing {
  const placeOf = (i: number) => layout.boxes[i] ?? { x: 0, y: 0, width: 0, height: 0 };
  const boxes = scene.boxes.map((box, i) => boxView(box, placeOf(i)));
  const frames = scene.boxes.flatMap(({ card }, i) =>
    card ? [] : rectangle('frame', placeOf(i), 10),
  );
  const edges = scene.edges.map(([from, to], i) => {
    const fault = scene.boxes[from]?.fault && scene.boxes[to]?.fault;
    const card = scene.boxes[from]?.card;
    return edgeView(
      layout.routes[i] ?? [],
      card ? bodySize(card).height : 0,
      `edge ${fault ?? ''}`,
    );
  });
  const svg = svgElement(
    'svg',
    { viewBox: `0 0 ${layout.width} ${layout.height + 14}`, role: 'none' },
    svgElement('g', { 'aria-hidden': 'true' }, ...frames, ...edges),
    ...boxes,
  );
  return { svg, boxes, edges };
}

const PAINT = [
  'fill',
  'fill-opacity',
  'stroke',
  'stroke-width',
  'stroke-linecap',
  'stroke-dasharray',
];
const TYPE = ['fill', 'font-family', 'font-size', 'font-weight'];

/** The drawing with its styles written into it, so that any program shows it as the page does. */
export function standalone(svg: SVGSVGElement, background: string): string {
  const copy = svg.cloneNode(true) as SVGSVGElement;
  const originals = svg.querySelectorAll('rect, path, text');
  copy.querySelectorAll('rect, path, text').forEach((part, i) => {
    const style = getComputedStyle(originals.item(i));
    for (const name of part.localName === 'text' ? TYPE : PAINT) {
      part.setAttribute(name, style.getPropertyValue(name));
    }
  });
  const { width, height } = svg.viewBox.baseVal;
  copy.setAttribute('width', String(width));
  copy.setAttribute('height', String(height));
  copy.prepend(svgElement('rect', { width, height, fill: background }));
  // Names may hold characters that XML forbids.
  return new XMLSerializer().serializeToString(copy).replace(/[\p{Cc}\ufffe\uffff]/gu, ' ');
}
