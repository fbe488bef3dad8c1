import type { Finding } from './findings.js';
import { TimedKeys } from './timed-keys.js';

/** The keys that other instances have marked. */
export class Adopted {
  readonly all = new TimedKeys();
  /** A request's agent has to be hashed only while one of these is marked. */
  readonly agents = new TimedKeys();
  /** These marks are for failures, so a success lifts them. */
  readonly failing = new TimedKeys();

  add(key: number, { agent, kind }: Pick<Finding, 'agent' | 'kind'>, until: number): void {
    this.delete(key);
    this.all.set(key, until);
    if (agent !== undefined) this.agents.set(key, until);
    else if (kind === 'failures') this.failing.set(key, until);
  }

  delete(key: number): void {
    for (const keys of [this.all, this.agents, this.failing]) keys.delete(key);
  }

  prune(now: number): void {
    for (const keys of [this.all, this.agents, this.failing]) keys.prune(now);
  }
}
