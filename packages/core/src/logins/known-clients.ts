import { expiringCounter } from '../algorithms/expiring-counter.js';
import { Op, vetoes } from '../algorithms/step.js';
import { digest, type Identity } from '../identity/identity.js';
import type { CompiledPolicy } from '../policy/compile.js';
import { readField } from '../policy/when.js';
import { andThen, type MaybePromise } from '../runtime/maybe-promise.js';
import { answersTo, askAgain, type Backend, type PolicyCheck } from '../store/check.js';
import { onSideCounter } from '../store/side-counter.js';

/** This letter marks the stored keys that remember a success. */
const KNOWN = 'k';

type IdentityFor = (policy: CompiledPolicy) => Identity;

/**
 * Makes a check for each `exemptAfterSuccess` field that the identity has. Its key stands for that field's value
 * together with what the policy counts, such as one address and one account.
 */
function onSuccesses(check: PolicyCheck, identityFor: IdentityFor, op: Op): PolicyCheck[] {
  const { policy, member } = check.rule;
  if (policy.exemption === undefined) return [];
  const { values, forMs } = policy.exemption;
  const identity = identityFor(policy);
  const counter = {
    family: KNOWN,
    algorithm: expiringCounter,
    limit: 1,
    windowMs: forMs,
    calendar: undefined,
  };
  return values
    .filter(({ fields: [field = ''] }) => readField(identity, field) !== undefined)
    .map((value) => {
      const side = onSideCounter(check, counter, op, op === Op.Add ? 1 : 0);
      side.key = digest(JSON.stringify([check.key, member, value.textFor(identity)]));
      return side;
    });
}

/** Makes the checks that remember a request's success. */
export function successChecks(checks: readonly PolicyCheck[], identityFor: IdentityFor): PolicyCheck[] {
  return checks.flatMap((check) => onSuccesses(check, identityFor, Op.Add));
}

/**
 * Decides a refused request again without the policies that refused it, if it has succeeded before under each of them.
 * Successes are looked up only after a refusal, so other requests cost the store nothing more.
 */
export function exemptIfKnown(
  store: Backend,
  checks: PolicyCheck[],
  identityFor: IdentityFor,
  exempt: readonly PolicyCheck[] = [],
): MaybePromise<PolicyCheck[]> {
  const refusals = checks.filter(vetoes);
  const lookUps = refusals.map((check) => (check.locked ? [] : onSuccesses(check, identityFor, Op.Peek)));
  if (refusals.length === 0 || lookUps.some((each) => each.length === 0)) return checks;
  return andThen(answersTo(store, lookUps.flat()), (answers) => {
    const known = new Set(answers.filter(({ used }) => used > 0).map(({ key }) => key));
    if (!lookUps.every((each) => each.some(({ key }) => known.has(key)))) return checks;
    for (const check of refusals) Object.assign(check, { waitMs: 0, source: 'unasked' });
    const waived = [...exempt, ...refusals];
    const unpaid = checks.filter((check) => check.charged === 0 && !waived.includes(check));
    const again = unpaid.map((check) => check.again());
    return andThen(askAgain(store, checks, unpaid, again), (stack) =>
      exemptIfKnown(store, stack, identityFor, waived),
    );
  });
}
