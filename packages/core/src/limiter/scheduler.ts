import { UNKNOWN_WAIT_MS } from '../algorithms/algorithm.js';
import { HeadgateError } from '../config/errors.js';
import { onAbort } from '../runtime/abort.js';
import { type Clock, sleep } from '../runtime/clock.js';
import type { Decision } from './decision.js';
import type { Engine } from './engine.js';
import type { ConsumeCall } from './request.js';
import type { RequestDecision } from './request-decision.js';

/** The most jobs that wait in one limiter. */
export const MAX_JOBS = 1_000_000;

interface Job {
  /** Makes the request for room. Each attempt needs a new one, which also takes in a reload of the policies. */
  readonly newCall: () => ConsumeCall;
  /** Runs the user's function, and settles the promise that `schedule` gave. */
  readonly start: (decision: RequestDecision) => void;
  readonly reject: (error: unknown) => void;
  /** Stops counting the job as waiting. Only the first call has an effect. */
  readonly leave: () => void;
}

/**
 * Runs jobs when there is room. The jobs of one client form a queue, and only the first of a queue
 * asks the store, so none overtakes another. That one waits in the limiter's wait queues, in turn with other clients.
 */
export class Scheduler {
  readonly #engine: Engine;
  readonly #clock: Clock;
  readonly #queues = new Map<string, Set<Job>>();
  #waiting = 0;
  #isClosed = false;

  constructor(engine: Engine, clock: Clock) {
    this.#engine = engine;
    this.#clock = clock;
  }

  /** Runs `work` once a call from `newCall` has been admitted, and gives its result. `id` names the queue. */
  schedule<Result>(
    id: string,
    newCall: () => ConsumeCall,
    work: (decision: Decision) => Result,
    signal: AbortSignal | undefined,
  ): Promise<Awaited<Result>> {
    signal?.throwIfAborted();
    if (this.#isClosed) throw closedError();
    if (this.#waiting >= MAX_JOBS)
      throw new HeadgateError('HEADGATE_TOO_MANY_JOBS', `${MAX_JOBS} jobs are waiting already.`);
    const queue = this.#queues.get(id) ?? new Set<Job>();
    return new Promise((resolve, reject) => {
      const stopListening = signal && onAbort(signal, () => job.reject(signal.reason));
      const job: Job = {
        newCall,
        start: (decision) => {
          job.leave();
          resolve(runAndRelease(work, decision));
        },
        reject: (error) => {
          job.leave();
          reject(error);
        },
        leave: () => {
          if (queue.delete(job)) this.#waiting--;
          stopListening?.();
        },
      };
      queue.add(job);
      this.#waiting++;
      if (!this.#queues.has(id)) void this.#serve(id, queue);
    });
  }

  /** Rejects the jobs that have not started. */
  close(): void {
    this.#isClosed = true;
    for (const queue of this.#queues.values()) for (const job of queue) job.reject(closedError());
  }

  async #serve(id: string, queue: Set<Job>): Promise<void> {
    this.#queues.set(id, queue);
    // A `Set` is iterated in the order of insertion, and that includes the jobs that are added meanwhile.
    for (const job of queue) await this.#startWhenAdmitted(job, queue).catch(job.reject);
    this.#queues.delete(id);
  }

  async #startWhenAdmitted(job: Job, queue: Set<Job>): Promise<void> {
    while (queue.has(job)) {
      const decision = await this.#engine.decide(job.newCall());
      if (!queue.has(job)) return decision.allowed ? decision.refund() : undefined;
      if (decision.allowed) return job.start(decision);
      if (decision.retryAfterMs === undefined) {
        const problem = `The job costs more than policy '${decision.policy}' ever admits at once, which is ${decision.limit}.`;
        throw new HeadgateError('HEADGATE_COST_NEVER_FITS', problem);
      }
      // The wait queues do not hold a job that overload refuses, or one that is too large only under an override.
      await sleep(this.#clock, Math.min(decision.retryAfterMs, UNKNOWN_WAIT_MS), 'awaited');
    }
  }
}

async function runAndRelease<Result>(
  work: (decision: Decision) => Result,
  decision: RequestDecision,
): Promise<Awaited<Result>> {
  try {
    return await work(decision.asDecision());
  } finally {
    await decision.finish(() => false);
  }
}

function closedError(): HeadgateError {
  return new HeadgateError('HEADGATE_CLOSED', 'The limiter was closed before the job could start.');
}
