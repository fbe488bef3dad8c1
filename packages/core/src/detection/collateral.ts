import { COMMON, isCommon, type Share } from './share.js';

/** A marked agent counts for at most this much more than its past shows. */
const MOST_UNSEEN = COMMON / 5;
/** The mean takes in this many agents without a past, so that one common agent that surges by chance blocks nothing. */
const PRESUMED_NEW = 4;

/**
 * A marked agent's lawful users are marked along with the attacker. This keeps their expected share of all requests
 * under `COMMON`, for all marked agents together.
 */
export class Collateral {
  #total = 0;
  /** The agent that has more requests than all other surging agents together, or the marked one that last had. */
  #leader: Share | undefined;
  /** The share that any other agent counts for, however rare it looks. */
  #least = 0;

  hasRoomFor(agent: Share): boolean {
    if (agent === this.#leader) return !isCommon(agent);
    return this.#total + Math.max(agent.exposure, this.#least) < COMMON;
  }

  /** Counts a marked agent. `unseen` is the share that it may have although its past does not show it. */
  add(agent: Share, unseen: number): void {
    if (agent !== this.#leader)
      this.#total += Math.max(agent.usual, this.#least) + Math.min(unseen, MOST_UNSEEN);
  }

  /**
   * Starts a new minute, in which the marked agents have to be added again. `surging` are the agents that are far busier
   * than usual, common or not.
   *
   * When an attacker borrows many agents, the ones that look rarest are mostly those whose users happened to stay away.
   * Each therefore counts for three times their mean. A leader is judged by its own past and has the first claim, so
   * that a few decoys cannot use up the room.
   */
  restart(surging: readonly Share[]): void {
    const sum = (of: (agent: Share) => number): number =>
      surging.reduce((total, agent) => total + of(agent), 0);
    const requests = sum(({ spread }) => spread);
    const leader = surging.find((agent) => agent.spread > requests / 2 && !isCommon(agent));
    if (leader !== undefined || !this.#leader?.marked) this.#leader = leader;
    const mean = sum(({ usual }) => Math.min(usual, COMMON)) / (surging.length + PRESUMED_NEW);
    this.#least = 3 * mean;
    this.#total = this.#leader?.usual ?? 0;
  }
}
