import { randomInt } from 'node:crypto';
import type { State } from '../../algorithms/algorithm.js';
import type { Slots } from './slots.js';

/** Secret, so that clients cannot choose keys that collide. */
const SEED = randomInt(2 ** 32) | 0;
const MULTIPLIER = (randomInt(2 ** 30) << 1) | 0x80000001;
const FIRST_SIZE = 128;

/** 30 bits, which the engine passes around without boxing. */
export function hashOf(key: string): number {
  let hash = SEED ^ key.length;
  for (let at = 0; at < key.length; at++) {
    hash = Math.imul(hash ^ key.charCodeAt(at), MULTIPLIER);
    hash ^= hash >>> 15;
  }
  return Math.imul(hash, 0x85ebca6b) >>> 2;
}

function mix(hash: number, table: number): number {
  const mixed = Math.imul(hash ^ Math.imul(table, 0x9e3779b1), 0xc2b2ae35);
  return mixed ^ (mixed >>> 16);
}

/**
 * Finds a key's slot: open addressing with linear probing, at most half full. At a million keys a `Map` takes
 * twice the memory and twice the cache misses, and stops the process for over 100 ms when it rehashes.
 */
export class KeyIndex {
  /** Pairs of a mixed hash and its slot + 1. A second of 0 is an empty place. */
  #pairs = new Int32Array(FIRST_SIZE * 2);
  #size = 0;

  /** The key's slot, whose state it loads. -1 where there is none. */
  find(hash: number, table: number, key: string, slots: Slots, state: State): number {
    const pairs = this.#pairs;
    const mask = pairs.length - 2;
    const mixed = mix(hash, table);
    for (let at = mixed & mask; ; at = (at + 2) & mask) {
      const slot = (pairs[at + 1] as number) - 1;
      if (slot < 0 || (pairs[at] === mixed && slots.loadIf(slot, table, key, state))) return slot;
    }
  }

  add(hash: number, table: number, slot: number): void {
    if (++this.#size * 4 > this.#pairs.length) {
      const old = this.#pairs;
      this.#pairs = new Int32Array(old.length * 2);
      for (let at = 0; at < old.length; at += 2)
        if (old[at + 1] !== 0) this.#place(old[at] as number, old[at + 1] as number);
    }
    this.#place(mix(hash, table), slot + 1);
  }

  /** Later entries of the run move back into the gap, so that no marker of the removal is left to probe past. */
  remove(hash: number, table: number, slot: number): void {
    const pairs = this.#pairs;
    const mask = pairs.length - 2;
    let gap = mix(hash, table) & mask;
    while (pairs[gap + 1] !== slot + 1) gap = (gap + 2) & mask;
    for (let at = (gap + 2) & mask; pairs[at + 1] !== 0; at = (at + 2) & mask) {
      const home = (pairs[at] as number) & mask;
      if (((at - home) & mask) < ((at - gap) & mask)) continue;
      pairs[gap] = pairs[at] as number;
      pairs[gap + 1] = pairs[at + 1] as number;
      gap = at;
    }
    pairs[gap + 1] = 0;
    this.#size--;
  }

  #place(mixed: number, entry: number): void {
    const pairs = this.#pairs;
    const mask = pairs.length - 2;
    let at = mixed & mask;
    while (pairs[at + 1] !== 0) at = (at + 2) & mask;
    pairs[at] = mixed;
    pairs[at + 1] = entry;
  }
}
