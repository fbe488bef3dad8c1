import type { State } from 'headgate/store';
import type { Row } from './driver.js';

/** Each of the two generations holds this much, which is about 30,000 counters. */
const GENERATION_BYTES = 16 * 2 ** 20;
const ROW_OVERHEAD_BYTES = 350;
/** A value is held both as text and decoded, and each of its numbers then takes 8 bytes and room to grow. */
const BYTES_PER_VALUE_CHARACTER = 5;

/** A row that the cache changes in place. */
export interface CachedRow extends Row {
  value: string;
  expiresAt: number;
  deleteAt: number;
  state: State | undefined;
}

/**
 * The rows that this process saw last. When the newer of its two generations is full, the older is dropped. The driver
 * has to check that they are still current.
 */
export class RowCache<Cached extends CachedRow> {
  #newer = new Map<string, Cached>();
  #older = new Map<string, Cached>();
  #newerBytes = 0;

  /** Gives a row, and moves it to the newer generation. */
  get(id: string): Cached | undefined {
    const recent = this.#newer.get(id);
    if (recent !== undefined) return recent;
    const row = this.#older.get(id);
    if (row !== undefined) this.set(row);
    return row;
  }

  set(row: Cached): void {
    this.delete(row.id);
    this.#newer.set(row.id, row);
    this.#grow(bytesOf(row));
  }

  /** Changes a row that `get` has just given. That saves a lookup, and the garbage collector a long-lived object. */
  update(row: Cached, { value, expiresAt, deleteAt, state }: Row): void {
    this.#grow(BYTES_PER_VALUE_CHARACTER * (value.length - row.value.length));
    row.value = value;
    row.expiresAt = expiresAt;
    row.deleteAt = deleteAt;
    row.state = state;
  }

  delete(id: string): void {
    this.#newerBytes -= bytesOf(this.#newer.get(id));
    this.#newer.delete(id);
    this.#older.delete(id);
  }

  #grow(bytes: number): void {
    this.#newerBytes += bytes;
    if (this.#newerBytes <= GENERATION_BYTES) return;
    this.#older = this.#newer;
    this.#newer = new Map();
    this.#newerBytes = 0;
  }
}

function bytesOf(row: Row | undefined): number {
  if (row === undefined) return 0;
  return ROW_OVERHEAD_BYTES + 2 * row.id.length + BYTES_PER_VALUE_CHARACTER * row.value.length;
}
