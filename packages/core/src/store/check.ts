import type { Receipt } from '../algorithms/algorithm.js';
import { Op, vetoes } from '../algorithms/step.js';
import { type EffectiveLimit, inCurrentWindow } from '../policy/compile.js';
import type { KeySpace, StoreKey } from '../policy/key-space.js';
import { andThen, type MaybePromise } from '../runtime/maybe-promise.js';
import type { Check } from './store.js';

/**
 * Who answered a check. During an outage it is the in-memory `'fallback'`, or `'waived'` under
 * `onStoreError: 'allow'`, or `'denied'` under `'deny'`. Checks that the fallback must not count, such as refunds,
 * are `'waived'` too. A check is `'unasked'` when another check of the same request was already known to refuse,
 * or when the request is exempt from its policy.
 */
export type AnsweredBy = 'store' | 'fallback' | 'waived' | 'denied' | 'unasked';

/** Takes the refunds of a charge that the store did not make itself, such as one from a lease or the fallback. */
export interface Refunder {
  refund(refund: PolicyCheck): MaybePromise<unknown>;
}

/** One policy's check on one key. The store writes its answer into the same object, which saves an allocation. */
export class PolicyCheck implements Check, StoreKey {
  space: KeySpace;
  key: string;
  rule: EffectiveLimit;
  op: Op;
  cost: number;
  need: number;
  receipt: Receipt | undefined = undefined;

  // The store's answer follows. `Step` and `Receipt` describe its fields.
  waitMs = 0;
  locked = false;
  /** The units that are still charged. Refunds lower it. */
  charged = 0;
  room = 0;
  resetMs = 0;
  generation = 0;
  time = 0;
  used = 0;
  extra = 0;
  anchor: number | undefined = undefined;

  source: AnsweredBy = 'store';
  refunder: Refunder | undefined = undefined;
  /** When a shared store's answer arrived, on the limiter's clock. A local store's `time` is on that clock already. */
  receivedAt = 0;

  constructor({ space, key }: StoreKey, rule: EffectiveLimit, op: Op, cost: number) {
    this.space = space;
    this.key = key;
    this.rule = rule;
    this.op = op;
    this.cost = cost;
    this.need = cost;
  }

  /** The same check, not yet answered. */
  again(rule: EffectiveLimit = this.rule): PolicyCheck {
    const check = new PolicyCheck(this, rule, this.op, this.cost);
    check.need = this.need;
    check.receipt = this.receipt;
    return check;
  }

  /** Makes the check that refunds up to `units` of this one's charge, and lowers `charged` at once. */
  undo(units: number): PolicyCheck {
    const given = Math.min(units, this.charged);
    const rule = inCurrentWindow(this.rule, this.space);
    // If this charge had expired before a reload lengthened the window, a refund would remove later hits instead.
    const hadExpired = rule.windowMs > this.rule.windowMs && expiryOf(this) <= this.space.lengthenedAt;
    const refund = new PolicyCheck(this, rule, Op.Give, hadExpired ? 0 : given);
    refund.receipt = { ...receiptOf(this), extra: periodEndOf(this) };
    this.charged -= given;
    this.used -= given;
    this.room += given;
    return refund;
  }
}

/** The end of the period that a quota's charge was billed to. For any other charge it is the receipt's `extra`. */
export function periodEndOf({ rule, receipt, extra }: PolicyCheck): number {
  return rule.calendar !== undefined && receipt !== undefined ? receipt.extra : extra;
}

/** When a charge stops counting under the window that it was made in, on the limiter's clock. */
function expiryOf({ rule, time, used, extra, receivedAt }: PolicyCheck): number {
  const { id } = rule.algorithm;
  const isBucket = id === 'token-bucket' || id === 'leaky-bucket';
  const lifeMs =
    id === 'fixed-window' || id === 'quota'
      ? extra - time
      : rule.windowMs * (isBucket ? used / rule.limit : 1);
  return (receivedAt || time) + lifeMs;
}

/** Copies a receipt's numbers. Using the check itself as the receipt would keep a chain of earlier checks in memory. */
export function receiptOf({ generation, time, used, extra }: Receipt): Receipt {
  return { generation, time, used, extra };
}

/** Answers the checks of one request (a stack) together, all or nothing. It never throws or rejects. */
export interface Backend {
  /**
   * Returns `undefined` if the checks were answered synchronously, and otherwise a promise that many stacks may
   * share. It may replace the checks in the array with answered copies.
   */
  run(checks: PolicyCheck[]): Promise<void> | undefined;
}

/** Runs a stack, and gives the same array once it holds the answers. */
export function answersTo(backend: Backend, checks: PolicyCheck[]): MaybePromise<PolicyCheck[]> {
  return backend.run(checks)?.then(() => checks) ?? checks;
}

/** Runs `again`, which has a new check for each of `earlier`, and gives the stack with their answers in those places. */
export function askAgain(
  backend: Backend,
  stack: readonly PolicyCheck[],
  earlier: readonly PolicyCheck[],
  again: PolicyCheck[],
): MaybePromise<PolicyCheck[]> {
  return andThen(answersTo(backend, again), (answers) =>
    stack.map((check) => answers[earlier.indexOf(check)] ?? check),
  );
}

/**
 * Refunds up to `units` of a charge to the store, lease or fallback that made it. If that is the store, `onAnswer`
 * gets the answered refund.
 */
export function giveBack(
  backend: Backend,
  charge: PolicyCheck,
  units: number,
  onAnswer?: (refund: PolicyCheck) => unknown,
): MaybePromise<unknown> {
  if (units <= 0 || charge.charged === 0) return undefined;
  const refund = charge.undo(units);
  if (charge.refunder !== undefined) return charge.refunder.refund(refund);
  if (onAnswer === undefined) return backend.run([refund]);
  return andThen(answersTo(backend, [refund]), (answers) => onAnswer(answers[0] as PolicyCheck));
}

/**
 * Asks the store about the `rest` of a stack whose other checks have been answered in this process, and keeps the
 * stack all or nothing. The local part goes first because it can be given back with no round trip.
 */
export function completeStack(
  backend: Backend,
  stack: PolicyCheck[],
  rest: readonly PolicyCheck[],
): Promise<void> | undefined {
  const asked = stack.some(vetoes) ? rest.filter(isAttempt) : rest;
  for (const check of rest) if (!asked.includes(check)) check.source = 'unasked';
  return andThen(answersTo(backend, [...asked]), (answers): undefined => {
    const refused = answers.some(vetoes);
    for (const [at, check] of stack.entries()) {
      const answer = answers[asked.indexOf(check)];
      if (answer !== undefined) stack[at] = answer;
      else if (refused && !isAttempt(check)) giveBack(backend, check, check.charged);
    }
  });
}

export function isShadow({ op }: PolicyCheck): boolean {
  return op === Op.ShadowTake || op === Op.ShadowAttempt;
}

export function isAttempt({ op }: PolicyCheck): boolean {
  return op === Op.Attempt || op === Op.ShadowAttempt;
}
