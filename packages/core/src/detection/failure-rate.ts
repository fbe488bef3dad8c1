/** The rate is an average over about this many answers. */
const ANSWERS = 100;
/** After this many answers in a row from one client its failures do not count, so it cannot raise the rate by itself. */
const LONGEST_RUN = 10;

/** The rate at which the clients fail that a subject is compared with. */
export class FailureRate {
  value = 0;
  #lastClient = -1;
  #run = 0;
  /** The latest answers of all clients, and the failures among them. */
  #answers = 0;
  #failures = 0;

  count(client: number, failed: boolean): void {
    this.#run = client === this.#lastClient ? this.#run + 1 : 1;
    this.#lastClient = client;
    if (!failed || this.#run <= LONGEST_RUN) this.value += ((failed ? 1 : 0) - this.value) / ANSWERS;
  }

  /** The rate is kept below that of all clients, so that it falls again even where few clients count towards it. */
  countAny(failed: boolean): void {
    if (failed) this.#failures++;
    if (++this.#answers < ANSWERS) return;
    this.value = Math.min(this.value, this.#failures / ANSWERS);
    this.#answers = this.#failures = 0;
  }
}
