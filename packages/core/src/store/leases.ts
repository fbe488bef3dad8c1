import { charges, Op, vetoes } from '../algorithms/step.js';
import { andThen, type MaybePromise } from '../base/maybe-promise.js';
import { KeyedMap } from '../policy/key-space.js';
import type { Place } from '../policy/subject.js';
import { type Clock, setTimer } from '../time/clock.js';
import { type Backend, type Check, giveBack, isAttempt } from './check.js';
import { Lease, type Supply } from './lease.js';

/** Keys beyond these are decided by the store, one request at a time. */
const MAX_LEASES = 10_000;
/** So is a request that is still not covered after this many refills. */
const MAX_REFILLS = 3;
const SWEEP_EVERY_MS = 50;

function isLeased({ rule, op }: Check): boolean {
  return rule.policy.leased && (op === Op.Take || op === Op.ShadowTake);
}

/** Answers the checks of leased policies from units that this instance holds, and passes the rest on. */
export class Leases implements Backend {
  readonly #supply: Supply;
  readonly #leases = new KeyedMap<Lease>();
  #cancelSweep: (() => void) | undefined;
  #closed = false;

  constructor(backend: Backend, clock: Clock) {
    this.#supply = { backend, clock, tripMs: 0 };
  }

  run(checks: Check[]): MaybePromise<Check[]> {
    return checks.some(isLeased) ? this.#decide(checks, 0) : this.#supply.backend.run(checks);
  }

  /** Gives back what is held of this key, so that an operator's change counts here at once. */
  async drop(place: Place): Promise<void> {
    await this.#leases.get(place)?.end();
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#cancelSweep?.();
    await Promise.all(this.#leases.values().map((lease) => lease.end()));
  }

  #decide(checks: Check[], refills: number): MaybePromise<Check[]> {
    const { backend, clock } = this.#supply;
    const now = clock.now();
    let admitted = true;
    let short: Check[] | undefined;
    let unleased: Check[] | undefined;
    for (const check of checks) {
      if (!isLeased(check)) {
        unleased ??= [];
        unleased.push(check);
        continue;
      }
      const lease = this.#leaseOf(check, now);
      if (lease === undefined) return backend.run(checks.map((other) => other.again()));
      if (refills === 0) lease.want(check, now);
      if (!lease.weigh(check, now)) short = [...(short ?? []), check];
      else if (vetoes(check)) admitted = false;
    }

    if (short !== undefined && admitted) {
      if (refills === MAX_REFILLS) return backend.run(checks.map((check) => check.again()));
      return Promise.all(short.map((check) => this.#awaitRefill(check, now))).then(() =>
        this.#decide(checks, refills + 1),
      );
    }
    for (const check of short ?? []) check.source = 'unasked';
    for (const check of checks) {
      if (isLeased(check) && charges(check, admitted)) this.#leases.get(check)?.spend(check, now);
    }
    return unleased === undefined ? checks : this.#decideRest(checks, unleased, admitted);
  }

  /** The leased units are spent first, because they can be put back without a round trip. */
  #decideRest(checks: Check[], unleased: Check[], admitted: boolean): MaybePromise<Check[]> {
    const { backend } = this.#supply;
    const asked = admitted ? unleased : unleased.filter(isAttempt);
    for (const check of unleased) if (!asked.includes(check)) check.source = 'unasked';
    return andThen(backend.run(asked), (answers) => {
      if (answers.some(vetoes))
        for (const check of checks.filter(isLeased)) giveBack(backend, check, check.charged);
      return checks.map((check) => answers[asked.indexOf(check)] ?? check);
    });
  }

  async #awaitRefill(check: Check, now: number): Promise<void> {
    const lease = this.#leases.get(check) as Lease;
    lease.awaited += check.cost;
    // Requests that arrive together are counted before the first of them asks.
    await undefined;
    await (lease.refilling ?? lease.refill(lease.shortfall(check.cost, now), now));
    lease.awaited -= check.cost;
  }

  #leaseOf(check: Check, now: number): Lease | undefined {
    if (this.#closed) return undefined;
    let lease = this.#leases.get(check);
    if (lease === undefined && this.#leases.size < MAX_LEASES) {
      lease = new Lease(check, this.#supply, now);
      this.#leases.add(check, lease);
      this.#cancelSweep ??= this.#sweepLater();
    }
    return lease;
  }

  #sweepLater(): () => void {
    const { clock } = this.#supply;
    const sweep = (): void => {
      const now = clock.now();
      for (const lease of this.#leases.values()) if (lease.isIdle(now)) this.#leases.delete(lease);
      this.#cancelSweep = this.#leases.size > 0 ? this.#sweepLater() : undefined;
    };
    return setTimer(clock, sweep, SWEEP_EVERY_MS, 'background');
  }
}
