import { createLimiter, type Policy } from 'headgate';
import { manualClock } from 'headgate/testing';
import { listOf } from '../load/clients.js';

/** Every algorithm is given this limit. */
export const LIMIT = 100;
/** And this window. */
export const WINDOW_MS = 60_000;
/** How long the traffic is followed. */
export const SPAN_MS = 5 * WINDOW_MS;

/** One client's requests. */
const ARRIVALS: number[] = [
  // The whole limit, just before a minute ends.
  ...listOf(LIMIT, (at) => 56_000 + at * 40),
  // Three times the limit's rate, for two minutes.
  ...listOf(6 * LIMIT, (at) => 60_000 + at * 200),
  // After a rest, half of the limit's rate.
  ...listOf(LIMIT / 2, (at) => 240_000 + at * 1_200),
];

/** When requests were let through, and when they were refused. */
export interface Trace {
  admitted: number[];
  refused: number[];
}

/** Runs the traffic through a real limiter, on a manual clock. A request that waits counts when it leaves. */
export async function trace(policy: Omit<Policy, 'limit'>): Promise<Trace> {
  const clock = manualClock();
  const limiter = createLimiter({ policies: { limit: LIMIT, window: WINDOW_MS, ...policy }, clock });
  const result: Trace = { admitted: [], refused: [] };
  const due = new Set(ARRIVALS);
  for (; clock.now() < SPAN_MS; clock.advance(20)) {
    if (due.has(clock.now())) {
      void limiter
        .consume('client')
        .then(({ allowed }) => result[allowed ? 'admitted' : 'refused'].push(clock.now()));
    }
    await new Promise(setImmediate);
  }
  await limiter.close();
  return result;
}

/** The span of one window that holds the most of these times, which are in order. */
export function busiestWindow(times: readonly number[]): { start: number; count: number } {
  return times
    .map((start, at) => ({ start, count: times.findLastIndex((time) => time < start + WINDOW_MS) - at + 1 }))
    .reduce((most, window) => (window.count > most.count ? window : most));
}
