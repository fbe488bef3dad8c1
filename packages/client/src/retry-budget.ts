// Counts start afresh this often, so that a long healthy spell saves up no storm of retries.
const PERIOD_MS = 60_000;

/** Keeps the retries of failures to a share of the calls to one origin. */
export class RetryBudget {
  private period = { endsMs: Number.NEGATIVE_INFINITY, calls: 0, retries: 0 };

  constructor(private readonly settings: { ratio: number; minimum: number }) {}

  /** Counts a call's first attempt. */
  earn(nowMs: number): void {
    this.roll(nowMs);
    this.period.calls++;
  }

  /** Takes one retry, if there is one to take. */
  spend(nowMs: number): boolean {
    this.roll(nowMs);
    const { ratio, minimum } = this.settings;
    if (this.period.retries + 1 > Math.max(minimum, ratio * this.period.calls)) return false;
    this.period.retries++;
    return true;
  }

  private roll(nowMs: number): void {
    if (nowMs >= this.period.endsMs) this.period = { endsMs: nowMs + PERIOD_MS, calls: 0, retries: 0 };
  }
}
