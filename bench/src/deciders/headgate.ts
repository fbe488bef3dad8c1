import assert from 'node:assert/strict';
import type { Decision, Limiter, Who } from 'headgate';
import type { Decider } from './decider.js';

/** Headgate, through `consume` or `consumeSync`. */
export function headgateDecider(limiter: Limiter, sync = false): Decider<Decision, Who> {
  return {
    decide: sync ? (who) => limiter.consumeSync(who) : (who) => limiter.consume(who),
    sync,
    admits: (decision) => (decision.degraded ? assert.fail('A decision was degraded.') : decision.allowed),
    used: ({ limit, remaining }) => limit - remaining,
  };
}

/** Throws if the limiter's store has failed it, so that it may have decided from memory. */
export function assertHealthy(limiter: Limiter): void {
  const { breaker, errors } = limiter.stats().store;
  assert(breaker === 'closed' && errors === 0, `The breaker is ${breaker}, after ${errors} store errors.`);
}
