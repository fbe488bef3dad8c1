import { ClientCount } from './client-count.js';

/** The past is an average over about this many minutes. */
export const PAST_MINUTES = 30;
/** Shares are judged after this many minutes of traffic have been learned. */
export const LEARNING_MINUTES = 15;

/**
 * The requests of all agents in the past. Each minute has more weight than the one before, which lets the past of every
 * share fade without touching it.
 */
export class Past {
  readonly clients = new ClientCount();
  /** The weight of the latest minute. */
  weight = 1;
  /** The average requests in a minute. */
  rate = 0;
  #weighted = 0;
  #minutes = 0;

  get isLongEnough(): boolean {
    return this.#minutes >= LEARNING_MINUTES;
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
    this.clients.nextMinute();
    if (++this.#minutes % 60 === 0) {
      this.clients.nextHour();
      onHour(this.weight);
      this.#weighted /= this.weight;
      this.weight = 1;
    }
    this.weight /= 1 - 1 / PAST_MINUTES;
    this.#weighted += requests * this.weight;
    this.rate += (requests - this.rate) / Math.min(this.#minutes, PAST_MINUTES);
  }
}
