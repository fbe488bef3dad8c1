import type { State } from '../../algorithms/algorithm.js';

/** How much a key deserves to stay: its number of hits, up to `BUSIEST`, and above that the blocked ones. */
export const Rank = { BUSIEST: 13, EXHAUSTED: 14, REFUSED: 15 } as const;

// A slot is six doubles. The last is read as two words: the generation, and table number × 16 + rank.
const WIDTH = 6;
const EXPIRY = 0;
const TIME = 1;
const USED = 2;
const EXTRA = 3;
const OLDEST = 4;
const GENERATION = 10;
const LABEL = 11;
const FIRST_CAPACITY = 64;

/** The states of all keys, packed in one buffer: only the keys themselves are left for the collector to trace. */
export class Slots {
  size = 0;
  /** Slots from here on have never been used. */
  end = 0;
  /** How many keys have each rank. */
  readonly ranks = new Uint32Array(Rank.REFUSED + 1);
  readonly #maxKeys: number;
  #cells = new Float64Array(0);
  #words = new Int32Array(0);
  #keys: (string | undefined)[] = [];
  // Most keys need neither of these, so each is made when the first one does.
  #rests: (number[] | undefined)[] | undefined;
  #locks: Map<number, number> | undefined;
  /** The first free slot. Each holds the next in place of its expiry. */
  #free = -1;

  constructor(maxKeys: number) {
    this.#maxKeys = maxKeys;
  }

  /** Loads the state, if the slot is this key's. All is read before it is compared, so the cache misses overlap. */
  loadIf(slot: number, table: number, key: string, state: State): boolean {
    const cells = this.#cells;
    const at = slot * WIDTH;
    const heldTable = this.tableOf(slot);
    const heldKey = this.keyOf(slot);
    const rest = this.#rests?.[slot];
    const time = cells[at + TIME] as number;
    if (heldTable !== table || heldKey !== key) return false;
    state.time = time;
    state.used = cells[at + USED] as number;
    state.extra = cells[at + EXTRA] as number;
    state.oldest = cells[at + OLDEST] as number;
    state.generation = this.#words[at * 2 + GENERATION] as number;
    state.rest = rest;
    state.lockedUntil = this.#locks?.get(slot) ?? 0;
    return true;
  }

  save(slot: number, state: State & { expiry: number }): void {
    const cells = this.#cells;
    const at = slot * WIDTH;
    cells[at + EXPIRY] = state.expiry;
    cells[at + TIME] = state.time;
    cells[at + USED] = state.used;
    cells[at + EXTRA] = state.extra;
    cells[at + OLDEST] = state.oldest;
    this.#words[at * 2 + GENERATION] = state.generation;
    if (state.rest === this.#rests?.[slot]) return;
    this.#rests ??= new Array(this.#keys.length);
    this.#rests[slot] = state.rest;
  }

  /** 0 takes the lock off. */
  lock(slot: number, until: number): void {
    if (until > 0) this.#locks = (this.#locks ?? new Map()).set(slot, until);
    else if (this.#locks?.delete(slot) && this.#locks.size === 0) this.#locks = undefined;
  }

  /** `undefined` for a free slot. */
  keyOf(slot: number): string | undefined {
    return this.#keys[slot];
  }

  expiryOf(slot: number): number {
    return this.#cells[slot * WIDTH + EXPIRY] as number;
  }

  tableOf(slot: number): number {
    return (this.#words[slot * WIDTH * 2 + LABEL] as number) >>> 4;
  }

  rankOf(slot: number): number {
    return (this.#words[slot * WIDTH * 2 + LABEL] as number) & 15;
  }

  rerank(slot: number, rank: number): void {
    (this.ranks[this.rankOf(slot)] as number)--;
    (this.ranks[rank] as number)++;
    this.#words[slot * WIDTH * 2 + LABEL] = this.tableOf(slot) * 16 + rank;
  }

  /** A slot of rank 0. There has to be room. */
  take(table: number, key: string): number {
    let slot = this.#free;
    if (slot >= 0) this.#free = this.expiryOf(slot);
    else {
      if (this.end === this.#keys.length) this.#grow();
      slot = this.end++;
    }
    this.#keys[slot] = key;
    this.#words[slot * WIDTH * 2 + LABEL] = table * 16;
    (this.ranks[0] as number)++;
    this.size++;
    return slot;
  }

  release(slot: number): void {
    (this.ranks[this.rankOf(slot)] as number)--;
    this.#keys[slot] = undefined;
    if (this.#rests !== undefined) this.#rests[slot] = undefined;
    this.lock(slot, 0);
    this.#cells[slot * WIDTH + EXPIRY] = this.#free;
    this.#free = slot;
    this.size--;
  }

  #grow(): void {
    const capacity = Math.min(Math.max(this.end * 2, FIRST_CAPACITY), this.#maxKeys);
    const cells = new Float64Array(capacity * WIDTH);
    const words = new Int32Array(cells.buffer);
    words.set(this.#words);
    this.#cells = cells;
    this.#words = words;
    // `concat` allocates exactly, where `push` and `length` leave up to half as much again unused.
    this.#keys = this.#keys.concat(new Array(capacity - this.end));
    this.#rests = this.#rests?.concat(new Array(capacity - this.end));
  }
}
