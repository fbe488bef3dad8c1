import { readAdvice } from './advice.js';

/** What one attempt came to. */
export interface Outcome {
  /** `limited` is a 429. `failed` is a network error, or a status that another try may mend. */
  kind: 'answered' | 'limited' | 'failed';
  /** Absent after a network error. */
  response?: Response;
  /** The network error. */
  error?: unknown;
  /** What is left of the tightest limit that the response reports. */
  remaining?: number;
  /** How long the server wants to be left alone. */
  waitMs?: number;
}

const FAILURES = new Set([408, 500, 502, 503, 504]);

/** Judges a response by its status and headers. */
export function outcomeOf(response: Response): Outcome {
  const { remaining, resetMs, retryAfterMs } = readAdvice(response.headers, Date.now());
  if (response.status !== 429 && !FAILURES.has(response.status)) {
    // On a 202 or a redirect, Retry-After is about that resource and not about the origin's load.
    return { kind: 'answered', response, remaining, waitMs: resetMs };
  }
  const kind = response.status === 429 ? 'limited' : 'failed';
  return { kind, response, remaining, waitMs: retryAfterMs ?? resetMs };
}
