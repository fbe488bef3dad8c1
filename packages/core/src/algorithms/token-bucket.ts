import type { Algorithm, Receipt, Rule, State } from './algorithm.js';
import { CEILING, quotient, remainder } from './exact.js';

/** `limit` units drain per `windowMs`. Never changed in place, so that keys can share one. */
type Rate = [limit: number, windowMs: number];

/** Whole units, less `extra` ÷ window of a unit that has already drained. */
type Level = Pick<State, 'used' | 'extra'>;

const rates = new WeakMap<Rule, Rate>();

function rateOf(rule: Rule): Rate {
  let rate = rates.get(rule);
  if (rate === undefined) {
    // A limit of 0 admits nothing, but an overrun may still be charged, and has to drain.
    rate = [Math.max(rule.limit, 1), rule.windowMs];
    rates.set(rule, rate);
  }
  return rate;
}

function drain(level: Level, rate: Rate, elapsedMs: number): void {
  const drained = quotient(elapsedMs, rate[0], level.extra, rate[1]);
  level.extra = drained < level.used ? remainder(elapsedMs, rate[0], level.extra, rate[1]) : 0;
  level.used = Math.max(0, level.used - drained);
}

/** Milliseconds from the state's time until `units` of its level have drained, rounded as asked. */
export function drainMs(state: State, units: number, rounding: 'up' | 'down'): number {
  const rate = state.rest as Rate;
  return quotient(units, rate[1], (rounding === 'up' ? rate[0] - 1 : 0) - state.extra, rate[0]);
}

/** What would be left by now of the level on `receipt`, had nothing been charged since. */
export function leftOf(state: State, receipt: Receipt): Level {
  const level = { used: receipt.used, extra: receipt.extra };
  drain(level, state.rest as Rate, Math.max(0, state.time - receipt.time));
  return level;
}

/**
 * A level, as of `time`, that drains at the rate in `rest`. The fraction is carried as a whole number,
 * because a single timestamp in a double drifts at high rates. The rate is kept so that, when the limit
 * changes, the time before the change drains at the old one.
 */
export const tokenBucket: Algorithm = {
  id: 'token-bucket',

  advance(state: State, rule: Rule, adopt: boolean): void {
    const rate = state.rest as Rate | undefined;
    if (state.now > state.time) {
      if (rate !== undefined) drain(state, rate, state.now - state.time);
      state.time = state.now;
    }
    if (rate !== undefined && rate[0] === rule.limit && rate[1] === rule.windowMs) return;
    if (rate === undefined || state.used === 0) state.rest = rateOf(rule);
    else if (adopt && rule.limit > 0) {
      state.extra = quotient(state.extra, rule.windowMs, 0, rate[1]);
      state.rest = rateOf(rule);
    }
  },

  room: (state: State, rule: Rule): number => rule.capacity - state.used,

  waitMs(state: State, rule: Rule, units: number): number {
    const missing = Math.min(state.used + units - rule.capacity, state.used);
    return missing <= 0 ? 0 : state.time - state.now + drainMs(state, missing, 'up');
  },

  charge(state: State, _rule: Rule, units: number): void {
    state.used = Math.min(state.used + units, CEILING);
  },

  giveBack(state: State, _rule: Rule, units: number, receipt: Receipt): void {
    // A charge drains after all that came before it. What has drained has been given back already.
    const left = leftOf(state, receipt);
    state.used -= Math.min(units, left.used);
    if (left.used <= units) state.extra -= left.extra;
    if (state.extra < 0) {
      state.extra += (state.rest as Rate)[1];
      state.used += 1;
    }
    if (state.used <= 0) {
      state.used = 0;
      state.extra = 0;
    }
  },

  idleAt: (state: State): number => (state.used === 0 ? 0 : state.time + drainMs(state, state.used, 'up')),
};
