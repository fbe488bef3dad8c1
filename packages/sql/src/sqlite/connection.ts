import { NotAppliedError } from 'headgate/store';
import { TryAgainError } from '../base/driver.js';
import { messageOf } from '../base/errors.js';

/** The part of a prepared statement that better-sqlite3 and `node:sqlite` have in common. */
export interface SqliteStatement {
  get(...values: (string | number)[]): unknown;
  all(...values: (string | number)[]): unknown[];
  run(...values: (string | number)[]): { changes: number | bigint; lastInsertRowid: number | bigint };
  /** Makes `get` give the first column alone. Only better-sqlite3 has this. */
  pluck?(): unknown;
}

/** A `Database` of better-sqlite3 or `bun:sqlite`, or a `DatabaseSync` of `node:sqlite`. */
export interface SqliteDatabase {
  prepare(sql: string): SqliteStatement;
  exec(sql: string): unknown;
}

/**
 * The errors that mean that another connection has the file, or that the app is in the middle of a transaction or an
 * iteration on this one. The libraries have different error codes, but SQLite's messages are the same in all.
 */
const BUSY = /database (?:table |schema )?is locked|within a transaction|connection is busy/;

type Begin = 'BEGIN' | 'BEGIN IMMEDIATE';

/**
 * The app's connection, used so that SQLite never waits for a lock. It would do that by sleeping, which blocks the
 * event loop. Work that meets a lock throws a `TryAgainError`, and the store does the waiting, on a timer.
 */
export class Connection {
  readonly #database: SqliteDatabase;
  readonly #busyTimeout: () => unknown;
  readonly #readJournalMode: () => unknown;
  /** Gives a value that changes when another connection commits. */
  readonly dataVersion: () => unknown;
  #control: Record<Begin | 'COMMIT', SqliteStatement> | undefined;
  #mode: unknown;
  #modeReadAt = 0;

  constructor(database: SqliteDatabase) {
    this.#database = database;
    this.#busyTimeout = this.valueReader('PRAGMA busy_timeout');
    this.#readJournalMode = this.valueReader('PRAGMA journal_mode');
    this.dataVersion = this.valueReader('PRAGMA data_version');
  }

  /** Makes a function that gives the one value of a query. It prepares the query when it is first called. */
  valueReader(sql: string): () => unknown {
    let statement: SqliteStatement | undefined;
    return (): unknown => {
      if (statement === undefined) {
        statement = this.#database.prepare(sql);
        statement.pluck?.();
      }
      const result = statement.get();
      return typeof result === 'object' ? Object.values(result as object)[0] : result;
    };
  }

  /**
   * The journal mode, as read once in each millisecond. A file can leave WAL mode only through this connection, and
   * only while no other has it open.
   */
  journalMode(now: number): unknown {
    if (now !== this.#modeReadAt) {
      this.#mode = this.withoutWaiting(this.#readJournalMode);
      this.#modeReadAt = now;
    }
    return this.#mode;
  }

  /** Turns the busy timeout off for the length of the work, and then gives the app its own setting back. */
  withoutWaiting<Result>(work: () => Result): Result {
    try {
      const timeoutMs = Number(this.#busyTimeout());
      if (timeoutMs === 0) return work();
      this.#database.exec('PRAGMA busy_timeout = 0');
      try {
        return work();
      } finally {
        this.#database.exec(`PRAGMA busy_timeout = ${timeoutMs}`);
      }
    } catch (error) {
      throw translate(error);
    }
  }

  /** Runs work in a transaction that has the write lock from its start. */
  write<Result>(work: () => Result): Result {
    return this.withoutWaiting(() => this.#inTransaction('BEGIN IMMEDIATE', work));
  }

  /**
   * Runs work in a transaction that begins as a reader, which costs half as much as changing the busy timeout. In WAL
   * mode a reader does not wait for writers, and SQLite never lets a reader wait to become a writer.
   */
  writeInWalMode<Result>(work: () => Result): Result {
    try {
      return this.#inTransaction('BEGIN', work);
    } catch (error) {
      throw translate(error);
    }
  }

  /** If the app has a transaction open, `BEGIN` fails, so the app's work is never committed or rolled back here. */
  #inTransaction<Result>(begin: Begin, work: () => Result): Result {
    this.#control ??= {
      BEGIN: this.#database.prepare('BEGIN'),
      'BEGIN IMMEDIATE': this.#database.prepare('BEGIN IMMEDIATE'),
      COMMIT: this.#database.prepare('COMMIT'),
    };
    this.#control[begin].run();
    try {
      // The first read makes a deferred transaction a reader.
      if (begin === 'BEGIN') this.dataVersion();
      const result = work();
      this.#control.COMMIT.run();
      return result;
    } catch (error) {
      try {
        this.#database.exec('ROLLBACK');
      } catch {
        // After some errors, such as a full disk, SQLite has rolled back by itself.
      }
      throw error;
    }
  }
}

function translate(error: unknown): NotAppliedError {
  if (error instanceof NotAppliedError) return error;
  const message = `SQLite: ${messageOf(error)}`;
  return BUSY.test(message) ? new TryAgainError(message) : new NotAppliedError('unsent', message);
}
