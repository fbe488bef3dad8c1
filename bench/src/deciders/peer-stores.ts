import type { RateLimiterAbstract } from 'rate-limiter-flexible';
import type { Quota } from '../load/quotas.js';
import { type Decider, decider } from './decider.js';

// These two peers have stores in memory, on Redis and in SQL, which are all asked in the same way.

/** A limiter of rate-limiter-flexible. It rejects to refuse. */
export function flexibleDecider(limiter: RateLimiterAbstract): Decider {
  return decider({
    decide: (key) => limiter.consume(key),
    admits: () => true,
    used: ({ consumedPoints }) => consumedPoints,
  });
}

/** A store of hitlimit, asked as its middleware asks it. */
export function hitlimitDecider(
  store: {
    isSync?: boolean;
    hit(key: string, windowMs: number, limit: number): { count: number } | Promise<{ count: number }>;
  },
  { limit, windowMs }: Quota,
): Decider {
  return decider({
    decide: (key) => store.hit(key, windowMs, limit),
    sync: store.isSync === true,
    admits: ({ count }) => count <= limit,
    used: ({ count }) => count,
  });
}
