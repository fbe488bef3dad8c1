import { performance } from 'node:perf_hooks';
import type { Clock } from 'headgate';
import { NotAppliedError } from 'headgate/store';
import { Batch } from './batch.js';
import type { Call } from './call.js';
import type { Database } from './database.js';
import { DeadlineQueue } from './deadline-queue.js';
import { TryAgainError } from './driver.js';
import { messageOf, notApplied } from './errors.js';
import { Receipts } from './receipts.js';
import type { RowSpace } from './row-ids.js';
import { afterMicrotasks, RETRY_MS, setImmediate, setTimeout, soon } from './time.js';

/** Transactions follow one another without a turn of the event loop between them for this long at most. */
const MAX_RUN_MS = 1;

/**
 * Puts the calls of one turn of the event loop into one transaction. It runs one transaction at a time, which keeps
 * the calls in order, and those that are made meanwhile go into the next.
 */
export class Batcher {
  readonly #database: Database;
  readonly #clock: Clock | undefined;
  readonly #receipts: Receipts;
  readonly #queue = new DeadlineQueue<Call>((call) =>
    call.reject(
      new NotAppliedError('unsent', `The database could not take the call in time. ${this.#obstacle}`.trim()),
    ),
  );
  /** Why the latest transaction has to be tried again. It is empty after one that succeeded. */
  #obstacle = '';
  /**
   * After a commit the callers get their answers, and may make their next calls. The state is then `answering`, or
   * `answering-one` if the transaction had a single row and no other call is waiting.
   */
  #state: 'idle' | 'scheduled' | 'busy' | 'answering' | 'answering-one' = 'idle';
  #isAwaitingMicrotasks = false;
  /** Until when a transaction may follow the one before it at once. */
  #runEndsAt = 0;

  constructor(database: Database, receiptSpace: RowSpace, clock: Clock | undefined) {
    this.#database = database;
    this.#clock = clock;
    this.#receipts = new Receipts(receiptSpace, (call) => this.run(call));
  }

  /** The latest call, if it is still waiting for a transaction. */
  get lastWaiting(): Call | undefined {
    return this.#queue.last;
  }

  run<Result>(call: Call<Result>): Promise<Result> {
    this.#queue.push(call);
    if (this.#state === 'idle') this.#schedule();
    else if (this.#state === 'answering-one') {
      // The one caller is back, so there is nobody else to wait for. A microtask costs far less than a tick.
      this.#state = 'busy';
      soon(this.#continue);
    }
    return call.done;
  }

  /** Starts the next transaction now, unless one is running. */
  readonly flush = (): void => {
    if (this.#state !== 'scheduled') return;
    this.#state = 'busy';
    this.#runEndsAt = performance.now() + MAX_RUN_MS;
    if (this.#database.isPrepared) this.#transact();
    else {
      this.#database.prepare().then(this.#schedule, (error: unknown) => {
        for (const call of this.#queue.clear()) call.reject(notApplied(error));
        this.#schedule();
      });
    }
  };

  readonly #schedule = (): void => {
    this.#state = this.#queue.isEmpty ? 'idle' : 'scheduled';
    if (this.#state === 'scheduled') setImmediate(this.flush);
  };

  #transact(): void {
    const batch = this.#nextBatch();
    if (batch.calls.length === 0) {
      this.#schedule();
      return;
    }
    let outcome: void | Promise<void>;
    try {
      outcome = this.#database.driver.transact(batch.rows.ids, batch.change, batch);
    } catch (error) {
      this.#onFailure(batch, error);
      return;
    }
    if (outcome === undefined) this.#onCommit(batch);
    else {
      outcome.then(
        () => this.#onCommit(batch),
        (error: unknown) => this.#onFailure(batch, error),
      );
    }
  }

  #nextBatch(): Batch {
    const batch = new Batch(this.#queue, this.#clock);
    if (!this.#database.driver.isEmbedded && batch.calls.some(({ needsReceipt }) => needsReceipt))
      batch.addReceipt(this.#receipts);
    return batch;
  }

  #onCommit(batch: Batch): void {
    this.#obstacle = '';
    batch.resolve();
    this.#database.sweepIfDue(batch.rows.databaseNow);
    this.#state =
      batch.rows.ids.length === 1 && batch.calls.length === 1 && this.#queue.isEmpty
        ? 'answering-one'
        : 'answering';
    if (this.#isAwaitingMicrotasks) return;
    this.#isAwaitingMicrotasks = true;
    afterMicrotasks(this.#onAnswered);
  }

  readonly #onAnswered = (): void => {
    this.#isAwaitingMicrotasks = false;
    if (this.#state === 'answering' || this.#state === 'answering-one') this.#continue();
  };

  /** The callers that were just answered have made their next calls by now, and need not wait for another turn. */
  readonly #continue = (): void => {
    this.#state = 'busy';
    if (this.#queue.isEmpty || performance.now() > this.#runEndsAt) this.#schedule();
    else this.#transact();
  };

  #onFailure(batch: Batch, error: unknown): void {
    if (error instanceof TryAgainError) {
      this.#obstacle = error.message;
      this.#queue.putBack(batch.calls);
      setTimeout(this.#schedule, RETRY_MS).unref();
      return;
    }
    // The table may have been dropped, or the database replaced by another.
    this.#database.isPrepared = false;
    if (error instanceof NotAppliedError || !batch.hasWrites) batch.reject(notApplied(error));
    else void this.#followUp(batch, messageOf(error));
    this.#schedule();
  }

  /** Settles the calls of a transaction that may or may not have been committed. */
  async #followUp(batch: Batch, cause: string): Promise<void> {
    const isCommitted =
      batch.receipt && (await this.#receipts.followUp(batch.receipt).catch(() => undefined));
    if (isCommitted === undefined)
      batch.reject(new Error(`The database did not tell whether a transaction was committed: ${cause}`));
    else if (isCommitted) batch.resolve();
    else {
      this.#obstacle = cause;
      this.#queue.putBack(batch.calls);
      if (this.#state === 'idle') this.#schedule();
    }
  }
}
