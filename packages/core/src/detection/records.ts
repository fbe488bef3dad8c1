import { KeyFilter } from './key-filter.js';
import { NETWORK_BIT } from './keys.js';

/** The columns of a record. Column 0 holds the key. The next four are counts, which fade. */
export const SUCCESSES = 1;
export const FAILURES = 2;
export const REFUSALS = 3;
/** A network's addresses that have earned a bad reputation. */
export const OFFENDERS = 4;
/** A client's failures that were not held against it. A client has no offenders, so the two share a column. */
export const RETRIES = 4;
/** The minute at which the subject's mark for its failures ends, and that of its mark for its reputation. */
export const FAILING = 5;
export const DISREPUTED = 6;
/** The second of a client's last failure. */
export const FAILED_AT = 7;

type Count = typeof SUCCESSES | typeof FAILURES | typeof REFUSALS | typeof OFFENDERS;
type Mark = typeof FAILING | typeof DISREPUTED;
type Time = Mark | typeof FAILED_AT;

const COLUMNS = 8;
const CLIENT_ROWS = 2 ** 17;
/** Networks have rows of their own, which are few enough to stay in the cache. */
const NETWORK_ROWS = 2 ** 13;
const WAYS = 4;
const HALF_LIFE_MINUTES = 10;
/** The part of a count that fades in a minute. */
export const FADE_PER_MINUTE = 1 - 0.5 ** (1 / HALF_LIFE_MINUTES);
/** The table is swept when a count of 1 is stored as more than this, which takes 15 hours. */
const LARGEST_UNIT = 2 ** 90;
/** It is swept after an hour if this many marks have been set, since those that have ended still fill the filter. */
const MANY_MARKS = { count: 1_000, unit: 2 ** 6 };

/** The row of every key that has no record. It always reads as zeros. */
const NONE = (CLIENT_ROWS + NETWORK_ROWS) * COLUMNS;

function firstRowOf(key: number): number {
  return (
    (key & NETWORK_BIT ? CLIENT_ROWS + (key & (NETWORK_ROWS - WAYS)) : key & (CLIENT_ROWS - WAYS)) * COLUMNS
  );
}

/** Holds the conduct of 131,072 clients and 8,192 networks in 4.25 MiB. Each key can be in one of four rows. */
export class Records {
  readonly #counts = new Float32Array(NONE + COLUMNS);
  /** The same cells as whole numbers, for the keys and the times. */
  readonly #cells = new Int32Array(this.#counts.buffer);
  /** The keys that are marked. It saves two cache misses in judging a request that is not. */
  readonly #marked = new KeyFilter(2 ** 15);
  /** What a count of 1 is stored as. It grows with time, which fades all counts without touching them. */
  #unit = 1;
  #minute = 0;
  #marksSinceSweep = 0;

  keyAt(row: number): number {
    return this.#cells[row] as number;
  }

  count(row: number, column: Count): number {
    return (this.#counts[row + column] as number) / this.#unit;
  }

  /** Returns a count to the nearest whole number, so that five failures are still five after a minute of fading. */
  whole(row: number, column: Count): number {
    return Math.floor(this.count(row, column) + 0.5);
  }

  add(row: number, column: Count, amount = 1): void {
    if (row !== NONE)
      this.#counts[row + column] = (this.#counts[row + column] as number) + amount * this.#unit;
  }

  time(row: number, column: Time): number {
    return this.#cells[row + column] as number;
  }

  setTime(row: number, column: Time, time: number): void {
    this.#cells[row + column] = time;
  }

  /** Marks a row for this many minutes, of which the current one is the first. It never shortens a mark. */
  hold(row: number, mark: Mark, minutes: number): void {
    if (row === NONE) return;
    if (!this.isMarked(row)) this.#marksSinceSweep++;
    this.setTime(row, mark, Math.max(this.#minute + minutes, this.time(row, mark)));
    this.#marked.add(this.keyAt(row));
  }

  has(row: number, mark: Mark): boolean {
    return this.time(row, mark) > this.#minute;
  }

  /** Whether a row has this mark, or had it until at most this many minutes ago. */
  had(row: number, mark: Mark, minutes: number): boolean {
    return this.time(row, mark) > Math.max(0, this.#minute - minutes);
  }

  isMarked(row: number): boolean {
    return this.has(row, FAILING) || this.has(row, DISREPUTED);
  }

  isKeyMarked(key: number): boolean {
    return this.#marked.mayHave(key) && this.isMarked(this.find(key));
  }

  /** Brings the rows of these keys into the cache. The loop is short, so that the processor has many reads under way. */
  prefetch(keys: Int32Array, length: number): void {
    const cells = this.#cells;
    let sum = 0;
    for (let at = 0; at < length; at++) {
      const first = firstRowOf(keys[at] as number);
      sum ^= (cells[first] as number) ^ (cells[first + 16] as number) ^ (cells[first + 31] as number);
    }
    // This cell is never read. Without the write, the reads would be compiled away.
    cells[NONE] = sum;
  }

  find(key: number): number {
    const first = firstRowOf(key);
    for (let row = first; row < first + WAYS * COLUMNS; row += COLUMNS)
      if (this.#cells[row] === key) return row;
    return NONE;
  }

  /** Finds a key's record, or starts one in place of the record that holds least against its subject. */
  open(key: number): number {
    const found = this.find(key);
    return found === NONE ? this.#replace(key) : found;
  }

  #replace(key: number): number {
    const counts = this.#counts;
    const first = firstRowOf(key);
    let lightest = first;
    let least = Number.POSITIVE_INFINITY;
    for (let row = first; row < first + WAYS * COLUMNS && least > 0; row += COLUMNS) {
      const successes = counts[row + SUCCESSES] as number;
      const faults = Math.max(0, (counts[row + FAILURES] as number) - successes);
      const weight =
        faults +
        (counts[row + REFUSALS] as number) +
        successes * 0.001 +
        (this.isMarked(row) ? 8 * this.#unit : 0);
      if (weight >= least) continue;
      lightest = row;
      least = weight;
    }
    this.clear(lightest);
    this.#cells[lightest] = key;
    return lightest;
  }

  clear(row: number): void {
    for (let column = 1; column < COLUMNS; column++) this.#cells[row + column] = 0;
  }

  fade(minutes: number): void {
    this.#minute += minutes;
    this.#unit *= 2 ** (minutes / HALF_LIFE_MINUTES);
    if (this.#unit > (this.#marksSinceSweep > MANY_MARKS.count ? MANY_MARKS.unit : LARGEST_UNIT))
      this.#sweep();
  }

  /** Brings the unit back to 1, and takes the marks that have ended out of the filter. */
  #sweep(): void {
    this.#marksSinceSweep = 0;
    this.#marked.clear();
    for (let row = 0; row < NONE; row += COLUMNS) {
      if (this.#cells[row] === 0) continue;
      for (let column = SUCCESSES; column <= OFFENDERS; column++)
        this.#counts[row + column] = this.count(row, column as Count);
      if (this.isMarked(row)) this.#marked.add(this.keyAt(row));
    }
    this.#unit = 1;
  }
}
