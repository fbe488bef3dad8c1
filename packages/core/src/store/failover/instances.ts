import * as v from 'valibot';
import { crc32, crypto } from '../../runtime/platform.js';
import type { SyncedCollection } from '../sync/collection.js';
import type { Sync } from '../sync/sync.js';

const HEARTBEAT_EVERY_MS = 2000;
const LISTED_FOR_MS = 6000;
/**
 * An outage, or a store that restarts empty, loses every heartbeat. So an instance is still counted until its
 * heartbeat has been missing from this many polls.
 */
const MISSED_POLLS = 10;

/**
 * An instance's heartbeat, which lists its policies. A limit is shared only among the instances that have its policy.
 */
interface Member {
  readonly policies: readonly string[];
}

/**
 * This instance's part of a limit during an outage. Of `n` units it admits ⌊(n + `offset`) ÷ `instances`⌋. Each
 * instance has another `offset`, from 0 up to `instances` − 1, so the parts add up to exactly `n`.
 */
export interface Share {
  readonly instances: number;
  readonly offset: number;
}

/** Counts the instances that share a store, by a heartbeat that each writes to it. */
export class Instances {
  readonly id = crypto().randomUUID();
  readonly #given: number | undefined;
  readonly #ownPolicies: () => readonly string[];
  readonly #collection: SyncedCollection<Member>;
  readonly #others = new Map<string, { policies: ReadonlySet<string>; missedPolls: number | undefined }>();
  /** For each policy, how many instances have it, and how many of those have a lower id than this one. */
  readonly #ranks = new Map<string, { count: number; rank: number }>();
  #sentAt = Number.NEGATIVE_INFINITY;
  #sentPolicies: readonly string[] | undefined;
  #shouldAnnounce = true;

  /** `given` is the `instances` option. `ownPolicies` gives a new array whenever the policies have changed. */
  constructor(sync: Sync, given: number | undefined, ownPolicies: () => readonly string[]) {
    this.#given = given;
    this.#ownPolicies = ownPolicies;
    this.#collection = sync.announcedCollection<Member>(
      {
        name: 'instances',
        fields: { policies: v.array(v.string()) },
        pauseMs: 1000,
        pauseMsPerRecord: 25,
        outlivesRecords: true,
        onChange: (id, entry, _before, cause) => this.#updateMember(id, entry?.value, cause === 'announced'),
      },
      (entry) => {
        const shouldAnnounce = this.#shouldAnnounce || entry === undefined;
        this.#shouldAnnounce = false;
        return shouldAnnounce;
      },
    );
    sync.afterEachPoll((now, answered) => (answered ? this.#afterAnswer(now) : this.#afterFailure()));
  }

  /** How many instances have this policy, or share the store at all. This one is always among them. */
  count(policy?: string): number {
    return policy === undefined ? this.#others.size + 1 : this.#rankIn(policy).count;
  }

  /** `burst` is given for a bucket, whose rate has to be divided among the instances that have a part of it. */
  shareOf(policy: string, key: string, burst: number = Number.POSITIVE_INFINITY): Share {
    const { count, rank } = this.#rankIn(policy);
    // If the `instances` option differs from the count, the ranks cannot be trusted, so every share is rounded up.
    if (this.#given !== undefined && this.#given !== count)
      return { instances: this.#given, offset: this.#given - 1 };
    // The key's hash rotates the ranks, so that the remainder of the division goes to other instances for each client.
    const offset = count === 1 ? 0 : (rank + crc32(key)) % count;
    return burst < count && burst + offset >= count
      ? { instances: burst, offset: 0 }
      : { instances: count, offset };
  }

  /** Writes this instance's heartbeat. */
  join(now: number): void {
    const policies = this.#ownPolicies();
    this.#shouldAnnounce ||= policies !== this.#sentPolicies;
    this.#sentPolicies = policies;
    this.#sentAt = now;
    this.#collection.putLater(this.id, { policies }, LISTED_FOR_MS);
  }

  leave(): void {
    if (this.#sentPolicies !== undefined) this.#collection.removeLater(this.id);
    this.#sentPolicies = undefined;
  }

  #afterAnswer(now: number): void {
    if (now - this.#sentAt >= HEARTBEAT_EVERY_MS || this.#ownPolicies() !== this.#sentPolicies)
      this.join(now);
    for (const [id, other] of this.#others)
      if (other.missedPolls !== undefined && ++other.missedPolls >= MISSED_POLLS)
        this.#updateMember(id, undefined, true);
  }

  #afterFailure(): void {
    this.#sentPolicies &&= [];
    for (const other of this.#others.values()) other.missedPolls &&= 0;
  }

  #updateMember(id: string, member: Member | undefined, isCertain: boolean): void {
    if (id === this.id) return;
    const known = this.#others.get(id);
    if (member !== undefined)
      this.#others.set(id, { policies: new Set(member.policies), missedPolls: undefined });
    else if (isCertain) this.#others.delete(id);
    else if (known !== undefined) known.missedPolls ??= 0;
    this.#ranks.clear();
  }

  #rankIn(policy: string): { count: number; rank: number } {
    let ranking = this.#ranks.get(policy);
    if (ranking === undefined) {
      const others = [...this.#others].filter(([, { policies }]) => policies.has(policy));
      ranking = { count: others.length + 1, rank: others.filter(([id]) => id < this.id).length };
      this.#ranks.set(policy, ranking);
    }
    return ranking;
  }
}
