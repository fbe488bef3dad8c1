import { KeyFilter } from './key-filter.js';

const MOST_KEYS = 5_000;

/** Keys that each hold until some time. Looking for a key that is absent seldom costs a cache miss. */
export class TimedKeys {
  /** It becomes true again only in `prune`. */
  isEmpty = true;
  readonly #ends = new Map<number, number>();
  readonly #filter = new KeyFilter(2 ** 15);

  has(key: number, now: number): boolean {
    return !this.isEmpty && this.#holds(key, now);
  }

  #holds(key: number, now: number): boolean {
    return this.#filter.mayHave(key) && (this.#ends.get(key) ?? now) > now;
  }

  /** When it is full, it forgets the key that was set longest ago. */
  set(key: number, until: number): void {
    this.#ends.delete(key);
    if (this.#ends.size >= MOST_KEYS) this.#ends.delete(this.#ends.keys().next().value as number);
    this.#ends.set(key, until);
    this.#filter.add(key);
    this.isEmpty = false;
  }

  delete(key: number): void {
    this.#ends.delete(key);
  }

  /** Forgets the keys whose time is up. */
  prune(now: number): void {
    if (this.isEmpty) return;
    this.#filter.clear();
    for (const [key, until] of this.#ends) {
      if (until > now) this.#filter.add(key);
      else this.#ends.delete(key);
    }
    this.isEmpty = this.#ends.size === 0;
  }
}
