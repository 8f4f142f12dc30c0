// The core keeps no place for a symbol file's nodes, so the page finds their names in the text.
import type { Cause, Diagnostic, Line, Report, SourceLocation } from 'shapewright';

/** Of one line. A file may be all on one. */
const MOST_SHAPES = 6;
const LINE_BREAK_OR_NAME = /\n|"name"[ \t]*:[ \t]*("(?:[^"\\\n]|\\.)*")/g;

/** By the name as JSON writes it. A name that repeats has no place. */
function placesOfNames(text: string): Map<string, SourceLocation | null> {
  const places = new Map<string, SourceLocation | null>();
  let [line, column, counted] = [1, 1, 0];
  const columnAt = (index: number) => {
    column += Array.from(text.slice(counted, index)).length;
    counted = index;
    return column;
  };
  for (const { 0: whole, 1: name, index } of text.matchAll(LINE_BREAK_OR_NAME)) {
    const end = index + whole.length;
    if (name === undefined) {
      [line, column, counted] = [line + 1, 1, end];
      continue;
    }
    const columns = { column: columnAt(end - name.length), end_column: columnAt(end) };
    // The page goes by lines and columns, and not by bytes.
    const place = { file: '', line, end_line: line, ...columns, begin: 0, end: 0 };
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
