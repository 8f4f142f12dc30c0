import { element } from '../views/dom';

let canvas: OffscreenCanvasRenderingContext2D | null | undefined;

/** A canvas reads every syntax of colour that the browser has. */
function isLight(colour: string): boolean {
  canvas ??= new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  if (!canvas) return false;
  canvas.reset();
  canvas.fillStyle = colour;
  canvas.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0] = canvas.getImageData(0, 0, 1, 1).data;
  return 0.299 * red + 0.587 * green + 0.114 * blue > 140;
}

/**
 * Marks `target` as dark while the page's text is light. Sites switch themes in many ways, but in
 * all of them the probe inherits a new colour, and its transition then tells of that.
 */
export function themeProbe(target: HTMLElement): HTMLElement {
  const probe = element('div', { className: 'theme-probe' });
  const follow = () => target.classList.toggle('on-dark', isLight(getComputedStyle(probe).color));
  probe.ontransitionend = follow;
  // This covers the start, and a change while the widget was in a closed tab.
  new ResizeObserver(follow).observe(probe);
  return probe;
}
