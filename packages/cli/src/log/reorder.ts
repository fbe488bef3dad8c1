import FastPriorityQueue from 'fastpriorityqueue';

/** Something that happened at `time`, in epoch milliseconds. */
export interface Timed {
  readonly time: number;
}

/** A minute at 8,000 requests a second. Beyond that, lines can be out of order by less. */
const MAX_HELD = 500_000;

/**
 * Holds items and hands them on by time, those of one moment in the order in which they came. It sorts a
 * second at a time: a heap of all the items spends as long on cache misses as the limiter does on deciding.
 */
export class Reorder<Item extends Timed> {
  /** The time of the last item that was handed on. An earlier one must not be added. */
  takenUpTo = 0;
  readonly #take: (item: Item) => void;
  readonly #bySecond = new Map<number, Item[]>();
  readonly #seconds = new FastPriorityQueue<number>();
  #size = 0;

  constructor(take: (item: Item) => void) {
    this.#take = take;
  }

  add(item: Item): void {
    const second = Math.floor(item.time / 1000);
    const items = this.#bySecond.get(second);
    this.#size++;
    if (items !== undefined) items.push(item);
    else {
      this.#bySecond.set(second, [item]);
      this.#seconds.add(second);
    }
  }

  /** Hands on every second that has ended by `time`. */
  release(time: number): void {
    for (let second = this.#seconds.peek(); second !== undefined; second = this.#seconds.peek()) {
      if ((second + 1) * 1000 > time && this.#size <= MAX_HELD) return;
      const items = (this.#bySecond.get(second) as Item[]).sort((a, b) => a.time - b.time);
      this.#seconds.poll();
      this.#bySecond.delete(second);
      this.#size -= items.length;
      this.takenUpTo = (items.at(-1) as Item).time;
      for (const item of items) this.#take(item);
    }
  }
}
