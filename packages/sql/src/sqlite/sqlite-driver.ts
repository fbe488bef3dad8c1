import { performance } from 'node:perf_hooks';
import { type Deadline, NotAppliedError } from 'headgate/store';
import {
  type Change,
  type Row,
  type RowPage,
  type RowWrite,
  type SqlDriver,
  TryAgainError,
} from '../base/driver.js';
import { type CachedRow, RowCache } from '../base/row-cache.js';
import { RETRY_MS } from '../base/time.js';
import { Connection, type SqliteDatabase } from './connection.js';
import { ensureTables } from './create-tables.js';
import { prepareStatements, type Statements } from './statements.js';

/** The journal modes of a WAL file and of a database in memory. */
const QUICK_MODES: readonly unknown[] = ['wal', 'memory'];
/** In any other mode, the pause after a commit. Every waiting process tries for the lock at least once during it. */
const PAUSE_MS = 2 * RETRY_MS + 1;

/** A row as the library gives it. Integers are `bigint` if the app has set its database to that. */
interface StoredRow {
  position: number | bigint;
  id: string;
  value: string;
  expires_at: number | bigint;
  delete_at: number | bigint;
}

/** A row with its place in the table, by which it is updated. */
interface PlacedRow extends CachedRow {
  readonly position: number;
}

/** Runs each transaction synchronously on the app's own connection, so no lock is held while other code runs. */
export class SqliteDriver implements SqlDriver {
  readonly isEmbedded = true;
  readonly #database: SqliteDatabase;
  readonly #connection: Connection;
  readonly #table: string;
  readonly #readSchemaVersion: () => unknown;
  readonly #readChanges: () => unknown;
  #statements!: Statements;
  /** The rows that this store has seen, for as long as nobody else writes. They need not be read again. */
  #cache = new RowCache<PlacedRow>();
  /** SQLite's counts of other connections' commits, of changes to the schema, and of rows changed on this connection. */
  #dataVersion: unknown;
  #schemaVersion: unknown;
  #changes = 0;
  #committedAt = Number.NEGATIVE_INFINITY;

  constructor(database: SqliteDatabase, table: string) {
    this.#database = database;
    this.#connection = new Connection(database);
    this.#table = table;
    this.#readSchemaVersion = this.#connection.valueReader('PRAGMA schema_version');
    this.#readChanges = this.#connection.valueReader('SELECT total_changes()');
  }

  prepare(): void {
    ensureTables(this.#database, this.#connection, this.#table);
    this.#statements = this.#connection.withoutWaiting(() => prepareStatements(this.#database, this.#table));
  }

  transact(ids: readonly string[], change: Change, deadline: Deadline): void {
    if (ids.length === 1 && this.#replaceLastSeen(ids[0] as string, change)) return;
    if (this.#mustLetOthersIn()) throw new TryAgainError('SQLite: Other processes have their turn.');
    let hasWritten = false;
    const work = (): void => {
      this.#dropStaleRows();
      const rows: Row[] = [];
      for (const id of ids) {
        const row = this.#cache.get(id) ?? this.#read(id);
        if (row !== undefined) rows.push(row);
      }
      const writes = change(rows, Date.now());
      hasWritten = writes.length > 0;
      for (const write of writes) this.#save(write);
      if (deadline.leftMs() <= 0)
        throw new NotAppliedError('late', 'SQLite: The deadline passed before the commit.');
    };
    try {
      this.#connection.write(work);
      if (hasWritten) this.#committedAt = performance.now();
    } catch (error) {
      // The cache may hold writes that have been rolled back.
      if (hasWritten) this.#cache = new RowCache();
      throw error;
    }
  }

  page(after: string, before: string, limit: number): RowPage {
    const stored = this.#connection.withoutWaiting(() => this.#statements.page.all(after, before, limit));
    return { now: Date.now(), rows: (stored as StoredRow[]).map((row) => rowOf(row.id, row)) };
  }

  sweep(now: number, limit: number): number {
    return this.#connection.write(() => Number(this.#statements.sweep.run(now, limit).changes));
  }

  /**
   * Writes one counter on condition that it is as this store last saw it, and gives whether it did so. That saves
   * checking the whole cache, and changing the busy timeout. The batch has just checked the deadline, and nothing
   * here waits.
   */
  #replaceLastSeen(id: string, change: Change): boolean {
    const seen = this.#cache.get(id);
    const now = Date.now();
    if (seen === undefined || this.#connection.journalMode(now) !== 'wal') return false;
    const write = change([seen], now)[0];
    if (write?.state === undefined || write.deleteAt !== seen.deleteAt) return false;
    const { changes } = this.#connection.writeInWalMode(() =>
      this.#statements.replace.run(
        write.value,
        write.expiresAt,
        seen.position,
        id,
        seen.value,
        seen.expiresAt,
      ),
    );
    if (Number(changes) === 0) return false;
    this.#changes++;
    this.#cache.update(seen, write);
    return true;
  }

  /**
   * Without WAL a commit holds the lock until the disk has answered, and SQLite has no queue for it. A process that
   * began its next transaction at once would keep the others out until their deadlines.
   */
  #mustLetOthersIn(): boolean {
    const isJustAfterCommit = performance.now() - this.#committedAt < PAUSE_MS;
    return isJustAfterCommit && !QUICK_MODES.includes(this.#connection.journalMode(Date.now()));
  }

  /** Empties the cache if anybody else has written to the database, on this connection or another. */
  #dropStaleRows(): void {
    const dataVersion = this.#connection.dataVersion();
    const schemaVersion = this.#readSchemaVersion();
    const changes = Number(this.#readChanges());
    if (
      dataVersion === this.#dataVersion &&
      schemaVersion === this.#schemaVersion &&
      changes === this.#changes
    )
      return;
    this.#cache = new RowCache();
    this.#dataVersion = dataVersion;
    this.#schemaVersion = schemaVersion;
    this.#changes = changes;
  }

  #read(id: string): PlacedRow | undefined {
    const stored = this.#statements.read.get(id) as StoredRow | null | undefined;
    if (!stored) return undefined;
    const row = rowOf(id, stored);
    this.#cache.set(row);
    return row;
  }

  #save(write: RowWrite): void {
    const { insert, update, postpone } = this.#statements;
    const { id, value, expiresAt, deleteAt, state } = write;
    const row = write.previous as PlacedRow | undefined;
    this.#changes++;
    if (row === undefined) {
      const position = Number(insert.run(id, value, expiresAt, deleteAt).lastInsertRowid);
      this.#cache.set({ position, id, value, expiresAt, deleteAt, state });
      return;
    }
    // SQLite rewrites the index of every column that a statement sets, even to the same value.
    if (row.deleteAt === deleteAt) update.run(value, expiresAt, row.position);
    else postpone.run(value, expiresAt, deleteAt, row.position);
    this.#cache.update(row, write);
  }
}

function rowOf(id: string, { position, value, expires_at, delete_at }: StoredRow): PlacedRow {
  return {
    position: Number(position),
    id,
    value: String(value),
    expiresAt: Number(expires_at),
    deleteAt: Number(delete_at),
    state: undefined,
  };
}
