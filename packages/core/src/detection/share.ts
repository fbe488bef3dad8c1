import { KeyFilter } from './key-filter.js';

/** The past is an average over about this many minutes. */
export const PAST_MINUTES = 30;
/** The usual share halves in a day, so that a browser or network of the daytime is still known in the morning. */
const DAILY_FADE = 0.5 ** (1 / 1_440);
/** Shares are judged after this many minutes of traffic have been learned. */
export const LEARNING_MINUTES = 15;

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
  #lastMinute = 0;
  #minuteBefore = 0;
  /** The average requests in a minute of the past. */
  rate = 0;
  /** The highest that its share of the past has been, slowly fading. */
  usual = 0;
  /** For an agent, the usual share of its earlier versions, once that has been worked out. */
  inherited: number | undefined = undefined;
  /** For a common agent, its text with the numbers taken out, and those numbers. */
  version: { name: string; numbers: number[] } | undefined = undefined;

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

  /** Learns the oldest minute, which is the `nth` to be learned. `total` must have learned it first. */
  learn(total: Share, nth: number): void {
    this.#withheldBits = 0;
    if (this.marked) return;
    this.rate += (this.#minuteBefore - this.rate) / Math.min(nth, PAST_MINUTES);
    this.usual = Math.max(this.rate / total.rate, nth > LEARNING_MINUTES ? this.usual * DAILY_FADE : 0);
    this.#pastBits |= this.#bitsBefore;
    this.inherited = undefined;
  }

  /** Does not learn the oldest minute, but goes on counting its addresses. */
  withhold(): void {
    this.#withheldBits |= this.#bitsBefore;
  }

  nextMinute(): void {
    this.recent -= this.#minuteBefore;
    this.#minuteBefore = this.#lastMinute;
    this.#lastMinute = this.recent - this.#minuteBefore;
    this.#bitsBefore = this.#lastBits;
    this.#lastBits = this.#bits;
    this.#bits = 0;
    this.#lead = Math.min(this.#lead, this.recent);
  }
}

const SLOTS = 4_096;
const WAYS = 8;

/** Holds the shares of the busiest keys. Each key can be in one of eight slots. */
export class ShareTable {
  readonly shares = new Array<Share | undefined>(SLOTS).fill(undefined);
  readonly #keys = new Int32Array(SLOTS);
  /** The last key without a slot that was seen in each place. */
  readonly #seen = new Int32Array(SLOTS);
  /** The keys whose share is marked. A request outside the sample asks only these. */
  readonly marked = new KeyFilter(2 ** 11);

  find(key: number): Share | undefined {
    const first = key & (SLOTS - WAYS);
    for (let slot = first; slot < first + WAYS; slot++)
      if (this.#keys[slot] === key) return this.shares[slot];
    return undefined;
  }

  /**
   * Gives a key that has been seen before the slot with the fewest requests, and the more that slot has, the less often.
   * A key that keeps coming soon gets in, and a flood of keys that come once pushes out nothing.
   */
  admit(key: number, requests: number, total: number): Share | undefined {
    if (this.#seen[key & (SLOTS - 1)] !== key) {
      this.#seen[key & (SLOTS - 1)] = key;
      return undefined;
    }
    const first = key & (SLOTS - WAYS);
    let lightest = first;
    let least = Number.POSITIVE_INFINITY;
    for (let slot = first; slot < first + WAYS && least > 0; slot++) {
      const share = this.shares[slot];
      const weight = share === undefined ? 0 : share.recent + share.usual * total;
      if (share?.marked || weight >= least) continue;
      lightest = slot;
      least = weight;
    }
    if (Math.random() * least >= requests) return undefined;
    this.#keys[lightest] = key;
    this.shares[lightest] = new Share();
    return this.shares[lightest];
  }

  /** Lets each share move on by a minute. `advance` has to mark again those that stay marked. */
  nextMinute(advance: (share: Share, key: number) => void): void {
    this.marked.clear();
    this.shares.forEach((share, slot) => {
      if (share !== undefined) advance(share, this.#keys[slot] as number);
    });
  }
}
