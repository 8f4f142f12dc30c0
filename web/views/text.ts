// How numbers and shapes are written.
import type { Dim } from 'shapewright';

const grouped = new Intl.NumberFormat('en');

export function countText(count: Dim | null): string {
  return String(count ?? '?').replace(/\b\d{4,}\b/g, (digits) => grouped.format(BigInt(digits)));
}

function scaled(amount: number, base: number, units: string[]): string {
  let power = 0;
  while (power < units.length - 1 && amount >= 999.5 * base ** power) power += 1;
  return `${+(amount / base ** power).toPrecision(3)}${units[power] ?? ''}`;
}

/** Rounds a number, or the number in a product such as `62720 * N`. Undefined for the rest. */
function rounded(amount: Dim | null, write: (factor: number) => string): string | undefined {
  const [, factor, names = ''] = /^(\d+)((?: \* \w+)*)$/.exec(String(amount)) ?? [];
  return factor && write(Number(factor)) + names.replaceAll('*', '×');
}

/** To three digits, as in 23.8 M. */
export function roundedCount(count: Dim | null): string {
  const write = (factor: number) =>
    factor < 10_000 ? countText(factor) : scaled(factor, 1000, ['', ' k', ' M', ' G', ' T', ' P']);
  return rounded(count, write) ?? countText(count);
}

export function byteText(bytes: Dim | null): string {
  const write = (factor: number) =>
    scaled(factor, 1024, [' B', ' KiB', ' MiB', ' GiB', ' TiB', ' PiB']);
  return rounded(bytes, write) ?? (bytes === null ? '?' : `${countText(bytes)} B`);
}

export function plural(count: number, noun: string): string {
  return `${countText(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function valueText(value: number): string {
  return String(Number.isInteger(value) && Math.abs(value) < 1e15 ? value : +value.toPrecision(5));
}

export function shapeText(shape: readonly Dim[] | null): string {
  return shape ? `(${shape.join(', ')}${shape.length === 1 ? ',' : ''})` : '?';
}

/** What follows a shape. The usual dtype goes unsaid. */
export function dtypeNote(dtype: string | null): string {
  return dtype && dtype !== 'float32' ? ` ${dtype}` : '';
}

export function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}
