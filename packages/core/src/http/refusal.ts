import { randomUUID } from 'node:crypto';
import type { Verdict } from '../limiter/verdict.js';
import type { Reason } from '../policy/key-space.js';
import { isVisible } from './headers.js';

const TYPES = 'https://iana.org/assignments/http-problem-types#';

function problem(status: number, type: string, title: string): { status: number; opening: string } {
  return { status, opening: JSON.stringify({ type, title, status }).slice(0, -1) };
}

const EXCEEDED = problem(429, `${TYPES}quota-exceeded`, 'Too Many Requests');
const REDUCED = problem(503, `${TYPES}temporary-reduced-capacity`, 'Service Unavailable');
const PROBLEMS: Record<Reason, { status: number; opening: string }> = {
  rate: EXCEEDED,
  quota: EXCEEDED,
  concurrency: EXCEEDED,
  queue: EXCEEDED,
  cost: EXCEEDED,
  banned: problem(429, `${TYPES}abnormal-usage-detected`, 'Too Many Requests'),
  blocked: problem(403, 'about:blank', 'Forbidden'),
  overload: REDUCED,
  store: REDUCED,
};

const REQUEST_ID = /^[\w.:/+=@-]{1,128}$/;

/** `'pass'`: run the handler. `'stop'`: do nothing, for the client has left or been answered. Else refuse. */
export type Outcome = 'pass' | 'stop' | Refusal;

/** The response to a refused request. The rate-limit headers, `Retry-After` and `Cache-Control` are set. */
export class Refusal {
  /** 429, 503 for overload and a failed store, or 403 for the `block` list. */
  readonly status: number;
  /** The type of `body`. */
  readonly contentType = 'application/problem+json';
  readonly #verdict: Verdict;
  readonly #requestId: unknown;
  readonly #retryAfter: number | undefined;

  /** @internal */
  constructor(verdict: Verdict, requestId: unknown, retryAfter: number | undefined) {
    this.status = PROBLEMS[verdict.reason ?? 'rate'].status;
    this.#verdict = verdict;
    this.#requestId = requestId;
    this.#retryAfter = retryAfter;
  }

  /** RFC 9457 problem details, in ASCII. They tell nothing of a hidden policy or of any identity. */
  get body(): string {
    const { checks, reason = 'rate' } = this.#verdict;
    let violated = '';
    for (const check of checks) {
      if (check.waitMs > 0 && isVisible(check))
        violated += `${violated && ','}${check.rule.policy.quotedName}`;
    }
    const given = this.#requestId;
    const id = typeof given === 'string' && REQUEST_ID.test(given) ? given : randomUUID();
    const retry = this.#retryAfter === undefined ? '' : `,"detail":"Try again in ${this.#retryAfter} s."`;
    const never =
      reason === 'cost' ? ',"detail":"The request costs more than the limit allows at once."' : retry;
    return `${PROBLEMS[reason].opening}${never},"violated-policies":[${violated}],"requestId":"${id}"}`;
  }
}
