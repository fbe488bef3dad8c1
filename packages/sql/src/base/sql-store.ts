import { randomBytes } from 'node:crypto';
import type { Clock } from 'headgate';
import { clockSchema } from 'headgate/internal';
import type { Check, Deadline, Scan, ScanPage, SharedStore, State, StoreSession } from 'headgate/store';
import { LruMap } from 'toad-cache';
import * as v from 'valibot';
import { Batcher } from './batcher.js';
import { RowCall } from './call.js';
import { decodeCounter } from './counter-text.js';
import { Database } from './database.js';
import type { SqlDriver } from './driver.js';
import { RowSpace } from './row-ids.js';
import { SpaceReader } from './space-reader.js';
import { SqlRecords } from './sql-records.js';
import { StackCall } from './stack-call.js';

/** The options that every SQL store has. */
export interface SqlStoreOptions {
  /** Goes before every key, so that several apps can share one table. Default none. */
  prefix?: string;
  /** For tests: a clock to go by in place of the database's own, such as `manualClock()`. */
  clock?: Clock;
}

/** The schemas of those options. */
export const sqlOptionSchemas: v.ObjectEntries = {
  prefix: v.optional(v.string('text')),
  clock: v.optional(clockSchema),
};

/** Stacks share a promise until they have this many checks. */
const MAX_CALL_CHECKS = 256;
const MAX_CACHED_SPACES = 10_000;
/** A probe inserts a row too large for the gaps between other rows, so that it fails while the disk is full. */
const PROBE_BYTES = 1100;

/** Builds the store on a driver. The options have been checked. */
export function createStore(driver: SqlDriver, { prefix = '', clock }: SqlStoreOptions): SharedStore {
  const database = new Database(driver);
  const spaces = new LruMap<RowSpace>(MAX_CACHED_SPACES);
  const spaceOf = (name: string): RowSpace => {
    let space = spaces.get(name);
    if (space === undefined) {
      space = new RowSpace(prefix + name);
      spaces.set(name, space);
    }
    return space;
  };
  const readerOf = (name: string): SpaceReader => new SpaceReader(database, spaceOf(name), clock);
  const batcher = new Batcher(database, spaceOf('#receipts'), clock);

  return {
    kind: 'shared',
    records: new SqlRecords({ batcher, spaceOf, readerOf }),
    flush: batcher.flush,

    apply(stack: readonly Check[], deadline: Deadline): Promise<void> {
      const last = batcher.lastWaiting;
      const canJoin = last instanceof StackCall && last.deadline === deadline && last.size < MAX_CALL_CHECKS;
      const call = canJoin ? last : new StackCall(deadline, spaceOf);
      call.add(stack);
      return canJoin ? call.done : batcher.run(call);
    },

    probe(deadline: Deadline): Promise<void> {
      const text = randomBytes(PROBE_BYTES).toString('base64url');
      return batcher.run(
        new RowCall(deadline, (rows) => {
          const slot = rows.slotFor(spaceOf('#probes').addressOf(text.slice(0, 16)));
          return (): void => slot.write(text, rows.now + 1);
        }),
      );
    },

    open(): StoreSession {
      const ready = database.prepare();
      // A caller who does not wait for it must not get an unhandled rejection.
      ready.catch(() => {});
      // The store holds no connection between transactions, so there is nothing to close.
      return { ready, close: (): void => {} };
    },

    scan: (space: string): Scan => scanOf(readerOf(space)),
  };
}

function scanOf(reader: SpaceReader): Scan {
  return {
    async next(deadline: Deadline): Promise<ScanPage | undefined> {
      const page = await reader.next(deadline);
      if (page === undefined) return undefined;
      const states: [string, State][] = [];
      for (const { key, text } of page.entries) {
        const state = decodeCounter(text);
        if (state !== undefined) states.push([key, state]);
      }
      return { now: page.now, states };
    },
  };
}
