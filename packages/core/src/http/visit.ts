import type { Identity } from '../identity/identity.js';
import type { Decision } from '../limiter/decision.js';
import type { Verdict } from '../limiter/verdict.js';
import type { Cost } from '../policy/cost.js';

/** One request's way through one gate. */
export interface Passage {
  readonly gate: object;
  /** The gate that the request passed before this one. */
  readonly before: Passage | undefined;
  readonly ip: string;
  exempt: boolean;
  /** From a verified API key. It is checked once, however many stages there are. */
  keyFields: Identity | undefined;
  /** From the gate's `cost` option. */
  cost: Cost | undefined;
}

/** What Headgate keeps with a request. An adapter only stores it, and shows its `decision`. */
export class Visit {
  /** @internal */
  readonly verdict: Verdict;
  /** @internal */
  passage: Passage | undefined = undefined;
  /**
   * Set while the end of the work is awaited. For a framework that may be done without ending the response:
   * when the client has left, or the handler has failed in the middle of its response.
   */
  onHandled: ((how: 'returned' | 'failed') => void) | undefined = undefined;

  /** @internal */
  constructor(verdict: Verdict) {
    this.verdict = verdict;
  }

  /** The decision of all stages so far. */
  get decision(): Decision {
    return this.verdict;
  }

  /** @internal */
  passageThrough(gate: object): Passage | undefined {
    let passage = this.passage;
    while (passage !== undefined && passage.gate !== gate) passage = passage.before;
    return passage;
  }
}
