import { fieldError, type HeadgateError } from '../config/errors.js';
import type { MaybePromise } from '../runtime/maybe-promise.js';
import type { Backend, PolicyCheck } from './check.js';
import type { BreakerState } from './failover/breaker.js';
import type { KeyRef } from './keyed-map.js';
import type { KnownBans } from './known-bans.js';
import type { ScanPage } from './store.js';
import type { Sync } from './sync/sync.js';

/** The limiter's interface to a local or shared store. For a shared one it includes leases and failover. */
export interface StoreAccess extends Backend {
  readonly state: BreakerState;
  /** How many keys are held in this process's memory. */
  readonly keys: number;
  /** The records that all instances share. */
  readonly sync: Sync;
  readonly knownBans: KnownBans;
  /** Whether requests for this key are decided by the store, and not by the fallback. */
  isUp(key: string): boolean;
  /** Gives the store's own answer to an operator's checks, or rejects. */
  applyOrThrow(checks: PolicyCheck[]): MaybePromise<PolicyCheck[]>;
  /** Drops this instance's leases and cached state for a key whose usage or ban has changed. */
  forget(key: KeyRef, what: 'usage' | 'ban' | 'refusal'): MaybePromise<void>;
  /** Lists the keys of the space with this id. It rejects if the store fails, or cannot list keys. */
  scan(space: string): AsyncIterable<ScanPage>;
  /** Forgets every key. Only a store that a test can have to itself has this. */
  readonly clear?: (() => void) | undefined;
  /** Runs `decide`, and answers its checks at once. Only the store that a cluster's workers share needs and has this. */
  synchronously?<Result>(decide: () => Result): Result;
  /** Sends the batched calls to the store now. */
  flush(): void;
  /**
   * Returns leases, and sends the usage that the store has missed. It retries up to `until`, a time on
   * `networkClock`.
   */
  close(until: number): MaybePromise<void>;
}

export function cannotScan(): HeadgateError {
  return fieldError(
    'HEADGATE_INVALID_OPTION',
    'options.store',
    'has no `scan` method, so it cannot list clients.',
  );
}
