import { performance } from 'node:perf_hooks';
import type { Deadline } from 'headgate/store';
import {
  type Change,
  type Row,
  type RowPage,
  type RowWrite,
  type SqlDriver,
  TryAgainError,
} from '../base/driver.js';
import { type CachedRow, RowCache } from '../base/row-cache.js';
import type { Connection, PostgresPool } from './connection.js';
import { type ConnectionQueues, queuesOf } from './connection-queue.js';
import { Contention } from './contention.js';
import { ensureTables } from './create-tables.js';
import { type Names, namesOf, type TableName } from './schema.js';
import { ServerClock } from './server-clock.js';
import {
  lockStatement,
  pageStatement,
  type Statement,
  sweepStatement,
  withLiterals,
  withParameters,
  writeStatement,
} from './statements.js';

/** The first attempt writes on the rows last seen, and each later one on those that the last refusal gave. */
const OPTIMISTIC_ATTEMPTS = 3;
/** The database refuses a write whose time is behind its own by more than this and one round trip. */
const MAX_CLOCK_LAG_MS = 50;

type StoredRow = [id: string, value: string, expiresAt: number, deleteAt: number];
type Reply = [now: number, rows?: StoredRow[]];

/** One transaction's work. */
interface Job {
  readonly connection: Connection;
  readonly ids: readonly string[];
  readonly change: Change;
  readonly deadline: Deadline;
}

/** The new rows, and the statement that writes them. */
type Write = readonly [rows: readonly RowWrite[], statement: Statement];

/**
 * A transaction is usually one statement, which writes on condition that the rows are as this process last saw them.
 * It holds no lock across a round trip. Where other processes keep changing the rows, it locks them first instead, so
 * that each process gets its turn.
 */
export class PostgresDriver implements SqlDriver {
  readonly #queues: ConnectionQueues;
  readonly #contention = new Contention();
  readonly #cache = new RowCache<CachedRow>();
  readonly #clock = new ServerClock();
  #tableName: TableName;
  #names: Names;
  /** How long the latest statement took, of those that are not meant to wait for locks. */
  #roundTripMs = 0;

  constructor(pool: PostgresPool, tableName: TableName) {
    this.#queues = queuesOf(pool);
    this.#tableName = tableName;
    this.#names = namesOf(tableName);
  }

  async prepare(deadline: Deadline): Promise<void> {
    await this.#queues.decisions.use(deadline, async (connection) => {
      this.#tableName = await ensureTables(connection, this.#tableName);
      this.#names = namesOf(this.#tableName);
      // This learns the database's time, and shows that the role may use the table.
      await this.#ask(connection, pageStatement(this.#names, '', '', 0));
    });
  }

  transact(ids: readonly string[], change: Change, deadline: Deadline): Promise<void> {
    return this.#queues.decisions.use(deadline, async (connection) => {
      const job = { connection, ids, change, deadline };
      if (!(await this.#writeOptimistically(job))) await this.#writeUnderLocks(job);
    });
  }

  page(after: string, before: string, limit: number, deadline: Deadline): Promise<RowPage> {
    return this.#queues.background.use(deadline, async (connection) => {
      const [now, rows = []] = await this.#ask(connection, pageStatement(this.#names, after, before, limit));
      return { now, rows: rows.map(rowOf) };
    });
  }

  sweep(now: number, limit: number, deadline: Deadline): Promise<number> {
    return this.#queues.background.use(deadline, async (connection) =>
      Number(await connection.query(...withParameters(sweepStatement(this.#names, now, limit)))),
    );
  }

  /** Gives whether the transaction was committed. If not, it has to lock its rows. */
  async #writeOptimistically(job: Job): Promise<boolean> {
    const { connection, ids } = job;
    let rows = ids.map((id) => this.#cache.get(id)).filter((row) => row !== undefined);
    try {
      for (let attempt = 1; attempt <= OPTIMISTIC_ATTEMPTS; attempt++) {
        if (this.#contention.needsLocks(ids)) return false;
        const [writes, statement] = this.#workOut(job, rows, false);
        const [, current] = await this.#ask(connection, statement);
        if (current === undefined) {
          this.#rememberWrites(writes);
          return true;
        }
        const isLastAttempt = attempt === OPTIMISTIC_ATTEMPTS;
        this.#contention.noteRefusal(isLastAttempt);
        rows = this.#rememberRows(ids, current, isLastAttempt);
      }
    } catch (error) {
      // Where the default isolation level is stricter than READ COMMITTED, a conflict comes as an error.
      if (!(error instanceof TryAgainError) || job.deadline.leftMs() < 1) throw error;
      this.#contention.noteRefusal(true);
    }
    return false;
  }

  async #writeUnderLocks(job: Job): Promise<void> {
    const { connection, ids, deadline } = job;
    const leftMs = deadline.leftMs();
    // Half of the time may be too little for the reply and the write to travel. Postgres would read 0 as no limit.
    const idleMs = Math.ceil(Math.max(leftMs / 2, Math.min(2 * this.#roundTripMs, leftMs), 1));
    const lock = lockStatement(this.#names, ids, this.#contention.contestedAmong(ids));
    let writes: readonly RowWrite[] = [];
    let sentAt = performance.now();
    const json = await connection.inTransaction(withLiterals(lock), idleMs, (locked) => {
      const [, current = []] = this.#read(locked, sentAt);
      const [rows, statement] = this.#workOut(job, this.#rememberRows(ids, current, false), true);
      writes = rows;
      sentAt = performance.now();
      return withLiterals(statement);
    });
    this.#roundTripMs = performance.now() - sentAt;
    const [, refusal] = this.#read(json, sentAt);
    if (refusal !== undefined) throw tooLate();
    this.#rememberWrites(writes);
  }

  /** Works out the new rows, at the database's time. */
  #workOut({ ids, change, deadline }: Job, rows: readonly Row[], isLocked: boolean): Write {
    const startedAt = performance.now();
    const now = this.#clock.at(startedAt);
    const writes = change(rows, now);
    const leftMs = Math.floor(deadline.leftMs());
    if (leftMs <= 0) throw tooLate();
    const endedAt = performance.now();
    const end = this.#clock.at(endedAt) + leftMs;
    const latest = isLocked
      ? end
      : Math.min(this.#clock.at(endedAt + this.#roundTripMs) + MAX_CLOCK_LAG_MS, end);
    const isInDoubt = !isLocked && this.#contention.isInDoubt;
    return [writes, writeStatement(this.#names, ids, rows, writes, [now, latest, end], isInDoubt)];
  }

  /** Puts the rows that the database has given for these ids in the cache, and returns them. */
  #rememberRows(ids: readonly string[], stored: readonly StoredRow[], isLastAttempt: boolean): CachedRow[] {
    const rows = stored.map(rowOf);
    for (const { id, value } of rows)
      if (this.#cache.get(id)?.value !== value)
        this.#contention.noteChange(id, this.#roundTripMs, isLastAttempt);
    for (const id of ids) this.#cache.delete(id);
    for (const row of rows) this.#cache.set(row);
    return rows;
  }

  #rememberWrites(writes: readonly RowWrite[]): void {
    for (const write of writes) {
      const { id, value, expiresAt, deleteAt, state, previous } = write;
      if (previous === undefined) this.#cache.set({ id, value, expiresAt, deleteAt, state });
      else this.#cache.update(previous as CachedRow, write);
    }
  }

  /** Calls one of the store's functions. */
  async #ask(connection: Connection, statement: Statement): Promise<Reply> {
    const sentAt = performance.now();
    const json = await connection.query(...withParameters(statement));
    this.#roundTripMs = performance.now() - sentAt;
    return this.#read(json, sentAt);
  }

  /** Reads a reply that has just come, and learns the database's time from it. */
  #read(json: string | undefined, sentAt: number): Reply {
    const receivedAt = performance.now();
    const reply = JSON.parse(json as string) as Reply;
    this.#clock.learn(reply[0], sentAt, receivedAt);
    return reply;
  }
}

function tooLate(): TryAgainError {
  return new TryAgainError('Postgres: The write came after its deadline.');
}

function rowOf([id, value, expiresAt, deleteAt]: StoredRow): CachedRow {
  return { id, value, expiresAt, deleteAt, state: undefined };
}
