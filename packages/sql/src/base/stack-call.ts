import {
  type Check,
  commit,
  type Deadline,
  decodeState,
  encodeState,
  expiresAt,
  Op,
  State,
  vetoes,
  weigh,
} from 'headgate/store';
import { Call } from './call.js';
import { decodeCounter } from './counter-text.js';
import type { RowSpace } from './row-ids.js';
import type { RowSet, Slot } from './row-set.js';

/** Stacks that have one deadline and get one promise. They are decided in order, by the core's own algorithms. */
export class StackCall extends Call<void> {
  /** How many checks the stacks have together. */
  size = 0;
  readonly #stacks: (readonly Check[])[] = [];
  readonly #spaceOf: (id: string) => RowSpace;

  constructor(deadline: Deadline, spaceOf: (id: string) => RowSpace) {
    super(deadline);
    this.#spaceOf = spaceOf;
  }

  add(stack: readonly Check[]): void {
    this.#stacks.push(stack);
    this.size += stack.length;
    this.needsReceipt ||= stack.some(needsReceipt);
  }

  plan(rows: RowSet): () => void {
    const slots: Slot[] = [];
    for (const stack of this.#stacks)
      for (const { space, key } of stack) slots.push(rows.slotFor(this.#spaceOf(space.id).addressOf(key)));
    return (): void => {
      let first = 0;
      for (const stack of this.#stacks) {
        decide(stack, slots, first, rows.now);
        first += stack.length;
      }
    };
  }
}

/**
 * Whether a lost answer has to be followed up. A plain decision on a rate limit is not worth the extra row, since
 * nothing is billed or given back for it.
 */
function needsReceipt({ rule, op }: Check): boolean {
  const { id } = rule.algorithm;
  const isBilled = rule.calendar !== undefined || id === 'balance' || id === 'credit';
  return isBilled || id === 'concurrency' || op === Op.Lease || op > Op.Peek;
}

/** Decides one stack, whose slots begin at the index `first`. */
function decide(stack: readonly Check[], slots: readonly Slot[], first: number, now: number): void {
  const states = stack.map((check, at) => {
    const slot = slots[first + at] as Slot;
    slot.state ??= decodeCounter(slot.text) ?? newState();
    // Weighing brings a state up to date under the check's rule, and a peek must leave no trace of that.
    const state = check.op === Op.Peek ? decodeState(encodeState(slot.state)) : slot.state;
    state.now = now;
    // An earlier attempt at this transaction may have charged the check.
    check.charged = 0;
    weigh(state, check);
    return state;
  });
  const admitted = !stack.some(vetoes);
  for (let at = 0; at < stack.length; at++) {
    const check = stack[at] as Check;
    const state = states[at] as State;
    commit(state, check, admitted);
    if (check.op !== Op.Peek) (slots[first + at] as Slot).expiresAt = expiresAt(state, check.rule);
  }
}

function newState(): State {
  const state = new State();
  state.generation = Math.floor(Math.random() * 2 ** 30);
  return state;
}
