import type { State } from '../../algorithms/state.js';
import { detach } from '../../runtime/text.js';
import { hashInTable, hashOf, NOT_PACKED, type PackedKey, unpack } from './packed-key.js';

// A slot is 64 bytes, which is one cache line. The first five doubles are these.
const DOUBLES = 8;
const EXPIRY = 0;
const TIME = 1;
const USED = 2;
const EXTRA = 3;
const OLDEST = 4;
// The rest is read as words: the generation, a label that holds the table's number and the weight, and the key.
const WORDS = 16;
const GENERATION = 10;
const LABEL = 11;
const KEY = 12;

const WEIGHT_BITS = 12;
/** The largest weight that a slot can hold. */
export const MAX_WEIGHT = 2 ** WEIGHT_BITS - 1;
/** What each key takes at least: its slot, its part of the index, and its places in two arrays. */
export const FIXED_BYTES = 96;
const FIRST_CAPACITY = 64;

/** An estimate of the heap that a state's entries take, with the spare room that V8 leaves in a growing array. */
export function bytesOfEntries(entries: readonly number[] | undefined): number {
  if (entries === undefined) return 0;
  return entries.length <= 2 ? 64 : 176 + 12 * entries.length;
}

/** The states of all keys, packed in one buffer that the garbage collector does not have to trace. */
export class Slots {
  size = 0;
  /** Slots from this one on have never been used. */
  end = 0;
  readonly #maxKeys: number;
  #capacity = 0;
  #doubles = new Float64Array(0);
  #words = new Int32Array(0);
  // Many stores need none of these three, so each is allocated when a key first needs it.
  #texts: (string | undefined)[] | undefined;
  #entries: (number[] | undefined)[] | undefined;
  #locks: Map<number, number> | undefined;
  /** The first free slot. Each free slot holds the number of the next in place of its expiry. */
  #free = -1;

  constructor(maxKeys: number) {
    this.#maxKeys = maxKeys;
  }

  holds(slot: number, table: number, key: PackedKey): boolean {
    const words = this.#words;
    const at = slot * WORDS;
    return (
      words[at + KEY] === key.word0 &&
      words[at + KEY + 1] === key.word1 &&
      words[at + KEY + 2] === key.word2 &&
      words[at + KEY + 3] === key.word3 &&
      (words[at + LABEL] as number) >>> WEIGHT_BITS === table &&
      (key.word3 !== NOT_PACKED || this.#texts?.[slot] === key.text)
    );
  }

  load(slot: number, state: State): void {
    const doubles = this.#doubles;
    const at = slot * DOUBLES;
    state.time = doubles[at + TIME] as number;
    state.used = doubles[at + USED] as number;
    state.extra = doubles[at + EXTRA] as number;
    state.oldest = doubles[at + OLDEST] as number;
    state.generation = this.#words[slot * WORDS + GENERATION] as number;
    state.entries = this.#entries?.[slot];
    state.lockedUntil = this.#locks === undefined ? 0 : this.lockOf(slot);
  }

  save(slot: number, state: State & { expiry: number }, table: number, weight: number): void {
    const doubles = this.#doubles;
    const at = slot * DOUBLES;
    doubles[at + EXPIRY] = state.expiry;
    doubles[at + TIME] = state.time;
    doubles[at + USED] = state.used;
    doubles[at + EXTRA] = state.extra;
    doubles[at + OLDEST] = state.oldest;
    this.#words[slot * WORDS + GENERATION] = state.generation;
    this.#words[slot * WORDS + LABEL] = (table << WEIGHT_BITS) | weight;
    if (state.entries !== this.#entries?.[slot]) this.#setEntries(slot, state.entries);
    if (state.lockedUntil > 0 || this.#locks !== undefined)
      this.setLock(slot, state.lockedUntil > state.now ? state.lockedUntil : 0);
  }

  /** The number of the slot's table, or 0 if the slot is free. */
  tableOf(slot: number): number {
    return (this.#words[slot * WORDS + LABEL] as number) >>> WEIGHT_BITS;
  }

  weightOf(slot: number): number {
    return (this.#words[slot * WORDS + LABEL] as number) & MAX_WEIGHT;
  }

  expiryOf(slot: number): number {
    return this.#doubles[slot * DOUBLES + EXPIRY] as number;
  }

  lockOf(slot: number): number {
    return this.#locks?.get(slot) ?? 0;
  }

  keyOf(slot: number): string {
    const at = slot * WORDS + KEY;
    return this.#texts?.[slot] ?? unpack([...this.#words.subarray(at, at + 4)]);
  }

  hashOf(slot: number): number {
    const word = (at: number): number => this.#words[slot * WORDS + KEY + at] as number;
    return hashInTable(hashOf(word(0), word(1), word(2), word(3)), this.tableOf(slot));
  }

  /** An estimate of the heap that the slot's key and entries take. */
  bytesOf(slot: number): number {
    const text = this.#texts?.[slot];
    return (text === undefined ? 0 : 24 + 2 * text.length) + bytesOfEntries(this.#entries?.[slot]);
  }

  /** Gives the key a slot. The store must not be full. */
  take(key: PackedKey): number {
    let slot = this.#free;
    if (slot >= 0) this.#free = this.expiryOf(slot);
    else {
      if (this.end === this.#capacity) this.#grow();
      slot = this.end++;
    }
    const at = slot * WORDS + KEY;
    this.#words[at] = key.word0;
    this.#words[at + 1] = key.word1;
    this.#words[at + 2] = key.word2;
    this.#words[at + 3] = key.word3;
    if (key.word3 === NOT_PACKED) {
      this.#texts ??= new Array(this.#capacity);
      this.#texts[slot] = detach(key.text);
    }
    this.size++;
    return slot;
  }

  release(slot: number): void {
    if (this.#texts !== undefined) this.#texts[slot] = undefined;
    if (this.#entries !== undefined) this.#entries[slot] = undefined;
    this.setLock(slot, 0);
    this.#words[slot * WORDS + LABEL] = 0;
    this.#doubles[slot * DOUBLES + EXPIRY] = this.#free;
    this.#free = slot;
    this.size--;
  }

  #setEntries(slot: number, entries: number[] | undefined): void {
    this.#entries ??= new Array(this.#capacity);
    this.#entries[slot] = entries;
  }

  setLock(slot: number, until: number): void {
    if (until > 0) this.#locks = (this.#locks ?? new Map()).set(slot, until);
    else if (this.#locks?.delete(slot) && this.#locks.size === 0) this.#locks = undefined;
  }

  #grow(): void {
    this.#capacity = Math.min(Math.max(this.end * 2, FIRST_CAPACITY), this.#maxKeys);
    const words = new Int32Array(this.#capacity * WORDS);
    words.set(this.#words);
    this.#words = words;
    this.#doubles = new Float64Array(words.buffer);
    // `concat` allocates exactly, where `push` and `length` leave up to half as much again unused.
    this.#texts = this.#texts?.concat(new Array(this.#capacity - this.end));
    this.#entries = this.#entries?.concat(new Array(this.#capacity - this.end));
  }
}
