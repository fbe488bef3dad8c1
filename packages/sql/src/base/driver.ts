import { type Deadline, NotAppliedError, type State } from 'headgate/store';

/** One row of the store's table. Both texts are printable ASCII, and both times are whole epoch milliseconds. */
export interface Row {
  /** The primary key, of 512 characters at most. Ids must compare and sort byte by byte. */
  readonly id: string;
  /** The content, which the driver does not interpret. It can take several hundred kilobytes. */
  readonly value: string;
  /** From this time on the row counts as absent. */
  readonly expiresAt: number;
  /** When the row may be deleted. It changes far less often than `expiresAt`, so this is the column to index. */
  readonly deleteAt: number;
  /** @internal The counter that `value` encodes. A driver that caches a written row keeps it, which saves decoding. */
  state?: State | undefined;
}

/** A row to insert or replace. */
export interface RowWrite extends Row {
  /** The row that it replaces, as it was given to `Change`. */
  readonly previous: Row | undefined;
}

/**
 * Takes the rows that exist, in any order, and the database's time. Gives the rows to write. A driver may call it
 * again with newer rows, and then only the last result counts. It may bring the deadline forward.
 */
export type Change = (rows: readonly Row[], now: number) => readonly RowWrite[];

/** Some rows in the order of their ids, and the database's time when it read them. */
export interface RowPage {
  readonly now: number;
  readonly rows: readonly Row[];
}

/**
 * What {@link sqlStore} needs from a database. Each method may be synchronous. A method that is kept from its work by
 * a lock or a conflict should throw a {@link TryAgainError}.
 */
export interface SqlDriver {
  /** True for a database in this process, from which the answer to a commit cannot be lost. */
  readonly isEmbedded?: boolean;
  /** Makes sure that the table exists. It is called before the first use, and again after any failure. */
  prepare(deadline: Deadline): void | Promise<void>;
  /**
   * Reads the rows with these ids, calls `change`, and writes its result, all in one transaction. No other
   * transaction may write or create any of the rows in between. It must not commit after the deadline.
   *
   * If it fails after `change` has given rows to write, it should throw a `NotAppliedError` where it knows that they
   * were not written. After any other error the store finds that out with another transaction.
   */
  transact(ids: readonly string[], change: Change, deadline: Deadline): void | Promise<void>;
  /** Reads the first `limit` rows whose ids are above `after` and below `before`. */
  page(after: string, before: string, limit: number, deadline: Deadline): RowPage | Promise<RowPage>;
  /** Deletes up to `limit` rows whose `deleteAt` is before `now`, and gives how many it deleted. */
  sweep(now: number, limit: number, deadline: Deadline): number | Promise<number>;
}

/** Thrown by a driver whose call changed nothing and may succeed in a moment. The store retries until the deadline. */
export class TryAgainError extends NotAppliedError {
  constructor(message: string) {
    super('late', message);
  }
}

/** The version of the table's columns and of what they hold. */
export const SCHEMA_VERSION = 1;

/** Throws unless `found` is the version of the schema that this release uses. */
export function assertSchemaVersion(table: string, found: unknown): void {
  if (Number(found) === SCHEMA_VERSION) return;
  throw new Error(
    `The table ${table} has schema version ${found}, and this release of Headgate uses version ${SCHEMA_VERSION}. ` +
      'Use the release that made it, or another table.',
  );
}
