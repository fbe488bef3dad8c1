import type { Deadline } from 'headgate/store';
import type { RowPage, SqlDriver } from './driver.js';
import { deadlineAfter, pause, retrying, setImmediate } from './time.js';

/** The time allowed for creating the table, and for one step of a sweep. */
const UPKEEP_TIMEOUT_MS = 5000;
const SWEEP_GAP_MS = 5000;
/** A sweep deletes this many rows in one transaction, and then pauses to let other transactions through. */
const SWEEP_STEP_ROWS = 500;
const SWEEP_PAUSE_MS = 4;

/** A driver with its upkeep: the table is made before it is used, and expired rows are deleted while it is in use. */
export class Database {
  readonly driver: SqlDriver;
  isPrepared = false;
  #preparing: Promise<void> | undefined;
  /** When the latest sweep began, on the database's clock. */
  #sweptAt = 0;
  #isSweeping = false;

  constructor(driver: SqlDriver) {
    this.driver = driver;
  }

  prepare(): Promise<void> {
    if (this.isPrepared) return Promise.resolve();
    this.#preparing ??= this.#prepare().finally(() => {
      this.#preparing = undefined;
    });
    return this.#preparing;
  }

  async page(after: string, before: string, limit: number, deadline: Deadline): Promise<RowPage> {
    await this.prepare();
    // An embedded database answers at once, so a long listing would never let other work run.
    if (this.driver.isEmbedded) await new Promise((resolve) => setImmediate(resolve));
    return retrying(deadline, () => this.driver.page(after, before, limit, deadline));
  }

  /** Starts a sweep if one is due. Every open limiter polls its store, so this needs no timer of its own. */
  sweepIfDue(now: number): void {
    if (this.#isSweeping || Math.abs(now - this.#sweptAt) < SWEEP_GAP_MS) return;
    this.#sweptAt = now;
    void this.#sweep(now);
  }

  async #prepare(): Promise<void> {
    const deadline = deadlineAfter(UPKEEP_TIMEOUT_MS);
    await retrying(deadline, () => this.driver.prepare(deadline));
    this.isPrepared = true;
  }

  async #sweep(now: number): Promise<void> {
    this.#isSweeping = true;
    try {
      for (let deleted = SWEEP_STEP_ROWS; deleted === SWEEP_STEP_ROWS; ) {
        await pause(SWEEP_PAUSE_MS);
        const deadline = deadlineAfter(UPKEEP_TIMEOUT_MS);
        deleted = await retrying(deadline, () => this.driver.sweep(now, SWEEP_STEP_ROWS, deadline));
      }
    } catch {
      // The decisions report a database that is failing, and the next sweep deletes what this one has left.
    } finally {
      this.#isSweeping = false;
    }
  }
}
