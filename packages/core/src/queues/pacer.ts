import { departureMs } from '../algorithms/leaky-bucket.js';
import { Op, vetoes } from '../algorithms/step.js';
import { changed, type EffectiveLimit } from '../policy/compile.js';
import { type Clock, setTimer } from '../runtime/clock.js';
import { andThen, type MaybePromise } from '../runtime/maybe-promise.js';
import type { PolicyCheck } from '../store/check.js';
import { KeyedMap, type KeyRef } from '../store/keyed-map.js';
import type { QueueCapacity, QueuedRequest, Waiter } from './waiter.js';

/** The time at which a request may go on, and the charge that reserves it. Under a limit of 0 nothing is charged. */
interface Booking {
  readonly at: number;
  readonly check: PolicyCheck;
}

interface Paced {
  readonly waiter: Waiter;
  /** The index of the leaky bucket's check among the waiter's checks. */
  readonly index: number;
  /** The request's booking. It is absent while the store is being asked for a new one. */
  booking: Booking | undefined;
}

/** The requests that wait for one key, in the order of their bookings. */
interface PacedQueue {
  readonly key: KeyRef;
  readonly waiting: (Paced & { booking: Booking })[];
  cancelTimer: (() => void) | undefined;
}

function delayOf(check: PolicyCheck): number {
  const waits = check.rule.policy.paced && check.op <= Op.Attempt && check.source !== 'waived';
  return waits && check.charged > 0 ? departureMs(check.rule, check, check.charged) : 0;
}

/** A job is booked this far ahead at least, so that the lateness of timers does not slow the pace. */
const JOB_AHEAD_MS = 1000;

/** Gives a leaky bucket's rule that books a request of this cost as far ahead as its caller may wait. */
export function bookedAhead(
  rule: EffectiveLimit,
  cost: number,
  caller: { canWait: boolean; isJob: boolean },
): EffectiveLimit {
  const lineMs = caller.canWait ? rule.policy.longestLineMs(rule.limit, cost) : 0;
  const aheadMs = caller.isJob ? Math.max(lineMs, JOB_AHEAD_MS) : lineMs;
  return aheadMs === rule.aheadMs ? rule : changed(rule, { aheadMs });
}

/** Whether a leaky bucket has refused only because of `maxSize`, with a wait that `maxWait` would allow. */
function isLineTooLong({ rule, waitMs, locked, source }: PolicyCheck): boolean {
  const { paced, queue } = rule.policy;
  return paced && !locked && source !== 'denied' && waitMs + rule.aheadMs <= (queue?.maxWaitMs ?? 0);
}

function bookUpToMaxWait(checks: readonly PolicyCheck[]): void {
  for (const check of checks) {
    const { paced, queue } = check.rule.policy;
    if (paced && queue) check.rule = changed(check.rule, { aheadMs: queue.maxWaitMs });
  }
}

/** Holds the requests that a leaky bucket has admitted until the time of departure that the store gave them. */
export class Pacer {
  readonly #clock: Clock;
  readonly #capacity: QueueCapacity;
  readonly #queues = new KeyedMap<PacedQueue>();
  /** The keys for which a lone request is asking the store again. */
  readonly #retrying = new KeyedMap<true>();

  constructor(clock: Clock, capacity: QueueCapacity) {
    this.#clock = clock;
    this.#capacity = capacity;
  }

  /**
   * Delays a request until its time of departure, and then gives its checks. They are marked as refused if the
   * request cannot wait. Returns `undefined` if no delay is needed.
   */
  hold(checks: PolicyCheck[], request: QueuedRequest): Promise<PolicyCheck[]> | undefined {
    const delays = checks.map(delayOf);
    const delayMs = Math.max(...delays);
    if (delayMs <= 0) return undefined;
    const index = delays.indexOf(delayMs);
    const check = checks[index] as PolicyCheck;
    const waiter = this.#capacity.enter(request, checks, check);
    if (waiter === undefined) {
      request.undo(checks);
      check.waitMs = delayMs;
      return Promise.resolve(checks);
    }
    const paced: Paced = { waiter, index, booking: undefined };
    this.#enqueue(paced, { at: this.#clock.now() + delayMs, check });
    waiter.whenAborted(() => this.#withdraw(paced));
    return waiter.left;
  }

  /**
   * Asks again for a request that was refused although nobody waits here. The store measures the line in units, so one
   * large request that has already departed looks to it like a full queue.
   */
  retryIfAlone(checks: PolicyCheck[], request: QueuedRequest): MaybePromise<PolicyCheck[]> | undefined {
    const refusals = checks.filter(vetoes);
    const isAlone = (check: PolicyCheck): boolean => !this.#queues.get(check) && !this.#retrying.get(check);
    if (request.isJob || !refusals.every((check) => isLineTooLong(check) && isAlone(check))) return undefined;
    for (const check of refusals) this.#retrying.set(check, true);
    return andThen(request.retry(checks, bookUpToMaxWait), (answers) => {
      for (const check of refusals) this.#retrying.delete(check);
      return answers;
    });
  }

  /** Books the waiting requests again wherever their limit has changed. */
  review(): void {
    for (const queue of this.#queues.values()) this.#serve(queue);
  }

  /** Books all waiting requests again, because the store has forgotten their bookings. */
  rebookAll(): void {
    for (const queue of this.#queues.values()) this.#serve(queue, true);
  }

  /** Refuses all waiting requests, last first, because the store can refund only the last booking. */
  dismissAll(): void {
    for (const queue of this.#queues.values())
      for (const paced of queue.waiting.toReversed()) this.#withdraw(paced);
  }

  #enqueue(paced: Paced, booking: Booking): void {
    let queue = this.#queues.get(booking.check);
    if (queue === undefined) {
      queue = { key: booking.check, waiting: [], cancelTimer: undefined };
      this.#queues.set(booking.check, queue);
    }
    const at = queue.waiting.findLastIndex((other) => other.booking.at <= booking.at) + 1;
    queue.waiting.splice(at, 0, Object.assign(paced, { booking }));
    if (at === 0) this.#sleep(queue);
  }

  /**
   * Removes a waiting request. Each request behind it takes the booking before its own, so that the unused booking is
   * the last one, which the store can refund.
   */
  #withdraw(leaver: Paced): void {
    if (leaver.waiter.hasLeft) return;
    const queue = leaver.booking && this.#queues.get(leaver.booking.check);
    const at = (queue?.waiting as Paced[] | undefined)?.indexOf(leaver) ?? -1;
    if (queue !== undefined && at >= 0) {
      queue.waiting.splice(at, 1);
      for (const next of queue.waiting.slice(at)) {
        const own = leaver.booking as Booking;
        if (own.check.charged === 0 || next.booking.check.charged !== own.check.charged) break;
        [next.booking, leaver.booking] = [own, next.booking];
      }
      if (at === 0) this.#sleep(queue);
    }
    this.#finish(leaver, false);
  }

  #serve(queue: PacedQueue, isForgotten = false): void {
    const { waiting } = queue;
    const now = this.#clock.now();
    const hasChanged = isForgotten || (waiting[0] !== undefined && isOutdated(waiting[0]));
    const notDue = hasChanged ? -1 : waiting.findIndex(({ booking }) => booking.at > now);
    const taken = waiting.splice(0, notDue < 0 ? waiting.length : notDue);
    this.#sleep(queue);
    // This comes last, since a listener may join or leave this queue.
    if (hasChanged) this.#rebook(taken);
    else for (const paced of taken) this.#finish(paced, true);
  }

  #sleep(queue: PacedQueue): void {
    queue.cancelTimer?.();
    const next = queue.waiting[0]?.booking;
    if (next === undefined) {
      if (this.#queues.get(queue.key) === queue) this.#queues.delete(queue.key);
      return;
    }
    const wakeAt = Math.min(next.at, next.check.rule.overriddenUntil ?? Number.POSITIVE_INFINITY);
    const delayMs = Math.max(1, Math.ceil(wakeAt - this.#clock.now()));
    queue.cancelTimer = setTimer(this.#clock, () => this.#serve(queue), delayMs, 'awaited');
  }

  /** Gives the bookings back, last first, and asks for new ones in the same order under the new limit. */
  #rebook(all: readonly Paced[]): void {
    for (const paced of all.toReversed()) {
      const { check } = paced.booking as Booking;
      paced.booking = undefined;
      paced.waiter.checks[paced.index] = check;
      paced.waiter.request.giveBack(check);
    }
    for (const paced of all) {
      const { waiter } = paced;
      if (!waiter.hasLeft)
        andThen(waiter.request.retry(waiter.checks), (checks) => this.#resume(paced, checks));
    }
  }

  #resume(paced: Paced, checks: PolicyCheck[]): void {
    const { waiter, index } = paced;
    if (waiter.hasLeft) {
      waiter.request.undo(checks);
      return;
    }
    waiter.checks = checks;
    const check = checks[index] as PolicyCheck;
    const now = this.#clock.now();
    // A limit of 0 pauses the queue. Its requests wait for that to end, for as long as they may.
    const isPaused = check.rule.limit === 0 && !check.locked && !waiter.request.isJob;
    const booking = { at: isPaused ? waiter.until : now + delayOf(check), check };
    paced.booking = booking;
    const fits = isPaused || (!checks.some(vetoes) && booking.at <= waiter.until);
    if (fits && booking.at > now && !this.#capacity.closed) this.#enqueue(paced, booking);
    else this.#finish(paced, fits && booking.at <= now);
  }

  /** The request departs if it is `due`, has a charge, and still wants to. Otherwise it is refused. */
  #finish({ waiter, index, booking }: Paced, due: boolean): void {
    if (waiter.hasLeft) return;
    const check = booking?.check ?? (waiter.checks[index] as PolicyCheck);
    waiter.checks[index] = check;
    const departs = due && check.waitMs === 0 && !waiter.isAborted;
    if (!departs) check.waitMs ||= Math.max(1, Math.ceil((booking?.at ?? 0) - this.#clock.now()));
    waiter.leave(() => departs || waiter.request.undo(waiter.checks));
  }
}

/** Whether a request was booked at another rate than the one that is in force now. */
function isOutdated({ waiter, booking: { check } }: Paced & { booking: Booking }): boolean {
  const { limit, windowMs } = waiter.request.currentLimit(check);
  return limit !== check.rule.limit || windowMs !== check.rule.windowMs;
}
