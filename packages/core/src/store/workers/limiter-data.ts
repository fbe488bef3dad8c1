import { LruMap } from 'toad-cache';
import { encodeState } from '../../algorithms/state.js';
import { commit, isWeighed, Op, weigh } from '../../algorithms/step.js';
import type { Clock } from '../../runtime/clock.js';
import { crypto } from '../../runtime/platform.js';
import { MemoryStore } from '../memory/memory-store.js';
import { type Check, MAX_RECORDS, type ScanPage, type StoredRecord } from '../store.js';
import { type FrameReader, FrameWriter } from './frame.js';
import { type Kind, readKind, readState, ServedCheck, writeKind, writePage } from './protocol.js';

/** The texts of `claim` are kept in this collection. No caller's collection can have its name. */
const CLAIMS = '@claims';
/** A full collection drops this many records at once, because finding those that expire first means sorting it. */
const DROPPED_RECORDS = 1000;
const RECORDS_PER_FRAME = 1000;
const KEPT_SCANS = 64;

interface KeptRecord {
  readonly text: string;
  readonly endsAt: number;
}

class RecordList extends Map<string, KeptRecord> {
  /** It is made when it is read, and dropped at each change. */
  version: string | undefined;
}

/** Whether an answered check has changed its key in a way that the passing of time would not. */
export function hasChanged(check: Check): boolean {
  return check.charged > 0 || !isWeighed(check.op);
}

/** One limiter's keys and records, as the serving worker keeps them. It is its own clock, which each request sets. */
export class LimiterData implements Clock {
  time = 0;
  /** The date at which `time` was set. */
  timeSetAt = 0;
  #clears = 0;
  readonly #memory = new MemoryStore();
  /** The latest rule of each space. A snapshot needs it to tell when the space's keys expire. */
  readonly #kinds = new Map<string, Kind>();
  readonly #collections = new Map<string, RecordList>();
  readonly #scans = new LruMap<Iterator<ScanPage>>(KEPT_SCANS);

  constructor(onQuotaEvicted: () => void) {
    this.#memory.onQuotaEvicted = onQuotaEvicted;
  }

  now(): number {
    return this.time;
  }

  /** Whether its keys have all been swept, and its records have expired. */
  get isEmpty(): boolean {
    return (
      this.#memory.size === 0 && [...this.#collections.keys()].every((name) => this.list(name).length === 0)
    );
  }

  apply(stack: readonly Check[]): void {
    this.#memory.apply(stack, this);
    for (const check of stack) this.#noteKind(check);
  }

  /** Repeats what an answered check did to its key. It does not depend on the other keys of the check's stack. */
  replay(check: Check): void {
    this.#noteKind(check);
    const { op, generation } = check;
    // The generation is the one that was given out, so that receipts from before a takeover still match.
    this.#memory.rewrite(check, this, this.time, (state) => {
      state.generation = generation;
      const step = op === Op.Lease ? { ...check, op: Op.Take, cost: check.charged } : check;
      weigh(state, step);
      step.waitMs = 0;
      commit(state, step, true);
      state.generation = generation;
    });
  }

  probe(): void {}

  put(name: string, { id, text, ttlMs }: StoredRecord): void {
    const records = this.#collection(name);
    if (records.size >= MAX_RECORDS && !records.has(id)) {
      const byEnd = [...records].sort(([, a], [, b]) => a.endsAt - b.endsAt);
      for (const [first] of byEnd.slice(0, DROPPED_RECORDS)) records.delete(first);
    }
    records.set(id, { text, endsAt: this.time + ttlMs }).version = undefined;
  }

  remove(name: string, id: string): boolean {
    const records = this.#collection(name);
    const existed = this.#textOf(name, id) !== undefined;
    records.delete(id);
    records.version = undefined;
    return existed;
  }

  claim(record: StoredRecord): string {
    const text = this.#textOf(CLAIMS, record.id) ?? record.text;
    this.put(CLAIMS, { ...record, text });
    return text;
  }

  version(name: string): string {
    const records = this.#collection(name);
    records.version ??= crypto().randomUUID();
    return records.version;
  }

  list(name: string): StoredRecord[] {
    const records = this.#collection(name);
    for (const [id, { endsAt }] of records) if (endsAt <= this.time) records.delete(id);
    return [...records].map(([id, { text, endsAt }]) => ({ id, text, ttlMs: endsAt - this.time }));
  }

  /** Gives the next page of the listing with this id, with each state as text. `space` begins a listing. */
  scan(id: string, space: string | null): [now: number, states: string[][]] | undefined {
    const pages = space === null ? this.#scans.get(id) : this.#memory.scan(space, this)[Symbol.iterator]();
    if (pages === undefined) throw new Error('The listing was interrupted. Begin it again.');
    this.#scans.set(id, pages);
    const { done, value } = pages.next();
    return done ? undefined : [value.now, value.states.map(([key, state]) => [key, encodeState(state)])];
  }

  clear(): void {
    this.#clears++;
    this.#memory.clear();
    this.#kinds.clear();
    this.#collections.clear();
  }

  /** Gives everything as frames for `restore`, a page at a time. Requests may be served between two pages. */
  *snapshot(): Generator<FrameWriter> {
    const clears = this.#clears;
    for (const page of this.#pages()) {
      // Everything since a `clear` is in the journal already, and the pages that are left may be from before it.
      if (this.#clears !== clears) return;
      yield page;
    }
  }

  *#pages(): Generator<FrameWriter> {
    for (const [name, records] of this.#collections) {
      const ids = this.list(name).map(({ id }) => id);
      while (ids.length > 0) {
        const page = ids.splice(0, RECORDS_PER_FRAME).map((id) => [id, records.get(id)]);
        yield new FrameWriter().value(name).value(page);
      }
    }
    for (const [id, kind] of [...this.#kinds]) {
      for (const page of this.#memory.scan(id, this)) {
        const frame = new FrameWriter().value(null);
        writeKind(frame, this.#kinds.get(id) ?? kind);
        writePage(frame, page);
        yield frame;
      }
    }
  }

  restore(frame: FrameReader): void {
    const name = frame.value<string | null>();
    if (name !== null) {
      for (const [id, record] of frame.value<[string, KeptRecord | null][]>())
        if (record !== null) this.#collection(name).set(id, record);
      return;
    }
    const kind = readKind(frame);
    this.#kinds.set(kind.space.id, kind);
    while (frame.hasMore) {
      this.#memory.rewrite(
        new ServedCheck(kind, frame.string(), Op.Add, 0, 0),
        this,
        this.time,
        (state, check) => {
          readState(frame, state);
          // A full store evicts by how much room a key's last check left.
          check.room = kind.rule.algorithm.room(state, kind.rule);
        },
      );
    }
  }

  #noteKind({ space, rule }: Check): void {
    if (this.#kinds.get(space.id)?.rule !== rule) this.#kinds.set(space.id, { space, rule });
  }

  #collection(name: string): RecordList {
    const records = this.#collections.get(name) ?? new RecordList();
    this.#collections.set(name, records);
    return records;
  }

  #textOf(name: string, id: string): string | undefined {
    const record = this.#collection(name).get(id);
    return record !== undefined && record.endsAt > this.time ? record.text : undefined;
  }
}
