import type { Version } from './agent-version.js';
import type { Past } from './past.js';

/** The usual share halves in a day, so that a browser or network of the daytime is still known in the morning. */
const HOURLY_FADE = 0.5 ** (1 / 24);
/** An agent or a network with this usual share is common. */
export const COMMON = 0.001;
/** A common network whose past has this many addresses is shared, as a mobile carrier's is. */
const SHARED_ADDRESSES = 20;

/** Estimates how many addresses have set these of 32 bits. It is rough, and stops at 133. */
function addressesIn(bits: number): number {
  let unset = 32;
  for (let rest = bits; rest !== 0; rest &= rest - 1) unset--;
  return Math.round(32 * Math.log(32 / Math.max(unset, 0.5)));
}

/**
 * Counts the requests of one agent or network in this minute and the two before it. A minute is learned only when it
 * leaves that window, so that an attack is marked before any of it has become the past.
 */
export class Share {
  /** The requests in the window. */
  recent = 0;
  /** Nothing is learned while this is true. */
  marked = false;
  /** Whether its table lists it as active. */
  isActive = false;
  /** Boyer and Moore's majority vote finds the address that sends most requests, and its lead over all others. */
  #leader = 0;
  #lead = 0;
  /** Each address sets one of 32 bits, for this minute, the two before it, and all of the past. */
  #bits = 0;
  #lastBits = 0;
  #bitsBefore = 0;
  #pastBits = 0;
  /** The addresses of the minutes that have been withheld from the past. */
  #withheldBits = 0;
  withheldMinutes = 0;
  #lastMinute = 0;
  #minuteBefore = 0;
  /** The requests of the past, each multiplied by the weight of its minute. */
  past = 0;
  /** The highest that its share of the past has been, slowly fading. */
  usual = 0;
  /** For an agent, the usual share of its earlier versions, once that has been worked out. */
  inherited: number | undefined = undefined;
  /** It is kept only for an agent that is common or has jumped. */
  version: Version | undefined = undefined;
  /** The key of its agent or network. */
  readonly key: number;

  constructor(key: number) {
    this.key = key;
  }

  count(address: number, requests: number): void {
    this.recent += requests;
    this.#bits |= 1 << address;
    this.#lead += address === this.#leader ? requests : -requests;
    if (this.#lead >= 0) return;
    this.#leader = address;
    this.#lead = -this.#lead;
  }

  /** The recent requests without the busiest address's lead, which makes an office behind one address count for little. */
  get spread(): number {
    return this.recent - this.#lead;
  }

  get addresses(): number {
    return addressesIn(this.#bits | this.#lastBits | this.#bitsBefore | this.#withheldBits);
  }

  /** Whether the last two minutes have brought an address that the oldest one did not have. */
  get hasNewAddresses(): boolean {
    return ((this.#bits | this.#lastBits) & ~this.#bitsBefore) !== 0;
  }

  get pastAddresses(): number {
    return addressesIn(this.#pastBits);
  }

  /** The share of lawful requests that a mark would hit. A past of one or two addresses counts for a tenth. */
  get exposure(): number {
    const second = this.#pastBits & (this.#pastBits - 1);
    return (second & (second - 1)) === 0 ? this.usual / 10 : this.usual;
  }

  /** Whether it has had no request in this minute. */
  get isIdle(): boolean {
    return this.#bits === 0;
  }

  /** The requests of the minute that leaves the window next. */
  get oldest(): number {
    return this.#minuteBefore;
  }

  /** Adds the oldest minute to the past. `past` must have learned that minute's total first. */
  learn(past: Past): void {
    this.#withheldBits = this.withheldMinutes = 0;
    if (this.marked) return;
    this.past += this.#minuteBefore * past.weight;
    this.usual = Math.max(this.usual, past.shareOf(this.past));
    this.#pastBits |= this.#bitsBefore;
  }

  /** Lets an hour pass, in which the weight of a minute has grown to `weight`. */
  fade(weight: number): void {
    this.past /= weight;
    if (!this.marked) this.usual *= HOURLY_FADE;
  }

  /** Does not learn the oldest minute, but goes on counting its addresses. */
  withhold(): void {
    this.#withheldBits |= this.#bitsBefore;
    this.withheldMinutes++;
  }

  nextMinute(): void {
    this.recent -= this.#minuteBefore;
    this.#minuteBefore = this.#lastMinute;
    this.#lastMinute = this.recent - this.#minuteBefore;
    this.#bitsBefore = this.#lastBits;
    this.#lastBits = this.#bits;
    this.#bits = 0;
    this.inherited = undefined;
    this.#lead = Math.min(this.#lead, this.recent);
  }
}

export function isCommon(share: Share | undefined): boolean {
  return share !== undefined && share.exposure >= COMMON;
}

export function isShared(network: Share | undefined): boolean {
  return network !== undefined && isCommon(network) && network.pastAddresses >= SHARED_ADDRESSES;
}
