import type { Receipt, Rule, State } from './algorithm.js';

/** All that a store does to a key. The order matters: see `vetoes` and `isWeighed`. */
const Op = {
  /** Charges `cost` if the whole stack is admitted. */
  Take: 0,
  /** Charges `cost` if it fits here, whatever the rest of the stack says. */
  Attempt: 1,
  /** Refuses even if `cost` fits, because others are waiting for this key. */
  Yield: 2,
  /** Takes as much of `cost` as fits, if that is at least `need`. */
  Lease: 3,
  /** `Take` and `Attempt`, without the right to refuse the stack. */
  ShadowTake: 4,
  ShadowAttempt: 5,
  /** Only reports. */
  Peek: 6,
  /** Charges `cost` even if it does not fit. */
  Add: 7,
  /** Takes back `cost` of the charge on `receipt`. */
  Give: 8,
  /** `Give`, then `Add`: moves a charge to the present. */
  Renew: 9,
  /** Refuses everything for the next `cost` milliseconds. 0 unlocks. */
  Lock: 10,
  /** Forgets all usage, and voids all receipts. */
  Reset: 11,
} as const;
type Op = (typeof Op)[keyof typeof Op];

// Exported apart, so that the code below reads a constant and not a property of `exports`.
export { Op };

/** One operation on one key, and what came of it. The receipt's fields describe the state afterwards. */
export interface Step extends Receipt {
  /** The numbers to go by. */
  readonly rule: Rule;
  /** What to do. */
  readonly op: Op;
  /** Units or, for a lock, milliseconds. */
  readonly cost: number;
  /** The least that is of use to a lease. For other operations, what a refused caller will come back for. */
  readonly need: number;
  /** The charge that `Give` or `Renew` is about. */
  readonly receipt: Receipt | undefined;

  /** 0 if it fits, `Infinity` if it never will. */
  waitMs: number;
  /** Whether the key was locked when the step began. */
  locked: boolean;
  /** Units that the step took. */
  charged: number;
  /** Units that fit afterwards. Negative in debt. */
  room: number;
  /** The time until more fit. */
  resetMs: number;
  generation: number;
  time: number;
  used: number;
  extra: number;
}

/** Whether the step refuses its whole stack. */
export function vetoes(step: Step): boolean {
  return step.waitMs > 0 && step.op <= Op.Lease;
}

/** Whether the operation asks if its cost fits. */
export function isWeighed(op: Op): boolean {
  return op <= Op.Peek;
}

/** Whether the step charges, given the verdict on its stack. */
export function charges(step: Step, admitted: boolean): boolean {
  const { op } = step;
  if (isWeighed(op)) {
    return step.waitMs === 0 && op !== Op.Peek && (admitted || op === Op.Attempt || op === Op.ShadowAttempt);
  }
  return op === Op.Add || op === Op.Renew;
}

function waitFor(state: State, rule: Rule, units: number): number {
  if (rule.capacity === 0 || units > rule.capacity) return Number.POSITIVE_INFINITY;
  return rule.algorithm.waitMs(state, rule, units);
}

/** How long a step that is weighed has to wait, on a state that has been brought up to `now`. */
export function waitOf(state: State, step: Step): number {
  const { rule, op } = step;
  let waitMs = waitFor(state, rule, op === Op.Lease ? step.need : step.cost);
  if (waitMs > 0 && step.need > step.cost) waitMs = waitFor(state, rule, step.need);
  if (step.locked) waitMs = Math.max(waitMs, state.lockedUntil - state.now);
  return op === Op.Yield ? Math.max(waitMs, 1) : waitMs;
}

/** The first half of a step: brings the state up to `now`, and finds whether the cost fits. */
export function weigh(state: State, step: Step): void {
  const { rule, op } = step;
  rule.algorithm.advance(state, rule, op < Op.Peek);
  step.locked = state.lockedUntil > state.now;
  if (isWeighed(op)) step.waitMs = waitOf(state, step);
}

/** The second half, once every step of the stack has been weighed: changes the state, and reports on it. */
export function commit(state: State, step: Step, admitted: boolean): void {
  const { rule, op } = step;
  const { algorithm } = rule;
  if (op >= Op.Give) amend(state, step);
  if (step.cost > 0 && charges(step, admitted)) {
    const units = op === Op.Lease ? Math.min(step.cost, algorithm.room(state, rule)) : step.cost;
    if (units > 0) {
      algorithm.charge(state, rule, units);
      step.charged = units;
    }
  }
  report(state, step);
}

/** Writes into the step what it has left: the room, the time until there is more, and the receipt. */
export function report(state: State, step: Step): void {
  const { rule } = step;
  const { algorithm } = rule;
  const room = algorithm.room(state, rule);
  step.room = room;
  step.resetMs = algorithm.waitMs(state, rule, Math.max(room, 0) + 1);
  step.generation = state.generation;
  step.time = state.time;
  step.used = state.used;
  step.extra = state.extra;
}

function amend(state: State, step: Step): void {
  const { rule, op, receipt } = step;
  if (op === Op.Lock) state.lockedUntil = step.cost > 0 ? state.now + step.cost : 0;
  else if (op === Op.Reset) {
    state.clear();
    state.generation = (state.generation + 1) % 2 ** 30;
    rule.algorithm.advance(state, rule, true);
  } else if (receipt?.generation === state.generation) {
    rule.algorithm.giveBack(state, rule, step.cost, receipt);
  }
}

/** When the key can be forgotten. */
export function expiresAt(state: State, rule: Rule): number {
  return Math.max(rule.algorithm.idleAt(state, rule), state.lockedUntil);
}
