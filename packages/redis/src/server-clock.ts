import { performance } from 'node:perf_hooks';

/** What time it is on a Redis server, as far as its replies tell. It errs early, so a deadline never runs long. */
export class ServerClock {
  /** The server's time less `performance.now()`. */
  #offset = 0;
  /** The connection that the offset was learnt on. */
  #epoch = -1;

  isKnown(epoch: number): boolean {
    return this.#epoch === epoch;
  }

  now(): number {
    return Math.floor(performance.now() + this.#offset);
  }

  /** The server read `serverTime` at some moment between `sentAt` and now. */
  learn(serverTime: number, sentAt: number, epoch: number): void {
    const least = serverTime - performance.now();
    const most = serverTime + 1 - sentAt;
    const stillFits = this.#epoch === epoch && this.#offset <= most;
    this.#offset = stillFits ? Math.max(this.#offset, least) : least;
    this.#epoch = epoch;
  }
}
