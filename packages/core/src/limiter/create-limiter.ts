import * as v from 'valibot';
import { duration, toMs } from '../config/duration.js';
import { fieldError, HeadgateError } from '../config/errors.js';
import { callback, fields, oneOf, validate, wholeNumber } from '../config/validate.js';
import type { Anomaly, Ban, EventName, Listener } from '../events/events.js';
import { type HotKey, type HotKeyOptions, MAX_HOT_KEYS } from '../events/hot-keys.js';
import type { Stats } from '../events/stats.js';
import { withGetters } from '../identity/fields.js';
import { type Identity, identityError } from '../identity/identity.js';
import type { GrantOptions } from '../metering/grants.js';
import { listUsages, type PeriodUsage, type UsagesOptions } from '../metering/usages.js';
import type { Override, OverrideOptions } from '../overrides/override.js';
import { assertCost, type CostNames } from '../policy/cost.js';
import { describePolicy, type PolicyDescription } from '../policy/describe.js';
import type { Policy } from '../policy/policy.js';
import { policyName } from '../policy/schema.js';
import { andThen, type MaybePromise } from '../runtime/maybe-promise.js';
import type { Usage } from '../store/answer.js';
import { Core } from './core.js';
import type { Decision } from './decision.js';
import type { CloseOptions, ConsumeOptions, Limiter, ReloadOptions, TrustOptions, Who } from './limiter.js';
import type { BanOptions, PolicyChoice } from './operator.js';
import { type LimiterOptions, limiterOptionsSchema } from './options.js';
import { AWAITED, type Caller, ConsumeCall, JOB, LOGGED, SYNCHRONOUS } from './request.js';
import { RequestDecision } from './request-decision.js';

const anything = v.optional(v.unknown());
const consumeSchema = fields({ cost: anything, policies: anything, signal: anything });
const reloadSchema = fields({ overrides: anything });
const closeSchema = fields({ drain: v.optional(v.lazy((input) => (input === 0 ? v.any() : duration))) });
const hotKeySchema = fields({
  by: v.optional(oneOf(['requests', 'refused'])),
  policy: v.optional(policyName),
});

function toIdentity(who: Who): Identity {
  if (typeof who === 'string' || typeof who === 'number' || typeof who === 'bigint') return { client: who };
  if (typeof who === 'object' && who !== null && !Array.isArray(who)) return who;
  throw identityError('identity', who, 'an object of fields, or a string');
}

/** Checks the options by hand. Running the schema takes a microsecond, so it is used only to word the error. */
function assertConsumeOptions(options: ConsumeOptions, known: CostNames): void {
  let isValid = typeof options === 'object' && options !== null;
  for (const name in options) isValid &&= name === 'cost' || name === 'policies' || name === 'signal';
  if (!isValid) validate(consumeSchema, options, 'options', 'HEADGATE_INVALID_OPTION');
  const { cost, signal } = options;
  if (cost !== undefined) assertCost(cost, 'cost', known);
  if (signal !== undefined && typeof signal?.throwIfAborted !== 'function')
    throw fieldError(
      'HEADGATE_INVALID_OPTION',
      'options.signal',
      "is no AbortSignal. Give a controller's `signal`.",
    );
}

function copyOf(options: ConsumeOptions): ConsumeOptions {
  const { cost, policies } = options;
  return {
    ...options,
    cost: typeof cost === 'object' ? { ...cost } : cost,
    policies: Array.isArray(policies) ? [...policies] : policies,
  };
}

class PublicLimiter implements Limiter {
  readonly #core: Core;

  constructor(options: LimiterOptions) {
    this.#core = new Core(options);
  }

  static coreOf(value: unknown): Core | undefined {
    return typeof value === 'object' && value !== null && #core in value ? value.#core : undefined;
  }

  static replay(
    limiter: PublicLimiter,
    who: Who,
    options: ConsumeOptions | undefined,
    status: number | undefined,
  ): RequestDecision {
    const { engine, detection } = limiter.#core;
    const call = limiter.#callFor(who, options, LOGGED);
    const decision = engine.decide(call) as RequestDecision;
    if (decision.allowed && call.visitor !== undefined && status !== undefined)
      detection?.answered(call.visitor, status);
    return decision;
  }

  consume(who: Who, options?: ConsumeOptions): Promise<Decision> {
    // This method is not `async`, because returning a promise from an async function takes two more microtasks.
    try {
      const call = this.#callFor(who, options, AWAITED);
      call.signal?.throwIfAborted();
      const decided = this.#core.engine.decide(call);
      if (decided === call.decision) return call.decision.promised();
      // The caller may reuse its object meanwhile. An instance of a class is not copied, since it would lose its getters.
      if (call.identity === who && Object.getPrototypeOf(who) === Object.prototype)
        call.identity = { ...who };
      return decided as Promise<never>;
    } catch (error) {
      return Promise.reject(error);
    }
  }

  consumeSync(who: Who, options?: ConsumeOptions): Decision {
    if (this.#core.registry.context.shared) return this.#consumeOnSharedStore(who, options);
    return (
      this.#core.engine.decide(this.#callFor(who, options, SYNCHRONOUS)) as RequestDecision
    ).asDecision();
  }

  schedule<Result>(
    who: Who,
    job: (decision: Decision) => Result,
    options?: ConsumeOptions,
  ): Promise<Awaited<Result>> {
    try {
      validate(callback, job, 'job', 'HEADGATE_INVALID_OPTION');
      // These are copied, because the caller may reuse its objects while the job waits.
      const identity = { ...withGetters(toIdentity(who), this.#core.registry.fieldNames) };
      if (options !== undefined) assertConsumeOptions(options, this.#core.registry);
      const kept = options && copyOf(options);
      const client = [
        kept?.policies && this.#core.registry.select(kept.policies).map(({ name }) => name),
        this.#core.registry.clientOf(identity),
      ];
      return this.#core.scheduler.schedule(
        JSON.stringify(client),
        () => this.#callFor(identity, kept, JOB),
        job,
        options?.signal,
      );
    } catch (error) {
      return Promise.reject(error);
    }
  }

  async *usages(policyName: string, options: UsagesOptions = {}): AsyncIterable<PeriodUsage> {
    yield* listUsages(this.#core.store, this.#core.registry.get(policyName), options);
  }

  async grant(policyName: string, who: Who, options: GrantOptions): Promise<boolean> {
    const policy = this.#core.registry.get(policyName);
    return this.#core.operator.grant(policy, await this.#asCounted(toIdentity(who)), options);
  }

  async usage(who: Who, options: PolicyChoice = {}): Promise<Usage[]> {
    return andThen(this.#asCounted(toIdentity(who)), (identity) =>
      this.#core.operator.usage(identity, options),
    );
  }

  async reset(who: Who, options: PolicyChoice = {}): Promise<void> {
    return andThen(this.#asCounted(toIdentity(who)), (identity) =>
      this.#core.operator.reset(identity, options),
    );
  }

  async ban(who: Who, options: BanOptions): Promise<void> {
    return andThen(this.#asCounted(toIdentity(who)), (identity) =>
      this.#core.operator.ban(identity, options),
    );
  }

  async unban(who: Who, options: PolicyChoice = {}): Promise<boolean> {
    return andThen(this.#asCounted(toIdentity(who)), (identity) =>
      this.#core.operator.unban(identity, options),
    );
  }

  bans(): Promise<Ban[]> {
    return this.#core.operator.bans();
  }

  anomalies(): Anomaly[] {
    return this.#core.detection?.anomalies() ?? [];
  }

  async trust(who: Who, options: TrustOptions): Promise<void> {
    return this.#core.operator.trust(await this.#asCounted(toIdentity(who)), options);
  }

  async override(policyName: string, options: OverrideOptions): Promise<string> {
    const policy = this.#core.registry.get(policyName);
    const given = options?.identity;
    return andThen(typeof given === 'object' && given !== null ? this.#asCounted(given) : given, (identity) =>
      this.#core.overrides.create(policy, identity === given ? options : { ...options, identity }),
    );
  }

  overrides(): Promise<Override[]> {
    return this.#core.overrides.all((name) => this.#core.registry.find(name));
  }

  revoke(id: string): Promise<boolean> {
    return this.#core.overrides.revoke(id);
  }

  reload(policies: object, options: ReloadOptions = {}): void {
    validate(reloadSchema, options, 'options', 'HEADGATE_INVALID_OPTION');
    this.#core.reload(policies as Policy, options.overrides);
  }

  clear(): void {
    this.#core.clear();
  }

  describe(): PolicyDescription[] {
    return this.#core.registry
      .all()
      .filter((policy) => !policy.hidden && policy.enforced > 0)
      .map(describePolicy);
  }

  hotKeys(count = 20, options: HotKeyOptions = {}): HotKey[] {
    validate(wholeNumber(1, MAX_HOT_KEYS), count, 'count', 'HEADGATE_INVALID_OPTION');
    validate(hotKeySchema, options, 'options', 'HEADGATE_INVALID_OPTION');
    if (options.policy !== undefined) this.#core.registry.get(options.policy);
    return this.#core.hotKeys.top(count, options);
  }

  stats(): Stats {
    return this.#core.stats();
  }

  on<Name extends EventName>(event: Name, listener: Listener<Name>): this {
    this.#core.events.on(event, listener);
    return this;
  }

  off<Name extends EventName>(event: Name, listener: Listener<Name>): this {
    this.#core.events.off(event, listener);
    return this;
  }

  async close(options: CloseOptions = {}): Promise<void> {
    validate(closeSchema, options, 'options', 'HEADGATE_INVALID_OPTION');
    await this.#core.close(toMs(options.drain ?? 0));
  }

  /** The identity with its API key in the spelling that requests are counted under. */
  #asCounted(identity: Identity): MaybePromise<Identity> {
    const { apiKey } = identity;
    const { keySpellings, clock } = this.#core;
    const counted =
      typeof apiKey === 'string' && apiKey !== ''
        ? keySpellings?.forOperator(apiKey, clock.now())
        : undefined;
    return andThen(counted, (key) =>
      key === undefined || key === apiKey ? identity : { ...identity, apiKey: key },
    );
  }

  #consumeOnSharedStore(who: Who, options: ConsumeOptions | undefined): Decision {
    const { store, engine } = this.#core;
    if (store.synchronously === undefined)
      throw new HeadgateError(
        'HEADGATE_NOT_SYNCHRONOUS',
        'consumeSync needs the memory store. Use `await consume()`.',
      );
    const call = this.#callFor(who, options, SYNCHRONOUS);
    return (store.synchronously(() => engine.decide(call)) as RequestDecision).asDecision();
  }

  #callFor(who: Who, options: ConsumeOptions | undefined, caller: Caller<RequestDecision>): ConsumeCall {
    const { registry, amendments, detection } = this.#core;
    if (options !== undefined) assertConsumeOptions(options, registry);
    let identity = toIdentity(who);
    // Detection ignores scheduled jobs, which are the app's own work.
    const visitor = caller.isJob ? undefined : detection?.visitorOf(identity, identity.userAgent);
    if (visitor !== undefined && detection?.observe(visitor, identity))
      identity = { ...withGetters(identity, registry.fieldNames), risk: identity.risk ?? 'high' };
    const policies =
      options?.policies === undefined ? registry.appFor(identity) : registry.select(options.policies);
    const decision = new RequestDecision(amendments, false);
    return new ConsumeCall(caller, decision, identity, policies, options?.cost, options?.signal, visitor);
  }
}

/**
 * Makes a limiter. A wrong policy or option throws here, with a `code`, the field's `path` and the fix.
 *
 * @example
 * const limiter = createLimiter({ policies: { limit: 10, window: '1s' } });
 * const { allowed } = await limiter.consume(socket.id);
 */
export function createLimiter<Text extends string>(options: LimiterOptions<Text>): Limiter {
  validate(limiterOptionsSchema, options, 'options', 'HEADGATE_INVALID_OPTION');
  return new PublicLimiter(options as object as LimiterOptions);
}

/** Gives a limiter's `Core`, or `undefined` if `value` is not a limiter. */
export function coreOf(value: unknown): Core | undefined {
  return PublicLimiter.coreOf(value);
}

/** Decides a request from an access log on the memory store, and tells detection the status that the log shows. */
export function replayRequest(
  limiter: Limiter,
  who: Who,
  options: ConsumeOptions | undefined,
  status: number | undefined,
): RequestDecision {
  return PublicLimiter.replay(limiter as PublicLimiter, who, options, status);
}
