import { UNKNOWN_WAIT_MS } from '../algorithms/algorithm.js';
import { Op, vetoes } from '../algorithms/step.js';
import type { RangeBans } from '../bans/range-bans.js';
import type { Detection } from '../detection/detection.js';
import { clientOf, type Events } from '../events/events.js';
import type { HotKeys } from '../events/hot-keys.js';
import type { DecisionCounts } from '../events/stats.js';
import type { OverrideIndex } from '../overrides/override-index.js';
import type { CompiledPolicy } from '../policy/compile.js';
import { unitsFor } from '../policy/cost.js';
import { KeySpace, type StoreKey } from '../policy/key-space.js';
import { bookedAhead } from '../queues/pacer.js';
import type { Queues } from '../queues/queues.js';
import type { Clock } from '../runtime/clock.js';
import type { MaybePromise } from '../runtime/maybe-promise.js';
import { priorityOf } from '../shedding/priority.js';
import type { Shedder } from '../shedding/shedder.js';
import { reasonOf } from '../store/answer.js';
import { type Backend, PolicyCheck } from '../store/check.js';
import { shadowUnlessEnforced } from '../store/rollout.js';
import type { Amendments } from './amendments.js';
import type { PolicyFeatures } from './policy-features.js';
import type { LimitRequest } from './request.js';
import type { RequestDecision } from './request-decision.js';
import type { RunningRequests } from './running-requests.js';

/** A check has this key until its policy's key builder has written the real one. */
const NO_KEY: StoreKey = { space: new KeySpace(':', '', '', 'global'), key: '' };

/** The parts of a limiter that the engine uses. */
export interface EngineFeatures {
  readonly clock: Clock;
  readonly store: Backend;
  readonly amendments: Amendments;
  readonly overrides: OverrideIndex;
  readonly rangeBans: RangeBans;
  readonly queues: Queues;
  readonly policyFeatures: PolicyFeatures;
  readonly shedder: Shedder | undefined;
  readonly detection: Detection | undefined;
  /** Counts the requests that `close` waits for. It is absent on a local store, where `close` has nothing to send. */
  readonly running: RunningRequests | undefined;
  readonly events: Events;
  readonly counts: DecisionCounts;
  readonly hotKeys: HotKeys;
}

/**
 * Decides requests.
 *
 * The methods that every request runs make no closures, because a function that could make one allocates a context
 * on each call. They also loop by index, which keeps them small enough to be inlined.
 */
export class Engine {
  readonly #features: EngineFeatures;
  /** The first requests wait for this, so that no override or banned range is missed after a restart. */
  #whenStarted: (() => Promise<void>) | undefined;

  constructor(features: EngineFeatures, whenStarted: (() => Promise<void>) | undefined) {
    this.#features = features;
    this.#whenStarted = whenStarted;
  }

  /** Builds the checks, asks the store, and completes the decision. It is synchronous wherever the store is. */
  decide<Result>(request: LimitRequest<Result>, hasWaited = false): MaybePromise<Result> {
    if (this.#whenStarted !== undefined && request.caller.canWait)
      return this.#decideAfter(request, this.#whenStarted());
    const { rangeBans, shedder, queues, store } = this.#features;
    if (shedder !== undefined && !hasWaited && canBeHeld(request) && shedder.held.isHolding())
      return this.#decideAfter(request, shedder.held.hold());
    const checks = this.checksFor(request);
    if (!rangeBans.isEmpty && this.#isInBannedRange(request, checks)) return request.caller.decided(request);
    if (shedder !== undefined && this.#isShed(request, shedder)) return request.caller.decided(request);
    if (!queues.waitQueues.isEmpty) queues.waitQueues.yieldToWaiters(checks, request.caller.isJob);
    const pending = store.run(checks);
    return pending === undefined
      ? this.conclude(request, checks)
      : this.#concludeLater(request, checks, pending);
  }

  /** Makes one check for each policy that applies. */
  checksFor(request: LimitRequest<unknown>): PolicyCheck[] {
    const { policies, cost } = request;
    const { overrides } = this.#features;
    // The array is sized at once, since the first `push` onto an empty one makes room for 17.
    const checks = new Array<PolicyCheck>(policies.length);
    let size = 0;
    for (let at = 0; at < policies.length; at++) {
      const policy = policies[at] as CompiledPolicy;
      const identity = request.caller.identityFor(request, policy);
      if (policy.when !== undefined && !policy.when.holds(identity, false)) continue;
      const units = cost === undefined ? 1 : (unitsFor(cost, policy) ?? 1);
      const check = new PolicyCheck(NO_KEY, policy.limitForRequest(identity), policy.op, units);
      policy.keys.locate(identity, check);
      if (overrides.entries.size > 0) overrides.apply(check);
      if (!policy.plain) applyRolloutAndPacing(check, request);
      checks[size++] = check;
    }
    const applying = size < checks.length ? checks.slice(0, size) : checks;
    return request.total === undefined ? applying : this.#withTopUps(request, applying);
  }

  /** Turns the store's answers into the decision. */
  conclude<Result>(request: LimitRequest<Result>, checks: PolicyCheck[]): MaybePromise<Result> {
    let admitted = true;
    for (let at = 0; at < checks.length; at++) {
      const check = checks[at] as PolicyCheck;
      if (!check.rule.policy.plain) return this.#concludeWithFeatures(request, checks);
      if (check.waitMs > 0) admitted = false;
    }
    if (admitted) return this.#admit(request, checks);
    return request.caller.isJob ? this.#concludeWithFeatures(request, checks) : this.#refuse(request, checks);
  }

  /** Refuses a request that no policy has decided, because of overload, the `block` list or a banned range. */
  refuseAndReport(
    decision: RequestDecision,
    reason: 'overload' | 'blocked' | 'banned',
    retryAfterMs?: number,
  ): void {
    this.#features.counts.refusedWithoutPolicy[reason]++;
    decision.refuseWithoutPolicy(reason, retryAfterMs);
    this.#features.events.emit('refused', () => ({ reason, retryAfterMs, degraded: false }));
  }

  #admit<Result>(request: LimitRequest<Result>, checks: PolicyCheck[]): MaybePromise<Result> {
    const { hotKeys, amendments, running } = this.#features;
    const { caller, decision, identity, visitor } = request;
    hotKeys.count(checks, identity, true);
    for (let at = 0; at < checks.length; at++) {
      const check = checks[at] as PolicyCheck;
      // A check whose `need` exceeds its cost adds to an earlier stage's charge, and that stage counted the request.
      if (check.waitMs === 0 && check.need === check.cost) check.space.admitted++;
    }
    decision.record(amendments, identity, checks, caller.canWait);
    if (visitor !== undefined && caller.assumedStatus !== undefined)
      this.#features.detection?.answered(visitor, caller.assumedStatus);
    if (running !== undefined && caller.delaysDrain(request))
      decision.charges.runningTicket ??= running.begin();
    return caller.decided(request);
  }

  #refuse<Result>(request: LimitRequest<Result>, checks: PolicyCheck[]): MaybePromise<Result> {
    const { hotKeys, amendments, counts, events, clock } = this.#features;
    const { caller, decision, identity, visitor } = request;
    const { canWait } = caller;
    hotKeys.count(checks, identity, false);
    for (let at = 0; at < checks.length; at++) {
      const check = checks[at] as PolicyCheck;
      if (!vetoes(check)) continue;
      if (check.waitMs === Number.POSITIVE_INFINITY) waitForOverrideToEnd(check, clock);
      counts.add(check.space.refused, reasonOf(check, canWait));
    }
    decision.record(amendments, identity, checks, canWait);
    decision.leaveShedding();
    if (visitor !== undefined) this.#features.detection?.refused(visitor, checks);
    if (events.reportsRefusals) this.#reportRefusal(decision, checks);
    return caller.decided(request);
  }

  // The methods below are off the common path. They run only for requests that use their feature.

  async #decideAfter<Result>(request: LimitRequest<Result>, wait: Promise<void>): Promise<Result> {
    await wait;
    request.signal?.throwIfAborted();
    this.#whenStarted = undefined;
    return this.decide(request, true);
  }

  #concludeLater<Result>(
    request: LimitRequest<Result>,
    checks: PolicyCheck[],
    pending: Promise<void>,
  ): Promise<Result> {
    return pending.then(() => this.conclude(request, checks));
  }

  #withTopUps({ decision, total = 0 }: LimitRequest<unknown>, checks: PolicyCheck[]): PolicyCheck[] {
    return checks.concat(
      decision.charges.topUps(decision.checks, this.#features.amendments, total, decision.identity),
    );
  }

  #isInBannedRange({ decision, identity }: LimitRequest<unknown>, checks: readonly PolicyCheck[]): boolean {
    const leftMs = this.#features.rangeBans.msLeft(identity, checks);
    if (leftMs > 0) this.refuseAndReport(decision, 'banned', leftMs);
    return leftMs > 0;
  }

  #isShed({ decision, identity }: LimitRequest<unknown>, shedder: Shedder): boolean {
    const { charges } = decision;
    charges.shedTicket ??= shedder.admit(priorityOf(identity));
    if (charges.shedTicket === undefined) this.refuseAndReport(decision, 'overload', UNKNOWN_WAIT_MS);
    return charges.shedTicket === undefined;
  }

  #concludeWithFeatures<Result>(request: LimitRequest<Result>, checks: PolicyCheck[]): MaybePromise<Result> {
    return this.#features.policyFeatures.apply(request, checks, (final, admitted) =>
      admitted ? this.#admit(request, final) : this.#refuse(request, final),
    );
  }

  #reportRefusal(decision: RequestDecision, checks: readonly PolicyCheck[]): void {
    this.#features.events.emit('refused', () => {
      const { reason = 'rate', retryAfterMs, degraded, policy } = decision;
      const client = clientOf(checks.find((check) => check.rule.policy.name === policy) as PolicyCheck);
      return { ...client, reason, retryAfterMs, degraded };
    });
  }
}

/**
 * Whether a request may be held for a later turn of the event loop. A critical request is not,
 * and neither is one that load shedding has already admitted.
 */
function canBeHeld({ caller, identity, decision }: LimitRequest<unknown>): boolean {
  return caller.canWait && decision.charges.shedTicket === undefined && priorityOf(identity) !== 'critical';
}

/** Applies the policy's `shadow` or `rollout` to a check, and sets how far ahead a leaky bucket may book it. */
function applyRolloutAndPacing(check: PolicyCheck, request: LimitRequest<unknown>): void {
  shadowUnlessEnforced(check);
  if (check.rule.policy.paced && check.op <= Op.Attempt)
    check.rule = bookedAhead(check.rule, check.cost, request.caller);
}

/** If only an override keeps the cost from ever fitting, sets the wait to the time until that override ends. */
function waitForOverrideToEnd(check: PolicyCheck, clock: Clock): void {
  const { overriddenUntil, original } = check.rule;
  if (overriddenUntil !== undefined && check.need <= (original?.capacity ?? 0))
    check.waitMs = Math.max(1, Math.ceil(overriddenUntil - clock.now()));
}
