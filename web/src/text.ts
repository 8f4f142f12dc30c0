// How numbers and shapes are written.
import type { Dim } from 'shapewright';

const grouped = new Intl.NumberFormat('en');

export function countText(count: Dim | null): string {
  return String(count ?? '?').replace(/\b\d{4,}\b/g, (digits) => grouped.format(BigInt(digits)));
}

export function plural(count: number, noun: string): string {
  return `${countText(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function valueText(value: number): string {
  return String(Number.isInteger(value) && Math.abs(value) < 1e15 ? value : +value.toPrecision(5));
}
