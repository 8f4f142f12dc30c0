// A report as the views show it: inputs and layers, with the weights folded into their layers.
import type { Layer, Report, ReportedTensor } from 'shapewright';

export interface NetworkNode {
  /** What views select by. It is the name, but for the later ones of a name that repeats. */
  key: string;
  name: string;
  /** The operator, or for a variable its kind. */
  title: string;
  /** Absent for a variable. */
  layer?: Layer;
  /** Positions of the nodes that feed it, each once. They come before it. */
  sources: number[];
  inputs: ReportedTensor[];
  weights: ReportedTensor[];
  outputs: ReportedTensor[];
}

export interface Network {
  nodes: NetworkNode[];
  /** For each of the report's tensors, the position of the node that gives or first holds it. */
  owners: (number | undefined)[];
}

export type Fault = 'conflict' | 'cause';

const isWeight = ({ kind }: ReportedTensor) => kind === 'parameter' || kind === 'auxiliary';

function build({ tensors, layers }: Report): Network {
  const nodes: NetworkNode[] = [];
  const owners = new Array<number | undefined>(tensors.length);
  const uses = new Map<string, number>();
  const tensorsAt = (positions: number[]) => positions.flatMap((each) => tensors[each] ?? []);

  function add(name: string, title: string, from: number[], to: number[], layer?: Layer) {
    const earlier = uses.get(name) ?? 0;
    uses.set(name, earlier + 1);
    const sources = new Set<number>();
    for (const position of [...from, ...to]) {
      const tensor = tensors[position];
      const owner = (owners[position] ??= nodes.length);
      if (tensor && !isWeight(tensor) && owner !== nodes.length) sources.add(owner);
    }
    const read = tensorsAt(from);
    nodes.push({
      key: earlier ? `${name}\0${earlier}` : name,
      name,
      title,
      layer,
      sources: [...sources],
      inputs: read.filter((tensor) => !isWeight(tensor)),
      weights: read.filter(isWeight),
      outputs: tensorsAt(to),
    });
  }

  tensors.forEach((tensor, position) => {
    if (tensor.op !== null || isWeight(tensor)) return;
    add(tensor.name, tensor.kind === 'label' ? 'label' : 'input', [], [position]);
  });
  for (const layer of layers) add(layer.name, layer.op, layer.inputs, layer.outputs, layer);
  return { nodes, owners };
}

const built = new WeakMap<Report, Network>();

export function networkOf(report: Report): Network {
  const network = built.get(report) ?? build(report);
  built.set(report, network);
  return network;
}

/** By name, the nodes at which shapes conflict, and those where their sizes came from. */
export function faultsOf({ errors }: Report): Map<string, Fault> {
  const faults = new Map<string, Fault>();
  for (const { causes } of errors) for (const { node } of causes) faults.set(node, 'cause');
  for (const { node } of errors) faults.set(node, 'conflict');
  return faults;
}
