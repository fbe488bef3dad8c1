import { receiptOf } from 'headgate/internal';
import { type Check, Op, type Rule } from 'headgate/store';
import { KEY_SPAN } from './format.js';
import { LongLogs, mayBeLong } from './long-logs.js';

/** The periods before, at and after `time`. The server picks by its own clock. */
function boundsAround(calendar: NonNullable<Rule['calendar']>, time: number): number[] {
  const { start, end } = calendar.periodAt(time);
  return [calendar.periodAt(start - 1).start, start, end, calendar.periodAt(end).end];
}

/** A rule with one operation and cost: steps that have all that in common share an entry of the program. */
class Variant {
  readonly #check: Check;
  readonly #endsStack: boolean;
  readonly #opening: string;

  constructor(check: Check, endsStack: boolean) {
    const { rule, op, cost, need } = check;
    const { algorithm, limit, capacity, windowMs, aheadMs } = rule;
    this.#check = check;
    this.#endsStack = endsStack;
    const fields = [algorithm.id, op, cost, need, limit, capacity, windowMs, aheadMs, endsStack];
    this.#opening = JSON.stringify(fields).slice(0, -1);
  }

  serves({ rule, op, cost, need, receipt }: Check, endsStack: boolean): boolean {
    const own = this.#check;
    const isSameStep = own.op === op && own.cost === cost && own.need === need && own.receipt === receipt;
    return isSameStep && own.rule === rule && this.#endsStack === endsStack;
  }

  toText(serverNow: number): string {
    const { rule, receipt } = this.#check;
    const bounds = rule.calendar ? `[${boundsAround(rule.calendar, serverNow)}]` : false;
    return `${this.#opening},${bounds},${receipt ? JSON.stringify(receiptOf(receipt)) : false}]`;
  }
}

/** What a batch holds of one key space. */
interface Column {
  /** The start of its keys. */
  readonly start: string;
  /** By key alone: a look-up of the joined name would have to flatten it first. */
  readonly keyIndexes: Map<string, number>;
  /** That of its latest step, and its index. */
  variant: Variant | undefined;
  variantIndex: number;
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
  readonly #variants: Variant[] = [];
  #hasReceipts = false;
  #logs: LongLogs | undefined;
  readonly #columns = new Map<string, Column>();

  constructor(prefix: string) {
    this.#prefix = prefix;
  }

  add(stack: readonly Check[]): void {
    this.stacks++;
    for (let at = 0; at < stack.length; at++) {
      const check = stack[at] as Check;
      const column = this.#columns.get(check.space.id) ?? this.#addColumn(check);
      const endsStack = at === stack.length - 1;
      if (!column.variant?.serves(check, endsStack)) this.#addVariant(check, endsStack, column);
      const known = column.keyIndexes.get(check.key);
      const keyIndex = known ?? this.#addKey(check, column);
      this.#logs?.note(check, keyIndex, known === undefined);
      this.checks.push(check);
      this.#steps.push(column.variantIndex * KEY_SPAN + keyIndex);
    }
  }

  /** The rules and the steps, as the end of the script's JSON argument. Indexes count from 1, as Lua's do. */
  program(serverNow: number): string {
    let rules = '';
    for (const variant of this.#variants) rules += (rules && ',') + variant.toText(serverNow);
    const logs = this.#logs?.toText(this.keys.length) ?? false;
    return `${this.#hasReceipts},${logs},[${rules}],${JSON.stringify(this.#steps)}`;
  }

  #addColumn({ space }: Check): Column {
    const start = `${this.#prefix}${space.id}:`;
    const column = { start, keyIndexes: new Map(), variant: undefined, variantIndex: 0 };
    this.#columns.set(space.id, column);
    return column;
  }

  #addKey({ key }: Check, { start, keyIndexes }: Column): number {
    // UTF-8 would turn all lone surrogates into one character. No other key starts with `#"`.
    const index = this.keys.push(start + (key.isWellFormed() ? key : `#${JSON.stringify(key)}`));
    keyIndexes.set(key, index);
    return index;
  }

  /** The space keeps its latest variant, which nearly always serves the next batch too. */
  #addVariant(check: Check, endsStack: boolean, column: Column): void {
    const { memo } = check.space;
    column.variant =
      memo instanceof Variant && memo.serves(check, endsStack) ? memo : new Variant(check, endsStack);
    column.variantIndex = this.#variants.push(column.variant);
    check.space.memo = column.variant;
    if (check.op === Op.Add || check.op === Op.Give) this.amends = true;
    if (mayBeLong(check.rule)) this.#logs ??= new LongLogs();
    if (check.receipt !== undefined) this.#hasReceipts = true;
  }
}
