import { Op } from '../../algorithms/step.js';
import { changed, type EffectiveLimit, inCurrentWindow, isBilled } from '../../policy/compile.js';
import type { KeySpace, StoreKey } from '../../policy/key-space.js';
import { type Clock, wallTime } from '../../runtime/clock.js';
import type { MaybePromise } from '../../runtime/maybe-promise.js';
import { detach } from '../../runtime/text.js';
import { type Backend, giveBack, PolicyCheck, periodEndOf, type Refunder } from '../check.js';
import { KeyedMap, type KeyRef } from '../keyed-map.js';
import type { AgedUnits } from './last-seen.js';

/** How many keys the outbox holds before it drops new ones. Quotas get more room, because users bill from them. */
const MAX_DEBTS = { quota: 1_000_000, rate: 200_000 };
const MAX_DEFERRED = 100_000;
/** The outbox is sent a part at a time, so that it does not make live requests miss their deadline. */
const SENT_AT_ONCE = 256;

/** Makes the refunds of a charge that the fallback made go to `other` too. */
export function addRefunder(charge: PolicyCheck, other: Refunder): void {
  const first = charge.refunder;
  charge.refunder = {
    refund: (refund: PolicyCheck): MaybePromise<unknown> => {
      first?.refund(refund);
      return other.refund(refund);
    },
  };
}

/** What the outbox needs from the failover. */
export interface OutboxContext {
  readonly clock: Clock;
  readonly backend: Backend;
  /** Sends a check to the store even while its circuit breaker is still `probing`, and gives the answer. */
  send(check: PolicyCheck): Promise<PolicyCheck>;
  /** Of the units that a rate limit's key was served in the outage, those that still count, oldest first. */
  stillCounted(charge: PolicyCheck): AgedUnits[];
  onFull(): void;
  /** Reports units of a quota or a balance that will never reach the store. They are negative for a refund. */
  onLost(check: PolicyCheck, units: number): void;
}

/** A debt's key in the outbox. Each period of a quota, and each value of `distinct`, has a debt of its own. */
function debtIdOf(charge: PolicyCheck): KeyRef {
  const { space, key, rule } = charge;
  return { space, key: [rule.calendar === undefined ? rule.member : periodEndOf(charge), key].join(' ') };
}

/** The units that one key has been served in an outage, and that the store has not been told of. */
class Debt implements Refunder, StoreKey {
  readonly space: KeySpace;
  readonly key: string;
  readonly rule: EffectiveLimit;
  /** When a quota's period ends. It is 0 for other policies. */
  readonly periodEnd: number;
  readonly id: KeyRef;
  units = 0;
  /** When units were last added, on the limiter's clock. */
  addedAt = 0;
  /** The store's answers, once the debt has been sent. */
  sent: Promise<PolicyCheck[]> | undefined;
  readonly #context: OutboxContext;

  constructor(charge: PolicyCheck, context: OutboxContext) {
    this.space = charge.space;
    this.key = detach(charge.key);
    this.rule = charge.rule;
    this.periodEnd = charge.rule.calendar === undefined ? 0 : periodEndOf(charge);
    this.id = debtIdOf(charge);
    this.#context = context;
  }

  toCheck(rule: EffectiveLimit = this.rule, units: number = this.units): PolicyCheck {
    const check = new PolicyCheck(this, rule, Op.Add, units);
    if (this.periodEnd > 0) check.receipt = { generation: 0, time: 0, used: 0, extra: this.periodEnd };
    return check;
  }

  refund(refund: PolicyCheck): MaybePromise<unknown> {
    if (this.sent !== undefined)
      return this.sent.then((additions) => this.#refundSent(additions, refund.cost));
    // A debt that has been reported as lost has no units left, and the refund corrects the report.
    if (this.units < refund.cost && isBilled(this.rule))
      this.#context.onLost(refund, this.units - refund.cost);
    this.units = Math.max(0, this.units - refund.cost);
    return undefined;
  }

  /** A request that is still running is among the latest, so its refund comes out of the newest additions. */
  #refundSent(additions: readonly PolicyCheck[], units: number): Promise<unknown> {
    let left = units;
    const refunds = additions.toReversed().map((addition) => {
      const part = Math.min(left, addition.charged);
      left -= part;
      return giveBack(this.#context.backend, addition, part);
    });
    return Promise.all(refunds);
  }
}

/** A refund of a charge that the store made, or one of a ban's operations, with the time at which it was made. */
interface DeferredCheck {
  readonly check: PolicyCheck;
  readonly madeAt: number;
}

/** What the store has to be told when it is back: units that were served, refunds, and bans. */
export class Outbox {
  readonly #context: OutboxContext;
  readonly #debts = new KeyedMap<Debt>();
  #deferred: DeferredCheck[] = [];

  constructor(context: OutboxContext) {
    this.#context = context;
  }

  get isEmpty(): boolean {
    return this.#debts.size === 0 && this.#deferred.length === 0;
  }

  /** Takes a check that the fallback answered, and that the store is known not to have applied. */
  keep(check: PolicyCheck): void {
    const { op, rule } = check;
    if (op === Op.Give || op === Op.Lock || (rule.isSideCounter && op === Op.Add)) this.#defer(check);
    else if (check.charged > 0 && !rule.isSideCounter && rule.policy.kind !== 'concurrency')
      this.#addDebt(check);
  }

  /** Sends the entries whose keys `canSend` accepts. If the store does not apply one, it comes back through `keep`. */
  async send(canSend: (key: string) => boolean): Promise<void> {
    const due = this.#deferred.filter(({ check }) => canSend(check.key));
    this.#deferred = this.#deferred.filter(({ check }) => !canSend(check.key));
    const items = [...due, ...this.#debts.values().filter(({ key }) => canSend(key))];
    for (let at = 0; at < items.length; at += SENT_AT_ONCE) {
      const sendings = items.slice(at, at + SENT_AT_ONCE).map((item) => {
        if (item instanceof Debt) return canSend(item.key) ? this.#sendDebt(item) : undefined;
        return canSend(item.check.key) ? this.#sendDeferred(item) : this.#deferred.push(item);
      });
      await Promise.all(sendings);
    }
  }

  /** Drops all entries, and reports those of quotas as lost. */
  abandon(): void {
    for (const debt of this.#debts.values()) this.#lose(debt);
    for (const { check } of this.#deferred.splice(0)) this.#loseDeferred(check);
  }

  #defer(answered: PolicyCheck): void {
    const check = answered.again();
    check.key = detach(check.key);
    if (this.#deferred.length < MAX_DEFERRED)
      this.#deferred.push({ check, madeAt: this.#context.clock.now() });
    else {
      this.#context.onFull();
      this.#loseDeferred(check);
    }
  }

  #addDebt(charge: PolicyCheck): void {
    const known = this.#debts.get(debtIdOf(charge));
    const debt = known ?? new Debt(charge, this.#context);
    if (known === undefined) this.#debts.set(debt.id, debt);
    debt.units += charge.charged;
    debt.addedAt = this.#context.clock.now();
    addRefunder(charge, debt);
    if (known === undefined && this.#debts.size > MAX_DEBTS[isBilled(debt.rule) ? 'quota' : 'rate']) {
      this.#context.onFull();
      this.#lose(debt);
    }
  }

  #sendDebt(debt: Debt): unknown {
    if (this.#debts.get(debt.id) !== debt) return undefined;
    const { rule } = debt;
    // The store keeps a period's count only until the end of the next.
    const keptUntil = rule.calendar?.periodAt(debt.periodEnd).end ?? Number.POSITIVE_INFINITY;
    if (wallTime(this.#context.clock) >= keptUntil) return this.#lose(debt);
    this.#debts.delete(debt.id);
    const additions = this.#stillOwed(debt)
      .filter(({ units }) => units > 0)
      .map(({ ageMs, units }) => {
        const dated = ageMs === 0 && rule.aheadMs >= 0 ? rule : changed(rule, { aheadMs: -ageMs });
        return this.#deliver(debt.toCheck(dated, units));
      });
    debt.sent = Promise.all(additions);
    return debt.sent;
  }

  /** The parts of a debt that have not expired, oldest first. */
  #stillOwed(debt: Debt): AgedUnits[] {
    const { rule, units } = debt;
    if (isBilled(rule)) return [{ ageMs: 0, units }];
    if (!rule.policy.isDistinct) return this.#context.stillCounted(debt.toCheck());
    const hasExpired = this.#context.clock.now() - debt.addedAt >= rule.windowMs;
    return hasExpired ? [] : [{ ageMs: 0, units: Math.min(units, 1) }];
  }

  #sendDeferred({ check, madeAt }: DeferredCheck): unknown {
    if (check.op === Op.Lock) {
      check.cost -= Math.floor(this.#context.clock.now() - madeAt);
      if (check.cost <= 0) return undefined;
    }
    return this.#deliver(check);
  }

  #deliver(check: PolicyCheck): Promise<PolicyCheck> {
    check.rule = inCurrentWindow(check.rule, check.space);
    // The fallback has counted this once, and must not count it again if the sending fails.
    check.source = 'waived';
    return this.#context.send(check);
  }

  #lose(debt: Debt): void {
    this.#debts.delete(debt.id);
    if (isBilled(debt.rule) && debt.units > 0) this.#context.onLost(debt.toCheck(), debt.units);
    debt.units = 0;
  }

  #loseDeferred(check: PolicyCheck): void {
    if (check.op === Op.Give && isBilled(check.rule)) this.#context.onLost(check, -check.cost);
  }
}
