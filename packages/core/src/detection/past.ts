/** The past is an average over about this many minutes. */
const PAST_MINUTES = 30;
/** Shares are judged after this many minutes of traffic have been learned. */
export const LEARNING_MINUTES = 15;
/**
 * A past says nothing about real visitors unless it has had this many clients within an hour, on its last day. An
 * instance on standby gets only health checks, and would otherwise mark every browser once it is put to work.
 */
const VARIED = { clients: 50, lastsMinutes: 1_440, settlesMinutes: 6 };

/**
 * The requests of all agents in the past. Each minute has more weight than the one before, which lets the past of every
 * share fade without touching it.
 */
export class Past {
  /** The weight of the latest minute. */
  weight = 1;
  /** The average requests in a minute. */
  rate = 0;
  #weighted = 0;
  #minutes = 0;
  /** The first clients of this hour. */
  readonly #clients = new Set<number>();
  /** The minutes at which the traffic became varied, and at which it last was. */
  #variedSince = 0;
  #variedAt = Number.NEGATIVE_INFINITY;

  get isLongEnough(): boolean {
    return this.#minutes >= LEARNING_MINUTES;
  }

  /** Whether agents and networks can be judged by it. The first minutes of varied traffic have to be learned before. */
  get isRepresentative(): boolean {
    return this.isLongEnough && this.#wasVaried && this.#minutes - this.#variedSince >= VARIED.settlesMinutes;
  }

  get #wasVaried(): boolean {
    return this.#minutes - this.#variedAt <= VARIED.lastsMinutes;
  }

  countClient(key: number): void {
    if (this.#clients.size < VARIED.clients) this.#clients.add(key);
  }

  /** About how many requests it stands for. */
  get requests(): number {
    return this.rate * Math.min(this.#minutes, PAST_MINUTES);
  }

  /** Gives the share that these weighted requests have. It is lowered while the past is too short to be judged by. */
  shareOf(weighted: number): number {
    return (weighted / this.#weighted) * Math.min(1, this.#minutes / LEARNING_MINUTES);
  }

  /** Adds a minute. Once an hour the weight goes back to 1, and `onHour` is given the weight that it had reached. */
  learn(requests: number, onHour: (weight: number) => void): void {
    if (this.#clients.size === VARIED.clients) {
      if (!this.#wasVaried) this.#variedSince = this.#minutes;
      this.#variedAt = this.#minutes;
    }
    if (++this.#minutes % 60 === 0) {
      this.#clients.clear();
      onHour(this.weight);
      this.#weighted /= this.weight;
      this.weight = 1;
    }
    this.weight /= 1 - 1 / PAST_MINUTES;
    this.#weighted += requests * this.weight;
    this.rate += (requests - this.rate) / Math.min(this.#minutes, PAST_MINUTES);
  }
}
