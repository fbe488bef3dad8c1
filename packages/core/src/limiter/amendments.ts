import { Op } from '../algorithms/step.js';
import type { Identity } from '../identity/identity.js';
import type { Warnings } from '../metering/warnings.js';
import type { OverrideIndex } from '../overrides/override-index.js';
import { type CompiledPolicy, type EffectiveLimit, inCurrentWindow } from '../policy/compile.js';
import type { Registry } from '../policy/registry.js';
import { bookedAhead } from '../queues/pacer.js';
import type { Permits } from '../queues/permits.js';
import type { Queues } from '../queues/queues.js';
import type { QueuedRequest } from '../queues/waiter.js';
import { andThen, type MaybePromise } from '../runtime/maybe-promise.js';
import type { StoreAccess } from '../store/access.js';
import {
  answersTo,
  askAgain,
  giveBack,
  isAttempt,
  isShadow,
  PolicyCheck,
  receiptOf,
} from '../store/check.js';
import { shadowUnlessEnforced } from '../store/rollout.js';
import type { ChargeOwner } from './charges.js';
import type { LimitRequest } from './request.js';

interface AmendmentFeatures {
  readonly registry: Registry;
  readonly store: StoreAccess;
  readonly overrides: OverrideIndex;
  readonly queues: Queues;
  readonly permits: Permits;
  readonly warnings: Warnings;
}

/** Changes a request's charges after its first answer, by refunds, extra charges and retries from a queue. */
export class Amendments implements ChargeOwner {
  readonly #features: AmendmentFeatures;
  readonly #armWarnings = (refund: PolicyCheck): unknown => this.#features.warnings.afterRefund(refund);

  constructor(features: AmendmentFeatures) {
    this.#features = features;
  }

  owns(policy: CompiledPolicy): boolean {
    return policy.context === this.#features.registry.context;
  }

  isNameOrUnit(name: string): boolean {
    return this.#features.registry.isNameOrUnit(name);
  }

  giveBack(charge: PolicyCheck, units: number): MaybePromise<unknown> {
    if (charge.rule.policy.kind === 'concurrency') this.#features.permits.count(charge, -1);
    return this.#refundAndWake(charge, units);
  }

  /**
   * Gives the current limit for an extra charge. It refers to the same policy object as the first charge, even after
   * a reload, so that the two are settled together.
   */
  limitForAddition(charge: PolicyCheck, identity: Identity): EffectiveLimit {
    const { policy } = charge.rule;
    const rule = this.#currentLimit(charge, identity);
    return rule.policy === policy ? rule : policy.withLimit(rule.limit, rule.capacity, rule);
  }

  addTo(charge: PolicyCheck, units: number, identity: Identity): MaybePromise<PolicyCheck> {
    const { store, warnings } = this.#features;
    const addition = new PolicyCheck(charge, this.limitForAddition(charge, identity), Op.Add, units);
    // A quota's overrun is billed to the period of its request.
    if (charge.rule.calendar !== undefined) addition.receipt = receiptOf(charge);
    return andThen(answersTo(store, [addition]), (answers) => {
      const added = answers[0] as PolicyCheck;
      return andThen(isShadow(charge) ? undefined : warnings.consider(added), () => added);
    });
  }

  flush(): void {
    this.#features.store.flush();
  }

  /** What a queue needs in order to hold this request. */
  queued(request: LimitRequest<unknown>): QueuedRequest {
    const { caller } = request;
    const currentLimit = (check: PolicyCheck): EffectiveLimit => {
      const { policy } = check.rule;
      const identity = caller.identityFor(request, policy);
      const isTopUp = !request.policies.some(({ name }) => name === policy.name);
      const rule = isTopUp ? this.limitForAddition(check, identity) : this.#currentLimit(check, identity);
      return policy.paced ? bookedAhead(rule, check.cost, caller) : rule;
    };
    const renew = (last: PolicyCheck): PolicyCheck => {
      const check = last.again(currentLimit(last));
      check.op = check.rule.policy.op;
      shadowUnlessEnforced(check);
      return check;
    };
    return {
      isJob: caller.isJob,
      signal: () => caller.signalOf(request),
      currentLimit,
      retry: (checks, adjust) => {
        const unpaid = checks.filter((check) => check.charged === 0);
        const again = unpaid.map(renew);
        adjust?.(again);
        return askAgain(this.#features.store, checks, unpaid, again);
      },
      giveBack: (check) => void this.#refundAndWake(check, check.charged),
      undo: (checks) => {
        for (const check of checks) if (!isAttempt(check)) this.#refundAndWake(check, check.charged);
      },
    };
  }

  /** Refunds units, and wakes the requests that are queued for the key. */
  #refundAndWake(charge: PolicyCheck, units: number): MaybePromise<unknown> {
    const { store, queues } = this.#features;
    const onAnswer = charge.rule.policy.warnAt.length > 0 ? this.#armWarnings : undefined;
    return andThen(giveBack(store, charge, units, onAnswer), () => queues.waitQueues.wake(charge));
  }

  /** The limit for the key of `earlier` as it stands now, since a reload or an override may have come meanwhile. */
  #currentLimit(earlier: PolicyCheck, identity: Identity): EffectiveLimit {
    const check = earlier.again(
      this.#reloadedLimit(earlier, identity) ?? earlier.rule.original ?? earlier.rule,
    );
    this.#features.overrides.apply(check);
    return inCurrentWindow(check.rule, check.space);
  }

  #reloadedLimit({ rule, space }: PolicyCheck, identity: Identity): EffectiveLimit | undefined {
    const current = this.#features.registry.find(rule.policy.name);
    if (current === undefined || current === rule.policy || !current.keys.hasSpace(space.id))
      return undefined;
    try {
      return current.limitForRequest(identity);
    } catch {
      // There may be no caller to throw to. New requests will report the error in the new `limit` function.
      return undefined;
    }
  }
}
