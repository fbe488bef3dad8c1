import type { Visitor } from '../detection/detector.js';
import { NO_ADDRESS } from '../identity/address-key.js';
import type { Identity } from '../identity/identity.js';
import type { Decision } from '../limiter/decision.js';
import type { Caller, LimitRequest } from '../limiter/request.js';
import type { RequestDecision } from '../limiter/request-decision.js';
import type { CompiledPolicy } from '../policy/compile.js';
import type { Cost } from '../policy/cost.js';
import type { Outcome } from './refusal.js';
import type { CompiledRoute } from './route.js';
import type { OnHandled, RequestHeaders } from './transport.js';

/** What Headgate keeps with a request. An adapter only stores it, and shows its `decision`. */
export interface Visit {
  /** The decision of all stages so far. */
  readonly decision: Decision;
  /**
   * It is set while the end of the work is awaited. Call it where the framework is done without ending the response,
   * because the client has left or the handler has failed in the middle of its response.
   */
  readonly onHandled: OnHandled | undefined;
}

/** The engine's caller for one gate's requests. */
export interface GateCaller extends Caller<Outcome> {
  readonly gate: object;
}

const NO_POLICIES: readonly CompiledPolicy[] = [];

/**
 * The record of one stage, which is one pass of a request through a gate. A request has a further stage when it meets
 * the gate again for a route's policies, or meets a second limiter. The adapter keeps the first record as the
 * `Visit`.
 */
export class HttpRequest<Req, Res> implements LimitRequest<Outcome> {
  /** The record of the latest stage. It is set only on the first record. */
  latest: HttpRequest<unknown, unknown> | undefined = undefined;
  onHandled: OnHandled | undefined = undefined;

  // A gate works these out once for a request, and its later stages reuse them.
  ip = NO_ADDRESS;
  exempt = false;
  /** The identity fields of a verified API key. */
  keyFields: Identity | undefined = undefined;
  visitor: Visitor | undefined = undefined;
  /** Whether detection has marked the request. */
  isRisky = false;
  /** What the gate's `cost` option gave. */
  appCost: Cost | undefined = undefined;

  /** Whether this is the first time that the request meets this gate. */
  isNew = true;
  isPreflight = false;
  /** The route whose own policies and callbacks apply in this stage. */
  route: CompiledRoute<Req> | undefined = undefined;
  identity!: Identity;
  /** The identity with the fields of the route's own `identify`. */
  routeIdentity: Identity | undefined = undefined;
  routeCost: Cost | undefined = undefined;
  policies = NO_POLICIES;
  cost: Cost | undefined = undefined;
  total: Cost | undefined = undefined;
  /** It is set once the request waits in a queue. */
  waiting: { readonly signal: AbortSignal; stop(): void } | undefined = undefined;

  constructor(
    readonly caller: GateCaller,
    readonly req: Req,
    readonly res: Res,
    readonly headers: RequestHeaders,
    readonly decision: RequestDecision,
    /** The record of the previous stage. */
    readonly previous: HttpRequest<unknown, unknown> | undefined,
  ) {}

  /** The record that the adapter keeps. */
  get first(): HttpRequest<unknown, unknown> {
    return this.previous?.first ?? (this as HttpRequest<unknown, unknown>);
  }
}

/** The record of the latest stage that `isWanted` accepts. */
export function findStage(
  visit: Visit | undefined,
  isWanted: (stage: HttpRequest<unknown, unknown>) => boolean,
): HttpRequest<unknown, unknown> | undefined {
  const first = visit as HttpRequest<unknown, unknown> | undefined;
  let stage = first?.latest ?? first;
  while (stage !== undefined && !isWanted(stage)) stage = stage.previous;
  return stage;
}
