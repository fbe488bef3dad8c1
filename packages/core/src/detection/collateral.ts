import type { Past } from './past.js';
import { COMMON, type Share } from './share.js';

/** A marked agent counts for at most this much more than its past shows. */
const MOST_UNSEEN = COMMON / 5;
/** This many agents that surge together are taken for a list that an attacker goes through. */
const LIST_LENGTH = 12;
/** A past can lack this many of an agent's requests, which are a few visits, by chance. */
const MISSED_REQUESTS = 200;

/** What the surging agents say about each other. */
interface Survey {
  /** The agent that has more requests than all the others together. */
  leader: Share | undefined;
  /** The share that each of the others counts for, however rare it looks. */
  least: number;
}

/**
 * A marked agent's lawful users are marked along with the attacker. This keeps their expected share of all requests
 * under `COMMON`, for all marked agents together. A leader needs no room, so that a few decoys cannot shield it.
 */
export class Collateral {
  /** How many agents are marked. */
  agents = 0;
  readonly #past: Past;
  readonly #surging: () => readonly Share[];
  #total = 0;
  /** It is kept until the next mark or minute, since an agent without room asks again with each request. */
  #survey: Survey | undefined;

  /** `surging` gives the agents that are far busier than usual, common or not. */
  constructor(past: Past, surging: () => readonly Share[]) {
    this.#past = past;
    this.#surging = surging;
  }

  hasRoomFor(agent: Share): boolean {
    this.#survey ??= this.#takeSurvey();
    const { leader, least } = this.#survey;
    return agent === leader || this.#total + Math.max(agent.exposure, least) < COMMON;
  }

  /** Counts a marked agent. `unseen` is the share that it may have although its past does not show it. */
  add(agent: Share, unseen: number): void {
    this.agents++;
    this.#total += agent.usual + Math.min(unseen, MOST_UNSEEN);
    this.#survey = undefined;
  }

  /** Starts a new minute, in which the marked agents have to be added again. */
  nextMinute(): void {
    this.agents = this.#total = 0;
    this.#survey = undefined;
  }

  /**
   * In a list of agents that real visitors use, those that look rarest are mostly the ones whose users happened to stay
   * away. Each therefore counts for five times the list's mean, as far as the past is short enough to have missed that.
   */
  #takeSurvey(): Survey {
    const surging = this.#surging();
    const requests = surging.reduce((sum, { spread }) => sum + spread, 0);
    const leader = surging.find(({ spread }) => spread > requests / 2);
    if (surging.length < LIST_LENGTH) return { leader, least: 0 };
    const mean = surging.reduce((sum, { usual }) => sum + usual, 0) / surging.length;
    return { leader, least: Math.min(5 * mean, MISSED_REQUESTS / this.#past.requests) };
  }
}
