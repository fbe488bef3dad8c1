import type { Clock } from '../time/clock.js';
import type { Check } from './check.js';

/** Where the counters are kept. */
export type Store = LocalStore | SharedStore;

/**
 * A store in this process. `apply` weighs every check of the stack, then commits every one, on one reading
 * of the clock. No two checks of a stack have the same space and key.
 */
export interface LocalStore {
  /** Tells it from a shared store. */
  readonly kind: 'local';
  /** How many keys it holds. */
  readonly size: number;
  /** `vetoed` says that something outside the stack has refused it already. */
  apply(stack: readonly Check[], clock: Clock, vetoed?: boolean): void;
}

/** A store that instances share. It goes by its own clock, and may be slow or down. */
export interface SharedStore {
  /** Tells it from a local store. */
  readonly kind: 'shared';
  /** Where overrides and the list of bans are kept. */
  readonly records: Records;
  /**
   * As a local store's `apply`: at most once, and not at all after the deadline. Stacks that travel together
   * should get the same promise, which saves the caller work.
   */
  apply(stack: readonly Check[], deadline: Deadline): Promise<void>;
  /** Resolves if every part of the store takes writes. */
  probe(deadline: Deadline): Promise<void>;
}

/** How long the caller will still wait. */
export interface Deadline {
  /** 0 once the caller has given up. */
  leftMs(): number;
}

/** The two lists that operators keep in a store. */
export type Book = 'overrides' | 'bans';

/** One entry of a book. */
export interface StoredRecord {
  /** Unique in its book. */
  readonly id: string;
  /** Opaque to the store. */
  readonly text: string;
  /** How long it has left. */
  readonly ttlMs: number;
}

/** The most records in one book. Past that, those that would expire first make room. */
export const MAX_RECORDS = 100_000;

/** Small texts that expire, and can be listed. */
export interface Records {
  /** Adds a record, or replaces the one with its id. */
  put(book: Book, record: StoredRecord, deadline: Deadline): Promise<void>;
  /** Tells whether there was such a record. */
  remove(book: Book, id: string, deadline: Deadline): Promise<boolean>;
  /** Differs after every `put` and `remove`, and is cheap to ask for. */
  version(book: Book, deadline: Deadline): Promise<string>;
  /** The records that have not expired, in any order. */
  list(book: Book, deadline: Deadline): Promise<StoredRecord[]>;
}

/** Thrown by a shared store that knows for certain that a call changed nothing. */
export class NotAppliedError extends Error {
  override readonly name: string = 'NotAppliedError';
  /** `'unsent'` also covers a call that the store turned down. `'late'`: it came after its deadline. */
  readonly why: 'unsent' | 'late';

  constructor(why: 'unsent' | 'late', message: string, options?: ErrorOptions) {
    super(message, options);
    this.why = why;
  }
}
