// The core counts UTF-8 bytes, and JavaScript's strings count UTF-16 units.
import type { Fix, SourceLocation } from './report.js';

function indexAt(text: string, bytes: number): number {
  return new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read;
}

/** A location as indices into the text that was loaded: `text.slice(from, to)`. */
export function rangeIn(text: string, location: SourceLocation): { from: number; to: number } {
  return { from: indexAt(text, location.begin), to: indexAt(text, location.end) };
}

/** The text that the fix's edits point into, with those edits made. */
export function applyFix(text: string, fix: Fix): string {
  return fix.edits
    .flatMap((edit) => (edit.location ? [{ ...edit, ...rangeIn(text, edit.location) }] : []))
    .sort((a, b) => a.from - b.from)
    .reduceRight((rest, edit) => rest.slice(0, edit.from) + edit.text + rest.slice(edit.to), text);
}
