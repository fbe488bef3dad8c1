import { HeadgateError } from '../config/errors.js';
import { validate } from '../config/validate.js';
import { NO_ADDRESS } from '../identity/address-key.js';
import { AddressSet } from '../identity/address-set.js';
import { userId } from '../identity/fields.js';
import type { Core } from '../limiter/core.js';
import { coreOf } from '../limiter/create-limiter.js';
import type { Limiter } from '../limiter/limiter.js';
import { RequestDecision } from '../limiter/request-decision.js';
import type { CompiledPolicy } from '../policy/compile.js';
import { type Cost, unitsFor } from '../policy/cost.js';
import type { MaybePromise } from '../runtime/maybe-promise.js';
import { appCallbacks, type Callback, routeCallbacks } from './callbacks.js';
import { ClientAddress } from './client-address.js';
import { guarded } from './guarded.js';
import { type Limits, limiterFor } from './limits.js';
import { type HttpOptions, httpOptionsSchema } from './options.js';
import type { Outcome } from './refusal.js';
import { Responder } from './responder.js';
import { CompiledRoute, type Route, type RouteOptions } from './route.js';
import type { FrameworkView, RequestHead, RequestHeaders, Transport } from './transport.js';
import { findStage, HttpRequest, type Visit } from './visit.js';

/** A CORS preflight carries no credentials, so this limit applies to it instead of the app's policies. */
const PREFLIGHT = {
  name: 'preflight',
  by: 'ip',
  limit: 600,
  window: '1m',
  hidden: true,
  onStoreError: 'local',
} as const;

/** A gate's options. `onLimited` has the arguments of the adapter's framework. */
export type GateOptions<Req> = HttpOptions<Req, never> & { onLimited?: (...args: never[]) => unknown };

/** A limiter in front of HTTP requests, on any runtime. It holds all that the adapters share. */
export class HttpGate<Req, Res> {
  /** The limiter behind the gate. */
  readonly limiter: Limiter;
  /** The user's `onLimited`, for the adapter to call in its framework's way. */
  protected readonly onLimited: ((...args: unknown[]) => MaybePromise<unknown>) | undefined;
  readonly #core: Core;
  readonly #framework: FrameworkView<Req, Res>;
  readonly #transport: Transport<Req, Res>;
  readonly #clients: ClientAddress<Req>;
  readonly #responder: Responder<Req, Res>;
  readonly #allow: AddressSet | undefined;
  readonly #block: AddressSet | undefined;
  readonly #appCallbacks: readonly Callback<Req>[];
  readonly #allCallbacks: readonly Callback<Req>[];
  readonly #preflight: readonly CompiledPolicy[];

  /** Throws a coded error for a wrong policy or option. */
  constructor(
    framework: FrameworkView<Req, Res>,
    transport: Transport<Req, Res>,
    limits: Limits,
    options: GateOptions<Req>,
  ) {
    validate(httpOptionsSchema, options, 'options', 'HEADGATE_INVALID_OPTION');
    this.#allow = options.allow && new AddressSet(options.allow, 'options.allow');
    this.#block = options.block && new AddressSet(options.block, 'options.block');
    this.limiter = limiterFor(limits, options);
    const core = coreOf(this.limiter) as Core;
    core.useIpv6Subnet(options.ipv6Subnet);
    this.#core = core;
    this.#framework = framework;
    this.#transport = transport;
    this.#clients = new ClientAddress(framework, transport, options, core.log);
    this.#responder = new Responder(this, framework, transport, core, options as HttpOptions<Req>);
    this.#appCallbacks = appCallbacks(core, options as HttpOptions<Req>);
    this.#allCallbacks = [...this.#appCallbacks, ...routeCallbacks<Req>(core)];
    this.#preflight = [core.registry.builtIn(PREFLIGHT)];
    this.onLimited = options.onLimited && guarded(options.onLimited as (...args: unknown[]) => unknown);
  }

  /**
   * Finds the gate for a route's policies. Of the gates that the request has passed, it is the last that knows their
   * names. It throws where the request has passed none.
   */
  static passedBy<Passed extends object>(visit: Visit | undefined, route: Route<never>): Passed {
    const stage = findStage(
      visit,
      ({ caller, previous }) => !previous || (caller.gate as HttpGate<never, never>).knows(route),
    );
    if (stage !== undefined) return stage.caller.gate as Passed;
    const fix = 'Put rateLimit() in front of the route, and give the method the request as an argument.';
    throw new HeadgateError('HEADGATE_NO_LIMITER', `@RateLimit found no limiter on the request. ${fix}`);
  }

  /**
   * Binds a route to this gate's limiter, once, at start-up. Throws a coded error if it is wrong. An adapter that binds
   * a route at its first request gives an `origin`, such as its path, by which a cluster's workers recognize it.
   */
  route(route: Route<Req>, origin?: string): CompiledRoute<Req> {
    return new CompiledRoute(route, this.#core.registry, origin);
  }

  /** Whether the limiter has every policy that the route names. */
  knows(route: Route<Req>): boolean {
    const names = (route as RouteOptions<Req>).policies;
    return (
      !Array.isArray(names) ||
      names.every((name) => typeof name !== 'string' || this.#core.registry.find(name))
    );
  }

  /** Lets a request through without counting it. Its handlers still get a decision, which has no limit. */
  exempt(req: Req, res: Res): void {
    const request = this.#newStage(req, res, {}, this.#framework.visit(req, res));
    request.exempt = true;
    request.decision.setUnlimited();
  }

  /**
   * Applies the app's policies, unless this request has been through them, and those of `route`. `pattern` is the
   * route that the framework matched, if it knows yet. With `deferred`, the route's own policies and callbacks are
   * left for a second call. It is synchronous wherever the store and the callbacks are.
   */
  admit(
    req: Req,
    res: Res,
    route?: CompiledRoute<Req>,
    pattern?: string,
    deferred = false,
  ): MaybePromise<Outcome> {
    const framework = this.#framework;
    const visit = framework.visit(req, res);
    const earlier = visit === undefined ? undefined : this.#lastStageHere(visit);
    if (earlier !== undefined && (earlier.exempt || route === undefined)) return 'pass';

    const head = this.#transport.head(req, res);
    const { headers, method } = head;
    const request = this.#newStage(req, res, headers, visit);
    if (earlier === undefined) this.#findClient(request, head);
    else copyFromEarlierStage(request, earlier);
    request.identity = {
      ip: request.ip,
      user: userId(framework.user(req)),
      method: method === 'HEAD' ? 'GET' : method,
      route: pattern,
    };
    request.isPreflight = method === 'OPTIONS' && isPreflight(headers);
    if (route !== undefined) {
      request.route = deferred ? undefined : route;
      request.routeCost = typeof route.cost === 'function' ? undefined : route.cost;
    }
    return this.#proceed(request, request.route?.hasCallbacks ? this.#allCallbacks : this.#appCallbacks, 0);
  }

  /**
   * Runs the user's callbacks from index `from` on, and then decides. It stops if one exempts or refuses the request.
   */
  #proceed(
    request: HttpRequest<Req, Res>,
    callbacks: readonly Callback<Req>[],
    from: number,
  ): MaybePromise<Outcome> {
    const { decision } = request;
    for (let at = from; at < callbacks.length && decision.allowed && !request.exempt; at++) {
      const result = (callbacks[at] as Callback<Req>)(request as HttpRequest<Req, unknown>);
      if (result instanceof Promise) return this.#proceedLater(request, callbacks, at + 1, result);
    }
    if (!decision.allowed) return this.#responder.decided(request);
    if (request.exempt) {
      decision.setUnlimited();
      return 'pass';
    }
    request.policies = this.#policiesFor(request);
    if (!request.isPreflight) {
      request.cost = request.appCost === undefined ? request.routeCost : combinedCost(request);
      if (request.previous !== undefined) request.total = request.routeCost;
    }
    const outcome = this.#core.engine.decide(request);
    return outcome instanceof Promise && this.#core.registry.hasQueues
      ? this.#responder.unlessAborted(request, outcome)
      : outcome;
  }

  /** This is a method of its own, because V8 allocates on every call of a function that contains a closure. */
  #proceedLater(
    request: HttpRequest<Req, Res>,
    callbacks: readonly Callback<Req>[],
    from: number,
    result: Promise<unknown>,
  ): Promise<Outcome> {
    return result.then(() => this.#proceed(request, callbacks, from));
  }

  /**
   * Makes the record for one stage, which is one pass of a request through a gate, and links it to the earlier ones.
   */
  #newStage(req: Req, res: Res, headers: RequestHeaders, visit: Visit | undefined): HttpRequest<Req, Res> {
    const first = visit as HttpRequest<unknown, unknown> | undefined;
    const decision = first?.decision ?? new RequestDecision(this.#core.amendments, true);
    const request = new HttpRequest(this.#responder, req, res, headers, decision, first?.latest ?? first);
    if (first === undefined) this.#framework.keep(req, res, request as Visit);
    else first.latest = request as HttpRequest<unknown, unknown>;
    return request;
  }

  #lastStageHere(visit: Visit): HttpRequest<unknown, unknown> | undefined {
    return findStage(visit, ({ caller }) => caller.gate === this);
  }

  /** Finds the client's address, and looks it up in the `block` and `allow` lists. */
  #findClient(request: HttpRequest<Req, Res>, head: RequestHead): void {
    const { req, res, decision } = request;
    const address = this.#clients.find(req, head);
    request.ip = address?.text ?? NO_ADDRESS;
    // A client can hide its address by resetting its socket. With a block list, such a client is refused.
    if (this.#block !== undefined && (address ? this.#block.has(address) : this.#transport.isGone(req, res)))
      this.#core.engine.refuseAndReport(decision, 'blocked');
    else if (this.#allow !== undefined && address !== undefined)
      request.exempt = this.#allow.has(address) && !this.#clients.foundProxy(head.headers);
  }

  /**
   * Gives the policies for this stage. Each applies once to a request, however many stages name it. That includes the
   * preflight limit, whose definition all gates share.
   */
  #policiesFor(request: HttpRequest<Req, Res>): readonly CompiledPolicy[] {
    const plan = request.route?.plan;
    if (!request.isNew) return notYetApplied(plan?.own ?? [], request.decision);
    let policies = request.isPreflight ? this.#preflight : this.#core.registry.appFor(request.identity);
    if (plan !== undefined) policies = policies === plan.app ? plan.all : [...policies, ...plan.own];
    return request.previous === undefined ? policies : notYetApplied(policies, request.decision);
  }
}

/** Whether an `OPTIONS` request is a browser's CORS preflight. That never has a body, and never asks for an upgrade. */
function isPreflight(headers: RequestHeaders): boolean {
  const hasBody = headers['transfer-encoding'] !== undefined || Number(headers['content-length'] ?? 0) !== 0;
  const asks = headers.origin !== undefined && headers['access-control-request-method'] !== undefined;
  return asks && !hasBody && headers.upgrade === undefined;
}

/** Copies to a later stage what the same gate has already worked out for this request. */
function copyFromEarlierStage<Req, Res>(
  request: HttpRequest<Req, Res>,
  earlier: HttpRequest<unknown, unknown>,
): void {
  request.isNew = false;
  request.ip = earlier.ip;
  request.keyFields = earlier.keyFields;
  request.appCost = earlier.appCost;
  request.visitor = earlier.visitor;
  request.isRisky = earlier.isRisky;
}

/** A route's cost, with the app's cost for the policies that the route's table leaves out. */
function combinedCost<Req, Res>({ appCost, routeCost, policies }: HttpRequest<Req, Res>): Cost | undefined {
  if (typeof routeCost !== 'object') return routeCost ?? appCost;
  return Object.fromEntries(
    policies.map((policy) => [policy.name, unitsFor(routeCost, policy) ?? unitsFor(appCost, policy) ?? 1]),
  );
}

function notYetApplied(policies: readonly CompiledPolicy[], { checks }: RequestDecision): CompiledPolicy[] {
  return policies.filter(
    ({ definition }) => !checks.some(({ rule }) => rule.policy.definition === definition),
  );
}
