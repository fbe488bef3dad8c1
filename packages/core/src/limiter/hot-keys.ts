import { KeyedMap } from '../policy/key-space.js';
import type { Place } from '../policy/subject.js';
import type { Check } from '../store/check.js';
import type { Clock } from '../time/clock.js';
import type { Ask } from './ask.js';
import type { Client } from './events.js';

/** A client that has been busy on this instance lately. Under heavy traffic the counts are estimates. */
export interface HotKey extends Client {
  /** Its requests. Counts are halved every minute. */
  requests: number;
  /** Those of them that the policy refused or, in shadow, would have. */
  refused: number;
}

export const MAX_HOT_KEYS = 200;
const HALF_LIFE_MS = 60_000;
/** After this many samples in a second, only every second request is one, then every fourth, and so on. */
const SAMPLES_PER_STRIDE = 256;
const MAX_STRIDE = 4096;

/** The busiest keys, in bounded memory and at the cost of a countdown per request. */
export class HotKeys {
  /** Requests until the next sample. */
  countdown = 1;
  readonly #clock: Clock;
  readonly #counts = new KeyedMap<HotKey & Place>();
  /** How many requests the next sample stands for. */
  #weight = 1;
  #samples = 0;
  #secondStart = 0;
  #halvedAt: number;

  constructor(clock: Clock) {
    this.#clock = clock;
    this.#halvedAt = clock.now();
  }

  sample(ask: Ask, checks: readonly Check[]): void {
    const now = this.#clock.now();
    this.#decay(now);
    for (const check of checks) {
      if (check.rule.policy.subject.isGlobal) continue;
      let count = this.#counts.get(check);
      if (count === undefined) {
        if (this.#counts.size >= 2 * MAX_HOT_KEYS)
          for (const idle of this.#ranked().slice(MAX_HOT_KEYS)) this.#counts.delete(idle);
        count = { ...ask.clientOf(check), space: check.space, requests: 0, refused: 0 };
        this.#counts.add(check, count);
      }
      count.requests += this.#weight;
      if (check.waitMs > 0) count.refused += this.#weight;
    }
    if (now - this.#secondStart >= 1000) {
      // A flood that goes on keeps most of its stride; one that has ended loses it.
      this.#samples =
        now - this.#secondStart < 2000 ? Math.max(0, this.#samples - 2 * SAMPLES_PER_STRIDE) : 0;
      this.#secondStart = now;
    }
    const stride = Math.min(2 ** Math.floor(++this.#samples / SAMPLES_PER_STRIDE), MAX_STRIDE);
    if (stride === MAX_STRIDE) this.#samples = Math.log2(MAX_STRIDE) * SAMPLES_PER_STRIDE;
    // A gap of random length, or clients that take turns would be sampled unevenly.
    this.#weight = 1 + Math.floor(Math.random() * (2 * stride - 1));
    this.countdown = this.#weight;
  }

  top(count: number): HotKey[] {
    this.#decay(this.#clock.now());
    return this.#ranked()
      .slice(0, count)
      .map(({ space: _space, ...hot }) => hot);
  }

  #ranked(): (HotKey & Place)[] {
    return this.#counts.values().sort((a, b) => b.requests - a.requests);
  }

  #decay(now: number): void {
    const halvings = Math.floor((now - this.#halvedAt) / HALF_LIFE_MS);
    if (halvings < 1) return;
    this.#halvedAt += halvings * HALF_LIFE_MS;
    for (const count of this.#counts.values()) {
      count.requests = Math.floor(count.requests / 2 ** halvings);
      count.refused = Math.floor(count.refused / 2 ** halvings);
      if (count.requests === 0) this.#counts.delete(count);
    }
  }
}
