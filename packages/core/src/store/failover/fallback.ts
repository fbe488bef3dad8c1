import { UNKNOWN_WAIT_MS } from '../../algorithms/algorithm.js';
import { CEILING } from '../../algorithms/exact.js';
import type { State } from '../../algorithms/state.js';
import { charges, isWeighed, Op, vetoes } from '../../algorithms/step.js';
import { MAX_DURATION_MS } from '../../config/duration.js';
import { type Clock, wallTime } from '../../runtime/clock.js';
import { isShadow, PolicyCheck, type Refunder } from '../check.js';
import type { KeyRef } from '../keyed-map.js';
import type { KnownBans } from '../known-bans.js';
import { MemoryStore } from '../memory/memory-store.js';
import type { Sync } from '../sync/sync.js';
import { countForAll } from './distinct-copy.js';
import type { Instances, Share } from './instances.js';
import { type AgedUnits, followAnswer, newestUnits } from './last-seen.js';
import { QuotaReports } from './quota-reports.js';

const NO_REFUND: Refunder = { refund: (): undefined => undefined };
const WHOLE: Share = { instances: 1, offset: 0 };
/** The size of the fallback's copy. It is half a memory store's default, because it is kept even with no outage. */
const MAX_BYTES = 2 ** 27;

/**
 * Answers while the store is down, as each policy's `onStoreError` says.
 *
 * It keeps a copy of the usage that the store last reported for each key. In an outage every unit that it admits
 * counts there once for each instance, so it admits its share of what was left and of what the window frees.
 */
export class Fallback {
  readonly #memory = new MemoryStore({ maxBytes: MAX_BYTES }, 'copy');
  readonly #clock: Clock;
  readonly #instances: Instances;
  readonly #quotas: QuotaReports;
  readonly #bans: KnownBans;
  readonly #follow = (state: State, check: PolicyCheck): void =>
    followAnswer(state, check, this.#instances.count(check.rule.policy.storedName));

  constructor(clock: Clock, instances: Instances, sync: Sync, bans: KnownBans) {
    this.#clock = clock;
    this.#instances = instances;
    this.#quotas = new QuotaReports(sync, (key) => this.forget(key, 'usage'));
    this.#bans = bans;
  }

  /** How many keys the copy holds. */
  get size(): number {
    return this.#memory.size;
  }

  /** The copy itself. */
  get lastSeen(): MemoryStore {
    return this.#memory;
  }

  /** Takes note of an answer from a healthy store. */
  observe(check: PolicyCheck, now: number): void {
    const { rule, op } = check;
    if (rule.isSideCounter) return;
    // An answer to the outbox may lack what the other instances served in the outage, so it can only raise the usage.
    if (check.source !== 'store') {
      if (rule.calendar !== undefined && op !== Op.Lock && check.used > this.#quotas.usedBy(check))
        this.#quotas.update(check);
      return;
    }
    if (!check.locked && op !== Op.Lock) this.#bans.delete(check);
    if (rule.calendar !== undefined && op !== Op.Lock) this.#quotas.update(check);
    if (rule.policy.onStoreError === 'local') this.#memory.rewrite(check, this.#clock, now, this.#follow);
  }

  /** Forgets a key's usage or its ban, because an operator has. */
  forget(key: KeyRef, what: 'usage' | 'ban'): void {
    this.#memory.forget(key, what);
  }

  /** Of the `charge.cost` units that this instance admitted in an outage, gives those that have not expired, by age. */
  stillCounted(charge: PolicyCheck): AgedUnits[] {
    const { instances } = this.#shareOf(charge);
    let parts: AgedUnits[] = [];
    this.#memory.rewrite(charge, this.#clock, Math.floor(this.#clock.now()), (state) => {
      parts = newestUnits(state, charge, instances);
    });
    return parts;
  }

  /** Answers with copies, since the store may still write its own answer into the checks that it was given. */
  decide(checks: readonly PolicyCheck[]): PolicyCheck[] {
    const copies = checks.map((check) => this.#copyOf(check));
    const counted = copies.filter(({ source }) => source === 'fallback');
    const shares = counted.map((copy) => this.#shareOf(copy));
    const scaled = counted.map((copy, at) => this.#scale(copy, shares[at] as Share));
    this.#bans.restore(counted, this.#memory);
    this.#memory.apply(scaled, this.#clock, copies.some(vetoes));
    for (const [at, copy] of counted.entries())
      this.#unscale(copy, scaled[at] as PolicyCheck, shares[at] as Share);
    const admitted = !copies.some(vetoes);
    for (const copy of copies) {
      if (copy.source !== 'waived') continue;
      copy.room = copy.rule.capacity;
      copy.refunder = NO_REFUND;
      if (copy.op !== Op.Renew && charges(copy, admitted)) copy.charged = copy.cost;
    }
    return copies;
  }

  /** Copies a check, and says in its `source` how it is to be answered. */
  #copyOf(check: PolicyCheck): PolicyCheck {
    const copy = check.again();
    const { rule, op } = copy;
    // A quota's answer names its period even if nothing counts it.
    copy.extra = rule.calendar?.periodAt(wallTime(this.#clock)).end ?? 0;
    const mode = rule.isSideCounter ? 'local' : rule.policy.onStoreError;
    if (op === Op.Give || op === Op.Renew || check.source === 'waived') copy.source = 'waived';
    // A ban holds even where the limit is not enforced.
    else if (mode === 'local' || (mode === 'allow' && this.#bans.msLeft(copy) > 0)) copy.source = 'fallback';
    else if (mode === 'deny' && isWeighed(op) && !isShadow(copy)) {
      copy.source = 'denied';
      copy.waitMs = UNKNOWN_WAIT_MS;
    } else copy.source = 'waived';
    return copy;
  }

  #shareOf({ rule, op, key }: PolicyCheck): Share {
    if (rule.isSideCounter || op === Op.Lock) return WHOLE;
    const burst = rule.algorithm.id === 'token-bucket' ? rule.capacity : undefined;
    return this.#instances.shareOf(rule.policy.storedName, key, burst);
  }

  /** Multiplies a check's cost by the number of instances, because the copy counts the usage of all of them. */
  #scale(check: PolicyCheck, { instances, offset }: Share): PolicyCheck {
    const { rule } = check;
    const { policy } = rule;
    const reported = rule.calendar === undefined ? 0 : this.#quotas.usedBy(check);
    if (reported > 0) {
      this.#memory.rewrite(check, this.#clock, Math.floor(this.#clock.now()), (state) => {
        rule.algorithm.advance(state, rule, true);
        if (state.used < reported) rule.algorithm.charge(state, rule, reported - state.used);
      });
    }
    // In this process a permit cannot outlive its holder, so it need never lapse.
    const windowMs = policy.kind === 'concurrency' && !rule.isSideCounter ? MAX_DURATION_MS : rule.windowMs;
    const scaledRule = policy.withLimit(rule.limit, rule.capacity + offset, { ...rule, windowMs });
    const scaled = new PolicyCheck(check, scaledRule, check.op, Math.min(check.cost * instances, CEILING));
    scaled.need = Math.min(check.need * instances, CEILING);
    if (rule.calendar !== undefined) scaled.receipt = check.receipt;
    return scaled;
  }

  /** Gives `check` the answer to its scaled form, in this instance's own units. */
  #unscale(check: PolicyCheck, scaled: PolicyCheck, { instances }: Share): void {
    const { capacity, policy } = check.rule;
    // A cost that is too large only for this instance's share will fit when the store is back.
    const fitsLater =
      scaled.waitMs === Number.POSITIVE_INFINITY &&
      capacity > 0 &&
      check.need <= (policy.isBalance ? scaled.room : capacity);
    check.waitMs = fitsLater ? UNKNOWN_WAIT_MS : scaled.waitMs;
    check.locked = scaled.locked;
    check.charged = Math.floor(scaled.charged / instances);
    check.room = Math.floor(scaled.room / instances);
    check.resetMs = scaled.resetMs;
    check.time = scaled.time;
    // For a leaky bucket the units ahead of this request stay unscaled, since it waits for those of all instances.
    check.used = policy.paced ? scaled.used - scaled.charged + check.charged : scaled.used;
    check.extra = scaled.extra;
    check.anchor = scaled.anchor;
    this.#countDistinct(scaled, instances);
    check.refunder = {
      refund: ({ cost }) => {
        this.#memory.apply([scaled.undo(cost * instances)], this.#clock);
        this.#countDistinct(scaled, instances);
      },
    };
  }

  #countDistinct(check: PolicyCheck, instances: number): void {
    if (check.rule.algorithm.id !== 'distinct' || instances === 1) return;
    const now = Math.floor(this.#clock.now());
    this.#memory.rewrite(check, this.#clock, now, (state) => countForAll(state, check, instances));
  }
}
