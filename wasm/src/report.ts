// The report that `shapewright infer --json` prints, key for key.
import type { DType } from './tensor.js';

/** A size, or a Python expression over the report's `symbols`. */
export type Dim = number | string;

/** Lines and columns count from 1, columns in code points. `begin` and `end` are UTF-8 offsets. */
export interface SourceLocation {
  file: string;
  line: number;
  column: number;
  end_line: number;
  end_column: number;
  begin: number;
  end: number;
}

/** A step on the way from a conflict back to where its sizes came from. */
export interface Cause {
  node: string;
  message: string;
  location: SourceLocation | null;
}

/** A change of one attribute that gets inference past a conflict. */
export interface Fix {
  node: string;
  attribute: string;
  value: string;
  message: string;
  edits: { location: SourceLocation | null; text: string }[];
}

export interface Diagnostic {
  severity: 'error' | 'warning';
  code: string;
  /** Empty where no node is at fault. */
  node: string;
  message: string;
  location: SourceLocation | null;
  label: string;
  causes: Cause[];
  /** The calls in a script that led to `location`, innermost first. */
  calls: SourceLocation[];
  notes: string[];
  fixes: Fix[];
  /** All of the above as the command line prints it, with the source lines. */
  rendered: string;
}

export interface ReportedTensor {
  name: string;
  kind: 'input' | 'label' | 'parameter' | 'auxiliary' | 'internal' | 'output';
  /** Null for a variable. */
  op: string | null;
  node: string;
  /** Null where even the rank is open. */
  shape: Dim[] | null;
  dtype: DType | null;
}

export interface Layer {
  name: string;
  op: string;
  /** Positions in the report's `tensors`. */
  inputs: number[];
  outputs: number[];
  /** Null where a shape that it needs is open. Shared weights count at their first layer. */
  parameters: Dim | null;
  multiply_adds: Dim | null;
  /** How much of the input one output element depends on, by spatial axis. */
  receptive_field: Dim[] | 'all' | null;
  /** Where they were asked for: those that the model gives, as text. */
  attributes?: Record<string, string>;
  location: SourceLocation | null;
}

export interface LineShape {
  /** Of the first tensor that has it. */
  name: string;
  shape: Dim[] | null;
  dtype: DType | null;
}

/** A statement of a script that assigns or returns symbols, or is an expression that gives one. */
export interface Line {
  line: number;
  end_line: number;
  /** The first few different ones. There are several in a loop, a helper function or a list. */
  shapes: LineShape[];
  /** Some shapes were left out. */
  more: boolean;
  /** Positions in the report's `tensors`. A tensor that the network does not use has none. */
  tensors: number[];
}

export interface Report {
  /** There is no conflict, and every shape is settled. */
  complete: boolean;
  /** The named and open sizes. */
  symbols: string[];
  /** Python conditions on the symbols, which together hold exactly where the network works. */
  requires: string[];
  requires_in_words: string[];
  /** Where a condition ties a height to a width: those on the height if the two are equal. */
  if_square?: { height: string; width: string; requires: string[]; requires_in_words: string[] };
  /** Conditions that also speak of sizes that no input has. */
  bounds: string[];
  definitions: { name: string; expression: string }[];
  outputs: string[];
  tensors: ReportedTensor[];
  layers: Layer[];
  totals: {
    parameters: Dim | null;
    auxiliary: Dim | null;
    multiply_adds: Dim | null;
    peak_activation_bytes: Dim | null;
  };
  /** Where `memory` was given and there is no conflict. `size` is 0 where no batch fits. */
  largest_batch?: { symbol: string; size: number; memory_bytes: number; weight_bytes: number };
  /** Where `lines` was asked for, in the order of the text. Empty for a symbol JSON. */
  lines?: Line[];
  errors: Diagnostic[];
  warnings: Diagnostic[];
  /** By a script, up to a conflict if there was one. */
  printed: string;
}

export type BriefReport = Omit<Report, 'tensors' | 'layers' | 'totals' | 'largest_batch'>;

/** What `shapewright why --json` prints. */
export interface Story {
  tensor: string;
  /** Each with the steps from where its size starts. Null where the rank is open. */
  dims: { size: string; steps: Cause[] }[] | null;
  requires_in_words: string[];
  rendered: string;
}

/** The values of a named size at which a network works. */
export interface ValidSizes {
  /** Those in the range that was asked for, in order. */
  valid: number[];
  /** The nearest on each side of `near`, also outside the range. Null where none was found. */
  below: number | null;
  above: number | null;
}
