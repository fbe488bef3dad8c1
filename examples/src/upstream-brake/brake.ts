import type { Clock, Limiter } from 'headgate';

const LEAST_HOLD_MS = 5000;
/** A provider's header must not be able to hold the service down for days. */
const LONGEST_HOLD_MS = 300_000;
const LEAST_FACTOR = 1 / 16;
/** Refusals this soon after a pull are of calls that were admitted before it, here or on another instance. */
const SETTLE_MS = 1000;

/**
 * Halves a policy's limit for everybody when the provider refuses, and again if it still does. The override
 * ends by itself, so a process that crashes leaves no brake on.
 */
export class UpstreamBrake {
  readonly #limiter: Limiter;
  readonly #policy: string;
  readonly #clock: Clock;
  #last = { factor: 1, at: -Infinity, until: -Infinity };

  constructor(limiter: Limiter, policy: string, clock: Clock) {
    this.#limiter = limiter;
    this.#policy = policy;
    this.#clock = clock;
  }

  /** Call it for each 429, with the response's `Retry-After` in seconds. */
  async pull(retryAfter: string | null): Promise<void> {
    const now = this.#clock.now();
    if (now - this.#last.at < SETTLE_MS) return;
    const factor = Math.max((now < this.#last.until ? this.#last.factor : 1) / 2, LEAST_FACTOR);
    const holdMs = Math.min(
      Math.max(Math.ceil(Number(retryAfter)) * 1000 || 0, LEAST_HOLD_MS),
      LONGEST_HOLD_MS,
    );
    this.#last = { factor, at: now, until: now + holdMs };
    await this.#limiter.override(this.#policy, {
      factor,
      for: holdMs,
      owner: 'platform',
      reason: 'the provider answers 429',
    });
  }
}
