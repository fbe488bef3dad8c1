import type { Identity } from '../identity/identity.js';
import type { CompiledPolicy } from '../policy/compile.js';
import type { Cost } from '../policy/cost.js';
import type { Verdict } from './verdict.js';

/** One request, or one stage of it, as the engine is asked about it. */
export class Ask {
  readonly verdict: Verdict;
  identity: Identity;
  readonly policies: readonly CompiledPolicy[];
  readonly cost: Cost | undefined;
  /** Whether the caller can be kept waiting in a queue. */
  canWait = true;
  /** Asked for only once the request has to wait, because making a signal takes microseconds. */
  signal: (() => AbortSignal) | undefined = undefined;
  /** The request's total cost, where earlier stages have charged for it already. */
  total: Cost | undefined = undefined;
  /** The identity with a route's own fields, and the policies that see it. */
  extended: { identity: Identity; policies: readonly CompiledPolicy[] } | undefined = undefined;

  constructor(
    verdict: Verdict,
    identity: Identity,
    policies: readonly CompiledPolicy[],
    cost: Cost | undefined,
  ) {
    this.verdict = verdict;
    this.identity = identity;
    this.policies = policies;
    this.cost = cost;
  }

  identityFor(policy: CompiledPolicy): Identity {
    const { extended } = this;
    return extended?.policies.some(({ name }) => name === policy.name) ? extended.identity : this.identity;
  }
}
