import { type Check, Op, type Rule } from 'headgate/store';

/** The reply starts with the server's time and the call's number. */
const HEAD_BYTES = 16;
const ANSWER_BYTES = 64;

/** What is kept on a key space: the start of its keys under the prefix that it was last used with. */
interface KeyStart {
  readonly prefix: string;
  readonly text: string;
}

/** A rule with one operation and cost: steps that have all that in common share an entry of the program. */
interface Variant {
  readonly check: Check;
  readonly index: number;
}

/** The periods before, at and after `time`. The server picks by its own clock. */
function boundsAround(calendar: NonNullable<Rule['calendar']>, time: number): number[] {
  const { start, end } = calendar.periodAt(time);
  return [calendar.periodAt(start - 1).start, start, end, calendar.periodAt(end).end];
}

function describe({ rule, op, cost, need, receipt }: Check, serverNow: number): string {
  const numbers = `"limit":${rule.limit},"capacity":${rule.capacity},"windowMs":${rule.windowMs},"aheadMs":${rule.aheadMs}`;
  const bounds = rule.calendar ? `,"bounds":[${boundsAround(rule.calendar, serverNow)}]` : '';
  const bound = receipt
    ? `,"receipt":{"generation":${receipt.generation},"time":${receipt.time},"used":${receipt.used},"extra":${receipt.extra}}`
    : '';
  return `{"id":"${rule.algorithm.id}","op":${op},"cost":${cost},"need":${need},${numbers}${bounds}${bound}}`;
}

/** The stacks that go to Redis in one script call. */
export class Batch {
  /** The first is left for the lane. */
  readonly keys: string[] = [''];
  stacks = 0;
  /** Whether it changes a charge that was made before, which must never happen twice, however late. */
  amends = false;
  readonly checks: Check[] = [];
  readonly #prefix: string;
  readonly #steps: number[] = [];
  readonly #variants: Check[] = [];
  readonly #lastVariants = new Map<Rule, Variant>();
  /** By space, then key: a look-up of the joined name would have to flatten it first. */
  readonly #keyIndexes = new Map<string, Map<string, number>>();

  constructor(prefix: string) {
    this.#prefix = prefix;
  }

  add(stack: readonly Check[]): void {
    this.stacks++;
    this.#steps.push(stack.length);
    for (const check of stack) {
      this.checks.push(check);
      this.#steps.push(this.#keyIndex(check), this.#variantIndex(check));
    }
  }

  /** The rules and the steps, as the end of the script's JSON argument. Indexes count from 1, as Lua's do. */
  program(serverNow: number): string {
    return `[${this.#variants.map((check) => describe(check, serverNow))}],${JSON.stringify(this.#steps)}`;
  }

  /** Writes the script's answers into the checks. */
  answer(reply: Buffer): void {
    const view = new DataView(reply.buffer, reply.byteOffset, reply.length);
    let at = HEAD_BYTES;
    for (const check of this.checks) {
      check.waitMs = view.getFloat64(at, true);
      check.charged = view.getFloat64(at + 8, true);
      check.room = view.getFloat64(at + 16, true);
      check.resetMs = view.getFloat64(at + 24, true);
      check.time = view.getFloat64(at + 32, true);
      check.used = view.getFloat64(at + 40, true);
      check.extra = view.getFloat64(at + 48, true);
      // A locked key's generation comes as -1 - generation.
      const generation = view.getFloat64(at + 56, true);
      check.locked = generation < 0;
      check.generation = generation < 0 ? -1 - generation : generation;
      at += ANSWER_BYTES;
    }
  }

  #keyIndex({ space, key }: Check): number {
    let indexes = this.#keyIndexes.get(space.id);
    if (indexes === undefined) {
      indexes = new Map();
      this.#keyIndexes.set(space.id, indexes);
    }
    let index = indexes.get(key);
    if (index === undefined) {
      let start = space.memo as KeyStart | undefined;
      if (start?.prefix !== this.#prefix) {
        start = { prefix: this.#prefix, text: [this.#prefix, space.id, ':'].join('') };
        space.memo = start;
      }
      // UTF-8 would turn all lone surrogates into one character. No other key starts with `#"`.
      index = this.keys.push(start.text + (key.isWellFormed() ? key : `#${JSON.stringify(key)}`));
      indexes.set(key, index);
    }
    return index;
  }

  #variantIndex(check: Check): number {
    const last = this.#lastVariants.get(check.rule);
    const { op, cost, need, receipt } = check;
    if (
      last?.check.op === op &&
      last.check.cost === cost &&
      last.check.need === need &&
      last.check.receipt === receipt
    ) {
      return last.index;
    }
    if (op === Op.Add || op === Op.Give) this.amends = true;
    const index = this.#variants.push(check);
    this.#lastVariants.set(check.rule, { check, index });
    return index;
  }
}
