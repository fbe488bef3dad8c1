import { afterTurn, type Clock, realClock } from '../runtime/clock.js';
import { cannotScan, type StoreAccess } from './access.js';
import type { PolicyCheck } from './check.js';
import { KnownBans } from './known-bans.js';
import type { LocalStore, ScanPage } from './store.js';
import { Sync } from './sync/sync.js';

/** Limiters that share a store also share its `KnownBans`, so that one can lift a ban that another has made. */
const bansOf = new WeakMap<LocalStore, KnownBans>();

/** Reaches a store in this process, which answers at once and never fails. */
export class LocalAccess implements StoreAccess {
  readonly state = 'closed';
  readonly sync: Sync;
  readonly knownBans: KnownBans;
  readonly clear: (() => void) | undefined;
  readonly #store: LocalStore;
  readonly #clock: Clock;

  constructor(store: LocalStore, clock: Clock) {
    this.#store = store;
    this.#clock = clock;
    this.clear = store.clear && ((): void => store.clear?.());
    this.sync = new Sync({ clock, access: undefined, onUnreadable: () => {} });
    this.knownBans = bansOf.get(store) ?? new KnownBans(clock);
    bansOf.set(store, this.knownBans);
  }

  get keys(): number {
    return this.#store.size;
  }

  run(checks: PolicyCheck[]): undefined {
    if (!this.knownBans.isEmpty) this.knownBans.restore(checks, this.#store);
    this.#store.apply(checks, this.#clock);
  }

  applyOrThrow(checks: PolicyCheck[]): PolicyCheck[] {
    this.run(checks);
    return checks;
  }

  async *scan(space: string): AsyncIterable<ScanPage> {
    if (this.#store.scan === undefined) throw cannotScan();
    for (const page of this.#store.scan(space, this.#clock)) {
      yield page;
      // Requests are served between the pages.
      await new Promise<void>((resolve) => afterTurn(realClock, resolve));
    }
  }

  isUp(): boolean {
    return true;
  }

  forget(): void {}

  flush(): void {}

  close(): void {}
}
