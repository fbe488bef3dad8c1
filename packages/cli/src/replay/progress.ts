import type { Output } from '../command.js';
import type { LogSource } from '../log/source.js';
import { plural } from '../terminal.js';

const EVERY_MS = 200;
const CLEAR_LINE = '\r\x1b[K';

/** One line that is written over as the logs are read. Only a terminal gets it. */
export class Progress {
  readonly #output: Output;
  readonly #sources: readonly LogSource[];
  #dueAt = 0;

  constructor(output: Output, sources: readonly LogSource[]) {
    this.#output = output;
    this.#sources = sources;
  }

  show(lines: number): void {
    if (!this.#output.isTTY || performance.now() < this.#dueAt) return;
    this.#dueAt = performance.now() + EVERY_MS;
    const read = this.#sources.reduce((sum, { bytesRead }) => sum + bytesRead, 0);
    const total = this.#sources.reduce((sum, { size }) => sum + (size ?? Number.NaN), 0);
    const share = total > 0 ? ` (${Math.min(100, Math.floor((100 * read) / total))}%)` : '';
    this.#output.write(`${CLEAR_LINE}Read ${plural(lines, 'line')}${share}`);
  }

  clear(): void {
    if (this.#dueAt > 0) this.#output.write(CLEAR_LINE);
  }
}
