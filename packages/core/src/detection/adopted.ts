import type { Finding } from './findings.js';
import { TimedKeys } from './timed-keys.js';

/** The keys that other instances have marked. */
export class Adopted {
  /** Agents are kept apart, because a request's agent has to be hashed only while one is marked. */
  readonly agents = new TimedKeys();
  /** These marks are for failures, so a success lifts them. */
  readonly failing = new TimedKeys();
  readonly #others = new TimedKeys();

  /** Whether an address, a network or an account is marked. */
  has(key: number, now: number): boolean {
    return this.failing.has(key, now) || this.#others.has(key, now);
  }

  add(key: number, { agent, kind }: Pick<Finding, 'agent' | 'kind'>, until: number): void {
    this.delete(key);
    if (agent !== undefined) this.agents.set(key, until);
    else (kind === 'failures' ? this.failing : this.#others).set(key, until);
  }

  delete(key: number): void {
    for (const keys of [this.agents, this.failing, this.#others]) keys.delete(key);
  }

  prune(now: number): void {
    for (const keys of [this.agents, this.failing, this.#others]) keys.prune(now);
  }
}
