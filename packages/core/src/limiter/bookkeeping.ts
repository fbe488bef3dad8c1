import type { Rule } from '../algorithms/algorithm.js';
import type { Op } from '../algorithms/step.js';
import { Check } from '../store/check.js';

/** Something that is counted for each key of a policy, beside the policy's own count. */
interface Ledger extends Pick<Rule, 'algorithm' | 'limit' | 'windowMs' | 'calendar'> {
  /** The letter for its keys. Part of the stored format. */
  readonly family: string;
}

/** A check on the ledger's count for the key of `check`. */
export function besides(check: Check, { family, limit, ...shape }: Ledger, op: Op, cost: number): Check {
  const { policy } = check.rule;
  const rule = policy.allowance(limit, limit, { ...shape, aheadMs: 0, undivided: true });
  return new Check({ space: policy.besides(check.space, family), key: check.key }, rule, op, cost);
}
