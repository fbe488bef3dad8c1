import * as v from 'valibot';
import { State } from '../../algorithms/state.js';
import { commit, expiresAt, Op, vetoes, weigh } from '../../algorithms/step.js';
import { HeadgateError } from '../../config/errors.js';
import { fields, validate, wholeNumber } from '../../config/validate.js';
import { type Clock, setTimer, systemClock, wallTime } from '../../runtime/clock.js';
import type { Check, LocalStore, ScanPage } from '../store.js';
import { Eviction, type Times, timeFor, weightOf } from './eviction.js';
import { KeyIndex } from './key-index.js';
import { hashInTable, PackedKey } from './packed-key.js';
import { bytesOfEntries, FIXED_BYTES, Slots } from './slots.js';
import { type Table, Tables } from './tables.js';

/** Options of {@link memoryStore}. */
export interface MemoryStoreOptions {
  /** The most keys that it holds, over all policies. Default 1,000,000. */
  maxKeys?: number;
  /** The most memory that it takes. Default 256 MiB, or 256 bytes for each of `maxKeys` if that is more. */
  maxBytes?: number;
}

const optionsSchema = fields({
  maxKeys: v.optional(wholeNumber(1, 16_000_000)),
  maxBytes: v.optional(wholeNumber(2 ** 20, 2 ** 36)),
});

const DEFAULT_MAX_KEYS = 1_000_000;
const DEFAULT_MAX_BYTES = 2 ** 28;
const SWEEP_GAP_MS = 250;
const SWEPT_PER_TICK = 10_000;
const SWEPT_PER_NEW_KEY = 2;
const SLOTS_PER_PAGE = 1000;
/** New keys get generations this far apart, because a reset adds 1 and must not reach one that the key has later. */
const GENERATION_STRIDE = 4099;

/** A key's state while a stack is being decided. The store reuses one for each position in a stack. */
class LoadedState extends State {
  /** The space that `table` belongs to. */
  space: Check['space'] | undefined = undefined;
  table: Table | undefined = undefined;
  /** The key's slot, or -1 if the store does not hold the key. */
  slot = -1;
  expiry = 0;
  /** The bytes that its entries took when it was loaded. */
  bytes = 0;
}

/** Keeps counters in this process. */
export class MemoryStore implements LocalStore {
  readonly kind = 'local';
  /** Is called when a quota's usage is evicted, since users may bill from that. */
  onQuotaEvicted: (() => void) | undefined;
  readonly #maxKeys: number;
  /** The heap that long keys and entries may take, beside the fixed part of every key. */
  readonly #maxHeapBytes: number;
  readonly #keepsBalances: boolean;
  readonly #key = new PackedKey();
  #heapBytes = 0;
  #states: LoadedState[] = [];
  #slots!: Slots;
  #index!: KeyIndex;
  #tables!: Tables;
  #eviction!: Eviction;
  #clock: Clock = systemClock;
  #generation = 0;
  #sweepHand = 0;
  /** When the next sweep begins, and the earliest expiry that the sweep under way has seen. */
  #sweepAt = Number.POSITIVE_INFINITY;
  #earliestExpiry = Number.POSITIVE_INFINITY;
  #cancelSweep: (() => void) | undefined;

  /** A `'copy'` of another store's keys may evict balances too. */
  constructor(
    { maxKeys = DEFAULT_MAX_KEYS, maxBytes }: MemoryStoreOptions = {},
    role: 'store' | 'copy' = 'store',
  ) {
    this.#keepsBalances = role === 'store';
    const bytes = maxBytes ?? Math.max(DEFAULT_MAX_BYTES, maxKeys * 256);
    this.#maxKeys = Math.min(maxKeys, Math.floor(bytes / 2 / FIXED_BYTES));
    this.#maxHeapBytes = bytes - this.#maxKeys * FIXED_BYTES;
    this.clear();
  }

  get size(): number {
    return this.#slots.size;
  }

  apply(stack: readonly Check[], clock: Clock, vetoed = false): void {
    const now = Math.floor(clock.now());
    const states = this.#states;
    while (states.length < stack.length) states.push(new LoadedState());
    let admitted = !vetoed;
    for (let at = 0; at < stack.length; at++) {
      const check = stack[at] as Check;
      const state = states[at] as LoadedState;
      state.now = check.rule.calendar === undefined ? now : wallTime(clock);
      this.#load(state, check);
      weigh(state, check);
      if (check.rule.windowMs === 0) this.#assertRoomForBalance(state, check);
      if (vetoes(check)) admitted = false;
    }
    let hasNewKeys = false;
    for (let at = 0; at < stack.length; at++) {
      const check = stack[at] as Check;
      const state = states[at] as LoadedState;
      commit(state, check, admitted);
      state.expiry = expiresAt(state, check.rule);
      if (state.slot < 0) hasNewKeys = true;
      else this.#update(state, check);
    }
    // New keys come last, because making room may free a slot that another check of this stack has loaded.
    if (hasNewKeys || this.#heapBytes > this.#maxHeapBytes) this.#insert(stack, clock, now);
  }

  *scan(space: string, clock: Clock): Iterable<ScanPage> {
    for (let from = 0; from < this.#slots.end; from += SLOTS_PER_PAGE) {
      const slots = this.#slots;
      const table = this.#tables.find(space);
      if (table === undefined) return;
      const states: [string, State][] = [];
      for (let slot = from; slot < Math.min(from + SLOTS_PER_PAGE, slots.end); slot++) {
        if (slots.tableOf(slot) !== table.number) continue;
        const state = new State();
        slots.load(slot, state);
        state.entries = state.entries?.slice();
        states.push([slots.keyOf(slot), state]);
      }
      yield { now: wallTime(clock), states };
    }
  }

  /** Lets `change` rewrite the state of an answered check's key. The check itself stays as it is. */
  rewrite<Answer extends Check>(
    check: Answer,
    clock: Clock,
    now: number,
    change: (state: State, check: Answer) => void,
  ): void {
    if (this.#states.length === 0) this.#states.push(new LoadedState());
    const state = this.#states[0] as LoadedState;
    state.now = check.rule.calendar === undefined ? now : wallTime(clock);
    this.#load(state, check);
    change(state, check);
    state.expiry = expiresAt(state, check.rule);
    if (state.slot >= 0) this.#update(state, check);
    if (state.slot < 0 || this.#heapBytes > this.#maxHeapBytes) this.#insert([check], clock, now);
  }

  /** Forgets one key's usage, or only its lock. */
  forget(key: Pick<Check, 'space' | 'key'>, what: 'usage' | 'ban'): void {
    const state = new LoadedState();
    this.#load(state, key);
    if (state.slot < 0) return;
    if (what === 'usage') this.#drop(state.slot);
    else this.#slots.setLock(state.slot, 0);
  }

  clear(): void {
    this.#slots = new Slots(this.#maxKeys);
    this.#index = new KeyIndex();
    this.#tables = new Tables(this.#keepsBalances);
    this.#eviction = new Eviction(this.#slots, this.#tables);
    this.#states = [];
    this.#heapBytes = 0;
    this.#sweepHand = 0;
    this.#sweepAt = Number.POSITIVE_INFINITY;
    this.#cancelSweep?.();
  }

  #load(state: LoadedState, { space, key: text }: Pick<Check, 'space' | 'key'>): void {
    // The same position of the previous stack nearly always had the same policy.
    if (state.space !== space || state.table === undefined || state.table.keys === 0) {
      state.space = space;
      state.table = this.#tables.find(space.id);
    }
    const table = state.table?.number;
    const key = this.#key.set(text);
    state.slot =
      table === undefined ? -1 : this.#index.find(hashInTable(key.hash, table), table, key, this.#slots);
    if (state.slot < 0) this.#begin(state);
    else this.#slots.load(state.slot, state);
    state.bytes = bytesOfEntries(state.entries);
  }

  /** Balances cannot be evicted, so they may take only half of the store. This throws before anything is written. */
  #assertRoomForBalance({ slot }: LoadedState, { rule, op }: Check): void {
    const isGrant = rule.algorithm.id === 'credit';
    const addsKey = slot < 0 && (isGrant || op === Op.Add || op === Op.Lock);
    const lacksKeys = addsKey && this.#tables.permanent('keys') + 2 > this.#maxKeys / 2;
    if (!lacksKeys && !(isGrant && this.#tables.permanent('bytes') > this.#maxHeapBytes / 2)) return;
    const fix = 'Raise its `maxKeys` or `maxBytes`, or keep balances in a database.';
    throw new HeadgateError('HEADGATE_STORE_FULL', `Balances fill half of the memory store. ${fix}`);
  }

  #begin(state: LoadedState): void {
    this.#generation = (this.#generation + GENERATION_STRIDE) % 2 ** 30;
    state.clear();
    state.generation = this.#generation;
    state.lockedUntil = 0;
  }

  /** Writes a state back to its slot. */
  #update(state: LoadedState, check: Check): void {
    const table = state.table as Table;
    // A peek leaves the eviction weight alone, since an operator may not have given the plan that sets the limit.
    const weight = check.op === Op.Peek ? this.#slots.weightOf(state.slot) : weightOf(check);
    this.#slots.save(state.slot, state, table.number, weight);
    const grownBy = bytesOfEntries(state.entries) - state.bytes;
    if (grownBy !== 0) this.#countBytes(table, grownBy);
    if (state.expiry <= state.now) this.#drop(state.slot);
  }

  #countBytes(table: Table, bytes: number): void {
    table.footprint.bytes += bytes;
    this.#heapBytes += bytes;
  }

  /** Stores the stack's new keys, and evicts whatever no longer fits. */
  #insert(stack: readonly Check[], clock: Clock, now: number): void {
    const slots = this.#slots;
    this.#clock = clock;
    let times: Times | undefined;
    for (let at = 0; at < stack.length; at++) {
      const check = stack[at] as Check;
      const state = this.#states[at] as LoadedState;
      if (state.slot >= 0 || state.expiry <= state.now) continue;
      times ??= { now, wall: wallTime(clock) };
      this.#sweep(SWEPT_PER_NEW_KEY, times);
      // The new key is counted before evicting, so that of two policies of equal size the growing one loses a key.
      const table = this.#tables.addKey(check);
      if (slots.size >= this.#maxKeys) this.#evict('keys', times);
      const slot = slots.take(this.#key.set(check.key));
      slots.save(slot, state, table.number, weightOf(check));
      this.#index.add(slots.hashOf(slot), slot);
      this.#countBytes(table, slots.bytesOf(slot));
      this.#earliestExpiry = Math.min(this.#earliestExpiry, state.expiry);
      if (state.expiry < this.#sweepAt - SWEEP_GAP_MS) this.#sweepLater(state.expiry, now);
    }
    while (this.#heapBytes > this.#maxHeapBytes)
      this.#evict('bytes', times ?? { now, wall: wallTime(clock) });
  }

  #evict(measure: 'keys' | 'bytes', times: Times): void {
    const slot = this.#eviction.next(measure, times);
    const isQuota = this.#tables.at(this.#slots.tableOf(slot))?.onWallTime;
    if (isQuota && this.#slots.expiryOf(slot) > times.wall) this.onQuotaEvicted?.();
    this.#drop(slot);
  }

  #drop(slot: number): void {
    const slots = this.#slots;
    const table = this.#tables.at(slots.tableOf(slot)) as Table;
    this.#countBytes(table, -slots.bytesOf(slot));
    this.#index.remove(slots.hashOf(slot), slot);
    this.#tables.removeKey(table);
    slots.release(slot);
  }

  /** Frees the expired keys among the next `count` slots. */
  #sweep(count: number, times: Times): void {
    const slots = this.#slots;
    for (let left = Math.min(count, slots.end); left > 0; left--) {
      const slot = this.#sweepHand < slots.end ? this.#sweepHand : 0;
      this.#sweepHand = slot + 1;
      const table = this.#tables.at(slots.tableOf(slot));
      if (table === undefined) continue;
      if (slots.expiryOf(slot) <= timeFor(table, times)) this.#drop(slot);
      else this.#earliestExpiry = Math.min(this.#earliestExpiry, slots.expiryOf(slot));
    }
  }

  /** Sweeps a part of the store. After a whole round it sleeps until the next key expires. */
  #sweepInBackground(sweptSoFar: number): void {
    const now = Math.floor(this.#clock.now());
    if (sweptSoFar === 0) this.#earliestExpiry = Number.POSITIVE_INFINITY;
    this.#sweep(SWEPT_PER_TICK, { now, wall: wallTime(this.#clock) });
    if (this.size === 0) this.clear();
    else if (sweptSoFar + SWEPT_PER_TICK < this.#slots.end)
      this.#sweepLater(now, now, sweptSoFar + SWEPT_PER_TICK);
    else this.#sweepLater(this.#earliestExpiry, now);
  }

  #sweepLater(at: number, now: number, sweptSoFar = 0): void {
    this.#sweepAt = at;
    this.#cancelSweep?.();
    if (at === Number.POSITIVE_INFINITY) return;
    const delayMs = Math.max(at - now, SWEEP_GAP_MS);
    this.#cancelSweep = MemoryStore.#setSweepTimer(new WeakRef(this), this.#clock, delayMs, sweptSoFar);
  }

  /** The timer keeps neither the process nor the store alive. */
  static #setSweepTimer(
    store: WeakRef<MemoryStore>,
    clock: Clock,
    delayMs: number,
    sweptSoFar: number,
  ): () => void {
    const sweep = (): void => {
      const alive = store.deref();
      if (alive !== undefined) alive.#sweepInBackground(sweptSoFar);
    };
    return setTimer(clock, sweep, delayMs, 'background');
  }
}

/**
 * Keeps counters in this process, and answers synchronously. This is the default store. When it is full, the
 * policy that holds the most gives up the keys that are cheapest to forget.
 *
 * @example
 * createLimiter({ policies, store: memoryStore({ maxKeys: 100_000 }) });
 */
export function memoryStore(options: MemoryStoreOptions = {}): LocalStore {
  validate(optionsSchema, options, 'options', 'HEADGATE_INVALID_OPTION');
  return new MemoryStore(options);
}
