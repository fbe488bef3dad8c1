import { inheritedShare, type Version, versionOf } from './agent-version.js';
import { Collateral } from './collateral.js';
import type { Evidence } from './findings.js';
import { NOBODY } from './keys.js';
import { Past } from './past.js';
import { Sampler } from './sampler.js';
import { isCommon, Share } from './share.js';
import { ShareTable } from './share-table.js';
import { Turnover } from './turnover.js';

export type Group = 'agent' | 'network';

/** An agent or a network stands out at this many times the requests that its past predicts. */
const JUMP = 10;
/** It needs this share of all requests, and this many of them. */
const LEAST_SHARE = 0.002;
const LEAST_REQUESTS = 16;
/** Its past is taken to be at least this many requests, since a short past can miss a lawful visitor altogether. */
const UNSEEN_REQUESTS = 10;
/** It must come from this many addresses. */
const LEAST_ADDRESSES = { agent: 20, network: 13 };
/** Below this share of all requests, a few long visits can meet in one network or on one agent by chance. */
const BUSY_SHARE = 0.02;
/** An agent or a network with that share needs fewer addresses. */
const BUSY_ADDRESSES = { agent: 12, network: 8 };
/** Addresses add up for this many minutes beyond the window. Over a longer time, any new app would have enough. */
const MOST_WITHHELD_MINUTES = 3;
/** An agent is marked at this many times the usual share of its earlier versions, and stays so down to that many. */
const UPGRADE = { toMark: 2, toStay: 1.25 };
/** An agent surges when it has this many times the requests that its past predicts, from this many addresses. */
const SURGE = { jump: 2, addresses: 8 };
/** A wave takes this many addresses, plus this many for each request, plus this many times the usual number. */
const WAVE = { addresses: 10, perRequest: 0.00004, jump: 2 };

/** Compares each agent's and each network's share of the requests with its own past. */
export class Traffic {
  readonly agents = new ShareTable();
  readonly networks = new ShareTable();
  /** Requests with an agent that has been seen before. A flood of random agents therefore dilutes no share. */
  readonly total = new Share(NOBODY);
  /** Counts the addresses that began with two failures, less those that then succeeded. */
  readonly failedStarts = new Share(NOBODY);
  readonly sampler = new Sampler();
  readonly turnover = new Turnover();
  readonly past = new Past();
  readonly #collateral = new Collateral(this.past, () =>
    this.agents.active.filter((share) => this.#isSurging(share)),
  );

  /** The requests in the window that the past predicts. It does not fall when other traffic does. */
  #expected({ usual }: Share): number {
    return usual * Math.max(this.total.recent, this.past.rate * 3);
  }

  /** The share that an agent or a network may have although the past does not show it. */
  get #unseen(): number {
    return UNSEEN_REQUESTS / this.past.requests;
  }

  /** The requests in the window at which an agent or a network stands out. */
  #threshold(share: Share): number {
    const least = Math.max(LEAST_SHARE, JUMP * this.#unseen);
    return Math.max(LEAST_REQUESTS, least * this.total.recent, JUMP * this.#expected(share));
  }

  /** Counts requests whose agent has been seen before, and keeps a common agent's version for `#isUpgrade`. */
  countKnown(share: Share, agent: string | undefined, requests: number): void {
    this.total.recent += requests;
    if (share.isIdle && share.version === undefined && isCommon(share)) share.version = versionOf(agent);
  }

  hasJumped(share: Share, group: Group, agent: string | undefined): boolean {
    if (!this.#standsOut(share) || share.addresses < this.#leastAddresses(share, group)) return false;
    if (group === 'network') return true;
    share.version ??= versionOf(agent);
    return !this.#isUpgrade(share, UPGRADE.toMark) && this.#collateral.hasRoomFor(share);
  }

  /** Says whether it is not common, and has far more requests than its past predicts. */
  #standsOut(share: Share): boolean {
    return (
      share.spread >= Math.max(LEAST_REQUESTS, LEAST_SHARE * this.total.recent) &&
      this.past.isLongEnough &&
      this.past.clients.wereEnough &&
      !isCommon(share) &&
      share.spread >= this.#threshold(share)
    );
  }

  #isBusy(share: Share): boolean {
    return share.spread >= BUSY_SHARE * this.total.recent;
  }

  #leastAddresses(share: Share, group: Group): number {
    return (this.#isBusy(share) ? BUSY_ADDRESSES : LEAST_ADDRESSES)[group];
  }

  /**
   * Says whether it lacks only addresses to be marked, and keeps changing them. A scraper that holds each address for a
   * while would otherwise be learned as common before enough of them had been seen.
   */
  #isChangingAddresses(share: Share, group: Group): boolean {
    return (
      !share.marked &&
      share.withheldMinutes < MOST_WITHHELD_MINUTES &&
      share.hasNewAddresses &&
      this.#isBusy(share) &&
      this.#standsOut(share) &&
      share.addresses < this.#leastAddresses(share, group)
    );
  }

  mark(share: Share, group: Group): void {
    const table = group === 'agent' ? this.agents : this.networks;
    share.marked = true;
    table.marked.add(share.key);
    // An agent gets a slot only with its second request in the sample, so a sparse sample hides more of its past.
    const unseen = this.#unseen * Math.max(1, (2 * this.sampler.gap) / UNSEEN_REQUESTS);
    if (group === 'agent') this.#collateral.add(share, unseen);
  }

  /** Says whether earlier versions of this agent had enough users to account for its share. */
  #isUpgrade(share: Share, margin: number): boolean {
    share.inherited ??= inheritedShare(share.version as Version, this.agents.shares);
    return share.recent <= margin * share.inherited * this.total.recent;
  }

  /** Says whether far more addresses than usual have begun with two failures and not succeeded since. */
  get isWave(): boolean {
    const usual = WAVE.perRequest * this.total.recent + WAVE.jump * this.#expected(this.failedStarts);
    return this.past.isLongEnough && this.failedStarts.recent >= WAVE.addresses + usual;
  }

  evidence(share: Share | undefined): Evidence | undefined {
    if (!share?.marked) return undefined;
    return {
      kind: 'share',
      share: Math.min(1, share.recent / (this.total.recent || 1)),
      baseline: share.usual,
    };
  }

  /** Learns the oldest minute, and ends each mark whose requests have fallen to half of what would start it. */
  nextMinute(): void {
    const { total, failedStarts } = this;
    const hadTraffic = total.oldest > 0;
    if (hadTraffic) this.past.learn(total.oldest, (weight) => this.#fade(weight));
    const advance = (share: Share, group?: Group): void => {
      if (group !== undefined && this.#isChangingAddresses(share, group)) share.withhold();
      else if (hadTraffic) share.learn(this.past);
      share.marked &&= this.#staysMarked(share, group);
      if (share.marked && group !== undefined) this.mark(share, group);
      share.nextMinute();
    };
    this.#collateral.nextMinute();
    failedStarts.marked = this.isWave;
    advance(failedStarts);
    this.agents.nextMinute((share) => advance(share, 'agent'));
    this.networks.nextMinute((share) => advance(share, 'network'));
    total.nextMinute();
    this.sampler.nextMinute();
    this.turnover.nextMinute(this.past.clients.wereMany, this.#collateral.agents);
  }

  #isSurging(share: Share): boolean {
    return (
      share.spread >= Math.max(SURGE.addresses, SURGE.jump * this.#expected(share)) &&
      share.addresses >= SURGE.addresses
    );
  }

  /** The users of earlier versions must not keep up the mark of an agent that an attacker sent before they came. */
  #staysMarked(share: Share, group: Group | undefined): boolean {
    if (share.spread < this.#threshold(share) / 2) return false;
    return group !== 'agent' || !this.#isUpgrade(share, UPGRADE.toStay);
  }

  #fade(weight: number): void {
    for (const share of [this.failedStarts, ...this.agents.shares, ...this.networks.shares])
      share?.fade(weight);
  }
}
