/** The units that requests have asked of one key lately, admitted or not. Two counters stand for a moving span. */
export class Demand {
  #spanStart: number;
  #current = 0;
  #earlier = 0;

  constructor(now: number) {
    this.#spanStart = now;
  }

  add(units: number, now: number, spanMs: number): void {
    const passedMs = now - this.#spanStart;
    if (passedMs >= spanMs) {
      this.#earlier = passedMs < 2 * spanMs ? this.#current : 0;
      this.#current = 0;
      this.#spanStart = now;
    }
    this.#current += units;
  }

  /** Units in about the last span. */
  recent(now: number, spanMs: number): number {
    return this.#current + this.#earlier * Math.max(0, 1 - (now - this.#spanStart) / spanMs);
  }

  hasEnded(now: number, spanMs: number): boolean {
    return now - this.#spanStart >= 2 * spanMs;
  }
}
