/** An error, a warning or a note. None of its texts holds a control character, but for `rendered`'s line breaks. */
export interface Diagnostic {
  severity: "error" | "warning" | "note";
  /** Such as `unsupported` or `assigned-slots`. Unlike the message, it is stable across releases. */
  code: string;
  /** What happened, on one line. */
  message: string;
  /** What can be done about it. */
  help: string | null;
  /** Where in the module it happened, in 32-bit words. */
  word_offset: number | null;
  /** The disassembly of the instruction there. */
  instruction: string | null;
  /** The full report for a person. It is plain text, and ends with a line break. */
  rendered: string;
}

/** What every function but `load` throws. */
export class SpvxError extends Error {
  override name = "SpvxError";
  /** `argument`, `invalid`, `entry-point`, `unsupported`, `link`, `binding-map`, `edit`, `limit` or `internal`. */
  readonly code: string;
  readonly diagnostic: Diagnostic;

  constructor(diagnostic: Diagnostic, options?: { cause: unknown }) {
    super(diagnostic.help ? `${diagnostic.message}; ${diagnostic.help}` : diagnostic.message, options);
    this.code = diagnostic.code;
    this.diagnostic = diagnostic;
  }

  /** @internal */
  static of(code: string, message: string, options?: { cause: unknown }): SpvxError {
    const place = { help: null, word_offset: null, instruction: null };
    return new SpvxError(
      { severity: "error", code, message, ...place, rendered: `error[${code}]: ${message}\n` },
      options,
    );
  }
}
