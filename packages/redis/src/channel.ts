import { randomBytes } from 'node:crypto';
import { performance } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Clock } from 'headgate';
import { type Check, type Deadline, NotAppliedError } from 'headgate/store';
import { Batch } from './batch.js';
import type { Connection } from './connection.js';
import { readAnswers } from './reply.js';
import { ServerClock } from './server-clock.js';

/** A full batch goes at once, so that Redis works on it while this process fills the next. */
const MAX_STACKS = 64;
const MAX_CHECKS = 256;
/** How long past its deadline Redis remembers a call. By default ioredis gives up resending within 90 s. */
const REMEMBER_MS = 1000;
const REMEMBER_AMENDMENT_MS = 90_000;
/** The first try may only learn the server's time, and the second may meet a step in it. */
const MAX_TRIES = 3;
const LATE_REPLY_BYTES = 8;
/** Between the sendings of a call that is in doubt: this long, and this share of the time it has been so. */
const LEAST_PAUSE_MS = 50;
const PAUSE_SHARE = 0.1;

interface Pending {
  readonly batch: Batch;
  readonly deadline: Deadline;
  readonly done: Promise<void>;
  readonly settle: (outcome: Promise<void>) => void;
}

/** Gathers the stacks of one event-loop turn for one hash slot, and sends them as one script call. */
export class Channel {
  readonly #connection: Connection;
  readonly #prefix: string;
  readonly #clock: Clock | undefined;
  readonly #serverClock = new ServerClock();
  /** A lane is a key that remembers one call's reply. It is used again once that reply is here. */
  readonly #freeLanes: string[] = [];
  readonly #lanePrefix: string;
  #calls = 0;
  /** One for each deadline, since limiters with different timeouts may share a store. */
  #pending: Pending[] = [];
  #flushing = false;

  constructor(connection: Connection, prefix: string, clock: Clock | undefined) {
    this.#connection = connection;
    this.#prefix = prefix;
    this.#clock = clock;
    this.#lanePrefix = `${prefix}#${randomBytes(9).toString('base64url')}.`;
  }

  /** Whether the next call can carry a deadline straight away. */
  get knowsTime(): boolean {
    return this.#serverClock.isKnown(this.#connection.epoch);
  }

  add(stack: readonly Check[], deadline: Deadline): Promise<void> {
    const pending = this.#pendingFor(deadline);
    const { batch } = pending;
    batch.add(stack);
    if (batch.stacks >= MAX_STACKS || batch.checks.length >= MAX_CHECKS) this.#flush();
    return pending.done;
  }

  /**
   * An empty call, which fails wherever a real one may: it writes its lane, and it names a key that does not
   * exist, as a new client's call does. A Cluster defers those for as long as their slot is moving.
   */
  probe(deadline: Deadline): Promise<void> {
    const batch = new Batch(this.#prefix);
    batch.keys.push(this.#lanePrefix);
    return this.#send(batch, deadline);
  }

  #pendingFor(deadline: Deadline): Pending {
    for (const pending of this.#pending) if (pending.deadline === deadline) return pending;
    let settle: Pending['settle'] = () => {};
    const done = new Promise<void>((resolve) => {
      settle = resolve;
    });
    const pending = { batch: new Batch(this.#prefix), deadline, done, settle };
    this.#pending.push(pending);
    if (!this.#flushing) {
      this.#flushing = true;
      setImmediate(() => {
        this.#flushing = false;
        this.#flush();
      });
    }
    return pending;
  }

  /** All of them, oldest first, so that requests reach Redis in the order in which they came. */
  #flush(): void {
    const pending = this.#pending;
    this.#pending = [];
    for (const { batch, deadline, settle } of pending) settle(this.#send(batch, deadline));
  }

  async #send(batch: Batch, deadline: Deadline): Promise<void> {
    const connection = this.#connection;
    const number = ++this.#calls;
    const lane = this.#freeLanes.pop() ?? this.#lanePrefix + number.toString(36);
    batch.keys[0] = lane;
    const rememberMs = batch.amends ? REMEMBER_AMENDMENT_MS : REMEMBER_MS;
    const { epoch } = connection;
    let latestOffset: number | undefined;
    let sentAt = 0;
    let givenNow: number | undefined;
    /** When the first copy was sent of which it is not known whether it ran. */
    let doubtedAt: number | undefined;
    const call = (): Promise<Buffer> => {
      sentAt = performance.now();
      const serverNow = latestOffset === undefined ? this.#serverNow() : Math.floor(sentAt + latestOffset);
      const leftMs = Math.floor(deadline.leftMs());
      givenNow = this.#clock && Math.floor(this.#clock.now());
      // Without the server's time the call is made late on purpose, and its reply tells the time.
      const until = serverNow !== undefined && leftMs > 0 ? serverNow + leftMs : 0;
      const program = batch.program(givenNow ?? serverNow ?? Date.now());
      const argument = `[${number},${until},"${leftMs + rememberMs}",${givenNow ?? false},${program}]`;
      return connection.decide(batch.keys.length, batch.keys, argument);
    };
    for (let tries = 1; ; tries++) {
      let reply: Buffer;
      try {
        reply = await connection.send(deadline, call);
      } catch (error) {
        if (doubtedAt === undefined && (!batch.amends || error instanceof NotAppliedError)) throw error;
        // An amendment is owed exactly once. Sent again, it finds its first reply, or that it never ran.
        doubtedAt ??= sentAt;
        await pauseAfter(error as Error, performance.now() - doubtedAt, rememberMs);
        continue;
      }
      const serverTime = reply.readDoubleLE(0);
      this.#serverClock.learn(serverTime, sentAt, connection.epoch);
      const resent = connection.epoch !== epoch || doubtedAt !== undefined;
      if (reply.length > LATE_REPLY_BYTES) {
        // A copy of the call may still be on its way over the old connection, and has to find its reply there.
        if (!resent) this.#freeLanes.push(lane);
        readAnswers(reply, batch.checks, givenNow ?? serverTime);
        return;
      }
      // While the event loop stalls, replies are read late and the usual estimate is too early for any call.
      latestOffset = serverTime - sentAt;
      if (deadline.leftMs() > 0 && (tries < MAX_TRIES || doubtedAt !== undefined)) continue;
      const message = 'The call reached Redis after its deadline.';
      // After this long it may be the second sending of a call that did run, and has been forgotten.
      const forgotten =
        performance.now() - (doubtedAt ?? sentAt) >= rememberMs && (resent || connection.client.isCluster);
      throw forgotten ? new Error(message) : new NotAppliedError('late', message);
    }
  }

  #serverNow(): number | undefined {
    return this.knowsTime ? this.#serverClock.now() : undefined;
  }
}

/** Waits before a call that is in doubt is sent again, and gives up once Redis would have forgotten it. */
function pauseAfter(error: Error, doubtMs: number, rememberMs: number): Promise<void> {
  // Not a `NotAppliedError`, whatever the last try met: an earlier one may have run.
  if (doubtMs >= rememberMs) throw new Error(error.message);
  return sleep(LEAST_PAUSE_MS + doubtMs * PAUSE_SHARE, undefined, { ref: false });
}
