import { performance } from 'node:perf_hooks';
import { Op } from '../algorithms/step.js';
import { HeadgateError, messageOf } from '../base/errors.js';
import type { MaybePromise } from '../base/maybe-promise.js';
import type { Place } from '../policy/subject.js';
import type { Clock } from '../time/clock.js';
import { addLender, Backlog } from './backlog.js';
import { Breaker, type BreakerListener, type BreakerState } from './breaker.js';
import { type Backend, type Check, giveBack } from './check.js';
import { type Countdown, Deadlines } from './deadline.js';
import { Fallback } from './fallback.js';
import { RefusalMemory } from './refusal-memory.js';
import { type Deadline, NotAppliedError, type SharedStore } from './store.js';

/** A whole book can take longer to read than a request should wait. */
const OPERATOR_TIMEOUT_MS = 2000;

/**
 * A `request`'s call has the usual timeout, and its failure starts an outage. A `long` one has more time, and
 * so does one in the `background`, which does not keep the process alive.
 */
export type CallKind = 'request' | 'long' | 'background';

interface FailoverListener extends BreakerListener {
  /** One call to the store has ended. */
  called(durationMs: number, failed: boolean): void;
  backlogFull(): void;
}

export interface FailoverOptions {
  readonly clock: Clock;
  readonly timeoutMs: number;
  readonly instances: number;
  readonly listener: FailoverListener;
}

/** A stack on its way to the store. */
interface Passenger {
  readonly checks: Check[];
  readonly resolve: (checks: Check[]) => void;
  /** The fallback's answer, if the store's did not come in time. */
  copies: Check[] | undefined;
}

/** Stands between the limiter and a shared store, so that the store's trouble is never the request's. */
export class Failover implements Backend {
  readonly #store: SharedStore;
  readonly #clock: Clock;
  readonly #listener: FailoverListener;
  readonly #deadlines: Deadlines;
  readonly #longDeadlines: Deadlines;
  readonly #breaker: Breaker;
  readonly #refusals: RefusalMemory;
  readonly #fallback: Fallback;
  readonly #backlog: Backlog;
  readonly #calls = new Map<Promise<void>, Passenger[]>();

  constructor(store: SharedStore, { clock, timeoutMs, instances, listener }: FailoverOptions) {
    this.#store = store;
    this.#clock = clock;
    this.#listener = listener;
    this.#deadlines = new Deadlines(timeoutMs);
    this.#longDeadlines = new Deadlines(Math.max(timeoutMs, OPERATOR_TIMEOUT_MS));
    this.#refusals = new RefusalMemory(clock);
    this.#fallback = new Fallback(clock, instances, this.#refusals);
    this.#backlog = new Backlog(this, clock, () => listener.backlogFull());
    this.#breaker = new Breaker(store, this.#deadlines, {
      degraded: (error) => listener.degraded(error),
      recovered: (outageMs) => {
        void this.#sendBacklog();
        listener.recovered(outageMs);
      },
    });
  }

  get state(): BreakerState {
    return this.#breaker.state;
  }

  /** How many keys this process counts for itself. */
  get localKeys(): number {
    return this.#fallback.memory.size;
  }

  run(checks: Check[]): MaybePromise<Check[]> {
    const first = checks[0];
    if (first === undefined) return checks;
    if (first.op === Op.Give) this.#refusals.forget(first);
    if (this.#breaker.state !== 'closed') {
      const copies = this.#fallback.decide(checks);
      for (const copy of copies) this.#backlog.keep(copy);
      return copies;
    }
    if (this.#refusals.answer(checks)) return checks;
    const countdown = this.#deadlines.next();
    const call = this.#store.apply(checks, countdown);
    const passengers = this.#calls.get(call) ?? this.#follow(call, countdown);
    return new Promise((resolve) => {
      passengers.push({ checks, resolve, copies: undefined });
    });
  }

  /** For operators: the store's own answer, or an error. What it forgives, the fallback forgives too. */
  async insist(checks: Check[]): Promise<Check[]> {
    await this.ask((deadline) => this.#store.apply(checks, deadline), 'request');
    this.#refusals.learn(checks, this.#clock.now());
    this.#fallback.decide(checks.filter(({ op, cost }) => op === Op.Reset || (op === Op.Lock && cost === 0)));
    return checks;
  }

  /** Any other call to the store. */
  async ask<T>(call: (deadline: Deadline) => Promise<T>, kind: CallKind): Promise<T> {
    if (this.#breaker.state !== 'closed') throw unavailable(this.#breaker.cause);
    try {
      const deadlines = kind === 'request' ? this.#deadlines : this.#longDeadlines;
      return await deadlines.within(call, kind === 'background' ? 'background' : 'awaited');
    } catch (error) {
      if (kind === 'request') this.#breaker.trip(error);
      // Else an idle instance would never notice a silent store, and its polls would pile up in the client.
      else if (!(error instanceof NotAppliedError)) this.#breaker.suspect();
      throw unavailable(error);
    }
  }

  /** Drops what is remembered of a key's refusal. */
  forget(place: Place): void {
    this.#refusals.forget(place);
  }

  async close(): Promise<void> {
    this.#breaker.stop();
    await this.#callsEnded();
    if (!this.#backlog.isEmpty) await this.#breaker.lastTry();
    await this.#sendBacklog();
    // A recovery may have been sending the backlog's last part.
    await this.#callsEnded();
  }

  /** Waits for the calls on their way, by joining each as a stack with no checks. */
  #callsEnded(): Promise<unknown> {
    return Promise.all(
      [...this.#calls.values()].map(
        (passengers) => new Promise((resolve) => passengers.push({ checks: [], resolve, copies: undefined })),
      ),
    );
  }

  #sendBacklog(): Promise<void> {
    return this.#backlog.send(() => this.#breaker.state === 'closed');
  }

  /** Settles every stack of one call, when the store answers or the time is up, whichever is first. */
  #follow(call: Promise<void>, countdown: Countdown): Passenger[] {
    const passengers: Passenger[] = [];
    const startedAt = performance.now();
    const end = (failed: boolean): boolean => {
      if (!this.#calls.delete(call)) return false;
      countdown.forget(expire);
      this.#listener.called(performance.now() - startedAt, failed);
      return true;
    };
    const fail = (error: unknown): void => {
      if (!end(true)) return;
      this.#breaker.trip(error);
      for (const passenger of passengers) {
        passenger.copies = this.#fallback.decide(passenger.checks);
        passenger.resolve(passenger.copies);
      }
    };
    const expire = (): void => fail(this.#deadlines.timeoutError());
    this.#calls.set(call, passengers);
    countdown.watch(expire, 'awaited');
    call.then(
      () => {
        const inTime = end(false);
        const now = this.#clock.now();
        for (const passenger of passengers) {
          if (inTime) {
            this.#refusals.learn(passenger.checks, now);
            passenger.resolve(passenger.checks);
          } else this.#undoUnused(passenger);
        }
      },
      (error: unknown) => {
        fail(error);
        if (error instanceof NotAppliedError) this.#keepUnapplied(passengers, error);
      },
    );
    return passengers;
  }

  /** The store's answer came too late to be used. Its charge stands only as far as the fallback's does. */
  #undoUnused({ checks, copies = [] }: Passenger): void {
    for (const [at, check] of checks.entries()) {
      // A renewal only moved a permit, which its holder will give back.
      if (check.op === Op.Renew) continue;
      const copy = copies[at] as Check;
      const held = check.rule.policy.kind === 'concurrency' || check.op === Op.Lease;
      giveBack(this, check, check.charged - (held ? 0 : copy.charged));
      if (check.charged > 0) addLender(copy, { takeBack: ({ cost }) => giveBack(this, check, cost) });
    }
  }

  #keepUnapplied(passengers: readonly Passenger[], error: NotAppliedError): void {
    for (const copy of passengers.flatMap(({ copies }) => copies ?? [])) {
      // A request that timed out on its way is never charged. Amendments are owed whenever they were dropped.
      if (error.why === 'unsent' || copy.op === Op.Add || copy.op === Op.Give) this.#backlog.keep(copy);
    }
    void this.#sendBacklog();
  }
}

function unavailable(cause: unknown): HeadgateError {
  return new HeadgateError('HEADGATE_STORE_UNAVAILABLE', `The store is unavailable: ${messageOf(cause)}`, {
    cause,
  });
}
