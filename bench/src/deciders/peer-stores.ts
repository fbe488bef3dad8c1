import type { RateLimiterAbstract } from 'rate-limiter-flexible';
import type { Quota } from '../load/quotas.js';
import { type Decider, decider } from './decider.js';

/*
 * Only rate-limiter-flexible has a call for use without HTTP. For the other peers this asks the store that
 * their middleware asks, which leaves out the rest of their work.
 */

/** A limiter of rate-limiter-flexible. It rejects to refuse. */
export function flexibleDecider(limiter: RateLimiterAbstract): Decider {
  return decider({
    decide: (key) => limiter.consume(key),
    admits: () => true,
    used: ({ consumedPoints }) => consumedPoints,
  });
}

/** A store of express-rate-limit. */
export function expressDecider(
  store: { increment(key: string): Promise<{ totalHits: number }> },
  { limit }: Quota,
): Decider {
  return decider({
    decide: (key) => store.increment(key),
    admits: ({ totalHits }) => totalHits <= limit,
    used: ({ totalHits }) => totalHits,
  });
}

/** A store of hitlimit. */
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

type Count = { current: number };
interface FastifyStore {
  incr(key: string, done: (error: Error | null, count: Count) => void, windowMs: number, limit: number): void;
}

/** A store of @fastify/rate-limit, in a promise as its plugin has it. */
export function fastifyDecider(store: FastifyStore, { limit, windowMs }: Quota): Decider {
  return decider({
    decide: (key) =>
      new Promise<Count>((resolve, reject) => {
        store.incr(key, (error, count) => (error ? reject(error) : resolve(count)), windowMs, limit);
      }),
    admits: ({ current }) => current <= limit,
    used: ({ current }) => current,
  });
}

/** A driver of koa-ratelimit. `remaining` is from before the hit. */
export function koaDecider(get: (key: string) => Promise<{ remaining: number }>, { limit }: Quota): Decider {
  return decider({
    decide: get,
    admits: ({ remaining }) => remaining > 0,
    used: ({ remaining }) => limit - remaining + 1,
  });
}
