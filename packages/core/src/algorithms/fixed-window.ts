import type { Algorithm, Receipt, Rule, State } from './algorithm.js';
import { CEILING } from './exact.js';

function startOf(rule: Rule, time: number): number {
  return rule.calendar?.periodAt(time).start ?? Math.floor(time / rule.windowMs) * rule.windowMs;
}

/** One counter, `used`, last charged at `time`, in a window that ends at `extra`. */
export const fixedWindow: Algorithm = {
  id: 'fixed-window',

  advance(state: State, rule: Rule): void {
    const time = Math.max(state.now, state.time);
    const start = startOf(rule, time);
    if (state.time < start) state.used = 0;
    state.extra = rule.calendar?.periodAt(time).end ?? start + rule.windowMs;
  },

  room: (state: State, rule: Rule): number => rule.capacity - state.used,

  waitMs: (state: State, rule: Rule, units: number): number =>
    state.used + units <= rule.capacity ? 0 : state.extra - state.now,

  charge(state: State, _rule: Rule, units: number): void {
    state.time = Math.max(state.now, state.time);
    state.used = Math.min(state.used + units, CEILING);
  },

  giveBack(state: State, rule: Rule, units: number, receipt: Receipt): void {
    if (receipt.time >= startOf(rule, Math.max(state.now, state.time)))
      state.used = Math.max(0, state.used - units);
  },

  idleAt: (state: State): number => (state.used === 0 ? 0 : state.extra),
};
