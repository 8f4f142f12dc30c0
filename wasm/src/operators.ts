export interface AttributeDoc {
  name: string;
  /** Such as `bool`, `int`, `float`, `string`, `dtype`, `shape` or `choice`. */
  type: string;
  required: boolean;
  /** It may be `None`. */
  nullable: boolean;
  /** As a script writes it: `(1, 1)`, `False`, `'max'`. Null where it is required. */
  default: string | null;
  choices: string[];
  doc: string;
}

export interface OperatorDoc {
  /** As `op` in a report. */
  name: string;
  /** What a script writes after `mx.sym.`, such as `Concat`, `concat` or `random.normal`. */
  paths: string[];
  doc: string;
  /** Inputs, then attributes, are in positional order. */
  inputs: string[];
  /** It takes any number of inputs. */
  variadic: boolean;
  attributes: AttributeDoc[];
}

/** Every operator, for completion and hover. The first call fetches them. */
export async function operators(): Promise<readonly OperatorDoc[]> {
  return (await import('./operator_docs.js')).OPERATOR_DOCS;
}
