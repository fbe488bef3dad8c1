/** The database's time, as its replies have shown it. Every argument but `serverNow` is from `performance.now()`. */
export class ServerClock {
  /** The database's time less `performance.now()`. It errs early, so no deadline runs long. */
  #offset = Number.NEGATIVE_INFINITY;

  /** Gives the database's time in whole epoch milliseconds. */
  at(localNow: number): number {
    return Math.floor(localNow + this.#offset);
  }

  /** Learns from a reply in which the database gave its time. */
  learn(serverNow: number, sentAt: number, receivedAt: number): void {
    // A reply that was read late gives too low an offset, so the highest is kept until the clock is seen to go back.
    const wasSetBack = sentAt + this.#offset > serverNow + 1;
    this.#offset = Math.max(serverNow - receivedAt, wasSetBack ? Number.NEGATIVE_INFINITY : this.#offset);
  }
}
