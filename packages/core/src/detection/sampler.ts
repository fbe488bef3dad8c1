/** About this many requests of a minute are in the sample. */
const PER_MINUTE = 2_000;
/** However many come, at least one request in this many is in the sample. */
const LONGEST_GAP = 64;

/** Chooses the requests from which shares are counted. */
export class Sampler {
  /** The mean number of requests from one sample to the next. */
  gap = 1;
  #countdown = 1;
  /** All requests of this minute, and of the one before it. */
  #requests = 0;
  #requestsBefore = 0;

  /** Returns the number of requests that the next one stands for, which is 0 if it is not in the sample. */
  next(): number {
    if (--this.#countdown > 0) return 0;
    const requests = this.gap;
    this.#requests += requests;
    this.gap = Math.min(LONGEST_GAP, Math.ceil(Math.max(this.#requests, this.#requestsBefore) / PER_MINUTE));
    // The gaps are random, so that a client cannot time its requests to fall into them.
    this.#countdown = this.gap === 1 ? 1 : 1 + Math.floor(Math.random() * (2 * this.gap - 1));
    return requests;
  }

  nextMinute(): void {
    this.#requestsBefore = this.#requests;
    this.#requests = 0;
  }
}
