import type { Clock } from 'headgate';
import type { Deadline } from 'headgate/store';
import type { Call } from './call.js';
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
  readonly #work: (() => unknown)[] = [];
  #writeReceipt: (() => RowWrite) | undefined;

  constructor(clock: Clock | undefined) {
    this.rows = new RowSet(clock);
  }

  get isFull(): boolean {
    return this.rows.ids.length >= MAX_BATCH || this.calls.length >= MAX_BATCH;
  }

  add(call: Call): void {
    this.calls.push(call);
    this.#work.push(call.plan(this.rows));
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
}
