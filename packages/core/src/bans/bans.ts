import * as v from 'valibot';
import { expiringCounter } from '../algorithms/expiring-counter.js';
import { slidingLog } from '../algorithms/sliding-window.js';
import { Op } from '../algorithms/step.js';
import { inWords } from '../config/duration.js';
import { type Ban, clientOf, type Events } from '../events/events.js';
import type { CompiledBan } from '../policy/compile.js';
import { type Clock, wallTime } from '../runtime/clock.js';
import { andThen, type MaybePromise, whenAll } from '../runtime/maybe-promise.js';
import type { StoreAccess } from '../store/access.js';
import { isClientsOwnRefusal } from '../store/answer.js';
import { answersTo, PolicyCheck } from '../store/check.js';
import { idOf, type KeyRef, parseId } from '../store/keyed-map.js';
import { onSideCounter, sideKey } from '../store/side-counter.js';
import type { Cause, Entry, SyncedCollection } from '../store/sync/collection.js';

/** These letters mark the stored keys of a client's strikes (its recent refusals) and of the count of its bans. */
const STRIKES = 's';
const BAN_COUNT = 'l';

export const storedBan = {
  policy: v.string(),
  key: v.string(),
  identity: v.record(v.string(), v.string()),
  reason: v.string(),
  forMs: v.number(),
  until: v.number(),
};

/** Makes a check on the log of a key's strikes. The strike that fills the log causes a ban. */
function onStrikes(check: PolicyCheck, ban: CompiledBan, op: Op, cost: number): PolicyCheck {
  const counter = {
    family: STRIKES,
    algorithm: slidingLog,
    limit: ban.after,
    windowMs: ban.withinMs,
    calendar: undefined,
  };
  return onSideCounter(check, counter, op, cost);
}

/** A check on the count of a key's bans. A charge keeps that count for `keptMs`. */
function onBanCount(check: PolicyCheck, ban: CompiledBan, keptMs: number, op: Op, cost: number): PolicyCheck {
  const limit = ban.ladderMs.length;
  const counter = {
    family: BAN_COUNT,
    algorithm: expiringCounter,
    limit,
    windowMs: keptMs,
    calendar: undefined,
  };
  return onSideCounter(check, counter, op, cost);
}

/** Makes the checks that lock a key. Its strikes are locked too, so that concurrent refusals cause no second ban. */
function locksFor(check: PolicyCheck, forMs: number): PolicyCheck[] {
  const { ban } = check.rule.policy;
  const lock = new PolicyCheck(check, check.rule, Op.Lock, forMs);
  return ban ? [lock, onStrikes(check, ban, Op.Lock, forMs)] : [lock];
}

/** Words why a policy has banned a client. The text is stored, and `isAutomatic` has to go on recognizing it. */
function automaticReason({ after, withinMs }: CompiledBan): string {
  return `refused ${after} times within ${inWords(withinMs)}`;
}

/** Whether a policy's `ban` rule has imposed the ban, and not an operator. A stored ban tells that only by its reason. */
export function isAutomatic({ reason }: Ban): boolean {
  return /^refused \d+ times within /.test(reason);
}

/**
 * Bans single clients. A ban is a lock on the policy's own key, so it holds on every instance at once and costs other
 * requests nothing. Each instance also keeps a copy of the list of bans, which applies while the store is down or
 * after it has evicted the key.
 */
export class Bans {
  readonly listed: SyncedCollection<Ban>;
  readonly #store: StoreAccess;
  readonly #clock: Clock;
  readonly #events: Events;

  constructor(store: StoreAccess, events: Events) {
    this.#store = store;
    this.#clock = store.sync.context.clock;
    this.#events = events;
    this.listed = store.sync.announcedCollection<Ban>({
      name: 'bans',
      fields: storedBan,
      pauseMs: 2000,
      pauseMsPerRecord: 2,
      keepsLonger: true,
      onChange: (id, entry, _before, cause) => this.#onListChange(parseId(id), entry, cause),
    });
  }

  /** Counts a refusal towards a ban. If the client is now banned, the refusal's wait is extended to the ban's end. */
  strike(refusal: PolicyCheck, ban: CompiledBan): MaybePromise<unknown> {
    if (refusal.locked || !isClientsOwnRefusal(refusal)) return undefined;
    const asked = [
      onStrikes(refusal, ban, Op.Attempt, 1),
      onBanCount(refusal, ban, ban.forgetAfterMs, Op.Peek, 0),
    ];
    return andThen(answersTo(this.#store, asked), (answers) => {
      const [strikes, banCount] = answers as [PolicyCheck, PolicyCheck];
      if (strikes.locked) {
        refusal.locked = true;
        refusal.waitMs = Math.max(refusal.waitMs, strikes.waitMs);
        return this.#store.forget(refusal, 'refusal');
      }
      return strikes.charged > 0 && strikes.room <= 0
        ? this.#banAutomatically(refusal, ban, banCount.used)
        : undefined;
    });
  }

  /** Imposes an operator's ban on the keys of these checks. */
  async impose(checks: readonly PolicyCheck[], forMs: number, reason: string): Promise<void> {
    await this.lock(checks, forMs);
    const listings = checks.map(async (check) => {
      const ban = this.#describe(check, reason, forMs);
      // The ban holds already. The list may be on another shard, and is written when that is back.
      await this.listed
        .put(idOf(check), ban, forMs)
        .catch(() => this.listed.putLater(idOf(check), ban, forMs));
      this.#events.emit('banned', () => ban);
    });
    await Promise.all(listings);
  }

  /** Locks the keys of these checks, without adding them to the list of bans. */
  async lock(checks: readonly PolicyCheck[], forMs: number): Promise<void> {
    const lockFor = (ms: number): MaybePromise<PolicyCheck[]> =>
      this.#store.applyOrThrow(checks.flatMap((check) => locksFor(check, ms)));
    // A lock only ever grows, so one that was there is replaced by unlocking and locking in one batch.
    if ((await lockFor(forMs)).some(({ locked }) => locked)) await Promise.all([lockFor(0), lockFor(forMs)]);
    await Promise.all(checks.map((check) => this.#store.forget(check, 'refusal')));
  }

  /** Ends the bans on these keys, and forgets their strikes and earlier bans. Returns whether any key was banned. */
  async lift(checks: readonly PolicyCheck[]): Promise<boolean> {
    const histories = checks.flatMap((check) => {
      const { ban } = check.rule.policy;
      return ban
        ? [onStrikes(check, ban, Op.Reset, 0), onBanCount(check, ban, ban.forgetAfterMs, Op.Reset, 0)]
        : [];
    });
    const [unlocked] = await Promise.all([
      this.#store.applyOrThrow(checks.flatMap((check) => locksFor(check, 0))),
      histories.length > 0 && this.#store.applyOrThrow(histories),
    ]);
    const removals = checks.map((check) =>
      this.listed.remove(idOf(check)).catch(() => this.listed.removeLater(idOf(check))),
    );
    await Promise.all(removals);
    return unlocked.some((check) => check.locked);
  }

  #banAutomatically(refusal: PolicyCheck, ban: CompiledBan, earlierBans: number): MaybePromise<unknown> {
    const forMs = ban.ladderMs[Math.min(earlierBans, ban.ladderMs.length - 1)] as number;
    refusal.waitMs = Math.max(refusal.waitMs, forMs);
    const counted = onBanCount(refusal, ban, forMs + ban.forgetAfterMs, Op.Add, 1);
    const locked = this.#store.run([...locksFor(refusal, forMs), counted]);
    const cleared = this.#store.run([onStrikes(refusal, ban, Op.Reset, 0)]);
    const entry = this.#describe(refusal, automaticReason(ban), forMs);
    // The ban holds whether or not it can be listed, so the request does not wait for that.
    this.listed.putLater(idOf(refusal), entry, forMs);
    return andThen(whenAll([locked, cleared]), () => this.#events.emit('banned', () => entry));
  }

  #describe(check: PolicyCheck, reason: string, forMs: number): Ban {
    return { ...clientOf(check), reason, forMs, until: wallTime(this.#clock) + forMs };
  }

  #onListChange(key: KeyRef, entry: Entry<Ban> | undefined, cause: Cause): void {
    const store = this.#store;
    if (entry !== undefined) store.knownBans.set(key, entry.endsAt);
    else if (cause === 'expired') store.knownBans.expire(key);
    else {
      store.knownBans.delete(key);
      void store.forget(key, 'ban');
      for (const family of [STRIKES, BAN_COUNT]) void store.forget(sideKey(key, family), 'usage');
    }
  }
}
