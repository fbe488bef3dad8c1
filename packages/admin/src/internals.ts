// All that the dashboard knows of the core's internals is in this file.
import type { Identity, Limiter, Override, Policy, Usage } from 'headgate';
import {
  type CompiledPolicy,
  type Core,
  coreOf,
  DistinctSketch,
  isPrivate,
  parseAddress,
} from 'headgate/internal';
import type { Change, Fields } from './page/wire.js';
import type { Report } from './report.js';

type OverrideIndex = Core['overrides']['index'];

const insideOf = (limiter: Limiter): Core => coreOf(limiter) as Core;

export const isLimiter = (value: unknown): boolean => coreOf(value) !== undefined;
export const isDetecting = (limiter: Limiter): boolean => insideOf(limiter).detection !== undefined;
export const addressIn = (
  text: string,
): { version: 4 | 6; text: string; value: number | bigint } | undefined => parseAddress(text);
export const isPrivateAddress = (cidr: string): boolean => isPrivate(parseAddress(cidr.replace(/\/.*/, '')));

/** The `policy` of a ban on a range that holds for every request. */
export const ALL_POLICIES = '*';
export { isAutomatic } from 'headgate/internal';

export const ownReportOf = (limiter: Limiter): Report => insideOf(limiter).fleet.ownReport();
/** The reports as the store has them, unchecked. It rejects while the store is down. */
export const otherReportsOf = (limiter: Limiter): Promise<unknown[]> =>
  insideOf(limiter).fleet.otherReports();

/** How many different clients the hashes from several instances' reports stand for. */
export function countDistinct(hashes: readonly number[]): number {
  const sketch = new DistinctSketch();
  for (const hash of hashes) sketch.add(hash);
  return sketch.count;
}

/** One policy, whether it is published, hidden or in shadow. No method calls the store. */
export class PolicyView {
  readonly name: string;
  readonly definition: Policy;
  readonly by: readonly string[];
  /** The share of keys that it is enforced for. */
  readonly enforced: number;
  /** Absent for quotas, balances and concurrency. */
  readonly windowMs: number | undefined;
  readonly isBalance: boolean;
  /** Whether its keys stand for clients, and not for a route, a method or everybody. */
  readonly isPerClient: boolean;
  readonly #policy: CompiledPolicy;
  readonly #overrides: OverrideIndex;

  constructor(policy: CompiledPolicy, { overrides }: Core) {
    this.name = policy.name;
    this.definition = policy.definition;
    this.by = policy.keys.fields;
    this.enforced = policy.enforced;
    this.windowMs = policy.kind === 'rate' ? policy.windowMs : undefined;
    this.isBalance = policy.isBalance;
    this.isPerClient = policy.keys.spaces[0]?.kind !== 'global';
    this.#policy = policy;
    this.#overrides = overrides.index;
  }

  /** The client's fields as bans and overrides hold them. Absent if a field is missing or the policy is global. */
  storedIdentity(identity: Identity): Fields | undefined {
    const { keys } = this.#policy;
    const key = keys.isGlobal ? undefined : keys.locateExactly(identity);
    return key && keys.identityAt(key);
  }

  /** Like `storedIdentity`, but the `ip` stands in for a field that is missing, as it does in a request. */
  countedIdentity(identity: Identity): Fields | undefined {
    const { keys } = this.#policy;
    const key = keys.isGlobal ? undefined : keys.locateExactly(identity, true);
    return key && keys.identityAt(key);
  }

  /** False only if a field that is given fails the policy's `when`. */
  mayApplyTo(identity: Identity): boolean {
    return this.#policy.when?.holds(identity, true) !== false;
  }

  /** The limit before overrides. It throws what a limit's function throws. */
  usualLimit(identity: Identity): number {
    return this.#policy.limitFor(identity).limit;
  }

  /** The limit after the overrides in force. An identity with only a plan gets the brakes alone. */
  limitInForce(identity: Identity): number {
    return this.#ruleInForce(identity).limit;
  }

  /** How far `used` is beyond what the client may use. A bucket may use its burst, and a leaky one its queue. */
  overrunOf(identity: Identity, { used, limit }: Usage): number {
    if (this.#policy.paced) return 0;
    return Math.max(0, used - (this.isBalance ? limit : this.#ruleInForce(identity).capacity));
  }

  /** What `limitInForce` would be after one more override, for this client or as a brake. */
  limitAfter(identity: Identity, change: Change, target: 'client' | 'everyone'): number {
    const key = this.#policy.keys.locateExactly(identity);
    return this.#overrides.limitAfter(this.#policy.limitFor(identity), key, change, target === 'everyone')
      .limit;
  }

  /**
   * Like `limitAfter`, for a client whose fields do not give its limit, but whose request was seen to have `seen`.
   * A factor multiplies the limit before overrides, so its result is not known while one is in force.
   */
  limitAfterSeen(identity: Identity, change: Change, seen: number): number | undefined {
    const [base, key] = [this.#policy.withLimit(seen, seen), this.#policy.keys.locateExactly(identity)];
    if (change.limit === undefined && this.#overrides.limitInForce(base, key) !== base) return undefined;
    return this.#overrides.limitAfter(base, key, change, false).limit;
  }

  #ruleInForce(identity: Identity): { limit: number; capacity: number } {
    const policy = this.#policy;
    return this.#overrides.limitInForce(policy.limitFor(identity), policy.keys.locateExactly(identity, true));
  }
}

/** The named policies, or all. It throws for a name that is no policy's. */
export function policiesOf(limiter: Limiter, names?: readonly string[]): PolicyView[] {
  const core = insideOf(limiter);
  const policies = names ? core.registry.select(names) : core.registry.all();
  return policies.map((policy) => new PolicyView(policy, core));
}

/** The brakes in this instance's copy of the overrides, oldest first. The copy outlasts an outage. */
export function brakesOf(limiter: Limiter): Override[] {
  const { overrides, registry } = insideOf(limiter);
  return overrides.known(
    (name) => registry.find(name),
    ({ at }) => at === undefined,
  );
}
