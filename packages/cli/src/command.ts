import type { Readable } from 'node:stream';

/** The process's standard streams. */
export interface Streams {
  readonly stdin: Readable & { isTTY?: boolean };
  readonly stdout: Output;
  readonly stderr: Output;
}

/** Somewhere to write text. */
export interface Output {
  write(text: string): unknown;
  readonly isTTY?: boolean;
}

/** One of the words after `headgate`. */
export interface Command {
  readonly help: string;
  /** Gives the exit status. */
  run(args: string[], streams: Streams): Promise<number>;
}

/** The command line is wrong, as opposed to a file that it names. */
export class UsageError extends Error {}
