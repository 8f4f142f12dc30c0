// Which lines of the text belong to which nodes.
import type { Report } from 'shapewright';
import { networkOf, type NetworkNode } from '../views/nodes';

/** The first line is the one that tells it best from other nodes. */
export function linesOfNode(report: Report, node: NetworkNode): number[] {
  const { nodes, owners } = networkOf(report);
  const gives = (position: number) =>
    nodes[owners[position] ?? -1] === node &&
    !node.weights.some((w) => w === report.tensors[position]);
  const lines = (report.lines ?? [])
    .filter(({ tensors }) => tensors.some(gives))
    .sort((a, b) => a.tensors.length - b.tensors.length)
    .map(({ line }) => line);
  const own = node.layer?.location?.line;
  return own === undefined || lines.includes(own) ? lines : [...lines, own];
}

/** Those that the statement on this line gives, or else the layers that are made there. */
export function nodesAt(report: Report, line: number): NetworkNode[] {
  const { nodes, owners } = networkOf(report);
  const holdsLine = (span?: { line: number; end_line: number } | null) =>
    span && span.line <= line && line <= span.end_line;
  const statement = report.lines?.findLast(holdsLine);
  const given = statement?.tensors.flatMap((tensor) => nodes[owners[tensor] ?? -1] ?? []) ?? [];
  return given.length > 0 ? given : nodes.filter(({ layer }) => holdsLine(layer?.location));
}
