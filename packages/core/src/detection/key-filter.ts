/** A set of keys that is small enough to stay in the cache. It has false positives, but no false negatives. */
export class KeyFilter {
  isEmpty = true;
  readonly #words: Int32Array;
  readonly #mask: number;

  /** The number of bits must be a power of two. */
  constructor(bits: number) {
    this.#words = new Int32Array(bits / 32);
    this.#mask = bits / 32 - 1;
  }

  add(key: number): void {
    this.isEmpty = false;
    const at = (key >>> 17) & this.#mask;
    this.#words[at] = (this.#words[at] as number) | (1 << key);
  }

  mayHave(key: number): boolean {
    return !this.isEmpty && ((this.#words[(key >>> 17) & this.#mask] as number) & (1 << key)) !== 0;
  }

  clear(): void {
    this.isEmpty = true;
    this.#words.fill(0);
  }
}
