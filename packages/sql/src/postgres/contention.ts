import { performance } from 'node:perf_hooks';
import { isGlobalId } from '../base/row-ids.js';

/** A row stays contested for this many round trips after another process has changed it, within the bounds below. */
const CONTESTED_ROUND_TRIPS = 200;
const MIN_CONTESTED_MS = 250;
const MAX_CONTESTED_MS = 10_000;
/** Each contested row of a transaction takes a place in Postgres's lock table, which is small. */
const MAX_CONTESTED_ROWS = 16;
/** After a refusal the cache is in doubt for this long. */
const DOUBT_MS = 1000;

/**
 * What this process has lately seen of other processes' writes, which decides how a transaction is run. A row is
 * contested if they change it so often that a write without a lock would probably be refused.
 */
export class Contention {
  /** Until when each row is contested, in the order in which they were last found changed. */
  readonly #contestedUntil = new Map<string, number>();
  #locksAllUntil = 0;
  #doubtsUntil = 0;

  /** Whether the cached rows may well be stale. */
  get isInDoubt(): boolean {
    return performance.now() < this.#doubtsUntil;
  }

  /** Whether a transaction on these rows should lock them before it works out their new values. */
  needsLocks(ids: readonly string[]): boolean {
    return performance.now() < this.#locksAllUntil || this.contestedAmong(ids).length > 0;
  }

  contestedAmong(ids: readonly string[]): string[] {
    if (this.#contestedUntil.size === 0) return [];
    const now = performance.now();
    for (const [id, until] of this.#contestedUntil) if (until <= now) this.#contestedUntil.delete(id);
    return ids.filter((id) => this.#contestedUntil.has(id));
  }

  /** Notes a write that was refused. After a transaction's last attempt, all transactions lock for a while. */
  noteRefusal(isLastAttempt: boolean): void {
    const now = performance.now();
    this.#doubtsUntil = now + DOUBT_MS;
    if (isLastAttempt) this.#locksAllUntil = now + MIN_CONTESTED_MS;
  }

  /**
   * Notes a row that another process has changed. Every decision wants a global key, so one change makes it contested.
   * Any other row has to have defeated a transaction's last attempt.
   */
  noteChange(id: string, roundTripMs: number, isLastAttempt: boolean): void {
    const wasContested = this.#contestedUntil.delete(id);
    if (!(wasContested || isLastAttempt || isGlobalId(id))) return;
    const forMs = Math.min(Math.max(MIN_CONTESTED_MS, CONTESTED_ROUND_TRIPS * roundTripMs), MAX_CONTESTED_MS);
    this.#contestedUntil.set(id, performance.now() + forMs);
    if (this.#contestedUntil.size <= MAX_CONTESTED_ROWS) return;
    const [oldest] = this.#contestedUntil.keys();
    this.#contestedUntil.delete(oldest as string);
  }
}
