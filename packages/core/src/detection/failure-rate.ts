/** The rate is an average over about this many answers. */
const ANSWERS = 100;
/** Only this many answers in a row count from one client, so that it cannot set the rate by itself. */
const LONGEST_RUN = 10;

/** The rate at which a service's established clients fail. */
export class FailureRate {
  value = 0;
  #lastClient = -1;
  #run = 0;
  /** The latest answers of all clients, and the failures among them. */
  #answers = 0;
  #failures = 0;

  countEstablished(client: number, failed: boolean): void {
    this.#run = client === this.#lastClient ? this.#run + 1 : 1;
    this.#lastClient = client;
    if (this.#run <= LONGEST_RUN) this.value += ((failed ? 1 : 0) - this.value) / ANSWERS;
  }

  /** The rate is kept below that of all clients, so that it falls again on a service that has few established ones. */
  countAny(failed: boolean): void {
    if (failed) this.#failures++;
    if (++this.#answers < ANSWERS) return;
    this.value = Math.min(this.value, this.#failures / ANSWERS);
    this.#answers = this.#failures = 0;
  }
}
