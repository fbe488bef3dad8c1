import { Op } from '../algorithms/step.js';
import type { Identity } from '../identity/identity.js';
import type { CompiledPolicy, EffectiveLimit } from '../policy/compile.js';
import { type Cost, type CostNames, unitsFor } from '../policy/cost.js';
import { andThen, type MaybePromise, whenAll } from '../runtime/maybe-promise.js';
import type { Ticket } from '../shedding/shedder.js';
import { PolicyCheck } from '../store/check.js';

/** The limiter that made a charge, and that amends it. */
export interface ChargeOwner extends CostNames {
  owns(policy: CompiledPolicy): boolean;
  giveBack(charge: PolicyCheck, units: number): MaybePromise<unknown>;
  /** The limit under which more is charged to the key of `charge`. */
  limitForAddition(charge: PolicyCheck, identity: Identity): EffectiveLimit;
  /** Charges `units` more to the same key, and gives the new charge. */
  addTo(charge: PolicyCheck, units: number, identity: Identity): MaybePromise<PolicyCheck>;
  /** Sends the pending refunds and extra charges to the store now, without waiting for a batch to fill. */
  flush(): void;
}

/**
 * What a request has been charged, and the ways to change that. Most requests are never refunded or settled, and
 * have only one stage, so this is made when it is first needed. Its methods take the latest check of each policy.
 */
export class Charges {
  /** The limiters that the request has passed. */
  readonly owners: ChargeOwner[];
  /** The request's slot among those that load shedding counts as in flight. */
  shedTicket: Ticket | undefined = undefined;
  /** While this is open, `close({ drain })` waits, because the request may still change its charges. */
  runningTicket: Ticket | undefined = undefined;
  /** Tells the store of the request's success, for each policy with `exemptAfterSuccess`. */
  onSuccess: (() => unknown)[] = [];
  /** How many promises that were given to `hold` are pending. */
  holds = 0;
  /**
   * The charges other than each policy's latest check. They are the extra charges that `settle` has made, and those
   * of earlier stages that a later stage has added to.
   */
  readonly #others: PolicyCheck[] = [];
  /** The policies whose charge has been refunded. A later `settle` does not charge them again. */
  readonly #refunded: CompiledPolicy[] = [];
  /** The latest change to the charges, while it is pending. Each change waits for the one before it. */
  #pending: Promise<unknown> | undefined = undefined;

  constructor(owner: ChargeOwner) {
    this.owners = [owner];
  }

  /** Gives the latest check of each policy, after a later stage's checks have been added. */
  merge(latest: readonly PolicyCheck[], owner: ChargeOwner, checks: readonly PolicyCheck[]): PolicyCheck[] {
    if (!this.owners.includes(owner)) this.owners.push(owner);
    const merged = [...latest];
    for (const check of checks) {
      const at = merged.findIndex((earlier) => earlier.rule.policy === check.rule.policy);
      if (at < 0) merged.push(check);
      else if (check.source !== 'unasked') this.#others.push(...merged.splice(at, 1, check));
    }
    return merged;
  }

  /** Makes the top-ups, which are the checks that raise one limiter's earlier charges to `total`. */
  topUps(latest: readonly PolicyCheck[], owner: ChargeOwner, total: Cost, identity: Identity): PolicyCheck[] {
    return latest.flatMap((earlier) => {
      const { policy } = earlier.rule;
      const units = unitsFor(total, policy) ?? 0;
      const missing = units - this.#paid(earlier);
      if (missing <= 0 || earlier.waitMs > 0 || !owner.owns(policy)) return [];
      const check = new PolicyCheck(earlier, owner.limitForAddition(earlier, identity), earlier.op, missing);
      check.need = units;
      return [check];
    });
  }

  /** Gives back what one limiter has charged beyond `total`. */
  trim(latest: readonly PolicyCheck[], owner: ChargeOwner, total: Cost): MaybePromise<unknown> {
    return this.#amend(latest, (check) => {
      const { policy } = check.rule;
      const units = owner.owns(policy) ? unitsFor(total, policy) : undefined;
      return units === undefined ? undefined : this.#lower(check, units);
    });
  }

  /** Refunds in full the charges of the policies that `isChosen` picks. `settle` cannot bring them back. */
  refund(
    latest: readonly PolicyCheck[],
    isChosen: (policy: CompiledPolicy) => boolean,
  ): MaybePromise<unknown> {
    const refund = (check: PolicyCheck): MaybePromise<unknown> => {
      if (!this.#refunded.includes(check.rule.policy)) this.#refunded.push(check.rule.policy);
      return this.#lower(check, 0);
    };
    const chosen = latest.filter(({ rule }) => isChosen(rule.policy));
    // Nothing else amends a permit, so it need not wait for the amendments before it.
    const permits =
      this.#pending && chosen.filter(({ rule }) => rule.policy.kind === 'concurrency').map(refund);
    const rest = this.#amend(chosen, refund);
    return permits === undefined ? rest : whenAll([...permits, rest]);
  }

  /** Makes the charge of each policy that `totals` names equal to its total. */
  settle(latest: readonly PolicyCheck[], totals: Cost, identity: Identity): MaybePromise<unknown> {
    return this.#amend(latest, (check) => {
      const { policy } = check.rule;
      const total = unitsFor(totals, policy);
      if (total === undefined || check.waitMs > 0 || this.#refunded.includes(policy)) return undefined;
      const overrun = total - this.#paid(check);
      if (overrun <= 0) return this.#lower(check, total);
      return andThen(this.#ownerOf(policy).addTo(check, overrun, identity), (added) =>
        this.#others.push(added),
      );
    });
  }

  /** Gives the store's answer to the policy's last extra charge, or `latest` if there was none. */
  lastAnswer(latest: PolicyCheck): PolicyCheck {
    const { policy, calendar } = latest.rule;
    // An overrun that was settled after the period's end is answered with the next period's usage.
    const isOverrun = ({ op, charged, rule, extra }: PolicyCheck): boolean =>
      op === Op.Add &&
      charged > 0 &&
      rule.policy === policy &&
      (calendar === undefined || extra === latest.extra);
    return this.#others.findLast(isOverrun) ?? latest;
  }

  #amend(
    checks: readonly PolicyCheck[],
    change: (check: PolicyCheck) => MaybePromise<unknown>,
  ): MaybePromise<unknown> {
    const done = andThen(this.#pending, () => whenAll(checks.map(change)));
    if (!(done instanceof Promise)) return done;
    const pending: Promise<unknown> = done.finally(() => {
      if (this.#pending === pending) this.#pending = undefined;
    });
    this.#pending = pending;
    return pending;
  }

  #ownerOf(policy: CompiledPolicy): ChargeOwner {
    return this.owners.find((owner) => owner.owns(policy)) as ChargeOwner;
  }

  /** All charges to the policy of `latest`, newest first. */
  #chargesOf(latest: PolicyCheck): PolicyCheck[] {
    const all = [...this.#others.filter(({ rule }) => rule.policy === latest.rule.policy), latest];
    return all.sort((a, b) => Number(a.op === Op.Add) - Number(b.op === Op.Add)).reverse();
  }

  #paid(latest: PolicyCheck): number {
    let paid = latest.charged;
    for (const { rule, charged } of this.#others) if (rule.policy === latest.rule.policy) paid += charged;
    return paid;
  }

  #lower(latest: PolicyCheck, total: number): MaybePromise<unknown> {
    const owner = this.#ownerOf(latest.rule.policy);
    let excess = this.#paid(latest) - total;
    return whenAll(
      this.#chargesOf(latest).map((charge) => {
        const units = Math.min(excess, charge.charged);
        excess -= units;
        return units > 0 ? owner.giveBack(charge, units) : undefined;
      }),
    );
  }
}
