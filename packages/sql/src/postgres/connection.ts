import { type Deadline, NotAppliedError } from 'headgate/store';
import { TryAgainError } from '../base/driver.js';
import { messageOf } from '../base/errors.js';
import { clearTimeout, setTimeout } from '../base/time.js';

/** The part of a `Pool` of the pg package that the store uses. */
export interface PostgresPool {
  readonly waitingCount: number;
  connect(): Promise<PostgresClient>;
  on(event: 'error', listener: () => void): unknown;
}

/** What one statement gives. */
interface Result {
  rows: unknown[];
}

/** The part of a pool's client that the store uses. */
export interface PostgresClient {
  query(text: string, values?: unknown[]): Promise<Result | Result[]>;
  release(destroy?: boolean): void;
  on(event: 'error', listener: () => void): unknown;
  off(event: 'error', listener: () => void): unknown;
}

/** A connection that has been silent for this long, and past the deadline, is replaced. */
export const SILENCE_MS = 5000;

/** SQLSTATEs of a serialization failure, a deadlock, a lock timeout and a transaction that was idle for too long. */
const TRY_AGAIN = /^(?:40|55P03|25P03)/;
/** SQLSTATEs of a connection that failed, a server that is stopping, and a crash. These can follow a commit. */
const OUTCOME_UNKNOWN = /^(?:08|57|58|XX)/;
/** The server is a standby. A new connection may reach the primary, if its name has moved. */
const READ_ONLY = '25006';

function ignore(): void {}

/** A client that is checked out of the pool. It sends no named statement, and sets nothing beyond a transaction. */
export class Connection {
  readonly #client: PostgresClient;
  readonly #deadline: Deadline;
  #isReusable = true;
  /** A lost connection also fails the statement. Without this listener it would end the process. */
  readonly #onLost = (): void => {
    this.#isReusable = false;
  };

  constructor(client: PostgresClient, deadline: Deadline) {
    this.#client = client;
    this.#deadline = deadline;
    client.on('error', this.#onLost);
  }

  /**
   * Runs one statement or several, and gives the column `reply` of the last that has rows. It rejects with a
   * `NotAppliedError` if the server has said that a statement failed.
   */
  query(text: string, values: readonly unknown[] = []): Promise<string | undefined> {
    return new Promise((resolve, reject) => {
      const fail = (error: unknown): void => {
        clearTimeout(timer);
        reject(this.#translate(error));
      };
      const timer = setTimeout(
        () => fail(new Error('The connection has stopped answering.')),
        Math.max(SILENCE_MS, Math.ceil(this.#deadline.leftMs())),
      ).unref();
      this.#client.query(text, values as unknown[]).then((results) => {
        clearTimeout(timer);
        const result = Array.isArray(results) ? results.findLast(({ rows }) => rows.length > 0) : results;
        resolve((result?.rows[0] as { reply?: string } | undefined)?.reply);
      }, fail);
    });
  }

  /**
   * Runs a transaction in two round trips, so that it holds its locks for only one. The first begins it and runs
   * `locking`. The second runs the SQL that `next` makes from that reply, and commits. Only the second can have an
   * unknown outcome. If it has not come within `idleMs` Postgres ends the transaction, which frees the locks of a
   * process that has stalled or been cut off.
   */
  async inTransaction(
    locking: string,
    idleMs: number,
    next: (reply: string | undefined) => string,
  ): Promise<string | undefined> {
    let isCommitSent = false;
    try {
      const reply = await this.query(
        `BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = ${idleMs}; ${locking}`,
      );
      if (!this.#isReusable) throw new Error('Postgres: The connection was lost in a transaction.');
      const writing = next(reply);
      isCommitSent = true;
      return await this.query(`${writing}; COMMIT`);
    } catch (error) {
      if (this.#isReusable) await this.query('ROLLBACK').catch(ignore);
      throw isCommitSent || error instanceof NotAppliedError ? error : new TryAgainError(messageOf(error));
    }
  }

  release(): void {
    this.#client.release(!this.#isReusable);
    this.#client.off('error', this.#onLost);
  }

  #translate(error: unknown): Error {
    const { code = '', severity } = error as { code?: string; severity?: string };
    const message = `Postgres: ${messageOf(error)}`;
    if (severity !== 'ERROR' || code === READ_ONLY || OUTCOME_UNKNOWN.test(code)) this.#isReusable = false;
    // Only an error that the server has sent has a severity.
    if (severity === undefined || severity === 'PANIC' || OUTCOME_UNKNOWN.test(code))
      return new Error(message);
    return TRY_AGAIN.test(code) ? new TryAgainError(message) : new NotAppliedError('unsent', message);
  }
}
