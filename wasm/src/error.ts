import type { Diagnostic } from './report.js';

/** @internal */
export interface Failure {
  message: string;
  diagnostic: Diagnostic;
  isConflict: boolean;
  printed?: string;
}

/** Bad input, or shapes that do not fit. The message is one line: the place, then the cause. */
export class ShapewrightError extends Error {
  override readonly name = 'ShapewrightError';
  /** Stable, such as `dim-mismatch`. */
  readonly code: string;
  readonly diagnostic: Diagnostic;
  /** The input was well formed, but its shapes or dtypes conflict. */
  readonly isConflict: boolean;
  /** What a script printed before it stopped. */
  readonly printed: string;

  /** @internal */
  constructor({ message, diagnostic, isConflict, printed = '' }: Failure) {
    super(message);
    this.code = diagnostic.code;
    this.diagnostic = diagnostic;
    this.isConflict = isConflict;
    this.printed = printed;
  }
}
