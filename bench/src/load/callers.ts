import assert from 'node:assert/strict';
import type { Decider } from '../deciders/decider.js';
import { listOf } from './clients.js';

/** Callers that go round a list of keys, each waiting for one decision before it asks for the next. */
export class Callers<Key, Answer> {
  /** How many decisions have been asked for. */
  sent = 0;
  #next = 0;

  constructor(
    private readonly decider: Decider<Answer, Key>,
    private readonly keys: readonly Key[],
    private readonly callers: number,
  ) {}

  /** Asks for `count` decisions. All must be admitted, or all refused. */
  async ask(count: number, admitted: boolean): Promise<void> {
    const end = this.sent + count;
    if (this.decider.sync) this.#askSync(end, admitted);
    else await Promise.all(listOf(this.callers, () => this.#askAsync(end, admitted)));
  }

  #askSync(end: number, admitted: boolean): void {
    const { decider } = this;
    while (this.sent < end) {
      if (decider.admits(decider.decide(this.#nextKey()) as Answer) !== admitted) fail(admitted);
    }
  }

  async #askAsync(end: number, admitted: boolean): Promise<void> {
    const { decider } = this;
    while (this.sent < end) {
      let answer: Answer;
      try {
        answer = await decider.decide(this.#nextKey());
      } catch (rejection) {
        // rate-limiter-flexible refuses by rejecting with its result.
        if (rejection instanceof Error) throw rejection;
        if (admitted) fail(admitted);
        continue;
      }
      if (decider.admits(answer) !== admitted) fail(admitted);
    }
  }

  #nextKey(): Key {
    this.sent++;
    if (this.#next === this.keys.length) this.#next = 0;
    return this.keys[this.#next++] as Key;
  }
}

function fail(admitted: boolean): never {
  assert.fail(admitted ? 'A request was refused.' : 'A request was admitted.');
}
