import type { Visitor } from '../detection/detector.js';
import type { Identity } from '../identity/identity.js';
import type { CompiledPolicy } from '../policy/compile.js';
import type { Cost } from '../policy/cost.js';
import type { MaybePromise } from '../runtime/maybe-promise.js';
import type { RequestDecision } from './request-decision.js';

/**
 * One request, or one stage of an HTTP request, as the engine is asked about it. Its implementations are classes,
 * because after a burst V8 allocates object literals in the old generation, which delays their collection.
 */
export interface LimitRequest<Result> {
  readonly caller: Caller<Result>;
  readonly decision: RequestDecision;
  identity: Identity;
  readonly policies: readonly CompiledPolicy[];
  readonly cost?: Cost | undefined;
  /** Who sent the request, as detection sees it. It is absent where that is off. */
  readonly visitor?: Visitor | undefined;
  /** The request's total cost, where earlier stages have charged for it already. */
  readonly total: Cost | undefined;
  /** The `signal` option of `consume` or `schedule`. */
  readonly signal?: AbortSignal | undefined;
}

/** What differs between the ways to ask the engine, which are `consume`, `schedule` and the adapters. */
export interface Caller<Result> {
  /** Whether it can be kept waiting in a queue. */
  readonly canWait: boolean;
  /** Whether it runs the jobs of `schedule`, which wait for every policy and for as long as it takes. */
  readonly isJob: boolean;
  /** The status that detection learns for an admitted request. It is absent where the caller reports the real one. */
  readonly assumedStatus: number | undefined;
  /** The identity that a policy sees. A route's own fields are only for the route's policies. */
  identityFor(request: LimitRequest<Result>, policy: CompiledPolicy): Identity;
  /** Gives a signal that aborts when the caller gives up. It is slow to make, so only a waiting request asks for it. */
  signalOf(request: LimitRequest<Result>): AbortSignal | undefined;
  /** Whether `close({ drain })` should wait for the request, because it may still be refunded, settled or released. */
  delaysDrain(request: LimitRequest<Result>): boolean;
  /** Is called once the decision is complete. `Engine.decide` returns its result. */
  decided(request: LimitRequest<Result>): MaybePromise<Result>;
}

/** A request that does not come over HTTP. */
export class ConsumeCall implements LimitRequest<RequestDecision> {
  readonly total = undefined;

  constructor(
    readonly caller: Caller<RequestDecision>,
    readonly decision: RequestDecision,
    public identity: Identity,
    readonly policies: readonly CompiledPolicy[],
    readonly cost?: Cost,
    readonly signal?: AbortSignal,
    readonly visitor?: Visitor,
  ) {}
}

/** The caller of `consume`. */
export const AWAITED: Caller<RequestDecision> = {
  canWait: true,
  isJob: false,
  // Without a status for admitted calls, a few refusals would be a client's whole record.
  assumedStatus: 200,
  identityFor: ({ identity }) => identity,
  signalOf: ({ signal }) => signal,
  // A call with a cost may be settled later, and one with a permit has to be released.
  delaysDrain: ({ cost, decision }) =>
    cost !== undefined || decision.checks.some(({ rule }) => rule.policy.kind === 'concurrency'),
  decided: ({ decision }) => decision,
};

/** The caller of `consumeSync`. */
export const SYNCHRONOUS: Caller<RequestDecision> = { ...AWAITED, canWait: false };

/** The caller that replays an access log, and gives detection the statuses in it. */
export const LOGGED: Caller<RequestDecision> = { ...SYNCHRONOUS, assumedStatus: undefined };

/** The caller of `schedule`. `close({ drain })` waits for its running jobs. */
export const JOB: Caller<RequestDecision> = { ...AWAITED, isJob: true, delaysDrain: () => true };
