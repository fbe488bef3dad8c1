import { PAST_MINUTES } from './past.js';

/** With fewer unmarked requests a minute than this, they can pause by chance. */
const LEAST_USUAL = 100;

/**
 * Notices when an instance has got other clients than its past describes. An attack adds marked requests and leaves the
 * others as they were. A change has to last for two minutes in a row.
 */
export class Turnover {
  isComplete = false;
  /** The requests of this minute whose agent has been seen before. */
  #marked = 0;
  #unmarked = 0;
  #usualMarked = 0;
  #usualUnmarked = 0;
  #minutes = 0;
  #hadChanged = false;

  count(isMarked: boolean, requests: number): void {
    if (isMarked) this.#marked += requests;
    else this.#unmarked += requests;
  }

  nextMinute(hadManyClients: boolean, markedAgents: number): void {
    const hasChanged = this.#isReplaced || (!hadManyClients && this.#isPutToWork(markedAgents));
    this.isComplete = hasChanged && this.#hadChanged;
    this.#hadChanged = hasChanged;
    const minutes = Math.min(++this.#minutes, PAST_MINUTES);
    this.#usualMarked += (this.#marked - this.#usualMarked) / minutes;
    this.#usualUnmarked += (this.#unmarked - this.#usualUnmarked) / minutes;
    this.#marked = this.#unmarked = 0;
  }

  /** Marked requests have taken the place of the others, as when all requests get a CDN's addresses or its agent. */
  get #isReplaced(): boolean {
    const usual = this.#usualUnmarked;
    return (
      usual >= LEAST_USUAL && this.#unmarked < usual / 10 && this.#marked - this.#usualMarked > usual / 2
    );
  }

  /** Real visitors follow a time of probes. They bring several new agents, of which only the commonest may be marked. */
  #isPutToWork(markedAgents: number): boolean {
    const areMarksNew = markedAgents > 0 && this.#marked > 4 * this.#usualMarked;
    return areMarksNew && (markedAgents >= 3 || this.#unmarked > 2.5 * this.#usualUnmarked);
  }
}
