import type { Evidence } from './findings.js';
import { cutAgent } from './keys.js';
import { LEARNING_MINUTES, PAST_MINUTES, Share, ShareTable } from './share.js';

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
/** A network with that share needs only this many addresses. */
const BUSY_NETWORK_ADDRESSES = 8;
/** An agent or network with this usual share is common. All marked agents together stay below it too. */
const COMMON = 0.001;
/** A common network whose past has this many addresses is shared, as a mobile carrier's is. */
const SHARED_ADDRESSES = 20;
/** About this many requests of a minute are counted, as a random sample, but no fewer than one in `sparsest`. */
const SAMPLE = { perMinute: 2_000, sparsest: 64 };
/** A wave takes this many addresses, plus this many for each request, plus this many times the usual number. */
const WAVE = { addresses: 10, perRequest: 0.00004, jump: 2 };

function versionOf(agent: string | undefined): NonNullable<Share['version']> {
  const text = cutAgent(agent);
  return {
    name: text.split(/\d[\d._]*/).join('0'),
    numbers: (text.match(/\d+/g) ?? []).slice(0, 16).map(Number),
  };
}

function isLater(numbers: number[], others: number[]): boolean {
  const at = numbers.findIndex((number, index) => number !== others[index]);
  return at >= 0 && (numbers[at] as number) > (others[at] ?? -1);
}

export function isCommon(share: Share | undefined): boolean {
  return share !== undefined && share.exposure >= COMMON;
}

export function isShared(network: Share | undefined): boolean {
  return network !== undefined && isCommon(network) && network.pastAddresses >= SHARED_ADDRESSES;
}

/** Compares each agent's and each network's share of the requests with its own past. */
export class Traffic {
  readonly agents = new ShareTable();
  readonly networks = new ShareTable();
  /** Requests with an agent that has been seen before. A flood of random agents therefore dilutes no share. */
  readonly total = new Share();
  /** Counts the addresses that began with two failures, less those that then succeeded. */
  readonly failedStarts = new Share();
  /** All requests of this minute, and of the one before it. */
  #requests = 0;
  #requestsBefore = 0;
  /** The requests until the next one in the sample, and the mean gap from which that number was drawn. */
  #untilSample = 1;
  #gap = 1;
  #minutesLearned = 0;
  /** The share of lawful requests that the marked agents may hit together. */
  #exposure = 0;

  /** The requests in the window that the past predicts. It does not fall when other traffic does. */
  #expected({ usual, rate }: Share): number {
    return Math.max(usual * this.total.recent, rate * 3);
  }

  /** The share that an agent or a network may have although the past does not show it. */
  get #unseen(): number {
    return UNSEEN_REQUESTS / (this.total.rate * Math.min(this.#minutesLearned, PAST_MINUTES));
  }

  /** The requests in the window at which an agent or a network stands out. */
  #threshold(share: Share): number {
    const least = Math.max(LEAST_SHARE, JUMP * this.#unseen);
    return Math.max(LEAST_REQUESTS, least * this.total.recent, JUMP * this.#expected(share));
  }

  /** Returns the number of requests that the next one stands for, which is 0 if it is not in the sample. */
  sample(): number {
    if (--this.#untilSample > 0) return 0;
    const requests = this.#gap;
    this.#requests += requests;
    const perMinute = Math.max(this.#requests, this.#requestsBefore);
    const oneIn = Math.min(SAMPLE.sparsest, Math.ceil(perMinute / SAMPLE.perMinute));
    // The gaps are random, so that a client cannot time its requests to fall into them.
    this.#untilSample = 1 + Math.floor(Math.random() * (2 * oneIn - 1));
    this.#gap = oneIn;
    return requests;
  }

  /** Counts requests whose agent has been seen before, and keeps a common agent's version for `#isUpgrade`. */
  countKnown(share: Share, agent: string | undefined, requests: number): void {
    this.total.recent += requests;
    if (share.isIdle && share.version === undefined && isCommon(share)) share.version = versionOf(agent);
  }

  hasJumped(share: Share, group: Group, agent: string | undefined): boolean {
    return (
      this.#standsOut(share, group) &&
      share.addresses >= this.#leastAddresses(share, group) &&
      !(group === 'agent' && this.#isUpgrade(share, agent))
    );
  }

  /** Says whether it is not common, and has far more requests than its past predicts. */
  #standsOut(share: Share, group: Group): boolean {
    return (
      share.spread >= Math.max(LEAST_REQUESTS, LEAST_SHARE * this.total.recent) &&
      this.#minutesLearned >= LEARNING_MINUTES &&
      share.exposure + (group === 'agent' ? this.#exposure : 0) < COMMON &&
      share.spread >= this.#threshold(share)
    );
  }

  #isBusy(share: Share): boolean {
    return share.spread >= BUSY_SHARE * this.total.recent;
  }

  #leastAddresses(share: Share, group: Group): number {
    return group === 'network' && this.#isBusy(share) ? BUSY_NETWORK_ADDRESSES : LEAST_ADDRESSES[group];
  }

  /**
   * Says whether it lacks only addresses to be marked, and keeps changing them. A scraper that holds each address for a
   * while would otherwise be learned as common before enough of them had been seen.
   */
  #isChangingAddresses(share: Share, group: Group): boolean {
    return (
      !share.marked &&
      share.hasNewAddresses &&
      this.#isBusy(share) &&
      this.#standsOut(share, group) &&
      share.addresses < this.#leastAddresses(share, group)
    );
  }

  mark(share: Share, group: Group, key: number): void {
    const table = group === 'agent' ? this.agents : this.networks;
    share.marked = true;
    table.marked.add(key);
    // An agent gets a slot only with its second request in the sample, so a sparse sample hides more of its past.
    const unseen = this.#unseen * Math.max(1, (2 * this.#gap) / UNSEEN_REQUESTS);
    if (group === 'agent') this.#exposure += share.usual + Math.min(unseen, COMMON / 5);
  }

  /** Says whether earlier versions of this agent had enough users to account for its share. */
  #isUpgrade(share: Share, agent: string | undefined): boolean {
    if (share.inherited === undefined) {
      const { name, numbers } = versionOf(agent);
      share.inherited = 0;
      for (const other of this.agents.shares)
        if (other?.version?.name === name && isLater(numbers, other.version.numbers))
          share.inherited += other.usual;
    }
    return share.recent <= 2 * share.inherited * this.total.recent;
  }

  /** Says whether far more addresses than usual have begun with two failures and not succeeded since. */
  get isWave(): boolean {
    const usual = WAVE.perRequest * this.total.recent + WAVE.jump * this.#expected(this.failedStarts);
    return this.#minutesLearned >= LEARNING_MINUTES && this.failedStarts.recent >= WAVE.addresses + usual;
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
    if (hadTraffic) total.learn(total, ++this.#minutesLearned);
    const advance = (share: Share, group?: Group, key = 0): void => {
      if (group !== undefined && this.#isChangingAddresses(share, group)) share.withhold();
      else if (hadTraffic) share.learn(total, this.#minutesLearned);
      share.marked &&= share.spread >= this.#threshold(share) / 2;
      if (share.marked && group !== undefined) this.mark(share, group, key);
      share.nextMinute();
    };
    this.#exposure = 0;
    failedStarts.marked = this.isWave;
    advance(failedStarts);
    this.agents.nextMinute((share, key) => advance(share, 'agent', key));
    this.networks.nextMinute((share, key) => advance(share, 'network', key));
    total.nextMinute();
    this.#requestsBefore = this.#requests;
    this.#requests = 0;
  }
}
