import { type ErrorCode, HeadgateError } from 'headgate';

/** Where in a file a mistake is. */
interface Spot {
  /** From 1. */
  line?: number;
  /** The field, such as `policies[1].window`. */
  path?: string | undefined;
  /** The error of the parser or the file system. */
  cause?: unknown;
}

/** A policy file that cannot be used. Its message starts with `file:line:`, as editors and CI read it. */
export class PolicyFileError extends HeadgateError {
  /** The class's name, as stack traces show it. */
  override readonly name: string = 'PolicyFileError';
  /** The file, as it was named. */
  readonly file: string;
  /** The line at fault, from 1. Absent where the fault is the whole file's. */
  readonly line: number | undefined;

  constructor(code: ErrorCode, file: string, problem: string, { line, ...details }: Spot = {}) {
    super(code, `${file}${line === undefined ? '' : `:${line}`}: ${problem}`, details);
    this.file = file;
    this.line = line;
  }
}
