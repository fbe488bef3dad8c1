import { vetoes } from '../algorithms/step.js';
import type { Events } from '../events/events.js';
import type { Clock } from '../runtime/clock.js';
import { andThen, type MaybePromise } from '../runtime/maybe-promise.js';
import type { PolicyCheck } from '../store/check.js';
import { Pacer } from './pacer.js';
import type { Permits } from './permits.js';
import { WaitQueues } from './wait-queues.js';
import { QueueCapacity, type QueuedRequest } from './waiter.js';

/** Takes requests through their policies' queues. */
export class Queues {
  readonly capacity: QueueCapacity;
  readonly waitQueues: WaitQueues;
  readonly #pacer: Pacer;
  readonly #permits: Permits;

  constructor(clock: Clock, events: Events, permits: Permits, isShared: boolean) {
    this.capacity = new QueueCapacity(clock, events);
    this.waitQueues = new WaitQueues(clock, this.capacity, isShared);
    this.#pacer = new Pacer(clock, this.capacity);
    this.#permits = permits;
  }

  /** Queues a refused request until it fits, and then, under a leaky bucket, until its time of departure. */
  wait(checks: PolicyCheck[], request: QueuedRequest): MaybePromise<PolicyCheck[]> {
    const answered = checks.some(vetoes)
      ? (this.#pacer.retryIfAlone(checks, request) ?? this.waitQueues.join(checks, request) ?? checks)
      : checks;
    return andThen(answered, (last) => {
      if (last.some(vetoes)) return last;
      // The wait may be longer than a permit lives without renewal.
      this.#permits.keepAlive(last);
      return this.#pacer.hold(last, request) ?? last;
    });
  }

  /** Applies a change of limits to the waiting requests. */
  review(): void {
    this.waitQueues.wakeAll();
    this.#pacer.review();
  }

  /** Has all waiting requests ask again, after the store was cleared. */
  restart(): void {
    this.waitQueues.wakeAll();
    this.#pacer.rebookAll();
  }

  /** Refuses all waiting requests, and queues no new ones. */
  close(): void {
    this.capacity.closed = true;
    this.waitQueues.dismissAll();
    this.#pacer.dismissAll();
  }
}
