import { KeyFilter } from './key-filter.js';
import { Share } from './share.js';

const SLOTS = 4_096;
const WAYS = 8;

/** Holds the shares of the busiest keys. Each key can be in one of eight slots. */
export class ShareTable {
  readonly shares = new Array<Share | undefined>(SLOTS).fill(undefined);
  /** The shares that have requests in the window, or a mark. Time passes for the others without any work. */
  active: Share[] = [];
  /** The keys whose share is marked. A request outside the sample asks only these. */
  readonly marked = new KeyFilter(2 ** 11);
  /**
   * Each slot has two cells: its key, and the last key without a slot that was seen there. They are neighbours so that
   * a key that is not found costs no second cache miss.
   */
  readonly #keys = new Int32Array(2 * SLOTS);

  find(key: number): Share | undefined {
    const first = key & (SLOTS - WAYS);
    for (let slot = first; slot < first + WAYS; slot++)
      if (this.#keys[2 * slot] === key) return this.shares[slot];
    return undefined;
  }

  /**
   * Gives a key that has been seen before the slot with the fewest requests, and the more that slot has, the less often.
   * A key that keeps coming soon gets in, and a flood of keys that come once pushes out nothing.
   */
  admit(key: number, requests: number, total: number): Share | undefined {
    const lastSeen = 2 * (key & (SLOTS - 1)) + 1;
    if (this.#keys[lastSeen] !== key) {
      this.#keys[lastSeen] = key;
      return undefined;
    }
    const first = key & (SLOTS - WAYS);
    let lightest = first;
    let least = Number.POSITIVE_INFINITY;
    for (let slot = first; slot < first + WAYS && least > 0; slot++) {
      const share = this.shares[slot];
      const weight = share === undefined ? 0 : share.recent + share.usual * total;
      if (share?.marked || weight >= least) continue;
      lightest = slot;
      least = weight;
    }
    if (Math.random() * least >= requests) return undefined;
    this.#keys[2 * lightest] = key;
    this.shares[lightest] = new Share(key);
    return this.shares[lightest];
  }

  count(share: Share, address: number, requests: number): void {
    if (!share.isActive) this.active.push(share);
    share.isActive = true;
    share.count(address, requests);
  }

  /** Lets each active share move on by a minute. `advance` has to mark again those that stay marked. */
  nextMinute(advance: (share: Share) => void): void {
    this.marked.clear();
    for (const share of this.active) {
      advance(share);
      share.isActive = share.recent > 0 || share.marked;
    }
    this.active = this.active.filter(({ isActive }) => isActive);
  }
}
