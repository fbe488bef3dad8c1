import type { Visitor } from './keys.js';
import type { Records } from './records.js';

/** Counts one answer. `failed` is the visitor if the answer is a failure, and is `undefined` for a success. */
type Count = (client: number, network: number, failed: Visitor | undefined) => void;

const BATCH = 16;
/** This many failures in a minute are counted at once, so that a quiet service hears of a finding without delay. */
const PROMPT_FAILURES = 100;

/**
 * Lets answers wait, and counts them in batches. A record is seldom in the cache, and the processor fetches those of a
 * whole batch in about the time that three take one after another.
 */
export class AnswerQueue {
  readonly #records: Records;
  readonly #count: Count;
  readonly #clients = new Int32Array(BATCH);
  readonly #networks = new Int32Array(BATCH);
  readonly #failed = new Array<Visitor | undefined>(BATCH).fill(undefined);
  #size = 0;
  /** This is a field because counting can raise an event, whose listener may cause another flush. */
  #counted = 0;
  #hasFailure = false;
  /** The failures of this minute. */
  #failures = 0;

  constructor(records: Records, count: Count) {
    this.#records = records;
    this.#count = count;
  }

  add(client: number, network: number, failed: Visitor | undefined): void {
    if (this.#size === BATCH) this.flush();
    const at = this.#size++;
    this.#clients[at] = client;
    this.#networks[at] = network;
    this.#failed[at] = failed;
    if (failed === undefined) return;
    this.#hasFailure = true;
    if (++this.#failures <= PROMPT_FAILURES) this.flush();
  }

  /** Brings the records of a client and a network up to date, so that a request is judged on all its earlier answers. */
  flushFor(client: number, network: number): void {
    for (let at = 0; at < this.#size; at++)
      if (this.#clients[at] === client || this.#networks[at] === network) this.flush();
  }

  flush(): void {
    this.#records.prefetch(this.#clients, this.#size);
    // A success seldom needs its network's record.
    if (this.#hasFailure) this.#records.prefetch(this.#networks, this.#size);
    this.#hasFailure = false;
    while (this.#counted < this.#size) {
      const at = this.#counted++;
      this.#count(this.#clients[at] as number, this.#networks[at] as number, this.#failed[at]);
    }
    this.#size = this.#counted = 0;
  }

  nextMinute(): void {
    this.#failures = 0;
  }
}
