import type { Deadline } from 'headgate/store';
import { setTimeout } from './time.js';

const CHECK_GAP_MS = 20;

/** A first-in, first-out queue whose items leave by themselves once their deadline has passed. */
export class DeadlineQueue<Item extends { readonly deadline: Deadline }> {
  #items: Item[] = [];
  #isWatching = false;
  readonly #expire: (item: Item) => void;

  constructor(expire: (item: Item) => void) {
    this.#expire = expire;
  }

  get isEmpty(): boolean {
    return this.#items.length === 0;
  }

  get last(): Item | undefined {
    return this.#items.at(-1);
  }

  push(item: Item): void {
    this.#items.push(item);
    this.#watch();
  }

  /** Returns items to the front of the queue. */
  putBack(items: readonly Item[]): void {
    this.#items.unshift(...items);
    this.#watch();
  }

  /** Takes the first item that still has time. */
  shift(): Item | undefined {
    for (;;) {
      const item = this.#items.shift();
      if (item === undefined || this.#keep(item)) return item;
    }
  }

  /** Offers each item that still has time to `take`, in order, and removes those that it accepts. */
  offer(take: (item: Item) => boolean): void {
    this.#items = this.#items.filter((item) => this.#keep(item) && !take(item));
  }

  /** Takes every item. */
  clear(): Item[] {
    return this.#items.splice(0);
  }

  #keep(item: Item): boolean {
    if (item.deadline.leftMs() > 0) return true;
    this.#expire(item);
    return false;
  }

  #watch(): void {
    if (this.#isWatching || this.isEmpty) return;
    this.#isWatching = true;
    setTimeout(() => {
      this.#isWatching = false;
      this.#items = this.#items.filter((item) => this.#keep(item));
      this.#watch();
    }, CHECK_GAP_MS).unref();
  }
}
