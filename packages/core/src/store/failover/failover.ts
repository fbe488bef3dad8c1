import { Op } from '../../algorithms/step.js';
import { HeadgateError, messageOf } from '../../config/errors.js';
import { isBilled } from '../../policy/compile.js';
import { type Clock, networkClock, sleep } from '../../runtime/clock.js';
import { type Backend, completeStack, giveBack, type PolicyCheck } from '../check.js';
import { type Deadline, NotAppliedError, type Records, type SharedStore } from '../store.js';
import type { CallKind, RecordAccess } from '../sync/record-access.js';
import { Breakers, type BreakersListener } from './breakers.js';
import { type Countdown, Deadlines } from './deadline.js';
import { DenyCache } from './deny-cache.js';
import type { Fallback } from './fallback.js';
import { addRefunder, Outbox } from './outbox.js';

/** Connecting, or reading a whole collection, can take longer than a request should wait. */
const LONG_TIMEOUT_MS = 2000;
const DRAIN_RETRY_MS = 50;

export interface FailoverListener extends Omit<BreakersListener, 'answering'> {
  /** Whether anybody wants to know how long calls take. If not, each call saves two readings of the clock. */
  wantsDurations(): boolean;
  /** One call to the store has ended. */
  called(failed: boolean, durationMs: number | undefined): void;
  outboxFull(): void;
  /** Units of a quota were served and have not reached the store or, unless that is `certain`, may not have. */
  unbilled(check: PolicyCheck, units: number, certain: boolean): void;
}

export interface FailoverOptions {
  readonly clock: Clock;
  readonly timeoutMs: number;
  readonly listener: FailoverListener;
}

/** A call that the store has not answered yet. */
interface PendingCall {
  readonly call: Promise<void>;
  readonly stacks: PolicyCheck[][];
  /** Resolves when every stack holds its answers, which are the store's or else the fallback's. */
  readonly answered: Promise<void>;
}

/** A check that was sent to the store and failed or timed out, and the fallback's answer that was used instead. */
type Replaced = readonly [sent: PolicyCheck, used: PolicyCheck];

/**
 * Calls a shared store with a timeout and circuit breakers. When the store fails, the in-memory fallback answers, and
 * the outbox sends that usage to the store later. A failure of the store never fails a request.
 */
export class Failover implements Backend, RecordAccess {
  readonly breakers: Breakers;
  readonly denyCache: DenyCache;
  readonly #store: SharedStore;
  readonly #clock: Clock;
  readonly #listener: FailoverListener;
  readonly #deadlines: Deadlines;
  readonly #longDeadlines: Deadlines;
  readonly #fallback: Fallback;
  readonly #outbox: Outbox;
  /** The pending calls. A `Map`'s discarded hash tables would keep every decision in memory until a full collection. */
  readonly #pending: PendingCall[] = [];
  /** The calls that have failed or timed out, and that the store may or may not have applied. */
  readonly #unreconciled = new Set<readonly Replaced[]>();
  #closed = false;

  constructor(store: SharedStore, fallback: Fallback, { clock, timeoutMs, listener }: FailoverOptions) {
    this.#store = store;
    this.#clock = clock;
    this.#listener = listener;
    this.#fallback = fallback;
    this.#deadlines = new Deadlines(networkClock(clock), timeoutMs);
    this.#longDeadlines = new Deadlines(networkClock(clock), Math.max(timeoutMs, LONG_TIMEOUT_MS));
    this.denyCache = new DenyCache(clock);
    this.breakers = new Breakers(store, this.#deadlines, {
      ...listener,
      answering: () => this.#sendOutbox(),
    });
    this.#outbox = new Outbox({
      clock,
      backend: this,
      send: async (check) => {
        const stack = [check];
        await this.#send(stack);
        return stack[0] as PolicyCheck;
      },
      stillCounted: (charge) => fallback.stillCounted(charge),
      onFull: () => listener.outboxFull(),
      onLost: (check, units) => listener.unbilled(check, units, true),
    });
  }

  /** Whether requests for this key go to the store. */
  isUp(key: string): boolean {
    return this.breakers.stateOf(key) === 'closed';
  }

  run(checks: PolicyCheck[]): Promise<void> | undefined {
    const first = checks[0];
    if (first === undefined) return undefined;
    if (first.op === Op.Give) this.denyCache.forget(first);
    if (this.breakers.down > 0 && checks.some(({ key }) => !this.isUp(key))) return this.#runDegraded(checks);
    return this.denyCache.answer(checks) ? undefined : this.#send(checks);
  }

  /** Gives the store's own answer to an operator's checks, or rejects. */
  async applyOrThrow(checks: PolicyCheck[]): Promise<PolicyCheck[]> {
    if (checks.some(({ key }) => !this.isUp(key))) throw unavailable(this.breakers.cause);
    try {
      await this.#deadlines.within((deadline) => this.#store.apply(checks, deadline), 'awaited');
    } catch (error) {
      this.breakers.fail(checks, error);
      throw unavailable(error);
    }
    this.#learn(checks, this.#clock.now());
    return checks;
  }

  withRecords<T>(call: (records: Records, deadline: Deadline) => Promise<T>, kind: CallKind): Promise<T> {
    return this.callOrThrow((deadline) => call(this.#store.records, deadline), kind);
  }

  /** Makes a call that no fallback can answer, and rejects if the store fails. */
  async callOrThrow<T>(call: (deadline: Deadline) => Promise<T>, kind: CallKind): Promise<T> {
    if (this.breakers.areAllDown) throw unavailable(this.breakers.cause);
    const deadlines = kind === 'request' ? this.#deadlines : this.#longDeadlines;
    try {
      const purpose = kind === 'background' ? 'background' : 'awaited';
      return await deadlines.within(call, purpose);
    } catch (error) {
      // An idle instance would otherwise never notice a silent store, and its polls would pile up in the client.
      if (kind === 'request' && this.#store.shards === undefined) this.breakers.tripAll(error);
      else if (kind === 'request' || !(error instanceof NotAppliedError)) this.breakers.suspectAll();
      throw unavailable(error);
    }
  }

  /** Waits for the store's first connection. That has the longer timeout, so that a slow start is not an outage. */
  async awaitConnection(ready: Promise<void>): Promise<void> {
    await this.#longDeadlines
      .within(() => ready, 'awaited')
      .catch((error: unknown) =>
        this.#store.shards ? this.breakers.suspectAll() : this.breakers.tripAll(error),
      );
  }

  /**
   * Sends the outbox, retrying up to `until` on `networkClock`, and reports the quota usage that is left as unbilled.
   */
  async close(until: number): Promise<void> {
    const { clock } = this.#deadlines;
    this.breakers.stop();
    await this.#tryToDeliver();
    while (this.#hasUndeliveredUsage() && clock.now() < until) {
      await sleep(clock, Math.min(DRAIN_RETRY_MS, until - clock.now()), 'awaited');
      await this.#tryToDeliver();
    }
    this.#closed = true;
    this.#outbox.abandon();
    for (const replaced of this.#unreconciled) this.#reportUncertain(replaced);
    this.#unreconciled.clear();
  }

  #hasUndeliveredUsage(): boolean {
    return !this.#outbox.isEmpty || this.#unreconciled.size > 0;
  }

  async #tryToDeliver(): Promise<void> {
    await this.pendingAnswered();
    if (this.#hasUndeliveredUsage()) await this.breakers.lastTry();
    await this.#sendOutbox();
    // A recovery may have been sending the last part of the outbox.
    await this.pendingAnswered();
  }

  /** Resolves when the calls that are under way have been answered, by the store or the fallback. */
  pendingAnswered(): Promise<unknown> {
    return Promise.all(this.#pending.map(({ answered }) => answered));
  }

  #sendOutbox(): Promise<void> {
    return this.#outbox.send((key) => this.breakers.stateOf(key) !== 'open');
  }

  /** Answers from the fallback the checks whose shards are down, and asks the store about any others. */
  #runDegraded(checks: PolicyCheck[]): Promise<void> | undefined {
    const up = checks.filter(({ key }) => this.isUp(key));
    const down = checks.filter((check) => !up.includes(check));
    for (const [at, copy] of this.#fallback.decide(down).entries()) {
      checks[checks.indexOf(down[at] as PolicyCheck)] = copy;
      this.#outbox.keep(copy);
    }
    if (up.length > 0) return completeStack(this, checks, up);
    // Nothing probes the store after `close`, so a late request gets one try of its own.
    return this.#closed ? this.close(0) : undefined;
  }

  #send(checks: PolicyCheck[]): Promise<void> {
    const countdown = this.#deadlines.next();
    let call: Promise<void>;
    try {
      // The store gets an array of its own, since it may still write into it once the fallback has filled this one.
      call = this.#store.apply(checks.slice(), countdown);
    } catch (error) {
      call = Promise.reject(new NotAppliedError('unsent', messageOf(error), { cause: error }));
    }
    const pending = this.#pendingFor(call, countdown);
    pending.stacks.push(checks);
    return pending.answered;
  }

  /** Finds or makes the record of a call. Batched stacks share a call, so only the latest few records are searched. */
  #pendingFor(call: Promise<void>, countdown: Countdown): PendingCall {
    const pending = this.#pending;
    const oldest = Math.max(0, pending.length - 2 * (this.#store.shards?.count ?? 1));
    for (let at = pending.length - 1; at >= oldest; at--)
      if ((pending[at] as PendingCall).call === call) return pending[at] as PendingCall;
    return this.#awaitCall(call, countdown);
  }

  /** Answers every stack of one call, when the store does or when the time is up, whichever is first. */
  #awaitCall(call: Promise<void>, countdown: Countdown): PendingCall {
    let resolve: () => void;
    const answered = new Promise<void>((given) => {
      resolve = given;
    });
    const pending: PendingCall = { call, stacks: [], answered };
    const { clock } = this.#deadlines;
    const startedAt = this.#listener.wantsDurations() ? clock.now() : undefined;
    let replaced: Replaced[] | undefined;
    const end = (failed: boolean): PolicyCheck[][] => {
      this.#pending.splice(this.#pending.indexOf(pending), 1);
      countdown.forget(expire);
      resolve();
      this.#listener.called(failed, startedAt === undefined ? undefined : clock.now() - startedAt);
      // The countdown outlives the call, and must not hold on to its checks.
      return pending.stacks.splice(0);
    };
    const fail = (error: unknown): Replaced[] => {
      const stacks = end(true);
      this.breakers.fail(stacks.flat(), error);
      replaced = stacks.flatMap((stack) => this.#replaceAnswers(stack));
      this.#unreconciled.add(replaced);
      return replaced;
    };
    const expire = (): void => {
      fail(this.#deadlines.timeoutError());
      if (this.#closed) void this.close(0);
    };
    this.#pending.push(pending);
    countdown.watch(expire, 'awaited');
    call.then(
      () => {
        if (replaced !== undefined) return this.#reconcile(replaced, 'applied');
        countdown.answered();
        const now = this.#clock.now();
        for (const stack of end(false)) this.#learn(stack, now);
      },
      (error: unknown) => {
        this.#reconcile(
          replaced ?? fail(error),
          error instanceof NotAppliedError ? 'not applied' : 'unknown',
        );
      },
    );
    return pending;
  }

  #learn(stack: readonly PolicyCheck[], now: number): void {
    const wholeNow = Math.floor(now);
    this.denyCache.learn(stack, now);
    for (const check of stack) {
      check.receivedAt = now;
      this.#fallback.observe(check, wholeNow);
    }
  }

  #replaceAnswers(stack: PolicyCheck[]): Replaced[] {
    const copies = this.#fallback.decide(stack);
    return stack.splice(0, stack.length, ...copies).map((sent, at) => [sent, copies[at] as PolicyCheck]);
  }

  /** Makes the store's count agree with what the fallback served, now that the call's outcome is known. */
  #reconcile(replaced: readonly Replaced[], outcome: 'applied' | 'not applied' | 'unknown'): void {
    // If `close` has already reported this call as unbilled, correcting it now could bill it twice.
    if (!this.#unreconciled.delete(replaced)) return;
    if (outcome === 'unknown') this.#reportUncertain(replaced);
    for (const [sent, used] of replaced) {
      if (outcome === 'applied') this.#correctLateCharge(sent, used);
      // A lock can safely be set twice.
      else if (outcome === 'not applied' || used.op === Op.Lock) this.#outbox.keep(used);
    }
    void (this.#closed ? this.close(0) : this.#sendOutbox());
  }

  /**
   * Handles a check that the store applied after its timeout, by correcting its charge to what the fallback charged.
   */
  #correctLateCharge(sent: PolicyCheck, used: PolicyCheck): void {
    // A renewal only moved a permit, which its holder will give back.
    if (sent.op === Op.Renew) return;
    if (sent.charged === 0) {
      if (used.charged > 0 && !used.rule.isSideCounter) this.#outbox.keep(used);
      return;
    }
    const isHeldLocally = sent.rule.policy.kind === 'concurrency' || sent.op === Op.Lease;
    giveBack(this, sent, sent.charged - (isHeldLocally ? 0 : used.charged));
    if (sent.charged > 0) addRefunder(used, { refund: ({ cost }) => giveBack(this, sent, cost) });
  }

  /** Reports as unbilled the quota usage of a call that the store may or may not have applied. */
  #reportUncertain(replaced: readonly Replaced[]): void {
    for (const [, used] of replaced) {
      const units = used.op === Op.Give ? -used.cost : used.charged;
      if (units !== 0 && isBilled(used.rule)) this.#listener.unbilled(used, units, false);
    }
  }
}

function unavailable(cause: unknown): HeadgateError {
  return new HeadgateError('HEADGATE_STORE_UNAVAILABLE', `The store is unavailable: ${messageOf(cause)}`, {
    cause,
  });
}
