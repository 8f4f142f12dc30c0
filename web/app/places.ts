// Which lines of the text belong to which nodes.
import type { Line, Report } from 'shapewright';
import { networkOf, type NetworkNode } from '../views/nodes';

/** A script's statements, or in a symbol file the first line of each node. */
export function linesOf(report: Report): Line[] {
  if (report.lines?.length) return report.lines;
  return report.layers.flatMap(({ location, outputs }) => {
    if (!location) return [];
    const shapes = outputs.flatMap((position) => report.tensors[position] ?? []);
    const { line } = location;
    return { line, end_line: line, shapes, more: false, tensors: outputs };
  });
}

/** The first line is the one that tells it best from other nodes. */
export function linesOfNode(report: Report, node: NetworkNode): number[] {
  const { nodes, owners } = networkOf(report);
  const lines = linesOf(report)
    .filter(({ tensors }) => tensors.some((tensor) => nodes[owners[tensor] ?? -1] === node))
    .sort((a, b) => a.tensors.length - b.tensors.length)
    .map(({ line }) => line);
  const own = node.layer?.location?.line;
  return own === undefined || lines.includes(own) ? lines : [...lines, own];
}

/** Those that the statement at the cursor gives, or else the layers that are made there. */
export function nodesAt(report: Report, line: number, column: number): NetworkNode[] {
  const { nodes, owners } = networkOf(report);
  const statement = report.lines?.findLast((each) => each.line <= line && line <= each.end_line);
  const given = statement?.tensors.flatMap((tensor) => nodes[owners[tensor] ?? -1] ?? []) ?? [];
  if (given.length > 0) return given;
  const here = nodes.filter(({ layer }) => {
    const place = layer?.location;
    return place && place.line <= line && line <= place.end_line;
  });
  // A symbol file may be all on one line.
  const isPassed = ({ layer }: NetworkNode) =>
    layer?.location?.end_line === line && layer.location.end_column < column;
  return [...here.filter((node) => !isPassed(node)), ...here.filter(isPassed)].slice(0, 1);
}
