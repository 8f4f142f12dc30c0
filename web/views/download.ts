import { element } from './dom';

export function download(file: File): void {
  const href = URL.createObjectURL(file);
  element('a', { href, download: file.name }).click();
  setTimeout(() => {
    URL.revokeObjectURL(href);
  }, 60_000);
}
