import { placesLeft } from '../algorithms/leaky-bucket.js';
import type { Identity } from '../identity/identity.js';
import type { Cost } from '../policy/cost.js';
import type { Reason } from '../policy/key-space.js';
import type { Check } from '../store/check.js';

/** Where a client stands with one policy. */
export interface Usage {
  /** The policy's name. */
  name: string;
  /** The limit that applies to this client. */
  limit: number;
  /** Units that would be admitted now. */
  remaining: number;
  /** The time until more are available. */
  resetMs: number;
}

/** One policy's part in a decision. */
export interface PolicyState extends Usage {
  /** Whether this policy, taken alone, admitted the request. */
  allowed: boolean;
}

/** The answer to one request. A refusal is a value, never an error. */
export interface Decision {
  /** Whether the request may go on. */
  readonly allowed: boolean;
  /** Why it may not. */
  readonly reason: Reason | undefined;
  /** The tightest policy or, on a refusal, the one with the longest wait. Absent where none applies. */
  readonly policy: string | undefined;
  /** That policy's limit. `Infinity` where none applies. */
  readonly limit: number;
  /** What is left of it. */
  readonly remaining: number;
  /** The time until more of it is available. */
  readonly resetMs: number;
  /** The least wait that is enough. 1 s for concurrency, overload and store; absent where no wait helps. */
  readonly retryAfterMs: number | undefined;
  /** Whether the store was down, so that `onStoreError` decided. */
  readonly degraded: boolean;
  /** The state of every enforced policy that was asked. */
  readonly policies: readonly PolicyState[];
  /** Who was counted, as `usage` takes it. It may hold an API key, so it is left out of JSON and logs. */
  readonly identity: Identity;
  /** Gives back all that was charged, permits too. It never touches a later window. Idempotent. */
  refund(): Promise<void>;
  /**
   * Corrects the charge to what the work really cost. An overrun is charged now, as debt. Idempotent.
   *
   * @example
   * await req.rateLimit.settle({ tokens: completion.usage.total_tokens });
   */
  settle(totals: Cost): Promise<void>;
  /** Ends the work: frees its permits and its place under `shed`. The adapters call it. Idempotent. */
  release(): Promise<void>;
}

export function remainingOf(check: Check): number {
  if (check.locked) return 0;
  return Math.max(
    0,
    check.rule.policy.paced && check.rule.limit > 0 ? placesLeft(check.rule, check) : check.room,
  );
}

export function resetOf(check: Check): number {
  return check.locked && Number.isFinite(check.waitMs) ? check.waitMs : check.resetMs;
}

/** Absent where no wait helps. */
export function retryAfterOf({ waitMs }: Check): number | undefined {
  return Number.isFinite(waitMs) ? waitMs : undefined;
}

export function usageOf(check: Check): Usage {
  const { policy, limit } = check.rule;
  return { name: policy.name, limit, remaining: remainingOf(check), resetMs: resetOf(check) };
}

/** Whether `check` says more about when the client will be refused than `other` does. */
export function isTighter(check: Check, other: Check): boolean {
  if (check.waitMs !== other.waitMs) return check.waitMs > other.waitMs;
  const lead = remainingOf(other) - remainingOf(check);
  return lead > 0 || (lead === 0 && check.resetMs > other.resetMs);
}

/** Why a check that does not fit refuses. `couldWait`: its queue, if it has one, was open to the request. */
export function reasonOf(check: Check, couldWait: boolean): Reason {
  const { policy, capacity } = check.rule;
  if (check.source === 'denied') return 'store';
  if (check.locked) return 'banned';
  if (check.waitMs === Number.POSITIVE_INFINITY) return capacity > 0 ? 'cost' : policy.kind;
  return couldWait && policy.queue !== undefined ? 'queue' : policy.kind;
}
