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

/**
 * The record of one stage, which is one pass of a request through a gate. A request has a further stage when it meets
 * the gate again for a route's policies, or meets a second limiter. The adapter keeps the first record as the
 * `Visit`.
 */
export interface HttpRequest<Req, Res> extends LimitRequest<Outcome> {
  readonly caller: GateCaller;
  readonly req: Req;
  readonly res: Res;
  readonly headers: RequestHeaders;
  /** The record of the previous stage. */
  readonly previous: HttpRequest<unknown, unknown> | undefined;
  /** The record of the latest stage. It is set only on the first record. */
  latest: HttpRequest<unknown, unknown> | undefined;
  onHandled: OnHandled | undefined;

  // A gate works these out once for a request, and its later stages reuse them.
  ip: string;
  exempt: boolean;
  /** The identity fields of a verified API key. */
  keyFields: Identity | undefined;
  visitor: Visitor | undefined;
  /** Whether detection has marked the request. */
  isRisky: boolean;
  /** What the gate's `cost` option gave. */
  appCost: Cost | undefined;

  /** Whether this is the first time that the request meets this gate. */
  isNew: boolean;
  isPreflight: boolean;
  /** The route whose own policies and callbacks apply in this stage. */
  route: CompiledRoute<Req> | undefined;
  /** The identity with the fields of the route's own `identify`. */
  routeIdentity: Identity | undefined;
  routeCost: Cost | undefined;
  policies: readonly CompiledPolicy[];
  cost: Cost | undefined;
  total: Cost | undefined;
  /** It is set once the request waits in a queue. */
  waiting: { readonly signal: AbortSignal; stop(): void } | undefined;
}

const NOBODY: Identity = Object.freeze({});
const NO_POLICIES: readonly CompiledPolicy[] = [];

/** Makes the record of a stage that has not worked anything out yet. */
export function newRequest<Req, Res>(
  caller: GateCaller,
  req: Req,
  res: Res,
  headers: RequestHeaders,
  decision: RequestDecision,
  previous: HttpRequest<unknown, unknown> | undefined,
): HttpRequest<Req, Res> {
  return {
    caller,
    decision,
    identity: NOBODY,
    policies: NO_POLICIES,
    cost: undefined,
    visitor: undefined,
    total: undefined,
    req,
    res,
    headers,
    previous,
    latest: undefined,
    onHandled: undefined,
    ip: NO_ADDRESS,
    exempt: false,
    keyFields: undefined,
    isRisky: false,
    appCost: undefined,
    isNew: true,
    isPreflight: false,
    route: undefined,
    routeIdentity: undefined,
    routeCost: undefined,
    waiting: undefined,
  };
}

/** The record that the adapter keeps. */
export function firstStage(request: HttpRequest<unknown, unknown>): HttpRequest<unknown, unknown> {
  return request.previous === undefined ? request : firstStage(request.previous);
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
