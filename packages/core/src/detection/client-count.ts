/** The clients in an hour that a past needs to be judged by at all, and to be sure that they were real visitors. */
const ENOUGH = 50;
const MANY = 500;
/** A number of clients counts for this long after an hour has had it. */
const LASTS_MINUTES = 1_440;
/** It counts only after this long, by when those clients' first requests have been learned. */
const SETTLES_MINUTES = 6;

/** Remembers since when the instance has had some number of clients in an hour, at least once a day. */
class Level {
  #sinceFirst = 0;
  #sinceLast = Number.POSITIVE_INFINITY;

  get holds(): boolean {
    return this.#sinceLast <= LASTS_MINUTES && this.#sinceFirst >= SETTLES_MINUTES;
  }

  nextMinute(isReached: boolean): void {
    this.#sinceLast = isReached ? 0 : this.#sinceLast + 1;
    this.#sinceFirst = this.#sinceLast <= LASTS_MINUTES ? this.#sinceFirst + 1 : 0;
  }
}

/**
 * Tells how many different clients the past has had. An instance on standby gets only health checks, and must not take
 * those for its usual traffic, or it would mark every browser once it is put to work.
 */
export class ClientCount {
  /** The first clients of this hour. */
  readonly #clients = new Set<number>();
  readonly #enough = new Level();
  readonly #many = new Level();

  get wereEnough(): boolean {
    return this.#enough.holds;
  }

  get wereMany(): boolean {
    return this.#many.holds;
  }

  count(client: number): void {
    if (this.#clients.size < MANY) this.#clients.add(client);
  }

  nextMinute(): void {
    this.#enough.nextMinute(this.#clients.size >= ENOUGH);
    this.#many.nextMinute(this.#clients.size >= MANY);
  }

  nextHour(): void {
    this.#clients.clear();
  }
}
