// Behind a conflict or an unknown operator, the core names each open dim after a tensor, as in
// `join_output_2`. Such a name tells a reader nothing, so pages show `?`, as the command line does.
import type { Dim, Report } from 'shapewright';

const namesIn = (dim: Dim | null) => (typeof dim === 'string' ? dim.split(/\W+/) : []);

export function withOpenDimsMarked(report: Report): Report {
  if (report.complete) return report;
  const { tensors, layers, lines, totals, symbols } = report;
  const inputs = tensors.filter(({ kind }) => kind === 'input');
  const ofInputs = new Set(inputs.flatMap(({ shape }) => shape?.flatMap(namesIn) ?? []));
  const hidden = new Set(symbols.filter((name) => /_\d+$/.test(name) && !ofInputs.has(name)));
  const cost = (dim: Dim | null) => (namesIn(dim).some((name) => hidden.has(name)) ? null : dim);
  const marked = <T extends { shape: Dim[] | null }>(tensor: T): T => ({
    ...tensor,
    shape: tensor.shape?.map((dim) => cost(dim) ?? '?') ?? null,
  });
  const costs = <T extends { parameters: Dim | null; multiply_adds: Dim | null }>(of: T): T => ({
    ...of,
    parameters: cost(of.parameters),
    multiply_adds: cost(of.multiply_adds),
  });
  return {
    ...report,
    symbols: symbols.filter((name) => !hidden.has(name)),
    tensors: tensors.map(marked),
    layers: layers.map(costs),
    lines: lines?.map((line) => ({ ...line, shapes: line.shapes.map(marked) })),
    totals: { ...costs(totals), peak_activation_bytes: cost(totals.peak_activation_bytes) },
  };
}
