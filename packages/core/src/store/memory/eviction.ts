import { DAY_MS } from '../../config/duration.js';
import type { Check } from '../store.js';
import { MAX_WEIGHT, type Slots } from './slots.js';
import type { Footprint, Table, Tables } from './tables.js';

/**
 * A key's weight measures how much of its limit it has used. This is the weight at the full limit, and it is doubled
 * for a key that has been refused.
 */
const FULL_WEIGHT = Math.floor(MAX_WEIGHT / 2);
/** Keys of the lowest worth are evicted first. A counter is worth at most 4, a ban more, and a held permit the most. */
const BAN_WORTH = 5;
const PERMIT_WORTH = 7;

/** This share of a policy's keys is always open to eviction, so that a new key lives long enough to be counted. */
const EVICTABLE_SHARE = 1 / 16;
/** A policy may fall this share below the average. Otherwise equal policies would need a new sample for every key. */
const SLACK = 1 / 1024;
const SAMPLE_SIZE = 128;
const MAX_EVICTIONS_PER_SAMPLE = 256;
/** Stepping by a prime that is larger than any store visits every slot once, in a scattered order. */
const SAMPLE_STRIDE = 2_654_435_761;

/** How much of its limit an answered check's key has used. The square root keeps small shares apart in 12 bits. */
export function weightOf({ rule: { capacity }, room, waitMs }: Check): number {
  const weight = room <= 0 ? FULL_WEIGHT : (Math.sqrt(1 - room / capacity) * FULL_WEIGHT) | 0;
  return waitMs > 0 ? weight * 2 : weight;
}

/** The store's monotonic time, and the date. */
export interface Times {
  readonly now: number;
  readonly wall: number;
}

/** The time by which a table's keys expire. A date that has jumped ahead expires nothing, since it may come back. */
export function timeFor(table: Table, { now, wall }: Times): number {
  return table.onWallTime ? Math.min(now, wall) : now;
}

/** Which keys are being evicted, as the last sample decided. */
interface Selection {
  readonly measure: 'keys' | 'bytes';
  readonly footprint: Footprint;
  /** About the average size of all policies. Eviction from this policy stops once it is no larger than that. */
  readonly fairPart: number;
  maxWorth: number;
  evictionsLeft: number;
}

/**
 * Chooses what a full store forgets. It takes from the policy that holds the most. Within that policy it takes
 * the keys that are cheapest to forget, which have used the smallest share and have the least time left.
 */
export class Eviction {
  readonly #slots: Slots;
  readonly #tables: Tables;
  #selection: Selection | undefined;
  /**
   * The position of the search, which cycles through the slots as in the CLOCK algorithm. A new key takes the slot
   * just behind it, and so is not looked at for a whole cycle.
   */
  #hand = 0;

  constructor(slots: Slots, tables: Tables) {
    this.#slots = slots;
    this.#tables = tables;
  }

  /** The slot to free, in a store that holds too much by this measure. */
  next(measure: 'keys' | 'bytes', times: Times): number {
    const { end } = this.#slots;
    for (;;) {
      const last = this.#selection;
      const stillHolds =
        last?.measure === measure && last.evictionsLeft > 0 && last.footprint[measure] > last.fairPart;
      const selection = stillHolds ? last : this.#select(measure, times);
      this.#selection = selection;
      selection.evictionsLeft--;
      for (let left = end; left > 0; left--) {
        const slot = this.#hand;
        this.#hand = (slot + 1) % end;
        if (this.#worthOf(slot, selection, times) <= selection.maxWorth) return slot;
      }
      this.#selection = undefined;
    }
  }

  /** Estimates from a sample what the cheapest sixteenth of the largest policy's keys are worth. */
  #select(measure: 'keys' | 'bytes', times: Times): Selection {
    const footprints = this.#tables.bySize(measure);
    const average = footprints.reduce((sum, footprint) => sum + footprint[measure], 0) / footprints.length;
    const fairPart = average - Math.floor(average * SLACK);
    // In a store that has room for fewer keys than it has policies, the largest may have none stored yet.
    for (const footprint of footprints) {
      const selection = { measure, footprint, fairPart, maxWorth: 0, evictionsLeft: 0 };
      const sample = this.#sample(selection, times);
      if (sample.length === 0) continue;
      selection.maxWorth = sample[Math.ceil(sample.length * EVICTABLE_SHARE) - 1] as number;
      selection.evictionsLeft = Math.min((footprint.keys * EVICTABLE_SHARE) / 4, MAX_EVICTIONS_PER_SAMPLE);
      return selection;
    }
    throw new Error('A full store has no key to evict.');
  }

  /** What some of the selection's keys are worth, in ascending order. */
  #sample(selection: Selection, times: Times): number[] {
    const { end } = this.#slots;
    const sample: number[] = [];
    for (let left = end, slot = this.#hand; left > 0 && sample.length < SAMPLE_SIZE; left--) {
      slot = (slot + SAMPLE_STRIDE) % end;
      const worth = this.#worthOf(slot, selection, times);
      if (worth < Number.POSITIVE_INFINITY) sample.push(worth);
    }
    return sample.sort((a, b) => a - b);
  }

  /** What it would cost to forget a key. It is `Infinity` for a slot that this selection must not free. */
  #worthOf(slot: number, { measure, footprint }: Selection, times: Times): number {
    const slots = this.#slots;
    const table = this.#tables.at(slots.tableOf(slot));
    if (table?.footprint !== footprint || (measure === 'bytes' && slots.bytesOf(slot) === 0))
      return Number.POSITIVE_INFINITY;
    const now = timeFor(table, times);
    const leftMs = slots.expiryOf(slot) - now;
    if (leftMs <= 0) return 0;
    if (table.holdsPermits) return PERMIT_WORTH;
    if (slots.lockOf(slot) > now) return BAN_WORTH + leftMs / (leftMs + DAY_MS);
    return (slots.weightOf(slot) / FULL_WEIGHT) ** 2 * Math.min(leftMs / table.windowMs, 1);
  }
}
