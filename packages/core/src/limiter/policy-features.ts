import { vetoes } from '../algorithms/step.js';
import type { Bans } from '../bans/bans.js';
import { clientOf, type Events } from '../events/events.js';
import type { Shadows } from '../events/shadows.js';
import type { DecisionCounts } from '../events/stats.js';
import type { Identity } from '../identity/identity.js';
import { exemptIfKnown, successChecks } from '../logins/known-clients.js';
import type { Warnings } from '../metering/warnings.js';
import type { CompiledPolicy } from '../policy/compile.js';
import { isPermit, type Permits } from '../queues/permits.js';
import type { Queues } from '../queues/queues.js';
import { andThen, type MaybePromise, whenAll } from '../runtime/maybe-promise.js';
import { reasonOf, retryAfterOf } from '../store/answer.js';
import { type Backend, isShadow, type PolicyCheck } from '../store/check.js';
import type { Amendments } from './amendments.js';
import type { LimitRequest } from './request.js';

interface Features {
  readonly store: Backend;
  readonly amendments: Amendments;
  readonly queues: Queues;
  readonly permits: Permits;
  readonly warnings: Warnings;
  readonly bans: Bans;
  readonly shadows: Shadows;
  readonly counts: DecisionCounts;
  readonly events: Events;
}

/**
 * Acts on the store's answers for policies that have an exemption, a queue, permits, a shadow mode, a warning or a
 * ban. A request whose policies have none of these never comes here.
 */
export class PolicyFeatures {
  readonly #features: Features;

  constructor(features: Features) {
    this.#features = features;
  }

  /** Runs the features in order, and gives `finish` the final checks. It is synchronous unless one of them waits. */
  apply<Result>(
    request: LimitRequest<Result>,
    checks: PolicyCheck[],
    finish: (final: PolicyCheck[], admitted: boolean) => MaybePromise<Result>,
  ): MaybePromise<Result> {
    return andThen(this.#exempt(request, checks), (exempted) =>
      andThen(this.#waitInQueues(request, exempted), (final) => {
        const admitted = !final.some(vetoes);
        this.#features.permits.keepAlive(final);
        const followUps = whenAll(
          final.map((check) => this.#followUp(check, admitted, request.caller.isJob)),
        );
        return andThen(followUps, () => finish(final, admitted));
      }),
    );
  }

  /** Lifts the refusals of policies with `exemptAfterSuccess`, for a client that has succeeded before. */
  #exempt(request: LimitRequest<unknown>, checks: PolicyCheck[]): MaybePromise<PolicyCheck[]> {
    if (!checks.some(({ rule }) => rule.policy.exemption)) return checks;
    const { store } = this.#features;
    const identityFor = (policy: CompiledPolicy): Identity => request.caller.identityFor(request, policy);
    const successes = successChecks(checks, identityFor);
    request.decision.charges.onSuccess.push(() => store.run(successes));
    return exemptIfKnown(store, checks, identityFor);
  }

  #waitInQueues(request: LimitRequest<unknown>, checks: PolicyCheck[]): MaybePromise<PolicyCheck[]> {
    const { queues, amendments } = this.#features;
    const { isJob, canWait } = request.caller;
    if (!isJob && !(canWait && checks.some(({ rule }) => rule.policy.queue))) return checks;
    const waited = queues.wait(checks, amendments.queued(request));
    if (waited instanceof Promise) request.decision.leaveShedding();
    return waited;
  }

  /** Counts a check's permit, and reports its shadow refusal, warning or ban. */
  #followUp(check: PolicyCheck, admitted: boolean, isJob: boolean): MaybePromise<unknown> {
    const { permits, warnings, queues, bans } = this.#features;
    const { policy } = check.rule;
    if (isPermit(check)) permits.count(check, 1);
    if (isShadow(check)) return check.waitMs > 0 ? this.#reportShadow(check, admitted) : undefined;
    const warned = policy.warnAt.length > 0 ? warnings.consider(check) : undefined;
    // A job that will ask again, or a request that `close` has removed from its queue, does not count towards a ban.
    const skipsStrike = isJob || (policy.queue !== undefined && queues.capacity.closed);
    return check.waitMs > 0 && policy.ban && !skipsStrike
      ? whenAll([warned, bans.strike(check, policy.ban)])
      : warned;
  }

  #reportShadow(check: PolicyCheck, admitted: boolean): void {
    const { counts, shadows, events } = this.#features;
    const reason = reasonOf(check, false);
    counts.add(check.space.shadowed, reason);
    if (admitted) shadows.add(check);
    const degraded = check.source !== 'store';
    events.emit('shadowed', () => ({
      ...clientOf(check),
      reason,
      retryAfterMs: retryAfterOf(check),
      degraded,
    }));
  }
}
