import { DAY_MS, toMs } from '../config/duration.js';
import type { Identity } from '../identity/identity.js';
import type { Core } from '../limiter/core.js';
import type { CompiledPolicy } from '../policy/compile.js';
import type { Cost } from '../policy/cost.js';
import { isRefunded, isSuccess } from '../policy/statuses.js';
import { andThen, type MaybePromise } from '../runtime/maybe-promise.js';
import { HeaderWriter } from './headers.js';
import type { HttpOptions } from './options.js';
import { type Outcome, Refusal } from './refusal.js';
import { Tarpit } from './tarpit.js';
import type { FrameworkView, Transport } from './transport.js';
import { findStage, type GateCaller, type HttpRequest, type Visit } from './visit.js';

/** CDNs and nginx obey these before `Cache-Control`. Each has the value that forbids storing. */
const PROXY_CACHING = [
  { name: 'cdn-cache-control', never: 'no-store' },
  { name: 'surrogate-control', never: 'no-store' },
  { name: 'x-accel-expires', never: '0' },
];

/** Turns a decision into headers and an outcome, and releases permits and makes refunds when the request ends. */
export class Responder<Req, Res> implements GateCaller {
  readonly canWait = true;
  readonly isJob = false;
  readonly assumedStatus = undefined;
  readonly gate: object;
  readonly #framework: FrameworkView<Req, Res>;
  readonly #transport: Transport<Req, Res>;
  readonly #core: Core;
  readonly #headers: HeaderWriter<Res>;
  readonly #tarpit: Tarpit;
  readonly #maxRetryAfter: number;

  constructor(
    gate: object,
    framework: FrameworkView<Req, Res>,
    transport: Transport<Req, Res>,
    core: Core,
    options: HttpOptions<Req>,
  ) {
    const dialects = options.headers === false ? [] : [options.headers ?? 'draft-6'].flat();
    this.gate = gate;
    this.#framework = framework;
    this.#transport = transport;
    this.#core = core;
    this.#headers = new HeaderWriter(framework, dialects, core.clock);
    this.#tarpit = new Tarpit(core.clock);
    this.#maxRetryAfter = Math.max(1, Math.floor(toMs(options.maxRetryAfter ?? DAY_MS) / 1000));
  }

  identityFor({ identity, routeIdentity, route }: HttpRequest<Req, Res>, policy: CompiledPolicy): Identity {
    return routeIdentity !== undefined && route?.owns(policy) ? routeIdentity : identity;
  }

  /**
   * `close({ drain })` waits for a request if it has a quota, which may be billed from, or if it is likely to be
   * refunded or settled because it has a cost, a permit or a policy that counts by status.
   */
  delaysDrain({ cost, policies }: HttpRequest<Req, Res>): boolean {
    return (
      cost !== undefined || policies.some(({ kind, followsOutcome }) => kind === 'quota' || followsOutcome)
    );
  }

  decided(request: HttpRequest<Req, Res>): MaybePromise<Outcome> {
    const { decision, total } = request;
    request.waiting?.stop();
    if (decision.allowed)
      return total === undefined ? this.#pass(request) : this.#trimAndPass(request, total);
    return request.previous === undefined && decision.reason !== 'banned'
      ? this.#refuse(request)
      : this.#refuseLater(request);
  }

  signalOf(request: HttpRequest<Req, Res>): AbortSignal {
    if (request.waiting === undefined) {
      const { req, res } = request;
      const controller = new AbortController();
      if (this.#transport.isGone(req, res)) controller.abort();
      request.waiting = {
        signal: controller.signal,
        stop: this.#transport.onClose(req, res, () => controller.abort()),
      };
    }
    return request.waiting.signal;
  }

  /** Gives `'stop'` in place of the error with which a request leaves a queue when its client has gone. */
  unlessAborted(request: HttpRequest<Req, Res>, outcome: Promise<Outcome>): Promise<Outcome> {
    return outcome.catch((error: unknown) => {
      request.waiting?.stop();
      if (request.waiting?.signal.aborted) return abandon(request);
      throw error;
    });
  }

  #pass(request: HttpRequest<Req, Res>): Outcome {
    if (request.decision.awaitsOutcome && !this.#watchEnd(request)) return abandon(request);
    if (request.visitor !== undefined) this.#reportStatus(request);
    if (!this.#framework.answered(request.res)) this.#writeHeaders(request);
    return 'pass';
  }

  /** Tells detection how the handler answers. It is told once, of the client that the last stage has identified. */
  #reportStatus(request: HttpRequest<Req, Res>): void {
    if (!request.isNew) return;
    this.#transport.onStatus(request.req, request.res, (status) => {
      const visitor = findStage(request.first as Visit, ({ caller }) => caller === this)?.visitor;
      if (visitor !== undefined && request.decision.allowed) this.#core.detection?.answered(visitor, status);
    });
  }

  /**
   * A route's cost is the request's total, so this refunds what earlier stages have charged beyond it, and then
   * passes.
   */
  #trimAndPass(request: HttpRequest<Req, Res>, total: Cost): MaybePromise<Outcome> {
    const { decision } = request;
    return andThen(decision.charges.trim(decision.checks, this.#core.amendments, total), () => {
      // What was given back may have changed which policy is the tightest.
      decision.summarize(true);
      return this.#pass(request);
    });
  }

  /**
   * Arranges to release permits, and to refund the policies that count by status, when the handler's work ends.
   * Returns false if the client has already disconnected.
   */
  #watchEnd({ req, res, decision, first }: HttpRequest<Req, Res>): boolean {
    if (first.onHandled !== undefined) return true;
    // Nobody would read the answer, and a handler that waits for the body would never end.
    if (this.#transport.isGone(req, res)) return false;
    first.onHandled = this.#transport.onEnd(req, res, this.#core.clock, (status) => {
      if (status !== undefined && isSuccess(status)) decision.succeeded();
      decision.finish((policy) => status !== undefined && isRefunded(policy, status));
    });
    this.#framework.watch?.(res, first as Visit);
    return true;
  }

  /** Refuses after refunding what this limiter charged in earlier stages, or after a banned client's tarpit delay. */
  #refuseLater(request: HttpRequest<Req, Res>): MaybePromise<Outcome> {
    const { decision, req, res } = request;
    const isGivenBack = (policy: CompiledPolicy): boolean =>
      policy.kind === 'concurrency' || (policy.count !== 'attempts' && this.#core.amendments.owns(policy));
    const givenBack = request.previous === undefined ? undefined : decision.refundWhere(isGivenBack);
    const isHeld = decision.reason === 'banned' && !this.#transport.isGone(req, res);
    const held = isHeld
      ? this.#tarpit.hold(decision, (listener) => this.#transport.onClose(req, res, listener))
      : undefined;
    return andThen(held ?? givenBack, () => this.#refuse(request));
  }

  #refuse(request: HttpRequest<Req, Res>): Outcome {
    const framework = this.#framework;
    const { req, res, decision, headers } = request;
    if (framework.answered(res)) return 'stop';
    this.#writeHeaders(request);
    const waitMs = decision.retryAfterMs;
    if (waitMs !== undefined)
      framework.setHeader(res, 'retry-after', `${Math.min(Math.ceil(waitMs / 1000), this.#maxRetryAfter)}`);
    framework.setHeader(res, 'cache-control', 'no-store');
    for (const { name, never } of PROXY_CACHING)
      if (framework.getHeader(res, name) !== undefined) framework.setHeader(res, name, never);
    return new Refusal(decision, headers['x-request-id'] ?? framework.requestId?.(req));
  }

  #writeHeaders({ res, decision, headers }: HttpRequest<Req, Res>): void {
    this.#headers.write(res, decision.checks);
    if (headers.origin !== undefined) this.#headers.expose(res);
  }
}

/**
 * Ends a request whose client disconnected before the handler ran. Its permits are freed, and it is not billed on a
 * quota or a balance. It stays charged on rate limits.
 */
function abandon<Req, Res>({ decision }: HttpRequest<Req, Res>): Outcome {
  decision.leaveShedding();
  void decision.finish(({ kind, count }) => kind === 'quota' && count !== 'attempts');
  return 'stop';
}
