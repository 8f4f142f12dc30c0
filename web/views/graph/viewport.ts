import { element } from '../dom';

const ZOOM = { least: 0.02, most: 3 };
const DRAG_PIXELS = 4;

export interface Point {
  x: number;
  y: number;
}

export function centreOf(view: Element): Point {
  const { x, y, width, height } = view.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

/** Pans by the browser's own scrolling, so that wheels and fingers act as they do elsewhere. */
export class Viewport {
  readonly element = element('div', { className: 'viewport', tabIndex: 0 });
  #svg: SVGSVGElement | undefined;
  #zoom = 1;

  constructor() {
    this.#panByMouse();
    this.#zoomByPinch();
    this.element.addEventListener(
      'wheel',
      (event) => {
        if (!event.ctrlKey && !event.metaKey) return;
        event.preventDefault();
        const turn = Math.max(-25, Math.min(25, event.deltaY));
        this.zoomBy(Math.exp(-turn / 120), { x: event.clientX, y: event.clientY });
      },
      { passive: false },
    );
  }

  show(svg: SVGSVGElement): void {
    this.#svg = svg;
    this.#scale(this.#zoom);
    this.element.replaceChildren(svg);
  }

  zoomBy(factor: number, around = centreOf(this.element)): void {
    const before = this.#svg?.getBoundingClientRect();
    const previous = this.#zoom;
    this.#scale(previous * factor);
    const after = this.#svg?.getBoundingClientRect();
    if (!before || !after) return;
    const growth = this.#zoom / previous;
    this.element.scrollBy(
      after.x + (around.x - before.x) * growth - around.x,
      after.y + (around.y - before.y) * growth - around.y,
    );
  }

  /** Shows all of the drawing. */
  fit(): void {
    this.#scale(Math.min(1, this.#room('width'), this.#room('height')));
  }

  /** Shows the top, as wide as can still be read. */
  start(): void {
    this.#scale(Math.max(0.75, Math.min(1, this.#room('width'))));
    this.element.scrollTo((this.element.scrollWidth - this.element.clientWidth) / 2, 0);
  }

  moveTo(view: Element, place: Point): void {
    const { x, y } = centreOf(view);
    this.element.scrollBy(x - place.x, y - place.y);
  }

  /** Brings it to the middle, unless it can be seen. */
  reveal(view: Element): void {
    const [inner, outer] = [view.getBoundingClientRect(), this.element.getBoundingClientRect()];
    const isAcross = inner.left >= outer.left && inner.right <= outer.right;
    const isWithin = isAcross && inner.top >= outer.top && inner.bottom <= outer.bottom;
    if (!isWithin) this.moveTo(view, centreOf(this.element));
  }

  #room(side: 'width' | 'height'): number {
    const available = side === 'width' ? this.element.clientWidth : this.element.clientHeight;
    return (available - 32) / (this.#svg?.viewBox.baseVal[side] ?? 1);
  }

  #scale(zoom: number): void {
    this.#zoom = Math.max(ZOOM.least, Math.min(ZOOM.most, zoom));
    for (const side of ['width', 'height'] as const) {
      this.#svg?.setAttribute(side, String(this.#svg.viewBox.baseVal[side] * this.#zoom));
    }
  }

  #panByMouse(): void {
    let last: Point | undefined;
    this.element.addEventListener('pointerdown', (event) => {
      const isOnScrollbar =
        event.target === this.element && event.offsetX >= this.element.clientWidth;
      const pans = event.pointerType === 'mouse' && event.button === 0 && !isOnScrollbar;
      last = pans ? { x: event.clientX, y: event.clientY } : undefined;
    });
    this.element.addEventListener('pointermove', ({ clientX, clientY, buttons, pointerId }) => {
      if (buttons !== 1) last = undefined;
      if (!last) return;
      const [right, down] = [last.x - clientX, last.y - clientY];
      const isPanning = this.element.hasPointerCapture(pointerId);
      if (!isPanning && Math.hypot(right, down) < DRAG_PIXELS) return;
      // The click that ends a pan then goes to the viewport, and not to a box.
      this.element.setPointerCapture(pointerId);
      this.element.scrollBy(right, down);
      last = { x: clientX, y: clientY };
    });
  }

  #zoomByPinch(): void {
    let lastSpread = 0;
    const follow = (event: TouchEvent) => {
      const [a, b] = event.touches;
      const spread = a && b ? Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) : 0;
      if (a && b && lastSpread > 0 && spread > 0) {
        const middle = { x: (a.clientX + b.clientX) / 2, y: (a.clientY + b.clientY) / 2 };
        this.zoomBy(spread / lastSpread, middle);
      }
      lastSpread = spread;
    };
    for (const type of ['touchstart', 'touchmove', 'touchend'] as const) {
      this.element.addEventListener(type, follow, { passive: true });
    }
  }
}
