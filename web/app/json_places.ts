// The core keeps no place for a symbol file's nodes, so the page finds their names in the text.
import type { Cause, Diagnostic, Line, Report, SourceLocation } from 'shapewright';

/** Of one line. A file may be all on one. */
const MOST_SHAPES = 6;
const NAME = /"name"[ \t]*:[ \t]*("(?:[^"\\\n]|\\.)*")/g;

/** By the name as JSON writes it. A name that repeats has no place. */
function placesOfNames(text: string): Map<string, SourceLocation | null> {
  const places = new Map<string, SourceLocation | null>();
  const encoder = new TextEncoder();
  let [line, column, bytes, counted] = [1, 1, 0, 0];
  const moveTo = (index: number) => {
    const passed = text.slice(counted, index);
    column += Array.from(passed).length;
    bytes += encoder.encode(passed).length;
    counted = index;
    return [column, bytes] as const;
  };
  for (const { 0: whole, 1: name = '', index } of text.matchAll(NAME)) {
    const before = text.slice(counted, index);
    if (before.includes('\n')) {
      line += before.split('\n').length - 1;
      const lineStart = counted + before.lastIndexOf('\n') + 1;
      bytes += encoder.encode(text.slice(counted, lineStart)).length;
      [column, counted] = [1, lineStart];
    }
    const [first, begin] = moveTo(index + whole.length - name.length);
    const [last, end] = moveTo(index + whole.length);
    const place = { file: '', line, end_line: line, column: first, end_column: last, begin, end };
    places.set(name, places.has(name) ? null : place);
  }
  return places;
}

/** Gives a symbol file's report the `lines` and locations that a script's has. */
export function withPlaces(report: Report, text: string): Report {
  const places = placesOfNames(text);
  const placeOf = (name: string) => places.get(JSON.stringify(name)) ?? null;
  const placed = <T extends Cause>(about: T): T => ({
    ...about,
    location: about.location ?? placeOf(about.node),
  });
  const problem = (each: Diagnostic) => ({ ...placed(each), causes: each.causes.map(placed) });
  const lines = new Map<number, Line>();
  report.tensors.forEach((tensor, position) => {
    const line = placeOf(tensor.node)?.line;
    if (line === undefined) return;
    const entry = lines.get(line) ?? { line, end_line: line, shapes: [], more: false, tensors: [] };
    lines.set(line, entry);
    entry.tensors.push(position);
    entry.more = entry.shapes.length === MOST_SHAPES;
    if (!entry.more) entry.shapes.push(tensor);
  });
  return {
    ...report,
    lines: [...lines.values()].sort((a, b) => a.line - b.line),
    errors: report.errors.map(problem),
    warnings: report.warnings.map(problem),
  };
}
