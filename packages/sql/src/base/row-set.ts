import type { Clock } from 'headgate';
import type { State } from 'headgate/store';
import { encodeCounter } from './counter-text.js';
import type { Row, RowWrite } from './driver.js';
import type { RowAddress } from './row-ids.js';

/** The `expiresAt` and `deleteAt` of a row that never expires. */
const NEVER = Number.MAX_SAFE_INTEGER;
/** A row is kept at least this long after it expires, for a transaction that read the clock a moment earlier. */
const GRACE_MS = 5000;
/** `deleteAt` is set later than needed by the row's lifetime, within these bounds, so that most writes leave it alone. */
const MIN_SLACK_MS = 10_000;
const MAX_SLACK_MS = 3_600_000;
/** A test's clock may stand still while the database's runs on. */
const TEST_CLOCK_GRACE_MS = 600_000;

/** One row while a transaction works on it. */
export class Slot {
  readonly address: RowAddress;
  /** The row as it was read. */
  row: Row | undefined = undefined;
  /** The content, or `undefined` if the row is absent or has expired. */
  text: string | undefined = undefined;
  /** A counter's decoded content. Once it is set it takes the place of `text`. */
  state: State | undefined = undefined;
  /** When the content expires. It is `undefined` unless the content is to be written. */
  expiresAt: number | undefined = undefined;

  constructor(address: RowAddress) {
    this.address = address;
  }

  write(text: string, expiresAt: number): void {
    this.text = text;
    this.expiresAt = expiresAt;
  }
}

/** The rows of one transaction. */
export class RowSet {
  readonly ids: string[] = [];
  /** The time that the transaction goes by. */
  now = 0;
  /** The database's time, which differs from `now` only under a test's clock. */
  databaseNow = 0;
  /** The slots, in the order of `ids`. */
  readonly #slots: Slot[] = [];
  /** It is made for the second row, which saves a lone decision the cost of a `Map`. */
  #slotsById: Map<string, Slot> | undefined;
  readonly #clock: Clock | undefined;

  constructor(clock: Clock | undefined) {
    this.#clock = clock;
  }

  has(id: string): boolean {
    return this.#slotsById?.has(id) ?? this.ids[0] === id;
  }

  /** Adds a row to those that the transaction reads, unless it is among them. */
  slotFor(address: RowAddress): Slot {
    const first = this.#slots[0];
    if (first !== undefined) this.#slotsById ??= new Map<string, Slot>().set(first.address.id, first);
    let slot = this.#slotsById?.get(address.id);
    if (slot === undefined) {
      slot = new Slot(address);
      this.#slotsById?.set(address.id, slot);
      this.#slots.push(slot);
      this.ids.push(address.id);
    }
    return slot;
  }

  /** Fills the slots from the rows that were read, and discards any earlier changes. */
  load(rows: readonly Row[], databaseNow: number): void {
    this.databaseNow = databaseNow;
    this.now = timeBy(this.#clock, databaseNow);
    for (const slot of this.#slots) slot.row = slot.text = slot.state = slot.expiresAt = undefined;
    for (const row of rows) {
      const slot = (this.#slotsById?.get(row.id) ?? this.#slots[0]) as Slot;
      slot.row = row;
      if (row.expiresAt <= this.now) continue;
      slot.text = row.value.slice(slot.address.valuePrefix.length);
      // The transaction changes the state in place and may then fail, so the row gives it up.
      slot.state = row.state;
      if (slot.state !== undefined) row.state = undefined;
    }
  }

  /** The rows that have changed. */
  writes(): RowWrite[] {
    const writes: RowWrite[] = [];
    for (const slot of this.#slots) {
      const write = this.writeOf(slot);
      if (write !== undefined) writes.push(write);
    }
    return writes;
  }

  /** The slot's new row, if it has changed. */
  writeOf({ address, row, text, state, expiresAt: end }: Slot): RowWrite | undefined {
    if (end === undefined) return undefined;
    // An empty state needs no row, so a flood of refused requests writes nothing.
    if (end <= this.now && (row === undefined || row.expiresAt <= this.now)) return undefined;
    const value = address.valuePrefix + (state === undefined ? text : encodeCounter(state));
    const expiresAt = Math.min(Math.ceil(end), NEVER);
    if (row?.expiresAt === expiresAt && row.value === value) return undefined;
    return {
      id: address.id,
      value,
      expiresAt,
      deleteAt: this.#deleteAt(expiresAt, row),
      previous: row,
      state,
    };
  }

  #deleteAt(expiresAt: number, row: Row | undefined): number {
    if (expiresAt === NEVER) return NEVER;
    const lifeMs = Math.max(expiresAt - this.now, 0);
    const earliest = this.databaseNow + lifeMs + (this.#clock ? TEST_CLOCK_GRACE_MS : GRACE_MS);
    const slackMs = Math.min(Math.max(lifeMs, MIN_SLACK_MS), MAX_SLACK_MS);
    const isStillRight =
      row !== undefined && row.deleteAt >= earliest && row.deleteAt <= earliest + MAX_SLACK_MS;
    return isStillRight ? row.deleteAt : earliest + slackMs;
  }
}

/** The database's time, or that of a test's clock if there is one. */
export function timeBy(clock: Clock | undefined, databaseNow: number): number {
  return clock === undefined ? databaseNow : Math.floor(clock.now());
}
