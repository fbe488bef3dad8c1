/** Up to this many values are counted exactly. Beyond it the estimate is off by about 6%. */
const KEPT_HASHES = 256;

/**
 * Counts different values in fixed memory, by keeping only the smallest of their hashes. The sketches of several
 * instances can be added up without counting a value twice.
 */
export class DistinctSketch {
  /** The smallest hashes seen so far, in ascending order. */
  readonly hashes: number[] = [];

  /** Takes a value's hash, a whole number below 2³² that is spread evenly. */
  add(hash: number): void {
    const { hashes } = this;
    if (hashes.length === KEPT_HASHES && hash >= (hashes[KEPT_HASHES - 1] as number)) return;
    let at = 0;
    for (let step = KEPT_HASHES / 2; step > 0; step >>= 1)
      if (at + step <= hashes.length && (hashes[at + step - 1] as number) < hash) at += step;
    if (hashes[at] === hash) return;
    hashes.splice(at, 0, hash);
    hashes.length = Math.min(hashes.length, KEPT_HASHES);
  }

  get count(): number {
    const { hashes } = this;
    if (hashes.length < KEPT_HASHES) return hashes.length;
    return Math.max(KEPT_HASHES, Math.round(((KEPT_HASHES - 1) * 2 ** 32) / (hashes.at(-1) as number)));
  }
}
