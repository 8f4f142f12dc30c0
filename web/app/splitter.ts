const PERCENT = { least: 20, first: 54, most: 75 };

/** Lets the pointer and the arrow keys set the editor's share of the width. */
export function addSplitter(splitter: HTMLElement): void {
  function set(wanted: number): void {
    const percent = Math.max(PERCENT.least, Math.min(PERCENT.most, wanted));
    splitter.ariaValueNow = percent.toFixed(0);
    splitter.parentElement?.style.setProperty('--split', `${percent}%`);
  }
  set(PERCENT.first);
  splitter.addEventListener('pointerdown', (event) => {
    event.preventDefault();
    splitter.setPointerCapture(event.pointerId);
  });
  splitter.addEventListener('pointermove', ({ pointerId, clientX }) => {
    if (splitter.hasPointerCapture(pointerId)) set((100 * clientX) / innerWidth);
  });
  splitter.addEventListener('keydown', ({ key }) => {
    const step = { ArrowLeft: -2, ArrowRight: 2 }[key];
    if (step) set(Number(splitter.ariaValueNow) + step);
  });
}
