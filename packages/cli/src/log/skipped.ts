import type { Fault } from './entry.js';

/** The lines that were skipped for one reason. */
export interface SkippedLines {
  reason: Fault;
  count: number;
  /** The first of them. Their text is left out, since a log can hold secrets. */
  lines: { file: string; line: number }[];
}

const NAMED_PER_REASON = 100;

/** Counts every skipped line, and remembers where the first ones are. */
export class Skipped {
  count = 0;
  readonly #byReason = new Map<Fault, SkippedLines>();

  add(reason: Fault, file: string, line: number): void {
    const skipped = this.#byReason.get(reason) ?? { reason, count: 0, lines: [] };
    this.#byReason.set(reason, skipped);
    this.count++;
    if (++skipped.count <= NAMED_PER_REASON) skipped.lines.push({ file, line });
  }

  /** The commonest reason first. */
  list(): SkippedLines[] {
    return [...this.#byReason.values()].sort((a, b) => b.count - a.count);
  }
}
