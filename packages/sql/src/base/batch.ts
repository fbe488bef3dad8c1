import type { Clock } from 'headgate';
import type { Deadline } from 'headgate/store';
import type { Call } from './call.js';
import type { DeadlineQueue } from './deadline-queue.js';
import type { Change, RowWrite } from './driver.js';
import type { CommitReceipt, Receipts } from './receipts.js';
import { RowSet } from './row-set.js';

/** A transaction takes no further call once it has this many rows, or this many calls. */
const MAX_BATCH = 256;

/** The calls of one transaction. Its deadline is the earliest of theirs. */
export class Batch implements Deadline {
  readonly calls: Call[] = [];
  readonly rows: RowSet;
  receipt: CommitReceipt | undefined = undefined;
  /** Whether the driver has been given rows to write. Until then a failure cannot have changed anything. */
  hasWrites = false;
  readonly #waiting: DeadlineQueue<Call>;
  readonly #work: (() => unknown)[] = [];
  #writeReceipt: (() => RowWrite) | undefined;

  /** Takes as many of the waiting calls as fit. */
  constructor(waiting: DeadlineQueue<Call>, clock: Clock | undefined) {
    this.#waiting = waiting;
    this.rows = new RowSet(clock);
    while (!this.#isFull) {
      const call = waiting.shift();
      if (call === undefined) break;
      this.#add(call);
    }
  }

  addReceipt(receipts: Receipts): void {
    this.receipt = receipts.issue();
    this.#writeReceipt = receipts.plan(this.rows, this.receipt);
  }

  leftMs(): number {
    let leftMs = Number.POSITIVE_INFINITY;
    for (const { deadline } of this.calls) leftMs = Math.min(leftMs, deadline.leftMs());
    return leftMs;
  }

  readonly change: Change = (rows, now) => {
    if (!this.#waiting.isEmpty) this.#addLateCalls();
    this.rows.load(rows, now);
    for (let at = 0; at < this.calls.length; at++) (this.calls[at] as Call).result = this.#work[at]?.();
    const writes = this.rows.writes();
    this.hasWrites = writes.length > 0;
    if (this.hasWrites && this.#writeReceipt) writes.push(this.#writeReceipt());
    return writes;
  };

  resolve(): void {
    for (const call of this.calls) call.resolve();
  }

  reject(error: Error): void {
    for (const call of this.calls) call.reject(error);
  }

  get #isFull(): boolean {
    return this.rows.ids.length >= MAX_BATCH || this.calls.length >= MAX_BATCH;
  }

  #add(call: Call): void {
    this.calls.push(call);
    this.#work.push(call.plan(this.rows));
  }

  /**
   * Adds the calls that were made while the driver waited for the rows, if they need no others. That saves them a
   * whole turn at a key that every process wants. A call never overtakes one with which it shares a row.
   */
  #addLateCalls(): void {
    if (this.#isFull) return;
    const passedOver = new Set<string>();
    this.#waiting.offer((call) => {
      if (this.#isFull || passedOver.size >= MAX_BATCH) return false;
      const needed = new RowSet(undefined);
      call.plan(needed);
      const hasRows = needed.ids.every((id) => this.rows.has(id) && !passedOver.has(id));
      const fits = hasRows && (this.receipt !== undefined || !call.needsReceipt);
      if (fits) this.#add(call);
      else for (const id of needed.ids) passedOver.add(id);
      return fits;
    });
  }
}
